//! The messages between an executor and its stub. Words are 32 bits, in the stub's byte order.
//!
//! The stub first reads four words: the seconds and microseconds of its CPU timer, the vector length
//! that is wanted, and zero. It answers with the length that it has in the third, and the last
//! inverted. After that a request is four words with the lengths of the code, the globals and the
//! data, and then those three; without code, the last code and globals stay.
//!
//! The data is a list of records. Each is the twelve words of `struct record` in `stub/stub.c`, then
//! its frames, then any [conditions](crate::Conditions), then the [`Windows`] of its calls. The reply
//! is the data again, with all those and the record's account of the calls updated. The stub reads a
//! whole request before it writes, so neither side can block the other.

use std::collections::HashMap;
use std::ops::Range;

use crate::memory::CODE;
use crate::window::Windows;
use crate::{
    Code, Effects, Fault, Format, Job, KeptVectors, Outcome, Segment, Signal, Target, conditions,
    stub,
};

const RECORD_BYTES: usize = 48;
/// A request is closed at this much data: it stays in the cache, and little is resent on a fault.
const DATA_BYTES: usize = 128 << 10;
/// No other code is added to this much.
const CODE_BYTES: usize = 256 << 10;

/// Some frames of one job.
#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) job: usize,
    pub(crate) frames: Range<usize>,
    entry: u64,
    code_offset: usize,
    data_offset: usize,
}

/// One request, whose data then becomes the reply.
#[derive(Debug)]
pub(crate) struct Batch {
    target: &'static Target,
    pub(crate) code: Vec<u8>,
    pub(crate) globals: Vec<u8>,
    /// The image that those two are of. They are kept for as long as requests are for the same.
    pub(crate) image: Option<u64>,
    pub(crate) data: Vec<u8>,
    pub(crate) records: Vec<Record>,
    /// The offset of each slice of code, by its address and length.
    placed: HashMap<(usize, usize), usize>,
}

impl Batch {
    pub(crate) fn new(target: &'static Target) -> Self {
        let (code, globals, data, records, placed) = Default::default();
        Self { target, code, globals, image: None, data, records, placed }
    }

    pub(crate) fn clear(&mut self) {
        self.data.clear();
        self.records.clear();
        self.placed.clear();
    }

    /// Adds as many of these frames as fit, and returns the end of those. An empty batch takes at
    /// least one.
    pub(crate) fn add(&mut self, index: usize, job: &Job, wanted: Range<usize>) -> Option<usize> {
        let (target, stride, data_offset) = (self.target, stride(job), self.data.len());
        let (mut windows, mut frames) = (Vec::new(), wanted.start..wanted.start);
        let mut bytes = RECORD_BYTES;
        for frame in wanted {
            let own = (!job.memory.is_empty()).then(|| Windows::of(target, job, frame));
            let more = stride + conditions_bytes(job) + own.as_ref().map_or(0, Windows::bytes);
            if data_offset + bytes + more > DATA_BYTES && (data_offset > 0 || !frames.is_empty()) {
                break;
            }
            windows.extend(own);
            (bytes, frames.end) = (bytes + more, frame + 1);
        }
        if frames.is_empty() {
            return None;
        }
        let code_offset = self.place(job.code)?;
        let (entry, callee, keeps_floats, kept) = match job.code {
            Code::Bytes { entry, .. } => {
                (CODE.start + (code_offset + entry) as u64, 0, true, KeptVectors::Usual)
            }
            Code::Linked { image, entry, callee, kept } => {
                (entry, callee, image.keeps_floats, kept)
            }
        };
        let [stride_word, count, length] = [stride, frames.len(), bytes].map(|it| it as u64);
        target.push(
            &[entry, callee, stride_word, count, length, keeps_floats.into()],
            &mut self.data,
        );
        target
            .push(&[0, 0, 0, 0, kept as u64, (!job.conditions.is_empty()).into()], &mut self.data);
        let all = &job.frames[frames.start * job.frame_bytes..frames.end * job.frame_bytes];
        for frame in all.chunks(job.frame_bytes) {
            self.data.extend_from_slice(frame);
            self.data.resize(self.data.len() + stride - frame.len(), 0);
        }
        for conditions in job.conditions.get(frames.clone()).unwrap_or_default() {
            conditions.write(target, &mut self.data);
        }
        for (call, windows) in windows.iter().enumerate() {
            windows.write(target, call, &mut self.data);
        }
        let end = frames.end;
        self.records.push(Record { job: index, frames, entry, code_offset, data_offset });
        Some(end)
    }

    fn place(&mut self, code: Code) -> Option<usize> {
        let (bytes, image) = (code.bytes(), code.image().map(|image| image.serial));
        if image.is_some() && image == self.image {
            return Some(0);
        }
        if self.records.is_empty() {
            self.code.clear();
            self.globals.clear();
            self.image = image;
        } else if image.or(self.image).is_some() {
            // An image is linked for the start of the code.
            return None;
        }
        let key = (bytes.as_ptr().addr(), bytes.len());
        if let Some(&offset) = self.placed.get(&key) {
            return Some(offset);
        }
        let offset = self.code.len().next_multiple_of(64.max(1 << bytes.len().trailing_zeros()));
        if offset > 0 && offset + bytes.len() > CODE_BYTES {
            return None;
        }
        self.code.resize(offset, self.target.padding);
        self.code.extend_from_slice(bytes);
        if let Some(image) = code.image() {
            self.globals.clone_from(&image.globals);
        }
        if self.target.format != Format::Wasm {
            // Code that runs off its end must trap, not enter the next job's.
            self.code.resize((self.code.len() + 8).min(Job::MAX_CODE_BYTES), self.target.padding);
        }
        self.placed.insert(key, offset);
        Some(offset)
    }

    fn word(&self, record: &Record, index: usize) -> u32 {
        self.target.read(&self.data[record.data_offset..], index)
    }

    /// Whether the reply starts as the request did: a job may have written to the socket itself.
    pub(crate) fn is_reply(&self) -> bool {
        self.records.iter().all(|record| self.word(record, 0) == record.entry as u32)
    }

    /// Appends the frames, segments and effects of a record, or says why its calls did not all return.
    pub(crate) fn collect(
        &self,
        record: &Record,
        job: &Job,
        (frames, memory, effects): (&mut Vec<u8>, &mut Vec<Vec<Segment>>, &mut Vec<Effects>),
    ) -> Result<(), Stop> {
        if self.word(record, 7) != 0 {
            return Err(self.stop(record, job));
        }
        let body = &self.data[record.data_offset + RECORD_BYTES..];
        let (returned, rest) = body.split_at(record.frames.len() * stride(job));
        let (seen, mut rest) = rest.split_at(record.frames.len() * conditions_bytes(job));
        let code = (job.code.bytes(), record.code_offset);
        effects
            .extend(seen.chunks(conditions::BYTES).map(|it| Effects::read(self.target, it, code)));
        for frame in returned.chunks(stride(job)) {
            frames.extend_from_slice(&frame[..job.frame_bytes]);
        }
        for frame in record.frames.clone().take(job.memory.len()) {
            let windows = Windows::of(self.target, job, frame);
            memory.push(windows.read(rest).map_err(|address| Stop {
                outcome: Outcome::Faulted { frame, fault: Fault::StrayStore { address } },
                ends_batch: false,
            })?);
            rest = &rest[windows.bytes()..];
        }
        Ok(())
    }

    fn stop(&self, record: &Record, job: &Job) -> Stop {
        let [done, status, pc, address] = [6, 7, 8, 9].map(|index| self.word(record, index));
        let frame = record.frames.start + (done as usize).min(record.frames.len() - 1);
        let (signal, code) = (Signal(status as i32), job.code.bytes());
        let offset = u64::from(pc).wrapping_sub(CODE.start + record.code_offset as u64) as usize;
        let offset = (offset < code.len()).then_some(offset);
        let faulted = |fault| Outcome::Faulted { frame, fault };
        // WebAssembly tells no address.
        let is_told = self.target.format != Format::Wasm;
        let at = if is_told { offset } else { Some(0) }.filter(|_| signal == Signal::ILLEGAL);
        let instruction =
            at.and_then(|at| Some((at, (self.target.real_instruction)(&code[at..])?)));
        let name = job.code.image().and_then(|image| {
            [pc, address].into_iter().find_map(|it| image.unresolved_at(it.into()))
        });
        let outcome = match (status, instruction, name) {
            (stub::CLOBBERED, ..) => faulted(Fault::Clobbered),
            (stub::DIRECTION, ..) => faulted(Fault::Direction),
            (stub::FLOAT_CONTROL, ..) => faulted(Fault::FloatControl),
            (stub::X87_STACK, ..) => faulted(Fault::X87Stack),
            (stub::NO_ROOM, ..) => Outcome::NoRoom,
            _ if signal.0 == libc::SIGPROF => Outcome::Hung { frame },
            (_, Some((offset, instruction)), _) => {
                Outcome::MissingInstruction { offset, instruction }
            }
            (_, _, Some(name)) => Outcome::MissingSymbol(name.into()),
            _ => {
                let is_access = is_told && signal == Signal::SEGMENTATION && address != u32::MAX;
                faulted(Fault::Signal {
                    signal,
                    offset,
                    address: is_access.then_some(address.into()),
                })
            }
        };
        Stop { outcome, ends_batch: signal != Signal::ILLEGAL }
    }
}

/// A job that did not return.
pub(crate) struct Stop {
    pub(crate) outcome: Outcome,
    /// The stub goes on after `SIGILL`, which on a lesser CPU every job may raise.
    pub(crate) ends_batch: bool,
}

fn conditions_bytes(job: &Job) -> usize {
    if job.conditions.is_empty() { 0 } else { conditions::BYTES }
}

fn stride(job: &Job) -> usize {
    job.frame_bytes.next_multiple_of(16)
}
