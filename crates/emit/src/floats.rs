//! Float operations that are defined for all operands.

use laneproof_ir::{Element, FloatClasses, FloatOp};

use crate::syntax::{Written, unwritable};
use crate::terms::{Terms, test};

fn is_nan(value: &str) -> String {
    test(value, "!=", value)
}

impl Terms {
    fn fraction_bits(self) -> u32 {
        if self.bits() == 32 { f32::MANTISSA_DIGITS - 1 } else { f64::MANTISSA_DIGITS - 1 }
    }

    fn number(self, value: f64) -> String {
        self.literal(match self.bits() {
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits().into(),
        })
    }

    pub(crate) fn float_compare(self, op: FloatOp, a: &str, b: &str) -> String {
        use FloatOp::*;
        let opposite = |op| self.not(&self.float_compare(op, a, b));
        match op {
            Oeq => test(a, "==", b),
            Une => test(a, "!=", b),
            Ogt => test(a, ">", b),
            Oge => test(a, ">=", b),
            Olt => test(a, "<", b),
            Ole => test(a, "<=", b),
            One => test(&test(a, "<", b), "|", &test(a, ">", b)),
            Uno => test(&is_nan(a), "|", &is_nan(b)),
            Ord => opposite(Uno),
            Ueq => opposite(One),
            Ugt => opposite(Ole),
            Uge => opposite(Olt),
            Ult => opposite(Oge),
            Ule => opposite(Ogt),
            True => opposite(False),
            _ => test(a, "<", a),
        }
    }

    /// An operation whose result has the type of its operands.
    pub(crate) fn arithmetic(self, op: FloatOp, operands: &[&str]) -> Written {
        use FloatOp::*;
        let (a, b) = (operands[0], operands.get(1).copied().unwrap_or_default());
        let (int, sign) = (self.integer(), 1 << (self.bits() - 1));
        let magnitude = || int.apply_to(&self.bits_of(a), "&", sign - 1);
        Ok(match op {
            Neg => format!("(-{a})"),
            Add => self.apply(a, "+", b),
            Sub => self.apply(a, "-", b),
            Mul => self.apply(a, "*", b),
            Div => self.apply(a, "/", b),
            MulAdd => self.apply(&self.apply(a, "*", b), "+", operands[2]),
            Abs if self.is_vector() => self.with_bits(&magnitude()),
            CopySign if self.is_vector() => {
                let sign = int.apply_to(&self.bits_of(b), "&", sign);
                self.with_bits(&int.apply(&magnitude(), "|", &sign))
            }
            Rem | Abs | CopySign | Sqrt | Fma | Floor | Ceil | Trunc | Round | RoundEven | Rint
            | NearbyInt | MinNum | MaxNum
                if !self.is_vector() =>
            {
                (self.syntax.routine)(op, self.bits(), operands)
            }
            Minimum | Maximum => {
                let ordered = self.ordered_bound(op == Minimum, a, b);
                self.choose(&self.float_compare(Uno, a, b), &self.apply(a, "+", b), &ordered)
            }
            _ => return unwritable(op.name()),
        })
    }

    /// The lesser or greater of two numbers, of which -0 is below 0.
    fn ordered_bound(self, is_lesser: bool, a: &str, b: &str) -> String {
        let (order, join) = if is_lesser { ("<", "|") } else { (">", "&") };
        let joined = self.integer().apply(&self.bits_of(a), join, &self.bits_of(b));
        let unequal = self.choose(&test(a, order, b), a, b);
        self.choose(&test(a, "==", b), &self.with_bits(&joined), &unequal)
    }

    /// `minimumnum` or `maximumnum`
    pub(crate) fn number_bound(self, is_lesser: bool, a: &str, b: &str) -> String {
        let only_b = self.choose(&is_nan(b), &self.apply(a, "+", b), b);
        let with_a = self.choose(&is_nan(b), a, &self.ordered_bound(is_lesser, a, b));
        self.choose(&is_nan(a), &only_b, &with_a)
    }

    /// The conditions that a float is above what is too small for an integer, and below what is too
    /// large.
    fn bounds(self, value: &str, to: Self, is_signed: bool) -> [String; 2] {
        let end = 2_f64.powi((to.bits() - u32::from(is_signed)) as i32);
        let above = match is_signed {
            false => test(value, ">", &self.number(-1.0)),
            true if to.bits() <= self.fraction_bits() => test(value, ">", &self.number(-end - 1.0)),
            true => test(value, ">=", &self.number(-end)),
        };
        [above, test(value, "<", &self.number(end))]
    }

    /// Drops the fraction. What does not fit gives any value, and a NaN gives zero.
    pub(crate) fn truncated(self, value: &str, to: Self, is_signed: bool) -> String {
        let [above, below] = self.bounds(value, to, is_signed);
        let fitting = match self.syntax.saturates {
            true => value.into(),
            false => self.choose(&test(&above, "&", &below), value, &self.number(0.0)),
        };
        match is_signed {
            true => to.unsigned(&self.convert(&fitting, &to.signed_name())),
            false => to.wrapped(&self.convert(&fitting, &to.name())),
        }
    }

    /// The same, but what does not fit gives the nearest limit.
    pub(crate) fn saturated(self, value: &str, to: Self, is_signed: bool) -> Written {
        let converted = self.truncated(value, to, is_signed);
        if self.is_vector() {
            return unwritable(format_args!("a saturating conversion of {}", self.ty));
        } else if self.syntax.saturates && to.fills_room() {
            return Ok(converted);
        }
        let least = if is_signed { 1 << (to.bits() - 1) } else { 0_u128 };
        let [above, below] = self.bounds(value, to, is_signed);
        let unless_large = to.choose(&below, &converted, &to.literal(least.wrapping_sub(1)));
        let number = to.choose(&above, &unless_large, &to.literal(least));
        Ok(to.choose(&is_nan(value), &to.literal(0), &number))
    }

    /// Whether a float is in one of some classes, by its bits.
    pub(crate) fn is_in(self, value: &str, classes: FloatClasses) -> String {
        let (int, bits) = (self.of(Element::Int(self.bits() as u8)), self.bits_of(value));
        let (sign, normal) = (1_u128 << (self.bits() - 1), 1_u128 << self.fraction_bits());
        let (infinity, quiet) = (sign - normal, sign - normal / 2);
        let magnitude = int.apply_to(&bits, "&", sign - 1);
        let within = |class| {
            let (bits, start, end) = match class {
                FloatClasses::SNAN => (&magnitude, infinity + 1, quiet),
                FloatClasses::QNAN => (&magnitude, quiet, sign),
                FloatClasses::NINF | FloatClasses::PINF => (&bits, infinity, infinity + 1),
                FloatClasses::NNORM | FloatClasses::PNORM => (&bits, normal, infinity),
                FloatClasses::NSUB | FloatClasses::PSUB => (&bits, 1, normal),
                _ => (&bits, 0, 1),
            };
            let is_negative =
                (FloatClasses::NINF.bits()..=FloatClasses::NZERO.bits()).contains(&class.bits());
            let offset = int.apply_to(bits, "-", start + if is_negative { sign } else { 0 });
            test(&offset, "<", &int.literal(end - start))
        };
        let any = classes.iter().map(within).reduce(|all, next| test(&all, "|", &next));
        any.unwrap_or_else(|| test(value, "<", value))
    }
}
