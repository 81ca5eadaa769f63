//! What one register should hold, in terms of at most four others.

use super::ledger::Score;
use crate::graph::{Id, positions};
use crate::model::{BLOCK, MAX_WIDTH};

/// One code for each byte of a register: `32 * source + position`, [`ZERO`] or [`ANY`].
pub(super) type Picks = [u8; MAX_WIDTH];
/// One bit for each byte of a register.
pub(super) type Bytes = u32;

pub(super) const ZERO: u8 = 254;
pub(super) const ANY: u8 = 255;
pub(super) const MAX_SOURCES: usize = 4;

pub(super) fn pick(source: usize, position: usize) -> u8 {
    (MAX_WIDTH * source + position) as u8
}

pub(super) fn source_of(pick: u8) -> usize {
    usize::from(pick) / MAX_WIDTH
}

pub(super) fn position_of(pick: u8) -> usize {
    usize::from(pick) % MAX_WIDTH
}

/// The bytes whose code passes a test.
#[inline]
pub(super) fn bytes_where(picks: &Picks, test: impl Fn(usize, u8) -> bool) -> Bytes {
    // One flag a byte, then eight flags at a time gathered by a multiplication: this vectorises.
    let flags: Picks = std::array::from_fn(|at| u8::from(test(at, picks[at])));
    let gather =
        |word: &[u8; 8]| u64::from_le_bytes(*word).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rfold(0, |set, word| set << 8 | gather(word) as Bytes)
}

/// A byte map. Its sources are distinct, all used, and in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    pub(super) picks: Picks,
    sources: [Id; MAX_SOURCES],
    count: u8,
}

impl Goal {
    /// The picks must use at most four distinct nodes of `sources`, which has at most seven.
    pub(super) fn new(picks: Picks, sources: &[Id]) -> Self {
        let used = picks.iter().fold(0_u8, |used, &pick| used | 1 << source_of(pick)) & 0x7f;
        let (mut kept, mut count) = ([0; MAX_SOURCES], 0);
        for id in positions(used).map(|slot| sources[slot]) {
            if !kept[..count].contains(&id) {
                kept[count] = id;
                count += 1;
            }
        }
        kept[..count].sort_unstable();
        let mut goal = Self { picks, sources: kept, count: count as u8 };
        for old in positions(used) {
            let new = kept.iter().position(|&id| id == sources[old]).unwrap_or(old);
            if new != old {
                let change = pick(old ^ new, 0);
                for (to, from) in goal.picks.iter_mut().zip(picks) {
                    *to ^= if from & !31 == pick(old, 0) { change } else { 0 };
                }
            }
        }
        goal
    }

    pub(super) fn sources(&self) -> &[Id] {
        &self.sources[..usize::from(self.count)]
    }

    /// The bytes that come from a source.
    pub(super) fn moved(&self) -> Bytes {
        bytes_where(&self.picks, |_, pick| pick < ZERO)
    }

    pub(super) fn zeros(&self) -> Bytes {
        bytes_where(&self.picks, |_, pick| pick == ZERO)
    }

    pub(super) fn taken_from(&self, source: usize) -> Bytes {
        bytes_where(&self.picks, |_, code| code & !31 == pick(source, 0))
    }

    /// The bytes that come from another position.
    pub(super) fn displaced(&self) -> Bytes {
        bytes_where(&self.picks, |at, pick| (pick < ZERO) & (pick & 31 != at as u8))
    }

    /// The bytes that come from the other block.
    pub(super) fn crossing(&self) -> Bytes {
        bytes_where(&self.picks, |at, pick| (pick < ZERO) & ((pick ^ at as u8) & BLOCK as u8 != 0))
    }

    /// The same goal with these bytes replaced by [`ZERO`] or [`ANY`].
    pub(super) fn without(&self, bytes: Bytes, filler: u8) -> Self {
        let mut picks = self.picks;
        positions(bytes).for_each(|at| picks[at] = filler);
        Self::new(picks, self.sources())
    }

    /// The same goal with these bytes taken from `helper`, which holds `content`. They must be in
    /// it, and they must be all that some source gives unless there are fewer than four.
    pub(super) fn through(&self, bytes: Bytes, helper: Id, content: &Picks) -> Self {
        // Of several copies of a byte, take the one in place, or else the first in the same block.
        let mut found = [[ANY; 256]; 2];
        for at in (0..MAX_WIDTH).rev() {
            found[at / BLOCK][usize::from(content[at])] = at as u8;
        }
        let mut picks = self.picks;
        for at in positions(bytes) {
            let (code, block) = (usize::from(picks[at]), at / BLOCK);
            let position = match found[block][code] {
                _ if content[at] == picks[at] => at,
                ANY => found[1 - block][code].into(),
                near => near.into(),
            };
            picks[at] = pick(MAX_SOURCES, position);
        }
        let [a, b, c, d] = self.sources;
        Self::new(picks, &[a, b, c, d, helper])
    }
}

/// What the search has learnt about a goal.
#[derive(Clone, Copy)]
pub(super) struct Knowledge {
    pub(super) best: Option<(Id, Score)>,
    /// No search could do better than `best`.
    pub(super) settled: bool,
    /// Nothing better than `best` and below this limit was found with this many levels.
    pub(super) searched: (u8, Score),
}
