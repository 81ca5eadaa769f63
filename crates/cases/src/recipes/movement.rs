//! Single instructions that move data.

use laneproof_ir::{
    Access, BinaryOp, Constant, Element, Function, Op, Operands, TargetOp, Type, Value,
};

use super::lanewise::condition;
use crate::MaskFamily;
use crate::build::Builder;
use crate::ops::Ops;

pub(super) fn shuffle(b: &mut Builder, ty: Type) -> Option<Value> {
    let source = b.shuffle_source(ty);
    shuffle_from(b, source, ty.lanes(), |b| Some(b.input(source)))
}

/// A shuffle of what `first` makes and of whatever suits the mask.
pub(super) fn shuffle_from(
    b: &mut Builder,
    source: Type,
    lanes: usize,
    first: impl FnOnce(&mut Builder) -> Option<Value>,
) -> Option<Value> {
    let plan = b.plan(source, lanes);
    let (family, picks) = b.draw_picks(plan)?;
    let first = first(b)?;
    let uses = |second: bool| {
        picks.iter().any(|pick| pick.index().is_some_and(|it| (it >= plan.source) == second))
    };
    let fills = matches!(family, MaskFamily::ZeroFill | MaskFamily::Shift);
    // Spaced out with poison, lanes are extended with any bits, which has patterns of its own.
    let extends = (fills || family == MaskFamily::Zip) && b.style.rates.holes > 0;
    let second = match b.dice.below(16) {
        8..=10 if extends && uses(false) => Some(b.filler(source)),
        0..=12 if !uses(true) || !uses(false) => None,
        0..=10 if fills => Some(b.splat(source, 0)),
        11 | 12 => Some(b.splat(source, 0)),
        // Lanes that pick from a poison operand are not the same to a compiler as poison lanes.
        13 if b.style.rates.holes > 0 && b.dice.chance(40) => Some(b.filler(source)),
        14 => {
            let other = b.partner(first);
            return b.shuffle(other, Some(first), picks);
        }
        _ => Some(b.partner(first)),
    };
    b.shuffle(first, second, picks)
}

/// Shuffles and inserts that do next to nothing, or that have only constants to work on.
pub(super) fn degenerate(b: &mut Builder, ty: Type) -> Option<Value> {
    let (lanes, plan) = (ty.lanes(), b.plan(ty, ty.lanes()));
    match b.dice.below(12) {
        0..=3 => {
            let (first, second) = b.pair(ty);
            let side = b.dice.below(2) * lanes;
            b.arrange(first, Some(second), lanes, |lane| side + lane)
        }
        4..=6 => {
            let (first, second) = (b.constant(ty), b.constant(ty));
            let picks = b.draw_picks(plan)?.1;
            b.shuffle(first, Some(second), picks)
        }
        7..=9 => {
            let (base, element) = (b.filler(ty), b.operand(ty.lane_type()));
            let lane = b.dice.below(lanes);
            b.insert(base, element, lane)
        }
        // A result that is all poison tells nothing about a compiler.
        _ if b.style.rates.constants < 40 || !b.style.aim.mask_holes() => None,
        _ => {
            let (first, second) = b.pair(ty);
            b.shuffle(first, Some(second), plan.picks(|_| usize::MAX))
        }
    }
}

/// A `select` with a constant condition.
pub(super) fn blend(b: &mut Builder, ty: Type) -> Option<Value> {
    let (yes, no) = b.pair(ty);
    let run = b.dice.pick(&[1, 1, 2, ty.lanes().div_ceil(2)]);
    let mut side = 0;
    let condition = b.lanes(ty.with_element(Element::Int(1)), |dice, lane| {
        if lane % run == 0 {
            side = dice.bits(1);
        }
        side
    });
    b.select(condition, yes, no)
}

pub(super) fn splat(b: &mut Builder, ty: Type) -> Option<Value> {
    let scalar = b.input(ty.lane_type());
    b.broadcast(scalar, ty)
}

pub(super) fn bitcast(b: &mut Builder, ty: Type) -> Option<Value> {
    let source = b.same_size(ty)?;
    let value = b.operand(source);
    b.bitcast(value, ty)
}

pub(super) fn freeze(b: &mut Builder, ty: Type) -> Option<Value> {
    let value = b.operand(ty);
    b.emit(Op::Freeze, ty, &[value])
}

pub(super) fn insert(b: &mut Builder, ty: Type) -> Option<Value> {
    let (vector, element) = (b.operand(ty), b.operand(ty.lane_type()));
    let index = index(b, ty.lanes());
    b.emit(Op::Insert, ty, &[vector, element, index])
}

pub(super) fn extract(b: &mut Builder, ty: Type) -> Option<Value> {
    let source = b.vector_of(ty.element())?;
    let vector = if b.style.rates.constants >= 40 { b.operand(source) } else { b.input(source) };
    let index = index(b, source.lanes());
    b.emit(Op::Extract, ty, &[vector, index])
}

/// An index: mostly a constant in range, else a variable, and seldom one that gives poison.
fn index(b: &mut Builder, lanes: usize) -> Value {
    let (ty, poison) = (index_type(b, lanes), b.style.aim.poison);
    let variable = match b.dice.below(32) {
        25..=29 => computed_index(b, ty, lanes),
        30 if poison => Some(b.input(ty)),
        31 if poison && b.dice.chance(b.style.rates.holes) => Some(match b.dice.below(3) {
            0 if b.style.aim.undef => b.function.add_const(ty, Constant::UNDEF),
            beyond => b.splat(ty, (lanes * beyond.max(1)) as u128),
        }),
        _ => None,
    };
    variable.unwrap_or_else(|| {
        let lane = if b.dice.chance(75) { b.dice.below(lanes) } else { 0 };
        b.splat(ty, lane as u128)
    })
}

/// The type of a lane's index. For a compiler it may be so narrow that the last lane has its top bit set.
pub(super) fn index_type(b: &mut Builder, lanes: usize) -> Type {
    if !b.style.profile.is_broad() {
        return Type::int(32);
    }
    let least = lanes.next_power_of_two().ilog2().max(2) as u8;
    let narrow =
        Some(Type::int(least)).filter(|&it| b.style.profile.takes_ir() && b.style.takes(it));
    match b.dice.pick(&[32, 32, 64, 64, 16, 8, 0]) {
        width if width >= least => Type::int(width),
        _ => narrow.unwrap_or(Type::int(32)),
    }
}

/// A variable index below `lanes`.
pub(super) fn computed_index(b: &mut Builder, ty: Type, lanes: usize) -> Option<Value> {
    use BinaryOp::*;
    let (raw, last) = (b.input(ty), lanes as u128 - 1);
    let index = match if b.style.profile.is_broad() { b.dice.below(10) } else { 0 } {
        6 => b.binary_by(UMin, raw, last),
        7 if lanes > 1 => b.binary_by(LShr, raw, (ty.lane_bits() - lanes.ilog2()).into()),
        8 => b.binary_by(And, raw, last).and_then(|it| {
            let last = b.splat(ty, last);
            b.binary(Sub, last, it)
        }),
        9 => {
            let condition = condition(b, Type::int(1));
            let [yes, no] =
                [(); 2].map(|()| b.lanes_with(ty, None, |dice, _| dice.below(lanes) as u128));
            b.select(condition, yes, no)
        }
        _ if lanes.is_power_of_two() => b.binary_by(And, raw, last),
        _ => b.binary_by(URem, raw, lanes as u128),
    };
    index.or(b.style.aim.poison.then_some(raw))
}

/// A permutation by a vector of indices, written with an extract and an insert for each lane.
pub(super) fn variable_permute(b: &mut Builder, ty: Type) -> Option<Value> {
    let lanes = ty.lanes();
    (!ty.is_scalable() && lanes.is_power_of_two() && (2..=32).contains(&lanes)).then_some(())?;
    let source = Some(b.shuffle_source(ty)).filter(|it| it.lanes().is_power_of_two()).unwrap_or(ty);
    let width =
        if b.dice.chance(20) { b.dice.pick(&[8, 32, 64]) } else { ty.lane_bits().max(8) as u8 };
    let (table, raw) = (b.leaf(source), b.leaf(ty.with_element(Element::Int(width))));
    let indices = b.binary_by(BinaryOp::And, raw, source.lanes() as u128 - 1)?;
    let odd_one = b.dice.chance(10).then(|| b.dice.below(lanes));
    (0..lanes).try_fold(b.filler(ty), |vector, lane| {
        let index =
            b.extract(indices, if odd_one == Some(lane) { (lane + 1) % lanes } else { lane })?;
        let element = b.emit(Op::Extract, ty.lane_type(), &[table, index])?;
        b.insert(vector, element, lane)
    })
}

/// A load from some place in a buffer that other loads share.
pub(super) fn load(b: &mut Builder, ty: Type) -> Option<Value> {
    let slot = b.dice.below(4);
    load_slot(b, ty, slot)
}

/// A load of element `slot` of an array of `ty`.
pub(super) fn load_slot(b: &mut Builder, ty: Type, slot: usize) -> Option<Value> {
    let known = b.earlier(|_, node| node.ty == Type::POINTER && matches!(node.op, Op::Param(_)));
    let too_far = (slot + 1) * ty.bytes() > Function::MAX_BUFFER_BYTES;
    if too_far || !b.style.ops.meets(Ops::LOAD) || b.closed && known.is_none() {
        return None;
    }
    let pointer = known.unwrap_or_else(|| b.function.add_param(Type::POINTER));
    let align = 1 << ty.bytes().trailing_zeros().min(4);
    b.emit(Op::Load(Access { offset: (slot * ty.bytes()) as u32, align }), ty, &[pointer])
}

/// An instruction set's own shuffle or pack, mostly with constant indices.
pub(super) fn intrinsic(b: &mut Builder, ty: Type) -> Option<Value> {
    if b.style.intrinsics.is_empty() || ty.is_scalable() {
        return None;
    }
    let exact = b.dice.chance(50);
    let rows = b.style.intrinsics.iter().copied().filter(|row| row.result.bits() == ty.bits());
    let row = b.dice.find(rows.clone().filter(|row| exact && row.result == ty));
    let row = row.or_else(|| b.dice.find(rows))?;
    let last = row.operands.len() - 1;
    let (place, tables) = match row.op {
        TargetOp::PackSigned | TargetOp::PackUnsigned => (None, 0),
        TargetOp::PermuteTwo => (Some(1), 2),
        TargetOp::TableExtend => (Some(last), last - 1),
        _ => (Some(last), last),
    };
    let mut operands = Operands::new();
    for (index, &ty) in row.operands.iter().enumerate() {
        operands.push(match place {
            Some(place) if place == index && !b.dice.chance(20) => {
                let reach =
                    row.operands[usize::from(row.op == TargetOp::TableExtend)].lanes() * tables;
                indices(b, ty, reach)?
            }
            Some(place) if place == index => b.input(ty),
            _ => b.operand(ty),
        });
    }
    let value = b.emit(Op::Target(row), row.result, &operands)?;
    b.bitcast(value, ty)
}

/// Constant indices below `reach` in the pattern of some mask; its poison lanes ask for zero.
fn indices(b: &mut Builder, ty: Type, reach: usize) -> Option<Value> {
    let plan = b.plan(ty, ty.lanes());
    let picks = b.draw_picks(plan)?.1;
    let spare = b.dice.pick(&[0, 0, 0, reach, 0x40]);
    // An undef index meets the same few faults at once, and would hide all others.
    let hole = b.hole().filter(|_| b.dice.chance(15));
    Some(b.lanes_with(ty, hole, |dice, lane| match picks[lane].index() {
        Some(index) if index < reach || dice.chance(50) => (index % reach + spare) as u128,
        _ => dice.pick(&[0x80, 0xff]),
    }))
}
