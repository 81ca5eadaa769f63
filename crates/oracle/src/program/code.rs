//! One function, decoded: its instructions, and what each edge moves into phis.

use std::ops::Range;

use laneproof_ir::{BlockId, Op, Value};

use super::instruction::{Decoder, Instruction};

/// The lanes that one edge gives to one phi.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    edge: BlockId,
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) lanes: u32,
}

/// How a block is entered.
pub(crate) struct Entry {
    /// Its nodes after the phis.
    pub(crate) body: Range<usize>,
    /// Where its moves start. Each edge has one for each phi.
    moves: usize,
    phis: usize,
    /// Whether a phi takes another of the block's, so that all must be read before any changes.
    pub(crate) is_tangled: bool,
    /// Whether a phi has fast-math flags.
    pub(crate) has_flags: bool,
}

#[derive(Default)]
pub(crate) struct Code {
    /// All that is run where it stands, in order.
    instructions: Vec<Instruction>,
    /// For each node and for the end, how many of those come before it.
    positions: Vec<u32>,
    /// The constants of a function with blocks, which any block can use.
    pub(crate) constants: Vec<Instruction>,
    pub(crate) entries: Vec<Entry>,
    moves: Vec<Move>,
}

impl Code {
    pub(super) fn decode(&mut self, decoder: Decoder<'_>) {
        let function = decoder.function;
        self.instructions.clear();
        self.positions.clear();
        self.constants.clear();
        for (value, node) in function.values() {
            self.positions.push(self.instructions.len() as u32);
            match node.op {
                // A member is computed with its call.
                Op::Param(_) | Op::Phi(_) | Op::Member => {}
                Op::Const(_) if !function.blocks.is_empty() => {
                    self.constants.push(decoder.instruction(value, node))
                }
                _ => self.instructions.push(decoder.instruction(value, node)),
            }
        }
        self.positions.push(self.instructions.len() as u32);
        self.entries.clear();
        self.moves.clear();
        function.blocks.iter().for_each(|block| self.add_entry(decoder, block.nodes.clone()));
    }

    fn add_entry(&mut self, Decoder { function, slots, .. }: Decoder<'_>, nodes: Range<usize>) {
        let is_head = |&at: &usize| matches!(function.nodes[at].op, Op::Phi(_) | Op::Const(_));
        let heads = nodes.start..nodes.clone().find(|at| !is_head(at)).unwrap_or(nodes.end);
        let (body, moves) = (heads.end..nodes.end, self.moves.len());
        let mut entry = Entry { body, moves, phis: 0, is_tangled: false, has_flags: false };
        let is_own_phi =
            |it: &Value| heads.contains(&it.index()) && function[*it].op.is_instruction();
        for at in heads.clone() {
            let node = &function.nodes[at];
            let Op::Phi(edges) = &node.op else { continue };
            let (to, lanes) = (slots.start(Value::at(at)) as u32, node.ty.lanes() as u32);
            let moved = |(&edge, from): (_, &Value)| Move {
                edge,
                from: slots.start(*from) as u32,
                to,
                lanes,
            };
            self.moves.extend(edges.iter().zip(&node.operands).map(moved));
            entry.phis += 1;
            entry.is_tangled |= node.operands.iter().any(is_own_phi);
            entry.has_flags |= !node.flags.is_empty();
        }
        self.moves[moves..].sort_by_key(|it| it.edge);
        self.entries.push(entry);
    }

    /// The instructions among these nodes.
    #[inline]
    pub(crate) fn among(&self, nodes: Range<usize>) -> &[Instruction] {
        &self.instructions[self.positions[nodes.start] as usize..self.positions[nodes.end] as usize]
    }

    /// What the edge from a predecessor moves.
    #[inline]
    pub(crate) fn moves(&self, from: BlockId, entry: &Entry) -> &[Move] {
        let mut start = entry.moves;
        while entry.phis > 0 && self.moves[start].edge != from {
            start += entry.phis;
        }
        &self.moves[start..start + entry.phis]
    }
}
