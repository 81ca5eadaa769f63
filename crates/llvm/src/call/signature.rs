//! All that decides how a function is called, and the text of a caller.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use laneproof_exec::Arch;
use laneproof_ir::{
    Attributes, ByteOrder, Constant, Element, Extension, Frame, Function, Op, Pointers, Shape,
    Slot, Type,
};

/// A parameter or a result, as the call passes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Passed {
    pub(super) ty: Type,
    pub(super) extension: Option<Extension>,
}

/// Functions with equal signatures can share a caller.
#[derive(Debug)]
pub(crate) struct Signature {
    pub(super) params: Vec<Passed>,
    pub(super) result: Shape,
    pub(super) result_extension: Option<Extension>,
    /// Quoted function attributes such as `"target-features"`, which decide on the registers.
    pub(super) attributes: String,
    /// The module's `target triple` line.
    pub(super) target: Arc<str>,
    pub(super) frame: Frame,
}

impl Signature {
    pub(crate) fn new(
        function: &Function,
        arch: Arch,
        attributes: &str,
        target: &Arc<str>,
    ) -> Self {
        let mut params = Vec::new();
        let mut layout = layout(arch, function.result_types());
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
        Self {
            params,
            result,
            result_extension: function.result_attributes.extension,
            attributes: attributes.to_owned(),
            target: Arc::clone(target),
            frame: Frame::of(&layout),
        }
    }

    fn key(&self) -> impl Eq + Hash {
        (&self.params, &self.result, self.result_extension, &self.attributes, &self.target)
    }

    /// `void name(frame, callee)`
    pub(super) fn caller(&self, name: &str, pointers: Pointers) -> String {
        let mut body = Body::new(pointers);
        let mut arguments = Vec::new();
        for (param, slot) in self.params.iter().zip(self.frame.params()) {
            let value = match param.ty {
                Type::POINTER => body.address(slot.offset),
                ty => body.load(slot, ty),
            };
            arguments.push(format!("{} {value}", body.passed(*param)));
        }
        let result = spell(&self.result);
        let mut callee = "%callee".to_owned();
        if pointers == Pointers::Typed {
            let types = Vec::from_iter(self.params.iter().map(|param| body.ty(param.ty)));
            callee =
                body.define(format!("bitcast i8* %callee to {result} ({})*", types.join(", ")));
        }
        let extension = keyword(self.result_extension);
        let call = format!("call {extension}{result} {callee}({})", arguments.join(", "));
        if self.result == Shape::Leaf(Type::VOID) {
            body.line(&call);
        } else {
            let returned = body.define(call);
            for ((path, ty), slot) in leaves(&self.result).into_iter().zip(self.frame.results()) {
                let value = match path.as_str() {
                    "" => returned.clone(),
                    _ => body.define(format!("extractvalue {result} {returned}{path}")),
                };
                body.store(slot, ty, value);
            }
        }
        let (pointer, attributes) = (body.ty(Type::POINTER), &self.attributes);
        format!(
            "define void @{name}({pointer} %frame, {pointer} %callee) nounwind {attributes} {{\n\
             {}  ret void\n}}\n",
            body.text
        )
    }
}

impl PartialEq for Signature {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key() && self.frame == other.frame
    }
}

impl Eq for Signature {}

impl Hash for Signature {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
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

/// The instructions of a function that has a pointer `%frame`.
pub(super) struct Body {
    pub(super) text: String,
    pointers: Pointers,
    values: usize,
}

impl Body {
    pub(super) fn new(pointers: Pointers) -> Self {
        Self { text: String::new(), pointers, values: 0 }
    }

    pub(super) fn line(&mut self, instruction: &str) {
        self.text.extend(["  ", instruction, "\n"]);
    }

    pub(super) fn define(&mut self, instruction: String) -> String {
        self.values += 1;
        let value = format!("%v{}", self.values);
        self.line(&format!("{value} = {instruction}"));
        value
    }

    pub(super) fn ty(&self, ty: Type) -> String {
        if ty == Type::POINTER && self.pointers == Pointers::Typed {
            "i8*".into()
        } else {
            ty.to_string()
        }
    }

    pub(super) fn passed(&self, passed: Passed) -> String {
        format!("{} {}", self.ty(passed.ty), keyword(passed.extension))
    }

    fn address(&mut self, offset: usize) -> String {
        self.define(format!("getelementptr i8, {} %frame, i64 {offset}", self.ty(Type::POINTER)))
    }

    /// The pointer operand for a slot, with its type and alignment.
    fn place(&mut self, slot: &Slot) -> String {
        let (address, ty) = (self.address(slot.offset), slot.ty);
        let pointer = match self.pointers {
            Pointers::Typed => {
                format!("{ty}* {}", self.define(format!("bitcast i8* {address} to {ty}*")))
            }
            Pointers::Opaque => format!("ptr {address}"),
        };
        format!("{pointer}, align {}", Frame::MIN_SLOT)
    }

    pub(super) fn load(&mut self, slot: &Slot, ty: Type) -> String {
        let place = self.place(slot);
        let value = self.define(format!("load {}, {place}", slot.ty));
        if ty == slot.ty {
            value
        } else {
            self.define(format!("trunc {} {value} to {ty}", slot.ty))
        }
    }

    pub(super) fn store(&mut self, slot: &Slot, ty: Type, mut value: String) {
        if ty != slot.ty {
            value = self.define(format!("zext {ty} {value} to {}", slot.ty));
        }
        let place = self.place(slot);
        self.line(&format!("store {} {value}, {place}", slot.ty));
    }
}
