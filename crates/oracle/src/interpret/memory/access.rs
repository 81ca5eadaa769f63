//! Whether an access is allowed: bounds, alignment, attributes and promises about overlap.

use super::overlaps::Span;
use super::{Footprint, MOVED, Memory, Pointee, Pointer};
use crate::input::Hull;
use crate::interpret::Cell;
use crate::program::{Class, Program, Transfer, Uses};
use crate::scalar::{ones, signed};
use crate::walk::{Step, Stop, Trap};
use laneproof_ir::FunctionFlags;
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
                    (if object.is_at_null { 0 } else { -self.window })..self.window
                } else {
                    object.extent.clone()
                };
                let is_within = bounds.start <= offsets.start && offsets.end <= bounds.end;
                if is_within && self.is_open {
                    hull(&mut self.footprints[index]).add(offsets);
                } else if !is_within && self.is_open {
                    self.has_overreached |= !object.is_global() && !object.is_at_null;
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
            && offset.unsigned_abs() < self.window as u64
        {
            (object.anchor, object.align) = (offset, align);
            return if is_aligned { Ok(true) } else { Err(MOVED) };
        } else if offset.unsigned_abs() >= self.window as u64 {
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

        let Some(pointee) = self.pointee(pointer) else {
            return Err(match pointer.address {
                _ if transfer.is_volatile => {
                    Stop::Undecided("a volatile access outside all objects")
                }
                _ if program
                    .function
                    .attributes()
                    .flags
                    .contains(FunctionFlags::NULL_POINTER_IS_VALID)
                    && !self.is_replacement =>
                {
                    Stop::Undecided(
                        "an access at a constant address, under `null_pointer_is_valid`",
                    )
                }
                0 => Trap::BadPointer.into(),
                _ => Trap::OutOfBounds.into(),
            });
        };
        if !self.holds(program, pointee, (address, bytes), |it| &mut it.touched) {
            return Err(Trap::OutOfBounds.into());
        } else if !self.is_aligned(program, Some(pointee), address, transfer.align)? {
            return Err(Trap::Misaligned.into());
        }
        let is_constant = self.is_constant(pointee);
        match pointee {
            _ if is_store && is_constant => return Err(Trap::ReadOnly.into()),
            Pointee::Local(_) if is_store && !self.is_alive(pointee) => {
                return Err(Trap::OutOfBounds.into());
            }
            Pointee::Local(_) => {}
            Pointee::Object(index) => {
                let (offsets, object) =
                    (self.offsets(program, index, address, bytes), &mut self.objects[index]);
                if is_store && !(self.is_open || object.is_writable(&offsets)) {
                    return Err(Trap::ReadOnly.into());
                } else if is_store {
                    object.stored.get_or_insert(transfer.element);
                }
                if let Some(sharing) = &mut self.sharing {
                    sharing.note(index, offsets, is_store);
                }
            }
        }
        self.effects += usize::from(is_store);
        let span = (pointee, address..address + bytes as u64);
        let root = self.root_of(pointer).filter(|_| !is_constant);
        let [mut may_read, mut may_write] = root.map_or([true; 2], |it| it.permissions);
        if transfer.class != 0 {
            self.note_class(program, transfer.class, span.clone(), is_store);
        }
        if self.is_watched {
            let [reads, writes] = self.watch(program, transfer, pointer, span, is_store)?;
            (may_read, may_write) = (may_read && reads, may_write && writes);
        }
        if !may_write && (is_store || !may_read) {
            return Err(Trap::Attribute.into());
        }
        Ok((pointee, address, !may_read))
    }

    #[inline]
    fn note_class(&mut self, program: Program<'_>, class: Class, span: Span, is_store: bool) {
        let classes = &program.layout.classes;
        // A class that promises nothing is as none.
        let class = if classes.is_watched(class) { class } else { 0 };
        if classes.is_watched(class) && self.sharing.is_none() {
            self.overlaps.note(class, span, is_store);
        }
    }

    pub(in crate::interpret) fn claim(
        &mut self,
        program: Program<'_>,
        transfer: Transfer<Cell>,
        is_store: bool,
    ) {
        let start = (transfer.pointer.known.bits as u64).wrapping_add(transfer.offset.into());
        if let Some(pointee) = self.pointee(&transfer.pointer) {
            self.note_class(
                program,
                transfer.class,
                (pointee, start..start.saturating_add(transfer.bytes.into())),
                is_store,
            );
        }
    }

    /// The second look at an access. Says whether the open calls may read there, and write.
    #[inline(never)]
    fn watch(
        &mut self,
        program: Program<'_>,
        transfer: &Transfer,
        pointer: Pointer,
        span: Span,
        is_store: bool,
    ) -> Step<[bool; 2]> {
        if self.is_barred(span.0) {
            return Err(Trap::Tail.into());
        } else if self.escapes.freed.contains(&span.0) {
            return Err(Trap::Freed.into());
        } else if self.stranded.is_some()
            && self.root_of(pointer).is_some_and(|it| it.param == self.stranded)
        {
            return Err(Trap::OutOfBounds.into());
        }
        if transfer.class == 0 {
            self.note_class(program, 0, span.clone(), is_store);
        }
        for index in 0..self.open.len() {
            if let class @ 1.. = self.open[index].promises.class {
                self.note_class(program, class, span.clone(), is_store);
            }
        }
        if program.uses(Uses::ORDERED)
            && self.sharing.is_none()
            && (transfer.is_volatile || !self.is_constant(span.0))
        {
            self.effects += usize::from(transfer.is_volatile || transfer.ordering.is_some());
            let offset = if let Pointee::Object(it) = span.0 {
                self.offsets(program, it, span.1.start, 0).start
            } else {
                0
            };
            self.journal.note(transfer, (span.clone(), offset), is_store)?;
        }
        self.note_guarded(transfer, pointer, span.clone(), is_store)?;
        Ok(self.effects_allow(pointer, span.0))
    }

    /// Makes poison of the grains of a load that a promise keeps it from seeing.
    pub(super) fn spoil(
        &mut self,
        program: Program<'_>,
        transfer: &Transfer,
        pointer: Pointer,
        (pointee, bytes): Span,
        grains: &mut [Cell],
    ) {
        let classes = || {
            self.open
                .iter()
                .map(|it| it.promises.class)
                .filter(|&it| it != 0)
                .chain([transfer.class])
        };
        let overlapping = self
            .overlaps
            .spoiled
            .iter()
            .filter(|(class, it)| it.0 == pointee && classes().any(|it| it == *class));
        let spoiled = (self
            .pending(pointer.provenance)
            .map(|it| (it, "`initializes` names before they are written")))
        .chain(overlapping.map(|(_, it)| (&it.1, "its alias metadata promises apart from a store")))
        .chain(
            self.journal.torn(transfer, &bytes).map(|it| {
                (it, "the source only accesses atomically, but not in one atomic access")
            }),
        );
        let mut spoilage = self.spoilage;
        for (range, cause) in spoiled.filter(|(it, _)| it.start < bytes.end && bytes.start < it.end)
        {
            let grain = |address: u64| {
                (address.clamp(bytes.start, bytes.end) - bytes.start) as usize
                    * program.interface.grains_per_byte()
            };
            grains[grain(range.start)..grain(range.end)].fill(Cell::POISON);
            spoilage.get_or_insert(cause);
        }
        self.spoilage = spoilage;
    }

    /// Checks these exclusions against the accesses so far, which they then forget.
    pub(in crate::interpret) fn renew(
        &mut self,
        program: Program<'_>,
        exclusions: impl IntoIterator<Item = usize>,
    ) -> Step {
        let mut exclusions = exclusions.into_iter();
        exclusions.try_for_each(|it| {
            self.overlaps.settle(&program.layout.classes, it, self.is_replacement)
        })
    }

    /// Checks all promises about overlap, as a run ends.
    pub(in crate::interpret) fn finish(&mut self, program: Program<'_>) -> Step {
        (0..self.guards.len()).try_for_each(|it| self.check_exclusive(it))?;
        self.renew(program, 0..program.layout.classes.exclusions.len())
    }
}
