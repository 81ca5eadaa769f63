//! The operations that work on each lane alone, and the reductions that repeat one of them.

use std::ops::Range;

use laneproof_ir::{CastOp, FloatOp, Intrinsic, Lane, Node, Op, Traits, Value};

use super::{Domain, Step, Stop, Stride, Walker};
use crate::float::{FloatKind, FloatScalar};
use crate::scalar::{Operation, Scalar, checked_by};

/// Where each operand of a node starts, and how far apart its lanes are. A scalar operand serves all
/// lanes, and one that is absent is zero.
struct LaneOperands<L> {
    places: [Option<(usize, usize)>; 3],
    absent: L,
}

impl<L> LaneOperands<L> {
    #[inline(always)]
    fn at<'a>(&'a self, lanes: &'a [L], lane: usize) -> [&'a L; 3] {
        let operand = |index: usize| {
            self.places[index].map_or(&self.absent, |(start, step)| &lanes[start + lane * step])
        };
        [operand(0), operand(1), operand(2)]
    }
}

impl<D: Domain> Walker<'_, D> {
    #[inline(always)]
    fn lane_operands(&self, node: &Node) -> LaneOperands<D::Lane> {
        let mut places = [None; 3];
        for (place, &operand) in places.iter_mut().zip(&node.operands) {
            let step = usize::from(self.frame.function[operand].ty.is_vector());
            *place = Some((self.frame.start(operand), step));
        }
        LaneOperands { places, absent: D::Lane::default() }
    }

    /// Computes each lane of `out` from the operands' lanes.
    #[inline(always)]
    fn each_lane(
        &mut self,
        node: &Node,
        out: Range<usize>,
        mut compute: impl FnMut([&D::Lane; 3]) -> Step<D::Lane>,
    ) -> Step {
        let operands = self.lane_operands(node);
        for (lane, at) in out.enumerate() {
            self.lanes[at] = compute(operands.at(self.lanes, lane))?;
        }
        Ok(())
    }

    /// The same for integer arithmetic. It is the interpreter's hottest loop, so it is compiled alone.
    #[inline(never)]
    fn integers(&mut self, domain: &mut D, node: &Node, op: Scalar, out: Range<usize>) -> Step {
        let (operands, are_same) =
            (self.lane_operands(node), node.operands.get(1) == node.operands.first());
        for (lane, at) in out.enumerate() {
            let operands = operands.at(self.lanes, lane);
            match D::plain_integer(op, operands) {
                Some(bits) => self.lanes[at] = domain.constant(Lane::Bits(bits), op.result_width()),
                None => self.lanes[at] = domain.integer(op, operands, are_same)?,
            }
        }
        Ok(())
    }

    pub(super) fn lane_wise(
        &mut self,
        domain: &mut D,
        value: Value,
        node: &Node,
        out: Range<usize>,
    ) -> Step {
        let (first, element) = (self.operand_type(node, 0), node.ty.element());
        let (from_width, width) =
            (self.interface.width(first.element()), self.interface.width(element));
        match (&node.op, node.op.intrinsic()) {
            (Op::Freeze, _) => self.each_lane(node, out, |[a, ..]| Ok(domain.freeze(*a, width))),
            (Op::Select, _) => {
                // A compiler may move lanes with a select that the function's attributes do not touch.
                let flags = if element.is_float() && domain.takes_worst_reading() {
                    node.flags | self.frame.slots.floats.flags
                } else {
                    node.flags
                };
                // A scalar condition is one use, whatever the number of lanes.
                let shared = (first.lanes() < out.len())
                    .then(|| domain.used(self.scalar(node, 0), 1))
                    .transpose()?;
                self.each_lane(node, out, |[own, a, b]| {
                    Ok(domain.select([shared.as_ref().unwrap_or(own), a, b], flags, element))
                })
            }
            (&Op::Address { stride }, _) => {
                let stride = Stride {
                    bytes: stride,
                    index_width: self.operand_type(node, 1).lane_bits(),
                    flags: node.flags,
                };
                self.each_lane(node, out, |[pointer, index, _]| {
                    domain.address(*pointer, *index, stride)
                })
            }
            (&Op::Compare(predicate), _) if first.holds_pointers() => {
                self.each_lane(node, out, |[a, b, _]| {
                    domain.compare_pointers(predicate, node.flags, [*a, *b])
                })
            }
            (_, Some(Intrinsic::PtrToInt | Intrinsic::IntToPtr)) => {
                let cast = if width < from_width { CastOp::Trunc } else { CastOp::ZExt };
                let resize = Scalar::new(Operation::Cast(cast), from_width, width);
                self.each_lane(node, out, |[a, b, c]| {
                    let bits = domain.cast_pointer(*a)?;
                    if width == from_width {
                        Ok(bits)
                    } else {
                        domain.integer(resize, [&bits, b, c], false)
                    }
                })
            }
            (_, Some(intrinsic)) if intrinsic.is(Traits::OVERFLOW) => {
                let (op, _) =
                    checked_by(intrinsic).expect("each row that reports overflow has an operation");
                let ops = [
                    Scalar::binary(op, width),
                    Scalar::new(Operation::Intrinsic(intrinsic), width, 1),
                ];
                let report = self.frame.start(Value::at(value.index() + 1));
                for (lane, (left, right)) in
                    self.operand(node, 0).zip(self.operand(node, 1)).enumerate()
                {
                    let [a, b] = [
                        domain.used(self.lanes[left], width)?,
                        domain.used(self.lanes[right], width)?,
                    ];
                    for (op, start) in ops.into_iter().zip([out.start, report]) {
                        self.lanes[start + lane] =
                            domain.integer(op, [&a, &b, &D::Lane::default()], false)?;
                    }
                }
                Ok(())
            }
            _ => match (
                FloatScalar::of(node, first.element(), self.frame.slots.floats),
                Scalar::of(node, from_width),
            ) {
                (Some(op), _) => {
                    self.each_lane(node, out, |operands| Ok(domain.float(op, operands)))
                }
                (_, Some(op)) => self.integers(domain, node, op, out),
                _ => Err(Stop::Undecided("an operation that has no meaning yet")),
            },
        }
    }

    /// A reduction of floats, in the order of the lanes. Its flags may allow any other.
    pub(super) fn reduce_floats(&mut self, domain: &mut D, node: &Node, op: FloatOp) -> D::Lane {
        let element = node.ty.element();
        let op = FloatScalar::new(
            FloatKind::Plain(op),
            [element; 2],
            node.flags,
            self.frame.slots.floats,
        );
        // Without a start, the first lane is taken twice, which changes no minimum or maximum.
        let lanes = &self.lanes[self.operand(node, node.operands.len() - 1)];
        lanes.iter().fold(self.scalar(node, 0), |total, lane| {
            domain.float(op, [&total, lane, &D::Lane::default()])
        })
    }

    /// An integer operation on a lane and a constant.
    pub(super) fn with_constant(
        domain: &mut D,
        op: Scalar,
        lane: D::Lane,
        constant: u128,
    ) -> Step<D::Lane> {
        let constant = domain.constant(Lane::Bits(constant), op.width());
        domain.integer(op, [&lane, &constant, &D::Lane::default()], false)
    }
}
