//! Left shifts made right shifts, which more instruction sets have.

use laneproof_ir::{BinaryOp, Direction, Node, Value};

use super::shift::Shift;
use crate::Rule;
use crate::builder::Builder;

pub(crate) const RULES: &[Rule] = &[
    Rule::convert("complement-amount", complement_amount),
    Rule::convert("negate-rotate", negate_rotate),
    Rule::convert("invert-amount", invert_amount),
];

/// `fshl(a, b, C) = fshr(a, b, w - C)`, for a rotate or where no lane of `C % w` is 0
fn complement_amount(b: &mut Builder, node: &Node) -> Option<Value> {
    let left = left_shift(node)?;
    if !left.all_distances(b, |distance| distance != 0 || left.is_rotate()) {
        return None;
    }
    let amount = left.map_distances(b, |distance| left.width.complement(distance.into()))?;
    Some(Shift { direction: Direction::Right, amount, ..left }.add_to(b))
}

/// `rotl(a, k) = rotr(a, -k)` where `w` is a power of two
fn negate_rotate(b: &mut Builder, node: &Node) -> Option<Value> {
    let left = left_shift(node).filter(|left| left.is_rotate() && left.wraps_evenly())?;
    let zero = b.add_splat(left.ty, 0);
    let amount = b.add_binary(BinaryOp::Sub, zero, left.amount);
    Some(Shift { direction: Direction::Right, amount, ..left }.add_to(b))
}

/// `fshl(a, b, k) = fshr(a >> 1, fshr(a, b, 1), ~k)` where `w` is a power of two above 1
fn invert_amount(b: &mut Builder, node: &Node) -> Option<Value> {
    let left = left_shift(node).filter(|left| left.wraps_evenly() && left.bits() > 1)?;
    let right = Shift { direction: Direction::Right, high: b.for_reuse(left.high), ..left };
    let one = b.add_splat(left.ty, 1);
    let high = b.add_binary(BinaryOp::LShr, right.high, one);
    let low = Shift { amount: one, ..right }.add_to(b);
    let amount = b.add_binary_with(BinaryOp::Xor, left.amount, left.ty.element().all_ones());
    Some(Shift { high, low, amount, ..right }.add_to(b))
}

fn left_shift(node: &Node) -> Option<Shift> {
    Shift::of(node).filter(|shift| shift.direction == Direction::Left)
}
