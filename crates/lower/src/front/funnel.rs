//! Funnel shifts and rotates, a register at a time.
//!
//! With `w` bits in a lane, every case is `high << k | low >> (w - k)` for a left amount `k` from
//! 0 to `w`: `fshl` by `n` has `k = n % w`, and `fshr` has `k = w - n % w`. Vector shifts by `w`
//! give zero on both targets, so the ends need no special care.

use laneproof_ir::Direction::{self, Left, Right};
use smallvec::SmallVec;

use super::map::{Map, bytes_of};
use crate::effect::{Effect, Side};
use crate::graph::Id;
use crate::model::BLOCK;
use crate::select::{Byte, Selector};

/// The map of a funnel shift of `[high, low, amount]`, in lanes of `size` bytes.
pub(super) fn lower(
    selector: &mut Selector,
    direction: Direction,
    size: usize,
    operands: &[Map; 3],
) -> Map {
    let width = selector.graph.isa.width;
    let [highs, lows, amounts] = operands.each_ref().map(|map| map.chunks(width));
    let mut map = Map::new();
    for ((high, low), amount) in highs.zip(lows).zip(amounts) {
        // The remainder by a power of two depends on the low byte alone.
        let amounts: Map = amount.iter().step_by(size).copied().collect();
        let mut piece = Piece { selector, direction, size, high, low };
        map.extend(match piece.left_amounts(&amounts) {
            Some(amounts) => piece.by_constants(&amounts),
            None => piece.by_variables(&amounts),
        });
    }
    map
}

/// One register's worth of a funnel shift.
struct Piece<'a> {
    selector: &'a mut Selector,
    direction: Direction,
    size: usize,
    high: &'a [Byte],
    low: &'a [Byte],
}

type Amounts = SmallVec<[u8; 32]>;

impl Piece<'_> {
    fn bits(&self) -> u8 {
        8 * self.size as u8
    }

    fn has(&self, effect: Effect) -> bool {
        self.selector.graph.isa.find(effect).is_some()
    }

    /// Each lane's `k`, if all are constant. An undefined amount follows the first defined one.
    fn left_amounts(&self, amounts: &[Byte]) -> Option<Amounts> {
        let first =
            amounts.iter().find(|amount| **amount != Byte::Any).unwrap_or(&Byte::Constant(0));
        let left = |amount: &Byte| match (
            if *amount == Byte::Any { first } else { amount },
            self.direction,
        ) {
            (Byte::Constant(value), Left) => Some(value % self.bits()),
            (Byte::Constant(value), Right) => Some(self.bits() - value % self.bits()),
            _ => None,
        };
        amounts.iter().map(left).collect()
    }

    fn by_constants(&mut self, amounts: &[u8]) -> Map {
        let (size, bits) = (self.size, self.bits());
        if amounts.iter().all(|amount| amount % 8 == 0) {
            let byte = |at: usize| match at % size >= usize::from(amounts[at / size] / 8) {
                true => self.high[at - usize::from(amounts[at / size] / 8)],
                false => self.low[at + size - usize::from(amounts[at / size] / 8)],
            };
            return (0..self.high.len()).map(byte).collect();
        }
        if amounts.iter().all(|&amount| amount == amounts[0]) {
            return self.by_immediate(amounts[0]);
        }
        if self.has(Effect::ShiftSigned(size as u8)) {
            let left = self.lane_constants(|lane| amounts[lane], None);
            let right = self.lane_constants(|lane| amounts[lane].wrapping_sub(bits), None);
            return self.shift_and_or([Effect::ShiftSigned(size as u8); 2], [left, right]);
        }
        match size {
            // Multiplying by 2^k shifts left by k.
            1 => self.in_double_lanes(Side::High, |piece, pairs, lanes| {
                let power = |at: usize| {
                    (1_u16 << amounts[lanes[at / 2]?]).to_le_bytes().get(at % 2).copied()
                };
                let powers = piece.selector.graph.constant(power);
                piece.apply(Effect::Multiply(Side::Low), &[pairs, powers])
            }),
            2 => {
                // 2^16 does not fit, so a lane with k = 16 takes `low` as its high half, at k = 0.
                let byte =
                    |at: usize| if amounts[at / 2] == bits { self.low[at] } else { self.high[at] };
                let high: Map = (0..self.high.len()).map(byte).collect();
                let power = |at: usize| {
                    Some((1_u16 << (amounts.get(at / 2)? % bits)).to_le_bytes()[at % 2])
                };
                let powers = self.selector.graph.constant(power);
                let multiplies = [Side::Low, Side::High].map(Effect::Multiply);
                Piece { high: &high, selector: self.selector, ..*self }
                    .shift_and_or(multiplies, [powers; 2])
            }
            _ => {
                let left = self.lane_constants(|lane| amounts[lane], Some(0));
                let right = self.lane_constants(|lane| bits - amounts[lane], Some(0));
                self.shift_and_or(
                    [Left, Right].map(|to| Effect::ShiftEach(to, size as u8)),
                    [left, right],
                )
            }
        }
    }

    fn by_immediate(&mut self, amount: u8) -> Map {
        let (size, rest) = (self.size as u8, self.bits() - amount);
        let [high, low] = [self.high, self.low].map(|bytes| self.selector.register(bytes));
        // x86 has no shifts of bytes: it shifts words, and then takes each bit from the right one.
        let lanes = if self.has(Effect::Shift(Left, size)) { size } else { 2 };
        let graph = &mut self.selector.graph;
        let upper = graph.apply_with(Effect::Shift(Left, lanes), amount, &[high]);
        let inserted = graph.try_apply(Effect::ShiftInsert(Right, size), rest, &[upper, low]);
        let result = inserted.unwrap_or_else(|| {
            let lower = graph.apply_with(Effect::Shift(Right, lanes), rest, &[low]);
            if lanes == size {
                return graph.apply(Effect::Or, &[upper, lower]);
            }
            let upper_bits = graph.constant(|_| Some(u8::MAX << amount));
            let differences = graph.apply(Effect::Xor, &[upper, lower]);
            let changes = graph.apply(Effect::And, &[differences, upper_bits]);
            graph.apply(Effect::Xor, &[lower, changes])
        });
        bytes_of(result, self.high.len()).collect()
    }

    fn by_variables(&mut self, amounts: &[Byte]) -> Map {
        let (size, bits, direction) = (self.size as u8, self.bits(), self.direction);
        if self.has(Effect::ShiftSigned(size)) {
            // Setting the bits above the remainder `n` gives `n - w`.
            let amounts = self.amount_register(|lane| amounts.get(lane).copied(), self.size);
            let above = self.selector.graph.constant(|_| Some(bits.wrapping_neg()));
            let [n, n_less_w] =
                [Effect::AndNot, Effect::Or].map(|op| self.apply(op, &[amounts, above]));
            let shifts = match direction {
                Left => [n, n_less_w],
                Right => [n_less_w, n].map(|amount| self.apply(Effect::Negate, &[amount])),
            };
            return self.shift_and_or([Effect::ShiftSigned(size); 2], shifts);
        }
        let first = *amounts.iter().find(|amount| **amount != Byte::Any).unwrap_or(&Byte::Any);
        let is_splat = amounts.iter().all(|&amount| amount == first || amount == Byte::Any);
        let kept = if direction == Left { Side::High } else { Side::Low };
        match (is_splat, size) {
            (true, 1) => {
                let count = self.remainders(|lane| (lane == 0).then_some(first), 8);
                self.in_double_lanes(kept, |piece, pairs, _| {
                    piece.apply(Effect::ShiftAll(direction, 2), &[pairs, count])
                })
            }
            (true, _) => self.by_counts(Effect::ShiftAll, |lane| (lane == 0).then_some(first), 8),
            (false, 1) => self.bytes_by_variables(amounts),
            (false, 2) => self.in_double_lanes(kept, |piece, pairs, lanes| {
                let counts = piece.remainders(|lane| Some(amounts[lanes[lane]?]), 4);
                piece.apply(Effect::ShiftEach(direction, 4), &[pairs, counts])
            }),
            (false, _) => {
                self.by_counts(Effect::ShiftEach, |lane| amounts.get(lane).copied(), self.size)
            }
        }
    }

    /// Shifts by `n` and by `w - n`, with counts in lanes of `stride` bytes.
    fn by_counts(
        &mut self,
        shift: fn(Direction, u8) -> Effect,
        amount: impl Fn(usize) -> Option<Byte>,
        stride: usize,
    ) -> Map {
        let bits = self.bits();
        let n = self.remainders(&amount, stride);
        let width = |at: usize| {
            amount(at / stride).map(|_| if at.is_multiple_of(stride) { bits } else { 0 })
        };
        let widths = self.selector.graph.constant(width);
        let rest = self.apply(Effect::Subtract, &[widths, n]);
        let counts = if self.direction == Left { [n, rest] } else { [rest, n] };
        self.shift_and_or([Left, Right].map(|to| shift(to, self.size as u8)), counts)
    }

    /// Looks up 2^k for each byte, and multiplies. For `fshr` that can be 256, so it looks up half.
    fn bytes_by_variables(&mut self, amounts: &[Byte]) -> Map {
        let direction = self.direction;
        let remainders = self.remainders(|lane| amounts.get(lane).copied(), 1);
        let power = |at: usize| match (at % BLOCK, direction) {
            (n @ 0..8, Left) => Some(1 << n),
            (n @ 0..8, Right) => Some(0x80 >> n),
            _ => None,
        };
        let table = self.selector.graph.constant(power);
        let powers = self.apply(Effect::ShuffleBytes, &[table, remainders]);
        self.in_double_lanes(Side::High, |piece, pairs, lanes| {
            let word = |lane: &Option<usize>| {
                lane.map_or([Byte::Any; 2], |lane| {
                    [Byte::Of(powers, lane as u8), Byte::Constant(0)]
                })
            };
            let words: Map = lanes.iter().flat_map(word).collect();
            let factors = piece.selector.register(&words);
            let product = piece.apply(Effect::Multiply(Side::Low), &[pairs, factors]);
            match direction {
                Left => product,
                Right => piece.selector.graph.apply_with(Effect::Shift(Left, 2), 1, &[product]),
            }
        })
    }

    /// Joins `high` and `low` into lanes of twice the size, as the two unpack instructions do.
    /// `shift` is given each such register and the lanes in it, and one half of its result is kept.
    fn in_double_lanes(
        &mut self,
        kept: Side,
        mut shift: impl FnMut(&mut Self, Id, &[Option<usize>]) -> Id,
    ) -> Map {
        let (size, count) = (self.size, self.high.len() / self.size);
        let per_half = BLOCK / 2 / size;
        let mut map = Map::from_elem(Byte::Any, self.high.len());
        for half in (0..2).filter(|half| half * per_half < count) {
            let lane =
                |slot: usize| slot / per_half * 2 * per_half + half * per_half + slot % per_half;
            let lanes: SmallVec<[_; 16]> = (0..2 * per_half)
                .map(|slot| Some(lane(slot)).filter(|&lane| lane < count))
                .collect();
            let mut pairs = Map::new();
            for &lane in lanes.iter().flatten() {
                pairs.extend_from_slice(&self.low[lane * size..][..size]);
                pairs.extend_from_slice(&self.high[lane * size..][..size]);
            }
            let pairs = self.selector.register(&pairs);
            let shifted = shift(self, pairs, &lanes);
            for (slot, &lane) in lanes.iter().flatten().enumerate() {
                for at in 0..size {
                    map[lane * size + at] =
                        Byte::Of(shifted, ((2 * slot + kept as usize) * size + at) as u8);
                }
            }
        }
        map
    }

    /// Shifts `high` and `low`, each with its own effect and second operand, and joins them.
    fn shift_and_or(&mut self, effects: [Effect; 2], by: [Id; 2]) -> Map {
        let [high, low] = [self.high, self.low].map(|bytes| self.selector.register(bytes));
        let upper = self.apply(effects[0], &[high, by[0]]);
        let lower = self.apply(effects[1], &[low, by[1]]);
        bytes_of(self.apply(Effect::Or, &[upper, lower]), self.high.len()).collect()
    }

    /// A register with an amount in the low byte of each lane of `stride` bytes.
    fn amount_register(&mut self, amount: impl Fn(usize) -> Option<Byte>, stride: usize) -> Id {
        let mut bytes = Map::from_elem(Byte::Any, self.selector.graph.isa.width);
        for (lane, byte) in bytes.iter_mut().step_by(stride).enumerate() {
            *byte = amount(lane).unwrap_or(Byte::Any);
        }
        self.selector.register(&bytes)
    }

    /// The amounts modulo the width, zero-extended to lanes of `stride` bytes.
    fn remainders(&mut self, amount: impl Fn(usize) -> Option<Byte>, stride: usize) -> Id {
        let (amounts, most) = (self.amount_register(&amount, stride), self.bits() - 1);
        let mask = |at: usize| {
            amount(at / stride).map(|_| if at.is_multiple_of(stride) { most } else { 0 })
        };
        let mask = self.selector.graph.constant(mask);
        self.apply(Effect::And, &[amounts, mask])
    }

    /// A constant with a value in the low byte of each lane, and `above` in the others.
    fn lane_constants(&mut self, value: impl Fn(usize) -> u8, above: Option<u8>) -> Id {
        let (size, length) = (self.size, self.high.len());
        self.selector.graph.constant(|at| match at % size {
            _ if at >= length => None,
            0 => Some(value(at / size)),
            _ => above,
        })
    }

    fn apply(&mut self, effect: Effect, operands: &[Id]) -> Id {
        self.selector.graph.apply(effect, operands)
    }
}
