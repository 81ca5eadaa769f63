//! Keeps the nodes that the result needs, in their narrowest form, and merges constants.

use smallvec::{SmallVec, smallvec};

use super::signature::Signature;
use crate::effect::Effect;
use crate::graph::{Graph, Id, Instruction, Literal, Node};
use crate::isa::Isa;
use crate::row::Widths;

/// How many of the latest constants a new one may be merged with; this keeps the pass linear.
pub(crate) const MERGE_WINDOW: usize = 16;

/// A node for each register of the result, or `None` where any content will do.
pub(crate) type Results = SmallVec<[Option<Id>; 8]>;

/// How much of a node its users read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    Nothing,
    Narrow,
    Wide,
}

impl Demand {
    fn of(wide: bool) -> Self {
        if wide { Self::Wide } else { Self::Narrow }
    }
}

/// A node, and whether the upper half of its register holds anything.
#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub(crate) node: Node,
    pub(crate) wide: bool,
}

/// The values of a function in the order of execution. Operands are positions in it.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub(crate) values: Vec<Value>,
    pub(crate) results: Results,
}

impl Schedule {
    pub(crate) fn new(graph: &Graph, results: &Results, signature: &Signature) -> Self {
        let isa = graph.isa;
        let is_wide = |bytes: u8| usize::from(bytes) == isa.width;
        let mut demands: SmallVec<[Demand; 128]> = smallvec![Demand::Nothing; graph.nodes.len()];
        for (result, part) in results.iter().zip(&signature.outputs) {
            result.iter().for_each(|&id| demands[id as usize] = Demand::of(is_wide(part.bytes)));
        }
        let mut live = 0;
        for (id, node) in graph.nodes.iter().enumerate().rev() {
            live += usize::from(demands[id] != Demand::Nothing);
            if let (Node::Instruction(instruction), Demand::Narrow | Demand::Wide) =
                (node, demands[id])
            {
                let Instruction { row, wide, .. } = narrowed(instruction, demands[id], isa);
                for (index, &operand) in instruction.operands().iter().enumerate() {
                    let demand = Demand::of(isa.row(row).effect.reads_wide(wide, index));
                    demands[operand as usize] = demand.max(demands[operand as usize]);
                }
            }
        }

        let mut values: Vec<Value> = Vec::with_capacity(live);
        let mut literals = SmallVec::<[Id; MERGE_WINDOW]>::new();
        let mut moved: SmallVec<[Id; 128]> = smallvec![0; graph.nodes.len()];
        for (id, (node, &demand)) in graph.nodes.iter().zip(&demands).enumerate() {
            let value = match node {
                _ if demand == Demand::Nothing => continue,
                Node::Input(input) => {
                    Value { node: *node, wide: is_wide(signature.inputs[*input as usize].bytes) }
                }
                Node::Literal(literal) => {
                    let wide = demand == Demand::Wide;
                    let literal = Literal::from_fn(isa.bytes(wide), |at| literal.get(at));
                    let twin = (literals.iter().rev().take(MERGE_WINDOW))
                        .find(|&&earlier| absorb(&mut values[earlier as usize], &literal, wide));
                    if let Some(&twin) = twin {
                        moved[id] = twin;
                        continue;
                    }
                    literals.push(values.len() as Id);
                    Value { node: Node::Literal(literal), wide }
                }
                Node::Instruction(instruction) => {
                    let mut instruction = narrowed(instruction, demand, isa);
                    instruction.operands_mut().iter_mut().for_each(|id| *id = moved[*id as usize]);
                    let effect = isa.row(instruction.row).effect;
                    if let (Effect::Copy, &[operand]) = (effect, instruction.operands()) {
                        // A narrow instruction has already cleared the upper half.
                        let Value { node, wide } = &values[operand as usize];
                        if demand == Demand::Narrow || matches!(node, Node::Instruction(_)) && !wide
                        {
                            moved[id] = operand;
                            continue;
                        }
                    }
                    let wide = effect.writes_wide(instruction.wide);
                    Value { node: Node::Instruction(instruction), wide }
                }
            };
            moved[id] = values.len() as Id;
            values.push(value);
        }
        let results = results.iter().map(|result| result.map(|id| moved[id as usize])).collect();
        Self { values, results }
    }
}

/// Makes a constant serve for `literal` too, if they agree.
fn absorb(value: &mut Value, literal: &Literal, wide: bool) -> bool {
    let Node::Literal(earlier) = &mut value.node else { return false };
    let agree = earlier.absorb(literal);
    value.wide |= agree && wide;
    agree
}

/// The narrow form of an instruction, if it has one that meets the demand.
fn narrowed(instruction: &Instruction, demand: Demand, isa: &Isa) -> Instruction {
    let (row, mut narrow) = (isa.row(instruction.row), *instruction);
    if row.widths == Widths::Both && (demand == Demand::Narrow || row.effect == Effect::Zero) {
        narrow.wide = false;
        // Intrinsics reject the bits that belong to the upper half.
        narrow.immediate &= match row.effect {
            Effect::Blend(4) => 0b1111,
            Effect::PickSingles => 0b11,
            _ => u8::MAX,
        };
    }
    narrow
}
