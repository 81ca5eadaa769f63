//! The `vp` operations: a lane is off if its mask is, or if it is past the explicit vector length.

use std::ops::Range;

use laneproof_ir::{Element, Flags, FloatOp, Intrinsic, Lane, Node, Op, Traits, Value};

use super::{Domain, Step, Stop, Trap, Walker};
use crate::float::{FloatKind, FloatScalar, format, reduced_by};
use crate::scalar::{Scalar, sign_bit, signed};

impl<D: Domain> Walker<'_, D> {
    /// The explicit vector length that is operand `place`.
    pub(super) fn length(
        &self,
        domain: &mut D,
        node: &Node,
        place: usize,
        lanes: usize,
    ) -> Step<usize> {
        let length = domain.size(self.scalar(node, place))?;
        if length > lanes as u128 { Err(Trap::Length.into()) } else { Ok(length as usize) }
    }

    /// Whether a lane of the mask that is operand `place` is on. LLVM does not say what undef or
    /// poison does there.
    pub(super) fn is_on(
        &self,
        domain: &mut D,
        node: &Node,
        place: usize,
        lane: usize,
    ) -> Step<bool> {
        let mask = self.lanes[self.frame.start(node.operands[place]) + lane];
        domain.decide(mask).map_err(|stop| match stop {
            Stop::Undefined(_) => Stop::Undecided("a mask with an undef or poison lane"),
            other => other,
        })
    }

    /// Poisons the lanes of `out` that are off.
    fn switch_off(
        &mut self,
        domain: &mut D,
        out: Range<usize>,
        mask: Range<usize>,
        length: usize,
        element: Element,
    ) {
        let poison = domain.constant(Lane::Poison, self.interface.width(element));
        for (lane, (at, mask)) in out.zip(mask).enumerate() {
            let choice = [&self.lanes[mask], &self.lanes[at], &poison];
            self.lanes[at] =
                if lane < length { domain.select(choice, Flags::empty(), element) } else { poison };
        }
    }

    /// The `vp` form of `plain`.
    pub(super) fn predicated(
        &mut self,
        domain: &mut D,
        value: Value,
        node: &Node,
        plain: &Op,
    ) -> Step {
        let (out, mask) = (self.frame.span(value), node.operands.len() - 2);
        let length = self.length(domain, node, mask + 1, self.operand_type(node, mask).lanes())?;
        if !plain.is(Traits::LANES) {
            self.lanes[out.start] = self.reduce_below(domain, node, plain, length)?;
            return Ok(());
        }
        // A lane that is off cannot trap, so it divides by one.
        let divides = matches!(plain, Op::Binary(op) if op.divides());
        let divisor = if divides { self.operand(node, 1) } else { 0..0 };
        let saved = self.lanes[divisor.clone()].to_vec();
        for (lane, at) in divisor.clone().enumerate() {
            if lane >= length || !self.is_on(domain, node, mask, lane)? {
                self.lanes[at] = domain.constant(Lane::Bits(1), node.ty.lane_bits());
            }
        }
        let unmasked =
            Node::new(plain.clone(), node.ty, &node.operands[..mask]).with_flags(node.flags);
        let decoder = self.frame.slots.decoder([self.frame.function, self.program.function]);
        self.execute_as(domain, &decoder.instruction(value, &unmasked), &unmasked)?;
        self.lanes[divisor].copy_from_slice(&saved);
        self.switch_off(domain, out, self.operand(node, mask), length, node.ty.element());
        Ok(())
    }

    /// The start, combined with each lane that is on.
    fn reduce_below(
        &mut self,
        domain: &mut D,
        node: &Node,
        plain: &Op,
        length: usize,
    ) -> Step<D::Lane> {
        let mut lanes = vec![self.scalar(node, 0)];
        for (lane, at) in self.operand(node, 1).enumerate().take(length) {
            lanes.extend(self.is_on(domain, node, 2, lane)?.then_some(self.lanes[at]));
        }
        let (element, absent) = (node.ty.element(), D::Lane::default());
        let op = match (plain, plain.intrinsic().and_then(reduced_by)) {
            (_, Some(op)) => op,
            (&Op::Reduce(op), _) => {
                let op = Scalar::binary(op, element.bits());
                return lanes[1..].iter().try_fold(lanes[0], |total, lane| {
                    domain.integer(op, [&total, lane, &absent], false)
                });
            }
            _ => return Err(Stop::Undecided("an operation that has no meaning yet")),
        };
        // A lane that is off may count as a neutral value, which can change a NaN.
        if domain.takes_worst_reading() {
            let one = laneproof_float::Float::from_integer(format(element), false, 1).bits();
            lanes.push(match op {
                FloatOp::Add => {
                    domain.constant(Lane::Bits(sign_bit(element.bits())), element.bits())
                }
                FloatOp::Mul => domain.constant(Lane::Bits(one.into()), element.bits()),
                _ => lanes[0],
            });
        }
        let op = FloatScalar::new(
            FloatKind::Plain(op),
            [element; 2],
            node.flags,
            self.frame.slots.floats,
        );
        Ok(lanes[1..]
            .iter()
            .fold(lanes[0], |total, lane| domain.float(op, [&total, lane, &absent], false)))
    }

    /// `vp.select`, or `vp.merge`, which has its last arm past the length.
    pub(super) fn select_below(
        &mut self,
        domain: &mut D,
        node: &Node,
        intrinsic: Intrinsic,
        out: Range<usize>,
    ) -> Step {
        let (length, element) = (self.length(domain, node, 3, out.len())?, node.ty.element());
        let past = if intrinsic == Intrinsic::VpMerge { Lane::Bits(0) } else { Lane::Poison };
        let past = domain.constant(past, 1);
        let starts = [0, 1, 2].map(|place| self.frame.start(node.operands[place]));
        for (lane, at) in out.enumerate() {
            let [condition, if_true, if_false] = starts.map(|start| &self.lanes[start + lane]);
            let condition = if lane < length { condition } else { &past };
            self.lanes[at] = domain.select([condition, if_true, if_false], node.flags, element);
        }
        Ok(())
    }

    /// `vp.reverse` or `vp.splice`, which see only the lanes before the length.
    pub(super) fn route_below(
        &mut self,
        domain: &mut D,
        node: &Node,
        intrinsic: Intrinsic,
        out: Range<usize>,
    ) -> Step {
        let (first, last) = (self.operand(node, 0), node.operands.len() - 1);
        let length = self.length(domain, node, last, out.len())?;
        let (sources, mask) = if intrinsic == Intrinsic::VpReverse {
            (Vec::from_iter(first.take(length).rev()), 1)
        } else {
            let (own, offset) =
                (self.length(domain, node, 4, out.len())?, signed(self.immediate(node, 2), 32));
            let start = if offset < 0 { own as i128 + offset } else { offset };
            if !(0..own as i128).contains(&start) {
                return Err(Trap::Length.into());
            }
            (
                first
                    .take(own)
                    .chain(self.operand(node, 1))
                    .skip(start as usize)
                    .take(length)
                    .collect(),
                3,
            )
        };
        out.clone().zip(sources).for_each(|(at, from)| self.lanes[at] = self.lanes[from]);
        self.switch_off(domain, out, self.operand(node, mask), length, node.ty.element());
        Ok(())
    }

    /// `get.vector.length`. A machine may share the lanes out evenly over the iterations that are
    /// left, and a replacement here does so for the last two if the count is odd.
    pub(super) fn vector_length(&mut self, domain: &mut D, node: &Node) -> Step<D::Lane> {
        let (count, most) = (domain.size(self.scalar(node, 0))?, self.immediate(node, 1));
        let (greatest, iterations) = (count.min(most), count.div_ceil(most).max(1));
        let least = count.div_ceil(iterations);
        if least != greatest && domain.takes_worst_reading() {
            return Err(Stop::Undecided("a vector length that the machine chooses"));
        }
        let length = if iterations == 2 && count % 2 == 1 { least } else { greatest };
        Ok(domain.constant(Lane::Bits(length), 32))
    }
}
