//! From one format to another, and to and from integers.

use crate::exact::Exact;
use crate::unrounded::Value::Finite;
use crate::{Float, Format, Rounding, Unrounded};

/// Scaling by this many powers of two takes every float out of every format's range.
const FARTHEST_SCALE: i32 = 1 << 12;

impl Float {
    /// The nearest float of another format.
    pub fn convert(self, format: Format) -> Self {
        self.exact_in(format).nearest()
    }

    /// The same before rounding.
    pub fn exact_in(self, format: Format) -> Unrounded {
        self.value().toward(format)
    }

    /// The float nearest to an integer. Integers have one zero, which gives the positive one.
    pub fn from_integer(format: Format, is_negative: bool, magnitude: u128) -> Self {
        Self::exact_integer(format, is_negative, magnitude).nearest()
    }

    /// The same before rounding.
    pub fn exact_integer(format: Format, is_negative: bool, magnitude: u128) -> Unrounded {
        Finite(Exact::integer(is_negative && magnitude != 0, magnitude)).toward(format)
    }

    /// Whether the neighbouring integer is below zero, and its magnitude. So zero is `(false, 0)`.
    /// `None` for a NaN, an infinity, or a magnitude of 2^128 or more.
    pub fn to_integer(self, rounding: Rounding) -> Option<(bool, u128)> {
        let Finite(number) = self.value() else { return None };
        if !number.is_zero() && number.leading_exponent() >= u128::BITS as i32 {
            return None;
        }
        let magnitude = number.units(0, rounding);
        Some((number.is_negative && magnitude != 0, magnitude))
    }

    /// The neighbouring integer, as a float with the same sign: -0.5 rounds up to negative zero.
    pub fn round_to_integral(self, rounding: Rounding) -> Self {
        match self.value() {
            Finite(number) if number.exponent < 0 => {
                Finite(Exact::integer(number.is_negative, number.units(0, rounding)))
            }
            other => other,
        }
        .toward(self.format())
        .nearest()
    }

    /// `self` times two to the power of `exponent`, rounded once.
    pub fn scaled(self, exponent: i32) -> Self {
        self.exact_scaled(exponent).nearest()
    }

    /// The same before rounding.
    pub fn exact_scaled(self, exponent: i32) -> Unrounded {
        let scale = exponent.clamp(-FARTHEST_SCALE, FARTHEST_SCALE);
        match self.value() {
            Finite(number) => Finite(Exact { exponent: number.exponent + scale, ..number }),
            other => other,
        }
        .toward(self.format())
    }

    /// The exponent of the leading bit, if it is finite and not zero.
    pub fn exponent(self) -> Option<i32> {
        match self.value() {
            Finite(number) if !number.is_zero() => Some(number.leading_exponent()),
            _ => None,
        }
    }
}
