//! The ways to spell funnel shifts, rotates and byte swaps, and ways that only look like them.

use laneproof_ir::BinaryOp::{self, AShr, Add, And, LShr, Or, Shl, Sub, URem, Xor};
use laneproof_ir::{CastOp, Element, Predicate, Type, Value};

use super::lanewise::{bounded_amount, direction, funnel_amount, negate};
use crate::build::Builder;

/// Joins parts that have no bit in common: by `or`, or by what is the same only if that is true.
fn merge(b: &mut Builder, left: Value, right: Value) -> Option<Value> {
    let op = b.dice.pick(&[Or, Or, Or, Or, Or, Or, Add, Xor]);
    b.either_way(op, left, right)
}

/// `high << n | low >> (width - n)`, with each usual way to survive an amount of zero.
pub(super) fn shift_or(b: &mut Builder, ty: Type) -> Option<Value> {
    let width = u128::from(ty.lane_bits());
    let high = b.input(ty);
    let low = if b.dice.chance(50) { b.partner(high) } else { high };
    let down = if b.dice.chance(4) { AShr } else { LShr };
    // The part that moves by the amount itself, and the one that moves by the rest of the width.
    let ((main, kept), (other, mut filling)) =
        if b.dice.chance(50) { ((down, low), (Shl, high)) } else { ((Shl, high), (down, low)) };

    let form = b.dice.below(if b.style.aim.poison { 12 } else { 8 });
    let mut unguarded = None;
    let (amount, rest) = match form {
        0..=1 => {
            let amount = b.dice.between(1, width as usize - 1) as u128;
            (b.splat(ty, amount), b.near(ty, width - amount, width - 1))
        }
        2 => {
            let mut amounts = Vec::with_capacity(ty.lanes());
            let dice = &mut b.dice.fork();
            amounts.resize_with(ty.lanes(), || dice.between(1, width as usize - 1) as u128);
            (b.lanes(ty, |_, lane| amounts[lane]), b.lanes(ty, |_, lane| width - amounts[lane]))
        }
        3..=5 => {
            let raw = b.input(ty);
            let minuend = b.dice.pick(&[0, 0, width]);
            let minuend = b.splat(ty, minuend);
            let amount = wrap(b, raw)?;
            let subtrahend = if width.is_power_of_two() { raw } else { amount };
            let negated = b.binary(Sub, minuend, subtrahend)?;
            (amount, wrap(b, negated)?)
        }
        6..=7 => {
            filling = b.binary_near(other, filling, 1)?;
            let raw = b.input(ty);
            let amount = wrap(b, raw)?;
            let rest = match b.dice.below(3) {
                0 if width.is_power_of_two() => b.binary_near(Xor, amount, width - 1)?,
                1 => {
                    let inverted = b.binary_by(Xor, raw, u128::MAX)?;
                    wrap(b, inverted)?
                }
                _ => {
                    let top = b.splat(ty, width - 1);
                    b.binary(Sub, top, amount)?
                }
            };
            (amount, rest)
        }
        _ => {
            let amount = if b.dice.chance(50) { b.input(ty) } else { bounded_amount(b, ty)? };
            unguarded = (form >= 10).then_some(amount);
            let width = b.near(ty, width, u128::MAX);
            (amount, b.binary(Sub, width, amount)?)
        }
    };
    let (moved, filled) = (b.binary(main, kept, amount)?, b.binary(other, filling, rest)?);
    let merged = merge(b, moved, filled)?;
    let Some(amount) = unguarded else { return Some(merged) };
    let zero = b.splat(ty, 0);
    let at_zero = if b.dice.chance(8) { filling } else { kept };
    let (predicate, yes, no) = match b.dice.chance(25) {
        true => (Predicate::Ne, merged, at_zero),
        false => (Predicate::Eq, at_zero, merged),
    };
    let condition = b.compare(predicate, amount, zero)?;
    b.select(condition, yes, no)
}

/// An amount modulo the width. Masking does that only where the width is a power of two.
fn wrap(b: &mut Builder, amount: Value) -> Option<Value> {
    let width = u128::from(b.ty(amount).lane_bits());
    match (width.is_power_of_two(), b.dice.below(16)) {
        (true, 15) if b.style.aim.poison => b.binary_near(And, amount, width - 1),
        (true, 0..=13) | (false, 10..) => b.binary_by(And, amount, width - 1),
        _ => b.binary_by(URem, amount, width),
    }
}

/// A funnel shift or a rotate done in a wider type, as C's promotions make it.
pub(super) fn wide_shift(b: &mut Builder, ty: Type) -> Option<Value> {
    let (wide, width) = (b.wider(ty)?, u128::from(ty.lane_bits()));
    let widened = |b: &mut Builder, value: Value| {
        let extension = if b.dice.chance(6) { CastOp::SExt } else { CastOp::ZExt };
        b.resize(extension, value, wide)
    };
    let high = b.input(ty);
    let low = if b.dice.chance(50) { b.partner(high) } else { high };
    let (high, low) = (widened(b, high)?, widened(b, low)?);
    let raw = b.input(ty);
    let amount = wrap(b, raw)?;
    let amount = b.resize(CastOp::ZExt, amount, wide)?;
    let shifted = if b.dice.chance(50) {
        let top = b.binary_near(Shl, high, width)?;
        let both = merge(b, top, low)?;
        b.binary(LShr, both, amount)?
    } else {
        let negated = negate(b, amount)?;
        let rest = b.binary_by(And, negated, width - 1)?;
        let (up, down) = (b.binary(Shl, high, amount)?, b.binary(LShr, low, rest)?);
        merge(b, up, down)?
    };
    b.resize(CastOp::ZExt, shifted, ty)
}

pub(super) fn rotate_of_rotate(b: &mut Builder, ty: Type) -> Option<Value> {
    let (mut value, mut amount) = (b.input(ty), funnel_amount(b, ty));
    for turn in 0..2 {
        if turn > 0 && !b.dice.chance(15) {
            amount = funnel_amount(b, ty);
        }
        let low = if b.dice.chance(6) { b.leaf(ty) } else { value };
        let direction = direction(b)?;
        value = b.funnel(direction, [value, low, amount])?;
    }
    Some(value)
}

/// A shuffle that rotates the bits of wider lanes, seen as narrow lanes or as the wide ones.
pub(super) fn rotate_mask(b: &mut Builder, ty: Type) -> Option<Value> {
    let (group, bits) = (b.dice.pick(&[2, 2, 4, 8]), ty.lane_bits() as usize);
    let fine = if bits.is_multiple_of(8 * group) && b.dice.chance(50) {
        Type::vector(Element::Int((bits / group) as u8), ty.lanes() * group)
    } else {
        ty
    };
    let group = if fine.lanes().is_multiple_of(group) { group } else { 2 };
    if !fine.lanes().is_multiple_of(group) || !b.style.takes(fine) {
        return None;
    }
    let (value, by) = (b.input(ty), b.dice.between(1, group - 1));
    let value = b.bitcast(value, fine)?;
    let rotated = |lane: usize| lane - lane % group + (lane + by) % group;
    let value = b.arrange(value, None, fine.lanes(), rotated)?;
    b.bitcast(value, ty)
}

/// Bytes, or smaller fields, moved to mirrored places by shifts and masks.
pub(super) fn byte_swap(b: &mut Builder, ty: Type) -> Option<Value> {
    let width = ty.lane_bits();
    let field = b.dice.pick(&[8, 8, 8, 8, 16, 4, 1]);
    let fields = b.dice.pick(&[2, 2, 4]).min(width / field) & !1;
    // The pattern is done once in the low bits, or in every group of the lane.
    let groups = if b.dice.chance(35) { width / (field * fields).max(1) } else { 1 };
    let value = b.input(ty);
    let mut merged = None;
    for from in 0..fields {
        let to = fields - 1 - from;
        let place = |at: u32| {
            (0..groups)
                .fold(0, |mask, group| mask | ((1 << field) - 1) << ((group * fields + at) * field))
        };
        let op: BinaryOp = if to > from { Shl } else { LShr };
        let by = u128::from(to.abs_diff(from) * field);
        let part = match b.dice.below(5) {
            0 | 1 => {
                let masked = b.binary_near(And, value, place(from))?;
                b.binary_by(op, masked, by)?
            }
            2 if from == 0 || to == 0 => b.binary_near(op, value, by)?,
            _ => {
                let shifted = b.binary_by(op, value, by)?;
                b.binary_near(And, shifted, place(to))?
            }
        };
        merged = Some(match merged {
            Some(earlier) => merge(b, earlier, part)?,
            None => part,
        });
    }
    merged
}
