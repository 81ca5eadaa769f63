//! The operands on which a quotient or a product is hardest to get right.

use laneproof_ir::{BinaryOp, Element, Flags, Function, Intrinsic, Node, Op, Traits};

use crate::float::{format, infinity};
use crate::scalar::{checked_by, ones, sign_bit, signed};
use crate::unchecked::with_callees;
use crate::walk::Place;

/// The most hard cases of one function.
const MAX_CASES: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The largest dividend with the largest remainder, where a multiplier that is too large first shows.
    LargestRemainder,
    /// The largest dividend with none, where one that is too small does.
    LargestMultiple,
    /// The largest factor whose product fits, and the least whose product does not.
    Fits,
    Overflows,
    /// Both operands at an end of their range.
    Extremes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Unsigned,
    Positive,
    Negative,
}

/// One hard operand of one node.
#[derive(Clone, Copy)]
pub(crate) struct HardCase {
    pub(super) place: Place,
    kind: Kind,
    sign: Sign,
}

impl HardCase {
    /// Those of a function and its callees.
    pub(crate) fn all(root: &Function) -> Vec<Self> {
        let mut cases = Vec::new();
        for (function, body) in with_callees(root).into_iter().enumerate() {
            for (value, (kinds, is_signed)) in
                body.values().filter_map(|(value, node)| Some((value, kinds(body, node)?)))
            {
                let place = Place { function, value };
                let signs = if is_signed {
                    &[Sign::Positive, Sign::Negative][..]
                } else {
                    &[Sign::Unsigned]
                };
                cases.extend(
                    signs.iter().flat_map(|&sign| {
                        kinds.iter().map(move |&kind| Self { place, kind, sign })
                    }),
                );
            }
        }
        cases.truncate(MAX_CASES);
        cases
    }

    pub(super) fn divides(self) -> bool {
        matches!(self.kind, Kind::LargestRemainder | Kind::LargestMultiple)
    }

    /// Both operands of a product whose first is of this type, if neither is left as it was drawn.
    pub(super) fn both_operands(self, element: Element) -> Option<[u128; 2]> {
        (self.kind == Kind::Extremes).then_some(())?;
        let width = element.bits();
        // The least power of two that scales the least float to infinity.
        let span =
            || (2 * format(element).bias()) as u128 + u128::from(format(element).fraction_bits());
        Some(match (element.is_float(), self.sign) {
            (true, Sign::Negative) => [infinity(element) - 1, (span() + 1).wrapping_neg()],
            (true, _) => [1, span()],
            (false, Sign::Negative) => [sign_bit(width); 2],
            (false, Sign::Positive) => [ones(width - 1); 2],
            (false, Sign::Unsigned) => [ones(width); 2],
        })
    }

    /// The hard operand beside `other`, among those of no greater magnitude than `greatest`.
    pub(super) fn operand(self, other: u128, greatest: u128, width: u32) -> Option<u128> {
        let (other, limit) = match self.sign {
            Sign::Unsigned => (other, ones(width)),
            Sign::Positive => (signed(other, width).unsigned_abs(), ones(width - 1)),
            Sign::Negative => (signed(other, width).unsigned_abs(), sign_bit(width)),
        };
        let most = limit.min(greatest.saturating_add((self.sign == Sign::Negative).into()));
        let rest = most.checked_rem(other)?;
        let magnitude = match self.kind {
            Kind::LargestRemainder if rest == other - 1 => most,
            Kind::LargestRemainder => (most - rest).checked_sub(1)?,
            Kind::LargestMultiple => most - rest,
            Kind::Fits => limit / other,
            Kind::Overflows => (limit / other).wrapping_add(1),
            Kind::Extremes => return None,
        };
        Some(if self.sign == Sign::Negative { magnitude.wrapping_neg() } else { magnitude })
    }
}

/// The hard cases of a node, and whether it is signed.
fn kinds(function: &Function, node: &Node) -> Option<(&'static [Kind], bool)> {
    use BinaryOp::*;
    match *node.op.plain() {
        // Only a constant divisor becomes a multiplier.
        Op::Binary(op) if op.divides() && function.constant(node.operands[1]).is_some() => {
            Some((&[Kind::LargestRemainder, Kind::LargestMultiple], matches!(op, SDiv | SRem)))
        }
        Op::Intrinsic(Intrinsic::Ldexp) => Some((&[Kind::Extremes], true)),
        Op::Intrinsic(it) if it.is(Traits::FIXED) && !it.is(Traits::DIVIDES) => {
            Some((&[Kind::Extremes], it.is(Traits::SIGNED)))
        }
        Op::Intrinsic(intrinsic) => {
            let (_, flag) = checked_by(intrinsic).filter(|it| it.0 == Mul)?;
            Some((&[Kind::Fits, Kind::Overflows], flag == Flags::NSW))
        }
        _ => None,
    }
}
