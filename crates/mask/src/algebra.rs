//! Masks made from masks, and masks applied to lanes.

use alloc::vec::Vec;

use crate::{Mask, MaskError, Pick};

impl Mask {
    /// The shuffle of `first` and `second`; `None` is a poison lane.
    pub fn apply<T: Clone>(&self, first: &[T], second: &[T]) -> Result<Vec<Option<T>>, MaskError> {
        let n = self.source_lanes();
        expect_length(n, first.len())?;
        expect_length(n, second.len())?;
        let lane = |index: usize| if index < n { &first[index] } else { &second[index - n] };
        Ok(self.picks().iter().map(|pick| pick.index().map(lane).cloned()).collect())
    }

    /// The mask that gives the same result when the operands are swapped.
    #[must_use]
    pub fn commuted(&self) -> Self {
        let n = self.source_lanes();
        self.map_indices(|index| if index < n { index + n } else { index - n })
    }

    /// The mask that gives the same result from the first operand alone, when both are equal.
    #[must_use]
    pub fn on_first_operand(&self) -> Self {
        let n = self.source_lanes();
        self.map_indices(|index| if index < n { index } else { index - n })
    }

    /// The one mask that does `self(first(a, b), second(a, b))`.
    pub fn compose(&self, first: &Self, second: &Self) -> Result<Self, MaskError> {
        expect_length(first.source_lanes(), second.source_lanes())?;
        let picks = self.apply(first.picks(), second.picks())?;
        let picks = picks.into_iter().map(|pick| pick.unwrap_or(Pick::POISON)).collect();
        Self::new(first.source_lanes(), picks)
    }

    /// The same movement of bits with each lane split into `factor` lanes.
    pub fn narrowed(&self, factor: usize) -> Result<Self, MaskError> {
        let source_lanes = self.source_lanes().saturating_mul(factor);
        Self::from_fn(source_lanes, self.lanes().saturating_mul(factor), |lane| {
            Some(self.picks()[lane / factor].index()? * factor + lane % factor)
        })
    }

    /// The same movement of bits with each `factor` lanes joined into one, if they move together.
    ///
    /// A wide lane is poison only if all its parts are, so the result may be better defined.
    pub fn widened(&self, factor: usize) -> Option<Self> {
        if !self.lanes().is_multiple_of(factor) || !self.source_lanes().is_multiple_of(factor) {
            return None;
        }
        let picks = self.picks().chunks_exact(factor).map(joined).collect::<Option<_>>()?;
        Self::new(self.source_lanes() / factor, picks).ok()
    }
}

/// The wide pick of which `parts` are the pieces, in order.
fn joined(parts: &[Pick]) -> Option<Pick> {
    let mut wide = None;
    for (place, part) in parts.iter().enumerate() {
        let Some(index) = part.index() else { continue };
        if index != *wide.get_or_insert(index / parts.len()) * parts.len() + place {
            return None;
        }
    }
    Some(wide.into())
}

fn expect_length(expected: usize, found: usize) -> Result<(), MaskError> {
    if expected == found { Ok(()) } else { Err(MaskError::OperandLength { expected, found }) }
}
