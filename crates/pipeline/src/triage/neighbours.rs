//! Finds a second bug that the reduction of a case has hidden behind the first.
//!
//! A case may hold two bugs, of which the reducer keeps one. Or it may hold a new bug alone, and the
//! reducer may step from that to an old one nearby, as from `<8 x i32>` to `<4 x i32>`.

use laneproof_cases::{Case, neighbours, remainders};
use laneproof_findings::{CaseSet, Change};
use laneproof_ir::{Function, Pointers};
use laneproof_oracle::Verdict;

use super::investigation::{Investigation, Reduced};
use crate::{Error, Judgement, Phase};

fn text(function: &Function) -> String {
    Case::Built(function).text(Pointers::Opaque)
}

impl Investigation<'_> {
    /// The reduced function, if that is what names the failure. A hang's neighbours take too long.
    fn reduced(&self) -> Option<Function> {
        let (case, failure) = self.smallest();
        let is_plain = !self.needs_company && !self.is_erratic && !self.is_cut_short;
        let is_named_by_case = failure.signature().is_none() && failure.verdict != Verdict::Hang;
        let function =
            case.body().ok().filter(|_| !self.steps.is_empty() && is_plain && is_named_by_case);
        function.cloned()
    }

    fn judgements(&mut self, functions: &[Function]) -> Result<Vec<Judgement>, Error> {
        if functions.is_empty() {
            return Ok(Vec::new());
        }
        let surroundings = self.surroundings();
        let judge =
            |cases: &[Case]| self.subject.judge(cases, Phase::Reduce, &mut Default::default());
        match surroundings.with_cases(functions, judge) {
            Err(error) if !error.is_breakdown() => Ok(Vec::new()),
            judgements => judgements,
        }
    }

    /// Those of these functions that fail when they are tried alone, but no more than `most`.
    fn failing(&mut self, functions: Vec<Function>, most: usize) -> Result<Vec<Reduced>, Error> {
        let (judgements, mut found) = (self.judgements(&functions)?, Vec::new());
        for (function, _) in
            functions.into_iter().zip(judgements).filter(|it| it.1.failure().is_some())
        {
            let case = self.surroundings().case(function);
            match self.subject.judge_one(case.case(), Phase::Confirm) {
                Ok(Judgement::Refuted(failure)) => found.push(Reduced { case, failure: *failure }),
                Err(error) if error.is_breakdown() => return Err(error),
                _ => {}
            }
            if found.len() == most {
                break;
            }
        }
        Ok(found)
    }

    /// The neighbours of the reduced case that pass.
    pub(super) fn passing_neighbours(&mut self) -> Result<CaseSet, Error> {
        let around = self.reduced().as_ref().map(neighbours).unwrap_or_default();
        let mut passed = CaseSet::default();
        for (function, judgement) in around.iter().zip(self.judgements(&around)?) {
            if judgement.is_judged()
                && judgement.failure().is_none_or(|it| it.change == Some(Change::Fixed))
            {
                passed.insert(&text(function));
            }
        }
        Ok(passed)
    }

    /// The same for a case that an earlier run has reduced.
    pub(crate) fn neighbours_as_it_stands(mut self) -> Result<CaseSet, Error> {
        let function = self.case.body().ok().filter(|_| !matches!(self.case, Case::Among(..)));
        let case = function.map(|it| self.surroundings().case(it.clone()));
        self.steps.extend(case.map(|case| Reduced { case, failure: self.failure.clone() }));
        self.passing_neighbours()
    }

    /// Whether the reducer has changed the case, and may so have come from one bug to another. A
    /// baseline tells them apart by itself.
    pub(crate) fn may_have_slipped(&self) -> bool {
        self.steps.len() > 1 && self.failure.change.is_none() && self.reduced().is_some()
    }

    /// The neighbours of the reduced case that fail, though they once `passed`.
    pub(crate) fn spread(&mut self, passed: &CaseSet) -> Result<Vec<Reduced>, Error> {
        let mut around = self.reduced().as_ref().map(neighbours).unwrap_or_default();
        around.retain(|function| passed.contains(&text(function)));
        self.failing(around, usize::MAX)
    }

    /// A part of the case that fails without what the reduced case needs.
    pub(crate) fn remainder(&mut self) -> Result<Option<Reduced>, Error> {
        let first = self.steps.first().and_then(|it| it.case.case().body().ok());
        let parts = first.zip(self.reduced()).map(|(first, reduced)| remainders(first, &reduced));
        Ok(self.failing(parts.unwrap_or_default(), 1)?.pop())
    }
}
