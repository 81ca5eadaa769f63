//! What a function's header says about its calls, and how that is spelled.

use std::sync::Arc;

use laneproof_ir::{Element, Extension, Pointers, Shape, Type};

/// A parameter, as the call passes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passed {
    /// Its type.
    pub ty: Type,
    /// How it is extended.
    pub extension: Option<Extension>,
    /// Whether it points to the result, for which some targets keep a register.
    pub is_sret: bool,
    /// Whether it is `inreg`.
    pub in_register: bool,
}

/// What a function's header and module say about its calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prototype {
    /// Its parameters.
    pub params: Vec<Passed>,
    /// Its result.
    pub result: Shape,
    /// How that is extended.
    pub result_extension: Option<Extension>,
    /// Quoted function attributes such as `"target-features"`, which decide on the registers.
    pub attributes: String,
    /// Empty for C's.
    pub convention: Box<str>,
    /// The lines of its module that a caller needs too.
    pub preamble: Arc<str>,
}

impl Prototype {
    /// The extension that the result promises, and the integer that it then fills. A caller takes it
    /// as that, so that the frame shows whether the promise was kept.
    pub fn extended_result(&self) -> Option<(Extension, Type)> {
        let Shape::Leaf(ty) = self.result else { return None };
        let is_narrow = ty.element().is_int() && !ty.is_vector() && ty.bits() <= 64;
        self.result_extension.zip(is_narrow.then(|| stored(ty)))
    }
}

/// The type in the frame. Unpacking lanes of odd widths would make a caller slow to compile, and as
/// likely to be miscompiled as the function.
pub fn stored(ty: Type) -> Type {
    match ty.element() {
        Element::Int(bits) => ty.with_element(Element::Int(bits.next_power_of_two().max(8))),
        Element::Pointer => ty.with_element(Element::Int(64)),
        _ => ty,
    }
}

/// The attribute for an extension, with a space after it.
pub fn keyword(extension: Option<Extension>) -> &'static str {
    match extension {
        Some(Extension::Zero) => "zeroext ",
        Some(Extension::Sign) => "signext ",
        None => "",
    }
}

/// A shape in a release's spelling.
pub fn spell(shape: &Shape, pointers: Pointers) -> String {
    match shape {
        Shape::Leaf(ty) if pointers == Pointers::Typed => ty.to_string().replace("ptr", "i8*"),
        Shape::Leaf(ty) => ty.to_string(),
        Shape::Struct(members) => {
            let members = Vec::from_iter(members.iter().map(|member| spell(member, pointers)));
            format!("{{{}}}", members.join(", "))
        }
        Shape::Packed(_) => shape.to_string(),
        Shape::Array(length, member) => format!("[{length} x {}]", spell(member, pointers)),
    }
}

/// The members of a result, each with the indices that `extractvalue` takes for it.
pub fn leaves(shape: &Shape) -> Vec<(String, Type)> {
    let under = |(index, member): (usize, &Shape)| {
        leaves(member).into_iter().map(move |(path, ty)| (format!(", {index}{path}"), ty))
    };
    match shape {
        Shape::Leaf(Type::VOID) => Vec::new(),
        Shape::Leaf(ty) => vec![(String::new(), *ty)],
        Shape::Struct(members) | Shape::Packed(members) => {
            members.iter().enumerate().flat_map(under).collect()
        }
        Shape::Array(length, member) => (0..*length).flat_map(|it| under((it, member))).collect(),
    }
}
