//! What a report says about a compiler's failure: the command, the pass and the other releases.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use laneproof_ir::Pointers;
use laneproof_llvm::{Compiler, Outcome, Tool};

use super::batch::{compile, unit};
use super::build::Build;
use super::driver;
use super::shell::shell_line;
use crate::case::Case;
use crate::finding::CompilerRecord;
use crate::subject::{Explanation, Phase, Release, means_no_output};
use crate::{Coverage, Failure, Kind, Verdict};

/// Another release gets this long, so that a hang does not cost a timeout for each.
const OTHER_RELEASE_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) const REFUSES_FLAGS: &str = "could not be run with these flags";

/// The record of a compiler, with the version line and the command that shows `module`'s failure.
pub(in crate::subject) fn introduce(compiler: &Compiler, module: &str) -> Explanation {
    let command = shell_line(&compiler.reproducing_command(module));
    Explanation {
        compiler: Some(CompilerRecord {
            command: stored_words(compiler.command()),
            version: compiler.version().into(),
            baseline: None,
        }),
        invocation: Some((compiler.version().into(), command)),
        ..Explanation::default()
    }
}

pub(super) fn record(main: &Build, baseline: Option<&Build>) -> Option<CompilerRecord> {
    let baseline = baseline.map(|baseline| stored_words(baseline.compiler.command()).remove(0));
    Some(CompilerRecord { baseline, ..introduce(&main.compiler, "").compiler? })
}

/// The words of a command, such that it runs from any folder.
fn stored_words(command: &[OsString]) -> Vec<String> {
    let mut words: Vec<String> = command.iter().map(|word| word.to_string_lossy().into()).collect();
    if let Some(program) = words.first_mut().filter(|program| program.contains('/'))
        && let Ok(absolute) = std::path::absolute(Path::new(program))
    {
        *program = absolute.to_string_lossy().into();
    }
    words
}

impl Build {
    /// Each step may fail or be stopped, and the report then goes without it.
    pub(super) fn explain(
        &mut self,
        case: Case,
        pointers: Pointers,
        failure: &mut Failure,
    ) -> Explanation {
        let (compiler, module) = (self.compiler.clone(), case.text(pointers));
        let is_llc = compiler.tool() == Tool::Llc;
        let (source, reads_ir) = (self.source_file(case, failure), compiler.form().is_none());
        if failure.kind.is_miscompile() {
            if reads_ir {
                let output = compiler.output_text(&module).ok().flatten();
                failure.output = output.map(|text| (if is_llc { "asm" } else { "llvm" }, text));
            }
            self.oracle.lead_with(failure.witness.clone());
            let mut is_faulty = |outcome: &Outcome| {
                let verdicts = self.judge(
                    &[case],
                    std::slice::from_ref(outcome),
                    Phase::Reduce,
                    &mut Coverage::default(),
                );
                verdicts.is_ok_and(|verdicts| verdicts[0].failure().is_some())
            };
            let pass = compiler.first_faulty_pass(unit(case, case.name()), &module, &mut is_faulty);
            self.oracle.lead_with(None);
            failure.place = pass.ok().flatten();
        } else if failure.kind == Kind::Crash
            && reads_ir
            && let Ok(backtrace) = compiler.backtrace(&module)
        {
            failure.output = Some(("text", backtrace));
        }
        let function = case.body().ok().filter(|_| is_llc && failure.kind.is_miscompile());
        let driver = function.and_then(|function| {
            let outcome = compile(&compiler, &[case], pointers, Phase::Reduce).ok()?.pop()?;
            let Outcome::Compiled(compiled) = outcome else { return None };
            driver::for_failure((function, compiled.executable().ok()?), failure, pointers)
        });
        Explanation {
            releases: self.other_releases(case, failure),
            driver,
            source,
            ..introduce(&compiler, &module)
        }
    }

    fn other_releases(&self, case: Case, failure: &Failure) -> Vec<Release> {
        let sibling = |program: PathBuf| {
            let other = self.compiler.with_program(&program).ok();
            (program.display().to_string(), other)
        };
        let siblings = || self.compiler.siblings().into_iter().map(sibling).collect();
        let row = |(name, other): &(String, Option<Compiler>)| {
            self.release(name, other.as_ref(), case, failure)
        };
        self.siblings.get_or_init(siblings).iter().map(row).collect()
    }

    /// What another release makes of the case.
    pub(super) fn release(
        &self,
        program: &str,
        other: Option<&Compiler>,
        case: Case,
        failure: &Failure,
    ) -> Release {
        let verdict = other.and_then(|other| self.verdict_of(other, case, failure));
        let fails = match &verdict {
            Some(Verdict::Failed(its)) => is_like(its, failure).then_some(true),
            Some(Verdict::Unsupported(reason))
                if means_no_output(reason) || failure.kind.is_miscompile() =>
            {
                None
            }
            other => other.as_ref().map(|_| false),
        };
        let verdict = match verdict {
            None => REFUSES_FLAGS.into(),
            Some(Verdict::Unsupported(reason)) if means_no_output(&reason) => reason,
            Some(Verdict::Unsupported(_)) => "compiles it; the output was not judged".into(),
            Some(Verdict::Failed(its)) if its.kind == Kind::Hang => {
                "hang (no result within a second)".into()
            }
            Some(Verdict::Failed(its)) => its.kind.name().into(),
            Some(_) => "passes".into(),
        };
        Release { program: program.into(), verdict, fails }
    }

    /// The verdict on a failure's case with another release, or other flags.
    pub(super) fn verdict_of(
        &self,
        other: &Compiler,
        case: Case,
        failure: &Failure,
    ) -> Option<Verdict> {
        let other = &other.with_timeout(self.settings.timeout.min(OTHER_RELEASE_TIMEOUT));
        let outcomes = compile(other, &[case], Pointers::Typed, Phase::Confirm).ok()?;
        let mut build = Build::new(other, &self.settings).ok()?;
        build.oracle.lead_with(failure.witness.clone());
        build.judge(&[case], &outcomes, Phase::Confirm, &mut Coverage::default()).ok()?.pop()
    }
}

/// Whether two builds fail in one way on a case. A crash's message changes between releases.
pub(super) fn is_like(one: &Failure, other: &Failure) -> bool {
    one.kind == other.kind || one.kind.is_miscompile() && other.kind.is_miscompile()
}
