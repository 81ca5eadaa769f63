//! The common arithmetic intrinsics of x86 and AArch64, which the oracle evaluates by running them.

use laneproof_ir::{BinaryOp, CastOp, Element, Op, Operands, Predicate, Type, Value};

use self::Operand::*;
use super::predicated::mask;
use crate::build::Builder;
use crate::style::Style;

/// An operand, by how it relates to the result, or for a reduction to the vector that is reduced.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operand {
    Same,
    /// As many bits, in lanes of half the width, or in bytes.
    Halves,
    Bytes,
    /// As many lanes, of half or twice the width.
    Narrow,
    Wide,
    /// As many lanes of `float`.
    Floats,
    /// Shift amounts that are mostly in range: one for each lane, one in the low half of 128 bits,
    /// or an `i32`.
    Amounts,
    LowAmount,
    ScalarAmount,
    /// An immediate of this many bits, below this bound.
    Immediate(u8, u16),
    /// An immediate from one to the width of a result lane.
    Narrowing,
    Mask,
}

/// Intrinsics that share a signature. In a name, `{w}` stands for x86's letter for the result's
/// lanes, `{t}` for the result's type and `{s}` for the first operand's.
struct Family {
    /// What `-mattr` calls the feature that has them. SVE goes with `neon` and a scalable result.
    feature: &'static str,
    /// The sizes that the result can have.
    bits: &'static [usize],
    elements: &'static [Element],
    operands: &'static [Operand],
    prefix: &'static str,
    names: &'static str,
}

const B: Element = Element::Int(8);
const W: Element = Element::Int(16);
const D: Element = Element::Int(32);
const Q: Element = Element::Int(64);
const S: Element = Element::Float;
const P: Element = Element::Double;
const SVE: &str = "aarch64.sve";

macro_rules! families {
    ($($feature:literal $bits:tt $elements:tt $operands:tt $prefix:tt $names:literal;)*) => {
        &[$(Family { feature: $feature, bits: &$bits, elements: &$elements, operands: &$operands, prefix: $prefix, names: $names }),*]
    };
}

const FAMILIES: &[Family] = families! {
    "sse2" [128] [D] [Halves, Halves] "x86.sse2" "pmadd.wd";
    "sse2" [128] [Q] [Bytes, Bytes] "x86.sse2" "psad.bw";
    "sse2" [128] [W] [Same, Same] "x86.sse2" "pmulh.w pmulhu.w";
    "sse2" [128] [B, W] [Same, Same] "x86.sse2" "pavg.{w}";
    "sse2" [128] [W, D] [Same, LowAmount] "x86.sse2" "psll.{w} psrl.{w} psra.{w}";
    "sse2" [128] [Q] [Same, LowAmount] "x86.sse2" "psll.q psrl.q";
    "sse2" [128] [W, D] [Same, ScalarAmount] "x86.sse2" "pslli.{w} psrli.{w} psrai.{w}";
    "sse2" [128] [Q] [Same, ScalarAmount] "x86.sse2" "pslli.q psrli.q";
    "sse2" [128] [S] [Same, Same] "x86.sse" "min.ps max.ps min.ss max.ss";
    "ssse3" [128] [W] [Halves, Halves] "x86.ssse3" "pmadd.ub.sw.128";
    "ssse3" [128] [W] [Same, Same] "x86.ssse3" "pmul.hr.sw.128 phadd.sw.128 phsub.sw.128";
    "ssse3" [128] [W, D] [Same, Same] "x86.ssse3" "phadd.{w}.128 phsub.{w}.128 psign.{w}.128";
    "sse4.1" [128] [B] [Same, Same, Same] "x86.sse41" "pblendvb";
    "sse4.1" [128] [S] [Same, Same, Same] "x86.sse41" "blendvps";
    "sse4.1" [128] [S] [Same, Same, Immediate(8, 256)] "x86.sse41" "insertps";
    "sse4.1" [128] [W] [Same] "x86.sse41" "phminposuw";
    "avx2" [256] [D] [Halves, Halves] "x86.avx2" "pmadd.wd";
    "avx2" [256] [W] [Halves, Halves] "x86.avx2" "pmadd.ub.sw";
    "avx2" [256] [Q] [Bytes, Bytes] "x86.avx2" "psad.bw";
    "avx2" [256] [W] [Same, Same] "x86.avx2" "pmulh.w pmulhu.w pmul.hr.sw pavg.w";
    "avx2" [256] [W, D] [Same, Same] "x86.avx2" "phadd.{w} phsub.{w} psign.{w}";
    "avx2" [256] [W, D] [Same, LowAmount] "x86.avx2" "psll.{w} psrl.{w} psra.{w}";
    "avx2" [256] [W, D] [Same, ScalarAmount] "x86.avx2" "pslli.{w} psrli.{w} psrai.{w}";
    "avx2" [128] [D, Q] [Same, Amounts] "x86.avx2" "psllv.{w} psrlv.{w}";
    "avx2" [256] [D, Q] [Same, Amounts] "x86.avx2" "psllv.{w}.256 psrlv.{w}.256";
    "avx2" [128] [D] [Same, Amounts] "x86.avx2" "psrav.d";
    "avx2" [256] [D] [Same, Amounts] "x86.avx2" "psrav.d.256";
    "avx2" [256] [B] [Same, Same, Same] "x86.avx2" "pblendvb";
    "sse2" [128] [P] [Same, Same] "x86.sse2" "min.pd max.pd min.sd max.sd";
    "sse2" [128] [S] [Same, Same, Immediate(8, 8)] "x86.sse" "cmp.ps cmp.ss";
    "sse2" [128] [D] [Floats] "x86.sse2" "cvtps2dq cvttps2dq";
    "ssse3" [128] [S] [Same, Same] "x86.sse3" "hadd.ps hsub.ps addsub.ps";
    "ssse3" [128] [P] [Same, Same] "x86.sse3" "hadd.pd hsub.pd addsub.pd";
    "sse4.1" [128] [S] [Same, Immediate(32, 16)] "x86.sse41" "round.ps";
    "sse4.1" [128] [P] [Same, Same, Same] "x86.sse41" "blendvpd";
    "sse4.1" [128] [W] [Bytes, Bytes, Immediate(8, 8)] "x86.sse41" "mpsadbw";
    "avx" [256] [S] [Same, Same] "x86.avx" "hadd.ps.256 hsub.ps.256 addsub.ps.256 min.ps.256 max.ps.256";
    "avx" [256] [P] [Same, Same] "x86.avx" "hadd.pd.256 addsub.pd.256 max.pd.256";
    "avx" [256] [S] [Same, Same, Same] "x86.avx" "blendv.ps.256";
    "avx" [256] [S] [Same, Same, Immediate(8, 32)] "x86.avx" "cmp.ps.256";
    "avx" [256] [D] [Floats] "x86.avx" "cvt.ps2dq.256 cvtt.ps2dq.256";
    "avx512vl" [128] [D, Q] [Same, Same, Same, Immediate(32, 256)] "x86.avx512" "pternlog.{w}.128";
    "avx512f" [512] [D, Q] [Same, Same, Same, Immediate(32, 256)] "x86.avx512" "pternlog.{w}.512";
    "avx512f" [512] [D, Q] [Same, Amounts] "x86.avx512" "psllv.{w}.512 psrlv.{w}.512 psrav.{w}.512";
    "avx512bw" [512] [D] [Halves, Halves] "x86.avx512" "pmaddw.d.512";
    "avx512bw" [512] [Q] [Bytes, Bytes] "x86.avx512" "psad.bw.512";

    "neon" [64, 128] [B, W, D] [Same, Same] "aarch64.neon" "sqadd.{t} uqadd.{t} sqsub.{t} uqsub.{t} addp.{t} smaxp.{t} uminp.{t}";
    "neon" [64, 128] [B, W, D] [Same, Same] "aarch64.neon" "shadd.{t} uhadd.{t} srhadd.{t} urhadd.{t} sabd.{t} uabd.{t} smax.{t} umin.{t}";
    "neon" [64, 128] [W, D] [Same, Same] "aarch64.neon" "sqdmulh.{t} sqrdmulh.{t}";
    "neon" [64, 128] [B, W, D] [Same] "aarch64.neon" "abs.{t} sqabs.{t} sqneg.{t} cls.{t}";
    "neon" [128] [B, W, D, Q] [Same, Amounts] "aarch64.neon" "sshl.{t} ushl.{t} sqshl.{t} uqshl.{t} srshl.{t} urshl.{t} sqrshl.{t}";
    "neon" [128] [W, D, Q] [Narrow, Narrow] "aarch64.neon" "smull.{t} umull.{t}";
    "neon" [128] [W, D, Q] [Halves] "aarch64.neon" "saddlp.{t}.{s} uaddlp.{t}.{s}";
    "neon" [64] [B, W, D] [Wide] "aarch64.neon" "sqxtn.{t} uqxtn.{t} sqxtun.{t}";
    "neon" [64] [B, W, D] [Wide, Narrowing] "aarch64.neon" "rshrn.{t} sqshrn.{t} uqrshrn.{t}";
    "neon" [64, 128] [S] [Same, Same] "aarch64.neon" "fmax.{t} fmin.{t} faddp.{t} fabd.{t}";
    "neon" [128] [B, W, D, Q] [Mask, Same, Same] SVE "add.{t} sub.{t} subr.{t} mul.{t} and.{t} orr.{t} bic.{t} smax.{t} umin.{t} sabd.{t} umulh.{t} splice.{t}";
    "neon" [128] [B, W, D, Q] [Mask, Same, Amounts] SVE "lsl.{t} lsr.{t} asr.{t}";
    "neon" [128] [B, W, D, Q] [Same, Mask, Same] SVE "abs.{t} neg.{t} clz.{t} cnot.{t}";
    "neon" [128] [B, W, D, Q] [Same, Same] SVE "zip1.{t} zip2.{t} uzp1.{t} uzp2.{t} trn1.{t} trn2.{t} sqadd.x.{t} uqsub.x.{t}";
    "neon" [128] [B, W, D, Q] [Same, Amounts] SVE "tbl.{t}";
};

/// The reductions to a lane's type. Their sizes, elements and `{t}` are those of the vector.
const LANE_REDUCTIONS: &[Family] = families! {
    "neon" [128] [B, W, D, Q] [Mask, Same] SVE "andv.{t} orv.{t} eorv.{t} smaxv.{t} sminv.{t} umaxv.{t} uminv.{t} lasta.{t} lastb.{t}";
    "neon" [128] [S, P] [Mask, Same] SVE "fmaxv.{t} fminnmv.{t} lastb.{t}";
};

/// Those to an `i64`.
const LONG_REDUCTIONS: &[Family] = families! {
    "neon" [128] [B, W, D, Q] [Mask, Same] SVE "saddv.{t} uaddv.{t}";
    "neon" [128] [D] [Same] "aarch64.neon" "saddlv.i64.{t} uaddlv.i64.{t}";
};

/// Those to an `i32`.
const WORD_REDUCTIONS: &[Family] = families! {
    "sse2" [128] [B] [Same] "x86.sse2" "pmovmskb.128";
    "sse2" [128] [S] [Same] "x86.sse" "movmsk.ps";
    "sse2" [128] [P] [Same] "x86.sse2" "movmsk.pd";
    "sse2" [128] [S] [Same] "x86.sse" "cvtss2si cvttss2si";
    "sse2" [128] [S] [Same, Same] "x86.sse" "comieq.ss comilt.ss comile.ss comigt.ss comige.ss comineq.ss ucomieq.ss ucomilt.ss";
    "sse4.1" [128] [Q] [Same, Same] "x86.sse41" "ptestz ptestc ptestnzc";
    "avx" [256] [Q] [Same, Same] "x86.avx" "ptestz.256 ptestc.256 ptestnzc.256";
    "avx" [128] [S] [Same, Same] "x86.avx" "vtestz.ps vtestc.ps vtestnzc.ps";
    "avx" [256] [P] [Same, Same] "x86.avx" "vtestz.pd.256 vtestc.pd.256";
    "avx" [256] [S] [Same] "x86.avx" "movmsk.ps.256";
    "avx2" [256] [B] [Same] "x86.avx2" "pmovmskb";
    "neon" [64, 128] [B, W] [Same] "aarch64.neon" "saddlv.i32.{t} uaddlv.i32.{t}";
    "neon" [128] [D] [Same] "aarch64.neon" "saddv.i32.{t} smaxv.i32.{t} uminv.i32.{t}";
};

impl Family {
    fn is_on(&self, style: &Style) -> bool {
        // C compilers differ on what the comparisons of floats give for NaNs.
        let compares = self.names.starts_with("cmp.") || self.names.starts_with("comi");
        style.aim.features.iter().any(|it| it == self.feature)
            && (style.profile.takes_ir() || !compares)
    }

    /// A call whose operands relate to `vector`.
    fn call(&self, b: &mut Builder, vector: Type, result: Type) -> Option<Value> {
        let operands = Operands::from_iter(self.operands.iter().map(|&it| operand(b, it, vector)));
        let letter = ["b", "w", "d", "q"][vector.lane_bits().ilog2() as usize - 3];
        let name = b.dice.find(self.names.split(' '))?.replace("{w}", letter);
        let name =
            name.replace("{t}", &mangled(vector)).replace("{s}", &mangled(b.ty(operands[0])));
        b.emit(Op::call(format!("llvm.{}.{name}", self.prefix)), result, &operands)
    }
}

/// A call whose result has as many bits as `ty`.
pub(super) fn call(b: &mut Builder, ty: Type) -> Option<Value> {
    let style = b.style;
    let fits = |it: &&Family| {
        it.bits.contains(&ty.bits()) && (it.prefix == SVE) == ty.is_scalable() && it.is_on(style)
    };
    let family = b.dice.find(FAMILIES.iter().filter(fits))?;
    let is_own = family.elements.contains(&ty.element()) && b.dice.chance(75);
    let element = if is_own { ty.element() } else { b.dice.pick(family.elements) };
    let result = ty.with_element(element).with_lanes(ty.bits() / element.bits() as usize);
    let call = family.call(b, result, result)?;
    b.bitcast(call, ty)
}

/// A call that makes a scalar of a vector, or a test of what that gives.
pub(super) fn reduction(b: &mut Builder, ty: Type) -> Option<Value> {
    let style = b.style;
    let tables = [(LANE_REDUCTIONS, None), (LONG_REDUCTIONS, Some(Q)), (WORD_REDUCTIONS, Some(D))];
    let families =
        tables.into_iter().flat_map(|(table, result)| table.iter().map(move |it| (it, result)));
    let fits = |(it, result): &(&Family, Option<Element>)| {
        it.is_on(style)
            && (it.prefix != SVE || style.aim.least_vscale.is_some())
            && if result.is_some() {
                ty.element().is_int()
            } else {
                it.elements.contains(&ty.element())
            }
    };
    let (family, result) = b.dice.find(families.filter(fits))?;
    let element = if result.is_some() { b.dice.pick(family.elements) } else { ty.element() };
    let lanes = b.dice.pick(family.bits) / element.bits() as usize;
    let vector = if family.prefix == SVE {
        Type::scalable(element, lanes)
    } else {
        Type::vector(element, lanes)
    };
    let call = family.call(b, vector, result.map_or(ty, Type::scalar))?;
    if ty.bits() > 1 {
        return b.resize(CastOp::ZExt, call, ty);
    }
    let (predicate, against) =
        (b.dice.pick(&[Predicate::Eq, Predicate::Ne]), b.dice.pick(&[0, 0, 1, (1 << lanes) - 1]));
    let against = b.splat(b.ty(call), against);
    b.compare(predicate, call, against)
}

fn mangled(ty: Type) -> String {
    let (scale, kind) =
        (if ty.is_scalable() { "nx" } else { "" }, if ty.element().is_float() { 'f' } else { 'i' });
    format!("{scale}v{}{kind}{}", ty.lanes(), ty.lane_bits())
}

fn operand(b: &mut Builder, kind: Operand, result: Type) -> Value {
    let width = result.lane_bits() as usize;
    let cut = |bits: usize, width: usize| Type::vector(Element::Int(width as u8), bits / width);
    let ty = match kind {
        Same | Amounts => result,
        Halves => cut(result.bits(), width / 2),
        Bytes => cut(result.bits(), 8),
        Floats => result.with_element(S),
        Narrow => cut(result.bits() / 2, width / 2),
        Wide => cut(result.bits() * 2, width * 2),
        LowAmount => cut(128, width),
        ScalarAmount | Narrowing => Type::int(32),
        Immediate(bits, _) => Type::int(bits),
        Mask => return mask(b, result),
    };
    // An amount is now and then just past the width, or negative, which NEON takes as a right shift.
    let amount = |dice: &mut crate::dice::Dice| match dice.below(width + 3) as u128 {
        amount if dice.chance(15) => amount.wrapping_neg() & ty.element().all_ones(),
        amount => amount,
    };
    match kind {
        Immediate(_, bound) => b.lanes_with(ty, None, |dice, _| dice.below(bound.into()) as u128),
        Narrowing => b.lanes_with(ty, None, |dice, _| dice.between(1, width) as u128),
        Amounts | ScalarAmount if b.dice.chance(35) => {
            let (any, most) = (b.input(ty), (width as u128) << b.dice.below(2));
            b.laxly(|b| b.binary_by(BinaryOp::And, any, most - 1)).unwrap_or(any)
        }
        Amounts if b.dice.chance(50) => b.lanes_with(ty, None, |dice, _| amount(dice)),
        Amounts | ScalarAmount => {
            let amount = amount(b.dice);
            b.splat(ty, amount)
        }
        LowAmount => {
            b.lanes_with(
                ty,
                None,
                |dice, lane| {
                    if lane == 0 || lane >= 64 / width { amount(dice) } else { 0 }
                },
            )
        }
        // The oracle compares nothing that comes of an undefined lane.
        _ if b.dice.chance(b.style.rates.constants) => {
            let is_splat = b.dice.chance(50).then(|| crate::build::notable(b.dice, ty.element()));
            b.lanes_with(ty, None, |dice, _| {
                is_splat.unwrap_or_else(|| crate::build::notable(dice, ty.element()))
            })
        }
        _ => b.input(ty),
    }
}
