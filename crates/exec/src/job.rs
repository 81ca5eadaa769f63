//! What is run, and what came of it.

use std::fmt;

use crate::Signal;

/// Code to be called as `extern "C" fn(frame: *mut u8)`, once for each frame.
///
/// The code and each frame are aligned to the largest power of two that divides their length: the
/// code to at least 64 bytes, a frame to at least 16. Memory ends after the frame, so that an
/// overrun faults.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// Position-independent code with its constants, at most [`Self::MAX_CODE_BYTES`]. It is
    /// read-only. Jobs that borrow the same slice share one copy.
    pub code: &'a [u8],
    /// The offset in `code` of the first instruction.
    pub entry: usize,
    /// A whole number of frames, one after another.
    pub frames: &'a [u8],
    /// The size of one frame, from 1 to [`Self::MAX_FRAME_BYTES`].
    pub frame_bytes: usize,
}

impl Job<'_> {
    /// The most code that a job may have.
    pub const MAX_CODE_BYTES: usize = 64 << 20;
    /// The largest frame.
    pub const MAX_FRAME_BYTES: usize = 4 << 20;

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        if self.code.len() > Self::MAX_CODE_BYTES {
            Err("it has more than 64 MiB of code")
        } else if self.entry >= self.code.len() {
            Err("its entry lies outside its code")
        } else if !(1..=Self::MAX_FRAME_BYTES).contains(&self.frame_bytes) {
            Err("its frames are empty or larger than 4 MiB")
        } else if !self.frames.len().is_multiple_of(self.frame_bytes) {
            Err("its last frame is incomplete")
        } else {
            Ok(())
        }
    }
}

/// What came of a [`Job`]. It stops at its first frame that does not return.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every call returned; these are the frames afterwards.
    Returned(Vec<u8>),
    /// A call went wrong.
    Faulted {
        /// The index of its frame.
        frame: usize,
        /// What happened.
        fault: Fault,
    },
    /// A call used up its CPU time.
    Hung {
        /// The index of its frame.
        frame: usize,
    },
    /// This CPU or emulator lacks an instruction of the code, which may well be right. On AArch64
    /// an unallocated encoding looks the same.
    MissingInstruction {
        /// Where it lies in the code.
        offset: usize,
        /// Its mnemonic on x86-64, its word on AArch64.
        instruction: String,
    },
}

/// How a call went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It trapped, or touched memory that is not its own.
    Signal {
        /// What the system sent.
        signal: Signal,
        /// Where in the code it was, unless it had left the code.
        offset: Option<usize>,
    },
    /// It returned with a callee-saved register, the stack pointer or its caller's stack changed.
    Clobbered,
    /// It took down the whole child, or the emulator.
    Died(Option<Signal>),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signal { signal, .. } => signal.fmt(f),
            Self::Clobbered => f.write_str("a callee-saved register or the stack was overwritten"),
            Self::Died(Some(signal)) => write!(f, "the process died of {signal}"),
            Self::Died(None) => f.write_str("the process stopped answering"),
        }
    }
}
