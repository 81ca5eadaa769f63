//! The verdict on each function, for `check` and `verify`.

use laneproof_harness::{Failure, Row, Verdict};
use laneproof_ir::Lane;
use serde::Serialize;
use serde_json::{Value, json};

use crate::output::{counted, emit, indented, say};

/// Without `--verbose`, only this many functions that nothing judged are named.
const MOST_NAMED: usize = 20;

#[derive(Serialize)]
struct JsonRow<'a> {
    file: &'a str,
    function: &'a str,
    subject: &'a str,
    verdict: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    run_line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint: Option<&'a str>,
    #[serde(flatten)]
    failure: Option<Value>,
}

/// Prints rows, and counts the functions that some subject judged.
#[derive(Default)]
pub(crate) struct Rows {
    json: bool,
    verbose: bool,
    /// The subjects that each function goes through, and so the rows that it has.
    subjects: usize,
    rows: usize,
    pub(crate) judged: usize,
    /// While no row of the current function was judged: the line that says why.
    unjudged: Option<String>,
    named: usize,
}

impl Rows {
    pub(crate) fn new(json: bool, verbose: bool, subjects: usize) -> Self {
        Self { json, verbose, subjects, ..Self::default() }
    }

    pub(crate) fn functions(&self) -> usize {
        self.rows / self.subjects
    }

    pub(crate) fn add(&mut self, row: Row) {
        let Row { file, line, run_line, function, subject, verdict, fingerprint } = row;
        let reason =
            if let Verdict::Unsupported(reason) = verdict { Some(reason.as_str()) } else { None };
        let note = if let Verdict::PartlyTested(gap) = verdict { Some(gap.as_str()) } else { None };
        let heading = || {
            let change = verdict.failure().and_then(|failure| failure.change);
            let detail = reason.or(note).or(change.map(|change| change.name()));
            let detail = detail.map(|detail| format!(" ({detail})")).unwrap_or_default();
            let under = run_line.map(|it| format!(" of line {it}")).unwrap_or_default();
            format!("{file}:{line}: @{function}: {subject}{under}: {}{detail}", verdict.name())
        };
        if self.json {
            let (failure, verdict) = (verdict.failure().map(details), verdict.name());
            emit(&JsonRow {
                file,
                function,
                subject,
                verdict,
                line,
                run_line,
                reason,
                note,
                fingerprint,
                failure,
            });
        } else if let Some(failure) = verdict.failure() {
            say(format_args!("{}\n{}", heading(), indented(&failure.evidence)));
        } else if self.verbose {
            say(heading());
        }

        let is_first = self.rows.is_multiple_of(self.subjects);
        self.rows += 1;
        if reason.is_none() {
            self.judged += usize::from(is_first || self.unjudged.is_some());
            self.unjudged = None;
        } else if is_first {
            self.unjudged = Some(heading());
        }
        if self.rows.is_multiple_of(self.subjects)
            && let Some(why) = self.unjudged.take().filter(|_| !self.json && !self.verbose)
        {
            self.named += 1;
            if self.named <= MOST_NAMED {
                say(why);
            }
        }
    }

    pub(crate) fn finish(&self) {
        if let more @ 1.. = self.named.saturating_sub(MOST_NAMED) {
            say(format_args!(
                "{} not judged; --verbose names them",
                counted(more, "more function")
            ));
        }
        if !self.json {
            let judged = indicatif::HumanCount(self.judged as u64);
            say(format_args!("judged {judged} of {}", counted(self.functions(), "function")));
        }
    }
}

fn details(failure: &Failure) -> Value {
    let lane = |lane: &Lane| match lane {
        Lane::Bits(bits) => bits.to_string(),
        Lane::Undef => "undef".into(),
        Lane::Poison => "poison".into(),
    };
    let lanes = |lanes: &Vec<Lane>| Vec::from_iter(lanes.iter().map(lane));
    let mut details = json!({ "evidence": failure.evidence });
    if let Some(change) = failure.change {
        details["baseline"] = change.name().into();
    }
    if !failure.arguments.is_empty() {
        details["input"] = failure.arguments.iter().map(lanes).collect();
    }
    if let Some(mismatch) = &failure.mismatch {
        details["lane"] = mismatch.lane.into();
        details["expected"] = lanes(&mismatch.expected).into();
        details["actual"] = lanes(&mismatch.actual).into();
    }
    details
}
