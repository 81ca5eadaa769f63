//! Decides one lane by the cheapest means: algebra, trying all values, or a SAT solver.
//!
//! Trying all values is strong where the solver is weak, on products, quotients and floats. Budgets are
//! counted in inputs, gates and conflicts, so that an obligation always gets the same answer.

mod circuit;
mod columns;
mod encode;
mod obligation;
mod polynomial;
mod quotient;
mod words;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashSet;

use self::circuit::Answer;
use self::encode::{Encoding, Pin, is_costly};
pub(crate) use self::obligation::{ABSENT, Id, Obligation, Step};
use crate::options::Effort;

/// Up to this much work, trying all values is quicker than anything else.
const SMALL: u64 = 1 << 14;

/// The work of building and loading one gate.
const GATE_WORK: u64 = 300;

/// What has come of an obligation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Holds,
    /// These values of its leaves may break it. That is only a proposal.
    Flaw(Vec<u128>),
    /// It has a step that neither the solver nor trying all values could follow.
    Inexact,
    /// It needs more than the budget.
    TooHard,
}

/// What one pair may spend. Work is counted in units of about a nanosecond.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    /// The most steps of an obligation.
    pub(crate) steps: usize,
    /// The most bits whose values are all tried, and the work for that.
    bits: u32,
    trying: u64,
    /// The most gates of a circuit, and the work of the solver.
    gates: usize,
    solving: u64,
}

impl Budget {
    fn of(effort: Effort) -> Self {
        let (steps, bits, trying, gates, solving) = match effort {
            Effort::Quick => (1 << 7, 12, 1 << 10, 0, 0),
            Effort::Brisk => (1 << 9, 16, 1 << 19, 1 << 12, 1 << 20),
            Effort::Thorough => (1 << 12, 24, 1 << 29, 1 << 17, 1 << 27),
            Effort::Exhaustive => (1 << 16, 32, 1 << 42, 1 << 21, 1 << 35),
        };
        Self { steps, bits, trying, gates, solving }
    }
}

/// Decides the obligations of one pair.
#[derive(Default)]
pub(crate) struct Decider {
    pub(crate) budget: Budget,
    proved: FxHashSet<Obligation>,
    /// Once this is set, no more is decided.
    pub(crate) stop: Arc<AtomicBool>,
}

impl Decider {
    pub(crate) fn start(&mut self, effort: Effort) {
        self.budget = Budget::of(effort);
        if !self.proved.is_empty() {
            self.proved = FxHashSet::default();
        }
    }

    pub(crate) fn decide(&mut self, obligation: Obligation) -> Outcome {
        if self.proved.contains(&obligation) {
            return Outcome::Holds;
        }
        let outcome = match self.work_of_trying(&obligation) {
            Some(work @ ..=SMALL) => self.try_all(&obligation, work),
            _ if self.budget.gates == 0 => Outcome::TooHard,
            _ => self.decide_large(&obligation.merged()),
        };
        if outcome == Outcome::Holds {
            self.proved.insert(obligation);
        }
        outcome
    }

    /// The work of trying all values, if that is within the budget.
    fn work_of_trying(&self, obligation: &Obligation) -> Option<u64> {
        let bits = Some(obligation.bits()).filter(|&it| it <= self.budget.bits)?;
        Some(columns::cost(obligation) << bits).filter(|&it| it <= self.budget.trying)
    }

    fn try_all(&mut self, obligation: &Obligation, work: u64) -> Outcome {
        self.budget.trying -= work;
        columns::enumerate(obligation, &self.stop)
    }

    fn decide_large(&mut self, obligation: &Obligation) -> Outcome {
        if obligation.is_trivial() {
            return Outcome::Holds;
        } else if let Some(leaves) = columns::sample(obligation) {
            return Outcome::Flaw(leaves);
        }
        // Where all values can be tried, the solver gets a part of what that would take.
        let trying = self.work_of_trying(obligation);
        let share = trying.map_or(u64::MAX, |it| it / 4);
        let has_costly = obligation.steps.iter().any(|it| is_costly(obligation, &it.0));
        if has_costly
            && self.solve(obligation, true, share.min(self.budget.solving / 4)).0 == Outcome::Holds
        {
            return Outcome::Holds;
        }
        match (self.solve(obligation, false, share), trying) {
            ((Outcome::Flaw(_), true) | (Outcome::TooHard, _), Some(work)) => {
                self.try_all(obligation, work)
            }
            ((outcome, _), _) => outcome,
        }
    }

    /// Asks the solver, within so much work. Says too whether some step was left abstract.
    fn solve(&mut self, obligation: &Obligation, abstracts: bool, share: u64) -> (Outcome, bool) {
        let Some((leaf, bits)) = obligation.amount() else {
            return self.solve_case(obligation, abstracts, None, share);
        };
        // By a known amount a shift is mere wiring, and most cases need no solver.
        let (left, mut last) = (self.budget.solving.saturating_sub(share), (Outcome::Holds, false));
        for value in 0..1 << bits {
            let share = self.budget.solving.saturating_sub(left);
            last = self.solve_case(obligation, abstracts, Some(Pin { leaf, bits, value }), share);
            if last.0 != Outcome::Holds {
                break;
            }
        }
        last
    }

    fn solve_case(
        &mut self,
        obligation: &Obligation,
        abstracts: bool,
        pin: Option<Pin>,
        share: u64,
    ) -> (Outcome, bool) {
        let share = share.min(self.budget.solving);
        let most = self.budget.gates.min((share / GATE_WORK) as usize);
        let Some(encoding) = Encoding::of(obligation, abstracts, pin, most) else {
            self.budget.solving -= most as u64 * GATE_WORK / 4;
            return (Outcome::TooHard, false);
        };
        // A conflict takes longer in a larger circuit.
        let (mut loading, mut conflict_work) = (0, 0);
        let (answer, conflicts) = encoding.circuit.solve(encoding.breach, &self.stop, |gates| {
            (loading, conflict_work) = (gates as u64 * GATE_WORK, 4000 + 12 * gates as u64);
            share.saturating_sub(loading) / conflict_work + 1
        });
        let building =
            (encoding.circuit.size() as u64 + 8 * obligation.steps.len() as u64) * GATE_WORK / 8;
        self.budget.solving =
            self.budget.solving.saturating_sub(building + loading + conflicts * conflict_work);
        let outcome = match answer {
            Answer::NeverOn => Outcome::Holds,
            Answer::On(model) => Outcome::Flaw(encoding.leaves(&model)),
            Answer::Unknown => Outcome::TooHard,
        };
        (outcome, encoding.is_abstract)
    }
}
