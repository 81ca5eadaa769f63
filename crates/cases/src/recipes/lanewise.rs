//! Single instructions that work on each lane.

use laneproof_ir::{BinaryOp, CastOp, Direction, Element, FloatOp, Op, Predicate, Type, Value};

use crate::build::Builder;

pub(super) fn binary(b: &mut Builder, ty: Type) -> Option<Value> {
    let op = b.total_binary()?;
    if b.dice.chance(8) {
        let value = b.input(ty);
        return match op {
            BinaryOp::Add | BinaryOp::Sub => negate(b, value),
            _ => b.binary_near(BinaryOp::Xor, value, u128::MAX),
        };
    }
    let (left, right) = b.pair(ty);
    b.binary(op, left, right)
}

pub(super) fn negate(b: &mut Builder, value: Value) -> Option<Value> {
    let zero = b.near(b.ty(value), 0, u128::MAX);
    b.binary(BinaryOp::Sub, zero, value)
}

/// One of `choices` that the aim allows.
fn allowed(b: &mut Builder, choices: &[BinaryOp]) -> Option<BinaryOp> {
    let ops = b.style.ops;
    b.dice.find(choices.iter().copied().filter(|&op| ops.has(&Op::Binary(op))))
}

pub(super) fn shift(b: &mut Builder, ty: Type) -> Option<Value> {
    let op = allowed(b, &[BinaryOp::Shl, BinaryOp::LShr, BinaryOp::AShr])?;
    let variable = if b.dice.chance(30) { bounded_amount(b, ty) } else { None };
    let value = if variable.is_some() || b.style.rates.constants >= 40 {
        b.operand(ty)
    } else {
        b.input(ty)
    };
    let amount = variable.unwrap_or_else(|| b.constant_amount(ty, false));
    b.binary(op, value, amount)
}

/// A variable amount, per lane or the same for all.
pub(super) fn variable_amount(b: &mut Builder, ty: Type) -> Value {
    let splat = ty.is_vector() && b.dice.chance(35);
    let splat = if splat { super::movement::splat(b, ty) } else { None };
    splat.unwrap_or_else(|| b.input(ty))
}

/// A variable amount that is below the width, but for the odd one that is left unbounded.
pub(super) fn bounded_amount(b: &mut Builder, ty: Type) -> Option<Value> {
    let (raw, width) = (variable_amount(b, ty), u128::from(ty.lane_bits()));
    match b.dice.below(8) {
        7 if b.style.aim.poison && b.style.rates.holes > 0 => Some(raw),
        6 => b.binary_by(BinaryOp::UMin, raw, width - 1),
        5 if width > 1 && !width.is_power_of_two() => b.binary_by(BinaryOp::URem, raw, width),
        _ => b.binary_by(BinaryOp::And, raw, (1 << width.ilog2()) - 1),
    }
}

pub(super) fn divide(b: &mut Builder, ty: Type) -> Option<Value> {
    use BinaryOp::*;
    let op = allowed(b, &[UDiv, SDiv, URem, SRem])?;
    // Back ends take a division by a variable apart lane by lane, which is slow and teaches little.
    if ty.lanes() > 4 || !b.dice.chance(35) {
        let (dividend, divisor) = (b.input(ty), b.constant_divisor(ty));
        return b.binary(op, dividend, divisor);
    }
    let (dividend, raw) = (b.operand(ty), b.leaf(ty));
    let divisor = if b.dice.chance(50) { raw } else { b.binary_by(Or, raw, 1)? };
    b.binary(op, dividend, divisor)
}

pub(super) fn unary(b: &mut Builder, ty: Type) -> Option<Value> {
    let op = b.unary_op(ty)?;
    let value = b.operand(ty);
    b.emit(Op::Unary(op), ty, &[value])
}

pub(super) fn cast(b: &mut Builder, ty: Type) -> Option<Value> {
    let ops = b.style.ops;
    let choices = [CastOp::ZExt, CastOp::SExt, CastOp::Trunc, CastOp::Trunc];
    let fits = |&op: &CastOp| ops.has(&Op::Cast(op)) && (op == CastOp::Trunc || ty.lane_bits() > 1);
    let op = b.dice.find(choices.into_iter().filter(fits))?;
    let source = if op == CastOp::Trunc { b.wider(ty)? } else { b.narrower(ty)? };
    let value = b.operand(source);
    b.emit(Op::Cast(op), ty, &[value])
}

pub(super) fn compare(b: &mut Builder, ty: Type) -> Option<Value> {
    use Predicate::*;
    let source = b.same_shape(ty, Element::is_int)?;
    let predicate =
        b.dice.pick(&[Eq, Eq, Eq, Ne, Ne, Slt, Slt, Sgt, Sgt, Ult, Ult, Ugt, Uge, Ule, Sge, Sle]);
    let (left, right) = match b.dice.below(4) {
        // Tests of the sign and for zero have their own instructions.
        3 => (
            b.input(source),
            b.near(source, if predicate == Sgt { u128::MAX } else { 0 }, u128::MAX),
        ),
        2 => (b.input(source), b.constant(source)),
        _ => b.pair(source),
    };
    b.compare(predicate, left, right)
}

/// A condition of type `ty`: mostly a comparison.
pub(super) fn condition(b: &mut Builder, ty: Type) -> Value {
    let compared = if b.dice.chance(35) { None } else { compare(b, ty) };
    compared.unwrap_or_else(|| b.operand(ty))
}

pub(super) fn select(b: &mut Builder, ty: Type) -> Option<Value> {
    let shape = if b.dice.chance(12) { ty.lane_type() } else { ty };
    let condition = condition(b, shape.with_element(Element::Int(1)));
    let (yes, no) = if b.dice.chance(15) { (b.constant(ty), b.constant(ty)) } else { b.pair(ty) };
    b.select(condition, yes, no)
}

/// A direction of funnel shift that the aim allows.
pub(super) fn direction(b: &mut Builder) -> Option<Direction> {
    let ops = b.style.ops;
    b.dice.find(Direction::ALL.iter().copied().filter(|&it| ops.has(&Op::Funnel(it))))
}

pub(super) fn funnel(b: &mut Builder, ty: Type) -> Option<Value> {
    let direction = direction(b)?;
    let (high, low) = match b.dice.below(10) {
        0..=4 => b.pair(ty),
        5..=7 => [b.input(ty); 2].into(),
        8 => (b.input(ty), b.constant(ty)),
        _ => (b.constant(ty), b.input(ty)),
    };
    let amount = funnel_amount(b, ty);
    b.funnel(direction, [high, low, amount])
}

/// Any amount for a funnel shift, which takes it modulo the width.
pub(super) fn funnel_amount(b: &mut Builder, ty: Type) -> Value {
    if !b.dice.chance(45) {
        return b.constant_amount(ty, true);
    }
    let (raw, width) = (variable_amount(b, ty), u128::from(ty.lane_bits()));
    let dressed = match b.dice.below(12) {
        9 => negate(b, raw),
        10 => b.binary_near(BinaryOp::And, raw, width - 1),
        11 => {
            let width = b.near(ty, width, u128::MAX);
            b.binary(BinaryOp::Sub, width, raw)
        }
        _ => None,
    };
    dressed.unwrap_or(raw)
}

pub(super) fn reduce(b: &mut Builder, ty: Type) -> Option<Value> {
    let (op, source) = (b.reduction(), b.vector_of(ty.element())?);
    let vector = b.operand(source);
    b.emit(Op::Reduce(op), ty, &[vector])
}

/// One of the float operations that `fit` and that the aim allows.
fn float_op(b: &mut Builder, fits: impl Fn(FloatOp) -> bool) -> Option<FloatOp> {
    use FloatOp::*;
    let (style, rare) = (b.style, b.dice.chance(25));
    let aimed = !style.aim.ops.is_empty();
    let usable = |&op: &FloatOp| {
        // The others are often library calls, and x86 has `minimum` and `maximum` only from 17.
        let common = op < Abs && op != Rem || matches!(op, Abs | CopySign);
        let selectable = style.aim.reads(17) || !matches!(op, Minimum | Maximum);
        fits(op) && style.ops.has(&Op::Float(op)) && (aimed || common || rare && selectable)
    };
    b.dice.find(FloatOp::ALL.iter().copied().filter(usable))
}

pub(super) fn float(b: &mut Builder, ty: Type) -> Option<Value> {
    let op = float_op(b, |op| !op.is_cast() && !op.is_comparison())?;
    let first = b.input(ty);
    let operands = op.arity();
    let mut values = [first; 3];
    for value in &mut values[1..operands] {
        *value = b.partner(first);
    }
    b.emit(Op::Float(op), ty, &values[..operands])
}

/// A float operation whose operands have another type than its result.
pub(super) fn float_conversion(b: &mut Builder, ty: Type) -> Option<Value> {
    use FloatOp::*;
    let (to, poison) = (ty.element(), b.style.aim.poison);
    let op = float_op(b, |op| match op {
        FromSigned | FromUnsigned | Extend | Truncate => to.is_float(),
        ToSigned | ToUnsigned => to.is_int() && to.bits() > 1 && poison,
        _ => op.is_comparison() && to == Element::Int(1),
    })?;
    let fits = |from: Element| match op {
        FromSigned | FromUnsigned => from.is_int(),
        Extend => from.is_float() && from.bits() < to.bits(),
        Truncate => from.is_float() && from.bits() > to.bits(),
        _ => from.is_float(),
    };
    let usual = [Element::Float, Element::Double, Element::Int(32)].map(|it| ty.with_element(it));
    let source = b.same_shape(ty, fits);
    let source =
        source.or(usual.into_iter().find(|&it| fits(it.element()) && b.style.takes(it)))?;
    let first = b.input(source);
    let second = if op.arity() == 2 { b.partner(first) } else { first };
    b.emit(Op::Float(op), ty, &[first, second][..op.arity()])
}
