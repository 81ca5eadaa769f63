//! How CUDA and HIP turn a shuffle into instructions. Nothing here uses the model's lane arithmetic.

use crate::instructions::{ds_bpermute, shfl_sync};
use crate::{LaneSet, Mode, Shuffle, Thread, WarpError, WarpSize, unsupported};

/// A GPU language and the machine under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// `__shfl_sync` and its kin, through PTX's `shfl.sync`. Warps have 32 lanes, and an operand
    /// counts modulo 32.
    Cuda,
    /// `__shfl` and its kin, through `ds_bpermute_b32`. There is no member mask, and an inactive
    /// lane reads as zero.
    Hip,
}

impl Shuffle {
    /// Like [`Self::run`], but through the platform's lowering and the model of its instruction.
    /// Values of more than 32 bits take two instructions.
    pub fn run_on(
        self,
        platform: Platform,
        members: LaneSet,
        threads: &[Option<Thread>],
    ) -> Result<Vec<Option<u64>>, WarpError> {
        self.check_threads(threads)?;
        let word = |shift| self.move_word(platform, members, threads, shift);
        let low = word(0)?.into_iter();
        if threads.iter().flatten().all(|thread| thread.value >> 32 == 0) {
            return Ok(low.map(|low| low.map(u64::from)).collect());
        }
        let join = |(low, high): (Option<u32>, Option<u32>)| {
            Some(u64::from(high?) << 32 | u64::from(low?))
        };
        Ok(low.zip(word(32)?).map(join).collect())
    }

    fn move_word(
        self,
        platform: Platform,
        members: LaneSet,
        threads: &[Option<Thread>],
        shift: u32,
    ) -> Result<Vec<Option<u32>>, WarpError> {
        let width = self.width as u32;
        let load = |(lane, thread): (u32, &Option<Thread>)| {
            let Thread { value, operand } = (*thread)?;
            let control = match platform {
                Platform::Cuda => operand,
                Platform::Hip => hip_address(self.mode, width, lane, operand),
            };
            Some([(value >> shift) as u32, control])
        };
        let registers: Vec<_> = (0..).zip(threads).map(load).collect();
        match (platform, self.size) {
            (Platform::Cuda, WarpSize::Lanes64) => unsupported("a CUDA warp has 32 lanes"),
            (Platform::Cuda, WarpSize::Lanes32) => {
                shfl_sync(self.mode, &registers, cuda_control(self.mode, width), members.0 as u32)
            }
            (Platform::Hip, size) => Ok(ds_bpermute(size, &registers)),
        }
    }
}

/// The `c` operand of `shfl.sync`: the segment mask, and the clamp.
pub(crate) fn cuda_control(mode: Mode, width: u32) -> u32 {
    (32 - width) << 8 | if mode == Mode::Up { 0 } else { 31 }
}

/// The address that HIP gives to `ds_bpermute_b32`, in the 32-bit signed arithmetic that it uses.
fn hip_address(mode: Mode, width: u32, lane: u32, operand: u32) -> u32 {
    let [width, lane, operand] = [width, lane, operand].map(u32::cast_signed);
    let base = lane & !(width - 1);
    let (source, stays) = match mode {
        Mode::Idx => (base + (operand & (width - 1)), false),
        Mode::Up => (lane.wrapping_sub(operand), lane.wrapping_sub(operand) < base),
        Mode::Down => (lane.wrapping_add(operand), (lane - base).wrapping_add(operand) >= width),
        Mode::Xor => (lane ^ operand, lane ^ operand >= base + width),
    };
    (if stays { lane } else { source }).cast_unsigned() << 2
}
