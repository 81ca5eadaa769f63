use std::path::{Path, PathBuf};

use anyhow::Result;
use laneproof_harness::{Error, Harness, Reasons, Source, Summary};

use crate::inputs;
use crate::output::Exit;
use crate::run::{Cases, Run};

/// Put the functions of these files through the subjects
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof check shuffles.ll
  laneproof check tests/ -- build/bin/opt -passes=instcombine,vector-combine
  laneproof check --run-lines llvm/test/CodeGen/X86 -- build/bin/llc")]
pub(crate) struct Check {
    /// .ll files, or folders of them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take the flags from each file's RUN lines that call the compiler
    #[arg(long, requires = "compiler")]
    run_lines: bool,
    #[command(flatten)]
    run: Run,
}

impl Check {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        if self.run_lines {
            return self.run.drive(json, Cases::Files, |harness| self.follow_run_lines(harness));
        }
        let sources = inputs::sources(&self.files)?;
        self.run.drive(json, Cases::Files, |harness| harness.check(&sources))
    }

    fn follow_run_lines(&self, harness: &Harness) -> Result<Summary, Error> {
        let tool = harness.specs()[0].tool_in_tests();
        let tool = tool.ok_or_else(|| Error::Usage("--run-lines needs opt or llc".into()))?;
        let mut skipped = Reasons::default();
        let read = |file: &Path| Ok(Source::read_by_run_lines(file, &tool, &mut skipped)?);
        let sources =
            inputs::read_all(&self.files, read).map_err(|it| Error::Usage(it.to_string()))?;
        let mut summary = harness.check(&sources)?;
        summary.skipped_lines.merge(&skipped);
        Ok(summary)
    }
}
