//! A rotate, a saturating add and a float minimum of the `wide` crate, each against its meaning.

use laneproof::Check;
use wide::{f32x4, i16x8, u32x4};

/// `wide` has no rotate, so users make one. Its shifts take their counts modulo 32.
pub(crate) fn rotate_left(a: [u32; 4], counts: [u32; 4]) -> [u32; 4] {
    let (a, counts) = (u32x4::new(a), u32x4::new(counts));
    (a << counts | a >> (u32x4::splat(32) - counts)).to_array()
}

pub(crate) fn saturating_add(a: [i16; 8], b: [i16; 8]) -> [i16; 8] {
    i16x8::new(a).saturating_add(i16x8::new(b)).to_array()
}

/// Where one lane is a NaN it gives the other, as `minnum` does.
pub(crate) fn minimum(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
    f32x4::new(a).min(f32x4::new(b)).to_array()
}

pub(crate) fn main() {
    Check::values("rotl", rotate_left).proptest(1000);
    Check::values("sadd.sat", saturating_add).proptest(1000);
    Check::values("minnum", minimum).proptest(1000);
}
