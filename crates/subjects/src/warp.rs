//! Warp shuffles: their lowerings against the scalar oracle.

use laneproof_cases::Case;
use laneproof_findings::Cause;
use laneproof_ir::Function;
use laneproof_oracle::{Effort, Oracle};
use laneproof_pipeline::{
    Coverage, Error, Judgement, Model, Phase, Reason, Settings, Subject, catch_panic,
};
use laneproof_warp::{Platform, run_on_warp};

/// A shuffle of 32 or 64 lanes, through CUDA's and HIP's lowerings in the instructions' models.
pub(crate) struct WarpShuffles(Oracle);

impl WarpShuffles {
    pub(crate) fn start(settings: &Settings) -> Box<dyn Subject> {
        Box::new(Self(settings.oracle(Effort::Quick, None)))
    }

    fn judge_case(&mut self, case: Case) -> Result<Judgement, Error> {
        let function = match case.function() {
            Ok(function) => function,
            Err(reason) => return Ok(Reason::Outside(reason).into()),
        };
        let gives = |lanes| function.result_types().any(|ty| ty.lanes() == lanes);
        // Most functions of a file are no warp shuffle, and need no trials to be told so.
        let platforms: &[_] = match () {
            () if gives(64) => &[Platform::Hip],
            () if gives(32) => &[Platform::Hip, Platform::Cuda],
            () => return Ok(Reason::Declined("not a shuffle of 32 or 64 lanes".into()).into()),
        };
        platforms.iter().try_fold(Judgement::Proved, |so_far, &platform| {
            let model = Model(|function: &Function, input: &[_]| {
                let ran = catch_panic(|| run_on_warp(function, platform, input))?;
                Ok(ran.map_err(|reason| Reason::Declined(reason.to_string()))?)
            });
            Ok(so_far.and(model.check(&mut self.0, (case, function))?.annotated(|failure| {
                failure.cause.get_or_insert(Cause::Suspect(format!("the {platform:?} lowering")));
            })))
        })
    }
}

impl Subject for WarpShuffles {
    fn name(&self) -> &str {
        "warp"
    }

    fn judge(
        &mut self,
        cases: &[Case],
        _: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        let judgements: Vec<_> =
            cases.iter().map(|&it| self.judge_case(it)).collect::<Result<_, _>>()?;
        if let ran @ 1.. = judgements.iter().filter(|it| it.is_judged()).count() {
            coverage.executed.add("warp in the model".into(), ran as u64);
        }
        Ok(judgements)
    }
}
