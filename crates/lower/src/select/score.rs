//! What a candidate would add to the code chosen so far.

use smallvec::SmallVec;

use super::Selector;
use crate::back::schedule::MERGE_WINDOW;
use crate::effect::Effect;
use crate::graph::{Id, Instruction, Literal, Node};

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

impl Selector {
    pub(super) fn weight(&self, row: u8) -> Score {
        let row = self.graph.isa.row(row);
        row.cost() * UNIT + Score::from(row.pressure)
    }

    /// The score of what `root` needs beyond `sources` and what is paid for.
    pub(super) fn score(&mut self, root: Id, sources: &[Id]) -> Score {
        let mark = self.mark();
        self.pay_beyond(root, sources);
        self.refund(mark)
    }

    /// Notes that `root` will be part of the code.
    pub(super) fn pay(&mut self, root: Id) {
        self.pay_beyond(root, &[]);
    }

    fn pay_beyond(&mut self, root: Id, sources: &[Id]) {
        self.ledger.paid.resize(self.graph.nodes.len(), false);
        let mut pending = SmallVec::<[Id; 16]>::from_elem(root, 1);
        while let Some(id) = pending.pop() {
            let score = match self.graph.node(id) {
                _ if self.ledger.paid[id as usize] => continue,
                Node::Literal(literal) => self.ledger.pay_literal(literal),
                Node::Instruction(instruction) if !sources.contains(&id) => {
                    pending.extend_from_slice(instruction.operands());
                    self.weight(instruction.row) + self.gathering(instruction)
                }
                _ => continue,
            };
            self.ledger.total = self.ledger.total.wrapping_add(score);
            self.ledger.paid[id as usize] = true;
            self.ledger.order.push(id);
        }
    }

    /// A table of three or four scattered registers is slow, and takes a move for each. The moves
    /// cost nothing, but one more plain instruction still runs faster than all that.
    fn gathering(&self, instruction: &Instruction) -> Score {
        let Effect::Table(3..) = self.graph.isa.row(instruction.row).effect else { return 0 };
        let is_scattered = instruction.operands()[1..].windows(2).any(|ids| ids[0] + 1 != ids[1]);
        if is_scattered { UNIT } else { 0 }
    }

    pub(super) fn mark(&self) -> Mark {
        let Ledger { order, literals, total, .. } = &self.ledger;
        Mark { nodes: order.len(), literals: literals.len(), total: *total }
    }

    /// Forgets what was paid since the mark, and gives its score.
    pub(super) fn refund(&mut self, mark: Mark) -> Score {
        let ledger = &mut self.ledger;
        ledger.order.drain(mark.nodes..).for_each(|id| ledger.paid[id as usize] = false);
        ledger.literals.truncate(mark.literals);
        std::mem::replace(&mut ledger.total, mark.total).wrapping_sub(mark.total)
    }
}

impl Ledger {
    /// A constant is free if scheduling is likely to merge it with an earlier one.
    fn pay_literal(&mut self, literal: &Literal) -> Score {
        let mut recent = self.literals.iter().rev().take(MERGE_WINDOW);
        if recent.any(|earlier| earlier.agrees(literal)) {
            return 0;
        }
        self.literals.push(*literal);
        LOAD
    }
}
