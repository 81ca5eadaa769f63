//! GPU kernels before and after opt.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Case};
use laneproof_findings::{Evidence, Explanation, Failure};
use laneproof_ir::{Module, Pointers};
use laneproof_pipeline::{
    Appetite, Coverage, Error, Judgement, Phase, Reason, Settings, Spec, Subject, Supply,
};
use laneproof_warp::{
    Comparison, Launch, Platform, compare_kernels, generate_kernel, kernel_module,
};

use super::batch::{compile, own_failure};
use super::explain::{introduce, vouch};
use crate::{Compiler, Optimized, Outcome};

/// Kernels before and after opt, each run across a warp.
#[derive(Clone)]
pub struct Kernels {
    opt: Compiler,
    launch: Launch,
}

impl Kernels {
    /// opt with its flags.
    pub fn new(command: &[OsString], launch: Launch, settings: &Settings) -> Result<Self, Error> {
        match Compiler::new(command, settings)? {
            opt if opt.toolchain().is_optimizer() => Ok(Self { opt, launch }),
            _ => Err(Error::Usage("kernels are compared before and after opt, not llc".into())),
        }
    }

    fn compare(&self, case: Case, output: &Optimized) -> Result<Judgement, Reason> {
        let parse =
            |text: &str| Module::parse(text).map_err(|error| Reason::Outside(error.to_string()));
        let removed = || Reason::Declined("opt removed the kernel".into());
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
            return Err(Reason::Outside("an internal function is no kernel".into()));
        }
        let text = output.text().ok_or_else(removed)?;
        let optimized = parse(&text)?;
        // A built kernel has another name in its batch, and only internal callees.
        let after = optimized.definitions().iter().find(|it| match case {
            Case::Written(..) | Case::Among(..) => it.name() == kernel.name(),
            Case::Built(_) => !it.is_internal(),
        });
        let after = after.ok_or_else(removed)?;
        Ok(match compare_kernels((module, kernel), (&optimized, after), &self.launch) {
            Comparison::Same { inputs: 0 } => {
                Reason::Outside("the kernel is undefined on every input tried".into()).into()
            }
            Comparison::Same { inputs } => Judgement::tested(inputs),
            Comparison::Unsupported(reason) => Reason::Outside(reason).into(),
            Comparison::Differs { kind, text: evidence, .. } => Failure {
                output: Some(("llvm", text)),
                ..Failure::new(kind.into(), Evidence::Words(evidence))
            }
            .into(),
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
    ) -> Result<Vec<Judgement>, Error> {
        let outcomes = compile(&self.opt, cases, Pointers::Opaque, phase)?;
        let judgement = |(&case, outcome): (&Case, &Outcome)| match outcome {
            Outcome::Optimized(output) => {
                self.compare(case, output).unwrap_or_else(Judgement::Unsupported)
            }
            _ => own_failure(outcome),
        };
        Ok(cases.iter().zip(&outcomes).map(judgement).collect())
    }

    fn vouch(&self) -> Result<(), Error> {
        vouch(&self.opt)
    }

    fn explain(&mut self, case: Case, _: &mut Failure) -> Explanation {
        introduce(&self.opt, &case.text(Pointers::Opaque))
    }
}

impl Spec for Kernels {
    fn start(&self, _: &Settings) -> Result<Box<dyn Subject>, Error> {
        Ok(Box::new(self.clone()))
    }

    /// Kernels come in a module, which names their target.
    fn supply(&self, _: &Aim) -> Result<Supply, Error> {
        Ok(Supply::Modules(|random, count| {
            let platform = if random.bool() { Platform::Cuda } else { Platform::Hip };
            let kernel = |index| {
                let bytes = random.u64(..).to_le_bytes();
                generate_kernel(&mut Unstructured::new(&bytes), platform, &format!("k{index}"))
            };
            kernel_module(platform, (0..count).map(kernel))
        }))
    }

    fn appetite(&self) -> Appetite {
        let slice_time = Duration::from_secs(1).max(16 * self.opt.start_time());
        Appetite { weight: 1, batch: 500, slice_time, is_compiler: true }
    }
}
