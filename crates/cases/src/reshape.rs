//! Carries a function over to other lane counts and other elements.
//!
//! The results need not be valid: a bitcast or an intrinsic may not survive. Callers verify.

use laneproof_ir::{
    Access, Attributes, CastOp, Constant, Element, Function, Intrinsic, Lane, Mask, Node, Op, Pick,
    TargetIntrinsic, Traits, Type, Value,
};

use crate::edit::{immediates, observer, observes};

/// Which lanes of a vector to keep.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keep {
    /// One of this many runs of lanes.
    Part { of: usize },
    /// Every other one of this many runs, starting at the first or the second.
    Alternate { of: usize },
    /// All but the last lane, or all but the first.
    AllButOne,
    /// All lanes, twice over.
    Twice,
}

impl Keep {
    /// The number of ways to do it.
    pub(crate) fn choices(self) -> usize {
        match self {
            Self::Part { of } => of,
            Self::Alternate { .. } | Self::AllButOne => 2,
            Self::Twice => 1,
        }
    }

    fn lanes(self, choice: usize, lanes: usize) -> Vec<usize> {
        let kept: Vec<usize> = match self {
            Self::Part { of } => {
                let length = lanes.div_ceil(of);
                ((choice * lanes / of).min(lanes - length)..).take(length).collect()
            }
            Self::Alternate { of } => {
                (0..lanes).filter(|lane| lane / (lanes / of).max(1) % 2 == choice).collect()
            }
            Self::AllButOne => (choice..lanes + choice - 1).collect(),
            Self::Twice => (0..lanes).chain(0..lanes).collect(),
        };
        if kept.is_empty() { vec![0] } else { kept }
    }
}

/// For each node, the first node whose length must change with its own. Only shuffles, and the
/// operations between a vector and one lane, join different groups.
pub(crate) fn length_groups(function: &Function) -> Vec<usize> {
    fn root(parents: &mut [usize], mut node: usize) -> usize {
        while parents[node] != node {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        node
    }
    let mut parents: Vec<usize> = (0..function.nodes.len()).collect();
    for (value, node) in function.values() {
        for &operand in &node.operands {
            let partner = match node.op {
                Op::Shuffle(_) => node.operands[0],
                Op::Bitcast => value,
                Op::Extract | Op::Reduce(_) | Op::Load(_) | Op::Store(_) => continue,
                Op::Call(_) | Op::TargetCall(_) => continue,
                Op::Intrinsic(_) | Op::Predicated(_) | Op::Member => {
                    let shape = |it: Value| function[it].ty.with_element(Element::Void);
                    let mut peers = [value].into_iter().chain(node.operands.iter().copied());
                    peers.find(|&it| shape(it) == shape(operand)).unwrap_or(operand)
                }
                _ if function[operand].ty.is_vector() == node.ty.is_vector() => value,
                _ => continue,
            };
            let roots = [root(&mut parents, operand.index()), root(&mut parents, partner.index())];
            parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
        }
    }
    (0..parents.len()).map(|node| root(&mut parents, node)).collect()
}

/// `function` with only some lanes of every vector, or of the vectors in the group `only`.
///
/// The last values keep the lanes of `choice`. The operands of a shuffle keep those that it needs
/// most, so a wrong lane stays wrong as often as can be. Each constant must have one use.
pub(crate) fn with_lanes(
    function: &Function,
    keep: Keep,
    choice: usize,
    only: Option<usize>,
) -> Function {
    let groups = length_groups(function);
    let mut choices = vec![None; groups.len()];
    let mut kept = vec![Vec::new(); groups.len()];
    for (value, node) in function.values().rev() {
        let group = groups[value.index()];
        let own = *choices[group].get_or_insert(choice);
        kept[value.index()] = match node.ty.is_vector() && only.is_none_or(|only| only == group) {
            true => keep.lanes(own, node.ty.lanes()),
            false => (0..node.ty.lanes()).collect(),
        };
        let wanted: Vec<usize> = match &node.op {
            Op::Shuffle(mask) => {
                let picks =
                    kept[value.index()].iter().filter_map(|&lane| mask.picks()[lane].index());
                picks.map(|index| index % mask.source_lanes()).collect()
            }
            Op::Extract => Vec::from_iter(constant_index(function, node.operands[1])),
            _ => continue,
        };
        let source = node.operands[0];
        let missing = |choice: &usize| {
            let lanes = keep.lanes(*choice, function[source].ty.lanes());
            wanted.iter().filter(|lane| lanes.binary_search(lane).is_err()).count()
        };
        let best = || (0..keep.choices()).min_by_key(missing).unwrap_or(0);
        choices[groups[source.index()]].get_or_insert_with(best);
    }

    let resized = |(value, node): (Value, &Node)| match node.ty.is_vector() {
        true => node.ty.with_lanes(kept[value.index()].len()),
        false => node.ty,
    };
    let mut types: Vec<Type> = function.values().map(resized).collect();
    // An integer that is bitcast to or from a vector shrinks with it.
    for (value, node) in function.values().filter(|(_, node)| node.op == Op::Bitcast) {
        let (from, to) = (node.operands[0], value);
        let (scalar, vector) = if node.ty.is_vector() { (from, to) } else { (to, from) };
        let (old, bits) = (function[scalar].ty, types[vector.index()].bits());
        if !old.is_vector() && old.element().is_int() && bits <= 128 && bits != old.bits() {
            let is_tied =
                |&it: &usize| groups[it] == groups[to.index()] && function.nodes[it].ty == old;
            (0..types.len()).filter(is_tied).for_each(|it| types[it] = Type::int(bits as u8));
        }
    }
    rebuild(function, &types, &kept)
}

/// `function` with the type of each value changed to one of as many lanes. Indices and
/// immediates stay as they are. A vector of one lane may become a scalar, and a scalar any vector.
pub(crate) fn with_types(function: &Function, change: impl Fn(Type) -> Type) -> Function {
    let changed = |node: &Node| if node.ty.bits() > 0 { change(node.ty) } else { node.ty };
    let mut types: Vec<Type> = function.nodes.iter().map(changed).collect();
    for node in function.nodes.iter().filter(|node| matches!(node.op, Op::Insert | Op::Extract)) {
        let index = node.operands[node.operands.len() - 1];
        if function.constant(index).is_some() {
            types[index.index()] = function[index].ty;
        }
    }
    for (index, _) in immediates(function).iter().enumerate().filter(|it| *it.1) {
        types[index] = function.nodes[index].ty;
    }
    let lanes = |(ty, old): (&Type, &Node)| (0..ty.lanes()).map(|it| it % old.ty.lanes()).collect();
    rebuild(function, &types, &Vec::from_iter(types.iter().zip(&function.nodes).map(lanes)))
}

fn constant_index(function: &Function, index: Value) -> Option<usize> {
    usize::try_from(function.constant(index)?.lane(0).bits()?).ok()
}

/// Gives each node its new type and the old lanes that `kept` lists.
fn rebuild(old: &Function, types: &[Type], kept: &[Vec<usize>]) -> Function {
    let mut new = old.clone();
    let place = |vector: Value, lane: usize| {
        let kept = &kept[vector.index()];
        let first_copy = &kept[..kept.len().min(old[vector].ty.lanes())];
        first_copy.binary_search(&lane).unwrap_or(lane % kept.len())
    };
    for (value, node) in old.values() {
        let ty = types[value.index()];
        let operand_types: Vec<Type> = node.operands.iter().map(|it| types[it.index()]).collect();
        let same_types =
            node.operands.iter().chain([&value]).all(|&it| types[it.index()] == old[it].ty);
        if same_types {
            continue;
        }
        let mut stand_in = None;
        let op = match &node.op {
            Op::Param(_) => Op::Param(Attributes::default()),
            Op::Const(constant) => {
                let lane =
                    |&lane: &usize| carried(constant.lane(lane), node.ty.element(), ty.element());
                Op::Const(kept[value.index()].iter().map(lane).collect())
            }
            Op::Shuffle(mask) => {
                let (first, before, after) =
                    (node.operands[0], mask.source_lanes(), operand_types[0].lanes());
                let pick = |(lane, &old_lane): (usize, &usize)| {
                    let copy = if after > before { lane / mask.lanes() * before } else { 0 };
                    let moved =
                        |index| index / before * after + copy + place(first, index % before);
                    Pick::from(mask.picks()[old_lane].index().map(moved))
                };
                let picks: Vec<Pick> = kept[value.index()].iter().enumerate().map(pick).collect();
                stand_in = (!ty.is_vector()).then(|| picks[0].index().unwrap_or(0).min(1));
                Mask::new(after, picks).map_or(node.op.clone(), Op::Shuffle)
            }
            Op::Insert | Op::Extract | Op::Reduce(_) if !operand_types[0].is_vector() => {
                stand_in = Some(usize::from(node.op == Op::Insert));
                node.op.clone()
            }
            Op::Insert | Op::Extract => {
                let (vector, index) = (node.operands[0], node.operands[node.operands.len() - 1]);
                if let Some(lane) =
                    constant_index(old, index).filter(|&it| it < old[vector].ty.lanes())
                {
                    new[index].op =
                        Op::Const(Constant::splat(Lane::Bits(place(vector, lane) as u128)));
                }
                node.op.clone()
            }
            Op::Bitcast | Op::Cast(_) if operand_types[0] == ty => {
                stand_in = Some(0);
                node.op.clone()
            }
            Op::Cast(_) if operand_types[0].lane_bits() > ty.lane_bits() => Op::Cast(CastOp::Trunc),
            Op::Cast(CastOp::Trunc) => Op::Cast(CastOp::ZExt),
            Op::Load(access) => Op::Load(scaled(*access, node.ty, ty)),
            Op::Store(access) => {
                Op::Store(scaled(*access, old[node.operands[0]].ty, operand_types[0]))
            }
            Op::Call(_) if observes(old, node) => observer(&operand_types),
            // The types of other callees are not ours to change.
            Op::Call(_) | Op::TargetCall(_) => return old.clone(),
            Op::Member if old[node.operands[0]].op.callee().is_some() => {
                return old.clone();
            }
            Op::Intrinsic(_) | Op::Predicated(_) => {
                move_position(&mut new, old, value, types);
                shorten_length(&mut new, node, &operand_types);
                node.op.clone()
            }
            Op::Target(row) => Op::Target(narrower_row(row, ty, &operand_types).unwrap_or(row)),
            other => other.clone(),
        };
        let flags = node.flags & op.allowed_flags(ty);
        new[value] = Node::new(op, ty, &new[value].operands).with_flags(flags);
        if let Some(operand) = stand_in.map(|place| new[value].operands[place]) {
            new.replace_uses(value, operand);
        }
    }
    scale_strides(&mut new, old, types);
    if !new.result_types().eq(old.result_types()) {
        (new.result_shape, new.result_attributes) = Default::default();
    }
    new
}

/// Scales the constant that says where an intrinsic inserts, extracts or splices.
fn move_position(new: &mut Function, old: &Function, call: Value, types: &[Type]) {
    let node = &old[call];
    let part = match node.op.intrinsic() {
        Some(Intrinsic::VectorInsert) => node.operands[1],
        Some(Intrinsic::VectorExtract | Intrinsic::Splice) => call,
        _ => return,
    };
    let position = node.operands[node.operands.len() - 1];
    let Some(before) = constant_index(old, position) else { return };
    let scaled = (before as i32 as i64) * types[part.index()].lanes() as i64;
    let after = scaled.div_euclid(old[part].ty.lanes() as i64) as u128;
    let after = Lane::Bits(after & old[position].ty.element().all_ones());
    new[position].op = Op::Const(Constant::splat(after));
}

/// Keeps a constant explicit vector length within the lanes that are left.
fn shorten_length(new: &mut Function, call: &Node, operands: &[Type]) {
    let lanes = operands.iter().map(|ty| ty.lanes()).max().unwrap_or(0);
    if let Some(&length) = call.operands.last().filter(|_| call.op.is(Traits::LENGTH))
        && constant_index(new, length).is_some_and(|it| it > lanes)
    {
        new[length].op = Op::Const(Constant::splat(Lane::Bits(lanes as u128)));
    }
}

/// Keeps neighbours in memory next to each other when what is loaded or stored changes its size.
fn scale_strides(new: &mut Function, old: &Function, types: &[Type]) {
    let mut moved = vec![None; types.len()];
    for (value, node) in old.values().rev() {
        match (&node.op, &node.operands[..]) {
            (Op::Load(_), &[pointer]) => moved[pointer.index()] = Some(value),
            (Op::Store(_), &[data, pointer]) => moved[pointer.index()] = Some(data),
            (&Op::Address { stride }, &[pointer, _]) => {
                let Some(data) = moved[value.index()] else { continue };
                moved[pointer.index()] = Some(data);
                let [before, after] =
                    [old[data].ty, types[data.index()]].map(|it| it.bytes() as u32);
                if before > 0 && stride.is_multiple_of(before) {
                    new[value].op = Op::Address { stride: (stride / before).saturating_mul(after) };
                }
            }
            _ => {}
        }
    }
}

/// The lane of another width that plays the part of `lane`: the sign bit, the largest value, the
/// largest amount, or a small number of either sign.
fn carried(lane: Lane, from: Element, to: Element) -> Lane {
    let Lane::Bits(bits) = lane else { return lane };
    let (before, after) = (from.all_ones(), to.all_ones());
    let carried = match bits {
        0 | 1 => bits,
        _ if bits == before >> 1 => after >> 1,
        _ if bits == (before >> 1) + 1 => (after >> 1) + 1,
        _ if bits == from.bits().into() => to.bits().into(),
        _ if bits == (from.bits() - 1).into() => (to.bits() - 1).into(),
        _ if bits == (from.bits() / 2).into() => (to.bits() / 2).into(),
        _ if bits < from.bits().into() => bits % u128::from(to.bits()),
        _ if bits == before >> (from.bits() / 2) => after >> (to.bits() / 2),
        _ if bits > before >> 1 => bits | !before,
        _ => bits,
    };
    Lane::Bits(if from.bits() == to.bits() { bits } else { carried & after })
}

fn scaled(access: Access, from: Type, to: Type) -> Access {
    let offset = (access.offset as usize * to.bytes() / from.bytes().max(1)) as u32;
    let natural = to.bytes().next_power_of_two() as u32;
    Access { offset, align: 1 << (access.align | offset | natural).trailing_zeros() }
}

/// The same intrinsic on fewer lanes, if every processor that has `row` has it too.
fn narrower_row(
    row: &TargetIntrinsic,
    ty: Type,
    operands: &[Type],
) -> Option<&'static TargetIntrinsic> {
    TargetIntrinsic::ALL.iter().find(|other| {
        let implied = !other.feature.starts_with("avx512") && ty.element() == row.result.element();
        (other.op, other.result, other.operands) == (row.op, ty, operands)
            && ty.bits() < row.result.bits()
            && implied
    })
}
