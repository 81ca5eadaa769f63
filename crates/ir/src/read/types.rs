//! Types, with typed pointers and named structs resolved.

use super::cursor::Cursor;
use super::{Outline, Parsed, Stop, malformed, unsupported};
use crate::{Element, Shape, Type};

/// How deep aggregates may nest.
const MAX_DEPTH: usize = 32;
/// How many types one aggregate may mention, with named types written out.
const MAX_PARTS: usize = 1024;

/// Types that LLVM has and the subset lacks.
const OTHER_TYPES: &[&str] = &[
    "fp128",
    "x86_fp80",
    "ppc_fp128",
    "x86_mmx",
    "x86_amx",
    "token",
    "metadata",
    "label",
    "target",
    "opaque",
];

impl Cursor<'_> {
    pub(super) fn starts_type(&mut self) -> bool {
        let word = self.peek_word();
        matches!(self.peek(), Some(b'<' | b'[' | b'{' | b'%'))
            || element_named(word).is_some()
            || OTHER_TYPES.contains(&word)
    }

    /// Any type.
    #[inline]
    pub(super) fn shape(&mut self, outline: &Outline) -> Parsed<Shape> {
        self.nested_shape(outline, 0, &mut 0)
    }

    /// A type that is not an aggregate.
    #[inline]
    pub(super) fn ty(&mut self, outline: &Outline) -> Parsed<Type> {
        match self.shape(outline)? {
            Shape::Leaf(ty) => Ok(ty),
            _ => unsupported("an aggregate as the operand of this instruction"),
        }
    }

    fn nested_shape(
        &mut self,
        outline: &Outline,
        depth: usize,
        parts: &mut usize,
    ) -> Parsed<Shape> {
        *parts += 1;
        if depth > MAX_DEPTH || *parts > MAX_PARTS {
            return unsupported(format!("a type of over {MAX_DEPTH} levels or {MAX_PARTS} parts"));
        }
        let start = self.here();
        let shape = match self.peek() {
            Some(b'<') if self.rest().get(1) == Some(&b'{') => {
                self.advance(1);
                let members = self.struct_members(outline, depth, parts)?;
                self.expect(b'>')?;
                Shape::Packed(members)
            }
            Some(b'<') => Shape::Leaf(self.vector()?),
            Some(b'[') => {
                self.advance(1);
                let length = self.count()?;
                self.times()?;
                let member = self.nested_shape(outline, depth + 1, parts)?;
                self.expect(b']')?;
                Shape::Array(length, member.into())
            }
            Some(b'{') => Shape::Struct(self.struct_members(outline, depth, parts)?),
            Some(b'%') => {
                let name = self.name(b'%')?;
                let Some(mut named) = outline.right_side(b'%', name) else {
                    return malformed(start, format!("the type %{name} is not defined"));
                };
                // What a pointer points to does not matter, and may be the pointer's own struct.
                if self.pointer_suffix()? {
                    return Ok(Shape::Leaf(Type::POINTER));
                }
                let shape = named.expect_word("type");
                let shape = shape.and_then(|()| named.nested_shape(outline, depth + 1, parts));
                return shape.or_else(|stop| match *stop {
                    Stop::Malformed { cause, .. } => {
                        malformed(start, format!("in %{name}: {cause}"))
                    }
                    Stop::Unsupported(_) => Err(stop),
                });
            }
            _ => Shape::Leaf(Type::scalar(self.element()?)),
        };
        Ok(if self.pointer_suffix()? { Shape::Leaf(Type::POINTER) } else { shape })
    }

    fn struct_members(
        &mut self,
        outline: &Outline,
        depth: usize,
        parts: &mut usize,
    ) -> Parsed<Vec<Shape>> {
        self.expect(b'{')?;
        let mut members = Vec::new();
        while !self.eat(b'}') {
            if !members.is_empty() {
                self.expect(b',')?;
            }
            match self.nested_shape(outline, depth + 1, parts)? {
                Shape::Leaf(Type::VOID) => {
                    return malformed(self.offset(), "a member cannot be void");
                }
                member => members.push(member),
            }
        }
        Ok(members)
    }

    /// The `x` of `<4 x i8>`, which needs no spaces around it.
    #[inline]
    fn times(&mut self) -> Parsed<()> {
        self.expect(b'x')
    }

    #[inline]
    fn vector(&mut self) -> Parsed<Type> {
        let start = self.offset();
        self.advance(1);
        if self.peek() == Some(b'{') {
            return unsupported("a packed struct with a space in its bracket");
        }
        let is_scalable = self.peek() == Some(b'v') && self.eat_word("vscale");
        if is_scalable {
            self.times()?;
        }
        let lanes = self.count()?;
        self.times()?;
        let element = match self.peek() {
            // Only what a typed pointer points to can be other than a scalar.
            Some(b'%') => self.name(b'%').map(|_| Element::Void)?,
            Some(b'<' | b'[' | b'{') => self.skip_group().map(|()| Element::Void)?,
            _ => self.element()?,
        };
        let element = if self.pointer_suffix()? { Element::Pointer } else { element };
        self.expect(b'>')?;
        if lanes == 0 || element == Element::Void {
            return malformed(start, format!("`{}` holds nothing", self.since(start)));
        }
        if lanes > Type::MAX_LANES {
            return unsupported(format!("a vector of more than {} lanes", Type::MAX_LANES));
        }
        Ok(if is_scalable { Type::scalable(element, lanes) } else { Type::vector(element, lanes) })
    }

    #[inline]
    pub(super) fn element(&mut self) -> Parsed<Element> {
        let word = self.peek_word();
        match element_named(word) {
            Some(Ok(element)) => {
                self.advance(word.len());
                Ok(element)
            }
            Some(Err(TooWide)) => unsupported(format!("{word}, which is wider than 128 bits")),
            None if OTHER_TYPES.contains(&word) => unsupported(format!("the type {word}")),
            None => self.expected("a type"),
        }
    }

    /// Takes any `addrspace(n)` and `*` after a type, and says whether there was one.
    #[inline]
    fn pointer_suffix(&mut self) -> Parsed<bool> {
        let mut found = false;
        loop {
            // Looking ahead keeps the cursor on the type's line.
            let mut ahead = *self;
            match ahead.peek() {
                Some(b'*') => ahead.advance(1),
                Some(b'a') if ahead.eat_word("addrspace") => ahead.skip_group()?,
                _ => return Ok(found),
            }
            (*self, found) = (ahead, true);
        }
    }
}

struct TooWide;

#[inline]
fn element_named(word: &str) -> Option<Result<Element, TooWide>> {
    Some(Ok(match word.as_bytes() {
        [b'i', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => {
            match word[1..].parse() {
                Ok(0) => return None,
                Ok(bits @ ..=128) => Element::Int(bits),
                _ => return Some(Err(TooWide)),
            }
        }
        b"half" => Element::Half,
        b"bfloat" => Element::BFloat,
        b"float" => Element::Float,
        b"double" => Element::Double,
        b"ptr" => Element::Pointer,
        b"void" => Element::Void,
        _ => return None,
    }))
}

/// The address space of the pointers in a type that is spelled so.
pub(super) fn address_space(spelled: &str) -> u32 {
    let after = spelled.rsplit_once("addrspace").map(|it| it.1.trim_start_matches([' ', '(']));
    let digits = after.and_then(|it| it.split(|it: char| !it.is_ascii_digit()).next());
    digits.and_then(|it| it.parse().ok()).unwrap_or(0)
}
