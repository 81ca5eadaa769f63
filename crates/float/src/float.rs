//! A float's bits, and what they stand for.

use core::fmt;

use crate::Format;
use crate::exact::Exact;
use crate::unrounded::Value;

/// A float of any [`Format`], held as its bits.
#[derive(Clone, Copy)]
pub struct Float {
    format: Format,
    bits: u64,
}

/// The kinds of float, whatever their sign.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Class {
    /// A NaN whose quiet bit is clear.
    SignallingNan,
    /// A NaN whose quiet bit is set.
    QuietNan,
    /// An infinity.
    Infinite,
    /// A finite number of full precision.
    Normal,
    /// A number between zero and the smallest normal one.
    Subnormal,
    /// A zero.
    Zero,
}

impl Float {
    /// The float with these bits. Bits above the format's width are dropped.
    pub const fn new(format: Format, bits: u64) -> Self {
        Self { format, bits: bits & (u64::MAX >> (u64::BITS - format.bits())) }
    }

    /// Positive zero.
    pub const fn zero(format: Format) -> Self {
        Self::new(format, 0)
    }

    /// Positive infinity.
    pub const fn infinity(format: Format) -> Self {
        Self::new(format, format.exponent_mask())
    }

    /// The positive quiet NaN with no payload.
    pub const fn nan(format: Format) -> Self {
        Self::new(format, format.exponent_mask() | format.quiet_bit())
    }

    /// Its encoding, in the low bits.
    pub const fn bits(self) -> u64 {
        self.bits
    }

    /// Its format.
    pub const fn format(self) -> Format {
        self.format
    }

    /// Which kind of float it is.
    pub const fn class(self) -> Class {
        let exponent = self.bits & self.format.exponent_mask();
        let fraction = self.bits & self.format.fraction_mask();
        match (exponent, fraction) {
            (0, 0) => Class::Zero,
            (0, _) => Class::Subnormal,
            _ if exponent != self.format.exponent_mask() => Class::Normal,
            (_, 0) => Class::Infinite,
            _ if fraction & self.format.quiet_bit() != 0 => Class::QuietNan,
            _ => Class::SignallingNan,
        }
    }

    /// Whether it is a NaN of either kind.
    pub const fn is_nan(self) -> bool {
        matches!(self.class(), Class::SignallingNan | Class::QuietNan)
    }

    /// Whether it is a zero of either sign.
    pub const fn is_zero(self) -> bool {
        matches!(self.class(), Class::Zero)
    }

    /// Whether its sign bit is set, as it can be in a zero or a NaN too.
    pub const fn is_negative(self) -> bool {
        self.bits & self.format.sign_bit() != 0
    }

    pub(crate) fn value(self) -> Value {
        let Self { format, bits } = self;
        let is_negative = self.is_negative();
        let field = ((bits & format.exponent_mask()) >> format.fraction_bits()) as i32;
        let fraction = u128::from(bits & format.fraction_mask());
        let (significand, exponent) = match self.class() {
            Class::SignallingNan | Class::QuietNan => return Value::Nan,
            Class::Infinite => return Value::Infinite { is_negative },
            Class::Zero | Class::Subnormal => (fraction, format.least_exponent()),
            Class::Normal => {
                (1 << format.fraction_bits() | fraction, format.least_exponent() + field - 1)
            }
        };
        Value::Finite(Exact { is_negative, significand, exponent })
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:01$x}", self.bits, self.format.bits() as usize / 4)
    }
}
