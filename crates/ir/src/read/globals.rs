//! Global variables, and constant addresses within them.

use super::body::BodyReader;
use super::cursor::{Cursor, unescape, unescaped_bytes};
use super::opcodes::is_opcode;
use super::{ItemKind, Outline, Parsed, Stop, malformed, unsupported};
use crate::{ByteOrder, Constant, Element, Global, Lane, Shape, Type};

/// The largest global variable, and the most elements that one may spell out.
const MAX_BYTES: u64 = 1 << 24;
const MAX_SPELLED: usize = 1 << 20;

impl BodyReader<'_, '_> {
    /// A constant of the type `ptr`.
    pub(super) fn constant_pointer(&mut self, depth: usize) -> Parsed<Constant> {
        if self.cursor.peek() == Some(b'@') {
            let name = unescape(self.cursor.name(b'@')?);
            self.declare_global(&name)?;
            return Ok(Constant::address(&name, 0));
        }
        let opcode = self.cursor.peek_word();
        if !matches!(opcode, "getelementptr" | "bitcast") || depth > 8 {
            return self.cursor.constant(Type::POINTER);
        }
        self.cursor.word();
        self.cursor.flags();
        if self.cursor.eat_word("inrange") {
            return unsupported("inrange");
        }
        self.cursor.expect(b'(')?;
        let mut shape = self.cursor.shape(self.context.outline)?;
        if opcode == "getelementptr" {
            self.cursor.expect(b',')?;
            self.ty()?;
        }
        let base = self.constant_pointer(depth + 1)?;
        let Some((global, mut offset)) = base.as_address() else {
            return unsupported("a constant expression");
        };
        shape = Shape::Array(0, shape.into());
        while self.cursor.eat(b',') {
            let ty = self.ty()?;
            let Some(index) = self
                .cursor
                .constant(ty)?
                .as_splat()
                .and_then(Lane::bits)
                .filter(|_| !ty.is_vector())
            else {
                return unsupported("a constant expression");
            };
            let index = super::memory::sign_extend(index, ty);
            let step = self.step_into(&mut shape, Some(index))?;
            offset = offset.wrapping_add(step.bytes(index));
        }
        if opcode == "bitcast" {
            self.cursor.expect_word("to")?;
            self.ty()?;
        }
        self.cursor.expect(b')').map(|()| Constant::address(global, offset))
    }

    /// Adds a global variable to the module's symbols, when it is first named.
    fn declare_global(&mut self, name: &str) -> Parsed<()> {
        self.names_symbols = true;
        let outline = self.context.outline;
        let item = match outline.globals.get(name) {
            _ if self.symbols.globals.contains_key(name) => return Ok(()),
            Some(&item) if outline.items[item].kind == ItemKind::Other => item,
            Some(_) => return unsupported("the address of a function"),
            None => return malformed(self.start, format!("@{name} is not declared")),
        };
        if let Some(stop) = self.unread_globals.get(&item) {
            return Err(stop.clone());
        }
        let read = self.context.cursor_on(item).global(outline);
        let global = read
            .inspect_err(|stop| _ = self.unread_globals.insert(item, Box::<Stop>::clone(stop)))?;
        self.symbols.globals.insert(name.into(), global);
        Ok(())
    }
}

impl Cursor<'_> {
    /// Reads a whole `@name = ... global ...`.
    fn global(&mut self, outline: &Outline) -> Parsed<Global> {
        self.name(b'@')?;
        self.expect(b'=')?;
        let (mut is_internal, mut is_external, mut is_replaceable) = (false, false, false);
        let mut is_interposable = false;
        let is_constant = loop {
            match self.word() {
                "weak" | "linkonce" => is_interposable = true,
                "constant" if is_interposable => {
                    return unsupported("a constant that the linker may replace");
                }
                "" => return self.expected("`global` or `constant`"),
                word @ ("global" | "constant") => break word == "constant",
                "internal" | "private" => is_internal = true,
                "external" => is_external = true,
                "externally_initialized" => is_replaceable = true,
                word @ ("alias" | "ifunc" | "thread_local" | "extern_weak" | "addrspace") => {
                    return unsupported(format!("a global variable with `{word}`"));
                }
                _ => {}
            }
        };
        let shape = self.shape(outline)?;
        let bytes = outline.layout.extent(&shape).stride;
        if bytes == 0 || bytes > MAX_BYTES {
            return unsupported(format!("a global variable of no or over {MAX_BYTES} bytes"));
        }
        let is_usual = |it: &Element| matches!(it.bits(), 8 | 16 | 32 | 64);
        let element = only_element(&shape).filter(is_usual).unwrap_or(Element::Int(8));
        let length = bytes as usize / (element.bits() as usize / 8);
        let content = match self.peek_word() {
            _ if is_external => None,
            "zeroinitializer" | "undef" | "poison" => Some(Constant::splat(self.lane(element)?)),
            _ if length > MAX_SPELLED => {
                return unsupported(format!("a table of over {MAX_SPELLED} elements"));
            }
            _ => {
                let mut table = Table { outline, element, lanes: vec![Lane::Undef; length] };
                table.fill(self, &shape, 0)?;
                Some(table.lanes.into())
            }
        };
        let mut global = Global::new(element, length, content.filter(|_| !is_replaceable));
        (global.is_constant, global.is_internal) = (is_constant, is_internal);
        while self.peek().is_some() {
            if self.eat_word("align") {
                global.align = self.alignment()?
            } else {
                self.skip_group()?
            }
        }
        Ok(global)
    }
}

/// The type that all lanes of a shape have, if they agree.
fn only_element(shape: &Shape) -> Option<Element> {
    match shape {
        Shape::Leaf(ty) => Some(ty.element()),
        Shape::Array(_, member) => only_element(member),
        Shape::Struct(_) | Shape::Packed(_) => {
            shape.fields().iter().map(only_element).reduce(|a, b| a.filter(|_| a == b))?
        }
    }
}

/// An initializer as it is being read. Padding stays undef.
struct Table<'a> {
    outline: &'a Outline,
    element: Element,
    lanes: Vec<Lane>,
}

impl Table<'_> {
    /// Reads a constant of this shape, which lies `offset` bytes in.
    fn fill(&mut self, cursor: &mut Cursor<'_>, shape: &Shape, offset: u64) -> Parsed<()> {
        let (layout, unit) = (&self.outline.layout, u64::from(self.element.bits() / 8));
        let span =
            (offset / unit) as usize..((offset + layout.extent(shape).stride) / unit) as usize;
        let members: Vec<(u64, &Shape)> = match (cursor.peek_word(), shape) {
            ("zeroinitializer" | "undef" | "poison", _) => {
                let lane = cursor.lane(self.element)?;
                self.lanes[span].fill(lane);
                return Ok(());
            }
            (word, _) if is_opcode(word) || cursor.peek() == Some(b'@') => {
                return unsupported("an address or an expression in a global variable");
            }
            (_, Shape::Leaf(ty)) => return self.fill_leaf(cursor, *ty, span.start),
            ("c", _) => {
                cursor.word();
                let bytes = unescaped_bytes(cursor.string()?);
                if bytes.len() != span.len() {
                    return malformed(cursor.offset(), format!("this string is no {shape}"));
                }
                self.lanes[span]
                    .iter_mut()
                    .zip(bytes)
                    .for_each(|(lane, byte)| *lane = Lane::Bits(byte.into()));
                return Ok(());
            }
            (_, Shape::Struct(_) | Shape::Packed(_)) => {
                layout.fields(shape).map(|(at, member, _)| (at, member)).collect()
            }
            (_, Shape::Array(length, member)) => {
                let stride = layout.extent(member).stride;
                (0..(*length).min(MAX_SPELLED) as u64)
                    .map(|index| (index * stride, &**member))
                    .collect()
            }
        };
        let [open, close]: [&[u8]; 2] = match shape {
            Shape::Array(..) => [b"[", b"]"],
            _ if shape.is_packed() => [b"<{", b"}>"],
            _ => [b"{", b"}"],
        };
        open.iter().try_for_each(|&bracket| cursor.expect(bracket))?;
        for (index, (at, member)) in members.into_iter().enumerate() {
            if index > 0 {
                cursor.expect(b',')?;
            }
            if cursor.shape(self.outline)? != *member {
                return malformed(cursor.offset(), format!("expected a member of type {member}"));
            }
            self.fill(cursor, member, offset + at)?;
        }
        close.iter().try_for_each(|&bracket| cursor.expect(bracket))
    }

    fn fill_leaf(&mut self, cursor: &mut Cursor<'_>, ty: Type, start: usize) -> Parsed<()> {
        let (constant, layout) = (cursor.constant(ty)?, &self.outline.layout);
        if ty.is_vector() && !ty.lane_bits().is_multiple_of(8) {
            return unsupported(format!("{ty} in a global variable"));
        }
        let parts = if ty.element() == self.element {
            1
        } else {
            layout.store_bytes(ty.lane_type()) as usize
        };
        for (index, lane) in self.lanes[start..][..ty.lanes() * parts].iter_mut().enumerate() {
            let part = index % parts;
            let rank = if layout.byte_order() == ByteOrder::Big { parts - 1 - part } else { part };
            *lane = match constant.lane(index / parts) {
                Lane::Bits(bits) => Lane::Bits(bits >> (8 * rank) & self.element.all_ones()),
                other => other,
            };
        }
        Ok(())
    }
}
