//! Loops of more than 2^8 and 2^16 iterations, on which a narrow counter or a narrow sum wraps.

use std::collections::BTreeSet;

use laneproof_ir::{BinaryOp, CastOp, Function, Op, Value};

use super::inputs::Style;
use crate::options::{Effort, Options};
use crate::program::{Program, Uses};
use crate::unchecked::with_callees;

/// Enough for two passes of a vector loop and a remainder, beyond the count at which a sum of ones wraps.
const BEYOND: u32 = 2 * 64 + 3;

/// A trip count, and the data for it.
#[derive(Clone, Copy)]
pub(crate) struct LongRun {
    pub(super) count: u32,
    pub(super) data: Style,
}

impl LongRun {
    /// Those that a source is worth. They are costly, so a replacement in IR must give a reason for most.
    pub(crate) fn all(
        source: Program<'_>,
        replacement: Option<&Function>,
        options: Options,
    ) -> Vec<Self> {
        if !source.uses(Uses::LOOPS) || options.effort == Effort::Quick {
            return Vec::new();
        }
        let is_brisk = options.effort == Effort::Brisk;
        let old = narrow_values(source.function);
        let new = Vec::from_iter(
            replacement.iter().flat_map(|it| narrow_values(it)).filter(|it| !old.contains(it)),
        );
        let wants_all = options.effort == Effort::Exhaustive || options.seed != 0;
        let mut runs = Vec::new();
        for power in [8, 16] {
            let is_usual = match replacement {
                None => power == 8 || !is_brisk,
                Some(_) => power == 8 && !is_brisk,
            };
            let counts = new
                .iter()
                .any(|it| matches!(*it, Narrow::Count(bits) if bits <= power && bits > power - 8));
            let widest = if is_brisk { power } else { 2 * power };
            let sums = new.iter().any(
                |it| matches!(*it, Narrow::Sum(bits) | Narrow::ExactSum(bits) if bits <= widest),
            );
            let mut styles =
                Vec::from_iter((wants_all || is_usual || counts).then_some(Style::Random));
            styles.extend((wants_all || is_usual || sums).then_some(Style::Uniform(u128::MAX)));
            if wants_all || sums {
                styles.push(Style::SignedLeast);
                styles.extend(
                    compared_constants(source.function).into_iter().take(4).map(Style::Uniform),
                );
            }
            let count = (1 << power) + (1 << power) / 128 + BEYOND;
            runs.extend(styles.into_iter().map(|data| Self { count, data }));
        }
        runs
    }
}

/// What the data may be counted for being equal to.
fn compared_constants(function: &Function) -> BTreeSet<u128> {
    let comparisons = function.nodes.iter().filter(|it| matches!(it.op, Op::Compare(_)));
    let of_data = comparisons.filter(|it| function[it.operands[0]].ty.lane_bits() <= 32);
    of_data.filter_map(|it| function.constant(it.operands[1])?.lane(0).bits()).collect()
}

/// A value that wraps in a long loop.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Narrow {
    /// A counter of so many bits, or a counter or a length that is cut to them.
    Count(u32),
    Sum(u32),
    /// A sum that is promised not to.
    ExactSum(u32),
}

/// Those of a function: counts of up to 16 bits, and sums of up to 32.
fn narrow_values(root: &Function) -> BTreeSet<Narrow> {
    let mut values = BTreeSet::new();
    for function in with_callees(root).into_iter().filter(|it| it.has_loop()) {
        let is_phi = |it: &Value| matches!(function[*it].op, Op::Phi(_));
        let is_count = |it: Value| match function[it].op {
            Op::Binary(BinaryOp::Add) => is_phi(&function[it].operands[0]),
            ref op => matches!(op, Op::Phi(_) | Op::Param(_)),
        };
        for node in
            function.nodes.iter().filter(|it| it.ty.element().is_int() && it.ty.lane_bits() > 1)
        {
            let (width, constant) = (node.ty.lane_bits(), || function.constant(node.operands[1]));
            match node.op {
                Op::Binary(BinaryOp::Add)
                    if width <= 16 && constant().is_some() && is_phi(&node.operands[0]) =>
                {
                    values.extend([Narrow::Count(width)])
                }
                Op::Cast(CastOp::Trunc) if width <= 16 && is_count(node.operands[0]) => {
                    values.extend([Narrow::Count(width)])
                }
                Op::Binary(BinaryOp::And) if is_count(node.operands[0]) => {
                    let mask = constant().and_then(|it| it.lane(0).bits());
                    let cuts = mask.filter(|it| [0x7f, 0xff, 0x7fff, 0xffff].contains(it));
                    values.extend(cuts.map(|it| Narrow::Count(it.count_ones())));
                }
                Op::Binary(BinaryOp::Add)
                    if width <= 32 && constant().is_none() && node.operands.iter().any(is_phi) =>
                {
                    values.insert(Narrow::Sum(width));
                    values.extend((!node.flags.is_empty()).then_some(Narrow::ExactSum(width)));
                }
                _ => {}
            }
        }
    }
    values
}
