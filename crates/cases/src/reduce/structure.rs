//! Edits that remove instructions.

use std::borrow::Cow;

use laneproof_ir::{
    Attributes, Constant, Function, Lane, Mask, Node, Op, Pick, Traits, Type, Value,
};

use super::details::subsets;
use super::promises::{forget_result_form, strip};
use crate::Aim;
use crate::edit::{Edits, edited, is_in_aggregate, is_pinned};

/// With more stores and calls than this, they also go several at a time.
const FEW_EFFECTS: usize = 4;

pub(super) fn edits<'a>(function: &'a Function, _: &'a Aim) -> Edits<'a> {
    let instructions = || function.values().rev().filter(|(_, node)| node.op.is_instruction());
    let values = move || instructions().filter(|(_, node)| node.ty != Type::VOID).map(|it| it.0);
    let forms = [(true, true), (true, false), (false, true), (false, false)];
    let forms = forms.into_iter().flat_map(|(loads, stores)| {
        let form = edited(function, |it| {
            leave_memory(it, |op| if op.is(Traits::EFFECT) { stores } else { loads })
        });
        [edited(&form, strip), form]
    });
    let cones = [Some(1), Some(2), Some(3), Some(5), Some(12), None]
        .into_iter()
        .flat_map(move |depth| values().map(move |root| cone(function, root, depth)));
    let outcomes =
        instructions().filter(|(_, node)| node.op.is(Traits::EFFECT)).flat_map(|(value, _)| {
            [false, true].map(|returns| edited(function, |it| drop_effect(it, value, returns)))
        });
    let effects = instructions().filter(|(_, node)| node.op.is(Traits::EFFECT));
    let effects: Vec<_> = effects.map(|(value, _)| value.index()).collect();
    let fewer_effects = (effects.len() > FEW_EFFECTS).then(|| subsets(effects));
    let fewer_effects = fewer_effects.into_iter().flatten().map(|chosen| {
        edited(function, |it| {
            chosen.into_iter().for_each(|at| drop_effect(it, Value::at(at), false))
        })
    });
    let straight = function.straight_line().ok().map(Cow::into_owned);
    let fewer_results = (0..function.results.len()).map(|index| {
        edited(function, |it| {
            it.results.remove(index);
            forget_result_form(it);
        })
    });
    let replacements = values().flat_map(|value| replacements(function, value));
    let bold = straight.into_iter().chain(forms).chain(cones).chain(fewer_effects);
    Box::new(bold.chain(outcomes).chain(fewer_results).chain(replacements))
}

/// Turns the `chosen` loads into parameters, and the chosen stores into results.
fn leave_memory(function: &mut Function, chosen: impl Fn(&Op) -> bool) {
    for value in (0..function.nodes.len()).map(Value::at) {
        match &function[value].op {
            op @ Op::Load(_) if chosen(op) => make_param(function, value),
            op @ Op::Store(_) if chosen(op) => drop_effect(function, value, true),
            _ => {}
        }
    }
}

pub(super) fn make_param(function: &mut Function, value: Value) {
    put(function, value, Op::Param(Attributes::default()));
}

/// Puts a parameter or a constant in the place of `value`.
fn put(function: &mut Function, value: Value, op: Op) {
    let node = Node::new(op, function[value].ty, &[]);
    if is_in_aggregate(function, value) {
        let stand_in = function.push(node);
        function.replace_uses(value, stand_in);
    } else {
        function[value] = node;
    }
}

/// Removes a store or a call; the function then `returns` what that was given, or forgets it.
/// What a call returned becomes parameters.
pub(super) fn drop_effect(function: &mut Function, effect: Value, returns: bool) {
    let given = function[effect].operands.first().copied();
    let is_new = |it: &Value| !function.results.contains(it) && function[*it].ty.bits() > 0;
    if let Some(given) = given.filter(|it| returns && is_new(it)) {
        function.results.push(given);
        forget_result_form(function);
    }
    for value in Vec::from_iter([effect].into_iter().chain(function.members(effect))) {
        // A constant that nothing uses holds the place until the function is normalized.
        let ty = function[value].ty;
        let op = if ty == Type::VOID {
            Op::Const(Constant::ZERO)
        } else {
            Op::Param(Attributes::default())
        };
        function[value] = Node::new(op, ty, &[]);
    }
}

/// The function of one block that returns `root`, and computes no more than `depth` levels of
/// instructions.
fn cone(function: &Function, root: Value, depth: Option<usize>) -> Function {
    edited(function, |cone| {
        cone.blocks.clear();
        cone.results = [root].into_iter().collect();
        let mut levels = vec![usize::MAX; function.nodes.len()];
        levels[root.index()] = 0;
        for (value, node) in function.values().rev().filter(|(_, node)| node.op.is_instruction()) {
            let level = levels[value.index()];
            let is_input = value != root && matches!(node.op, Op::Load(_));
            let is_cut = matches!(node.op, Op::Phi(_))
                || depth.is_some_and(|depth| level >= depth || is_input);
            if node.op.is(Traits::EFFECT) && (level == usize::MAX || is_cut) {
                drop_effect(cone, value, false);
            } else if level == usize::MAX {
                continue;
            } else if is_cut {
                make_param(cone, value);
            } else {
                let below = level + usize::from(!node.op.is_member());
                for operand in &node.operands {
                    levels[operand.index()] = levels[operand.index()].min(below);
                }
            }
        }
        forget_result_form(cone);
    })
}

/// `value` replaced by a parameter, a constant, what it is made from, or one instruction for two.
fn replacements(function: &Function, value: Value) -> impl Iterator<Item = Function> {
    let node = &function[value];
    let param = edited(function, |it| make_param(it, value));
    let has_undef = node
        .operands
        .iter()
        .flat_map(|&operand| function.constant(operand))
        .any(|it| it.stored_lanes().contains(&Lane::Undef));
    let plain = [0, node.ty.element().all_ones(), 1].map(Lane::Bits);
    let lanes = plain.into_iter().chain(has_undef.then_some(Lane::Undef));
    let constants = lanes
        .filter(|_| !node.ty.holds_pointers())
        .map(move |lane| edited(function, |it| put(it, value, Op::Const(Constant::splat(lane)))));
    let operands = |value: &Value| function[*value].operands.iter();
    let (parents, grandparents) = (operands(&value), operands(&value).flat_map(operands));
    let ancestors = parents.chain(grandparents.clone()).chain(grandparents.flat_map(operands));
    let is_stand_in = move |&&it: &&Value| it != value && function[it].ty == node.ty;
    let bypasses = ancestors.filter(is_stand_in).map(move |&ancestor| {
        edited(function, |it| {
            it.replace_uses(value, ancestor);
            if node.op.is(Traits::EFFECT) {
                drop_effect(it, value, false);
            }
        })
    });
    // Two casts in a row become one.
    let places = node.operands.iter().enumerate().filter(|it| !is_pinned(function, node, it.0));
    let skips = places.flat_map(move |(place, operand)| {
        // The types of a call of an unknown function are not checked.
        let fits =
            |&&it: &&Value| node.op.callee().is_none() || function[it].ty == function[*operand].ty;
        operands(operand)
            .filter(fits)
            .map(move |&skipped| edited(function, |it| it[value].operands[place] = skipped))
    });
    let merged = [merged_shuffles(function, node), moved_constants(function, node)];
    let merged =
        merged.into_iter().flatten().map(move |node| edited(function, |it| it[value] = node));
    [param].into_iter().chain(constants).chain(bypasses).chain(skips).chain(merged)
}

/// One shuffle for a shuffle of shuffles, where two sources are enough.
fn merged_shuffles(function: &Function, node: &Node) -> Option<Node> {
    let source = |node: &Node, lane: usize| {
        let Op::Shuffle(mask) = &node.op else { return None };
        let split =
            |index| (node.operands[index / mask.source_lanes()], index % mask.source_lanes());
        Some(mask.picks()[lane].index().map(split))
    };
    let mut sources: Vec<Value> = Vec::new();
    let mut picks = Vec::new();
    for lane in 0..node.ty.lanes() {
        let outer = source(node, lane)?;
        let origin =
            outer.and_then(|(value, lane)| source(&function[value], lane).unwrap_or(outer));
        picks.push(Pick::from(origin.map(|(value, lane)| {
            if !sources.contains(&value) {
                sources.push(value);
            }
            sources.iter().take_while(|&&it| it != value).count() * function[value].ty.lanes()
                + lane
        })));
    }
    let operands = [*sources.first()?, *sources.last().filter(|_| sources.len() <= 2)?];
    let mask = Mask::new(function[operands[0]].ty.lanes(), picks).ok()?;
    Some(Node::new(Op::Shuffle(mask), node.ty, &operands))
}

/// The constant that a shuffle, an insert, an extract or a bitcast of constants is. It is only a
/// candidate, so the byte order does not matter.
fn moved_constants(function: &Function, node: &Node) -> Option<Node> {
    let operand = |place: usize| function.constant(node.operands[place]);
    let index = |place: usize| usize::try_from(operand(place)?.lane(0).bits()?).ok();
    let lane = |lane: usize| match &node.op {
        Op::Shuffle(mask) => mask.picks()[lane].index().map_or(Some(Lane::Poison), |index| {
            Some(operand(index / mask.source_lanes())?.lane(index % mask.source_lanes()))
        }),
        Op::Insert => Some(operand(usize::from(lane == index(2)?))?.lane(lane)),
        Op::Extract => Some(operand(0)?.lane(index(1)?)),
        Op::Bitcast => {
            let (from, to) = (function[node.operands[0]].ty.lane_bits(), node.ty.lane_bits());
            let (source, first) = (operand(0)?, lane * to as usize);
            let bit = |at: usize| {
                Some(source.lane(at / from as usize).bits()? >> (at % from as usize) & 1)
            };
            let bits =
                (0..to as usize).map(|at| Some(bit(first + at)? << at)).sum::<Option<u128>>();
            Some(bits.map_or(Lane::Poison, Lane::Bits))
        }
        _ => None,
    };
    let constant = (0..node.ty.lanes()).map(lane).collect::<Option<Constant>>()?;
    Some(Node::new(Op::Const(constant), node.ty, &[]))
}
