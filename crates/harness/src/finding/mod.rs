//! A finding: one bug, with its smallest case and its report.

mod drawing;
mod facets;
mod fingerprint;
mod format1;
mod groups;
mod known;
pub mod markdown;
mod rank;
mod report;
mod store;

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

pub use self::drawing::Drawing;
use self::facets::triple_of;
pub use self::facets::{pass_of, target_of};
pub(crate) use self::fingerprint::CaseSet;
pub use self::fingerprint::Fingerprint;
pub use self::groups::group_leaders;
pub(crate) use self::groups::{Clues, Regression};
pub use self::known::Known;
pub use self::markdown::printable;
pub(crate) use self::rank::DEPARTURE;
pub use self::rank::{Rank, Tier};
pub(crate) use self::report::Draft;
pub use self::store::Stored;
pub(crate) use self::store::{keep_aside, prepare_folder};
use crate::case::OwnedCase;
use crate::{Change, Kind};

/// The version of `finding.json`. A release reads its own and all earlier ones.
const FORMAT: u32 = 2;
/// An erratic finding is fixed once it has passed this many replays in a row.
const QUIET_REPLAYS: u32 = 3;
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
    /// The function of the reproducer.
    pub(crate) fn case(&self) -> Result<OwnedCase, String> {
        OwnedCase::parse(&self.repro, &self.record.function)
    }

    /// The fingerprints under which a run meets it. That is its own, unless it is of format 1.
    pub fn identities(&self) -> Vec<Fingerprint> {
        match self.record.format {
            1 => format1::identities(self),
            _ => vec![self.record.fingerprint],
        }
    }

    /// Whether a text, such as an issue, is about it. A fingerprint of format 1 may be a look-alike's,
    /// so the reproducer must be there too.
    pub fn is_told_by(&self, text: &str) -> bool {
        let names = |fingerprint: Fingerprint| text.contains(&fingerprint.to_string());
        let shown = self.report.split("```").nth(1).unwrap_or_default().lines().skip(1);
        let mut code = shown.map(str::trim).filter(|line| !line.starts_with(';'));
        self.identities().into_iter().any(names)
            || self.record.fingerprints().any(names) && code.all(|line| text.contains(line))
    }

    /// The title and the body of an issue, within GitHub's limits. The body has the fingerprint.
    pub fn issue(&self) -> (String, String) {
        let title = self.record.title.chars().take(MAX_ISSUE_TITLE).collect();
        let body = match self.report.split_once('\n') {
            Some((heading, body)) if heading.starts_with("# ") => body.trim_start(),
            _ => &self.report,
        };
        let fingerprint =
            &self.identities().first().unwrap_or(&self.record.fingerprint).to_string();
        if body.len() <= MAX_ISSUE_BODY && body.contains(fingerprint) {
            return (title, body.into());
        }
        let kept = markdown::cut(body, MAX_ISSUE_BODY - 200);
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
    /// That of its reduced case, or of a crash's signature.
    pub fingerprint: Fingerprint,
    /// In format 1, the fingerprint that the first release gave it, if that is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) alias: Option<Fingerprint>,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) clues: Option<Clues>,
    /// The neighbours of its case that passed when it was found.
    #[serde(default, skip_serializing_if = "CaseSet::is_empty")]
    pub(crate) passed: CaseSet,
    /// Whether its reproducer has both failed and passed with one compiler.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub erratic: bool,
    /// For an erratic one, the replays in a row that it has passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    quiet_replays: Option<u32>,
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
    pub fn fingerprints(&self) -> impl Iterator<Item = Fingerprint> + use<> {
        [self.fingerprint].into_iter().chain(self.alias)
    }

    /// Notes that it has failed again.
    pub fn note_failure(&mut self) {
        (self.fixed, self.quiet_replays) = (None, None);
    }

    /// Notes that it has passed a replay with its own compiler.
    pub fn note_pass(&mut self) {
        self.quiet_replays =
            self.erratic.then(|| self.quiet_replays.unwrap_or(0).saturating_add(1));
        if self.quiet_replays.is_none_or(|replays| replays >= QUIET_REPLAYS) {
            self.fixed.get_or_insert_with(SystemTime::now);
        }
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
