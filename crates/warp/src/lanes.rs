//! Warps and sets of their lanes.

use std::fmt;

use crate::WarpError;

/// The number of lanes in a warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WarpSize {
    /// NVIDIA's warps, and the default from AMD's GFX10 on.
    Lanes32,
    /// AMD's wide wavefronts.
    Lanes64,
}

impl WarpSize {
    /// The warp of this many lanes.
    pub fn new(lanes: usize) -> Result<Self, WarpError> {
        match lanes {
            32 => Ok(Self::Lanes32),
            64 => Ok(Self::Lanes64),
            _ => Err(WarpError::Size(lanes)),
        }
    }

    /// 32 or 64.
    pub const fn lanes(self) -> usize {
        match self {
            Self::Lanes32 => 32,
            Self::Lanes64 => 64,
        }
    }

    pub(crate) const fn all(self) -> LaneSet {
        LaneSet(u64::MAX >> (64 - self.lanes()))
    }

    /// Every width that a shuffle can have, the widest first.
    pub(crate) fn widths(self) -> impl Iterator<Item = usize> {
        (0..=self.lanes().ilog2()).rev().map(|power| 1 << power)
    }
}

/// Some lanes of a warp; bit `i` is lane `i`. It prints as ranges: `lanes 0, 2 and 8 to 31`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LaneSet(pub u64);

impl LaneSet {
    /// Whether `lane` is one of them.
    pub const fn contains(self, lane: usize) -> bool {
        lane < 64 && self.0 >> lane & 1 == 1
    }

    /// The lanes, the lowest first.
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lane = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(lane)
        })
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    pub(crate) fn filter(self, mut keep: impl FnMut(usize) -> bool) -> Self {
        Self(self.iter().filter(|&lane| keep(lane)).fold(0, |set, lane| set | 1 << lane))
    }
}

impl fmt::Display for LaneSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        for first in self.iter().filter(|&lane| lane == 0 || !self.contains(lane - 1)) {
            match (self.0 >> first).trailing_ones() as usize {
                length @ ..=2 => parts.extend((first..first + length).map(|it| it.to_string())),
                length => parts.push(format!("{first} to {}", first + length - 1)),
            }
        }
        let noun = if self.0.count_ones() == 1 { "lane" } else { "lanes" };
        match parts.split_last() {
            None => f.write_str("no lane"),
            Some((only, [])) => write!(f, "{noun} {only}"),
            Some((last, others)) => write!(f, "{noun} {} and {last}", others.join(", ")),
        }
    }
}

/// A list of lane numbers.
impl serde::Serialize for LaneSet {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
