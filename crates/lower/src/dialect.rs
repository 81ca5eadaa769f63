//! How Rust and C spell a target's types, casts and constants.

use laneproof_ir::{Element, Type};

use crate::effect::Effect;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    C,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Unsigned,
    Signed,
    Float,
}

/// The lanes of a vector type, or a scalar type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lanes {
    pub(crate) class: Class,
    pub(crate) bytes: usize,
}

impl Lanes {
    pub(crate) const fn new(class: Class, bytes: usize) -> Self {
        Self { class, bytes }
    }

    /// Stable Rust has no 16-bit floats, so those travel as their bits.
    pub(crate) fn of(ty: Type) -> Self {
        let is_float = matches!(ty.element(), Element::Float | Element::Double);
        Self::new(
            if is_float { Class::Float } else { Class::Unsigned },
            ty.lane_bits() as usize / 8,
        )
    }

    pub(crate) fn scalar_name(self, language: Language) -> String {
        let bits = 8 * self.bytes;
        match (language, self.class) {
            (Language::Rust, Class::Unsigned) => format!("u{bits}"),
            (Language::Rust, Class::Signed) => format!("i{bits}"),
            (Language::Rust, Class::Float) => format!("f{bits}"),
            (Language::C, Class::Unsigned) => format!("uint{bits}_t"),
            (Language::C, Class::Signed) => format!("int{bits}_t"),
            (Language::C, Class::Float) => if bits == 32 { "float" } else { "double" }.into(),
        }
    }
}

/// An expression and its type.
#[derive(Clone)]
pub(crate) struct Term {
    pub(crate) text: String,
    pub(crate) lanes: Lanes,
    pub(crate) wide: bool,
}

/// How a target's intrinsics spell types, casts and constants.
pub(crate) struct Dialect {
    pub(crate) rust_prelude: &'static str,
    pub(crate) c_prelude: &'static str,
    /// The name of the feature, to Rust and to C.
    pub(crate) features: [&'static str; 2],
    pub(crate) type_name: fn(Lanes, bool) -> String,
    /// The lanes that an intrinsic takes as this operand, or gives if there is none.
    pub(crate) lanes: fn(Effect, Option<usize>) -> Lanes,
    /// The same bits as other lanes, with the upper half dropped or filled with zeros.
    pub(crate) cast: fn(&Term, Lanes, bool) -> String,
    /// A vector of unsigned bytes.
    pub(crate) constant: fn(&[u8]) -> String,
    /// A narrow vector that starts with a scalar, and the reverse.
    pub(crate) from_scalar: fn(&str, Lanes, Language) -> String,
    pub(crate) to_scalar: fn(&str, Lanes) -> String,
}

impl Language {
    /// A conversion between integer types.
    pub(crate) fn convert(self, text: &str, to: Lanes) -> String {
        match self {
            Self::Rust => format!("{text} as {}", to.scalar_name(self)),
            Self::C => format!("({}){text}", to.scalar_name(self)),
        }
    }
}
