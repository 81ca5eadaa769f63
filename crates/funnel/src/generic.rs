//! The generic operations: the amount is taken modulo the width.

use core::fmt;

/// The width of a value: 1 to 128 bits.
///
/// Its operations ignore the bits of a shifted value above the width, and take amounts whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Width(u8);

impl Width {
    /// 8 bits.
    pub const W8: Self = Self(8);
    /// 16 bits.
    pub const W16: Self = Self(16);
    /// 32 bits.
    pub const W32: Self = Self(32);
    /// 64 bits.
    pub const W64: Self = Self(64);

    /// The width of `bits` bits, if that is 1 to 128.
    #[inline]
    pub const fn new(bits: u32) -> Option<Self> {
        if matches!(bits, 1..=128) { Some(Self(bits as u8)) } else { None }
    }

    /// The number of bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0 as u32
    }

    /// The low bits of `value` that fit.
    #[inline]
    pub const fn truncate(self, value: u128) -> u128 {
        value & (u128::MAX >> (128 - self.bits()))
    }

    /// The distance that `amount` shifts by: its remainder by the width.
    #[inline]
    pub const fn reduce(self, amount: u128) -> u32 {
        let bits = self.bits();
        // A 128-bit remainder is a library call, which the usual widths do not need.
        if bits.is_power_of_two() {
            amount as u32 & (bits - 1)
        } else {
            (amount % bits as u128) as u32
        }
    }

    /// The distance that rotates the other way to the same result as `amount`.
    ///
    /// A funnel shift can be turned round with it too, unless it is zero.
    #[inline]
    pub const fn complement(self, amount: u128) -> u32 {
        match self.reduce(amount) {
            0 => 0,
            distance => self.bits() - distance,
        }
    }

    /// The high half of `high:low` shifted left.
    #[inline]
    pub const fn fshl(self, high: u128, low: u128, amount: u128) -> u128 {
        self.truncate(match self.reduce(amount) {
            0 => high,
            left => high << left | self.truncate(low) >> (self.bits() - left),
        })
    }

    /// The low half of `high:low` shifted right.
    #[inline]
    pub const fn fshr(self, high: u128, low: u128, amount: u128) -> u128 {
        self.truncate(match self.reduce(amount) {
            0 => low,
            right => high << (self.bits() - right) | self.truncate(low) >> right,
        })
    }

    /// `value` rotated left.
    #[inline]
    pub const fn rotl(self, value: u128, amount: u128) -> u128 {
        self.fshl(value, value, amount)
    }

    /// `value` rotated right.
    #[inline]
    pub const fn rotr(self, value: u128, amount: u128) -> u128 {
        self.fshr(value, value, amount)
    }
}

/// The way that bits move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards the most significant bit.
    Left,
    /// Towards the least significant bit.
    Right,
}

/// One generic funnel shift with its operands. Equal halves make it a rotate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Funnel {
    /// `fshl` or `fshr`.
    pub direction: Direction,
    /// The width of each half and of the result.
    pub width: Width,
    /// The more significant half.
    pub high: u128,
    /// The less significant half.
    pub low: u128,
    /// How far to shift, modulo the width.
    pub amount: u128,
}

impl Funnel {
    /// Its result.
    #[inline]
    pub const fn value(self) -> u128 {
        match self.direction {
            Direction::Left => self.width.fshl(self.high, self.low, self.amount),
            Direction::Right => self.width.fshr(self.high, self.low, self.amount),
        }
    }

    /// A shift with the same result that goes in `direction`, by less than the width.
    ///
    /// A shift by nothing keeps one half, and becomes a rotate of that half.
    #[must_use]
    pub fn towards(self, direction: Direction) -> Self {
        let width = self.width;
        let (high, low) = (width.truncate(self.high), width.truncate(self.low));
        let (high, low, distance) = match (width.reduce(self.amount), self.direction) {
            (0, Direction::Left) => (high, high, 0),
            (0, Direction::Right) => (low, low, 0),
            (distance, own) if own == direction => (high, low, distance),
            _ => (high, low, width.complement(self.amount)),
        };
        Self { direction, width, high, low, amount: distance.into() }
    }
}

impl fmt::Display for Funnel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { direction, width, high, low, amount } = self;
        let name = if *direction == Direction::Left { "fshl" } else { "fshr" };
        write!(f, "{name}.i{}({high:#x}, {low:#x}, {amount})", width.bits())
    }
}
