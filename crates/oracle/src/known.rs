//! Arithmetic on lanes of which only some bits are known. Every answer errs towards "may".

use laneproof_ir::{BinaryOp, CastOp, Flags, Predicate, Range, Traits, UnaryOp};

use crate::scalar::{Operation, Scalar, ones, sign_bit};

/// The values that agree with `bits` outside `unknown`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Known {
    /// Zero wherever `unknown` is set, and so also the least member.
    pub(crate) bits: u128,
    pub(crate) unknown: u128,
}

impl Known {
    #[inline]
    pub(crate) const fn exactly(bits: u128) -> Self {
        Self { bits, unknown: 0 }
    }

    #[inline]
    pub(crate) const fn any(width: u32) -> Self {
        Self { bits: 0, unknown: ones(width) }
    }

    fn new(bits: u128, unknown: u128) -> Self {
        Self { bits: bits & !unknown, unknown }
    }

    fn at_most(limit: u128) -> Self {
        Self::any(128 - limit.leading_zeros())
    }

    /// The greatest member.
    #[inline]
    pub(crate) fn max(self) -> u128 {
        self.bits | self.unknown
    }

    #[inline]
    pub(crate) fn contains(self, value: u128) -> bool {
        value & !self.unknown == self.bits
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self::new(self.bits, self.unknown | other.unknown | (self.bits ^ other.bits))
    }

    /// The members, in ascending order.
    pub(crate) fn members(self) -> impl Iterator<Item = u128> {
        let next = move |&free: &u128| {
            (free != self.unknown).then(|| free.wrapping_sub(self.unknown) & self.unknown)
        };
        std::iter::successors(Some(0), next).map(move |free| self.bits | free)
    }

    /// Whether every member lies in `range`.
    pub(crate) fn is_within(self, range: &Range, width: u32) -> bool {
        let from_start = |value: u128| value.wrapping_sub(range.start) & ones(width);
        let (first, last) = (from_start(self.bits), from_start(self.max()));
        first <= last && last < from_start(range.end)
    }
}

impl Scalar {
    /// The results, if the operation keeps unknown bits independent of each other, so that every
    /// member of the answer can really occur.
    pub(crate) fn exact_results(self, [a, b, c]: [Known; 3]) -> Option<Known> {
        use BinaryOp::*;
        let all = ones(self.width());
        match self.operation {
            Operation::Binary(And) => {
                Some(Known::new(a.bits & b.bits, (a.max() & b.max()) ^ (a.bits & b.bits)))
            }
            Operation::Binary(Or) => {
                Some(Known::new(a.bits | b.bits, (a.max() | b.max()) ^ (a.bits | b.bits)))
            }
            Operation::Binary(Xor) => Some(Known::new(a.bits ^ b.bits, a.unknown | b.unknown)),
            Operation::Binary(Add | Sub) if a.unknown == all || b.unknown == all => {
                Some(Known::new(0, all))
            }
            Operation::Binary(Shl | LShr) if b.unknown == 0 => Some(self.moved(a, b, c)),
            Operation::Funnel(_) if c.unknown == 0 => Some(self.moved(a, b, c)),
            Operation::Cast(CastOp::Trunc | CastOp::ZExt)
            | Operation::Unary(UnaryOp::ByteSwap | UnaryOp::BitReverse) => {
                Some(self.moved(a, b, c))
            }
            _ => None,
        }
    }

    /// The results of an operation that only moves and copies bits, by a known amount.
    fn moved(self, a: Known, b: Known, c: Known) -> Known {
        let second = if self.shifts() { b.bits } else { b.unknown };
        Known::new(self.value([a.bits, b.bits, c.bits]), self.value([a.unknown, second, c.bits]))
    }

    /// At least the results that can occur.
    pub(crate) fn results(self, operands @ [a, b, c]: [Known; 3]) -> Known {
        use BinaryOp::*;
        if let Some(exact) = self.exact_results(operands) {
            return exact;
        }
        let width = self.width();
        let least = self.value([a.bits, b.bits, c.bits]);
        let low_bits_known = |count: u32| Known::new(least, ones(width) & !ones(count));
        let known_low = (a.unknown | b.unknown).trailing_zeros();
        let each_amount = |with: &dyn Fn(Known) -> Known| {
            (0..width)
                .map(|amount| with(Known::exactly(amount.into())))
                .reduce(Known::union)
                .unwrap_or_default()
        };
        match self.operation {
            Operation::Cast(_) => self.moved(a, b, c),
            Operation::Binary(AShr) if b.unknown == 0 => self.moved(a, b, c),
            Operation::Binary(Shl | LShr | AShr) => each_amount(&|amount| self.moved(a, amount, c)),
            Operation::Funnel(_) => each_amount(&|amount| self.moved(a, b, amount)),
            Operation::Binary(Add | Sub) => low_bits_known(known_low),
            Operation::Binary(Mul) => {
                low_bits_known(known_low.max(a.max().trailing_zeros() + b.max().trailing_zeros()))
            }
            Operation::Binary(UMin) => Known::at_most(a.max().min(b.max())),
            Operation::Binary(UMax | SMin | SMax) => a.union(b),
            Operation::Binary(UDiv | USubSat) => Known::at_most(a.max()),
            Operation::Binary(URem) => Known::at_most(a.max().min(b.max().saturating_sub(1))),
            Operation::Compare(Predicate::Eq | Predicate::Ne)
                if (a.bits ^ b.bits) & !(a.unknown | b.unknown) != 0 =>
            {
                Known::exactly(least)
            }
            Operation::Compare(Predicate::Eq | Predicate::Ne) => Known::any(1),
            Operation::Compare(predicate) => {
                // An ordering is settled if it holds alike for both pairs of opposite extremes.
                let flip = if predicate.is(Traits::SIGNED) { sign_bit(width) } else { 0 };
                let low = |it: Known| it.bits | (it.unknown & flip);
                let high = |it: Known| it.bits | (it.unknown & !flip);
                let one = Known::exactly(self.value([low(a), high(b), 0]));
                one.union(Known::exactly(self.value([high(a), low(b), 0])))
            }
            Operation::Unary(UnaryOp::Abs { .. }) | Operation::Binary(_) => Known::any(width),
            Operation::Unary(_) => Known::at_most(width.into()),
            Operation::Intrinsic(_) => Known::any(self.result_width()),
        }
    }

    /// Whether some members of the operands might give poison.
    pub(crate) fn may_be_poison(self, [a, b, _]: [Known; 3]) -> bool {
        use BinaryOp::*;
        let sign = sign_bit(self.width());
        let greatest = [a.max(), b.max(), 0];
        if a.unknown | b.unknown == 0 {
            return self.is_poison(greatest);
        }
        let may_be_negative = (a.max() | b.max()) & sign != 0;
        match self.operation {
            Operation::Unary(UnaryOp::Abs { .. }) => self.is_partial() && a.contains(sign),
            Operation::Unary(_) => self.is_partial() && a.contains(0),
            _ if self.flags.is_empty() => self.is_poison(greatest),
            _ if self.flags.contains(Flags::NSW) && may_be_negative => true,
            Operation::Compare(_) => may_be_negative,
            Operation::Binary(Sub) => self.flags.contains(Flags::NUW) && a.bits < b.max(),
            Operation::Binary(UDiv | SDiv) => true,
            // The remaining promises are hardest to keep with every unknown bit set.
            _ => self.is_poison(greatest),
        }
    }

    /// Whether some members of the operands are undefined behaviour.
    pub(crate) fn may_trap(self, [a, b, _]: [Known; 3]) -> bool {
        let width = self.width();
        let overflows =
            self.divides_signed() && a.contains(sign_bit(width)) && b.contains(ones(width));
        self.divides() && (b.contains(0) || overflows)
    }
}
