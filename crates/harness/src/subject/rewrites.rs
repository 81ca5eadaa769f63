//! Our own rewrite passes, alone and chained.

use laneproof_ir::Function;
use laneproof_lower::Target;
use laneproof_oracle::{Effort, Judgement, Oracle};
use laneproof_rewrite::{Pass, Rewritten};

use super::lowering::Lowering;
use super::{Phase, Settings, Subject, each_function};
use crate::case::Case;
use crate::{Coverage, Error, Failure, Kind, Verdict, panics};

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
    ) -> (Verdict, Option<Function>) {
        let Rewritten { function: after, fired } = match panics::catch(|| pass.run(function)) {
            Ok(rewritten) => rewritten,
            Err(crash) => return (Verdict::Failed(crash), None),
        };
        fired.iter().for_each(|(rule, count)| coverage.rules.add(rule.name(), count.into()));
        let oracle = &mut self.0[usize::from(phase != Phase::Campaign)];
        let mut failure = match judge(oracle, function, &after) {
            Ok(Judgement::Refuted(example)) => Failure::refuted(*example, &case.param_names()),
            Ok(judgement) => return (Verdict::of(judgement, &[]), Some(after)),
            Err(invalid) => Failure::new(Kind::Crash, invalid),
        };
        let mut rules = fired.iter().map(|(rule, _)| rule);
        let culprit = rules.find(|rule| {
            let alone = panics::catch(|| rule.run(function).function);
            let judged = alone.map(|alone| judge(&mut self.0[1], function, &alone));
            matches!(judged, Ok(Ok(Judgement::Refuted(_)) | Err(_)))
        });
        failure.culprit = culprit.map(|rule| format!("rule {}", rule.name()));
        failure.place = Some(format!("{}: {fired}", pass.name()));
        failure.output = after.verify_straight_line().is_ok().then(|| ("llvm", after.to_string()));
        (failure.into(), None)
    }
}

/// The oracle's judgement, or why `after` is not fit to be judged.
pub(super) fn judge(
    oracle: &mut Oracle,
    before: &Function,
    after: &Function,
) -> Result<Judgement, String> {
    after
        .verify_straight_line()
        .map_err(|invalid| format!("the new function is not valid: {invalid}"))?;
    let [old, new] = [before, after].map(|it| it.params().iter().map(|param| param.ty));
    if !old.eq(new) || !before.result_types().eq(after.result_types()) {
        return Err("the new function has another signature".into());
    }
    Ok(oracle.check_refinement(before, after))
}

pub(super) struct Rewrites {
    pass: Pass,
    judges: Judges,
}

impl Rewrites {
    pub(super) fn start(pass: Pass, settings: &Settings) -> Box<dyn Subject> {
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
    ) -> Result<Vec<Verdict>, Error> {
        self.pass.rules().iter().for_each(|rule| coverage.rules.add(rule.name(), 0));
        let rewrite =
            |case, function| self.judges.rewrite(self.pass, (case, function), phase, coverage).0;
        Ok(each_function(cases, rewrite))
    }
}

/// Every pass on the output of the one before, and then the AVX2 lowering.
pub(super) struct Chain {
    judges: Judges,
    lowering: Lowering,
}

impl Chain {
    const PASSES: [Pass; 6] =
        [Pass::Funnel, Pass::Commute, Pass::Combine, Pass::Fold, Pass::Combine, Pass::Fold];

    pub(super) fn start(settings: &Settings) -> Result<Box<dyn Subject>, Error> {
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
    ) -> Result<Vec<Verdict>, Error> {
        let mut finals = Vec::new();
        let mut verdicts = each_function(cases, |case, function| {
            let (mut verdict, mut current) = (Verdict::Proved, function.clone());
            for pass in Self::PASSES {
                let (step, after) = self.judges.rewrite(pass, (case, &current), phase, coverage);
                let (Verdict::Proved | Verdict::Tested, Some(after)) = (&step, after) else {
                    return step;
                };
                (verdict, current) = (verdict.and(step), after);
            }
            finals.push(current);
            verdict
        });
        let finals: Vec<_> = finals.iter().map(Case::Built).collect();
        let passed =
            verdicts.iter_mut().filter(|it| matches!(it, Verdict::Proved | Verdict::Tested));
        for (verdict, lowered) in passed.zip(self.lowering.judge(&finals, phase, coverage)?) {
            *verdict = verdict.clone().and(lowered);
        }
        Ok(verdicts)
    }
}
