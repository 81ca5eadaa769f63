//! Which family a mask belongs to.
//!
//! A poison lane fits any pattern, except in a transpose. A mask of nothing but poison reads no
//! operand, so it fails every query that asks for "exactly one" or "both".

use alloc::vec;
use alloc::vec::Vec;

use crate::Mask;

/// A run of lanes within a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subvector {
    /// Its first lane.
    pub start: usize,
    /// Its length.
    pub lanes: usize,
}

/// A rotation of each group of neighbouring lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitRotate {
    /// The lanes in a group.
    pub group: usize,
    /// How many places each lane moves towards the group's last lane. In little-endian order that
    /// rotates the group left by `places` times the lane's width.
    pub places: usize,
}

impl Mask {
    /// Whether any lane comes from the first operand, and whether any comes from the second.
    #[inline]
    pub fn used_operands(&self) -> [bool; 2] {
        let n = self.source_lanes();
        self.defined().fold([false; 2], |[first, second], (_, index)| {
            [first | (index < n), second | (index >= n)]
        })
    }

    /// Whether every lane is poison.
    #[inline]
    pub fn is_all_poison(&self) -> bool {
        self.defined().next().is_none()
    }

    /// Whether the result and the operands differ in length.
    #[inline]
    pub fn changes_length(&self) -> bool {
        self.lanes() != self.source_lanes()
    }

    /// Whether the result is longer than the operands.
    #[inline]
    pub fn increases_length(&self) -> bool {
        self.lanes() > self.source_lanes()
    }

    /// Whether it keeps the length and reads exactly one operand: `3,0,-1,3`.
    pub fn is_single_source(&self) -> bool {
        !self.changes_length() && self.reads_one_operand()
    }

    /// Whether it copies one operand: `4,-1,6,7`.
    pub fn is_identity(&self) -> bool {
        !self.changes_length() && self.takes_from_one_operand(|lane| lane)
    }

    /// Whether it lengthens one operand with poison: `0,1,-1,-1` of two lanes.
    pub fn is_identity_with_padding(&self) -> bool {
        self.increases_length() && self.takes_from_one_operand(|lane| lane)
    }

    /// Whether it takes the first lanes of one operand: `0,1` of four lanes.
    pub fn is_identity_with_extract(&self) -> bool {
        self.lanes() < self.source_lanes() && self.takes_from_one_operand(|lane| lane)
    }

    /// Whether it lays the operands end to end: `0,1,2,3` of two lanes.
    pub fn is_concat(&self) -> bool {
        self.lanes() == 2 * self.source_lanes() && self.run_start() == Some(0)
    }

    /// Whether it reads both operands and no lane changes place: `0,5,6,3`.
    pub fn is_select(&self) -> bool {
        !self.changes_length()
            && self.defined().all(|(lane, index)| self.lane_in_operand(index) == lane)
            && self.used_operands() == [true; 2]
    }

    /// Whether it reverses one operand of at least two lanes: `3,2,1,0`.
    pub fn is_reverse(&self) -> bool {
        let last = self.lanes() - 1;
        !self.changes_length() && last > 0 && self.takes_from_one_operand(|lane| last - lane)
    }

    /// Whether it keeps the length and repeats lane 0 of one operand: `0,0,-1,0`.
    pub fn is_zero_element_splat(&self) -> bool {
        !self.changes_length() && self.takes_from_one_operand(|_| 0)
    }

    /// Whether it is AArch64's `trn1` or `trn2`, `0,4,2,6` or `1,5,3,7`: without poison, and of a
    /// length that is a power of two.
    pub fn is_transpose(&self) -> bool {
        let n = self.source_lanes();
        let takes = |parity| {
            let mut picks = self.picks().iter().enumerate();
            picks.all(|(lane, pick)| pick.index() == Some(transposed(n, parity, lane)))
        };
        !self.changes_length() && n > 1 && n.is_power_of_two() && (takes(0) || takes(1))
    }

    /// Where in the first operand a window of unchanged length starts: 1 for `1,2,3,4`.
    pub fn as_splice(&self) -> Option<usize> {
        self.run_start().filter(|&start| !self.changes_length() && start < self.source_lanes())
    }

    /// Where in its one operand a shorter run of lanes starts: 2 for `6,7` of four lanes.
    pub fn as_extract_subvector(&self) -> Option<usize> {
        self.extraction_start(self.defined())
    }

    /// Where the first lanes of one operand lie, when the lanes around them are those of the other
    /// operand in place: two lanes at 1 for `0,4,5,3`. The result is at least as long as the operands.
    pub fn as_insert_subvector(&self) -> Option<Subvector> {
        self.insertion(|place, index| self.lane_in_operand(index) == place)
    }

    /// How many times it repeats each lane of the first operand: 3 for `0,0,0,1,1,1` of two lanes.
    pub fn as_replication(&self) -> Option<usize> {
        let factor = self.lanes() / self.source_lanes();
        let repeats = self.lanes().is_multiple_of(self.source_lanes())
            && self.defined().all(|(lane, index)| index == lane / factor);
        repeats.then_some(factor)
    }

    /// Whether each `cluster` lanes in turn are all poison, or a permutation of `0..cluster`:
    /// `1,0,0,1` for clusters of two.
    pub fn is_one_use_single_source(&self, cluster: usize) -> bool {
        if !self.lanes().is_multiple_of(cluster) {
            return false;
        }
        let mut seen = vec![false; cluster];
        self.picks().chunks_exact(cluster).all(|picks| {
            seen.fill(false);
            let mut is_new =
                |index| seen.get_mut(index).is_some_and(|it| !core::mem::replace(it, true));
            picks.iter().all(|pick| pick.is_poison())
                || picks.iter().all(|pick| pick.index().is_some_and(&mut is_new))
        })
    }

    /// Where each of `factor` interleaved runs starts, counting over both operands: `[0, 4]` for
    /// `0,4,1,5`. The length of a run is a power of two, and a run of poison starts at 0.
    pub fn as_interleave(&self, factor: usize) -> Option<Vec<usize>> {
        if !self.lanes().is_multiple_of(factor) || !(self.lanes() / factor).is_power_of_two() {
            return None;
        }
        let start_of = |run: usize| {
            let picks = self.picks()[run..].iter().step_by(factor).enumerate();
            let mut defined =
                picks.filter_map(|(step, pick)| Some((step, pick.index()?))).peekable();
            let start = if defined.peek().is_some() { common_offset(defined)? } else { 0 };
            (start + self.lanes() / factor <= 2 * self.source_lanes()).then_some(start)
        };
        (0..factor).map(start_of).collect()
    }

    /// Which lane of every `factor` it takes: 1 for `1,3,5,7` and a factor of two.
    pub fn as_deinterleave(&self, factor: usize) -> Option<usize> {
        let strided = self.defined().map(|(lane, index)| (lane.saturating_mul(factor), index));
        let first = if self.is_all_poison() { 0 } else { common_offset(strided)? };
        (first < factor).then_some(first)
    }

    /// The rotation, within groups of the first operand, that it is: one place in groups of four
    /// for `3,0,1,2`. Groups are the smallest that fit of 2, 4, 8, ... up to `largest_group` lanes.
    pub fn as_bit_rotate(&self, largest_group: usize) -> Option<BitRotate> {
        let (first_lane, first_index) = self.defined().next().filter(|_| !self.changes_length())?;
        core::iter::successors(Some(2), |group| Some(2 * group))
            .take_while(|&group| group <= largest_group && self.lanes().is_multiple_of(group))
            .map(|group| BitRotate { group, places: first_lane.wrapping_sub(first_index) % group })
            .find(|rotate| self.defined().all(|(lane, index)| index == rotate.source_of(lane)))
    }

    /// The start of the extracted run, judged by these of the defined picks.
    pub(crate) fn extraction_start(
        &self,
        picks: impl Iterator<Item = (usize, usize)>,
    ) -> Option<usize> {
        if self.lanes() >= self.source_lanes() || !self.reads_one_operand() {
            return None;
        }
        common_offset(picks.map(|(lane, index)| (lane, self.lane_in_operand(index))))
            .filter(|start| start + self.lanes() <= self.source_lanes())
    }

    /// The inserted run, where `belongs(place, index)` judges each of its picks.
    pub(crate) fn insertion(&self, belongs: impl Fn(usize, usize) -> bool) -> Option<Subvector> {
        let n = self.source_lanes();
        if self.lanes() < n || self.used_operands() != [true; 2] {
            return None;
        }
        [(0, n), (n, 0)].into_iter().find_map(|(base, inserted)| {
            let is_inserted = |&(_, index): &(usize, usize)| (index < n) == (inserted == 0);
            let start = self.defined().find(is_inserted)?.0;
            let last = self.defined().rfind(is_inserted)?.0;
            let fits = self.defined().all(|pick @ (lane, index)| {
                if (start..=last).contains(&lane) {
                    is_inserted(&pick) && belongs(lane - start, index)
                } else {
                    index == base + lane
                }
            });
            fits.then_some(Subvector { start, lanes: last + 1 - start })
        })
    }

    pub(crate) fn lane_in_operand(&self, index: usize) -> usize {
        index.checked_sub(self.source_lanes()).unwrap_or(index)
    }

    fn reads_one_operand(&self) -> bool {
        let [first, second] = self.used_operands();
        first != second
    }

    fn takes_from_one_operand(&self, source_of: impl Fn(usize) -> usize) -> bool {
        self.defined().all(|(lane, index)| self.lane_in_operand(index) == source_of(lane))
            && self.reads_one_operand()
    }

    /// The index that lane 0 takes, if the indices count upwards.
    fn run_start(&self) -> Option<usize> {
        common_offset(self.defined())
    }
}

impl BitRotate {
    /// The lane that moves to `lane`.
    pub(crate) fn source_of(self, lane: usize) -> usize {
        let place = lane % self.group;
        lane - place + (place + self.group - self.places) % self.group
    }
}

/// The index that `lane` takes in a transpose of the even (0) or odd (1) lanes.
pub(crate) fn transposed(source_lanes: usize, parity: usize, lane: usize) -> usize {
    (lane & !1) + parity + (lane & 1) * source_lanes
}

/// The one amount by which each index exceeds its position, if there are any.
fn common_offset(mut picks: impl Iterator<Item = (usize, usize)>) -> Option<usize> {
    let offset_of = |(position, index): (usize, usize)| index.checked_sub(position);
    let offset = offset_of(picks.next()?)?;
    picks.all(|pick| offset_of(pick) == Some(offset)).then_some(offset)
}
