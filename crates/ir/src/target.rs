//! The shuffle intrinsics of x86 and AArch64, one table row each.

use crate::{Element, Type};

/// What a target intrinsic does. x86's operations work within each 128-bit block, except
/// [`Self::Permute`] and [`Self::PermuteTwo`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TargetOp {
    /// `pshufb` `[table, indices]`: zero where the index has its top bit set.
    ShuffleBytes,
    /// `vpermd` and its kin `[table, indices]`: indices modulo the length.
    Permute,
    /// `vpermi2d` and its kin `[first, indices, second]`: indices modulo twice the length.
    PermuteTwo,
    /// `vpermilps` and `vpermilpd` `[table, indices]`; the latter reads bit 1 of each index.
    PermuteInBlock,
    /// `packss` `[first, second]`: signed lanes saturated to signed halves.
    PackSigned,
    /// `packus` `[first, second]`: signed lanes saturated to unsigned halves.
    PackUnsigned,
    /// `tbl` `[tables..., indices]`: zero where the index is past the tables.
    Table,
    /// `tbx` `[fallback, tables..., indices]`: the fallback's lane where the index is past the tables.
    TableExtend,
}

/// One intrinsic at one signature.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TargetIntrinsic {
    /// Its full name, without `@`.
    pub name: &'static str,
    /// What it does.
    pub op: TargetOp,
    /// The type of its result.
    pub result: Type,
    /// The types of its operands.
    pub operands: &'static [Type],
    /// The target feature that it needs, as `-mattr` spells it.
    pub feature: &'static str,
}

impl TargetIntrinsic {
    /// Every intrinsic that is known.
    pub const ALL: &[Self] = TABLE;

    /// The intrinsic with this full name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|row| row.name == name)
    }
}

const fn int(lanes: usize, bits: u8) -> Type {
    Type::vector(Element::Int(bits), lanes)
}

const fn float(lanes: usize) -> Type {
    Type::vector(Element::Float, lanes)
}

const fn double(lanes: usize) -> Type {
    Type::vector(Element::Double, lanes)
}

/// NEON's 64-bit and 128-bit byte vectors.
const D: Type = int(8, 8);
const Q: Type = int(16, 8);

macro_rules! rows {
    ($($name:literal $feature:literal $op:ident($($operand:expr),*) -> $result:expr;)*) => {
        &[$(TargetIntrinsic {
            name: concat!("llvm.", $name),
            op: TargetOp::$op,
            result: $result,
            operands: &[$($operand),*],
            feature: $feature,
        }),*]
    };
}

const TABLE: &[TargetIntrinsic] = rows! {
    "x86.ssse3.pshuf.b.128" "ssse3" ShuffleBytes(int(16, 8), int(16, 8)) -> int(16, 8);
    "x86.avx2.pshuf.b" "avx2" ShuffleBytes(int(32, 8), int(32, 8)) -> int(32, 8);
    "x86.avx512.pshuf.b.512" "avx512bw" ShuffleBytes(int(64, 8), int(64, 8)) -> int(64, 8);
    "x86.avx2.permd" "avx2" Permute(int(8, 32), int(8, 32)) -> int(8, 32);
    "x86.avx2.permps" "avx2" Permute(float(8), int(8, 32)) -> float(8);
    "x86.avx512.permvar.qi.128" "avx512vbmi" Permute(int(16, 8), int(16, 8)) -> int(16, 8);
    "x86.avx512.permvar.qi.256" "avx512vbmi" Permute(int(32, 8), int(32, 8)) -> int(32, 8);
    "x86.avx512.permvar.qi.512" "avx512vbmi" Permute(int(64, 8), int(64, 8)) -> int(64, 8);
    "x86.avx512.permvar.hi.128" "avx512bw" Permute(int(8, 16), int(8, 16)) -> int(8, 16);
    "x86.avx512.permvar.hi.256" "avx512bw" Permute(int(16, 16), int(16, 16)) -> int(16, 16);
    "x86.avx512.permvar.hi.512" "avx512bw" Permute(int(32, 16), int(32, 16)) -> int(32, 16);
    "x86.avx512.permvar.si.512" "avx512f" Permute(int(16, 32), int(16, 32)) -> int(16, 32);
    "x86.avx512.permvar.sf.512" "avx512f" Permute(float(16), int(16, 32)) -> float(16);
    "x86.avx512.permvar.di.256" "avx512vl" Permute(int(4, 64), int(4, 64)) -> int(4, 64);
    "x86.avx512.permvar.di.512" "avx512f" Permute(int(8, 64), int(8, 64)) -> int(8, 64);
    "x86.avx512.permvar.df.256" "avx512vl" Permute(double(4), int(4, 64)) -> double(4);
    "x86.avx512.permvar.df.512" "avx512f" Permute(double(8), int(8, 64)) -> double(8);
    "x86.avx512.vpermi2var.qi.128" "avx512vbmi" PermuteTwo(int(16, 8), int(16, 8), int(16, 8)) -> int(16, 8);
    "x86.avx512.vpermi2var.qi.256" "avx512vbmi" PermuteTwo(int(32, 8), int(32, 8), int(32, 8)) -> int(32, 8);
    "x86.avx512.vpermi2var.qi.512" "avx512vbmi" PermuteTwo(int(64, 8), int(64, 8), int(64, 8)) -> int(64, 8);
    "x86.avx512.vpermi2var.hi.128" "avx512bw" PermuteTwo(int(8, 16), int(8, 16), int(8, 16)) -> int(8, 16);
    "x86.avx512.vpermi2var.hi.256" "avx512bw" PermuteTwo(int(16, 16), int(16, 16), int(16, 16)) -> int(16, 16);
    "x86.avx512.vpermi2var.hi.512" "avx512bw" PermuteTwo(int(32, 16), int(32, 16), int(32, 16)) -> int(32, 16);
    "x86.avx512.vpermi2var.d.128" "avx512vl" PermuteTwo(int(4, 32), int(4, 32), int(4, 32)) -> int(4, 32);
    "x86.avx512.vpermi2var.d.256" "avx512vl" PermuteTwo(int(8, 32), int(8, 32), int(8, 32)) -> int(8, 32);
    "x86.avx512.vpermi2var.d.512" "avx512f" PermuteTwo(int(16, 32), int(16, 32), int(16, 32)) -> int(16, 32);
    "x86.avx512.vpermi2var.ps.128" "avx512vl" PermuteTwo(float(4), int(4, 32), float(4)) -> float(4);
    "x86.avx512.vpermi2var.ps.256" "avx512vl" PermuteTwo(float(8), int(8, 32), float(8)) -> float(8);
    "x86.avx512.vpermi2var.ps.512" "avx512f" PermuteTwo(float(16), int(16, 32), float(16)) -> float(16);
    "x86.avx512.vpermi2var.q.128" "avx512vl" PermuteTwo(int(2, 64), int(2, 64), int(2, 64)) -> int(2, 64);
    "x86.avx512.vpermi2var.q.256" "avx512vl" PermuteTwo(int(4, 64), int(4, 64), int(4, 64)) -> int(4, 64);
    "x86.avx512.vpermi2var.q.512" "avx512f" PermuteTwo(int(8, 64), int(8, 64), int(8, 64)) -> int(8, 64);
    "x86.avx512.vpermi2var.pd.128" "avx512vl" PermuteTwo(double(2), int(2, 64), double(2)) -> double(2);
    "x86.avx512.vpermi2var.pd.256" "avx512vl" PermuteTwo(double(4), int(4, 64), double(4)) -> double(4);
    "x86.avx512.vpermi2var.pd.512" "avx512f" PermuteTwo(double(8), int(8, 64), double(8)) -> double(8);
    "x86.avx.vpermilvar.ps" "avx" PermuteInBlock(float(4), int(4, 32)) -> float(4);
    "x86.avx.vpermilvar.ps.256" "avx" PermuteInBlock(float(8), int(8, 32)) -> float(8);
    "x86.avx512.vpermilvar.ps.512" "avx512f" PermuteInBlock(float(16), int(16, 32)) -> float(16);
    "x86.avx.vpermilvar.pd" "avx" PermuteInBlock(double(2), int(2, 64)) -> double(2);
    "x86.avx.vpermilvar.pd.256" "avx" PermuteInBlock(double(4), int(4, 64)) -> double(4);
    "x86.avx512.vpermilvar.pd.512" "avx512f" PermuteInBlock(double(8), int(8, 64)) -> double(8);
    "x86.sse2.packsswb.128" "sse2" PackSigned(int(8, 16), int(8, 16)) -> int(16, 8);
    "x86.avx2.packsswb" "avx2" PackSigned(int(16, 16), int(16, 16)) -> int(32, 8);
    "x86.avx512.packsswb.512" "avx512bw" PackSigned(int(32, 16), int(32, 16)) -> int(64, 8);
    "x86.sse2.packssdw.128" "sse2" PackSigned(int(4, 32), int(4, 32)) -> int(8, 16);
    "x86.avx2.packssdw" "avx2" PackSigned(int(8, 32), int(8, 32)) -> int(16, 16);
    "x86.avx512.packssdw.512" "avx512bw" PackSigned(int(16, 32), int(16, 32)) -> int(32, 16);
    "x86.sse2.packuswb.128" "sse2" PackUnsigned(int(8, 16), int(8, 16)) -> int(16, 8);
    "x86.avx2.packuswb" "avx2" PackUnsigned(int(16, 16), int(16, 16)) -> int(32, 8);
    "x86.avx512.packuswb.512" "avx512bw" PackUnsigned(int(32, 16), int(32, 16)) -> int(64, 8);
    "x86.sse41.packusdw" "sse4.1" PackUnsigned(int(4, 32), int(4, 32)) -> int(8, 16);
    "x86.avx2.packusdw" "avx2" PackUnsigned(int(8, 32), int(8, 32)) -> int(16, 16);
    "x86.avx512.packusdw.512" "avx512bw" PackUnsigned(int(16, 32), int(16, 32)) -> int(32, 16);
    "aarch64.neon.tbl1.v8i8" "neon" Table(Q, D) -> D;
    "aarch64.neon.tbl1.v16i8" "neon" Table(Q, Q) -> Q;
    "aarch64.neon.tbl2.v8i8" "neon" Table(Q, Q, D) -> D;
    "aarch64.neon.tbl2.v16i8" "neon" Table(Q, Q, Q) -> Q;
    "aarch64.neon.tbl3.v8i8" "neon" Table(Q, Q, Q, D) -> D;
    "aarch64.neon.tbl3.v16i8" "neon" Table(Q, Q, Q, Q) -> Q;
    "aarch64.neon.tbl4.v8i8" "neon" Table(Q, Q, Q, Q, D) -> D;
    "aarch64.neon.tbl4.v16i8" "neon" Table(Q, Q, Q, Q, Q) -> Q;
    "aarch64.neon.tbx1.v8i8" "neon" TableExtend(D, Q, D) -> D;
    "aarch64.neon.tbx1.v16i8" "neon" TableExtend(Q, Q, Q) -> Q;
    "aarch64.neon.tbx2.v8i8" "neon" TableExtend(D, Q, Q, D) -> D;
    "aarch64.neon.tbx2.v16i8" "neon" TableExtend(Q, Q, Q, Q) -> Q;
    "aarch64.neon.tbx3.v8i8" "neon" TableExtend(D, Q, Q, Q, D) -> D;
    "aarch64.neon.tbx3.v16i8" "neon" TableExtend(Q, Q, Q, Q, Q) -> Q;
    "aarch64.neon.tbx4.v8i8" "neon" TableExtend(D, Q, Q, Q, Q, D) -> D;
    "aarch64.neon.tbx4.v16i8" "neon" TableExtend(Q, Q, Q, Q, Q, Q) -> Q;
};
