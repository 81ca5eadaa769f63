//! The attributes that follow the parameters of a function, or the arguments of a call.

use super::cursor::Cursor;
use super::opcodes::is_opcode;
use super::{Outline, Parsed, malformed, unsupported};
use crate::{FunctionAttributes, FunctionFlags, MemoryEffects, Position, Treatment, Unmodelled};

impl Cursor<'_> {
    /// Takes them, up to a body, the call's metadata or the next instruction.
    pub(super) fn function_attributes(
        &mut self,
        outline: &Outline,
        unmodelled: &mut Vec<Unmodelled>,
    ) -> Parsed<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        self.collect_function_attributes(Some(outline), &mut attributes, unmodelled)?;
        Ok(attributes)
    }

    /// Groups do not nest, so inside one there is no `outline` to look in.
    fn collect_function_attributes(
        &mut self,
        outline: Option<&Outline>,
        attributes: &mut FunctionAttributes,
        unmodelled: &mut Vec<Unmodelled>,
    ) -> Parsed<()> {
        loop {
            let (start, word) = (self.here(), self.peek_word());
            if is_opcode(word) || { *self }.label().is_some() {
                return Ok(());
            }
            match self.peek() {
                None | Some(b'{' | b'}' | b',' | b'%') => return Ok(()),
                Some(b'#') if self.rest().starts_with(b"#dbg_") => return Ok(()),
                Some(b'#') => {
                    let name = self.name(b'#')?;
                    // LLVM takes a group that is never defined as an empty one.
                    if let Some(mut group) = outline.and_then(|it| it.right_side(b'#', name)) {
                        let read = group.expect(b'{').and_then(|()| {
                            group.collect_function_attributes(None, attributes, unmodelled)
                        });
                        read.or_else(|stop| match *stop {
                            super::Stop::Unsupported(_) => Err(stop),
                            _ => malformed(start, format!("#{name} is malformed")),
                        })?;
                    }
                }
                Some(b'"') => {
                    self.quoted_attribute(unmodelled)?;
                    if self.since(start).contains('=') {
                        let space = if attributes.strings.is_empty() { "" } else { " " };
                        attributes.strings =
                            [&attributes.strings, space, self.since(start)].concat().into();
                    }
                }
                Some(b'[') => return unsupported("an operand bundle"),
                Some(b'!') => {
                    let kind = self.name(b'!')?;
                    let (word, treatment) =
                        (self.since(start), Treatment::of(Position::Metadata, kind));
                    self.metadata_node()?;
                    if !matches!(treatment, Treatment::Harmless(_)) {
                        unmodelled.push(Unmodelled::new(word, "", treatment));
                    }
                }
                _ if word.is_empty() => self.skip_group()?,
                _ => self.function_attribute(attributes, unmodelled)?,
            }
        }
    }

    fn function_attribute(
        &mut self,
        attributes: &mut FunctionAttributes,
        unmodelled: &mut Vec<Unmodelled>,
    ) -> Parsed<()> {
        let word = self.word();
        let treatment = Treatment::of(Position::OnFunction, word);
        // Some that are harmless are kept too, since they say how the function is to be compiled.
        let mut flags = FunctionFlags::all().iter_names();
        if let Some((_, flag)) = flags.find(|(name, _)| name.eq_ignore_ascii_case(word)) {
            attributes.flags |= flag;
            return Ok(());
        }
        match (treatment, word) {
            (Treatment::Modelled, "memory") => attributes.memory &= self.memory_effects()?,
            (Treatment::Modelled, "vscale_range") => {
                self.expect(b'(')?;
                let least = self.count()?;
                let most = if self.eat(b',') { self.count()? } else { least };
                self.expect(b')')?;
                let [least, most] = [least, most].map(|it| it.min(u32::MAX as usize) as u32);
                attributes.vscale_range =
                    Some(least.max(1)..=if most == 0 { u32::MAX } else { most });
            }
            (Treatment::Modelled, _) => {
                attributes.memory &= match word {
                    "readnone" => MemoryEffects::empty(),
                    "readonly" => MemoryEffects::READS,
                    "writeonly" => MemoryEffects::WRITES,
                    "argmemonly" => MemoryEffects::ARGUMENTS,
                    "inaccessiblememonly" => MemoryEffects::INACCESSIBLE,
                    "inaccessiblemem_or_argmemonly" => {
                        MemoryEffects::INACCESSIBLE | MemoryEffects::ARGUMENTS
                    }
                    _ => return unsupported(format!("the attribute {word}")),
                }
            }
            (_, "personality") => {
                // A constant of any form, up to the body or the function's metadata.
                while !matches!(self.peek(), None | Some(b'{' | b'!')) {
                    self.skip_group()?;
                }
            }
            (_, "align" | "gc" | "partition" | "section") => {
                self.eat(b'=');
                let start = self.here();
                self.skip_token()?;
                note(word, self.since(start), treatment, unmodelled)?;
            }
            _ => self.other_attribute(word, treatment, unmodelled)?,
        }
        Ok(())
    }

    /// Takes the arguments of an attribute that is not modelled.
    pub(super) fn other_attribute(
        &mut self,
        word: &str,
        treatment: Treatment,
        unmodelled: &mut Vec<Unmodelled>,
    ) -> Parsed<()> {
        let start = self.offset();
        // In a group, `alignstack(8)` is `alignstack=8`.
        if self.rest().first() == Some(&b'(')
            || self.rest().first() == Some(&b'=') && self.eat(b'=')
        {
            self.skip_group()?;
        }
        note(word, self.since(start), treatment, unmodelled)
    }

    /// Takes `"key"="value"`. One that is modelled is read from its text.
    pub(super) fn quoted_attribute(&mut self, unmodelled: &mut Vec<Unmodelled>) -> Parsed<()> {
        let (start, key) = (self.here(), self.string()?);
        let (word, end, mut ahead) = (self.since(start), self.offset(), *self);
        if ahead.eat(b'=') {
            ahead.string()?;
            *self = ahead;
        }
        note(word, self.since(end), Treatment::of(Position::Quoted, key), unmodelled)
    }

    /// Reads `(read, argmem: readwrite)`. What has no location holds for all that are not named.
    fn memory_effects(&mut self) -> Parsed<MemoryEffects> {
        self.expect(b'(')?;
        let (mut effects, mut unnamed) = (MemoryEffects::empty(), MemoryEffects::all());
        let mut default = MemoryEffects::empty();
        while !self.eat(b')') {
            let mut ahead = *self;
            let location = Some(ahead.word()).filter(|_| ahead.eat(b':'));
            if location.is_some() {
                *self = ahead;
            }
            let access = match self.peek_word() {
                "none" => MemoryEffects::empty(),
                "read" => MemoryEffects::READS,
                "write" => MemoryEffects::WRITES,
                "readwrite" => MemoryEffects::all(),
                _ => return self.expected("`none`, `read`, `write` or `readwrite`"),
            };
            self.word();
            self.eat(b',');
            match location {
                None => default = access,
                Some("argmem") => {
                    effects |= access & MemoryEffects::ARGUMENTS;
                    unnamed -= MemoryEffects::ARGUMENTS;
                }
                Some("inaccessiblemem") => {
                    effects |= access & MemoryEffects::INACCESSIBLE;
                    unnamed -= MemoryEffects::INACCESSIBLE;
                }
                // `errno` and a target's own state are out of a module's reach too.
                Some(_) => effects |= access & MemoryEffects::INACCESSIBLE,
            }
        }
        Ok(effects | default & unnamed)
    }
}

fn note(
    word: &str,
    arguments: &str,
    treatment: Treatment,
    unmodelled: &mut Vec<Unmodelled>,
) -> Parsed<()> {
    match treatment {
        Treatment::Modelled | Treatment::Harmless(_) => {}
        Treatment::Noted | Treatment::Licence => {
            unmodelled.push(Unmodelled::new(word, arguments, treatment))
        }
        Treatment::Refused => return unsupported(format!("the attribute {word}")),
    }
    Ok(())
}
