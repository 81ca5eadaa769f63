//! Compilers as subjects, alone or against a baseline.

mod baseline;
mod batch;
mod blame;
mod build;
mod departures;
mod driver;
mod execution;
mod explain;
mod features;
mod finite;
mod forms;
mod history;
mod intrinsics;
mod program;
mod shell;

use std::ffi::OsString;
use std::time::Instant;

use laneproof_ir::{Function, Pointers, Type};
use laneproof_llvm::{Compiler, CompilerError, Outcome, Tool, without_noise};

pub(super) use self::batch::{compile, own_failure};
use self::build::Build;
pub use self::build::vscales;
pub(super) use self::explain::introduce;
pub(super) use self::features::within_reach;
pub(super) use self::forms::Forms;
pub(crate) use self::intrinsics::Catalogue;
pub use self::intrinsics::intrinsics;
use super::{Alike, Explanation, Phase, Settings, Subject, judge_until_alike};
use crate::case::Case;
use crate::{Change, Coverage, Error, Failure, Verdict};

/// How the reason starts for a function whose caller llc fails on.
const NO_CALLER: &str = "llc cannot compile a call";

pub(super) fn probe(command: &[OsString], settings: &Settings) -> Result<Compiler, Error> {
    Ok(Compiler::new(command, settings.compiler_options())?)
}

/// Fails if llc's code could be run here, but not even the plainest function can be called.
pub(super) fn require_calls(compiler: &Compiler) -> Result<(), Error> {
    if compiler.tool() != Tool::Llc || compiler.target().is_none() {
        return Ok(());
    }
    let mut plain = Function::new("plain");
    let value = plain.add_param(Type::int(32));
    plain.results.push(value);
    match &compile(compiler, &[Case::Built(&plain)], compiler.pointers(), Phase::Confirm)?[..] {
        [Outcome::Compiled(code)]
            if code.executable().is_err_and(|it| it.starts_with(NO_CALLER)) =>
        {
            let program = compiler.command()[0].to_string_lossy().into();
            let cause = "no function that it compiles can be called; does it take llc's flags?";
            Err(CompilerError::Broken { program, cause: cause.into() }.into())
        }
        _ => Ok(()),
    }
}

pub(super) struct Compilers {
    main: Build,
    baseline: Option<Build>,
}

impl Compilers {
    pub(super) fn new(
        main: &Compiler,
        baseline: Option<&Compiler>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let baseline = baseline.map(|baseline| Build::new(baseline, settings)).transpose()?;
        Ok(Self { main: Build::new(main, settings)?, baseline })
    }

    fn at_fault(&mut self, failure: &Failure) -> &mut Build {
        match &mut self.baseline {
            Some(baseline) if failure.change == Some(Change::Fixed) => baseline,
            _ => &mut self.main,
        }
    }
}

impl Subject for Compilers {
    fn name(&self) -> &str {
        self.main.name()
    }

    /// Not the release or the CPU, so that a finding keeps its fingerprint from build to build.
    fn scope(&self) -> String {
        let compiler = &self.main.compiler;
        match compiler.triple().filter(|_| compiler.tool() != Tool::Opt) {
            Some(triple) => {
                format!("{} {}", self.name(), triple.split('-').next().unwrap_or_default())
            }
            None => self.name().into(),
        }
    }

    fn takes_any_function(&self) -> bool {
        true
    }

    fn pointers(&self) -> Pointers {
        match &self.baseline {
            Some(baseline) if baseline.compiler.pointers() == Pointers::Typed => Pointers::Typed,
            _ => self.main.compiler.pointers(),
        }
    }

    fn stop_at(&mut self, deadline: Option<Instant>) {
        for build in [&mut self.main].into_iter().chain(&mut self.baseline) {
            build.compiler = build.compiler.until(deadline);
        }
    }

    fn judge(
        &mut self,
        cases: &[Case],
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Verdict>, Error> {
        let pointers = self.pointers();
        let outcomes = compile(&self.main.compiler, cases, pointers, phase)?;
        let verdicts = self.main.judge(cases, &outcomes, phase, coverage)?;
        self.against_baseline(cases, (&outcomes, verdicts), phase, coverage)
    }

    /// A crash or a hang needs no oracle, and no look at the candidates after the first.
    fn first_alike(&mut self, candidates: &[Case], like: &Failure) -> Result<Alike, Error> {
        if like.kind.is_miscompile() {
            return judge_until_alike(self, candidates, like);
        }
        let (mut at_fault, pointers) = (&self.main.compiler, self.pointers());
        let mut other = self.baseline.as_ref().map(|baseline| &baseline.compiler);
        if let (Some(Change::Fixed), Some(baseline)) = (like.change, &mut other) {
            std::mem::swap(&mut at_fault, baseline);
        }
        let marked = |failure: &Failure| Failure { change: like.change, ..failure.clone() };
        let mut trouble = None;
        let first = batch::first_failure(at_fault, candidates, pointers, |case, failure| {
            let keeps_mark = |other| {
                let same =
                    batch::first_failure(other, &[case], pointers, |_, it| it.recurs_as(failure));
                let same = same.map_err(|error| trouble = Some(error));
                same.is_ok_and(|same| same.is_some() == (like.change == Some(Change::Old)))
            };
            like.resembles(&marked(failure)) && other.is_none_or(keeps_mark)
        })?;
        trouble.map_or(Ok(()), Err)?;
        Ok(first.map(|(index, failure)| (index, marked(&failure))))
    }

    fn both_outputs(&self, case: Case) -> Option<[String; 2]> {
        let module = case.text(self.pointers());
        let output = |Build { compiler, .. }: &Build| match compiler.form() {
            None => compiler.output_text(&module).ok()?,
            Some(_) => {
                let program = compiler.program(batch::unit(case, case.name()), &module, None)?;
                compiler.assembly(&program).ok()?
            }
        };
        Some([output(self.baseline.as_ref()?)?, output(&self.main)?].map(|it| without_noise(&it)))
    }

    fn explain(&mut self, case: Case, failure: &mut Failure) -> Explanation {
        let record = explain::record(&self.main, self.baseline.as_ref());
        let pointers = self.pointers();
        Explanation { compiler: record, ..self.at_fault(failure).explain(case, pointers, failure) }
    }

    fn blame(&mut self, case: Case, failure: &mut Failure, explanation: &mut Explanation) {
        let pointers = self.pointers();
        self.at_fault(failure).blame(case, pointers, failure, explanation);
    }
}
