//! What a candidate would add to the code chosen so far.

use smallvec::SmallVec;

use super::Selector;
use super::ledger::{Score, UNIT};
use crate::effect::Effect;
use crate::graph::{Id, Instruction, Node};

impl Selector {
    pub(super) fn weight(&self, row: u8) -> Score {
        let row = self.graph.isa.row(row);
        row.cost() * UNIT + Score::from(row.pressure)
    }

    /// The score of what `root` needs beyond `sources` and what is paid for.
    pub(super) fn score(&mut self, root: Id, sources: &[Id]) -> Score {
        let mark = self.ledger.mark();
        self.pay_beyond(root, sources);
        self.ledger.refund(mark)
    }

    /// Notes that `root` will be part of the code.
    pub(super) fn pay(&mut self, root: Id) {
        self.pay_beyond(root, &[]);
    }

    fn pay_beyond(&mut self, root: Id, sources: &[Id]) {
        let mut pending = SmallVec::<[Id; 16]>::from_elem(root, 1);
        while let Some(id) = pending.pop() {
            let score = match self.graph.node(id) {
                _ if self.ledger.is_paid(id) => continue,
                Node::Literal(literal) => self.ledger.pay_literal(literal),
                Node::Instruction(instruction) if !sources.contains(&id) => {
                    pending.extend_from_slice(instruction.operands());
                    self.weight(instruction.row) + self.gathering(instruction)
                }
                _ => continue,
            };
            self.ledger.pay(id, score);
        }
    }

    /// A table of three or four scattered registers is slow, and takes a move for each. The moves
    /// cost nothing, but one more plain instruction still runs faster than all that.
    fn gathering(&self, instruction: &Instruction) -> Score {
        let Effect::Table(3..) = self.graph.isa.row(instruction.row).effect else { return 0 };
        let is_scattered = instruction.operands()[1..].windows(2).any(|ids| ids[0] + 1 != ids[1]);
        if is_scattered { UNIT } else { 0 }
    }
}
