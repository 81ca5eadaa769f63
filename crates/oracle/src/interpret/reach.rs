//! The memory that an unknown function sees and changes: at its arguments, in what others can reach too,
//! and in what has escaped.

use laneproof_ir::{Element, Function, Lane, MemoryEffects, PointerFlags, Value};

use super::Cell;
use super::calls::{Leeway, OTHER, hash};
use super::memory::{Pointee, Rights};
use super::outputs::{Outputs, Site};
use super::run::Concrete;
use crate::input::{Datum, Input, Owner};
use crate::program::Uses;
use crate::walk::Step;

const ACCESS: Rights = Rights::READ.union(Rights::WRITE);

/// An allocation that a callee can reach.
pub(super) struct Reached {
    pub(super) pointee: Pointee,
    rights: Rights,
    /// Whether the callee must write there.
    is_initialized: bool,
}

impl Concrete<'_, '_> {
    /// Whether a callee can reach an allocation without being shown it, and what `source` lets it do there.
    pub(super) fn exposure(&self, source: &Function, pointee: Pointee) -> (bool, Rights) {
        let mut rights = if self.memory.is_constant(pointee) { Rights::READ } else { ACCESS };
        let Pointee::Object(object) = pointee else { return (false, rights) };
        let is_shared = match &self.memory.objects[object].owner {
            &Owner::Param(param) => {
                let flags = source
                    .param_attributes(Value::at(param))
                    .map(|it| it.pointer)
                    .unwrap_or_default();
                let is_own = flags.intersects(PointerFlags::NOALIAS | PointerFlags::BYVAL);
                for (denial, right) in [
                    (PointerFlags::WRITEONLY, Rights::READ),
                    (PointerFlags::READONLY, Rights::WRITE),
                ] {
                    rights.set(right, !(is_own && flags.contains(denial)));
                }
                !is_own
            }
            Owner::Global(name) => source.global(name).is_some_and(|it| !it.is_internal),
            _ => true,
        };
        (is_shared, rights)
    }

    /// All that a callee can reach, each allocation once.
    pub(super) fn reach(
        &mut self,
        source: &Function,
        leeway: &Leeway,
        pointers: &[(usize, Cell)],
    ) -> Step<Vec<Reached>> {
        let mut reach: Vec<Reached> = Vec::new();
        if !self.program.uses(Uses::POINTERS) || self.program.uses(Uses::SHIELDS_FROM_CALLS) {
            return Ok(reach);
        }
        let add = |reach: &mut Vec<Reached>, new: Reached| match reach
            .iter_mut()
            .find(|it| it.pointee == new.pointee)
        {
            Some(old) => {
                (old.rights, old.is_initialized) =
                    (old.rights | new.rights, old.is_initialized || new.is_initialized)
            }
            None => reach.extend((!new.rights.is_empty()).then_some(new)),
        };
        for ((_, pointer), (rights, initialized)) in pointers.iter().zip(&leeway.pointers) {
            let Some(pointee) = self.memory.pointee(pointer).filter(|_| pointer.is_defined())
            else {
                continue;
            };
            let is_initialized = initialized.is_some();
            let access = if is_initialized { Rights::WRITE } else { ACCESS };
            add(
                &mut reach,
                Reached {
                    pointee,
                    rights: *rights & access & self.exposure(source, pointee).1,
                    is_initialized,
                },
            );
            self.memory.keep(pointee, *rights);
        }
        let (effects, mut others) = (leeway.contract.memory & OTHER, Rights::empty());
        others.set(Rights::READ, effects.intersects(MemoryEffects::READS));
        others.set(Rights::WRITE, effects.intersects(MemoryEffects::WRITES));
        let other = |run: &Self, pointee| Reached {
            pointee,
            rights: others & run.exposure(source, pointee).1,
            is_initialized: false,
        };
        let objects = (0..self.memory.objects.len()).map(Pointee::Object);
        objects
            .filter(|&it| self.exposure(source, it).0)
            .for_each(|it| add(&mut reach, other(self, it)));
        // What it finds through an argument that it initializes, it does not read before.
        let is_in_sight = |reach: &[Reached], pointee| {
            !(reach.iter().any(|it| it.pointee == pointee && it.is_initialized)
                || leeway.is_tail && matches!(pointee, Pointee::Local(_)))
        };
        for pointee in self.memory.watched() {
            if is_in_sight(&reach, pointee) {
                add(&mut reach, Reached { rights: others & Rights::READ, ..other(self, pointee) });
            }
        }
        let read = reach
            .iter()
            .filter(|it| it.rights.contains(Rights::READ))
            .map(|it| it.pointee)
            .collect();
        for pointee in self.memory.escaped(self.program, read)? {
            if is_in_sight(&reach, pointee) {
                add(&mut reach, other(self, pointee));
            }
        }
        Ok(reach)
    }

    /// Gives out what a callee reads, after its arguments, which start at `first`. Gives a hash of the
    /// locals among both, whose addresses mean nothing.
    pub(super) fn show(
        &mut self,
        reach: &[Reached],
        (call, first): (usize, usize),
        outputs: &mut Outputs,
    ) -> Step<u64> {
        let (mut locals, arguments) = (0, outputs.cells.len());
        for reached in reach {
            let is_read = reached.rights.contains(Rights::READ);
            match reached.pointee {
                Pointee::Object(object) if is_read && self.supply.is_none() => {
                    outputs.add_memory(self.program, self.memory, object, Some(call))?;
                }
                Pointee::Object(_) => {}
                Pointee::Local(local) => {
                    let (number, span) = self.memory.numbered(local)?;
                    locals = hash((locals, number, span.end - span.start, reached.rights));
                    if is_read {
                        let (start, grain) =
                            (outputs.cells.len(), self.program.interface.grain as u8);
                        self.memory.inspect_local(self.program, local, &mut outputs.cells)?;
                        outputs.add(
                            Site::Local { number, call },
                            Element::Int(grain),
                            start..outputs.cells.len(),
                        );
                    }
                }
            }
        }
        for at in (first..outputs.cells.len()).filter(|_| self.program.uses(Uses::POINTERS)) {
            let cell = &mut outputs.cells[at];
            if let Some(Pointee::Local(local)) = self.memory.based_on(cell) {
                let (number, span) = self.memory.numbered(local)?;
                let offset =
                    (at < arguments).then(|| (cell.known.bits as u64).wrapping_sub(span.start));
                locals = hash((locals, at - first, number, offset));
                *cell = Cell::defined(0);
            }
            cell.provenance = Default::default();
        }
        Ok(locals)
    }

    /// On every other input, gives new contents to what a callee may write.
    pub(super) fn change(&mut self, reach: &[Reached], input: &Input, identity: u64) -> Step {
        let written = reach.iter().filter(|it| it.rights.contains(Rights::WRITE));
        for reached in written.filter(|it| input.seed % 2 == 1 || it.is_initialized) {
            let random =
                |offset: i64| Lane::Bits((hash((input.seed, identity, offset)) % 16).into());
            match reached.pointee {
                Pointee::Local(local) => self.memory.fill_local(self.program, local, random)?,
                Pointee::Object(object) if self.supply.is_none() => {
                    self.scramble(input, object, random)?
                }
                Pointee::Object(_) => {}
            }
        }
        Ok(())
    }

    /// Gives new contents to all that the source reads or writes of an object, but for pointers.
    fn scramble(&mut self, input: &Input, object: usize, random: impl Fn(i64) -> Lane) -> Step {
        let own = &input.objects[object];
        let written = own.writable.iter().cloned().flatten();
        let bytes = written.map(|offset| Datum { object, offset, element: Element::Int(8) });
        let is_read = |it: &Datum| {
            it.object == object && own.extent.contains(&it.offset) && it.element != Element::Pointer
        };
        let read = input.data.iter().copied().filter(is_read);
        bytes
            .chain(read)
            .try_for_each(|datum| self.memory.put(self.program, datum, random(datum.offset)))
    }
}
