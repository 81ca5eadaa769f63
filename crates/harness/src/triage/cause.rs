//! Whether two reduced failures have one cause, as far as the evidence tells.

use laneproof_cases::{Footprint, has_unused_parameter};
use laneproof_ir::Element;
use laneproof_oracle::Mismatch;

use crate::case::Case;
use crate::subject::{Explanation, Regression};
use crate::{Failure, Kind};

/// The evidence on one failure.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    kind: Kind,
    /// A compiler's pass or phase that is at fault.
    pass: Option<String>,
    /// The options of GCC that make it go away.
    cures: Vec<String>,
    /// For each other release that could be asked, from the last good one on, whether it fails too.
    releases: Vec<Option<bool>>,
    regression: Option<Regression>,
    footprint: Option<Footprint>,
    /// Whether it is a crash or a hang that needs a parameter which the function never uses.
    pub(crate) is_in_passing: bool,
    /// The type of a NaN that has become another. Such a fault is in how that type is carried.
    changed_nan: Option<Element>,
    /// Whether the wrong lane is only a zero's sign, and whether it is a NaN for a number. One
    /// fold seldom forgets both.
    flips_zero: bool,
    makes_nan: bool,
    /// The undefined behaviour that is new. A pass that speculates brings the same to any operation.
    misuse: Option<&'static str>,
    /// For a hang whose place is known: that, and the fewest flags that it needs.
    endless_loop: Option<(String, Option<String>)>,
}

impl Cause {
    pub(crate) fn of(case: Case, failure: &Failure, explanation: &Explanation) -> Self {
        let is_placed_hang = failure.kind == Kind::Hang && failure.place.is_some();
        // What fails before the last good release is another fault.
        let last_good = explanation.regression.as_ref().map_or(0, |it| it.last_good);
        let releases = explanation.releases.iter().enumerate();
        let mismatch = failure.mismatch.as_ref();
        Self {
            kind: failure.kind,
            pass: failure.place.clone().filter(|_| explanation.invocation.is_some()),
            cures: explanation.cures.clone(),
            releases: releases.map(|(at, it)| it.fails.filter(|_| at >= last_good)).collect(),
            regression: explanation.regression.clone(),
            is_in_passing: matches!(failure.kind, Kind::Crash | Kind::Hang)
                && case.body().is_ok_and(has_unused_parameter),
            footprint: case.body().ok().map(Footprint::of),
            changed_nan: mismatch.filter(|it| it.changes_nan()).map(|it| it.element),
            flips_zero: mismatch.is_some_and(Mismatch::flips_zero),
            makes_nan: mismatch.is_some_and(Mismatch::makes_nan),
            misuse: failure.misuse,
            endless_loop: is_placed_hang
                .then(|| (failure.evidence.clone(), explanation.fewest_features.clone())),
        }
    }

    /// Whether nothing tells it from `other`, and something joins them.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        // An argument that is fetched wrongly crashes whichever later phase meets it first.
        if self.is_in_passing || other.is_in_passing {
            return self.is_in_passing == other.is_in_passing;
        }
        let mut answers = self.releases.iter().zip(&other.releases).filter_map(|(a, b)| a.zip(*b));
        // A fault that takes a lane from the wrong place may find poison there, or leave its buffer.
        let is_same_kind = self.kind == other.kind
            || self.kind.is_miscompile() && other.kind.is_miscompile() && self.pass.is_some();
        if !is_same_kind || self.pass != other.pass || answers.any(|(ours, theirs)| ours != theirs)
        {
            return false;
        }
        if self.flips_zero && other.makes_nan || self.makes_nan && other.flips_zero {
            return false;
        }
        let shares_no_cure = !self.cures.iter().any(|it| other.cures.contains(it));
        if shares_no_cure && !self.cures.is_empty() && !other.cures.is_empty() {
            return false;
        }
        // One endless loop is entered from many shapes.
        if self.endless_loop.is_some() {
            return self.endless_loop == other.endless_loop;
        }
        let footprints = self.footprint.as_ref().zip(other.footprint.as_ref());
        // Any operation can bring poison to a reduction that mishandles it.
        let both_poison = [self.kind, other.kind] == [Kind::MorePoison; 2];
        self.changed_nan.is_some() && self.changed_nan == other.changed_nan
            || self.misuse.is_some() && self.misuse == other.misuse
            || footprints.is_some_and(|(ours, theirs)| {
                ours.is_akin(theirs) || both_poison && ours.reduces_like(theirs)
            })
            || self.is_same_regression(other)
    }

    /// Of two failures that came in with one release: whether one change seems to have brought both.
    fn is_same_regression(&self, other: &Self) -> bool {
        let (Some(ours), Some(theirs)) = (&self.regression, &other.regression) else {
            return false;
        };
        let shared = ours.instructions.intersection(&theirs.instructions).count();
        let all = ours.instructions.union(&theirs.instructions).count();
        let footprints = self.footprint.as_ref().zip(other.footprint.as_ref());
        // A new release has many young faults, but few outlive a release in the same odd corner.
        shared > 0 && 2 * shared >= all
            || ours.is_old && footprints.is_some_and(|(ours, theirs)| ours.is_odd_like(theirs))
    }
}
