//! What each float operation does to defined lanes, and what freedom LLVM leaves it.

use std::cmp::Ordering;

use laneproof_float::{Class, Float, Format, Rounding, Unrounded};
use laneproof_ir::{
    Constraint, Element, Flags, FloatClasses, FloatOp, Function, Intrinsic, Node, Op, Traits,
};

use crate::environment::{Environment, Flushing, REWRITE_FLAGS, RoundingSlips};
use crate::scalar::{ones, sign_bit, signed};

pub(crate) fn format(element: Element) -> Format {
    match element {
        Element::Half => Format::HALF,
        Element::BFloat => Format::BFLOAT,
        Element::Float => Format::SINGLE,
        _ => Format::DOUBLE,
    }
}

pub(crate) fn float(element: Element, bits: u128) -> Float {
    Float::new(format(element), bits as u64)
}

/// The bit that tells a quiet NaN from a signalling one.
pub(crate) fn quiet_bit(element: Element) -> u128 {
    format(element).quiet_bit().into()
}

/// Positive infinity, which is also the mask of the exponent.
pub(crate) fn infinity(element: Element) -> u128 {
    Float::infinity(format(element)).bits().into()
}

/// The one class that a float belongs to.
pub(crate) fn class(element: Element, bits: u128) -> FloatClasses {
    let value = float(element, bits);
    let by_sign = |positive, negative| if value.is_negative() { negative } else { positive };
    match value.class() {
        Class::SignallingNan => FloatClasses::SNAN,
        Class::QuietNan => FloatClasses::QNAN,
        Class::Infinite => by_sign(FloatClasses::PINF, FloatClasses::NINF),
        Class::Normal => by_sign(FloatClasses::PNORM, FloatClasses::NNORM),
        Class::Subnormal => by_sign(FloatClasses::PSUB, FloatClasses::NSUB),
        Class::Zero => by_sign(FloatClasses::PZERO, FloatClasses::NZERO),
    }
}

/// The classes that these fast-math flags turn into poison.
pub(crate) fn forbidden_by(flags: Flags) -> FloatClasses {
    let mut classes = FloatClasses::empty();
    classes.set(FloatClasses::SNAN | FloatClasses::QNAN, flags.contains(Flags::NNAN));
    classes.set(FloatClasses::PINF | FloatClasses::NINF, flags.contains(Flags::NINF));
    classes
}

/// The operation that a reduction of floats repeats.
pub(crate) fn reduced_by(intrinsic: Intrinsic) -> Option<FloatOp> {
    Some(match intrinsic {
        Intrinsic::ReduceFAdd => FloatOp::Add,
        Intrinsic::ReduceFMul => FloatOp::Mul,
        Intrinsic::ReduceFMin => FloatOp::MinNum,
        Intrinsic::ReduceFMax => FloatOp::MaxNum,
        Intrinsic::ReduceFMinimum => FloatOp::Minimum,
        Intrinsic::ReduceFMaximum => FloatOp::Maximum,
        _ => return None,
    })
}

/// A float operation, without its types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatKind {
    Plain(FloatOp),
    Intrinsic(Intrinsic),
}

/// What an operation can give for defined operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Allowed {
    Bits(u128),
    /// One of two values, at the compiler's choice. If releases disagree, all allow the first.
    Either(u128, u128),
    /// A NaN of either sign and several payloads.
    Nan,
    /// Some fixed value.
    Arbitrary,
    /// Releases disagree, and share no result.
    Disputed,
    Poison,
}

/// A float operation on one lane of each operand. Operands past its arity are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FloatScalar {
    pub(crate) kind: FloatKind,
    /// The type of the first operand.
    pub(crate) from: Element,
    pub(crate) to: Element,
    pub(crate) flags: Flags,
    /// What subnormal operands may be taken as, and subnormal results.
    pub(crate) flushing: [Flushing; 2],
    pub(crate) rounding: Rounding,
    pub(crate) constraint: Option<Constraint>,
    /// The width of the exponent that `ldexp` takes.
    pub(crate) exponent_bits: u8,
    pub(crate) slips: RoundingSlips,
}

impl FloatScalar {
    pub(crate) fn new(
        kind: FloatKind,
        [from, to]: [Element; 2],
        flags: Flags,
        floats: Environment,
    ) -> Self {
        Self {
            kind,
            from,
            to,
            flags: flags | floats.flags,
            flushing: [floats.flushing(from)[0], floats.flushing(to)[1]],
            rounding: Rounding::NearestEven,
            constraint: None,
            exponent_bits: 0,
            slips: floats.slips,
        }
    }

    /// What a node of `function` does to each lane, if it is lane-wise and takes or gives floats.
    #[inline]
    pub(crate) fn of(function: &Function, node: &Node, floats: Environment) -> Option<Self> {
        let operand = |at: usize| Some(function[*node.operands.get(at)?].ty.element());
        let from = operand(0)?;
        let kind = match node.op {
            Op::Float(op) => FloatKind::Plain(op),
            _ => FloatKind::Intrinsic(
                node.op.intrinsic().filter(|it| it.is(Traits::LANES) && from.is_float())?,
            ),
        };
        let exponent = operand(1).filter(|_| kind == FloatKind::Intrinsic(Intrinsic::Ldexp));
        Some(Self {
            constraint: node.constraint(),
            exponent_bits: exponent.map_or(0, |it| it.bits() as u8),
            ..Self::new(kind, [from, node.ty.element()], node.flags, floats)
        })
    }

    /// Whether any subnormal may be taken as zero.
    pub(crate) fn flushes(self) -> bool {
        self.flushing != [Flushing::empty(); 2]
    }

    pub(crate) fn name(self) -> &'static str {
        match self.kind {
            FloatKind::Plain(op) => op.name(),
            FloatKind::Intrinsic(intrinsic) => intrinsic.name(),
        }
    }

    pub(crate) fn arity(self) -> usize {
        match self.kind {
            FloatKind::Plain(op) => op.arity(),
            FloatKind::Intrinsic(Intrinsic::Frexp) => 1,
            FloatKind::Intrinsic(it) => it.row().arity().unwrap_or(2),
        }
    }

    /// How many of its operands are floats. Those come first.
    pub(crate) fn float_operands(self) -> usize {
        match self.kind {
            FloatKind::Intrinsic(Intrinsic::IsFpClass | Intrinsic::Ldexp) => 1,
            _ if self.from.is_float() => self.arity(),
            _ => 0,
        }
    }

    /// Whether it only looks at bits or sets them, so that no NaN changes and no subnormal is flushed.
    pub(crate) fn is_bitwise(self) -> bool {
        matches!(
            self.kind,
            FloatKind::Plain(FloatOp::Neg | FloatOp::Abs | FloatOp::CopySign)
                | FloatKind::Intrinsic(Intrinsic::IsFpClass)
        )
    }

    /// Whether its first two operands can change places.
    pub(crate) fn commutes(self) -> bool {
        use FloatOp::*;
        matches!(
            self.kind,
            FloatKind::Plain(
                Add | Mul
                    | Fma
                    | MulAdd
                    | Oeq
                    | One
                    | Ueq
                    | Une
                    | Ord
                    | Uno
                    | Minimum
                    | Maximum
                    | MinNum
                    | MaxNum
            ) | FloatKind::Intrinsic(Intrinsic::MinimumNum | Intrinsic::MaximumNum)
        )
    }

    /// Whether some defined operands make it poison even without a flag.
    pub(crate) fn is_partial(self) -> bool {
        matches!(self.kind, FloatKind::Plain(FloatOp::ToSigned | FloatOp::ToUnsigned))
    }

    /// The result, if no flag and no freedom leaves a choice.
    #[inline]
    pub(crate) fn only_outcome(self, operands: [u128; 3]) -> Option<u128> {
        (self.flags.is_empty() && !self.flushes() && self.constraint.is_none()).then_some(())?;
        if let Allowed::Bits(bits) = self.outcome(operands) { Some(bits) } else { None }
    }

    /// Whether two copies of it always give the same.
    pub(crate) fn is_deterministic(self) -> bool {
        let gives_no_nan = self.is_bitwise()
            || !self.from.is_float()
            || matches!(self.kind, FloatKind::Plain(_)) && !self.to.is_float();
        gives_no_nan && !self.flushes() && !(self.flags.contains(Flags::NSZ) && self.to.is_float())
    }

    /// The true result, if the operation is one that rounds it to a float.
    #[inline]
    pub(crate) fn unrounded(self, operands: [u128; 3]) -> Option<Unrounded> {
        use FloatOp::*;
        let ([a, b, c], to) = (operands.map(|bits| float(self.from, bits)), format(self.to));
        Some(match self.kind {
            FloatKind::Plain(Add) => a.exact_sum(b),
            FloatKind::Plain(Sub) => a.exact_sum(-b),
            FloatKind::Plain(Mul) => a.exact_product(b),
            FloatKind::Plain(Div) => a.exact_quotient(b),
            FloatKind::Plain(Sqrt) => a.exact_sqrt(),
            FloatKind::Plain(Fma) => a.exact_mul_add(b, c),
            FloatKind::Plain(Extend | Truncate) => a.exact_in(to),
            FloatKind::Plain(FromUnsigned) => Float::exact_integer(to, false, operands[0]),
            FloatKind::Plain(FromSigned) => {
                let value = signed(operands[0], self.from.bits());
                Float::exact_integer(to, value < 0, value.unsigned_abs())
            }
            FloatKind::Intrinsic(Intrinsic::Ldexp) => {
                let exponent = signed(operands[1], self.exponent_bits.into());
                a.exact_scaled(exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
            }
            _ => return None,
        })
    }

    /// What a machine with its slips may give in place of the rightly rounded result.
    fn slipped(self, operands: [u128; 3]) -> Option<Allowed> {
        use FloatOp::*;
        let FloatKind::Plain(op) = self.kind else { return None };
        let rounded = match op {
            FromSigned | FromUnsigned if self.slips.contains(RoundingSlips::BY_WAY_OF_DOUBLE) => {
                let wide = Self { to: Element::Double, ..self }.unrounded(operands)?;
                wide.rounded(self.rounding).exact_in(format(self.to)).rounded(self.rounding)
            }
            Fma | MulAdd if self.slips.contains(RoundingSlips::MIRRORED_MULTIPLY_ADD) => {
                let mirrored = match self.rounding {
                    Rounding::Up => Rounding::Down,
                    Rounding::Down => Rounding::Up,
                    _ => return None,
                };
                Self { kind: FloatKind::Plain(Fma), ..self }.unrounded(operands)?.rounded(mirrored)
            }
            _ => return None,
        };
        Some(number(rounded))
    }

    /// The result with subnormals, whatever the flags but `nneg`.
    #[inline]
    pub(crate) fn outcome(self, operands: [u128; 3]) -> Allowed {
        let right = self.right_outcome(operands);
        if self.slips.is_empty() {
            return right;
        }
        match (right, self.slipped(operands).unwrap_or(right)) {
            (_, slipped) if slipped == right => right,
            (Allowed::Bits(right), Allowed::Bits(slipped)) => Allowed::Either(right, slipped),
            (Allowed::Poison, _) => right,
            _ => Allowed::Disputed,
        }
    }

    fn right_outcome(self, operands: [u128; 3]) -> Allowed {
        use FloatOp::*;
        let [a, b, c] = operands.map(|bits| float(self.from, bits));
        let sign = sign_bit(self.from.bits());
        if self.flags.contains(Flags::NNEG) && operands[0] & sign != 0 {
            return Allowed::Poison;
        } else if let Some(exact) = self.unrounded(operands) {
            return number(exact.rounded(self.rounding));
        }
        let op = match self.kind {
            FloatKind::Plain(op) => op,
            FloatKind::Intrinsic(intrinsic) => return self.intrinsic(intrinsic, operands),
        };
        number(match op {
            Neg => return Allowed::Bits(operands[0] ^ sign),
            Abs => return Allowed::Bits(operands[0] & !sign),
            CopySign => return Allowed::Bits(operands[0] & !sign | operands[1] & sign),

            Rem => a % b,

            MulAdd => {
                let split = a.exact_product(b).rounded(self.rounding).exact_sum(c);
                return match [a.exact_mul_add(b, c), split]
                    .map(|it| number(it.rounded(self.rounding)))
                {
                    [fused, split] if fused == split => fused,
                    [Allowed::Bits(fused), Allowed::Bits(split)] => Allowed::Either(fused, split),
                    _ => Allowed::Disputed,
                };
            }
            Floor => a.round_to_integral(Rounding::Down),
            Ceil => a.round_to_integral(Rounding::Up),
            Trunc => a.round_to_integral(Rounding::TowardZero),
            Round => a.round_to_integral(Rounding::NearestAway),
            RoundEven => a.round_to_integral(Rounding::NearestEven),
            Rint | NearbyInt => a.round_to_integral(self.rounding),
            ToSigned | ToUnsigned => {
                return self
                    .integer(a, Rounding::TowardZero, op == ToSigned)
                    .map_or(Allowed::Poison, Allowed::Bits);
            }
            Minimum | Maximum if a.is_nan() || b.is_nan() => return Allowed::Nan,
            Minimum | Maximum => extreme(a, b, op == Maximum),
            MinNum | MaxNum
                if a.is_nan() != b.is_nan()
                    && [a, b].iter().any(|it| it.class() == Class::SignallingNan) =>
            {
                return Allowed::Disputed;
            }
            MinNum | MaxNum if a.is_zero() && b.is_zero() && operands[0] != operands[1] => {
                let ordered = u128::from(extreme(a, b, op == MaxNum).bits());
                return Allowed::Either(ordered, ordered ^ sign);
            }
            MinNum | MaxNum => extreme(a, b, op == MaxNum),
            _ => return Allowed::Bits(compare(op, a.compare(b)).into()),
        })
    }

    fn intrinsic(self, intrinsic: Intrinsic, operands: [u128; 3]) -> Allowed {
        use Intrinsic::*;
        let [a, b, _] = operands.map(|bits| float(self.from, bits));
        let (width, rounded) = (self.to.bits(), |rounding| {
            self.integer(a, rounding, true).map_or(Allowed::Arbitrary, Allowed::Bits)
        });
        match intrinsic {
            FpToSiSat | FpToUiSat => {
                let limit = match (intrinsic, a.is_negative()) {
                    _ if a.is_nan() => 0,
                    (FpToSiSat, true) => sign_bit(width),
                    (FpToSiSat, false) => ones(width - 1),
                    (_, true) => 0,
                    (_, false) => ones(width),
                };
                Allowed::Bits(
                    self.integer(a, Rounding::TowardZero, intrinsic == FpToSiSat).unwrap_or(limit),
                )
            }
            LRint | LLRint => rounded(self.rounding),
            Frexp => {
                let exponent = a.exponent().map_or(0, |it| it + 1);
                match a.class() {
                    _ if self.to.is_float() => number(a.scaled(-exponent)),
                    Class::Infinite | Class::QuietNan | Class::SignallingNan => Allowed::Arbitrary,
                    _ => Allowed::Bits(exponent as u128 & ones(width)),
                }
            }
            LRound | LLRound => rounded(Rounding::NearestAway),
            IsFpClass => Allowed::Bits(
                (u128::from(class(self.from, operands[0]).bits()) & operands[1] != 0).into(),
            ),
            MinimumNum | MaximumNum => number(extreme(a, b, intrinsic == MaximumNum)),
            _ => Allowed::Disputed,
        }
    }

    /// The rounded value as an integer of the result's type, if it fits.
    pub(crate) fn integer(self, value: Float, rounding: Rounding, is_signed: bool) -> Option<u128> {
        let ((is_negative, magnitude), width) = (value.to_integer(rounding)?, self.to.bits());
        let greatest = match (is_signed, is_negative) {
            (true, true) => sign_bit(width),
            (true, false) => ones(width - 1),
            (false, true) => 0,
            (false, false) => ones(width),
        };
        (magnitude <= greatest)
            .then(|| if is_negative { magnitude.wrapping_neg() & ones(width) } else { magnitude })
    }

    /// Whether every rewrite that the flags allow still gives `result`.
    ///
    /// That is taken to be so where operands and result have so few significant bits that sums and
    /// products of them are exact in any order. Machine code may also divide and take roots by
    /// estimates, which are not exact even then.
    pub(crate) fn survives_rewrites(
        self,
        operands: [u128; 3],
        result: u128,
        is_machine_code: bool,
    ) -> bool {
        use FloatOp::*;
        let flags = self.flags & REWRITE_FLAGS;
        let is_estimated = is_machine_code && flags.intersects(Flags::ARCP | Flags::AFN);
        let is_power_of_two = |bits: u128| bits & ones(format(self.from).fraction_bits()) == 0;
        let all_are_short = || {
            operands[..self.float_operands()].iter().all(|&it| is_short(self.from, it))
                && is_short(self.to, result)
        };
        match self.kind {
            _ if flags.is_empty() => true,
            // Such a sum is computed in `float`, and a contraction may leave out its narrowing.
            FloatKind::Plain(Add | Sub) if is_machine_code && self.to.bits() == 16 => {
                all_are_short()
            }
            // A doubling is a product, and one that is fused does not overflow.
            FloatKind::Plain(Add | Sub) if !flags.contains(Flags::REASSOC) => {
                let [a, b, sum] =
                    [operands[0], operands[1], result].map(|it| it & !sign_bit(self.to.bits()));
                !(flags.contains(Flags::CONTRACT) && a == b && a != sum && sum == infinity(self.to))
            }
            FloatKind::Plain(Div | Rem) => {
                !is_estimated && is_power_of_two(operands[1]) && all_are_short()
            }
            FloatKind::Plain(Sqrt) => {
                let root = float(self.to, result);
                !is_estimated && all_are_short() && u128::from((root * root).bits()) == operands[0]
            }
            // A zero hides how large the other factors are, and together they may overflow.
            FloatKind::Plain(Mul) | FloatKind::Intrinsic(Intrinsic::Ldexp)
                if flags.contains(Flags::REASSOC) && float(self.to, result).is_zero() =>
            {
                false
            }
            FloatKind::Plain(Add | Sub | Mul | Fma | MulAdd | Truncate)
            | FloatKind::Intrinsic(Intrinsic::Ldexp) => all_are_short(),
            _ => true,
        }
    }
}

/// Whether a value is a small multiple of a quarter, or for a 16-bit float a small integer: it takes
/// two thirds of the significand at most.
pub(crate) fn is_short(element: Element, bits: u128) -> bool {
    let precision = format(element).fraction_bits() + 1;
    let scaled = float(element, bits).scaled(if precision < 24 { 0 } else { 2 });
    let [below, above] = [Rounding::Down, Rounding::Up].map(|rounding| scaled.to_integer(rounding));
    below == above && below.is_some_and(|(_, magnitude)| magnitude < 1 << (precision * 2 / 3))
}

fn number(value: Float) -> Allowed {
    if value.is_nan() { Allowed::Nan } else { Allowed::Bits(value.bits().into()) }
}

/// The lesser or the greater number, with the negative zero below the positive one. A NaN is passed over.
fn extreme(a: Float, b: Float, is_greatest: bool) -> Float {
    match a.compare(b) {
        None => {
            if a.is_nan() {
                b
            } else {
                a
            }
        }
        Some(order) => {
            let is_less = order.then(b.is_negative().cmp(&a.is_negative())).is_lt();
            if is_less == is_greatest { b } else { a }
        }
    }
}

pub(crate) fn compare(predicate: FloatOp, order: Option<Ordering>) -> bool {
    use FloatOp::*;
    let Some(order) = order else {
        return matches!(predicate, True | Uno | Ueq | Une | Ugt | Uge | Ult | Ule);
    };
    match predicate {
        Oeq | Ueq => order.is_eq(),
        One | Une => order.is_ne(),
        Ogt | Ugt => order.is_gt(),
        Oge | Uge => order.is_ge(),
        Olt | Ult => order.is_lt(),
        Ole | Ule => order.is_le(),
        _ => matches!(predicate, True | Ord),
    }
}
