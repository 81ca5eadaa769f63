//! Funnel shifts spelled with plain shifts. Each is stated for `fshl`; `fshr` is its mirror image.

use laneproof_ir::{BinaryOp, Direction, Node, Op, Predicate, Value};

use super::shift::Shift;
use crate::Rule;
use crate::builder::Builder;
use crate::definedness::Definedness;
use crate::patterns::{as_binary, as_select};

pub(crate) const RULES: &[Rule] = &[
    Rule::convert("opposite-shifts", opposite_shifts),
    Rule::convert("masked-rotate", masked_rotate),
    Rule::convert("two-step-shift", two_step_shift),
    Rule::convert("guarded-shift", guarded_shift),
];

/// `a << k | b >> (w - k) = fshl(a, b, k)`, also with `+` or `^`; at `k = 0` the left side is poison
fn opposite_shifts(b: &mut Builder, node: &Node) -> Option<Value> {
    Some(match_opposite_shifts(b, node)?.add_to(b))
}

/// `a << (k & m) | a >> (-k & m) = rotl(a, k)` with `m = w - 1`, where `w` is a power of two
fn masked_rotate(b: &mut Builder, node: &Node) -> Option<Value> {
    // At 0 both shifts give `a`, which only `|` makes `a` again.
    as_binary(node, BinaryOp::Or)?;
    let rotate = readings(b, node)?.into_iter().find_map(|(shift, rest)| {
        let amount = unmasked(b, shift, shift.amount)?;
        let [zero, negated] = as_binary(&b[unmasked(b, shift, rest)?], BinaryOp::Sub)?;
        let is_negation = negated == amount && (b.can_be(zero, 0) || b.can_be(zero, shift.bits()));
        (shift.is_rotate() && is_negation).then_some(Shift { amount, ..shift })
    })?;
    Some(rotate.add_to(b))
}

/// `a << s | b >> 1 >> (w - 1 - s) = fshl(a, b, s)`, also with `w - 1 - s` spelled in bit operations
fn two_step_shift(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = readings(b, node)?.into_iter().find_map(|(shift, rest)| {
        let entering = b.operand_beside(shift.kept_and_entering().1, shift.plain_shifts().1, 1)?;
        let amount = amount_after_one_step(b, shift, rest)?;
        Some(Shift { amount, ..with_entering(shift, entering) })
    })?;
    Some(shift.add_to(b))
}

/// `k == 0 ? a : a << k | b >> (w - k) = fshl(a, freeze(b), k)`: the select hid a poison `b` at 0
fn guarded_shift(b: &mut Builder, node: &Node) -> Option<Value> {
    let [condition, if_true, if_false] = as_select(node)?;
    let (at_zero, otherwise) = match b[condition].op {
        Op::Compare(Predicate::Eq) => (if_true, if_false),
        Op::Compare(Predicate::Ne) => (if_false, if_true),
        _ => return None,
    };
    let shift = Shift::behind(b, otherwise).or_else(|| match_opposite_shifts(b, &b[otherwise]))?;
    let (kept, entering) = shift.kept_and_entering();
    let [tested, zero] = b[condition].operands[..] else { return None };
    if tested != shift.amount || !b.can_be(zero, 0) || !b.same(at_zero, kept) {
        return None;
    }
    let entering =
        if shift.is_rotate() { entering } else { b.at_worst(Definedness::Defined, entering) };
    Some(with_entering(shift, entering).add_to(b))
}

fn match_opposite_shifts(b: &Builder, node: &Node) -> Option<Shift> {
    let adds_up =
        |&(shift, rest): &(Shift, Value)| match (b.constant(shift.amount), b.constant(rest)) {
            (Some(amount), Some(rest)) => {
                let lanes = amount.stored_lanes().len().max(rest.stored_lanes().len());
                // A plain shift by undef or poison is poison, so such a lane fits.
                let mut pairs =
                    (0..lanes).filter_map(|at| amount.lane(at).bits().zip(rest.lane(at).bits()));
                pairs.all(|(amount, rest)| amount.checked_add(rest) == Some(shift.bits()))
            }
            _ => is_difference(b, rest, shift.bits(), shift.amount),
        };
    readings(b, node)?.into_iter().find(adds_up).map(|(shift, _)| shift)
}

/// `high << x | low >> y` read as a left shift by `x` and as a right shift by `y`, each with the
/// other distance.
fn readings(b: &Builder, node: &Node) -> Option<[(Shift, Value); 2]> {
    let Op::Binary(BinaryOp::Or | BinaryOp::Add | BinaryOp::Xor) = node.op else { return None };
    let shifts = |upper: Value, lower: Value| {
        as_binary(&b[upper], BinaryOp::Shl).zip(as_binary(&b[lower], BinaryOp::LShr))
    };
    let (one, other) = (node.operands[0], node.operands[1]);
    let ([high, left], [low, right]) = shifts(one, other).or_else(|| shifts(other, one))?;
    Some([
        (Shift::new(Direction::Left, node.ty, [high, low, left])?, right),
        (Shift::new(Direction::Right, node.ty, [high, low, right])?, left),
    ])
}

fn with_entering(shift: Shift, entering: Value) -> Shift {
    match shift.direction {
        Direction::Left => Shift { low: entering, ..shift },
        Direction::Right => Shift { high: entering, ..shift },
    }
}

/// `s`, if `rest` is `w - 1 - s` or, where `w` is a power of two, `s ^ m`. For `~k & m` beside
/// `s = k & m` it is `k`: a kept `m` with an undef lane could choose again.
fn amount_after_one_step(b: &Builder, shift: Shift, rest: Value) -> Option<Value> {
    let largest = shift.bits() - 1;
    let all_ones = shift.ty.element().all_ones();
    let inverted =
        unmasked(b, shift, rest).and_then(|it| b.operand_beside(it, BinaryOp::Xor, all_ones));
    let is_complement = is_difference(b, rest, largest, shift.amount)
        || shift.wraps_evenly()
            && b.operand_beside(rest, BinaryOp::Xor, largest) == Some(shift.amount);
    let unmasked = inverted.filter(|_| inverted == unmasked(b, shift, shift.amount));
    is_complement.then_some(shift.amount).or(unmasked)
}

/// Whether `value` is `total - part`.
fn is_difference(b: &Builder, value: Value, total: u128, part: Value) -> bool {
    as_binary(&b[value], BinaryOp::Sub)
        .is_some_and(|[from, less]| b.can_be(from, total) && less == part)
}

/// The `k` of `k & (w - 1)`, where that is `k % w`.
fn unmasked(b: &Builder, shift: Shift, value: Value) -> Option<Value> {
    b.operand_beside(value, BinaryOp::And, shift.bits() - 1).filter(|_| shift.wraps_evenly())
}
