//! The types and casts of Arm's intrinsics.

use crate::dialect::{Class, Dialect, Lanes, Term};
use crate::effect::Effect;

pub(super) const DIALECT: Dialect = Dialect {
    rust_prelude: "use core::arch::aarch64::*;\n",
    c_prelude: "#include <arm_neon.h>\n",
    features: ["neon", "+simd"],
    type_name,
    lanes,
    cast,
    constant,
    from_scalar: |name, lanes, _| format!("vdup_n_{}({name})", suffix(lanes)),
    to_scalar: |vector, lanes| format!("vget_lane_{}({vector}, 0)", suffix(lanes)),
};

fn type_name(lanes: Lanes, wide: bool) -> String {
    let stem = match lanes.class {
        Class::Unsigned => "uint",
        Class::Signed => "int",
        Class::Float => "float",
    };
    format!("{stem}{}x{}_t", 8 * lanes.bytes, if wide { 16 } else { 8 } / lanes.bytes)
}

fn lanes(effect: Effect, operand: Option<usize>) -> Lanes {
    let size = effect.lane_bytes();
    match (effect, operand) {
        (Effect::Negate, _) | (Effect::ShiftSigned(_), Some(1)) => Lanes::new(Class::Signed, size),
        (Effect::Extend { .. } | Effect::Raise(..), None) => Lanes::new(Class::Unsigned, 2 * size),
        _ => Lanes::new(Class::Unsigned, size),
    }
}

fn suffix(lanes: Lanes) -> String {
    let letter = match lanes.class {
        Class::Unsigned => 'u',
        Class::Signed => 's',
        Class::Float => 'f',
    };
    format!("{letter}{}", 8 * lanes.bytes)
}

fn cast(term: &Term, lanes: Lanes, wide: bool) -> String {
    let (from, to, inner) = (suffix(term.lanes), suffix(lanes), &term.text);
    let zero = if term.lanes.class == Class::Float { "0.0" } else { "0" };
    let resized = match (term.wide, wide) {
        (true, false) => format!("vget_low_{from}({inner})"),
        (false, true) => format!("vcombine_{from}({inner}, vdup_n_{from}({zero}))"),
        _ => inner.clone(),
    };
    match from == to {
        true => resized,
        false => format!("vreinterpret{}_{to}_{from}({resized})", if wide { "q" } else { "" }),
    }
}

fn constant(bytes: &[u8]) -> String {
    let half = |word: &[u8; 8]| format!("vcreate_u8({:#018x})", u64::from_le_bytes(*word));
    let halves: Vec<_> = bytes.as_chunks().0.iter().map(half).collect();
    if let [only] = &halves[..] {
        only.clone()
    } else {
        format!("vcombine_u8({})", halves.join(", "))
    }
}
