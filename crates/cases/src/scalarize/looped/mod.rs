//! A kernel as the body of a loop. The lanes of a vector are the members of an interleaved group.

use laneproof_ir::{
    BinaryOp, BlockId, CastOp, Element, Exit, Flags, FloatOp, Node, Op, Predicate, Type, Value,
};

use super::arrays::Array;
use super::{Lanes, Reduction, converted, test};
use crate::build::{Builder, INDEX};

/// Constant trip counts, around the multiples of what vector loops do at once.
const TRIPS: &[u128] = &[16, 17, 32, 33, 64, 65, 31, 63, 100, 8, 7, 24, 19, 128];
/// What pointers may promise, so that a vector loop can load ahead of a test.
const READABLE_BYTES: u32 = 2048;

/// How a loop counts its iterations.
#[derive(Clone, Copy)]
struct Count {
    trips: Value,
    /// From zero up to the trip count, or from that down to zero.
    goes_up: bool,
    /// Whether the trip count is known to be positive.
    is_positive: bool,
}

/// What a loop does with the results of the kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Store,
    /// Loads and stores only where a condition holds.
    GuardedStore,
    Reduce,
    StoreAndReduce,
    /// Leaves at the first result that passes a test.
    Search,
}

/// Where the lanes of one parameter of the kernel come from.
#[derive(Clone, Copy)]
enum Input {
    Memory(Array),
    /// Loaded only where a condition holds.
    Guarded(Array),
    /// The same in every lane: a parameter, the counter, or a value of the last iteration.
    Scalar(Value),
}

/// A loop whose header has been entered.
struct Loop {
    /// The number of the iteration, as an index.
    index: Value,
    trips: Value,
    is_alone: bool,
    /// Whether all accesses must be to neighbours, in order.
    is_plain: bool,
}

pub(super) fn write(b: &mut Builder, lanes: &mut Lanes) -> Option<()> {
    use Output::*;
    let outputs = [(Store, 16), (GuardedStore, 4), (Reduce, 9), (StoreAndReduce, 2), (Search, 1)];
    let (output, element) = (b.dice.weighted(&outputs), lanes.result().1.lane_type());
    let counter = Type::int(b.dice.pick(&[64, 64, 64, 32]));
    let is_fixed = output == Search || b.dice.chance(35);
    let trips = b.dice.pick(TRIPS);
    let trips = if is_fixed { b.splat(counter, trips) } else { b.function.add_param(counter) };
    let is_guarded = !is_fixed && b.dice.chance(70);
    let goes_up = !(is_fixed || is_guarded) || !b.dice.chance(12);
    let count = Count { trips, goes_up, is_positive: is_fixed || is_guarded };

    let start = matches!(output, Reduce | StoreAndReduce).then(|| {
        let widens = element.element().is_int() && element.bits() < 32 && b.dice.chance(40);
        let ty = if widens { Type::int(32) } else { element };
        if b.dice.chance(50) { b.function.add_param(ty) } else { b.constant(ty) }
    });
    lanes.guards_division = true;
    let mut is_whole = false;
    let mut body = |b: &mut Builder| {
        let result = iterate(b, lanes, count, output, start);
        is_whole = result.is_some();
        result.flatten()
    };
    let result = if is_guarded {
        let zero = b.splat(counter, 0);
        let runs = test(b, Predicate::Sgt, trips, zero);
        b.when(runs, start, body)
    } else {
        body(b)
    };
    b.function.results.extend(result);
    let is_readable = output == Search || is_fixed && b.dice.chance(15);
    for node in &mut b.function.nodes {
        let Op::Param(attributes) = &mut node.op else { continue };
        // As in C. Run-time checks branch on pointers that the loop may never use, and that one
        // fault would otherwise show in every twentieth loop.
        attributes.noundef = true;
        if is_readable && node.ty == Type::POINTER {
            (attributes.dereferenceable, attributes.align) = (READABLE_BYTES, 8);
        }
    }
    is_whole.then_some(())
}

/// Writes the loop, and gives what the function returns after it, if anything.
fn iterate(
    b: &mut Builder,
    lanes: &mut Lanes,
    count: Count,
    output: Output,
    start: Option<Value>,
) -> Option<Option<Value>> {
    let (kernel, ty) = (lanes.kernel, lanes.result().1);
    let first = if count.goes_up { b.splat(b.ty(count.trips), 0) } else { count.trips };
    let trips = widened(b, count.trips);
    let recurrent = b.dice.chance(15).then(|| b.dice.below(kernel.params().len()));
    let seed = recurrent.map(|param| b.function.add_param(kernel.params()[param].ty.lane_type()));

    let header = b.enter_loop();
    let counter = b.carried(first);
    let [total, previous] = [start, seed].map(|start| start.map(|it| b.carried(it)));
    let stepped = arithmetic(b, BinaryOp::Add, counter, if count.goes_up { 1 } else { u128::MAX });
    let index = widened(b, if count.goes_up { counter } else { stepped });
    let this =
        Loop { index, trips, is_alone: b.dice.chance(55), is_plain: output == Output::Search };
    let mut carried = vec![(counter, stepped)];

    let mut inputs: Vec<_> = kernel.params().iter().map(|it| this.input(b, it.ty)).collect();
    if let Some((param, previous)) = recurrent.zip(previous) {
        // It carries what another input is now, so that the kernel sees neighbours.
        inputs[param] = Input::Scalar(previous);
        let array =
            array_of(&inputs, b.ty(previous)).unwrap_or_else(|| this.array(b, b.ty(previous)));
        carried.push((previous, array.load(b, 0)));
    }
    let read = &mut |b: &mut Builder, param: Value, lane: usize| match inputs[param.index()] {
        Input::Memory(array) => Some(array.load(b, lane)),
        Input::Guarded(array) => {
            let (condition, otherwise) = (this.condition(b), b.constant(array.element));
            b.when(condition, Some(otherwise), |b| Some(array.load(b, lane)))
        }
        Input::Scalar(value) => Some(value),
    };

    // A second bound ends the loop early, as a search does.
    let mut early = (!this.is_plain && b.dice.chance(5)).then(|| {
        let bound = b.function.add_param(INDEX);
        (test(b, Predicate::Eq, index, bound), b.function.end_block(Exit::Unreachable), total)
    });
    let mut result = None;
    if output == Output::GuardedStore {
        let (condition, array) = (this.condition(b), this.output(b, &inputs, ty));
        let mut values = None;
        b.when(condition, None, |b| {
            values = lanes.all(b, read).inspect(|values| store(b, array, values));
            None
        });
        values?;
    } else {
        let values = lanes.all(b, read)?;
        if matches!(output, Output::Store | Output::StoreAndReduce) {
            let array = this.output(b, &inputs, ty);
            store(b, array, &values);
        }
        if let Some(total) = total {
            result = Some(this.accumulate(b, total, &values));
            carried.extend(result.map(|next| (total, next)));
        } else if output == Output::Search {
            let found = passes(b, values[0]);
            let found = b.function.add(Op::Freeze, Type::int(1), &[found]);
            early = Some((found, b.function.end_block(Exit::Unreachable), Some(index)));
            result = Some(b.splat(INDEX, u128::MAX));
        } else if early.is_none() && b.dice.chance(12) {
            result = Some(previous.unwrap_or(values[0]));
        }
    }

    let (latch, limit) =
        (b.block(), if count.goes_up { count.trips } else { b.splat(b.ty(counter), 0) });
    let (predicate, again) = match count.is_positive && b.dice.chance(60) {
        true => (Predicate::Eq, false),
        false => (if count.goes_up { Predicate::Slt } else { Predicate::Sgt }, true),
    };
    let condition = test(b, predicate, stepped, limit);
    b.leave_loop(header, (condition, again), &carried);
    if let Some((condition, block, so_far)) = early {
        let (taken, otherwise) = (b.block(), BlockId(block.0 + 1));
        b.function.blocks[block.0].exit = Exit::Branch { condition, taken, otherwise };
        result = so_far.zip(result).map(|(so_far, all)| b.phi(&[(block, so_far), (latch, all)]));
    }
    Some(result)
}

impl Loop {
    /// A new array, at the element of this iteration.
    fn array(&self, b: &mut Builder, element: Type) -> Array {
        Array::new(b, element, self.is_alone).at(b, self.index)
    }

    /// A new array, at the group of this iteration: in order, reversed, with gaps or by an index.
    fn group(&self, b: &mut Builder, ty: Type) -> Array {
        let form = if self.is_plain { 0 } else { b.dice.below(32) };
        let mut index = match form {
            26..=28 => b.function.add(Op::Binary(BinaryOp::Sub), INDEX, &[self.trips, self.index]),
            29 if self.is_alone => {
                let any = self.array(b, Type::int(32)).load(b, 0);
                let index = arithmetic(b, BinaryOp::And, any, 63);
                widened(b, index)
            }
            _ => self.index,
        };
        let members = ty.lanes() + if form >= 30 { form - 29 } else { 0 };
        if members > 1 {
            index = arithmetic(b, BinaryOp::Mul, index, members as u128);
        }
        Array::new(b, ty.lane_type(), self.is_alone).at(b, index)
    }

    fn input(&self, b: &mut Builder, ty: Type) -> Input {
        match b.dice.below(32) {
            24..=27 => Input::Scalar(b.function.add_param(ty.lane_type())),
            28..=29 => Input::Scalar(converted(b, self.index, ty.lane_type())),
            30.. if !self.is_plain => Input::Guarded(self.group(b, ty)),
            _ => Input::Memory(self.group(b, ty)),
        }
    }

    /// Where results go: a new array, or an input at some distance from what is read.
    fn output(&self, b: &mut Builder, inputs: &[Input], ty: Type) -> Array {
        match array_of(inputs, ty.lane_type()).filter(|_| b.dice.chance(20)) {
            Some(array) => {
                let distance = b.dice.pick(&[0, 0, 0, -1, -3, 1, 2, 4, 8, 9, 32]);
                array.skipping(b, distance * ty.lanes() as isize)
            }
            None => self.group(b, ty),
        }
    }

    /// A condition that is never poison, since a branch may depend on it.
    fn condition(&self, b: &mut Builder) -> Value {
        if b.dice.chance(25) {
            let bound = b.function.add_param(INDEX);
            let predicate = b.dice.pick(&[Predicate::Slt, Predicate::Sgt, Predicate::Ne]);
            return test(b, predicate, self.index, bound);
        }
        let element = Type::int(b.dice.pick(&[32, 32, 8, 64]));
        let (value, zero) = (self.array(b, element).load(b, 0), b.splat(element, 0));
        let predicate = b.dice.pick(&[Predicate::Sgt, Predicate::Slt, Predicate::Ne]);
        test(b, predicate, value, zero)
    }

    /// The next value of `total`: a sum or the like, of all values or of some; whether any value
    /// has passed a test; or the last iteration in which one did.
    fn accumulate(&self, b: &mut Builder, total: Value, values: &[Value]) -> Value {
        let (ty, form) = (b.ty(total), b.dice.below(16));
        if form >= 13 && ty.element().is_int() {
            let found = passes(b, values[0]);
            let mark = if form == 13 { b.constant(ty) } else { converted(b, self.index, ty) };
            return b.function.add(Op::Select, ty, &[found, mark, total]);
        }
        let reduction = Reduction::draw(b, ty);
        let mut next = values.iter().fold(total, |total, &value| {
            let value = converted(b, value, ty);
            reduction.step(b, total, value)
        });
        if form >= 11 {
            let condition = self.condition(b);
            next = b.function.add(Op::Select, ty, &[condition, next, total]);
        } else if form >= 9 {
            Array::new(b, ty, self.is_alone).store(b, 0, next);
        }
        next
    }
}

fn array_of(inputs: &[Input], element: Type) -> Option<Array> {
    inputs.iter().find_map(|input| match *input {
        Input::Memory(array) if array.element == element => Some(array),
        _ => None,
    })
}

/// Stores a group, now and then with a gap.
fn store(b: &mut Builder, array: Array, values: &[Value]) {
    let gap = (values.len() > 1 && b.dice.chance(12)).then(|| b.dice.below(values.len()));
    for (lane, &value) in values.iter().enumerate().filter(|it| Some(it.0) != gap) {
        array.store(b, lane, value);
    }
}

/// Whether `value` passes some test.
fn passes(b: &mut Builder, value: Value) -> Value {
    let ty = b.ty(value);
    let op = match ty.element() {
        Element::Int(1) => return value,
        Element::Int(_) => Op::Compare(b.dice.pick(Predicate::ALL)),
        _ => Op::Float(b.dice.pick(&[FloatOp::Olt, FloatOp::Oeq, FloatOp::Ugt])),
    };
    let bound = b.function.add_param(ty);
    b.function.add(op, Type::int(1), &[value, bound])
}

/// An operation on a counter, which is too small to overflow.
fn arithmetic(b: &mut Builder, op: BinaryOp, left: Value, right: u128) -> Value {
    let (ty, op) = (b.ty(left), Op::Binary(op));
    let promises = b.style.aim.poison && !b.dice.chance(10);
    let flags = if promises { Flags::NSW & op.allowed_flags(ty) } else { Flags::empty() };
    let right = b.splat(ty, right);
    b.function.push(Node::new(op, ty, &[left, right]).with_flags(flags))
}

fn widened(b: &mut Builder, value: Value) -> Value {
    match b.function.constant(value).and_then(|it| it.lane(0).bits()) {
        _ if b.ty(value) == INDEX => value,
        Some(bits) => b.splat(INDEX, bits),
        None => b.function.add(Op::Cast(CastOp::SExt), INDEX, &[value]),
    }
}
