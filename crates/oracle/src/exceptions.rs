//! The status flags that a float operation raises.

use laneproof_float::{Class, Rounding};
use laneproof_ir::{Exceptions, FloatOp, Intrinsic, RoundingMode, Traits};

use crate::float::{Allowed, FloatKind, FloatScalar, float};

/// Bounds on the status flags that some operations raise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Raised {
    /// Those that must be raised.
    pub surely: Exceptions,
    /// Those that may be, which include the others.
    pub possibly: Exceptions,
}

impl Raised {
    pub(crate) const ANY: Self = Self::at_most(Exceptions::all());

    const fn exactly(flags: Exceptions) -> Self {
        Self { surely: flags, possibly: flags }
    }

    pub(crate) const fn at_most(possibly: Exceptions) -> Self {
        Self { surely: Exceptions::empty(), possibly }
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self { surely: self.surely | other.surely, possibly: self.possibly | other.possibly }
    }

    /// Says how `actual` breaks these bounds, if it does.
    pub fn broken_by(self, actual: Self) -> Option<String> {
        let names = |flags: Exceptions| {
            let names = flags.iter_names().map(|(name, _)| name.to_lowercase().replace('_', " "));
            Vec::from_iter(names).join(" and ")
        };
        match (actual.surely - self.possibly, self.surely - actual.possibly) {
            (extra, _) if !extra.is_empty() => {
                Some(format!("raises {}, which the source does not", names(extra)))
            }
            (_, lost) if !lost.is_empty() => {
                Some(format!("does not raise {}, as the source does", names(lost)))
            }
            _ => None,
        }
    }
}

/// The rounding of a mode that is not dynamic.
pub(crate) fn rounding_of(mode: RoundingMode) -> Option<Rounding> {
    Some(match mode {
        RoundingMode::Dynamic => return None,
        RoundingMode::ToNearest => Rounding::NearestEven,
        RoundingMode::ToNearestAway => Rounding::NearestAway,
        RoundingMode::Downward => Rounding::Down,
        RoundingMode::Upward => Rounding::Up,
        RoundingMode::TowardZero => Rounding::TowardZero,
    })
}

impl FloatScalar {
    /// What it raises on these operands, by IEEE 754 and, where that is silent, by C.
    pub(crate) fn raised(self, operands: [u128; 3]) -> Raised {
        use FloatOp::*;
        let floats = || operands[..self.float_operands()].iter().map(|&it| float(self.from, it));
        let (a, has_nan) = (float(self.from, operands[0]), floats().any(|it| it.is_nan()));
        let invalid = Raised::exactly(Exceptions::INVALID);
        let inexact_if =
            |is_so: bool| if is_so { Exceptions::INEXACT } else { Exceptions::empty() };
        let is_fractional =
            || !a.is_nan() && a.round_to_integral(Rounding::TowardZero).bits() != a.bits();
        let with = |op, operands| Self { kind: FloatKind::Plain(op), ..self }.raised(operands);
        match self.kind {
            _ if self.is_bitwise() => Raised::default(),
            FloatKind::Plain(MulAdd) => {
                let product =
                    float(self.from, operands[0]).exact_product(float(self.from, operands[1]));
                let sum = with(Add, [product.rounded(self.rounding).bits().into(), operands[2], 0]);
                let (fused, split) = (with(Fma, operands), with(Mul, operands).with(sum));
                Raised {
                    surely: fused.surely & split.surely,
                    possibly: fused.possibly | split.possibly,
                }
            }
            FloatKind::Plain(op) if op.is(Traits::BOUNDS) && has_nan => {
                Raised::at_most(Exceptions::INVALID)
            }
            _ if floats().any(|it| it.class() == Class::SignallingNan) => invalid,
            _ if has_nan && self.constraint.is_some_and(|it| it.signals) => invalid,
            _ if matches!(self.outcome(operands), Allowed::Poison | Allowed::Arbitrary) => {
                invalid.with(Raised::at_most(Exceptions::INEXACT))
            }
            // With a quiet NaN to add, zero times infinity may pass.
            FloatKind::Plain(Fma) if has_nan => {
                Raised::at_most(with(Mul, operands).possibly & Exceptions::INVALID)
            }
            _ if has_nan => Raised::default(),
            _ if self.outcome(operands) == Allowed::Nan => invalid,
            FloatKind::Plain(Div)
                if float(self.from, operands[1]).is_zero() && a.class() != Class::Infinite =>
            {
                Raised::exactly(Exceptions::DIVISION_BY_ZERO)
            }
            FloatKind::Plain(Rint) | FloatKind::Intrinsic(Intrinsic::LRint | Intrinsic::LLRint) => {
                Raised::exactly(inexact_if(is_fractional()))
            }
            FloatKind::Plain(Floor | Ceil | Trunc | Round | RoundEven | ToSigned | ToUnsigned)
            | FloatKind::Intrinsic(Intrinsic::LRound | Intrinsic::LLRound) => {
                Raised::at_most(inexact_if(is_fractional()))
            }
            _ => self.raised_by_rounding(operands),
        }
    }

    fn raised_by_rounding(self, operands: [u128; 3]) -> Raised {
        let loss = self.unrounded(operands).map(|it| it.loss(self.rounding)).unwrap_or_default();
        let flags = |is_tiny: bool| {
            let mut flags = Exceptions::empty();
            flags.set(Exceptions::INEXACT, loss.is_inexact);
            flags.set(Exceptions::OVERFLOW, loss.overflows);
            flags.set(Exceptions::UNDERFLOW, loss.is_inexact && is_tiny);
            flags
        };
        Raised { surely: flags(loss.is_tiny_after), possibly: flags(loss.is_tiny_before) }
    }
}
