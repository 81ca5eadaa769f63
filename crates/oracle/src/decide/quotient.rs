//! Tells a quotient in the high bits of a product, which no solver can of wide lanes.

use laneproof_ir::BinaryOp;

use super::obligation::{Id, Obligation, Step};
use crate::scalar::{Scalar, ones};

/// The dividend and the divisor whose quotient is all of a step from this bit up, if it is one.
pub(super) fn as_quotient(obligation: &Obligation, product: Id, shift: u32) -> Option<(Id, u128)> {
    let Step::Scalar(op, [a, b, _]) = obligation.steps[product].0 else { return None };
    (op == Scalar::binary(BinaryOp::Mul, op.width())).then_some(())?;
    let (widened, multiplier) =
        obligation.constant(b).map(|it| (a, it)).or_else(|| Some((b, obligation.constant(a)?)))?;
    let Step::Join([dividend, high]) = obligation.steps[widened].0 else { return None };
    let most = ones(obligation.width(dividend));
    let fits = most.checked_mul(multiplier).is_some_and(|it| it <= ones(op.width()));
    (fits && obligation.constant(high) == Some(0)).then_some(())?;
    Some((dividend, divisor(multiplier, shift, most)?))
}

/// The divisor that `x * multiplier >> shift` divides by, for each `x` up to `most`.
///
/// With `multiplier * d = 2^shift + excess`, that is `x / d` plus `x * excess / (d * 2^shift)`, which
/// carries for no `x` unless it does for the largest one that has the largest remainder.
fn divisor(multiplier: u128, shift: u32, most: u128) -> Option<u128> {
    let power = 1_u128.checked_shl(shift).filter(|_| multiplier > 0)?;
    let divisor = Some(power.div_ceil(multiplier)).filter(|&it| it <= most)?;
    let excess = divisor.checked_mul(multiplier)? - power;
    let hardest = most - (most % divisor + 1) % divisor;
    (excess.checked_mul(hardest)? < power).then_some(divisor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_divisor_is_given_exactly_where_the_product_divides() {
        let mut found = 0;
        for (most, shift) in (1..=7).map(ones).flat_map(|most| (0..14).map(move |it| (most, it))) {
            for multiplier in 1..400 {
                let divides = |by: &u128| (0..=most).all(|x| (x * multiplier) >> shift == x / by);
                assert_eq!(divisor(multiplier, shift, most), (1..=most).find(divides));
                found += usize::from(divisor(multiplier, shift, most).is_some());
            }
        }
        assert!(found > 500, "{found}");
    }
}
