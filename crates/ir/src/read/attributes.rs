//! Flags, and the attributes of values.

use super::cursor::Cursor;
use super::opcodes::is_opcode;
use super::{Outline, Parsed, malformed, unsupported};
use crate::{
    Attributes, Captures, Element, Extension, Flags, FloatClasses, Initialized, PointerFlags,
    Position, Range, Treatment, Unmodelled,
};

/// The largest alignment that a buffer can be given.
pub(super) const MAX_ALIGN: usize = 4096;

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
    /// changes where it is passed. Before a result, a word that is not listed is a calling convention.
    pub(super) fn value_attributes(
        &mut self,
        (outline, is_result): (&Outline, bool),
        attributes: &mut Attributes,
        unmodelled: &mut Vec<Unmodelled>,
    ) -> Parsed<bool> {
        let mut special_convention = false;
        loop {
            if self.peek() == Some(b'"') {
                self.quoted_attribute(unmodelled)?;
                continue;
            }
            let word = self.peek_word();
            let is_word = word.starts_with(|it: char| it.is_ascii_lowercase());
            let treatment = match is_word.then(|| Treatment::listed(Position::OnValue, word)) {
                Some(Some(treatment)) => treatment,
                Some(None) if !is_result && is_unknown_attribute(word) => Treatment::Licence,
                _ => return Ok(special_convention),
            };
            self.word();
            special_convention |= treatment == Treatment::Noted || word == "byval";
            match treatment {
                Treatment::Modelled => self.value_attribute(word, outline, attributes)?,
                _ => self.other_attribute(word, treatment, unmodelled)?,
            }
        }
    }

    /// Reads the modelled attribute whose word was just taken.
    fn value_attribute(
        &mut self,
        word: &str,
        outline: &Outline,
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        match word {
            "noundef" => attributes.noundef = true,
            "inreg" => attributes.in_register = true,
            "zeroext" => attributes.extension = Some(Extension::Zero),
            "signext" => attributes.extension = Some(Extension::Sign),
            "range" => attributes.range = Some(self.range()?.into()),
            "nofpclass" => attributes.nofpclass = self.float_classes()?,
            "align" => attributes.align = self.alignment()?,
            "returned" => attributes.returned = true,
            "nocapture" => attributes.captures = Captures::empty(),
            "captures" => attributes.captures = self.captures()?,
            "initializes" => attributes.initializes = Some(self.initialized()?.into()),
            "readnone" => attributes.pointer |= PointerFlags::READONLY | PointerFlags::WRITEONLY,
            "dead_on_return" if self.rest().first() == Some(&b'(') => {
                return unsupported("dead_on_return with a size");
            }
            "dereferenceable" | "dereferenceable_or_null" => {
                let bytes = self.bracketed_count()?.min(u32::MAX as usize) as u32;
                // Beside plain `dereferenceable`, the pointer is not null.
                let may_be_null = word != "dereferenceable" && attributes.dereferenceable == 0;
                attributes.pointer.set(PointerFlags::DEREFERENCEABLE_OR_NULL, may_be_null);
                attributes.dereferenceable = attributes.dereferenceable.max(bytes);
            }
            "sret" | "byval" => {
                attributes.pointer |=
                    if word == "sret" { PointerFlags::SRET } else { PointerFlags::BYVAL };
                self.expect(b'(')?;
                let extent = outline.layout.extent(&self.shape(outline)?);
                self.expect(b')')?;
                let bytes = extent.stride.min(u32::MAX.into()) as u32;
                attributes.dereferenceable = attributes.dereferenceable.max(bytes);
                if attributes.align == 0 {
                    attributes.align = extent.align.min(MAX_ALIGN as u64) as u32;
                }
            }
            _ => {
                match PointerFlags::all().iter_names().find(|it| it.0.eq_ignore_ascii_case(word)) {
                    Some((_, flag)) => attributes.pointer |= flag,
                    None => return unsupported(format!("the attribute {word}")),
                }
            }
        }
        Ok(())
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

    /// Reads `(address, ret: address, provenance)`. Without `ret:`, the result may hold what is kept.
    fn captures(&mut self) -> Parsed<Captures> {
        self.expect(b'(')?;
        let (mut kept, mut returned) = (Captures::empty(), None);
        while !self.eat(b')') {
            if self.eat_word("ret") {
                self.expect(b':')?;
                returned = Some(Captures::empty());
            }
            *returned.as_mut().unwrap_or(&mut kept) |= match self.peek_word() {
                "none" => Captures::empty(),
                "address_is_null" => Captures::ADDRESS_IS_NULL,
                "address" => Captures::ADDRESS,
                "read_provenance" => Captures::READ_PROVENANCE,
                "provenance" => Captures::PROVENANCE,
                _ => return self.expected("what of a pointer is captured"),
            };
            self.word();
            self.eat(b',');
        }
        Ok(kept | Captures::from_bits_retain(returned.unwrap_or(kept).bits() << 4))
    }

    /// Reads `((0, 4), (8, 12))`.
    fn initialized(&mut self) -> Parsed<Initialized> {
        self.expect(b'(')?;
        let mut ranges = Vec::new();
        while ranges.is_empty() || self.eat(b',') {
            let mut end = |before: u8| {
                self.expect(before)?;
                Parsed::Ok(self.lane(Element::Int(64))?.bits().unwrap_or(0) as i64)
            };
            ranges.push(end(b'(')?..end(b',')?);
            self.expect(b')')?;
        }
        self.expect(b')').map(|()| Initialized(ranges))
    }
}

/// Whether a word that is not listed is a later release's attribute, and no part of the value.
fn is_unknown_attribute(word: &str) -> bool {
    const CONSTANTS: &str = "asm blockaddress dso_local_equivalent false no_cfi none null poison ptrauth \
        splat true undef zeroinitializer";
    word.len() > 1
        && word.bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
        && !CONSTANTS.split(' ').any(|it| it == word)
        && !is_opcode(word)
}
