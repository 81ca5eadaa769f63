//! Branch and bound over decompositions, deepened until the steps run out.
//!
//! At depth 0 a goal is met directly or by the general sequence. Each further level tries every
//! move of [`super::moves`], and meets the goals that a move leaves one level down.

use super::Selector;
use super::goal::{Goal, Knowledge};
use super::ledger::{Score, UNIT};
use crate::graph::Id;

/// The goals that the search may look at for one register.
const STEPS_PER_REGISTER: u32 = 700;
const MAX_DEPTH: u8 = 3;
const UNBOUNDED: Score = Score::MAX / 2;

/// The search for one goal at one depth.
pub(super) struct Attempt<'a> {
    pub(super) goal: &'a Goal,
    /// A candidate must score below this.
    pub(super) bound: Score,
    /// The depth for the goals that a move leaves.
    pub(super) below: u8,
    best: Option<(Id, Score)>,
}

impl Selector {
    /// The best sequence that the budget finds.
    pub(super) fn best(&mut self, goal: &Goal) -> Id {
        if self.reserve == 0 {
            return self.general(goal);
        }
        let granted = self.reserve.min(STEPS_PER_REGISTER);
        self.steps = granted;
        self.known.clear();
        let mut best = None;
        for depth in 0..=MAX_DEPTH {
            best = self.search(goal, UNBOUNDED, depth);
            // A search of depth `d` has seen the sequences of `d + 1` instructions.
            if self.steps == 0
                || best.is_some_and(|(_, score)| score / UNIT <= u32::from(depth) + 1)
            {
                break;
            }
        }
        self.reserve -= granted - self.steps;
        best.map_or_else(|| self.general(goal), |(id, _)| id)
    }

    /// A sequence that scores below `limit`, with its score.
    pub(super) fn search(&mut self, goal: &Goal, limit: Score, depth: u8) -> Option<(Id, Score)> {
        let mut knowledge = self.look_up(goal);
        let done = knowledge.searched.0 > depth && knowledge.searched.1 >= limit;
        if !done && !knowledge.settled && limit > self.floor(goal) {
            if depth > 0 {
                knowledge.best = self.search(goal, limit, depth - 1).or(knowledge.best);
            }
            let bound = knowledge.best.map_or(limit, |(_, score)| score.min(limit));
            let below = depth.saturating_sub(1);
            let mut attempt = Attempt { goal, bound, below, best: knowledge.best };
            if depth > 0 {
                self.try_moves(&mut attempt);
            } else if knowledge.best.is_none() && limit > 3 * UNIT {
                let id = self.decompose(goal);
                self.steps = self.steps.saturating_sub(2);
                attempt.best = Some((id, self.score(id, goal.sources())));
            }
            knowledge.best = attempt.best;
            let found = attempt.best.is_some_and(|(_, score)| score < limit);
            knowledge.searched = (depth + 1, if found { UNBOUNDED } else { limit });
            self.known.insert(*goal, knowledge);
        }
        knowledge.best.filter(|&(_, score)| score < limit)
    }

    fn look_up(&mut self, goal: &Goal) -> Knowledge {
        if let Some(knowledge) = self.known.get(goal) {
            return *knowledge;
        }
        self.steps = self.steps.saturating_sub(1);
        let at_once = self.at_once(goal);
        let id = at_once.or_else(|| self.with_constant(goal));
        let best = id.map(|id| (id, self.score(id, goal.sources())));
        // Two instructions could only match the cost, and one source gains no throughput by them.
        let settled = at_once.is_some() || (id.is_some() && goal.sources().len() == 1);
        let knowledge = Knowledge { best, settled, searched: (0, 0) };
        self.known.insert(*goal, knowledge);
        knowledge
    }

    /// A score that no sequence for the goal stays below, unless it shares work.
    pub(super) fn least_score(&mut self, goal: &Goal) -> Score {
        match self.look_up(goal) {
            Knowledge { best: Some((_, score)), settled: true, .. } => score,
            Knowledge { best: Some((_, score)), .. } => score.min(2 * UNIT),
            _ => self.floor(goal),
        }
    }

    /// The least score of a goal that one instruction does not meet. Each brings in one source.
    fn floor(&self, goal: &Goal) -> Score {
        UNIT * (goal.sources().len() as Score).saturating_sub(1).max(2)
    }

    pub(super) fn offer(&mut self, attempt: &mut Attempt<'_>, id: Id) {
        let score = self.score(id, attempt.goal.sources());
        if score < attempt.bound {
            (attempt.bound, attempt.best) = (score, Some((id, score)));
        }
    }
}
