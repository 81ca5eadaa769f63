//! Traces the operations that move lanes by an index, or regroup their bits.

use std::ops::Range;

use laneproof_ir::{BinaryOp, CastOp, Element, Flags, Node, Predicate, TargetIntrinsic, Value};

use super::{SymLane, Tracer};
use crate::movement::{Lookup, Packing, pack_limits, packed_lane, pieces};
use crate::prove::runs::Runs;
use crate::prove::terms::Sym;
use crate::scalar::{Operation, Scalar};

impl Tracer<'_> {
    /// The index of an insert or extract, poison where it is past the end.
    pub(super) fn lane_index(&mut self, index: Value, length: usize) -> Option<SymLane> {
        let SymLane { value, poison } = self.lanes[self.program.slots.start(index)];
        let past_end = if self.program.is_literal_undef(index) {
            Sym::ALWAYS
        } else {
            self.terms.reaches(value, length as u32)
        };
        match self.terms.either(poison, past_end) {
            Sym::ALWAYS => Some(SymLane::poison(value.width())),
            poison => value.is_fixed().then_some(SymLane { value, poison }),
        }
    }

    pub(super) fn insert(
        &mut self,
        vector: Range<usize>,
        element: SymLane,
        index: SymLane,
        out: Range<usize>,
    ) {
        self.lanes.copy_within(vector, out.start);
        if let (Some(lane), Sym::NEVER) = (self.terms.value(index.value), index.poison) {
            self.lanes[out.start + lane as usize] = element;
            return;
        }
        let greatest = self.terms.known(index.value).max();
        for (lane, at) in out.enumerate() {
            let value = match lane as u128 <= greatest {
                true => self.terms.compare(
                    Predicate::Eq,
                    index.value,
                    Sym::small(lane as u32, index.value.width()),
                ),
                false => Sym::small(0, 1),
            };
            self.lanes[at] = self.select(
                [SymLane { value, ..index }, element, self.lanes[at]],
                Flags::empty(),
                Element::Void,
            );
        }
    }

    /// The entry that `selector` picks from a table whose entries `place` locates.
    pub(super) fn look_up(
        &mut self,
        selector: SymLane,
        entries: usize,
        place: impl Fn(usize) -> usize,
        past_end: SymLane,
    ) -> SymLane {
        let picked = match self.terms.value(selector.value) {
            Some(entry) if entry < entries as u128 => self.lanes[place(entry as usize)],
            Some(_) => past_end,
            None => {
                let (values, poisons): (Vec<_>, Vec<_>) = (0..entries)
                    .map(|entry| self.lanes[place(entry)])
                    .map(|it| (it.value, it.poison))
                    .unzip();
                let value = self.terms.pick(selector.value, &values, past_end.value);
                SymLane {
                    value,
                    poison: self.terms.pick(selector.value, &poisons, past_end.poison),
                }
            }
        };
        SymLane { poison: self.terms.either(selector.poison, picked.poison), ..picked }
    }

    pub(super) fn intrinsic(
        &mut self,
        node: &Node,
        intrinsic: &TargetIntrinsic,
        out: Range<usize>,
    ) {
        let (slots, width) = (self.program.slots, node.ty.lane_bits());
        let place = |(operand, lane): (usize, usize)| slots.start(node.operands[operand]) + lane;
        let lookup = Lookup::of(intrinsic);
        for (lane, at) in out.enumerate() {
            self.lanes[at] = if let Some(lookup) = lookup {
                let index = self.lanes[place((lookup.index_operand, lane))];
                let shifted = self.with_constant(BinaryOp::LShr, index, lookup.shift.into());
                let selector = self.with_constant(BinaryOp::And, shifted, lookup.mask);
                let zero = SymLane::defined(Sym::small(0, width));
                let past_end = lookup
                    .fallback_operand
                    .map_or(zero, |operand| self.lanes[place((operand, lane))]);
                self.look_up(
                    selector,
                    lookup.entries,
                    |entry| place(lookup.entry(lane, entry)),
                    past_end,
                )
            } else {
                let (least, greatest) = pack_limits(intrinsic);
                let wide = self.with_constant(
                    BinaryOp::SMax,
                    self.lanes[place(packed_lane(intrinsic, lane))],
                    least,
                );
                let wide = self.with_constant(BinaryOp::SMin, wide, greatest);
                let truncate = Scalar::new(Operation::Cast(CastOp::Trunc), 2 * width, width);
                self.arithmetic(truncate, [wide, SymLane::ABSENT, SymLane::ABSENT])
            };
        }
    }

    fn with_constant(&mut self, op: BinaryOp, lane: SymLane, constant: u128) -> SymLane {
        let constant = self.terms.constant(constant, lane.value.width());
        SymLane { value: self.terms.apply_binary(op, lane.value, constant), ..lane }
    }

    pub(super) fn regroup(
        &mut self,
        from: Range<usize>,
        from_width: u32,
        to: Range<usize>,
        to_width: u32,
    ) {
        if from_width == to_width && from.len() == to.len() {
            return self.lanes.copy_within(from, to.start);
        }
        let old = Packing { lanes: from.len(), width: from_width };
        let new = Packing { lanes: to.len(), width: to_width };
        let (mut runs, mut poison) = (Runs::default(), Sym::NEVER);
        for piece in pieces(old, new, self.program.function.byte_order) {
            let part = self.lanes[from.start + piece.from_lane];
            self.lanes[to.start + piece.to_lane] = if piece.width == to_width {
                SymLane { value: self.terms.slice(part.value, piece.from_bit, to_width), ..part }
            } else {
                runs.push_slice(self.terms, part.value, piece.from_bit, piece.width);
                poison = self.terms.either(poison, part.poison);
                if piece.to_bit + piece.width < to_width {
                    continue;
                }
                SymLane {
                    value: runs.finish(self.terms),
                    poison: std::mem::replace(&mut poison, Sym::NEVER),
                }
            };
        }
    }
}
