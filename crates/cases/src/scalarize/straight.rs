//! The lanes of a kernel side by side, as the SLP vectorizer looks for them.

use laneproof_ir::{Constant, Element, Op, Traits, Type, Value};

use super::arrays::Array;
use super::{Lanes, Reduction, converted};
use crate::build::Builder;

/// Where the lanes of one parameter of the kernel come from.
#[derive(Clone, Copy)]
enum Input {
    /// An array, in which they lie this many elements apart.
    Memory(Array, usize),
    Vector(Value),
    /// A parameter each.
    Scalars,
    /// This many parameters, over and over.
    Reused([Value; 2], usize),
}

impl Input {
    fn draw(b: &mut Builder, ty: Type, is_alone: bool) -> Self {
        match b.dice.below(16) {
            _ if !ty.is_vector() => Self::Scalars,
            9..=11 => Self::Vector(b.function.add_param(ty)),
            12 if ty.lanes() <= 4 => Self::Scalars,
            13 => Self::Reused([(); 2].map(|()| b.function.add_param(ty.lane_type())), 2),
            14 => Self::Reused([b.function.add_param(ty.lane_type()); 2], 1),
            form => Self::Memory(Array::new(b, ty.lane_type(), is_alone), 1 + form / 15),
        }
    }

    fn read(self, b: &mut Builder, ty: Type, lane: usize) -> Value {
        match self {
            Self::Memory(array, step) => array.load(b, lane * step),
            Self::Vector(vector) => {
                let index = b.splat(Type::int(32), lane as u128);
                b.function.add(Op::Extract, ty, &[vector, index])
            }
            Self::Scalars => b.function.add_param(ty),
            Self::Reused(values, count) => values[lane % count],
        }
    }
}

pub(super) fn write(b: &mut Builder, lanes: &mut Lanes) -> Option<()> {
    let (kernel, (result, ty), is_alone) = (lanes.kernel, lanes.result(), b.dice.chance(50));
    let inputs: Vec<_> = kernel.params().iter().map(|it| Input::draw(b, it.ty, is_alone)).collect();
    let read = &mut |b: &mut Builder, param: Value, lane: usize| {
        Some(inputs[param.index()].read(b, kernel[param].ty.lane_type(), lane))
    };
    let mut order = Vec::from_iter(0..ty.lanes());
    if b.dice.chance(35) {
        (1..order.len()).for_each(|at| order.swap(at, b.dice.below(at + 1)));
    }
    // All lanes of one operation come together, or else all operations of one lane.
    if b.dice.chance(40) {
        for (value, node) in
            kernel.values().filter(|(_, it)| it.op.is(Traits::LANES) && it.ty == ty)
        {
            (0..node.ty.lanes())
                .try_for_each(|at| lanes.lane(b, read, value, order[at]).map(drop))?;
        }
    }

    let form = b.dice.below(16);
    let output = (form < 10).then(|| match inputs[0] {
        Input::Memory(array, _) if array.element == ty.lane_type() && b.dice.chance(25) => {
            let distance = b.dice.pick(&[0, 0, 1, -1, ty.lanes() as isize]);
            array.skipping(b, distance)
        }
        _ => Array::new(b, ty.lane_type(), is_alone),
    });
    let stores_at_once = b.dice.chance(if is_alone { 50 } else { 8 });
    let mut values = Vec::new();
    for &lane in &order {
        values.push(lanes.lane(b, read, result, lane)?);
        if let Some(output) = output.filter(|_| stores_at_once) {
            output.store(b, lane, values[values.len() - 1]);
        }
    }
    if let Some(output) = output.filter(|_| !stores_at_once) {
        order.iter().zip(&values).for_each(|(&lane, &value)| output.store(b, lane, value));
    }
    match form {
        0..=8 => {}
        9..=13 => reduce(b, values),
        _ => {
            let start = if b.style.aim.poison { Constant::POISON } else { Constant::ZERO };
            let mut vector = b.function.add_const(ty, start);
            for (&lane, value) in order.iter().zip(values) {
                let index = b.splat(Type::int(32), lane as u128);
                vector = b.function.add(Op::Insert, ty, &[vector, value, index]);
            }
            b.function.results.push(vector);
        }
    }
    // A scalar with another use has to be extracted again, at its own width.
    if b.function.results.is_empty() && b.dice.chance(30) {
        let used = b.earlier(|_, node| node.op.is(Traits::LANES));
        b.function.results.extend(used);
    }
    Some(())
}

/// Returns all `values` combined, as a chain or as a tree. Some may be widened or counted twice.
fn reduce(b: &mut Builder, mut values: Vec<Value>) {
    let mut ty = b.ty(values[0]);
    if ty.element().is_int() && ty.bits() < 32 && b.dice.chance(35) {
        ty = Type::scalar(Element::Int(32));
        let first = converted(b, values[0], ty);
        let usual = b.function[first].op.clone();
        for value in &mut values {
            let op = if b.dice.chance(8) { b.sibling(&usual, ty) } else { usual.clone() };
            *value = b.function.add(op, ty, &[*value]);
        }
    }
    for _ in 0..b.dice.pick(&[0, 0, 0, 1, 2, values.len()]) {
        values.push(if b.dice.chance(25) { b.constant(ty) } else { b.dice.pick(&values) });
    }
    let (reduction, is_tree) = (Reduction::draw(b, ty), b.dice.chance(30));
    while let [left, right, ..] = values[..] {
        let combined = reduction.step(b, left, right);
        values.drain(..2);
        values.insert(if is_tree { values.len() } else { 0 }, combined);
    }
    b.function.results.push(values[0]);
}
