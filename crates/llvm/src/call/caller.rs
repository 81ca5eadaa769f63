//! The text of a caller.

use laneproof_exec::Passing;
use laneproof_ir::{Element, Extension, Frame, Pointers, Shape, Type};

use super::prototype::{Passed, Prototype, Subtarget, keyword, leaves, spell, stored};

/// All that a caller depends on. A caller costs half as much as a function, so many share one.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub(super) prototype: Prototype,
    /// Where the parameters, and then the results, lie in the frame.
    offsets: Vec<usize>,
}

/// One type for all that travel alike: in the same registers or stack slots, as the same bytes.
/// It may be larger than `ty`, but not than its slot in the frame.
fn representative(ty: Type, extension: Option<Extension>, subtarget: Subtarget) -> Type {
    let words = |bits: usize| Type::vector(Element::Int(64), bits / 64);
    let is_plain =
        matches!(ty.element(), Element::Int(8 | 16 | 32 | 64) | Element::Float | Element::Double);
    if !is_plain
        || ty.is_scalable()
        || extension.is_some()
        || subtarget.target.passing == Passing::Exact
    {
        return ty;
    }
    if !ty.is_vector() {
        return if ty.element().is_int() { Type::int(64) } else { ty };
    }
    match ty.bits() {
        _ if !subtarget.has_vectors || ty.lanes() == 1 || !ty.lanes().is_power_of_two() => ty,
        bits @ 128.. => words(bits),
        _ if subtarget.target.passing == Passing::Padded => words(128),
        64 => Type::vector(Element::Int(32), 2),
        _ => ty,
    }
}

impl Call {
    pub(super) fn new(mut prototype: Prototype, subtarget: Subtarget, frame: &Frame) -> Self {
        for param in &mut prototype.params {
            param.ty = representative(param.ty, param.extension, subtarget);
        }
        // An aggregate may be returned in memory, where its members' own sizes count.
        if let Shape::Leaf(ty) = &mut prototype.result {
            *ty = representative(*ty, prototype.result_extension, subtarget);
        }
        let offsets =
            frame.params().iter().chain(frame.results()).map(|slot| slot.offset).collect();
        Self { prototype, offsets }
    }

    /// `void name(frame, callee)`
    pub(super) fn text(&self, name: &str, pointers: Pointers) -> String {
        let Prototype { params, result: shape, result_extension, attributes, convention, .. } =
            &self.prototype;
        let (param_offsets, result_offsets) = self.offsets.split_at(params.len());
        let mut body = Body::new(pointers);
        let mut arguments = Vec::new();
        for (param, &offset) in params.iter().zip(param_offsets) {
            let value = body.load(offset, param.ty);
            arguments.push(format!("{} {value}", body.passed(*param)));
        }
        let result = spell(shape, pointers);
        let mut callee = "%callee".to_owned();
        if pointers == Pointers::Typed {
            let types = Vec::from_iter(params.iter().map(|param| body.ty(param.ty)));
            callee =
                body.define(format!("bitcast i8* %callee to {result} ({})*", types.join(", ")));
        }
        let extension = keyword(*result_extension);
        let call =
            format!("call {convention} {extension}{result} {callee}({})", arguments.join(", "));
        if *shape == Shape::Leaf(Type::VOID) {
            body.line(&call);
        } else {
            let returned = body.define(call);
            for ((path, ty), &offset) in leaves(shape).into_iter().zip(result_offsets) {
                let value = match path.as_str() {
                    "" => returned.clone(),
                    _ => body.define(format!("extractvalue {result} {returned}{path}")),
                };
                body.store(offset, ty, value);
            }
        }
        let pointer = body.ty(Type::POINTER);
        format!(
            "define void @{name}({pointer} %frame, {pointer} %callee) nounwind {attributes} {{\n\
             {}  ret void\n}}\n",
            body.text
        )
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
        spell(&Shape::Leaf(ty), self.pointers)
    }

    /// Converts a value, unless it has the type already.
    pub(super) fn cast(&mut self, how: &str, value: String, from: Type, to: Type) -> String {
        if from == to {
            return value;
        }
        self.define(format!("{how} {} {value} to {}", self.ty(from), self.ty(to)))
    }

    pub(super) fn passed(&self, passed: Passed) -> String {
        let sret = if passed.is_sret { "sret(i8) " } else { "" };
        let inreg = if passed.in_register { "inreg " } else { "" };
        format!("{} {inreg}{sret}{}", self.ty(passed.ty), keyword(passed.extension))
    }

    fn address(&mut self, offset: usize) -> String {
        self.define(format!("getelementptr i8, {} %frame, i64 {offset}", self.ty(Type::POINTER)))
    }

    /// The pointer operand for a slot, with its type and alignment.
    fn place(&mut self, offset: usize, ty: Type) -> String {
        let address = self.address(offset);
        let pointer = match self.pointers {
            Pointers::Typed => {
                format!("{ty}* {}", self.define(format!("bitcast i8* {address} to {ty}*")))
            }
            Pointers::Opaque => format!("ptr {address}"),
        };
        format!("{pointer}, align {}", 1 << (offset | Frame::MIN_SLOT).trailing_zeros())
    }

    pub(super) fn load(&mut self, offset: usize, ty: Type) -> String {
        let wide = stored(ty);
        let place = self.place(offset, wide);
        let value = self.define(format!("load {wide}, {place}"));
        self.cast(
            if ty.element() == Element::Pointer { "inttoptr" } else { "trunc" },
            value,
            wide,
            ty,
        )
    }

    pub(super) fn store(&mut self, offset: usize, ty: Type, value: String) {
        let wide = stored(ty);
        let widening = if ty.element() == Element::Pointer { "ptrtoint" } else { "zext" };
        let value = self.cast(widening, value, ty, wide);
        let place = self.place(offset, wide);
        self.line(&format!("store {wide} {value}, {place}"));
    }
}
