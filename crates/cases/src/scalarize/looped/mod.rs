//! A kernel as the body of a loop. The lanes of a vector are the members of an interleaved group.

mod accesses;
mod carried;
mod count;
mod totals;

use laneproof_ir::{BlockId, Exit, Op, Predicate, Type, Value};

use self::accesses::{Input, store};
use self::carried::Carried;
use self::count::{Count, widened};
use self::totals::{combined, passes};
use super::{Lanes, test};
use crate::build::{Builder, INDEX};

/// What pointers may promise, so that a vector loop can load ahead of a test.
const READABLE_BYTES: u32 = 2048;

/// What a loop does with the results of the kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Store,
    /// Stores them as members of a struct.
    StoreStruct,
    /// Loads and stores only where a condition holds.
    GuardedStore,
    Reduce,
    StoreAndReduce,
    /// Leaves at the first result that passes a test.
    Search,
}

/// The body of a loop, as it is written.
struct Iteration {
    /// Its number, as an index.
    index: Value,
    trips: Value,
    /// That of the outer loop, in a nest.
    row: Option<Value>,
    is_alone: bool,
    /// Whether all accesses must be to neighbours, in order.
    is_plain: bool,
}

pub(super) fn write(b: &mut Builder, lanes: &mut Lanes) -> Option<()> {
    use Output::*;
    let outputs = [
        (Store, 13),
        (StoreStruct, 3),
        (GuardedStore, 4),
        (Reduce, 11),
        (StoreAndReduce, 2),
        (Search, 1),
    ];
    let (output, element) = (b.dice.weighted(&outputs), lanes.result().1.lane_type());
    let long = Count::draw(b, output == Search);
    let short = (output != Search && b.dice.chance(14)).then(|| Count::few(b));
    let start = matches!(output, Reduce | StoreAndReduce).then(|| {
        let widens = element.element().is_int() && element.bits() < 32 && b.dice.chance(40);
        first_total(b, if widens { Type::int(32) } else { element })
    });
    lanes.guards_division = true;
    let mut inner = |b: &mut Builder, count: Count, row, start| {
        count.guard(b, start, |b| iterate(b, lanes, (count, row), output, start))
    };
    let result = match short {
        None => inner(b, long, None, start)?,
        Some(short) => {
            let (rows, columns) = b.dice.pick(&[(short, long), (long, short)]);
            rows.guard(b, start, |b| {
                let counter = rows.enter(b);
                let total = start.map(|it| b.carried(it));
                let (stepped, row) = counter.step(b);
                let next = inner(b, columns, Some(row), total)?;
                counter.leave(b, stepped, None, total.zip(next).as_slice());
                Some(next)
            })?
        }
    };
    b.function.results.extend(result);
    let is_readable = output == Search || long.is_fixed() && b.dice.chance(15);
    for node in &mut b.function.nodes {
        let Op::Param(attributes) = &mut node.op else { continue };
        // As in C. Run-time checks branch on pointers that the loop may never use, and that one
        // fault would otherwise show in every twentieth loop.
        attributes.noundef = true;
        if is_readable && node.ty == Type::POINTER {
            (attributes.dereferenceable, attributes.align) = (READABLE_BYTES, 8);
        }
    }
    Some(())
}

fn first_total(b: &mut Builder, ty: Type) -> Value {
    if b.dice.chance(50) { b.function.add_param(ty) } else { b.constant(ty) }
}

/// Writes the innermost loop, and gives what comes of it, if anything.
fn iterate(
    b: &mut Builder,
    lanes: &mut Lanes,
    (count, row): (Count, Option<Value>),
    output: Output,
    start: Option<Value>,
) -> Option<Option<Value>> {
    let (types, ty) =
        (Vec::from_iter(lanes.kernel.params().iter().map(|it| it.ty)), lanes.result().1);
    let (trips, is_alone, is_plain) =
        (widened(b, count.trips), b.dice.chance(55), output == Output::Search);
    let mut starts = Vec::from_iter(start);
    for _ in 0..b.dice.weighted(&[(0, 12), (1, 7), (2, 1)]) {
        starts.extend(start.map(|it| first_total(b, b.ty(it))));
    }
    let has_cursors = !is_plain && b.dice.chance(15);
    let rounds =
        Vec::from_iter(types.iter().map(|&it| Carried::draw(b, it, is_alone, has_cursors)));
    let ends_by_cursor = count.is_positive() && b.dice.chance(50);
    let end = rounds[0].filter(|_| ends_by_cursor).and_then(|it| it.end(b, trips));

    let counter = count.enter(b);
    let totals = Vec::from_iter(starts.into_iter().map(|it| b.carried(it)));
    let rounds =
        Vec::from_iter(rounds.into_iter().map(|it| it.map(|it| (it, b.carried(it.start())))));
    let (stepped, index) = counter.step(b);
    let this = Iteration { index, trips, row, is_alone, is_plain };
    let mut inputs = this.inputs(b, &types);
    for (input, round) in inputs.iter_mut().zip(&rounds) {
        *input = round.map_or(*input, |(round, phi)| round.input(phi));
    }
    let next = |&(round, phi): &(Carried, Value)| (phi, round.next(b, phi, &this, &inputs));
    let mut carried = Vec::from_iter(rounds.iter().flatten().map(next));
    let read = &mut |b: &mut Builder, param: Value, lane: usize| match inputs[param.index()] {
        Input::Memory(array) => Some(array.load(b, lane)),
        Input::Guarded(array) => {
            let (condition, otherwise) = (this.condition(b), b.constant(array.element));
            b.when(condition, Some(otherwise), |b| Some(array.load(b, lane)))
        }
        Input::Scalar(value) => Some(value),
    };

    // A second bound ends the loop early, as a search does.
    let mut early = (!is_plain && totals.len() < 2 && b.dice.chance(5)).then(|| {
        let bound = b.function.add_param(INDEX);
        (
            test(b, Predicate::Eq, index, bound),
            b.function.end_block(Exit::Unreachable),
            totals.first().copied(),
        )
    });
    let mut results = Vec::new();
    if output == Output::GuardedStore {
        let (condition, array) = (this.condition(b), this.output(b, &inputs, ty));
        let mut fork = b.fork();
        b.arm(&mut fork, |b| lanes.all(b, read).map(|values| store(b, array, &values)))?;
        if b.dice.chance(30) {
            b.arm(&mut fork, |b| {
                let other = this.array(b, array.element).load(b, 0);
                store(b, array, &vec![other; ty.lanes()]);
            });
        }
        let otherwise = fork.starts.get(1).copied().unwrap_or(b.block());
        b.join(&fork, Exit::Branch { condition, taken: fork.starts[0], otherwise });
    } else {
        let values = lanes.all(b, read)?;
        if matches!(output, Output::Store | Output::StoreAndReduce) {
            let array = this.output(b, &inputs, ty);
            store(b, array, &values);
        } else if output == Output::StoreStruct {
            this.store_struct(b, &inputs, &values);
        }
        if !totals.is_empty() {
            results = this.accumulate(b, &totals, &values);
            carried.extend(totals.iter().copied().zip(results.iter().copied()));
        } else if output == Output::Search {
            let found = passes(b, values[0]);
            let found = b.function.add(Op::Freeze, Type::int(1), &[found]);
            early = Some((found, b.function.end_block(Exit::Unreachable), Some(index)));
            results.push(b.splat(INDEX, u128::MAX));
        } else if early.is_none() && b.dice.chance(18) {
            // What is used after the loop must be had from its last lane.
            let others =
                carried.iter().flat_map(|it| [it.0, it.1]).filter(|&it| !b.ty(it).holds_pointers());
            let last = Vec::from_iter([values[0], values[0], index].into_iter().chain(others));
            results.push(b.dice.pick(&last));
        }
    }

    let (latch, arrived) = (b.block(), end.map(|end| test(b, Predicate::Eq, carried[0].1, end)));
    counter.leave(b, stepped, arrived, &carried);
    let Some((condition, block, so_far)) = early else { return Some(combined(b, &results)) };
    let (taken, otherwise) = (b.block(), BlockId(block.0 + 1));
    b.function.blocks[block.0].exit = Exit::Branch { condition, taken, otherwise };
    Some(so_far.zip(results.pop()).map(|(so_far, all)| b.phi(&[(block, so_far), (latch, all)])))
}
