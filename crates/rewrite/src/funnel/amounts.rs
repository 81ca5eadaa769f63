//! Amounts are taken modulo the width.

use laneproof_ir::{BinaryOp, Node, Value};

use super::shift::Shift;
use crate::Rule;
use crate::builder::Builder;

pub(crate) const RULES: &[Rule] = &[
    Rule::simplify("zero-amount", zero_amount),
    Rule::simplify("reduce-amount", reduce_amount),
    Rule::simplify("reduced-twice", reduced_twice),
];

/// `fshl(a, b, 0) = a` and `fshr(a, b, 0) = b`; at one bit, every amount is 0
fn zero_amount(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = Shift::of(node)?;
    let stays = shift.bits() == 1 || shift.all_distances(b, |distance| distance == 0);
    stays.then(|| shift.kept_and_entering().0)
}

/// `fsh(a, b, C) = fsh(a, b, C % w)`
fn reduce_amount(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = Shift::of(node)?;
    let mut amounts =
        b.constant(shift.amount)?.stored_lanes().iter().filter_map(|lane| lane.bits());
    amounts.find(|&amount| amount >= shift.bits())?;
    Some(Shift { amount: shift.add_distance(b), ..shift }.add_to(b))
}

/// `fsh(a, b, k % w) = fsh(a, b, k)`, and so for `k & (w - 1)` where `w` is a power of two
fn reduced_twice(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = Shift::of(node)?;
    let masked = b.operand_beside(shift.amount, BinaryOp::And, shift.bits() - 1);
    let amount = (masked.filter(|_| shift.wraps_evenly()))
        .or_else(|| b.operand_beside(shift.amount, BinaryOp::URem, shift.bits()))?;
    Some(Shift { amount, ..shift }.add_to(b))
}
