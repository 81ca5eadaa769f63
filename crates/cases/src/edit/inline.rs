//! Puts the body of a callee in place of a call.

use laneproof_ir::{Block, BlockId, Constant, Exit, Function, Node, Op, Value};

use super::{splice, targets_mut};

/// Replaces `call` by the body of `callee`, without the promises of its parameters and result.
pub(crate) fn inline(function: &mut Function, call: Value, callee: &Function) {
    let (home, at, mut body) = (function.block_of(call), call.index(), callee.clone());
    let arguments = function[call].operands.clone();
    let placed =
        |it: Value| arguments.get(it.index()).copied().unwrap_or(Value::at(at + it.index()));
    body.uses_mut(|_| true).for_each(|it| *it = placed(*it));
    let unused = |node: &Node| Node::new(Op::Const(Constant::POISON), node.ty, &[]);
    body.nodes[..arguments.len()].iter_mut().for_each(|param| *param = unused(param));
    rename_blocks(&mut body, |it| it + home.0, |it| it + home.0);

    let added = body.blocks.len().saturating_sub(1);
    if added > 0 && function.blocks.is_empty() {
        function.end_block(Exit::Return);
    }
    // Edges into the block of the call reach its first part, and edges out of it leave its last.
    let after = |first: usize| move |it: usize| if it >= first { it + added } else { it };
    rename_blocks(function, after(home.0 + 1), after(home.0));
    let call = Value::at(at + body.nodes.len());
    splice(function, home, at, body.nodes);
    if added > 0 {
        let whole = function.blocks[home.0].clone();
        let shifted = |it: Block| Block { nodes: it.nodes.start + at..it.nodes.end + at, ..it };
        let mut parts: Vec<_> = body.blocks.into_iter().map(shifted).collect();
        parts[0].nodes.start = whole.nodes.start;
        (parts[added].nodes.end, parts[added].exit) = (whole.nodes.end, whole.exit);
        function.blocks.splice(home.0..=home.0, parts);
    }

    let returned: Vec<_> = [call].into_iter().chain(function.members(call)).collect();
    returned.iter().for_each(|&it| function[it] = unused(&function[it]));
    for (&old, &new) in returned.iter().zip(&body.results) {
        function.replace_uses(old, new);
    }
}

/// Renumbers the blocks that exits lead to, and those that phis take values from.
fn rename_blocks(
    function: &mut Function,
    target: impl Fn(usize) -> usize,
    source: impl Fn(usize) -> usize,
) {
    let targets = function.blocks.iter_mut().flat_map(|block| targets_mut(&mut block.exit));
    targets.for_each(|it| *it = BlockId(target(it.0)));
    for node in &mut function.nodes {
        if let Op::Phi(from) = &mut node.op {
            from.iter_mut().for_each(|it| *it = BlockId(source(it.0)));
        }
    }
}
