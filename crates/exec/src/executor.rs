//! Runs jobs, and replaces the child when one of them goes wrong.

use std::ffi::OsString;
use std::time::Duration;

use crate::protocol::Batch;
use crate::worker::Worker;
use crate::{Arena, Code, ExecError, Fault, Job, Outcome, Runner, Target};

/// An emulator keeps its translations of code that is long gone, so it is replaced after this much.
const EMULATED_CODE_BYTES: usize = 2 << 20;

/// A long-lived child process that runs machine code. The child is confined: it changes no file, and
/// reaches no network.
///
/// ```
/// use laneproof_exec::{Target, Executor, Job};
///
/// # if Target::host() != Some(Target::X86_64) { return Ok(()) }
/// let increment = [0xfe, 0x07, 0xc3]; // inc byte ptr [rdi]; ret
/// let job = Job::new(&increment, 0, &[1, 41], 1);
/// assert_eq!(Executor::new(Target::X86_64)?.run(&[job])?[0].frames(), Some(&[2, 42][..]));
/// # Ok::<(), laneproof_exec::ExecError>(())
/// ```
#[derive(Debug)]
pub struct Executor {
    target: &'static Target,
    runner: Runner,
    is_confined: bool,
    vector_bits: u32,
    has_far_slots: bool,
    time_limit: Duration,
    worker: Option<Worker>,
    batch: Batch,
    stray_deaths: u64,
}

impl Executor {
    /// Runs code natively if the host is of this target, and otherwise under its usual emulator.
    pub fn new(target: &'static Target) -> Result<Self, ExecError> {
        Self::with_runner(target, &[], None)
    }

    /// Runs code under `command`, which gets the path of a static executable as its last argument
    /// (for WebAssembly, of a script for Node.js) and must pass on standard input and output. An
    /// empty runner is [`Self::new`].
    ///
    /// Scalable vectors get `vector_bits` where that can be arranged, which a runner may not allow:
    /// see [`Self::vector_bits`].
    pub fn with_runner(
        target: &'static Target,
        command: &[OsString],
        vector_bits: Option<u32>,
    ) -> Result<Self, ExecError> {
        let under = |runner| Self::start(target, runner, vector_bits);
        if !command.is_empty() {
            return under(Runner::custom(target, command)?);
        }
        if Target::host() != Some(target) {
            // The kernel may have been built without support for 32-bit programs.
            let is_kin =
                Target::host().is_some_and(|host| Some(host.name) == target.also_native_on);
            let native = is_kin.then(|| under(Runner::NATIVE)).and_then(Result::ok);
            return native.map_or_else(|| under(Runner::emulator(target, vector_bits)?), Ok);
        }
        let native = under(Runner::NATIVE)?;
        if vector_bits.is_none() || native.vector_bits() == vector_bits {
            return Ok(native);
        }
        Runner::emulator(target, vector_bits).map_or(Ok(native), under)
    }

    fn start(
        target: &'static Target,
        runner: Runner,
        vector_bits: Option<u32>,
    ) -> Result<Self, ExecError> {
        let time_limit = Duration::from_millis(500);
        let worker = Worker::start(target, &runner, time_limit, vector_bits.unwrap_or(0))?;
        Ok(Self {
            target,
            runner,
            is_confined: worker.is_confined,
            vector_bits: worker.vector_bits,
            has_far_slots: worker.has_far_slots,
            time_limit,
            worker: Some(worker),
            batch: Batch::new(target),
            stray_deaths: 0,
        })
    }

    /// An executor like this one with the emulator's optimiser off, for a second opinion. Natively
    /// there is none.
    pub fn unoptimised(&self) -> Result<Option<Self>, ExecError> {
        let start = |runner| Self::start(self.target, runner, self.vector_bits());
        self.runner.unoptimised().map(start).transpose()
    }

    /// Makes the next job start in a new child, whose registers and memory no earlier one has touched.
    pub fn restart(&mut self) {
        self.worker = None;
    }

    /// Whether its child is confined. Only a runner that could not start so is not.
    pub fn is_confined(&self) -> bool {
        self.is_confined
    }

    /// The target of the code.
    pub fn target(&self) -> &'static Target {
        self.target
    }

    /// The length of scalable vectors as the child measures it, if it has any.
    pub fn vector_bits(&self) -> Option<u32> {
        (self.vector_bits > 0).then_some(self.vector_bits)
    }

    /// The `vscale` that goes with that length.
    pub fn vscale(&self) -> Option<u32> {
        Some(self.vector_bits()? / self.target.scalable?.bits_per_vscale)
    }

    /// Whether segments may lie in [`Arena::FAR`]. That takes pointers of 64 bits, and a machine that can
    /// map so much.
    pub fn has_far_slots(&self) -> bool {
        self.has_far_slots
    }

    /// Where the code runs.
    pub fn runner(&self) -> &Runner {
        &self.runner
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
            let checked = match job.code.image() {
                Some(image) if image.target() != self.target => Err("it is for another target"),
                _ => job.check(self.target),
            };
            checked.map_err(|cause| ExecError::BadJob { index, cause })?;
        }
        let is_far =
            |job: &Job| job.memory.iter().flatten().any(|it| it.address >= Arena::FAR.start);
        let empty = |job: &Job| match self.misread(job) {
            Some(instruction) => Outcome::MissingInstruction { offset: 0, instruction },
            None if is_far(job) && !self.has_far_slots() => Outcome::NoRoom,
            None => Outcome::Returned {
                frames: Vec::with_capacity(job.frames.len()),
                memory: Vec::new(),
                effects: Vec::new(),
            },
        };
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
                None => {
                    Worker::start(self.target, &self.runner, self.time_limit, self.vector_bits)?
                }
            };
            let is_fresh = worker.code_bytes == 0;
            if worker.exchange(&mut self.batch).is_ok() && self.batch.is_reply() {
                let is_worn = self.runner != Runner::NATIVE
                    && worker.code_bytes - self.batch.code.len() > EMULATED_CODE_BYTES;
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
            let Some(done) = outcome.frames() else { continue };
            let (start, count) = (done.len() / job.frame_bytes, job.calls());
            if start == count {
                continue;
            }
            let wanted = start..count.min(start.saturating_add(most - calls));
            let Some(end) = self.batch.add(index, job, wanted) else { break };
            calls += end - start;
            if end < count || calls == most {
                break;
            }
        }
        calls
    }

    /// An instruction of the job that the emulator would take for another.
    fn misread(&self, job: &Job) -> Option<String> {
        let (mended_in, find) = self.target.emulator.misreads?;
        self.runner.is_older_than(mended_in).then_some(())?;
        match job.code {
            Code::Bytes { bytes, entry } => find(&bytes[entry..]),
            Code::Linked { image, entry, callee, .. } => {
                [callee, entry].iter().find_map(|it| image.misread.get(it)).cloned()
            }
        }
    }

    /// The outcome, unless it may be a known mistake of the usual emulator.
    fn doubted(&self, outcome: Outcome, job: &Job) -> Outcome {
        let Outcome::Faulted {
            fault: Fault::Signal { offset: Some(at), address: Some(address), .. },
            ..
        } = outcome
        else {
            return outcome;
        };
        let is_past_slot =
            Arena::slot_at(address.saturating_sub(64)).is_some_and(|slot| slot.end <= address);
        let instruction = (is_past_slot && self.runner.version().is_some())
            .then(|| (self.target.emulator.overreads)(&job.code.bytes()[at..]));
        instruction.flatten().map_or(outcome, Outcome::DoubtfulLoad)
    }

    /// Takes in a reply, and says whether the child can still be trusted.
    fn collect(&self, jobs: &[Job], outcomes: &mut [Outcome]) -> bool {
        for record in &self.batch.records {
            let Outcome::Returned { frames, memory, effects } = &mut outcomes[record.job] else {
                continue;
            };
            if let Err(stop) =
                self.batch.collect(record, &jobs[record.job], (frames, memory, effects))
            {
                outcomes[record.job] = self.doubted(stop.outcome, &jobs[record.job]);
                if stop.ends_batch {
                    return false;
                }
            }
        }
        true
    }
}
