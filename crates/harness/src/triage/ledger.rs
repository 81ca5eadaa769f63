//! The findings of one run, shared by its workers, and the folder that keeps them.

use std::collections::HashMap;
use std::path::PathBuf;

use laneproof_cases::may_contain;
use laneproof_ir::Function;

use super::Cause;
use crate::finding::sweep_drafts;
use crate::{Change, Error, Failure, Finding, Kind, Known, Stored};

/// The most reduced functions by which the later hits of one finding are recognised.
const MOST_PATTERNS: usize = 16;

/// What becomes of failures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TriageOptions {
    /// The folder of findings. It is made when the first one is stored.
    pub out: PathBuf,
    /// Whether failing cases are reduced.
    pub reduce: bool,
    /// The findings that do not fail the run.
    pub known: Known,
}

impl TriageOptions {
    /// Reduces failures and stores them in `out`.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self { out: out.into(), reduce: true, known: Known::default() }
    }
}

/// A distinct finding that a run has hit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bucket {
    /// The finding.
    pub finding: Finding,
    /// Its folder, unless it could not be stored.
    pub folder: Option<PathBuf>,
    /// How it stands against this run's baseline.
    pub change: Option<Change>,
    /// Whether the list of known findings has it.
    pub known: bool,
    /// How many of this run's cases hit it.
    pub hits: u64,
}

impl Bucket {
    /// Whether it fails the run: it is neither known nor in the baseline.
    pub fn fails_run(&self) -> bool {
        !self.known && self.change.is_none_or(|change| change == Change::New)
    }
}

/// What is compared to tell whether two failures have one cause.
pub(crate) struct Likeness<'a> {
    pub(crate) scope: &'a str,
    pub(crate) failure: &'a Failure,
    pub(crate) function: Option<&'a Function>,
}

/// Where the finding comes from that a cause's first hit counts toward.
pub(crate) enum Filed {
    Before(Stored),
    Now(Finding),
}

struct Entry {
    bucket: Bucket,
    scope: String,
    kind: Kind,
    /// The evidence on its first hit, unless that is a rule or a crash's signature.
    cause: Option<Cause>,
    /// The reduced functions of its hits, if it has no better identity.
    patterns: Vec<Function>,
    /// The hits that its folder does not count yet.
    unsaved: u64,
}

pub(crate) struct Ledger {
    triage: TriageOptions,
    /// What other runs stored, by fingerprint.
    earlier: HashMap<String, Stored>,
    entries: Vec<Entry>,
    by_fingerprint: HashMap<(String, Option<Change>), usize>,
}

impl Ledger {
    /// Opens the folder, and names each damaged finding in it.
    pub(crate) fn open(triage: TriageOptions, damaged: &dyn Fn(Error)) -> Result<Self, Error> {
        let mut earlier = HashMap::new();
        if triage.out.exists() {
            sweep_drafts(&triage.out);
            for stored in Stored::open_all(&triage.out)? {
                match stored {
                    Ok(stored) => {
                        _ = earlier.insert(stored.finding.record.fingerprint.clone(), stored)
                    }
                    Err(error) => damaged(error),
                }
            }
        }
        Ok(Self { triage, earlier, entries: Vec::new(), by_fingerprint: HashMap::new() })
    }

    pub(crate) fn reduces(&self) -> bool {
        self.triage.reduce
    }

    pub(crate) fn knows(&self, fingerprint: &str) -> bool {
        self.triage.known.contains(fingerprint)
    }

    /// The entry of this run with this fingerprint.
    pub(crate) fn find(&self, fingerprint: &str, change: Option<Change>) -> Option<usize> {
        self.by_fingerprint.get(&(fingerprint.into(), change)).copied()
    }

    /// The entry whose reduced case is the largest that the function may contain.
    pub(crate) fn find_alike(&self, hit: &Likeness) -> Option<usize> {
        let function = hit.function.filter(|_| hit.failure.identity.is_none())?;
        let alike = self.entries.iter().enumerate().filter(|(_, entry)| {
            (entry.kind, entry.bucket.change) == (hit.failure.kind, hit.failure.change)
                && entry.scope == hit.scope
        });
        let patterns =
            alike.flat_map(|(index, entry)| entry.patterns.iter().map(move |it| (index, it)));
        let contained = patterns.filter(|(_, pattern)| may_contain(function, pattern));
        contained.max_by_key(|(_, pattern)| pattern.instructions().count()).map(|(index, _)| index)
    }

    /// The entry whose evidence is like this. It learns the hit's reduced function as a pattern.
    pub(crate) fn find_by_cause(&mut self, hit: &Likeness, cause: &Cause) -> Option<usize> {
        let index = self.entries.iter().position(|entry| {
            (entry.bucket.change, &*entry.scope) == (hit.failure.change, hit.scope)
                && entry.cause.as_ref().is_some_and(|it| it.is_same(cause))
        })?;
        let patterns = &mut self.entries[index].patterns;
        let is_new = |it: &&Function| {
            patterns.len() < MOST_PATTERNS && !patterns.iter().any(|old| may_contain(it, old))
        };
        patterns.extend(
            hit.function.filter(|it| hit.failure.identity.is_none() && is_new(it)).cloned(),
        );
        Some(index)
    }

    /// Counts the later hits of another crash toward this entry.
    pub(crate) fn add_signature(&mut self, index: usize, fingerprint: &str) {
        self.by_fingerprint.insert((fingerprint.into(), self.entries[index].bucket.change), index);
    }

    /// The entry that has reduced another hit to this very function.
    pub(crate) fn find_identical(&self, hit: &Likeness) -> Option<usize> {
        let function = hit.function?;
        self.entries.iter().position(|entry| {
            (entry.kind, entry.bucket.change, &*entry.scope)
                == (hit.failure.kind, hit.failure.change, hit.scope)
                && entry.patterns.iter().any(|it| {
                    (&it.nodes, &it.results, &it.blocks)
                        == (&function.nodes, &function.results, &function.blocks)
                })
        })
    }

    /// Whether this run has given a finding this fingerprint.
    pub(crate) fn has_given(&self, fingerprint: &str) -> bool {
        self.entries.iter().any(|it| it.bucket.finding.record.fingerprint == fingerprint)
    }

    /// The reduced cases of the hangs and the unnamed crashes that keep being hit.
    pub(crate) fn spoilers(&self) -> Vec<Function> {
        let frequent =
            self.entries.iter().filter(|it| !it.kind.is_miscompile() && it.bucket.hits > 3);
        frequent.flat_map(|entry| entry.patterns.clone()).collect()
    }

    /// The fingerprint under which a cause is stored. A new finding that looks like an old one is
    /// another bug, and needs a reproducer of its own.
    pub(crate) fn name_for(&self, cause: &str, change: Option<Change>) -> String {
        let Some(change) = change else { return cause.into() };
        let was_old = self
            .earlier
            .get(cause)
            .is_some_and(|it| it.finding.record.baseline == Some(Change::Old));
        let is_taken = was_old && change == Change::New
            || self.by_fingerprint.keys().any(|(other, _)| other == cause);
        if is_taken { super::digest(cause, change.name()) } else { cause.into() }
    }

    /// What another run stored under this fingerprint.
    pub(crate) fn earlier(&self, fingerprint: &str) -> Option<Stored> {
        self.earlier.get(fingerprint).cloned()
    }

    /// Counts a hit, and returns the finding's fingerprint.
    pub(crate) fn hit(&mut self, index: usize) -> String {
        let entry = &mut self.entries[index];
        entry.bucket.hits += 1;
        entry.unsaved += 1;
        entry.bucket.finding.record.fingerprint.clone()
    }

    /// Adds a finding with its first hit and stores it. It counts even if it cannot be stored. There
    /// is none if another run has taken its name since; that run's is then [`Self::earlier`].
    pub(crate) fn add(
        &mut self,
        (fingerprint, aliases): (&str, &[String]),
        filed: Filed,
        (hit, cause): (&Likeness, Option<Cause>),
    ) -> Option<(&Bucket, Result<(), Error>)> {
        let (finding, folder, unsaved) = match filed {
            Filed::Before(stored) => (stored.finding, Ok(stored.folder), 1),
            Filed::Now(mut finding) => {
                finding.record.hits = 1;
                match Stored::add(&self.triage.out, &finding) {
                    Ok((other, false)) => {
                        self.earlier.insert(finding.record.fingerprint, other);
                        return None;
                    }
                    stored => (finding, stored.map(|(stored, _)| stored.folder), 0),
                }
            }
        };
        let (folder, stored) = (folder.as_ref().ok().cloned(), folder.map(drop));
        // Whether a finding is known does not depend on what else its folder has held.
        let known =
            self.knows(&finding.record.fingerprint) || aliases.iter().any(|it| self.knows(it));
        let change = hit.failure.change;
        self.by_fingerprint.entry((fingerprint.into(), change)).or_insert(self.entries.len());
        self.entries.push(Entry {
            bucket: Bucket { finding, folder, change, known, hits: 1 },
            scope: hit.scope.into(),
            kind: hit.failure.kind,
            cause,
            patterns: hit
                .function
                .filter(|_| hit.failure.identity.is_none())
                .cloned()
                .into_iter()
                .collect(),
            unsaved,
        });
        Some((&self.entries[self.entries.len() - 1].bucket, stored))
    }

    /// Writes the hits since the last call to the findings' folders. Those that cannot be written
    /// are kept for the next.
    pub(crate) fn save_hits(&mut self) -> Result<(), Error> {
        let mut result = Ok(());
        for entry in self.entries.iter_mut().filter(|entry| entry.unsaved > 0) {
            let Some(folder) = &entry.bucket.folder else { continue };
            let (hits, change) = (entry.unsaved, entry.bucket.change);
            let saved = Stored::open(folder).and_then(|mut stored| {
                stored.update(|record| {
                    (record.hits, record.baseline) = (record.hits.saturating_add(hits), change);
                    if change != Some(Change::Fixed) {
                        record.fixed = None;
                    }
                })
            });
            result = result.and(saved.map(|()| entry.unsaved = 0));
        }
        result
    }

    pub(crate) fn buckets(&self) -> Vec<Bucket> {
        self.entries.iter().map(|entry| entry.bucket.clone()).collect()
    }
}
