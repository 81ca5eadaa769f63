//! Integer operations that are defined for all operands, but for a bad divisor.

use laneproof_ir::{BinaryOp, CastOp, Direction, Intrinsic, Predicate, UnaryOp};

use crate::terms::{Terms, bare, test};
use crate::{Written, unwritable};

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
        let has_method = !self.is_c() && self.fills_room();
        let method = if matches!(op, UAddSat | SAddSat) { "add" } else { "sub" };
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
            UAddSat | USubSat if has_method => format!("{a}.saturating_{method}({})", bare(b)),
            SAddSat | SSubSat if has_method => {
                let [a, b] = [a, b].map(|it| self.signed(it));
                self.unsigned(&format!("{a}.saturating_{method}({})", bare(&b)))
            }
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
        if self.fills_room() && !self.is_vector() {
            let [a, b] = [a, b].map(|it| if is_signed { self.signed(it) } else { it.into() });
            let ty = if is_signed { self.signed_name() } else { self.name() };
            let word = &intrinsic.name()[1..4];
            return Ok(match self.is_c() {
                true => format!("__builtin_{word}_overflow({a}, {b}, &({ty}){{0}})"),
                false => format!("{a}.overflowing_{word}({}).1", bare(&b)),
            });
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
        if high == low && self.fills_room() && !self.is_c() {
            let side = if is_left { "left" } else { "right" };
            return format!("{high}.rotate_{side}({} as u32)", amount.text);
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
        } else if self.is_vector() || self.is_c() && self.room() > 64 {
            return unwritable(format_args!("{} on {}", op.name(), self.ty));
        }
        let (bits, room, name) = (self.bits(), self.room(), self.name());
        // C counts in an `int` at least.
        let counted = if self.is_c() { room.max(32) } else { room };
        let count = |builtin: &str, method: &str| match self.is_c() {
            true => format!("__builtin_{builtin}{}({value})", if room == 64 { "ll" } else { "" }),
            false => format!("{value}.{method}()"),
        };
        let unless_zero = |count: String| {
            let is_zero = test(value, "==", "0");
            self.choose(&is_zero, &self.literal(bits.into()), &self.cast(&count, &name))
        };
        let lowered = |reversed: String| self.apply_to(&reversed, ">>", (room - bits).into());
        Ok(match op {
            UnaryOp::CountOnes => self.cast(&count("popcount", "count_ones"), &name),
            UnaryOp::TrailingZeros { .. } => unless_zero(count("ctz", "trailing_zeros")),
            UnaryOp::LeadingZeros { .. } => {
                unless_zero(format!("({} - {})", count("clz", "leading_zeros"), counted - bits))
            }
            UnaryOp::ByteSwap if self.is_c() => lowered(format!("__builtin_bswap{room}({value})")),
            UnaryOp::ByteSwap => lowered(format!("{value}.swap_bytes()")),
            _ if self.is_c() => lowered(format!("{name}_reverse_bits({value})")),
            _ => lowered(format!("{value}.reverse_bits()")),
        })
    }
}
