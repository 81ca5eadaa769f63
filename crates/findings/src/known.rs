//! The findings that do not fail a run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::failure::is_catch_all;
use crate::{CaseSet, FileError, Finding, Fingerprint, Status, Stored};

/// What ends the comment of a line, before the neighbours that passed.
const PASSED: &str = "# passed:";
/// The same for a crash's signature, which has none.
const SIGNATURE: &str = "# by signature";

/// Known findings, from lists of fingerprints and from folders of findings.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// Each with the neighbours of its case that passed when it was found.
    listed: HashMap<Fingerprint, CaseSet>,
    /// The entries of earlier releases that nothing has explained yet.
    outdated: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    fingerprint: Fingerprint,
    list: PathBuf,
    line: usize,
}

impl Known {
    /// Reads lists and folders. A list has one fingerprint or folder name a line, and `#` starts a
    /// comment. A folder's findings count unless they are fixed; a damaged one goes to `damaged`.
    pub fn read(paths: &[PathBuf], damaged: &dyn Fn(FileError)) -> Result<Self, FileError> {
        let (mut known, mut findings) = (Self::default(), Vec::new());
        for path in paths {
            match path.is_dir() {
                true => findings.extend(Stored::open_all(path)?),
                false => known.read_list(path)?,
            }
        }
        for Stored { finding, .. } in findings.into_iter().filter_map(|it| it.map_err(damaged).ok())
        {
            if finding.record.status() != Status::Fixed {
                known.listed.entry(finding.record.fingerprint).or_default();
            }
            known.explain(&finding);
        }
        Ok(known)
    }

    fn read_list(&mut self, path: &Path) -> Result<(), FileError> {
        for (line, text) in (1..).zip(crate::files::read(path)?.lines()) {
            let (entry, comment) = text.split_at(text.find('#').unwrap_or(text.len()));
            let Some(entry) = entry.split_whitespace().next() else { continue };
            let malformed = |cause| FileError::at(path)(format!("line {line}: {cause}"));
            let parts = entry.trim_end_matches('/').rsplit('-');
            let named = parts.filter_map(|part| part.parse().ok()).next();
            let fingerprint: Fingerprint =
                named.map_or_else(|| entry.parse(), Ok).map_err(malformed)?;
            let passed = comment.rsplit_once(PASSED).map_or("", |(_, list)| list).to_owned();
            let passed = CaseSet::try_from(passed).map_err(malformed)?;
            self.listed.entry(fingerprint).or_default().merge(&passed);
            // An earlier release's list tells a crash by its title or its folder's name.
            let is_crash = [SIGNATURE, ": crash in ", "-crash-"].iter().any(|it| text.contains(it));
            if !fingerprint.is_of_case() && (!is_crash || is_catch_all(text)) {
                self.outdated.push(Entry { fingerprint, list: path.into(), line });
            }
        }
        Ok(())
    }

    /// Learns what an entry stands for, if it names this finding.
    pub fn explain(&mut self, finding: &Finding) {
        let names = Vec::from_iter(finding.record.fingerprints());
        if names.iter().any(|name| self.contains(*name)) {
            self.outdated.retain(|entry| !names.contains(&entry.fingerprint));
            for identity in finding.identities() {
                self.listed.entry(identity).or_default().merge(&finding.record.passed);
            }
        }
    }

    /// Whether it has this fingerprint.
    pub fn contains(&self, fingerprint: Fingerprint) -> bool {
        self.listed.contains_key(&fingerprint)
    }

    /// The neighbours of its case that passed when it was found.
    pub fn passed(&self, fingerprint: Fingerprint) -> Option<&CaseSet> {
        self.listed.get(&fingerprint)
    }

    /// A warning for each entry of an earlier release whose finding is not at hand.
    pub fn outdated(&self) -> impl Iterator<Item = (Fingerprint, FileError)> {
        self.outdated.iter().map(|Entry { fingerprint, list, line }| {
            let cause = format!(
                "line {line}: {fingerprint} is an earlier release's and its finding is not at hand, so \
                 it excuses only a crash that names its cause. To upgrade, give --known the folder of \
                 findings too, or write the list anew with `laneproof report FOLDER --fingerprints`"
            );
            (*fingerprint, FileError::at(list)(cause))
        })
    }

    /// The lines of a list that stand for a finding.
    pub fn lines_for(finding: &Finding) -> Vec<String> {
        let record = &finding.record;
        let title = record.title.replace(['\n', '\r'], " ").replace(PASSED, "");
        let line = |identity: Fingerprint| match identity.is_of_case() {
            _ if !record.passed.is_empty() => {
                format!("{identity} # {title} {PASSED} {}", String::from(record.passed.clone()))
            }
            true => format!("{identity} # {title}"),
            false => format!("{identity} # {title} {SIGNATURE}"),
        };
        finding.identities().into_iter().map(line).collect()
    }
}
