use std::path::PathBuf;

use anyhow::{Context, Result};
use laneproof_findings::Stored;
use serde_json::json;

use crate::github::{self, Tracker};
use crate::inputs;
use crate::output::{Exit, emit, say, warn};

/// Show the GitHub issue for one finding; with --yes, file it unless its fingerprint is there
#[derive(clap::Args)]
#[command(after_help = "\
The token comes from GITHUB_TOKEN, and the API's address from GITHUB_API_URL.
Read a report before you send it to another project: LLVM wants a person behind each one.")]
pub(crate) struct Send {
    /// The finding's folder
    finding: PathBuf,
    /// The repository whose tracker gets it
    #[arg(long, value_name = "OWNER/REPO", value_parser = github::repository)]
    github: String,
    /// File it; without this nothing is sent
    #[arg(long)]
    yes: bool,
    /// Findings that are not to be filed: a list of fingerprints, or a folder of them
    #[arg(long, value_name = "FILE|DIR")]
    known: Vec<PathBuf>,
}

impl Send {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let mut stored = Stored::open(&self.finding)?;
        let (title, body) = stored.finding.issue();
        let mut known = inputs::known(&self.known)?;
        known.explain(&stored.finding);
        let report = |result: &str, issue: Option<&str>| match json {
            true => {
                emit(&json!({ "result": result, "issue": issue, "title": title, "body": body }))
            }
            false => say([result].into_iter().chain(issue).collect::<Vec<_>>().join(": ")),
        };
        if stored.finding.identities().into_iter().any(|it| known.contains(it)) {
            report("known, so not filed", None);
            return Ok(Exit::Clean);
        }
        if self.yes && stored.finding.record.set_aside.is_some() {
            report("set aside, so not filed; `laneproof report --reopen` takes that back", None);
            return Ok(Exit::Clean);
        }
        if !self.yes {
            if !json {
                say(format_args!("Repository: {}\nTitle: {title}\n\n{body}", self.github));
            }
            report("not filed; --yes files it", None);
            return Ok(Exit::Clean);
        }

        let file = || {
            let tracker = Tracker::from_environment(&self.github)?;
            anyhow::Ok(match tracker.find(&stored.finding)? {
                Some(issue) => ("already filed", issue),
                None => ("filed", tracker.file(&title, &body)?),
            })
        };
        let (result, issue) = file().context("the finding is kept, but sending it failed")?;
        report(result, Some(&issue));
        let marked = stored.update(|record| record.issue = Some(issue));
        marked.unwrap_or_else(|error| warn(format_args!("warning: {error}")));
        Ok(Exit::Clean)
    }
}
