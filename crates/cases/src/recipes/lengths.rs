//! The `vp` operations, which take an explicit vector length beside their mask.

use laneproof_ir::Intrinsic::{self, *};
use laneproof_ir::{BinaryOp, Element, Op, Operands, Predicate, Traits, Type, Value};

use super::predicated::{self, pointers};
use crate::build::{Builder, INDEX, lane_bytes};
use crate::ops::Ops;

const LENGTH: Type = Type::int(32);

/// A mask and a length for `ty`. Most often the mask is all ones, as a vectorizer's are.
fn predicate(b: &mut Builder, ty: Type) -> Option<[Value; 2]> {
    (ty.is_vector() && b.style.ops.meets(Ops::VP)).then_some(())?;
    let all = b.dice.chance(45).then(|| b.splat(ty.with_element(Element::Int(1)), 1));
    let mask = all.unwrap_or_else(|| predicated::mask(b, ty));
    // Operations that share a length are the ones that are combined.
    let shared = b.earlier(|_, node| {
        node.op.is(Traits::LENGTH)
            && node.ty.lanes() == ty.lanes()
            && node.ty.is_scalable() == ty.is_scalable()
    });
    let shared =
        shared.filter(|_| b.dice.chance(70)).and_then(|it| b.function[it].operands.last().copied());
    Some([mask, shared.unwrap_or_else(|| length(b, ty))])
}

/// A length that is within `ty`.
fn length(b: &mut Builder, ty: Type) -> Value {
    let lanes = ty.lanes() as u128;
    let computed = b.laxly(|b| {
        let (form, count) = (b.dice.below(8), b.leaf(LENGTH));
        let [most, scales] = [(LENGTH, lanes), (Type::int(1), ty.is_scalable().into())]
            .map(|(ty, it)| b.splat(ty, it));
        match form {
            0 | 1 => b.intrinsic(VectorLength, LENGTH, &[count, most, scales]),
            2..=4 if ty.is_scalable() => {
                let vscale = b.intrinsic(VScale, LENGTH, &[])?;
                let most = b.binary(BinaryOp::Mul, vscale, most)?;
                if form == 2 { Some(most) } else { b.binary(BinaryOp::UMin, count, most) }
            }
            2..=4 => b.binary(BinaryOp::UMin, count, most),
            5 => Some(count),
            _ => None,
        }
    });
    computed.unwrap_or_else(|| {
        let length = if b.dice.chance(40) { lanes } else { b.dice.below(ty.lanes()) as u128 };
        b.splat(LENGTH, length)
    })
}

/// Often gives the lanes that are off a value, so that they are compared too.
fn merged(b: &mut Builder, value: Value, [mask, length]: [Value; 2]) -> Value {
    let ty = b.ty(value);
    let others = b.dice.chance(50).then(|| b.operand(ty));
    others
        .and_then(|others| b.intrinsic(VpMerge, ty, &[mask, value, others, length]))
        .unwrap_or(value)
}

/// The `vp` form of any lane-wise operation or reduction.
pub(super) fn operation(b: &mut Builder, ty: Type) -> Option<Value> {
    b.style.ops.meets(Ops::VP).then_some(())?;
    let source = match b.dice.below(8) {
        _ if !ty.is_vector() => b.vector_of(ty.element())?,
        _ if ty.lane_bits() == 1 => b.same_shape(ty, |_| true)?,
        0 | 1 => b.same_shape(ty, |it| it != ty.element())?,
        _ => ty,
    };
    let rest = [source.with_element(Element::Int(1)), LENGTH];
    let choices = [vec![ty, source], vec![source], vec![source; 2], vec![source; 3]];
    let fits = |op: &Op| choices.iter().find(|data| op.makes(ty, &[&data[..], &rest].concat()));
    let forms = Vec::from_iter(Op::all_predicated().filter(|op| fits(op).is_some()));
    let op = *forms.get(b.dice.below(forms.len()))?;
    let mut operands = Operands::from_iter(fits(op)?.iter().map(|&ty| b.operand(ty)));
    let mut predicate = predicate(b, source)?;
    match op.plain() {
        // The mask is what keeps it from dividing by zero.
        Op::Binary(op) if op.divides() && b.dice.chance(50) => {
            let zero = b.splat(ty, 0);
            predicate[0] = b.compare(Predicate::Sgt, operands[1], zero)?;
        }
        Op::Binary(op) if op.divides() => operands[1] = b.constant_divisor(ty),
        op if op.is(Traits::SHIFTS) => operands[1] = b.constant_amount(ty, false),
        _ => {}
    }
    operands.extend(predicate);
    let value = b.emit(op.clone(), ty, &operands)?;
    Some(if ty.is_vector() { merged(b, value, predicate) } else { value })
}

/// One of `kinds` that the aim allows.
fn allowed(b: &mut Builder, kinds: &[Intrinsic]) -> Option<Intrinsic> {
    let ops = b.style.ops;
    b.dice.find(kinds.iter().copied().filter(|&it| ops.has_intrinsic(it)))
}

/// A selection, a reversal or a splice.
pub(super) fn movement(b: &mut Builder, ty: Type) -> Option<Value> {
    let kind = allowed(b, &[VpMerge, VpMerge, VpSelect, VpReverse, VpReverse, VpSplice])?;
    let (first, [mask, length]) = (b.input(ty), predicate(b, ty)?);
    let operands = match kind {
        VpReverse => vec![first, mask, length],
        VpSplice => {
            let offset = b.dice.pick(&[-1_i32, -1, 0, 1]);
            let (second, offset) = (b.partner(first), b.splat(LENGTH, u128::from(offset as u32)));
            let own = if b.dice.chance(50) { length } else { b.splat(LENGTH, ty.lanes() as u128) };
            vec![first, second, offset, mask, own, length]
        }
        _ => vec![predicated::mask(b, ty), first, b.partner(first), length],
    };
    b.intrinsic(kind, ty, &operands)
}

/// A load, or a store whose value is then used again.
pub(super) fn access(b: &mut Builder, ty: Type) -> Option<Value> {
    let kind = allowed(
        b,
        &[VpLoad, VpLoad, VpLoad, VpStore, VpStore, VpGather, VpScatter, StridedLoad, StridedStore],
    )?;
    let stored = kind.is(Traits::EFFECT).then(|| b.input(ty));
    let (predicate, size) = (predicate(b, ty)?, lane_bytes(ty)?);
    let place = if kind.is(Traits::SPREAD) { pointers(b, ty)? } else { b.place(ty)? };
    let stride = matches!(kind, StridedLoad | StridedStore).then(|| {
        let lanes = b.dice.pick(&[1, 2, 3, 0, -1, -2_i64]);
        b.splat(INDEX, u128::from((lanes * i64::from(size)) as u64))
    });
    let others = Vec::from_iter(stored.into_iter().chain(stride).chain(predicate));
    let call = b.masked(kind, place, ty, &others)?;
    Some(stored.unwrap_or_else(|| merged(b, call, predicate)))
}

/// The number of lanes before the first that is set, or of those that an iteration takes.
pub(super) fn count(b: &mut Builder, ty: Type) -> Option<Value> {
    let vector = b.vector_of(Element::Int(1)).filter(|_| matches!(ty.bits(), 32 | 64))?;
    let kind =
        allowed(b, &[VpCttzElts, VectorLength]).filter(|&it| it == VpCttzElts || ty == LENGTH)?;
    let flag = b.splat(Type::int(1), (kind == VectorLength && vector.is_scalable()).into());
    if kind == VectorLength {
        let (count, lanes) = (b.bounded(ty, 7), b.splat(LENGTH, vector.lanes() as u128));
        return b.intrinsic(kind, ty, &[count, lanes, flag]);
    }
    let (lanes, [mask, length]) = (predicated::mask(b, vector), predicate(b, vector)?);
    b.intrinsic(kind, ty, &[lanes, flag, mask, length])
}
