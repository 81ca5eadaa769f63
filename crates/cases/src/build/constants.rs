//! Constants of the kinds that compilers treat specially, and their near misses.

use laneproof_ir::{Constant, Element, Lane, Op, Traits, Type, Value};

use super::Builder;
use super::emit::is_shift;
use crate::dice::Dice;

impl Builder<'_, '_> {
    /// `bits`, cut to the width, in every lane.
    pub(crate) fn splat(&mut self, ty: Type, bits: u128) -> Value {
        self.function.add_const(ty, Constant::splat(Lane::Bits(bits & ty.element().all_ones())))
    }

    /// The constant whose lanes `bits` gives, now and then with undef or poison in some.
    pub(crate) fn lanes(&mut self, ty: Type, bits: impl FnMut(&mut Dice, usize) -> u128) -> Value {
        let hole = self.hole();
        self.lanes_with(ty, hole, bits)
    }

    /// The constant whose lanes `bits` gives, with `hole` in some.
    pub(crate) fn lanes_with(
        &mut self,
        ty: Type,
        hole: Option<Lane>,
        mut bits: impl FnMut(&mut Dice, usize) -> u128,
    ) -> Value {
        // A scalable constant can only be a splat.
        let lanes = if ty.is_scalable() { 1 } else { ty.lanes() };
        let dice = &mut self.dice.fork();
        let hole = hole.filter(|_| lanes > 1 || dice.chance(15));
        let (at, rate) = (dice.below(lanes), dice.pick(&[0, 0, 15, 40]));
        let lane = |lane| match hole {
            Some(hole) if lane == at || dice.chance(rate) => hole,
            _ => Lane::Bits(bits(dice, lane) & ty.element().all_ones()),
        };
        let constant = (0..lanes).map(lane).collect();
        self.function.add_const(ty, constant)
    }

    /// What to put in some lanes of a constant, if anything.
    pub(crate) fn hole(&mut self) -> Option<Lane> {
        let aim = &self.style.aim;
        if !self.dice.chance(self.style.rates.holes) {
            None
        } else if aim.undef && (!aim.poison || self.dice.chance(45)) {
            Some(Lane::Undef)
        } else {
            aim.poison.then_some(Lane::Poison)
        }
    }

    /// Any constant.
    pub(crate) fn constant(&mut self, ty: Type) -> Value {
        let element = ty.element();
        let is_number = element.is_float() && self.style.aim.general && !self.dice.chance(25);
        match if is_number { self.dice.between(6, 17) } else { self.dice.below(32) } {
            0..=3 => self.splat(ty, 0),
            4..=5 => self.splat(ty, u128::MAX),
            6..=12 => {
                let bits = notable(&mut self.dice.fork(), element);
                self.uniform(ty, bits)
            }
            13..=17 => self.lanes(ty, |dice, _| notable(dice, element)),
            18..=21 => self.lanes(ty, |dice, _| dice.pick(&[0, u128::MAX])),
            22..=23 => self.lanes(ty, |dice, _| dice.bits(element.bits())),
            24 => self.lanes(ty, |dice, _| 1 << dice.below(element.bits() as usize)),
            25 => {
                let (start, stride) =
                    (self.dice.pick(&[0, 1, 0x7e]), self.dice.pick(&[1, 1, 2, 8]));
                self.lanes(ty, |_, lane| start + stride * lane as u128)
            }
            26..=29 => {
                // A short pattern over and over is a splat of a wider type; halves are subvectors.
                let dice = &mut self.dice.fork();
                let pattern =
                    [(); 4].map(|()| if dice.chance(30) { 0 } else { notable(dice, element) });
                let (run, period) =
                    dice.pick(&[(1, 2), (1, 2), (1, 4), (ty.lanes().div_ceil(2), 2)]);
                self.lanes(ty, |_, lane| pattern[lane / run % period])
            }
            30 => {
                let bits = notable(&mut self.dice.fork(), element);
                let at = self.dice.below(ty.lanes());
                self.lanes(ty, |dice, lane| if lane == at { notable(dice, element) } else { bits })
            }
            _ => match self.hole() {
                Some(hole) => self.function.add_const(ty, Constant::splat(hole)),
                None => self.splat(ty, 1),
            },
        }
    }

    /// `bits` in every lane, but for the odd undef or poison one.
    fn uniform(&mut self, ty: Type, bits: u128) -> Value {
        match self.hole() {
            Some(hole) if ty.lanes() > 1 && self.dice.chance(60) => {
                self.lanes_with(ty, Some(hole), |_, _| bits)
            }
            _ => self.splat(ty, bits),
        }
    }

    /// The constant that an idiom needs, or now and then one that is just off. No lane is over `most`.
    pub(crate) fn near(&mut self, ty: Type, bits: u128, most: u128) -> Value {
        let off = |dice: &mut Dice| {
            let off = [bits.wrapping_sub(1), bits.wrapping_add(1), bits >> 1, bits << 1 | 1, 0];
            (dice.pick(&off) & ty.element().all_ones()).min(most)
        };
        match self.dice.below(32) {
            0..=23 => self.splat(ty, bits.min(most)),
            24..=27 => self.uniform(ty, bits.min(most)),
            28..=29 => {
                let bits = off(self.dice);
                self.splat(ty, bits)
            }
            _ => {
                let at = self.dice.below(ty.lanes());
                self.lanes(ty, |dice, lane| if lane == at { off(dice) } else { bits.min(most) })
            }
        }
    }

    /// A constant amount to shift by. Only if it `wraps` does it reach the width.
    pub(crate) fn constant_amount(&mut self, ty: Type, wraps: bool) -> Value {
        let width = ty.lane_bits() as usize;
        let amount = move |dice: &mut Dice| {
            let inside = match dice.below(10) {
                0 => 1,
                1 => 0,
                2 => width - 1,
                3 => width / 2,
                4 | 5 => 8 * dice.between(1, width.div_ceil(8) - 1),
                _ => dice.below(width),
            } % width;
            match dice.below(12) {
                9 if wraps => width as u128,
                10 if wraps => (width + inside) as u128,
                11 if wraps => dice.bits(width as u32),
                _ => inside as u128,
            }
        };
        if self.dice.chance(40) {
            return self.lanes(ty, |dice, _| amount(dice));
        }
        let bits = amount(&mut self.dice.fork());
        self.uniform(ty, bits)
    }

    /// A constant without a lane that is zero, undef or poison.
    pub(crate) fn constant_divisor(&mut self, ty: Type) -> Value {
        let element = ty.element();
        let divisor = move |dice: &mut Dice| {
            let magnitude = match dice.below(8) {
                0..=2 => dice.pick(&[3, 7, 1, 5, 6, 10, 14, 255]),
                3..=5 => 1 << dice.below(element.bits() as usize),
                _ => notable(dice, element),
            };
            let signed = if dice.chance(20) { magnitude.wrapping_neg() } else { magnitude };
            (signed & element.all_ones()).max(1)
        };
        if self.dice.chance(45) {
            return self.lanes_with(ty, None, |dice, _| divisor(dice));
        }
        let bits = divisor(&mut self.dice.fork());
        self.splat(ty, bits)
    }

    /// Another constant that suits operand `place` of `op`, which is now `old`.
    pub(crate) fn constant_for(&mut self, op: &Op, place: usize, old: Value) -> Value {
        let ty = self.ty(old);
        match (op, place) {
            (Op::Binary(op), 1) if is_shift(*op) => self.constant_amount(ty, false),
            (Op::Binary(op), 1) if op.divides() => self.constant_divisor(ty),
            (Op::Funnel(_), 2) => self.constant_amount(ty, true),
            (Op::Insert, 2) | (Op::Extract, 1) => {
                let index = self.function.constant(old).and_then(|it| it.lane(0).bits());
                let lower = self.dice.below(index.unwrap_or(0).min(4096) as usize + 1);
                self.splat(ty, lower as u128)
            }
            // Indices and lengths stay small.
            _ if (op.is_call_like() || matches!(op, Op::Address { .. }))
                && ty.element().is_int()
                && !op.is(Traits::LANES) =>
            {
                self.lanes_with(ty, None, |dice, _| dice.below(9) as u128)
            }
            _ => self.constant(ty),
        }
    }
}

/// The bits of a float's fraction, and zero for an integer.
pub(crate) fn fraction_bits(element: Element) -> u128 {
    match element {
        Element::Half => 10,
        Element::BFloat => 7,
        Element::Float => 23,
        Element::Double => 52,
        _ => 0,
    }
}

/// A value at which something changes.
pub(crate) fn notable(dice: &mut Dice, element: Element) -> u128 {
    let (width, ones) = (element.bits(), element.all_ones());
    let sign = 1 << (width - 1);
    let fraction = fraction_bits(element);
    if fraction > 0 && !dice.chance(25) {
        let (unit, infinity) = (1 << fraction, ones >> 1 >> fraction << fraction);
        let one = infinity >> 1 & infinity;
        let power = |exponent: u128| (one + exponent * unit).min(infinity);
        // Floats stop holding all integers here, and integers of these widths end.
        let edge = power(dice.pick(&[fraction, fraction + 1, 7, 8, 15, 16, 31, 32, 63, 64]));
        let values = match dice.below(8) {
            0..=3 => [0, 0, one, one, power(1), one - unit, infinity, infinity | unit >> 1],
            // Ties, and what is just short of one.
            4 => [
                one + unit / 2,
                power(1) + unit / 4,
                one - unit - 1,
                one + 1,
                one - 1,
                power(1) + unit / 2,
                power(3) + unit / 4,
                one - 2 * unit,
            ],
            5 => [
                1,
                unit - 1,
                unit,
                infinity - 1,
                infinity | 1,
                ones >> 1,
                infinity - unit,
                unit >> 1,
            ],
            _ => [edge, edge, edge, edge, edge - 1, edge - 1, edge - 2, edge + 1],
        };
        return dice.pick(&values) | if dice.chance(35) { sign } else { 0 };
    }
    let bit = 1_u128 << dice.below(width as usize);
    ones & match dice.below(20) {
        0 => 1,
        1 | 2 => 0,
        3 => ones,
        4 | 5 => sign,
        6 => sign - 1,
        7 | 8 => bit,
        9 | 10 => bit - 1,
        11 => bit.wrapping_neg(),
        12 => ones >> (width / 2),
        13 => 0xff << (8 * dice.below(width.div_ceil(8) as usize)),
        14 => u128::from(width) - dice.below(2) as u128,
        15 => u128::MAX / 255 * dice.pick(&[0x01, 0x0f, 0x55, 0x80, 0x7f]),
        16 | 17 => (dice.below(17) as u128).wrapping_sub(8),
        18 => bit.wrapping_add(1),
        _ => dice.bits(width),
    }
}
