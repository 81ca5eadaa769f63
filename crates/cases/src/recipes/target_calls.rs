//! The common arithmetic intrinsics of x86 and AArch64, which the oracle evaluates by running them.

use laneproof_ir::{BinaryOp, Element, Op, Operands, Type, Value};

use self::Operand::*;
use super::predicated::mask;
use crate::build::Builder;

/// An operand, by how it relates to the result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operand {
    Same,
    /// As many bits, in lanes of half the width, or in bytes.
    Halves,
    Bytes,
    /// As many lanes, of half or twice the width.
    Narrow,
    Wide,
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

/// A call whose result has as many bits as `ty`.
pub(super) fn call(b: &mut Builder, ty: Type) -> Option<Value> {
    let features = &b.style.aim.features;
    let fits = |it: &&Family| {
        it.bits.contains(&ty.bits())
            && (it.prefix == SVE) == ty.is_scalable()
            && features.iter().any(|feature| feature == it.feature)
    };
    let family = b.dice.find(FAMILIES.iter().filter(fits))?;
    let is_own = family.elements.contains(&ty.element()) && b.dice.chance(75);
    let element = if is_own { ty.element() } else { b.dice.pick(family.elements) };
    let result = ty.with_element(element).with_lanes(ty.bits() / element.bits() as usize);
    let operands = Operands::from_iter(family.operands.iter().map(|&it| operand(b, it, result)));
    let letter = ["b", "w", "d", "q"][element.bits().ilog2() as usize - 3];
    let name = b.dice.find(family.names.split(' '))?.replace("{w}", letter);
    let name = name.replace("{t}", &mangled(result)).replace("{s}", &mangled(b.ty(operands[0])));
    let call = b.emit(Op::call(format!("llvm.{}.{name}", family.prefix)), result, &operands)?;
    b.bitcast(call, ty)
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
