//! Runs the operations that move lanes and bits.

use std::ops::Range;

use laneproof_ir::{Access, BinaryOp, CastOp, Mask, Node, TargetIntrinsic, Value};

use super::{Cell, Machine, Trap, ZERO, regroup};
use crate::known::Known;
use crate::layout::Program;
use crate::movement::{Lookup, pack_limits, packed_lane};
use crate::scalar::{Operation, Scalar};

impl Machine {
    pub(super) fn shuffle(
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
    pub(super) fn lane_index(&mut self, program: Program<'_>, index: Value, length: usize) -> Cell {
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

    pub(super) fn insert(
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
    pub(super) fn look_up(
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

    pub(super) fn intrinsic(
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

    pub(super) fn load(
        &mut self,
        program: Program<'_>,
        node: &Node,
        access: Access,
        out: Range<usize>,
    ) -> Result<(), Trap> {
        let grains = program.memory(node.operands[0], access, node.ty).ok_or(Trap::Access)?;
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

    pub(super) fn regroup(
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
