//! A compiler of source as a subject. Each case is written in each form that makes a difference to
//! it, and has to be right in all.

use std::collections::BTreeSet;
use std::time::Instant;

use laneproof_cases::Case;
use laneproof_findings::{Explanation, Failure};
use laneproof_ir::Function;
use laneproof_pipeline::{Alike, Coverage, Error, Excerpt, Judgement, Phase, Settings, Subject};

use super::batch::unit;
use super::compilers::Compilers;
use crate::Compiler;

/// The compilers for each form. There is at least one.
pub(super) struct Forms(Vec<Compilers>);

impl Forms {
    /// The subject, if `main` reads source.
    pub(super) fn new(
        main: &Compiler,
        baseline: Option<&Compiler>,
        settings: &Settings,
    ) -> Option<Result<Self, Error>> {
        let forms = main.toolchain().frontend()?.syntax.forms.iter().map(|&form| {
            let baseline = baseline.map(|baseline| baseline.in_form(form));
            Compilers::new(&main.in_form(form), baseline.as_ref(), settings)
        });
        Some(forms.collect::<Result<_, _>>().map(Self))
    }

    fn showing(&mut self, failure: &Failure) -> &mut Compilers {
        &mut self.0[failure.form]
    }
}

/// Whether the form makes a difference to how it is written.
fn has_vectors(case: Case) -> bool {
    let has = |function: &Function| function.nodes.iter().any(|node| node.ty.is_vector());
    case.body().is_ok_and(|it| has(it) || it.reachable().functions.values().any(|it| has(it)))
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
    ) -> Result<Vec<Judgement>, Error> {
        let has_forms = !cases.first().is_some_and(|&case| {
            self.0[0].main.compiler.takes_own_c(unit(case, ""), &|_| case.text(self.pointers()))
        });
        let mut judgements = vec![Judgement::Proved; cases.len()];
        let (mut changed, mut failures) = (BTreeSet::new(), vec![Vec::new(); cases.len()]);
        for (index, compilers) in self.0.iter_mut().enumerate() {
            let is_open = |at: &usize| index == 0 || has_forms && has_vectors(cases[*at]);
            let open = Vec::from_iter((0..cases.len()).filter(is_open));
            let batch = Vec::from_iter(open.iter().map(|&at| cases[at]));
            for (&at, judgement) in open.iter().zip(compilers.judge(&batch, phase, coverage)?) {
                let judgement = judgement.annotated(|failure| failure.form = index);
                failures[at].extend(judgement.failure().cloned());
                judgements[at] =
                    std::mem::replace(&mut judgements[at], Judgement::Proved).and(judgement);
            }
            changed.extend(coverage.changed_cases.drain(..).map(|position| open[position]));
        }
        // An old or a known fault in one form must not hide a new one in another.
        for (judgement, mut failures) in judgements.iter_mut().zip(failures) {
            if let Judgement::Refuted(first) = judgement {
                failures.retain(|it| it.form != first.form);
                first.others = failures;
            }
        }
        coverage.changed_cases.extend(changed);
        Ok(judgements)
    }

    /// Only the form that failed is tried.
    fn first_alike(&mut self, candidates: &[Case], like: &Failure) -> Result<Alike, Error> {
        let first = self.showing(like).first_alike(candidates, like)?;
        Ok(first.map(|(index, failure)| (index, Failure { form: like.form, ..failure })))
    }

    fn vouch(&self) -> Result<(), Error> {
        self.0[0].vouch()
    }

    fn excerpt(&self, case: Case) -> Result<Option<Excerpt>, Error> {
        // Even a run that has been stopped must not put a whole file in a report.
        let compiler = self.0[0].main.compiler.unstoppable();
        Ok(compiler.excerpt(unit(case, case.name()), &case.text(self.pointers()))?)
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
