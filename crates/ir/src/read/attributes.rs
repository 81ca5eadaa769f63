//! Flags, and the attributes of values and functions.

use super::cursor::Cursor;
use super::opcodes::is_opcode;
use super::{Outline, Parsed, malformed, unsupported};
use crate::{
    Attributes, Extension, Flags, FloatClasses, FunctionAttributes, FunctionFlags, MemoryEffects,
    PointerFlags, Range,
};

/// The largest alignment that a buffer can be given.
pub(super) const MAX_ALIGN: usize = 4096;

/// Attributes of a value that are not kept: they change no lane and no byte that a function gives.
const HARMLESS: &[&str] = &[
    "immarg",
    "noext",
    "nocapture",
    "captures",
    "nofree",
    "initializes",
    "dead_on_unwind",
    "allocalign",
    "allocptr",
    "elementtype",
];

/// Attributes that change only where an argument is passed.
const CONVENTIONS: &[&str] = &["nest", "swiftself", "swiftasync", "swifterror", "alignstack"];

/// Attributes that change whose memory a pointer names.
const MEMORY_OWNERSHIP: &[&str] = &["byref", "inalloca", "preallocated"];

impl Cursor<'_> {
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while self.peek() != Some(b'<') {
            flags |= match self.peek_word() {
                "nuw" => Flags::NUW,
                "nsw" => Flags::NSW,
                "exact" => Flags::EXACT,
                "disjoint" => Flags::DISJOINT,
                "nneg" => Flags::NNEG,
                "samesign" => Flags::SAMESIGN,
                "nnan" => Flags::NNAN,
                "ninf" => Flags::NINF,
                "nsz" => Flags::NSZ,
                "arcp" => Flags::ARCP,
                "contract" => Flags::CONTRACT,
                "afn" => Flags::AFN,
                "reassoc" => Flags::REASSOC,
                "fast" => Flags::FAST,
                "inbounds" => Flags::INBOUNDS,
                "nusw" => Flags::NUSW,
                _ => break,
            };
            self.word();
        }
        flags
    }

    /// Takes the attributes of a parameter, an argument or a result, and says whether one of them
    /// changes the calling convention.
    pub(super) fn value_attributes(
        &mut self,
        outline: &Outline,
        attributes: &mut Attributes,
    ) -> Parsed<bool> {
        let mut special_convention = false;
        loop {
            if self.peek() == Some(b'"') {
                self.string_attribute()?;
                continue;
            }
            let mut after = *self;
            match after.word() {
                "" => return Ok(special_convention),
                "noundef" => attributes.noundef = true,
                "inreg" => attributes.in_register = true,
                "zeroext" => attributes.extension = Some(Extension::Zero),
                "signext" => attributes.extension = Some(Extension::Sign),
                "range" => attributes.range = Some(after.range()?.into()),
                "nofpclass" => attributes.nofpclass = after.float_classes()?,
                "align" => attributes.align = after.alignment()?,
                "returned" => attributes.returned = true,
                "nonnull" => attributes.pointer |= PointerFlags::NONNULL,
                "noalias" => attributes.pointer |= PointerFlags::NOALIAS,
                "readonly" => attributes.pointer |= PointerFlags::READONLY,
                "writeonly" => attributes.pointer |= PointerFlags::WRITEONLY,
                "readnone" => {
                    attributes.pointer |= PointerFlags::READONLY | PointerFlags::WRITEONLY
                }
                "writable" => attributes.pointer |= PointerFlags::WRITABLE,
                "dead_on_return" if after.rest().first() == Some(&b'(') => {
                    return unsupported("dead_on_return with a size");
                }
                "dead_on_return" => attributes.pointer |= PointerFlags::DEAD_ON_RETURN,
                word @ ("dereferenceable" | "dereferenceable_or_null") => {
                    let bytes = after.bracketed_count()?.min(u32::MAX as usize) as u32;
                    // Beside plain `dereferenceable`, the pointer is not null.
                    let may_be_null = word != "dereferenceable" && attributes.dereferenceable == 0;
                    attributes.pointer.set(PointerFlags::DEREFERENCEABLE_OR_NULL, may_be_null);
                    attributes.dereferenceable = attributes.dereferenceable.max(bytes);
                }
                word @ ("sret" | "byval") => {
                    special_convention |= word == "byval";
                    attributes.pointer |=
                        if word == "sret" { PointerFlags::SRET } else { PointerFlags::BYVAL };
                    after.expect(b'(')?;
                    let extent = outline.layout.extent(&after.shape(outline)?);
                    after.expect(b')')?;
                    let bytes = extent.stride.min(u32::MAX.into()) as u32;
                    attributes.dereferenceable = attributes.dereferenceable.max(bytes);
                    if attributes.align == 0 {
                        attributes.align = extent.align.min(MAX_ALIGN as u64) as u32;
                    }
                }
                word if MEMORY_OWNERSHIP.contains(&word) => {
                    return unsupported(format!("the attribute {word}"));
                }
                word if HARMLESS.contains(&word) || CONVENTIONS.contains(&word) => {
                    special_convention |= CONVENTIONS.contains(&word);
                    if after.rest().first() == Some(&b'(') {
                        after.skip_group()?;
                    }
                }
                _ => return Ok(special_convention),
            }
            *self = after;
        }
    }

    fn bracketed_count(&mut self) -> Parsed<usize> {
        let bracketed = self.eat(b'(');
        let count = self.count()?;
        if bracketed {
            self.expect(b')')?;
        }
        Ok(count)
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Parsed<u32> {
        let start = self.here();
        match self.bracketed_count()? {
            align if !align.is_power_of_two() => malformed(start, "an alignment is a power of two"),
            align if align > MAX_ALIGN => unsupported(format!("an alignment above {MAX_ALIGN}")),
            align => Ok(align as u32),
        }
    }

    fn range(&mut self) -> Parsed<Range> {
        self.expect(b'(')?;
        let element = self.element()?;
        let start = self.lane(element)?.bits();
        self.expect(b',')?;
        match (start, self.lane(element)?.bits()) {
            (Some(start), Some(end)) if element.is_int() => {
                self.expect(b')').map(|()| Range { start, end })
            }
            _ => malformed(self.offset(), "the ends of a range are integers"),
        }
    }

    fn float_classes(&mut self) -> Parsed<FloatClasses> {
        self.expect(b'(')?;
        let mut classes = FloatClasses::empty();
        let named = |name: &str| FloatClasses::from_name(&name.to_ascii_uppercase());
        while !self.eat(b')') {
            let word = self.peek_word();
            let both = |a: &str, b: &str| {
                Some(named(&(a.to_owned() + word))? | named(&(b.to_owned() + word))?)
            };
            let class = match word {
                "all" => Some(FloatClasses::all()),
                "nan" => both("s", "q"),
                "inf" | "norm" | "sub" | "zero" => both("n", "p"),
                _ => named(word).or_else(|| FloatClasses::from_bits(word.parse().ok()?)),
            };
            let Some(class) = class else { return self.expected("a class of floats") };
            classes |= class;
            self.word();
        }
        Ok(classes)
    }

    fn string_attribute(&mut self) -> Parsed<()> {
        self.string()?;
        let mut ahead = *self;
        if ahead.eat(b'=') {
            ahead.string()?;
            *self = ahead;
        }
        Ok(())
    }

    /// Takes what follows the parameters of a header or the arguments of a call, up to a body, the
    /// call's metadata or the next instruction.
    pub(super) fn function_attributes(&mut self, outline: &Outline) -> Parsed<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        self.collect_function_attributes(Some(outline), &mut attributes)?;
        Ok(attributes)
    }

    /// Groups do not nest, so inside one there is no `outline` to look in.
    fn collect_function_attributes(
        &mut self,
        outline: Option<&Outline>,
        attributes: &mut FunctionAttributes,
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
                    if let Some(mut group) =
                        outline.and_then(|outline| outline.right_side(b'#', name))
                    {
                        let read = group.expect(b'{');
                        read.and_then(|()| group.collect_function_attributes(None, attributes))
                            .or_else(|_| malformed(start, format!("#{name} is malformed")))?;
                    }
                }
                Some(b'"') => {
                    self.string_attribute()?;
                    if self.since(start).contains('=') {
                        let space = if attributes.strings.is_empty() { "" } else { " " };
                        attributes.strings =
                            [&attributes.strings, space, self.since(start)].concat().into();
                    }
                }
                Some(b'[') => return unsupported("an operand bundle"),
                _ if matches!(word, "prefix" | "prologue" | "naked" | "denormal_fpenv") => {
                    return unsupported(format!("the attribute {word}"));
                }
                _ => {
                    self.skip_group()?;
                    self.function_attribute(word, attributes)?;
                }
            }
        }
    }

    /// Notes the attribute whose word was just taken.
    fn function_attribute(
        &mut self,
        word: &str,
        attributes: &mut FunctionAttributes,
    ) -> Parsed<()> {
        match word {
            "memory" => attributes.memory &= self.memory_effects()?,
            "readnone" => attributes.memory = MemoryEffects::empty(),
            "readonly" => attributes.memory &= MemoryEffects::READS,
            "writeonly" => attributes.memory &= MemoryEffects::WRITES,
            "argmemonly" => attributes.memory &= MemoryEffects::ARGUMENTS,
            "inaccessiblememonly" => attributes.memory &= MemoryEffects::INACCESSIBLE,
            "inaccessiblemem_or_argmemonly" => {
                attributes.memory &= MemoryEffects::INACCESSIBLE | MemoryEffects::ARGUMENTS;
            }
            "vscale_range" => {
                self.expect(b'(')?;
                let least = self.count()?;
                let most = if self.eat(b',') { self.count()? } else { least };
                self.expect(b')')?;
                let [least, most] = [least, most].map(|it| it.min(u32::MAX as usize) as u32);
                attributes.vscale_range =
                    Some(least.max(1)..=if most == 0 { u32::MAX } else { most });
            }
            _ => {
                let mut flags = FunctionFlags::all().iter_names();
                attributes
                    .flags
                    .extend(flags.find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|it| it.1));
            }
        }
        Ok(())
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
