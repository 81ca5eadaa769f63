//! Warp shuffles: their lowerings against the scalar oracle, and kernels before and after opt.

use std::time::Instant;

use laneproof_ir::{Module, Pointers};
use laneproof_llvm::{Compiler, Optimized, Outcome};
use laneproof_oracle::{Effort, Oracle};
use laneproof_warp::{Comparison, Difference, Launch, Platform, compare_kernels, run_on_warp};

use super::compiler::{compile, introduce, own_failure};
use super::trials::check_model;
use super::{Explanation, Phase, Settings, Subject, each_function};
use crate::case::Case;
use crate::{Coverage, Error, Failure, Kind, Verdict, panics};

/// A shuffle of 32 or 64 lanes, through CUDA's and HIP's lowerings in the instructions' models.
pub(super) struct WarpShuffles(Oracle);

impl WarpShuffles {
    pub(super) fn start(settings: &Settings) -> Box<dyn Subject> {
        Box::new(Self(settings.oracle(Effort::Quick, None)))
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
    ) -> Result<Vec<Verdict>, Error> {
        let verdicts = each_function(cases, |case, function| {
            // Most functions of a file are no warp shuffle, and need no trials to be told so.
            if !function.result_types().any(|ty| matches!(ty.lanes(), 32 | 64)) {
                return Verdict::Unsupported("not a shuffle of 32 or 64 lanes".into());
            }
            let mut on = |platform| {
                let run = |input: &[_]| {
                    panics::catch(|| run_on_warp(function, platform, input))
                        .map_err(Verdict::Failed)?
                        .map_err(|reason| Verdict::Unsupported(reason.to_string()))
                };
                check_model(&mut self.0, (case, function), run).annotated(|failure| {
                    failure.culprit = Some(format!("the {platform:?} lowering"))
                })
            };
            // CUDA has no warp of 64 lanes.
            let is_wide = function.result_types().any(|ty| ty.lanes() == 64);
            if is_wide { on(Platform::Hip) } else { on(Platform::Hip).and(on(Platform::Cuda)) }
        });
        let ran = verdicts.iter().filter(|verdict| !matches!(verdict, Verdict::Unsupported(_)));
        if let ran @ 1.. = ran.count() {
            coverage.executed.add("warp in the model".into(), ran as u64);
        }
        Ok(verdicts)
    }
}

/// Kernels before and after opt, each run across a warp.
pub(super) struct Kernels {
    pub(super) opt: Compiler,
    pub(super) launch: Launch,
}

impl Kernels {
    fn compare(&self, case: Case, output: &Optimized) -> Result<Verdict, String> {
        let parse = |text: &str| Module::parse(text).map_err(|error| error.to_string());
        let printed;
        let (module, kernel) = match case {
            Case::Written(module, index) | Case::Among(module, index) => {
                (module, &module.definitions()[index])
            }
            Case::Built(_) => {
                printed = parse(&case.text(Pointers::Opaque))?;
                (&printed, &printed.definitions()[0])
            }
        };
        if kernel.is_internal() {
            return Err("an internal function is no kernel".into());
        }
        let text = output.text().ok_or("opt removed the kernel")?;
        let optimized = parse(&text)?;
        // A built kernel has another name in its batch, and only internal callees.
        let after = optimized.definitions().iter().find(|it| match case {
            Case::Written(..) | Case::Among(..) => it.name() == kernel.name(),
            Case::Built(_) => !it.is_internal(),
        });
        let after = after.ok_or("opt removed the kernel")?;
        Ok(match compare_kernels((module, kernel), (&optimized, after), &self.launch) {
            Comparison::Same { inputs: 0 } => {
                Verdict::Unsupported("the kernel is undefined on every input tried".into())
            }
            Comparison::Same { .. } => Verdict::Tested,
            Comparison::Unsupported(reason) => Verdict::Unsupported(reason),
            Comparison::Differs { kind, text: evidence, .. } => {
                let kind = match kind {
                    Difference::WrongValue => Kind::WrongValue,
                    Difference::MorePoison => Kind::MorePoison,
                    Difference::NewUb => Kind::NewUb,
                };
                Failure { output: Some(("llvm", text)), ..Failure::new(kind, evidence) }.into()
            }
        })
    }
}

impl Subject for Kernels {
    fn name(&self) -> &str {
        "warp"
    }

    fn takes_any_function(&self) -> bool {
        true
    }

    fn stop_at(&mut self, deadline: Option<Instant>) {
        self.opt = self.opt.until(deadline);
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        _: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let outcomes = compile(&self.opt, cases, Pointers::Opaque, phase)?;
        let verdict = |(&case, outcome): (&Case, &Outcome)| match outcome {
            Outcome::Optimized(output) => {
                self.compare(case, output).unwrap_or_else(Verdict::Unsupported)
            }
            _ => own_failure(outcome),
        };
        Ok(cases.iter().zip(&outcomes).map(verdict).collect())
    }

    fn explain(&mut self, case: Case, _: &mut Failure) -> Explanation {
        introduce(&self.opt, &case.text(Pointers::Opaque))
    }
}
