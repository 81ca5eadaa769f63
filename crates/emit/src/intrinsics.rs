//! The intrinsics of x86, by the names that `<immintrin.h>` has for them.

use laneproof_ir::{Element, Op, Type, Value};

use crate::body::{At, Body, variable};
use crate::syntax::{Written, bare, unwritable};

/// LLVM's word for each, after `llvm.x86.` and its feature and without a width, and Intel's after `_mm_`.
/// Of the first operand, `{w}` is the letter and `{n}` the bits of its lanes, `{v}` its own bits, and `{p}`
/// and `{s}` the suffixes of its floats. Comparisons are left out, since compilers differ on NaNs.
const NAMES: &[(&str, &str)] = &[
    ("pmadd.wd", "madd_epi16"),
    ("pmadd.ub.sw", "maddubs_epi16"),
    ("psad.bw", "sad_epu8"),
    ("mpsadbw", "mpsadbw_epu8"),
    ("pmulh.w", "mulhi_epi16"),
    ("pmulhu.w", "mulhi_epu16"),
    ("pmul.hr.sw", "mulhrs_epi16"),
    ("pavg.{w}", "avg_epu{n}"),
    ("psign.{w}", "sign_epi{n}"),
    ("phadd.{w}", "hadd_epi{n}"),
    ("phsub.{w}", "hsub_epi{n}"),
    ("phadd.sw", "hadds_epi16"),
    ("phsub.sw", "hsubs_epi16"),
    ("phminposuw", "minpos_epu16"),
    ("psll.{w}", "sll_epi{n}"),
    ("psrl.{w}", "srl_epi{n}"),
    ("psra.{w}", "sra_epi{n}"),
    ("pslli.{w}", "slli_epi{n}"),
    ("psrli.{w}", "srli_epi{n}"),
    ("psrai.{w}", "srai_epi{n}"),
    ("psllv.{w}", "sllv_epi{n}"),
    ("psrlv.{w}", "srlv_epi{n}"),
    ("psrav.{w}", "srav_epi{n}"),
    ("pshuf.b", "shuffle_epi8"),
    ("permd", "permutevar8x32_epi32"),
    ("permps", "permutevar8x32_ps"),
    ("vpermilvar.{p}", "permutevar_{p}"),
    ("packsswb", "packs_epi16"),
    ("packssdw", "packs_epi32"),
    ("packuswb", "packus_epi16"),
    ("packusdw", "packus_epi32"),
    ("pblendvb", "blendv_epi8"),
    ("blendv{p}", "blendv_{p}"),
    ("blendv.{p}", "blendv_{p}"),
    ("insertps", "insert_ps"),
    ("min.{p}", "min_{p}"),
    ("max.{p}", "max_{p}"),
    ("min.{s}", "min_{s}"),
    ("max.{s}", "max_{s}"),
    ("hadd.{p}", "hadd_{p}"),
    ("hsub.{p}", "hsub_{p}"),
    ("addsub.{p}", "addsub_{p}"),
    ("round.{p}", "round_{p}"),
    ("cvtps2dq", "cvtps_epi32"),
    ("cvt.ps2dq", "cvtps_epi32"),
    ("cvttps2dq", "cvttps_epi32"),
    ("cvtt.ps2dq", "cvttps_epi32"),
    ("cvtss2si", "cvtss_si32"),
    ("cvttss2si", "cvttss_si32"),
    ("pmovmskb", "movemask_epi8"),
    ("movmsk.{p}", "movemask_{p}"),
    ("ptestz", "testz_si{v}"),
    ("ptestc", "testc_si{v}"),
    ("ptestnzc", "testnzc_si{v}"),
    ("vtestz.{p}", "testz_{p}"),
    ("vtestc.{p}", "testc_{p}"),
    ("vtestnzc.{p}", "testnzc_{p}"),
];

/// Intel's name for an intrinsic whose first operand is `first`, if it has one that all compilers agree on.
fn intel_name(llvm_name: &str, first: Type) -> Option<String> {
    let (_, word) = llvm_name.strip_prefix("llvm.x86.")?.split_once('.')?;
    let word = word.trim_end_matches(".128").trim_end_matches(".256");
    let (bits, is_single) = (first.lane_bits(), first.lane_bits() == 32);
    let filled = |pattern: &str| {
        let letter = match bits {
            8 => "b",
            16 => "w",
            32 => "d",
            _ => "q",
        };
        let (packed, scalar) = if is_single { ("ps", "ss") } else { ("pd", "sd") };
        let pattern = pattern.replace("{w}", letter).replace("{n}", &bits.to_string());
        pattern
            .replace("{p}", packed)
            .replace("{s}", scalar)
            .replace("{v}", &first.bits().to_string())
    };
    let (_, name) = NAMES.iter().find(|it| filled(it.0) == word)?;
    let prefix = match first.bits() {
        128 => "_mm",
        256 => "_mm256",
        _ => return None,
    };
    Some(format!("{prefix}_{}", filled(name)))
}

fn register(ty: Type) -> String {
    let suffix = match ty.element() {
        Element::Float => "",
        Element::Double => "d",
        _ => "i",
    };
    format!("__m{}{suffix}", ty.bits())
}

impl Body<'_> {
    pub(crate) fn target_call(&mut self, value: Value) -> Written<()> {
        let (node, syntax) = (&self.function[value], self.dialect.syntax);
        let own = match &node.op {
            Op::Target(row) => row.name,
            other => other.callee().unwrap_or_default(),
        };
        let name = node.operands.first().and_then(|&it| intel_name(own, self.ty(it)));
        let (Some(name), Some(pun), Some(_)) = (name, syntax.pun, syntax.intrinsics_header) else {
            return unwritable(format_args!("@{own}"));
        };
        let (result, mut arguments) = (variable(value), Vec::new());
        for (place, &operand) in node.operands.iter().enumerate() {
            let (ty, copy) = (self.ty(operand), format!("{result}_{place}"));
            arguments.push(if self.dialect.is_array(ty) {
                let array = self.held(operand);
                self.line(format!(
                    "{} {copy}; {}",
                    register(ty),
                    pun(&copy, &array, true, ty.bytes())
                ));
                copy
            } else if ty.is_vector() {
                (syntax.cast)(&self.held(operand), &register(ty))
            } else {
                bare(&self.at(operand, At::Lane(0))).into()
            });
        }
        let call = format!("{name}({})", arguments.join(", "));
        if self.dialect.is_array(node.ty) {
            let whole = format!("{result}_whole");
            self.declare(&result, node.ty);
            let copy = pun(&result, &whole, false, node.ty.bytes());
            self.line(format!("{} {whole} = {call}; {copy}", register(node.ty)));
        } else {
            self.define(
                value,
                &(syntax.cast)(&call, &self.dialect.terms(node.ty, At::Whole).name()),
            );
        }
        Ok(())
    }
}
