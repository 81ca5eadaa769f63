//! The buffers behind pointer parameters, byte by byte, and the races between lanes on them.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cell::{Cause, Cell, Doubt, Origin, ones, signed};
use crate::LaneSet;

/// An address holds its parameter's position above a signed offset of this many bits.
const OFFSET_BITS: u32 = 40;

/// The address of the buffer behind parameter `index`.
pub(super) fn pointer(index: usize) -> u64 {
    (index as u64) << OFFSET_BITS
}

/// The parameter and the offset that an address names.
pub(super) fn split(address: u64) -> (usize, i64) {
    ((address >> OFFSET_BITS) as usize, signed(address, OFFSET_BITS))
}

pub(super) fn advance(address: u64, bytes: i64) -> u64 {
    let offset = address.wrapping_add_signed(bytes) & ones(OFFSET_BITS);
    address & !ones(OFFSET_BITS) | offset
}

/// What has happened to a byte.
#[derive(Default)]
struct Byte {
    /// The last store, and its lane.
    stored: Option<(usize, Cell)>,
    /// Since the last barrier: each other lane's last store, any of which might be the one to stay.
    rivals: SmallVec<[(usize, Cell); 0]>,
    /// Since the last barrier: the lanes that stored and loaded.
    writers: LaneSet,
    readers: LaneSet,
}

pub(super) struct Memory {
    input: u64,
    bytes: FxHashMap<u64, Byte>,
    /// The addresses that were touched since the last barrier.
    unsettled: Vec<u64>,
    /// Whether a lane loaded what another stored, with no barrier between them.
    pub(super) has_raced: bool,
}

impl Memory {
    pub(super) fn new(input: u64) -> Self {
        Self { input, bytes: FxHashMap::default(), unsettled: Vec::new(), has_raced: false }
    }

    pub(super) fn load(&mut self, lane: usize, address: u64) -> Cell {
        let byte = self.touch(address);
        byte.readers.insert(lane);
        self.has_raced |= byte.writers.iter().any(|other| other != lane);
        self.content(address)
    }

    pub(super) fn store(&mut self, lane: usize, address: u64, cell: Cell) {
        let byte = self.touch(address);
        let earlier = byte.stored.replace((lane, cell));
        if !byte.writers.is_empty() {
            byte.rivals.extend(earlier);
            byte.rivals.retain(|(other, _)| *other != lane);
        }
        byte.writers.insert(lane);
        self.has_raced |= byte.readers.iter().any(|other| other != lane);
    }

    fn touch(&mut self, address: u64) -> &mut Byte {
        let byte = self.bytes.entry(address).or_default();
        if byte.writers.is_empty() && byte.readers.is_empty() {
            self.unsettled.push(address);
        }
        byte
    }

    /// Orders all earlier accesses before all later ones.
    pub(super) fn barrier(&mut self) {
        for address in std::mem::take(&mut self.unsettled) {
            let stored = self.writer(address).map(|lane| (lane, self.content(address)));
            self.bytes.insert(address, Byte { stored, ..Byte::default() });
        }
    }

    pub(super) fn content(&self, address: u64) -> Cell {
        let Some(Byte { stored: Some((_, last)), rivals, .. }) = self.bytes.get(&address) else {
            return Cell::exactly(self.initial(address).into());
        };
        rivals.iter().fold(*last, |cell, (_, rival)| {
            let doubt = if rival.seen == last.seen { Doubt::None } else { Doubt::Arbitrary };
            let race = Origin { cause: Cause::Race, place: 0 };
            cell.doubted(doubt, Some(race)).doubted_like(&[*rival])
        })
    }

    /// The lane that last stored to an address.
    pub(super) fn writer(&self, address: u64) -> Option<usize> {
        self.bytes.get(&address)?.stored.map(|(lane, _)| lane)
    }

    /// The addresses that were stored to, in no order.
    pub(super) fn written(&self) -> impl Iterator<Item = u64> {
        self.bytes.iter().filter(|(_, byte)| byte.stored.is_some()).map(|(&address, _)| address)
    }

    fn initial(&self, address: u64) -> u8 {
        let (param, offset) = split(address);
        let counted = (1000 * (param as i64 + 1) + (offset >> 2)) as u32;
        let random = || Rng::with_seed(u64::from(counted) << 8 | self.input).u32(..);
        let word = match self.input {
            0 => counted,
            odd if odd % 2 == 1 => random(),
            _ => random() % 64,
        };
        word.to_le_bytes()[(offset & 3) as usize]
    }
}
