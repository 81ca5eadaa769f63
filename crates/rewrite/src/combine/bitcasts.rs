//! Shuffles moved through bitcasts. Whole groups of lanes move, so byte order does not matter.

use laneproof_ir::{Element, Lane, Mask, Node, Op, Type, Value};

use super::shuffles::shuffle_of_shuffles;
use crate::Rule;
use crate::builder::Builder;
use crate::patterns::{as_bitcast, as_shuffle};

pub(crate) const RULES: &[Rule] = &[
    Rule::simplify("bitcast-of-bitcast", bitcast_of_bitcast),
    Rule::convert("shuffle-of-bitcasts", shuffle_of_bitcasts),
    Rule::convert("bitcast-of-shuffle", bitcast_of_shuffle),
];

/// `bitcast(bitcast(x)) = bitcast(x)`, which may spread poison less
fn bitcast_of_bitcast(b: &mut Builder, node: &Node) -> Option<Value> {
    let original = as_bitcast(&b[as_bitcast(node)?])?;
    Some(b.cast_bits(original, node.ty))
}

/// `shuffle(bitcast(a), bitcast(b), m) = bitcast(shuffle(a, b, m rescaled))`
fn shuffle_of_bitcasts(b: &mut Builder, node: &Node) -> Option<Value> {
    let (operands, mask) = as_shuffle(node)?;
    let ty = b[operands.iter().find_map(|&operand| as_bitcast(&b[operand]))?].ty;
    let [first, second] = operands.map(|operand| match as_bitcast(&b[operand]) {
        Some(original) => (b[original].ty == ty).then_some(original),
        None if matches!(b.splat(operand)?, Lane::Bits(1..)) => None,
        None => Some(b.cast_bits(operand, ty)),
    });
    let originals = [first.filter(|_| ty.is_vector())?, second?];
    let mask = rescaled(b, mask, originals, node.ty.element(), ty.element())?;
    let moved_type = ty.with_lanes(mask.lanes());
    let moved = Node::new(Op::Shuffle(mask), moved_type, &originals);
    // Meeting another shuffle is the point of the move, and the sweep does not look back.
    let shuffled = shuffle_of_shuffles(b, &moved).unwrap_or_else(|| b.push(moved));
    Some(b.cast_bits(shuffled, node.ty))
}

/// `bitcast(shuffle(a, b, m)) = shuffle(bitcast(a), bitcast(b), m rescaled)`
fn bitcast_of_shuffle(b: &mut Builder, node: &Node) -> Option<Value> {
    let shuffled = &b[as_bitcast(node).filter(|_| node.ty.is_vector())?];
    let (operands, mask) = as_shuffle(shuffled)?;
    let mask = rescaled(b, mask, operands, shuffled.ty.element(), node.ty.element())?;
    let [first, second] =
        operands.map(|it| b.cast_bits(it, node.ty.with_lanes(mask.source_lanes())));
    Some(b.add_shuffle(first, Some(second), mask))
}

/// The mask that moves the same bits of `operands` in lanes of another width.
fn rescaled(
    b: &Builder,
    mask: &Mask,
    operands: [Value; 2],
    from: Element,
    to: Element,
) -> Option<Mask> {
    let (from, to) = (from.bits() as usize, to.bits() as usize);
    if to.is_multiple_of(from) {
        return mask.widened(to / from);
    }
    let fits = mask.lanes().max(mask.source_lanes()) * from / to <= Type::MAX_LANES;
    let splits = from.is_multiple_of(to) && operands.iter().all(|&operand| b.may_split(operand));
    if fits && splits { mask.narrowed(from / to).ok() } else { None }
}
