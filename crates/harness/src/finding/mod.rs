//! A finding: one bug, with its smallest case and its report.

mod drawing;
mod facets;
mod known;
pub mod markdown;
mod rank;
mod report;
mod store;

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

pub use self::drawing::Drawing;
pub use self::facets::{pass_of, target_of};
pub use self::known::Known;
pub use self::markdown::printable;
pub(crate) use self::rank::DEPARTURE;
pub use self::rank::{Rank, Tier};
pub(crate) use self::report::Draft;
pub use self::store::Stored;
pub(crate) use self::store::sweep_drafts;
use crate::{Change, Kind};

/// The version of `finding.json`. A release reads its own and all earlier ones.
const FORMAT: u32 = 1;
/// GitHub refuses an issue with more characters than these in its body or its title.
const MAX_ISSUE_BODY: usize = 65_536;
const MAX_ISSUE_TITLE: usize = 256;

/// The four files of a finding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// `finding.json`
    pub record: Record,
    /// `repro.ll`: the smallest case that was found.
    pub repro: String,
    /// `original.ll`: the case as it first failed.
    pub original: String,
    /// `report.md`
    pub report: String,
}

impl Finding {
    /// The title and the body of an issue, within GitHub's limits. The body has the fingerprint.
    pub fn issue(&self) -> (String, String) {
        let title = self.record.title.chars().take(MAX_ISSUE_TITLE).collect();
        let body = match self.report.split_once('\n') {
            Some((heading, body)) if heading.starts_with("# ") => body.trim_start(),
            _ => &self.report,
        };
        let fingerprint = &self.record.fingerprint;
        if body.len() <= MAX_ISSUE_BODY && body.contains(fingerprint) {
            return (title, body.into());
        }
        let kept = markdown::cut(body, MAX_ISSUE_BODY - 200 - fingerprint.len().min(200));
        let note = if kept.len() < body.len() { "The report was cut to fit. " } else { "" };
        (title, format!("{kept}\n{note}Fingerprint: {}\n", markdown::span(fingerprint)))
    }
}

/// Where a finding stands in triage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Nobody has dealt with it.
    #[default]
    Open,
    /// It has an issue.
    Filed,
    /// Somebody decided to leave it.
    SetAside,
    /// It passed when it was last replayed, or only the baseline has it.
    Fixed,
}

/// The content of `finding.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    format: u32,
    /// The same for all hits of one cause, as near as can be told.
    pub fingerprint: String,
    /// The fingerprint that the first release gave it, if that is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) alias: Option<String>,
    /// One line of Markdown.
    pub title: String,
    /// The subject's name.
    pub subject: String,
    /// How it fails.
    pub verdict: Kind,
    /// The name of the function in `repro.ll`.
    pub function: String,
    /// The file, or the seed and round, that the first hit came from.
    pub origin: String,
    /// The input with the expected and actual lanes, or the subject's last words.
    pub evidence: String,
    /// The pass or the rules at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pass: Option<String>,
    /// How it stands against the baseline, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Change>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) compiler: Option<CompilerRecord>,
    pub(crate) undef_inputs: bool,
    /// The length of scalable vectors at which it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) vector_bits: Option<u32>,
    #[serde(with = "humantime_serde")]
    pub(crate) timeout: std::time::Duration,
    /// When it was first hit.
    #[serde(with = "humantime_serde")]
    pub found: SystemTime,
    /// How many cases have hit it.
    pub hits: u64,
    /// When it was seen to pass, if it has not failed since.
    #[serde(default, with = "humantime_serde", skip_serializing_if = "Option::is_none")]
    pub fixed: Option<SystemTime>,
    /// The address of its issue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issue: Option<String>,
    /// Why it was set aside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<String>,
    /// Fields that other programs added, which an update keeps.
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

impl Record {
    /// The fingerprints under which a list or a tracker may know it, from the newest.
    pub fn fingerprints(&self) -> impl Iterator<Item = &str> {
        [Some(&self.fingerprint), self.alias.as_ref()].into_iter().flatten().map(String::as_str)
    }

    /// Where it stands in triage.
    pub fn status(&self) -> Status {
        match (&self.fixed, &self.set_aside, &self.issue) {
            (Some(_), ..) => Status::Fixed,
            _ if self.baseline == Some(Change::Fixed) => Status::Fixed,
            (_, Some(_), _) => Status::SetAside,
            (.., Some(_)) => Status::Filed,
            _ => Status::Open,
        }
    }

    /// Shards give one finding the same name, so their folders merge by copying.
    fn folder_name(&self) -> String {
        let subject = self.subject.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        format!("{subject}-{}-{}", self.verdict.name(), self.fingerprint)
    }
}

/// How to run a finding's compiler again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CompilerRecord {
    pub(crate) command: Vec<String>,
    pub(crate) version: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) baseline: Option<String>,
}
