//! Operations and operands that make no difference.

use laneproof_ir::{BinaryOp, Node, Op, Value};

use crate::Rule;
use crate::builder::Builder;
use crate::definedness::Definedness;
use crate::patterns::{as_bitcast, as_select, as_shuffle};

pub(crate) const RULES: &[Rule] = &[
    Rule::simplify("identity-shuffle", identity_shuffle),
    Rule::simplify("unused-operand", unused_operand),
    Rule::simplify("reinserted-lane", reinserted_lane),
    Rule::simplify("identity-bitcast", identity_bitcast),
    Rule::simplify("needless-freeze", needless_freeze),
    Rule::simplify("decided-select", decided_select),
    Rule::simplify("neutral-operand", neutral_operand),
];

/// `shuffle(a, b, identity) = a` or `b`
fn identity_shuffle(_: &mut Builder, node: &Node) -> Option<Value> {
    let ([first, second], mask) = as_shuffle(node)?;
    mask.is_identity().then(|| if mask.used_operands()[0] { first } else { second })
}

/// `shuffle(a, b, m) = shuffle(a, poison, m)` where `m` does not read `b`, and likewise for `a`
fn unused_operand(b: &mut Builder, node: &Node) -> Option<Value> {
    let (mut operands, mask) = as_shuffle(node)?;
    let used = mask.used_operands();
    let side = (0..2).find(|&side| !used[side] && !b.is_poison(operands[side]))?;
    operands[side] = b.add_poison(b[operands[side]].ty);
    Some(b.add_like(node, &operands))
}

/// `insert(v, extract(v, I), I) = v`
fn reinserted_lane(b: &mut Builder, node: &Node) -> Option<Value> {
    let (vector, element, lane) = b.as_lane_insert(node)?;
    (b.as_lane_extract(&b[element])? == (vector, lane)).then_some(vector)
}

/// `bitcast(x) = x` and `bitcast(bitcast(x)) = x`, where the result has the type of `x`
fn identity_bitcast(b: &mut Builder, node: &Node) -> Option<Value> {
    let operand = as_bitcast(node)?;
    [Some(operand), as_bitcast(&b[operand])].into_iter().flatten().find(|&it| b[it].ty == node.ty)
}

/// `freeze(x) = x` where `x` is neither undef nor poison
fn needless_freeze(b: &mut Builder, node: &Node) -> Option<Value> {
    let Op::Freeze = node.op else { return None };
    Some(node.operands[0]).filter(|&value| b.definedness(value) == Definedness::Defined)
}

/// `select(true, a, b) = select(false, b, a) = select(c, a, a) = select(c, a, poison) = a`
fn decided_select(b: &mut Builder, node: &Node) -> Option<Value> {
    let [condition, if_true, if_false] = as_select(node)?;
    if b.can_be(condition, 1) || b.same(if_true, if_false) {
        Some(if_true)
    } else if b.can_be(condition, 0) || b.is_poison(if_true) {
        Some(if_false)
    } else {
        b.is_poison(if_false).then_some(if_true)
    }
}

/// `x + 0 = x * 1 = x & -1 = x`, and so on
fn neutral_operand(b: &mut Builder, node: &Node) -> Option<Value> {
    use BinaryOp::*;
    let Op::Binary(op) = node.op else { return None };
    let neutral = match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr | UMax => 0,
        UAddSat | SAddSat | USubSat | SSubSat => 0,
        Mul | UDiv | SDiv => 1,
        And | UMin => node.ty.element().all_ones(),
        URem | SRem | SMin | SMax => return None,
    };
    b.can_be(node.operands[1], neutral).then_some(node.operands[0])
}
