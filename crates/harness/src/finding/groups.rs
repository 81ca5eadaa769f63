//! Which findings look alike. That is a guess, so it folds lists and decides nothing else.

use std::collections::BTreeSet;

use laneproof_cases::{Footprint, has_unused_parameter};
use laneproof_oracle::Mismatch;
use serde::{Deserialize, Serialize};

use super::{Finding, format1, pass_of};
use crate::subject::Explanation;
use crate::{Failure, Kind};

/// What was found out about a failure, beyond its case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Clues {
    /// What the bug is in, such as llc for one architecture.
    scope: String,
    /// A crash's signature, or the rule at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    /// The options of GCC that make it go away.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cures: Vec<String>,
    /// The other releases that could be asked, from the last good one on, and whether each fails too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    releases: Vec<(String, bool)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regression: Option<Regression>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symptom: Option<Symptom>,
    /// The flags for the fewest features of the CPU with which it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<String>,
}

/// A failure that came in with some release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Regression {
    pub(crate) last_good: String,
    /// Whether the first bad release is earlier than the one under test.
    pub(crate) is_old: bool,
    /// The instructions of llc's wrong code that came in with it.
    pub(crate) instructions: BTreeSet<String>,
}

/// A way of being wrong that says more than the operations do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Symptom {
    /// A NaN of this type has become another. Such a fault is in how that type is carried.
    ChangedNan(String),
    FlippedZero,
    NanForNumber,
    /// This undefined behaviour is new. A pass that speculates brings the same to any operation.
    Misuse(String),
}

impl Clues {
    pub(crate) fn of(scope: &str, failure: &Failure, explanation: &Explanation) -> Self {
        // What fails before the last good release is another fault.
        let last_good = explanation.regression.as_ref().map(|it| &it.last_good);
        let releases = explanation.releases.iter();
        let releases = releases.skip_while(|it| last_good.is_some_and(|good| it.program != *good));
        let of_lane = |it: &Mismatch| match () {
            () if it.changes_nan() => Some(Symptom::ChangedNan(it.element.to_string())),
            () if it.flips_zero() => Some(Symptom::FlippedZero),
            () => it.makes_nan().then_some(Symptom::NanForNumber),
        };
        let misuse = failure.misuse.map(|it| Symptom::Misuse(it.into()));
        Self {
            scope: scope.into(),
            cause: failure.cause().cloned(),
            cures: explanation.cures.clone(),
            releases: releases.filter_map(|it| Some((it.program.clone(), it.fails?))).collect(),
            regression: explanation.regression.clone(),
            symptom: failure.mismatch.as_ref().and_then(of_lane).or(misuse),
            features: explanation.fewest_features.clone(),
        }
    }
}

/// For each finding, the position of the first that it looks like, which may be itself. Findings
/// whose `shelves` differ are kept apart.
pub fn group_leaders<'a, Shelf: PartialEq>(
    findings: impl IntoIterator<Item = (&'a Finding, Shelf)>,
) -> Vec<usize> {
    let mut leaders = Vec::<(usize, Look, Shelf)>::new();
    let leader = |(position, (finding, shelf))| {
        let look = Look::of(finding);
        let alike = leaders.iter().find(|(_, other, its)| *its == shelf && look.is_like(other));
        alike.map(|(leader, ..)| *leader).unwrap_or_else(|| {
            leaders.push((position, look, shelf));
            position
        })
    };
    findings.into_iter().enumerate().map(leader).collect()
}

/// All that is compared of one finding.
struct Look<'a> {
    finding: &'a Finding,
    clues: Clues,
    /// A compiler's pass or phase that is at fault.
    pass: Option<&'a str>,
    footprint: Option<Footprint>,
    /// Whether it is a crash or a hang that needs a parameter which the function never uses.
    is_in_passing: bool,
}

impl<'a> Look<'a> {
    fn of(finding: &'a Finding) -> Self {
        let record = &finding.record;
        let unstated = || {
            let (scope, cause) = (format1::scope(finding), format1::signature(finding));
            Clues { scope, cause, ..Clues::default() }
        };
        let case = finding.case().ok();
        let function = case.as_ref().and_then(|it| it.case().body().ok());
        Self {
            finding,
            clues: record.clues.clone().unwrap_or_else(unstated),
            pass: pass_of(finding).filter(|_| record.compiler.is_some()),
            footprint: function.map(Footprint::of),
            is_in_passing: !record.verdict.is_miscompile()
                && function.is_some_and(has_unused_parameter),
        }
    }

    /// Whether nothing tells it from `other`, and something joins them.
    fn is_like(&self, other: &Self) -> bool {
        let ([ours, theirs], records) =
            ([&self.clues, &other.clues], [&self.finding.record, &other.finding.record]);
        let kinds = records.map(|it| it.verdict);
        if ours.scope != theirs.scope {
            return false;
        } else if records[0].fingerprint == records[1].fingerprint {
            return true;
        } else if self.is_in_passing || other.is_in_passing {
            // An argument that is fetched wrongly crashes whichever later phase meets it first.
            return self.is_in_passing == other.is_in_passing;
        } else if ours.cause.is_some() || theirs.cause.is_some() {
            return ours.cause == theirs.cause;
        }
        // A fault that takes a lane from the wrong place may find poison there, or leave its buffer.
        let is_same_kind = kinds[0] == kinds[1]
            || kinds.iter().all(|it| it.is_miscompile()) && self.pass.is_some();
        if !is_same_kind || self.pass != other.pass || ours.contradicts(theirs) {
            return false;
        } else if kinds[0] == Kind::Hang && self.pass.is_some() {
            // One endless loop is entered from many shapes.
            return (&records[0].evidence, &ours.features)
                == (&records[1].evidence, &theirs.features);
        }
        let footprints = self.footprint.as_ref().zip(other.footprint.as_ref());
        // Any operation can bring poison to a reduction that mishandles it.
        let both_poison = kinds == [Kind::MorePoison; 2];
        let is_telling = matches!(ours.symptom, Some(Symptom::ChangedNan(_) | Symptom::Misuse(_)));
        is_telling && ours.symptom == theirs.symptom
            || footprints.is_some_and(|(a, b)| a.is_akin(b) || both_poison && a.reduces_like(b))
            || ours.regression.as_ref().zip(theirs.regression.as_ref()).is_some_and(|(a, b)| {
                let shared = a.instructions.intersection(&b.instructions).count();
                // A new release has many young faults, but few outlive a release in the same odd corner.
                shared > 0 && 2 * shared >= a.instructions.union(&b.instructions).count()
                    || a.is_old && footprints.is_some_and(|(a, b)| a.is_odd_like(b))
            })
    }
}

impl Clues {
    fn contradicts(&self, other: &Self) -> bool {
        use Symptom::{FlippedZero, NanForNumber};
        let differs =
            |(name, fails): &(String, bool)| other.releases.contains(&(name.clone(), !fails));
        let shares_cure = self.cures.iter().any(|it| other.cures.contains(it));
        self.releases.iter().any(differs)
            || !shares_cure && !self.cures.is_empty() && !other.cures.is_empty()
            // One fold seldom forgets both.
            || matches!(
                (&self.symptom, &other.symptom),
                (Some(FlippedZero), Some(NanForNumber)) | (Some(NanForNumber), Some(FlippedZero))
            )
    }
}
