use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use laneproof_findings::{Known, Rank, Status, Stored, grouped, page};
use serde_json::json;

use super::replay::open_findings;
use crate::markdown::{self, Markdown};
use crate::output::{Exit, counted, emit, say};

/// List a folder of findings, the worst first: what is open, filed, set aside or fixed
#[derive(clap::Args)]
#[command(after_help = "\
`laneproof replay DIR` marks the findings that pass as fixed, and `send` marks one as filed.

Examples:
  laneproof report findings --since 1day
  laneproof report findings --html findings.html
  laneproof report findings --set-aside 0123456789abcdef --because 'known upstream'
  laneproof report findings --fingerprints > known-findings.txt")]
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
    /// Print a list for --known, without the findings that are fixed
    #[arg(long)]
    fingerprints: bool,
    /// Write the list as one page, which works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    markdown: Markdown,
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
                it.finding.record.fingerprint.to_string() == *name || it.folder.ends_with(name)
            };
            // The folders of several shards can each hold a copy.
            let named = Vec::from_iter(findings.iter_mut().filter(is_named));
            ensure!(!named.is_empty(), "there is no finding {name}");
            for stored in named {
                stored.update(|record| {
                    record.set_aside = self.set_aside.as_ref().map(|_| self.because.clone())
                })?;
            }
        }
        let all = findings.len();
        findings
            .retain(|it| Some(it.finding.record.found).max(it.finding.record.fixed) >= self.since);
        let mut findings =
            Vec::from_iter(findings.into_iter().map(|it| (Rank::of(&it.finding), it)));
        findings.sort_by_key(|(rank, it)| (it.finding.record.status(), *rank));
        let groups = grouped(&findings, |(_, it)| (&it.finding, it.finding.record.status()));
        if let Some(path) = &self.html {
            page::write(path, &groups)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        self.list(&groups, json);

        let count =
            |status| findings.iter().filter(|(_, it)| it.finding.record.status() == status).count();
        let counts = Status::ALL.map(|it| format!("{} {}", count(it), it.name())).join(", ");
        let older = self.since.map(|_| format!(" ({} older)", all - findings.len()));
        let folded = (groups.len() < findings.len())
            .then(|| format!("; {}", counted(groups.len(), "group")));
        let totals = format!(
            "{}{}: {counts}{}",
            counted(findings.len(), "finding"),
            older.unwrap_or_default(),
            folded.unwrap_or_default()
        );
        if json {
            let mut summary = json!({ "findings": findings.len(), "groups": groups.len() });
            for status in Status::ALL {
                summary[status.name().replace(' ', "_")] = count(status).into();
            }
            emit(&json!({ "summary": summary }));
        } else if !self.fingerprints {
            say(&totals);
        }
        self.markdown.append(|| {
            let leaders = groups.iter().map(|group| (&group[0].1.finding, group.len() - 1));
            let open = Vec::from_iter(leaders.filter(|(it, _)| it.record.status() == Status::Open));
            let noted =
                open.into_iter().map(|(it, others)| (it, counted(it.record.hits, "hit"), others));
            let open = markdown::findings(noted);
            format!("### Laneproof's findings\n\n{totals}\n{open}")
        })?;
        Ok(Exit::Clean)
    }

    fn list(&self, groups: &[Vec<&(Rank, Stored)>], json: bool) {
        let mut last = None;
        for group in groups {
            let (Rank { tier, .. }, leader) = group[0];
            if self.fingerprints {
                let live =
                    group.iter().filter(|(_, it)| it.finding.record.status() != Status::Fixed);
                live.flat_map(|(_, it)| Known::lines_for(&it.finding)).for_each(say);
            } else if json {
                for (rank, Stored { folder, finding, .. }) in group {
                    let mut row = json!(finding.record);
                    (row["finding"], row["status"]) =
                        (json!(folder.to_string_lossy()), json!(finding.record.status()));
                    row["tier"] = rank.tier.name().into();
                    if group.len() > 1 {
                        row["group"] = json!(leader.finding.record.fingerprint);
                    }
                    emit(&row);
                }
            } else if self.html.is_none() {
                if last.replace(tier) != Some(tier) {
                    say(format_args!("{}:", tier.heading()));
                }
                say(entry(leader));
                group[1..].iter().for_each(|(_, it)| {
                    say(format_args!("{:9} like it: {}", "", it.folder.display()))
                });
            }
        }
    }
}

fn entry(stored: &Stored) -> String {
    let record = &stored.finding.record;
    let date = |time| humantime::format_rfc3339_seconds(time).to_string();
    let status = record.status().name();
    let notes = [
        Some(format!("found {}", date(record.found))),
        Some(counted(record.hits, "hit")),
        record.baseline.map(|change| format!("{} against its baseline", change.name())),
        record.erratic.then(|| "erratic".into()),
        record.fixed.map(|time| format!("passed {}", date(time))),
        record.issue.clone(),
        record.set_aside.clone(),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten()).join(", ");
    format!("{status:<9} {}\n{:9} {}\n{:9} {notes}", record.title, "", stored.folder.display(), "")
}
