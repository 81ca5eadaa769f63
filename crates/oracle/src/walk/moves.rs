//! The operations that move lanes, or look across them.

use std::ops::Range;

use laneproof_ir::{
    BinaryOp, CastOp, Flags, Intrinsic, Lane, Mask, Node, Predicate, TargetIntrinsic, Traits, Value,
};

use super::{Domain, Step, Stop, Walker};
use crate::float::reduced_by;
use crate::movement::{Lookup, pack_limits, packed_lane};
use crate::scalar::{Operation, Scalar, ones, signed};

impl<D: Domain> Walker<'_, D> {
    #[inline]
    pub(super) fn shuffle(&mut self, domain: &mut D, node: &Node, mask: &Mask, out: Range<usize>) {
        let unchosen =
            if self.interface.release.has_undef_mask_lanes() { Lane::Undef } else { Lane::Poison };
        let unchosen = domain.constant(unchosen, self.interface.width(node.ty.element()));
        let (first, second) = (self.operand(node, 0), self.operand(node, 1).start);
        let (lanes, starts) =
            (&mut self.lanes[..], [first.start, second.wrapping_sub(first.len())]);
        for (at, pick) in out.zip(mask.picks()) {
            // No branch on the operand would be predicted.
            lanes[at] = match pick.index() {
                Some(index) => lanes[starts[usize::from(index >= first.len())].wrapping_add(index)],
                None => unchosen,
            };
        }
    }

    /// The index of an insert or extract, which is its last operand.
    fn lane_index(&mut self, domain: &mut D, node: &Node) -> Step<D::Lane> {
        let (function, last) = (self.frame.function, node.operands.len() - 1);
        let width = self.operand_type(node, last).lane_bits();
        // The constant `undef` gives poison at any width.
        if function
            .constant(node.operands[last])
            .is_some_and(|it| it.as_splat() == Some(Lane::Undef))
        {
            return Ok(domain.constant(Lane::Poison, width));
        }
        domain.lane_index(self.scalar(node, last), width, self.operand_type(node, 0).lanes())
    }

    pub(super) fn insert(&mut self, domain: &mut D, node: &Node, out: Range<usize>) -> Step {
        let (index, element, vector) =
            (self.lane_index(domain, node)?, self.scalar(node, 1), self.operand(node, 0));
        self.lanes.copy_within(vector, out.start);
        match domain.known(&index) {
            Some(lane) => self.lanes[out.start + lane as usize] = element,
            None => domain.insert(
                &mut self.lanes[out],
                element,
                index,
                self.interface.width(node.ty.element()),
            ),
        }
        Ok(())
    }

    pub(super) fn extract(&mut self, domain: &mut D, node: &Node, out: usize) -> Step {
        let (index, vector) = (self.lane_index(domain, node)?, &self.lanes[self.operand(node, 0)]);
        let width = self.interface.width(node.ty.element());
        // An index past the end is poison already, so this is never the result.
        let past_end = domain.constant(Lane::Bits(0), width);
        self.lanes[out] =
            domain.look_up(index, vector.len(), |entry| vector[entry], past_end, width);
        Ok(())
    }

    pub(super) fn target_intrinsic(
        &mut self,
        domain: &mut D,
        node: &Node,
        intrinsic: &TargetIntrinsic,
        out: Range<usize>,
    ) -> Step {
        let (frame, width, lookup) = (self.frame, node.ty.lane_bits(), Lookup::of(intrinsic));
        let with = |domain: &mut D, op, width, lane, constant| {
            Self::with_constant(domain, Scalar::binary(op, width), lane, constant)
        };
        for (lane, at) in out.enumerate() {
            let read = |(operand, lane): (usize, usize)| {
                self.lanes[frame.start(node.operands[operand]) + lane]
            };
            self.lanes[at] = if let Some(lookup) = lookup {
                let shifted = with(
                    domain,
                    BinaryOp::LShr,
                    width,
                    read((lookup.index_operand, lane)),
                    lookup.shift.into(),
                )?;
                let selector = with(domain, BinaryOp::And, width, shifted, lookup.mask)?;
                let zero = domain.constant(Lane::Bits(0), width);
                let past_end =
                    lookup.fallback_operand.map_or(zero, |operand| read((operand, lane)));
                domain.look_up(
                    selector,
                    lookup.entries,
                    |entry| read(lookup.entry(lane, entry)),
                    past_end,
                    width,
                )
            } else {
                let (least, greatest) = pack_limits(intrinsic);
                let wide = with(
                    domain,
                    BinaryOp::SMax,
                    2 * width,
                    read(packed_lane(intrinsic, lane)),
                    least,
                )?;
                let wide = with(domain, BinaryOp::SMin, 2 * width, wide, greatest)?;
                let (truncate, absent) = (
                    Scalar::new(Operation::Cast(CastOp::Trunc), 2 * width, width),
                    D::Lane::default(),
                );
                domain.integer(truncate, [&wide, &absent, &absent], false)?
            };
        }
        Ok(())
    }

    /// An intrinsic that is neither lane-wise nor about memory.
    pub(super) fn cross_lane(
        &mut self,
        domain: &mut D,
        value: Value,
        node: &Node,
        intrinsic: Intrinsic,
    ) -> Step {
        use Intrinsic::*;
        let (out, width) = (self.frame.span(value), self.interface.width(node.ty.element()));
        if let Some(op) = reduced_by(intrinsic) {
            self.lanes[out.start] = self.reduce_floats(domain, node, op);
            return Ok(());
        }
        let immediate = intrinsic.immediates().first().map_or(0, |&it| self.immediate(node, it));
        match intrinsic {
            VpSelect | VpMerge => self.select_below(domain, node, intrinsic, out)?,
            VpReverse | VpSplice => self.route_below(domain, node, intrinsic, out)?,
            VectorLength => self.lanes[out.start] = self.vector_length(domain, node)?,
            StepVector => out
                .zip(0..)
                .for_each(|(at, step)| self.lanes[at] = domain.constant(Lane::Bits(step), width)),
            ActiveLaneMask => self.active_lane_mask(domain, node, out)?,
            CttzElts | VpCttzElts => {
                self.lanes[out.start] = self.first_set_lane(domain, node, immediate != 0)?
            }
            Compress => self.compress(domain, node, out)?,
            Assume => domain.assume(self.scalar(node, 0))?,
            VScale => return Err(Stop::Undecided("vscale, before it is chosen")),
            _ => self.route(domain, value, node, intrinsic, immediate),
        }
        let only_moves =
            matches!(intrinsic, VpReverse | VpSplice) || intrinsic.is(Traits::ARRANGES);
        if only_moves && !node.flags.is_empty() {
            return Err(Stop::Undecided("fast-math flags on an intrinsic that only moves lanes"));
        }
        Ok(())
    }

    /// One undefined lane of the mask spoils all of the result.
    fn compress(&mut self, domain: &mut D, node: &Node, out: Range<usize>) -> Step {
        let (mut end, passthrough) = (out.start, self.operand(node, 2));
        self.lanes.copy_within(passthrough, out.start);
        for (at, mask) in self.operand(node, 0).zip(self.operand(node, 1)) {
            match domain.decide_by_value(self.lanes[mask]) {
                Ok(true) => (self.lanes[end], end) = (self.lanes[at], end + 1),
                Ok(false) => {}
                Err(Stop::Undefined(_)) => {
                    let poison = domain.constant(Lane::Poison, 1);
                    let is_poison = domain.takes_worst_reading()
                        || self.lanes[self.operand(node, 1)].contains(&poison);
                    let spoiled = if is_poison { Lane::Poison } else { Lane::Undef };
                    self.lanes[out]
                        .fill(domain.constant(spoiled, self.interface.width(node.ty.element())));
                    return Ok(());
                }
                Err(stop) => return Err(stop),
            }
        }
        // A choice between a lane and itself adds the poison of its condition.
        for mask in self.operand(node, 1) {
            let mask = self.lanes[mask];
            if domain.known(&mask).is_none() {
                let spoil = |it: &mut D::Lane| {
                    *it = domain.select([&mask, it, it], Flags::empty(), node.ty.element())
                };
                self.lanes[out.clone()].iter_mut().for_each(spoil);
            }
        }
        Ok(())
    }

    pub(super) fn immediate(&self, node: &Node, place: usize) -> u128 {
        let constant = self.frame.function.constant(node.operands[place]);
        constant.and_then(|it| it.lane(0).bits()).unwrap_or(0)
    }

    /// An intrinsic that copies each result lane from a fixed operand lane.
    fn route(
        &mut self,
        domain: &mut D,
        value: Value,
        node: &Node,
        intrinsic: Intrinsic,
        immediate: u128,
    ) {
        let poison = domain.constant(Lane::Poison, self.interface.width(node.ty.element()));
        let (lanes, first) = (node.ty.lanes(), self.operand_type(node, 0).lanes());
        let part = if intrinsic == Intrinsic::VectorInsert {
            self.operand_type(node, 1).lanes()
        } else {
            lanes
        };
        let (index, offset) =
            (immediate.min(u32::MAX.into()) as usize, signed(immediate, 32) as isize);
        let source = |member: usize, lane: usize| match (
            intrinsic,
            intrinsic.interleaves(),
            intrinsic.deinterleaves(),
        ) {
            (_, Some(factor), _) => Some((lane % factor, lane / factor)),
            (_, _, Some(factor)) => Some((0, lane * factor + member)),
            (Intrinsic::Reverse, ..) => Some((0, lanes - 1 - lane)),
            (Intrinsic::Splice, ..) => {
                let start =
                    if offset < 0 { lanes.checked_add_signed(offset)? } else { offset as usize };
                (start < lanes).then(|| ((start + lane) / lanes, (start + lane) % lanes))
            }
            _ if index + part > first => None,
            (Intrinsic::VectorExtract, ..) => Some((0, index + lane)),
            _ if (index..index + part).contains(&lane) => Some((1, lane - index)),
            _ => Some((0, lane)),
        };
        for (member, result) in
            [value].into_iter().chain(self.frame.function.members(value)).enumerate()
        {
            for (lane, at) in self.frame.span(result).enumerate() {
                let read = |(operand, lane): (usize, usize)| {
                    self.lanes[self.operand(node, operand).start + lane]
                };
                self.lanes[at] = source(member, lane).map_or(poison, read);
            }
        }
    }

    /// Lane `i` says whether `base + i`, which does not wrap, is below the limit.
    fn active_lane_mask(&mut self, domain: &mut D, node: &Node, out: Range<usize>) -> Step {
        let width = self.operand_type(node, 0).lane_bits();
        let [base, limit] =
            [domain.used(self.scalar(node, 0), width)?, domain.used(self.scalar(node, 1), width)?];
        let is_below = Scalar::new(Operation::Compare(Predicate::Ult), width, 1);
        for (at, lane) in out.zip(0..) {
            let index = Self::with_constant(
                domain,
                Scalar::binary(BinaryOp::UAddSat, width),
                base,
                ones(width).min(lane),
            )?;
            self.lanes[at] =
                domain.integer(is_below, [&index, &limit, &D::Lane::default()], false)?;
        }
        Ok(())
    }

    fn first_set_lane(
        &mut self,
        domain: &mut D,
        node: &Node,
        none_is_poison: bool,
    ) -> Step<D::Lane> {
        let (vector, width) = (self.operand(node, 0), node.ty.lane_bits());
        if vector.len() as u128 > ones(width) {
            return Err(Stop::Undecided("a count of lanes that its type cannot hold"));
        }
        let is_set = Scalar::new(
            Operation::Compare(Predicate::Ne),
            self.operand_type(node, 0).lane_bits(),
            1,
        );
        let is_predicated = node.op.is(Traits::LENGTH);
        let length =
            if is_predicated { self.length(domain, node, 3, vector.len())? } else { vector.len() };
        let mut count = domain.constant(
            if none_is_poison { Lane::Poison } else { Lane::Bits(length as u128) },
            width,
        );
        let mut any = domain.constant(Lane::Bits(0), 1);
        for (lane, at) in vector.enumerate().take(length).rev() {
            if is_predicated && !self.is_on(domain, node, 2, lane)? {
                continue;
            }
            let set = Self::with_constant(domain, is_set, self.lanes[at], 0)?;
            let here = domain.constant(Lane::Bits(lane as u128), width);
            count = domain.select([&set, &here, &count], Flags::empty(), node.ty.element());
            any = domain.integer(
                Scalar::binary(BinaryOp::Or, 1),
                [&any, &set, &D::Lane::default()],
                false,
            )?;
        }
        // LLVM does not say whether poison behind the first set lane matters.
        Ok(if domain.takes_worst_reading() {
            domain.select([&any, &count, &count], Flags::empty(), node.ty.element())
        } else {
            count
        })
    }
}
