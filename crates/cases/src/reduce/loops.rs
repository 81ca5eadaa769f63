//! Edits that give loops short and constant trip counts.

use laneproof_ir::{Constant, Function, Lane, Op, Value};

use crate::Aim;
use crate::edit::{Edits, edited};

/// What a part of a counter counts for if it is not a constant below this.
const UNKNOWN: u128 = 1 << 16;

/// An operand: its instruction, and its place there.
type Use = (Value, usize);

/// The operands that say how long a loop runs.
struct Counter {
    start: Use,
    step: Use,
    /// What a branch compares the counter with.
    limit: Use,
}

pub(super) fn edits<'a>(function: &'a Function, _: &'a Aim) -> Edits<'a> {
    let parts = counters(function).flat_map(|it| [it.limit, it.start, it.step]);
    Box::new(parts.flat_map(move |(user, place)| {
        let ty = function[function[user].operands[place]].ty;
        let counts = [0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129].into_iter();
        counts.filter(move |&count| count <= ty.element().all_ones()).map(move |count| {
            edited(function, |it| {
                let count = it.add_const(ty, Constant::splat(Lane::Bits(count)));
                it[user].operands[place] = count;
            })
        })
    }))
}

/// A measure of how far the loops of `function` count.
pub(super) fn length(function: &Function) -> usize {
    let length = |counter: Counter| {
        let ones = function[counter.start.0].ty.element().all_ones();
        let [start, step, limit] = [counter.start, counter.step, counter.limit]
            .map(|(user, place)| function.constant(function[user].operands[place])?.lane(0).bits());
        // A loop that starts at its limit, or does not step, may never end.
        let size = |bits: u128| match (bits & ones).min(bits.wrapping_neg() & ones) {
            0 => 2 * UNKNOWN,
            size => size.min(UNKNOWN),
        };
        let distance = match (start, limit) {
            (Some(start), Some(limit)) => size(limit.wrapping_sub(start)),
            (None, None) => 2 * UNKNOWN,
            _ => UNKNOWN,
        };
        (distance + step.map_or(UNKNOWN, size)) as usize
    };
    counters(function).map(length).sum()
}

/// Whether each loop has a counter that moves towards another value.
pub(super) fn are_counted(function: &Function) -> bool {
    let constant = |(user, place): Use| function.constant(function[user].operands[place]);
    let moves = |it: &Counter| {
        constant(it.step) != Some(&Constant::ZERO)
            && (constant(it.start).is_none() || constant(it.start) != constant(it.limit))
    };
    let headers: Vec<_> =
        counters(function).filter(moves).map(|it| function.block_of(it.start.0)).collect();
    let mut blocks = function.blocks.iter().enumerate();
    blocks.all(|(index, block)| {
        block.exit.successors().all(|it| it.0 > index || headers.contains(&it))
    })
}

fn counters(function: &Function) -> impl Iterator<Item = Counter> {
    let counter = |test: Value, place: usize| {
        let compared = function[test].operands[place];
        let is_stepped = matches!(function[compared].op, Op::Binary(_));
        let phi = if is_stepped { function[compared].operands[0] } else { compared };
        let Op::Phi(from) = &function[phi].op else { return None };
        let edge = |is_back| from.iter().position(|&it| (it >= function.block_of(phi)) == is_back);
        let next = function[phi].operands[edge(true)?];
        matches!(function[next].op, Op::Binary(_)).then_some(())?;
        Some(Counter { start: (phi, edge(false)?), step: (next, 1), limit: (test, 1 - place) })
    };
    let conditions = function.blocks.iter().filter_map(|block| block.exit.condition());
    let tests = conditions.filter(|&it| matches!(function[it].op, Op::Compare(_)));
    tests.filter_map(move |test| (0..2).find_map(|place| counter(test, place)))
}
