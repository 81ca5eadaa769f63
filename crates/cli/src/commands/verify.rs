use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use laneproof_compilers::{Pairs, read_source};
use laneproof_pipeline::Settings;

use crate::inputs::ReadingC;
use crate::output::Exit;
use crate::run::{Cases, Run, RunArgs, Search};

/// Does each function of AFTER refine its namesake? With one file: @srcX against @tgtX
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof verify plain.c fast.c -I include --cflags=-mavx2
  opt-22 -S -passes=vector-combine before.ll | laneproof verify before.ll -")]
pub(crate) struct Verify {
    /// The source functions
    before: PathBuf,
    /// The functions that must refine them; - is standard input
    after: Option<PathBuf>,
    /// Try much harder, and exit 2 unless every pair is proved
    #[arg(long)]
    prove: bool,
    /// Let arguments be undef as well as poison
    #[arg(long)]
    undef_inputs: bool,
    /// Whose rule for undef mask lanes applies: undef up to 16, poison from 17 [default: the current]
    #[arg(long, value_name = "N")]
    llvm_version: Option<u32>,
    /// Judge scalable vectors at these lengths [default: the three shortest that a function allows, and the longest]
    #[arg(long, value_name = "BITS", value_delimiter = ',', value_parser = crate::inputs::vector_bits)]
    vector_bits: Vec<u32>,
    #[command(flatten)]
    c: ReadingC,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    run: RunArgs,
}

impl Verify {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let (started, flags) = (Instant::now(), self.c.flags()?);
        let before = read_source(&self.before, &flags)?;
        let after = self.after.as_deref().map(|it| read_source(it, &flags)).transpose()?;
        let pairs = Pairs::new(before, after, self.llvm_version);
        // Freeing every function one by one would take a tenth of the run.
        let sources = std::mem::ManuallyDrop::new(pairs.sources());
        let has_cases = sources.iter().any(|it| !it.cases.is_empty());
        ensure!(has_cases || self.after.is_some(), "one file needs pairs named @srcX and @tgtX");

        let mut settings = Settings::default();
        (settings.undef_inputs, settings.vector_bits) = (self.undef_inputs, self.vector_bits);
        settings.demands_proofs = self.prove;
        self.search.apply(&mut settings);
        let (specs, cases) = (vec![Arc::new(pairs) as _], Cases::Files);
        let run = Run { specs, settings, triage: None, cases, has_baseline: false, started };
        run.drive(&self.run, json, |harness| harness.check(&*sources))
    }
}
