//! What a finding says of itself, whatever its format, and how a tracker knows it.

use std::borrow::Cow;

use laneproof_oracle::table::Table;

use crate::{Clues, Finding, Fingerprint, format1, markdown};

/// GitHub refuses an issue with more characters than these in its body or its title.
const MAX_ISSUE_BODY: usize = 65_536;
const MAX_ISSUE_TITLE: usize = 256;

impl Finding {
    fn is_of_format_1(&self) -> bool {
        self.record.format == 1
    }

    /// The fingerprints under which a run meets it. That is its own, unless it is of format 1.
    pub fn identities(&self) -> Vec<Fingerprint> {
        if self.is_of_format_1() {
            format1::identities(self)
        } else {
            vec![self.record.fingerprint]
        }
    }

    pub(crate) fn clues(&self) -> Cow<'_, Clues> {
        self.record.clues.as_ref().map_or_else(|| Cow::Owned(format1::clues(self)), Cow::Borrowed)
    }

    /// The pass or the rules at fault, where those are known.
    pub(crate) fn pass(&self) -> Option<&str> {
        self.record
            .pass
            .as_deref()
            .or_else(|| format1::pass(self).filter(|_| self.is_of_format_1()))
    }

    /// Its counterexample. Tracing the routes takes format 1 some time, so only `is_routed` has them.
    pub(crate) fn table(&self, is_routed: bool) -> Option<Cow<'_, Table>> {
        match self.is_of_format_1() {
            true => format1::table(self, is_routed).map(Cow::Owned),
            false => self.record.example.as_ref().map(Cow::Borrowed),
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
