//! Arithmetic that back ends have single instructions for: packs, averages, sums of pairs.

use laneproof_ir::BinaryOp::{self, *};
use laneproof_ir::CastOp::{SExt, ZExt};
use laneproof_ir::{FloatOp, Op, Predicate, Type, UnaryOp, Value};

use crate::build::Builder;

/// A minimum or maximum against a constant, as an intrinsic or as a comparison and a select.
fn bound(b: &mut Builder, op: BinaryOp, value: Value, limit: u128) -> Option<Value> {
    if !b.dice.chance(30) {
        return b.binary_near(op, value, limit);
    }
    let predicate = match op {
        SMin => Predicate::Slt,
        SMax => Predicate::Sgt,
        _ => Predicate::Ult,
    };
    let limit = b.near(b.ty(value), limit, u128::MAX);
    let inside = b.compare(predicate, value, limit)?;
    b.select(inside, value, limit)
}

/// A wide value clamped or masked to a narrow range, and truncated.
pub(super) fn saturate(b: &mut Builder, ty: Type) -> Option<Value> {
    let (wide, ones) = (b.wider(ty)?, ty.element().all_ones());
    let mut value = if b.dice.chance(35) { widening_op(b, ty, wide)? } else { b.input(wide) };
    let spare = u128::from(wide.lane_bits() - ty.lane_bits());
    let (signed_top, signed_bottom) = ((SMin, ones >> 1), (SMax, !(ones >> 1)));
    let steps: &[(BinaryOp, u128)] = match b.dice.below(10) {
        0 | 1 => &[signed_top, signed_bottom],
        2 => &[signed_bottom, signed_top],
        3 => &[(SMin, ones), (SMax, 0)],
        4 => &[(SMax, 0), (SMin, ones)],
        5 => &[(SMax, 0), (UMin, ones)],
        6 => &[(UMin, ones)],
        7 => &[(AShr, spare)],
        8 => &[(LShr, spare)],
        _ => &[(And, ones)],
    };
    for &(op, limit) in steps {
        value = if op.row().is_intrinsic() {
            bound(b, op, value, limit)?
        } else {
            b.binary_near(op, value, limit)?
        };
    }
    b.resize(ZExt, value, ty)
}

/// Two values of `narrow`, extended to `wide`, mostly in the same way.
fn extended_pair(b: &mut Builder, narrow: Type, wide: Type) -> Option<(Value, Value)> {
    let (left, right) = b.pair(narrow);
    let first = b.dice.pick(&[ZExt, SExt]);
    let second = if b.dice.chance(15) { b.dice.pick(&[ZExt, SExt]) } else { first };
    let left = b.resize(first, left, wide)?;
    let right = match b.function.constant(right) {
        // Whether a wide constant fits the narrow type is for the compiler to get right.
        Some(_) => {
            let ones = narrow.element().all_ones();
            let bits = b.dice.pick(&[ones, ones >> 1, ones + 1, (ones >> 1) + 1, !(ones >> 1), 3]);
            b.near(wide, bits, u128::MAX)
        }
        None => b.resize(second, right, wide)?,
    };
    Some((left, right))
}

/// A sum, a product or an absolute difference of narrow values in a wide type.
fn widening_op(b: &mut Builder, narrow: Type, wide: Type) -> Option<Value> {
    let (left, right) = extended_pair(b, narrow, wide)?;
    match b.dice.below(8) {
        0 | 1 => b.binary(Add, left, right),
        2..=4 => b.binary(Mul, left, right),
        5 => b.binary(Sub, left, right),
        6 => {
            let difference = b.binary(Sub, left, right)?;
            b.emit(Op::Unary(UnaryOp::Abs { minimum_is_poison: false }), wide, &[difference])
        }
        _ => super::chains::join(b, left, right),
    }
}

/// Extend, operate, round, shift and truncate: averages, high products and rounding shifts.
pub(super) fn widened(b: &mut Builder, ty: Type) -> Option<Value> {
    let (wide, width) = (b.wider(ty)?, u128::from(ty.lane_bits()));
    let mut value = widening_op(b, ty, wide)?;
    let by = match b.function[value].op {
        Op::Binary(Mul) => b.dice.pick(&[width, width, width - 1, 0]),
        _ => b.dice.pick(&[1, 1, 0, width]),
    };
    if by > 0 {
        if b.dice.chance(if by == 1 { 60 } else { 25 }) {
            value = b.binary_near(Add, value, 1 << (by - 1))?;
        }
        let op = b.dice.pick(&[LShr, AShr]);
        value = b.binary_near(op, value, by)?;
    }
    b.resize(ZExt, value, ty)
}

/// A widening operation, or the extension of a part of a vector of narrow lanes.
pub(super) fn extended(b: &mut Builder, ty: Type) -> Option<Value> {
    let narrow = b.narrower(ty)?;
    if !ty.is_vector() || b.dice.chance(50) {
        return widening_op(b, narrow, ty);
    }
    let whole = narrow.with_lanes(ty.bits() / narrow.lane_bits() as usize);
    let whole = b.style.takes(whole).then(|| b.input(whole))?;
    let (part, extension) = (b.relength(whole, ty.lanes())?, b.dice.pick(&[ZExt, SExt]));
    b.resize(extension, part, ty)
}

/// A value with known zeros, ones or copies of its sign, on which later operations get narrowed.
pub(super) fn known_bits(b: &mut Builder, ty: Type) -> Option<Value> {
    let (value, width) = (b.input(ty), ty.lane_bits() as usize);
    let any = b.dice.below(width);
    let by =
        b.dice.pick(&[width / 2, width / 2, width - 1, width.saturating_sub(8), 1, any]) as u128;
    let low = ty.element().all_ones() >> by;
    let (first, second) = match b.dice.below(8) {
        0 | 1 => return b.binary_near(And, value, low),
        2 => return b.binary_near(Or, value, !low),
        3 => return b.binary_near(AShr, value, by),
        4 | 5 => (Shl, AShr),
        6 => (LShr, Shl),
        _ => (Shl, LShr),
    };
    let shifted = b.binary_by(first, value, by)?;
    b.binary_near(second, shifted, by)
}

/// An operation on neighbouring lanes, at times on their products in a wider type.
pub(super) fn horizontal(b: &mut Builder, ty: Type) -> Option<Value> {
    let (lanes, double) = (ty.lanes(), ty.with_lanes(2 * ty.lanes()));
    let block = if b.dice.chance(60) { b.plan(ty, lanes).block.clamp(1, lanes) } else { lanes };
    let (first, second) = if ty.element().is_int() && b.style.takes(double) && b.dice.chance(45) {
        let narrow = b.narrower(double)?;
        let (left, right) = extended_pair(b, narrow, double)?;
        (if b.dice.chance(70) { b.binary(Mul, left, right)? } else { left }, None)
    } else {
        let (first, second) = b.pair(ty);
        (first, Some(second))
    };
    let block = if second.is_some() && lanes.is_multiple_of(block) { block } else { lanes };
    let side = |b: &mut Builder, odd: usize| {
        b.arrange(first, second, lanes, |lane| {
            let index = 2 * (lane % block) + odd;
            lane - lane % block + if index < block { index } else { index - block + lanes }
        })
    };
    let (even, odd) = (side(b, 0)?, side(b, 1)?);
    if ty.element().is_float() {
        let op = b.dice.pick(&[FloatOp::Add, FloatOp::Sub]);
        return b.emit(Op::Float(op), ty, &[even, odd]);
    }
    let op = b.dice.pick(&[Add, Add, Add, Sub, Sub, SAddSat, SSubSat, UMax, SMin]);
    b.either_way(op, even, odd)
}

/// A reduction as a ladder of shuffles, by halves or by pairs, which may stop short or slip a rung.
pub(super) fn shuffle_reduction(b: &mut Builder, ty: Type) -> Option<Value> {
    let source = b.vector_of(ty.element()).filter(|it| ty.element().is_int() && it.lanes() > 1)?;
    let narrow = if b.dice.chance(25) { b.narrower(source) } else { None };
    let mut value = match narrow {
        Some(narrow) => widening_op(b, narrow, source)?,
        None => b.input(source),
    };
    let (mut op, form) = (b.reduction(), b.dice.below(5));
    let (mut live, mut distance) = (source.lanes(), 1);
    while live > 1 && !(distance > 1 && b.dice.chance(8)) {
        let (half, lanes) = (live.div_ceil(2), b.ty(value).lanes());
        let reach = if b.dice.chance(20) { live / 2 } else { half };
        let upper = match form {
            0..=2 => b.arrange(value, None, lanes, |lane| {
                if lane < half && lane + reach < live { lane + reach } else { usize::MAX }
            })?,
            3 => b.arrange(value, None, lanes, |lane| (lane ^ distance) % lanes)?,
            _ => {
                let upper = b.arrange(value, None, half, |lane| (lane + half) % lanes)?;
                value = b.arrange(value, None, half, |lane| lane)?;
                upper
            }
        };
        if b.dice.chance(4) {
            op = b.reduction();
        }
        value = b.either_way(op, value, upper)?;
        (live, distance) = (half, 2 * distance);
    }
    let lane = if b.dice.chance(6) { b.ty(value).lanes().min(2) - 1 } else { 0 };
    b.extract(value, lane)
}
