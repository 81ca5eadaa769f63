//! LLVM writes narrower floats as doubles. These conversions work on bits, since the CPU's own
//! would quiet a signalling NaN.

use crate::Element;

const DOUBLE_FRACTION: u32 = 52;
const DOUBLE_BIAS: i32 = 1023;
const DOUBLE_SPECIAL: u64 = 0x7ff;

/// The double with the value, or the NaN payload, of a `float`.
pub(crate) fn widen(float: u32) -> u64 {
    let value = f32::from_bits(float);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let (sign, fraction) = (u64::from(float >> 31), u64::from(float & 0x7f_ffff));
    sign << 63 | DOUBLE_SPECIAL << DOUBLE_FRACTION | fraction << (DOUBLE_FRACTION - 23)
}

/// The bits of the `element` that equals `double`, if one does.
pub(crate) fn narrow(double: u64, element: Element) -> Option<u128> {
    let fraction_bits = match element {
        Element::Half => 10,
        Element::BFloat => 7,
        Element::Float => 23,
        _ => return Some(double.into()),
    };
    let exponent_bits = element.bits() - 1 - fraction_bits;
    let special = (1 << exponent_bits) - 1;
    let fraction = double & ((1 << DOUBLE_FRACTION) - 1);
    let dropped = DOUBLE_FRACTION - fraction_bits;
    let exact = |bits: u64, shift: u32| (bits.trailing_zeros() >= shift).then(|| bits >> shift);

    let (exponent, fraction) = match double >> DOUBLE_FRACTION & DOUBLE_SPECIAL {
        0 => (0, (fraction == 0).then_some(0)?),
        DOUBLE_SPECIAL => (special, exact(fraction, dropped)?),
        biased => match biased as i32 - DOUBLE_BIAS + special / 2 {
            exponent if exponent >= special => return None,
            exponent if exponent > 0 => (exponent, exact(fraction, dropped)?),
            below => {
                let significand = fraction | 1 << DOUBLE_FRACTION;
                (0, exact(significand, dropped + 1 + below.unsigned_abs())?)
            }
        },
    };
    let sign = double >> 63 << (element.bits() - 1);
    Some((sign | (exponent as u64) << fraction_bits | fraction).into())
}
