use std::path::PathBuf;

use anyhow::Result;

use crate::inputs;
use crate::output::Exit;
use crate::run::{Cases, Run};

/// Put the functions of these files through the subjects
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof check shuffles.ll
  laneproof check tests/ -- build/bin/opt -passes=instcombine,vector-combine")]
pub(crate) struct Check {
    /// .ll files, or folders of them; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    run: Run,
}

impl Check {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let sources = inputs::sources(&self.files)?;
        self.run.drive(json, Cases::Files, |harness| harness.check(&sources))
    }
}
