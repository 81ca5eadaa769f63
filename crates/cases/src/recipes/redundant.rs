//! Instructions that undo or repeat each other, or nearly so. Simplifiers remove them.

use laneproof_ir::BinaryOp::{self, *};
use laneproof_ir::{Element, Op, Type, Value};

use super::lanewise::{condition, direction, funnel_amount};
use crate::build::Builder;

/// An operation that leaves its operand as it is.
pub(super) fn idle(b: &mut Builder, ty: Type) -> Option<Value> {
    let value = b.input(ty);
    match b.dice.below(6) {
        0 => b.emit(Op::Bitcast, ty, &[value]),
        1 => {
            let frozen = b.emit(Op::Freeze, ty, &[value])?;
            b.emit(Op::Freeze, ty, &[frozen])
        }
        2 => {
            let other = b.same_size(ty)?;
            let recut = b.bitcast(value, other)?;
            b.bitcast(recut, ty)
        }
        _ if !ty.element().is_int() => None,
        _ => {
            let neutral: [(BinaryOp, u128); 8] =
                [(Add, 0), (Sub, 0), (Or, 0), (Xor, 0), (Shl, 0), (AShr, 0), (Mul, 1), (And, !0)];
            let (op, neutral) = b.dice.pick(&neutral);
            b.binary_near(op, value, neutral)
        }
    }
}

/// An insert or an extract at a lane that has just been written or read, or at another.
pub(super) fn revisited_lane(b: &mut Builder, ty: Type) -> Option<Value> {
    let whole = if ty.is_vector() { ty } else { b.vector_of(ty.element())? };
    let (vector, first) = (b.operand(whole), b.dice.below(whole.lanes()));
    let second = if b.dice.chance(50) { b.dice.below(whole.lanes()) } else { first };
    if ty.is_vector() && b.dice.chance(35) {
        let element = b.extract(vector, first)?;
        return b.insert(vector, element, second);
    }
    let element = b.operand(whole.lane_type());
    let written = b.insert(vector, element, first)?;
    if !ty.is_vector() {
        return b.extract(written, second);
    }
    let element = b.partner(element);
    b.insert(written, element, second)
}

pub(super) fn select_of_not(b: &mut Builder, ty: Type) -> Option<Value> {
    let condition = condition(b, ty.with_element(Element::Int(1)));
    let inverse = b.binary_near(Xor, condition, 1)?;
    let (yes, no) = b.pair(ty);
    b.select(inverse, yes, no)
}

/// A funnel shift whose halves are computed alike, so that it is a rotate in disguise.
pub(super) fn equal_halves(b: &mut Builder, ty: Type) -> Option<Value> {
    let (op, (left, right)) = (b.total_binary()?, b.pair(ty));
    let (high, low) = (b.binary(op, left, right)?, b.either_way(op, left, right)?);
    let (direction, amount) = (direction(b)?, funnel_amount(b, ty));
    b.funnel(direction, [high, low, amount])
}
