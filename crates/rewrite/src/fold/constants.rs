//! Operations on constants. Lanes that are only moved keep their undef; arithmetic takes it as 0.

use laneproof_ir::{ByteOrder, Constant, Flags, Lane, Node, Op, Type, Value};

use super::arithmetic::Integers;
use crate::Rule;
use crate::builder::Builder;
use crate::patterns::{as_bitcast, as_select, as_shuffle};

pub(crate) const RULES: &[Rule] = &[
    Rule::simplify("constant-shuffle", constant_shuffle),
    Rule::simplify("constant-insert", constant_insert),
    Rule::simplify("constant-extract", constant_extract),
    Rule::simplify("constant-bitcast", constant_bitcast),
    Rule::simplify("constant-freeze", constant_freeze),
    Rule::simplify("constant-select", constant_select),
    Rule::simplify("constant-arithmetic", constant_arithmetic),
    Rule::simplify("constant-reduction", constant_reduction),
];

/// `shuffle(A, B, m)` is a constant; an operand that `m` does not read need not be one
fn constant_shuffle(b: &mut Builder, node: &Node) -> Option<Value> {
    let (operands, mask) = as_shuffle(node)?;
    let (constants, n) = (operands.map(|operand| b.constant(operand)), mask.source_lanes());
    let lane = |index: usize| Some(constants[index / n]?.lane(index % n));
    if !mask.defined().all(|(_, index)| lane(index).is_some()) {
        return None;
    }
    let lanes = mask.picks().iter().map(|pick| pick.index().and_then(lane).unwrap_or(Lane::Poison));
    Some(b.add_const(node.ty, lanes.collect()))
}

/// `insert(V, X, I)` is a constant
fn constant_insert(b: &mut Builder, node: &Node) -> Option<Value> {
    let (vector, element, lane) = b.as_lane_insert(node)?;
    let (vector, element) = (b.constant(vector)?, b.splat(element)?);
    let lanes = (0..node.ty.lanes()).map(|at| if at == lane { element } else { vector.lane(at) });
    Some(b.add_const(node.ty, lanes.collect()))
}

/// `extract(V, I)` is a constant
fn constant_extract(b: &mut Builder, node: &Node) -> Option<Value> {
    let (vector, lane) = b.as_lane_extract(node)?;
    Some(b.add_const(node.ty, Constant::splat(b.constant(vector)?.lane(lane))))
}

/// `bitcast(C)` is a constant, poison in each lane that overlaps a poison one
fn constant_bitcast(b: &mut Builder, node: &Node) -> Option<Value> {
    let source = as_bitcast(node)?;
    let (constant, from, to) = (b.constant(source)?, b[source].ty, node.ty);
    // A lane's rank counts from the least significant end.
    let rank = |ty: Type, lane: usize| match b.byte_order() {
        ByteOrder::Little => lane,
        ByteOrder::Big => ty.lanes() - 1 - lane,
    };
    let (from_bits, to_bits) = (from.lane_bits() as usize, to.lane_bits() as usize);
    let lanes = (0..to.lanes()).map(|lane| {
        let start = rank(to, lane) * to_bits;
        let overlapped = start / from_bits..(start + to_bits).div_ceil(from_bits);
        overlapped.fold(Lane::Undef, |so_far, part| {
            let placed = |bits: u128| match (part * from_bits).checked_sub(start) {
                Some(above) => bits << above,
                None => bits >> (start - part * from_bits),
            };
            match (so_far, constant.lane(rank(from, part))) {
                (Lane::Poison, _) | (_, Lane::Poison) => Lane::Poison,
                (_, Lane::Undef) => so_far,
                (_, Lane::Bits(bits)) => {
                    Lane::Bits(so_far.bits().unwrap_or(0) | placed(bits) & to.element().all_ones())
                }
            }
        })
    });
    Some(b.add_const(to, lanes.collect()))
}

/// `freeze(C)` is `C` with 0 for undef and poison
fn constant_freeze(b: &mut Builder, node: &Node) -> Option<Value> {
    let Op::Freeze = node.op else { return None };
    let lanes = b.constant(node.operands[0])?.stored_lanes().iter();
    Some(b.add_const(node.ty, lanes.map(|lane| Lane::Bits(lane.bits().unwrap_or(0))).collect()))
}

/// `select(C, A, B)` is a constant
fn constant_select(b: &mut Builder, node: &Node) -> Option<Value> {
    let [condition, if_true, if_false] = as_select(node)?.map(|operand| b.constant(operand));
    let (condition, if_true, if_false) = (condition?, if_true?, if_false?);
    let lanes = (0..node.ty.lanes()).map(|lane| match condition.lane(lane) {
        Lane::Poison => Lane::Poison,
        Lane::Bits(1) => if_true.lane(lane),
        Lane::Bits(_) | Lane::Undef => if_false.lane(lane),
    });
    Some(b.add_const(node.ty, lanes.collect()))
}

/// An integer operation on constants is a constant, unless it divides badly
fn constant_arithmetic(b: &mut Builder, node: &Node) -> Option<Value> {
    let (Op::Binary(_) | Op::Compare(_) | Op::Cast(_) | Op::Unary(_) | Op::Funnel(_)) = node.op
    else {
        return None;
    };
    // Places without an operand repeat the first, which adds no poison.
    let mut operands = [b.constant(node.operands[0])?; 3];
    for (slot, &operand) in operands.iter_mut().zip(&node.operands) {
        *slot = b.constant(operand)?;
    }
    let integers = Integers::of(b[node.operands[0]].ty)?;
    let lanes = operands.iter().map(|constant| constant.stored_lanes().len()).max()?;
    let lanes = (0..lanes).map(|lane| integers.evaluate(node, operands.map(|it| it.lane(lane))));
    Some(b.add_const(node.ty, lanes.collect::<Option<_>>()?))
}

/// `reduce(C)` is a constant
fn constant_reduction(b: &mut Builder, node: &Node) -> Option<Value> {
    let Op::Reduce(op) = node.op else { return None };
    let (vector, integers) = (b.constant(node.operands[0])?, Integers::of(node.ty)?);
    let result = (0..b[node.operands[0]].ty.lanes())
        .map(|lane| Integers::value_of(vector.lane(lane)))
        .reduce(|so_far, next| integers.binary(op, Flags::empty(), so_far?, next?))?;
    Some(b.add_const(node.ty, Constant::splat(result.map_or(Lane::Poison, Lane::Bits))))
}
