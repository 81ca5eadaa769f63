//! The bytes of a concrete run, kept only where it touches them.
//!
//! The definition keeps a cell for each grain. For the plain domain a byte that is a number or
//! poison is packed, and only the others take a cell.

use std::ops::Range;

use laneproof_ir::ByteOrder;
use rustc_hash::FxHashMap;

use super::Cell;
use crate::vector::PlainLane;
use crate::walk::{Step, Stop};

/// The bytes of a page: one for each bit of its marks.
pub(super) const PAGE: u64 = 64;
/// The most grains that one run may touch.
const MAX_GRAINS: usize = 1 << 21;

pub(super) struct Page {
    pub(super) address: u64,
    /// The object of the input that it belongs to, if any.
    pub(super) object: Option<usize>,
    /// The bytes whose contents are settled: given, drawn or written.
    pub(super) settled: u64,
    pub(super) written: u64,
    /// The bytes that are packed, and those of them that are poison.
    packed: u64,
    poison: u64,
    bytes: [u8; PAGE as usize],
    /// Where the cells of the other bytes start, once there are any.
    cells: Option<usize>,
}

impl Page {
    /// The lane of `size` bytes at an address, if they are all in this page and packed.
    #[inline(always)]
    pub(super) fn lane(&self, address: u64, size: usize, order: ByteOrder) -> Option<PlainLane> {
        let bytes = self.bytes.get((address % PAGE) as usize..)?;
        let bits = match size {
            1 => u64::from(*bytes.first()?),
            2 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
            4 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
            _ => u64::from_le_bytes(*bytes.first_chunk()?),
        };
        let marks = marks(&(address..address + size as u64));
        (self.packed & marks == marks).then(|| match self.poison & marks {
            0 => PlainLane::defined(in_order(bits, size, order)),
            _ => PlainLane::POISON,
        })
    }

    /// Packs a lane that is a number or poison, if it ends in this page. Gives its marks.
    #[inline(always)]
    pub(super) fn set_lane(
        &mut self,
        address: u64,
        size: usize,
        order: ByteOrder,
        lane: PlainLane,
    ) -> Option<u64> {
        (lane.is_number() || lane.is_poison()).then_some(())?;
        let (bytes, bits) =
            (&mut self.bytes[(address % PAGE) as usize..], in_order(lane.bits, size, order));
        match size {
            1 => *bytes.first_mut()? = bits as u8,
            2 => *bytes.first_chunk_mut()? = (bits as u16).to_le_bytes(),
            4 => *bytes.first_chunk_mut()? = (bits as u32).to_le_bytes(),
            _ => *bytes.first_chunk_mut()? = bits.to_le_bytes(),
        }
        let marks = marks(&(address..address + size as u64));
        self.packed |= marks;

        self.poison = if lane.is_poison() { self.poison | marks } else { self.poison & !marks };
        Some(marks)
    }

    /// Packs a number into every byte.
    #[inline]
    pub(super) fn fill(&mut self, byte: impl Fn(u64) -> u8) {
        (self.packed, self.poison) = (u64::MAX, 0);
        self.bytes = std::array::from_fn(|at| byte(self.address + at as u64));
    }
}

#[inline(always)]
fn in_order(bits: u64, size: usize, order: ByteOrder) -> u64 {
    if order == ByteOrder::Big { bits.swap_bytes() >> (64 - 8 * size) } else { bits }
}

pub(super) struct Pages {
    pub(super) pages: Vec<Page>,
    cells: Vec<Cell>,
    by_address: FxHashMap<u64, usize>,
    /// Guesses at `by_address`, which may be of an earlier run.
    recent: [u32; 256],
    grains_per_byte: usize,
    order: ByteOrder,
    /// Whether bytes may be packed.
    pub(super) packs: bool,
}

impl Default for Pages {
    fn default() -> Self {
        let (pages, cells, by_address, order) = Default::default();
        Self { pages, cells, by_address, recent: [0; 256], grains_per_byte: 1, order, packs: false }
    }
}

/// Objects lie whole slots apart, so the slot of an address goes into its guess.
#[inline]
fn guess_for(address: u64) -> usize {
    usize::from(((address / PAGE) ^ (address >> 20)) as u8)
}

impl Pages {
    pub(super) fn clear(&mut self, grains_per_byte: usize, order: ByteOrder, packs: bool) {
        self.pages.clear();
        self.cells.clear();
        self.by_address.clear();
        self.by_address.shrink_to(1 << 10);
        (self.grains_per_byte, self.order, self.packs) = (grains_per_byte, order, packs);
    }

    /// The page at this address, if it has been touched.
    #[inline(always)]
    pub(super) fn find(&mut self, address: u64) -> Option<usize> {
        let guess = self.recent[guess_for(address)] as usize;
        let is_right = self.pages.get(guess).is_some_and(|it| it.address == address / PAGE * PAGE);
        if is_right { Some(guess) } else { self.look_up(address) }
    }

    #[inline(never)]
    fn look_up(&mut self, address: u64) -> Option<usize> {
        let index = *self.by_address.get(&(address / PAGE))?;
        self.recent[guess_for(address)] = index as u32;
        Some(index)
    }

    /// Adds the page around an address, all of whose bytes must then be written.
    pub(super) fn add(&mut self, address: u64, object: Option<usize>) -> Step<usize> {
        let index = self.pages.len();
        if index * PAGE as usize * self.grains_per_byte >= MAX_GRAINS {
            return Err(Stop::Undecided("a run that touches over 2^21 bytes"));
        }
        self.by_address.insert(address / PAGE, index);
        self.recent[guess_for(address)] = index as u32;
        self.pages.push(Page {
            address: address / PAGE * PAGE,
            object,
            settled: 0,
            written: 0,
            packed: 0,
            poison: 0,
            bytes: [0; PAGE as usize],
            cells: None,
        });
        Ok(index)
    }

    /// The positions within their page of the grains of some bytes.
    fn grains(&self, bytes: &Range<u64>) -> Range<usize> {
        let start = (bytes.start % PAGE) as usize * self.grains_per_byte;
        start..start + (bytes.end - bytes.start) as usize * self.grains_per_byte
    }

    /// The grains of some bytes of one page.
    #[inline]
    pub(super) fn read(
        &self,
        page: usize,
        bytes: &Range<u64>,
    ) -> impl ExactSizeIterator<Item = Cell> {
        let (page, shift) = (&self.pages[page], self.grains_per_byte.trailing_zeros());
        self.grains(bytes).map(move |at| {
            let byte = (at >> shift) % PAGE as usize;
            match page.cells {
                Some(start) if page.packed >> byte & 1 == 0 => self.cells[start + at],
                _ if page.poison >> byte & 1 == 1 => Cell::POISON,
                _ => Cell::defined(
                    (page.bytes[byte] >> self.first_bit(at) & 0xff >> (8 - (8 >> shift))).into(),
                ),
            }
        })
    }

    /// Where in its byte a grain starts.
    #[inline]
    fn first_bit(&self, grain: usize) -> usize {
        let rank = if self.order == ByteOrder::Big { !grain } else { grain };
        ((rank & (self.grains_per_byte - 1)) * 8) >> self.grains_per_byte.trailing_zeros()
    }

    /// The byte that these grains make, if all are numbers or all are poison.
    #[inline]
    fn packed(&self, grains: &[Cell]) -> Option<PlainLane> {
        if grains[0].poison {
            return grains.iter().all(|it| *it == Cell::POISON).then_some(PlainLane::POISON);
        }
        let bits = grains.iter().enumerate().try_fold(0, |bits, (at, cell)| {
            Some(bits | cell.plain().filter(|it| it.is_number())?.bits << self.first_bit(at))
        });
        bits.map(PlainLane::defined)
    }

    /// Sets the grains of a byte of a page, without settling it.
    #[inline]
    pub(super) fn write(&mut self, page: usize, address: u64, grains: &[Cell]) {
        let packed = self.packs.then(|| self.packed(grains)).flatten();
        let (at, page) = (self.grains(&(address..address + 1)), &mut self.pages[page]);
        if let Some(lane) = packed {
            page.set_lane(address, 1, ByteOrder::Little, lane);
            return;
        }
        page.packed &= !marks(&(address..address + 1));
        let start = *page.cells.get_or_insert_with(|| {
            let start = self.cells.len();
            self.cells.resize(start + PAGE as usize * self.grains_per_byte, Cell::POISON);
            start
        });
        self.cells[start..][at].iter_mut().zip(grains).for_each(|(cell, grain)| *cell = *grain);
    }
}

/// Cuts a range of addresses at the ends of pages.
#[inline]
pub(super) fn by_page(bytes: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let mut start = bytes.start;
    std::iter::from_fn(move || {
        let end = bytes.end.min((start / PAGE + 1) * PAGE);
        (start < end).then(|| std::mem::replace(&mut start, end)..end)
    })
}

/// The marks of some bytes of one page.
#[inline]
pub(super) fn marks(bytes: &Range<u64>) -> u64 {
    u64::MAX >> (PAGE - (bytes.end - bytes.start)) << (bytes.start % PAGE)
}
