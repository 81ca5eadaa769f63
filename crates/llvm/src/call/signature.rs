//! All that decides how a function is called.

use std::sync::Arc;

use laneproof_exec::Target;
use laneproof_ir::{
    ByteOrder, Constant, Element, Extension, Frame, Function, PointerFlags, Pointers, Shape, Type,
};

use super::caller::Call;
use super::lengths::LONGEST;
use super::support::Preamble;

/// A parameter, as the call passes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Passed {
    pub(super) ty: Type,
    pub(super) extension: Option<Extension>,
    /// Whether it points to the result, for which some targets keep a register.
    pub(super) is_sret: bool,
    pub(super) in_register: bool,
}

/// What a function's header and module say about its calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Prototype {
    pub(super) params: Vec<Passed>,
    pub(super) result: Shape,
    pub(super) result_extension: Option<Extension>,
    /// Quoted function attributes such as `"target-features"`, which decide on the registers.
    pub(super) attributes: String,
    /// Empty for C's.
    pub(super) convention: Box<str>,
    pub(super) preamble: Preamble,
}

impl Prototype {
    /// The extension that the result promises, and the integer that it then fills. A caller takes it
    /// as that, so that the frame shows whether the promise was kept.
    pub(super) fn extended_result(&self) -> Option<(Extension, Type)> {
        let Shape::Leaf(ty) = self.result else { return None };
        let is_narrow = ty.element().is_int() && !ty.is_vector() && ty.bits() <= 64;
        self.result_extension.zip(is_narrow.then(|| stored(ty)))
    }
}

/// The target of a call.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subtarget {
    pub(super) target: &'static Target,
    /// Whether nothing has turned off SSE2 or NEON.
    pub(super) has_vectors: bool,
}

/// How one function is called.
#[derive(Debug)]
pub(super) struct Signature {
    pub(super) prototype: Prototype,
    pub(super) subtarget: Subtarget,
    pub(super) frame: Frame,
    pub(super) call: Arc<Call>,
}

impl Signature {
    pub(super) fn of(
        function: &Function,
        subtarget: Subtarget,
        attributes: String,
        preamble: &Preamble,
    ) -> Self {
        Self::new(Self::prototype(function, attributes, preamble), subtarget)
    }

    pub(super) fn prototype(
        function: &Function,
        attributes: String,
        preamble: &Preamble,
    ) -> Prototype {
        let params = function.values().take(function.params().len()).map(|(value, node)| {
            let extension = function.param_attributes(value).and_then(|it| it.extension);
            let is_sret = function
                .param_attributes(value)
                .is_some_and(|it| it.pointer.contains(PointerFlags::SRET));
            let in_register = function.param_attributes(value).is_some_and(|it| it.in_register);
            Passed { ty: node.ty, extension, is_sret, in_register }
        });
        let result = match (&function.result_shape, &function.results[..]) {
            (Some(shape), _) => Shape::clone(shape),
            (None, []) => Shape::Leaf(Type::VOID),
            (None, &[only]) => Shape::Leaf(function[only].ty),
            (None, _) => Shape::Struct(function.result_types().map(Shape::Leaf).collect()),
        };
        Prototype {
            params: params.collect(),
            result,
            result_extension: function.result_attributes.extension,
            attributes,
            convention: function.attributes().convention.clone(),
            preamble: Arc::clone(preamble),
        }
    }

    pub(super) fn new(prototype: Prototype, subtarget: Subtarget) -> Self {
        let mut called = prototype.clone();
        if let Some((_, ty)) = prototype.extended_result() {
            let bits = ty.lane_bits().max(subtarget.target.extended_bits);
            (called.result, called.result_extension) = (Shape::Leaf(Type::int(bits as u8)), None);
        }
        let params = called.params.iter().map(|param| param.ty);
        let frame =
            layout(subtarget.target, params, leaves(&called.result).into_iter().map(|it| it.1));
        let call = Call::new(called, subtarget, &frame).into();
        Self { prototype, subtarget, frame, call }
    }
}

/// The frame for these parameters and results.
pub(super) fn layout(
    target: &Target,
    params: impl Iterator<Item = Type>,
    results: impl Iterator<Item = Type>,
) -> Frame {
    let mut function = Function::new("");
    function.byte_order = if target.is_big_endian { ByteOrder::Big } else { ByteOrder::Little };
    let vscale = target.scalable.map_or(1, |it| LONGEST / it.bits_per_vscale);
    let slot = |ty| stored(ty).at_vscale(vscale);
    params.for_each(|ty| _ = function.add_param(slot(ty)));
    function.results = results.map(|ty| function.add_const(slot(ty), Constant::ZERO)).collect();
    Frame::of(&function)
}

/// The type in the frame. Unpacking lanes of odd widths would make a caller slow to compile, and as
/// likely to be miscompiled as the function.
pub(super) fn stored(ty: Type) -> Type {
    match ty.element() {
        Element::Int(bits) => ty.with_element(Element::Int(bits.next_power_of_two().max(8))),
        Element::Pointer => ty.with_element(Element::Int(64)),
        _ => ty,
    }
}

pub(super) fn keyword(extension: Option<Extension>) -> &'static str {
    match extension {
        Some(Extension::Zero) => "zeroext ",
        Some(Extension::Sign) => "signext ",
        None => "",
    }
}

pub(super) fn spell(shape: &Shape, pointers: Pointers) -> String {
    match shape {
        Shape::Leaf(ty) if pointers == Pointers::Typed => ty.to_string().replace("ptr", "i8*"),
        Shape::Leaf(ty) => ty.to_string(),
        Shape::Struct(members) => {
            let members = Vec::from_iter(members.iter().map(|member| spell(member, pointers)));
            format!("{{{}}}", members.join(", "))
        }
        Shape::Array(length, member) => format!("[{length} x {}]", spell(member, pointers)),
    }
}

/// The members of a result, each with the indices that `extractvalue` takes for it.
pub(super) fn leaves(shape: &Shape) -> Vec<(String, Type)> {
    let under = |(index, member): (usize, &Shape)| {
        leaves(member).into_iter().map(move |(path, ty)| (format!(", {index}{path}"), ty))
    };
    match shape {
        Shape::Leaf(Type::VOID) => Vec::new(),
        Shape::Leaf(ty) => vec![(String::new(), *ty)],
        Shape::Struct(members) => members.iter().enumerate().flat_map(under).collect(),
        Shape::Array(length, member) => (0..*length).flat_map(|it| under((it, member))).collect(),
    }
}
