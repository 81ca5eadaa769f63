use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, bail};
use laneproof_harness::{Status, Stored};
use serde_json::json;

use super::replay::open_findings;
use crate::output::{Exit, counted, emit, say};

const STATUSES: [(Status, &str); 4] = [
    (Status::Open, "open"),
    (Status::Filed, "filed"),
    (Status::SetAside, "set aside"),
    (Status::Fixed, "fixed"),
];

/// Summarise a folder of findings: what is new, filed, set aside or fixed
#[derive(clap::Args)]
#[command(after_help = "\
`laneproof replay DIR` marks the findings that pass as fixed, and `send` marks one as filed.

Examples:
  laneproof report findings --since 1day
  laneproof report findings --set-aside 0123456789abcdef --because 'known upstream'
  laneproof report findings --fingerprints >> known-findings.txt")]
pub(crate) struct Report {
    /// Folders of findings
    #[arg(default_value = "findings", value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Only what was found or fixed since this date in UTC (2026-03-31), or this long ago (12h)
    #[arg(long, value_name = "DATE", value_parser = moment)]
    since: Option<SystemTime>,
    /// Set the finding with this fingerprint or folder name aside
    #[arg(long, value_name = "FINDING")]
    set_aside: Option<String>,
    /// Why it is set aside
    #[arg(long, value_name = "TEXT", requires = "set_aside", default_value = "no reason given")]
    because: String,
    /// Take back a --set-aside
    #[arg(long, value_name = "FINDING", conflicts_with = "set_aside")]
    reopen: Option<String>,
    /// Print a list for --known
    #[arg(long)]
    fingerprints: bool,
}

fn moment(text: &str) -> Result<SystemTime, String> {
    let ago =
        humantime::parse_duration(text).ok().and_then(|ago| SystemTime::now().checked_sub(ago));
    let dates = [text.to_owned(), format!("{text} 00:00:00"), format!("{text}:00")];
    let date = dates.iter().find_map(|date| humantime::parse_rfc3339_weak(date).ok());
    date.or(ago).ok_or("expected a date such as 2026-03-31, or a time ago such as 12h".into())
}

impl Report {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let mut findings = open_findings(&self.folders)?;
        if let Some(name) = self.set_aside.as_ref().or(self.reopen.as_ref()) {
            let is_named = |it: &&mut Stored| {
                it.finding.record.fingerprint == *name || it.folder.ends_with(name)
            };
            let Some(stored) = findings.iter_mut().find(is_named) else {
                bail!("there is no finding {name}")
            };
            stored.update(|record| {
                record.set_aside = self.set_aside.as_ref().map(|_| self.because.clone())
            })?;
        }
        let all = findings.len();
        findings
            .retain(|it| Some(it.finding.record.found).max(it.finding.record.fixed) >= self.since);
        findings.sort_by_key(|it| {
            (it.finding.record.status(), std::cmp::Reverse(it.finding.record.found))
        });

        for stored in &findings {
            let record = &stored.finding.record;
            if self.fingerprints {
                say(format_args!("{} # {}", record.fingerprint, record.title.replace('\n', " ")));
            } else if json {
                let mut row = json!(record);
                (row["finding"], row["status"]) =
                    (json!(stored.folder.to_string_lossy()), json!(record.status()));
                emit(&row);
            } else {
                say(entry(stored));
            }
        }
        let count =
            |status| findings.iter().filter(|it| it.finding.record.status() == status).count();
        if json {
            let mut summary = json!({ "findings": findings.len() });
            STATUSES
                .iter()
                .for_each(|(status, name)| summary[name.replace(' ', "_")] = count(*status).into());
            emit(&json!({ "summary": summary }));
        } else if !self.fingerprints {
            let counts =
                STATUSES.map(|(status, name)| format!("{} {name}", count(status))).join(", ");
            let older = self
                .since
                .map(|_| format!(" ({} older)", all - findings.len()))
                .unwrap_or_default();
            say(format_args!("{}{older}: {counts}", counted(findings.len(), "finding")));
        }
        Ok(Exit::Clean)
    }
}

fn entry(stored: &Stored) -> String {
    let record = &stored.finding.record;
    let date = |time| humantime::format_rfc3339_seconds(time).to_string();
    let status =
        STATUSES.iter().find(|(status, _)| *status == record.status()).map_or("", |it| it.1);
    let notes = [
        Some(format!("found {}", date(record.found))),
        Some(counted(record.hits, "hit")),
        record.baseline.map(|change| format!("{} against its baseline", change.name())),
        record.fixed.map(|time| format!("passed {}", date(time))),
        record.issue.clone(),
        record.set_aside.clone(),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten()).join(", ");
    format!("{status:<9} {}\n{:9} {}\n{:9} {notes}", record.title, "", stored.folder.display(), "")
}
