//! Swaps that hold for any operands.

use laneproof_ir::{BinaryOp, Node, Op, Predicate, Value};

use crate::Rule;
use crate::builder::Builder;
use crate::patterns::{as_select, as_shuffle};

pub(crate) const RULES: &[Rule] = &[
    Rule::convert("swap-shuffle", swap_shuffle),
    Rule::convert("swap-binary", swap_binary),
    Rule::convert("swap-compare", swap_compare),
    Rule::convert("swap-select", swap_select),
];

/// `shuffle(a, b, m) = shuffle(b, a, m commuted)`
fn swap_shuffle(b: &mut Builder, node: &Node) -> Option<Value> {
    let ([first, second], mask) = as_shuffle(node)?;
    Some(b.add_shuffle(second, Some(first), mask.commuted()))
}

/// `a op b = b op a` for a commutative `op`
fn swap_binary(b: &mut Builder, node: &Node) -> Option<Value> {
    use BinaryOp::*;
    let Op::Binary(op) = node.op else { return None };
    matches!(op, Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax | UAddSat | SAddSat)
        .then(|| b.add_like(node, &[node.operands[1], node.operands[0]]))
}

/// `a < b = b > a`, and so on
fn swap_compare(b: &mut Builder, node: &Node) -> Option<Value> {
    let Op::Compare(predicate) = node.op else { return None };
    let operands = [node.operands[1], node.operands[0]];
    let swapped = Node::new(Op::Compare(mirrored(predicate)), node.ty, &operands);
    Some(b.push(swapped.with_flags(node.flags)))
}

/// `select(x < y, a, b) = select(x >= y, b, a)`, and so on
fn swap_select(b: &mut Builder, node: &Node) -> Option<Value> {
    let [condition, if_true, if_false] = as_select(node)?;
    let Op::Compare(predicate) = b[condition].op else { return None };
    let opposite = b.push(Node { op: Op::Compare(negated(predicate)), ..b[condition].clone() });
    Some(b.add_like(node, &[opposite, if_false, if_true]))
}

fn mirrored(predicate: Predicate) -> Predicate {
    use Predicate::*;
    partner(predicate, &[(Ugt, Ult), (Uge, Ule), (Sgt, Slt), (Sge, Sle)])
}

fn negated(predicate: Predicate) -> Predicate {
    use Predicate::*;
    partner(predicate, &[(Eq, Ne), (Ugt, Ule), (Uge, Ult), (Sgt, Sle), (Sge, Slt)])
}

/// The other member of the pair that holds `predicate`, or else itself.
fn partner(predicate: Predicate, pairs: &[(Predicate, Predicate)]) -> Predicate {
    let mut both_ways = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    both_ways.find(|&(one, _)| one == predicate).map_or(predicate, |(_, other)| other)
}
