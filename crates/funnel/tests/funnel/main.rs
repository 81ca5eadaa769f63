//! Tests of the funnel crate.

mod generic;
mod hardware;
mod variants;

use laneproof_funnel::{Operands, Variant};

/// Edge and random sources, with every count of a byte and some that are larger.
fn sample_operands(variant: &Variant) -> Vec<Operands> {
    let mut rng = fastrand::Rng::with_seed(variant.width().bits().into());
    let mut sources = vec![(u64::MAX, 0), (0, u64::MAX), (1, 1 << (variant.width().bits() - 1))];
    sources.extend((0..5).map(|_| (rng.u64(..), rng.u64(..))));
    let counts = (0..=260).chain([1 << 16, (1 << 32) + 3, u32::MAX.into(), u64::MAX]);
    let with_count =
        |count| sources.iter().map(move |&(first, second)| Operands { first, second, count });
    counts.flat_map(with_count).collect()
}
