//! One build of a compiler: judges what it made of a batch.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::RangeInclusive;

use laneproof_exec::Target;
use laneproof_llvm::{Compiled, Compiler, Optimized, Outcome, Tool};
use laneproof_oracle::{Effort, Oracle, Vscales};

use super::batch::own_failure;
use super::execution::{Execution, Runnable};
use crate::case::Case;
use crate::subject::testbed::not_run;
use crate::subject::{Phase, Settings, settle};
use crate::{Coverage, Error, Failure, Verdict};

/// The bits that `vscale` counts where no target says.
const BITS_PER_VSCALE: u32 = 128;

/// How the reasons start that lie in one function, and would keep it from running on any machine.
const OWN_OBSTACLES: &[&str] = &[
    "the code needs ",
    "llc cannot compile a call of this signature",
    "it has a calling convention of its own",
    "the object has no symbol for it",
];

/// The values of `vscale` at which IR for a target is judged: those of the lengths that were `asked`
/// for, or else some that the target has, within what is `allowed`.
pub fn vscales(target: Option<&Target>, allowed: &RangeInclusive<u32>, asked: &[u32]) -> Vscales {
    let scalable = target.and_then(|it| it.scalable);
    let unit = scalable.map_or(BITS_PER_VSCALE, |it| it.bits_per_vscale);
    let of = |lengths: &[u32]| {
        Vec::from_iter(lengths.iter().filter(|it| allowed.contains(it)).map(|bits| bits / unit))
    };
    match (asked, scalable) {
        ([], None) => Vscales::default(),
        ([], Some(scalable)) => Vscales::some_of(of(scalable.lengths)),
        (asked, _) => Vscales::all_of(of(asked)),
    }
}

pub(super) struct Build {
    pub(super) compiler: Compiler,
    pub(super) settings: Settings,
    pub(super) oracle: Oracle,
    /// The other installed releases by name, once a report has asked. Some may refuse the flags.
    pub(super) siblings: OnceCell<Vec<(String, Option<Compiler>)>>,
    /// The same for the commands that a failure has been tried with.
    pub(super) variants: HashMap<Vec<OsString>, Option<Compiler>>,
    execution: Execution,
}

impl Build {
    pub(super) fn new(compiler: &Compiler, settings: &Settings) -> Result<Self, Error> {
        let oracle = settings.oracle(Effort::Thorough, compiler.major_version());
        let mut oracle = oracle.with_intrinsics(super::intrinsics(Some(compiler), settings));
        let options = oracle.options_mut();
        (options.floats.flags, options.floats.flushes_subnormals) = compiler.float_licences();
        options.vscales =
            vscales(compiler.target(), &compiler.vector_bits(), &settings.vector_bits);
        let mut execution = Execution::new(settings);
        // A runner or an executor that is required has to fail before the first case does.
        if let Some(target) = compiler.target().filter(|_| compiler.tool() != Tool::Opt) {
            execution.testbed(target, None)?;
        }
        Ok(Self {
            compiler: compiler.clone(),
            settings: settings.clone(),
            oracle,
            siblings: OnceCell::new(),
            variants: HashMap::new(),
            execution,
        })
    }

    pub(super) fn name(&self) -> &'static str {
        self.compiler.tool().name()
    }

    pub(super) fn judge(
        &mut self,
        cases: &[Case],
        outcomes: &[Outcome],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        self.oracle.options_mut().effort =
            if phase == Phase::Confirm { Effort::Thorough } else { Effort::Brisk };
        let (mut open, mut runs) = (Vec::new(), Vec::new());
        for (&case, outcome) in cases.iter().zip(outcomes) {
            open.push(match outcome {
                Outcome::Optimized(output) => {
                    Err(self.refinement(case, output).unwrap_or_else(Verdict::Unsupported))
                }
                Outcome::Compiled(output) => {
                    self.runnable(case, output, coverage)?.map(|run| runs.push(run))
                }
                _ => Err(own_failure(outcome)),
            });
        }
        Ok(settle(
            open,
            self.execution.judge((&self.compiler, &mut self.oracle), &runs, phase, coverage)?,
        ))
    }

    /// A failure of `output` that the baseline's `earlier` output does not show alike. `seen` is its
    /// first failure, which stands unless the two can be compared.
    pub(super) fn fault_beyond(
        &mut self,
        case: Case,
        seen: &Failure,
        [output, earlier]: [&Outcome; 2],
    ) -> Result<Option<Failure>, Error> {
        match (output, earlier, case.body()) {
            (Outcome::Optimized(output), Outcome::Optimized(earlier), _) => {
                let source = output.layout().and_then(|layout| case.body_in(layout));
                if let (Ok(source), Ok(after), Ok(earlier)) =
                    (source, output.function(), earlier.function())
                {
                    let led = self.oracle.lead_with(seen.witness.clone());
                    let example = self.oracle.fault_beyond(&source, after, earlier);
                    self.oracle.lead_with(led);
                    return Ok(example.map(|it| Failure::refuted(*it, &case.param_names())));
                }
            }
            (Outcome::Compiled(output), Outcome::Compiled(earlier), Ok(function)) => {
                if let (Ok(executable), Ok(earlier)) = (output.executable(), earlier.executable()) {
                    let run = [Runnable { case, function, executable, earlier: Some(earlier) }];
                    let judge = (&self.compiler, &mut self.oracle);
                    let mut verdicts = self.execution.judge(
                        judge,
                        &run,
                        Phase::Confirm,
                        &mut Coverage::default(),
                    )?;
                    if let Some(verdict) = verdicts.pop().filter(Verdict::is_judged) {
                        return Ok(verdict.into_failure());
                    }
                }
            }
            _ => {}
        }
        Ok(Some(seen.clone()))
    }

    fn refinement(&mut self, case: Case, output: &Optimized) -> Result<Verdict, String> {
        case.body()?;
        let after = output.function()?;
        let judgement = self.oracle.check_refinement(&*case.body_in(output.layout()?)?, after);
        Ok(Verdict::of(judgement, &case.param_names()))
    }

    /// The way to run the code, or the verdict if there is none.
    fn runnable<'a>(
        &self,
        case: Case<'a>,
        output: &'a Compiled,
        coverage: &mut Coverage,
    ) -> Result<Result<Runnable<'a>, Verdict>, Error> {
        Ok(match (case.body(), output.executable()) {
            (Err(reason), _) => Err(Verdict::Unsupported(reason)),
            (Ok(function), Ok(executable)) => {
                Ok(Runnable { case, function, executable, earlier: None })
            }
            (Ok(_), Err(reason)) => {
                let is_own = OWN_OBSTACLES.iter().any(|it| reason.starts_with(it));
                let required = self.settings.require_execution && !is_own;
                Err(not_run(reason, required, coverage)?)
            }
        })
    }
}
