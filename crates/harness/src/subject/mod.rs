//! What is being tested. A subject is one file here and one row of [`Builtin`].

mod both_targets;
mod builtin;
mod closure;
mod compiler;
#[cfg(feature = "cranelift")]
mod cranelift;
mod lowering;
mod rewrites;
mod spec;
mod testbed;
mod trials;
mod warp;

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use laneproof_cases::Aim;
use laneproof_exec::Arena;
use laneproof_ir::{Function, Pointers};
use laneproof_oracle::{Effort, Oracle};

pub use self::builtin::Builtin;
pub use self::closure::{Closure, Registers, Signature, ValuesFn};
pub(crate) use self::closure::{OnValues, UserCode};
pub use self::compiler::{intrinsics, vscales};
pub use self::spec::Spec;
pub(crate) use self::spec::Supply;
use crate::case::Case;
use crate::finding::{CompilerRecord, Regression};
use crate::{Coverage, Error, Failure, Verdict};

/// How the reason starts for a function that a compiler declines to read.
const REJECTED: &str = "the compiler does not take it";

/// Whether a function was not judged because a compiler made nothing of it.
pub(crate) fn means_no_output(reason: &str) -> bool {
    [REJECTED, "opt's output is ", "opt removed "].iter().any(|start| reason.starts_with(start))
}

/// How subjects are run and judged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Whether arguments may be undef, as well as poison.
    pub undef_inputs: bool,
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
    pub(crate) catalogue: Arc<compiler::Catalogue>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            undef_inputs: false,
            require_execution: false,
            runner: Vec::new(),
            vector_bits: Vec::new(),
            timeout: Duration::from_secs(5),
            memory: laneproof_llvm::Options::default().memory,
            most_changed: 0,
            stop: Arc::default(),
            catalogue: Arc::default(),
        }
    }
}

impl Settings {
    fn compiler_options(&self) -> laneproof_llvm::Options {
        let mut options = laneproof_llvm::Options::default();
        (options.timeout, options.stop) = (self.timeout, self.stop.clone());
        options.memory = self.memory;
        options
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub(crate) fn oracle(&self, effort: Effort, llvm_version: Option<u32>) -> Oracle {
        let mut options = laneproof_oracle::Options::default();
        (options.undef_inputs, options.effort) = (self.undef_inputs, effort);
        options.llvm_version = llvm_version;
        let [writable, read_only] = [true, false].map(|it| Arena::slot(0, it).start);
        let stride = Arena::slot(1, true).start - writable;
        options.arena = laneproof_oracle::Arena {
            writable,
            read_only,
            stride,
            slot_bytes: Arena::SLOT_BYTES as u64,
            slots: Arena::SLOTS,
        };
        Oracle::new(options)
    }
}

/// The phase of a run in which a case is judged, which decides how much time it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// One of millions: the cheapest judgement that is sound.
    Campaign,
    /// A candidate of the reducer: judged nearly in full, and a stall is taken for a hang.
    Reduce,
    /// The last word: judged in full, with the whole timeout.
    Confirm,
}

/// What a report says beyond the failure itself.
#[derive(Debug, Default)]
pub(crate) struct Explanation {
    pub(crate) compiler: Option<CompilerRecord>,
    /// The version line and the command of the build that fails.
    pub(crate) invocation: Option<(String, String)>,
    /// Other releases, from the oldest.
    pub(crate) releases: Vec<Release>,
    /// What is known of the change that brought it in, if an earlier release passes.
    pub(crate) regression: Option<Regression>,
    /// The flags for the fewest features of the CPU with which it still fails.
    pub(crate) fewest_features: Option<String>,
    /// The options of GCC, each of which makes it go away.
    pub(crate) cures: Vec<String>,
    /// What else was found out, each as a label and a value.
    pub(crate) clues: Vec<(&'static str, String)>,
    pub(crate) driver: Option<Driver>,
    /// The reproducer, where the compiler does not read IR.
    pub(crate) source: Option<SourceFile>,
}

/// What another release of a compiler makes of a failing case.
#[derive(Debug)]
pub(crate) struct Release {
    pub(crate) program: String,
    /// In a report's words.
    pub(crate) verdict: String,
    /// Whether it fails as the compiler under test does, if it could be judged.
    pub(crate) fails: Option<bool>,
}

/// One file of C or Rust that shows a failure.
#[derive(Debug)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    /// Its language, as Markdown names it.
    pub(crate) fence: &'static str,
    pub(crate) text: String,
    /// How its vectors are written, unless it is somebody's own.
    pub(crate) form: Option<String>,
    /// The commands that compile it, and run it if it has a `main`.
    pub(crate) commands: String,
    /// What is to be expected of that run.
    pub(crate) note: Option<&'static str>,
}

/// A `main` that shows the wrong lane when it is linked with the function.
#[derive(Debug)]
pub(crate) struct Driver {
    pub(crate) text: String,
    /// The commands that link and run `repro.o`, unless `cc` will do.
    pub(crate) commands: Option<String>,
}

/// Something that transforms or compiles functions. Each thread has its own.
pub(crate) trait Subject {
    /// Its word after `--subject`, or the compiler's kind.
    fn name(&self) -> &str;

    /// What a bug is taken to be in. Failures in different scopes are different findings.
    fn scope(&self) -> String {
        self.name().into()
    }

    /// The spelling of pointers that it reads.
    fn pointers(&self) -> Pointers {
        Pointers::Opaque
    }

    /// Whether it takes more than straight-line code.
    fn takes_any_function(&self) -> bool {
        false
    }

    /// What the reducer must keep to.
    fn aim(&self) -> Aim {
        Aim::default()
    }

    /// Until further notice, a program that it runs is stopped at this time.
    fn stop_at(&mut self, _deadline: Option<Instant>) {}

    /// One verdict for each case. The cases are all built, or all of one module.
    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error>;

    /// The first of a reducer's candidates that fails as `like` does.
    fn first_alike(&mut self, candidates: &[Case], like: &Failure) -> Result<Alike, Error> {
        judge_until_alike(self, candidates, like)
    }

    /// Finds out what is too dear to learn for every failure, and adds it to this one.
    fn explain(&mut self, _case: Case, _failure: &mut Failure) -> Explanation {
        Explanation::default()
    }

    /// Narrows an explained failure down further, which is worth its time for a reduced case.
    fn blame(&mut self, _case: Case, _failure: &mut Failure, _explanation: &mut Explanation) {}

    /// Whether any case of this one's file costs as much as all of them.
    fn compiles_whole_file(&self, _case: Case) -> bool {
        false
    }

    /// The declarations of the C that it is given for a case, if that is somebody's own.
    fn excerpt(&self, _case: Case) -> Result<Option<laneproof_llvm::Excerpt>, Error> {
        Ok(None)
    }

    /// What the baseline and the compiler make of a case, as text.
    fn both_outputs(&self, _case: Case) -> Option<[String; 2]> {
        None
    }

    /// The verdict on one case, apart from any run's counts.
    fn judge_one(&mut self, case: Case, phase: Phase) -> Result<Verdict, Error> {
        Ok(self.judge(&[case], phase, &mut Coverage::default())?.remove(0))
    }
}

/// A candidate's position and its failure.
pub(crate) type Alike = Option<(usize, Failure)>;

/// Judges ever longer runs of candidates, since the early ones are the likeliest to be taken.
fn judge_until_alike(
    subject: &mut (impl Subject + ?Sized),
    candidates: &[Case],
    like: &Failure,
) -> Result<Alike, Error> {
    let (mut tried, mut size) = (0, 24);
    while tried < candidates.len() {
        let run = &candidates[tried..candidates.len().min(tried + size)];
        let verdicts = subject.judge(run, Phase::Reduce, &mut Coverage::default())?;
        let failures =
            (tried..).zip(verdicts).filter_map(|(at, it)| Some((at, it.into_failure()?)));
        if let Some(alike) = failures.into_iter().find(|(_, failure)| like.resembles(failure)) {
            return Ok(Some(alike));
        }
        (tried, size) = (tried + run.len(), size * 3);
    }
    Ok(None)
}

/// Judges each case that is within the subset.
fn each_function<'a>(
    cases: &[Case<'a>],
    mut judge: impl FnMut(Case<'a>, &'a Function) -> Verdict,
) -> Vec<Verdict> {
    let verdict = |&case: &Case<'a>| match case.function() {
        Ok(function) => judge(case, function),
        Err(reason) => Verdict::Unsupported(reason),
    };
    cases.iter().map(verdict).collect()
}

/// Fills in the verdicts of the cases that are still open, in order, from one batched step.
fn settle<T>(open: Vec<Result<T, Verdict>>, verdicts: Vec<Verdict>) -> Vec<Verdict> {
    let mut verdicts = verdicts.into_iter();
    open.into_iter().filter_map(|case| case.err().or_else(|| verdicts.next())).collect()
}
