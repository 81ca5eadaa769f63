//! What few programs have: undef, and integers of odd widths.

use laneproof_ir::{Element, Function, Lane, Op, Traits, Type};

/// Whether no language has an integer of this width, as for `i63`.
pub(crate) fn is_odd(element: Element) -> bool {
    matches!(element, Element::Int(bits) if !matches!(bits, 1 | 8 | 16 | 32 | 64 | 128))
}

/// Whether it has a type such as `i63`. The `i4` that holds the bits of a `<4 x i1>` is usual.
pub fn has_odd_width(function: &Function) -> bool {
    let types = || function.nodes.iter().map(|node| node.ty);
    let is_bitmask = |ty: Type| {
        !ty.is_vector() && types().any(|it| it == Type::vector(Element::Int(1), ty.bits()))
    };
    types().any(|ty| is_odd(ty.element()) && !is_bitmask(ty))
}

/// Whether it uses a constant with this lane, which is undef or poison. An operand that a shuffle
/// never picks is not used, and nor is the poison from which a vector is built up or loaded.
pub fn uses_lane(function: &Function, lane: Lane) -> bool {
    let has = |value| function.constant(value).is_some_and(|it| it.stored_lanes().contains(&lane));
    let is_unused = |op: &Op, place: usize| match op {
        Op::Shuffle(mask) => mask.defined().all(|(_, index)| index / mask.source_lanes() != place),
        Op::Insert => lane == Lane::Poison && place == 0,
        Op::Intrinsic(it) => lane == Lane::Poison && !it.is(Traits::LANES),
        _ => false,
    };
    function.results.iter().any(|&result| has(result))
        || function.instructions().any(|node| {
            (0..).zip(&node.operands).any(|(place, &it)| has(it) && !is_unused(&node.op, place))
        })
}
