//! Single instructions that work on each lane.

use laneproof_ir::{
    BinaryOp, CastOp, Direction, Element, Intrinsic, Op, Predicate, Takes, Traits, Type, Value,
};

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
    let compared = match b.dice.chance(35) {
        true => None,
        false if b.style.aim.general && b.home.element().is_float() && !b.dice.chance(25) => {
            super::conversions::conversion(b, ty)
        }
        false => compare(b, ty),
    };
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

/// An operation that says whether it overflowed: its result, that condition, or a select by it.
pub(super) fn overflow(b: &mut Builder, ty: Type) -> Option<Value> {
    let source =
        if ty.lane_bits() == 1 { b.same_shape(ty, |it| it.is_int() && it.bits() > 1)? } else { ty };
    let ops = b.style.ops;
    let kinds = Intrinsic::ALL
        .iter()
        .copied()
        .filter(|&it| it.is(Traits::OVERFLOW) && ops.has_intrinsic(it));
    let (kind, (left, right)) = (b.dice.find(kinds)?, b.pair(source));
    let wrapped = b.intrinsic(kind, source, &[left, right])?;
    let overflowed = Value::at(wrapped.index() + 1);
    if ty.lane_bits() == 1 {
        return Some(overflowed);
    }
    let ones = ty.element().all_ones();
    let limit = b.dice.pick(&[ones, 0, ones >> 1, !(ones >> 1)]);
    let limit = b.dice.chance(75).then(|| b.near(ty, limit, u128::MAX));
    Some(limit.and_then(|limit| b.select(overflowed, limit, wrapped)).unwrap_or(wrapped))
}

/// Any other row of lane-wise integer arithmetic, such as a three-way comparison.
pub(super) fn integer_row(b: &mut Builder, ty: Type) -> Option<Value> {
    let ops = b.style.ops;
    let fits =
        |&it: &Intrinsic| it.is(Traits::INT) && !it.is(Traits::OVERFLOW) && ops.has_intrinsic(it);
    let kind = b.dice.find(Intrinsic::ALL.iter().copied().filter(fits))?;
    let (left, right) = match kind.row().takes {
        Takes::Compared => {
            let source = b.same_shape(ty, |it| it.is_int() && it.bits() > 1)?;
            b.pair(source)
        }
        _ if kind.is(Traits::SHIFTS) => {
            let variable = if b.dice.chance(40) { bounded_amount(b, ty) } else { None };
            (b.input(ty), variable.unwrap_or_else(|| b.constant_amount(ty, false)))
        }
        _ => b.pair(ty),
    };
    let mut operands = vec![left, right];
    operands.resize_with(kind.row().arity()?, || b.operand(ty));
    b.intrinsic(kind, ty, &operands)
}
