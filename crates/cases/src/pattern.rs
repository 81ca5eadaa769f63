//! Tells whether a function may hold a smaller one that is known to fail.

use std::mem::discriminant;

use laneproof_ir::{Constant, Function, Lane, Node, Op, Value};

use crate::footprint::{straightened, unusual};

fn has_hole(constant: &Constant) -> bool {
    constant.stored_lanes().iter().any(|lane| lane.bits().is_none())
}

/// Whether `function` has the pattern of `reduced`: the same operations feeding each other, seen
/// through bitcasts, on values that are at least as large. Where `reduced` needs a constant or an
/// unusual element, `function` must have the like.
///
/// It is a guess either way, for steering a campaign around a known failure. Its time is the
/// product of the two lengths.
pub fn may_contain(function: &Function, reduced: &Function) -> bool {
    let (function, reduced) = (&*straightened(function), &*straightened(reduced));
    if reduced.blocks.len() > function.blocks.len() || reduced.has_loop() && !function.has_loop() {
        return false;
    }
    let length = function.nodes.len();
    // Whether a node of `reduced` matches a node of `function`, row by row.
    let mut matches = vec![false; reduced.nodes.len() * length];
    for (part, pattern) in reduced.values() {
        for (value, node) in function.values() {
            let fits =
                |wanted: Value, given: Value| matches[wanted.index() * length + given.index()];
            let has_operand =
                |&wanted: &Value| node.operands.iter().any(|&given| fits(wanted, given));
            let found = match (&pattern.op, &node.op) {
                (Op::Param(_), _) => true,
                (Op::Const(constant), _) if constant.as_splat() == Some(Lane::Poison) => true,
                (Op::Const(wanted), Op::Const(given)) => has_hole(given) || !has_hole(wanted),
                // What a phi takes may come later, and is not compared.
                (Op::Phi(_), Op::Phi(_)) => is_like(reduced, pattern, function, node),
                (Op::Bitcast, _) if reduced[pattern.operands[0]].op.is_instruction() => {
                    fits(pattern.operands[0], value)
                }
                (Op::Bitcast, _) if !reduced.results.contains(&part) => true,
                _ if is_like(reduced, pattern, function, node) => {
                    pattern.operands.iter().all(has_operand)
                }
                (_, Op::Bitcast | Op::Freeze) => fits(part, node.operands[0]),
                _ => false,
            };
            matches[part.index() * length + value.index()] = found;
        }
        let row = &matches[part.index() * length..][..length];
        if pattern.op.is_instruction() && !row.contains(&true) {
            return false;
        }
    }
    let count = |function: &Function, op: &Op| {
        function.instructions().filter(|node| discriminant(&node.op) == discriminant(op)).count()
    };
    let mut ops = reduced.instructions().map(|node| &node.op).filter(|op| **op != Op::Bitcast);
    ops.all(|op| count(reduced, op) <= count(function, op))
}

fn is_like(reduced: &Function, pattern: &Node, function: &Function, node: &Node) -> bool {
    let widest = |function: &Function, node: &Node| {
        let types = node.operands.iter().map(|&it| function[it].ty);
        types.fold(node.ty, |most, ty| if ty.bits() > most.bits() { ty } else { most })
    };
    let same_op = match (&pattern.op, &node.op) {
        (Op::Target(wanted), Op::Target(given)) => wanted.op == given.op,
        (Op::Funnel(_), Op::Funnel(_)) => true,
        (wanted, given) => wanted.name() == given.name(),
    };
    same_op && {
        let (wanted, given) = (widest(reduced, pattern), widest(function, node));
        given.bits() >= wanted.bits()
            && (given.is_scalable() || !wanted.is_scalable())
            && (wanted.element().is_float() == given.element().is_float()
                || !wanted.element().is_float())
            && unusual(wanted.element()).is_none_or(|it| unusual(given.element()) == Some(it))
    }
}
