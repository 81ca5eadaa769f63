//! A function as operations that its language has.

use laneproof_ir::{BinaryOp, Element, FloatOp, Predicate};

use crate::syntax::{Held, Operation, Syntax, uniform};

/// The result of a step. A scalar may be taken as any type that has its container.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reg {
    pub(crate) step: usize,
    pub(crate) held: Held,
}

impl Reg {
    pub(crate) fn taken_as(self, held: Held) -> Self {
        Self { held, ..self }
    }

    pub(crate) fn in_container(self) -> Self {
        self.taken_as(self.held.container())
    }
}

pub(crate) struct Step<Code> {
    /// None for a value that comes from outside the steps.
    pub(crate) op: Option<Operation>,
    pub(crate) held: Held,
    pub(crate) operands: Vec<Reg>,
    pub(crate) code: Code,
    /// Whether it is part of an operation on vectors that is done a lane at a time.
    pub(crate) is_by_lanes: bool,
}

/// Steps in the making. Those that nothing uses in the end are not printed.
pub(crate) struct Steps<'a, S: Syntax> {
    pub(crate) syntax: &'a S,
    pub(crate) list: Vec<Step<S::Code>>,
}

impl<'a, S: Syntax> Steps<'a, S> {
    pub(crate) fn new(syntax: &'a S) -> Self {
        Self { syntax, list: Vec::new() }
    }

    /// The narrowest register that has room for these lanes.
    pub(crate) fn register(&self, element: Element, lanes: usize) -> Held {
        let least = self.syntax.register_bits().0 / element.bits() as usize;
        Held { element, lanes: lanes.next_power_of_two().max(least).max(2), is_mask: false }
    }

    /// How many lanes of this width the widest register has.
    pub(crate) fn most_lanes(&self, width: u32) -> usize {
        self.syntax.register_bits().1 / width as usize
    }

    /// A step that the caller has spelled.
    pub(crate) fn given(&mut self, code: S::Code, held: Held, operands: &[Reg]) -> Reg {
        self.list.push(Step {
            op: None,
            held,
            operands: operands.into(),
            code,
            is_by_lanes: false,
        });
        Reg { step: self.list.len() - 1, held }
    }

    /// The operation in the language's own words, if it has any.
    pub(crate) fn native(&mut self, op: &Operation, held: Held, operands: &[Reg]) -> Option<Reg> {
        let types = Vec::from_iter(operands.iter().map(|it| it.held));
        let reg = self.given(self.syntax.spell(op, held, &types)?, held, operands);
        self.list[reg.step].op = Some(op.clone());
        Some(reg)
    }

    /// The operation by any means: an idiom, the language's own word, other operations, or its lanes.
    pub(crate) fn make(&mut self, op: Operation, held: Held, operands: &[Reg]) -> Option<Reg> {
        let is_narrow = |it: Held| it != it.container();
        let are_scalars = !held.is_vector() && operands.iter().all(|it| !it.held.is_vector());
        if are_scalars && (is_narrow(held) || operands.iter().any(|it| is_narrow(it.held))) {
            return self.promote(&op, held, operands).or_else(|| self.expand(&op, held, operands));
        }
        (self.idiom(&op, held, operands))
            .or_else(|| self.native(&op, held, operands))
            .or_else(|| self.expand(&op, held, operands))
            .or_else(|| self.by_lanes(&op, held, operands))
    }

    /// An operation whose result has the type of its first operand.
    pub(crate) fn apply(&mut self, op: Operation, operands: &[Reg]) -> Option<Reg> {
        self.make(op, operands[0].held, operands)
    }

    /// The operation that made a register, with its operands.
    pub(crate) fn origin(&self, reg: Reg) -> Option<(&Operation, &[Reg])> {
        let step = &self.list[reg.step];
        Some((step.op.as_ref()?, &step.operands))
    }

    /// The value of all lanes of a constant that has but one.
    pub(crate) fn uniform(&self, reg: Reg) -> Option<u128> {
        let bits = match self.origin(reg)? {
            (Operation::Constant(lanes), _) => uniform(lanes),
            // Some languages make a constant mask of integers.
            (Operation::ToMask | Operation::CastMask, &[lanes]) => self.uniform(lanes),
            _ => None,
        };
        bits.map(|bits| bits & reg.held.lane().element.all_ones())
    }

    pub(crate) fn constant(&mut self, held: Held, lane: impl Fn(usize) -> u128) -> Option<Reg> {
        let ones = held.lane().element.all_ones();
        let lanes = (0..held.lanes).map(|at| lane(at) & ones).collect();
        Some(self.make(Operation::Constant(lanes), held.container(), &[])?.taken_as(held))
    }

    pub(crate) fn splat(&mut self, held: Held, bits: u128) -> Option<Reg> {
        self.constant(held, |_| bits)
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: Reg, right: Reg) -> Option<Reg> {
        self.apply(Operation::Binary(op), &[left, right])
    }

    /// The same with a constant.
    pub(crate) fn binary_by(&mut self, op: BinaryOp, left: Reg, right: u128) -> Option<Reg> {
        let right = self.splat(left.held, right)?;
        self.binary(op, left, right)
    }

    pub(crate) fn not(&mut self, value: Reg) -> Option<Reg> {
        self.apply(Operation::Not, &[value])
    }

    pub(crate) fn compare(&mut self, by: Predicate, left: Reg, right: Reg) -> Option<Reg> {
        self.make(Operation::Compare(by), left.held.mask(), &[left, right])
    }

    /// The same with a constant.
    pub(crate) fn compare_to(&mut self, by: Predicate, left: Reg, right: u128) -> Option<Reg> {
        let right = self.splat(left.held, right)?;
        self.compare(by, left, right)
    }

    /// A float operation that is no conversion.
    pub(crate) fn float(&mut self, op: FloatOp, operands: &[Reg]) -> Option<Reg> {
        let held = if op.is_comparison() { operands[0].held.mask() } else { operands[0].held };
        self.make(Operation::Float(op), held, operands)
    }

    pub(crate) fn bitcast(&mut self, value: Reg, held: Held) -> Option<Reg> {
        if value.held == held { Some(value) } else { self.make(Operation::Bitcast, held, &[value]) }
    }

    pub(crate) fn extract(&mut self, vector: Reg, lane: usize) -> Option<Reg> {
        self.make(Operation::Extract(lane), vector.held.lane(), &[vector])
    }

    /// How often each step's value is used, given how often a step's code names an operand. A step that
    /// is dead has none, and a root has one more.
    pub(crate) fn uses(
        &self,
        roots: &[Reg],
        mentions: impl Fn(&S::Code, usize) -> usize,
    ) -> Vec<usize> {
        let mut uses = vec![0; self.list.len()];
        roots.iter().for_each(|root| uses[root.step] += 1);
        for (at, step) in self.list.iter().enumerate().rev() {
            if uses[at] > 0 {
                for (position, operand) in step.operands.iter().enumerate() {
                    uses[operand.step] += mentions(&step.code, position);
                }
            }
        }
        uses
    }
}
