//! One page of findings that needs nothing but itself.
//!
//! Findings enter it as JSON alone, and its script makes text nodes of them, so that no name or
//! compiler output can become markup.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::UNIX_EPOCH;

use laneproof_harness::{Drawing, Rank, Stored, pass_of, target_of};
use serde_json::{Value, json};

use crate::summary::status_name;

const FRAME: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 5] = [
    include_str!("elements.js"),
    include_str!("drawing.js"),
    include_str!("plot.js"),
    include_str!("detail.js"),
    include_str!("list.js"),
];

/// Writes the page, with the findings in the order given.
pub(crate) fn write(path: &Path, findings: &[(Rank, Stored)]) -> io::Result<()> {
    let mut page = BufWriter::new(File::create(path)?);
    page.write_all(FRAME.replace("/* style */", STYLE).as_bytes())?;
    data(&mut page, "index", [findings.iter().map(row).collect()])?;
    writeln!(page, "<script>\n'use strict';\n{}</script>", SCRIPTS.concat())?;
    // The list shows before these are read, and each is parsed only when its finding is opened.
    data(&mut page, "details", findings.iter().map(|(_, stored)| detail(stored)))?;
    page.flush()
}

fn detail(Stored { folder, finding, .. }: &Stored) -> Value {
    json!({
        "report": finding.report,
        "drawing": Drawing::of(finding),
        "folder": folder.to_string_lossy(),
        "origin": finding.record.origin,
        "issue": finding.record.issue,
        "set_aside": finding.record.set_aside,
    })
}

fn row((rank, Stored { finding, .. }): &(Rank, Stored)) -> Value {
    let record = &finding.record;
    // Without a triple a compiler's code is for the machine that it ran on, and opt's for none.
    let unnamed = match record.subject.as_str() {
        "llc" | "gcc" | "clang" | "rustc" => "host",
        "opt" => "no target",
        subject => subject,
    };
    json!({
        "title": record.title,
        "fingerprint": record.fingerprint,
        "tier": rank.tier.heading(),
        "target": target_of(finding).unwrap_or(unnamed),
        "pass": pass_of(finding),
        "kind": record.verdict.name(),
        "state": status_name(record.status()),
        "baseline": record.baseline,
        "hits": record.hits,
        "found": record.found.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs(),
    })
}

/// Writes a line of JSON for each value. They share an element, since a browser pauses at each.
fn data(
    page: &mut impl Write,
    id: &str,
    values: impl IntoIterator<Item = Value>,
) -> io::Result<()> {
    write!(page, r#"<script type="application/jsonl" id="{id}">"#)?;
    for value in values {
        // Only these can end a script or start a comment in one.
        writeln!(
            page,
            "{}",
            value.to_string().replace("</", r"\u003c/").replace("<!", r"\u003c!")
        )?;
    }
    writeln!(page, "</script>")
}
