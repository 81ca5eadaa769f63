//! Funnel shifts as shuffles, and shuffles as rotates.

use laneproof_ir::{ByteOrder, Direction, Element, Mask, Node, Type, Value};

use super::shift::Shift;
use crate::Rule;
use crate::builder::Builder;
use crate::definedness::Definedness;
use crate::patterns::as_shuffle;

pub(crate) const RULES: &[Rule] = &[
    Rule::convert("whole-bytes-to-shuffle", whole_bytes_to_shuffle),
    Rule::convert("shuffle-to-rotate", shuffle_to_rotate),
];

/// `fsh(a, b, 8 * C) = bitcast(shuffle(bytes of a, bytes of b, m))`
fn whole_bytes_to_shuffle(b: &mut Builder, node: &Node) -> Option<Value> {
    let shift = Shift::of(node).filter(|shift| shift.bits().is_multiple_of(8))?;
    let (per_lane, n) = (shift.width.bits() as usize / 8, node.ty.bytes());
    let is_whole = shift.all_distances(b, |distance| distance.is_multiple_of(8));
    if !is_whole || n > Type::MAX_LANES || !b.may_split(shift.high) || !b.may_split(shift.low) {
        return None;
    }
    // A byte's rank counts from the least significant end of its lane.
    let rank = |place: usize| match b.byte_order() {
        ByteOrder::Little => place,
        ByteOrder::Big => per_lane - 1 - place,
    };
    let amount = b.constant(shift.amount)?;
    let mask = Mask::from_fn(n, n, |byte| {
        let (lane, place) = (byte / per_lane, byte % per_lane);
        let distance = shift.distance(amount.lane(lane))? as usize / 8;
        // The result is a window on `high:low` that starts so many bytes above the bottom.
        let start = if shift.direction == Direction::Left { per_lane - distance } else { distance };
        let joined_rank = start + rank(place);
        let operand = if joined_rank >= per_lane || shift.is_rotate() { 0 } else { n };
        Some(operand + lane * per_lane + rank(joined_rank % per_lane))
    });
    let bytes = Type::vector(Element::Int(8), n);
    let high = b.cast_bits(shift.high, bytes);
    let low = (!shift.is_rotate()).then(|| b.cast_bits(shift.low, bytes));
    let shuffled = b.add_shuffle(high, low, mask.ok()?);
    Some(b.cast_bits(shuffled, node.ty))
}

/// `shuffle(a, bit-rotate mask) = bitcast(rot(bitcast(freeze(a)), C))`: one poison lane would spoil
/// its whole group
fn shuffle_to_rotate(b: &mut Builder, node: &Node) -> Option<Value> {
    let ([source, _], mask) = as_shuffle(node).filter(|_| node.ty.element().is_int())?;
    let lane_bits = node.ty.lane_bits() as usize;
    let rotate = mask.as_bit_rotate(128 / lane_bits).filter(|rotate| rotate.places != 0)?;
    let group = Element::Int((rotate.group * lane_bits) as u8);
    let groups = Type::vector(group, mask.lanes() / rotate.group);
    let direction = match b.byte_order() {
        ByteOrder::Little => Direction::Left,
        ByteOrder::Big => Direction::Right,
    };
    let frozen = b.at_worst(Definedness::Defined, source);
    let joined = b.cast_bits(frozen, groups);
    let amount = b.add_splat(groups, (rotate.places * lane_bits) as u128);
    let rotated = Shift::new(direction, groups, [joined, joined, amount])?.add_to(b);
    Some(b.cast_bits(rotated, node.ty))
}
