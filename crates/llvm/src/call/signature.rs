//! All that decides how a function is called.

use std::sync::Arc;

use laneproof_exec::Arch;
use laneproof_ir::{
    Attributes, ByteOrder, Constant, Element, Extension, Frame, Function, Op, Shape, Type,
};

use super::caller::Call;

/// A parameter, as the call passes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Passed {
    pub(super) ty: Type,
    pub(super) extension: Option<Extension>,
}

/// What a function's header and module say about its calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Prototype {
    pub(super) params: Vec<Passed>,
    pub(super) result: Shape,
    pub(super) result_extension: Option<Extension>,
    /// Quoted function attributes such as `"target-features"`, which decide on the registers.
    pub(super) attributes: String,
    /// The module's `target triple` line.
    pub(super) target: Arc<str>,
}

/// The target of a call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Machine {
    pub(crate) arch: Arch,
    /// Whether nothing has turned off SSE2 or NEON.
    pub(crate) has_vectors: bool,
}

/// How one function is called.
#[derive(Debug)]
pub(crate) struct Signature {
    pub(super) prototype: Prototype,
    pub(super) machine: Machine,
    pub(super) frame: Frame,
    pub(super) call: Arc<Call>,
}

impl Signature {
    pub(crate) fn of(
        function: &Function,
        machine: Machine,
        attributes: &str,
        target: &Arc<str>,
    ) -> Self {
        let mut params = Vec::new();
        let mut layout = layout(machine.arch, function.result_types());
        for (value, node) in function.values().take(function.params().len()) {
            let extension = function.param_attributes(value).and_then(|it| it.extension);
            params.push(Passed { ty: node.ty, extension });
            let mut buffer = Attributes::default();
            if node.ty == Type::POINTER {
                buffer.dereferenceable = function.buffer_bytes(value) as u32;
                buffer.align = function.buffer_align(value) as u32;
            }
            layout.add(Op::Param(buffer), stored(node.ty), &[]);
        }
        layout.tidy();
        let result = match (&function.result_shape, &function.results[..]) {
            (Some(shape), _) => Shape::clone(shape),
            (None, []) => Shape::Leaf(Type::VOID),
            (None, &[only]) => Shape::Leaf(function[only].ty),
            (None, _) => Shape::Struct(function.result_types().map(Shape::Leaf).collect()),
        };
        let prototype = Prototype {
            params,
            result,
            result_extension: function.result_attributes.extension,
            attributes: attributes.to_owned(),
            target: Arc::clone(target),
        };
        Self::new(prototype, machine, Frame::of(&layout))
    }

    pub(super) fn new(prototype: Prototype, machine: Machine, frame: Frame) -> Self {
        let call = Call::new(&prototype, machine, &frame).into();
        Self { prototype, machine, frame, call }
    }
}

/// A function that serves only to lay out a frame, with these results and no parameters yet.
pub(super) fn layout(arch: Arch, results: impl Iterator<Item = Type>) -> Function {
    let mut function = Function::new("");
    function.byte_order = if arch.is_big_endian() { ByteOrder::Big } else { ByteOrder::Little };
    function.results = results.map(|ty| function.add_const(stored(ty), Constant::ZERO)).collect();
    function
}

/// The type in the frame. Unpacking lanes of odd widths would make a caller slow to compile, and as
/// likely to be miscompiled as the function.
pub(super) fn stored(ty: Type) -> Type {
    match ty.element() {
        Element::Int(bits) => ty.with_element(Element::Int(bits.next_power_of_two().max(8))),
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

pub(super) fn spell(shape: &Shape) -> String {
    match shape {
        Shape::Leaf(ty) => ty.to_string(),
        Shape::Struct(members) => {
            format!("{{{}}}", Vec::from_iter(members.iter().map(spell)).join(", "))
        }
        Shape::Array(length, member) => format!("[{length} x {}]", spell(member)),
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
