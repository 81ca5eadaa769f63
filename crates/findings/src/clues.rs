//! What findings are grouped by.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// What was found out about a failure, beyond its case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clues {
    /// What the bug is in, such as llc for one architecture.
    pub(crate) scope: String,
    /// A crash's signature, or the rule at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cause: Option<String>,
    /// Whether that is a breach of IEEE 754.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_ieee_breach: bool,
    /// The options of GCC that make it go away.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) cures: Vec<String>,
    /// The other releases that could be asked, from the last good one on, and whether each fails too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) releases: Vec<(String, bool)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) regression: Option<Regression>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) symptom: Option<Symptom>,
    /// The flags for the fewest features of the CPU with which it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) features: Option<String>,
    /// The suspects, from the likeliest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) suspects: Vec<Trace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) step: Option<Rewrite>,
}

/// What the single step does: the operations or instructions of which it leaves fewer, and more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rewrite {
    pub(crate) removed: BTreeSet<String>,
    pub(crate) added: BTreeSet<String>,
}

/// The part of one function of a compiler that tells a finding's failing neighbours from its passing ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub(crate) function: String,
    /// How well its best block tells them, by Ochiai's measure, in percent.
    pub(crate) score: u8,
    /// Its blocks, by how far into its code they lie. That holds for one build.
    pub(crate) blocks: Vec<u32>,
}

/// A failure that came in with some release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    /// The last release without it, by its name on `PATH`.
    pub last_good: String,
    /// Whether the first bad release is earlier than the one under test.
    pub is_old: bool,
    /// The instructions of llc's wrong code that came in with it.
    pub instructions: BTreeSet<String>,
}

/// A way of being wrong that says more than the operations do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Symptom {
    /// A NaN of this type has become another. Such a fault is in how that type is carried.
    ChangedNan(String),
    FlippedZero,
    NanForNumber,
    /// This undefined behaviour is new. A pass that speculates brings the same to any operation.
    Misuse(String),
}

impl Rewrite {
    /// Whether both put in mostly the same, or make the same of the same.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let shared = self.added.intersection(&other.added).count();
        shared > 1 && 2 * shared >= self.added.union(&other.added).count()
            || self == other && !self.added.is_empty() && !self.removed.is_empty()
    }
}

impl Clues {
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        let differs =
            |(name, fails): &(String, bool)| other.releases.contains(&(name.clone(), !fails));
        let shares_cure = self.cures.iter().any(|it| other.cures.contains(it));
        self.releases.iter().any(differs)
            || !shares_cure && !self.cures.is_empty() && !other.cures.is_empty()
            || self.has_other_symptom(other)
    }

    /// One fold seldom forgets both the sign of zero and NaNs.
    pub(crate) fn has_other_symptom(&self, other: &Self) -> bool {
        use Symptom::{FlippedZero, NanForNumber};
        matches!(
            (&self.symptom, &other.symptom),
            (Some(FlippedZero), Some(NanForNumber)) | (Some(NanForNumber), Some(FlippedZero))
        )
    }
}
