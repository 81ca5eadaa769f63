//! Funnel shifts made plain shifts. Each is stated for `fshl`; `fshr` is its mirror image.

use laneproof_ir::{BinaryOp, Node, Value};

use super::shift::Shift;
use crate::Rule;
use crate::builder::Builder;

pub(crate) const RULES: &[Rule] = &[
    Rule::convert("zeros-enter", zeros_enter),
    Rule::convert("expand-constant", expand_constant),
    Rule::convert("expand-variable", expand_variable),
];

/// `fshl(a, 0, k) = a << (k % w)`
fn zeros_enter(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = Shift::of(node)?;
    let (kept, entering) = shift.kept_and_entering();
    b.can_be(entering, 0).then(|| {
        let distance = shift.add_distance(b);
        b.add_binary(shift.plain_shifts().0, kept, distance)
    })
}

/// `fshl(a, b, C) = a << C | b >> (w - C)` where no lane of `C % w` is 0
fn expand_constant(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = Shift::of(node).filter(|shift| shift.all_distances(b, |distance| distance != 0))?;
    let distance = shift.add_distance(b);
    let rest = shift.map_distances(b, |distance| shift.width.bits() - distance)?;
    Some(join(b, shift, distance, shift.kept_and_entering().1, rest))
}

/// `fshl(a, b, k) = a << s | b >> 1 >> (w - 1 - s)` with `s = freeze(k) % w`: no shift is by `w`
fn expand_variable(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = Shift::of(node).filter(|shift| shift.bits() > 1)?;
    let distance = Shift { amount: b.for_reuse(shift.amount), ..shift }.add_distance(b);
    let largest = b.add_splat(shift.ty, shift.bits() - 1);
    let rest = b.add_binary(BinaryOp::Sub, largest, distance);
    let entering = b.add_binary_with(shift.plain_shifts().1, shift.kept_and_entering().1, 1);
    Some(join(b, shift, distance, entering, rest))
}

/// The kept half moved by `distance`, with `entering` moved the other way by `rest`.
fn join(b: &mut Builder, shift: Shift, distance: Value, entering: Value, rest: Value) -> Value {
    let (onwards, backwards) = shift.plain_shifts();
    let kept = b.add_binary(onwards, shift.kept_and_entering().0, distance);
    let entered = b.add_binary(backwards, entering, rest);
    b.add_binary(BinaryOp::Or, kept, entered)
}
