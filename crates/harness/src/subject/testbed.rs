//! Runs machine code on one target, and counts what ran and what could not.

use laneproof_exec::{Executor, Job, Outcome, Target};
use laneproof_oracle::Oracle;

use super::Settings;
use super::trials::Trials;
use crate::{Coverage, Error, Verdict};

/// An executor for one target and vector length, or the reason that this machine has none.
pub(super) struct Testbed {
    executor: Result<Executor, String>,
    /// The length that was asked for.
    length: Option<u32>,
    require_execution: bool,
}

impl Testbed {
    pub(super) fn new(
        target: impl Into<&'static Target>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Self::at(target.into(), None, settings)
    }

    /// With scalable vectors of this length.
    pub(super) fn at(
        target: &'static Target,
        length: Option<u32>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let lacks = |bits| Err(format!("this CPU or emulator cannot have vectors of {bits} bits"));
        let is_offered = |bits| target.scalable.is_some_and(|it| it.lengths.contains(&bits));
        let executor = match length {
            Some(bits) if settings.runner.is_empty() && !is_offered(bits) => lacks(bits),
            _ => match (Executor::with_runner(target, &settings.runner, length), length) {
                (Err(absent), _) if absent.is_absence() => Err(absent.to_string()),
                (Ok(executor), Some(bits)) if executor.vector_bits() != length => lacks(bits),
                // An emulator or a runner that is there has to work.
                (started, _) => Ok(started?),
            },
        };
        Ok(Self { length, ..Self::with(executor, settings)? })
    }

    /// The length of its scalable vectors.
    pub(super) fn vector_bits(&self) -> Option<u32> {
        self.length.or(self.executor.as_ref().ok().and_then(Executor::vector_bits))
    }

    pub(super) fn with(
        executor: Result<Executor, String>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        match executor {
            Err(reason) if settings.require_execution => Err(Error::NotExecuted(reason)),
            _ => Ok(Self { executor, length: None, require_execution: settings.require_execution }),
        }
    }

    /// One outcome for each job, or why none can be run.
    pub(super) fn run(
        &mut self,
        subject: &str,
        jobs: &[Job],
        coverage: &mut Coverage,
    ) -> Result<Result<Vec<Outcome>, &str>, Error> {
        let executor = match &mut self.executor {
            Ok(executor) => executor,
            Err(reason) => return Ok(Err(reason)),
        };
        let earlier_deaths = executor.stray_deaths();
        let outcomes = executor.run(jobs)?;
        coverage.stray_deaths += executor.stray_deaths() - earlier_deaths;
        let ran = outcomes.iter().filter(|it| {
            !matches!(it, Outcome::MissingInstruction { .. } | Outcome::MissingSymbol(_))
        });
        if let ran @ 1.. = ran.count() {
            let length = self.length.map(|bits| format!(" at {bits} bits")).unwrap_or_default();
            coverage.executed.add(format!("{subject} {}{length}", executor.runner()), ran as u64);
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
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let required = self.require_execution;
        let jobs: Vec<_> = runs.iter().map(|(_, job)| *job).collect();
        let outcomes = match self.run(subject, &jobs, coverage)? {
            Ok(outcomes) => outcomes,
            Err(reason) => {
                return runs.iter().map(|_| not_run(reason, required, coverage)).collect();
            }
        };
        let lacks =
            |what: &str| match self.executor.as_ref().ok().and_then(|it| it.runner().version()) {
                Some(emulator) => format!(
                    "{emulator} lacks {what}: it is too old for these flags, or has another CPU"
                ),
                None => format!("this CPU or emulator lacks {what}"),
            };
        let verdict = |((trials, _), outcome): (&(&Trials, Job), &Outcome)| {
            trials.judge(oracle, outcome).or_else(|name| match outcome {
                Outcome::MissingSymbol(_) => {
                    not_run(&format!("the code needs {name}"), false, coverage)
                }
                _ => not_run(
                    &lacks(if required { &name } else { "an instruction" }),
                    required,
                    coverage,
                ),
            })
        };
        runs.iter().zip(&outcomes).map(verdict).collect()
    }
}

/// The verdict on code that was compiled but that this machine cannot run.
pub(super) fn not_run(
    reason: &str,
    required: bool,
    coverage: &mut Coverage,
) -> Result<Verdict, Error> {
    if required {
        return Err(Error::NotExecuted(reason.into()));
    }
    // The summary has a line for each reason, and there are dozens of routines.
    let is_helper = reason.starts_with("the code needs ");
    let counted = if is_helper { "the code needs a library routine" } else { reason };
    coverage.not_run.add(counted.into(), 1);
    Ok(Verdict::Unsupported(format!("compiled but not run: {reason}")))
}
