//! The inputs of a kernel that go round its loop in a phi of their own.

use laneproof_ir::{BinaryOp, Flags, FloatOp, Node, Op, Type, Value};

use super::Iteration;
use super::accesses::{Input, array_of};
use crate::build::{Builder, INDEX};
use crate::scalarize::arrays::Array;
use crate::scalarize::converted;

/// One such input, with what it starts from.
#[derive(Clone, Copy)]
pub(super) enum Carried {
    /// What another input was an iteration or two ago, so that the kernel sees neighbours.
    Recurrence(Value),
    /// A second counter, and its step.
    Induction(Value, Value),
    /// A pointer that steps through an array, by so many elements.
    Cursor(Array, isize),
}

impl Carried {
    pub(super) fn draw(
        b: &mut Builder,
        ty: Type,
        is_alone: bool,
        has_cursors: bool,
    ) -> Option<Self> {
        let lane = ty.lane_type();
        Some(match b.dice.below(32) {
            29.. => Self::Recurrence(b.function.add_param(lane)),
            27.. if lane.bits() > 1 => {
                let [start, step] = [(); 2].map(|()| match lane.element().is_float() {
                    // A vector loop starts at `start + 0 * step`. Whether that may change -0, or make a NaN of an
                    // infinite step, is in dispute, and it would show in most of these loops.
                    true => {
                        let whole = b.function.add_param(Type::int(8));
                        converted(b, whole, lane)
                    }
                    false if b.dice.chance(50) => b.function.add_param(lane),
                    false => b.constant(lane),
                });
                Self::Induction(start, step)
            }
            _ if has_cursors => {
                let direction = if b.dice.chance(15) { -1 } else { 1 };
                Self::Cursor(Array::new(b, lane, is_alone), direction * ty.lanes() as isize)
            }
            _ => return None,
        })
    }

    pub(super) fn start(self) -> Value {
        match self {
            Self::Recurrence(start) | Self::Induction(start, _) => start,
            Self::Cursor(array, _) => array.start,
        }
    }

    /// What the kernel reads, given its phi.
    pub(super) fn input(self, phi: Value) -> Input {
        match self {
            Self::Cursor(array, _) => Input::Memory(array.moved_to(phi)),
            _ => Input::Scalar(phi),
        }
    }

    /// Where a cursor is after so many iterations.
    pub(super) fn end(self, b: &mut Builder, trips: Value) -> Option<Value> {
        let Self::Cursor(array, step) = self else { return None };
        let step = b.splat(INDEX, step as u128);
        let distance = b.function.add(Op::Binary(BinaryOp::Mul), INDEX, &[trips, step]);
        Some(array.at(b, distance).start)
    }

    /// What its phi is in the next iteration.
    pub(super) fn next(
        self,
        b: &mut Builder,
        phi: Value,
        this: &Iteration,
        inputs: &[Input],
    ) -> Value {
        let ty = b.ty(phi);
        match self {
            Self::Recurrence(_) => {
                let is_other = |it: &Value| *it < phi && b.ty(*it) == ty;
                let mut earlier = inputs.iter().filter_map(|it| match *it {
                    Input::Scalar(value) => Some(value),
                    _ => None,
                });
                match earlier.find(is_other).filter(|_| b.dice.chance(50)) {
                    Some(value) => value,
                    None => array_of(inputs, ty).unwrap_or_else(|| this.array(b, ty)).load(b, 0),
                }
            }
            Self::Induction(_, step) if ty.element().is_float() => {
                let flags =
                    if b.style.aim.poison { Flags::REASSOC | Flags::NSZ } else { Flags::empty() };
                let op = Op::Float(b.dice.pick(&[FloatOp::Add, FloatOp::Sub]));
                b.function.push(Node::new(op, ty, &[phi, step]).with_flags(flags))
            }
            Self::Induction(_, step) => {
                let op = b.dice.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub]);
                let next = b.function.add(Op::Binary(op), ty, &[phi, step]);
                b.maybe_flags(next, b.style.rates.flags);
                next
            }
            Self::Cursor(array, step) => array.moved_to(phi).skipping(b, step).start,
        }
    }
}
