//! Operations under a mask, and the intrinsics that make and count masks.

use laneproof_ir::Intrinsic::{self, *};
use laneproof_ir::{BinaryOp, Element, Type, Value};

use super::lanewise::condition;
use super::memory::clobber;
use crate::build::{AlignedPointer, Builder, INDEX, lane_bytes};

/// A mask for `ty`. A constant has no undef or poison, which would leave the access undefined.
pub(super) fn mask(b: &mut Builder, ty: Type) -> Value {
    let (ty, lanes) = (ty.with_element(Element::Int(1)), ty.lanes());
    let at = b.dice.below(lanes);
    match b.dice.below(12) {
        7 => b.lanes_with(ty, None, |dice, _| dice.bits(1)),
        8 => b.lanes_with(ty, None, |_, lane| (lane <= at).into()),
        9 => b.lanes_with(ty, None, |_, lane| (lane == at).into()),
        10 => b.splat(ty, 1),
        11 => active_lanes(b, ty).unwrap_or_else(|| b.leaf(ty)),
        0..=2 => b.leaf(ty),
        _ => condition(b, ty),
    }
}

/// One of the `kinds` that the aim allows, with a place for it.
fn access(b: &mut Builder, ty: Type, kinds: [Intrinsic; 3]) -> Option<(Intrinsic, AlignedPointer)> {
    let ([whole, spread, packed], ops) = (kinds, b.style.ops);
    let kinds = [whole, whole, whole, spread, spread, packed].into_iter();
    let kind = b.dice.find(kinds.filter(|&it| ops.has_intrinsic(it)))?;
    let place = if kind == spread { pointers(b, ty)? } else { b.place(ty)? };
    Some((kind, place))
}

/// A pointer for each lane: at indices that are variable, evenly spaced, reversed or all the same.
pub(super) fn pointers(b: &mut Builder, ty: Type) -> Option<AlignedPointer> {
    let (base, stride) = (b.pointer()?, lane_bytes(ty)?);
    let indices = ty.with_element(Element::Int(b.dice.pick(&[32, 64, 64, 16, 8])));
    let indices = Some(indices).filter(|&it| b.style.limits.takes(it))?;
    let (first, step) = b.dice.pick(&[(0, 1), (0, 2), (1, 3), (3, 0), (15, u128::MAX)]);
    let indices = match b.dice.chance(40) {
        true if !ty.is_scalable() => b.lanes_with(indices, None, |_, lane| {
            step.wrapping_mul(lane as u128).wrapping_add(first)
        }),
        true => b.laxly(|b| {
            let lanes = b.intrinsic(StepVector, indices, &[])?;
            b.binary_by(BinaryOp::Mul, lanes, step)
        })?,
        false => b.bounded(indices, 15),
    };
    let mut pointer = b.address(base, indices, stride);
    if b.dice.chance(20) {
        let further = b.splat(INDEX, 1);
        pointer = b.address(pointer, further, stride);
    }
    Some(AlignedPointer { pointer, align: stride })
}

fn load_under(b: &mut Builder, ty: Type, mask: Value) -> Option<(Value, AlignedPointer)> {
    let (kind, place) = access(b, ty, [MaskedLoad, Gather, ExpandLoad])?;
    let others = match b.dice.below(4) {
        0 => b.splat(ty, 0),
        1 => b.filler(ty),
        _ => b.operand(ty),
    };
    Some((b.masked(kind, place, ty, &[mask, others])?, place))
}

/// A masked load, a gather or an expanding load, at times under a select by the same mask.
pub(super) fn load(b: &mut Builder, ty: Type) -> Option<Value> {
    let mask = mask(b, ty);
    let (loaded, place) = load_under(b, ty, mask)?;
    if b.dice.chance(20) && !b.ty(place.pointer).is_vector() {
        clobber(b, place.pointer, ty)?;
    }
    if !b.dice.chance(30) {
        return Some(loaded);
    }
    let other = b.operand(ty);
    b.select(mask, loaded, other)
}

/// A masked store, a scatter or a compressing store, and then often a load of the same memory.
pub(super) fn store(b: &mut Builder, ty: Type) -> Option<Value> {
    let (value, first) = (b.input(ty), mask(b, ty));
    let (kind, place) = access(b, ty, [MaskedStore, Scatter, CompressStore])?;
    b.masked(kind, place, ty, &[value, first])?;
    let second = if b.dice.chance(50) { mask(b, ty) } else { first };
    let after = match b.dice.below(6) {
        0 | 1 if kind != Scatter => b.load(place, ty),
        2 => {
            let other = b.operand(ty);
            b.masked(kind, place, ty, &[other, second]).map(|_| value)
        }
        3 => {
            let (other, twin) = (b.operand(ty), if kind == Scatter { Gather } else { MaskedLoad });
            b.masked(twin, place, ty, &[second, other])
        }
        _ => None,
    };
    Some(after.unwrap_or(value))
}

pub(super) fn compress(b: &mut Builder, ty: Type) -> Option<Value> {
    let (value, mask) = (b.input(ty), mask(b, ty));
    let others = if b.dice.chance(40) { b.filler(ty) } else { b.operand(ty) };
    b.intrinsic(Compress, ty, &[value, mask, others])
}

/// The lanes of a loop that are before its end.
pub(super) fn active_lanes(b: &mut Builder, ty: Type) -> Option<Value> {
    let counter = Type::int(b.dice.pick(&[64, 32]));
    let base = if b.dice.chance(25) { b.leaf(counter) } else { b.bounded(counter, 7) };
    let limit = if b.dice.chance(25) { b.leaf(counter) } else { b.bounded(counter, 31) };
    b.laxly(|b| b.intrinsic(ActiveLaneMask, ty, &[base, limit]))
}

/// The number of lanes before the first that is set.
pub(super) fn first_set_lane(b: &mut Builder, ty: Type) -> Option<Value> {
    let lanes = b.vector_of(b.home.element()).filter(|_| matches!(ty.bits(), 32 | 64))?;
    let (mask, zero_is_poison) = (mask(b, lanes), b.style.aim.poison && b.dice.chance(30));
    let zero_is_poison = b.splat(Type::int(1), zero_is_poison.into());
    b.intrinsic(CttzElts, ty, &[mask, zero_is_poison])
}
