//! The machines' instructions, as their manuals give them. Nothing here uses the model.

use crate::{LaneSet, Mode, WarpError, WarpSize};

/// The lane that `lane` reads in PTX's `shfl.sync.MODE.b32 d|p, a, b, c, members`. It is `None` out
/// of range, where the lane keeps its own value and `p` is false.
pub fn shfl_sync_source(mode: Mode, lane: usize, b: u32, c: u32) -> Option<usize> {
    let lane = (lane & 31) as i32;
    let [b, clamp, segment_mask] = [b, c, c >> 8].map(|field| (field & 31) as i32);
    let base = lane & segment_mask;
    let bound = base | (clamp & !segment_mask);
    let source = match mode {
        Mode::Up => lane - b,
        Mode::Down => lane + b,
        Mode::Xor => lane ^ b,
        Mode::Idx => base | (b & !segment_mask),
    };
    let in_range = if mode == Mode::Up { source >= bound } else { source <= bound };
    in_range.then_some(source as usize)
}

/// `shfl.sync` across a warp. Each active lane has its `[a, b]`; `None` comes out where `d` is
/// undefined or not written.
pub(crate) fn shfl_sync(
    mode: Mode,
    registers: &[Option<[u32; 2]>],
    c: u32,
    members: u32,
) -> Result<Vec<Option<u32>>, WarpError> {
    let executing = WarpSize::Lanes32.all().filter(|lane| registers[lane].is_some());
    let outside = LaneSet(executing.0 & !u64::from(members));
    if !outside.is_empty() {
        return Err(WarpError::OutsideMembers(outside));
    }
    let d = |lane: usize| {
        let [_, b] = registers[lane]?;
        let [a, _] = registers[shfl_sync_source(mode, lane, b, c).unwrap_or(lane)]?;
        Some(a)
    };
    Ok((0..32).map(d).collect())
}

/// The lane that a byte address names in `ds_bpermute_b32`.
pub(crate) fn ds_bpermute_source(size: WarpSize, address: u32) -> usize {
    (address as usize >> 2) & (size.lanes() - 1)
}

/// `ds_bpermute_b32` across a wavefront. Each active lane has its `[data, address]`.
pub(crate) fn ds_bpermute(size: WarpSize, registers: &[Option<[u32; 2]>]) -> Vec<Option<u32>> {
    let read = |[_, address]: [u32; 2]| {
        registers[ds_bpermute_source(size, address)].map_or(0, |[data, _]| data)
    };
    registers.iter().map(|lane| lane.map(read)).collect()
}
