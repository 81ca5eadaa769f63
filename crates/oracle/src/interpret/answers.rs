//! The values that an unknown function returns.

use fastrand::Rng;
use laneproof_float::Float;
use laneproof_ir::{Element, Lane};

use crate::float::{format, infinity, quiet_bit};
use crate::input::Input;
use crate::scalar::sign_bit;

/// The lane that `key` gets on an input: small, an edge, near a constant or random, by the input's seed.
pub(super) fn lane(input: &Input, key: u64, element: Element) -> Lane {
    let (mut rng, sign) =
        (Rng::with_seed(key ^ input.seed.rotate_left(32)), sign_bit(element.bits()));
    if input.setting.gives_poison && rng.bool() {
        return Lane::Poison;
    }
    let (infinity, quiet, favourite) =
        (infinity(element), quiet_bit(element), input.setting.favourite);
    let edges = match element.is_float() {
        true => [0, sign, infinity, sign | infinity, infinity | quiet, infinity | 1, 1, favourite],
        false => [0, 1, u128::MAX, u128::MAX, sign, sign - 1, favourite, favourite],
    };
    Lane::Bits(match input.seed / 2 % 4 {
        0 if element.is_float() => {
            Float::from_integer(format(element), false, rng.u128(..8)).bits().into()
        }
        0 => rng.u128(..8),
        1 | 2 => edges[rng.usize(..edges.len())],
        _ => rng.u128(..),
    })
}
