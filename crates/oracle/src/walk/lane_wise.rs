//! The operations that work on each lane alone, and the reductions that repeat one of them.

use laneproof_ir::{CastOp, FloatOp, Intrinsic, Lane, Node, Op, Traits, Value};

use super::fixed_point::FixedPoint;
use super::{Domain, Step, Stop, Walker};
use crate::float::{FloatKind, FloatScalar};
use crate::places::Places;
use crate::program::{Integer, Stride};
use crate::scalar::{Operation, Scalar, checked_by};

impl<D: Domain> Walker<'_, D> {
    #[inline(never)]
    pub(super) fn each_integer(
        domain: &mut D,
        integer: &Integer,
        places: &Places,
        lanes: &mut [D::Lane],
    ) -> Step {
        places.each(lanes, |operands| domain.integer(integer.op, operands, integer.are_same))
    }

    #[inline(never)]
    pub(super) fn each_float(
        domain: &mut D,
        (op, are_same): (FloatScalar, bool),
        places: &Places,
        lanes: &mut [D::Lane],
    ) -> Step {
        places.each(lanes, |operands| Ok(domain.float(op, operands, are_same)))
    }

    #[inline(always)]
    pub(super) fn each_address(
        domain: &mut D,
        stride: Stride,
        places: &Places,
        lanes: &mut [D::Lane],
    ) -> Step {
        if places.count > 1 {
            return places
                .each(lanes, |[pointer, index, _]| domain.address(*pointer, *index, stride));
        }
        let [pointer, index, _] = places.starts;
        lanes[places.out as usize] =
            domain.address(lanes[pointer as usize], lanes[index as usize], stride)?;
        Ok(())
    }

    #[inline(always)]
    fn each_lane(
        &mut self,
        places: &Places,
        compute: impl FnMut([&D::Lane; 3]) -> Step<D::Lane>,
    ) -> Step {
        places.each(&mut self.lanes[self.frame.base..], compute)
    }

    pub(super) fn lane_wise(
        &mut self,
        domain: &mut D,
        value: Value,
        node: &Node,
        places: &Places,
    ) -> Step {
        let (first, element) = (self.operand_type(node, 0), node.ty.element());
        let (from_width, width) =
            (self.interface.width(first.element()), self.interface.width(element));
        match (&node.op, node.op.intrinsic()) {
            (Op::Freeze, _) => self.each_lane(places, |[a, ..]| Ok(domain.freeze(*a, width))),
            (Op::Select, _) => {
                // A compiler may move lanes with a select that the function's attributes do not touch.
                let flags = if element.is_float() && domain.takes_worst_reading() {
                    node.flags | self.frame.slots.floats.flags
                } else {
                    node.flags
                };
                // A scalar condition is one use, whatever the number of lanes.
                let shared = (first.lanes() < node.ty.lanes())
                    .then(|| domain.used(self.scalar(node, 0), 1))
                    .transpose()?;
                self.each_lane(places, |[own, a, b]| {
                    Ok(domain.select([shared.as_ref().unwrap_or(own), a, b], flags, element))
                })
            }
            (&Op::Compare(predicate), _) if first.holds_pointers() => self
                .each_lane(places, |[a, b, _]| {
                    domain.compare_pointers(predicate, node.flags, [*a, *b])
                }),
            (_, Some(Intrinsic::PtrToInt | Intrinsic::IntToPtr)) => {
                let cast = if width < from_width { CastOp::Trunc } else { CastOp::ZExt };
                let resize = Scalar::new(Operation::Cast(cast), from_width, width);
                self.each_lane(places, |[a, b, c]| {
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
                    for (op, start) in ops.into_iter().zip([self.frame.start(value), report]) {
                        self.lanes[start + lane] =
                            domain.integer(op, [&a, &b, &D::Lane::default()], false)?;
                    }
                }
                Ok(())
            }
            (_, Some(intrinsic)) if intrinsic.is(Traits::FIXED) => {
                let op = FixedPoint { intrinsic, width, scale: self.immediate(node, 2) as u32 };
                self.each_lane(places, |[a, b, _]| op.compute(domain, [*a, *b]))
            }
            (_, Some(Intrinsic::Frexp)) => {
                let exponents = Value::at(value.index() + 1);
                let fraction = FloatScalar::of(self.frame.function, node, self.frame.slots.floats);
                let fraction = fraction.expect("it takes a float");
                let to = self.frame.function[exponents].ty.element();
                let exponent = FloatScalar {
                    to,
                    flushing: [fraction.flushing[0], Default::default()],
                    ..fraction
                };
                for (op, result) in [(fraction, value), (exponent, exponents)] {
                    let places = Places { out: self.frame.slots.start(result) as u32, ..*places };
                    self.each_lane(&places, |operands| Ok(domain.float(op, operands, false)))?;
                }
                Ok(())
            }
            _ => Err(Stop::Undecided("an operation that has no meaning yet")),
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
            domain.float(op, [&total, lane, &D::Lane::default()], false)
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
