use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use laneproof_harness::{Reasons, Replayed, Stored, replay};
use serde_json::json;

use crate::judged::{MinJudged, Share, Unit};
use crate::output::{Exit, emit, flush, indented, say, warn};
use crate::run::Execution;

/// Run stored findings again, with their own compiler or another; exit 1 while one still fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof replay findings
  git bisect run laneproof replay --bisect findings/llc-hang-0123456789abcdef -- build/bin/llc -O2")]
pub(crate) struct Replay {
    /// A finding's folder, or a folder of findings
    #[arg(required = true, value_name = "FINDING|DIR")]
    paths: Vec<PathBuf>,
    /// Exit 125 where a finding is skipped or the compiler cannot be run, for `git bisect run`
    #[arg(long)]
    bisect: bool,
    #[command(flatten)]
    min_judged: MinJudged,
    #[command(flatten)]
    execution: Execution,
    /// Another compiler; a program alone gets each finding's own flags
    #[arg(last = true, value_name = "COMPILER")]
    compiler: Vec<OsString>,
}

/// The whole findings under these paths. Each damaged one is named and skipped.
pub(crate) fn open_findings(paths: &[PathBuf]) -> Result<Vec<Stored>> {
    Ok(open_each(paths)?.into_iter().flatten().collect())
}

/// The same, with `None` in the place of a damaged one.
fn open_each(paths: &[PathBuf]) -> Result<Vec<Option<Stored>>> {
    let skip = |damage| warn(format_args!("warning: skipped a damaged finding: {damage}"));
    let mut findings = Vec::new();
    for path in paths {
        findings.extend(Stored::open_all(path)?.into_iter().map(|it| it.map_err(skip).ok()));
    }
    Ok(findings)
}

impl Replay {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let settings = self.execution.settings()?;
        let findings = match open_each(&self.paths) {
            // git takes any other status for a verdict on the commit.
            Err(error) if self.bisect => {
                warn(format_args!("error: {error}"));
                return Ok(Exit::Skip);
            }
            findings => findings?,
        };
        let (mut fails, mut trouble, all) = (false, None, findings.len() as u64);
        let mut share =
            Share { unit: Unit::Finding, judged: 0, all, compiled: 0, reasons: Reasons::default() };
        for stored in findings {
            let Some(mut stored) = stored else {
                share.reasons.add("it is damaged", 1);
                continue;
            };
            let replayed = replay(&stored, &self.compiler, &settings, self.execution.timeout);
            let replayed = replayed.unwrap_or_else(|error| {
                let reason = error.to_string();
                trouble = Some(anyhow!(error));
                Replayed::Unjudged(reason)
            });
            match &replayed {
                Replayed::Unjudged(reason) => share.reasons.add(reason, 1),
                // What another compiler does says nothing about the finding's own.
                _ if !self.compiler.is_empty() || self.bisect => {}
                _ => mark(&mut stored, &replayed),
            }
            share.judged += u64::from(!matches!(replayed, Replayed::Unjudged(_)));
            fails |= replayed.failure().is_some();
            show(&stored, &replayed, json);
        }
        match trouble.map_or_else(|| self.min_judged.require(&share), Err) {
            _ if fails => Ok(Exit::Finding),
            Ok(()) => Ok(Exit::Clean),
            Err(_) if self.bisect => Ok(Exit::Skip),
            Err(error) => Err(error),
        }
    }
}

/// Writes down what a finding's own compiler made of it, if that is news.
fn mark(stored: &mut Stored, replayed: &Replayed) {
    let (record, has_failed) = (&stored.finding.record, replayed.failure().is_some());
    let is_erratic = record.erratic || matches!(replayed, Replayed::FailsAtTimes(_));
    if is_erratic || has_failed == record.fixed.is_some() {
        let marked = stored.update(|record| {
            record.erratic |= is_erratic;
            if has_failed { record.note_failure() } else { record.note_pass() }
        });
        marked.unwrap_or_else(|error| warn(format_args!("warning: {error}")));
    }
}

fn show(stored: &Stored, replayed: &Replayed, json: bool) {
    let (folder, fingerprint) =
        (stored.folder.display().to_string(), &stored.finding.record.fingerprint);
    let (result, verdict, detail) = match replayed {
        Replayed::Fails(failure) => {
            ("still fails", Some(failure.kind.name()), failure.evidence.as_str())
        }
        Replayed::FailsAtTimes(failure) => {
            ("still fails, at times", Some(failure.kind.name()), failure.evidence.as_str())
        }
        Replayed::Passes
            if stored.finding.record.erratic && stored.finding.record.fixed.is_none() =>
        {
            ("passes this time, but is erratic", None, "")
        }
        Replayed::Passes => ("passes", None, ""),
        Replayed::Compiles(reason) => ("passes", Some("unsupported"), reason.as_str()),
        Replayed::Unjudged(reason) => ("cannot be judged", Some("unsupported"), reason.as_str()),
    };
    if json {
        let fails = replayed.failure().is_some();
        let verdict = verdict.unwrap_or("tested");
        emit(
            &json!({ "finding": folder, "fingerprint": fingerprint, "verdict": verdict, "fails": fails, "detail": detail }),
        );
    } else {
        let verdict = verdict.map(|verdict| format!(": {verdict}\n{}", indented(detail)));
        say(format_args!("{folder}: {result}{}", verdict.unwrap_or_default()));
    }
    flush();
}
