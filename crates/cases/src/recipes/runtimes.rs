//! What users of vector libraries write with masks as values, and users of loops with the index.

use laneproof_ir::BinaryOp::{self, *};
use laneproof_ir::{CastOp, Element, FloatOp, Op, Pick, Predicate, Type, UnaryOp, Value};

use super::conversions::{conversion, float_op};
use super::lanewise::{self, compare, direction};
use crate::build::Builder;

/// A mask: mostly a comparison of integers or of floats, and else any, or one that is known.
fn mask(b: &mut Builder, ty: Type) -> Option<Value> {
    let ty = ty.with_element(Element::Int(1));
    match b.dice.below(12) {
        0..=1 => Some(b.input(ty)),
        2 => {
            let compared = b.same_shape(ty, |it| it.is_int() && it.bits() > 1)?;
            let [left, right] = [(); 2].map(|()| b.dice.pick(&[0, 1, 16, u128::MAX]));
            let (left, right, by) =
                (b.splat(compared, left), b.splat(compared, right), b.dice.pick(Predicate::ALL));
            b.compare(by, left, right)
        }
        3..=5 => conversion(b, ty),
        _ if b.home.element().is_float() => conversion(b, ty),
        _ => compare(b, ty),
    }
}

fn inverted(b: &mut Builder, value: Value) -> Option<Value> {
    b.binary_by(Xor, value, u128::MAX)
}

/// Masks that are joined or inverted.
pub(super) fn mask_logic(b: &mut Builder, ty: Type) -> Option<Value> {
    let mut operand = || {
        let mask = mask(b, ty)?;
        if b.dice.chance(35) { inverted(b, mask) } else { Some(mask) }
    };
    let (first, second) = (operand()?, operand()?);
    let op = b.dice.pick(&[And, And, Or, Or, Xor]);
    let joined = if b.dice.chance(15) { first } else { b.either_way(op, first, second)? };
    if joined == first || b.dice.chance(15) { inverted(b, joined) } else { Some(joined) }
}

/// A mask that is made whole lanes and tested again, as where it changes its type.
pub(super) fn retested(b: &mut Builder, ty: Type) -> Option<Value> {
    let first = mask(b, ty)?;
    let compared = b.function[first].operands.first().map(|&it| b.ty(it).lane_bits());
    let own = compared
        .filter(|&it| it > 1 && !b.dice.chance(25))
        .map(|it| ty.with_element(Element::Int(it as u8)));
    let lanes = own.or_else(|| b.same_shape(ty, |it| it.is_int() && it.bits() > 1))?;
    let lanes = b.resize(CastOp::SExt, first, lanes)?;
    let (by, bits) = b.dice.pick(&[
        (Predicate::Eq, 0),
        (Predicate::Ne, 0),
        (Predicate::Eq, u128::MAX),
        (Predicate::Slt, 0),
    ]);
    let against = b.splat(b.ty(lanes), bits);
    b.compare(by, lanes, against)
}

/// A mask from the low bits of a scalar.
pub(super) fn mask_of_bits(b: &mut Builder, ty: Type) -> Option<Value> {
    let packed = Type::int(u8::try_from(ty.lanes()).ok()?);
    let bits = b.input(Type::int(ty.lanes().max(8) as u8));
    let bits = b.resize(CastOp::ZExt, bits, packed)?;
    b.bitcast(bits, ty)
}

/// A mask as whole lanes, of integers or of floats.
pub(super) fn mask_as_lanes(b: &mut Builder, ty: Type) -> Option<Value> {
    let conditions = ty.with_element(Element::Int(1));
    let mask = if b.dice.chance(60) { b.produce(conditions)? } else { mask(b, ty)? };
    let lanes =
        b.resize(CastOp::SExt, mask, ty.with_element(Element::Int(ty.lane_bits() as u8)))?;
    b.bitcast(lanes, ty)
}

/// Whether any or all lanes of a mask are on, its bits, their count, or the first of them.
pub(super) fn mask_query(b: &mut Builder, ty: Type) -> Option<Value> {
    let conditions = Some(b.home.with_element(Element::Int(1))).filter(|it| it.is_vector())?;
    let mask = match b.dice.below(4) {
        0 => b.produce(conditions)?,
        1 => mask(b, conditions)?,
        _ => mask_logic(b, conditions)?,
    };
    if ty.bits() == 1 || b.dice.chance(25) {
        let op = b.dice.pick(&[Or, And]);
        let answer = b.emit(Op::Reduce(op), Type::int(1), &[mask])?;
        return b.resize(CastOp::ZExt, answer, ty);
    }
    let packed = Type::int(u8::try_from(conditions.lanes()).ok()?);
    let mut bits = b.bitcast(mask, packed)?;
    if b.dice.chance(55) {
        let op =
            b.dice.pick(&[UnaryOp::CountOnes, UnaryOp::TrailingZeros { zero_is_poison: false }]);
        bits = b.emit(Op::Unary(op), packed, &[bits])?;
    }
    b.resize(CastOp::ZExt, bits, ty)
}

/// One operation of `first`.
fn operation_of(b: &mut Builder, first: Value) -> Option<Value> {
    let ty = b.ty(first);
    if ty.element().is_float() {
        let op = float_op(b, |op| !op.is_cast() && !op.is_comparison())?;
        let others = [first, b.partner(first), b.partner(first)];
        return b.emit(Op::Float(op), ty, &others[..op.arity()]);
    }
    match b.dice.below(10) {
        0..=4 => {
            let (op, second) = (b.total_binary()?, b.partner(first));
            b.binary(op, first, second)
        }
        5..=6 => {
            let (op, by) = (b.dice.pick(&[Shl, LShr, AShr]), b.dice.below(ty.lane_bits() as usize));
            let amount = if b.dice.chance(30) {
                lanewise::bounded_amount(b, ty)?
            } else {
                b.splat(ty, by as u128)
            };
            b.binary(op, first, amount)
        }
        7 => {
            let (direction, amount) = (direction(b)?, lanewise::funnel_amount(b, ty));
            b.funnel(direction, [first, first, amount])
        }
        _ => {
            let op = b.unary_op(ty)?;
            b.emit(Op::Unary(op), ty, &[first])
        }
    }
}

/// An operation under a mask, whose other lanes are its first operand's, zero, or another vector's.
pub(super) fn masked(b: &mut Builder, ty: Type) -> Option<Value> {
    let first = b.input(ty);
    let computed = if b.dice.chance(10) { first } else { operation_of(b, first)? };
    let other = match b.dice.below(4) {
        0 | 1 if computed != first => first,
        0..=2 => b.splat(ty, 0),
        _ => b.partner(first),
    };
    let mask = mask(b, ty)?;
    b.select(mask, computed, other)
}

/// Bitwise operations of three vectors, which one instruction may do.
pub(super) fn ternary_logic(b: &mut Builder, ty: Type) -> Option<Value> {
    let mut value = b.input(ty);
    for _ in 0..2 {
        let other = b.partner(value);
        let other = if b.dice.chance(35) { inverted(b, other)? } else { other };
        let op = b.dice.pick(&[And, And, Or, Xor]);
        value = b.either_way(op, value, other)?;
    }
    Some(value)
}

/// Arithmetic or a comparison in lane 0 alone, as x86's scalar instructions do it.
pub(super) fn low_lane(b: &mut Builder, ty: Type) -> Option<Value> {
    let (first, compares) = (b.input(ty), b.dice.chance(50));
    let second = b.partner(first);
    let computed = if compares {
        let op = float_op(b, FloatOp::is_comparison)?;
        let mask = b.emit(Op::Float(op), ty.with_element(Element::Int(1)), &[first, second])?;
        let lanes =
            b.resize(CastOp::SExt, mask, ty.with_element(Element::Int(ty.lane_bits() as u8)))?;
        b.bitcast(lanes, ty)?
    } else {
        let op = b.dice.pick(&[FloatOp::Add, FloatOp::Sub, FloatOp::Mul, FloatOp::Div]);
        b.emit(Op::Float(op), ty, &[first, second])?
    };
    let picks = (0..ty.lanes()).map(|lane| Pick::lane(if lane == 0 { ty.lanes() } else { lane }));
    b.shuffle(first, Some(computed), picks.collect())
}

/// The number of each lane, or a multiple of it that starts elsewhere.
fn index(b: &mut Builder, ty: Type) -> Value {
    let (start, stride) =
        b.dice.pick(&[(0, 1), (0, 1), (0, 1), (1, 1), (3, 2), (200, u128::MAX), (0, 8)]);
    b.lanes(ty, |_, lane| stride.wrapping_mul(lane as u128).wrapping_add(start))
}

/// An operation that has the index for an operand.
pub(super) fn by_index(b: &mut Builder, ty: Type) -> Option<Value> {
    if ty.element().is_float() {
        let (index, value) = (index(b, ty.with_element(Element::Int(32))), b.input(ty));
        let (index, op) = (
            b.emit(Op::Float(FloatOp::FromSigned), ty, &[index])?,
            b.dice.pick(&[FloatOp::Add, FloatOp::Mul]),
        );
        return b.emit(Op::Float(op), ty, &[value, index]);
    }
    let (value, index) = (b.input(ty), index(b, ty));
    match b.dice.below(6) {
        0 => {
            let (op, amount) = (
                b.dice.pick(&[Shl, LShr, AShr]),
                b.binary_by(And, index, (ty.lane_bits() - 1).into())?,
            );
            b.binary(op, value, amount)
        }
        1 => {
            let direction = direction(b)?;
            b.funnel(direction, [value, value, index])
        }
        2 => {
            let (by, bound, other) = (b.dice.pick(Predicate::ALL), b.operand(ty), b.partner(value));
            let is_early = b.compare(by, index, bound)?;
            b.select(is_early, value, other)
        }
        _ => {
            let op: BinaryOp = b.total_binary()?;
            b.either_way(op, value, index)
        }
    }
}

/// One scalar in every lane, which a loop does not change.
pub(super) fn invariant(b: &mut Builder, ty: Type) -> Option<Value> {
    let (scalar, base) = (b.leaf(ty.lane_type()), b.splat(ty, 0));
    let one = b.insert(base, scalar, 0)?;
    b.shuffle(one, None, vec![Pick::lane(0); ty.lanes()])
}
