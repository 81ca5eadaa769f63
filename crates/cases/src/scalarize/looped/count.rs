//! How a loop counts its iterations.

use laneproof_ir::{BinaryOp, BlockId, CastOp, Flags, Node, Op, Predicate, Type, Value};

use crate::build::{Builder, INDEX};
use crate::scalarize::test;

/// Constant trip counts, around the multiples of what vector loops do at once.
const TRIPS: &[u128] = &[16, 17, 32, 33, 64, 65, 31, 63, 100, 8, 7, 24, 19, 128];
/// Those of the short loop of a nest.
const FEW_TRIPS: &[u128] = &[2, 2, 3, 4];

/// The trip count of a loop that is yet to be written.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) trips: Value,
    /// From zero up to the trip count, or from that down to zero.
    goes_up: bool,
    is_fixed: bool,
    /// Whether the loop is skipped unless its trip count is positive.
    is_guarded: bool,
}

/// The counter of a loop whose header has been entered.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    count: Count,
    header: BlockId,
    phi: Value,
}

impl Count {
    pub(super) fn draw(b: &mut Builder, must_be_fixed: bool) -> Self {
        let is_fixed = must_be_fixed || b.dice.chance(35);
        let trips = is_fixed.then(|| b.dice.pick(TRIPS));
        Self::of(b, trips)
    }

    pub(super) fn few(b: &mut Builder) -> Self {
        let trips = b.dice.pick(FEW_TRIPS);
        Self::of(b, Some(trips))
    }

    fn of(b: &mut Builder, fixed: Option<u128>) -> Self {
        let ty = Type::int(b.dice.weighted(&[(64, 23), (32, 8), (16, 1)]));
        let trips = match fixed {
            Some(trips) => b.splat(ty, trips),
            None => b.function.add_param(ty),
        };
        let (is_fixed, is_guarded) = (fixed.is_some(), fixed.is_none() && b.dice.chance(70));
        let goes_up = !(is_fixed || is_guarded) || !b.dice.chance(15);
        Self { trips, goes_up, is_fixed, is_guarded }
    }

    pub(super) fn is_fixed(self) -> bool {
        self.is_fixed
    }

    pub(super) fn is_positive(self) -> bool {
        self.is_fixed || self.is_guarded
    }

    /// Writes a loop under its guard, if it has one. What it gives is `otherwise` if it is skipped.
    pub(super) fn guard(
        self,
        b: &mut Builder,
        otherwise: Option<Value>,
        write: impl FnOnce(&mut Builder) -> Option<Option<Value>>,
    ) -> Option<Option<Value>> {
        if !self.is_guarded {
            return write(b);
        }
        let zero = b.splat(b.ty(self.trips), 0);
        let (runs, mut is_whole) = (test(b, Predicate::Sgt, self.trips, zero), false);
        let result = b.when(runs, otherwise, |b| write(b).inspect(|_| is_whole = true).flatten());
        is_whole.then_some(result)
    }

    pub(super) fn enter(self, b: &mut Builder) -> Counter {
        let first = if self.goes_up { b.splat(b.ty(self.trips), 0) } else { self.trips };
        let header = b.enter_loop();
        Counter { count: self, header, phi: b.carried(first) }
    }
}

impl Counter {
    /// Its next value, and the number of this iteration as an index. All phis must come before.
    pub(super) fn step(self, b: &mut Builder) -> (Value, Value) {
        let goes_up = self.count.goes_up;
        let stepped = arithmetic(b, BinaryOp::Add, self.phi, if goes_up { 1 } else { u128::MAX });
        (stepped, widened(b, if goes_up { self.phi } else { stepped }))
    }

    /// Ends the loop at its count, or else where a pointer has `arrived` at the end of its array.
    pub(super) fn leave(
        self,
        b: &mut Builder,
        stepped: Value,
        arrived: Option<Value>,
        carried: &[(Value, Value)],
    ) {
        let Count { trips, goes_up, .. } = self.count;
        let limit = if goes_up { trips } else { b.splat(b.ty(trips), 0) };
        let exit = match arrived {
            Some(arrived) => (arrived, false),
            None if self.count.is_positive() && b.dice.chance(60) => {
                (test(b, Predicate::Eq, stepped, limit), false)
            }
            None => {
                let predicate = if goes_up { Predicate::Slt } else { Predicate::Sgt };
                (test(b, predicate, stepped, limit), true)
            }
        };
        b.leave_loop(self.header, exit, &[&[(self.phi, stepped)], carried].concat());
    }
}

/// An operation on a counter, which is too small to overflow.
pub(super) fn arithmetic(b: &mut Builder, op: BinaryOp, left: Value, right: u128) -> Value {
    let (ty, op) = (b.ty(left), Op::Binary(op));
    let promises = b.style.aim.poison && !b.dice.chance(10);
    let flags = if promises { Flags::NSW & op.allowed_flags(ty) } else { Flags::empty() };
    let right = b.splat(ty, right);
    b.function.push(Node::new(op, ty, &[left, right]).with_flags(flags))
}

pub(super) fn widened(b: &mut Builder, value: Value) -> Value {
    match b.function.constant(value).and_then(|it| it.lane(0).bits()) {
        _ if b.ty(value) == INDEX => value,
        Some(bits) => b.splat(INDEX, bits),
        None => b.function.add(Op::Cast(CastOp::SExt), INDEX, &[value]),
    }
}
