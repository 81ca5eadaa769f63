//! One node across the active lanes.

use laneproof_ir::{Access, Element, Lane, Node, Op, Type, Value};
use laneproof_oracle::EvalError;
use smallvec::SmallVec;

use super::arithmetic::{Computed, compute, freeze};
use super::cell::{Cause, Cell, Doubt, Seen, regroup, signed};
use super::float;
use super::machine::{Frame, Machine, Register, Store};
use super::memory::{advance, split};
use crate::{LaneSet, WarpError, unsupported};

/// A byte of memory takes about as much room as this many cells.
const CELLS_PER_BYTE: usize = 3;

impl<'p> Machine<'p> {
    pub(super) fn step(&mut self, frame: &mut Frame<'p>, value: Value) -> Result<(), WarpError> {
        let node = &frame.body[value];
        let mut result = match &node.op {
            // A later member of an aggregate, which the call before it has filled.
            Op::Call(name) if name.is_empty() => return Ok(()),
            Op::Call(name) => return self.call_node(frame, value, name),
            Op::Store(access) => return self.store(frame, node, *access),
            Op::Load(access) => self.load(frame, node, *access)?,
            Op::Const(constant) => {
                let origin = self.origin(Cause::Constant);
                let cells =
                    (0..node.ty.lanes()).map(|index| Cell::of(constant.lane(index), origin));
                self.spend(node.ty.lanes() * self.size.lanes())?;
                cells.collect::<Vec<_>>().repeat(self.size.lanes())
            }
            op if op.is_lane_wise() => {
                let from = frame.body[node.operands[0]].ty;
                if node.attributes.is_some() {
                    let operands = self.promised_operands(frame, node, node.op.name());
                    let bare = Node { attributes: None, ..node.clone() };
                    self.lane_wise(&bare, from, operands.iter(), &mut frame.active)?
                } else {
                    let operands = node.operands.iter().map(|it| &frame.registers[it.index()]);
                    self.lane_wise(node, from, operands, &mut frame.active)?
                }
            }
            _ => {
                let mut result = self.register(node.ty)?;
                self.spend(node.operands.len())?;
                for lane in frame.active.iter() {
                    let out = &mut result[lane * node.ty.lanes()..][..node.ty.lanes()];
                    self.within_thread(frame, node, lane, out)?;
                }
                result
            }
        };
        self.finish(node, &mut result, node.ty, frame.active);
        frame.registers[value.index()] = result;
        Ok(())
    }

    /// Applies what `node` promises of its result.
    fn finish(&mut self, node: &Node, result: &mut Register, ty: Type, active: LaneSet) {
        if !node.flags.is_empty() {
            result.iter_mut().for_each(|cell| *cell = float::flagged(*cell, node, self.place));
        }
        if let Some(attributes) = &node.attributes {
            let what = || match &node.op {
                Op::Call(name) => format!("the result of @{name}"),
                op => format!("the result of {}", op.name()),
            };
            self.promise(result, ty, &attributes.result, active, what);
        }
    }

    /// Runs a lane-wise node without attributes, whose first operand has type `from`. Lanes in which
    /// it is undefined behaviour stop.
    pub(super) fn lane_wise<'r>(
        &mut self,
        node: &Node,
        from: Type,
        operands: impl Iterator<Item = &'r Register>,
        active: &mut LaneSet,
    ) -> Result<Register, WarpError> {
        let (mut result, length) = (self.register(node.ty)?, node.ty.lanes());
        let operands: SmallVec<[_; 3]> = operands.collect();
        let (mut trapped, mut trap) = (LaneSet::default(), "");
        // Neighbouring lanes often have the same operands.
        let mut last: Option<([Cell; 3], Computed)> = None;
        for (lane, index) in
            active.iter().flat_map(|lane| (lane * length..).take(length).map(move |it| (lane, it)))
        {
            let mut cells = [Cell::ZERO; 3];
            for (cell, operand) in cells.iter_mut().zip(&operands) {
                // A select may have one condition for all elements.
                *cell = operand[if operand.len() == result.len() { index } else { lane }];
            }
            if matches!(node.op, Op::Freeze) {
                result[index] =
                    freeze(cells[0], from.lane_bits(), self.choices.u64(..), self.place);
                continue;
            }
            let computed = match last {
                Some((before, computed)) if before == cells => Ok(computed),
                _ => compute(node, from.element(), &cells[..operands.len()], self.place),
            };
            match computed {
                Ok(computed) => {
                    if computed.may_trap {
                        self.doubt(|| format!("{} might be undefined behaviour", node.op.name()));
                    }
                    (result[index], last) = (computed.cell, Some((cells, computed)));
                }
                Err(EvalError::UndefinedBehaviour(reason)) => {
                    trapped.insert(lane);
                    trap = reason;
                }
                Err(EvalError::Unsupported(reason)) => return unsupported(reason),
                Err(other) => return unsupported(other.to_string()),
            }
        }
        if !trapped.is_empty() {
            self.undefined_behaviour(trapped, &format!("there is {trap},"));
            active.0 &= !trapped.0;
        }
        Ok(result)
    }

    /// Runs a node that moves or combines the elements of one thread.
    fn within_thread(
        &mut self,
        frame: &Frame<'p>,
        node: &Node,
        lane: usize,
        out: &mut [Cell],
    ) -> Result<(), WarpError> {
        let operand = |index: usize| frame.elements(node.operands[index], lane);
        let operand_type = |index: usize| frame.body[node.operands[index]].ty;
        let poison = Cell::of(Lane::Poison, self.origin(Cause::Operation));
        // An undef index can be past the end.
        let position = |index: Cell, length: usize| match index.seen {
            Seen::Undef => None,
            _ => usize::try_from(index.some_bits()).ok().filter(|&it| it < length),
        };
        match &node.op {
            Op::Phi(blocks) => {
                let Some(edge) = blocks.iter().position(|&it| it == frame.came_from[lane]) else {
                    return unsupported(format!("a phi that lacks a predecessor, {}", self.here()));
                };
                self.defined(frame, node.operands[edge])?;
                out.copy_from_slice(operand(edge));
            }
            Op::Bitcast => {
                regroup(operand(0), operand_type(0).lane_bits(), out, node.ty.lane_bits())
            }
            Op::Shuffle(mask) => {
                out.fill(Cell::of(Lane::Poison, self.origin(Cause::Constant)));
                for (to, from) in mask.defined() {
                    out[to] = operand(from / mask.source_lanes())[from % mask.source_lanes()];
                }
            }
            Op::Extract => {
                let (vector, index) = (operand(0), operand(1)[0]);
                out[0] =
                    position(index, vector.len()).map_or(poison, |at| vector[at].picked_by(index));
            }
            Op::Insert => match position(operand(2)[0], out.len()) {
                Some(at) => {
                    out.copy_from_slice(operand(0));
                    out[at] = operand(1)[0];
                    out.iter_mut().for_each(|cell| *cell = cell.picked_by(operand(2)[0]));
                }
                None => out.fill(poison),
            },
            Op::Reduce(op) => {
                self.spend(operand(0).len())?;
                let step = Node::new(Op::Binary(*op), node.ty, &[Value::at(0); 2]);
                let combine = |total, &next| {
                    compute(&step, node.ty.element(), &[total, next], self.place).map(|it| it.cell)
                };
                let total = operand(0)[1..].iter().try_fold(operand(0)[0], combine);
                out[0] = total.or_else(|error| unsupported(error.to_string()))?;
            }
            &Op::Address { stride } => {
                let (base, index, width) =
                    (operand(0)[0], operand(1)[0], operand_type(1).lane_bits());
                let bytes = |index| i128::from(signed(index, width)) * i128::from(stride);
                let seen = match (base.seen.witnesses(64), index.seen.witnesses(width)) {
                    (Some(bases), Some(indices)) => {
                        let [first, second] =
                            [0, 1].map(|it| advance(bases[it], bytes(indices[it]) as i64));
                        Seen::either(first, second)
                    }
                    _ => Seen::Poison,
                };
                // The reader drops the flags that would say whether these are poison.
                let step = bytes(index.some_bits());
                let may_wrap = i32::try_from(step).is_err()
                    || (step < 0 && frame.callable.has_unsigned_addresses);
                let doubt = if may_wrap { Doubt::Poison } else { Doubt::None };
                out[0] = Cell { seen, ..Cell::ZERO }
                    .doubted_like(&[base, index])
                    .doubted(doubt, poison.origin);
            }
            op => return unsupported(op.name()),
        }
        Ok(())
    }

    fn call_node(
        &mut self,
        frame: &mut Frame<'p>,
        value: Value,
        name: &str,
    ) -> Result<(), WarpError> {
        let body = frame.body;
        let node = &body[value];
        let is_member = |node: &&Node| matches!(&node.op, Op::Call(name) if name.is_empty());
        let members = body.nodes[value.index() + 1..].iter().take_while(is_member);
        let results = [node].into_iter().chain(members).map(|node| node.ty);
        let results: Vec<_> = results.filter(|&ty| ty != Type::VOID).collect();
        let types: Vec<_> = node.operands.iter().map(|&operand| body[operand].ty).collect();
        Self::afford(types.iter().map(|ty| ty.lanes() * self.size.lanes()).sum())?;
        let arguments = self.promised_operands(frame, node, name);

        let registers = if let Some(callee) = self.program.callees.get(name) {
            let params = callee.routine.body.params().iter().map(|param| param.ty);
            let returned = callee.result_types();
            if !params.eq(types) || returned.is_some_and(|returned| returned != results) {
                return unsupported(format!("a call that does not fit the type of @{name}"));
            }
            let (returned, registers) = self.call(callee, arguments, frame.active)?;
            frame.active = returned;
            registers
        } else {
            self.intrinsic(name, &arguments, &types, &results, &mut frame.active)?
        };
        for (member, (mut register, ty)) in registers.into_iter().zip(results).enumerate() {
            self.finish(node, &mut register, ty, frame.active);
            frame.registers[value.index() + member] = register;
        }
        Ok(())
    }

    /// Each lane's address for an access of `ty`. Lanes without a valid one stop.
    fn addresses(
        &mut self,
        frame: &mut Frame<'p>,
        pointer: Value,
        access: Access,
        ty: Type,
    ) -> Result<Vec<(usize, u64)>, WarpError> {
        if ty.element() == Element::Pointer || !ty.bits().is_multiple_of(8) {
            return unsupported(format!("{ty} in memory"));
        }
        self.spend(ty.bytes() * self.size.lanes() * CELLS_PER_BYTE)?;
        let decided = self.decided(&frame.registers[pointer.index()], frame.active, "an address");
        let address = |lane| advance(frame.scalar(pointer, lane).some_bits(), access.offset.into());
        let aligned = decided.filter(|lane| split(address(lane)).1 % i64::from(access.align) == 0);
        if aligned != decided {
            self.undefined_behaviour(LaneSet(decided.0 & !aligned.0), "an access is misaligned");
        }
        let addresses = aligned.iter().map(|lane| (lane, address(lane))).collect();
        frame.active = aligned;
        Ok(addresses)
    }

    fn load(
        &mut self,
        frame: &mut Frame<'p>,
        node: &Node,
        access: Access,
    ) -> Result<Register, WarpError> {
        let (mut result, ty) = (self.register(node.ty)?, node.ty);
        let addresses = self.addresses(frame, node.operands[0], access, ty)?;
        let mut bytes = vec![Cell::ZERO; ty.bytes()];
        for (lane, address) in addresses {
            for (offset, byte) in (0..).zip(&mut bytes) {
                *byte = self.memory.load(lane, advance(address, offset));
            }
            regroup(&bytes, 8, &mut result[lane * ty.lanes()..][..ty.lanes()], ty.lane_bits());
        }
        Ok(result)
    }

    fn store(
        &mut self,
        frame: &mut Frame<'p>,
        node: &Node,
        access: Access,
    ) -> Result<(), WarpError> {
        let (value, ty) = (node.operands[0], frame.body[node.operands[0]].ty);
        let addresses = self.addresses(frame, node.operands[1], access, ty)?;
        let mut bytes = vec![Cell::ZERO; ty.bytes()];
        for &(lane, address) in &addresses {
            regroup(frame.elements(value, lane), ty.lane_bits(), &mut bytes, 8);
            for (offset, &byte) in (0..).zip(&bytes) {
                self.memory.store(lane, advance(address, offset), byte);
            }
        }
        self.stores.push(Store { ty, values: frame.registers[value.index()].clone(), addresses });
        Ok(())
    }
}
