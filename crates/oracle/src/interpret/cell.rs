//! One lane during a run.

use laneproof_ir::{ByteOrder, Lane};

use crate::known::Known;
use crate::movement::{Packing, pieces};
use crate::scalar::ones;

/// What a lane holds. In a run over every choice it is at least all that the lane can hold. In a run
/// of one choice it is exact, unless it is opaque.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    pub(crate) known: Known,
    /// Where the values are listed, if they are few and `known` admits others too.
    pub(super) list: List,
    pub(crate) poison: bool,
    /// Whether each use chooses the unknown bits afresh. Otherwise they are frozen.
    pub(crate) undef: bool,
    /// Whether the value comes from floating-point arithmetic, which is not interpreted.
    pub(crate) opaque: bool,
}

/// A stretch of a run's pool of listed values.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct List {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Cell {
    pub(crate) const POISON: Self = Self { poison: true, ..Self::defined(0) };

    #[inline]
    pub(crate) const fn defined(bits: u128) -> Self {
        Self::fixed(Known::exactly(bits))
    }

    #[inline]
    pub(super) const fn fixed(known: Known) -> Self {
        Self { known, list: List { start: 0, len: 0 }, poison: false, undef: false, opaque: false }
    }

    #[inline]
    pub(super) const fn undef(width: u32) -> Self {
        Self { undef: true, ..Self::fixed(Known::any(width)) }
    }

    pub(super) const fn opaque(width: u32) -> Self {
        Self { opaque: true, ..Self::fixed(Known::any(width)) }
    }

    #[inline]
    pub(super) fn of(lane: Lane, width: u32) -> Self {
        match lane {
            Lane::Bits(bits) => Self::defined(bits & ones(width)),
            Lane::Undef => Self::undef(width),
            Lane::Poison => Self::POISON,
        }
    }

    /// Whether it holds one value and nothing else.
    #[inline]
    pub(super) fn is_defined(&self) -> bool {
        self.known.unknown == 0 && !self.poison
    }

    /// Whether it holds fewer values than its known bits admit.
    pub(crate) fn is_listed(&self) -> bool {
        self.list.len > 0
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
        let mut bits = 0;
        for piece in pieces(old, new, order) {
            bits |= from[piece.from_lane].known.bits >> piece.from_bit << piece.to_bit;
            if piece.to_bit + piece.width == to_width {
                to[piece.to_lane] = Cell::defined(std::mem::take(&mut bits) & ones(to_width));
            }
        }
        return;
    }
    let mut lane = Cell::defined(0);
    for piece in pieces(old, new, order) {
        let part = &from[piece.from_lane];
        let place = |bits: u128| (bits >> piece.from_bit & ones(piece.width)) << piece.to_bit;
        lane.known.bits |= place(part.known.bits);
        lane.poison |= part.poison;
        if part.known.unknown != 0 && place(part.known.unknown) != 0 {
            lane.known.unknown |= place(part.known.unknown);
            lane.undef |= part.undef;
            lane.opaque |= part.opaque;
        }
        if piece.to_bit + piece.width == to_width {
            to[piece.to_lane] = if lane.poison { Cell::POISON } else { lane };
            lane = Cell::defined(0);
        }
    }
}
