//! The generic operations against their definition, and the classic mistakes against it too.

use laneproof_funnel::Direction::{Left, Right};
use laneproof_funnel::{Funnel, Width};

/// The definition, a bit at a time: a window on the two halves laid end to end.
fn by_definition(Funnel { direction, width, high, low, amount }: Funnel) -> u128 {
    let bits = width.bits();
    let distance = (amount % u128::from(bits)) as u32;
    let start = if direction == Left { bits - distance } else { distance };
    let joined_bit = |at: u32| if at < bits { low >> at & 1 } else { high >> (at - bits) & 1 };
    (0..bits).map(|bit| joined_bit(start + bit) << bit).sum()
}

/// The first shift on which `candidate` is wrong, trying every amount up to twice the width.
fn first_mistake(bits: u32, candidate: impl Fn(Funnel) -> u128) -> Option<Funnel> {
    let width = Width::new(bits).unwrap();
    let mut rng = fastrand::Rng::with_seed(bits.into());
    let halves = [(u128::MAX, 0), (0, u128::MAX), (rng.u128(..), rng.u128(..))];
    let amounts = (0..=2 * u128::from(bits)).chain([1 << 32, 1 << 64, u128::MAX]);
    let shifts = amounts.flat_map(|amount| {
        let at = move |direction| {
            halves.map(|(high, low)| Funnel { direction, width, high, low, amount })
        };
        [Left, Right].into_iter().flat_map(at)
    });
    shifts.into_iter().find(|&shift| candidate(shift) != by_definition(shift))
}

#[test]
fn widths_are_1_to_128() {
    let widths = [0, 1, 128, 129, 257].map(|bits| Width::new(bits).map(Width::bits));
    assert_eq!(widths, [None, Some(1), Some(128), None, None]);
}

#[test]
fn every_width_follows_the_definition_in_either_direction() {
    for bits in 1..=128 {
        assert_eq!(first_mistake(bits, Funnel::value), None);
        for direction in [Left, Right] {
            let turned = |shift: Funnel| {
                let turned = shift.towards(direction);
                assert!(turned.direction == direction && turned.amount < bits.into());
                turned.value()
            };
            assert_eq!(first_mistake(bits, turned), None);
        }
    }
}

#[test]
fn all_inputs_of_eight_bits_agree_with_a_sixteen_bit_shift() {
    for joined in 0..=u16::MAX {
        let [high, low] = joined.to_be_bytes().map(u128::from);
        for amount in 0..=u8::MAX {
            let (left, right) = (joined << (amount % 8) >> 8, (joined >> (amount % 8)) as u8);
            assert_eq!(Width::W8.fshl(high, low, amount.into()), left.into());
            assert_eq!(Width::W8.fshr(high, low, amount.into()), right.into());
        }
    }
}

#[test]
fn rotates_agree_with_rusts_own() {
    let (wide, value) = (Width::new(128).unwrap(), 0x0123_4567_89ab_cdef_f00d_cafe_1357_9bdf_u128);
    for amount in 0..=256 {
        assert_eq!(wide.rotl(value, amount.into()), value.rotate_left(amount));
        assert_eq!(wide.rotr(value, amount.into()), value.rotate_right(amount));
        assert_eq!(
            Width::W16.rotl(value, amount.into()),
            (value as u16).rotate_left(amount).into()
        );
        assert_eq!(
            wide.rotr(value, wide.complement(amount.into()).into()),
            value.rotate_left(amount)
        );
    }
}

#[test]
fn a_shift_by_the_full_width_at_amount_zero_is_caught() {
    let with_machine_shifts = |shift: Funnel| {
        let (high, low, amount) = (shift.high as u32, shift.low as u32, shift.amount as u32 % 32);
        let left = if shift.direction == Left { amount } else { 32 - amount };
        (high.wrapping_shl(left) | low.wrapping_shr(32 - left)).into()
    };
    assert_eq!(first_mistake(32, with_machine_shifts).map(|shift| shift.amount), Some(0));
}

#[test]
fn masking_the_amount_is_caught_at_seven_bits() {
    let masking = |shift: Funnel| {
        Funnel { amount: shift.amount & u128::from(shift.width.bits() - 1), ..shift }.value()
    };
    assert_eq!(first_mistake(8, masking), None);
    assert_eq!(first_mistake(7, masking).map(|shift| shift.amount), Some(1));
}

#[test]
fn negation_used_for_a_funnel_shift_is_caught() {
    let negating = |shift: Funnel| {
        let direction = if shift.direction == Left { Right } else { Left };
        let amount = shift.width.truncate(shift.amount.wrapping_neg());
        Funnel { direction, amount, ..shift }.value()
    };
    assert_eq!(first_mistake(8, negating).map(|shift| shift.amount), Some(0));
}
