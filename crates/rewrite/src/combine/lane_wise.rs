//! Shuffles and lane-wise operations.

use laneproof_ir::{Constant, Flags, Lane, Mask, Node, Op, Operands, Traits, Value};

use super::shuffles::shuffle_of_shuffles;
use crate::Rule;
use crate::builder::Builder;
use crate::patterns::{as_permute, as_select};

pub(crate) const RULES: &[Rule] = &[
    Rule::simplify("select-to-blend", select_to_blend),
    Rule::convert("sink-shuffle", sink_shuffle),
    Rule::convert("hoist-shuffle", hoist_shuffle),
];

/// `select(C, a, b) = shuffle(a, b, lanes in place)` for a constant vector `C`
fn select_to_blend(b: &mut Builder, node: &Node) -> Option<Value> {
    let [condition, if_true, if_false] = as_select(node)?;
    let chosen = b.constant(condition).filter(|_| b[condition].ty.is_vector())?;
    if !b.may_split(if_true) || !b.may_split(if_false) {
        return None;
    }
    let n = node.ty.lanes();
    let mask = Mask::from_fn(n, n, |lane| match chosen.lane(lane) {
        Lane::Poison => None,
        // An undef condition still picks an arm.
        Lane::Bits(1) | Lane::Undef => Some(lane),
        Lane::Bits(_) => Some(n + lane),
    });
    Some(b.add_shuffle(if_true, Some(if_false), mask.ok()?))
}

/// `op(shuffle(a, m), shuffle(b, m), C) = shuffle(op(a, b, C unshuffled), m)`
fn sink_shuffle(b: &mut Builder, node: &Node) -> Option<Value> {
    // The operation would see lanes that the shuffle left out, which only a division minds.
    if !commutes_with_shuffles(b, node) || divides(node) {
        return None;
    }
    let (_, mask) = node.operands.iter().find_map(|&operand| as_permute(&b[operand]))?;
    let is_shuffled = |operand| as_permute(&b[operand]).is_some_and(|(_, own)| own == mask);
    // A select hides a poison lane of the arm that it does not pick.
    let hides_poison = node.op == Op::Select && has_poison(mask) && !is_shuffled(node.operands[0]);
    if hides_poison || !node.operands.iter().all(|&it| is_shuffled(it) || b.constant(it).is_some())
    {
        return None;
    }
    let mask = mask.clone();
    let n = mask.source_lanes();
    let operands = node.operands.iter().map(|&operand| match b.constant(operand) {
        Some(constant) => {
            Some(b.add_const(b[operand].ty.with_lanes(n), unshuffled(constant, &mask)?))
        }
        None => Some(b[operand].operands[0]),
    });
    let operands = operands.collect::<Option<Operands>>()?;
    let moved = Node::new(node.op.clone(), node.ty.with_lanes(n), &operands);
    let moved = b.push(moved.with_flags(node.flags));
    Some(b.add_shuffle(moved, None, mask))
}

/// `shuffle(op(a, C), m) = op(shuffle(a, m), C shuffled)`, if that leaves at most one more shuffle
fn hoist_shuffle(b: &mut Builder, node: &Node) -> Option<Value> {
    let (source, mask) = as_permute(node)?;
    let inner = &b[source];
    // Two copies of a float operation may give different NaNs or zeros, and a poison divisor is
    // undefined behaviour.
    let is_unsafe = matches!(inner.op, Op::Float(_))
        || inner.flags.contains(Flags::NSZ)
        || divides(inner) && has_poison(mask);
    let absorbs = |&&operand: &&Value| matches!(b[operand].op, Op::Const(_) | Op::Shuffle(_));
    let new_shuffles = inner.operands.iter().filter(|operand| !absorbs(operand)).count();
    if !commutes_with_shuffles(b, inner) || is_unsafe || new_shuffles > 1 {
        return None;
    }
    let mut moved = Node::new(inner.op.clone(), node.ty, &inner.operands).with_flags(inner.flags);
    moved.operands.iter_mut().for_each(|operand| *operand = shuffled(b, *operand, mask));
    Some(b.push(moved))
}

/// Freeze is lane-wise too, but copies of a frozen lane are equal and frozen copies need not be.
fn commutes_with_shuffles(b: &Builder, node: &Node) -> bool {
    node.op.is(Traits::LANES)
        && !matches!(node.op, Op::Freeze)
        && node.operands.iter().all(|&operand| b[operand].ty.is_vector())
}

fn divides(node: &Node) -> bool {
    matches!(node.op, Op::Binary(op) if op.divides())
}

fn has_poison(mask: &Mask) -> bool {
    mask.picks().iter().any(|pick| pick.is_poison())
}

fn shuffled(b: &mut Builder, operand: Value, mask: &Mask) -> Value {
    let ty = b[operand].ty.with_lanes(mask.lanes());
    if let Some(constant) = b.constant(operand) {
        let lanes = mask.picks().iter().map(|pick| pick.index().map(|index| constant.lane(index)));
        return b.add_const(ty, lanes.map(|lane| lane.unwrap_or(Lane::Poison)).collect());
    }
    let unused = b.add_poison(b[operand].ty);
    let shuffle = Node::new(Op::Shuffle(mask.clone()), ty, &[operand, unused]);
    shuffle_of_shuffles(b, &shuffle).unwrap_or_else(|| b.push(shuffle))
}

/// A constant that `mask` shuffles to `constant`, unless two copies of one lane would have to differ.
fn unshuffled(constant: &Constant, mask: &Mask) -> Option<Constant> {
    if constant.as_splat().is_some() {
        return Some(constant.clone());
    }
    let mut lanes = vec![Lane::Poison; mask.source_lanes()];
    for (lane, index) in mask.defined() {
        lanes[index] = match (lanes[index], constant.lane(lane)) {
            (Lane::Poison, only) | (only, Lane::Poison) => only,
            (earlier, wanted) => (earlier == wanted).then_some(wanted)?,
        };
    }
    Some(lanes.into())
}
