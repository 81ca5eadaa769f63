//! The list of findings that do not fail a run.

use std::collections::HashSet;
use std::path::Path;

use crate::Error;

/// Fingerprints, read from a file with one on each line. `#` starts a comment.
#[derive(Clone, Debug, Default)]
pub struct Known(HashSet<String>);

impl Known {
    /// Reads the list. A finding's folder name may stand for its fingerprint.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = crate::text::read(path)?;
        let mut known = HashSet::new();
        for (number, line) in (1..).zip(text.lines()) {
            let entry = line.split('#').next().unwrap_or_default().split_whitespace().next();
            let Some(entry) = entry else { continue };
            let fingerprint = entry.trim_end_matches('/').rsplit('-').next().unwrap_or(entry);
            if fingerprint.len() != 16 || !fingerprint.bytes().all(|it| it.is_ascii_hexdigit()) {
                let cause =
                    format!("line {number}: {entry:?} is not a fingerprint of 16 hex digits");
                return Err(Error::at(path)(cause));
            }
            known.insert(fingerprint.to_ascii_lowercase());
        }
        Ok(Self(known))
    }

    /// Whether the list has this fingerprint.
    pub fn contains(&self, fingerprint: &str) -> bool {
        self.0.contains(fingerprint)
    }
}
