//! Our own lowerings, checked three ways: the oracle, the instruction model and the hardware.

use laneproof_cases::Case;
use laneproof_exec::{Code, Job, Outcome, Target as Machine};
use laneproof_lower::{Budget, Lowered, Target, lower};
use laneproof_oracle::{Effort, Flaw, Oracle};
use laneproof_pipeline::{
    Coverage, Engine, Error, Judgement, Obstacle, Phase, Reason, Run, Settings, Stub, Subject,
    Trials, catch_panic, settle,
};

/// In a campaign, one case in this many gets the full search, which costs as much as the others.
const FULL_SEARCH_EVERY: usize = 64;
/// The trials of this many cases stay in the processor's cache while their code runs.
const RUNS_AT_ONCE: usize = 64;

pub(crate) struct Lowering {
    target: Target,
    name: String,
    oracle: Oracle,
    stub: Stub,
}

/// The models of the instructions in our own tables.
struct Simulator;

impl Engine for Simulator {
    type Code<'a> = &'a Lowered;

    fn place(&self) -> String {
        "in the model".into()
    }

    fn run(&mut self, batch: &[(&Lowered, &Trials)], _: &mut Coverage) -> Result<Vec<Run>, Error> {
        let run = |&(lowered, trials): &(&Lowered, &Trials)| {
            let mut frames = trials.frames.clone();
            let calls = frames.chunks_exact_mut(trials.frame().bytes());
            let ran = catch_panic(|| calls.for_each(|frame| lowered.run_model(frame)));
            ran.map_or_else(Run::Ended, |()| Run::Frames {
                frames,
                memory: Vec::new(),
                effects: Vec::new(),
            })
        };
        Ok(batch.iter().map(run).collect())
    }
}

/// A lowered case.
pub(crate) struct Ready<'a> {
    pub(crate) lowered: Lowered,
    code: (Vec<u8>, usize),
    pub(crate) trials: Trials<'a>,
}

impl Ready<'_> {
    fn loaded(&self) -> (Code<'_>, &Trials<'_>) {
        (Code::Bytes { bytes: &self.code.0, entry: self.code.1 }, &self.trials)
    }
}

/// What the model made of a case, and what the hardware did if there is any.
pub(crate) struct Runs {
    modelled: Run,
    real: Option<Run>,
}

impl Runs {
    /// The one that counts.
    pub(crate) fn best(&self) -> &Run {
        self.real.as_ref().filter(|_| self.modelled.frames().is_some()).unwrap_or(&self.modelled)
    }
}

impl Lowering {
    pub(crate) fn new(target: Target, settings: &Settings) -> Result<Self, Error> {
        let machine = if target == Target::Avx2 { Machine::X86_64 } else { Machine::AARCH64 };
        let mut stub = Stub::new(machine, None, settings)?;
        if target == Target::Avx2 && lacks_avx2(&mut stub)? {
            stub = Stub::absent("this CPU or emulator has no AVX2".into(), settings)?;
        }
        let (name, oracle) =
            (format!("lower-{}", target.name()), settings.oracle(Effort::Quick, None));
        Ok(Self { target, name, oracle, stub })
    }

    pub(crate) fn prepare<'a>(
        &mut self,
        case: Case<'a>,
        budget: Budget,
        coverage: &mut Coverage,
    ) -> Result<Ready<'a>, Judgement> {
        let function = case.function().map_err(Reason::Outside)?;
        let lowered = catch_panic(|| lower(function, self.target, budget))?;
        let lowered = lowered.map_err(|reason| Reason::Declined(reason.to_string()))?;
        lowered.mnemonics().for_each(|row| coverage.rows.add((self.target.name(), row), 1));
        let trials = Trials::new(&mut self.oracle, (case, function))?;
        Ok(Ready { code: catch_panic(|| lowered.machine_code())?, lowered, trials })
    }

    pub(crate) fn execute(
        &mut self,
        ready: &[&Ready],
        coverage: &mut Coverage,
    ) -> Result<Vec<Runs>, Error> {
        let modelled = Vec::from_iter(ready.iter().map(|it| (&it.lowered, &it.trials)));
        let modelled = Simulator.run(&modelled, coverage)?.into_iter();
        if let Err(reason) = self.stub.executor() {
            let place = format!("{} {} only ({reason})", self.name, Simulator.place());
            coverage.executed.add(place, ready.len() as u64);
            return Ok(modelled.map(|modelled| Runs { modelled, real: None }).collect());
        }
        let real = self.stub.execute(
            &self.name,
            &Vec::from_iter(ready.iter().map(|it| it.loaded())),
            coverage,
        )?;
        let runs = modelled.zip(real).map(|(modelled, real)| Runs { modelled, real: Some(real) });
        ready.iter().zip(runs).map(|(ready, runs)| self.vetted(ready, runs, coverage)).collect()
    }

    /// The runs, with a better one if the emulator alone departs from the model.
    fn vetted(
        &mut self,
        ready: &Ready,
        runs: Runs,
        coverage: &mut Coverage,
    ) -> Result<Runs, Error> {
        let is_as_modelled = &mut |it: &Run| it.frames() == runs.modelled.frames();
        if is_as_modelled(runs.best()) {
            return Ok(runs);
        }
        let real @ Some(_) = self.stub.second_opinion(ready.loaded(), is_as_modelled)? else {
            return Ok(runs);
        };
        if let Some(failure) = self.judgement(ready, &runs).failure() {
            self.stub.own_up(&self.name, ready.trials.case(), failure, coverage);
        }
        Ok(Runs { real, ..runs })
    }

    pub(crate) fn judgement(
        &mut self,
        Ready { trials, lowered, .. }: &Ready,
        runs: &Runs,
    ) -> Judgement {
        let judgement = match (
            trials.judge(&mut self.oracle, runs.best()),
            runs.best().frames().zip(runs.modelled.frames()),
        ) {
            (Judgement::Unsupported(Reason::NotRun(Obstacle::Instruction { name, .. })), _) => {
                trials
                    .failure(
                        Flaw::NewUb,
                        0,
                        format!("{name} is not a valid instruction here"),
                        false,
                    )
                    .into()
            }
            (judgement, Some((real, modelled)))
                if judgement.failure().is_none() && real != modelled =>
            {
                let byte = real.iter().zip(modelled).position(|(real, model)| real != model);
                let what = "the instruction model disagrees with the hardware".into();
                trials
                    .failure(
                        Flaw::WrongValue,
                        byte.unwrap_or(0) / trials.frame().bytes(),
                        what,
                        false,
                    )
                    .into()
            }
            (judgement, _) => judgement,
        };
        judgement.annotated(|failure| failure.output = Some(("asm", lowered.assembly())))
    }

    fn judge_with(
        &mut self,
        cases: &[Case],
        budget: impl Fn(Case) -> Budget,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        let mut judgements = Vec::with_capacity(cases.len());
        for cases in cases.chunks(RUNS_AT_ONCE) {
            let open =
                Vec::from_iter(cases.iter().map(|&it| self.prepare(it, budget(it), coverage)));
            let ready: Vec<_> = open.iter().flatten().collect();
            let runs = ready.iter().zip(self.execute(&ready, coverage)?);
            let judged = runs.map(|(ready, runs)| self.judgement(ready, &runs)).collect();
            judgements.extend(settle(open, judged));
        }
        Ok(judgements)
    }
}

fn lacks_avx2(stub: &mut Stub) -> Result<bool, Error> {
    // vpaddb ymm0, ymm0, ymm0; vzeroupper; ret
    let code = &[0xc5, 0xfd, 0xfc, 0xc0, 0xc5, 0xf8, 0x77, 0xc3];
    let Ok(executor) = stub.executor() else { return Ok(false) };
    Ok(matches!(
        executor.run(&[Job::new(code, 0, &[0], 1)])?[..],
        [Outcome::MissingInstruction { .. }]
    ))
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
    ) -> Result<Vec<Judgement>, Error> {
        self.target.instructions().for_each(|row| coverage.rows.add((self.target.name(), row), 0));
        if phase == Phase::Campaign {
            let is_searched = |case: Case| case.lot(FULL_SEARCH_EVERY) == 0;
            let budget = |case: Case| if is_searched(case) { Budget::Full } else { Budget::Quick };
            return self.judge_with(cases, budget, coverage);
        }
        let mut uncounted = Coverage::default();
        let quick = self.judge_with(cases, |_| Budget::Quick, &mut uncounted)?;
        let full = self.judge_with(cases, |_| Budget::Full, coverage)?;
        if coverage.emulator_faults.is_empty() {
            coverage.emulator_faults = uncounted.emulator_faults;
        }
        Ok(quick.into_iter().zip(full).map(|(quick, full)| quick.and(full)).collect())
    }
}
