//! Loops of more than 2^8 and 2^16 iterations, on which a narrow counter or a narrow sum wraps.

use std::collections::BTreeSet;

use laneproof_ir::{BinaryOp, CastOp, Function, Op, Value};

use super::inputs::Style;
use crate::options::{Effort, Options};
use crate::program::{Program, Uses};
use crate::unchecked::with_callees;

/// Enough beyond a power of two for two passes of a vector loop, and a remainder.
const BEYOND: u32 = 2 * 64 + 3;

/// A trip count, and the data for it.
#[derive(Clone, Copy)]
pub(crate) struct LongRun {
    pub(super) count: u32,
    pub(super) data: Style,
}

impl LongRun {
    /// Those that a source is worth. They are costly, so a target in IR must give a reason for most.
    pub(crate) fn all(
        source: Program<'_>,
        target: Option<&Function>,
        options: Options,
    ) -> Vec<Self> {
        if !source.uses(Uses::LOOPS) || options.effort == Effort::Quick {
            return Vec::new();
        }
        let is_brisk = options.effort == Effort::Brisk;
        let narrows =
            target.is_some_and(|it| !narrow_values(it).is_subset(&narrow_values(source.function)));
        let is_wanted = narrows || options.effort == Effort::Exhaustive || options.seed != 0;
        let powers = match target {
            _ if is_wanted => &[8, 16][..],
            None if !is_brisk => &[8, 16],
            Some(_) if is_brisk => &[],
            _ => &[8],
        };
        let styles = [Style::Random, Style::AllOnes, Style::SignedLeast];
        let styles = &styles[..if is_wanted { 3 } else { 2 }];
        let runs = |power: &u32| {
            let count = (1 << power) + BEYOND;
            styles.iter().map(move |&data| Self { count, data })
        };
        powers.iter().flat_map(runs).collect()
    }
}

/// The widths, up to 16 bits, of its phis and of what it cuts from its counters.
fn narrow_values(root: &Function) -> BTreeSet<(bool, u32)> {
    let mut widths = BTreeSet::new();
    for function in with_callees(root).into_iter().filter(|it| it.has_loop()) {
        let is_phi = |it: Value| matches!(function[it].op, Op::Phi(_));
        let is_counter = |it: Value| {
            is_phi(it)
                || function[it].op == Op::Binary(BinaryOp::Add) && is_phi(function[it].operands[0])
        };
        for (value, node) in function.values().filter(|(_, it)| it.ty.element().is_int()) {
            let mask = || function.constant(node.operands[1])?.lane(0).bits();
            let width = match node.op {
                Op::Phi(_) => Some(node.ty.lane_bits()),
                Op::Cast(CastOp::Trunc) if is_counter(node.operands[0]) => {
                    Some(node.ty.lane_bits())
                }
                Op::Binary(BinaryOp::And) if is_counter(node.operands[0]) => {
                    mask().filter(|&it| it >= 0x7f).map(|it| it.ilog2() + 1)
                }
                _ => None,
            };
            widths.extend(width.filter(|it| (2..=16).contains(it)).map(|it| (is_phi(value), it)));
        }
    }
    widths
}
