//! The ways to drop low bits.

use core::cmp::Ordering;

/// Which neighbour stands for a number that lies between two integers.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Hash)]
pub enum Rounding {
    /// The lesser, as in `floor`.
    Down,
    /// The greater, as in `ceil`.
    Up,
    /// The one nearer to zero, as in `trunc`.
    TowardZero,
    /// The nearer, and in a tie the one farther from zero, as in `round`.
    NearestAway,
    /// The nearer, and in a tie the even one, as in `roundeven`.
    #[default]
    NearestEven,
}

impl Rounding {
    /// The magnitude of a number with this sign, without its `count` low bits.
    pub(crate) fn shift_right(self, is_negative: bool, magnitude: u128, count: u32) -> u128 {
        let (kept, dropped) = split(magnitude, count);
        if dropped == 0 {
            return kept;
        }
        let against_half = 1u128.checked_shl(count - 1).map_or(Ordering::Less, |h| dropped.cmp(&h));
        let grows = match self {
            Self::Down => is_negative,
            Self::Up => !is_negative,
            Self::TowardZero => false,
            Self::NearestAway => against_half.is_ge(),
            Self::NearestEven => against_half.is_gt() || (against_half.is_eq() && kept & 1 == 1),
        };
        kept + u128::from(grows)
    }
}

/// The quotient and the remainder of `bits` by two to the power of `count`.
pub(crate) fn split(bits: u128, count: u32) -> (u128, u128) {
    if count < u128::BITS { (bits >> count, bits & ((1 << count) - 1)) } else { (0, bits) }
}
