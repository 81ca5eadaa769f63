//! A funnel shift taken apart, as every rule of this pass sees it.

use laneproof_funnel::Width;
use laneproof_ir::{BinaryOp, Constant, Direction, Lane, Node, Op, Type, Value};

use crate::builder::Builder;

#[derive(Clone, Copy)]
pub(super) struct Shift {
    pub(super) direction: Direction,
    pub(super) high: Value,
    pub(super) low: Value,
    pub(super) amount: Value,
    pub(super) ty: Type,
    pub(super) width: Width,
}

impl Shift {
    pub(super) fn new(direction: Direction, ty: Type, operands: [Value; 3]) -> Option<Self> {
        let [high, low, amount] = operands;
        Some(Self { direction, high, low, amount, ty, width: Width::new(ty.lane_bits())? })
    }

    pub(super) fn of(node: &Node) -> Option<Self> {
        let Op::Funnel(direction) = node.op else { return None };
        Self::new(direction, node.ty, node.operands[..].try_into().ok()?)
    }

    /// The funnel shift that `value` was before a conversion, or has become by one.
    pub(super) fn behind(b: &Builder, value: Value) -> Option<Self> {
        Self::of(b.unconverted(value)).or_else(|| Self::of(&b[value]))
    }

    pub(super) fn add_to(self, b: &mut Builder) -> Value {
        b.add(Op::Funnel(self.direction), self.ty, &[self.high, self.low, self.amount])
    }

    pub(super) fn bits(self) -> u128 {
        self.width.bits().into()
    }

    /// Whether amounts wrap at a multiple of the width, so that masking, negating and adding them
    /// keep their remainder.
    pub(super) fn wraps_evenly(self) -> bool {
        self.width.bits().is_power_of_two()
    }

    pub(super) fn is_rotate(self) -> bool {
        self.high == self.low
    }

    /// The half that a shift by nothing gives, then the half whose bits enter.
    pub(super) fn kept_and_entering(self) -> (Value, Value) {
        match self.direction {
            Direction::Left => (self.high, self.low),
            Direction::Right => (self.low, self.high),
        }
    }

    /// The plain shift that moves the kept half, then the one that moves the entering half.
    pub(super) fn plain_shifts(self) -> (BinaryOp, BinaryOp) {
        match self.direction {
            Direction::Left => (BinaryOp::Shl, BinaryOp::LShr),
            Direction::Right => (BinaryOp::LShr, BinaryOp::Shl),
        }
    }

    /// How far an amount's lane shifts, or `None` for poison. Undef is taken as 0.
    pub(super) fn distance(self, lane: Lane) -> Option<u32> {
        (lane != Lane::Poison).then(|| self.width.reduce(lane.bits().unwrap_or(0)))
    }

    /// Whether the amount is a constant, and `holds` of each distance.
    pub(super) fn all_distances(self, b: &Builder, holds: impl Fn(u32) -> bool) -> bool {
        b.constant(self.amount).is_some_and(|amount| {
            amount.stored_lanes().iter().filter_map(|&lane| self.distance(lane)).all(holds)
        })
    }

    /// A constant made from each distance of a constant amount; poison lanes stay.
    pub(super) fn map_distances(self, b: &mut Builder, map: impl Fn(u32) -> u32) -> Option<Value> {
        let mapped =
            |&lane| self.distance(lane).map_or(Lane::Poison, |it| Lane::Bits(map(it).into()));
        let constant: Constant =
            b.constant(self.amount)?.stored_lanes().iter().map(mapped).collect();
        Some(b.add_const(self.ty, constant))
    }

    /// The amount modulo the width, as a value.
    pub(super) fn add_distance(self, b: &mut Builder) -> Value {
        self.map_distances(b, |distance| distance).unwrap_or_else(|| {
            if self.wraps_evenly() {
                b.add_binary_with(BinaryOp::And, self.amount, self.bits() - 1)
            } else {
                b.add_binary_with(BinaryOp::URem, self.amount, self.bits())
            }
        })
    }
}
