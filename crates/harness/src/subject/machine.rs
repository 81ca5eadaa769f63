//! Holds machine code against the oracle: trials in, frames through an executor, lanes out.

use laneproof_exec::{Arch, ExecError, Executor, Job, Outcome};
use laneproof_ir::{Frame, Function, Lane, Observed};
use laneproof_oracle::{Oracle, Trial};

use super::Settings;
use crate::case::Case;
use crate::{Error, Failure, Kind, Reach, Verdict};

/// The inputs on which one function's code is run.
pub(super) struct Trials<'a> {
    case: Case<'a>,
    function: &'a Function,
    frame: Frame,
    trials: Vec<Trial>,
    /// One frame for each trial.
    pub(super) memory: Vec<u8>,
}

impl<'a> Trials<'a> {
    /// Chooses the inputs, or says why there are none. `function` is the case as the code means it.
    pub(super) fn new(
        oracle: &mut Oracle,
        (case, function): (Case<'a>, &'a Function),
        frame: Frame,
    ) -> Result<Self, String> {
        let count = oracle.trials_needed(function);
        let trials = oracle.trials(function, count)?;
        let mut memory = Vec::with_capacity(frame.bytes() * trials.len());
        trials.iter().for_each(|trial| frame.append(trial.arguments(), &mut memory));
        Ok(Self { case, function, frame, trials, memory })
    }

    pub(super) fn function(&self) -> &Function {
        self.function
    }

    pub(super) fn frame(&self) -> &Frame {
        &self.frame
    }

    pub(super) fn trials(&self) -> &[Trial] {
        &self.trials
    }

    pub(super) fn job<'b>(&'b self, (code, entry): (&'b [u8], usize)) -> Job<'b> {
        Job { code, entry, frames: &self.memory, frame_bytes: self.frame.bytes() }
    }

    /// Judges the frames that the code left behind.
    pub(super) fn judge_frames(&self, oracle: &mut Oracle, frames: &[u8]) -> Verdict {
        let mut runs = self.trials.iter().zip(frames.chunks_exact(self.frame.bytes()));
        let wrong = runs.find_map(|(trial, frame)| {
            oracle.check_run(self.function, trial, &self.frame.observe(frame)?)
        });
        match wrong {
            Some(example) => Failure::refuted(example, &self.case.param_names()).into(),
            None => Verdict::Tested,
        }
    }

    /// Judges a run. The error says which instruction this machine lacks.
    pub(super) fn judge(&self, oracle: &mut Oracle, outcome: &Outcome) -> Result<Verdict, String> {
        Ok(match outcome {
            Outcome::Returned(frames) => self.judge_frames(oracle, frames),
            Outcome::Faulted { frame, fault } => {
                self.failure(Kind::NewUb, *frame, &format!("the code faults: {fault}")).into()
            }
            Outcome::Hung { frame } => {
                self.failure(Kind::NewUb, *frame, "the code never returns").into()
            }
            Outcome::MissingInstruction { instruction, .. } => return Err(instruction.clone()),
        })
    }

    /// A failure on one trial that is not a wrong lane.
    pub(super) fn failure(&self, kind: Kind, trial: usize, what: &str) -> Failure {
        let trial = &self.trials[trial.min(self.trials.len() - 1)];
        let input = trial.describe(self.function, &self.case.param_names());
        let failure = Failure::new(kind, format!("{what}\n{input}"));
        Failure { arguments: trial.arguments().into(), ..failure }
    }
}

/// Holds code that is modelled in this process against the oracle. `run` takes the lanes of the
/// arguments; its error is the verdict.
pub(super) fn check_model(
    oracle: &mut Oracle,
    (case, function): (Case, &Function),
    mut run: impl FnMut(&[Vec<Lane>]) -> Result<Observed, Verdict>,
) -> Verdict {
    let count = oracle.trials_needed(function);
    let trials = match oracle.trials(function, count) {
        Ok(trials) => trials,
        Err(reason) => return Verdict::Unsupported(reason),
    };
    for trial in &trials {
        match run(trial.arguments()).map(|observed| oracle.check_run(function, trial, &observed)) {
            Ok(None) => {}
            Ok(Some(example)) => return Failure::refuted(example, &case.param_names()).into(),
            Err(verdict) => return verdict,
        }
    }
    Verdict::Tested
}

/// An executor for one architecture, or the reason that this machine has none.
pub(super) struct Machine {
    executor: Result<Executor, String>,
    require_execution: bool,
}

impl Machine {
    pub(super) fn new(arch: Arch, settings: &Settings) -> Result<Self, Error> {
        let executor = match Executor::with_runner(arch, &settings.runner) {
            // An emulator or a runner that is there has to work.
            Err(absent @ ExecError::NoEmulator(_)) => Err(absent.to_string()),
            started => Ok(started?),
        };
        Self::with(executor, settings)
    }

    pub(super) fn with(
        executor: Result<Executor, String>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        match executor {
            Err(reason) if settings.require_execution => Err(Error::NotExecuted(reason)),
            _ => Ok(Self { executor, require_execution: settings.require_execution }),
        }
    }

    /// One outcome for each job, or why none can be run.
    pub(super) fn run(
        &mut self,
        subject: &str,
        jobs: &[Job],
        reach: &mut Reach,
    ) -> Result<Result<Vec<Outcome>, &str>, Error> {
        let executor = match &mut self.executor {
            Ok(executor) => executor,
            Err(reason) => return Ok(Err(reason)),
        };
        let earlier_deaths = executor.stray_deaths();
        let outcomes = executor.run(jobs)?;
        reach.stray_deaths += executor.stray_deaths() - earlier_deaths;
        let ran = outcomes.iter().filter(|it| !matches!(it, Outcome::MissingInstruction { .. }));
        if let ran @ 1.. = ran.count() {
            reach.venues.add(format!("{subject} {}", executor.venue()), ran as u64);
        }
        Ok(Ok(outcomes))
    }

    pub(super) fn executor(&mut self) -> Option<&mut Executor> {
        self.executor.as_mut().ok()
    }

    /// Runs foreign code and judges it. What this machine cannot run is unsupported.
    pub(super) fn judge(
        &mut self,
        subject: &str,
        oracle: &mut Oracle,
        runs: &[(&Trials, Job)],
        reach: &mut Reach,
    ) -> Result<Vec<Verdict>, Error> {
        let required = self.require_execution;
        let jobs: Vec<_> = runs.iter().map(|(_, job)| *job).collect();
        let outcomes = match self.run(subject, &jobs, reach)? {
            Ok(outcomes) => outcomes,
            Err(reason) => return runs.iter().map(|_| not_run(reason, required, reach)).collect(),
        };
        let verdict = |((trials, _), outcome): (&(&Trials, Job), _)| {
            trials.judge(oracle, outcome).or_else(|instruction| {
                let verdict = not_run("this CPU or emulator lacks an instruction", required, reach);
                verdict.map_err(|_| {
                    Error::NotExecuted(format!("this CPU or emulator lacks {instruction}"))
                })
            })
        };
        runs.iter().zip(&outcomes).map(verdict).collect()
    }
}

/// The verdict on code that was compiled but that this machine cannot run.
pub(super) fn not_run(reason: &str, required: bool, reach: &mut Reach) -> Result<Verdict, Error> {
    if required {
        return Err(Error::NotExecuted(reason.into()));
    }
    // The summary has a line for each reason, and there are dozens of routines.
    let is_helper = reason.starts_with("the code needs ");
    let counted = if is_helper { "the code needs a library routine" } else { reason };
    reach.not_run.add(counted.into(), 1);
    Ok(Verdict::Unsupported(format!("compiled but not run: {reason}")))
}

/// Fills in the verdicts of the cases that are still open, in order, from one batched step.
pub(super) fn settle<T>(open: Vec<Result<T, Verdict>>, verdicts: Vec<Verdict>) -> Vec<Verdict> {
    let mut verdicts = verdicts.into_iter();
    open.into_iter().filter_map(|case| case.err().or_else(|| verdicts.next())).collect()
}
