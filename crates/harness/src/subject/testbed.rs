//! Runs machine code on one target, and counts what ran and what could not.

use laneproof_exec::{Executor, Job, Outcome, Target};
use laneproof_ir::Pointers;
use laneproof_oracle::Oracle;

use super::Settings;
use super::trials::Trials;
use crate::case::Case;
use crate::{Coverage, Error, Failure, Verdict};

/// An executor for one target and vector length, or the reason that this machine has none.
pub(super) struct Testbed {
    executor: Result<Executor, String>,
    /// The same with the emulator's optimiser off, once a failure has called for it.
    unoptimised: Option<Executor>,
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
            _ => Ok(Self {
                executor,
                unoptimised: None,
                length: None,
                require_execution: settings.require_execution,
            }),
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
            let freely = if executor.is_confined() { "" } else { ", unconfined" };
            coverage
                .executed
                .add(format!("{subject} {}{length}{freely}", executor.runner()), ran as u64);
        }
        Ok(Ok(outcomes))
    }

    pub(super) fn executor(&mut self) -> Option<&mut Executor> {
        self.executor.as_mut().ok()
    }

    /// The executor whose word counts most: natively the only one.
    fn careful(&mut self) -> Result<Option<&mut Executor>, Error> {
        let Ok(usual) = &mut self.executor else { return Ok(None) };
        if self.unoptimised.is_none() {
            self.unoptimised = usual.unoptimised()?;
        }
        Ok(Some(self.unoptimised.as_mut().unwrap_or(usual)))
    }

    /// A second opinion on a job that has failed: its outcome with the emulator's optimiser off, if it
    /// `passes` so and only so. The fault is then the emulator's.
    pub(super) fn second_opinion(
        &mut self,
        job: Job,
        mut passes: impl FnMut(&Outcome) -> bool,
    ) -> Result<Option<Outcome>, Error> {
        self.careful()?;
        let (Ok(usual), Some(unoptimised)) = (&mut self.executor, &mut self.unoptimised) else {
            return Ok(None);
        };
        let mut passing = |executor: &mut Executor| {
            Ok::<_, Error>(executor.run(&[job])?.pop().filter(&mut passes))
        };
        if passing(unoptimised)?.is_none() {
            return Ok(None);
        }
        // Code that reads a register which it never set also passes in some children and fails in
        // others. Two new ones differ in nothing but the optimiser.
        usual.restart();
        unoptimised.restart();
        Ok(if passing(usual)?.is_none() { passing(unoptimised)? } else { None })
    }

    /// Notes that a failure is the emulator's, with a file that shows it.
    pub(super) fn note_emulator_fault(
        &self,
        subject: &str,
        case: Case,
        failure: &Failure,
        coverage: &mut Coverage,
    ) {
        let Ok(runner) = self.executor.as_ref().map(Executor::runner) else { return };
        let command = runner.command().join(" ".as_ref()).to_string_lossy().into_owned();
        let code = failure.output.as_ref().map_or("", |(_, text)| text);
        let about = format!(
            "The code of {subject} for this fails under `{command}`, and passes with its optimiser off.\n{}\n{code}",
            failure.evidence
        );
        let comments = String::from_iter(about.lines().map(|line| format!("; {line}\n")));
        let emulator = runner.version().unwrap_or(command);
        coverage.emulator_faults.push((emulator, comments + &case.text(Pointers::Opaque)));
    }

    /// The first failure of some code that a baseline's code does not have alike. Each trial is a job of
    /// its own, so that an old fault ends no other.
    pub(super) fn judge_beyond(
        &mut self,
        oracle: &mut Oracle,
        (trials, job): (&Trials, Job),
        (baseline, earlier): (&Trials, Job),
    ) -> Result<Verdict, Error> {
        let Some(executor) = self.careful()? else {
            return Ok(Verdict::Unsupported("the code cannot be run".into()));
        };
        let [outcomes, earlier] =
            [job, earlier].map(|job| executor.run(&Vec::from_iter(job.each_call())));
        for (new, old) in outcomes?.into_iter().enumerate().zip(&earlier?) {
            match trials.judge_beyond(oracle, new, (baseline, old)) {
                Ok(Verdict::Tested) => {}
                verdict => return Ok(verdict.unwrap_or_else(Verdict::Unsupported)),
            }
        }
        Ok(Verdict::Tested)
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
        let emulator = self.executor().and_then(|it| it.runner().version());
        let lacks = |what: &str| match &emulator {
            Some(emulator) => {
                format!(
                    "{emulator} lacks {what}: it is too old for these flags, or has another CPU"
                )
            }
            None => format!("this CPU or emulator lacks {what}"),
        };
        let mut verdicts = Vec::new();
        for (&(trials, job), outcome) in runs.iter().zip(&outcomes) {
            verdicts.push(match (trials.judge(oracle, outcome), outcome) {
                (Ok(Verdict::Failed(failure)), _) => {
                    let passes =
                        |it: &Outcome| matches!(trials.judge(oracle, it), Ok(Verdict::Tested));
                    match self.second_opinion(job, passes)? {
                        Some(_) => {
                            self.note_emulator_fault(subject, trials.case(), &failure, coverage);
                            Verdict::Tested
                        }
                        None => Verdict::Failed(failure),
                    }
                }
                (Ok(verdict), _) => verdict,
                (Err(name), Outcome::MissingSymbol(_)) => {
                    not_run(&format!("the code needs {name}"), false, coverage)?
                }
                (Err(name), _) => not_run(
                    &lacks(if required { &name } else { "an instruction" }),
                    required,
                    coverage,
                )?,
            });
        }
        Ok(verdicts)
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
