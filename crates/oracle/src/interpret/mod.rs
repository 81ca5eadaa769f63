//! The interpreter, which is the definition: a node at a time, a lane at a time.
//!
//! Undef and freeze make a function nondeterministic, and a finding must not depend on a guess. So
//! a source is run over [every choice](Choices::Every) at once, erring towards more behaviours, and a
//! target under [one choice](Choices::One), which gives a behaviour that it really has.

mod cell;
mod lanes;
mod moves;
mod plain;

use std::ops::Range;

use laneproof_ir::{Attributes, CallAttributes, Lane, Node, Op, Type, Value};

pub(crate) use self::cell::{Cell, regroup};
pub(crate) use self::lanes::Lanes;
pub use self::plain::{EvalError, Evaluation, evaluate, evaluate_lane};
use crate::layout::{Program, restricts};
use crate::scalar::Scalar;

/// How a run settles undef and freeze.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Choices {
    /// Covers every choice that [`Lanes::pins`] leaves. Poison and traps then mean "may".
    Every,
    /// Covers every undef, and freezes to the least value.
    LeastFrozen,
    /// Draws each choice from this seed; seed 0 always chooses zero.
    One(u64),
}

/// A cause of undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trap {
    Division,
    NotDefined,
    Access,
}

impl Trap {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Division => "a division by zero, undef or poison, or one that overflows",
            Self::NotDefined => "undef or poison where noundef is promised",
            Self::Access => "an access that is misaligned or outside its buffer",
        }
    }
}

const ZERO: Cell = Cell::defined(0);

/// Runs functions, keeping its memory from run to run.
#[derive(Default)]
pub(crate) struct Machine {
    cells: Vec<Cell>,
    pub(crate) lanes: Lanes,
    /// The lanes that the last run gave out, as `Interface::outputs` orders them.
    pub(crate) outputs: Vec<Cell>,
}

impl Machine {
    pub(crate) fn run(
        &mut self,
        program: Program<'_>,
        inputs: &[Lane],
        choices: Choices,
    ) -> Result<(), Trap> {
        let function = program.function;
        if self.cells.len() < program.slots.size {
            self.cells.resize(program.slots.size, ZERO);
        }
        self.outputs.clear();
        self.lanes.start(choices);
        for (value, node) in function.values() {
            match (&node.op, node.attributes.as_deref()) {
                (Op::Param(promises), _) => self.take_in(program, value, promises, inputs)?,
                (Op::Call(_), attributes) => {
                    for (index, &argument) in node.operands.iter().enumerate() {
                        self.give_out(
                            program,
                            argument,
                            attributes.and_then(|it| it.operands.get(index)),
                        )?;
                    }
                }
                (_, Some(attributes)) => {
                    self.step_with_promises(program, value, node, attributes)?
                }
                (_, None) => self.step(program, value, node)?,
            }
        }
        for &result in &function.results {
            self.give_out(program, result, Some(&function.result_attributes))?;
        }
        program.buffers().for_each(|buffer| self.outputs.extend_from_slice(&self.cells[buffer]));
        Ok(())
    }

    /// The least that a lane held in the last run, unless its storage has been reused.
    pub(crate) fn least_value(&self, program: Program<'_>, value: Value, lane: usize) -> u128 {
        self.cells[program.slots.start(value) + lane].known.bits
    }

    fn take_in(
        &mut self,
        program: Program<'_>,
        param: Value,
        promises: &Attributes,
        inputs: &[Lane],
    ) -> Result<(), Trap> {
        let input = program.interface.inputs[param.index()];
        let width = input.element().bits();
        let given = inputs[input.span()].iter().map(|&lane| Cell::of(lane, width));
        let cells = &mut self.cells[program.slots.start(param)..];
        if input.is_buffer() {
            let grains = program.interface.grains(input.lanes);
            let bytes: Vec<Cell> = given.collect();
            regroup(
                &bytes,
                8,
                &mut cells[..grains.lanes],
                grains.width,
                program.function.byte_order,
            );
            return Ok(());
        }
        cells.iter_mut().zip(given).for_each(|(cell, lane)| *cell = lane);
        promise(&mut self.lanes, &mut cells[..input.lanes], promises, input.ty)
    }

    /// Runs a node whose operands or result carry promises. Those on operands hold for this use alone.
    fn step_with_promises(
        &mut self,
        program: Program<'_>,
        value: Value,
        node: &Node,
        attributes: &CallAttributes,
    ) -> Result<(), Trap> {
        let mut saved = Vec::new();
        for (&operand, promises) in node.operands.iter().zip(&attributes.operands) {
            if restricts(promises) && program.function[operand].ty != Type::POINTER {
                let span = program.span(operand);
                saved.push((span.clone(), self.cells[span.clone()].to_vec()));
                promise(
                    &mut self.lanes,
                    &mut self.cells[span],
                    promises,
                    program.function[operand].ty,
                )?;
            }
        }
        self.step(program, value, node)?;
        saved.into_iter().rev().for_each(|(span, cells)| self.cells[span].copy_from_slice(&cells));
        promise(&mut self.lanes, &mut self.cells[program.span(value)], &attributes.result, node.ty)
    }

    fn give_out(
        &mut self,
        program: Program<'_>,
        value: Value,
        promises: Option<&Attributes>,
    ) -> Result<(), Trap> {
        let start = self.outputs.len();
        self.outputs.extend_from_slice(&self.cells[program.span(value)]);
        let ty = program.function[value].ty;
        promises.map_or(Ok(()), |it| promise(&mut self.lanes, &mut self.outputs[start..], it, ty))
    }

    fn step(&mut self, program: Program<'_>, value: Value, node: &Node) -> Result<(), Trap> {
        let out = program.span(value);
        let width = node.ty.lane_bits();
        let operand = |index: usize| program.span(node.operands[index]);
        let operand_type = |index: usize| program.function[node.operands[index]].ty;
        match &node.op {
            Op::Const(constant) => match constant.stored_lanes() {
                &[lane] => self.cells[out].fill(Cell::of(lane, width)),
                lanes => self.cells[out]
                    .iter_mut()
                    .zip(lanes)
                    .for_each(|(cell, &lane)| *cell = Cell::of(lane, width)),
            },
            Op::Shuffle(mask) => {
                let unchosen = if program.interface.undef_mask_lanes {
                    Cell::undef(width)
                } else {
                    Cell::POISON
                };
                self.shuffle(mask, operand(0).start, operand(1).start, unchosen, out);
            }
            Op::Insert => {
                let index = self.lane_index(program, node.operands[2], out.len());
                self.insert(operand(0), self.cells[operand(1).start], index, width, out);
            }
            Op::Extract => {
                let vector = operand(0);
                let index = self.lane_index(program, node.operands[1], vector.len());
                self.cells[out.start] = self.look_up(
                    index,
                    vector.len(),
                    |entry| vector.start + entry,
                    Cell::POISON,
                    width,
                );
            }
            Op::Bitcast => {
                self.regroup(program, operand(0), operand_type(0).lane_bits(), out, width)
            }
            Op::Reduce(op) => {
                let (op, vector) = (Scalar::binary(*op, width), operand(0));
                let mut total = self.cells[vector.start];
                for lane in &self.cells[vector][1..] {
                    total = self.lanes.arithmetic(op, [&total, lane, &ZERO])?;
                }
                self.cells[out.start] = total;
            }
            Op::Target(intrinsic) => self.intrinsic(program, node, intrinsic, out)?,
            Op::Load(access) => self.load(program, node, *access, out)?,
            Op::Store(access) => {
                let grains = program
                    .memory(node.operands[1], *access, operand_type(0))
                    .ok_or(Trap::Access)?;
                let grain = program.interface.grain;
                // Spare bits are left unspecified.
                self.cells[grains.clone()].fill(Cell::undef(grain));
                self.regroup(program, operand(0), operand_type(0).lane_bits(), grains, grain);
            }
            _ => self.lane_wise(program, node, out)?,
        }
        Ok(())
    }

    fn lane_wise(
        &mut self,
        program: Program<'_>,
        node: &Node,
        out: Range<usize>,
    ) -> Result<(), Trap> {
        let first = program.function[node.operands[0]].ty;
        // An operand that is absent reads the first one again, and is ignored.
        let starts = [0, 1, 2].map(|index| {
            program.slots.start(*node.operands.get(index).unwrap_or(&node.operands[0]))
        });
        if let Some(op) = Scalar::of(node, first.lane_bits()) {
            return self.arithmetic(op, starts, out);
        }
        if !matches!(node.op, Op::Select) {
            for lane in 0..out.len() {
                self.cells[out.start + lane] =
                    self.lanes.other(node, starts.map(|start| self.cells[start + lane]));
            }
            return Ok(());
        }
        let mut condition = ZERO;
        for (lane, at) in out.enumerate() {
            // A scalar condition is one use, whatever the number of lanes.
            if lane < first.lanes() {
                condition = self.lanes.used(self.cells[starts[0] + lane], 1);
            }
            let [if_true, if_false] = [starts[1] + lane, starts[2] + lane];
            if condition.is_defined() && node.flags.is_empty() {
                self.cells[at] =
                    self.cells[if condition.known.bits == 1 { if_true } else { if_false }];
            } else {
                self.cells[at] =
                    self.lanes.other(node, [condition, self.cells[if_true], self.cells[if_false]]);
            }
        }
        Ok(())
    }

    fn arithmetic(
        &mut self,
        op: Scalar,
        starts: [usize; 3],
        out: Range<usize>,
    ) -> Result<(), Trap> {
        let cancels = starts[0] == starts[1] && Lanes::cancels(op);
        let is_total = op.flags.is_empty() && !op.is_partial() && !op.divides();
        let arity = op.arity();
        for (lane, at) in out.enumerate() {
            let [a, b, c] = [
                &self.cells[starts[0] + lane],
                &self.cells[starts[1] + lane],
                &self.cells[starts[2] + lane],
            ];
            if a.is_defined() && b.is_defined() && c.is_defined() {
                let operands =
                    [a.known.bits, if arity > 1 { b.known.bits } else { 0 }, c.known.bits];
                if is_total || !(op.traps(operands) || op.is_poison(operands)) {
                    self.cells[at] = Cell::defined(op.value(operands));
                    continue;
                }
            }
            if (a.poison || b.poison || c.poison) && !op.divides() {
                self.cells[at] = Cell::POISON;
                continue;
            }
            let operands = match arity {
                _ if cancels && !a.poison && !a.undef && !a.opaque => [&ZERO; 3],
                1 => [a, &ZERO, &ZERO],
                2 => [a, b, &ZERO],
                _ => [a, b, c],
            };
            self.cells[at] = self.lanes.arithmetic(op, operands)?;
        }
        Ok(())
    }
}

fn promise(
    lanes: &mut Lanes,
    cells: &mut [Cell],
    promises: &Attributes,
    ty: Type,
) -> Result<(), Trap> {
    if restricts(promises) && ty != Type::VOID {
        for cell in cells {
            *cell = lanes.promised(*cell, promises, ty.element())?;
        }
    }
    Ok(())
}
