//! Fixed-point products and quotients, as integer arithmetic at twice the width.

use laneproof_ir::{
    Attributes, BinaryOp, CastOp, Element, Flags, Intrinsic, Lane, Predicate, Traits,
};

use super::{Domain, Step};
use crate::scalar::{Operation, Scalar, ones};

/// One of those intrinsics, on lanes of at most 64 bits.
#[derive(Clone, Copy)]
pub(super) struct FixedPoint {
    pub(super) intrinsic: Intrinsic,
    pub(super) width: u32,
    /// The bits of the fraction.
    pub(super) scale: u32,
}

impl FixedPoint {
    pub(super) fn compute<D: Domain>(self, domain: &mut D, [a, b]: [D::Lane; 2]) -> Step<D::Lane> {
        use BinaryOp::*;
        let (width, wide, is_signed) =
            (self.width, 2 * self.width, self.intrinsic.is(Traits::SIGNED));
        let by_sign = |signed, unsigned| if is_signed { signed } else { unsigned };
        let absent = D::Lane::default();
        let apply = |domain: &mut D, op: Scalar, a: D::Lane, b: D::Lane| {
            domain.integer(op, [&a, &b, &absent], false)
        };
        let binary = |domain: &mut D, op, a, b| apply(domain, Scalar::binary(op, wide), a, b);
        let constant = |domain: &mut D, bits: u128| domain.constant(Lane::Bits(bits), wide);
        let cast = |op, from, to| Scalar::new(Operation::Cast(op), from, to);
        let mut widened = |lane| {
            let lane = domain.used(lane, width)?;
            apply(
                domain,
                cast(if is_signed { CastOp::SExt } else { CastOp::ZExt }, width, wide),
                lane,
                absent,
            )
        };
        let (a, b) = (widened(a)?, widened(b)?);
        let [zero, one, scale] = [0, 1, self.scale.into()].map(|it| constant(domain, it));

        // One neighbour of the true result, what is left over, and the step to the other neighbour.
        let (near, rest, step) = if self.intrinsic.is(Traits::DIVIDES) {
            let dividend = binary(domain, Shl, a, scale)?;
            let (signs, top) = (binary(domain, Xor, a, b)?, constant(domain, (wide - 1).into()));
            let sign = binary(domain, AShr, signs, top)?;
            let step = binary(domain, Or, sign, one)?;
            (
                binary(domain, by_sign(SDiv, UDiv), dividend, b)?,
                binary(domain, by_sign(SRem, URem), dividend, b)?,
                step,
            )
        } else {
            let (product, fraction) =
                (binary(domain, Mul, a, b)?, constant(domain, ones(self.scale)));
            (
                binary(domain, by_sign(AShr, LShr), product, scale)?,
                binary(domain, And, product, fraction)?,
                one,
            )
        };
        // Which way it rounds is not specified.
        let is_inexact =
            apply(domain, Scalar::new(Operation::Compare(Predicate::Ne), wide, 1), rest, zero)?;
        let any = domain.constant(Lane::Undef, 1);
        let choice = domain.freeze(any, 1);
        let steps = apply(domain, Scalar::binary(And, 1), is_inexact, choice)?;
        let step = domain.select([&steps, &step, &zero], Flags::empty(), Element::Int(wide as u8));
        let result = binary(domain, Add, near, step)?;

        let greatest = ones(width - u32::from(is_signed));
        let [greatest, least] =
            [greatest, if is_signed { !greatest } else { 0 }].map(|it| constant(domain, it));
        let below = binary(domain, by_sign(SMin, UMin), result, greatest)?;
        let clamped = binary(domain, by_sign(SMax, UMax), below, least)?;
        if self.intrinsic.is(Traits::SATURATES) {
            return apply(domain, cast(CastOp::Trunc, wide, width), clamped, absent);
        }
        // One that does not fit is undefined, but LLVM speculates products, so a replacement gets poison.
        let fits = if is_signed { Flags::NSW } else { Flags::NUW };
        let narrow =
            apply(domain, cast(CastOp::Trunc, wide, width).with_flags(fits), result, absent)?;
        let mut promises = Attributes::default();
        promises.noundef =
            domain.takes_worst_reading() && domain.known(&a).and(domain.known(&b)).is_some();
        domain.promised(narrow, &promises, Element::Int(width as u8))
    }
}
