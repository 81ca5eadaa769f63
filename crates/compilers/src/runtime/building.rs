//! Turns written functions into programs, without those that the compiler of source fails on.

use std::fs;
use std::rc::Rc;
use std::time::Duration;

use laneproof_oracle::Verdict;
use laneproof_runtimes::Written;
use tempfile::TempDir;

use super::{Complaint, Job, Mode, Runtime, crash, failure, patience};
use crate::invocation::Invocation;
use crate::isolation::{Failed, Isolation, Ran, Tool};
use crate::run::{Limits, Run};
use crate::{CompilerError, Hangs, Outcome};

/// A generous time to compile a byte of source.
const TIME_PER_BYTE: Duration = Duration::from_micros(100);

type Files = Vec<(&'static str, Vec<u8>)>;

/// Sources, and what has been built of them.
pub(crate) struct Program {
    folder: TempDir,
    files: Files,
    names: Vec<&'static str>,
    build_flags: &'static [&'static str],
    is_run: bool,
    /// Whether it took no command to build, so that all its compiling is done when it runs.
    pub(super) is_source: bool,
}

impl Program {
    pub(super) fn job(&self) -> Job<'_> {
        let &Self { build_flags, is_run, .. } = self;
        Job { folder: self.folder.path(), sources: &self.names, build_flags, is_run }
    }
}

/// Builds the programs of one runtime.
pub(crate) struct Builder<'a> {
    pub(crate) runtime: &'a dyn Runtime,
    pub(crate) invocation: &'a Invocation,
    pub(crate) hangs: Hangs,
    pub(crate) build_flags: &'static [&'static str],
    /// Whether they are to be run, and not only compiled.
    pub(crate) is_run: bool,
    /// The last of each kind of build, which a failure's confirmation asks for again and again.
    pub(crate) latest: &'a mut Vec<Rc<Program>>,
}

/// A program, and the positions of its functions.
pub(crate) type Built = (Rc<Program>, Vec<usize>);

impl Builder<'_> {
    /// The outcome of each function that is in no program, and the programs.
    pub(crate) fn isolate(
        self,
        functions: &[&Written],
    ) -> Result<(Vec<Option<Outcome>>, Vec<Built>), CompilerError> {
        let batch = Batch { builder: self, functions, programs: Vec::new() };
        let (outcomes, batch) = Isolation::new(batch, functions.len()).finish()?;
        Ok((outcomes, batch.programs))
    }

    /// Whether a program of one file fails in a mode. There is no telling if it has wrong code to show, and
    /// cannot be built.
    pub(crate) fn shows_failure(
        &mut self,
        file: (&'static str, &str),
        mode: &Mode,
        verdict: Verdict,
    ) -> Result<Option<bool>, CompilerError> {
        let Ok(program) = self.build(vec![(file.0, file.1.into())])? else {
            return Ok((!verdict.is_miscompile()).then_some(true));
        };
        if !self.is_run {
            return Ok(Some(false));
        }
        let limits = Limits::total(
            2 * patience(self.invocation, Hangs::Confirm).min(Duration::from_secs(60)),
        );
        let run = self.invocation.execute(self.runtime.run(&program.job(), mode), "", limits)?;
        Ok(Some(!run.succeeded()))
    }

    /// The program, or the run of the step that failed, with all that it printed as its log.
    pub(super) fn build(
        &mut self,
        files: Files,
    ) -> Result<Result<Rc<Program>, Run>, CompilerError> {
        let &mut Self { runtime, invocation, build_flags, is_run, .. } = self;
        let is_alike = |it: &Program| (it.build_flags, it.is_run) == (build_flags, is_run);
        if let Some(program) = self.latest.iter().find(|it| is_alike(it) && it.files == files) {
            return Ok(Ok(program.clone()));
        }
        let no_place = |cause| invocation.broken(format!("its files have no place: {cause}"));
        let folder = tempfile::Builder::new().prefix("laneproof-").tempdir().map_err(no_place)?;
        files
            .iter()
            .try_for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes))
            .map_err(no_place)?;
        let bytes = files.iter().map(|it| it.1.len()).sum::<usize>().try_into().unwrap_or(u32::MAX);
        let limits =
            Limits::total(patience(invocation, self.hangs).saturating_add(TIME_PER_BYTE * bytes));
        let names = files.iter().map(|it| it.0).collect();
        let mut program = Program { folder, files, names, build_flags, is_run, is_source: true };
        for mut step in runtime.build(&program.job())? {
            program.is_source = false;
            step.env("TMPDIR", program.folder.path());
            let mut run = invocation.execute(step, "", limits)?;
            if !run.succeeded() {
                run.stderr.insert_str(0, &run.last_output);
                return Ok(Err(run));
            }
        }
        let program = Rc::new(program);
        self.latest.retain(|it| !is_alike(it));
        self.latest.push(program.clone());
        Ok(Ok(program))
    }
}

struct Batch<'a> {
    builder: Builder<'a>,
    functions: &'a [&'a Written],
    programs: Vec<Built>,
}

impl Batch<'_> {
    fn files(&self, subset: &[usize]) -> Files {
        let functions = Vec::from_iter(subset.iter().map(|&at| self.functions[at]));
        self.builder.runtime.traits().language.program(&functions)
    }

    fn failed(&self, run: &Run) -> Failed {
        Failed {
            outcome: failure(self.builder.runtime, run, self.builder.hangs),
            end: run.end,
            suspect: None,
        }
    }
}

impl Tool for Batch<'_> {
    fn run(
        &mut self,
        subset: &[usize],
        outcomes: &mut [Option<Outcome>],
    ) -> Result<Ran, CompilerError> {
        let run = match self.builder.build(self.files(subset))? {
            Ok(program) => {
                self.programs.push((program, subset.into()));
                return Ok(Ran::Done);
            }
            Err(run) => run,
        };
        let source = self.files(subset).pop().unwrap_or_default().1;
        let mut ran = Ran::Failed(self.failed(&run));
        for (number, complaint) in
            self.builder.runtime.complaints(&run.stderr, &String::from_utf8_lossy(&source))
        {
            if let Some(&at) = subset.iter().find(|&&at| self.functions[at].number == number) {
                ran = Ran::Thinned;
                outcomes[at].get_or_insert(match complaint {
                    Complaint::Invalid(message) => {
                        Outcome::Rejected(format!("Laneproof wrote invalid source: {message}"))
                    }
                    Complaint::Internal(signature, words) => crash(signature, words),
                });
            }
        }
        Ok(ran)
    }

    fn fails(&mut self, subset: &[usize]) -> Result<Option<Failed>, CompilerError> {
        Ok(self.builder.build(self.files(subset))?.err().map(|run| self.failed(&run)))
    }
}
