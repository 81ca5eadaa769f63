//! Judges machine code by all that its source may mean: under its compiler's options and its own
//! pragmas, and in any order of evaluation that C allows.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use laneproof_cases::Case;
use laneproof_findings::Failure;
use laneproof_ir::{Module, Pointers};
use laneproof_oracle::callee_with_another_abi;
use laneproof_pipeline::{Coverage, Error, Judgement, Phase, Reason};

use super::batch::unit;
use super::build::Build;
use super::execution::Runnable;
use crate::Compiler;
use crate::meaning::Meaning;
use crate::source::OwnC;

fn is_miscompile(judgement: &Judgement) -> bool {
    judgement.failure().is_some_and(|it| it.verdict.is_miscompile())
}

/// `judgement`, unless it is a miscompile that one of these options may allow.
pub(super) fn unless_doubted<'a>(
    judgement: Judgement,
    options: impl FnOnce() -> Vec<&'a str>,
) -> Judgement {
    match is_miscompile(&judgement).then(options).filter(|it| !it.is_empty()) {
        Some(options) => {
            let options = options.join("`, `");
            Reason::Doubtful(format!("it fails, but the meaning of `{options}` is not followed"))
                .into()
        }
        None => judgement,
    }
}

impl<'a> Runnable<'a> {
    /// The same code, to be held against its namesake in `module`.
    fn read_as(&self, module: &'a Module) -> Option<Self> {
        let at = module.definitions().iter().position(|it| it.name() == self.case.name())?;
        let function = module.definitions()[at].body().ok()?;
        Some(Self { case: Case::Written(module, at), function, ..*self })
    }
}

impl Build {
    /// One verdict for each run.
    pub(super) fn run(
        &mut self,
        runs: &[Runnable],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        let base = self.compiler.clone();
        let own = runs.first().and_then(|&Runnable { case, .. }| {
            base.own_c(&[unit(case, "")], &|_| case.text(Pointers::Opaque))
        });
        let Some(own) = own else { return self.execute((&base, false), runs, phase, coverage) };
        let meanings =
            base.own_meanings(&own, &Vec::from_iter(runs.iter().map(|it| it.case.name())))?;
        let (mut judgements, mut modules) = (Vec::new(), HashMap::new());
        for group in meanings.chunk_by(PartialEq::eq) {
            let (mut compiler, flags) =
                (base.with_meaning(group[0].clone()), group[0].flags_for_clang());
            let is_as_read =
                flags == base.meaning.flags_for_clang() && !group[0].varies_by_operation;
            let module = match modules.entry(flags) {
                _ if is_as_read => &None,
                Entry::Occupied(known) => &*known.into_mut(),
                Entry::Vacant(place) => place.insert(compiler.read_again(&own)?),
            };
            if module.is_none() {
                compiler =
                    base.with_meaning(Meaning { varies_by_operation: false, ..group[0].clone() });
            }
            let runs = runs[judgements.len()..][..group.len()].iter().map(|run| {
                module.as_ref().and_then(|it| run.read_as(it)).unwrap_or(Runnable { ..*run })
            });
            let runs = Vec::from_iter(runs);
            let first = self.execute((&compiler, true), &runs, phase, coverage)?;
            for (run, judgement) in runs.iter().zip(first) {
                judgements.push(match is_miscompile(&judgement) {
                    true => {
                        self.in_any_reading((&compiler, &own), run, phase)?.unwrap_or(judgement)
                    }
                    false => judgement,
                });
            }
        }
        Ok(judgements)
    }

    fn execute(
        &mut self,
        (compiler, is_own_c): (&Compiler, bool),
        runs: &[Runnable],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        compiler.meaning.grant(&mut self.oracle.options_mut().floats);
        let judgements =
            self.execution.judge((compiler, &mut self.oracle), runs, phase, coverage)?;
        let weighed = judgements.into_iter().zip(runs).map(|(judgement, run)| {
            let callee = is_miscompile(&judgement).then(|| callee_with_another_abi(run.function));
            match callee.flatten().filter(|_| compiler.toolchain().is_back_end()) {
                Some(callee) => {
                    Reason::Doubtful(format!("it fails, but @{callee} {OTHER_ABI}")).into()
                }
                None => {
                    unless_doubted(judgement, || compiler.meaning.doubts_on(run.function, is_own_c))
                }
            }
        });
        Ok(weighed.collect())
    }

    /// The verdict on code that has failed, if its C has other readings. It must fail in all.
    fn in_any_reading(
        &mut self,
        (compiler, own): (&Compiler, &OwnC),
        run: &Runnable,
        phase: Phase,
    ) -> Result<Option<Judgement>, Error> {
        let readings = compiler.readings(own, run.case.name())?;
        let mut failures = Vec::new();
        for module in readings.modules() {
            let module = module?;
            let Some(run) = module.as_ref().and_then(|it| run.read_as(it)) else {
                return Ok(Some(Reason::Doubtful(UNTRIED.into()).into()));
            };
            match self.execute((compiler, true), &[run], phase, &mut Coverage::default())?.pop() {
                Some(Judgement::Refuted(failure)) => failures.push(failure),
                other => return Ok(other),
            }
        }
        // In the order that the compiler took, only its fault shows.
        let wrong_lanes = |failure: &Failure| {
            let lanes =
                failure.mismatch().into_iter().flat_map(|it| it.expected.iter().zip(&it.actual));
            lanes.filter(|(expected, actual)| expected != actual).count()
        };
        Ok(failures.into_iter().min_by_key(|it| wrong_lanes(it)).map(Judgement::Refuted))
    }
}

const OTHER_ABI: &str =
    "has other features or another `vscale_range` than its caller, and may take vectors otherwise";
const UNTRIED: &str = "it fails, but not every order of evaluation that C allows could be tried";
