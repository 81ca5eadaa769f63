//! Windows: a call's segments with the bytes beside them, which the stub exchanges with memory.

use std::ops::Range;

use crate::job::sorted;
use crate::memory::{GLOBALS, READ_ONLY};
use crate::{Arena, Format, Image, Job, Segment, Target};

/// How many bytes on each side of a segment are watched, at least.
const MARGIN: u64 = 64;
/// Windows start and end on multiples of this.
const GRAIN: u64 = 16;
const HEADER_BYTES: usize = 16;

/// The windows of one call.
pub(crate) struct Windows<'a> {
    /// The index of the call's frame in its job.
    frame: usize,
    segments: &'a [Segment],
    image: Option<&'a Image>,
    ranges: Vec<Range<u64>>,
}

impl<'a> Windows<'a> {
    /// Segments that are near each other share a window.
    pub(crate) fn of(target: &Target, job: &Job<'a>, frame: usize) -> Self {
        let segments = job.memory.get(frame).map_or(&[][..], Vec::as_slice);
        let mut ranges = Vec::<Range<u64>>::new();
        for segment in sorted(segments) {
            let bounds = match target.format {
                Format::Wasm => 0..u64::MAX,
                _ => Arena::room_at(segment.address).unwrap_or(GLOBALS),
            };
            let start = ((segment.address - MARGIN) / GRAIN * GRAIN).max(bounds.start);
            let end = (segment.range().end + MARGIN).next_multiple_of(GRAIN).min(bounds.end);
            match ranges.last_mut() {
                Some(last) if last.end >= start => last.end = end,
                _ => ranges.push(start..end),
            }
        }
        Self { frame, segments, image: job.code.image(), ranges }
    }

    /// Their length in a message.
    pub(crate) fn bytes(&self) -> usize {
        self.ranges.iter().map(|it| HEADER_BYTES + (it.end - it.start) as usize).sum()
    }

    fn within(&self, range: &Range<u64>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let inside = |(_, it): &(usize, &Segment)| (range.start..=range.end).contains(&it.address);
        self.segments.iter().enumerate().filter(inside).map(|(index, segment)| {
            let start = (segment.address - range.start) as usize;
            (index, start..start + segment.bytes.len())
        })
    }

    /// Appends what a window holds before the call.
    fn fill(&self, range: &Range<u64>, data: &mut Vec<u8>) {
        let start = data.len();
        // Never zero or all ones, and different from call to call, so that no stray value hides long.
        let (first, bytes) =
            (range.start as u8 as usize * 29 + self.frame * 11, (range.end - range.start) as usize);
        data.extend((0..bytes).map(|at| 0x40 + (first + at * 29) as u8 % 0x80));
        for (byte, address) in data[start..].iter_mut().zip(range.clone()) {
            let Some(constant) = self.image.and_then(|it| it.constant_at(address)) else { break };
            *byte = constant;
        }
        for (index, place) in self.within(range) {
            data[start..][place].copy_from_slice(&self.segments[index].bytes);
        }
    }

    /// Appends them to a request, for the call with this position in its record.
    pub(crate) fn write(&self, target: &Target, call: usize, data: &mut Vec<u8>) {
        for range in &self.ranges {
            target.push(
                &[call as u64, range.start, range.end - range.start, range.start >> 32],
                data,
            );
            self.fill(range, data);
        }
    }

    /// Takes the segments from the start of a reply, or gives the address of a stray store.
    pub(crate) fn read(&self, mut reply: &[u8]) -> Result<Vec<Segment>, u64> {
        let (mut segments, mut allowed) = (self.segments.to_vec(), Vec::new());
        for range in &self.ranges {
            let found;
            (found, reply) = reply[HEADER_BYTES..].split_at((range.end - range.start) as usize);
            allowed.clear();
            self.fill(range, &mut allowed);
            for (index, place) in self.within(range) {
                if !(READ_ONLY..Arena::FAR.start).contains(&segments[index].address) {
                    segments[index].bytes.copy_from_slice(&found[place.clone()]);
                    allowed[place.clone()].copy_from_slice(&found[place]);
                }
            }
            if found != allowed {
                let same =
                    found.iter().zip(&allowed).take_while(|(found, allowed)| found == allowed);
                return Err(range.start + same.count() as u64);
            }
        }
        Ok(segments)
    }
}
