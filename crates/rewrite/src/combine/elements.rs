//! Chains of inserts and extracts.

use laneproof_ir::{Mask, Node, Op, Value};

use crate::Rule;
use crate::builder::Builder;
use crate::patterns::{as_extract, as_insert, as_shuffle, locate};

pub(crate) const RULES: &[Rule] = &[
    Rule::simplify("extract-of-insert", extract_of_insert),
    Rule::simplify("extract-past-insert", extract_past_insert),
    Rule::simplify("extract-of-shuffle", extract_of_shuffle),
    Rule::simplify("overwritten-insert", overwritten_insert),
    Rule::simplify("insert-of-extract", insert_of_extract),
    Rule::simplify("unpicked-insert", unpicked_insert),
];

/// `extract(insert(v, x, i), i) = x`
fn extract_of_insert(b: &mut Builder, node: &Node) -> Option<Value> {
    let [vector, index] = as_extract(node)?;
    let [_, element, inserted_at] = as_insert(&b[vector])?;
    same_index(b, vector, index, inserted_at).then_some(element)
}

/// `extract(insert(v, x, I), J) = extract(v, J)` where `I != J`
fn extract_past_insert(b: &mut Builder, node: &Node) -> Option<Value> {
    let (vector, lane) = b.as_lane_extract(node)?;
    let (base, _, inserted_lane) = b.as_lane_insert(&b[vector])?;
    (lane != inserted_lane).then(|| b.add_like(node, &[base, node.operands[1]]))
}

/// `extract(shuffle(a, b, m), I) = extract(a or b, m[I])`
fn extract_of_shuffle(b: &mut Builder, node: &Node) -> Option<Value> {
    let (vector, lane) = b.as_lane_extract(node)?;
    let (operands, mask) = as_shuffle(&b[vector])?;
    let Some(index) = mask.picks()[lane].index() else { return Some(b.add_poison(node.ty)) };
    let (source, source_lane) = locate(operands, mask, index);
    let index = b.add_index(source_lane);
    Some(b.add(Op::Extract, node.ty, &[source, index]))
}

/// `insert(insert(v, x, i), y, i) = insert(v, y, i)`
fn overwritten_insert(b: &mut Builder, node: &Node) -> Option<Value> {
    let [vector, element, index] = as_insert(node)?;
    let [base, _, earlier] = as_insert(&b[vector])?;
    same_index(b, vector, index, earlier).then(|| b.add_like(node, &[base, element, index]))
}

/// `insert(v, extract(w, J), I) = shuffle(v, w, identity but for lane I)`
fn insert_of_extract(b: &mut Builder, node: &Node) -> Option<Value> {
    let (base, element, lane) = b.as_lane_insert(node).filter(|&(base, ..)| b.may_split(base))?;
    let (mut source, mut source_lane) = b.as_lane_extract(&b[element])?;
    let (n, source_lanes) = (node.ty.lanes(), b[source].ty.lanes());
    if source_lanes != n {
        let resize = Mask::from_fn(source_lanes, n, |at| (at == lane).then_some(source_lane));
        (source, source_lane) = (b.add_shuffle(source, None, resize.ok()?), lane);
    }
    let mask = Mask::from_fn(n, n, |at| Some(if at == lane { n + source_lane } else { at }));
    Some(b.add_shuffle(base, Some(source), mask.ok()?))
}

/// `shuffle(insert(v, x, I), w, m) = shuffle(v, w, m)` where `m` does not pick lane `I`
fn unpicked_insert(b: &mut Builder, node: &Node) -> Option<Value> {
    let (mut operands, mask) = as_shuffle(node)?;
    let (side, base) = operands.iter().enumerate().find_map(|(side, &operand)| {
        let (base, _, lane) = b.as_lane_insert(&b[operand])?;
        let inserted = side * mask.source_lanes() + lane;
        mask.defined().all(|(_, index)| index != inserted).then_some((side, base))
    })?;
    operands[side] = base;
    Some(b.add_like(node, &operands))
}

/// Constant indices may differ in type and still name one lane.
fn same_index(b: &Builder, vector: Value, one: Value, other: Value) -> bool {
    one == other
        || b.lane_at(vector, one).is_some_and(|lane| b.lane_at(vector, other) == Some(lane))
}
