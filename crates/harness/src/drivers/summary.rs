//! What a run comes to.

use crate::{Reach, Sighting, Verdict};

/// How many cases got each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Those that hold for every input.
    pub proved: u64,
    /// Those that held for the inputs tried.
    pub tested: u64,
    /// Those that were not judged.
    pub unsupported: u64,
    /// Those that hit a finding.
    pub failed: u64,
}

impl Tally {
    /// Counts one case.
    pub fn add(&mut self, verdict: &Verdict) {
        *match verdict {
            Verdict::Proved => &mut self.proved,
            Verdict::Tested => &mut self.tested,
            Verdict::Unsupported(_) => &mut self.unsupported,
            Verdict::Failed(_) => &mut self.failed,
        } += 1;
    }

    /// All cases.
    pub fn cases(&self) -> u64 {
        self.proved + self.tested + self.unsupported + self.failed
    }
}

/// The outcome of a run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The verdicts.
    pub tally: Tally,
    /// The distinct findings, in the order of their first hits.
    pub findings: Vec<Sighting>,
    /// What was reached.
    pub reach: Reach,
    /// Generated cases that were left out, because they resemble a hang or a crash that was eating the time.
    pub avoided: u64,
}

impl Summary {
    pub(super) fn merge(&mut self, other: Self) {
        self.tally.proved += other.tally.proved;
        self.tally.tested += other.tally.tested;
        self.tally.unsupported += other.tally.unsupported;
        self.tally.failed += other.tally.failed;
        self.avoided += other.avoided;
        self.reach.merge(other.reach);
    }
}
