//! What the open calls have promised of memory and of their pointers: `memory`, `tail`, `readonly`,
//! `writeonly`, `noalias`, `initializes` and `captures`.
//!
//! A call that promises something gives each pointer argument a root of its own, whose parent is the
//! root that it had. So the roots of a pointer say which parameters it is based on.

use std::ops::Range;

use laneproof_ir::{Attributes, Captures, MemoryEffects, PointerFlags};

use super::overlaps::Log;
use super::{Memory, Pointee, Pointer, Root};
use crate::interpret::cell::{Cell, Provenance};
use crate::program::{Program, Transfer};
use crate::walk::{Activation, Step, Stop, Trap};

/// The most bytes that `initializes` may leave unwritten.
const MAX_UNWRITTEN: u64 = 1 << 20;

/// An activation, and what there was before it.
pub(super) struct Open {
    pub(super) promises: Activation,
    locals: usize,
    guards: usize,
    roots: usize,
    /// The allocas that a `tail` call must leave alone.
    barred: Range<usize>,
}

/// A pointer argument of an open call.
pub(super) struct Guard {
    root: Provenance,
    activation: usize,
    pub(super) captures: Captures,
    /// For a parameter of the outermost function, what the source may capture.
    due: Option<Captures>,
    pub(super) may_free: bool,
    /// The addresses that `initializes` names, and that are not written yet.
    pending: Vec<Range<u64>>,
    /// For `noalias`: the loads and stores beside the pointer, and those through it.
    exclusive: Option<Box<[[Log; 2]; 2]>>,
}

impl Memory {
    pub(in crate::interpret) fn enter(&mut self, promises: Activation) {
        let first = promises.tail_from.and_then(|it| self.stack.get(it).copied());
        let (locals, guards, roots) = (self.locals.len(), self.guards.len(), self.roots.len());
        self.open.push(Open {
            promises,
            locals,
            guards,
            roots,
            barred: first.unwrap_or(locals)..locals,
        });
        self.update_watch();
    }

    pub(super) fn update_watch(&mut self) {
        let limits = |it: &Open| {
            !it.promises.memory.is_all()
                || !it.barred.is_empty()
                || it.promises.bars_copies
                || it.promises.class != 0
        };
        self.is_watched = self.is_always_watched
            || self.open.iter().any(limits)
            || self.guards.iter().any(|it| !it.pending.is_empty() || it.exclusive.is_some());
    }

    pub(in crate::interpret) fn bind(
        &mut self,
        program: Program<'_>,
        pointer: Cell,
        param: usize,
        promises: &Attributes,
    ) -> Cell {
        let (Some(&from), Some(open)) = (self.root_of((&pointer).into()), self.open.last()) else {
            return pointer;
        };
        if !pointer.is_defined() {
            return pointer;
        }
        let is_outermost = open.promises.is_outermost;
        let may_overlap = || {
            let is_global =
                matches!(from.pointee, Pointee::Object(it) if self.objects[it].is_global());
            let mut others = self
                .roots
                .iter()
                .filter(|it| it.parent == Provenance::NONE && it.param != from.param);
            !is_outermost || is_global || others.any(|it| it.pointee == from.pointee)
        };
        let (flags, address) = (promises.pointer, pointer.known.bits as u64);
        let pending = promises.initializes.iter().flat_map(|it| &it.0);
        let guard = Guard {
            root: Provenance(self.roots.len() as u32 + 1),
            activation: self.open.len() - 1,
            captures: promises.captures,
            due: is_outermost.then(|| program.interface.params[param].captures),
            may_free: !flags.contains(PointerFlags::NOFREE),
            pending: pending
                .map(|it| {
                    address.wrapping_add_signed(it.start)..address.wrapping_add_signed(it.end)
                })
                .collect(),
            exclusive: (flags.contains(PointerFlags::NOALIAS) && may_overlap()).then(Box::default),
        };
        // Those of calls that have ended are passed over, which keeps the chain as short as the stack.
        let mut parents = self.chain(pointer.provenance);
        let parent = parents.find(|(_, it)| it.guard.is_some() || it.parent == Provenance::NONE);
        let parent = parent.map_or(pointer.provenance, |it| it.0);
        drop(parents);
        let limits = [PointerFlags::WRITEONLY, PointerFlags::READONLY];
        let permissions =
            [0, 1].map(|it| from.permissions[it] && (is_outermost || !flags.contains(limits[it])));
        self.roots.push(Root {
            parent,
            guard: Some(self.guards.len() as u32),
            permissions,
            ..from
        });
        let provenance = guard.root;
        self.is_watched |= !guard.pending.is_empty() || guard.exclusive.is_some();
        self.guards.push(guard);
        Cell { provenance, ..pointer }
    }

    /// A root and its ancestors.
    fn chain(&self, provenance: Provenance) -> impl Iterator<Item = (Provenance, &Root)> {
        let with_root =
            |it: Provenance| Some((it, self.roots.get((it.0 as usize).wrapping_sub(1))?));
        std::iter::successors(with_root(provenance), move |(_, it)| with_root(it.parent))
    }

    /// The arguments of open calls that a pointer is based on.
    pub(super) fn guards_of(&self, provenance: Provenance) -> impl Iterator<Item = &Guard> {
        self.chain(provenance).filter_map(|(_, it)| self.guards.get(it.guard? as usize))
    }

    pub(in crate::interpret) fn is_barred(&self, pointee: Pointee) -> bool {
        match pointee {
            Pointee::Local(it) => {
                self.locals[it].table.is_none()
                    && self.open.iter().any(|open| open.barred.contains(&it))
            }
            Pointee::Object(it) => {
                self.copies.contains(&it) && self.open.iter().any(|it| it.promises.bars_copies)
            }
        }
    }

    /// Whether the `memory` of each open call lets it read through a pointer, and write.
    pub(super) fn effects_allow(&self, pointer: Pointer, pointee: Pointee) -> [bool; 2] {
        let mut allowed = [true; 2];
        for (activation, open) in
            self.open.iter().enumerate().filter(|(_, it)| !it.promises.memory.is_all())
        {
            let is_its_own = match pointee {
                Pointee::Local(local) => local >= open.locals || self.locals[local].table.is_some(),
                Pointee::Object(object) => self.constants.contains(&object),
            };
            let place =
                match self.guards_of(pointer.provenance).any(|it| it.activation == activation) {
                    _ if is_its_own => continue,
                    true => MemoryEffects::ARGUMENTS,
                    // A pointer that was an integer may be based on anything.
                    false if pointer.provenance == Provenance::NONE && self.is_replacement => {
                        !MemoryEffects::INACCESSIBLE
                    }
                    false => MemoryEffects::READS_OTHER | MemoryEffects::WRITES_OTHER,
                };
            let effects = open.promises.memory & place;
            allowed[0] &= effects.intersects(MemoryEffects::READS);
            allowed[1] &= effects.intersects(MemoryEffects::WRITES);
        }
        allowed
    }

    /// Notes an access for `noalias` and `initializes`.
    pub(super) fn note_guarded(
        &mut self,
        transfer: &Transfer,
        pointer: Pointer,
        (pointee, bytes): (Pointee, Range<u64>),
        is_store: bool,
    ) -> Step {
        let mut has_finished = false;
        for index in 0..self.guards.len() {
            let (root, guard) = (self.guards[index].root, &self.guards[index]);
            if guard.pending.is_empty() && guard.exclusive.is_none()
                || self.roots[root.0 as usize - 1].pointee != pointee
            {
                continue;
            }
            let is_through = self.chain(pointer.provenance).any(|it| it.0 == root);
            let guard = &mut self.guards[index];
            if let Some(logs) = &mut guard.exclusive
                && !(pointer.provenance == Provenance::NONE && self.is_replacement)
            {
                logs[usize::from(is_through)][usize::from(is_store)].add(pointee, bytes.clone());
            }
            if is_through
                && is_store
                && guard.pending.iter().any(|it| it.start < bytes.end && bytes.start < it.end)
            {
                if transfer.is_volatile || transfer.ordering.is_some() {
                    return Err(Trap::Uninitialized.into());
                }
                guard.initialize(&bytes);
                has_finished |= guard.pending.is_empty();
            }
        }
        if has_finished {
            self.update_watch();
        }
        Ok(())
    }

    /// Notes that an unknown function writes some addresses through a pointer.
    pub(super) fn initialize(&mut self, provenance: Provenance, bytes: &Range<u64>) {
        for guard in Vec::from_iter(self.chain(provenance).filter_map(|(_, it)| it.guard)) {
            self.guards[guard as usize].initialize(bytes);
        }
    }

    /// The addresses that a load through a pointer finds not initialized.
    pub(super) fn pending(&self, provenance: Provenance) -> impl Iterator<Item = &Range<u64>> {
        self.guards_of(provenance).flat_map(|it| &it.pending)
    }

    pub(in crate::interpret) fn leave(&mut self, program: Program<'_>, results: &[Cell]) -> Step {
        let Some(open) = self.open.pop() else { return Ok(()) };
        for index in open.guards..self.guards.len() {
            self.check_exclusive(index)?;
            self.check_captures(program, index, open.locals, results)?;
            self.leave_undef(program, index)?;
        }
        for root in open.roots..self.roots.len() {
            let Root { parent, guard, .. } = self.roots[root];
            let Some(&from) = self.roots.get((parent.0 as usize).wrapping_sub(1)) else { continue };
            let root = &mut self.roots[root];
            if let Some(guard) = guard.map(|it| &self.guards[it as usize]) {
                let kept = guard.captures.kept() | guard.captures.returned();
                let rights = [Captures::READ_PROVENANCE, Captures::PROVENANCE];
                root.lasting = [0, 1].map(|it| root.lasting[it] && kept.contains(rights[it]));
            }
            (root.guard, root.permissions) =
                (None, [0, 1].map(|it| from.permissions[it] && root.lasting[it]));
        }
        self.guards.truncate(open.guards);
        self.update_watch();
        Ok(())
    }

    pub(super) fn check_exclusive(&self, guard: usize) -> Step {
        let Some([beside, through]) = self.guards[guard].exclusive.as_deref() else {
            return Ok(());
        };
        let mut pairs = [[1, 1], [0, 1], [1, 0]].into_iter();
        match pairs.all(|[a, b]| Log::shared([&beside[a], &through[b]], [0; 2]).is_empty()) {
            true => Ok(()),
            false => Err(Trap::Exclusive.into()),
        }
    }

    /// Checks where a pointer is left as its call ends. Locals from `own_locals` on end with it.
    fn check_captures(
        &mut self,
        program: Program<'_>,
        guard: usize,
        own_locals: usize,
        results: &[Cell],
    ) -> Step {
        let Guard { root, captures, due, .. } = self.guards[guard];
        if captures.is_all() {
            return Ok(());
        }
        let stored = self.stored_pointers(
            program,
            |it| !matches!(it, Pointee::Local(local) if local >= own_locals),
        )?;
        let is_based = |provenance: Provenance| self.chain(provenance).any(|it| it.0 == root);
        // One that only loses its rights is no fault until it is used, which the last caller may do.
        let allows = |place: fn(Captures) -> Captures| {
            place(captures).contains(due.map_or(Captures::ADDRESS, place) | Captures::ADDRESS)
        };
        let is_returned = results.iter().any(|it| !it.poison && is_based(it.provenance));
        match is_returned && !allows(Captures::returned)
            || !allows(Captures::kept) && stored.into_iter().any(is_based)
        {
            true => Err(Trap::Captured.into()),
            false => Ok(()),
        }
    }

    /// The bytes that `initializes` names and a call has not written become undef.
    fn leave_undef(&mut self, program: Program<'_>, guard: usize) -> Step {
        let root = self.guards[guard].root;
        for bytes in std::mem::take(&mut self.guards[guard].pending) {
            let count = bytes.end.wrapping_sub(bytes.start);
            if count > MAX_UNWRITTEN {
                return Err(Stop::Undecided(
                    "`initializes` of over 2^20 bytes that are not written",
                ));
            }
            let grains = vec![
                Cell::undef(program.interface.grain);
                count as usize * program.interface.grains_per_byte()
            ];
            let transfer = Transfer::of_bytes(count as u32).at(Cell::pointer(bytes.start, root));
            self.store(program, transfer, &grains).map_err(|stop| match stop {
                Stop::Undefined(_) => Trap::Uninitialized.into(),
                other => other,
            })?;
        }
        Ok(())
    }
}

impl Guard {
    fn initialize(&mut self, bytes: &Range<u64>) {
        let rest =
            |it: Range<u64>| [it.start..it.end.min(bytes.start), it.start.max(bytes.end)..it.end];
        self.pending = self.pending.drain(..).flat_map(rest).filter(|it| !it.is_empty()).collect();
    }
}
