//! Changes where blocks lead, and finds the blocks that are left.

use std::ops::Range;

use laneproof_ir::{BlockId, Exit, Function, Op, Value};

/// A block to be: the nodes of one or more old ones, and the exit of the last.
pub(super) struct MergedBlock {
    pub(super) nodes: Vec<Range<usize>>,
    pub(super) exit: Exit,
}

/// The block at the end of each edge, to be changed.
pub(crate) fn targets_mut(exit: &mut Exit) -> Vec<&mut BlockId> {
    match exit {
        Exit::Jump(target) => vec![target],
        Exit::Branch { taken, otherwise, .. } => vec![taken, otherwise],
        Exit::Switch { cases, otherwise, .. } => {
            cases.iter_mut().map(|case| &mut case.1).chain([otherwise]).collect()
        }
        Exit::Return | Exit::Unreachable => Vec::new(),
    }
}

/// Makes the edges from `from` to `skipped` lead to `to`, which is a successor of `skipped`.
pub(crate) fn redirect(function: &mut Function, from: BlockId, skipped: BlockId, to: BlockId) {
    let targets = targets_mut(&mut function.blocks[from.0].exit);
    targets.into_iter().filter(|it| **it == skipped).for_each(|it| *it = to);
    for phi in function.blocks[to.0].nodes.clone().map(Value::at) {
        let (Some(value), None) = (incoming(function, phi, skipped), incoming(function, phi, from))
        else {
            continue;
        };
        let passed_on = incoming(function, value, from);
        let value = passed_on.filter(|_| function.block_of(value) == skipped).unwrap_or(value);
        let node = &mut function[phi];
        if let Op::Phi(blocks) = &mut node.op {
            *blocks = blocks.iter().copied().chain([from]).collect();
            node.operands.push(value);
        }
    }
}

/// What `phi` takes from a block, if it is a phi and does.
fn incoming(function: &Function, phi: Value, from: BlockId) -> Option<Value> {
    let Op::Phi(blocks) = &function[phi].op else { return None };
    Some(function[phi].operands[blocks.iter().position(|&it| it == from)?])
}

/// The blocks that can be reached, and the one that returns. A block that `merges` joins its only
/// predecessor, if that leads nowhere else. Phis lose the edges that are gone, and name the merged blocks.
pub(super) fn merged_blocks(
    function: &mut Function,
    merges: &dyn Fn(BlockId) -> bool,
) -> Vec<MergedBlock> {
    let last = function.blocks.len() - 1;
    let mut predecessors = vec![Vec::new(); last + 1];
    let mut pending = vec![BlockId(0)];
    while let Some(block) = pending.pop() {
        for next in function.blocks[block.0].exit.successors() {
            pending.extend(predecessors[next.0].is_empty().then_some(next));
            predecessors[next.0].push(block);
        }
    }
    let absorbed = |block: usize| match function.blocks[block].exit {
        Exit::Jump(next) if predecessors[next.0].len() == 1 && merges(next) => Some(next.0),
        _ => None,
    };
    let is_head = |&block: &usize| match predecessors[block][..] {
        [] => block == 0 || block == last,
        [only] => absorbed(only.0).is_none(),
        _ => true,
    };
    let chain = |head| std::iter::successors(Some(head), |&it| absorbed(it)).collect();
    let mut chains: Vec<Vec<usize>> = (0..=last).filter(is_head).map(chain).collect();
    chains.sort_by_key(|chain| chain.ends_with(&[last]));
    let mut places = vec![BlockId(0); last + 1];
    for (place, chain) in chains.iter().enumerate() {
        chain.iter().for_each(|&block| places[block] = BlockId(place));
    }

    let mut merged = Vec::new();
    for chain in &chains {
        for &block in chain {
            for phi in function.blocks[block].nodes.clone().map(Value::at) {
                let node = &mut function[phi];
                let Op::Phi(from) = &mut node.op else { continue };
                let edges = from.iter().zip(&node.operands);
                let edges = edges.filter(|edge| predecessors[block].contains(edge.0));
                let (kept, operands): (Vec<_>, _) =
                    edges.map(|(from, &value)| (places[from.0], value)).unzip();
                (*from, node.operands) = (kept.into(), operands);
                if let (true, &[only]) = (block != chain[0], &node.operands[..]) {
                    function.replace_uses(phi, only);
                }
            }
        }
    }
    for chain in &chains {
        let mut exit = function.blocks[chain[chain.len() - 1]].exit.clone();
        targets_mut(&mut exit).into_iter().for_each(|target| *target = places[target.0]);
        let nodes = chain.iter().map(|&block| function.blocks[block].nodes.clone()).collect();
        merged.push(MergedBlock { nodes, exit });
    }
    merged
}
