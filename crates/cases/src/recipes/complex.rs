//! Arithmetic on complex numbers, whose real and imaginary parts lie in alternate lanes.

use laneproof_ir::{BinaryOp, FloatOp, Intrinsic, Op, Type, Value};

use crate::build::Builder;

#[derive(Clone, Copy)]
struct Complex {
    real: Value,
    imaginary: Value,
}

/// A sum of numbers and of their products, each turned by some right angles. A term may come twice.
pub(super) fn sum(b: &mut Builder, ty: Type) -> Option<Value> {
    let half = ty.with_lanes(ty.lanes() / 2);
    (ty.lanes().is_multiple_of(2) && b.style.takes(half)).then_some(())?;
    let by_intrinsics = ty.is_scalable() || b.style.profile.takes_ir() && b.dice.chance(12);
    let wholes = [b.input(ty), b.leaf(ty), b.leaf(ty)];
    let first = b.function.nodes.len();
    let mut numbers = Vec::new();
    for whole in wholes {
        numbers.push(if by_intrinsics {
            let real = b.intrinsic(Intrinsic::Deinterleave2, half, &[whole])?;
            Complex { real, imaginary: Value::at(real.index() + 1) }
        } else {
            let mut part = |odd: usize| b.arrange(whole, None, half.lanes(), |lane| 2 * lane + odd);
            Complex { real: part(0)?, imaginary: part(1)? }
        });
    }
    let mut total =
        if b.dice.chance(50) { numbers[0] } else { product(b, numbers[0], numbers[1])? };
    let mut term = None;
    for _ in 0..b.dice.pick(&[0, 1, 1, 2, 2, 3]) {
        let (left, right) = (b.dice.pick(&numbers), b.dice.pick(&numbers));
        let next = match term {
            Some(again) if b.dice.chance(35) => again,
            _ if b.dice.chance(50) => product(b, left, right)?,
            _ => left,
        };
        let turns = b.dice.pick(&[0, 0, 0, 1, 2, 3]);
        (total, term) = (turned_sum(b, total, next, turns)?, Some(next));
    }
    if b.dice.chance(75) {
        let flags = b.fast_math();
        b.relax(first, flags);
    }
    let (Complex { real, imaginary }, lanes) = (total, half.lanes());
    match by_intrinsics {
        true => b.intrinsic(Intrinsic::Interleave2, ty, &[real, imaginary]),
        false => b.arrange(real, Some(imaginary), ty.lanes(), |lane| lane / 2 + lane % 2 * lanes),
    }
}

/// A sum or a difference, and seldom the other.
fn add(b: &mut Builder, left: Value, right: Value, subtracts: bool) -> Option<Value> {
    let ty = b.ty(left);
    let op = match (ty.element().is_float(), subtracts != b.dice.chance(3)) {
        (true, true) => Op::Float(FloatOp::Sub),
        (true, false) => Op::Float(FloatOp::Add),
        (false, true) => Op::Binary(BinaryOp::Sub),
        (false, false) => Op::Binary(BinaryOp::Add),
    };
    b.emit(op, ty, &[left, right])
}

/// `total` plus `term` times i to the power of `turns`.
fn turned_sum(b: &mut Builder, total: Complex, term: Complex, turns: u8) -> Option<Complex> {
    let (real, imaginary) = if turns.is_multiple_of(2) {
        (term.real, term.imaginary)
    } else {
        (term.imaginary, term.real)
    };
    Some(Complex {
        real: add(b, total.real, real, matches!(turns, 1 | 2))?,
        imaginary: add(b, total.imaginary, imaginary, turns >= 2)?,
    })
}

/// The product, that with the conjugate of `left`, or that with one part of it.
fn product(b: &mut Builder, left: Complex, right: Complex) -> Option<Complex> {
    let ty = b.ty(left.real);
    let op =
        if ty.element().is_float() { Op::Float(FloatOp::Mul) } else { Op::Binary(BinaryOp::Mul) };
    let scaled = |b: &mut Builder, factor: Value| {
        let real = b.emit(op.clone(), ty, &[factor, right.real])?;
        Some(Complex { real, imaginary: b.emit(op.clone(), ty, &[factor, right.imaginary])? })
    };
    let (by_real, by_imaginary) = (scaled(b, left.real)?, scaled(b, left.imaginary)?);
    match b.dice.below(8) {
        7 => Some(by_real),
        6 => Some(by_imaginary),
        form => turned_sum(b, by_real, by_imaginary, if form == 5 { 3 } else { 1 }),
    }
}
