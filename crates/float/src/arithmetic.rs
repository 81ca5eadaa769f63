//! The operations, and their rules for infinities and NaNs.

use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

use crate::exact::Exact;
use crate::unrounded::Value::{self, Finite, Infinite, Nan};
use crate::{Float, Unrounded};

impl Float {
    /// `self * factor + addend`, rounded once.
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.exact_mul_add(factor, addend).nearest()
    }

    /// The same before rounding.
    pub fn exact_mul_add(self, factor: Self, addend: Self) -> Unrounded {
        addend.added_to(product(self, factor))
    }

    /// The sum before rounding.
    pub fn exact_sum(self, other: Self) -> Unrounded {
        self.added_to(other.value())
    }

    fn added_to(self, other: Value) -> Unrounded {
        let total = sum(self.value(), other);
        let mut result = total.toward(self.format());
        result.cancels = matches!((other, total), (Finite(other), Finite(total))
            if total.is_zero() && other.is_negative != self.is_negative());
        result
    }

    /// The product before rounding.
    pub fn exact_product(self, other: Self) -> Unrounded {
        product(self, other).toward(self.format())
    }

    /// The quotient before rounding.
    pub fn exact_quotient(self, divisor: Self) -> Unrounded {
        let is_negative = self.is_negative() != divisor.is_negative();
        match (self.value(), divisor.value()) {
            (Nan, _) | (_, Nan) | (Infinite { .. }, Infinite { .. }) => Nan,
            (Infinite { .. }, Finite(_)) => Infinite { is_negative },
            (Finite(_), Infinite { .. }) => Finite(Exact::zero(is_negative)),
            (Finite(a), Finite(b)) if a.is_zero() && b.is_zero() => Nan,
            (Finite(_), Finite(b)) if b.is_zero() => Infinite { is_negative },
            (Finite(a), Finite(b)) => Finite(a.quotient(b)),
        }
        .toward(self.format())
    }

    /// The square root. That of negative zero is negative zero.
    pub fn sqrt(self) -> Self {
        self.exact_sqrt().nearest()
    }

    /// The same before rounding.
    pub fn exact_sqrt(self) -> Unrounded {
        match self.value() {
            _ if self.is_negative() && !self.is_zero() => Nan,
            Finite(number) => Finite(number.root()),
            other => other,
        }
        .toward(self.format())
    }

    /// The order of two numbers, in which the zeros are equal. `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let size = |float: Self| match float.value() {
            Nan => None,
            Infinite { .. } => Some((i32::MAX, 0)),
            Finite(number) => Some(number.size()),
        };
        let by_size = size(self)?.cmp(&size(other)?);
        Some(match (self.is_negative(), other.is_negative()) {
            _ if self.is_zero() && other.is_zero() => Ordering::Equal,
            (false, false) => by_size,
            (true, true) => by_size.reverse(),
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
        })
    }
}

fn sum(a: Value, b: Value) -> Value {
    match (a, b) {
        (Nan, _) | (_, Nan) => Nan,
        (Infinite { is_negative: a }, Infinite { is_negative: b }) if a != b => Nan,
        (infinity @ Infinite { .. }, _) | (_, infinity @ Infinite { .. }) => infinity,
        (Finite(a), Finite(b)) => Finite(a.sum(b)),
    }
}

fn product(a: Float, b: Float) -> Value {
    match (a.value(), b.value()) {
        (Nan, _) | (_, Nan) => Nan,
        (Finite(a), Finite(b)) => Finite(a.product(b)),
        _ if a.is_zero() || b.is_zero() => Nan,
        _ => Infinite { is_negative: a.is_negative() != b.is_negative() },
    }
}

/// Flips the sign bit and keeps all others, in a NaN too.
impl Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(self.format(), self.bits() ^ self.format().sign_bit())
    }
}

impl Add for Float {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.exact_sum(other).nearest()
    }
}

impl Sub for Float {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Float {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.exact_product(other).nearest()
    }
}

impl Div for Float {
    type Output = Self;

    fn div(self, divisor: Self) -> Self {
        self.exact_quotient(divisor).nearest()
    }
}

/// C's `fmod`: the result is exact, and has the dividend's sign.
impl Rem for Float {
    type Output = Self;

    fn rem(self, divisor: Self) -> Self {
        match (self.value(), divisor.value()) {
            (Nan | Infinite { .. }, _) | (_, Nan) => Nan,
            (Finite(a), Infinite { .. }) => Finite(a),
            (Finite(_), Finite(b)) if b.is_zero() => Nan,
            (Finite(a), Finite(b)) => Finite(a.remainder(b)),
        }
        .toward(self.format())
        .nearest()
    }
}
