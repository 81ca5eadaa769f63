//! Floats that are worth trying, and integers that round badly.

use laneproof_float::Float;
use laneproof_ir::Element;

use super::Sampler;
use crate::float::{format, infinity, quiet_bit};
use crate::scalar::{ones, sign_bit};

/// The powers of two at which integers stop fitting a float's significand, or an integer type.
const BOUNDARIES: [i32; 16] = [7, 8, 10, 11, 15, 16, 23, 24, 25, 31, 32, 52, 53, 63, 64, 127];

fn bits(value: Float) -> u128 {
    value.bits().into()
}

impl Sampler {
    fn with_any_sign(&mut self, element: Element, magnitude: u128) -> u128 {
        magnitude | if self.rng.bool() { sign_bit(element.bits()) } else { 0 }
    }

    /// A signalling NaN with any payload.
    pub(super) fn signalling_nan(&mut self, element: Element) -> u128 {
        let payload = (self.random(64) % quiet_bit(element)).max(1);
        self.with_any_sign(element, infinity(element) | payload)
    }

    /// One of the values at which the rules for floats change.
    pub(super) fn special_float(&mut self, element: Element) -> u128 {
        let (least_normal, one) =
            (2 * quiet_bit(element), Float::from_integer(format(element), false, 1));
        let magnitude = match self.rng.u8(..16) {
            0..=3 => 0,
            4 | 5 => infinity(element),
            6 => infinity(element) | quiet_bit(element),
            7 => infinity(element) | quiet_bit(element) | (self.random(64) % quiet_bit(element)),
            8 => return self.signalling_nan(element),
            9 => 1,
            10 => self.random(64) % least_normal,
            11 => least_normal - u128::from(self.rng.bool()),
            12 => infinity(element) - 1,
            13 => bits(one.scaled(-1)),
            _ => bits(one),
        };
        self.with_any_sign(element, magnitude)
    }

    /// A value near one, with all its digits in use, so that sums and products of such are rounded.
    pub(super) fn ordinary_float(&mut self, element: Element) -> u128 {
        let precision = format(element).fraction_bits() + 1;
        let digits = Float::from_integer(
            format(element),
            self.rng.bool(),
            self.random(64) & ones(precision),
        );
        bits(digits.scaled(self.rng.i32(-3..=5) - precision as i32))
    }

    /// A small integer. Sums of these are exact in any order, and with a `limit` of two so are
    /// most long products.
    pub(super) fn small_float(&mut self, element: Element, limit: u128) -> u128 {
        let magnitude = if limit > 2 {
            self.random(64) % (limit + 1)
        } else {
            1 + u128::from(self.rng.u8(..4) == 0)
        };
        bits(Float::from_integer(format(element), self.rng.u8(..4) == 0, magnitude))
    }

    /// A value on or beside one where rounding is hard: a tie, or the end of an integer type.
    pub(super) fn edge_float(&mut self, element: Element, rounded_to: Option<Element>) -> u128 {
        let (format, dropped) = (format(element), |to| {
            format(element).fraction_bits().checked_sub(format(to).fraction_bits() + 1)
        });
        let centre = match (self.rng.u8(..6), rounded_to.and_then(dropped)) {
            (0..=2, Some(tie)) => self.ordinary_float(element) & !ones(tie + 1) | 1 << tie,
            (0 | 3, _) => return self.special_float(element),
            (1, _) => {
                let whole = if self.rng.bool() {
                    self.random(64) % 4
                } else {
                    self.random(64) & ones(self.rng.u32(..=format.fraction_bits()))
                };
                bits(Float::from_integer(format, false, 2 * whole + 1).scaled(-1))
            }
            _ => bits(
                Float::from_integer(format, false, 1)
                    .scaled(BOUNDARIES[self.rng.usize(..BOUNDARIES.len())]),
            ),
        };
        let nudge = [0, 0, 1, u128::MAX, 2][self.rng.usize(..5)];
        self.with_any_sign(element, centre.wrapping_add(nudge) & ones(element.bits() - 1))
    }

    /// An odd integer of half the significand's bits. The product of two is often a tie.
    pub(super) fn factor_of_tie(&mut self, element: Element) -> u128 {
        let precision = format(element).fraction_bits() + 1;
        let top = (precision + u32::from(self.rng.bool())) / 2;
        let magnitude = 1 << top | self.random(64) & ones(top - 2) | 1;
        bits(Float::from_integer(format(element), self.rng.bool(), magnitude))
    }

    /// A value that only decides which way such a tie goes.
    pub(super) fn negligible_float(&mut self, element: Element) -> u128 {
        let magnitude = if self.rng.bool() { 1 } else { 2 * quiet_bit(element) };
        self.with_any_sign(element, magnitude)
    }

    /// An integer on or just beside a tie between two floats. Rounding it by way of a wider float
    /// loses which side it is on.
    pub(super) fn hard_to_round(&mut self, width: u32, to: Element) -> u128 {
        let precision = format(to).fraction_bits() + 1;
        if width <= precision {
            return self.edge(width);
        }
        let top = width - precision - 1;
        // A signed integer keeps its sign if the digits start a bit lower.
        let tie = [0, top, top.saturating_sub(1), self.rng.u32(..=top)][self.rng.usize(..4)];
        let digits = if self.rng.bool() {
            self.random(64) & ones(precision)
        } else {
            self.rng.u8(..2).into()
        };
        let value = ((digits | sign_bit(precision)) << 1 | 1) << tie;
        let value = value.wrapping_add([0, 1, 1, u128::MAX][self.rng.usize(..4)]);
        if self.rng.u8(..4) == 0 { value.wrapping_neg() } else { value }
    }
}
