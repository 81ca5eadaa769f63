//! Sums of narrow products, and numbers that are scaled by powers of two.

use laneproof_ir::BinaryOp::*;
use laneproof_ir::CastOp::{self, SExt, ZExt};
use laneproof_ir::{Element, FloatOp, Intrinsic, Op, Traits, Type, UnaryOp, Value};

use super::conversions::{floats_like, intrinsic_among};
use super::lanewise::bounded_amount;
use crate::build::Builder;

/// The extensions of two factors. Instructions have each mix of them.
fn extensions(b: &mut Builder, usual: [CastOp; 2]) -> [CastOp; 2] {
    if b.dice.chance(30) { [(); 2].map(|()| b.dice.pick(&[ZExt, SExt])) } else { usual }
}

/// The sums of neighbouring products of narrow lanes, as they are, added to more, or clamped and narrowed.
pub(super) fn neighbouring_products(b: &mut Builder, ty: Type) -> Option<Value> {
    let (wide, narrow, group, usual) = match ty.lane_bits() {
        16 => (32, 8, 2, [ZExt, SExt]),
        bits @ (32 | 64) if b.dice.chance(25) => (bits, bits / 4, 4, [ZExt, SExt]),
        bits @ (32 | 64) => (bits, bits / 2, 2, [SExt, SExt]),
        _ => return None,
    };
    let wide = ty.with_element(Element::Int(wide as u8));
    let source = Type::vector(Element::Int(narrow as u8), group * ty.lanes());
    (!ty.is_scalable() && b.style.takes(source)).then_some(())?;
    let (factors, extensions) = (<[Value; 2]>::from(b.pair(source)), extensions(b, usual));
    let product = |b: &mut Builder, [left, right]: [Value; 2]| {
        let to = wide.with_lanes(b.ty(left).lanes());
        let (left, right) =
            (b.resize(extensions[0], left, to)?, b.resize(extensions[1], right, to)?);
        b.either_way(Mul, left, right)
    };
    // The lanes are dealt out before they are multiplied, or after.
    let all = if b.dice.chance(40) { product(b, factors) } else { None };
    let mut sum = (wide == ty && b.dice.chance(30)).then(|| b.input(ty));
    for member in 0..group {
        let mut dealt = |value| b.arrange(value, None, ty.lanes(), |lane| group * lane + member);
        let term = match all {
            Some(all) => dealt(all)?,
            None => {
                let factors = [dealt(factors[0])?, dealt(factors[1])?];
                product(b, factors)?
            }
        };
        sum = Some(sum.map_or(Some(term), |it| b.either_way(Add, it, term))?);
    }
    let (mut sum, most) = (sum?, ty.element().all_ones() >> 1);
    if wide != ty && !b.dice.chance(20) {
        sum = b.binary_near(SMax, sum, !most)?;
        sum = b.binary_near(SMin, sum, most)?;
    }
    b.resize(ZExt, sum, ty)
}

/// The sum of all lanes of narrow vectors, of their products, or of their absolute differences.
pub(super) fn wide_sum(b: &mut Builder, ty: Type) -> Option<Value> {
    let narrow = Element::Int(b.dice.pick(&[8, 8, 8, 16, 32, 1]));
    let source = b.vector_of(narrow).filter(|it| it.lane_bits() < ty.lane_bits())?;
    let (wide, (left, right)) = (source.with_element(ty.element()), b.pair(source));
    let [first, second] = extensions(b, [ZExt, ZExt]);
    let (left, right) = (b.resize(first, left, wide)?, b.resize(second, right, wide)?);
    let mut terms = match b.dice.below(3) {
        0 => left,
        1 => b.binary(Mul, left, right)?,
        _ => {
            let difference = b.binary(Sub, left, right)?;
            b.emit(Op::Unary(UnaryOp::Abs { minimum_is_poison: false }), wide, &[difference])?
        }
    };
    if b.dice.chance(20) {
        let more = b.input(wide);
        terms = b.either_way(Add, terms, more)?;
    }
    b.emit(Op::Reduce(Add), ty, &[terms])
}

/// A product or a quotient in fixed point.
pub(super) fn fixed_point(b: &mut Builder, ty: Type) -> Option<Value> {
    let (ops, width) = (b.style.ops, Some(ty.lane_bits() as usize).filter(|&it| it <= 64)?);
    let kinds =
        Intrinsic::ALL.iter().copied().filter(|&it| it.is(Traits::FIXED) && ops.has_intrinsic(it));
    let kind = b.dice.find(kinds)?;
    let (mut left, mut right) = b.pair(ty);
    if kind.is(Traits::DIVIDES) {
        // A back end divides a lane at a time.
        (ty.lanes() <= 4).then_some(())?;
        right = if b.dice.chance(50) {
            b.constant_divisor(ty)
        } else {
            b.binary_by(Or, right, 1).unwrap_or(right)
        };
    }
    if !kind.is(Traits::SATURATES) {
        // A result that does not fit is undefined, so the operand is mostly kept small.
        let op = if kind.is(Traits::SIGNED) { AShr } else { LShr };
        left = b.binary_by(op, left, width as u128 / 2).unwrap_or(left);
    }
    let any = b.dice.below(width);
    let most = width - usize::from(kind.is(Traits::SIGNED));
    let scale = b.dice.pick(&[width / 2, width - 1, most, 0, 1, any]).min(most);
    let scale = b.splat(Type::int(32), scale as u128);
    b.intrinsic(kind, ty, &[left, right, scale])
}

/// A float times or over a power of two: by `ldexp`, or by the float of a shifted integer.
pub(super) fn scaled_float(b: &mut Builder, ty: Type) -> Option<Value> {
    let integers = ty.with_element(Element::Int(32));
    if b.dice.chance(50) {
        let kind = intrinsic_among(b, &[Intrinsic::Ldexp])?;
        let value = b.input(ty);
        let exponent =
            if b.dice.chance(50) { b.bounded(integers, 255) } else { b.operand(integers) };
        return b.intrinsic(kind, ty, &[value, exponent]);
    }
    let integers = ty.with_element(Element::Int(b.dice.pick(&[ty.lane_bits() as u8, 32, 16, 8])));
    let (power, amount) = (b.dice.pick(&[1, 1, 2, 4]), bounded_amount(b, integers)?);
    let power = b.splat(integers, power);
    let (power, conversion) =
        (b.binary(Shl, power, amount)?, b.dice.pick(&[FloatOp::FromUnsigned, FloatOp::FromSigned]));
    let (power, value) = (b.emit(Op::Float(conversion), ty, &[power])?, b.constant(ty));
    let op = b.dice.pick(&[FloatOp::Mul, FloatOp::Div]);
    b.emit(Op::Float(op), ty, &[value, power])
}

/// The fraction of a float, or its exponent.
pub(super) fn fraction_or_exponent(b: &mut Builder, ty: Type) -> Option<Value> {
    let source = if ty.element() == Element::Int(32) { floats_like(b, ty, |_| true)? } else { ty };
    let kind = intrinsic_among(b, &[Intrinsic::Frexp]).filter(|_| source.element().is_float())?;
    let value = b.input(source);
    let fraction = b.intrinsic(kind, source, &[value])?;
    Some(if source == ty { fraction } else { Value::at(fraction.index() + 1) })
}
