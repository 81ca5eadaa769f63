//! The lengths of scalable vectors for which llc may assume that a function is run.

use std::ops::RangeInclusive;

use laneproof_exec::Object;
use laneproof_ir::Function;

use crate::flags::Flags;

/// A frame has room for scalable vectors of this many bits.
pub(super) const LONGEST: u32 = 2048;

/// The bits that the function's attributes, llc's flags and the object's own attributes all allow.
pub(super) fn allowed(function: &Function, object: &Object, flags: &Flags) -> RangeInclusive<u32> {
    let Some(scalable) = object.target().scalable else { return 0..=u32::MAX };
    let attributes = function.attributes();
    let (least, most) = attributes.vscale_range.clone().unwrap_or(1..=u32::MAX).into_inner();
    let [least, most] = [least, most].map(|vscale| vscale.saturating_mul(scalable.bits_per_vscale));
    let by_flags = flags.vector_bits();
    let features = attributes.string("target-features").unwrap_or("").split(',');
    let features =
        features.filter_map(|it| it.strip_prefix("+zvl")?.strip_suffix('b')?.parse().ok());
    let least = features.fold(least.max(*by_flags.start()), u32::max);
    let room = function.is_scalable().then_some(LONGEST);
    let most = room.into_iter().fold(most.min(*by_flags.end()), u32::min);
    least.max(object.least_vector_bits())..=most
}
