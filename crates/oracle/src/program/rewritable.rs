//! Which fast-math flags of a function can take effect.
//!
//! A rewrite needs its flag on every operation that it takes in. So `reassoc` and `contract` free
//! nothing on an operation that has no neighbour with either.

use laneproof_ir::{Flags, FloatOp, Function, Node, Op, Traits, Value};

use crate::environment::REWRITE_FLAGS;

const JOINING: Flags = Flags::REASSOC.union(Flags::CONTRACT);

/// For each node, the flags that it has in vain. `granted` are those of every operation, and a callee
/// has neighbours in its callers.
pub(super) fn idle_flags(function: &Function, granted: Flags, is_callee: bool) -> Vec<Flags> {
    // A widening may be contracted with the narrowing before it, and 16-bit floats are computed in `float`.
    let widens = |node: &Node| {
        let is_short =
            |&it: &Value| function[it].ty.element().is_float() && function[it].ty.lane_bits() == 16;
        matches!(node.op, Op::Float(op) if op == FloatOp::Extend || node.operands.iter().any(is_short))
    };
    let joins = |node: &Node| {
        let flags = node.flags | granted;
        rounds(node) && flags.intersects(JOINING) || flags.contains(Flags::CONTRACT) && widens(node)
    };
    // Memory and callees are one more value, which takes all that goes in and gives all that comes out.
    let outside = function.nodes.len();
    let mut edges = Vec::new();
    for (value, node) in function.values() {
        let (value, is_call) = (value.index(), node.op.callee().is_some());
        edges.extend(node.operands.iter().map(|it| (it.index(), value)));
        if node.op.is(Traits::EFFECT) {
            edges.push((value, outside));
        }
        if is_call
            || matches!(node.op, Op::Load(_))
            || node.op.is(Traits::MASKED)
            || is_callee && matches!(node.op, Op::Param(_))
        {
            edges.push((outside, value));
        }
    }
    edges.extend(function.results.iter().filter(|_| is_callee).map(|it| (it.index(), outside)));
    let reaches_others = is_callee || function.nodes.iter().any(|it| it.op.callee().is_some());
    let mut has_neighbour = vec![false; outside + 1];
    // Forwards and then backwards, through all that only moves or converts.
    for _ in 0..2 {
        edges.sort_unstable();
        let mut is_reached = vec![false; outside + 1];
        let mut pending = Vec::from_iter((0..outside).filter(|&it| joins(&function.nodes[it])));
        pending.extend(reaches_others.then_some(outside));
        while let Some(from) = pending.pop() {
            let own = edges[edges.partition_point(|it| it.0 < from)..].iter();
            for &(_, to) in own.take_while(|it| it.0 == from) {
                let passes_on = function.nodes.get(to).is_none_or(|it| !rounds(it) || converts(it));
                if !std::mem::replace(&mut is_reached[to], true) && passes_on {
                    pending.push(to);
                }
            }
        }
        has_neighbour.iter_mut().zip(is_reached).for_each(|(has, is)| *has |= is);
        edges.iter_mut().for_each(|it| *it = (it.1, it.0));
    }
    // A compiler's own option may stand for extra precision, which one operation can show.
    let alone = JOINING - (granted & Flags::REASSOC);
    let idle = |(node, has_neighbour): (&Node, bool)| {
        use FloatOp::*;
        let alone = if has_neighbour { Flags::empty() } else { alone };
        match node.op.plain() {
            Op::Float(Add | Sub | Mul) => (REWRITE_FLAGS - JOINING) | alone,
            Op::Float(Fma | MulAdd) => (REWRITE_FLAGS - JOINING) | (alone & Flags::CONTRACT),
            Op::Float(Div | Sqrt | Truncate) => alone,
            _ => Flags::empty(),
        }
    };
    function.nodes.iter().zip(has_neighbour).map(idle).collect()
}

/// Whether it is float arithmetic whose result may be inexact.
pub(crate) fn rounds(node: &Node) -> bool {
    use FloatOp::*;
    match node.op.plain() {
        Op::Float(op) => matches!(op, Add | Sub | Mul | Div | Rem | Sqrt | Fma | MulAdd | Truncate),
        Op::Intrinsic(it) => it.is(Traits::REDUCES) || *it == laneproof_ir::Intrinsic::Ldexp,
        _ => false,
    }
}

fn converts(node: &Node) -> bool {
    *node.op.plain() == Op::Float(FloatOp::Truncate)
}
