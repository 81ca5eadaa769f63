//! IEEE arithmetic on `float` and `double`, which the oracle leaves uninterpreted.

use laneproof_ir::{Element, Flags, FloatClasses, FloatOp, Lane, Node, Op};
use laneproof_oracle::EvalError;

use super::cell::{Cause, Cell, Doubt, Origin, ones, signed};

/// The correctly rounded result. Undef operands give undef, or poison where a value could.
pub(super) fn evaluate(
    op: FloatOp,
    from: Element,
    to: Element,
    operands: &[Lane],
) -> Result<Lane, EvalError> {
    use FloatOp::*;
    if [from, to].iter().any(|it| matches!(it, Element::Half | Element::BFloat)) {
        return Err(EvalError::Unsupported("arithmetic on 16-bit floats".into()));
    }
    let mut bits = [0; 3];
    for (bits, lane) in bits.iter_mut().zip(operands) {
        match lane {
            Lane::Bits(value) => *bits = *value as u64,
            _ if operands.contains(&Lane::Poison) || matches!(op, ToSigned | ToUnsigned) => {
                return Ok(Lane::Poison);
            }
            _ => return Ok(Lane::Undef),
        }
    }
    let [a, b, c] = bits.map(|bits| widened(from, bits));
    let (sign, is_single) = (1 << (from.bits() - 1), to == Element::Float);
    let done = |bits: u64| Ok(Lane::Bits(bits.into()));
    // A double has over twice a float's digits, so rounding these twice is the same as once.
    let value = match op {
        Neg => return done(bits[0] ^ sign),
        Abs => return done(bits[0] & !sign),
        CopySign => return done(bits[0] & !sign | bits[1] & sign),
        ToSigned | ToUnsigned => {
            let (whole, span) = (a as i128, 1_i128 << to.bits());
            let least = if op == ToSigned { -span / 2 } else { 0 };
            let fits = !a.is_nan() && (least..least + span).contains(&whole);
            return if fits { done(whole as u64 & ones(to.bits())) } else { Ok(Lane::Poison) };
        }
        FromSigned if is_single => (signed(bits[0], from.bits()) as f32).into(),
        FromSigned => signed(bits[0], from.bits()) as f64,
        FromUnsigned if is_single => (bits[0] as f32).into(),
        FromUnsigned => bits[0] as f64,
        Fma | MulAdd if is_single => (a as f32).mul_add(b as f32, c as f32).into(),
        Fma | MulAdd => a.mul_add(b, c),
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        Div => a / b,
        Rem => a % b,
        Sqrt => a.sqrt(),
        Extend | Truncate => a,
        Floor => a.floor(),
        Ceil => a.ceil(),
        Trunc => a.trunc(),
        Round => a.round(),
        RoundEven | Rint | NearbyInt => a.round_ties_even(),
        Minimum | Maximum if a.is_nan() || b.is_nan() => f64::NAN,
        MinNum | MaxNum if a.is_nan() => b,
        MinNum | MaxNum if b.is_nan() => a,
        MinNum | Minimum => std::cmp::min_by(a, b, f64::total_cmp),
        MaxNum | Maximum => std::cmp::max_by(a, b, f64::total_cmp),
        comparison => return done(holds(comparison, a, b).into()),
    };
    done(if is_single { (value as f32).to_bits().into() } else { value.to_bits() })
}

fn holds(comparison: FloatOp, a: f64, b: f64) -> bool {
    use FloatOp::*;
    use std::cmp::Ordering::{Equal, Greater, Less};
    match a.partial_cmp(&b) {
        None => matches!(comparison, True | Uno | Ueq | Une | Ugt | Uge | Ult | Ule),
        Some(Less) => matches!(comparison, True | Ord | One | Olt | Ole | Une | Ult | Ule),
        Some(Equal) => matches!(comparison, True | Ord | Oeq | Oge | Ole | Ueq | Uge | Ule),
        Some(Greater) => matches!(comparison, True | Ord | One | Ogt | Oge | Une | Ugt | Uge),
    }
}

/// The value of a `float` or a `double`.
pub(super) fn widened(element: Element, bits: u64) -> f64 {
    if element == Element::Float {
        f32::from_bits(bits as u32).into()
    } else {
        f64::from_bits(bits)
    }
}

/// The result of `node`, with the doubts that float arithmetic adds: the bits of a NaN, a flushed
/// subnormal, a fused product and the sign of a zero minimum are the compiler's choice.
pub(super) fn doubted(
    cell: Cell,
    node: &Node,
    from: Element,
    operands: &[Cell],
    place: u32,
) -> Cell {
    let Op::Float(op) = node.op else { return cell };
    let mut open = FloatClasses::SNAN | FloatClasses::NSUB | FloatClasses::PSUB;
    open.set(FloatClasses::QNAN, !op.is_comparison());
    open.set(FloatClasses::NZERO, matches!(op, FloatOp::MinNum | FloatOp::MaxNum));
    let is_open = |element: Element, cell: &Cell| {
        element.is_float() && cell.bits().is_some_and(|bits| open.intersects(class(element, bits)))
    };
    let is_choice = op == FloatOp::MulAdd
        || is_open(node.ty.element(), &cell)
        || operands.iter().any(|operand| is_open(from, operand));
    let doubt = if is_choice { Doubt::Arbitrary } else { Doubt::None };
    cell.doubted(doubt, Some(Origin { cause: Cause::Float, place }))
}

/// The result of any node, with the doubts that its fast-math flags add.
pub(super) fn flagged(cell: Cell, node: &Node, place: u32) -> Cell {
    let may_poison = match node.op {
        Op::Float(_) => Flags::NNAN | Flags::NINF | Flags::NNEG,
        _ => Flags::NNAN | Flags::NINF,
    };
    let doubt = match node.flags {
        flags if flags.intersects(may_poison) => Doubt::Poison,
        flags if flags.intersects(Flags::FAST) => Doubt::Arbitrary,
        _ => Doubt::None,
    };
    cell.doubted(doubt, Some(Origin { cause: Cause::Float, place }))
}

/// The one class that a float belongs to.
pub(super) fn class(element: Element, bits: u64) -> FloatClasses {
    let fraction_bits = match element {
        Element::Half => 10,
        Element::BFloat => 7,
        Element::Float => 23,
        _ => 52,
    };
    let top_exponent = ones(element.bits() - 1 - fraction_bits);
    let (exponent, fraction) = (bits >> fraction_bits & top_exponent, bits & ones(fraction_bits));
    let by_sign = match (exponent, fraction) {
        (0, 0) => [FloatClasses::PZERO, FloatClasses::NZERO],
        (0, _) => [FloatClasses::PSUB, FloatClasses::NSUB],
        _ if exponent < top_exponent => [FloatClasses::PNORM, FloatClasses::NNORM],
        (_, 0) => [FloatClasses::PINF, FloatClasses::NINF],
        _ if fraction >> (fraction_bits - 1) == 1 => [FloatClasses::QNAN; 2],
        _ => [FloatClasses::SNAN; 2],
    };
    by_sign[(bits >> (element.bits() - 1)) as usize]
}
