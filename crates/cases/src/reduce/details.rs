//! Edits that keep the instructions and their types: operations, operands, masks and constants.

use laneproof_ir::{
    BinaryOp, CastOp, Constant, Direction, FloatOp, Function, Lane, Mask, Node, Op, Pick,
    Predicate, Traits, Type, UnaryOp, Value,
};

use super::promises::{self, forget_result_form, strip, strip_node};
use super::size::{is_index, lane_rank, may_be_filler, pick_rank};
use crate::Aim;
use crate::build::fits_constraint;
use crate::edit::{Edits, edited, immediates, is_pinned};
use crate::ops::Ops;

pub(super) fn operations_and_operands<'a>(function: &'a Function, aim: &'a Aim) -> Edits<'a> {
    let stripped = [edited(function, strip), edited(function, forget_result_form)];
    // The only operation is the one at fault, and another that fails too has a fault of its own.
    let may_swap = function.instructions().nth(1).is_some();
    let alternatives = move |op| if may_swap { alternatives(op) } else { Vec::new() };
    let of_node = move |(value, node): (Value, &'a Node)| {
        let bare = edited(function, |it| strip_node(&mut it[value]));
        let flags =
            node.flags.iter().map(move |flag| edited(function, |it| it[value].flags -= flag));
        let ops = alternatives(&node.op).into_iter().map(move |op| {
            let flags = node.flags & op.allowed_flags(node.ty);
            edited(function, |it| {
                it[value] = Node::new(op, node.ty, &node.operands).with_flags(flags)
            })
        });
        // An idiom such as a reduction holds only while its steps agree.
        let all_ops = alternatives(&node.op).into_iter().map(move |op| {
            edited(function, |it| {
                for twin in
                    it.nodes.iter_mut().filter(|it| it.op == node.op && fits_constraint(it, &op))
                {
                    (twin.op, twin.flags) = (op.clone(), twin.flags & op.allowed_flags(twin.ty));
                }
            })
        });
        let places = (0..node.operands.len()).filter(|&place| !is_pinned(function, node, place));
        let operands = places.flat_map(move |place| {
            plain_operands(function, node, place, aim).into_iter().map(move |operand| {
                edited(function, |it| it[value].operands[place] = it.push(operand))
            })
        });
        let unmasked = matches!(node.op, Op::Predicated(_)).then(|| {
            let data = &node.operands[..node.operands.len() - 2];
            edited(function, |it| it[value] = Node::new(node.op.plain().clone(), node.ty, data))
        });
        [bare].into_iter().chain(unmasked).chain(flags).chain(ops).chain(all_ops).chain(operands)
    };
    // Unused parameters may be needed to fill the registers, but seldom all of them.
    let is_unused = |param: &Value| {
        let conditions = function.blocks.iter().filter_map(|it| it.exit.condition());
        let operands = function.nodes.iter().flat_map(|it| &it.operands).chain(&function.results);
        !operands.copied().chain(conditions).any(|it| it == *param)
    };
    let unused = (0..function.params().len()).map(Value::at).filter(is_unused);
    let fewer_params =
        unused.map(|param| edited(function, |it| it[param].op = Op::Const(Constant::ZERO)));
    let stripped = stripped.into_iter().chain(promises::fewer(function)).chain(fewer_params);
    Box::new(stripped.chain(function.values().rev().flat_map(of_node)))
}

/// The operations that could stand for `op` without new poison or undefined behaviour.
pub(super) fn alternatives(op: &Op) -> Vec<Op> {
    let shifts = |op: BinaryOp| op.is(Traits::SHIFTS);
    let binaries = BinaryOp::ALL.iter().copied();
    match *op {
        Op::Binary(old) => {
            let as_safe = |&new: &BinaryOp| {
                (!new.divides() || old.divides()) && (!shifts(new) || shifts(old))
            };
            binaries.filter(as_safe).map(Op::Binary).collect()
        }
        Op::Reduce(_) => binaries.map(Op::Reduce).collect(),
        Op::Compare(_) => Predicate::ALL.iter().copied().map(Op::Compare).collect(),
        Op::Funnel(_) => vec![Op::Funnel(Direction::Left)],
        Op::Cast(CastOp::SExt) => vec![Op::Cast(CastOp::ZExt)],
        Op::Float(_) => [FloatOp::Neg, FloatOp::Add, FloatOp::Oeq].map(Op::Float).into(),
        Op::Unary(_) => {
            UnaryOp::ALL.map(Op::Unary).into_iter().filter(|it| Ops::of(op).has(it)).collect()
        }
        _ => Vec::new(),
    }
}

/// What might stand for operand `place` of `node`.
fn plain_operands(function: &Function, node: &Node, place: usize, aim: &Aim) -> Vec<Node> {
    let old = &function[node.operands[place]];
    let constant = |constant: Constant, ty: Type| Node::new(Op::Const(constant), ty, &[]);
    if is_index(&node.op, place) {
        let same = function.constant(node.operands[place]).cloned();
        return same
            .into_iter()
            .chain([Constant::ZERO])
            .map(|it| constant(it, Type::int(32)))
            .collect();
    }
    let mut plain = vec![Node::new(Op::Param(Default::default()), old.ty, &[])];
    if old.op.is_instruction() && !old.ty.holds_pointers() {
        plain.push(constant(Constant::ZERO, old.ty));
    }
    if aim.poison && may_be_filler(&node.op, place) {
        plain.push(constant(Constant::POISON, old.ty));
    }
    plain
}

pub(super) fn masks<'a>(function: &'a Function, aim: &'a Aim) -> Edits<'a> {
    let shuffles = function.values().rev().filter_map(|(value, node)| match &node.op {
        Op::Shuffle(mask) => Some((value, mask)),
        _ => None,
    });
    Box::new(shuffles.flat_map(move |(value, mask)| {
        let source = mask.source_lanes();
        let with_picks = move |picks: Vec<Pick>| {
            let mask = Mask::new(source, picks).ok()?;
            Some(edited(function, |it| it[value].op = Op::Shuffle(mask)))
        };
        let mapped = |change: &dyn Fn(usize) -> usize| {
            with_picks(mask.picks().iter().map(|pick| pick.index().map(change).into()).collect())
        };
        let swapped = mapped(&|index| (index + source) % (2 * source)).map(|mut swapped| {
            swapped[value].operands.swap(0, 1);
            swapped
        });
        let one_operand = [mapped(&|index| index % source), swapped].into_iter().flatten();
        let one_operand = one_operand.flat_map(move |it| {
            let alone = edited(&it, |it| {
                let filler = it.add_const(it[it[value].operands[1]].ty, Constant::POISON);
                it[value].operands[1] = filler;
            });
            [aim.poison.then_some(alone), Some(it)]
        });
        let simpler = (usize::from(!aim.mask_holes())..4).flat_map(move |rank| {
            let lanes = (0..mask.lanes()).filter(|&lane| pick_rank(mask, lane) > rank);
            subsets(lanes.collect()).filter_map(move |lanes| {
                let mut picks = mask.picks().to_vec();
                for lane in lanes {
                    let index = [None, Some(lane), Some(lane + source), Some(0)][rank];
                    picks[lane] = index.map(|index| index % (2 * source)).into();
                }
                with_picks(picks)
            })
        });
        one_operand.flatten().chain(simpler)
    }))
}

pub(super) fn constants<'a>(function: &'a Function, aim: &'a Aim) -> Edits<'a> {
    let immediates = immediates(function);
    let data = function
        .values()
        .filter(move |(value, node)| !immediates[value.index()] && node.ty.bits() > 0);
    let constants = data.filter_map(|(value, _)| Some((value, function.constant(value)?)));
    Box::new(constants.flat_map(move |(value, constant)| {
        let (element, lanes) = (function[value].ty.element(), constant.stored_lanes());
        let mut distinct = lanes.to_vec();
        distinct.sort_by_key(|&lane| (lane_rank(lane, element), lane.bits()));
        distinct.dedup();
        distinct.truncate(32);

        let plain = [0, 1, element.all_ones()].map(Lane::Bits);
        let splats = plain.into_iter().chain(distinct.clone()).map(Constant::splat);
        let targets = [plain[0], plain[1], distinct[0]].into_iter();
        let partly = targets.flat_map(move |target| {
            let harder =
                |&lane: &usize| lane_rank(lanes[lane], element) > lane_rank(target, element);
            subsets((0..lanes.len()).filter(harder).collect()).map(move |chosen| {
                let mut lanes = lanes.to_vec();
                chosen.into_iter().for_each(|lane| lanes[lane] = target);
                Constant::from(lanes)
            })
        });
        let revalued = distinct.into_iter().rev().take(4).flat_map(move |old| {
            let smaller = smaller_values(old, element.bits(), aim).into_iter();
            smaller
                .map(move |new| lanes.iter().map(|&it| if it == old { new } else { it }).collect())
        });
        let constants = splats.chain(partly).chain(revalued);
        constants.map(move |constant| edited(function, |it| it[value].op = Op::Const(constant)))
    }))
}

fn smaller_values(lane: Lane, width: u32, aim: &Aim) -> Vec<Lane> {
    let Some(bits @ 2..) = lane.bits() else {
        return Vec::from_iter(aim.poison.then_some(Lane::Poison));
    };
    let (top, ones) = (bits.ilog2(), u128::MAX >> (128 - width));
    let low = (1 << top.div_ceil(2)) - 1;
    let without_a_nibble = (0..=top).step_by(4).map(|place| bits & !(0xf << place));
    let bolder = [
        1,
        2,
        ones,
        1 << top,
        bits % u128::from(width),
        bits & low,
        bits & !low,
        bits >> top.div_ceil(2),
    ];
    let milder = [bits & bits.wrapping_neg(), bits & (bits - 1), bits >> 1];
    bolder.into_iter().chain(milder).chain(without_a_nibble).map(Lane::Bits).collect()
}

/// The sets of `lanes` to simplify at once, in no order: all, all but one, runs from either end,
/// every other one, and aligned blocks down to single lanes. Long lists move in 32 blocks.
pub(super) fn subsets(lanes: Vec<usize>) -> impl Iterator<Item = Vec<usize>> {
    let unit = lanes.len().div_ceil(32).max(1);
    let units = lanes.len().div_ceil(unit);
    let all = (1_u64 << units) - 1;
    let mut sets = vec![all, all & 0x5555_5555, all & 0xaaaa_aaaa];
    sets.extend((0..units).flat_map(|at| [all ^ 1 << at, all >> at, all >> at << at]));
    for length in [8, 4, 2, 1] {
        sets.extend((0..units).step_by(length).map(|at| all & ((1 << length) - 1) << at));
    }
    sets.retain(|&set| set != 0);
    sets.sort_by_key(|set| (set.count_zeros(), *set));
    sets.dedup();
    sets.into_iter().map(move |set| {
        let chosen = lanes.iter().enumerate().filter(|(index, _)| set >> (index / unit) & 1 == 1);
        chosen.map(|(_, &lane)| lane).collect()
    })
}
