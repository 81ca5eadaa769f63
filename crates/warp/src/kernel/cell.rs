//! One value of one thread.
//!
//! Undef and freeze make a kernel nondeterministic, and a finding must not rest on a guess. So a cell
//! says two things: what is [`Seen`] in one behaviour that the kernel really has, and the [`Doubt`]
//! that covers all its other behaviours. Faults come from the first alone. A difference needs the
//! first of the new kernel to lie outside the second of the old one.

use laneproof_ir::Lane;

/// What a value really is in the behaviour that a run follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seen {
    Bits(u64),
    /// Partly undef: each use can see either of these, and perhaps others.
    Varies(u64, u64),
    Undef,
    Poison,
}

impl Seen {
    pub(super) fn either(first: u64, second: u64) -> Self {
        if first == second { Self::Bits(first) } else { Self::Varies(first, second) }
    }

    /// Two values that a use can see; `None` for poison.
    pub(super) fn witnesses(self, width: u32) -> Option<[u64; 2]> {
        match self {
            Self::Bits(bits) => Some([bits; 2]),
            Self::Varies(first, second) => Some([first, second]),
            Self::Undef => Some([0, ones(width)]),
            Self::Poison => None,
        }
    }
}

/// The worst that a value might be in any behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    /// Always the bits that are seen.
    None,
    /// Perhaps other bits.
    Arbitrary,
    Undef,
    Poison,
}

/// Where a doubt began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// An argument that has only been moved about. Its position is the origin's place.
    Argument,
    Constant,
    InactiveLane,
    OutsideMembers,
    DivergentIndex,
    Operation,
    Attribute,
    Freeze,
    Float,
    Race,
}

impl Cause {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Argument => "an argument",
            Self::Constant => "an undef or poison constant",
            Self::InactiveLane => "a read of an inactive lane",
            Self::OutsideMembers => "a read of a lane outside the member mask",
            Self::DivergentIndex => "a lane index that is not uniform",
            Self::Operation => "a broken flag, or an amount or index out of range",
            Self::Attribute => "a broken range or nofpclass",
            Self::Freeze => "a freeze of undef or poison",
            Self::Float => "a NaN, a subnormal or fast-math flags",
            Self::Race => "a race between the stores of several lanes",
        }
    }
}

/// A cause, and the position of its block among those that the run has entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origin {
    pub(super) cause: Cause,
    pub(super) place: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub(super) seen: Seen,
    pub(super) doubt: Doubt,
    pub(super) origin: Option<Origin>,
}

impl Cell {
    pub(super) const ZERO: Self = Self::exactly(0);

    pub(super) const fn exactly(bits: u64) -> Self {
        Self { seen: Seen::Bits(bits), doubt: Doubt::None, origin: None }
    }

    pub(super) fn of(lane: Lane, origin: Origin) -> Self {
        let (seen, doubt) = match lane {
            Lane::Bits(bits) => return Self::exactly(bits as u64),
            Lane::Undef => (Seen::Undef, Doubt::Undef),
            Lane::Poison => (Seen::Poison, Doubt::Poison),
        };
        Self { seen, doubt, origin: Some(origin) }
    }

    /// The bits that are seen, unless they are undef or poison.
    pub(super) fn bits(self) -> Option<u64> {
        match self.seen {
            Seen::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// The bits, if every behaviour has them.
    pub(super) fn exact(self) -> Option<u64> {
        self.bits().filter(|_| self.doubt == Doubt::None)
    }

    /// Some bits that it can be taken for, when it steers a cross-lane operation.
    pub(super) fn some_bits(self) -> u64 {
        self.seen.witnesses(1).map_or(0, |[first, _]| first)
    }

    /// A lane that covers every behaviour.
    pub(super) fn bound(self) -> Lane {
        match self.exact() {
            Some(bits) => Lane::Bits(bits.into()),
            None if self.doubt == Doubt::Poison => Lane::Poison,
            None => Lane::Undef,
        }
    }

    /// The same, with at least this doubt.
    pub(super) fn doubted(self, doubt: Doubt, origin: Option<Origin>) -> Self {
        if doubt > self.doubt { Self { doubt, origin, ..self } } else { self }
    }

    /// The same, with the doubts of `others` too.
    pub(super) fn doubted_like(self, others: &[Self]) -> Self {
        others.iter().fold(self, |cell, other| cell.doubted(other.doubt, other.origin))
    }

    /// The same, having been picked by `selector`. Another choice might pick anything.
    pub(super) fn picked_by(self, selector: Self) -> Self {
        match selector.seen {
            Seen::Poison => selector,
            _ if selector.doubt == Doubt::None => self,
            _ => self.doubted(Doubt::Poison, selector.origin),
        }
    }
}

pub(super) const fn ones(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

pub(super) const fn signed(bits: u64, width: u32) -> i64 {
    ((bits << (64 - width)) as i64) >> (64 - width)
}

/// A little-endian bitcast. A new lane is poison if it overlaps a poison lane.
pub(super) fn regroup(from: &[Cell], from_width: u32, to: &mut [Cell], to_width: u32) {
    let (old, new) = (from_width as usize, to_width as usize);
    for (index, cell) in to.iter_mut().enumerate() {
        let start = index * new;
        let parts = &from[start / old..=(start + new - 1) / old];
        let joined = parts.iter().rev().try_fold([0_u128; 2], |high, part| {
            let low = part.seen.witnesses(from_width)?;
            // At most 64 bits are wanted, from within the first 128.
            Some([0, 1].map(|it| high[it] << old | u128::from(low[it])))
        });
        let field = |bits: u128| (bits >> (start % old)) as u64 & ones(to_width);
        let seen = match joined {
            None => Seen::Poison,
            Some(_) if parts.iter().all(|part| part.seen == Seen::Undef) => Seen::Undef,
            Some([first, second]) => Seen::either(field(first), field(second)),
        };
        *cell = Cell { seen, ..Cell::ZERO }.doubted_like(parts);
    }
}
