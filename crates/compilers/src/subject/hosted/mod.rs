//! A runtime as a subject. A case is written in the runtime's dialects and run in its modes, and each
//! pair of the two is a setting.

mod explain;
mod plan;
mod side;

use std::borrow::Cow;
use std::time::Instant;

use laneproof_cases::Case;
use laneproof_findings::{Change, Explanation, Failure};
use laneproof_ir::{Element, Function, Type};
use laneproof_oracle::{Effort, Oracle};
use laneproof_pipeline::{
    Alike, Coverage, Error, Judgement, Obstacle, Phase, Reason, Run, Settings, Subject, Trials,
    judge_until_alike,
};
use laneproof_runtimes::Isa;

use self::plan::{Choice, Plan, Setting, Unit};
pub(super) use self::plan::{appetite, supply};
use self::side::{Seen, Side};
use super::baseline::marked;
use crate::runtime::{Role, instruction_sets};
use crate::{Compiler, CompilerError, Hangs};

pub(super) struct Hosted {
    plan: Plan,
    main: Side,
    baseline: Option<Side>,
    /// For a campaign, and for the other phases.
    oracles: [Oracle; 2],
    /// The setting of the failure in hand, to which the cases that are made of it keep.
    focus: Option<Setting>,
}

/// A case that can be run.
struct Ready<'a> {
    trials: Trials<'a>,
    units: Vec<Unit>,
}

/// What a setting makes of a case.
struct Trial {
    setting: Setting,
    judgement: Judgement,
    listings: [Option<String>; 2],
}

impl Hosted {
    /// The subject, if `main` is a runtime.
    pub(super) fn new(
        main: &Compiler,
        baseline: Option<&Compiler>,
        settings: &Settings,
    ) -> Option<Self> {
        let (main, baseline) = (Side::new(main)?, baseline.and_then(Side::new));
        let oracle = |effort| {
            let mut oracle = settings.oracle(effort, None);
            oracle.options_mut().defined_inputs = true;
            oracle
        };
        let oracles = [main.runtime.traits().effort, Effort::Brisk].map(oracle);
        let plan = Plan::new(&*main.runtime, baseline.as_ref().map(|it| &*it.runtime));
        Some(Self { plan, main, baseline, oracles, focus: None })
    }

    /// Fails unless each mode compiles and runs the plainest function.
    pub(super) fn try_out(compiler: &Compiler) -> Result<(), CompilerError> {
        let Some(mut hosted) = Self::new(compiler, None, &compiler.invocation.settings) else {
            return Ok(());
        };
        let mut plain = Function::new("plain");
        let value = plain.add_param(Type::vector(Element::Int(32), 4));
        plain.results.push(value);
        let tried = hosted.tried(
            &[Case::Built(&plain)],
            (Choice::First, Phase::Confirm),
            &mut Coverage::default(),
        );
        let refused = |message| CompilerError::refused(compiler.command(), message);
        let trials = tried.map_err(|error| match error {
            Error::Breakdown(cause) => {
                cause.downcast().map_or_else(|other| refused(other.to_string()), |own| *own)
            }
            _ => CompilerError::Stopped,
        })?;
        let trials = trials.into_iter().flatten().flatten();
        let complaint = |Trial { setting, judgement, .. }: Trial| {
            let why = match judgement {
                Judgement::Unsupported(reason) => reason.to_string(),
                Judgement::Refuted(failure) if !failure.verdict.is_miscompile() => {
                    let log = failure.output.as_ref().map_or("", |it| &it.1);
                    let said = log
                        .lines()
                        .filter(|it| !it.starts_with("WARNING: Using incubator"))
                        .take(12);
                    said.fold(failure.describe(), |all, line| all + "\n" + line)
                }
                _ => return None,
            };
            Some(format!(
                "it cannot run the plainest function in {}: {why}",
                hosted.plan.modes[setting.mode]
            ))
        };
        let no_mode = || {
            hosted.plan.modes.is_empty().then(|| "its flags rule out each of its compilers".into())
        };
        trials.filter_map(complaint).next().or_else(no_mode).map_or(Ok(()), |it| Err(refused(it)))
    }

    /// What each chosen setting makes of each case, or why a case has none.
    fn tried(
        &mut self,
        cases: &[Case],
        (choice, phase): (Choice, Phase),
        coverage: &mut Coverage,
    ) -> Result<Vec<Result<Vec<Trial>, Reason>>, Error> {
        let (plan, language) = (&self.plan, self.main.runtime.traits().language);
        let oracle = &mut self.oracles[usize::from(phase != Phase::Campaign)];
        let meanings: Vec<Result<Cow<Function>, _>> =
            cases.iter().map(|it| Ok(language.meaning(it.body()?))).collect();
        let mut numbers = 0..;
        let mut prepare = |case: Case<'_>, meaning: &Result<Cow<Function>, String>| {
            meaning.as_ref().map_err(|reason| Reason::Outside(reason.clone()))?;
            plan.units(case.body().map_err(Reason::Outside)?, choice, &mut numbers)
        };
        let mut ready = Vec::new();
        for (&case, meaning) in cases.iter().zip(&meanings) {
            ready.push(prepare(case, meaning).and_then(|mut units| {
                let function =
                    meaning.as_deref().map_err(|reason| Reason::Outside(reason.clone()))?;
                let trials = Trials::new(oracle, (case, function))?;
                units.iter_mut().for_each(|unit| unit.load(&trials));
                Ok(Ready { trials, units })
            }));
        }

        let units = Vec::from_iter(
            ready.iter().flatten().flat_map(|it| it.units.iter().map(|unit| (unit, &it.trials))),
        );
        let hangs = if phase == Phase::Confirm { Hangs::Confirm } else { Hangs::Suspect };
        let mut new = self.main.see(plan, &units, hangs, coverage)?.into_iter();
        let old =
            self.baseline.as_mut().map(|it| it.see(plan, &units, hangs, &mut Coverage::default()));
        let mut old = old.transpose()?.map(Vec::into_iter);

        let mut all = Vec::new();
        for (position, ready) in ready.into_iter().enumerate() {
            let mut judge = |Ready { trials, units }: Ready| {
                let (mut tried, mut judge) =
                    (Vec::new(), Judge { oracle, trials: &trials, passed: Vec::new() });
                for unit in &units {
                    let (new, old) =
                        (new.next().unwrap_or_default(), old.as_mut().and_then(Iterator::next));
                    let mut old = old.map(Vec::into_iter);
                    for (&mode, mut new) in unit.modes.iter().zip(new) {
                        let (setting, mut old) = (
                            Setting { dialect: unit.dialect, mode },
                            old.as_mut().and_then(Iterator::next),
                        );
                        let is_first_of_tier = unit
                            .modes
                            .iter()
                            .find(|&&it| plan.modes[it].tier == plan.modes[mode].tier)
                            == Some(&mode);
                        if let Some(code) = new
                            .sidelight
                            .code
                            .as_ref()
                            .filter(|_| unit.has_vectors && is_first_of_tier)
                        {
                            let what = format!(
                                "{}, as {}, in {}",
                                self.main.name(),
                                unit.written.dialect,
                                plan.modes[mode].tier
                            );
                            coverage.note_compiled(what, !code.is_scalar);
                        }
                        if old.as_ref().is_some_and(|old| old.differs_from(&new))
                            && coverage.changed_cases.last() != Some(&position)
                        {
                            coverage.changed_cases.push(position);
                        }
                        if let Some(run) = new.sidelight.interpreted.take()
                            && let Some(mode) =
                                plan.modes.iter().position(|it| it.role == Role::Interpreter)
                        {
                            let earlier = old
                                .as_mut()
                                .and_then(|it| it.sidelight.interpreted.take())
                                .map(Seen::interpreted);
                            let judgement =
                                judge.both(&Seen::interpreted(run), earlier.as_ref())?;
                            tried.push(Trial {
                                setting: Setting { mode, ..setting },
                                judgement,
                                listings: [None, None],
                            });
                        }
                        if new.run.is_some() || old.as_ref().is_some_and(|it| it.run.is_some()) {
                            let judgement = judge.both(&new, old.as_ref())?;
                            let listings = [old, Some(new)].map(|it| it?.sidelight.code?.listing);
                            tried.push(Trial { setting, judgement, listings });
                        }
                    }
                }
                Ok::<_, Error>(tried)
            };
            all.push(match ready {
                Ok(ready) => Ok(judge(ready)?),
                Err(reason) => Err(reason),
            });
        }
        Ok(all)
    }

    /// The verdict on a case, which has to be right in each setting.
    fn verdict(&self, trials: Vec<Trial>) -> Judgement {
        let (mut verdict, mut failures) = (None::<Judgement>, Vec::<Failure>::new());
        for Trial { setting, judgement, .. } in trials {
            let judgement = judgement.annotated(|failure| failure.form = self.plan.form(setting));
            let is_new = |it: &&Failure| {
                failures
                    .iter()
                    .all(|known| known.change != it.change || known.describe() != it.describe())
            };
            failures.extend(judgement.failure().filter(is_new).cloned());
            verdict = Some(verdict.map_or(judgement.clone(), |so_far| so_far.and(judgement)));
        }
        // An old or a known fault in one setting must not hide a new one in another.
        let verdict = verdict.unwrap_or_else(|| {
            Obstacle::Machine("this CPU, or a flag, rules out an instruction that it needs".into())
                .into()
        });
        verdict.annotated(|first| {
            first.others = failures.into_iter().filter(|it| it.form != first.form).collect()
        })
    }

    fn judge_in(
        &mut self,
        cases: &[Case],
        how: (Choice, Phase),
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        // What a JIT has learnt from other functions may be what it goes wrong by.
        if let &[Case::Among(module, at)] = cases {
            return Ok(vec![
                self.judge_in(&Case::all_of(module), how, &mut Coverage::default())?.remove(at),
            ]);
        }
        let tried = self.tried(cases, how, coverage)?;
        Ok(tried
            .into_iter()
            .map(|it| it.map_or_else(Into::into, |trials| self.verdict(trials)))
            .collect())
    }
}

/// Holds the runs of one case against the oracle.
struct Judge<'a> {
    oracle: &'a mut Oracle,
    trials: &'a Trials<'a>,
    /// The results that have passed, which most settings repeat.
    passed: Vec<(Vec<laneproof_ir::Observed>, Judgement)>,
}

impl Judge<'_> {
    fn one(&mut self, seen: &Seen) -> Judgement {
        let judgement = match &seen.run {
            None => {
                return Obstacle::Machine(
                    "this CPU, or a flag, rules out an instruction that it needs".into(),
                )
                .into();
            }
            Some(run @ Run::Values(values)) => {
                match self.passed.iter().find(|it| it.0 == *values) {
                    Some((_, known)) => known.clone(),
                    None => {
                        let judgement = self.trials.judge(self.oracle, run);
                        self.passed.extend(
                            judgement
                                .failure()
                                .is_none()
                                .then(|| (values.clone(), judgement.clone())),
                        );
                        judgement
                    }
                }
            }
            Some(Run::Ended(judgement)) => return judgement.clone(),
            Some(other) => self.trials.judge(self.oracle, other),
        };
        match (&judgement, &seen.sidelight.code) {
            (Judgement::Tested(_), None) => {
                Reason::Declined("the JIT did not compile it, or left its code".into()).into()
            }
            _ => judgement,
        }
    }

    /// The verdict on a run, given the baseline's.
    fn both(&mut self, new: &Seen, old: Option<&Seen>) -> Result<Judgement, Error> {
        let judgement = self.one(new);
        let Some(old) = old else { return Ok(judgement) };
        let (earlier, values) = (self.one(old), new.values().zip(old.values()));
        marked((judgement, earlier), values.is_some_and(|(new, old)| new == old), |_| {
            let pairs = values.into_iter().flat_map(|(new, old)| new.iter().zip(old));
            let mut beyond = pairs.enumerate().map(|(trial, (new, old))| {
                let [new, old] = [new, old].map(|it| Run::Values(vec![it.clone()]));
                self.trials.judge_beyond(self.oracle, (trial, new), (self.trials, &old))
            });
            Ok(beyond.find_map(Judgement::into_failure))
        })
    }
}

impl Subject for Hosted {
    fn name(&self) -> &str {
        self.main.name()
    }

    fn takes_any_function(&self) -> bool {
        true
    }

    fn stop_at(&mut self, deadline: Option<Instant>) {
        for side in [&mut self.main].into_iter().chain(&mut self.baseline) {
            side.compiler = side.compiler.until(deadline);
        }
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        if self.plan.may_use_avx512() && !instruction_sets().contains(&Isa::Avx512) {
            let rest = if self.main.runtime.traits().is_ahead_of_time {
                "; code for it was only compiled"
            } else {
                ""
            };
            coverage.notes.insert(format!(
                "this CPU lacks AVX-512, which most known faults of {} need{rest}",
                self.name()
            ));
        }
        for name in
            self.main.compiler.toolchain().finder().iter().flat_map(|it| it.ambient_variables())
        {
            let program = self.name();
            coverage.notes.insert(format!(
                "{name} was kept from {program}; to test with it, write `-- {program} {name}=…`"
            ));
        }
        let choice = match (phase, self.focus) {
            (Phase::Campaign, _) => Choice::Drawn,
            (Phase::Reduce, Some(setting)) if cases.len() > 1 => Choice::Only(setting),
            _ => Choice::Every,
        };
        self.judge_in(cases, (choice, phase), coverage)
    }

    /// Only the setting that failed is tried.
    fn first_alike(&mut self, candidates: &[Case], like: &Failure) -> Result<Alike, Error> {
        let setting = self.plan.setting(like.form);
        self.focus = Some(setting);
        judge_until_alike(&mut Within(self, setting), candidates, like)
    }

    fn vouch(&self) -> Result<(), Error> {
        super::explain::vouch(&self.main.compiler)
    }

    fn explain(&mut self, case: Case, failure: &mut Failure) -> Explanation {
        let record = super::explain::record_of(
            &self.main.compiler,
            self.baseline.as_ref().map(|it| &it.compiler),
        );
        // Only the build at fault has anything to say.
        let mut other = self.baseline.take();
        let is_baselines = failure.change == Some(Change::Fixed);
        let mut swap = |this: &mut Self| {
            other
                .iter_mut()
                .filter(|_| is_baselines)
                .for_each(|it| std::mem::swap(it, &mut this.main))
        };
        swap(self);
        let explanation = self.describe(case, failure);
        swap(self);
        self.baseline = other;
        Explanation { compiler: record, ..explanation }
    }
}

/// A runtime in one setting.
struct Within<'a>(&'a mut Hosted, Setting);

impl Subject for Within<'_> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        self.0.judge_in(cases, (Choice::Only(self.1), phase), coverage)
    }
}
