//! Results and lanes that are poison whatever the arguments are.

use laneproof_ir::{Lane, Mask, Node, Op, Traits, Value};

use crate::Rule;
use crate::builder::Builder;
use crate::patterns::{as_insert, as_shuffle, locate};

pub(crate) const RULES: &[Rule] = &[
    Rule::simplify("all-poison-mask", all_poison_mask),
    Rule::simplify("poison-operand", poison_operand),
    Rule::simplify("index-out-of-range", index_out_of_range),
    Rule::simplify("insert-of-poison", insert_of_poison),
    Rule::simplify("insert-into-poison", insert_into_poison),
    Rule::simplify("poison-picks", poison_picks),
];

/// `shuffle(a, b, all poison) = poison`
fn all_poison_mask(b: &mut Builder, node: &Node) -> Option<Value> {
    as_shuffle(node)?.1.is_all_poison().then(|| b.add_poison(node.ty))
}

/// `op(.., poison, ..) = poison`, but for freeze, a select's arms and what an insert keeps
fn poison_operand(b: &mut Builder, node: &Node) -> Option<Value> {
    let spreading = match node.op {
        Op::Freeze => return None,
        // A poison divisor is undefined behaviour, which folding would hide from the fuzzer.
        Op::Binary(op) if op.divides() => return None,
        Op::Select | Op::Extract => &node.operands[..1],
        _ if node.op.is(Traits::LANES) => &node.operands[..],
        _ => return None,
    };
    spreading.iter().any(|&operand| b.is_poison(operand)).then(|| b.add_poison(node.ty))
}

/// `insert(v, x, I) = extract(v, I) = poison` where `I` is past the end, undef or poison
fn index_out_of_range(b: &mut Builder, node: &Node) -> Option<Value> {
    let (Op::Insert | Op::Extract, &[vector, .., index]) = (&node.op, &node.operands[..]) else {
        return None;
    };
    let is_outside = b.constant(index).is_some() && b.lane_at(vector, index).is_none();
    is_outside.then(|| b.add_poison(node.ty))
}

/// `insert(v, poison, i) = v`; not so for undef, since that lane of `v` may be poison
fn insert_of_poison(b: &mut Builder, node: &Node) -> Option<Value> {
    let [vector, element, _] = as_insert(node)?;
    b.is_poison(element).then_some(vector)
}

/// `insert(poison, C, I) = <poison, .., C, .., poison>`: the one defined lane stays
fn insert_into_poison(b: &mut Builder, node: &Node) -> Option<Value> {
    let (_, element, lane) = b.as_lane_insert(node).filter(|&(base, ..)| b.is_poison(base))?;
    let kept = b.splat(element)?;
    let lanes = (0..node.ty.lanes()).map(|at| if at == lane { kept } else { Lane::Poison });
    Some(b.add_const(node.ty, lanes.collect()))
}

/// A pick of a lane that is known to be poison is a poison pick; a pick of undef is not
fn poison_picks(b: &mut Builder, node: &Node) -> Option<Value> {
    let (operands, mask) = as_shuffle(node)?;
    let picks_poison = |index| {
        let (source, lane) = locate(operands, mask, index);
        is_poison_lane(b, source, lane)
    };
    mask.defined().find(|&(_, index)| picks_poison(index))?;
    let kept = |lane: usize| mask.picks()[lane].index().filter(|&index| !picks_poison(index));
    let mask = Mask::from_fn(mask.source_lanes(), mask.lanes(), kept).ok()?;
    Some(b.add_shuffle(operands[0], Some(operands[1]), mask))
}

fn is_poison_lane(b: &Builder, vector: Value, lane: usize) -> bool {
    match &b[vector].op {
        Op::Const(constant) => constant.lane(lane) == Lane::Poison,
        Op::Shuffle(mask) => mask.picks()[lane].is_poison(),
        _ => b
            .as_lane_insert(&b[vector])
            .is_some_and(|(base, _, at)| at != lane && b.is_poison(base)),
    }
}
