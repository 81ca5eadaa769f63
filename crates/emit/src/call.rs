//! Calls a written function from the executor's frame.

use laneproof_ir::{Frame, Function, Type};

use crate::Dialect;
use crate::body::At;
use crate::syntax::{Alignment, Linkage};

/// A function that takes a frame and a written function, and calls that. In the frame an integer
/// fills its type in the source, and a pointer 64 bits. Functions with equal callers can share one.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Caller {
    params: String,
    statement: String,
}

impl Dialect {
    /// The caller of `function`.
    pub fn caller(&self, function: &Function, frame: &Frame) -> Caller {
        let (syntax, [read, written]) = (self.syntax, self.syntax.borrow);
        let at = |offset: usize| (syntax.offset)("frame", &offset.to_string());
        let access = |offset: usize, ty: Type, value: Option<&str>| {
            let held = if ty.holds_pointers() { Type::int(64) } else { ty };
            let terms = self.terms(held, At::Whole);
            let size = terms.room() as usize / 8 * held.lanes();
            let align = size.min(1 << (offset | Frame::MIN_SLOT).trailing_zeros());
            (syntax.access)(&at(offset), &terms.name(), Alignment { align, size }, value)
        };
        let recast = |value: String, ty: Type, name: &str| match ty.holds_pointers() {
            true => (syntax.cast)(&(syntax.cast)(&value, "usize"), name),
            false => value,
        };
        let params = function.params().iter().zip(frame.params());
        let mut arguments = Vec::from_iter(params.map(|(node, it)| match self.is_array(node.ty) {
            true => (syntax.array_at)(&at(it.offset), read),
            false => recast(access(it.offset, node.ty, None), node.ty, "ptr"),
        }));
        if self.returned(function).is_none() {
            arguments.extend(
                frame.results().iter().map(|it| (syntax.array_at)(&at(it.offset), written)),
            );
        }
        let call = format!("callee({})", arguments.join(", "));
        let statement = match self.returned(function).zip(frame.results().first()) {
            Some((ty, it)) => access(it.offset, ty, Some(&recast(call, ty, "u64"))),
            None => call + ";",
        };
        let callee = self.pointer_to(function, "callee", &self.parameter_types(function, false));
        Caller { params: format!("{}, {callee}", self.typed("frame", Type::POINTER)), statement }
    }

    /// The definition of a caller under this name.
    pub fn define_caller(&self, name: &str, Caller { params, statement }: &Caller) -> String {
        let prototype = (self.syntax.prototype)(name, params, None);
        format!("{}{prototype} {{\n  {statement}\n}}\n", (self.syntax.linkage)(Linkage::Caller))
    }
}
