//! Flags, and the attributes of values and functions.

use super::conduct::Conduct;
use super::cursor::Cursor;
use super::instructions::is_opcode;
use super::{Outline, Parsed, malformed, unsupported};
use crate::{Attributes, Extension, Flags, FloatClasses, Function, Range};

/// The largest alignment that a buffer can be given.
pub(super) const MAX_ALIGN: usize = 4096;

/// Attributes that change no lane of a function whose pointers are separate, valid buffers.
const HARMLESS: &[&str] = &[
    "returned",
    "immarg",
    "noext",
    "noalias",
    "nocapture",
    "captures",
    "nofree",
    "nonnull",
    "readonly",
    "readnone",
    "writeonly",
    "writable",
    "initializes",
    "dead_on_unwind",
    "dereferenceable_or_null",
    "allocalign",
    "allocptr",
    "elementtype",
];

/// Attributes that change only where an argument is passed.
const CONVENTIONS: &[&str] =
    &["inreg", "sret", "nest", "swiftself", "swiftasync", "swifterror", "alignstack"];

/// Attributes that change whose memory a pointer names, or what is left in it.
const MEMORY_OWNERSHIP: &[&str] = &["byval", "byref", "inalloca", "preallocated", "dead_on_return"];

/// Function attributes that let an optimiser drop, merge or reorder calls, or what follows one.
const CALL_FREEDOMS: &[&str] =
    &["readnone", "readonly", "memory", "noreturn", "speculatable", "willreturn", "mustprogress"];

/// What the attributes after a parameter list say.
#[derive(Default)]
pub(super) struct FunctionAttributes {
    /// Calls of it need not happen as written.
    pub(super) frees_calls: bool,
    pub(super) conduct: Conduct,
    /// The quoted attributes, as written.
    pub(super) strings: String,
}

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
        attributes: &mut Attributes,
        conduct: &mut Conduct,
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
                "zeroext" => attributes.extension = Some(Extension::Zero),
                "signext" => attributes.extension = Some(Extension::Sign),
                "range" => attributes.range = Some(after.range()?.into()),
                "nofpclass" => attributes.nofpclass = after.float_classes()?,
                "align" => attributes.align = after.alignment()?,
                "dereferenceable" => {
                    let bytes = after.bracketed_count()?;
                    attributes.dereferenceable = bytes.min(Function::MAX_BUFFER_BYTES) as u32;
                }
                word if MEMORY_OWNERSHIP.contains(&word) => {
                    return unsupported(format!("the attribute {word}"));
                }
                word if HARMLESS.contains(&word) || CONVENTIONS.contains(&word) => {
                    conduct.note(word, "");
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
                        attributes.strings.extend([space, self.since(start)]);
                    }
                }
                Some(b'[') => return unsupported("an operand bundle"),
                _ if matches!(word, "prefix" | "prologue" | "naked") => {
                    return unsupported(format!("the attribute {word}"));
                }
                _ => {
                    attributes.frees_calls |= CALL_FREEDOMS.contains(&word);
                    self.skip_group()?;
                    if word == "memory" {
                        self.skip_group()?;
                    }
                    attributes.conduct.note(word, self.since(start));
                }
            }
        }
    }
}
