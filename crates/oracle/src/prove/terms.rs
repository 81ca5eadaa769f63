//! Symbolic lanes, and the store that gives equal terms one identity.

use std::hash::BuildHasher;

use laneproof_ir::{Element, Flags, FloatClasses};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::float::FloatScalar;
use crate::scalar::{Scalar, ones};
use crate::walk::Stop;

/// What ends a walk that terms cannot describe exactly.
pub(super) const BEYOND_TERMS: Stop = Stop::Undecided("");

/// What a [`Sym`] takes its bits from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Base {
    /// A constant that fits the id.
    Small,
    /// Any other constant.
    Wide,
    Undef,
    /// A position among the parameters' lanes, or past those a grain of the memory that is given.
    Input,
    /// Two or more runs of bits, from the lowest up. It is never sliced or inverted as a whole.
    Join,
    Term,
}

/// How a value can differ from one use to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Undefness {
    /// Every use sees the same value.
    Fixed,
    /// Each bit is fixed or undef on its own, so bits can be moved but not copied.
    PerBit,
    /// Computed from undef: its bits may be chosen together, so it cannot even be taken apart.
    Correlated,
}

/// A symbolic value: a run of bits of its base, perhaps inverted, or one of its bits repeated.
///
/// With no bits it is a condition, under which a lane is poison or a run undefined. That of an
/// input holds when the input is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Sym(u64);

impl Sym {
    const WIDTH: u32 = 32;
    const OFFSET: u32 = 40;
    const BASE: u32 = 48;
    const UNDEFNESS: u32 = 52;
    const INVERTED: u64 = 1 << 56;
    const REPEATED: u64 = 1 << 57;

    pub(super) const NEVER: Self = Self::small(0, 0);
    pub(super) const ALWAYS: Self = Self::small(1, 0);

    #[inline]
    pub(super) const fn new(base: Base, id: u32, width: u32, undefness: Undefness) -> Self {
        Self(
            id as u64
                | (width as u64) << Self::WIDTH
                | (base as u64) << Self::BASE
                | (undefness as u64) << Self::UNDEFNESS,
        )
    }

    #[inline]
    pub(super) const fn small(value: u32, width: u32) -> Self {
        Self::new(Base::Small, value, width, Undefness::Fixed)
    }

    #[inline]
    pub(super) const fn undef(width: u32) -> Self {
        Self::new(Base::Undef, 0, width, Undefness::PerBit)
    }

    #[inline]
    pub(super) fn id(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub(super) fn width(self) -> u32 {
        (self.0 >> Self::WIDTH) as u8 as u32
    }

    #[inline]
    pub(super) fn offset(self) -> u32 {
        (self.0 >> Self::OFFSET) as u8 as u32
    }

    #[inline]
    pub(super) fn base(self) -> Base {
        match self.0 >> Self::BASE & 7 {
            0 => Base::Small,
            1 => Base::Wide,
            2 => Base::Undef,
            3 => Base::Input,
            4 => Base::Join,
            _ => Base::Term,
        }
    }

    #[inline]
    pub(super) fn undefness(self) -> Undefness {
        match self.0 >> Self::UNDEFNESS & 3 {
            0 => Undefness::Fixed,
            1 => Undefness::PerBit,
            _ => Undefness::Correlated,
        }
    }

    #[inline]
    pub(super) fn is_fixed(self) -> bool {
        self.undefness() == Undefness::Fixed
    }

    #[inline]
    pub(super) fn is_constant(self) -> bool {
        matches!(self.base(), Base::Small | Base::Wide)
    }

    pub(super) fn is_inverted(self) -> bool {
        self.0 & Self::INVERTED != 0
    }

    #[inline]
    pub(super) fn is_repeated(self) -> bool {
        self.0 & Self::REPEATED != 0
    }

    /// A run of an input or a term, with every bit flipped.
    pub(super) fn inverted(self) -> Self {
        Self(self.0 ^ Self::INVERTED)
    }

    /// Another run of the same input or term.
    #[inline]
    pub(super) fn run(self, offset: u32, width: u32, repeated: bool) -> Self {
        let shape = u64::from(width) << Self::WIDTH | u64::from(offset) << Self::OFFSET;
        let repeated = if repeated && width > 1 { Self::REPEATED } else { 0 };
        Self(self.0 & !(0xffff << Self::WIDTH | Self::REPEATED) | shape | repeated)
    }
}

/// A lane for all inputs: its value, which means nothing while its condition makes it poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SymLane {
    pub(super) value: Sym,
    pub(super) poison: Sym,
}

/// What stands in for the operands that an operation does not have.
impl Default for SymLane {
    fn default() -> Self {
        Self::defined(Sym::NEVER)
    }
}

impl SymLane {
    pub(super) const fn defined(value: Sym) -> Self {
        Self { value, poison: Sym::NEVER }
    }

    pub(super) const fn poison(width: u32) -> Self {
        Self { value: Sym::small(0, width), poison: Sym::ALWAYS }
    }
}

/// What a term computes from its arguments. Terms are total: poison is tracked beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Join,
    /// An operation without flags. An associative one has any number of arguments.
    Scalar(Scalar),
    /// `[bit, if_set, if_clear]`, of values or of conditions.
    Select,
    /// `[selector, past_end, table]`, of values or of conditions.
    Pick,
    /// The entries for a pick.
    Table,
    /// An operation with those of its flags that leave its value open.
    Float(FloatScalar),
    /// `[value, number]`: what a later copy of a float operation chose.
    Copy,
    /// `[serial]`: the address of an alloca, a table or a global variable.
    Allocation,
    /// `[pointer, bytes]`: a constant number of bytes past a pointer that is no such term.
    Offset,
    /// `[pointer, index]`: a variable number of strides past a pointer.
    Indexed(u32),
    /// `[earlier, position, other position, stored]`: what a grain holds, or when it is poison, after a store
    /// through another pointer that may have reached it.
    Overwritten,
    /// The condition that a step between these addresses breaks this flag.
    BreaksGepFlag(Flags),
    /// The condition that a pointer is not so aligned, or for zero that it is null.
    BreaksPointerAttribute(u32),
    /// `[value, serial]`: what a freeze chose. In the replacement, the condition that the value is poison follows.
    Frozen,
    /// `[serial]`: what a freeze in the source is free to choose.
    Choice,
    /// `[serial]`: a value that equals no other.
    Unknown,
    /// The condition that one of two holds.
    Either,
    /// The condition that the operation gives poison for these arguments.
    Poisons(Scalar),
    /// The condition that the operation is undefined for these arguments.
    Traps(Scalar),
    /// `[value, start, end]`: the condition that the value is outside the range.
    Outside,
    /// The condition that a float is in these classes.
    InClass(FloatClasses, Element),
    /// The condition that a value can differ between uses.
    Varies,
    /// The condition that a float operation breaks this flag, or is out of range.
    Relaxed(Flags),
}

#[derive(Clone, Copy)]
struct Term {
    kind: Kind,
    width: u8,
    hash: u32,
    start: u32,
    len: u32,
}

/// All terms of one proof. A term's arguments are older than it.
#[derive(Default)]
pub(super) struct Terms {
    terms: Vec<Term>,
    arguments: Vec<Sym>,
    /// An open-addressed index of `terms`, holding ids plus one. Unlike a map, it can be emptied
    /// without regard to how large an earlier proof made it.
    index: Vec<u32>,
    wide: Vec<u128>,
    wide_ids: FxHashMap<u128, u32>,
    serial: u32,
}

impl Terms {
    const FIRST_INDEX: usize = 512;
    const MAX_TERMS: usize = 1 << 21;
    const MAX_ARGUMENTS: usize = 1 << 23;

    pub(super) fn clear(&mut self) {
        self.terms.clear();
        self.arguments.clear();
        self.index.clear();
        self.wide.clear();
        self.wide_ids.clear();
        self.wide_ids.shrink_to(Self::FIRST_INDEX);
        self.serial = 0;
    }

    /// Hands out the same serial numbers again, for another path through the same functions.
    pub(super) fn rewind(&mut self) {
        self.serial = 0;
    }

    pub(super) fn is_full(&self) -> bool {
        self.terms.len() + self.wide.len() > Self::MAX_TERMS
            || self.arguments.len() > Self::MAX_ARGUMENTS
    }

    #[inline]
    pub(super) fn constant(&mut self, value: u128, width: u32) -> Sym {
        let value = value & ones(width);
        u32::try_from(value)
            .map_or_else(|_| self.wide_constant(value, width), |small| Sym::small(small, width))
    }

    fn wide_constant(&mut self, value: u128, width: u32) -> Sym {
        let id = *self.wide_ids.entry(value).or_insert_with(|| {
            self.wide.push(value);
            self.wide.len() as u32 - 1
        });
        Sym::new(Base::Wide, id, width, Undefness::Fixed)
    }

    /// The value of a constant.
    #[inline]
    pub(super) fn value(&self, sym: Sym) -> Option<u128> {
        match sym.base() {
            Base::Small => Some(sym.id() as u128),
            Base::Wide => Some(self.wide[sym.id()]),
            _ => None,
        }
    }

    /// The kind of the term that `sym` is a run of.
    #[inline]
    pub(super) fn kind(&self, sym: Sym) -> Option<Kind> {
        matches!(sym.base(), Base::Join | Base::Term).then(|| self.terms[sym.id()].kind)
    }

    /// The whole term that `sym` is a run of.
    #[inline]
    pub(super) fn whole(&self, sym: Sym) -> Sym {
        Sym::new(sym.base(), sym.id() as u32, self.terms[sym.id()].width.into(), sym.undefness())
    }

    /// The arguments of the term that `sym` is a run of.
    #[inline]
    pub(super) fn arguments(&self, sym: Sym) -> &[Sym] {
        let term = &self.terms[sym.id()];
        &self.arguments[term.start as usize..][..term.len as usize]
    }

    /// A number that no other term has as an argument.
    pub(super) fn serial(&mut self) -> Sym {
        self.serial += 1;
        Sym::small(self.serial, 32)
    }

    /// A value that proves nothing.
    pub(super) fn unknown(&mut self, width: u32) -> Sym {
        let serial = self.serial();
        self.intern(Kind::Unknown, width, &[serial])
    }

    pub(super) fn intern(&mut self, kind: Kind, width: u32, arguments: &[Sym]) -> Sym {
        let undefness = match (kind, arguments.iter().map(|it| it.undefness()).max()) {
            (Kind::Unknown, _) => Undefness::Correlated,
            (Kind::Frozen, _) | (_, None | Some(Undefness::Fixed)) => Undefness::Fixed,
            (Kind::Join, Some(undefness)) => undefness,
            _ => Undefness::Correlated,
        };
        let base = if matches!(kind, Kind::Join) { Base::Join } else { Base::Term };
        if self.terms.len() * 2 >= self.index.len() {
            self.grow_index();
        }
        let hash = FxBuildHasher.hash_one((kind, arguments)) as u32;
        let mask = self.index.len() - 1;
        let mut at = hash as usize & mask;
        while let Some(id) = self.index[at].checked_sub(1) {
            let (term, sym) = (&self.terms[id as usize], Sym::new(base, id, width, undefness));
            if term.hash == hash
                && term.kind == kind
                && u32::from(term.width) == width
                && self.arguments(sym) == arguments
            {
                return sym;
            }
            at = (at + 1) & mask;
        }
        let (start, len) = (self.arguments.len() as u32, arguments.len() as u32);
        self.arguments.extend_from_slice(arguments);
        self.terms.push(Term { kind, width: width as u8, hash, start, len });
        self.index[at] = self.terms.len() as u32;
        Sym::new(base, self.index[at] - 1, width, undefness)
    }

    #[cold]
    fn grow_index(&mut self) {
        let size = (self.index.len() * 4).max(Self::FIRST_INDEX);
        self.index.clear();
        self.index.resize(size, 0);
        for (id, term) in self.terms.iter().enumerate() {
            let mut at = term.hash as usize & (size - 1);
            while self.index[at] != 0 {
                at = (at + 1) & (size - 1);
            }
            self.index[at] = id as u32 + 1;
        }
    }
}
