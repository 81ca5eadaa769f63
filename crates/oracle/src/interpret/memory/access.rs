//! Whether an access is allowed: bounds, alignment, attributes and promises about overlap.

use super::{Claim, Footprint, MOVED, Memory, Pointee, Pointer};
use crate::input::{Hull, WINDOW};
use crate::interpret::Cell;
use crate::program::{Program, Transfer};
use crate::scalar::{ones, signed};
use crate::walk::{Step, Stop, Trap};
use std::ops::Range;

impl Memory {
    /// The offsets of some bytes within their object.
    #[inline(always)]
    pub(super) fn offsets(
        &self,
        program: Program<'_>,
        object: usize,
        address: u64,
        bytes: usize,
    ) -> Range<i64> {
        let start = signed(
            address.wrapping_sub(self.objects[object].base).into(),
            program.interface.pointer_bits.min(64),
        ) as i64;
        start..start.saturating_add(bytes as i64)
    }

    /// Whether the bytes lie within `pointee`. An open object grows, by the hull that `hull` picks.
    #[inline(always)]
    pub(in crate::interpret) fn holds(
        &mut self,
        program: Program<'_>,
        pointee: Pointee,
        (address, bytes): (u64, usize),
        hull: fn(&mut Footprint) -> &mut Hull,
    ) -> bool {
        match pointee {
            Pointee::Local(local) => {
                let span = &self.locals[local].span;
                span.start <= address && address.saturating_add(bytes as u64) <= span.end
            }
            Pointee::Object(index) => {
                let (offsets, object) =
                    (self.offsets(program, index, address, bytes), &self.objects[index]);
                let bounds = if self.is_open && !object.is_global() {
                    -WINDOW..WINDOW
                } else {
                    object.extent.clone()
                };
                let is_within = bounds.start <= offsets.start && offsets.end <= bounds.end;
                if is_within && self.is_open {
                    hull(&mut self.footprints[index]).add(offsets);
                }
                is_within
            }
        }
    }

    /// Whether a step from a pointer to another address starts and ends within its allocation.
    #[inline(always)]
    pub(in crate::interpret) fn stays_within(
        &mut self,
        program: Program<'_>,
        from: Pointer,
        to: u64,
    ) -> bool {
        let Some(pointee) = self.pointee(from) else { return false };
        self.holds(program, pointee, (from.address, 0), |it| &mut it.starts)
            && self.holds(program, pointee, (to, 0), |it| &mut it.ends)
    }

    /// Whether an address is aligned. An open object is moved so that it is, if it can be.
    #[inline(always)]
    pub(in crate::interpret) fn is_aligned(
        &mut self,
        program: Program<'_>,
        pointee: Option<Pointee>,
        address: u64,
        align: u32,
    ) -> Step<bool> {
        let is_aligned = address & u64::from(align.max(1) - 1) == 0;
        let Some(Pointee::Object(index)) = pointee.filter(|_| self.is_open) else {
            return Ok(is_aligned);
        };
        let (offset, object) =
            (self.offsets(program, index, address, 0).start, &mut self.objects[index]);
        if align > object.align
            && !object.is_global()
            && address.is_multiple_of(object.align.into())
            && offset.unsigned_abs() < WINDOW as u64
        {
            (object.anchor, object.align) = (offset, align);
            return if is_aligned { Ok(true) } else { Err(MOVED) };
        } else if offset.unsigned_abs() >= WINDOW as u64 {
            self.has_looked_at_places.set(true);
        }
        Ok(is_aligned)
    }

    /// The pointer of an access, which must be defined.
    pub(super) fn defined(pointer: &Cell) -> Step<Pointer> {
        if !pointer.is_defined() {
            let is_fixed = pointer.opaque || !(pointer.poison || pointer.undef);
            return Err(if is_fixed {
                Stop::Undecided("an address that is not determined")
            } else {
                Trap::BadPointer.into()
            });
        }
        Ok(pointer.into())
    }

    /// Checks an access, and gives its allocation, its address, and whether what it reads is poison
    /// unless this run has written it. Checking it again changes nothing.
    #[inline(always)]
    pub(super) fn admit(
        &mut self,
        program: Program<'_>,
        transfer: &Transfer,
        pointer: Pointer,
        is_store: bool,
    ) -> Step<(Pointee, u64, bool)> {
        let bytes = transfer.bytes as usize;
        let address = pointer.address.wrapping_add(transfer.offset.into())
            & ones(program.interface.pointer_bits.clamp(1, 64)) as u64;
        let pointee = self.pointee(pointer).ok_or(if pointer.address == 0 {
            Trap::BadPointer
        } else {
            Trap::OutOfBounds
        })?;
        if !self.holds(program, pointee, (address, bytes), |it| &mut it.touched) {
            return Err(Trap::OutOfBounds.into());
        } else if !self.is_aligned(program, Some(pointee), address, transfer.align)? {
            return Err(Trap::Misaligned.into());
        }
        let index = match pointee {
            Pointee::Local(local) if is_store && self.locals[local].table.is_some() => {
                return Err(Trap::ReadOnly.into());
            }
            Pointee::Local(local) if is_store && !self.locals[local].is_alive => {
                return Err(Trap::OutOfBounds.into());
            }
            Pointee::Local(_) => return Ok((pointee, address, false)),
            Pointee::Object(index) => index,
        };
        let (offsets, object) =
            (self.offsets(program, index, address, bytes), &mut self.objects[index]);
        let is_constant = self.constants.contains(&index);
        if is_store && (is_constant || !(self.is_open || object.is_writable(&offsets))) {
            return Err(Trap::ReadOnly.into());
        } else if is_store {
            object.stored.get_or_insert(transfer.element);
        }
        if let Some(sharing) = &mut self.sharing {
            sharing.note(index, offsets, is_store);
        }
        let Some(root) = self
            .roots
            .get_mut((pointer.provenance.0 as usize).wrapping_sub(1))
            .filter(|_| !is_constant)
        else {
            return Ok((pointee, address, false));
        };
        root.claim = match (root.claim, transfer.alias_tag) {
            (Claim::Exclusive, _) | (_, Some(laneproof_ir::Attributes::OVERLAPS_NOTHING)) => {
                Claim::Exclusive
            }
            (claim, None) => claim,
            (Claim::None, Some(tag)) => Claim::Tag(tag),
            (claim, Some(tag)) => {
                if claim == Claim::Tag(tag) {
                    claim
                } else {
                    Claim::Tags
                }
            }
        };
        let [may_read, may_write] = root.permissions;
        if !may_write && (is_store || !may_read) {
            return Err(Trap::Attribute.into());
        }
        Ok((pointee, address, !may_read))
    }

    pub(in crate::interpret) fn restrict(&mut self, pointer: &Cell) {
        let root = self.roots.get_mut((pointer.provenance.0 as usize).wrapping_sub(1));
        root.into_iter().for_each(|it| it.claim = Claim::Exclusive);
    }

    /// Whether two pointers into one object may have been promised not to overlap.
    pub(in crate::interpret) fn may_break_alias_promise(&self) -> bool {
        let shared = || {
            self.roots.iter().enumerate().filter(|(_, it)| matches!(it.pointee, Pointee::Object(_)))
        };
        shared().filter(|(_, it)| it.claim != Claim::None).any(|(index, ours)| {
            shared().filter(|(other, it)| *other != index && it.pointee == ours.pointee).any(
                |(_, theirs)| match ours.claim {
                    Claim::Exclusive => true,
                    claim => {
                        theirs.claim != Claim::None
                            && (claim == Claim::Tags || claim != theirs.claim)
                    }
                },
            )
        })
    }
}
