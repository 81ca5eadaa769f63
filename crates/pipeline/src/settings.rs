//! How subjects are run and judged.

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use laneproof_exec::Arena;
use laneproof_oracle::{Effort, Oracle};

use crate::{Error, Judgement, Obstacle, Reason};

/// How subjects are run and judged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Whether arguments may be undef, as well as poison.
    pub undef_inputs: bool,
    /// Chooses the inputs.
    pub seed: u64,
    /// How long a function of a file gets other seeds, while it is only `tested`.
    pub search_time: Duration,
    /// Whether the solver has had its turn.
    pub only_tests: bool,
    /// Whether to try much harder for proofs, and to accept nothing less.
    pub demands_proofs: bool,
    /// Whether code that cannot be run is an error.
    pub require_execution: bool,
    /// The emulator for machine code, if it is not the usual one.
    pub runner: Vec<OsString>,
    /// The lengths at which code for scalable vectors is run, if they are not the usual ones.
    pub vector_bits: Vec<u32>,
    /// The CPU time after which a compiler hangs on one function.
    pub timeout: Duration,
    /// The bytes of memory that a compiler may hold.
    pub memory: u64,
    /// How many of the functions whose output differs from the baseline's are kept, with diffs.
    pub most_changed: usize,
    /// Set this to end a run early.
    pub stop: Arc<AtomicBool>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            undef_inputs: false,
            seed: 0,
            search_time: Duration::ZERO,
            only_tests: false,
            demands_proofs: false,
            require_execution: false,
            runner: Vec::new(),
            vector_bits: Vec::new(),
            timeout: Duration::from_secs(5),
            memory: 4 << 30,
            most_changed: 0,
            stop: Arc::default(),
        }
    }
}

impl Settings {
    /// Fails if execution is required, and the machine is why this case was not run.
    pub fn require(&self, judgement: &Judgement) -> Result<(), Error> {
        match judgement.reason().filter(|_| self.require_execution) {
            Some(Reason::NotRun(it @ (Obstacle::Machine(_) | Obstacle::Instruction { .. }))) => {
                Err(Error::NotExecuted(it.to_string()))
            }
            _ => Ok(()),
        }
    }

    /// Whether [`Self::stop`] is set.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// An oracle for them, whose memory the stub can provide.
    pub fn oracle(&self, effort: Effort, llvm_version: Option<u32>) -> Oracle {
        let mut options = laneproof_oracle::Options::default();
        (options.undef_inputs, options.effort) = (self.undef_inputs, effort);
        options.llvm_version = llvm_version;
        (options.seed, options.only_tests) = (self.seed, self.only_tests);
        let [writable, read_only] = [true, false].map(|it| Arena::slot(0, it).start);
        let stride = Arena::slot(1, true).start - writable;
        options.arena = laneproof_oracle::Arena {
            writable,
            read_only,
            stride,
            slot_bytes: Arena::SLOT_BYTES as u64,
            slots: Arena::SLOTS,
            far: None,
        };
        Oracle::new(options).stopped_by(Arc::clone(&self.stop))
    }
}
