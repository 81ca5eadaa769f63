//! An operation's result before its one rounding, and what that rounding loses.

use crate::exact::Exact;
use crate::{Float, Format, Rounding};

/// What a float stands for, or an operation gives.
#[derive(Clone, Copy)]
pub(crate) enum Value {
    Nan,
    Infinite { is_negative: bool },
    Finite(Exact),
}

/// The true result of an operation, on its way to a format.
#[derive(Clone, Copy)]
pub struct Unrounded {
    value: Value,
    format: Format,
    /// Whether it is a sum of opposites, which is a zero whose sign the rounding decides.
    pub(crate) cancels: bool,
}

/// What a rounding loses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Loss {
    /// The float is not the true result.
    pub is_inexact: bool,
    /// With an unbounded exponent, it would be above the largest finite number.
    pub overflows: bool,
    /// The true result is below the least normal number, and not zero.
    pub is_tiny_before: bool,
    /// So is the rounded one, with an unbounded exponent. A machine may go by either.
    pub is_tiny_after: bool,
}

impl Value {
    pub(crate) fn toward(self, format: Format) -> Unrounded {
        Unrounded { value: self, format, cancels: false }
    }
}

impl Unrounded {
    /// The nearest float, and in a tie the even one.
    pub fn nearest(self) -> Float {
        self.rounded(Rounding::NearestEven)
    }

    /// The float that stands for it in this rounding mode.
    #[inline]
    pub fn rounded(self, rounding: Rounding) -> Float {
        let format = self.format;
        let (is_negative, magnitude) = match self.value {
            Value::Nan => return Float::nan(format),
            Value::Infinite { is_negative } => (is_negative, Float::infinity(format)),
            _ if self.cancels => (rounding == Rounding::Down, Float::zero(format)),
            Value::Finite(number) => (number.is_negative, magnitude(number, format, rounding)),
        };
        if is_negative { -magnitude } else { magnitude }
    }

    /// What [`Self::rounded`] loses.
    pub fn loss(self, rounding: Rounding) -> Loss {
        let (format, Value::Finite(number)) = (self.format, self.value) else {
            return Loss::default();
        };
        if number.is_zero() {
            return Loss::default();
        }
        let (leading, fraction) = (number.leading_exponent(), format.fraction_bits() as i32);
        let carries = number.units(leading - fraction, rounding) >> (fraction + 1) != 0;
        let after = leading + i32::from(carries);
        let place = last_place(number, format);
        let overflows = after > format.bias();
        Loss {
            is_inexact: overflows
                || number.units(place, Rounding::Down) != number.units(place, Rounding::Up),
            overflows,
            is_tiny_before: leading < 1 - format.bias(),
            is_tiny_after: after < 1 - format.bias(),
        }
    }
}

fn last_place(number: Exact, format: Format) -> i32 {
    format.least_exponent().max(number.leading_exponent() - format.fraction_bits() as i32)
}

#[inline]
fn magnitude(number: Exact, format: Format, rounding: Rounding) -> Float {
    if number.is_zero() {
        return Float::zero(format);
    }
    if number.leading_exponent() > format.bias() {
        let away = if number.is_negative { Rounding::Up } else { Rounding::Down };
        let stays_finite = rounding == away || rounding == Rounding::TowardZero;
        return Float::new(format, format.exponent_mask() - u64::from(stays_finite));
    }
    let place = last_place(number, format);
    let units = number.units(place, rounding) as u64;
    // A normal number's leading bit adds the missing one to the exponent field. A carry out of the
    // fraction adds another, which gives the next power of two, or infinity after the last.
    let field_less_one = (place - format.least_exponent()) as u64;
    Float::new(format, (field_less_one << format.fraction_bits()) + units)
}
