//! What an unknown function can reach, and what it does there.

use std::ops::Range;

use laneproof_ir::{Attributes, Captures, Lane};

use super::{Memory, Pointee, Pointer};
use crate::interpret::cell::{Cell, Provenance};
use crate::interpret::pages::by_page;
use crate::interpret::regroup;
use crate::program::{Program, Uses};
use crate::walk::{Step, Stop};

/// The most pointers in memory that are followed, and the most bytes of a local that a callee sees.
const MAX_STORED: usize = 1 << 12;
const MAX_LOCAL_BYTES: u64 = 1 << 16;

bitflags::bitflags! {
    /// What a callee may do with a pointer.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Rights: u8 {
        const READ = 1;
        const WRITE = 1 << 1;
        /// Keep it for a later call to read through, and to write through as well.
        const KEEP_TO_READ = 1 << 2;
        const KEEP = 0b11 << 2;
        const FREE = 1 << 4;
    }
}

#[derive(Default)]
pub(super) struct Escapes {
    /// Where a pointer has been stored, though it may have been overwritten since.
    stored: Vec<(Pointee, u64)>,
    /// What unknown functions have been able to keep a pointer to.
    kept: Vec<Pointee>,
    /// What they have been able to keep only for reading.
    watched: Vec<Pointee>,
    /// What one has freed.
    pub(super) freed: Vec<Pointee>,
    /// The locals that they have seen, which are known to both functions by their position here.
    numbered: Vec<usize>,
}

impl Escapes {
    pub(super) fn clear(&mut self) {
        self.stored.clear();
        self.kept.clear();
        self.watched.clear();
        self.freed.clear();
        self.numbered.clear();
    }
}

impl Memory {
    /// Notes the pointers among the grains that are stored at an address, if anything will ask for them.
    pub(super) fn note_stored(
        &mut self,
        program: Program<'_>,
        pointee: Pointee,
        address: u64,
        grains: &[Cell],
    ) -> Step {
        let bytes = grains.iter().step_by(program.interface.grains_per_byte()).zip(address..);
        let mut last = (Provenance::NONE, 0);
        for (cell, at) in bytes.filter(|(it, _)| it.provenance != Provenance::NONE) {
            let is_asked = || {
                program.uses(Uses::UNKNOWN_CALLS)
                    || self.guards_of(cell.provenance).any(|it| !it.captures.is_all())
            };
            if (cell.provenance != last.0 || at >= last.1)
                && is_asked()
                && !self.escapes.stored.contains(&(pointee, at))
            {
                if self.escapes.stored.len() == MAX_STORED {
                    return Err(Stop::Undecided("over 4,096 pointers in memory that may escape"));
                }
                self.escapes.stored.push((pointee, at));
            }
            if cell.provenance != last.0 || at >= last.1 {
                last = (cell.provenance, at + u64::from(program.interface.pointer_bits / 8));
            }
        }
        Ok(())
    }

    /// The pointers that have been stored to some allocations, and are still there.
    pub(super) fn stored_pointers(
        &mut self,
        program: Program<'_>,
        is_within: impl Fn(Pointee) -> bool,
    ) -> Step<Vec<Provenance>> {
        let mut found = Vec::new();
        for index in 0..self.escapes.stored.len() {
            let (pointee, address) = self.escapes.stored[index];
            if is_within(pointee) && self.is_alive(pointee) {
                let page = self.page(program, pointee, address)?;
                let first = self.pages.read(page, &(address..address + 1)).next();
                found.extend(first.filter(|it| !it.poison).map(|it| it.provenance));
            }
        }
        Ok(found)
    }

    pub(in crate::interpret) fn is_alive(&self, pointee: Pointee) -> bool {
        !matches!(pointee, Pointee::Local(it) if !self.locals[it].is_alive)
    }

    /// What the open calls let a callee do with a pointer that leads into `pointee`.
    pub(in crate::interpret) fn rights(&self, pointer: &Cell, pointee: Pointee) -> Rights {
        let pointer = Pointer::from(pointer);
        let is_constant = self.is_constant(pointee);
        let own =
            self.root_of(pointer).filter(|_| !is_constant).map_or([true; 2], |it| it.permissions);
        let [reads, writes] = self.effects_allow(pointer, pointee);
        let guards = || self.guards_of(pointer.provenance);
        let mut rights = Rights::empty();
        rights.set(Rights::READ, own[0] && reads);
        rights.set(Rights::WRITE, own[1] && writes && !is_constant);
        for (right, capture) in [
            (Rights::KEEP_TO_READ, Captures::READ_PROVENANCE),
            (Rights::KEEP, Captures::PROVENANCE),
        ] {
            if guards().all(|it| it.captures.contains(capture)) {
                rights |= right;
            }
        }
        rights.set(
            Rights::FREE,
            rights.contains(Rights::WRITE)
                && matches!(pointee, Pointee::Object(_))
                && guards().all(|it| it.may_free),
        );
        if self.is_barred(pointee) || !self.is_alive(pointee) { Rights::empty() } else { rights }
    }

    pub(in crate::interpret) fn is_constant(&self, pointee: Pointee) -> bool {
        match pointee {
            Pointee::Local(local) => self.locals[local].table.is_some(),
            Pointee::Object(object) => self.constants.contains(&object),
        }
    }

    pub(in crate::interpret) fn keep(&mut self, pointee: Pointee, rights: Rights) {
        let list = match rights.contains(Rights::KEEP) {
            true => &mut self.escapes.kept,
            false => &mut self.escapes.watched,
        };
        if rights.contains(Rights::KEEP_TO_READ) && !list.contains(&pointee) {
            list.push(pointee);
        }
    }

    /// What callees have kept only for reading.
    pub(in crate::interpret) fn watched(&self) -> impl Iterator<Item = Pointee> {
        self.escapes.watched.iter().copied().filter(|&it| self.is_alive(it))
    }

    /// Frees the object of a pointer, if it may lie on the heap.
    pub(in crate::interpret) fn free(&mut self, pointer: &Cell) {
        let may_be_freed = |it: &Pointee| matches!(*it, Pointee::Object(it) if !self.objects[it].is_global() && !self.objects[it].is_dead);
        if let Some(pointee) = self.based_on(pointer).filter(may_be_freed) {
            self.escapes.freed.push(pointee);
            (self.is_watched, self.is_always_watched) = (true, true);
        }
    }

    /// What a callee has kept, and what it can find from there and from the allocations that it reads.
    pub(in crate::interpret) fn escaped(
        &mut self,
        program: Program<'_>,
        mut read: Vec<Pointee>,
    ) -> Step<Vec<Pointee>> {
        let mut escaped = self.escapes.kept.clone();
        read.extend(&escaped);
        while !read.is_empty() && !self.escapes.stored.is_empty() {
            let stored = self.stored_pointers(program, |it| read.contains(&it))?;
            read.clear();
            for provenance in stored {
                let pointee = self.root_of(Pointer { address: 0, provenance }).map(|it| it.pointee);
                let new = pointee.filter(|it| !escaped.contains(it));
                escaped.extend(new);
                read.extend(new);
            }
        }
        escaped.retain(|&it| self.is_alive(it));
        Ok(escaped)
    }

    /// The number by which both functions know a local, and its addresses.
    pub(in crate::interpret) fn numbered(&mut self, local: usize) -> Step<(usize, Range<u64>)> {
        let (numbered, span) = (&mut self.escapes.numbered, self.locals[local].span.clone());
        if span.end - span.start > MAX_LOCAL_BYTES {
            return Err(Stop::Undecided(
                "an unknown function that is given a local of over 64 KiB",
            ));
        }
        let number = numbered.iter().rposition(|&it| it == local).unwrap_or_else(|| {
            numbered.push(local);
            numbered.len() - 1
        });
        Ok((number, span))
    }

    /// Appends the grains of a local.
    pub(in crate::interpret) fn inspect_local(
        &mut self,
        program: Program<'_>,
        local: usize,
        out: &mut Vec<Cell>,
    ) -> Step {
        by_page(self.locals[local].span.clone()).try_for_each(|bytes| {
            let page = self.page(program, Pointee::Local(local), bytes.start)?;
            out.extend(self.pages.read(page, &bytes));
            Ok(())
        })
    }

    /// Sets each byte of a local, by its offset.
    pub(in crate::interpret) fn fill_local(
        &mut self,
        program: Program<'_>,
        local: usize,
        byte: impl Fn(i64) -> Lane,
    ) -> Step {
        let (interface, mut grains) = (program.interface, [Cell::POISON; 8]);
        let grains = &mut grains[..interface.grains_per_byte()];
        self.locals[local].span.clone().zip(0..).try_for_each(|(address, offset)| {
            regroup(
                &[Cell::of(byte(offset), 8)],
                8,
                grains,
                interface.grain,
                program.function.byte_order,
            );
            self.write(program, Pointee::Local(local), address, grains, true)
        })
    }

    /// Notes that a callee has written what the `initializes` of its argument names.
    pub(in crate::interpret) fn note_initialized(&mut self, pointer: &Cell, promises: &Attributes) {
        for offsets in promises.initializes.iter().flat_map(|it| &it.0) {
            let [start, end] = [offsets.start, offsets.end]
                .map(|it| (pointer.known.bits as u64).wrapping_add_signed(it));
            self.initialize(pointer.provenance, &(start..end));
        }
    }
}
