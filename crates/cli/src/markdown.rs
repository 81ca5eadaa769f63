//! A short summary in Markdown, for the page of a CI job.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use laneproof_findings::markdown::{block, head, span};
use laneproof_findings::{Finding, Rank};
use laneproof_pipeline::Changed;

use crate::output::counted;

/// A summary lists this many findings, and as many changed functions.
pub(crate) const MOST_LISTED: usize = 10;
const MOST_DIFF_LINES: usize = 60;

#[derive(clap::Args)]
pub(crate) struct Markdown {
    /// Add a short summary in Markdown to this file, such as "$GITHUB_STEP_SUMMARY"
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

impl Markdown {
    /// Fails now if the file cannot be written.
    pub(crate) fn prepare(&self) -> Result<()> {
        self.append(String::new)
    }

    /// Several steps of one job share the file.
    pub(crate) fn append(&self, summary: impl FnOnce() -> String) -> Result<()> {
        let Some(path) = &self.markdown else { return Ok(()) };
        let file = File::options().create(true).append(true).open(path);
        let written = file.and_then(|mut file| {
            let text = summary();
            if text.is_empty() { Ok(()) } else { writeln!(file, "{text}") }
        });
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}

/// The first of some ranked groups under their tiers, each by its first finding and with a note.
pub(crate) fn findings<'a>(
    groups: impl ExactSizeIterator<Item = (&'a Finding, String, usize)>,
) -> String {
    let (mut text, mut last, all) = (String::new(), None, groups.len());
    for (finding, note, others) in groups.take(MOST_LISTED) {
        let tier = Rank::of(finding).tier;
        if last.replace(tier) != Some(tier) {
            text += &format!("\n**{}**\n\n", tier.heading());
        }
        let title = finding.record.title.replace(['\n', '\r'], " ");
        let alike = if others > 0 { format!(", and {others} like it") } else { String::new() };
        text += &format!(
            "- {title} ({note}, {}){alike}\n",
            span(&finding.record.fingerprint.to_string())
        );
    }
    text + &more(all, "more group")
}

/// The first of `all` failures, each by its heading and evidence.
pub(crate) fn failures(first: &[(String, String)], all: u64) -> String {
    let entry = |(heading, evidence): &(String, String)| {
        format!("\n{}\n\n{}", span(heading), block("text", &head(evidence, MOST_DIFF_LINES)))
    };
    String::from_iter(first.iter().take(all as usize).map(entry))
        + &more(all as usize, "more failure")
}

/// The first of some changed functions, each with its diff folded away.
pub(crate) fn changed(functions: &[Changed]) -> String {
    let entry = |it: &Changed| {
        let [source, diff] = [&it.source, &it.diff].map(|text| head(text, MOST_DIFF_LINES));
        let name = span(&it.place());
        let (source, diff) = (block("llvm", &source), block("diff", &diff));
        format!("\n{name}\n\n<details><summary>Diff</summary>\n\n{source}\n{diff}\n</details>\n")
    };
    let entries = String::from_iter(functions.iter().take(MOST_LISTED).map(entry));
    entries + &more(functions.len(), "more changed function")
}

fn more(all: usize, noun: &str) -> String {
    match all.saturating_sub(MOST_LISTED) {
        0 => String::new(),
        count => format!("\nAnd {}.\n", counted(count, noun)),
    }
}
