//! The mask type and its one invariant: every pick is in range.

use alloc::string::String;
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
    /// A word of a mask's text is not a pick.
    #[error("mask lane {lane} is {word:?}, not an index, -1 or poison")]
    Syntax {
        /// The result lane that the word stands for.
        lane: usize,
        /// The start of the word.
        word: String,
    },
    /// An operand is not as long as the mask needs.
    #[error("expected an operand of {expected} lanes, found {found}")]
    OperandLength {
        /// The length that is needed.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// A family has no mask with these parameters; the text says what it needs.
    #[error("{0}")]
    Family(&'static str),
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

    /// A mask over two operands of `source_lanes` lanes each. This is the check for valid operands.
    pub fn new(source_lanes: usize, picks: Vec<Pick>) -> Result<Self, MaskError> {
        check_lengths(source_lanes, picks.len())?;
        let out_of_range = |pick: &Pick| pick.index().is_some_and(|i| i >= 2 * source_lanes);
        match picks.iter().position(out_of_range) {
            Some(lane) => Err(MaskError::OutOfRange { lane, source_lanes }),
            None => Ok(Self { source_lanes: source_lanes as u16, picks }),
        }
    }

    /// A mask of `lanes` lanes, in which lane `i` takes `index(i)`; `None` is poison.
    #[inline]
    pub fn from_fn(
        source_lanes: usize,
        lanes: usize,
        index: impl FnMut(usize) -> Option<usize>,
    ) -> Result<Self, MaskError> {
        check_lengths(source_lanes, lanes)?;
        Self::new(source_lanes, (0..lanes).map(index).map(Pick::from).collect())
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

    /// Each result lane that is not poison, with the index that it takes.
    #[inline]
    pub fn defined(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> + Clone {
        self.picks.iter().enumerate().filter_map(|(lane, pick)| Some((lane, pick.index()?)))
    }

    /// The same lanes with other indices, which `replace` must keep in range.
    pub(crate) fn map_indices(&self, replace: impl Fn(usize) -> usize) -> Self {
        let picks = self.picks.iter().map(|pick| pick.index().map(&replace).into()).collect();
        Self { source_lanes: self.source_lanes, picks }
    }
}

fn check_lengths(source_lanes: usize, lanes: usize) -> Result<(), MaskError> {
    let is_bad = |length: &usize| !(1..=Mask::MAX_LANES).contains(length);
    [source_lanes, lanes].into_iter().find(is_bad).map_or(Ok(()), |bad| Err(MaskError::Length(bad)))
}
