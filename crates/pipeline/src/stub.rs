//! The engine for machine code: a child process on one target, natively or under an emulator.

use laneproof_cases::Case;
use laneproof_exec::{Arena, Code, Executor, Job, Outcome, Target};
use laneproof_findings::Failure;
use laneproof_ir::Pointers;
use laneproof_oracle::Oracle;

use crate::trials::first_fault;
use crate::{Coverage, Engine, Error, Judgement, Obstacle, Reason, Run, Settings, Trials};

/// An executor for one target and vector length, or the reason that this machine has none.
pub struct Stub {
    executor: Result<Executor, String>,
    /// The same with the emulator's optimiser off, once a failure has called for it.
    unoptimised: Option<Executor>,
    /// The length that was asked for.
    length: Option<u32>,
}

fn job<'a>(&(code, trials): &(Code<'a>, &'a Trials)) -> Job<'a> {
    Job {
        code,
        frames: &trials.frames,
        frame_bytes: trials.frame().bytes(),
        memory: &trials.memory,
        conditions: &trials.conditions,
    }
}

fn runs(executor: &mut Executor, jobs: &[Job]) -> Result<Vec<Run>, Error> {
    let outcomes = executor.run(jobs)?;
    let run = |outcome| match outcome {
        Outcome::Returned { frames, memory, effects } => Run::Frames { frames, memory, effects },
        Outcome::Faulted { frame, fault } => Run::Faulted { trial: frame, fault },
        Outcome::Hung { frame } => Run::Hung { trial: frame },
        Outcome::DoubtfulLoad(name) => Run::Ended(
            Reason::Doubtful(format!("{name} faults, but qemu may read too much for it")).into(),
        ),
        Outcome::MissingInstruction { instruction: name, .. } => {
            Run::Ended(Obstacle::Instruction { name, emulator: executor.runner().version() }.into())
        }
        Outcome::NoRoom => Run::Ended(
            Obstacle::Machine("this machine cannot map memory that reaches far".into()).into(),
        ),
        Outcome::MissingSymbol(name) => Run::Ended(Obstacle::Routine(name).into()),
    };
    Ok(outcomes.into_iter().map(run).collect())
}

impl Stub {
    /// One whose scalable vectors have this length, or else the machine's own.
    pub fn new(
        target: &'static Target,
        length: Option<u32>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let lacks = |bits| format!("this CPU or emulator cannot have vectors of {bits} bits");
        let is_offered = |bits| target.scalable.is_some_and(|it| it.lengths.contains(&bits));
        let absence = match length {
            Some(bits) if settings.runner.is_empty() && !is_offered(bits) => lacks(bits),
            _ => match (Executor::with_runner(target, &settings.runner, length), length) {
                (Err(absent), _) if absent.is_absence() => absent.to_string(),
                (Ok(executor), Some(bits)) if executor.vector_bits() != length => lacks(bits),
                // An emulator or a runner that is there has to work.
                (started, _) => {
                    return Ok(Self { executor: Ok(started?), unoptimised: None, length });
                }
            },
        };
        Ok(Self { length, ..Self::absent(absence, settings)? })
    }

    /// One that runs nothing, for this reason. That is an error if execution is required.
    pub fn absent(reason: String, settings: &Settings) -> Result<Self, Error> {
        settings.require(&Obstacle::Machine(reason.clone()).into())?;
        Ok(Self { executor: Err(reason), unoptimised: None, length: None })
    }

    /// The length of its scalable vectors.
    pub fn vector_bits(&self) -> Option<u32> {
        self.length.or(self.executor.as_ref().ok().and_then(Executor::vector_bits))
    }

    /// The first address and the size of its room for objects that reach far, if it has any.
    pub fn far_room(&self) -> Option<(u64, u64)> {
        let has_room = self.executor.as_ref().is_ok_and(Executor::has_far_slots);
        has_room.then_some((Arena::FAR.start, Arena::FAR.end - Arena::FAR.start))
    }

    /// Its executor, or why there is none.
    pub fn executor(&mut self) -> Result<&mut Executor, &str> {
        self.executor.as_mut().map_err(|reason| &**reason)
    }

    /// The executor whose word counts most: natively the only one.
    fn careful(&mut self) -> Result<Option<&mut Executor>, Error> {
        let Ok(usual) = &mut self.executor else { return Ok(None) };
        if self.unoptimised.is_none() {
            self.unoptimised = usual.unoptimised()?;
        }
        Ok(Some(self.unoptimised.as_mut().unwrap_or(usual)))
    }

    /// The first failure of some code that a baseline's code does not have alike. Each trial is a job of
    /// its own, so that an old fault ends no other.
    pub fn judge_beyond(
        &mut self,
        oracle: &mut Oracle,
        both @ [(_, trials), (_, baseline)]: [(Code, &Trials); 2],
    ) -> Result<Judgement, Error> {
        let Some(executor) = self.careful()? else {
            return Ok(Obstacle::Machine("the code cannot be run".into()).into());
        };
        let [new, old] = both.map(|it| runs(executor, &Vec::from_iter(job(&it).each_call())));
        let each = new?.into_iter().enumerate().zip(old?);
        let judgements = each.map(|(new, old)| trials.judge_beyond(oracle, new, (baseline, &old)));
        Ok(first_fault(judgements))
    }
}

impl Engine for Stub {
    type Code<'a> = Code<'a>;

    fn place(&self) -> String {
        let Ok(executor) = &self.executor else { return "nowhere".into() };
        let length = self.length.map(|bits| format!(" at {bits} bits")).unwrap_or_default();
        let freely = if executor.is_confined() { "" } else { ", unconfined" };
        format!("{}{length}{freely}", executor.runner())
    }

    fn run(
        &mut self,
        batch: &[(Code, &Trials)],
        coverage: &mut Coverage,
    ) -> Result<Vec<Run>, Error> {
        let executor = match self.executor() {
            Ok(executor) => executor,
            Err(reason) => {
                return Ok(vec![Run::Ended(Obstacle::Machine(reason.into()).into()); batch.len()]);
            }
        };
        let earlier_deaths = executor.stray_deaths();
        let runs = runs(executor, &Vec::from_iter(batch.iter().map(job)));
        coverage.stray_deaths += executor.stray_deaths() - earlier_deaths;
        runs
    }

    /// That with the emulator's optimiser off, if the code passes so and only so.
    fn second_opinion(
        &mut self,
        loaded: (Code, &Trials),
        passes: &mut dyn FnMut(&Run) -> bool,
    ) -> Result<Option<Run>, Error> {
        self.careful()?;
        let (Ok(usual), Some(unoptimised)) = (&mut self.executor, &mut self.unoptimised) else {
            return Ok(None);
        };
        let mut passing = |executor: &mut Executor| {
            runs(executor, &[job(&loaded)]).map(|mut runs| runs.pop().filter(|it| passes(it)))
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

    fn own_up(&self, subject: &str, case: Case, failure: &Failure, coverage: &mut Coverage) {
        let Ok(runner) = self.executor.as_ref().map(Executor::runner) else { return };
        let command = runner.command().join(" ".as_ref()).to_string_lossy().into_owned();
        let code = failure.output.as_ref().map_or("", |(_, text)| text);
        let about = format!(
            "The code of {subject} for this fails under `{command}`, and passes with its optimiser off.\n{}\n{code}",
            failure.describe()
        );
        let comments = String::from_iter(about.lines().map(|line| format!("; {line}\n")));
        let emulator = runner.version().unwrap_or(command);
        coverage.emulator_faults.push((emulator, comments + &case.text(Pointers::Opaque)));
    }
}
