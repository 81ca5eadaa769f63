//! Single lane values that are worth trying.

use super::Sampler;
use crate::scalar::{ones, sign_bit, signed};

impl Sampler {
    #[inline]
    pub(super) fn random(&mut self, width: u32) -> u128 {
        if width <= 64 { self.rng.u64(..).into() } else { self.rng.u128(..) }
    }

    #[inline]
    pub(super) fn edge(&mut self, width: u32) -> u128 {
        // A table, since no branch on a random number is predicted.
        let (bit, sign, all) = (1_u128 << self.rng.u32(..width), sign_bit(width), u128::MAX);
        let edges = [
            0,
            0,
            1,
            all,
            all,
            sign,
            sign,
            sign - 1,
            sign + 1,
            all - 1,
            bit,
            !bit,
            bit - 1,
            bit.wrapping_neg(),
        ];
        edges[usize::from(self.rng.u8(..14))]
    }

    /// A constant, or what undoes one step of arithmetic between the input and that constant.
    pub(super) fn near_constant(&mut self, width: u32) -> u128 {
        if self.constants.is_empty() {
            return self.edge(width);
        }
        let [(first, first_width), (second, _)] =
            [(); 2].map(|()| self.constants[self.rng.usize(..self.constants.len())]);
        let amount = (second % u128::from(width)) as u32;
        let value = match self.rng.u8(..16) {
            0 => first.wrapping_neg(),
            1 => !first,
            2 => first.wrapping_add(second),
            3 => first.wrapping_sub(second),
            4 => first ^ second,
            5 => first << amount,
            6 => first >> amount,
            7 => sign_bit(width).wrapping_sub(first),
            8 => first << amount | (first & ones(width)) >> ((width - amount) % width),
            // Through a bitcast, the input is a part of the constant or the other way round.
            9 | 10 if first_width > width => first >> (width * self.rng.u32(..first_width / width)),
            9 if first_width < width => {
                first << (first_width * self.rng.u32(..width / first_width))
            }
            10 => signed(first, first_width) as u128,
            _ => first,
        };
        value.wrapping_add([0, 0, 1, u128::MAX][self.rng.usize(..4)])
    }
}
