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

    /// Packs and settles a lane that is a number or poison, if it ends in this page. Gives its marks.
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
        self.settled |= marks;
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
    /// Whether bytes may be packed.
    pub(super) packs: bool,
}

impl Default for Pages {
    fn default() -> Self {
        let (pages, cells, by_address) = Default::default();
        Self { pages, cells, by_address, recent: [0; 256], grains_per_byte: 1, packs: false }
    }
}

/// Objects lie whole slots apart, so the slot of an address goes into its guess.
#[inline]
fn guess_for(address: u64) -> usize {
    usize::from(((address / PAGE) ^ (address >> 20)) as u8)
}

impl Pages {
    pub(super) fn clear(&mut self, grains_per_byte: usize, packs: bool) {
        self.pages.clear();
        self.cells.clear();
        self.by_address.clear();
        self.by_address.shrink_to(1 << 10);
        (self.grains_per_byte, self.packs) = (grains_per_byte, packs && grains_per_byte == 1);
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
        let page = &self.pages[page];
        let is_among = |marks: u64, at: usize| marks >> (at % PAGE as usize) & 1 == 1;
        self.grains(bytes).map(move |at| match page.cells {
            Some(start) if !is_among(page.packed, at) => self.cells[start + at],
            _ if is_among(page.poison, at) => Cell::POISON,
            _ => Cell::defined(page.bytes[at % PAGE as usize].into()),
        })
    }

    /// Sets the grains of some bytes of one page.
    #[inline]
    pub(super) fn write(
        &mut self,
        page: usize,
        bytes: &Range<u64>,
        cells: impl Iterator<Item = Cell>,
    ) {
        let (grains, page) = (self.grains(bytes), &mut self.pages[page]);
        let settled = page.settled;
        page.packed &= !marks(bytes);
        for (at, cell) in grains.zip(cells) {
            let lane = self.packs.then(|| cell.plain()).flatten();
            if lane.and_then(|it| page.set_lane(at as u64, 1, ByteOrder::Little, it)).is_none() {
                let start = *page.cells.get_or_insert_with(|| {
                    let start = self.cells.len();
                    self.cells.resize(start + PAGE as usize * self.grains_per_byte, Cell::POISON);
                    start
                });
                self.cells[start + at] = cell;
            }
        }
        page.settled = settled;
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
