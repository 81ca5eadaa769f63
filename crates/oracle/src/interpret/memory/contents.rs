//! What the bytes hold: loads, stores, and what an open run draws.

use super::{Footprint, LAST_OBJECT, Memory, NEW_OBJECT, Pointee, Supply, initial_byte};
use crate::input::{Datum, MAX_OBJECTS, Object, Owner, Reference, unread_byte};
use crate::interpret::pages::{PAGE, by_page, marks};
use crate::interpret::{Cell, regroup};
use crate::program::{Program, Transfer};
use crate::scalar::ones;
use crate::walk::Step;
use laneproof_ir::{ByteOrder, Element, Lane};
use std::ops::Range;

impl Memory {
    pub(in crate::interpret) fn load(
        &mut self,
        program: Program<'_>,
        transfer: Transfer<Cell>,
        all: &mut [Cell],
        supply: Option<&mut Supply<'_>>,
    ) -> Step {
        let (pointee, address, hides_contents) =
            self.admit(program, &transfer.at(()), Self::defined(&transfer.pointer)?, false)?;
        match (pointee, supply) {
            (Pointee::Local(local), _) if !self.locals[local].is_alive => {
                all.fill(Cell::POISON);
                return Ok(());
            }
            (Pointee::Object(object), Some(supply)) => {
                self.draw(program, object, address, &transfer, supply)?
            }
            _ => {}
        }
        let (span, mut grains) = (address..address + transfer.bytes as u64, &mut *all);
        // What a caller wrote is hidden from its callee too, but the marks do not say who wrote.
        let hides_all =
            !self.is_replacement && self.open.iter().any(|it| !it.promises.is_outermost);
        for bytes in by_page(span.clone()) {
            let page = self.page(program, pointee, bytes.start)?;
            let (written, found) = (
                self.pages.pages[page].written >> (bytes.start % PAGE),
                self.pages.read(page, &bytes),
            );
            let part = grains.split_off_mut(..found.len()).unwrap_or_default();
            part.iter_mut().zip(found).for_each(|(grain, cell)| *grain = cell);
            if hides_contents {
                let each_byte = part.chunks_mut(program.interface.grains_per_byte()).enumerate();
                each_byte
                    .filter(|(byte, _)| hides_all || written >> byte & 1 == 0)
                    .for_each(|(_, it)| it.fill(Cell::POISON));
            }
        }
        if self.is_watched {
            self.spoil(program, &transfer.at(()), (&transfer.pointer).into(), (pointee, span), all);
        }
        let is_device = matches!(pointee, Pointee::Object(_))
            && transfer.element != Element::Pointer
            && transfer.spare_bits == 0;
        if transfer.is_volatile && self.is_restless && is_device && all[0].is_defined() {
            all[0].known.bits ^= (self.journal.volatile % 2) as u128;
        }
        Ok(())
    }

    pub(in crate::interpret) fn store(
        &mut self,
        program: Program<'_>,
        transfer: Transfer<Cell>,
        grains: &[Cell],
    ) -> Step {
        let (pointee, address, _) =
            self.admit(program, &transfer.at(()), Self::defined(&transfer.pointer)?, true)?;
        if transfer.is_volatile && self.sharing.is_none() {
            self.journal.stored.extend(grains);
        }
        self.note_stored(program, pointee, address, grains)?;
        self.write(program, pointee, address, grains, true)
    }

    #[inline]
    pub(in crate::interpret) fn write(
        &mut self,
        program: Program<'_>,
        pointee: Pointee,
        address: u64,
        grains: &[Cell],
        is_store: bool,
    ) -> Step {
        let mut each_byte = grains.chunks_exact(program.interface.grains_per_byte());
        for bytes in
            by_page(address..address + (grains.len() / program.interface.grains_per_byte()) as u64)
        {
            let page = self.page(program, pointee, bytes.start)?;
            bytes
                .clone()
                .zip(&mut each_byte)
                .for_each(|(at, byte)| self.pages.write(page, at, byte));
            let page = &mut self.pages.pages[page];
            page.settled |= marks(&bytes);
            page.written |= if is_store { marks(&bytes) } else { 0 };
        }
        Ok(())
    }

    /// Draws each lane of a load that nothing has settled. Lanes of odd widths, and those that are
    /// settled in part, are drawn as bytes.
    pub(super) fn draw(
        &mut self,
        program: Program<'_>,
        object: usize,
        address: u64,
        transfer: &Transfer<Cell>,
        supply: &mut Supply<'_>,
    ) -> Step {
        let width = program.interface.width(transfer.element);
        let size = if width.is_multiple_of(8) { u64::from(width / 8) } else { 1 };
        let end = address + transfer.bytes as u64;
        for start in (address..end).step_by(size as usize) {
            let mut unsettled = 0_u32;
            for bytes in by_page(start..start + size) {
                let page = self.page(program, Pointee::Object(object), bytes.start)?;
                unsettled |= (((!self.pages.pages[page].settled & marks(&bytes))
                    >> (bytes.start % PAGE)) as u32)
                    << (bytes.start - start);
            }
            let offset = self.offsets(program, object, start, 0).start;
            let is_whole = width.is_multiple_of(8) && u64::from(unsettled.count_ones()) == size;
            let bytes = (0..size).filter(|byte| unsettled >> byte & 1 == 1).take(if is_whole {
                1
            } else {
                usize::MAX
            });
            for byte in bytes {
                let element = if is_whole { transfer.element } else { Element::Int(8) };
                let top =
                    if program.function.byte_order == ByteOrder::Big { address } else { end - 1 };
                let lane = match supply(&self.objects[object].owner, element) {
                    LAST_OBJECT
                        if element == Element::Pointer
                            && matches!(
                                self.objects[self.objects.len() - 1].owner,
                                Owner::Loaded(_)
                            ) =>
                    {
                        Reference { object: self.objects.len() - 1, offset: 0 }.lane()
                    }
                    NEW_OBJECT | LAST_OBJECT if element == Element::Pointer => {
                        let loaded =
                            self.objects.iter().filter(|it| matches!(it.owner, Owner::Loaded(_)));
                        self.new_object(Owner::Loaded(loaded.count() + 1))
                    }
                    // Spare bits are zero, as a store of this type leaves them.
                    Lane::Bits(bits) if start == top && transfer.spare_bits > 0 => {
                        Lane::Bits(bits & ones(8 - u32::from(transfer.spare_bits)))
                    }
                    lane => lane,
                };
                let datum = Datum { object, offset: offset + byte as i64, element };
                self.drawn.push((datum, lane));
                self.put(program, datum, lane)?;
            }
        }
        Ok(())
    }

    /// A pointer to a new object, or null if there are too many.
    pub(in crate::interpret) fn new_object(&mut self, owner: Owner) -> Lane {
        let index = self.objects.len();
        if index >= MAX_OBJECTS {
            return Lane::Bits(0);
        }
        self.objects.push(Object::new(owner));
        self.objects[index].place(index, true, self.window);
        self.footprints.push(Footprint::default());
        Reference { object: index, offset: 0 }.lane()
    }

    /// Sets a lane of an object, as its caller or a callee would.
    #[inline(always)]
    pub(in crate::interpret) fn put(
        &mut self,
        program: Program<'_>,
        datum: Datum,
        lane: Lane,
    ) -> Step {
        match self.put_packed(program, datum, Cell::of(lane, datum.element.bits()))? {
            true => Ok(()),
            false => self.put_grains(program, datum, lane),
        }
    }

    #[inline(never)]
    fn put_grains(
        &mut self,
        program: Program<'_>,
        Datum { object, offset, element }: Datum,
        lane: Lane,
    ) -> Step {
        let (interface, width) = (program.interface, program.interface.width(element));
        let cell = if element == Element::Pointer {
            self.pointer(lane, None, width)
        } else {
            Cell::of(lane, width)
        };
        let mut grains = smallvec::SmallVec::<[Cell; 8]>::from_elem(
            Cell::POISON,
            (width / interface.grain) as usize,
        );
        regroup(&[cell], width, &mut grains, interface.grain, program.function.byte_order);
        self.write(
            program,
            Pointee::Object(object),
            self.objects[object].base.wrapping_add_signed(offset),
            &grains,
            false,
        )
    }

    /// Appends the grains of some bytes of an object.
    pub(crate) fn inspect(
        &mut self,
        program: Program<'_>,
        object: usize,
        offsets: Range<i64>,
        out: &mut Vec<Cell>,
    ) -> Step {
        let [start, end] = [offsets.start, offsets.end]
            .map(|it| self.objects[object].base.wrapping_add_signed(it));
        by_page(start..end).try_for_each(|bytes| {
            let page = self.page(program, Pointee::Object(object), bytes.start)?;
            out.extend(self.pages.read(page, &bytes));
            Ok(())
        })
    }

    /// Adds what an open run has written to the objects' writable bytes.
    pub(crate) fn note_writes(&mut self) {
        for page in &self.pages.pages {
            let Some(object) = page.object.map(|it| &mut self.objects[it]) else { continue };
            let (mut left, start) = (page.written, page.address.wrapping_sub(object.base) as i64);
            while left != 0 {
                let (first, length) =
                    (left.trailing_zeros(), (left >> left.trailing_zeros()).trailing_ones());
                object.writable.push(start + i64::from(first)..start + i64::from(first + length));
                left &= !((ones(length) as u64) << first);
            }
        }
        for object in &mut self.objects {
            object.writable.sort_unstable_by_key(|it| it.start);
            object.writable.dedup_by(|next, last| {
                let is_joined = next.start <= last.end;
                last.end = if is_joined { last.end.max(next.end) } else { last.end };
                is_joined
            });
        }
    }

    /// The page around an address, which is filled when it is first touched.
    #[inline(always)]
    pub(super) fn page(
        &mut self,
        program: Program<'_>,
        pointee: Pointee,
        address: u64,
    ) -> Step<usize> {
        match self.pages.find(address) {
            Some(page) => Ok(page),
            None => self.new_page(program, pointee, address),
        }
    }

    #[inline(never)]
    fn new_page(&mut self, program: Program<'_>, pointee: Pointee, address: u64) -> Step<usize> {
        let (function, interface) = (program.function, program.interface);
        let (object, name, base) = match pointee {
            Pointee::Local(local) => {
                (None, self.locals[local].table.as_deref(), self.locals[local].span.start)
            }
            Pointee::Object(index) => match &self.objects[index] {
                Object { owner: Owner::Global(name), base, .. } => {
                    (Some(index), Some(&**name), *base)
                }
                other => (Some(index), None, other.base),
            },
        };
        // Another module may have changed a variable that it can see.
        let global = name
            .and_then(|name| function.global(name))
            .filter(|it| it.content.is_some() && (it.is_constant || it.is_internal));
        let index = self.pages.add(address, object)?;
        if let (None, Some(object), true) = (global, object, self.pages.packs) {
            self.pages.pages[index].fill(|at| unread_byte(object, at.wrapping_sub(base) as i64));
            return Ok(index);
        }
        let mut grains = [Cell::POISON; 8];
        let grains = &mut grains[..interface.grains_per_byte()];
        for at in (address / PAGE * PAGE..).take(PAGE as usize) {
            let offset = at.wrapping_sub(base);
            let content = match (global, object) {
                (Some(global), _) => initial_byte(global, offset, function.byte_order),
                (_, Some(object)) => match &self.sharing {
                    Some(sharing) => sharing.initial_byte(object, offset as i64),
                    None => Lane::Bits(unread_byte(object, offset as i64).into()),
                },
                (None, None) => Lane::Undef,
            };
            regroup(&[Cell::of(content, 8)], 8, grains, interface.grain, function.byte_order);
            self.pages.write(index, at, grains);
        }
        self.pages.pages[index].settled = if global.is_some() { u64::MAX } else { 0 };
        Ok(index)
    }
}
