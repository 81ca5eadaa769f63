//! Calls a written function from the executor's frame.

use laneproof_ir::{Frame, Function, Type};

use crate::Dialect;
use crate::body::At;

impl Dialect {
    /// A function's header after its name, and its body: it takes a frame and the written `function`,
    /// and calls that. In the frame an integer fills its type in the source, and a pointer 64 bits.
    /// It is defined by [`Self::caller`], and serves all functions for which this is the same.
    pub fn call_from_frame(&self, function: &Function, frame: &Frame) -> String {
        let is_c = self.is_c();
        let slot = |offset: usize, ty: Type| {
            let name = self.terms(ty, At::Whole).name();
            let name = if ty.holds_pointers() { "u64" } else { &name };
            match is_c {
                true => format!("*({name} *)(frame + {offset})"),
                false => format!("*(frame.add({offset}) as *mut {name})"),
            }
        };
        let array = |offset: usize, access: &str| match is_c {
            true => format!("(void *)(frame + {offset})"),
            false => format!("{access}*frame.add({offset}).cast()"),
        };
        let recast = |value: String, ty: Type, name: &str| match ty.holds_pointers() {
            true => self.addresses().cast(&self.addresses().cast(&value, "usize"), name),
            false => value,
        };
        let params = function.params().iter().zip(frame.params());
        let mut arguments = Vec::from_iter(params.map(|(node, it)| match self.is_array(node.ty) {
            true => array(it.offset, "&"),
            false => recast(slot(it.offset, node.ty), node.ty, "ptr"),
        }));
        if self.returned(function).is_none() {
            arguments.extend(frame.results().iter().map(|it| array(it.offset, "&mut ")));
        }
        let mut call = format!("callee({})", arguments.join(", "));
        if let Some((ty, it)) = self.returned(function).zip(frame.results().first()) {
            call = format!("{} = {}", slot(it.offset, ty), recast(call, ty, "u64"));
        }
        let types = self.parameter_types(function, false);
        let params = match is_c {
            true => format!("ptr frame, {}", self.prototype(function, "(*callee)", &types)),
            false => {
                let callee = self.prototype(function, "", &types);
                format!("frame: ptr, callee: unsafe extern \"C\" {callee}")
            }
        };
        format!("({params}) {{\n  {call};\n}}\n")
    }

    /// The definition of a [call from a frame](Self::call_from_frame).
    pub fn caller(&self, name: &str, call: &str) -> String {
        format!("{}{} {name}{call}", self.exported(), if self.is_c() { "void" } else { "fn" })
    }
}
