//! A failure that needs other functions in its module, as when a pass keeps state from one to the next.

use laneproof_cases::{Case, OwnedCase};
use laneproof_ir::Function;
use laneproof_oracle::Verdict;

use super::investigation::{Investigation, Reduced};
use super::reduction::{Surroundings, position};
use super::subset;
use crate::{Error, Phase};

/// The cases as one module, in which the one at `focus` is judged.
fn together(surroundings: &Surroundings, cases: &[Case], focus: usize) -> Option<OwnedCase> {
    let Case::Written(module, _) = cases[focus] else {
        let functions = cases.iter().map(|it| it.body().ok().cloned()).collect::<Option<Vec<_>>>();
        return printed(surroundings, &functions?, focus);
    };
    let indices =
        cases.iter().filter_map(|it| if let Case::Written(_, at) = it { Some(*at) } else { None });
    OwnedCase::parse(&module.extract(&Vec::from_iter(indices)), cases[focus].name()).ok()
}

fn printed(surroundings: &Surroundings, functions: &[Function], focus: usize) -> Option<OwnedCase> {
    let module = surroundings.module(functions, Some(focus))?;
    position(&module, "f").map(|position| OwnedCase::Among(module, position))
}

impl Investigation<'_> {
    /// The step, if there is a case and it fails.
    fn step(&mut self, case: Option<OwnedCase>, phase: Phase) -> Result<Option<Reduced>, Error> {
        let Some(case) = case else { return Ok(None) };
        Ok(self.failure_of(case.case(), phase)?.map(|failure| Reduced { case, failure }))
    }

    /// Finds the cases of `batch` that the one at `focus` fails with. If it does not fail again even
    /// with all, it is erratic.
    pub(super) fn find_company(
        &mut self,
        batch: &[Case],
        focus: usize,
        phase: Phase,
    ) -> Result<(), Error> {
        let surroundings = self.surroundings();
        let with = |others: &[usize]| {
            let before = others.partition_point(|&at| at < focus);
            let order = others[..before].iter().chain([&focus]).chain(&others[before..]);
            together(&surroundings, &Vec::from_iter(order.map(|&at| batch[at])), before)
        };
        let mut others = Vec::from_iter((0..batch.len()).filter(|&at| at != focus));
        let recurs = !others.is_empty() && self.step(with(&others), phase)?.is_some();
        if recurs {
            let fails =
                |others: &[usize]| Ok::<_, Error>(self.step(with(others), phase)?.is_some());
            others = subset::minimise(others, fails)?;
        }
        // Nothing says which function of a batch a crash came of, while a wrong lane names its own.
        self.needs_company =
            !others.is_empty() && (recurs || self.failure.verdict == Verdict::Crash);
        self.is_erratic = !recurs || others.is_empty();
        let case = self.needs_company.then(|| with(&others)).flatten();
        self.steps.extend(case.map(|case| Reduced { case, failure: self.failure.clone() }));
        Ok(())
    }

    /// Reduces each function in turn, while the others stay.
    pub(super) fn reduce_company(&mut self) -> Result<(), Error> {
        let Some(Case::Among(module, at)) = self.steps.last().map(|it| it.case.case()) else {
            return Ok(());
        };
        // A callee is printed with its caller.
        let members = Vec::from_iter(module.definitions().iter().filter(|it| !it.is_internal()));
        let focus = members.iter().position(|it| it.name() == module.definitions()[at].name());
        let functions: Option<Vec<_>> = members.iter().map(|it| it.body().ok().cloned()).collect();
        let (Some(mut functions), Some(focus), false) = (functions, focus, self.is_erratic) else {
            return Ok(());
        };
        let surroundings = self.surroundings();
        match self.step(printed(&surroundings, &functions, focus), Phase::Reduce) {
            Ok(Some(step)) => self.steps.push(step),
            Err(error) if error.is_breakdown() => return Err(error),
            _ => return Ok(()),
        }
        for member in 0..functions.len() {
            let with = |stand_ins: &[Function]| {
                [&functions[..member], stand_ins, &functions[member + 1..]].concat()
            };
            let mut first_failing = |this: &mut Self, candidates: &[Function]| {
                let first = match member == focus {
                    true => this.first_among(
                        &surroundings,
                        &with(candidates),
                        member,
                        candidates.len(),
                    )?,
                    false => {
                        let moved =
                            |count: usize| if member < focus { focus + count - 1 } else { focus };
                        shortest(candidates.len(), |count| {
                            let case =
                                printed(&surroundings, &with(&candidates[..count]), moved(count));
                            Ok(this.step(case, Phase::Reduce)?.is_some())
                        })?
                    }
                };
                // The candidates may have been each other's company.
                for index in first.into_iter().flat_map(|first| first..candidates.len()).take(8) {
                    let case = printed(&surroundings, &with(&candidates[index..=index]), focus);
                    if let Some(step) = this.step(case, Phase::Reduce)? {
                        this.steps.push(step);
                        return Ok(Some(index));
                    }
                }
                Ok(None)
            };
            functions[member] = self.shrink(&functions[member], &mut first_failing)?;
        }
        Ok(())
    }

    /// The first of `count` functions from `start` that fails when all are compiled together.
    fn first_among(
        &mut self,
        surroundings: &Surroundings,
        functions: &[Function],
        start: usize,
        count: usize,
    ) -> Result<Option<usize>, Error> {
        let judge =
            |cases: &[Case]| self.subject.judge(cases, Phase::Reduce, &mut Default::default());
        let judgements = surroundings.with_cases(functions, judge)?;
        let mut failures = judgements[start..start + count].iter().map(|it| it.failure());
        Ok(failures.position(|it| it.is_some_and(|it| self.failure.resembles(it))))
    }
}

/// The last position of the shortest start of a list for which `fails` holds, given its length.
fn shortest(
    length: usize,
    mut fails: impl FnMut(usize) -> Result<bool, Error>,
) -> Result<Option<usize>, Error> {
    if !fails(length)? {
        return Ok(None);
    }
    let (mut good, mut bad) = (0, length);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if fails(middle)? { &mut bad } else { &mut good }) = middle;
    }
    Ok(Some(bad - 1))
}
