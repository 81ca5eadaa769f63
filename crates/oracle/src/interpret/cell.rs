//! One lane during a run.

use std::slice::{ChunksExact, ChunksExactMut};

use laneproof_ir::{ByteOrder, Element, Lane};

use crate::float;
use crate::known::Known;
use crate::movement::{Packing, pieces};
use crate::scalar::ones;
use crate::vector::PlainLane;

/// What a lane holds. In a run over every choice it is at least all that the lane can hold. In a run
/// of one choice it is exact, unless it is opaque.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) known: Known,
    /// Where the values are listed, if they are few and `known` admits others too.
    pub(super) list: List,
    pub(crate) poison: bool,
    /// Whether each use chooses the unknown bits afresh. Otherwise they are frozen.
    pub(crate) undef: bool,
    /// Whether the oracle does not know the value: fast-math flags, a dispute between releases or
    /// the address of a local leave it open. Such a lane is not compared.
    pub(crate) opaque: bool,
    /// If it is not zero, the value is a NaN, with some of this many low bits set.
    pub(super) nan_fraction: u8,
    /// For a pointer and its bytes.
    pub(super) provenance: Provenance,
    /// In a run of threads, the number of its origin. It goes where the cell is moved.
    pub(super) origin: u16,
}

pub(super) const ZERO: Cell = Cell::defined(0);

/// What a pointer is based on. Zero is nothing in particular: its address then decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Provenance(pub(super) u32);

impl Provenance {
    pub(super) const NONE: Self = Self(0);
}

/// A stretch of a run's pool of listed values. An empty one that starts past zero follows the least
/// and the greatest bits of an estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(Rust, packed(2))]
pub(super) struct List {
    pub(super) start: u32,
    pub(super) len: u16,
}

impl Cell {
    pub(crate) const POISON: Self = Self { poison: true, ..Self::defined(0) };

    #[inline]
    pub(crate) const fn defined(bits: u128) -> Self {
        Self::fixed(Known::exactly(bits))
    }

    #[inline]
    pub(super) const fn fixed(known: Known) -> Self {
        Self {
            known,
            list: List { start: 0, len: 0 },
            poison: false,
            undef: false,
            opaque: false,
            nan_fraction: 0,
            provenance: Provenance::NONE,
            origin: 0,
        }
    }

    #[inline]
    pub(super) const fn pointer(address: u64, provenance: Provenance) -> Self {
        Self { provenance, ..Self::defined(address as u128) }
    }

    /// Any quiet NaN, or any NaN at all.
    pub(super) fn nan(element: Element, may_signal: bool) -> Self {
        let bits =
            float::infinity(element) | if may_signal { 0 } else { float::quiet_bit(element) };
        let nan_fraction = float::format(element).fraction_bits() as u8;
        Self { nan_fraction, ..Self::fixed(Known { bits, unknown: element.all_ones() & !bits }) }
    }

    /// The poison that some of these operands hold. It is opaque unless one of them is surely poison.
    #[inline]
    pub(super) fn poison_from<'a>(operands: impl IntoIterator<Item = &'a Self>) -> Self {
        Self { opaque: operands.into_iter().all(|it| it.opaque || !it.poison), ..Self::POISON }
    }

    /// Whether its known bits admit a value.
    #[inline]
    pub(crate) fn may_be(&self, value: u128) -> bool {
        self.known.contains(value)
            && (self.nan_fraction == 0 || value & ones(self.nan_fraction.into()) != 0)
    }

    /// Whether it stands for the NaNs that arithmetic can give.
    pub(crate) fn is_nan(&self) -> bool {
        self.nan_fraction != 0
    }

    #[inline]
    pub(super) const fn undef(width: u32) -> Self {
        Self { undef: true, ..Self::fixed(Known::any(width)) }
    }

    pub(crate) const fn opaque(width: u32) -> Self {
        Self { opaque: true, ..Self::fixed(Known::any(width)) }
    }

    #[inline]
    pub(crate) fn of(lane: Lane, width: u32) -> Self {
        match lane {
            Lane::Bits(bits) => Self::defined(bits & ones(width)),
            Lane::Undef => Self::undef(width),
            Lane::Poison => Self::POISON,
        }
    }

    /// The cell of a lane that is not boxed.
    #[inline]
    pub(super) fn of_plain(lane: PlainLane) -> Self {
        Self { poison: lane.is_poison(), ..Self::pointer(lane.bits, Provenance(lane.provenance())) }
    }

    /// The plain lane that says all that it does, if there is one.
    #[inline]
    pub(super) fn plain(&self) -> Option<PlainLane> {
        let is_bare = !(self.undef || self.opaque || self.list != List::default() || self.is_nan())
            && self.known.unknown == 0
            && self.origin == 0;
        let bits = u64::try_from(self.known.bits).ok().filter(|_| is_bare)?;
        match self.poison {
            true => (bits == 0 && self.provenance == Provenance::NONE).then_some(PlainLane::POISON),
            false => Some(PlainLane::based_on(self.provenance.0, bits)),
        }
    }

    /// Whether it holds one value and nothing else.
    #[inline]
    pub(crate) fn is_defined(&self) -> bool {
        self.known.unknown == 0 && !self.poison
    }

    /// Whether it holds fewer values than its known bits admit.
    pub(crate) fn is_listed(&self) -> bool {
        self.list.len > 0
    }

    /// Whether it bounds what fast-math flags leave open.
    pub(super) fn is_estimate(&self) -> bool {
        self.list.len == 0 && self.list.start > 0
    }

    /// The same values, with unknown bits that are undef or opaque if those of an operand are.
    pub(super) fn derived_from(self, operands: &[Self]) -> Self {
        let is_open = self.known.unknown != 0;
        let undef = is_open && (self.undef || operands.iter().any(|it| it.undef));
        let opaque = is_open && (self.opaque || operands.iter().any(|it| it.opaque));
        Self { undef, opaque, ..self }
    }

    /// The nearest [`Lane`]: undef stands for any lane with more than one value.
    pub(crate) fn lane(&self) -> Lane {
        match self.known {
            _ if self.poison => Lane::Poison,
            Known { bits, unknown: 0 } => Lane::Bits(bits),
            _ => Lane::Undef,
        }
    }
}

/// A bitcast. A new lane is poison if it overlaps a poison lane, and lanes past the old bits stay
/// as they are.
pub(crate) fn regroup(
    from: &[Cell],
    from_width: u32,
    to: &mut [Cell],
    to_width: u32,
    order: ByteOrder,
) {
    if from_width == to_width && from.len() == to.len() {
        return to.copy_from_slice(from);
    }
    let old = Packing { lanes: from.len(), width: from_width };
    let new = Packing { lanes: to.len(), width: to_width };
    if from.iter().all(Cell::is_defined) {
        let (wide, narrow) = (from_width.max(to_width), from_width.min(to_width));
        if from.len() * from_width as usize == to.len() * to_width as usize
            && wide.is_multiple_of(narrow)
        {
            let parts = (wide / narrow) as usize;
            return match from_width == narrow {
                true => join(from.chunks_exact(parts), to, narrow, order),
                false => split(from, to.chunks_exact_mut(parts), narrow, order),
            };
        }
        let mut bits = 0;
        for piece in pieces(old, new, order) {
            let part = &from[piece.from_lane];
            bits |= part.known.bits >> piece.from_bit << piece.to_bit;
            if piece.to_bit + piece.width == to_width {
                let lane = Cell::defined(std::mem::take(&mut bits) & ones(to_width));
                to[piece.to_lane] = Cell { provenance: part.provenance, ..lane };
            }
        }
        return;
    }
    let (mut lane, mut is_surely_poison) = (Cell::defined(0), false);
    for piece in pieces(old, new, order) {
        let part = &from[piece.from_lane];
        let place = |bits: u128| (bits >> piece.from_bit & ones(piece.width)) << piece.to_bit;
        lane.known.bits |= place(part.known.bits);
        lane.poison |= part.poison;
        is_surely_poison |= part.poison && !part.opaque;
        lane.provenance = part.provenance;
        lane.origin = if part.is_defined() { lane.origin } else { part.origin };
        if part.known.unknown != 0 && place(part.known.unknown) != 0 {
            lane.known.unknown |= place(part.known.unknown);
            lane.undef |= part.undef;
            lane.opaque |= part.opaque;
        }
        if piece.to_bit + piece.width == to_width {
            to[piece.to_lane] = if lane.poison {
                Cell { opaque: !is_surely_poison, origin: lane.origin, ..Cell::POISON }
            } else {
                lane
            };
            (lane, is_surely_poison) = (Cell::defined(0), false);
        }
    }
}

/// Makes each lane from defined parts of `width` bits, as nearly every load and bitcast does.
#[inline]
fn join(from: ChunksExact<'_, Cell>, to: &mut [Cell], width: u32, order: ByteOrder) {
    // A part has 64 bits at most, and a shift that is known to be below 64 is cheap.
    let append = |high: u128, part: &Cell| high << 1 << ((width - 1) % 64) | part.known.bits;
    for (lane, parts) in to.iter_mut().zip(from) {
        let (bits, top) = match order {
            ByteOrder::Little => (parts.iter().rfold(0, append), &parts[parts.len() - 1]),
            ByteOrder::Big => (parts.iter().fold(0, append), &parts[0]),
        };
        *lane = Cell { provenance: top.provenance, ..Cell::defined(bits) };
    }
}

/// The reverse of [`join`].
#[inline]
fn split(from: &[Cell], to: ChunksExactMut<'_, Cell>, width: u32, order: ByteOrder) {
    let mask = ones(width) as u64;
    for (lane, parts) in from.iter().zip(to) {
        let mut bits = lane.known.bits;
        let take = |part: &mut Cell| {
            *part =
                Cell { provenance: lane.provenance, ..Cell::defined((bits as u64 & mask).into()) };
            bits = bits >> 1 >> ((width - 1) % 64);
        };
        match order {
            ByteOrder::Little => parts.iter_mut().for_each(take),
            ByteOrder::Big => parts.iter_mut().rev().for_each(take),
        }
    }
}
