//! Where a function's arguments and results lie: one after another, in slots.

use laneproof_ir::{Element, Observed, Type};

use crate::syntax::Held;

/// What fills the spare lanes and bits of arguments.
const FILLER: u8 = 0xa5;

/// The place of one register or array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slot {
    /// Its position among all of the function's.
    pub(crate) index: usize,
    /// Its bytes from the start of the frame.
    pub(crate) offset: usize,
    pub(crate) held: Held,
}

impl Slot {
    fn lane_bytes(self) -> usize {
        self.held.width() as usize / 8
    }

    fn end(self) -> usize {
        (self.offset + self.held.bits() / 8).next_multiple_of(8)
    }

    /// Where a lane lies in the frame.
    pub(crate) fn lane_offset(self, lane: usize) -> usize {
        self.offset + lane * self.lane_bytes()
    }

    /// The bits of its lanes, from a frame that starts at `start`.
    pub(crate) fn lanes(self, frame: &[u8], start: usize) -> impl Iterator<Item = u128> {
        let bytes = &frame[self.offset - start..][..self.held.bits() / 8];
        let lane = |it: &[u8]| it.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
        bytes.chunks_exact(self.lane_bytes()).map(move |it| lane(it).into())
    }
}

/// A parameter or a result.
#[derive(Clone, Debug)]
struct Place {
    ty: Type,
    /// How many of its lanes each slot has.
    per_slot: usize,
    slots: Vec<Slot>,
}

/// The frame of one call: all arguments, and then all results. A condition is stored as an integer of
/// all ones or all zeros.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    params: Vec<Place>,
    results: Vec<Place>,
    input_bytes: usize,
    bytes: usize,
}

/// A lane of a result that a program looks at.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// Which result it is of.
    pub result: usize,
    /// Its number there.
    pub lane: usize,
    /// Its right value, or where it has several, the wrong one that was seen.
    pub known: u128,
    /// Which of the two that is.
    pub is_right: bool,
}

/// A [`Check`] within its slot.
pub(crate) struct Watched {
    pub(crate) slot: Slot,
    pub(crate) lane: usize,
    /// The bits of the lane that count.
    pub(crate) significant: u64,
    pub(crate) known: u64,
    /// The operator by which a wrong lane compares with the known value.
    pub(crate) is_wrong_if: &'static str,
    /// What is printed after the lane's value.
    pub(crate) remark: String,
}

impl Layout {
    /// Adds a parameter, or after all those a result, in as many slots as its lanes need.
    pub(crate) fn add(
        &mut self,
        is_result: bool,
        ty: Type,
        (held, per_slot): (Held, usize),
    ) -> Vec<Slot> {
        let mut last = self.slots().last();
        let next = |_| {
            let (index, offset) = last.map_or((0, 0), |it| (it.index + 1, it.end()));
            *last.insert(Slot { index, offset, held })
        };
        let slots = Vec::from_iter((0..ty.lanes().div_ceil(per_slot)).map(next));
        self.bytes = last.map_or(0, Slot::end);
        if !is_result {
            self.input_bytes = self.bytes;
        }
        let place = Place { ty, per_slot, slots: slots.clone() };
        if is_result { &mut self.results } else { &mut self.params }.push(place);
        slots
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = Slot> {
        self.params.iter().flat_map(|it| &it.slots).copied()
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = Slot> {
        self.results.iter().flat_map(|it| &it.slots).copied()
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.inputs().chain(self.outputs())
    }

    /// The bytes of all arguments.
    pub fn input_bytes(&self) -> usize {
        self.input_bytes
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// The bytes of all results.
    pub fn output_bytes(&self) -> usize {
        self.bytes() - self.input_bytes()
    }

    /// Appends the arguments of one call, from the bits of their lanes.
    pub fn append_input(
        &self,
        arguments: impl Iterator<Item = impl Iterator<Item = u128>>,
        bytes: &mut Vec<u8>,
    ) {
        let start = bytes.len();
        bytes.resize(start + self.input_bytes(), FILLER);
        for (place, lanes) in self.params.iter().zip(arguments) {
            let is_condition = place.ty.element() == Element::Int(1);
            let mut lanes = lanes.take(place.ty.lanes());
            for slot in &place.slots {
                let room = bytes[start + slot.offset..].chunks_exact_mut(slot.lane_bytes());
                for (lane, bits) in room.take(place.per_slot).zip(&mut lanes) {
                    let bits = if is_condition { bits.wrapping_neg() } else { bits };
                    lane.iter_mut().zip(bits.to_le_bytes()).for_each(|(to, byte)| *to = byte);
                }
            }
        }
    }

    /// The results of one call, from its [`Self::output_bytes`].
    pub fn observe(&self, output: &[u8]) -> Observed {
        let start = self.input_bytes();
        let lanes = |place: &Place| {
            let (count, ones) = (place.ty.lanes(), place.ty.element().all_ones());
            let mut lanes = Vec::with_capacity(count);
            for slot in &place.slots {
                let own = slot.lanes(output, start).take(place.per_slot.min(count - lanes.len()));
                lanes.extend(own.map(|it| it & ones));
            }
            lanes
        };
        Observed { results: self.results.iter().map(lanes).collect(), buffers: Vec::new() }
    }

    pub(crate) fn watch(&self, check: Check) -> Option<Watched> {
        let place = self.results.get(check.result)?;
        let (is_wrong_if, verdict) =
            if check.is_right { ("!=", "should be") } else { ("==", "must not be") };
        Some(Watched {
            slot: *place.slots.get(check.lane / place.per_slot)?,
            lane: check.lane % place.per_slot,
            significant: place.ty.element().all_ones() as u64,
            known: check.known as u64,
            is_wrong_if,
            remark: format!(" in lane {}, which {verdict} {:x}", check.lane, check.known),
        })
    }
}
