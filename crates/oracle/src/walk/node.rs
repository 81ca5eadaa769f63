//! One instruction: its attributes, and which part of the walker runs it.

use laneproof_ir::{
    AtomicOrdering, Attributes, Flags, FunctionFlags, Intrinsic, Lane, Node, Op, Traits, Type,
    Value,
};

use super::{Domain, Step, Trap, Walker};
use crate::places::Places;
use crate::program::{Action, Instruction, restricts};

impl<D: Domain> Walker<'_, D> {
    #[inline]
    pub(super) fn promise(&mut self, domain: &mut D, value: Value, promises: &Attributes) -> Step {
        let ty = self.frame.function[value].ty;
        if restricts(promises) && ty != Type::VOID {
            for lane in &mut self.lanes[self.frame.span(value)] {
                *lane = domain.promised(*lane, promises, ty.element())?;
            }
        }
        Ok(())
    }

    /// Runs a node whose operands or result carry promises. Those on operands hold for this use alone.
    pub(super) fn execute_with_promises(
        &mut self,
        domain: &mut D,
        instruction: &Instruction,
        node: &Node,
    ) -> Step {
        let Some(attributes) = node.attributes.as_deref() else {
            return self.execute_as(domain, instruction, node);
        };
        if node.site().flags.contains(FunctionFlags::NORETURN) {
            return Err(Trap::Attribute.into());
        } else if attributes.ordering > Some(AtomicOrdering::Monotonic)
            && self.is_promised(FunctionFlags::NOSYNC)
        {
            return Err(Trap::Synchronizes.into());
        }
        let (mut saved, mut is_entered) = (Vec::new(), false);
        if node.op.is_call_like() || !attributes.operands.is_empty() {
            let mut arguments = Vec::new();
            self.arguments(domain, node, &mut arguments)?;
            is_entered = self.enter_site(domain, node, &mut arguments)?;
            let mut arguments = &arguments[..];
            for (index, &operand) in node.operands.iter().enumerate() {
                let span = self.frame.span(operand);
                let lanes = arguments.split_off(..span.len()).unwrap_or_default();
                if is_entered || attributes.operands.get(index).is_some_and(restricts) {
                    saved.push((span.clone(), self.lanes[span.clone()].to_vec()));
                    self.lanes[span].copy_from_slice(lanes);
                }
            }
        }
        self.execute_as(domain, instruction, node)?;
        if is_entered {
            domain.leave(&[])?;
        }
        saved.into_iter().rev().for_each(|(span, lanes)| self.lanes[span].copy_from_slice(&lanes));
        // What an alloca promises is its size.
        match node.op.intrinsic() {
            Some(Intrinsic::Alloca) => Ok(()),
            None if matches!(node.op, Op::Load(_))
                && self.interface.release.has_strict_metadata()
                && domain.takes_worst_reading()
                && restricts(&attributes.result) =>
            {
                let mut strict = attributes.result.clone();
                strict.noundef = true;
                self.promise(domain, instruction.value, &strict)
            }
            _ => self.promise(domain, instruction.value, &attributes.result),
        }
    }

    /// Runs an instruction that needs no care.
    #[inline(always)]
    pub(super) fn execute(&mut self, domain: &mut D, instruction: &Instruction) -> Step {
        let (places, lanes) = (&instruction.places, &mut self.lanes[self.frame.base..]);
        match &instruction.action {
            &Action::Splat(bits, width) => {
                lanes[places.result()].fill(domain.constant(Lane::Bits(bits.into()), width.into()))
            }
            Action::Integer(integer) if domain.integers(integer, places, lanes) => {}
            Action::Integer(integer) => Self::each_integer(domain, integer, places, lanes)?,
            Action::Float(op, are_same) => {
                Self::each_float(domain, (*op, *are_same), places, lanes)?
            }
            &Action::Select(element) => {
                places.each(lanes, |it| Step::Ok(domain.select(it, Flags::empty(), element)))?
            }
            &Action::Address(stride) => Self::each_address(domain, stride, places, lanes)?,
            Action::Load(transfer) => {
                let pointer = lanes[places.starts[0] as usize];
                if !domain.load_whole(transfer, pointer, &mut lanes[places.result()])? {
                    self.load_grains(
                        domain,
                        transfer.at(pointer),
                        self.frame.span(instruction.value),
                    )?
                }
            }
            Action::Store(transfer) => {
                let (pointer, stored) = (lanes[places.starts[1] as usize], places.operand(0));
                if !domain.store_whole(transfer, pointer, &lanes[stored.clone()])? {
                    let stored = self.frame.base + stored.start..self.frame.base + stored.end;
                    self.store_grains(domain, transfer.at(pointer), stored)?
                }
            }
            Action::Other => {
                self.step(
                    domain,
                    instruction.value,
                    &self.frame.function[instruction.value],
                    places,
                )?;
                domain.tidy(self.lanes)
            }
        }
        Ok(())
    }

    /// Runs an instruction that was decoded from `node`, which need not be the function's.
    #[inline(never)]
    pub(super) fn execute_as(
        &mut self,
        domain: &mut D,
        instruction: &Instruction,
        node: &Node,
    ) -> Step {
        match instruction.action {
            Action::Other => self.step(domain, instruction.value, node, &instruction.places),
            _ => self.execute(domain, instruction),
        }
    }

    /// Runs a node that has no [`Action`] of its own.
    #[inline(never)]
    fn step(&mut self, domain: &mut D, value: Value, node: &Node, places: &Places) -> Step {
        let (out, width) = (self.frame.span(value), self.interface.width(node.ty.element()));
        match &node.op {
            Op::Const(constant) => match (constant.stored_lanes(), constant.as_address()) {
                (_, Some((name, offset))) => self.lanes[out.start] = domain.global(name, offset)?,
                (&[lane], _) => self.lanes[out].fill(domain.constant(lane, width)),
                (lanes, _) => self.lanes[out]
                    .iter_mut()
                    .zip(lanes)
                    .for_each(|(to, &lane)| *to = domain.constant(lane, width)),
            },
            Op::Shuffle(mask) => self.shuffle(domain, node, mask, out),
            Op::Insert => self.insert(domain, node, out)?,
            Op::Extract => self.extract(domain, node, out.start)?,
            Op::Bitcast => {
                let (from, from_width) =
                    (self.operand(node, 0), self.operand_type(node, 0).lane_bits());
                let [from, to] = self
                    .lanes
                    .get_disjoint_mut([from, out])
                    .expect("values do not share storage while alive");
                domain.regroup(from, from_width, to, width);
            }
            Op::Reduce(op) => {
                self.lanes[out.start] =
                    domain.reduce(*op, width, &self.lanes[self.operand(node, 0)])?
            }
            Op::Target(intrinsic) => self.target_intrinsic(domain, node, intrinsic, out)?,
            Op::Predicated(plain) => self.predicated(domain, value, node, plain)?,
            &Op::Intrinsic(intrinsic) if !intrinsic.is(Traits::LANES) => {
                self.intrinsic(domain, value, node, intrinsic)?
            }
            _ => self.lane_wise(domain, value, node, places)?,
        }
        Ok(())
    }
}
