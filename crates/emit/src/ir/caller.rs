//! The text of a caller.

use laneproof_ir::{Frame, Pointers, Shape, Type};

use super::body::Body;
use super::prototype::{Prototype, keyword, leaves, spell};

/// All that a caller depends on. A caller costs half as much as a function, so many share one.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Caller {
    prototype: Prototype,
    /// Where the parameters, and then the results, lie in the frame.
    offsets: Vec<usize>,
}

impl Caller {
    /// That of a function whose values lie in this frame.
    pub fn new(prototype: Prototype, frame: &Frame) -> Self {
        let slots = frame.params().iter().chain(frame.results());
        Self { prototype, offsets: slots.map(|slot| slot.offset).collect() }
    }

    /// `void name(frame, callee)`
    pub fn text(&self, name: &str, pointers: Pointers) -> String {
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
