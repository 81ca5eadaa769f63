//! Comparisons and what is made of them: blends, masks of whole lanes, and bits of scalars.

use laneproof_ir::BinaryOp::*;
use laneproof_ir::Predicate::{self, *};
use laneproof_ir::{CastOp, Element, Type, Value};

use super::lanewise::{condition, negate};
use crate::build::Builder;

/// A select between things that its own condition compares: minima, absolute values and
/// differences, saturating sums, and chains of cases.
pub(super) fn compare_and_pick(b: &mut Builder, ty: Type) -> Option<Value> {
    let x = b.input(ty);
    let y = if b.dice.chance(40) { b.constant(ty) } else { b.partner(x) };
    let any = b.dice.pick(Predicate::ALL);
    let (usual, left, right, yes, no) = match b.dice.below(8) {
        0 => (any, x, y, x, y),
        1 => (Slt, x, b.near(ty, 0, u128::MAX), negate(b, x)?, x),
        2 => (any, x, y, b.binary(Sub, x, y)?, b.binary(Sub, y, x)?),
        3 => (Ugt, x, y, b.binary(Sub, x, y)?, b.near(ty, 0, u128::MAX)),
        4 => {
            let sum = b.binary(Add, x, y)?;
            (Ult, sum, x, b.near(ty, u128::MAX, u128::MAX), sum)
        }
        5 => {
            let bit = 1 << b.dice.below(ty.lane_bits() as usize);
            let tested = b.binary_near(And, x, bit)?;
            let (op, moved) = (b.total_binary()?, 1 << b.dice.below(ty.lane_bits() as usize));
            (Eq, tested, b.splat(ty, 0), y, b.binary_near(op, y, moved)?)
        }
        _ => {
            // An arm may be simplified by what the condition says about its inputs, lane by lane.
            b.focus = Some(x);
            let other = if b.dice.chance(50) { b.operand(ty) } else { b.dice.pick(&[x, y]) };
            (if b.dice.chance(30) { any } else { Eq }, x, y, b.produce(ty)?, other)
        }
    };
    let predicate = if b.dice.chance(20) { any } else { usual };
    let condition = b.compare(predicate, left, right)?;
    if b.dice.chance(25) { b.select(condition, no, yes) } else { b.select(condition, yes, no) }
}

/// Lanes that are all ones or all zeros, at this width or at another.
pub(super) fn lane_mask(b: &mut Builder, ty: Type) -> Option<Value> {
    let other = if b.dice.chance(30) { b.same_size(ty) } else { None };
    let made = other.filter(|it| it.element().is_int() && it.lane_bits() > 1).unwrap_or(ty);
    let mask = if b.dice.chance(15) {
        let value = b.input(made);
        b.binary_near(AShr, value, u128::from(made.lane_bits() - 1))?
    } else {
        let condition = condition(b, made.with_element(Element::Int(1)));
        let extension = if b.dice.chance(15) { CastOp::ZExt } else { CastOp::SExt };
        b.resize(extension, condition, made)?
    };
    b.bitcast(mask, ty)
}

/// A blend or a conditional negation made of bitwise operations.
pub(super) fn bit_select(b: &mut Builder, ty: Type) -> Option<Value> {
    let mask = if b.dice.chance(50) { b.operand(ty) } else { lane_mask(b, ty)? };
    let (x, y) = b.pair(ty);
    match b.dice.below(6) {
        0 => {
            let differing = b.binary(Xor, x, y)?;
            let chosen = b.either_way(And, differing, mask)?;
            b.either_way(Xor, chosen, y)
        }
        1 => {
            let flipped = b.either_way(Xor, x, mask)?;
            b.binary(Sub, flipped, mask)
        }
        form => {
            let inverse = b.binary_near(Xor, mask, u128::MAX)?;
            let cleared = b.either_way(And, inverse, y)?;
            if form == 2 {
                return Some(cleared);
            }
            let inner = b.dice.pick(&[And, And, And, And, Or, Xor]);
            let kept = b.either_way(inner, mask, x)?;
            let outer = b.dice.pick(&[Or, Or, Or, Xor, Add]);
            b.either_way(outer, kept, cleared)
        }
    }
}

/// The conditions of all lanes as the bits of a scalar, or a test of whether any or all hold.
pub(super) fn sign_bits(b: &mut Builder, ty: Type) -> Option<Value> {
    let conditions = match ty.with_element(Element::Int(1)).with_lanes(ty.bits()) {
        exact if exact.lanes() > 1 && b.style.takes(exact) && !b.dice.chance(50) => exact,
        _ => b.vector_of(Element::Int(1)).filter(|it| it.lanes() <= 128)?,
    };
    let packed = Type::int(conditions.lanes() as u8);
    let conditions = condition(b, conditions);
    let bits = b.bitcast(conditions, packed)?;
    if ty.bits() > 1 {
        return b.resize(CastOp::ZExt, bits, ty);
    }
    let (predicate, against) = (b.dice.pick(&[Eq, Ne]), b.dice.pick(&[0, u128::MAX]));
    let against = b.near(packed, against, u128::MAX);
    b.compare(predicate, bits, against)
}

/// Two tests of one value, joined bitwise or by a select, which stops poison.
pub(super) fn two_tests(b: &mut Builder, ty: Type) -> Option<Value> {
    let source = b.same_shape(ty, Element::is_int)?;
    let (value, bound) = (b.input(source), b.operand(source));
    let test = |b: &mut Builder| {
        let other = b.operand(source);
        let tested = match b.dice.below(6) {
            3 => b.binary(And, value, other)?,
            4 => b.binary(Add, value, other)?,
            5 => other,
            _ => value,
        };
        let against = if b.dice.chance(50) { b.constant(source) } else { bound };
        let predicate = b.dice.pick(&[Eq, Eq, Ne, Ne, Ult, Ugt, Slt, Sgt]);
        b.compare(predicate, tested, against)
    };
    let (first, second) = (test(b)?, test(b)?);
    match b.dice.below(5) {
        form @ 0..=2 => b.binary([And, Or, Xor][form], first, second),
        3 => {
            let never = b.near(ty, 0, 1);
            b.select(first, second, never)
        }
        _ => {
            let always = b.near(ty, 1, 1);
            b.select(first, always, second)
        }
    }
}
