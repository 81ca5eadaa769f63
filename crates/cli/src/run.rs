//! What `fuzz`, `check` and `sweep` share: the subjects, the progress line and the exit status.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use laneproof_harness::{Builtin, Error, Event, Harness, Settings, Spec, Summary, TriageOptions};
use laneproof_llvm::{Compiler, CompilerError, Options};

use crate::inputs;
use crate::interrupt::Interrupt;
use crate::judged::{MinJudged, Share, Unit};
use crate::markdown::Markdown;
use crate::output::{self, Exit, warn};
use crate::rows::Rows;
use crate::summary::{Closing, show_finding};

/// How machine code is run, and how long a compiler may take.
#[derive(clap::Args)]
pub(crate) struct Execution {
    /// The CPU time after which a function is a hang; one of over 1,000 lines gets more [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = inputs::duration)]
    pub(crate) timeout: Option<Duration>,
    /// The memory that a compiler may hold [default: 4GiB]
    #[arg(long, value_name = "SIZE")]
    max_memory: Option<bytesize::ByteSize>,
    /// Exit 2 where compiled code cannot be run
    #[arg(long)]
    require_execution: bool,
    /// Run machine code under this emulator, such as 'qemu-x86_64 -cpu max'
    #[arg(long, value_name = "COMMAND")]
    runner: Option<String>,
    /// Judge and run code for scalable vectors at these lengths [default: the three shortest that its flags allow]
    #[arg(long, value_name = "BITS", value_delimiter = ',', value_parser = inputs::vector_bits)]
    vector_bits: Vec<u32>,
    /// Let arguments be undef as well as poison
    #[arg(long)]
    undef_inputs: bool,
}

impl Execution {
    pub(crate) fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        let runner = shlex::split(self.runner.as_deref().unwrap_or_default());
        let runner = runner.context("--runner has an unclosed quote")?;
        settings.runner = runner.into_iter().map(OsString::from).collect();
        settings.vector_bits.clone_from(&self.vector_bits);
        settings.timeout = self.timeout.unwrap_or(settings.timeout);
        settings.memory = self.max_memory.map_or(settings.memory, |it| it.as_u64());
        (settings.require_execution, settings.undef_inputs) =
            (self.require_execution, self.undef_inputs);
        Ok(settings)
    }
}

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// What to test: combine, commute, fold, funnel, lower-avx2, lower-neon and warp by default; also
    /// chain, avx2-neon and cranelift (or cranelift-x86_64, cranelift-aarch64)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    subject: Vec<String>,
    /// A second build of the compiler, given the same cases and flags; only new findings fail
    #[arg(long, value_name = "PROGRAM", requires = "compiler")]
    baseline: Option<OsString>,
    /// List up to N functions whose output differs from the baseline's, each with a diff [N: 100]
    #[arg(long, value_name = "N", requires = "baseline", num_args = 0..=1, require_equals = true, default_missing_value = "100")]
    changed: Option<usize>,
    /// The number of threads [default: all cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The folder that gets one folder for each distinct finding
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    /// Store failing cases as they are
    #[arg(long)]
    no_reduce: bool,
    /// Findings that do not fail the run: a list from `report --fingerprints`, or a folder of them
    #[arg(long, value_name = "FILE|DIR")]
    known: Vec<PathBuf>,
    /// Show every verdict, and all that was reached
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    min_judged: MinJudged,
    #[command(flatten)]
    markdown: Markdown,
    #[command(flatten)]
    execution: Execution,
    /// opt, llc, gcc, clang or rustc with its flags, tested in place of Laneproof's own code
    #[arg(last = true, value_name = "COMPILER")]
    compiler: Vec<OsString>,
}

/// Where a run's cases come from, which decides what it prints.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cases {
    Files,
    /// `is_open_ended` if only the time limits them.
    Generated {
        seed: Option<u64>,
        is_open_ended: bool,
    },
}

impl RunArgs {
    pub(crate) fn has_compiler(&self) -> bool {
        !self.compiler.is_empty()
    }

    /// What the command after `--` is, if there is one.
    pub(crate) fn compiler(&self) -> Result<Option<Compiler>> {
        Ok(self
            .has_compiler()
            .then(|| Compiler::new(&self.compiler, Options::default()))
            .transpose()?)
    }

    fn specs(&self, settings: &Settings) -> Result<Vec<Spec>> {
        let mut names: Vec<_> = self.subject.iter().map(|name| name.trim()).collect();
        match (&names[..], &self.compiler[..]) {
            ([], []) => return Ok(Builtin::defaults().map(Spec::from).collect()),
            ([], command) => {
                return Ok(vec![Spec::compiler(command, self.baseline.as_deref(), settings)?]);
            }
            (["warp"], [_, ..]) => {
                ensure!(self.baseline.is_none(), "kernels are not compared against a --baseline");
                return Ok(vec![Spec::kernels(&self.compiler, Default::default(), settings)?]);
            }
            (_, [_, ..]) => bail!("name either a --subject or a compiler; only warp goes with opt"),
            _ => {}
        }
        if let Some(both) = names.iter().position(|&name| name == "cranelift") {
            names.splice(both..=both, ["cranelift-x86_64", "cranelift-aarch64"]);
        }
        let distinct = (0..names.len()).filter(|&index| !names[..index].contains(&names[index]));
        distinct.map(|index| Ok(names[index].parse::<Builtin>()?.into())).collect()
    }

    /// Sets the harness up, lets `drive` run it, and prints what came of it.
    pub(crate) fn drive(
        &self,
        json: bool,
        cases: Cases,
        drive: impl FnOnce(&Harness) -> Result<Summary, Error>,
    ) -> Result<Exit> {
        let (started, mut settings) = (Instant::now(), self.execution.settings()?);
        settings.most_changed = self.changed.unwrap_or(0);
        let mut triage = TriageOptions::new(&self.out);
        triage.reduce = !self.no_reduce;
        triage.known = inputs::known(&self.known)?;
        self.markdown.prepare()?;
        // A run that is killed has said how to repeat it.
        if let Cases::Generated { seed: Some(seed), .. } = cases {
            let line = format!("seed {seed}");
            if json {
                warn(line)
            } else {
                output::say(line)
            }
            output::flush();
        }
        let specs = self.specs(&settings)?;
        let interrupt = Interrupt::watch(settings.stop.clone())?;

        let style =
            ProgressStyle::with_template("{elapsed_precise} {human_pos} cases, {per_sec}{msg}")?;
        let progress = ProgressBar::no_length().with_style(style);
        progress.enable_steady_tick(Duration::from_millis(250));
        let rows = Mutex::new(Rows::new(json, self.verbose, specs.len()));
        let findings = Mutex::new(0_u64);
        let tell = |event: Event| match event {
            Event::Progress(cases) => progress.inc(cases),
            Event::Row(row) => rows.lock().unwrap_or_else(PoisonError::into_inner).add(row),
            Event::Finding(bucket) => {
                let mut findings = findings.lock().unwrap_or_else(PoisonError::into_inner);
                *findings += 1;
                progress.set_message(format!(", {}", output::counted(*findings, "finding")));
                if cases != Cases::Files {
                    progress.suspend(|| {
                        show_finding(bucket, json);
                        output::flush();
                    });
                }
            }
            Event::Warning(error) => progress.suspend(|| warn(format_args!("warning: {error}"))),
            _ => {}
        };
        let jobs = self.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
        let summary = Harness::new(specs, settings, triage, jobs, &tell).and_then(|it| drive(&it));
        progress.finish_and_clear();
        let mut summary = match (summary, interrupt.exit()) {
            // The signal came while the compiler was still being tried out.
            (Err(Error::Compiler(CompilerError::Stopped)), Some(exit)) => return Ok(exit),
            (summary, _) => summary?,
        };

        let (seed, share) = match cases {
            Cases::Files => {
                let mut rows = rows.lock().unwrap_or_else(PoisonError::into_inner);
                rows.finish(summary.skipped_functions);
                (None, rows.share(summary.compiled))
            }
            Cases::Generated { seed, .. } => {
                let (all, reasons) = (summary.tally.cases(), summary.reasons.clone());
                let (judged, compiled) = (all - summary.tally.unsupported, summary.compiled);
                (seed, Share { unit: Unit::Case, judged, all, compiled, reasons })
            }
        };
        let (verbose, has_baseline) = (self.verbose, self.baseline.is_some());
        let closing = Closing { json, verbose, elapsed: started.elapsed(), has_baseline, seed };
        closing.print(&summary);
        let exit = match summary.breakdown.take() {
            Some(error) => Err(error.into()),
            None => self.exit((&summary, &share), cases, &interrupt),
        };
        self.markdown.append(|| closing.markdown(&summary, &exit))?;
        exit
    }

    fn exit(
        &self,
        (summary, share): (&Summary, &Share),
        cases: Cases,
        interrupt: &Interrupt,
    ) -> Result<Exit> {
        if summary.findings.iter().any(|finding| finding.fails_run()) {
            return Ok(Exit::Finding);
        }
        let is_open_ended = matches!(cases, Cases::Generated { is_open_ended: true, .. });
        if let Some(exit) = interrupt.exit().filter(|_| summary.is_cut_short && !is_open_ended) {
            warn("stopped before the last case");
            return Ok(exit);
        }
        self.min_judged.require(share)?;
        Ok(Exit::Clean)
    }
}
