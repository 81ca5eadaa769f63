//! The choice of float operations and types, and the operations that change a type: casts and comparisons.

use laneproof_ir::FloatOp::{self, *};
use laneproof_ir::{Element, Intrinsic, Op, Type, Value};

use crate::build::Builder;

/// One of the float operations that `fit` and that the aim allows.
pub(super) fn float_op(b: &mut Builder, fits: impl Fn(FloatOp) -> bool) -> Option<FloatOp> {
    let (style, rare) = (b.style, b.dice.chance(25));
    let aimed = !style.aim.ops.is_empty();
    let usable = |&op: &FloatOp| {
        // The others are often library calls, and x86 has `minimum` and `maximum` only from 17.
        let common = !op.row().is_intrinsic() && op != Rem || matches!(op, Abs | CopySign);
        let selectable = style.aim.reads(17) || !matches!(op, Minimum | Maximum);
        fits(op) && style.ops.has(&Op::Float(op)) && (aimed || common || rare && selectable)
    };
    b.dice.find(FloatOp::ALL.iter().copied().filter(usable))
}

/// One of these intrinsics that the aim allows.
pub(super) fn intrinsic_among(b: &mut Builder, choices: &[Intrinsic]) -> Option<Intrinsic> {
    let ops = b.style.ops;
    b.dice.find(choices.iter().copied().filter(|&it| ops.has_intrinsic(it)))
}

/// Floats of the shape of `ty`, of any width that `fits`.
pub(super) fn floats_like(b: &mut Builder, ty: Type, fits: impl Fn(u32) -> bool) -> Option<Type> {
    use Element::*;
    // Many back ends cannot convert bfloat, so it appears only where a function is about it.
    let (style, own) = (b.style, b.home.element());
    let aimed = style.aim.types.iter().map(|it| it.element());
    let elements =
        [own, own, Float, Float, Float, Double, Double, Double, Half].into_iter().chain(aimed);
    let types =
        elements.filter(|it| it.is_float() && fits(it.bits())).map(|it| ty.with_element(it));
    b.dice.find(types.filter(|&it| style.takes(it)))
}

/// Integers of the shape of `ty`. Some widths are just around the precision of a float.
pub(crate) fn integers_like(b: &mut Builder, ty: Type) -> Option<Type> {
    let own = ty.lane_bits() as u8;
    let odd = b.dice.pick(&[1, 11, 12, 24, 25, 26, 53, 54, 33]);
    let widths = [own, own, own, 32, 32, 64, 64, 64, 16, 8, odd];
    let style = b.style;
    let takes = |&it: &Type| match style.aim.types[..] {
        [] => style.takes(it),
        _ => style.takes(it) || style.limits.takes(it),
    };
    b.dice.find(widths.into_iter().map(|it| ty.with_element(Element::Int(it))).filter(takes))
}

/// A float operation whose operands have another type than its result.
pub(crate) fn conversion(b: &mut Builder, ty: Type) -> Option<Value> {
    let (to, poison) = (ty.element(), b.style.aim.poison);
    if to.is_int() && to.bits() > 1 && b.style.aim.general && b.dice.chance(35) {
        return defined_conversion(b, ty);
    }
    let op = float_op(b, |op| match op {
        FromSigned | FromUnsigned => to.is_float(),
        Extend => to.is_float() && to.bits() > 16,
        Truncate => to.is_float() && to.bits() < 64,
        ToSigned | ToUnsigned => to.is_int() && to.bits() > 1 && poison,
        _ => op.is_comparison() && to == Element::Int(1),
    })?;
    let source = match op {
        FromSigned | FromUnsigned => integers_like(b, ty)?,
        Extend => floats_like(b, ty, |bits| bits < to.bits())?,
        Truncate => floats_like(b, ty, |bits| bits > to.bits())?,
        _ => floats_like(b, ty, |_| true)?,
    };
    let first = if b.style.takes(source) { b.input(source) } else { b.leaf(source) };
    let second = if op.arity() == 2 { b.partner(first) } else { first };
    b.emit(Op::Float(op), ty, &[first, second][..op.arity()])
}

/// A conversion to integers that saturates or rounds.
fn defined_conversion(b: &mut Builder, ty: Type) -> Option<Value> {
    use Intrinsic::*;
    let all = [FpToSiSat, FpToUiSat, FpToSiSat, FpToUiSat, LRint, LRound, LLRint, LLRound];
    let fitting = match ty.lane_bits() {
        64 => 8,
        32 => 6,
        _ => 4,
    };
    let op = intrinsic_among(b, &all[..fitting])?;
    let source = floats_like(b, ty, |bits| bits > 16 || matches!(op, FpToSiSat | FpToUiSat))?;
    let value = b.input(source);
    b.intrinsic(op, ty, &[value])
}
