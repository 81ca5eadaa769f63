//! The verdict on each function, for `check` and `verify`.

use laneproof_harness::{Failure, Fingerprint, Reasons, Row, Verdict};
use laneproof_ir::Lane;
use serde::Serialize;
use serde_json::{Value, json};

use crate::judged::{Share, Unit};
use crate::output::{counted, emit, indented, say};

/// Without `--verbose`, only this many functions that nothing judged are named.
const MOST_NAMED: u64 = 20;
/// How the reason starts for a function that only one of `verify`'s files has.
pub(crate) const UNPAIRED: &str = "it has no counterpart";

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
    fingerprint: Option<Fingerprint>,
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
    /// The functions so far, less the helpers, and how many of them were judged.
    functions: u64,
    judged: u64,
    /// While no row of the current function was judged: the first one's reason and line.
    unjudged: Option<(String, String)>,
    reasons: Reasons,
}

impl Rows {
    pub(crate) fn new(json: bool, verbose: bool, subjects: usize) -> Self {
        Self { json, verbose, subjects, ..Self::default() }
    }

    /// `compiled` of the functions that were not judged were checked for crashes and hangs.
    pub(crate) fn share(&self, compiled: u64) -> Share {
        let (judged, all, reasons) = (self.judged, self.functions, self.reasons.clone());
        Share { unit: Unit::Function, judged, all, compiled, reasons }
    }

    pub(crate) fn add(&mut self, row: Row) {
        let Row { file, line, run_line, function, subject, verdict, fingerprint, is_helper } = row;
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
        match reason {
            None => self.unjudged = None,
            Some(reason) if is_first => self.unjudged = Some((reason.into(), heading())),
            Some(_) => {}
        }
        if !self.rows.is_multiple_of(self.subjects) || is_helper {
            return;
        }
        self.functions += 1;
        let Some((reason, why)) = self.unjudged.take() else { return self.judged += 1 };
        // Missing functions are counted together, whatever their names.
        self.reasons.add(if reason.starts_with(UNPAIRED) { UNPAIRED } else { &reason }, 1);
        if !self.json && !self.verbose && self.functions - self.judged <= MOST_NAMED {
            say(why);
        }
    }

    /// `skipped` more functions were not put through any subject.
    pub(crate) fn finish(&mut self, skipped: u64) {
        let more = (self.functions - self.judged).saturating_sub(MOST_NAMED);
        self.functions += skipped;
        if skipped > 0 {
            self.reasons.add("its RUN line was skipped", skipped);
        }
        if !self.json {
            if more > 0 && !self.verbose {
                say(format_args!(
                    "{} not judged; --verbose names them",
                    counted(more, "more function")
                ));
            }
            let judged = indicatif::HumanCount(self.judged);
            say(format_args!("judged {judged} of {}", counted(self.functions, "function")));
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
