//! The instructions, one table row each, and their models.
//!
//! A model gets operands that fit its width, and may leave anything above the width in its result.

use crate::Direction::{Left, Right};
use crate::variant::Count::{BelowWidth, Clamped, FiveBits, SignedByte, Wrapped};
use crate::variant::Sources::{HighThenLow, LowThenHigh, One};
use crate::{Operands, Variant, Width};

macro_rules! rows {
    ($($name:literal [$($bits:literal),*] $direction:ident $sources:ident $count:ident $model:expr;)*) => {
        &[$($(Variant {
            name: concat!($name, ".", $bits),
            width: Width::new($bits).unwrap(),
            direction: $direction,
            sources: $sources,
            count: $count,
            model: $model,
        },)*)*]
    };
}

impl Variant {
    /// Every instruction at every width that it has.
    pub const ALL: &[Self] = TABLE;
}

const TABLE: &[Variant] = rows! {
    "x86.shld"        [16]            Left  HighThenLow FiveBits   shld;
    "x86.shld"        [32, 64]        Left  HighThenLow Wrapped    shld;
    "x86.shrd"        [16]            Right LowThenHigh FiveBits   shrd;
    "x86.shrd"        [32, 64]        Right LowThenHigh Wrapped    shrd;
    "x86.rol"         [8, 16, 32, 64] Left  One         Wrapped    rol;
    "x86.ror"         [8, 16, 32, 64] Right One         Wrapped    ror;
    "x86.rorx"        [32, 64]        Right One         Wrapped    ror;
    "xop.vprot"       [8, 16, 32, 64] Left  One         SignedByte vprot;
    "aarch64.extr"    [32, 64]        Right HighThenLow BelowWidth extr;
    "aarch64.rorv"    [32, 64]        Right One         Wrapped    rorv;
    "ptx.shf.l.wrap"  [32]            Left  LowThenHigh Wrapped    |_, it| shf_l(it, it.count & 31);
    "ptx.shf.r.wrap"  [32]            Right LowThenHigh Wrapped    |_, it| shf_r(it, it.count & 31);
    "ptx.shf.l.clamp" [32]            Left  LowThenHigh Clamped    |_, it| shf_l(it, it.count.min(32));
    "ptx.shf.r.clamp" [32]            Right LowThenHigh Clamped    |_, it| shf_r(it, it.count.min(32));
    "gcn.v_alignbit"  [32]            Right HighThenLow Wrapped    v_alignbit;
};

/// x86 keeps five bits of a count even for 8- and 16-bit operands, and six for 64-bit ones.
fn x86_count(bits: u32, count: u64) -> u32 {
    count as u32 & if bits == 64 { 63 } else { 31 }
}

/// `shld destination, source, count`: the source's top bits enter at the bottom.
fn shld(bits: u32, Operands { first, second, count }: Operands) -> Option<u64> {
    let count = x86_count(bits, count);
    let enter = |value: u64, step: u32| (value << 1) + (second >> (bits - 1 - step) & 1);
    (count <= bits).then(|| (0..count).fold(first, enter))
}

/// `shrd destination, source, count`: the source's bottom bits enter at the top.
fn shrd(bits: u32, Operands { first, second, count }: Operands) -> Option<u64> {
    let count = x86_count(bits, count);
    let enter = |value: u64, step: u32| (value >> 1) + ((second >> step & 1) << (bits - 1));
    (count <= bits).then(|| (0..count).fold(first, enter))
}

/// `rol destination, count`
fn rol(bits: u32, operands: Operands) -> Option<u64> {
    Some(step_left(bits, operands.first, x86_count(bits, operands.count)))
}

/// `ror destination, count` and `rorx destination, source, immediate`
fn ror(bits: u32, operands: Operands) -> Option<u64> {
    Some(step_right(bits, operands.first, x86_count(bits, operands.count)))
}

/// One lane of `vprotb`, `vprotw`, `vprotd` or `vprotq`, whose count is the low byte of a lane.
fn vprot(bits: u32, operands: Operands) -> Option<u64> {
    let count = operands.count as i8;
    let step = if count.is_negative() { step_right } else { step_left };
    Some(step(bits, operands.first, count.unsigned_abs().into()))
}

/// `extr d, n, m, lsb`: the field of `n:m` that starts at bit `lsb`.
fn extr(bits: u32, Operands { first: n, second: m, count: lsb }: Operands) -> Option<u64> {
    (lsb < bits.into()).then(|| (joined(bits, n, m) >> lsb) as u64)
}

/// `rorv d, n, m`
fn rorv(bits: u32, operands: Operands) -> Option<u64> {
    Some(step_right(bits, operands.first, (operands.count % u64::from(bits)) as u32))
}

/// `shf.l d, a, b, c`: the upper word of `b:a` shifted left.
fn shf_l(Operands { first: a, second: b, .. }: Operands, distance: u64) -> Option<u64> {
    Some((joined(32, b, a) << distance >> 32) as u64)
}

/// `shf.r d, a, b, c`: the lower word of `b:a` shifted right.
fn shf_r(Operands { first: a, second: b, .. }: Operands, distance: u64) -> Option<u64> {
    Some((joined(32, b, a) >> distance) as u64)
}

/// `v_alignbit_b32 d, s0, s1, s2`: `s0:s1` shifted right by the low five bits of `s2`.
fn v_alignbit(_: u32, Operands { first: s0, second: s1, count: s2 }: Operands) -> Option<u64> {
    Some((joined(32, s0, s1) >> (s2 & 31)) as u64)
}

fn joined(bits: u32, upper: u64, lower: u64) -> u128 {
    (u128::from(upper) << bits) + u128::from(lower)
}

fn step_left(bits: u32, value: u64, steps: u32) -> u64 {
    (0..steps).fold(value, |value, _| (value << 1) + (value >> (bits - 1) & 1))
}

fn step_right(bits: u32, value: u64, steps: u32) -> u64 {
    (0..steps).fold(value, |value, _| (value >> 1) + ((value & 1) << (bits - 1)))
}
