//! The interpreter, which is the definition: a node at a time, a lane at a time.
//!
//! Undef and freeze make a function nondeterministic, and a finding must not depend on a guess. So
//! a source is run over [every choice](Choices::Every) at once, erring towards more behaviours, and a
//! target under [one choice](Choices::One), which gives a behaviour that it really has.

mod cell;
mod lanes;
mod plain;

use std::ops::Range;

use laneproof_ir::{
    Access, Attributes, BinaryOp, CallAttributes, CastOp, Lane, Mask, Node, Op, TargetIntrinsic,
    Type, Value,
};

pub(crate) use self::cell::{Cell, regroup};
pub(crate) use self::lanes::Lanes;
pub use self::plain::{EvalError, Evaluation, evaluate, evaluate_lane};
use crate::known::Known;
use crate::layout::{Program, restricts};
use crate::movement::{Lookup, pack_limits, packed_lane};
use crate::scalar::{Operation, Scalar};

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
                let grains = memory(program, node.operands[1], *access, operand_type(0))?;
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
        let starts =
            [0, 1, 2].map(|index| node.operands.get(index).map(|&it| program.slots.start(it)));
        if let Some(op) = Scalar::of(node, first.lane_bits()) {
            let cancels = starts[0] == starts[1] && Lanes::cancels(op);
            for lane in 0..out.len() {
                let mut operands =
                    starts.map(|start| start.map_or(&ZERO, |start| &self.cells[start + lane]));
                if cancels && !operands[0].poison && !operands[0].undef && !operands[0].opaque {
                    operands = [&ZERO; 3];
                }
                self.cells[out.start + lane] = self.lanes.arithmetic(op, operands)?;
            }
            return Ok(());
        }
        let mut condition = ZERO;
        for lane in 0..out.len() {
            let at = |index: usize| starts[index].map_or(ZERO, |start| self.cells[start + lane]);
            let operands = if node.op == Op::Select {
                // A scalar condition is one use, whatever the number of lanes.
                if lane < first.lanes() {
                    condition = self.lanes.used(at(0), 1);
                }
                [condition, at(1), at(2)]
            } else {
                [at(0), at(1), at(2)]
            };
            self.cells[out.start + lane] = self.lanes.other(node, operands);
        }
        Ok(())
    }

    fn shuffle(
        &mut self,
        mask: &Mask,
        first: usize,
        second: usize,
        unchosen: Cell,
        out: Range<usize>,
    ) {
        let length = mask.source_lanes();
        for (at, pick) in out.zip(mask.picks()) {
            self.cells[at] = match pick.index() {
                Some(index) if index < length => self.cells[first + index],
                Some(index) => self.cells[second + index - length],
                None => unchosen,
            };
        }
    }

    /// The index of an insert or extract; poison if it can be past the end.
    fn lane_index(&mut self, program: Program<'_>, index: Value, length: usize) -> Cell {
        let cell = self.cells[program.slots.start(index)];
        if self.lanes.is_single() && cell.opaque {
            return cell;
        }
        let greatest = self
            .lanes
            .listed(&cell)
            .and_then(|list| list.last().copied())
            .unwrap_or(cell.known.max());
        if greatest >= length as u128 || program.is_literal_undef(index) {
            return Cell::POISON;
        }
        self.lanes.used(cell, program.function[index].ty.lane_bits())
    }

    fn insert(
        &mut self,
        vector: Range<usize>,
        element: Cell,
        index: Cell,
        width: u32,
        out: Range<usize>,
    ) {
        if index.poison {
            return self.cells[out].fill(Cell::POISON);
        }
        self.cells.copy_within(vector, out.start);
        if index.known.unknown == 0 {
            self.cells[out.start + index.known.bits as usize] = element;
            return;
        }
        for (lane, cell) in self.cells[out].iter_mut().enumerate() {
            if self.lanes.is_single() || self.lanes.admits(&index, lane as u128) {
                *cell = self.lanes.one_of(&index, &[*cell, element], width);
            }
        }
    }

    /// The entry that `selector` picks from a table whose entries `place` locates.
    fn look_up(
        &mut self,
        selector: Cell,
        entries: usize,
        place: impl Fn(usize) -> usize,
        past_end: Cell,
        width: u32,
    ) -> Cell {
        match selector.known {
            _ if selector.poison => Cell::POISON,
            Known { bits, unknown: 0 } if bits < entries as u128 => {
                self.cells[place(bits as usize)]
            }
            Known { unknown: 0, .. } => past_end,
            _ => {
                let reachable =
                    (0..entries).filter(|&entry| self.lanes.admits(&selector, entry as u128));
                let mut cells: Vec<Cell> =
                    reachable.map(|entry| self.cells[place(entry)]).collect();
                cells.extend((selector.known.max() >= entries as u128).then_some(past_end));
                self.lanes.one_of(&selector, &cells, width)
            }
        }
    }

    fn intrinsic(
        &mut self,
        program: Program<'_>,
        node: &Node,
        intrinsic: &TargetIntrinsic,
        out: Range<usize>,
    ) -> Result<(), Trap> {
        let width = node.ty.lane_bits();
        let place =
            |(operand, lane): (usize, usize)| program.slots.start(node.operands[operand]) + lane;
        let lookup = Lookup::of(intrinsic);
        for (lane, at) in out.enumerate() {
            self.cells[at] = if let Some(lookup) = lookup {
                let index = self.cells[place((lookup.index_operand, lane))];
                let index = self.lanes.used(index, width);
                let shifted =
                    self.with_constant(BinaryOp::LShr, width, index, lookup.shift.into())?;
                let selector = self.with_constant(BinaryOp::And, width, shifted, lookup.mask)?;
                let past_end = lookup
                    .fallback_operand
                    .map_or(ZERO, |operand| self.cells[place((operand, lane))]);
                self.look_up(
                    selector,
                    lookup.entries,
                    |entry| place(lookup.entry(lane, entry)),
                    past_end,
                    width,
                )
            } else {
                let (least, greatest) = pack_limits(intrinsic);
                let wide = self.cells[place(packed_lane(intrinsic, lane))];
                let wide = self.with_constant(BinaryOp::SMax, 2 * width, wide, least)?;
                let wide = self.with_constant(BinaryOp::SMin, 2 * width, wide, greatest)?;
                let truncate = Scalar::new(Operation::Cast(CastOp::Trunc), 2 * width, width);
                self.lanes.arithmetic(truncate, [&wide, &ZERO, &ZERO])?
            };
        }
        Ok(())
    }

    fn with_constant(
        &mut self,
        op: BinaryOp,
        width: u32,
        cell: Cell,
        constant: u128,
    ) -> Result<Cell, Trap> {
        self.lanes.arithmetic(Scalar::binary(op, width), [&cell, &Cell::defined(constant), &ZERO])
    }

    fn load(
        &mut self,
        program: Program<'_>,
        node: &Node,
        access: Access,
        out: Range<usize>,
    ) -> Result<(), Trap> {
        let grains = memory(program, node.operands[0], access, node.ty)?;
        let width = node.ty.lane_bits();
        // A type with spare bits can only be read back from a store of such a type, which leaves
        // them unspecified, or from a buffer that has them zero.
        let is_padding = |cell: &Cell| {
            !cell.poison && cell.known.bits == 0 && (cell.undef || cell.known.unknown == 0)
        };
        if self.cells[program.spare(grains.clone(), node.ty)].iter().all(is_padding) {
            self.regroup(program, grains, program.interface.grain, out, width);
        } else {
            self.cells[out].fill(if self.lanes.is_single() {
                Cell::opaque(width)
            } else {
                Cell::POISON
            });
        }
        Ok(())
    }

    fn regroup(
        &mut self,
        program: Program<'_>,
        from: Range<usize>,
        from_width: u32,
        to: Range<usize>,
        to_width: u32,
    ) {
        let [from, to] = self
            .cells
            .get_disjoint_mut([from, to])
            .expect("values do not share storage while alive");
        regroup(from, from_width, to, to_width, program.function.byte_order);
    }
}

fn memory(
    program: Program<'_>,
    pointer: Value,
    access: Access,
    ty: Type,
) -> Result<Range<usize>, Trap> {
    program.memory(pointer, access, ty).ok_or(Trap::Access)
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
