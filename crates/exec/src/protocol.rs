//! The messages between an executor and its stub. Words are 64 bits, in the stub's byte order.
//!
//! The stub first reads the `itimerval` of its CPU timer, and echoes it. After that a request is
//! the lengths of the code and the data, then both; without code, the last code stays. The data is
//! a list of records: `entry, stride, count, done, status, pc`, then `count` frames. The reply is
//! the data again, with the frames and the last three words updated. The stub reads a whole request
//! before it writes, so neither side can block the other.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use iced_x86::{Decoder, DecoderOptions, Mnemonic};

use crate::{Arch, Fault, Job, Outcome, Signal, stub};

const RECORD_BYTES: usize = 48;
/// A request is closed at this much data: it stays in the cache, and little is resent on a fault.
const DATA_BYTES: usize = 128 << 10;
/// No other code is added to this much.
const CODE_BYTES: usize = 256 << 10;
const CODE_ADDRESS: u64 = stub::BASE + stub::CODE;

/// The first message: tick after every `period` of CPU time.
pub(crate) fn greeting(arch: Arch, period: Duration) -> Vec<u8> {
    let mut bytes = Vec::new();
    for word in [period.as_secs(), period.subsec_micros().into()].repeat(2) {
        arch.push(word, &mut bytes);
    }
    bytes
}

/// Some frames of one job.
#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) job: usize,
    pub(crate) frames: Range<usize>,
    code_offset: usize,
    data_offset: usize,
}

/// One request, whose data then becomes the reply.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) code: Vec<u8>,
    pub(crate) data: Vec<u8>,
    pub(crate) records: Vec<Record>,
    /// The offset of each slice of code, by its address and length.
    placed: HashMap<(usize, usize), usize>,
}

impl Batch {
    pub(crate) fn clear(&mut self) {
        self.code.clear();
        self.data.clear();
        self.records.clear();
        self.placed.clear();
    }

    /// Adds as many of these frames as fit, and returns the end of those. An empty batch takes at
    /// least one.
    pub(crate) fn add(
        &mut self,
        arch: Arch,
        index: usize,
        job: &Job,
        frames: Range<usize>,
    ) -> Option<usize> {
        let stride = stride(job);
        let room = DATA_BYTES.saturating_sub(self.data.len()) / stride;
        if room == 0 && !self.records.is_empty() {
            return None;
        }
        let code_offset = self.place(arch, job.code)?;
        let frames = frames.start..frames.end.min(frames.start + room.max(1));
        let data_offset = self.data.len();
        let entry = CODE_ADDRESS + (code_offset + job.entry) as u64;
        for word in [entry, stride as u64, frames.len() as u64, 0, 0, 0] {
            arch.push(word, &mut self.data);
        }
        let bytes = &job.frames[frames.start * job.frame_bytes..frames.end * job.frame_bytes];
        for frame in bytes.chunks(job.frame_bytes) {
            self.data.extend_from_slice(frame);
            self.data.resize(self.data.len() + stride - frame.len(), 0);
        }
        let end = frames.end;
        self.records.push(Record { job: index, frames, code_offset, data_offset });
        Some(end)
    }

    fn place(&mut self, arch: Arch, code: &[u8]) -> Option<usize> {
        let key = (code.as_ptr().addr(), code.len());
        if let Some(&offset) = self.placed.get(&key) {
            return Some(offset);
        }
        let offset = self.code.len().next_multiple_of(64.max(1 << code.len().trailing_zeros()));
        if offset > 0 && offset + code.len() > CODE_BYTES {
            return None;
        }
        self.code.resize(offset, arch.padding());
        self.code.extend_from_slice(code);
        // Code that runs off its end must trap, not enter the next job's.
        self.code.resize((self.code.len() + 8).min(Job::MAX_CODE_BYTES), arch.padding());
        self.placed.insert(key, offset);
        Some(offset)
    }

    fn word(&self, arch: Arch, record: &Record, index: usize) -> u64 {
        let bytes = self.data[record.data_offset + 8 * index..].first_chunk();
        arch.read(bytes.copied().unwrap_or_default())
    }

    /// Whether the reply starts as the request did: a job may have written to the socket itself.
    pub(crate) fn is_reply(&self, arch: Arch, jobs: &[Job]) -> bool {
        self.records.iter().all(|record| {
            let entry = CODE_ADDRESS + (record.code_offset + jobs[record.job].entry) as u64;
            self.word(arch, record, 0) == entry
        })
    }

    /// Appends the frames of a record to `returned`, or says why they did not all return.
    pub(crate) fn collect(
        &self,
        arch: Arch,
        record: &Record,
        job: &Job,
        returned: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        let [done, status, pc] = [3, 4, 5].map(|index| self.word(arch, record, index));
        if status == 0 {
            let frames = self.data[record.data_offset + RECORD_BYTES..].chunks(stride(job));
            for frame in frames.take(record.frames.len()) {
                returned.extend_from_slice(&frame[..job.frame_bytes]);
            }
            return Ok(());
        }
        let frame = record.frames.start + (done as usize).min(record.frames.len() - 1);
        let offset = pc.wrapping_sub(CODE_ADDRESS + record.code_offset as u64) as usize;
        let offset = (offset < job.code.len()).then_some(offset);
        let signal = Signal(status as i32);
        let missing = (offset.filter(|_| signal == Signal::ILLEGAL))
            .and_then(|offset| Some((offset, real_instruction(arch, &job.code[offset..])?)));
        let outcome = match missing {
            Some((offset, instruction)) => Outcome::MissingInstruction { offset, instruction },
            None if signal.0 == libc::SIGPROF => Outcome::Hung { frame },
            None if status == stub::CLOBBERED => {
                Outcome::Faulted { frame, fault: Fault::Clobbered }
            }
            None => Outcome::Faulted { frame, fault: Fault::Signal { signal, offset } },
        };
        Err(Stop { outcome, ends_batch: signal != Signal::ILLEGAL })
    }
}

/// A job that did not return.
pub(crate) struct Stop {
    pub(crate) outcome: Outcome,
    /// The stub goes on after `SIGILL`, which on a lesser CPU every job may raise.
    pub(crate) ends_batch: bool,
}

fn stride(job: &Job) -> usize {
    job.frame_bytes.next_multiple_of(16)
}

/// Names the instruction that raised `SIGILL`, unless it does so on every CPU.
fn real_instruction(arch: Arch, code: &[u8]) -> Option<String> {
    if arch == Arch::X86_64 {
        match Decoder::new(64, code, DecoderOptions::NONE).decode().mnemonic() {
            Mnemonic::INVALID | Mnemonic::Ud0 | Mnemonic::Ud1 | Mnemonic::Ud2 => None,
            mnemonic => Some(format!("{mnemonic:?}").to_lowercase()),
        }
    } else {
        let word = u32::from_le_bytes(*code.first_chunk()?);
        let is_udf = word >> 16 == 0;
        (!is_udf).then(|| format!("{word:#010x}"))
    }
}
