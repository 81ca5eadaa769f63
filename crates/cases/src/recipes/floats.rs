//! Float operations, and the idioms that compilers match among them.

use laneproof_ir::FloatOp::{self, *};
use laneproof_ir::{BinaryOp, Element, FloatClasses, Intrinsic, Op, Traits, Type, Value};

use super::conversions::{float_op, floats_like, integers_like, intrinsic_among};
use super::lanewise::condition;
use crate::build::Builder;

/// An operation whose result has the type of its operands.
fn apply(b: &mut Builder, op: FloatOp, operands: &[Value]) -> Option<Value> {
    b.emit(Op::Float(op), b.ty(operands[0]), operands)
}

pub(super) fn arithmetic(b: &mut Builder, ty: Type) -> Option<Value> {
    let op = float_op(b, |op| !op.is_cast() && !op.is_comparison())?;
    let first = b.input(ty);
    let mut values = [first; 3];
    for value in &mut values[1..op.arity()] {
        *value = b.partner(first);
    }
    if op.arity() > 1 && b.dice.chance(15) {
        values.swap(0, 1);
    }
    apply(b, op, &values[..op.arity()])
}

/// A rounding, or a minimum or maximum of any family.
pub(super) fn rounding_or_bound(b: &mut Builder, ty: Type) -> Option<Value> {
    let (first, second) = b.pair(ty);
    if b.dice.chance(20) {
        let bound = intrinsic_among(b, &[Intrinsic::MinimumNum, Intrinsic::MaximumNum])?;
        return b.intrinsic(bound, ty, &[first, second]);
    }
    let has_all = b.style.aim.reads(17);
    let fits = |op: &FloatOp| {
        op.is(Traits::ROUNDS | Traits::BOUNDS) && (has_all || !matches!(op, Minimum | Maximum))
    };
    let op = b.dice.find(FloatOp::ALL.iter().copied().filter(fits))?;
    apply(b, op, &[first, second][..op.arity()])
}

/// Conversions there and back, with or without an operation between them. Either may round.
pub(super) fn round_trip(b: &mut Builder, ty: Type) -> Option<Value> {
    let (from, to) =
        (b.dice.pick(&[FromSigned, FromUnsigned]), b.dice.pick(&[ToSigned, ToUnsigned]));
    let (source, there, middle, back) = if ty.element().is_int() {
        (integers_like(b, ty)?, from, floats_like(b, ty, |_| true)?, to)
    } else if b.dice.chance(35) {
        (floats_like(b, ty, |_| true)?, to, integers_like(b, ty)?, from)
    } else {
        let middle = floats_like(b, ty, |bits| bits != ty.lane_bits())?;
        let towards =
            |from: Type, to: Type| if from.bits() < to.bits() { Extend } else { Truncate };
        match b.dice.below(4) {
            0 => (integers_like(b, ty)?, from, middle, towards(middle, ty)),
            _ => {
                let source = floats_like(b, ty, |bits| bits != middle.lane_bits())?;
                (source, towards(source, middle), middle, towards(middle, ty))
            }
        }
    };
    (b.style.aim.poison || ![there, back].contains(&to)).then_some(())?;
    let converted = |b: &mut Builder| {
        let value = if b.style.takes(source) { b.input(source) } else { b.leaf(source) };
        b.emit(Op::Float(there), middle, &[value])
    };
    let mut value = converted(b)?;
    if middle.element().is_float() && b.dice.chance(50) {
        let op = float_op(b, |op| !op.is_cast() && !op.is_comparison() && op.arity() < 3)?;
        let other = if b.dice.chance(35) { b.constant(middle) } else { converted(b)? };
        value = apply(b, op, &[value, other][..op.arity()])?;
    }
    b.emit(Op::Float(back), ty, &[value])
}

/// A test of what class a value is in, as an intrinsic or as a comparison of its magnitude.
pub(super) fn classify(b: &mut Builder, ty: Type) -> Option<Value> {
    let source = floats_like(b, ty, |_| true)?;
    let value = b.input(source);
    if b.dice.chance(50) {
        let (magnitude, bound) = (apply(b, Abs, &[value])?, b.constant(source));
        let op = float_op(b, FloatOp::is_comparison)?;
        return b.emit(Op::Float(op), ty, &[magnitude, bound]);
    }
    type C = FloatClasses;
    let groups = [C::SNAN | C::QNAN, C::PINF | C::NINF, C::PZERO | C::NZERO, C::PSUB | C::NSUB];
    let some = b.dice.pick(&groups) | b.dice.pick(&groups);
    let any = C::from_bits_truncate(b.dice.bits(10) as u16);
    let classes = b.dice.pick(&[some, !some, any]);
    let classes = b.splat(Type::int(32), classes.bits().into());
    b.intrinsic(Intrinsic::IsFpClass, ty, &[value, classes])
}

/// A select by a comparison, each with its own flags.
fn pick(b: &mut Builder, compared: [Value; 2], arms: [Value; 2]) -> Option<Value> {
    let op = b.dice.pick(&[Olt, Olt, Ogt, Ogt, Ole, Oge, Ult, Ugt, Ule, Uge, Oeq, Une, Uno]);
    let condition =
        b.emit(Op::Float(op), b.ty(arms[0]).with_element(Element::Int(1)), &compared)?;
    let first = b.dice.below(2);
    let picked = b.select(condition, arms[first], arms[1 - first])?;
    for value in [condition, picked] {
        b.maybe_flags(value, 35);
    }
    Some(picked)
}

/// A minimum, a clamp or a magnitude as compare and select, which differ on NaNs and zeros.
pub(super) fn compare_and_pick(b: &mut Builder, ty: Type) -> Option<Value> {
    let x = b.input(ty);
    let y = if b.dice.chance(35) { b.constant(ty) } else { b.partner(x) };
    match b.dice.below(8) {
        0..=3 => pick(b, [x, y], [x, y]),
        4 | 5 => {
            let (inner, bound) = (pick(b, [x, y], [x, y])?, b.constant(ty));
            let tested = b.dice.pick(&[inner, inner, x]);
            pick(b, [tested, bound], [inner, bound])
        }
        form => {
            let zero = b.dice.pick(&[0, 1 << (ty.lane_bits() - 1)]);
            let zero = b.splat(ty, zero);
            let negated = if form == 6 { apply(b, Neg, &[x])? } else { apply(b, Sub, &[zero, x])? };
            pick(b, [x, zero], [x, negated])
        }
    }
}

/// A negation, a magnitude or a copied sign, made of bitwise operations.
pub(super) fn sign_trick(b: &mut Builder, ty: Type) -> Option<Value> {
    use BinaryOp::{And, Or, Xor};
    let (bits, sign) =
        (ty.with_element(Element::Int(ty.lane_bits() as u8)), 1 << (ty.lane_bits() - 1));
    let (x, y, form) = (b.input(ty), b.leaf(ty), b.dice.below(6));
    b.laxly(|b| {
        let own = b.bitcast(x, bits)?;
        let changed = match form {
            0 => b.binary_near(Xor, own, sign)?,
            1 => b.binary_near(And, own, sign - 1)?,
            2 => b.binary_near(Or, own, sign)?,
            3 => {
                let some = b.lanes(bits, |dice, _| dice.pick(&[sign, 0]));
                b.binary(Xor, own, some)?
            }
            _ => {
                let other = b.bitcast(y, bits)?;
                let copied = b.binary_near(And, other, sign)?;
                let (op, kept) =
                    if form == 4 { (Xor, own) } else { (Or, b.binary_near(And, own, sign - 1)?) };
                b.either_way(op, kept, copied)?
            }
        };
        b.bitcast(changed, ty)
    })
}

/// Sums and differences in alternate lanes or under a condition, at times of a product.
pub(super) fn add_sub(b: &mut Builder, ty: Type) -> Option<Value> {
    let (mut x, y) = b.pair(ty);
    if b.dice.chance(40) {
        let factor = b.partner(x);
        x = apply(b, Mul, &[x, factor])?;
        b.maybe_flags(x, 30);
    }
    let (left, right) = if b.dice.chance(15) { (y, x) } else { (x, y) };
    let (difference, sum) = (apply(b, Sub, &[left, right])?, apply(b, Add, &[x, y])?);
    for value in [difference, sum] {
        b.maybe_flags(value, 20);
    }
    if !ty.is_vector() || b.dice.chance(15) {
        let condition = condition(b, ty.with_element(Element::Int(1)));
        return b.select(condition, difference, sum);
    }
    let (lanes, odd) = (ty.lanes(), b.dice.below(2));
    b.arrange(difference, Some(sum), lanes, |lane| lane + (lane + odd) % 2 * lanes)
}

/// A product and a sum, fused or not, with negations that may be folded into them.
pub(super) fn multiply_add(b: &mut Builder, ty: Type) -> Option<Value> {
    let negated = |b: &mut Builder, value: Value| match b.dice.chance(30) {
        true => apply(b, Neg, &[value]),
        false => Some(value),
    };
    let ((x, y), z) = (b.pair(ty), b.operand(ty));
    let [x, y, z] = [negated(b, x)?, negated(b, y)?, negated(b, z)?];
    let sum = match b.dice.pick(&[Fma, MulAdd, Add, Sub]) {
        op @ (Fma | MulAdd) => apply(b, op, &[x, y, z])?,
        op => {
            let product = apply(b, Mul, &[x, y])?;
            apply(b, op, &[product, z])?
        }
    };
    negated(b, sum)
}

/// A reduction, as an intrinsic or as a ladder of shuffles.
pub(super) fn reduce(b: &mut Builder, ty: Type) -> Option<Value> {
    use Intrinsic::*;
    let source = b.vector_of(ty.element())?;
    let mut vector = b.input(source);
    if source.lanes() > 1 && !source.is_scalable() && b.dice.chance(35) {
        let (op, lanes) = (b.dice.pick(&[Add, Add, Add, Mul, MinNum, MaxNum]), source.lanes());
        let by_pairs = b.dice.chance(40);
        for rung in 0..lanes.ilog2() {
            let distance = if by_pairs { 1 << rung } else { lanes >> (rung + 1) };
            let upper = b.arrange(vector, None, lanes, |lane| (lane ^ distance) % lanes)?;
            vector = apply(b, op, &[vector, upper])?;
        }
        return b.extract(vector, 0);
    }
    let all = [
        ReduceFAdd,
        ReduceFAdd,
        ReduceFAdd,
        ReduceFMul,
        ReduceFMin,
        ReduceFMax,
        ReduceFMinimum,
        ReduceFMaximum,
    ];
    let (op, start) = (intrinsic_among(b, &all)?, b.operand(ty));
    let reduced = b.intrinsic(
        op,
        ty,
        &[start, vector][usize::from(!matches!(op, ReduceFAdd | ReduceFMul))..],
    )?;
    b.maybe_flags(reduced, 50);
    Some(reduced)
}
