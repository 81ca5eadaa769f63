//! Small edits of a function, for the reducer and the mutator.
//!
//! An edit may append the parameters and constants that it needs, and change where blocks lead.
//! [`normalized`] puts the new nodes in place, and drops what is no longer reached or used.

mod flow;
mod inline;
mod normal;

use laneproof_ir::{BlockId, Callee, Function, Intrinsic, Node, Op, Type, Value};

pub(crate) use flow::{redirect, targets_mut};
pub(crate) use inline::inline;
pub(crate) use normal::{forget_unused_symbols, merged, normalized};

pub(crate) type Edits<'a> = Box<dyn Iterator<Item = Function> + 'a>;

/// A copy of `function` after `edit`.
pub(crate) fn edited(function: &Function, edit: impl FnOnce(&mut Function)) -> Function {
    let mut copy = function.clone();
    edit(&mut copy);
    copy
}

/// Puts `nodes` at position `at`, in block `home`. They name values by their new positions.
pub(crate) fn splice(function: &mut Function, home: BlockId, at: usize, nodes: Vec<Node>) {
    let count = nodes.len();
    let later = function.uses_mut(|_| true).filter(|it| it.index() >= at);
    later.for_each(|it| *it = Value::at(it.index() + count));
    function.nodes.splice(at..at, nodes);
    for (index, block) in function.blocks.iter_mut().enumerate().skip(home.0) {
        block.nodes.start += if index > home.0 { count } else { 0 };
        block.nodes.end += count;
    }
}

/// Whether `value` is one of several that a call returns together.
pub(crate) fn is_in_aggregate(function: &Function, value: Value) -> bool {
    function[value].op.is_member() || function.members(value).next().is_some()
}

/// A call that observes values of these types. Its name tells them, so no two declarations clash.
pub(crate) fn observer(types: &[Type]) -> Op {
    let suffix = |ty: &Type| match (ty.is_vector(), ty.is_scalable()) {
        (true, true) => format!(".nxv{}{}", ty.lanes(), ty.element()),
        (true, false) => format!(".v{}{}", ty.lanes(), ty.element()),
        (false, _) => format!(".{ty}"),
    };
    Op::Call(format!("use{}", types.iter().map(suffix).collect::<String>()).into())
}

/// Whether `node` calls a function of which nothing is known, and only for its effect.
pub(crate) fn observes(function: &Function, node: &Node) -> bool {
    node.ty == Type::VOID
        && node.op.callee().is_some_and(|name| {
            !name.starts_with("llvm.") && !matches!(function.callee(name), Some(Callee::Defined(_)))
        })
}

/// Whether operand `place` of `node` must stay as it is: an immediate, the size of an `alloca`, or
/// the call that a member belongs to. Any constant of an unknown intrinsic may be an immediate.
pub(crate) fn is_pinned(function: &Function, node: &Node, place: usize) -> bool {
    let is_constant = || function.constant(node.operands[place]).is_some();
    match node.op.plain() {
        Op::Intrinsic(Intrinsic::Alloca) | Op::TargetCall(_) => is_constant(),
        Op::Intrinsic(intrinsic) => intrinsic.immediates().contains(&place),
        Op::Call(name) => name.starts_with("llvm.") && is_constant(),
        op => op.is_member(),
    }
}

/// For each node, whether it is a constant that some use [pins](is_pinned).
pub(crate) fn immediates(function: &Function) -> Vec<bool> {
    let mut immediates = vec![false; function.nodes.len()];
    for node in function.instructions().filter(|node| !node.op.is_member()) {
        for (place, operand) in node.operands.iter().enumerate() {
            immediates[operand.index()] |= is_pinned(function, node, place);
        }
    }
    immediates
}
