//! One node: its attributes, and which part of the walker runs it.

use laneproof_ir::{Attributes, Intrinsic, Node, Op, Traits, Type, Value};

use super::{Domain, Step, Walker};
use crate::program::restricts;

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
    pub(super) fn step_with_promises(&mut self, domain: &mut D, value: Value, node: &Node) -> Step {
        let Some(attributes) = node.attributes.as_deref() else {
            return self.step(domain, value, node);
        };
        let mut saved = Vec::new();
        for (&operand, promises) in
            node.operands.iter().zip(&attributes.operands).filter(|(_, it)| restricts(it))
        {
            let span = self.frame.span(operand);
            saved.push((span.clone(), self.lanes[span].to_vec()));
            self.promise(domain, operand, promises)?;
        }
        self.step(domain, value, node)?;
        saved.into_iter().rev().for_each(|(span, lanes)| self.lanes[span].copy_from_slice(&lanes));
        // What an alloca promises is its size.
        match node.op.intrinsic() {
            Some(Intrinsic::Alloca) => Ok(()),
            _ => self.promise(domain, value, &attributes.result),
        }
    }

    #[inline]
    pub(super) fn step(&mut self, domain: &mut D, value: Value, node: &Node) -> Step {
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
            Op::Load(access) => self.load(domain, node, *access, out)?,
            Op::Store(access) => self.store(domain, node, *access)?,
            // A member is computed with its call.
            Op::Member => {}
            Op::Predicated(plain) => self.predicated(domain, value, node, plain)?,
            &Op::Intrinsic(intrinsic) if !intrinsic.is(Traits::LANES) => {
                self.intrinsic(domain, value, node, intrinsic)?
            }
            _ => self.lane_wise(domain, value, node, out)?,
        }
        Ok(())
    }
}
