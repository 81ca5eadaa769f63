//! Which findings look alike. That is a guess, so it folds lists and decides nothing else.

use std::borrow::Cow;

use laneproof_cases::{Footprint, has_unused_parameter};
use laneproof_oracle::Verdict;

use crate::Finding;
use crate::clues::{Clues, Symptom};

/// The items in groups, each under the first that it looks like, in the order of the list. Items on
/// different shelves are kept apart.
pub fn grouped<'a, T, Shelf: PartialEq>(
    items: &'a [T],
    shelved: impl Fn(&'a T) -> (&'a Finding, Shelf),
) -> Vec<Vec<&'a T>> {
    let mut groups = Vec::<(Look, Shelf, Vec<_>)>::new();
    for item in items {
        let (finding, shelf) = shelved(item);
        let look = Look::of(finding);
        match groups.iter_mut().find(|(leader, its, _)| *its == shelf && look.is_like(leader)) {
            Some((.., group)) => group.push(item),
            None => groups.push((look, shelf, vec![item])),
        }
    }
    groups.into_iter().map(|(.., group)| group).collect()
}

/// All that is compared of one finding.
struct Look<'a> {
    finding: &'a Finding,
    clues: Cow<'a, Clues>,
    /// A compiler's pass or phase that is at fault.
    pass: Option<&'a str>,
    footprint: Option<Footprint>,
    /// Whether it is a crash or a hang that needs a parameter which the function never uses.
    is_in_passing: bool,
}

impl<'a> Look<'a> {
    fn of(finding: &'a Finding) -> Self {
        let record = &finding.record;
        let case = finding.case().ok();
        let function = case.as_ref().and_then(|it| it.case().body().ok());
        Self {
            finding,
            clues: finding.clues(),
            pass: finding.pass().filter(|_| record.compiler.is_some()),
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
        } else if kinds[0] == Verdict::Hang && self.pass.is_some() {
            // One endless loop is entered from many shapes.
            return (&records[0].evidence, &ours.features)
                == (&records[1].evidence, &theirs.features);
        }
        let footprints = self.footprint.as_ref().zip(other.footprint.as_ref());
        // Any operation can bring poison to a reduction that mishandles it.
        let both_poison = kinds == [Verdict::MorePoison; 2];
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
