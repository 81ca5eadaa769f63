//! The mask type and its one invariant: every pick is in range.

use alloc::vec::Vec;

/// What one result lane of a shuffle holds: a lane of the two operands laid end to end, or poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pick(u16);

impl Pick {
    /// A lane whose value does not matter.
    pub const POISON: Self = Self(u16::MAX);

    /// Lane `index` of the two operands laid end to end.
    #[inline]
    pub const fn lane(index: usize) -> Self {
        // Saturating keeps a huge index out of range for every mask, so `Mask::new` rejects it.
        let largest = u16::MAX - 1;
        Self(if index < largest as usize { index as u16 } else { largest })
    }

    /// The chosen lane, or `None` for poison.
    #[inline]
    pub const fn index(self) -> Option<usize> {
        if self.is_poison() { None } else { Some(self.0 as usize) }
    }

    /// Whether the lane is poison.
    #[inline]
    pub const fn is_poison(self) -> bool {
        self.0 == Self::POISON.0
    }
}

impl From<Option<usize>> for Pick {
    #[inline]
    fn from(index: Option<usize>) -> Self {
        index.map_or(Self::POISON, Self::lane)
    }
}

/// Why some picks are not a mask.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MaskError {
    /// The operands or the result have no lanes, or too many.
    #[error("a vector has 1 to {most} lanes, not {0}", most = Mask::MAX_LANES)]
    Length(usize),
    /// A pick lies past the end of the second operand.
    #[error("mask lane {lane} is out of range: two operands of {source_lanes} lanes end at index {}", 2 * source_lanes - 1)]
    OutOfRange {
        /// The result lane that holds the pick.
        lane: usize,
        /// The length of each operand.
        source_lanes: usize,
    },
}

/// A shuffle of two operands of equal length: one [`Pick`] for each result lane.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mask {
    source_lanes: u16,
    picks: Vec<Pick>,
}

impl Mask {
    /// The most lanes that an operand or a result may have.
    pub const MAX_LANES: usize = 16_384;

    /// A mask over two operands of `source_lanes` lanes each.
    pub fn new(source_lanes: usize, picks: Vec<Pick>) -> Result<Self, MaskError> {
        for length in [source_lanes, picks.len()] {
            if !(1..=Self::MAX_LANES).contains(&length) {
                return Err(MaskError::Length(length));
            }
        }
        let out_of_range = |pick: &Pick| pick.index().is_some_and(|i| i >= 2 * source_lanes);
        match picks.iter().position(out_of_range) {
            Some(lane) => Err(MaskError::OutOfRange { lane, source_lanes }),
            None => Ok(Self { source_lanes: source_lanes as u16, picks }),
        }
    }

    /// The length of each operand.
    #[inline]
    pub fn source_lanes(&self) -> usize {
        self.source_lanes.into()
    }

    /// The length of the result.
    #[inline]
    pub fn lanes(&self) -> usize {
        self.picks.len()
    }

    /// One pick for each result lane.
    #[inline]
    pub fn picks(&self) -> &[Pick] {
        &self.picks
    }
}
