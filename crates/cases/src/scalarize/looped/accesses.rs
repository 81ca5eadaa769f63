//! Where an iteration reads its inputs and writes its results.

use laneproof_ir::{BinaryOp, Op, Predicate, Type, Value};

use super::Iteration;
use super::count::{arithmetic, widened};
use crate::build::{Builder, INDEX};
use crate::scalarize::arrays::Array;
use crate::scalarize::{converted, test};

/// Where the lanes of one parameter of the kernel come from.
#[derive(Clone, Copy)]
pub(super) enum Input {
    Memory(Array),
    /// Loaded only where a condition holds.
    Guarded(Array),
    /// The same in every lane: a parameter, a counter, or a value of the last iteration.
    Scalar(Value),
}

/// What a member of a struct is given.
#[derive(Clone, Copy)]
enum Member {
    /// A result of the kernel, or the address of an input.
    Value(Value),
    /// The address of the struct that is so many further on.
    Link(u128),
    /// The number of the iteration.
    Number(Type),
    Constant(Type),
}

impl Iteration {
    /// A new array, at the element of this iteration.
    pub(super) fn array(&self, b: &mut Builder, element: Type) -> Array {
        let position = self.position(b);
        Array::new(b, element, self.is_alone).at(b, position)
    }

    /// The index of this iteration's element. In a nest it goes by rows or by columns, slides, or stays.
    fn position(&self, b: &mut Builder) -> Value {
        let Some(row) = self.row else { return self.index };
        let (start, step) = match b.dice.below(8) {
            0 => return self.index,
            1 => return row,
            2 => (row, self.index),
            3 | 4 => {
                let pitch = b.dice.pick(&[2, 4, 4, 16]);
                (arithmetic(b, BinaryOp::Mul, self.index, pitch), row)
            }
            _ => (b.function.add(Op::Binary(BinaryOp::Mul), INDEX, &[row, self.trips]), self.index),
        };
        b.function.add(Op::Binary(BinaryOp::Add), INDEX, &[start, step])
    }

    /// A new array, at the group of this iteration: in order, reversed, with gaps, by an index, or at one
    /// of two places.
    fn group(&self, b: &mut Builder, ty: Type) -> Array {
        let form = if self.is_plain { 0 } else { b.dice.below(32) };
        let (mut index, mut array) =
            (self.position(b), Array::new(b, ty.lane_type(), self.is_alone));
        match form {
            24 => {
                let (condition, other) =
                    (self.condition(b), Array::new(b, array.element, self.is_alone));
                array.start = b.function.add(
                    Op::Select,
                    Type::POINTER,
                    &[condition, array.start, other.start],
                );
            }
            25 => {
                let (condition, distance) = (self.condition(b), b.dice.pick(&[1, 2, 8, 200]));
                let further = arithmetic(b, BinaryOp::Add, index, distance);
                index = b.function.add(Op::Select, INDEX, &[condition, index, further]);
            }
            26..=28 => {
                index = b.function.add(Op::Binary(BinaryOp::Sub), INDEX, &[self.trips, index])
            }
            29 if self.is_alone => {
                let any = self.array(b, Type::int(32)).load(b, 0);
                let narrow = arithmetic(b, BinaryOp::And, any, 63);
                index = widened(b, narrow);
            }
            _ => {}
        }
        let members = ty.lanes() + if form >= 30 { form - 29 } else { 0 };
        if members > 1 {
            index = arithmetic(b, BinaryOp::Mul, index, members as u128);
        }
        array.at(b, index)
    }

    /// The input of each of these types. Now and then all are members of one struct.
    pub(super) fn inputs(&self, b: &mut Builder, types: &[Type]) -> Vec<Input> {
        if !self.is_plain && b.dice.chance(10) {
            let position = self.position(b);
            let members = Array::members(b, types, position, self.is_alone).members;
            return members.into_iter().map(Input::Memory).collect();
        }
        let input = |&ty: &Type| match b.dice.below(32) {
            23 => Input::Memory(Array::new(b, ty.lane_type(), self.is_alone)),
            24..=27 => Input::Scalar(b.function.add_param(ty.lane_type())),
            28..=29 => Input::Scalar(converted(b, self.index, ty.lane_type())),
            30.. if !self.is_plain => Input::Guarded(self.group(b, ty)),
            _ => Input::Memory(self.group(b, ty)),
        };
        types.iter().map(input).collect()
    }

    /// Where results go: a new array, or an input at some distance from what is read.
    pub(super) fn output(&self, b: &mut Builder, inputs: &[Input], ty: Type) -> Array {
        match array_of(inputs, ty.lane_type()).filter(|_| b.dice.chance(20)) {
            Some(array) => {
                let distance = b.dice.pick(&[0, 0, 0, -1, -3, 1, 2, 4, 8, 9, 32]);
                array.skipping(b, distance * ty.lanes() as isize)
            }
            None => self.group(b, ty),
        }
    }

    /// Stores the results as members of a struct, beside pointers and numbers.
    pub(super) fn store_struct(&self, b: &mut Builder, inputs: &[Input], values: &[Value]) {
        let own = b.ty(values[0]);
        let origin = array_of(inputs, own).map_or(Member::Link(1), |it| Member::Value(it.start));
        let kinds = [Member::Link(0), Member::Link(1), origin, Member::Number(INDEX)];
        let others = [Member::Number(Type::int(32)), Member::Number(own), Member::Constant(own)];
        let mut members = Vec::from_iter(values.iter().map(|&it| Member::Value(it)));
        for _ in 0..b.dice.between(1, 2) {
            let member = if b.dice.chance(35) { b.dice.pick(&others) } else { b.dice.pick(&kinds) };
            members.insert(b.dice.pick(&[0, members.len()]), member);
        }
        let types = Vec::from_iter(members.iter().map(|member| match *member {
            Member::Value(value) => b.ty(value),
            Member::Link(_) => Type::POINTER,
            Member::Number(ty) | Member::Constant(ty) => ty,
        }));
        let position = self.position(b);
        let record = Array::members(b, &types, position, self.is_alone);
        for (member, place) in members.into_iter().zip(record.members) {
            let value = match member {
                Member::Link(0) => record.start,
                Member::Link(distance) => {
                    let distance = b.splat(INDEX, distance);
                    b.address(record.start, distance, record.bytes)
                }
                Member::Number(ty) => converted(b, self.index, ty),
                Member::Constant(ty) => b.constant(ty),
                Member::Value(value) => value,
            };
            place.store(b, 0, value);
        }
    }

    /// A condition that is never poison, since a branch may depend on it.
    pub(super) fn condition(&self, b: &mut Builder) -> Value {
        let form = b.dice.below(16);
        if form >= 12 {
            let bound = b.function.add_param(INDEX);
            let predicate = b.dice.pick(&[Predicate::Slt, Predicate::Sgt, Predicate::Ne]);
            return test(b, predicate, self.index, bound);
        }
        let element = Type::int(b.dice.pick(&[32, 32, 8, 64]));
        let value = match form {
            10 => b.function.add_param(element),
            11 => arithmetic(b, BinaryOp::And, self.index, 1),
            _ => self.array(b, element).load(b, 0),
        };
        let zero = b.splat(b.ty(value), 0);
        let predicate = b.dice.pick(&[Predicate::Sgt, Predicate::Slt, Predicate::Ne]);
        test(b, predicate, value, zero)
    }
}

pub(super) fn array_of(inputs: &[Input], element: Type) -> Option<Array> {
    inputs.iter().find_map(|input| match *input {
        Input::Memory(array) if array.element == element => Some(array),
        _ => None,
    })
}

/// Stores a group, now and then with a gap.
pub(super) fn store(b: &mut Builder, array: Array, values: &[Value]) {
    let gap = (values.len() > 1 && b.dice.chance(12)).then(|| b.dice.below(values.len()));
    for (lane, &value) in values.iter().enumerate().filter(|it| Some(it.0) != gap) {
        array.store(b, lane, value);
    }
}
