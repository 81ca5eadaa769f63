//! Bounds on a lane that fast-math flags leave open.
//!
//! An operation that may be rewritten is taken to keep half of its significand, measured by the size of
//! its terms. The bounds of its operands add to that. Where a bound would take in zero, or some order
//! of evaluation might overflow, the lane is not compared.

use laneproof_float::{Float, Format};
use laneproof_ir::{Element, Flags, FloatOp};

use super::{Cell, Lanes};
use crate::environment::REWRITE_FLAGS;
use crate::float::{self, FloatKind, FloatScalar, format};
use crate::scalar::sign_bit;

/// The numbers from one up to another.
#[derive(Clone, Copy)]
pub(super) struct Span(f64, f64);

impl Span {
    fn hull(numbers: [f64; 4]) -> Self {
        Self(
            numbers.into_iter().fold(f64::MAX, f64::min),
            numbers.into_iter().fold(f64::MIN, f64::max),
        )
    }

    fn negated(self) -> Self {
        Self(-self.1, -self.0)
    }

    fn size(self) -> f64 {
        self.0.abs().max(self.1.abs())
    }

    fn holds_zero(self) -> bool {
        self.0 <= 0.0 && 0.0 <= self.1
    }

    fn widened(self, by: f64) -> Self {
        Self(self.0 - by, self.1 + by)
    }

    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    fn times(self, other: Self) -> Self {
        Self::hull([self.0 * other.0, self.0 * other.1, self.1 * other.0, self.1 * other.1])
    }

    /// Whether it is zero, or all its numbers are within so many powers of two from one.
    fn is_moderate(self, powers: i32) -> bool {
        let (size, least) = (self.size(), self.0.abs().min(self.1.abs()));
        size == 0.0
            || size <= power_of_two(powers) && (self.holds_zero() || least >= power_of_two(-powers))
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl Lanes {
    /// The values of a float, if all are finite.
    pub(super) fn span(&self, cell: &Cell, element: Element) -> Option<Span> {
        let (sign, (least, greatest)) = (sign_bit(element.bits()), self.bounds(cell));
        if cell.opaque
            || cell.poison
            || !element.is_float()
            || greatest & !sign >= float::infinity(element)
        {
            return None;
        }
        let number = |bits| {
            f64::from_bits(float::float(element, bits & !sign).convert(Format::DOUBLE).bits())
        };
        let magnitudes = Span(number(least), number(greatest));
        Some(match (cell.known.unknown & sign, cell.known.bits & sign) {
            (0, 0) => magnitudes,
            (0, _) => magnitudes.negated(),
            _ => Span(-magnitudes.1, magnitudes.1),
        })
    }

    /// A cell that holds all that `op` and its rewrites can give, if that can be bounded.
    pub(super) fn estimate(&mut self, op: FloatScalar, operands: &[Cell; 3]) -> Option<Cell> {
        use FloatOp::*;
        let FloatKind::Plain(kind) = op.kind else { return None };
        let regroups =
            op.flags.contains(Flags::REASSOC) && !op.is_bitwise() && !kind.is_comparison();
        // Regrouped, a product may have many large factors before its small ones.
        let powers = |element| format(element).bias() / if regroups { 10 } else { 2 };
        let precision = |element| format(element).fraction_bits() as i32 + 1;
        let mut spans = [Span(0.0, 0.0); 3];
        for (span, cell) in spans.iter_mut().zip(operands).take(op.arity()) {
            *span = self
                .span(cell, op.from)
                .filter(|it| it.is_moderate(powers(op.from)) && !cell.undef)?;
            // A value that was exact in any order may be what is left of much larger terms.
            if regroups && cell.known.members().take(2).all(|it| float::is_short(op.from, it)) {
                *span = span.widened(power_of_two(2 - precision(op.from) / 3));
            }
        }
        let [a, b, c] = spans;
        if kind.is_comparison() {
            let order = (a.1 < b.0 || b.1 < a.0).then(|| a.0.total_cmp(&b.0))?;
            return Some(Cell::defined(float::compare(kind, Some(order)).into()));
        }
        let (result, terms) = match kind {
            Add => (a.plus(b), a.size() + b.size()),
            Sub => (a.plus(b.negated()), a.size() + b.size()),
            Mul => (a.times(b), 0.0),
            Div if !b.holds_zero() => (a.times(Span(1.0 / b.1, 1.0 / b.0)), 0.0),
            Fma | MulAdd => (a.times(b).plus(c), a.size() * b.size() + c.size()),
            Sqrt if a.0 > 0.0 => (Span(a.0.sqrt(), a.1.sqrt()), 0.0),
            Neg => (a.negated(), 0.0),
            Abs if a.1 < 0.0 => (a.negated(), 0.0),
            Abs | Extend | Truncate => (a, 0.0),
            MinNum | Minimum => (Span(a.0.min(b.0), a.1.min(b.1)), 0.0),
            MaxNum | Maximum => (Span(a.0.max(b.0), a.1.max(b.1)), 0.0),
            _ => return None,
        };
        let precision = precision(op.to).min(precision(op.from));
        let kept = if op.flags.intersects(REWRITE_FLAGS) { precision / 2 } else { precision - 2 };
        let result = result.widened(terms.max(result.size()) * power_of_two(-kept));
        if result.holds_zero() || !result.is_moderate(powers(op.to)) {
            return None;
        }
        let bits = |it: f64| {
            u128::from(Float::new(Format::DOUBLE, it.to_bits()).convert(format(op.to)).bits())
        };
        let [low, high] = [result.0, result.1].map(bits);
        Some(self.between(low.min(high), low.max(high)))
    }
}
