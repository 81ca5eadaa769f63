//! The pieces that rules' left-hand sides are made of. None looks through a freeze.

use laneproof_ir::{BinaryOp, Constant, Lane, Mask, Node, Op, Value};

use crate::builder::Builder;

pub(crate) fn as_bitcast(node: &Node) -> Option<Value> {
    matches!(node.op, Op::Bitcast).then(|| node.operands[0])
}

/// `[vector, element, index]`
pub(crate) fn as_insert(node: &Node) -> Option<[Value; 3]> {
    operands_if(node, matches!(node.op, Op::Insert))
}

/// `[vector, index]`
pub(crate) fn as_extract(node: &Node) -> Option<[Value; 2]> {
    operands_if(node, matches!(node.op, Op::Extract))
}

/// `[condition, if_true, if_false]`
pub(crate) fn as_select(node: &Node) -> Option<[Value; 3]> {
    operands_if(node, matches!(node.op, Op::Select))
}

pub(crate) fn as_binary(node: &Node, op: BinaryOp) -> Option<[Value; 2]> {
    operands_if(node, matches!(node.op, Op::Binary(own) if own == op))
}

pub(crate) fn as_shuffle(node: &Node) -> Option<([Value; 2], &Mask)> {
    let Op::Shuffle(mask) = &node.op else { return None };
    Some(([node.operands[0], node.operands[1]], mask))
}

/// A shuffle that reads nothing of its second operand.
pub(crate) fn as_permute(node: &Node) -> Option<(Value, &Mask)> {
    let ([first, _], mask) = as_shuffle(node)?;
    (!mask.used_operands()[1]).then_some((first, mask))
}

/// The operand that holds a mask's `index`, and the lane there.
pub(crate) fn locate([first, second]: [Value; 2], mask: &Mask, index: usize) -> (Value, usize) {
    index.checked_sub(mask.source_lanes()).map_or((first, index), |lane| (second, lane))
}

fn operands_if<const N: usize>(node: &Node, matches: bool) -> Option<[Value; N]> {
    if matches { node.operands[..].try_into().ok() } else { None }
}

impl Builder {
    /// Whether these are one value, or equal constants.
    pub(crate) fn same(&self, one: Value, other: Value) -> bool {
        one == other || self.constant(one).is_some() && self[one] == self[other]
    }

    pub(crate) fn is_poison(&self, value: Value) -> bool {
        self.splat(value) == Some(Lane::Poison)
    }

    /// What every lane holds, if `value` is such a constant.
    pub(crate) fn splat(&self, value: Value) -> Option<Lane> {
        self.constant(value).and_then(Constant::as_splat)
    }

    /// Whether `value` is a constant that `splat(bits)` refines: each lane that, undef or poison.
    pub(crate) fn can_be(&self, value: Value, bits: u128) -> bool {
        let fits = |lane: &Lane| lane.bits().is_none_or(|own| own == bits);
        self.constant(value).is_some_and(|constant| constant.stored_lanes().iter().all(fits))
    }

    /// The `x` of `x op splat(bits)`.
    pub(crate) fn operand_beside(&self, value: Value, op: BinaryOp, bits: u128) -> Option<Value> {
        let [left, right] = as_binary(&self[value], op)?;
        self.can_be(right, bits).then_some(left)
    }

    /// The lane of `vector` that `index` names, if it is a constant in range.
    pub(crate) fn lane_at(&self, vector: Value, index: Value) -> Option<usize> {
        let lane = usize::try_from(self.splat(index)?.bits()?).ok()?;
        (lane < self[vector].ty.lanes()).then_some(lane)
    }

    /// The vector, element and lane of an insert at a constant index in range.
    pub(crate) fn as_lane_insert(&self, node: &Node) -> Option<(Value, Value, usize)> {
        let [vector, element, index] = as_insert(node)?;
        Some((vector, element, self.lane_at(vector, index)?))
    }

    /// The vector and lane of an extract at a constant index in range.
    pub(crate) fn as_lane_extract(&self, node: &Node) -> Option<(Value, usize)> {
        let [vector, index] = as_extract(node)?;
        Some((vector, self.lane_at(vector, index)?))
    }
}
