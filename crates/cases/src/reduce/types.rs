//! Edits that make types smaller and more usual.

use std::collections::BTreeSet;

use laneproof_ir::{Element, Function, Op, Type};

use crate::Aim;
use crate::edit::Edits;
use crate::reshape::{Keep, length_groups, with_lanes, with_types};

/// The most parts that vectors are cut into at one step.
const MOST_PARTS: usize = 32;

pub(super) fn fixed_lengths<'a>(function: &'a Function, _: &'a Aim) -> Edits<'a> {
    // A target's intrinsic has no form for fixed vectors.
    let is_bound = function.instructions().any(|it| matches!(it.op, Op::TargetCall(_)));
    let vscales = [1, 2, 4].into_iter().filter(move |_| function.is_scalable() && !is_bound);
    // Callees stay as they are, since candidates share a module and tell them by name.
    let fixed = |vscale| {
        let mut fixed = function.at_vscale(vscale)?;
        fixed.symbols.clone_from(&function.symbols);
        Some(fixed)
    };
    Box::new(vscales.filter_map(fixed))
}

pub(super) fn fewer_lanes<'a>(function: &'a Function, _: &'a Aim) -> Edits<'a> {
    let longest = function.nodes.iter().map(|node| node.ty.lanes()).max().unwrap_or(1);
    let groups = length_groups(function);
    let vectors = function.values().filter(|(_, node)| node.ty.lanes() > 1);
    let groups: BTreeSet<usize> = vectors.map(|(value, _)| groups[value.index()]).collect();
    let several = groups.len() > 1;
    let scopes = [None].into_iter().chain(groups.into_iter().filter(move |_| several).map(Some));

    let cuts = scopes.flat_map(move |only| {
        let most = longest.next_power_of_two().min(if only.is_some() { 4 } else { MOST_PARTS });
        let parts = (1..=most.ilog2()).rev().map(|power| Keep::Part { of: 1 << power });
        let others =
            [Keep::Alternate { of: 4 }, Keep::Alternate { of: usize::MAX }, Keep::AllButOne];
        // Going from a usual length to an odd one hides more than it shows.
        let others = others.into_iter().take(if longest.is_power_of_two() { 2 } else { 3 });
        parts.chain(others).flat_map(move |keep| {
            (0..keep.choices()).map(move |choice| with_lanes(function, keep, choice, only))
        })
    });
    let forms = move |cut: Function| {
        let is_whole = cut.verify().is_ok();
        let has_single = cut.nodes.iter().any(|node| node.ty.is_vector() && node.ty.lanes() == 1);
        let is_scalar = is_whole && cut.nodes.iter().all(|node| node.ty.lanes() == 1);
        // Half the lanes at twice the width fill the same register.
        let coarse =
            (is_whole && !has_single).then(|| with_elements(&cut, |bits| (2 * bits).min(64)));
        [
            is_scalar.then(|| with_types(&cut, Type::lane_type)),
            coarse,
            (!has_single || !is_scalar || cut.is_scalable()).then_some(cut),
        ]
    };
    Box::new([function.clone()].into_iter().chain(cuts).flat_map(forms).flatten())
}

/// `function` with the width of every integer but conditions changed.
fn with_elements(function: &Function, change: impl Fn(u8) -> u8) -> Function {
    with_types(function, |ty| match ty.element() {
        Element::Int(bits @ 2..=127) => ty.with_element(Element::Int(change(bits))),
        _ => ty,
    })
}

pub(super) fn plainer_elements<'a>(function: &'a Function, _: &'a Aim) -> Edits<'a> {
    let as_bits = |ty: Type| ty.with_element(Element::Int(ty.lane_bits() as u8));
    let together =
        [8, 4, 2].into_iter().map(|by| with_elements(function, |bits| (bits / by).max(8)));
    let types = function.nodes.iter().map(|node| node.ty).filter(|ty| ty.bits() > 0);
    let elements: BTreeSet<Element> = types.map(Type::element).collect();
    let one_element = elements.into_iter().flat_map(move |from| {
        let bits = from.bits() as u8;
        let widths = [8, 16, 32, 64, 2, 3, 4, 5, 6, 7, 9, 17, 33, 65, bits / 2, bits - 1];
        let targets = widths.map(Element::Int).into_iter().chain([Element::Float, Element::Double]);
        targets.filter(move |to| to.bits() > 0 && (to.is_int() || from.is_float())).map(move |to| {
            with_types(function, |ty| if ty.element() == from { ty.with_element(to) } else { ty })
        })
    });
    Box::new([with_types(function, as_bits)].into_iter().chain(together).chain(one_element))
}
