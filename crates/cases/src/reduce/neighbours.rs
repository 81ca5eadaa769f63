//! The cases around a failing one, by which a second fault is told from the first.

use laneproof_ir::{Constant, Element, Function, Lane, Node, Op, Traits, Type, Value};

use super::details::alternatives;
use super::structure::{drop_effect, make_param};
use crate::edit::{edited, immediates, normalized};
use crate::may_contain;
use crate::reshape::{Keep, with_lanes, with_types};

/// The most that are listed of either kind.
const MOST: usize = 256;
/// No vector is made longer than this.
const MOST_BITS: usize = 2048;

/// Functions that the reducer would take to `reduced` in one step, were they to fail too: with other
/// or more lanes, another constant or operation, a constant for a parameter, or one more flag.
pub fn neighbours(reduced: &Function) -> Vec<Function> {
    let function = &normalized(reduced, true);
    let retyped =
        longer(function).into_iter().flat_map(|it| [other_widths(&it), vec![it]].concat());
    let fits = |it: &Function| it.nodes.iter().all(|node| node.ty.bits() <= MOST_BITS);
    let immediates = immediates(function);
    let varied = function.values().rev().filter(|(value, _)| !immediates[value.index()]);
    let varied = varied.flat_map(|(value, node)| variations(function, value, node));
    distinct(
        retyped.chain(uneven(function)).filter(fits).chain(odder(function)).chain(varied),
        function,
    )
}

/// Parts of `function` that no longer hold the pattern of `reduced`. One that still fails has a fault
/// of its own.
pub fn remainders(function: &Function, reduced: &Function) -> Vec<Function> {
    if !may_contain(function, reduced) {
        return Vec::new();
    }
    let is_used = |node: &Node| reduced.instructions().any(|it| it.op.name() == node.op.name());
    let is_suspect =
        |node: &Node| node.op.is_instruction() && !node.op.is_member() && is_used(node);
    let suspects = Vec::from_iter(function.values().filter(|it| is_suspect(it.1)).map(|it| it.0));
    let cut = |values: &[Value]| {
        edited(function, |it| {
            for &value in values {
                match function[value].op.is(Traits::EFFECT) {
                    true => drop_effect(it, value, false),
                    false => make_param(it, value),
                }
            }
        })
    };
    let parts = suspects.chunks(1).take(MOST).chain([&suspects[..]]).map(cut);
    let mut parts = distinct(parts, function);
    parts.retain(|it| it.instructions().next().is_some() && !may_contain(it, reduced));
    parts
}

fn distinct(functions: impl Iterator<Item = Function>, from: &Function) -> Vec<Function> {
    let is_straight = from.verify_straight_line().is_ok();
    let mut kept = Vec::new();
    for function in functions.map(|it| normalized(&it, false)) {
        let is_valid =
            if is_straight { function.verify_straight_line() } else { function.verify() }.is_ok();
        if is_valid && function != *from && kept.len() < MOST && !kept.contains(&function) {
            kept.push(function);
        }
    }
    kept
}

/// `function` itself, and with its lanes doubled again and again.
fn longer(function: &Function) -> Vec<Function> {
    let is_scalar = function.nodes.iter().all(|it| !it.ty.is_vector());
    let double = |it: &Function| match it.nodes.iter().any(|node| node.ty.is_vector()) {
        true => with_lanes(it, Keep::Twice, 0, None),
        false => with_types(it, |ty| if ty == Type::POINTER { ty } else { ty.with_lanes(2) }),
    };
    let is_short = |it: &&Function| it.nodes.iter().all(|node| node.ty.bits() <= MOST_BITS / 2);
    let is_plain = function.blocks.is_empty() || !is_scalar;
    let next = |it: &Function| {
        Some(it).filter(is_short).filter(|_| is_plain).map(double).filter(|it| it.verify().is_ok())
    };
    std::iter::successors(Some(function.clone()), next).take(6).collect()
}

/// `function` with wider lanes, and with half as wide ones, which the reducer joins in pairs.
fn other_widths(function: &Function) -> Vec<Function> {
    let widened = |times: f32| {
        with_types(function, |ty| match (ty.element(), (ty.lane_bits() as f32 * times) as u32) {
            (Element::Int(2..), bits @ 8..=64) => ty.with_element(Element::Int(bits as u8)),
            (Element::Float, 64) => ty.with_element(Element::Double),
            _ => ty,
        })
    };
    [2.0, 0.5, 4.0, 8.0].map(widened).into()
}

/// `function` with each other short length, if its lanes are independent.
fn uneven(function: &Function) -> impl Iterator<Item = Function> {
    let is_lane_wise = function.instructions().all(|it| it.op.is(Traits::LANES));
    let resized =
        |lanes| with_types(function, |ty| if ty.is_vector() { ty.with_lanes(lanes) } else { ty });
    (1..=16).chain([24, 32, 64]).filter(move |_| is_lane_wise).map(resized)
}

/// `function` with the rarer elements that the reducer turns into its own.
fn odder(function: &Function) -> [Function; 4] {
    let with = |from: fn(Element) -> Option<Element>| {
        with_types(function, |ty| from(ty.element()).map_or(ty, |it| ty.with_element(it)))
    };
    [
        with(|it| matches!(it, Element::Int(2..)).then(|| Element::Int(it.bits() as u8 - 1))),
        with(|it| matches!(it, Element::Int(2..)).then_some(Element::Int(128))),
        with(|it| it.is_float().then_some(Element::Half)),
        with(|it| it.is_float().then_some(Element::BFloat)),
    ]
}

fn variations(function: &Function, value: Value, node: &Node) -> Vec<Function> {
    let with_op = |op: Op| {
        edited(function, |it| {
            (it[value].flags, it[value].op) = (node.flags & op.allowed_flags(node.ty), op)
        })
    };
    let element = node.ty.element();
    let others = |bits: u128| {
        let values = (0..=8).chain([bits.wrapping_add(1), bits << 1, element.all_ones()]);
        values.filter(move |_| element.is_int()).map(move |it| Lane::Bits(it & element.all_ones()))
    };
    if let Op::Const(constant) = &node.op {
        // Poison and undef lanes stay, since they are often what the fault needs.
        let lanes = Vec::from_iter((0..node.ty.lanes()).map(|it| constant.lane(it)));
        let Some(bits) = lanes.iter().find_map(|it| it.bits()) else { return Vec::new() };
        let with =
            |other| Constant::from_iter(lanes.iter().map(|&it| it.bits().map_or(it, |_| other)));
        return others(bits).map(with).map(Op::Const).map(with_op).collect();
    }
    if matches!(node.op, Op::Param(_)) {
        return others(0).map(Constant::splat).map(Op::Const).map(with_op).collect();
    }
    // The reducer never swaps a function's only operation.
    let may_swap = function.instructions().nth(1).is_some();
    let swapped = alternatives(&node.op).into_iter().filter(|_| may_swap).map(with_op);
    let flags = (node.op.allowed_flags(node.ty) - node.flags).iter();
    flags.map(|flag| edited(function, |it| it[value].flags |= flag)).chain(swapped).collect()
}
