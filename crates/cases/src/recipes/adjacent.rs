//! Accesses that compilers merge, narrow or scalarize.

use laneproof_ir::{BinaryOp, CastOp, FloatOp, Op, Type, UnaryOp, Value};

use super::movement::{computed_index, index_type};
use crate::build::{AlignedPointer, Builder, INDEX, lane_bytes};

/// The place of element `index` of an array of `ty` at `base`.
fn element(b: &mut Builder, base: AlignedPointer, ty: Type, index: usize) -> AlignedPointer {
    if index == 0 {
        return base;
    }
    let (offset, index) = (index * ty.bytes(), b.splat(INDEX, index as u128));
    let pointer = b.address_after(base.pointer, index, ty.bytes() as u32);
    AlignedPointer { pointer, align: base.align.min(1 << offset.trailing_zeros()) }
}

/// The order of some parts: upward or downward, and now and then with one in the wrong place.
fn order(b: &mut Builder, count: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    if b.dice.chance(35) {
        order.reverse();
    }
    if b.dice.chance(15) {
        order[b.dice.below(count)] = b.dice.below(count + 1);
    }
    order
}

/// An integer that is put together from smaller ones, which lie side by side in memory or in a vector.
pub(super) fn assembled(b: &mut Builder, ty: Type) -> Option<Value> {
    lane_bytes(ty)?;
    let part = Type::int(b.dice.pick(&[8, 8, 16, 32]));
    let room = Some(ty.bits() / part.bits()).filter(|it| (2..=8).contains(it))?;
    let count = if b.dice.chance(20) { room.div_ceil(2) } else { room };
    let (base, vector) = match b.place(ty).filter(|_| !b.dice.chance(25)) {
        Some(base) => (Some(base), None),
        None => (None, Some(b.input(Type::vector(part.element(), 2 * room)))),
    };
    let mut whole = None;
    for (position, index) in order(b, count).into_iter().enumerate() {
        let value = match base {
            Some(base) => {
                let place = element(b, base, part, index);
                b.load(place, part)?
            }
            None => b.extract(vector?, index)?,
        };
        let mut value = b.resize(CastOp::ZExt, value, ty)?;
        if position > 0 {
            value = b.binary_by(BinaryOp::Shl, value, (position * part.bits()) as u128)?;
        }
        whole = Some(whole.map_or(Some(value), |it| b.either_way(BinaryOp::Or, it, value))?);
    }
    if b.dice.chance(20) { b.emit(Op::Unary(UnaryOp::ByteSwap), ty, &[whole?]) } else { whole }
}

/// Stores side by side: of the lanes or the bytes of a value, of constants, or of what lies elsewhere.
pub(super) fn stored_in_parts(b: &mut Builder, ty: Type) -> Option<Value> {
    lane_bytes(ty).filter(|_| !ty.is_scalable())?;
    let (value, form) = (b.input(ty), b.dice.below(4));
    let part = match ty.is_vector() {
        true if ty.lanes() >= 4 && b.dice.chance(35) => ty.with_lanes(ty.lanes() / 2),
        false if ty.element().is_int() && ty.bits() > 8 => {
            Type::int(b.dice.pick(&[8, ty.bits() as u8 / 2]))
        }
        _ => ty.lane_type(),
    };
    let count = Some((ty.bits() / part.bits()).clamp(2, 8)).filter(|_| b.style.takes(part))?;
    let (to, from, is_zero) = (b.place(ty)?, b.place(ty)?, b.dice.chance(40));
    let mut parts = Vec::new();
    for index in 0..count {
        parts.push(match form {
            0 if is_zero => b.splat(part, 0),
            0 => b.constant(part),
            1 => {
                let place = element(b, from, part, index);
                b.load(place, part)?
            }
            _ if part.is_vector() => {
                b.arrange(value, None, part.lanes(), |lane| index * part.lanes() + lane)?
            }
            _ if ty.is_vector() => b.extract(value, index % ty.lanes())?,
            _ if part == ty => value,
            _ => {
                let shifted = b.binary_by(BinaryOp::LShr, value, (index * part.bits()) as u128)?;
                b.resize(CastOp::ZExt, shifted, part)?
            }
        });
    }
    for (value, index) in parts.into_iter().zip(order(b, count)) {
        let place = element(b, to, part, index);
        b.store(value, place)?;
    }
    Some(if b.dice.chance(30) { b.load(to, ty)? } else { value })
}

/// A load, a change to a few of its bits, and a store to the same place.
pub(super) fn updated_in_place(b: &mut Builder, ty: Type) -> Option<Value> {
    use BinaryOp::*;
    let (other, place) = (b.input(ty), b.place(ty)?);
    let old = b.load(place, ty)?;
    let new = if ty.element().is_float() {
        let op = b.dice.pick(&[FloatOp::Neg, FloatOp::Abs]);
        b.emit(Op::Float(op), ty, &[old])?
    } else {
        let shift = 8 * b.dice.below(ty.lane_bits() as usize / 8) + b.dice.pick(&[0, 0, 0, 4]);
        let bits: u128 = b.dice.pick(&[0xff, 0xffff, 0x80, 0x1, 0x5a]) << shift;
        match b.dice.below(4) {
            0 => b.binary_by(And, old, !bits)?,
            1 => b.binary_by(Or, old, bits)?,
            2 => b.binary_by(Xor, old, bits)?,
            _ => {
                let (kept, field) =
                    (b.binary_by(And, old, !bits)?, b.binary_near(And, other, bits)?);
                b.either_way(Or, kept, field)?
            }
        }
    };
    b.store(new, place).map(|_| other)
}

/// A lane at a variable index of a vector in memory, at times after another has been replaced there.
pub(super) fn indexed_lane(b: &mut Builder, ty: Type) -> Option<Value> {
    let vector = Type::vector(ty.element(), b.dice.pick(&[2, 3, 4, 4, 5, 6, 7, 8, 12, 16]));
    let index = |b: &mut Builder| {
        let ty = index_type(b, vector.lanes());
        b.laxly(|b| computed_index(b, ty, vector.lanes()))
    };
    let (first, second, value) = (index(b)?, index(b)?, b.operand(ty));
    let place = b.place(vector)?;
    let mut whole = b.load(place, vector)?;
    if b.dice.chance(40) {
        whole = b.emit(Op::Insert, vector, &[whole, value, second])?;
        b.store(whole, place)?;
        if b.dice.chance(70) {
            return Some(value);
        }
    }
    b.emit(Op::Extract, ty, &[whole, first])
}
