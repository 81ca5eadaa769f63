//! The concrete domain: what the walker's questions mean for cells.

use laneproof_ir::{Attributes, BinaryOp, Element, Flags, Lane, PointerFlags, Predicate};

use super::memory::{Memory, Pointer, Supply};
use super::{Cell, Lanes, ZERO, regroup};
use crate::float::FloatScalar;
use crate::known::Known;
use crate::program::{Program, Stride, Transfer, Uses};
use crate::scalar::{Operation, Scalar, ones, signed};
use crate::walk::{Activation, Domain, Step, Stop, Trap};

pub(crate) const NOT_DETERMINED: Stop =
    Stop::Undecided("a branch or a size that depends on a value which is not determined");

/// One concrete run.
pub(super) struct Concrete<'a, 's> {
    pub(super) program: Program<'a>,
    pub(super) lanes: &'a mut Lanes,
    pub(super) memory: &'a mut Memory,
    pub(super) visits: &'a mut [u32],
    pub(super) supply: Option<&'a mut Supply<'s>>,
}

impl Concrete<'_, '_> {
    fn pointer_bits(&self) -> u32 {
        self.program.interface.pointer_bits
    }

    /// Where a step from a defined address leads, unless it breaks a promise of its flags.
    #[inline(always)]
    pub(super) fn step(&mut self, pointer: Pointer, index: u128, stride: Stride) -> Option<u64> {
        // With the usual width a constant, most of the checks fold away.
        match self.pointer_bits() {
            64 => self.step_within(64, pointer, index, stride),
            width => self.step_within(width, pointer, index, stride),
        }
    }

    #[inline(always)]
    fn step_within(
        &mut self,
        width: u32,
        pointer: Pointer,
        index: u128,
        stride: Stride,
    ) -> Option<u64> {
        let (from, count) = (u128::from(pointer.address), signed(index, stride.index_width));
        let narrow = signed(count as u128, width);
        let offset = narrow * i128::from(stride.bytes);
        let to = (from.wrapping_add_signed(offset) & ones(width)) as u64;
        let fits_signed = || {
            count == narrow
                && offset == signed(offset as u128, width)
                && from as i128 + offset == to.into()
        };
        let fits_unsigned = || {
            (stride.index_width <= width || index <= ones(width))
                && from + (narrow as u128 & ones(width)) * u128::from(stride.bytes) <= ones(width)
        };
        let is_broken = stride.flags.intersects(Flags::INBOUNDS | Flags::NUSW) && !fits_signed()
            || stride.flags.contains(Flags::NUW) && !fits_unsigned()
            || stride.flags.contains(Flags::INBOUNDS)
                && offset != 0
                && !self.memory.stays_within(self.program, pointer, to);
        (!is_broken).then_some(to)
    }

    fn promised_pointer(&mut self, pointer: Cell, promises: &Attributes) -> Step<Cell> {
        let (address, needs_object) = (pointer.known.bits as u64, promises.dereferenceable > 0);
        if !pointer.is_defined() {
            return match pointer.poison || pointer.undef {
                _ if self.lanes.is_single() && pointer.opaque => Ok(pointer),
                true if needs_object || promises.noundef => Err(Trap::NotDefined.into()),
                _ if pointer.poison => Ok(pointer),
                _ => Err(Stop::Undecided("an address that is not determined")),
            };
        }
        let pointee = self.memory.pointee(&pointer);
        let is_broken = address == 0 && promises.pointer.contains(PointerFlags::NONNULL)
            || !self.memory.is_aligned(self.program, pointee, address, promises.align)?;
        if is_broken {
            return if needs_object || promises.noundef {
                Err(Trap::Misaligned.into())
            } else {
                Ok(Cell::POISON)
            };
        }
        let bytes = (address, promises.dereferenceable as usize);
        let is_excused =
            address == 0 && promises.pointer.contains(PointerFlags::DEREFERENCEABLE_OR_NULL);
        if needs_object
            && !is_excused
            && !pointee
                .is_some_and(|it| self.memory.holds(self.program, it, bytes, |it| &mut it.touched))
        {
            return Err(Trap::OutOfBounds.into());
        }
        Ok(pointer)
    }
}

impl Domain for Concrete<'_, '_> {
    type Lane = Cell;

    #[inline]
    fn constant(&mut self, lane: Lane, width: u32) -> Cell {
        Cell::of(lane, width)
    }

    #[inline]
    fn known(&self, cell: &Cell) -> Option<u128> {
        cell.is_defined().then_some(cell.known.bits)
    }

    fn takes_worst_reading(&self) -> bool {
        !self.lanes.is_single()
    }

    fn used(&mut self, cell: Cell, width: u32) -> Step<Cell> {
        Ok(self.lanes.used(cell, width))
    }

    #[inline(always)]
    fn integer(
        &mut self,
        op: Scalar,
        operands @ [a, ..]: [&Cell; 3],
        are_same: bool,
    ) -> Step<Cell> {
        let cancels = are_same && Lanes::cancels(op) && !a.poison && !a.undef && !a.opaque;
        Ok(self.lanes.arithmetic(op, if cancels { [&ZERO; 3] } else { operands })?)
    }

    #[inline]
    fn float(&mut self, op: FloatScalar, operands: [&Cell; 3], are_same: bool) -> Cell {
        self.lanes.float(op, operands, are_same)
    }

    fn reduce(&mut self, op: BinaryOp, width: u32, cells: &[Cell]) -> Step<Cell> {
        let op = Scalar::binary(op, width);
        Ok(cells[1..]
            .iter()
            .try_fold(cells[0], |total, cell| self.lanes.arithmetic(op, [&total, cell, &ZERO]))?)
    }

    fn freeze(&mut self, cell: Cell, width: u32) -> Cell {
        self.lanes.freeze(cell, width)
    }

    #[inline]
    fn select(
        &mut self,
        [condition, if_true, if_false]: [&Cell; 3],
        flags: Flags,
        element: Element,
    ) -> Cell {
        if condition.is_defined() && flags.is_empty() {
            return if condition.known.bits == 1 { *if_true } else { *if_false };
        }
        let (condition, width) =
            (self.lanes.used(*condition, 1), self.program.interface.width(element));
        self.lanes.select([condition, *if_true, *if_false], flags, element, width)
    }

    fn promised(&mut self, cell: Cell, promises: &Attributes, element: Element) -> Step<Cell> {
        match element {
            Element::Pointer => self.promised_pointer(cell, promises),
            _ => Ok(self.lanes.promised(cell, promises, element)?),
        }
    }

    fn lane_index(&mut self, index: Cell, width: u32, length: usize) -> Step<Cell> {
        if self.lanes.is_single() && index.opaque {
            return Ok(index);
        }
        let greatest = self.lanes.listed(&index).and_then(|list| list.last().copied());
        Ok(match greatest.unwrap_or(index.known.max()) >= length as u128 {
            true => Cell { opaque: index.opaque, ..Cell::POISON },
            false => self.lanes.used(index, width),
        })
    }

    fn insert(&mut self, vector: &mut [Cell], element: Cell, index: Cell, width: u32) {
        for (lane, cell) in vector.iter_mut().enumerate() {
            if index.poison {
                *cell = index;
            } else if self.lanes.is_single() || self.lanes.admits(&index, lane as u128) {
                *cell = self.lanes.one_of(&index, &[*cell, element], width);
            }
        }
    }

    #[inline]
    fn look_up(
        &mut self,
        selector: Cell,
        entries: usize,
        entry: impl Fn(usize) -> Cell,
        past_end: Cell,
        width: u32,
    ) -> Cell {
        let selector = self.lanes.used(selector, width);
        match selector.known {
            _ if selector.poison => selector,
            Known { bits, unknown: 0 } if bits < entries as u128 => entry(bits as usize),
            Known { unknown: 0, .. } => past_end,
            _ => {
                let reachable = (0..entries).filter(|&it| self.lanes.admits(&selector, it as u128));
                let mut cells: Vec<Cell> = reachable.map(entry).collect();
                cells.extend((selector.known.max() >= entries as u128).then_some(past_end));
                self.lanes.one_of(&selector, &cells, width)
            }
        }
    }

    #[inline]
    fn regroup(&mut self, from: &[Cell], from_width: u32, to: &mut [Cell], to_width: u32) {
        regroup(from, from_width, to, to_width, self.program.function.byte_order);
    }

    #[inline]
    fn decide(&mut self, condition: Cell) -> Step<bool> {
        match condition {
            _ if condition.is_defined() => Ok(condition.known.bits == 1),
            Cell { opaque: false, poison: true, .. } | Cell { opaque: false, undef: true, .. } => {
                Err(Trap::Branch.into())
            }
            Cell { opaque: false, .. } => self.lanes.turn().ok_or(NOT_DETERMINED),
            _ => Err(NOT_DETERMINED),
        }
    }

    fn size(&mut self, cell: Cell) -> Step<u128> {
        self.known(&cell).ok_or(NOT_DETERMINED)
    }

    fn require_same(&mut self, result: Cell, argument: Cell) -> Step {
        match self.known(&result).zip(self.known(&argument)) {
            Some((ours, given)) if ours != given => Err(Trap::Attribute.into()),
            _ => Ok(()),
        }
    }

    #[inline]
    fn visit(&mut self, block: usize) {
        self.visits[block] += 1;
    }

    fn global(&mut self, name: &str, offset: i64) -> Step<Cell> {
        let start = self.memory.global(self.program.function, name)?;
        let address =
            start.known.bits.wrapping_add_signed(offset.into()) & ones(self.pointer_bits());
        Ok(Cell::pointer(address as u64, start.provenance))
    }

    #[inline]
    fn address(&mut self, pointer: Cell, index: Cell, stride: Stride) -> Step<Cell> {
        let width = self.pointer_bits();
        if pointer.poison || index.poison {
            return Ok(Cell::poison_from([&pointer, &index]));
        }
        let [pointer, index] =
            [self.lanes.used(pointer, width), self.lanes.used(index, stride.index_width)];
        if !(pointer.is_defined() && index.is_defined()) {
            let any = Cell::fixed(Known::any(width)).derived_from(&[pointer, index]);
            let may_be_poison = !stride.flags.is_empty() && !self.lanes.is_single();
            return Ok(if may_be_poison {
                Cell { opaque: any.opaque, ..Cell::POISON }
            } else {
                any
            });
        }
        let address = self.step((&pointer).into(), index.known.bits, stride);
        Ok(address.map_or(Cell::POISON, |it| Cell::pointer(it, pointer.provenance)))
    }

    fn cast_pointer(&mut self, cell: Cell) -> Step<Cell> {
        // A source must allow every address that a compiler can choose.
        let align = self
            .memory
            .hidden_alignment(self.program, &cell)
            .filter(|_| cell.is_defined() && !self.lanes.is_single());
        let Some(low) = align.map(|it| u128::from(it - 1)) else {
            // Bits that must not be captured stay known for what they are.
            return Ok(if self.memory.hides_address(&cell) {
                cell
            } else {
                Cell { provenance: Default::default(), ..cell }
            });
        };
        let known =
            Known { bits: cell.known.bits & low, unknown: ones(self.pointer_bits()) & !low };
        Ok(Cell { opaque: true, ..Cell::fixed(known) })
    }

    fn compare_pointers(
        &mut self,
        predicate: Predicate,
        flags: Flags,
        [a, b]: [Cell; 2],
    ) -> Step<Cell> {
        let op =
            Scalar::new(Operation::Compare(predicate), self.pointer_bits(), 1).with_flags(flags);
        let is_ordering = !matches!(predicate, Predicate::Eq | Predicate::Ne);
        let depends_on_layout = is_ordering && self.memory.pointee(&a) != self.memory.pointee(&b);
        let [a, b] =
            if depends_on_layout { [self.cast_pointer(a)?, self.cast_pointer(b)?] } else { [a, b] };
        Ok(self.lanes.arithmetic(op, [&a, &b, &ZERO])?)
    }

    fn enter(&mut self, activation: Activation) -> Step {
        // The calls of threads do not nest.
        if self.memory.sharing.is_none() {
            self.memory.enter(activation);
        }
        Ok(())
    }

    fn bind(&mut self, pointer: Cell, param: usize, promises: &Attributes) -> Cell {
        self.memory.bind(self.program, pointer, param, promises)
    }

    fn leave(&mut self, results: &[Cell]) -> Step {
        self.memory.leave(self.program, results)
    }

    fn renew(&mut self, exclusions: &[usize]) -> Step {
        let exclusions = exclusions.iter().copied().filter(|_| self.program.uses(Uses::POINTERS));
        self.memory.renew(self.program, exclusions)
    }

    fn claim(&mut self, transfer: Transfer<Cell>, is_store: bool) {
        self.memory.claim(self.program, transfer, is_store);
    }

    fn effects(&self) -> usize {
        self.memory.effects
    }

    fn allocate(&mut self, bytes: u128, align: u32) -> Step<Cell> {
        self.memory.allocate(bytes, align, self.program.interface.grain)
    }

    fn allocations(&self) -> usize {
        self.memory.stack.len()
    }

    fn release(&mut self, kept: usize) {
        self.memory.release(kept);
    }

    fn set_alive(&mut self, pointer: Cell, is_alive: bool) -> Step {
        self.memory.set_alive(&pointer, is_alive, self.program.interface.grain)
    }

    #[inline]
    fn load(&mut self, transfer: Transfer<Cell>, grains: &mut [Cell]) -> Step {
        self.memory.load(self.program, transfer, grains, self.supply.as_deref_mut())
    }

    #[inline]
    fn store(&mut self, transfer: Transfer<Cell>, grains: &[Cell]) -> Step {
        self.memory.store(self.program, transfer, grains)
    }

    #[inline]
    fn badly_padded(&mut self, spare: &[Cell], beside: Cell, width: u32) -> Step<Option<Cell>> {
        // A type with spare bits can only be read back from a store of such a type, which leaves
        // them unspecified, or from a caller's memory, which has them zero.
        let is_padding =
            |it: &Cell| !it.poison && it.known.bits == 0 && (it.undef || it.known.unknown == 0);
        Ok(match spare.iter().all(is_padding) {
            true => None,
            false if !self.lanes.is_single() => Some(Cell::POISON),
            // The value is not specified, and one that a replacement may give ignores them.
            false => {
                (!beside.poison && spare.iter().any(|it| it.poison)).then(|| Cell::opaque(width))
            }
        })
    }

    fn require_apart(&mut self, [a, b]: [Cell; 2], bytes: usize) -> Step {
        let distance = a.known.bits.abs_diff(b.known.bits);
        if (1..bytes as u128).contains(&distance) { Err(Trap::Overlap.into()) } else { Ok(()) }
    }
}
