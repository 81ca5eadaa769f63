//! The cost of the code chosen so far, with marks to backtrack to.

use crate::back::schedule::MERGE_WINDOW;
use crate::graph::{Id, Literal};

/// Cost in multiples of [`UNIT`], plus port pressure to break ties.
pub(super) type Score = u32;

pub(super) const UNIT: Score = 256;
const LOAD: Score = UNIT + 1;

/// The nodes that earlier goals need anyway, so that using them again is free.
#[derive(Default)]
pub(super) struct Ledger {
    paid: Vec<bool>,
    order: Vec<Id>,
    literals: Vec<Literal>,
    total: Score,
}

/// A state of the [`Ledger`] to return to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    nodes: usize,
    literals: usize,
    total: Score,
}

impl Ledger {
    pub(super) fn is_paid(&self, id: Id) -> bool {
        self.paid.get(id as usize) == Some(&true)
    }

    pub(super) fn pay(&mut self, id: Id, score: Score) {
        self.paid.resize(self.paid.len().max(id as usize + 1), false);
        self.paid[id as usize] = true;
        self.order.push(id);
        self.total = self.total.wrapping_add(score);
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { nodes: self.order.len(), literals: self.literals.len(), total: self.total }
    }

    /// Forgets what was paid since the mark, and gives its score.
    pub(super) fn refund(&mut self, mark: Mark) -> Score {
        self.order.drain(mark.nodes..).for_each(|id| self.paid[id as usize] = false);
        self.literals.truncate(mark.literals);
        std::mem::replace(&mut self.total, mark.total).wrapping_sub(mark.total)
    }

    /// A constant is free if scheduling is likely to merge it with an earlier one.
    pub(super) fn pay_literal(&mut self, literal: &Literal) -> Score {
        let mut recent = self.literals.iter().rev().take(MERGE_WINDOW);
        if recent.any(|earlier| earlier.agrees(literal)) {
            return 0;
        }
        self.literals.push(*literal);
        LOAD
    }
}
