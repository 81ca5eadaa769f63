//! What a warp shuffle means, in terms of segments and positions rather than any machine's bits.

use laneproof_ir::Mask;

use crate::{LaneSet, WarpError, WarpSize};

/// How a lane's operand names the lane that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The position in its own segment, modulo the width.
    Idx,
    /// That many lanes lower, or itself if that leaves its segment.
    Up,
    /// That many lanes higher, or itself if that leaves its segment.
    Down,
    /// Its own number with those bits flipped, or itself if that is in a later segment.
    Xor,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Self; 4] = [Self::Idx, Self::Up, Self::Down, Self::Xor];

    /// The word for it in PTX and in NVVM's intrinsics.
    pub const fn ptx_name(self) -> &'static str {
        match self {
            Self::Idx => "idx",
            Self::Up => "up",
            Self::Down => "down",
            Self::Xor => "bfly",
        }
    }
}

/// What an active lane passes to a shuffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    /// The bits that it offers.
    pub value: u64,
    /// The index, distance or bits to flip.
    pub operand: u32,
}

/// A shuffle across a warp that is cut into segments of equal width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shuffle {
    pub(crate) size: WarpSize,
    pub(crate) mode: Mode,
    pub(crate) width: usize,
}

impl Shuffle {
    /// The shuffle, if `width` is a power of two no larger than the warp.
    pub fn new(size: WarpSize, mode: Mode, width: usize) -> Result<Self, WarpError> {
        if width.is_power_of_two() && width <= size.lanes() {
            Ok(Self { size, mode, width })
        } else {
            Err(WarpError::Width { width, lanes: size.lanes() })
        }
    }

    pub(crate) fn source(self, lane: usize, operand: u32) -> usize {
        let (width, operand) = (self.width, operand as usize);
        let (segment, position) = (lane / width, lane % width);
        match self.mode {
            Mode::Idx => segment * width + operand % width,
            Mode::Up if operand <= position => lane - operand,
            Mode::Down if operand < width - position => lane + operand,
            Mode::Xor if (lane ^ operand) / width <= segment => lane ^ operand,
            _ => lane,
        }
    }

    /// The `shufflevector` mask that it is when all lanes are active and pass the same operand.
    pub fn mask(self, operand: u32) -> Mask {
        let lanes = self.size.lanes();
        Mask::from_fn(lanes, lanes, |lane| Some(self.source(lane, operand)))
            .expect("a lane reads a lane of its warp")
    }

    /// What each lane gets. `threads` has `None` for an inactive lane, and the result has `None` for
    /// such a lane and for one that reads it, which gets an undefined value.
    pub fn run(
        self,
        members: LaneSet,
        threads: &[Option<Thread>],
    ) -> Result<Vec<Option<u64>>, WarpError> {
        self.check_threads(threads)?;
        let outside = self.size.all().filter(|it| threads[it].is_some() && !members.contains(it));
        if !outside.is_empty() {
            return Err(WarpError::OutsideMembers(outside));
        }
        let read = |lane: usize| Some(threads[self.source(lane, threads[lane]?.operand)]?.value);
        Ok((0..threads.len()).map(read).collect())
    }

    pub(crate) fn check_threads(self, threads: &[Option<Thread>]) -> Result<(), WarpError> {
        let (threads, lanes) = (threads.len(), self.size.lanes());
        if threads == lanes { Ok(()) } else { Err(WarpError::Threads { threads, lanes }) }
    }
}
