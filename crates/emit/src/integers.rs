//! Integer operations that are defined for all operands, but for a bad divisor.

use laneproof_ir::{BinaryOp, CastOp, Direction, Intrinsic, Predicate, UnaryOp};

use crate::syntax::{Builtin, Written, unwritable};
use crate::terms::{Terms, test};

/// An operand, and whether it is known to be below the width in every lane.
#[derive(Clone, Copy)]
pub(crate) struct Amount<'a> {
    pub(crate) text: &'a str,
    pub(crate) is_in_range: bool,
}

impl Terms {
    fn minimum(self) -> u128 {
        1 << (self.bits() - 1)
    }

    /// The language's own word for an operation on scalars that fill their type, if it has one.
    fn builtin(self, op: Builtin, is_signed: bool, operands: [&str; 2]) -> Option<String> {
        (self.fills_room() && !self.is_vector()).then_some(())?;
        let [a, b] = operands.map(|it| if is_signed { self.signed(it) } else { it.into() });
        let ty = if is_signed { self.signed_name() } else { self.name() };
        (self.syntax.builtin)(op, &ty, self.bits(), &[&a, &b])
    }

    fn is_negative(self, value: &str) -> String {
        test(&self.signed(value), "<", "0")
    }

    /// The signed limit on the side of `value`.
    fn limit_near(self, value: &str) -> String {
        let [least, most] = [self.minimum(), self.minimum() - 1].map(|it| self.literal(it));
        self.choose(&self.is_negative(value), &least, &most)
    }

    pub(crate) fn compare(self, predicate: Predicate, left: &str, right: &str) -> String {
        use Predicate::*;
        let operator = match predicate {
            Eq => "==",
            Ne => "!=",
            Ugt | Sgt => ">",
            Uge | Sge => ">=",
            Ult | Slt => "<",
            Ule | Sle => "<=",
        };
        match predicate {
            Sgt | Sge | Slt | Sle => test(&self.signed(left), operator, &self.signed(right)),
            _ => test(left, operator, right),
        }
    }

    pub(crate) fn resize(self, op: CastOp, value: &str, to: Self) -> String {
        match op {
            CastOp::ZExt => self.convert(value, &to.name()),
            CastOp::Trunc => to.wrapped(&self.convert(value, &to.name())),
            CastOp::SExt => to.unsigned(&self.convert(&self.signed(value), &to.signed_name())),
        }
    }

    fn shift(self, op: BinaryOp, value: &str, amount: Amount) -> String {
        let amount = &match amount.is_in_range {
            true => amount.text.into(),
            false => self.apply_to(amount.text, "&", (self.room() - 1).into()),
        };
        match op {
            BinaryOp::Shl => self.wrapped(&self.apply(value, "<<", amount)),
            BinaryOp::LShr => self.apply(value, ">>", amount),
            _ => {
                let amount = self.cast(amount, &self.signed_name());
                self.unsigned(&format!("({} >> {amount})", self.signed(value)))
            }
        }
    }

    pub(crate) fn binary(self, op: BinaryOp, a: &str, right: Amount) -> String {
        use BinaryOp::*;
        let b = right.text;
        let wrapping = |operator| self.wrapped(&self.apply(a, operator, b));
        let signed = |operator| self.unsigned(&test(&self.signed(a), operator, &self.signed(b)));
        let pick = |predicate| self.choose(&self.compare(predicate, a, b), a, b);
        if let UAddSat | USubSat | SAddSat | SSubSat = op {
            let (name, is_signed) = (&op.name()[1..4], matches!(op, SAddSat | SSubSat));
            if let Some(result) = self.builtin(Builtin::Saturating(name), is_signed, [a, b]) {
                return if is_signed { self.unsigned(&result) } else { result };
            }
        }
        match op {
            Add => wrapping("+"),
            Sub => wrapping("-"),
            Mul => wrapping("*"),
            UDiv => self.apply(a, "/", b),
            URem => self.apply(a, "%", b),
            SDiv => signed("/"),
            SRem => signed("%"),
            And => self.apply(a, "&", b),
            Or => self.apply(a, "|", b),
            Xor => self.apply(a, "^", b),
            Shl | LShr | AShr => self.shift(op, a, right),
            UMin => pick(Predicate::Ult),
            UMax => pick(Predicate::Ugt),
            SMin => pick(Predicate::Slt),
            SMax => pick(Predicate::Sgt),
            UAddSat => {
                self.choose(&test(&wrapping("+"), "<", a), &self.literal(u128::MAX), &wrapping("+"))
            }
            USubSat => self.choose(&test(a, ">", b), &wrapping("-"), &self.literal(0)),
            SAddSat | SSubSat => {
                let operator = if op == SAddSat { "+" } else { "-" };
                let overflows = self.overflows_signed(a, operator, b);
                self.choose(&overflows, &self.limit_near(a), &wrapping(operator))
            }
        }
    }

    fn overflows_signed(self, a: &str, operator: &str, b: &str) -> String {
        let result = self.wrapped(&self.apply(a, operator, b));
        let other = self.apply(if operator == "+" { &result } else { a }, "^", b);
        self.is_negative(&self.apply(&self.apply(&result, "^", a), "&", &other))
    }

    /// The operator of an intrinsic that reports overflow.
    pub(crate) fn checked_operator(intrinsic: Intrinsic) -> &'static str {
        use Intrinsic::*;
        match intrinsic {
            SAddWithOverflow | UAddWithOverflow => "+",
            SSubWithOverflow | USubWithOverflow => "-",
            _ => "*",
        }
    }

    /// The condition that such an intrinsic reports.
    pub(crate) fn overflows(self, intrinsic: Intrinsic, a: &str, b: &str) -> Written {
        use Intrinsic::*;
        let operator = Self::checked_operator(intrinsic);
        let is_signed = matches!(intrinsic, SAddWithOverflow | SSubWithOverflow | SMulWithOverflow);
        let name = &intrinsic.name()[1..4];
        if let Some(condition) = self.builtin(Builtin::Overflows(name), is_signed, [a, b]) {
            return Ok(condition);
        }
        Ok(match (operator, is_signed) {
            ("*", _) => return unwritable(format_args!("{} on {}", intrinsic.name(), self.ty)),
            (_, true) => self.overflows_signed(a, operator, b),
            ("+", false) => test(&self.wrapped(&self.apply(a, "+", b)), "<", a),
            _ => test(a, "<", b),
        })
    }

    pub(crate) fn saturating_shift(self, is_signed: bool, value: &str, amount: Amount) -> String {
        let shifted = self.shift(BinaryOp::Shl, value, amount);
        let (back, limit) = match is_signed {
            true => (BinaryOp::AShr, self.limit_near(value)),
            false => (BinaryOp::LShr, self.literal(u128::MAX)),
        };
        self.choose(&test(&self.shift(back, &shifted, amount), "==", value), &shifted, &limit)
    }

    pub(crate) fn funnel(self, way: Direction, high: &str, low: &str, amount: Amount) -> String {
        let (width, is_left) = (u128::from(self.bits()), way == Direction::Left);
        if high == low
            && let Some(rotated) = self.builtin(Builtin::Rotate(way), false, [high, amount.text])
        {
            return rotated;
        }
        let amount = &match amount.is_in_range {
            true => amount.text.into(),
            false if self.fills_room() => self.apply_to(amount.text, "&", width - 1),
            false => self.apply_to(amount.text, "%", width),
        };
        let ((kept, along), (other, back)) =
            if is_left { ((high, "<<"), (low, ">>")) } else { ((low, ">>"), (high, "<<")) };
        let entering = if high == low && self.fills_room() {
            let negated = self.apply(&self.literal(0), "-", amount);
            self.apply(other, back, &self.apply_to(&negated, "&", width - 1))
        } else {
            // One shift by the whole width would be undefined.
            let rest = self.apply(&self.literal(width - 1), "-", amount);
            self.apply(&self.apply_to(other, back, 1), back, &rest)
        };
        self.wrapped(&self.apply(&self.apply(kept, along, amount), "|", &entering))
    }

    pub(crate) fn unary(self, op: UnaryOp, value: &str) -> Written {
        if let UnaryOp::Abs { .. } = op {
            let negated = self.wrapped(&self.apply(&self.literal(0), "-", value));
            return Ok(self.choose(&self.is_negative(value), &negated, value));
        }
        let (bits, name) = (self.bits(), self.name());
        let result = (self.syntax.builtin)(Builtin::Unary(op), &name, bits, &[value]);
        let Some(result) = result.filter(|_| !self.is_vector()) else {
            return unwritable(format_args!("{} on {}", op.name(), self.ty));
        };
        Ok(match op {
            UnaryOp::CountOnes => self.cast(&result, &name),
            UnaryOp::TrailingZeros { .. } | UnaryOp::LeadingZeros { .. } => {
                let is_zero = test(value, "==", "0");
                self.choose(&is_zero, &self.literal(bits.into()), &self.cast(&result, &name))
            }
            _ => self.apply_to(&result, ">>", (self.room() - bits).into()),
        })
    }
}
