//! Allocas and constant tables, whose addresses the caller cannot tell.

use super::{Local, Memory, Pointee, STACK, least_aligned};
use crate::input::{Owner, SLOT};
use crate::interpret::Cell;
use crate::interpret::pages::by_page;
use crate::program::Program;
use crate::walk::{Step, Stop};
use std::ops::Range;

impl Memory {
    pub(in crate::interpret) fn allocate(
        &mut self,
        bytes: u128,
        align: u32,
        grain: u32,
    ) -> Step<Cell> {
        // Threads do not free their allocas in order, so theirs are never reused.
        let below = match self.sharing {
            Some(_) => self.locals.iter().rposition(|it| it.table.is_none()),
            None => self.stack.last().copied(),
        };
        let top = below.map_or(STACK.start, |it| self.locals[it].span.end + 1);
        let span = least_aligned(top, bytes.min(SLOT.into()) as u64, align);
        let pointer = self.add_local(span.clone(), STACK.end, None)?;
        self.stack.push(self.locals.len() - 1);
        self.forget(span, grain);
        Ok(pointer)
    }

    pub(super) fn add_local(
        &mut self,
        span: Range<u64>,
        limit: u64,
        table: Option<Box<str>>,
    ) -> Step<Cell> {
        if span.end >= limit {
            return Err(Stop::Undecided("over 32 MiB of allocas, or 224 MiB of tables"));
        }
        let start = span.start;
        self.locals.push(Local { span, is_alive: true, table });
        Ok(Cell::pointer(start, self.root(Pointee::Local(self.locals.len() - 1), None)))
    }

    /// Makes bytes of the stack undef, as those of a page that is not touched yet are.
    pub(super) fn forget(&mut self, span: Range<u64>, grain: u32) {
        for bytes in by_page(span) {
            if let Some(page) = self.pages.find(bytes.start) {
                let byte = &[Cell::undef(grain); 8][..8 / grain as usize];
                bytes.for_each(|address| self.pages.write(page, address, byte));
            }
        }
    }

    pub(in crate::interpret) fn release(&mut self, kept: usize) {
        self.stack.drain(kept..).for_each(|local| self.locals[local].is_alive = false);
    }

    pub(in crate::interpret) fn set_alive(
        &mut self,
        pointer: &Cell,
        is_alive: bool,
        grain: u32,
    ) -> Step {
        match self.pointee(pointer) {
            _ if pointer.poison => {}
            Some(Pointee::Local(local)) if self.stack.contains(&local) => {
                self.locals[local].is_alive = is_alive;
                self.forget(self.locals[local].span.clone(), grain);
            }
            _ => return Err(Stop::Undecided("a lifetime marker on other memory than an alloca")),
        }
        Ok(())
    }

    /// The alignment of the allocation behind a pointer, if its address is the compiler's choice.
    pub(in crate::interpret) fn hidden_alignment(
        &self,
        program: Program<'_>,
        pointer: &Cell,
    ) -> Option<u64> {
        match self.root_of(pointer.into())?.pointee {
            Pointee::Local(local) => {
                Some(1 << self.locals[local].span.start.trailing_zeros().min(12))
            }
            Pointee::Object(object) => {
                let Owner::Global(name) = &self.objects[object].owner else { return None };
                let global = program.function.global(name)?;
                (global.is_internal || program.interface.is_machine_code)
                    .then_some(global.align.max(1).into())
            }
        }
    }
}
