//! Canonical forms.

use laneproof_ir::{BinaryOp, Node, Value};

use crate::Rule;
use crate::builder::Builder;
use crate::patterns::{as_binary, as_select, as_shuffle};

pub(crate) const RULES: &[Rule] = &[
    Rule::convert("repeated-operand", repeated_operand),
    Rule::convert("only-second-operand", only_second_operand),
    Rule::convert("order-inserts", order_inserts),
    Rule::convert("select-of-not", select_of_not),
];

/// `shuffle(a, a, m) = shuffle(a, poison, m on the first operand)`
fn repeated_operand(b: &mut Builder, node: &Node) -> Option<Value> {
    let ([first, second], mask) = as_shuffle(node)?;
    (first == second).then(|| b.add_shuffle(first, None, mask.on_first_operand()))
}

/// `shuffle(a, b, m) = shuffle(b, poison, m commuted)` where `m` reads only `b`
fn only_second_operand(b: &mut Builder, node: &Node) -> Option<Value> {
    let ([_, second], mask) = as_shuffle(node)?;
    (mask.used_operands() == [false, true]).then(|| b.add_shuffle(second, None, mask.commuted()))
}

/// `insert(insert(v, x, J), y, I) = insert(insert(v, y, I), x, J)` where `I < J`
fn order_inserts(b: &mut Builder, node: &Node) -> Option<Value> {
    let (inner, element, lane) = b.as_lane_insert(node)?;
    let (base, earlier_element, earlier_lane) = b.as_lane_insert(&b[inner])?;
    let (index, earlier_index) = (node.operands[2], b[inner].operands[2]);
    (lane < earlier_lane).then(|| {
        let lower = b.add_like(node, &[base, element, index]);
        b.add_like(node, &[lower, earlier_element, earlier_index])
    })
}

/// `select(xor(c, true), a, b) = select(c, b, a)`
fn select_of_not(b: &mut Builder, node: &Node) -> Option<Value> {
    let [negated, if_true, if_false] = as_select(node)?;
    let [left, right] = as_binary(&b[negated], BinaryOp::Xor)?;
    let (condition, _) = [(left, right), (right, left)].into_iter().find(|it| b.can_be(it.1, 1))?;
    Some(b.add_like(node, &[condition, if_false, if_true]))
}
