//! The plain domain: lanes that are bits or poison, a whole vector a call.
//!
//! A lane that is anything else, such as undef, a NaN of any payload or a wide integer, is a [`Cell`]
//! in a box. Whatever takes such a lane, or is rare, is handed to the definition. So a run gives just
//! what the definition's gives, and makes the same choices.

use laneproof_ir::{Attributes, BinaryOp, Element, Flags, Lane, Predicate};

use super::memory::Pointer;
use super::run::Concrete;
use super::{Cell, ZERO};
use crate::float::FloatScalar;
use crate::places::Places;
use crate::program::{Integer, Stride, Transfer};
use crate::scalar::{Scalar, ones};
use crate::vector::{PlainLane, compute_lane, regroup};
use crate::walk::{Activation, Domain, Step};

/// The boxes beyond two for each lane after which those that no lane holds are dropped.
const SPARE_BOXES: usize = 1 << 12;

/// The cells that are no plain lanes.
#[derive(Default)]
pub(super) struct Boxes {
    cells: Vec<Cell>,
    /// Cells on their way to the definition, and from it.
    passing: [Vec<Cell>; 2],
}

impl Boxes {
    pub(super) fn clear(&mut self) {
        self.cells.clear();
    }

    #[inline]
    pub(super) fn cell(&self, lane: PlainLane) -> Cell {
        match lane.box_number() {
            // A lane that no run has set yet may be of an earlier run.
            Some(number) => self.cells.get(number).copied().unwrap_or(ZERO),
            None => Cell::of_plain(lane),
        }
    }

    #[inline]
    pub(super) fn lane(&mut self, cell: Cell) -> PlainLane {
        cell.plain().unwrap_or_else(|| {
            if self.cells.last() != Some(&cell) {
                self.cells.push(cell);
            }
            PlainLane::boxed(self.cells.len() - 1)
        })
    }

    #[cold]
    fn keep_only(&mut self, lanes: &mut [PlainLane]) {
        let old = std::mem::take(self);
        lanes.iter_mut().for_each(|lane| *lane = self.lane(old.cell(*lane)));
    }
}

/// One run on plain lanes.
pub(super) struct Plain<'a, 's> {
    pub(super) definition: Concrete<'a, 's>,
    pub(super) boxes: &'a mut Boxes,
}

impl<'a, 's> Plain<'a, 's> {
    /// The lane that the definition makes of these.
    #[inline(never)]
    fn hand_over<const N: usize>(
        &mut self,
        lanes: [PlainLane; N],
        define: impl FnOnce(&mut Concrete<'a, 's>, [Cell; N]) -> Step<Cell>,
    ) -> Step<PlainLane> {
        let cell = define(&mut self.definition, lanes.map(|it| self.boxes.cell(it)))?;
        Ok(self.boxes.lane(cell))
    }

    /// The same for what cannot fail.
    #[inline(never)]
    fn defer<const N: usize>(
        &mut self,
        lanes: [PlainLane; N],
        define: impl FnOnce(&mut Concrete<'a, 's>, [Cell; N]) -> Cell,
    ) -> PlainLane {
        let cell = define(&mut self.definition, lanes.map(|it| self.boxes.cell(it)));
        self.boxes.lane(cell)
    }

    /// Lets the definition read the lanes of `from`, and change those of `to`.
    fn lend<T>(
        &mut self,
        from: &[PlainLane],
        to: &mut [PlainLane],
        define: impl FnOnce(&mut Concrete<'a, 's>, &[Cell], &mut [Cell]) -> T,
    ) -> T {
        let mut passing = std::mem::take(&mut self.boxes.passing);
        for (cells, lanes) in passing.iter_mut().zip([from, to]) {
            cells.clear();
            cells.extend(lanes.iter().map(|&it| self.boxes.cell(it)));
        }
        let [read, changed] = &mut passing;
        let outcome = define(&mut self.definition, read, changed);
        to.iter_mut().zip(changed).for_each(|(lane, cell)| *lane = self.boxes.lane(*cell));
        self.boxes.passing = passing;
        outcome
    }

    fn with_cell(&self, transfer: Transfer<PlainLane>) -> Transfer<Cell> {
        transfer.at(self.boxes.cell(transfer.pointer))
    }
}

impl Domain for Plain<'_, '_> {
    type Lane = PlainLane;

    #[inline(always)]
    fn constant(&mut self, lane: Lane, width: u32) -> PlainLane {
        match lane {
            Lane::Bits(bits) if width <= 64 => PlainLane::defined((bits & ones(width)) as u64),
            Lane::Poison => PlainLane::POISON,
            _ => self.defer([], |it, []| it.constant(lane, width)),
        }
    }

    #[inline]
    fn known(&self, lane: &PlainLane) -> Option<u128> {
        self.definition.known(&self.boxes.cell(*lane))
    }

    fn takes_worst_reading(&self) -> bool {
        self.definition.takes_worst_reading()
    }

    #[inline]
    fn used(&mut self, lane: PlainLane, width: u32) -> Step<PlainLane> {
        if lane.is_defined() {
            Ok(lane)
        } else {
            self.hand_over([lane], |it, [a]| it.used(a, width))
        }
    }

    fn integer(
        &mut self,
        op: Scalar,
        [a, b, c]: [&PlainLane; 3],
        are_same: bool,
    ) -> Step<PlainLane> {
        match op.is_within_64_bits().then(|| compute_lane(op, [*a, *b, *c])).flatten() {
            Some(lane) => Ok(lane),
            None => {
                self.hand_over([*a, *b, *c], |it, cells| it.integer(op, cells.each_ref(), are_same))
            }
        }
    }

    #[inline(always)]
    fn integers(&mut self, integer: &Integer, places: &Places, lanes: &mut [PlainLane]) -> bool {
        (integer.kernel)(integer.op, places, lanes)
    }

    #[inline]
    fn float(&mut self, op: FloatScalar, [a, b, c]: [&PlainLane; 3], are_same: bool) -> PlainLane {
        let are_defined = !self.definition.lanes.counts_exceptions
            && a.is_defined()
            && b.is_defined()
            && c.is_defined();
        let bits = [a.bits.into(), b.bits.into(), c.bits.into()];
        match are_defined.then(|| op.only_outcome(bits)).flatten() {
            Some(bits) => self.constant(Lane::Bits(bits), op.to.bits()),
            None => self.defer([*a, *b, *c], |it, cells| it.float(op, cells.each_ref(), are_same)),
        }
    }

    fn reduce(&mut self, op: BinaryOp, width: u32, lanes: &[PlainLane]) -> Step<PlainLane> {
        let (op, absent) = (Scalar::binary(op, width), PlainLane::default());
        lanes[1..]
            .iter()
            .try_fold(lanes[0], |total, lane| self.integer(op, [&total, lane, &absent], false))
    }

    fn freeze(&mut self, lane: PlainLane, width: u32) -> PlainLane {
        self.defer([lane], |it, [a]| it.freeze(a, width))
    }

    #[inline(always)]
    fn select(
        &mut self,
        [condition, a, b]: [&PlainLane; 3],
        flags: Flags,
        element: Element,
    ) -> PlainLane {
        if condition.is_defined() && flags.is_empty() {
            return if condition.bits == 1 { *a } else { *b };
        }
        self.defer([*condition, *a, *b], |it, cells| it.select(cells.each_ref(), flags, element))
    }

    fn promised(
        &mut self,
        lane: PlainLane,
        promises: &Attributes,
        element: Element,
    ) -> Step<PlainLane> {
        if lane.is_defined()
            && element.is_int()
            && promises.range.is_none()
            && promises.intervals.is_none()
        {
            return Ok(lane);
        }
        self.hand_over([lane], |it, [a]| it.promised(a, promises, element))
    }

    #[inline]
    fn lane_index(&mut self, index: PlainLane, width: u32, length: usize) -> Step<PlainLane> {
        if index.is_defined() && index.bits < length as u64 {
            return Ok(index);
        }
        self.hand_over([index], |it, [a]| it.lane_index(a, width, length))
    }

    fn insert(
        &mut self,
        vector: &mut [PlainLane],
        element: PlainLane,
        index: PlainLane,
        width: u32,
    ) {
        self.lend(&[element, index], vector, |it, given, vector| {
            it.insert(vector, given[0], given[1], width)
        })
    }

    #[inline]
    fn look_up(
        &mut self,
        selector: PlainLane,
        entries: usize,
        entry: impl Fn(usize) -> PlainLane,
        past_end: PlainLane,
        width: u32,
    ) -> PlainLane {
        if selector.is_defined() {
            return if selector.bits < entries as u64 {
                entry(selector.bits as usize)
            } else {
                past_end
            };
        }
        let cell = |lane| self.boxes.cell(lane);
        let found = self.definition.look_up(
            cell(selector),
            entries,
            |at| cell(entry(at)),
            cell(past_end),
            width,
        );
        self.boxes.lane(found)
    }

    fn regroup(
        &mut self,
        from: &[PlainLane],
        from_width: u32,
        to: &mut [PlainLane],
        to_width: u32,
    ) {
        if from_width == to_width && from.len() == to.len() {
            return to.copy_from_slice(from);
        }
        if !regroup(from, from_width, to, to_width, self.definition.program.function.byte_order) {
            self.lend(from, to, |it, from, to| it.regroup(from, from_width, to, to_width))
        }
    }

    #[inline(always)]
    fn decide(&mut self, condition: PlainLane) -> Step<bool> {
        match condition.is_defined() {
            true => Ok(condition.bits == 1),
            false => self.definition.decide(self.boxes.cell(condition)),
        }
    }

    fn size(&mut self, lane: PlainLane) -> Step<u128> {
        self.definition.size(self.boxes.cell(lane))
    }

    fn require_same(&mut self, result: PlainLane, argument: PlainLane) -> Step {
        self.definition.require_same(self.boxes.cell(result), self.boxes.cell(argument))
    }

    #[inline]
    fn visit(&mut self, block: usize) {
        self.definition.visit(block);
    }

    #[inline]
    fn tidy(&mut self, lanes: &mut [PlainLane]) {
        if self.boxes.cells.len() > 2 * lanes.len() + SPARE_BOXES {
            self.boxes.keep_only(lanes);
        }
    }

    fn global(&mut self, name: &str, offset: i64) -> Step<PlainLane> {
        self.hand_over([], |it, []| it.global(name, offset))
    }

    #[inline(always)]
    fn address(&mut self, pointer: PlainLane, index: PlainLane, stride: Stride) -> Step<PlainLane> {
        if !(pointer.is_defined() && index.is_defined() && stride.index_width <= 64) {
            return self.hand_over([pointer, index], |it, [a, b]| it.address(a, b, stride));
        }
        let address = self.definition.step(pointer.into(), index.bits.into(), stride);
        Ok(address.map_or(PlainLane::POISON, |it| PlainLane::based_on(pointer.provenance(), it)))
    }

    fn cast_pointer(&mut self, lane: PlainLane) -> Step<PlainLane> {
        self.hand_over([lane], |it, [a]| it.cast_pointer(a))
    }

    fn compare_pointers(
        &mut self,
        predicate: Predicate,
        flags: Flags,
        pair: [PlainLane; 2],
    ) -> Step<PlainLane> {
        self.hand_over(pair, |it, pair| it.compare_pointers(predicate, flags, pair))
    }

    fn enter(&mut self, activation: Activation) -> Step {
        self.definition.enter(activation)
    }

    fn bind(&mut self, pointer: PlainLane, param: usize, promises: &Attributes) -> PlainLane {
        self.defer([pointer], |it, [a]| it.bind(a, param, promises))
    }

    fn leave(&mut self, results: &[PlainLane]) -> Step {
        self.lend(results, &mut [], |it, results, _| it.leave(results))
    }

    fn renew(&mut self, exclusions: &[usize]) -> Step {
        self.definition.renew(exclusions)
    }

    fn claim(&mut self, transfer: Transfer<PlainLane>, is_store: bool) {
        self.definition.claim(self.with_cell(transfer), is_store);
    }

    fn effects(&self) -> usize {
        self.definition.effects()
    }

    fn allocate(&mut self, bytes: u128, align: u32) -> Step<PlainLane> {
        self.hand_over([], |it, []| it.allocate(bytes, align))
    }

    fn allocations(&self) -> usize {
        self.definition.allocations()
    }

    fn release(&mut self, kept: usize) {
        self.definition.release(kept);
    }

    fn set_alive(&mut self, pointer: PlainLane, is_alive: bool) -> Step {
        self.definition.set_alive(self.boxes.cell(pointer), is_alive)
    }

    #[inline]
    fn load_whole(
        &mut self,
        transfer: &Transfer,
        pointer: PlainLane,
        lanes: &mut [PlainLane],
    ) -> Step<bool> {
        let Concrete { program, memory, supply, .. } = &mut self.definition;
        Ok(pointer.is_defined()
            && memory.load_packed(
                *program,
                transfer,
                Pointer::from(pointer),
                lanes,
                supply.as_deref_mut(),
            )?)
    }

    #[inline]
    fn store_whole(
        &mut self,
        transfer: &Transfer,
        pointer: PlainLane,
        lanes: &[PlainLane],
    ) -> Step<bool> {
        let Concrete { program, memory, .. } = &mut self.definition;
        Ok(pointer.is_defined()
            && memory.store_packed(*program, transfer, pointer.into(), lanes)?)
    }

    fn load(&mut self, transfer: Transfer<PlainLane>, grains: &mut [PlainLane]) -> Step {
        let transfer = self.with_cell(transfer);
        self.lend(&[], grains, |it, _, grains| it.load(transfer, grains))
    }

    fn store(&mut self, transfer: Transfer<PlainLane>, grains: &[PlainLane]) -> Step {
        let transfer = self.with_cell(transfer);
        self.lend(grains, &mut [], |it, grains, _| it.store(transfer, grains))
    }

    fn badly_padded(
        &mut self,
        spare: &[PlainLane],
        beside: PlainLane,
        width: u32,
    ) -> Step<Option<PlainLane>> {
        if spare.is_empty() {
            return Ok(None);
        }
        let beside = self.boxes.cell(beside);
        let cell =
            self.lend(spare, &mut [], |it, spare, _| it.badly_padded(spare, beside, width))?;
        Ok(cell.map(|it| self.boxes.lane(it)))
    }

    fn require_apart(&mut self, pointers: [PlainLane; 2], bytes: usize) -> Step {
        self.definition.require_apart(pointers.map(|it| self.boxes.cell(it)), bytes)
    }
}
