//! A constructor for each family. `n` is always the length of an operand.

use crate::queries::transposed;
use crate::{BitRotate, Mask, MaskError, Subvector};

impl Mask {
    /// `lanes` lanes of poison.
    pub fn poison(n: usize, lanes: usize) -> Result<Self, MaskError> {
        Self::from_fn(n, lanes, |_| None)
    }

    /// The first operand: `0,1,2,3`.
    pub fn identity(n: usize) -> Result<Self, MaskError> {
        Self::resize(n, n)
    }

    /// The first operand, cut or padded with poison to `lanes` lanes: `0,1` or `0,1,2,3,-1,-1`.
    pub fn resize(n: usize, lanes: usize) -> Result<Self, MaskError> {
        Self::from_fn(n, lanes, |lane| (lane < n).then_some(lane))
    }

    /// Both operands, end to end: `0,1,2,3,4,5,6,7`.
    pub fn concat(n: usize) -> Result<Self, MaskError> {
        Self::from_fn(n, n.saturating_mul(2), Some)
    }

    /// Each lane in place, from the second operand where `takes_second` says so: `0,5,6,3`.
    pub fn select(
        n: usize,
        mut takes_second: impl FnMut(usize) -> bool,
    ) -> Result<Self, MaskError> {
        Self::from_fn(n, n, |lane| Some(if takes_second(lane) { n + lane } else { lane }))
    }

    /// The first operand backwards: `3,2,1,0`.
    pub fn reverse(n: usize) -> Result<Self, MaskError> {
        Self::from_fn(n, n, |lane| Some(n - 1 - lane))
    }

    /// `lanes` copies of the lane at `index`: `2,2,2,2`.
    pub fn splat(n: usize, index: usize, lanes: usize) -> Result<Self, MaskError> {
        Self::from_fn(n, lanes, |_| Some(index))
    }

    /// The even or the odd lanes of both operands in turn: `0,4,2,6` or `1,5,3,7`.
    pub fn transpose(n: usize, odd: bool) -> Result<Self, MaskError> {
        require(n.is_multiple_of(2), "a transpose needs an even number of lanes")?;
        Self::from_fn(n, n, |lane| Some(transposed(n, odd.into(), lane)))
    }

    /// A window of `n` lanes from `start` on: `1,2,3,4`.
    pub fn splice(n: usize, start: usize) -> Result<Self, MaskError> {
        require(start < n, "a splice must start in the first operand")?;
        Self::from_fn(n, n, |lane| Some(start + lane))
    }

    /// A part of the first operand: `2,3`.
    pub fn extract_subvector(n: usize, part: Subvector) -> Result<Self, MaskError> {
        part.require_within(n)?;
        Self::from_fn(n, part.lanes, |lane| Some(part.start + lane))
    }

    /// The first operand, with `part` replaced by the first lanes of the second: `0,4,5,3`.
    pub fn insert_subvector(n: usize, part: Subvector) -> Result<Self, MaskError> {
        part.require_within(n)?;
        let replaced = part.start..part.start + part.lanes;
        Self::from_fn(n, n, |lane| {
            Some(if replaced.contains(&lane) { n + lane - part.start } else { lane })
        })
    }

    /// Each lane of the first operand `factor` times: `0,0,1,1,2,2,3,3`.
    pub fn replication(n: usize, factor: usize) -> Result<Self, MaskError> {
        Self::from_fn(n, n.saturating_mul(factor), |lane| Some(lane / factor))
    }

    /// Permutations of the first operand, one after the other: `1,0,3,2,0,1,2,3`.
    pub fn one_use_single_source(n: usize, indices: &[usize]) -> Result<Self, MaskError> {
        let mask = Self::from_fn(n, indices.len(), |lane| Some(indices[lane]))?;
        require(mask.is_one_use_single_source(n), "each cluster must take every lane once")?;
        Ok(mask)
    }

    /// A lane from each run in turn; the runs have `run_lanes` lanes from `starts` on: `0,4,1,5`.
    pub fn interleave(n: usize, starts: &[usize], run_lanes: usize) -> Result<Self, MaskError> {
        Self::from_fn(n, starts.len().saturating_mul(run_lanes), |lane| {
            Some(starts[lane % starts.len()].saturating_add(lane / starts.len()))
        })
    }

    /// Lane `index` of every whole group of `factor` lanes in both operands: `1,3,5,7`.
    pub fn deinterleave(n: usize, factor: usize, index: usize) -> Result<Self, MaskError> {
        require(index < factor, "a de-interleave's index must be less than its factor")?;
        Self::from_fn(n, n.saturating_mul(2) / factor, |lane| Some(index + lane * factor))
    }

    /// Each group of the first operand rotated: `3,0,1,2`.
    pub fn bit_rotate(n: usize, rotate: BitRotate) -> Result<Self, MaskError> {
        require(rotate.places < rotate.group, "a rotation must be by less than a group")?;
        require(n.is_multiple_of(rotate.group), "a rotation's group must divide the length")?;
        Self::from_fn(n, n, |lane| Some(rotate.source_of(lane)))
    }
}

impl Subvector {
    fn require_within(self, n: usize) -> Result<(), MaskError> {
        let fits = self.start.checked_add(self.lanes).is_some_and(|end| end <= n);
        require(fits, "a subvector must lie within its vector")
    }
}

fn require(holds: bool, need: &'static str) -> Result<(), MaskError> {
    if holds { Ok(()) } else { Err(MaskError::Family(need)) }
}
