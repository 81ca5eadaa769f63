//! One build of a compiler: judges what it made of a batch.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::RangeInclusive;

use laneproof_cases::Case;
use laneproof_exec::Target;
use laneproof_findings::Failure;
use laneproof_oracle::{Effort, Oracle, Vscales};
use laneproof_pipeline::{
    Coverage, Error, Judgement, Obstacle, Phase, Reason, Settings, judgement_on, settle,
};

use super::batch::own_failure;
use super::execution::{Execution, Runnable};
use super::meanings::unless_doubted;
use crate::{Compiled, Compiler, Optimized, Outcome};

/// The bits that `vscale` counts where no target says.
const BITS_PER_VSCALE: u32 = 128;

/// The values of `vscale` at which IR for a target is judged: those of the lengths that were `asked`
/// for, or else some that the target has, within what is `allowed`.
pub(super) fn vscales(
    target: Option<&Target>,
    allowed: &RangeInclusive<u32>,
    asked: &[u32],
) -> Vscales {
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
    pub(super) siblings: OnceCell<Vec<(u32, String, Option<Compiler>)>>,
    /// The same for the commands that a failure has been tried with.
    pub(super) variants: HashMap<Vec<OsString>, Option<Compiler>>,
    /// Whether a trace has shown that it has no symbols.
    pub(super) lacks_symbols: bool,
    pub(super) execution: Execution,
}

impl Build {
    pub(super) fn new(compiler: &Compiler, settings: &Settings) -> Result<Self, Error> {
        let oracle = settings.oracle(Effort::Thorough, compiler.major_version());
        let mut oracle =
            oracle.with_intrinsics(super::intrinsics::intrinsics(Some(compiler), settings));
        let options = oracle.options_mut();
        compiler.meaning.grant(&mut options.floats);
        let (cpu, features) = compiler.cpu_and_features();
        options.sets_processor = cpu.is_some() || !features.is_empty();
        options.vscales =
            vscales(compiler.target(), &compiler.vector_bits(), &settings.vector_bits);
        let mut execution = Execution::new(settings);
        // A runner or an executor that is required has to fail before the first case does.
        if let Some(target) = compiler.target().filter(|_| !compiler.toolchain().is_optimizer()) {
            execution.stub(target, None)?;
        }
        Ok(Self {
            compiler: compiler.clone(),
            settings: settings.clone(),
            oracle,
            siblings: OnceCell::new(),
            variants: HashMap::new(),
            lacks_symbols: false,
            execution,
        })
    }

    pub(super) fn name(&self) -> &'static str {
        self.compiler.toolchain().name
    }

    pub(super) fn judge(
        &mut self,
        cases: &[Case],
        outcomes: &[Outcome],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        self.oracle.options_mut().effort =
            if phase == Phase::Confirm { Effort::Thorough } else { Effort::Brisk };
        let (mut open, mut runs) = (Vec::new(), Vec::new());
        for (&case, outcome) in cases.iter().zip(outcomes) {
            self.compiler.may_go_on()?;
            open.push(match outcome {
                Outcome::Optimized(output) => {
                    Err(self.refinement(case, output).unwrap_or_else(Into::into))
                }
                Outcome::Compiled(output) => runnable(case, output).map(|run| runs.push(run)),
                _ => Err(own_failure(outcome)),
            });
        }
        Ok(settle(open, self.run(&runs, phase, coverage)?))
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
                let source = output
                    .layout()
                    .and_then(|layout| case.body_in(layout).map_err(Reason::Outside));
                if let (Ok(source), Ok(after), Ok(earlier)) =
                    (source, output.function(), earlier.function())
                {
                    let led = self.oracle.lead_with(seen.witness());
                    let example = self.oracle.fault_beyond(&source, after, earlier);
                    self.oracle.lead_with(led);
                    return Ok(example.map(|it| Failure::refuted(it, &case.param_names(), false)));
                }
            }
            (Outcome::Compiled(output), Outcome::Compiled(earlier), Ok(function)) => {
                if let (Ok(executable), Ok(earlier)) = (output.executable(), earlier.executable()) {
                    let run = [Runnable { case, function, executable, earlier: Some(earlier) }];
                    let mut judgements =
                        self.run(&run, Phase::Confirm, &mut Coverage::default())?;
                    if let Some(judgement) = judgements.pop().filter(Judgement::is_judged) {
                        return Ok(judgement.into_failure());
                    }
                }
            }
            _ => {}
        }
        Ok(Some(seen.clone()))
    }

    fn refinement(&mut self, case: Case, output: &Optimized) -> Result<Judgement, Reason> {
        case.body().map_err(Reason::Outside)?;
        let (after, before) =
            (output.function()?, case.body_in(output.layout()?).map_err(Reason::Outside)?);
        let judgement = judgement_on(case, self.oracle.check_refinement(&before, after));
        Ok(unless_doubted(judgement, || self.compiler.meaning.doubts_on(&before, false)))
    }
}

/// The way to run the code, or the judgement if there is none.
fn runnable<'a>(case: Case<'a>, output: &'a Compiled) -> Result<Runnable<'a>, Judgement> {
    let function = case.body().map_err(Reason::Outside)?;
    Ok(Runnable {
        case,
        function,
        executable: output.executable().map_err(Obstacle::clone)?,
        earlier: None,
    })
}
