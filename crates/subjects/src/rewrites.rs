//! Our own rewrite passes, alone and chained.

use laneproof_cases::Case;
use laneproof_findings::Cause;
use laneproof_ir::Function;
use laneproof_lower::Target;
use laneproof_oracle::{Effort, Oracle};
use laneproof_pipeline::{
    Coverage, Error, Judgement, Phase, Settings, Subject, catch_panic, each_function,
    judge_rewritten,
};
use laneproof_rewrite::{Pass, Rewritten};

use crate::lowering::Lowering;

/// A quick oracle for campaigns and a thorough one for the rest.
struct Judges([Oracle; 2]);

impl Judges {
    fn new(settings: &Settings) -> Self {
        Self([Effort::Quick, Effort::Thorough].map(|effort| settings.oracle(effort, None)))
    }

    /// Runs the pass and judges it. The new function comes back unless it failed.
    fn rewrite(
        &mut self,
        pass: Pass,
        (case, function): (Case, &Function),
        phase: Phase,
        coverage: &mut Coverage,
    ) -> (Judgement, Option<Function>) {
        let Rewritten { function: after, fired } = match catch_panic(|| pass.run(function)) {
            Ok(rewritten) => rewritten,
            Err(crash) => return (crash, None),
        };
        fired.iter().for_each(|(rule, count)| coverage.rules.add(rule.name(), count.into()));
        let oracle = &mut self.0[usize::from(phase != Phase::Campaign)];
        if phase != Phase::Campaign {
            // A property test has many cases, and a hard proof costs as much as a thousand.
            oracle.options_mut().effort =
                if case.definition().is_some() { Effort::Thorough } else { Effort::Brisk };
        }
        let mut failure = match judge_rewritten(oracle, (case, function), &after) {
            Judgement::Refuted(failure) => failure,
            judgement => return (judgement, Some(after)),
        };
        let culprit = fired.iter().map(|(rule, _)| rule).find(|rule| {
            let alone = catch_panic(|| rule.run(function).function);
            alone.is_ok_and(|it| {
                judge_rewritten(&mut self.0[1], (case, function), &it).failure().is_some()
            })
        });
        failure.cause = culprit.map(|rule| Cause::Suspect(format!("rule {}", rule.name())));
        failure.pass = Some(format!("{}: {fired}", pass.name()));
        (Judgement::Refuted(failure), None)
    }
}

pub(crate) struct Rewrites {
    pass: Pass,
    judges: Judges,
}

impl Rewrites {
    pub(crate) fn start(pass: Pass, settings: &Settings) -> Box<dyn Subject> {
        Box::new(Self { pass, judges: Judges::new(settings) })
    }
}

impl Subject for Rewrites {
    fn name(&self) -> &str {
        self.pass.name()
    }

    fn scope(&self) -> String {
        "rewrites".into()
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        self.pass.rules().iter().for_each(|rule| coverage.rules.add(rule.name(), 0));
        let rewrite =
            |case, function| self.judges.rewrite(self.pass, (case, function), phase, coverage).0;
        Ok(each_function(cases, rewrite))
    }
}

/// Every pass on the output of the one before, and then the AVX2 lowering.
pub(crate) struct Chain {
    judges: Judges,
    lowering: Lowering,
}

impl Chain {
    const PASSES: [Pass; 6] =
        [Pass::Funnel, Pass::Commute, Pass::Combine, Pass::Fold, Pass::Combine, Pass::Fold];

    pub(crate) fn start(settings: &Settings) -> Result<Box<dyn Subject>, Error> {
        let lowering = Lowering::new(Target::Avx2, settings)?;
        Ok(Box::new(Self { judges: Judges::new(settings), lowering }))
    }
}

impl Subject for Chain {
    fn name(&self) -> &str {
        "chain"
    }

    fn scope(&self) -> String {
        "rewrites".into()
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        let mut finals = Vec::new();
        let mut judgements = each_function(cases, |case, function| {
            let (mut judgement, mut current) = (Judgement::Proved, function.clone());
            for pass in Self::PASSES {
                let (step, after) = self.judges.rewrite(pass, (case, &current), phase, coverage);
                let (Judgement::Proved | Judgement::Tested(_), Some(after)) = (&step, after) else {
                    return step;
                };
                (judgement, current) = (judgement.and(step), after);
            }
            finals.push(current);
            judgement
        });
        let finals: Vec<_> = finals.iter().map(Case::Built).collect();
        let passed = judgements
            .iter_mut()
            .filter(|it| matches!(it, Judgement::Proved | Judgement::Tested(_)));
        for (judgement, lowered) in passed.zip(self.lowering.judge(&finals, phase, coverage)?) {
            *judgement = judgement.clone().and(lowered);
        }
        Ok(judgements)
    }
}
