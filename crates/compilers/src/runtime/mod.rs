//! Runtimes, which compile a program and run it themselves: .NET, HotSpot, Go and V8.

mod building;
mod launch;
mod launcher;
mod machine_code;

use std::collections::HashMap;

use std::fmt;

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use laneproof_findings::Record;
use laneproof_oracle::Effort;
use laneproof_runtimes::{Dialect, Isa, Language};

pub(crate) use self::building::{Builder, Program};
pub(crate) use self::launch::{Launch, Request, Sidelight};
pub(crate) use self::launcher::{Launcher, QUIET, split_words};
pub(crate) use self::machine_code::touches_vectors;

use crate::invocation::Invocation;
use crate::run::{End, Run};
use crate::stop::Identified;
use crate::{CompilerError, Hangs, Outcome, Stop, diagnosis};

/// The CPU time in which any of their programs starts.
const START: Duration = Duration::from_secs(3);
/// The CPU time beyond that, after which one function is a suspect.
const STALL: Duration = Duration::from_secs(1);

/// How a runtime is told from other programs, and looked into.
#[derive(Debug)]
pub(crate) struct Finder {
    /// Whether it answers `--version` so, on either stream.
    pub(crate) recognises: fn(about: &str) -> bool,
    pub(crate) identify: fn(&Launcher) -> Result<Arc<dyn Runtime>, CompilerError>,
    /// Whether a variable of the environment changes what it compiles, or how.
    pub(crate) is_steering: fn(name: &str) -> bool,
}

/// One installation of a runtime, with its user's flags.
pub(crate) trait Runtime: fmt::Debug + Send + Sync {
    fn traits(&self) -> &'static Traits;

    fn release(&self) -> &Release;

    /// The ways in which functions are written for that release, or for an older one.
    fn dialects(&self, release: u32) -> Vec<Dialect>;

    /// The ways to run it that this machine allows.
    fn modes(&self) -> Vec<Mode>;

    /// The commands that turn the sources in a folder into what is run, in order.
    fn build(&self, job: &Job) -> Result<Vec<Command>, CompilerError>;

    /// The command that runs that. A harness is given its files after it.
    fn run(&self, job: &Job, mode: &Mode) -> Command;

    /// What a harness is told after its files.
    fn last_argument(&self, _mode: &Mode) -> Option<String> {
        None
    }

    /// What the compiler of source says of single functions, by their numbers.
    fn complaints(&self, _log: &str, _source: &str) -> Vec<(usize, Complaint)> {
        Vec::new()
    }

    /// What it has printed about the code of each function. With `None`, its harness tells.
    fn code_made(&self, _output: &str, _mode: &Mode) -> Option<HashMap<usize, Code>> {
        None
    }

    /// What it said as it died, without addresses and names of ours.
    fn last_words(&self, log: &str) -> Option<String>;

    /// The lines for a shell that build and run a demonstration.
    fn commands(&self, mode: &Mode) -> String;
}

/// Which release of a runtime an installation is.
#[derive(Debug)]
pub(crate) struct Release {
    /// The line that names it.
    pub(crate) version: String,
    /// The number by which its library's operations are dated.
    pub(crate) number: u32,
}

/// What is the same for every installation.
pub(crate) struct Traits {
    pub(crate) language: Language,
    /// The cases of a round.
    pub(crate) batch: usize,
    /// How many inputs a case of a campaign gets.
    pub(crate) effort: Effort,
    /// Whether its compiler is done before anything runs, and so can be tested for any CPU.
    pub(crate) is_ahead_of_time: bool,
}

/// A program in a folder of its own.
pub(crate) struct Job<'a> {
    pub(crate) folder: &'a Path,
    /// The names of its sources. The first has the `main`.
    pub(crate) sources: &'a [&'a str],
    pub(crate) build_flags: &'a [&'a str],
    /// Whether it is to be run, and not only compiled.
    pub(crate) is_run: bool,
}

/// One way to run a runtime.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mode {
    /// What makes the code, as in "in C2".
    pub(crate) tier: &'static str,
    /// The instruction set that it is held to, unless that is left to the machine or the user.
    pub(crate) isa: Option<Isa>,
    pub(crate) role: Role,
    /// Whether a fused multiply-add is so slow in it that it would be taken for a hang.
    pub(crate) has_slow_fma: bool,
    pub(crate) flags: Vec<&'static str>,
    pub(crate) environment: Vec<(&'static str, &'static str)>,
    pub(crate) build_flags: &'static [&'static str],
}

/// When a mode is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// For every case.
    #[default]
    Always,
    /// A case of a campaign gets one of these, since each costs far more than its source.
    Drawn,
    /// Only to say in a report whether it passes.
    Witness,
    /// The same, but the first pass of the other modes shows it too.
    Interpreter,
}

impl Role {
    pub(crate) fn is_judged(self) -> bool {
        matches!(self, Self::Always | Self::Drawn)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.tier)?;
        self.isa.map_or(Ok(()), |isa| write!(f, " with {isa}"))
    }
}

/// What a compiler of source says of a function.
pub(crate) enum Complaint {
    /// It is no valid source, which is Laneproof's fault.
    Invalid(String),
    /// Its own fault, with this signature and these words.
    Internal(String, String),
}

/// The code that the mode's tier has made of a function, and that has then run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    /// Whether it is known not to be vector code.
    pub(crate) is_scalar: bool,
    pub(crate) listing: Option<String>,
}

/// The instruction sets that this CPU has, from the oldest.
pub(crate) fn instruction_sets() -> Vec<Isa> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::is_x86_feature_detected as has;
        let has_avx512 = has!("avx512f")
            && has!("avx512bw")
            && has!("avx512cd")
            && has!("avx512dq")
            && has!("avx512vl");
        let present = [has!("sse4.2"), has!("avx2") && has!("fma"), has_avx512];
        Isa::ALL.into_iter().zip(present).take_while(|it| it.1).map(|it| it.0).collect()
    }
    #[cfg(not(target_arch = "x86_64"))]
    Vec::new()
}

/// The instruction set that a runtime's finding needs, if this CPU lacks it. A pass in the other
/// settings would not show that it is fixed.
pub fn missing_instruction_set(record: &Record) -> Option<String> {
    let needed = record.fewest_features()?;
    let is_missing = |it: &Isa| it.to_string() == needed && !instruction_sets().contains(it);
    Isa::ALL.iter().any(is_missing).then(|| needed.into())
}

/// Those that a runtime is held to in turn. It is held to none if its user has chosen.
pub(crate) fn instruction_sets_unless(is_chosen: bool) -> Vec<Option<Isa>> {
    let all = Vec::from_iter(instruction_sets().into_iter().map(Some));
    if is_chosen || all.is_empty() { vec![None] } else { all }
}

/// The number that a text starts with.
pub(crate) fn leading_number<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

/// A message without the numbers that differ between the cases of one fault.
pub(crate) fn without_numbers(message: &str) -> String {
    let is_number = |word: &&str| word.contains(|it: char| it.is_ascii_digit());
    Vec::from_iter(message.split_whitespace().filter(|it| !is_number(it))).join(" ")
}

/// The CPU time that one function may take.
fn patience(invocation: &Invocation, hangs: Hangs) -> Duration {
    let timeout = invocation.settings.timeout;
    START.saturating_add(if hangs == Hangs::Confirm { timeout } else { timeout.min(STALL) })
}

/// A crash that is told from others by these words.
pub(crate) fn crash(signature: String, log: String) -> Outcome {
    let (essence, gist) = (signature.clone(), Some(signature.clone()));
    let (identified, pass, frames) = (Identified::Cause, None, Vec::new());
    Outcome::Crash(Stop { signature, identified, essence, gist, pass, frames, stderr: log })
}

/// The crash or hang of a run that failed.
fn failure(runtime: &dyn Runtime, run: &Run, hangs: Hangs) -> Outcome {
    let said =
        run.stderr.split_inclusive('\n').filter(|it| !it.starts_with(laneproof_runtimes::PROGRESS));
    let log = String::from_iter(said);
    match (run.end, runtime.last_words(&log)) {
        (End::Exited(_), Some(words)) => crash(words, log),
        (End::Exited(status), None) => {
            Outcome::Crash(Stop { stderr: log, ..diagnosis::crash(status, "") })
        }
        (end, _) => diagnosis::stopped(diagnosis::hang(""), end, hangs),
    }
}
