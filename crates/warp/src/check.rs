//! The model against both lowerings, on one generated warp.

use arbitrary::Unstructured;
use fastrand::Rng;

use crate::generate::seeded;
use crate::{LaneSet, Mode, Platform, Shuffle, Thread, WarpError, WarpSize};

type LaneResults = Result<Vec<Option<u64>>, WarpError>;

/// Holds both lowerings against the model, with an operand for each lane, a member mask and inactive
/// lanes. Any bytes give a case, and an error describes the disagreement.
pub fn check_model(bytes: &mut Unstructured<'_>) -> Result<(), String> {
    let mut rng = seeded(bytes);
    let shuffle = any_shuffle(&mut rng);
    let active = any_lanes(&mut rng, shuffle.size);
    let members = match rng.u8(..4) {
        0 => active,
        1 => any_lanes(&mut rng, shuffle.size),
        _ => shuffle.size.all(),
    };
    let value_bits = if rng.bool() { u64::MAX } else { u32::MAX.into() };
    // From 2^30 on, HIP's signed arithmetic may wrap.
    let operands = [shuffle.width as u32, 32, 128, 1 << 30][rng.usize(..4)];
    let mut thread = || Thread { value: rng.u64(..) & value_bits, operand: rng.u32(..operands) };
    let threads: Vec<_> =
        (0..shuffle.size.lanes()).map(|lane| active.contains(lane).then(&mut thread)).collect();

    let agree = |platform, expected: LaneResults| match shuffle.run_on(platform, members, &threads)
    {
        found if found == expected => Ok(()),
        found => Err(format!(
            "{shuffle:?} on {platform:?}, with {members} as members and {threads:?}: the model \
             gives {expected:?}, and the lowering {found:?}"
        )),
    };
    let inactive_as_zero = |values: Vec<Option<u64>>| {
        values.iter().zip(&threads).map(|(value, own)| own.map(|_| value.unwrap_or(0))).collect()
    };
    agree(Platform::Hip, shuffle.run(shuffle.size.all(), &threads).map(inactive_as_zero))?;
    if shuffle.size == WarpSize::Lanes32 {
        let reduce = |thread: Thread| Thread { operand: thread.operand % 32, ..thread };
        let reduced: Vec<_> = threads.iter().map(|thread| thread.map(reduce)).collect();
        agree(Platform::Cuda, shuffle.run(members, &reduced))?;
    }
    Ok(())
}

pub(crate) fn any_shuffle(rng: &mut Rng) -> Shuffle {
    let size = if rng.bool() { WarpSize::Lanes32 } else { WarpSize::Lanes64 };
    Shuffle { size, mode: Mode::ALL[rng.usize(..4)], width: 1 << rng.u32(..=size.lanes().ilog2()) }
}

fn any_lanes(rng: &mut Rng, size: WarpSize) -> LaneSet {
    let all = size.all().0;
    LaneSet(match rng.u8(..4) {
        0 => all,
        1 => all >> rng.usize(..size.lanes()),
        2 => all & !(1 << rng.usize(..size.lanes())),
        _ => all & rng.u64(..),
    })
}
