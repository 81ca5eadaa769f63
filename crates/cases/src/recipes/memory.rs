//! Values that pass through memory: near pointers, on the stack and in global variables.

use laneproof_ir::{CallAttributes, Constant, Global, Intrinsic, Lane, Type, Value};

use super::chains::join;
use crate::build::{AlignedPointer, Builder, INDEX, lane_bytes, named_by, notable};
use crate::ops::Ops;

/// The most bytes of a value that gets a stack slot or a global variable.
const MOST_BYTES: usize = 128;

pub(super) fn computed_load(b: &mut Builder, ty: Type) -> Option<Value> {
    let place = b.place(ty)?;
    b.load(place, ty)
}

/// What a store that overlaps `ty` writes: the same type, a lane, or the same bits cut otherwise.
fn overlapping_type(b: &mut Builder, ty: Type) -> Type {
    let other = match b.dice.below(8) {
        0..=3 => None,
        4 | 5 => Some(ty.lane_type()),
        6 => b.same_size(ty),
        _ => Some(ty.with_lanes(ty.lanes().div_ceil(2))),
    };
    other.filter(|&it| lane_bytes(it).is_some() && b.style.takes(it)).unwrap_or(ty)
}

/// A store, a copy or a fill somewhere near `base`.
pub(super) fn clobber(b: &mut Builder, base: Value, ty: Type) -> Option<Value> {
    let written = overlapping_type(b, ty);
    let to = b.place_near(base, written)?;
    if b.dice.chance(25) {
        return transfer(b, to.pointer, written);
    }
    let value = b.operand(written);
    b.store(value, to)
}

/// Copies or fills about as many bytes as `ty` has.
fn transfer(b: &mut Builder, to: Value, ty: Type) -> Option<Value> {
    use Intrinsic::*;
    let ops = b.style.ops;
    let kind =
        b.dice.find([MemCpy, MemMove, MemSet].into_iter().filter(|&it| ops.has_intrinsic(it)))?;
    let whole = ty.bytes();
    let bytes =
        match b.dice.pick(&[whole, whole, whole, 2 * whole, whole.div_ceil(2), whole + 3, 0]) {
            0 => b.bounded(INDEX, 31),
            bytes => b.splat(INDEX, bytes as u128),
        };
    let from = match kind {
        MemSet if b.dice.chance(50) => b.leaf(Type::int(8)),
        MemSet => b.constant(Type::int(8)),
        // The two sides of a memcpy must not overlap, so it reads through a pointer of its own.
        MemCpy if !b.closed => b.function.add_param(Type::POINTER),
        MemCpy => table_of(b, ty, 2 * whole + 32, true)?,
        _ => b.place(ty)?.pointer,
    };
    b.intrinsic(kind, Type::VOID, &[to, from, bytes])
}

/// A load of what a copy or a fill has just written, or of what lies beside it.
pub(super) fn transferred(b: &mut Builder, ty: Type) -> Option<Value> {
    let base = b.pointer()?;
    transfer(b, base, ty)?;
    let place = b.place_near(base, ty)?;
    Some(b.load(place, ty).unwrap_or_else(|| b.leaf(ty)))
}

/// Loads and stores that may overlap, so that none can pass another unless `noalias` says so.
pub(super) fn overlapping(b: &mut Builder, ty: Type) -> Option<Value> {
    let base = b.pointer()?;
    let place = b.place_near(base, ty)?;
    let stores_first = b.dice.chance(50);
    let before = if stores_first { b.input(ty) } else { b.load(place, ty)? };
    if stores_first {
        b.store(before, place)?;
    }
    b.focus = Some(before);
    for _ in 0..b.dice.pick(&[1, 1, 2]) {
        let other = if b.dice.chance(50) { b.pointer()? } else { base };
        clobber(b, other, ty)?;
    }
    match b.dice.below(4) {
        // An operation on the old value tempts a back end to fold the load into it.
        0 if !stores_first => b.produce(ty),
        1 if !stores_first => {
            let changed = b.produce(ty)?;
            b.store(changed, place).map(|_| changed)
        }
        form => {
            let again = if form == 2 { b.place_near(base, ty)? } else { place };
            let after = b.load(again, ty)?;
            if stores_first { Some(after) } else { join(b, before, after) }
        }
    }
}

/// A place for `ty` within `bytes` bytes from `base`.
fn place_within(
    b: &mut Builder,
    base: AlignedPointer,
    bytes: usize,
    ty: Type,
) -> Option<AlignedPointer> {
    let stride = lane_bytes(ty)?;
    let last = bytes.checked_sub(ty.bytes())? / stride as usize;
    let index = match b.dice.below(4) {
        0 => return Some(base),
        1 if last > 0 => b.bounded(INDEX, (1 << (last + 1).ilog2()) - 1),
        _ => {
            let index = b.dice.below(last + 1);
            b.splat(INDEX, index as u128)
        }
    };
    Some(AlignedPointer {
        pointer: b.address_after(base.pointer, index, stride),
        align: stride.min(base.align),
    })
}

/// Some lanes of the `bytes` at `base`, after a write to some others or the same.
fn patched(
    b: &mut Builder,
    base: AlignedPointer,
    bytes: usize,
    ty: Type,
    rate: u8,
) -> Option<Value> {
    if b.dice.chance(rate) {
        let written = overlapping_type(b, ty);
        let (value, place) = (b.operand(written), place_within(b, base, bytes, written)?);
        b.store(value, place)?;
    }
    let place = place_within(b, base, bytes, ty)?;
    b.load(place, ty)
}

/// A round trip through the stack: vectors are stored end to end, and some of their lanes loaded.
pub(super) fn stack_slot(b: &mut Builder, ty: Type) -> Option<Value> {
    // An alloca outside the entry block is a dynamic one.
    (b.function.blocks.is_empty() && !ty.is_scalable()).then_some(())?;
    let whole = if ty.is_vector() { Some(ty) } else { b.vector_of(ty.element()) }?;
    let part = if b.dice.chance(30) { b.same_size(whole)? } else { whole };
    lane_bytes(part).filter(|_| !part.is_scalable() && part.bytes() <= MOST_BYTES)?;
    let (parts, align) = (b.dice.pick(&[1, 2, 2]), b.dice.pick(&[16, 16, 32, 4, 1]));
    let mut size = CallAttributes::default();
    (size.result.dereferenceable, size.result.align) = ((parts * part.bytes()) as u32, align);
    let one = b.splat(Type::int(32), 1);
    let slot = b.intrinsic(Intrinsic::Alloca, Type::POINTER, &[one])?;
    b.function[slot].attributes = Some(size.into());
    let base = AlignedPointer { pointer: slot, align };
    let has_lifetime =
        b.dice.chance(40) && b.intrinsic(Intrinsic::LifetimeStart, Type::VOID, &[slot]).is_some();
    for index in 0..parts {
        let (value, offset) = (b.operand(part), b.splat(INDEX, (index * part.bytes()) as u128));
        let place = match index {
            0 => base,
            _ => AlignedPointer {
                pointer: b.address_after(slot, offset, 1),
                align: align.min(1 << part.bytes().trailing_zeros()),
            },
        };
        b.store(value, place)?;
    }
    let loaded = patched(b, base, parts * part.bytes(), ty, 50)?;
    if has_lifetime {
        b.intrinsic(Intrinsic::LifetimeEnd, Type::VOID, &[slot])?;
    }
    Some(loaded)
}

/// The address of a global variable with at least `bytes` of lanes like those of `ty`.
fn table_of(b: &mut Builder, ty: Type, bytes: usize, is_constant: bool) -> Option<Value> {
    let lane = lane_bytes(ty).filter(|&it| it <= 8 && ty.bytes() <= MOST_BYTES)? as usize;
    let (element, length, dice) = (ty.element(), bytes.div_ceil(lane), &mut b.dice.fork());
    let form = dice.below(3);
    let lane = |index: usize| match form {
        0 => index as u128 & element.all_ones(),
        1 => notable(dice, element),
        _ => dice.bits(element.bits()),
    };
    let content = (0..length).map(lane).map(Lane::Bits).collect();
    let mut global = Global::new(element, length, Some(content));
    // A compiler may assume more of a variable that only this module can write.
    (global.align, global.is_constant, global.is_internal) = (16, is_constant, is_constant);
    let name = named_by(if is_constant { "table" } else { "global" }, &global);
    let address = b.function.add_const(Type::POINTER, Constant::address(&name, 0));
    b.symbols().globals.insert(name, global);
    Some(address)
}

/// A load from a constant table, or from a global variable that is written too.
pub(super) fn global(b: &mut Builder, ty: Type) -> Option<Value> {
    (!ty.is_scalable() && b.style.ops.meets(Ops::ADDRESS)).then_some(())?;
    let bytes = ty.bytes() * b.dice.pick(if ty.is_vector() { &[2, 1, 3] } else { &[4, 8, 16] });
    let is_constant = !b.dice.chance(35);
    let base = AlignedPointer { pointer: table_of(b, ty, bytes, is_constant)?, align: 16 };
    patched(b, base, bytes, ty, if is_constant { 0 } else { 80 })
}
