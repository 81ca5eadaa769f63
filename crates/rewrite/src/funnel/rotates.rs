//! Rotates.

use laneproof_ir::{BinaryOp, Constant, Lane, Node, Op, Value};

use super::shift::Shift;
use crate::Rule;
use crate::builder::Builder;

pub(crate) const RULES: &[Rule] = &[
    Rule::simplify("equal-halves", equal_halves),
    Rule::simplify("rotate-of-rotate", rotate_of_rotate),
];

/// `fsh(a, b, k) = rot(a, k)` where `b` is computed as `a` is, or is undef
fn equal_halves(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = Shift::of(node).filter(|shift| !shift.is_rotate())?;
    let half = if b.splat(shift.high) == Some(Lane::Undef) {
        shift.low
    } else if b.splat(shift.low) == Some(Lane::Undef)
        || are_computed_alike(b, shift.high, shift.low)
    {
        shift.high
    } else {
        return None;
    };
    Some(Shift { high: half, low: half, ..shift }.add_to(b))
}

/// `rotl(rotl(a, j), k) = rotl(a, j + k)`, and so on; for variables, only where `w` is a power of two
fn rotate_of_rotate(b: &mut Builder, node: &Node) -> Option<Value> {
    let outer = Shift::of(node).filter(|shift| shift.is_rotate())?;
    let inner = Shift::behind(b, outer.high).filter(|shift| shift.is_rotate())?;
    let same_way = outer.direction == inner.direction;
    let amount =
        if let (Some(first), Some(then)) = (b.constant(inner.amount), b.constant(outer.amount)) {
            let total = |lane| {
                let first = u128::from(inner.distance(first.lane(lane))?);
                let onwards = if same_way { first } else { outer.bits() - first };
                Some((onwards + u128::from(outer.distance(then.lane(lane))?)) % outer.bits())
            };
            let lanes = 0..first.stored_lanes().len().max(then.stored_lanes().len());
            let totals: Constant =
                lanes.map(|lane| total(lane).map_or(Lane::Poison, Lane::Bits)).collect();
            b.add_const(outer.ty, totals)
        } else if outer.wraps_evenly() {
            b.add_binary(
                if same_way { BinaryOp::Add } else { BinaryOp::Sub },
                outer.amount,
                inner.amount,
            )
        } else {
            return None;
        };
    Some(Shift { high: inner.high, low: inner.low, amount, ..outer }.add_to(b))
}

fn are_computed_alike(b: &Builder, one: Value, other: Value) -> bool {
    let (one, other) = (&b[one], &b[other]);
    // These can differ although their operands are the same.
    !matches!(one.op, Op::Param(_) | Op::Load(_) | Op::Freeze | Op::Float(_))
        && (&one.op, one.flags, &one.attributes) == (&other.op, other.flags, &other.attributes)
        && one.operands.iter().zip(&other.operands).all(|(&one, &other)| b.same(one, other))
}
