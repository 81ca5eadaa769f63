//! A C compiler or rustc as a subject. Each case is written in each form that makes a difference to
//! it, and has to be right in all.

use std::collections::BTreeSet;
use std::time::Instant;

use laneproof_llvm::Compiler;

use super::Compilers;
use super::batch::unit;
use crate::case::Case;
use crate::subject::{Alike, Explanation, Phase, Settings, Subject};
use crate::{Coverage, Error, Failure, Verdict};

/// The compilers for each form. There is at least one.
pub(in crate::subject) struct Forms(Vec<Compilers>);

impl Forms {
    /// The subject, if `main` reads source.
    pub(in crate::subject) fn new(
        main: &Compiler,
        baseline: Option<&Compiler>,
        settings: &Settings,
    ) -> Option<Result<Self, Error>> {
        let forms = main.tool().language()?.forms().iter().map(|&form| {
            let baseline = baseline.map(|baseline| baseline.in_form(form));
            Compilers::new(&main.in_form(form), baseline.as_ref(), settings)
        });
        Some(forms.collect::<Result<_, _>>().map(Self))
    }

    fn showing(&mut self, failure: &Failure) -> &mut Compilers {
        let position = self.0.iter().position(|it| it.main.compiler.form() == failure.form);
        &mut self.0[position.unwrap_or(0)]
    }
}

impl Subject for Forms {
    fn name(&self) -> &str {
        self.0[0].name()
    }

    fn scope(&self) -> String {
        self.0[0].scope()
    }

    fn takes_any_function(&self) -> bool {
        true
    }

    fn stop_at(&mut self, deadline: Option<Instant>) {
        self.0.iter_mut().for_each(|compilers| compilers.stop_at(deadline));
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let (compiler, pointers) = (self.0[0].main.compiler.clone(), self.pointers());
        let mut verdicts = vec![Verdict::Proved; cases.len()];
        let mut open = Vec::from_iter(0..cases.len());
        let mut changed = BTreeSet::new();
        for (index, compilers) in self.0.iter_mut().enumerate() {
            if index == 1 {
                let has_forms =
                    |case: Case| compiler.has_forms(&unit(case, ""), &|_| case.text(pointers));
                open.retain(|&at| has_forms(cases[at]));
            }
            open.retain(|&at| verdicts[at].failure().is_none());
            let (form, batch) =
                (compilers.main.compiler.form(), Vec::from_iter(open.iter().map(|&at| cases[at])));
            for (&at, verdict) in open.iter().zip(compilers.judge(&batch, phase, coverage)?) {
                let verdict = verdict.annotated(|failure| failure.form = form);
                verdicts[at] = std::mem::replace(&mut verdicts[at], Verdict::Proved).and(verdict);
            }
            changed.extend(coverage.changed_cases.drain(..).map(|position| open[position]));
        }
        coverage.changed_cases.extend(changed);
        Ok(verdicts)
    }

    /// Only the form that failed is tried.
    fn first_alike(&mut self, candidates: &[Case], like: &Failure) -> Result<Alike, Error> {
        let first = self.showing(like).first_alike(candidates, like)?;
        Ok(first.map(|(index, failure)| (index, Failure { form: like.form, ..failure })))
    }

    /// Those of the first form in which they differ.
    fn both_outputs(&self, case: Case) -> Option<[String; 2]> {
        self.0.iter().filter_map(|it| it.both_outputs(case)).find(|[old, new]| old != new)
    }

    fn explain(&mut self, case: Case, failure: &mut Failure) -> Explanation {
        self.showing(failure).explain(case, failure)
    }

    fn blame(&mut self, case: Case, failure: &mut Failure, explanation: &mut Explanation) {
        self.showing(failure).blame(case, failure, explanation);
    }
}
