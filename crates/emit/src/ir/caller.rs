//! The text of a caller.

use laneproof_ir::{Frame, Pointers, Shape, Type};

use super::body::Body;
use super::prototype::{Passed, Prototype, keyword, leaves, spell};

const GARBAGE: u128 = 0xa5a5_a5a5_a5a5_a5a5;

/// All that a caller depends on. A caller costs half as much as a function, so many share one.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Caller {
    prototype: Prototype,
    /// Where the parameters, and then the results, lie in the frame.
    offsets: Vec<usize>,
    /// The width of the registers in which narrower integers travel.
    register_bits: u32,
}

impl Caller {
    /// That of a function whose values lie in this frame.
    pub fn new(prototype: Prototype, frame: &Frame, register_bits: u32) -> Self {
        let slots = frame.params().iter().chain(frame.results());
        Self { prototype, offsets: slots.map(|slot| slot.offset).collect(), register_bits }
    }

    /// Fills the register above a narrow integer, of which only an extension would promise anything.
    /// AArch64 promises the rest of the byte of an `i1`.
    fn with_garbage(&self, body: &mut Body, param: Passed, value: String) -> (Passed, String) {
        let (ty, register) = (param.ty, Type::int(self.register_bits as u8));
        let is_integer = ty.element().is_int() && !ty.is_vector();
        if !is_integer || ty.lane_bits() >= self.register_bits || param.extension.is_some() {
            return (param, value);
        }
        let kept = if ty.lane_bits() == 1 { 8 } else { ty.lane_bits() };
        let garbage = GARBAGE << kept & register.element().all_ones();
        let wide = body.cast("zext", value, ty, register);
        (Passed { ty: register, ..param }, body.define(format!("or {register} {wide}, {garbage}")))
    }

    /// `void name(frame, callee)`
    pub fn text(&self, name: &str, pointers: Pointers) -> String {
        let Prototype { params, result: shape, result_extension, attributes, convention, .. } =
            &self.prototype;
        let (param_offsets, result_offsets) = self.offsets.split_at(params.len());
        let mut body = Body::new(pointers);
        let (mut arguments, mut types) = (Vec::new(), Vec::new());
        for (param, &offset) in params.iter().zip(param_offsets) {
            let value = body.load(offset, param.ty);
            let (param, value) = self.with_garbage(&mut body, *param, value);
            arguments.push(format!("{} {value}", body.passed(param)));
            types.push(body.ty(param.ty));
        }
        let result = spell(shape, pointers);
        let mut callee = "%callee".to_owned();
        if pointers == Pointers::Typed {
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
