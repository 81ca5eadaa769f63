//! The fingerprints of the first release, which lists of known findings and stored findings still
//! hold. They are aliases of today's, and group nothing. Do not change what this file computes.

use std::borrow::Cow;

use laneproof_ir::{Constant, Element, Function, Lane, Node, Op, TargetOp, Type};

use super::digest;
use crate::Failure;
use crate::case::Case;

/// The fingerprint of a reduced case.
pub(crate) fn alias(scope: &str, case: Case, failure: &Failure) -> Option<String> {
    let function = case.body().ok().filter(|_| failure.identity.is_none())?;
    Some(digest(scope, &format!("{}\n{}", failure.kind.name(), shape(function))))
}

/// The fingerprint of a kernel, or of a function that is not straight-line code: neither was reduced.
pub(crate) fn unreduced_alias(scope: &str, case: Case, failure: &Failure) -> Option<String> {
    let was_kept_whole = scope == "warp" || case.function().is_err();
    (was_kept_whole && failure.identity.is_none() && case.definition().is_some()).then(|| {
        let form = case.function().map_or_else(|_| case.text(Default::default()), shape);
        digest(scope, &format!("{}\n{form}", failure.kind.name()))
    })
}

/// The distinct operations of a reduced function with the kinds of their lanes, or else its rarity.
fn shape(function: &Function) -> String {
    let function = &*function.straight_line().unwrap_or(Cow::Borrowed(function));
    if let Some(rarity) = rarities(function).min() {
        return format!("{rarity:?}");
    }
    let is_glue = |node: &&Node| {
        let mut types = node.operands.iter().map(|&it| function[it].ty).chain([node.ty]);
        node.op == Op::Bitcast && types.all(|ty| matches!(kind(ty), "int" | "float"))
    };
    let only_glue = function.instructions().all(|node| is_glue(&node));
    let telling = function.instructions().filter(|node| only_glue || !is_glue(node));
    let telling = telling.filter(|node| !node.op.is_member());
    let mut words: Vec<String> = telling.map(|node| describe(function, node)).collect();
    if !function.blocks.is_empty() {
        words.push(if function.has_loop() { "loop" } else { "br" }.into());
    }
    words.sort();
    words.dedup();
    if words.is_empty() { "ret".into() } else { words.join(" ") }
}

fn describe(function: &Function, node: &Node) -> String {
    // How an address is spelled, and what a phi starts from, is seldom the cause.
    if matches!(node.op, Op::Address { .. } | Op::Phi(_)) && !node.ty.is_vector() {
        return node.op.name().into();
    }
    let data = match node.op {
        Op::Insert | Op::Extract => &node.operands[..node.operands.len() - 1],
        _ => &node.operands[..],
    };
    let worked_on = match node.op {
        Op::Select | Op::Load(_) => node.ty,
        _ => data.first().map_or(node.ty, |&it| function[it].ty),
    };
    // A lookup only moves its lanes, whatever they hold.
    let mut notes = vec![if matches!(node.op, Op::Target(_)) { "int" } else { kind(worked_on) }];
    if matches!(node.op, Op::Bitcast | Op::Cast(_)) && kind(node.ty) != notes[0] {
        notes.push(kind(node.ty));
    }
    let is_filler =
        |it: &&Constant| matches!(node.op, Op::Shuffle(_) | Op::Insert) && **it == Constant::POISON;
    let constants = data.iter().filter_map(|&it| function.constant(it)).filter(|it| !is_filler(it));
    let has_hole = constants.clone().any(has_hole);
    let marks = [
        ("const", !has_hole && constants.count() > 0),
        ("undefined", has_hole),
        ("variable", node.operands[data.len()..].iter().any(|&it| function.constant(it).is_none())),
        ("flags", !node.flags.is_empty()),
        ("scalable", worked_on.is_scalable() || node.ty.is_scalable()),
    ];
    notes.extend(marks.iter().filter(|mark| mark.1).map(|mark| mark.0));
    let name = match node.op {
        Op::Target(row) if matches!(row.op, TargetOp::PackSigned | TargetOp::PackUnsigned) => {
            "pack"
        }
        Op::Target(_) => "lookup",
        Op::Funnel(_) => "funnel",
        Op::Float(op) if op.is_comparison() => "fcmp",
        _ => node.op.callee().filter(|name| name.starts_with("llvm.")).unwrap_or(node.op.name()),
    };
    format!("{name}({})", notes.join(", "))
}

fn has_hole(constant: &Constant) -> bool {
    constant.stored_lanes().iter().any(|lane| lane.bits().is_none())
}

/// The class of a type's lanes that decides which parts of a compiler see it.
fn kind(ty: Type) -> &'static str {
    match ty.element() {
        Element::Int(1) => "i1",
        Element::Int(8 | 16 | 32 | 64) => "int",
        Element::Int(65..) => "wide",
        Element::Int(_) => "odd",
        Element::Float | Element::Double => "float",
        Element::Half => "half",
        Element::BFloat => "bfloat",
        Element::Pointer | Element::Void => "none",
    }
}

/// What few programs do, and so one corner of a compiler handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rarity {
    /// A bitcast between lanes of which neither width divides the other.
    UnevenConstant,
    UnevenBitcast,
    /// A vector in memory whose lanes straddle bytes.
    PackedLoad,
    PackedStore,
    /// Arithmetic on a vector of one lane of a width that no register has.
    OneOddLane,
    UndefIndex,
    UndefAmount,
    /// A lane that is not shifted, where an expansion is apt to shift by the whole width.
    ZeroAmount,
    PoisonAmount,
    /// A funnel shift whose amount cannot be reduced by masking.
    OddFunnel,
    /// A shuffle or an insert that keeps undef lanes, where poison would not do.
    UndefFiller,
    UndefComparison,
}

impl Rarity {
    fn of(function: &Function, node: &Node) -> Option<Self> {
        let (first, last) = (*node.operands.first()?, *node.operands.last()?);
        let has = |value, lane| {
            function.constant(value).is_some_and(|it| it.stored_lanes().contains(&lane))
        };
        let is_packed =
            |ty: Type| ty.is_vector() && ty.lane_bits() > 1 && !ty.lane_bits().is_multiple_of(8);
        let [from, to] = [function[first].ty, node.ty].map(Type::lane_bits);
        let is_uneven = !from.is_multiple_of(to) && !to.is_multiple_of(from);
        let is_one_odd_lane =
            node.ty.is_vector() && node.ty.lanes() == 1 && (to < 8 || !to.is_power_of_two());
        Some(match node.op {
            Op::Bitcast if is_uneven && function.constant(first).is_some() => Self::UnevenConstant,
            Op::Bitcast if is_uneven => Self::UnevenBitcast,
            Op::Load(_) if is_packed(node.ty) => Self::PackedLoad,
            Op::Store(_) if is_packed(function[first].ty) => Self::PackedStore,
            Op::Binary(_) | Op::Funnel(_) | Op::Unary(_) if is_one_odd_lane => Self::OneOddLane,
            Op::Target(_) if node.operands.iter().any(|&it| has(it, Lane::Undef)) => {
                Self::UndefIndex
            }
            Op::Funnel(_) if has(last, Lane::Undef) => Self::UndefAmount,
            Op::Funnel(_) if has(last, Lane::Bits(0)) => Self::ZeroAmount,
            Op::Funnel(_) if has(last, Lane::Poison) => Self::PoisonAmount,
            Op::Funnel(_) if !to.is_power_of_two() => Self::OddFunnel,
            Op::Shuffle(_) if has(first, Lane::Undef) || has(last, Lane::Undef) => {
                Self::UndefFiller
            }
            Op::Compare(_) if has(first, Lane::Undef) || has(last, Lane::Undef) => {
                Self::UndefComparison
            }
            Op::Insert if has(first, Lane::Undef) => Self::UndefFiller,
            _ => return None,
        })
    }
}

fn rarities(function: &Function) -> impl Iterator<Item = Rarity> {
    function.instructions().filter_map(|node| Rarity::of(function, node))
}
