//! Loads and stores of whole vectors of plain lanes, on packed bytes.
//!
//! Each gives false where it meets anything else. The access is then made again a grain at a time,
//! which comes to the same whatever has been done of it.

use super::{Memory, Pointee, Pointer, Supply};
use crate::input::Datum;
use crate::interpret::Cell;
use crate::interpret::pages::{PAGE, marks};
use crate::program::{Program, Transfer};
use crate::vector::PlainLane;
use crate::walk::Step;

impl Memory {
    #[inline]
    pub(in crate::interpret) fn load_packed(
        &mut self,
        program: Program<'_>,
        transfer: &Transfer,
        pointer: Pointer,
        lanes: &mut [PlainLane],
        mut supply: Option<&mut Supply<'_>>,
    ) -> Step<bool> {
        let (size, order) = (usize::from(transfer.lane_bytes), program.function.byte_order);
        if size == 0 || !self.pages.packs {
            return Ok(false);
        }
        let (pointee, mut address, hides_contents) =
            self.admit(program, transfer, pointer, false)?;
        if hides_contents
            || self.is_watched
            || matches!(pointee, Pointee::Local(it) if !self.locals[it].is_alive)
        {
            return Ok(false);
        }
        for lane in lanes {
            let page = self.page(program, pointee, address)?;
            if let (Some(supply), Pointee::Object(object)) = (&mut supply, pointee) {
                let marks = marks(&(address..address + size as u64));
                match self.pages.pages[page].settled & marks {
                    _ if address % PAGE + size as u64 > PAGE => return Ok(false),
                    settled if settled == marks => {}
                    0 => {
                        let offset = self.offsets(program, object, address, 0).start;
                        let datum = Datum { object, offset, element: transfer.element };
                        let drawn = supply(&self.objects[object].owner, datum.element);
                        self.drawn.push((datum, drawn));
                        self.put(program, datum, drawn)?;
                    }
                    _ => return Ok(false),
                }
            }
            let Some(found) = self.pages.pages[page].lane(address, size, order) else {
                return Ok(false);
            };
            (*lane, address) = (found, address + size as u64);
        }
        Ok(true)
    }

    #[inline]
    pub(in crate::interpret) fn store_packed(
        &mut self,
        program: Program<'_>,
        transfer: &Transfer,
        pointer: Pointer,
        lanes: &[PlainLane],
    ) -> Step<bool> {
        let (size, order) = (usize::from(transfer.lane_bytes), program.function.byte_order);
        if size == 0 || !self.pages.packs {
            return Ok(false);
        }
        let (pointee, mut address, _) = self.admit(program, transfer, pointer, true)?;
        for &lane in lanes {
            let page = self.page(program, pointee, address)?;
            let page = &mut self.pages.pages[page];
            let Some(marks) = page.set_lane(address, size, order, lane) else { return Ok(false) };
            (page.written, page.settled) = (page.written | marks, page.settled | marks);
            address += size as u64;
        }
        Ok(true)
    }

    /// As [`Self::put`].
    #[inline(always)]
    pub(super) fn put_packed(
        &mut self,
        program: Program<'_>,
        datum: Datum,
        cell: Cell,
    ) -> Step<bool> {
        let size = datum.element.bits() as usize / 8;
        let is_packable = self.pages.packs && matches!(datum.element.bits(), 8 | 16 | 32 | 64);
        let Some(lane) = cell.plain().filter(|_| is_packable) else { return Ok(false) };
        let address = self.objects[datum.object].base.wrapping_add_signed(datum.offset);
        let page = self.page(program, Pointee::Object(datum.object), address)?;
        let page = &mut self.pages.pages[page];
        let marks = page.set_lane(address, size, program.function.byte_order, lane);
        page.settled |= marks.unwrap_or(0);
        Ok(marks.is_some())
    }
}
