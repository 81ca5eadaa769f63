//! Symbolic memory.
//!
//! A pointer is a constant offset from a base, and each base has a buffer of grains. Bases that may
//! overlap form a class. A grain that another base of its class may have overwritten becomes a term
//! of those stores, and a replacement must leave the last writes of a class in the source's order. What a
//! replacement needs of its pointers must follow from what the source does with them.

mod access;

use std::ops::Range;

use laneproof_ir::PointerFlags;
use rustc_hash::FxHashMap;

use super::conditions::Causes;
use super::terms::{BEYOND_TERMS, Base, Sym, SymLane, Terms, Undefness};
use crate::input::Hull;
use crate::program::Program;
use crate::walk::Step;

/// The grains that get their positions together.
const CHUNK: usize = 32;
/// The most grains that a proof follows.
const MAX_GRAINS: usize = 1 << 19;
/// The class of all pointers that are not `noalias`.
const SHARED: usize = 0;

/// What a base points into.
#[derive(Clone)]
enum Pointee {
    Param(usize),
    Global(Box<str>),
    /// An alloca, or a constant table of this name.
    Local {
        bytes: i64,
        align: u32,
        table: Option<Box<str>>,
        is_alive: bool,
    },
}

/// A property of the pointers that are offsets from one base.
#[derive(Clone)]
enum Property {
    /// These bytes can be read.
    Exists(Range<i64>),
    /// These offsets lie within the object, or at its end.
    InBounds(Range<i64>),
    Aligned {
        offset: i64,
        align: u32,
    },
}

/// What one walk did with its caller's memory.
#[derive(Default)]
pub(super) struct Effects {
    /// What it relies on. Without it, it is undefined or, if there is a cause, has poison.
    needs: Vec<(Sym, Property, Option<Sym>)>,
    /// Each grain that it wrote: its position, its last content, and its turn among the bases of its class.
    written: Vec<(usize, SymLane, usize)>,
}

impl Effects {
    pub(super) fn clear(&mut self) {
        self.needs.clear();
        self.written.clear();
    }
}

/// One grain that was stored to the caller's memory.
#[derive(Clone, Copy)]
struct Store {
    class: usize,
    base: Sym,
    position: usize,
    lane: SymLane,
}

#[derive(Default)]
pub(super) struct Memory {
    /// For each parameter of the source, its class.
    classes: Vec<usize>,
    /// The first position of each chunk of each base. Both functions share them.
    chunks: FxHashMap<(Sym, i64), usize>,
    pointees: FxHashMap<Sym, Pointee>,
    globals: FxHashMap<Box<str>, Sym>,
    param_lanes: usize,
    grain: u32,

    /// What this walk has stored at each position, and the length of `stores` just after.
    grains: Vec<Option<(SymLane, usize)>>,
    stores: Vec<Store>,
    /// For each class that has been stored to, its base, unless there were several.
    only_bases: FxHashMap<usize, Option<Sym>>,
    stack: Vec<Sym>,
    /// The bytes from each base that `initializes` names, and that this walk has not written yet.
    pub(super) pending: Vec<(Sym, Range<i64>)>,
    overwrites: usize,
}

impl Memory {
    pub(super) fn begin_proof(&mut self, source: Program<'_>) {
        let is_own = |param| {
            source.promises(param).pointer.intersects(PointerFlags::NOALIAS | PointerFlags::BYVAL)
        };
        let is_scalar = |param: usize| !source.interface.params[param].ty.is_vector();
        self.classes.clear();
        self.classes.extend(
            (0..source.interface.params.len())
                .map(|it| if is_own(it) && is_scalar(it) { it + 1 } else { SHARED }),
        );
        self.chunks.clear();
        self.chunks.shrink_to(256);
        self.pointees.clear();
        self.globals.clear();
        (self.param_lanes, self.grain) = (source.interface.param_lanes, source.interface.grain);
    }

    pub(super) fn begin_walk(&mut self) {
        self.grains.clear();
        self.stores.clear();
        self.only_bases.clear();
        self.stack.clear();
        self.pending.clear();
        self.overwrites = 0;
    }

    pub(super) fn end_walk(&mut self, effects: &mut Effects) {
        let mut turns = FxHashMap::<usize, (Sym, usize)>::default();
        for (index, store) in self.stores.iter().enumerate() {
            if self.grains[store.position].is_some_and(|(_, time)| time == index + 1) {
                let turn = turns.entry(store.class).or_insert((store.base, 0));
                *turn = (store.base, turn.1 + usize::from(turn.0 != store.base));
                effects.written.push((store.position, store.lane, turn.1));
            }
        }
        effects.written.sort_unstable_by_key(|&(position, ..)| position);
    }

    pub(super) fn allocations(&self) -> usize {
        self.stack.len()
    }

    pub(super) fn release(&mut self, kept: usize) {
        for base in self.stack.drain(kept..) {
            if let Some(Pointee::Local { is_alive, .. }) = self.pointees.get_mut(&base) {
                *is_alive = false;
            }
        }
    }

    pub(super) fn set_alive(&mut self, base: Sym, is_now_alive: bool) -> Step {
        let Some(Pointee::Local { is_alive, table: None, .. }) = self.pointees.get_mut(&base)
        else {
            return Err(BEYOND_TERMS);
        };
        *is_alive = is_now_alive;
        for (_, &start) in self.chunks.iter().filter(|((it, _), _)| *it == base) {
            self.grains.iter_mut().skip(start).take(CHUNK).for_each(|it| *it = None);
        }
        Ok(())
    }

    /// The position of a grain.
    fn position(&mut self, base: Sym, grain: i64) -> Step<usize> {
        let next = self.chunks.len() * CHUNK;
        let start = *self.chunks.entry((base, grain.div_euclid(CHUNK as i64))).or_insert(next);
        if start >= MAX_GRAINS {
            return Err(BEYOND_TERMS);
        } else if self.grains.len() < start + CHUNK {
            self.grains.resize(start + CHUNK, None);
        }
        Ok(start + grain.rem_euclid(CHUNK as i64) as usize)
    }

    /// What the caller left at a position.
    fn given(&self, position: usize) -> SymLane {
        let sym = |width| {
            Sym::new(Base::Input, (self.param_lanes + position) as u32, width, Undefness::Fixed)
        };
        SymLane { value: sym(self.grain), poison: sym(0) }
    }

    /// The position of the parameter's lane that points to an input of memory, and the bytes from there.
    pub(super) fn byte_of(&self, input: Sym) -> Option<(usize, i64)> {
        let position = input.id().checked_sub(self.param_lanes).filter(|_| self.grain == 8)?;
        let (&(base, chunk), _) =
            self.chunks.iter().find(|it| *it.1 == position / CHUNK * CHUNK)?;
        let is_param = base.base() == Base::Input && base.id() < self.param_lanes;
        is_param.then(|| (base.id(), chunk * CHUNK as i64 + (position % CHUNK) as i64))
    }

    /// The grains that the source writes, each with what the replacement leaves there. `None` unless the
    /// replacement's needs follow from the source's, and it writes nothing else and in the same order.
    ///
    /// Causes of poison that the source rules out are assumed false on the way.
    pub(super) fn compare(
        &self,
        terms: &Terms,
        causes: &mut Causes,
        [source, replacement]: [&Effects; 2],
    ) -> Option<Vec<[SymLane; 2]>> {
        #[derive(Default)]
        struct Facts {
            exists: Hull,
            in_bounds: Hull,
            aligned: Option<(u32, i64)>,
        }
        let mut facts = FxHashMap::<Sym, Facts>::default();
        for (base, property, cause) in &source.needs {
            // Poison is a fact only if it makes the source undefined.
            if cause.is_some_and(|it| causes.implies(terms, it, Sym::NEVER).is_err()) {
                continue;
            }
            let known = facts.entry(*base).or_default();
            match property.clone() {
                Property::Exists(bytes) => [&mut known.exists, &mut known.in_bounds]
                    .into_iter()
                    .for_each(|it| it.add(bytes.clone())),
                Property::InBounds(offsets) => known.in_bounds.add(offsets),
                Property::Aligned { offset, align } => {
                    known.aligned = known.aligned.max(Some((align, offset)))
                }
            }
        }
        for (base, property, cause) in &replacement.needs {
            let holds = facts.get(base).is_some_and(|known| match property {
                Property::Exists(bytes) => known.exists.holds(bytes),
                Property::InBounds(offsets) => known.in_bounds.holds(offsets),
                &Property::Aligned { offset, align } => known.aligned.is_some_and(|(most, at)| {
                    most >= align && offset.wrapping_sub(at) % i64::from(align) == 0
                }),
            });
            match cause {
                Some(cause) if holds => causes.assume_false(terms, *cause),
                None if !holds => return None,
                _ => {}
            }
        }

        let has_turns = source.written.iter().any(|&(.., turn)| turn > 0);
        let mut theirs = replacement.written.iter().peekable();
        let mut pair = |&(position, lane, turn): &(usize, SymLane, usize)| match theirs
            .next_if(|it| it.0 == position)
        {
            Some(&(_, other, other_turn)) => (turn == other_turn).then_some([lane, other]),
            None => (!has_turns).then(|| [lane, self.given(position)]),
        };
        let pairs = source.written.iter().map(&mut pair).collect::<Option<_>>()?;
        theirs.next().is_none().then_some(pairs)
    }
}
