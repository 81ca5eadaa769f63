//! Instructions that move values between a frame and a call.

use laneproof_ir::{Element, Frame, Pointers, Shape, Type};

use super::prototype::{Passed, keyword, spell, stored};

/// The instructions of a function that has a pointer `%frame`.
pub struct Body {
    /// The lines so far.
    pub text: String,
    pointers: Pointers,
    values: usize,
}

impl Body {
    /// One without any.
    pub fn new(pointers: Pointers) -> Self {
        Self { text: String::new(), pointers, values: 0 }
    }

    /// Adds an instruction that gives no value.
    pub fn line(&mut self, instruction: &str) {
        self.text.extend(["  ", instruction, "\n"]);
    }

    /// Adds one that does, and names that.
    pub fn define(&mut self, instruction: String) -> String {
        self.values += 1;
        let value = format!("%v{}", self.values);
        self.line(&format!("{value} = {instruction}"));
        value
    }

    /// A type in the release's spelling.
    pub fn ty(&self, ty: Type) -> String {
        spell(&Shape::Leaf(ty), self.pointers)
    }

    /// Converts a value, unless it has the type already.
    pub fn cast(&mut self, how: &str, value: String, from: Type, to: Type) -> String {
        if from == to {
            return value;
        }
        self.define(format!("{how} {} {value} to {}", self.ty(from), self.ty(to)))
    }

    /// A parameter's type with its attributes.
    pub fn passed(&self, passed: Passed) -> String {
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

    /// Loads a value from the frame.
    pub fn load(&mut self, offset: usize, ty: Type) -> String {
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

    /// Stores one there.
    pub fn store(&mut self, offset: usize, ty: Type, value: String) {
        let wide = stored(ty);
        let widening = if ty.element() == Element::Pointer { "ptrtoint" } else { "zext" };
        let value = self.cast(widening, value, ty, wide);
        let place = self.place(offset, wide);
        self.line(&format!("store {wide} {value}, {place}"));
    }
}
