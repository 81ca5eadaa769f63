//! Selection without search: one instruction, one instruction with a constant, and the general
//! sequence that meets any goal.

use smallvec::{SmallVec, smallvec};

use super::Selector;
use super::goal::{ANY, Bytes, Goal, ZERO, pick, position_of, source_of};
use super::patterns::{Origin, Pattern, Query, Spot};
use crate::effect::Effect;
use crate::graph::{Id, Node, positions};
use crate::model::BLOCK;

/// The `vpermq` immediate that exchanges the two blocks.
const SWAP_BLOCKS: u8 = 0b01_00_11_10;
/// A control byte that selects nothing.
const NO_BYTE: u8 = 0x80;

impl Selector {
    /// Meets a goal with nothing, a constant or one instruction.
    pub(super) fn at_once(&mut self, goal: &Goal) -> Option<Id> {
        let literal = |&id: &Id| match self.graph.node(id) {
            Node::Literal(literal) => Some(*literal),
            _ => None,
        };
        let sources = goal.sources();
        if sources.is_empty() {
            return Some(self.graph.constant(|_| Some(0)));
        }
        if let [source] = sources
            && let Some(literal) = literal(source)
        {
            return Some(self.graph.constant(|at| match goal.picks[at] {
                ANY => None,
                ZERO => Some(0),
                from => literal.get(position_of(from)),
            }));
        }
        let (moved, zeros) = (goal.moved(), goal.zeros());
        if sources.len() == 1 && goal.displaced() | zeros == 0 {
            return Some(sources[0]);
        }
        if let Some(id) = self.one_instruction(goal, moved | zeros) {
            return Some(id);
        }
        let upper = self.upper_half();
        if zeros & upper == 0 || moved & upper != 0 {
            return None;
        }
        let low = self.one_instruction(goal, (moved | zeros) & !upper)?;
        Some(self.clear_upper_half(low))
    }

    /// An instruction on the sources that gives these bytes of the goal.
    fn one_instruction(&mut self, goal: &Goal, bytes: Bytes) -> Option<Id> {
        // For each source, the two operands that it may be.
        let matching = |operands: [[usize; 2]; 2]| {
            self.patterns.first(&Query::new(bytes, |at| match goal.picks[at] {
                ZERO => (Spot::At(at), Origin::Zero, Origin::Zero),
                from => {
                    let [one, other] = operands[source_of(from)];
                    let byte = |operand| Origin::Byte(operand, position_of(from));
                    (Spot::At(at), byte(one), byte(other))
                }
            }))
        };
        let node = match *goal.sources() {
            [a] => matching([[0, 1]; 2])?.on([a, a]),
            [a, b] => {
                let straight = matching([[0, 0], [1, 1]]).map(|pattern| (pattern, [a, b]));
                let crossed = matching([[1, 1], [0, 0]]).map(|pattern| (pattern, [b, a]));
                let weight = |(pattern, _): &(&Pattern, _)| self.weight(pattern.row);
                let (pattern, operands) = straight.into_iter().chain(crossed).min_by_key(weight)?;
                pattern.on(operands)
            }
            _ => return None,
        };
        Some(self.graph.add(node))
    }

    /// Meets a goal with one instruction and a constant.
    pub(super) fn with_constant(&mut self, goal: &Goal) -> Option<Id> {
        let (sources, zeros, isa) = (goal.sources(), goal.zeros(), self.graph.isa);
        if let [source] = *sources
            && zeros != 0
            && let Some(id) = self.with_zero_operand(goal, source)
        {
            return Some(id);
        }
        let (in_place, has) = (goal.displaced() == 0, |effect| isa.find(effect).is_some());
        let graph = &mut self.graph;
        let mut control = |value: fn(u8) -> u8| {
            graph.constant(|at| Some(goal.picks[at]).filter(|&code| code != ANY).map(value))
        };
        let table = Effect::Table(sources.len() as u8);
        let (effect, operands): (_, SmallVec<[Id; 5]>) = match *sources {
            [a] if in_place => (Effect::And, smallvec![a, control(|code| mask(code != ZERO))]),
            [a, b] if in_place && zeros == 0 => match has(Effect::BlendBytes) {
                true => {
                    let second = control(|code| mask(source_of(code) == 1));
                    (Effect::BlendBytes, smallvec![a, b, second])
                }
                false => {
                    let first = control(|code| mask(source_of(code) == 0));
                    (Effect::KeepWhereSet, smallvec![a, b, first])
                }
            },
            _ if has(table) => {
                let index = control(|code| match code {
                    ZERO => NO_BYTE,
                    _ => (BLOCK * source_of(code) + position_of(code)) as u8,
                });
                (table, [index].iter().chain(sources).copied().collect())
            }
            [a] if goal.crossing() == 0 => {
                let index = control(|code| if code == ZERO { NO_BYTE } else { code % BLOCK as u8 });
                (Effect::ShuffleBytes, smallvec![a, index])
            }
            [a] if zeros == 0 => {
                let lanes = whole_lanes(goal)?;
                let index = graph.constant(|at| lanes[at / 4].filter(|_| at % 4 == 0));
                (Effect::PermuteLanes, smallvec![index, a])
            }
            _ => return None,
        };
        Some(graph.apply(effect, &operands))
    }

    /// An instruction on the only source and a register of zeros.
    fn with_zero_operand(&mut self, goal: &Goal, source: Id) -> Option<Id> {
        let bytes = goal.moved() | goal.zeros();
        let (operand, pattern) = (0..2).find_map(|operand| {
            let query = Query::new(bytes, |at| match goal.picks[at] {
                ZERO => (Spot::At(at), Origin::Zero, Origin::Operand(1 - operand)),
                from => {
                    let byte = Origin::Byte(operand, position_of(from));
                    (Spot::At(at), byte, byte)
                }
            });
            Some((operand, self.patterns.first(&query)?))
        })?;
        let mut operands = [self.graph.constant(|_| Some(0)); 2];
        operands[operand] = source;
        Some(self.graph.add(pattern.on(operands)))
    }

    /// Meets any goal: a source at a time, and a block at a time where bytes cross over.
    pub(super) fn general(&mut self, goal: &Goal) -> Id {
        if let Some(id) = self.at_once(goal).or_else(|| self.with_constant(goal)) {
            return id;
        }
        self.decompose(goal)
    }

    /// The general sequence for a goal that no single instruction meets.
    pub(super) fn decompose(&mut self, goal: &Goal) -> Id {
        if let [source] = *goal.sources() {
            return self.with_swapped_blocks(goal, source);
        }
        let second = goal.taken_from(goal.sources().len() - 1);
        let first = goal.moved() & !second;
        let blend = self.patterns.first(&Query::new(first | second, |at| {
            let byte = Origin::Byte(second as usize >> at & 1, at);
            (Spot::At(at), byte, byte)
        }));
        if let Some(blend) = blend
            && let Some(halves) = blend.undo(goal, false)
        {
            let operands = halves.map(|picks| self.general(&Goal::new(picks, goal.sources())));
            return self.graph.add(blend.on(operands));
        }
        let operands = [second, first].map(|other| self.general(&goal.without(other, ZERO)));
        self.graph.apply(Effect::Or, &operands)
    }

    fn with_swapped_blocks(&mut self, goal: &Goal, source: Id) -> Id {
        let swap = Effect::PickFour { size: 8, first: 0 };
        let swapped = self.graph.apply_with(swap, SWAP_BLOCKS, &[source]);
        let content = std::array::from_fn(|at| pick(0, at ^ BLOCK));
        self.general(&goal.through(goal.crossing(), swapped, &content))
    }

    pub(super) fn upper_half(&self) -> Bytes {
        let half = self.graph.isa.width / 2;
        ((1 << half) - 1) << half
    }

    /// A free move, which is dropped if the instruction before it can be narrow.
    pub(super) fn clear_upper_half(&mut self, id: Id) -> Id {
        self.graph.add(self.patterns.all[0].on([id, id]))
    }
}

/// The source lane of each 32-bit lane, if the goal moves whole ones of a single source.
fn whole_lanes(goal: &Goal) -> Option<[Option<u8>; 8]> {
    let mut lanes = [None; 8];
    for at in positions(goal.moved()) {
        let from = goal.picks[at];
        if usize::from(from % 4) != at % 4 || *lanes[at / 4].get_or_insert(from / 4) != from / 4 {
            return None;
        }
    }
    Some(lanes)
}

fn mask(set: bool) -> u8 {
    if set { 0xff } else { 0 }
}
