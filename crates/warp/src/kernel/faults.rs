//! The undefined behaviour of single lanes, gathered into faults of the warp.

use std::collections::BTreeMap;
use std::fmt;

use laneproof_oracle::threads::Word;
use serde::Serialize;

use super::convergence::Point;
use crate::LaneSet;

/// The most faults that a run lists.
const MAX_FAULTS: usize = 8;

/// Undefined behaviour that a kernel really has on the arguments of its run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Which rule is broken.
    pub kind: FaultKind,
    /// The lanes that break it.
    pub lanes: LaneSet,
    /// What happens and where, with the lanes and any cure.
    pub text: String,
}

/// The rule that a [`Fault`] breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FaultKind {
    /// Undef or poison in a `noundef` argument or result.
    Noundef,
    /// A shuffle, vote or barrier that is executed from outside its member mask.
    OutsideMembers,
    /// Any other, such as a branch on undef or a division by zero.
    UndefinedBehaviour,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A fault's text before its lanes, and after them.
pub(super) type Wording = [String; 2];

/// Lanes that break one kind of rule at one point share a fault, in the words of the first.
#[derive(Default)]
pub(super) struct Faults(BTreeMap<(Point, u8), (FaultKind, LaneSet, Wording)>);

impl Faults {
    pub(super) fn add(&mut self, point: Point, kind: FaultKind, lane: usize, wording: Wording) {
        let (_, lanes, _) =
            self.0.entry((point, kind as u8)).or_insert((kind, LaneSet::default(), wording));
        lanes.insert(lane);
    }

    /// The first few, in the order of lock step.
    pub(super) fn list(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for &(kind, lanes, [ref before, ref after]) in self.0.values() {
            let fault = Fault { kind, lanes, text: format!("{before} in {lanes}, {after}") };
            // Each round of a loop may have the same.
            if faults.len() < MAX_FAULTS && !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        faults
    }
}

/// What to call a word that has not just one value.
pub(super) fn undefined_name(word: Word) -> &'static str {
    match word {
        _ if !word.is_determined() => "unspecified",
        _ if word.is_poison() => "poison",
        _ if word.is_undef() => "undef",
        _ => "unspecified",
    }
}
