//! The arguments and buffers of one run of a kernel.

use fastrand::Rng;
use laneproof_ir::Lane;

use crate::WarpSize;

/// What one run is given.
pub(super) struct Input {
    pub(super) size: WarpSize,
    pub(super) number: u64,
    /// For each parameter, all elements of lane 0, then those of lane 1, and so on.
    pub(super) arguments: Vec<Vec<Lane>>,
}

impl Input {
    /// The elements of all arguments of one lane.
    pub(super) fn of_lane(&self, lane: usize) -> Vec<Lane> {
        let own =
            self.arguments.iter().flat_map(|it| it.chunks(it.len() / self.size.lanes()).nth(lane));
        own.flatten().copied().collect()
    }

    /// What the buffers hold at first, by parameter and offset.
    pub(super) fn contents(&self) -> impl Fn(usize, i64) -> u8 + use<> {
        let number = self.number;
        move |param, offset| {
            let counted = (1000 * (param as i64 + 1) + (offset >> 2)) as u32;
            let random = || Rng::with_seed(u64::from(counted) << 8 | number).u32(..);
            let word = match number {
                0 => counted,
                odd if odd % 2 == 1 => random(),
                _ => random() % 64,
            };
            word.to_le_bytes()[(offset & 3) as usize]
        }
    }
}
