//! Runs jobs, and replaces the child when one of them goes wrong.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;
use std::{env, fmt};

use crate::protocol::Batch;
use crate::worker::Worker;
use crate::{Arch, ExecError, Fault, Job, Outcome};

/// An emulator keeps its translations of code that is long gone, so it is replaced after this much.
const EMULATED_CODE_BYTES: usize = 2 << 20;

/// Where an [`Executor`]'s code runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Venue {
    /// On this CPU.
    Native,
    /// Under qemu-user.
    Qemu,
    /// Under this command.
    Runner(String),
}

impl fmt::Display for Venue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Native => f.write_str("natively"),
            Self::Qemu => f.write_str("under qemu"),
            Self::Runner(command) => write!(f, "under {command}"),
        }
    }
}

/// A long-lived child process that runs machine code. It contains mistakes, not malice: the code
/// can make system calls.
///
/// ```
/// use laneproof_exec::{Arch, Executor, Job, Outcome};
///
/// # if Arch::host() != Some(Arch::X86_64) { return Ok(()) }
/// let increment = [0xfe, 0x07, 0xc3]; // inc byte ptr [rdi]; ret
/// let job = Job { code: &increment, entry: 0, frames: &[1, 41], frame_bytes: 1 };
/// assert_eq!(Executor::new(Arch::X86_64)?.run(&[job])?, [Outcome::Returned(vec![2, 42])]);
/// # Ok::<(), laneproof_exec::ExecError>(())
/// ```
#[derive(Debug)]
pub struct Executor {
    arch: Arch,
    venue: Venue,
    runner: Vec<OsString>,
    time_limit: Duration,
    worker: Option<Worker>,
    batch: Batch,
    stray_deaths: u64,
}

impl Executor {
    /// Runs code natively if the host is of this architecture, and otherwise under qemu-user.
    ///
    /// Where this program is itself emulated, the kernel may be unable to start a "native" child.
    /// `LANEPROOF_HOST_RUNNER` then names the command that does, such as `qemu-aarch64`.
    pub fn new(arch: Arch) -> Result<Self, ExecError> {
        if Arch::host() == Some(arch) {
            let runner = env::var("LANEPROOF_HOST_RUNNER").unwrap_or_default();
            let runner = runner.split_whitespace().map(OsString::from).collect();
            return Self::start(arch, Venue::Native, runner);
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let find = |name: String| {
            env::split_paths(&path).map(|folder| folder.join(&name)).find(|it| Path::is_file(it))
        };
        let qemu = find(format!("qemu-{arch}")).or_else(|| find(format!("qemu-{arch}-static")));
        let qemu = qemu.ok_or(ExecError::NoEmulator(arch))?;
        Self::start(arch, Venue::Qemu, vec![qemu.into(), "-cpu".into(), "max".into()])
    }

    /// Runs code under `runner`, which gets the path of a static executable as its last argument
    /// and must pass on standard input and output. An empty runner is [`Self::new`].
    pub fn with_runner(arch: Arch, runner: &[OsString]) -> Result<Self, ExecError> {
        if runner.is_empty() {
            return Self::new(arch);
        }
        let words = Vec::from_iter(runner.iter().map(|word| word.to_string_lossy()));
        Self::start(arch, Venue::Runner(words.join(" ")), runner.to_vec())
    }

    fn start(arch: Arch, venue: Venue, runner: Vec<OsString>) -> Result<Self, ExecError> {
        let time_limit = Duration::from_millis(500);
        let worker = Some(Worker::start(arch, &runner, time_limit)?);
        Ok(Self {
            arch,
            venue,
            runner,
            time_limit,
            worker,
            batch: Batch::default(),
            stray_deaths: 0,
        })
    }

    /// The architecture of the code.
    pub fn arch(&self) -> Arch {
        self.arch
    }

    /// Where the code runs.
    pub fn venue(&self) -> &Venue {
        &self.venue
    }

    /// How many calls of [`Self::run`] lost a child, although each job then ran in a new one.
    pub fn stray_deaths(&self) -> u64 {
        self.stray_deaths
    }

    /// Sets the CPU time that one call may take, from 10 ms to an hour; at first it is half a
    /// second. A hang is noticed within twice that.
    pub fn set_time_limit(&mut self, limit: Duration) {
        self.time_limit = limit.clamp(Duration::from_millis(10), Duration::from_secs(3600));
        self.worker = None;
    }

    /// Runs the jobs, and gives one outcome for each. Many jobs in one call share its round trips.
    pub fn run(&mut self, jobs: &[Job]) -> Result<Vec<Outcome>, ExecError> {
        for (index, job) in jobs.iter().enumerate() {
            job.check().map_err(|cause| ExecError::BadJob { index, cause })?;
        }
        let empty = |job: &Job| Outcome::Returned(Vec::with_capacity(job.frames.len()));
        let mut outcomes = Vec::from_iter(jobs.iter().map(empty));
        let mut first = 0;
        // A child that dies cannot say where, so requests shrink until one call is left.
        let mut most_calls = usize::MAX;
        let mut is_unexplained = false;
        loop {
            let calls = self.fill(jobs, &outcomes, first, most_calls);
            let Some(record) = self.batch.records.first() else {
                self.stray_deaths += u64::from(is_unexplained);
                return Ok(outcomes);
            };
            first = record.job;
            let frame = record.frames.start;
            let mut worker = match self.worker.take() {
                Some(worker) => worker,
                None => Worker::start(self.arch, &self.runner, self.time_limit)?,
            };
            let is_fresh = worker.code_bytes == 0;
            if worker.exchange(&mut self.batch).is_ok() && self.batch.is_reply(self.arch, jobs) {
                let is_worn =
                    self.venue != Venue::Native && worker.code_bytes > EMULATED_CODE_BYTES;
                let is_sound = self.collect(jobs, &mut outcomes);
                self.worker = (is_sound && !is_worn).then_some(worker);
                most_calls = most_calls.saturating_add(most_calls.div_ceil(2));
            } else if calls == 1 && is_fresh {
                let fault = Fault::Died(worker.cause_of_death());
                outcomes[first] = Outcome::Faulted { frame, fault };
                (most_calls, is_unexplained) = (usize::MAX, false);
            } else {
                (most_calls, is_unexplained) = ((calls / 4).max(1), true);
            }
        }
    }

    /// Makes a request of the next frames that have not been run, and returns their number.
    fn fill(&mut self, jobs: &[Job], outcomes: &[Outcome], first: usize, most: usize) -> usize {
        self.batch.clear();
        let mut calls = 0;
        for (index, (job, outcome)) in jobs.iter().zip(outcomes).enumerate().skip(first) {
            let Outcome::Returned(done) = outcome else { continue };
            let (start, count) = (done.len() / job.frame_bytes, job.frames.len() / job.frame_bytes);
            if start == count {
                continue;
            }
            let wanted = start..count.min(start.saturating_add(most - calls));
            let Some(end) = self.batch.add(self.arch, index, job, wanted) else { break };
            calls += end - start;
            if end < count || calls == most {
                break;
            }
        }
        calls
    }

    /// Takes in a reply, and says whether the child can still be trusted.
    fn collect(&self, jobs: &[Job], outcomes: &mut [Outcome]) -> bool {
        for record in &self.batch.records {
            let Outcome::Returned(frames) = &mut outcomes[record.job] else { continue };
            if let Err(stop) = self.batch.collect(self.arch, record, &jobs[record.job], frames) {
                outcomes[record.job] = stop.outcome;
                if stop.ends_batch {
                    return false;
                }
            }
        }
        true
    }
}
