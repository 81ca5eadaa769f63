//! The types and casts of Intel's intrinsics.

use crate::dialect::{Class, Dialect, Lanes, Language, Term};
use crate::effect::Effect;

pub(super) const DIALECT: Dialect = Dialect {
    rust_prelude: "use core::arch::x86_64::*;\n",
    c_prelude: "#include <immintrin.h>\n#include <stdint.h>\n",
    features: ["avx2", "avx2"],
    type_name,
    lanes,
    cast,
    constant,
    from_scalar,
    to_scalar,
};

fn type_name(lanes: Lanes, wide: bool) -> String {
    let letter = match (lanes.class, lanes.bytes) {
        (Class::Float, 4) => "",
        (Class::Float, _) => "d",
        _ => "i",
    };
    format!("__m{}{letter}", if wide { 256 } else { 128 })
}

fn lanes(effect: Effect, _operand: Option<usize>) -> Lanes {
    match effect {
        Effect::PickPairs | Effect::InsertAndClear => Lanes::new(Class::Float, 4),
        Effect::PickSingles => Lanes::new(Class::Float, 8),
        // Integer vectors are all alike, but scalars are 32- or 64-bit and signed.
        _ => Lanes::new(Class::Signed, effect.lane_bytes().max(4)),
    }
}

fn suffix(lanes: Lanes, wide: bool) -> &'static str {
    match (lanes.class, lanes.bytes) {
        (Class::Float, 4) => "ps",
        (Class::Float, _) => "pd",
        _ if wide => "si256",
        _ => "si128",
    }
}

fn cast(term: &Term, lanes: Lanes, wide: bool) -> String {
    let (from, to, inner) = (suffix(term.lanes, wide), suffix(lanes, wide), &term.text);
    let stem = &from[..2];
    let resized = match (term.wide, wide) {
        (true, false) => format!("_mm256_cast{stem}256_{stem}128({inner})"),
        (false, true) => format!("_mm256_zext{stem}128_{stem}256({inner})"),
        _ => inner.clone(),
    };
    match from == to {
        true => resized,
        false => format!("_mm{}_cast{from}_{to}({resized})", if wide { "256" } else { "" }),
    }
}

fn constant(bytes: &[u8]) -> String {
    let values: Vec<_> = bytes.iter().map(|&byte| (byte as i8).to_string()).collect();
    format!("_mm{}_setr_epi8({})", if bytes.len() == 32 { "256" } else { "" }, values.join(", "))
}

fn from_scalar(name: &str, lanes: Lanes, language: Language) -> String {
    match (lanes.class, lanes.bytes) {
        (Class::Float, 4) => format!("_mm_set_ss({name})"),
        (Class::Float, _) => format!("_mm_set_sd({name})"),
        _ => format!("_mm_cvtsi64_si128({})", language.convert(name, Lanes::new(Class::Signed, 8))),
    }
}

fn to_scalar(vector: &str, lanes: Lanes) -> String {
    match (lanes.class, lanes.bytes) {
        (Class::Float, 4) => format!("_mm_cvtss_f32({vector})"),
        (Class::Float, _) => format!("_mm_cvtsd_f64({vector})"),
        _ => format!("_mm_cvtsi128_si32({vector})"),
    }
}
