//! Our own lowerings, checked three ways: the oracle, the instruction model and the hardware.

use laneproof_exec::{Arch, Job, Outcome};
use laneproof_ir::Frame;
use laneproof_lower::{Budget, Lowered, Target, lower};
use laneproof_oracle::{Effort, Oracle};

use super::testbed::Testbed;
use super::trials::Trials;
use super::{Phase, Settings, Subject, settle};
use crate::case::Case;
use crate::{Coverage, Error, Kind, Verdict, panics};

/// In a campaign, one case in this many gets the full search, which costs as much as the others.
const FULL_SEARCH_EVERY: usize = 64;
/// The trials of this many cases stay in the processor's cache while their code runs.
const RUNS_AT_ONCE: usize = 64;

pub(super) struct Lowering {
    target: Target,
    name: String,
    oracle: Oracle,
    testbed: Testbed,
}

/// A lowered case that the model has run.
pub(super) struct Ready<'a> {
    pub(super) lowered: Lowered,
    code: (Vec<u8>, usize),
    pub(super) trials: Trials<'a>,
    pub(super) modelled: Vec<u8>,
}

impl Lowering {
    pub(super) fn new(target: Target, settings: &Settings) -> Result<Self, Error> {
        let arch = if target == Target::Avx2 { Arch::X86_64 } else { Arch::Aarch64 };
        let mut testbed = Testbed::new(arch, settings)?;
        if target == Target::Avx2 && lacks_avx2(&mut testbed)? {
            testbed = Testbed::with(Err("this CPU or emulator has no AVX2".into()), settings)?;
        }
        let (name, oracle) =
            (format!("lower-{}", target.name()), settings.oracle(Effort::Quick, None));
        Ok(Self { target, name, oracle, testbed })
    }

    pub(super) fn prepare<'a>(
        &mut self,
        case: Case<'a>,
        budget: Budget,
        coverage: &mut Coverage,
    ) -> Result<Ready<'a>, Verdict> {
        let function = case.function().map_err(Verdict::Unsupported)?;
        let lowered = panics::catch(|| lower(function, self.target, budget))
            .map_err(Verdict::Failed)?
            .map_err(|reason| Verdict::Unsupported(reason.to_string()))?;
        lowered.mnemonics().for_each(|row| coverage.rows.add((self.target.name(), row), 1));
        let trials = Trials::new(&mut self.oracle, (case, function), Frame::of(function))
            .map_err(Verdict::Unsupported)?;
        let mut modelled = trials.frames.clone();
        let code = panics::catch(|| {
            let frames = modelled.chunks_exact_mut(trials.frame().bytes());
            frames.for_each(|frame| lowered.run_model(frame));
            lowered.machine_code()
        });
        Ok(Ready { code: code.map_err(Verdict::Failed)?, lowered, trials, modelled })
    }

    /// What the hardware made of each case, or `None` where there is only the model.
    pub(super) fn execute(
        &mut self,
        ready: &[&Ready],
        coverage: &mut Coverage,
    ) -> Result<Vec<Option<Outcome>>, Error> {
        let jobs: Vec<_> = ready.iter().map(|it| it.trials.job((&it.code.0, it.code.1))).collect();
        Ok(match self.testbed.run(&self.name, &jobs, coverage)? {
            Ok(outcomes) => outcomes.into_iter().map(Some).collect(),
            Err(reason) => {
                let runner = format!("{} in the model only ({reason})", self.name);
                coverage.executed.add(runner, jobs.len() as u64);
                jobs.iter().map(|_| None).collect()
            }
        })
    }

    pub(super) fn verdict(&mut self, ready: &Ready, outcome: Option<Outcome>) -> Verdict {
        let Ready { trials, modelled, lowered, .. } = ready;
        let verdict = match outcome {
            None => trials.judge_frames(&mut self.oracle, modelled, &[]),
            Some(outcome) => match (trials.judge(&mut self.oracle, &outcome), outcome) {
                (Ok(verdict), Outcome::Returned { frames, .. })
                    if verdict.failure().is_none() && frames != *modelled =>
                {
                    let byte = frames.iter().zip(modelled).position(|(real, model)| real != model);
                    let trial = byte.unwrap_or(0) / trials.frame().bytes();
                    let what = "the instruction model disagrees with the hardware";
                    trials.failure(Kind::WrongValue, trial, what).into()
                }
                (Ok(verdict), _) => verdict,
                (Err(instruction), _) => {
                    let what = format!("{instruction} is not a valid instruction here");
                    trials.failure(Kind::NewUb, 0, &what).into()
                }
            },
        };
        verdict.annotated(|failure| failure.output = Some(("asm", lowered.assembly())))
    }

    fn judge_with(
        &mut self,
        cases: &[Case],
        budget: impl Fn(Case) -> Budget,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let mut verdicts = Vec::with_capacity(cases.len());
        for cases in cases.chunks(RUNS_AT_ONCE) {
            let open =
                Vec::from_iter(cases.iter().map(|&it| self.prepare(it, budget(it), coverage)));
            let ready: Vec<_> = open.iter().flatten().collect();
            let runs = ready.iter().zip(self.execute(&ready, coverage)?);
            let judged = runs.map(|(ready, outcome)| self.verdict(ready, outcome)).collect();
            verdicts.extend(settle(open, judged));
        }
        Ok(verdicts)
    }
}

fn lacks_avx2(testbed: &mut Testbed) -> Result<bool, Error> {
    // vpaddb ymm0, ymm0, ymm0; vzeroupper; ret
    let code = &[0xc5, 0xfd, 0xfc, 0xc0, 0xc5, 0xf8, 0x77, 0xc3];
    let job = Job::new(code, 0, &[0], 1);
    let outcomes = testbed.run("", &[job], &mut Coverage::default())?;
    Ok(matches!(outcomes.as_deref(), Ok([Outcome::MissingInstruction { .. }])))
}

impl Subject for Lowering {
    fn name(&self) -> &str {
        &self.name
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        self.target.instructions().for_each(|row| coverage.rows.add((self.target.name(), row), 0));
        if phase == Phase::Campaign {
            let is_searched = |case: Case| case.lot(FULL_SEARCH_EVERY) == 0;
            let budget = |case: Case| if is_searched(case) { Budget::Full } else { Budget::Quick };
            return self.judge_with(cases, budget, coverage);
        }
        let quick = self.judge_with(cases, |_| Budget::Quick, &mut Coverage::default())?;
        let full = self.judge_with(cases, |_| Budget::Full, coverage)?;
        Ok(quick.into_iter().zip(full).map(|(quick, full)| quick.and(full)).collect())
    }
}
