//! Constants and shuffle masks.

use super::cursor::Cursor;
use super::opcodes::is_opcode;
use super::{Outline, Parsed, malformed, unsupported};
use crate::{Constant, Element, Lane, Mask, Pick, Type, float};

impl Cursor<'_> {
    /// A constant of a scalar or vector type.
    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Constant> {
        if !ty.is_vector() {
            return self.lane(ty.element()).map(Constant::splat);
        }
        if self.peek() == Some(b'<') && !ty.is_scalable() {
            return self.lanes(ty, |cursor| cursor.typed_lane(ty.element())).map(Constant::from);
        }
        if ty.is_scalable() && self.eat_word("insertelement") {
            return self.with_first_lane(ty).or_else(|_| unsupported("a constant expression"));
        }
        self.whole_vector(ty).map(Constant::splat)
    }

    /// What follows `insertelement` in a scalable splat with another first lane, as a reduction starts.
    fn with_first_lane(&mut self, ty: Type) -> Parsed<Constant> {
        self.expect(b'(')?;
        self.ty(&Outline::default())?;
        let others = self.whole_vector(ty)?;
        self.expect(b',')?;
        let first = self.typed_lane(ty.element())?;
        self.expect(b',')?;
        self.element()?;
        self.expect_word("0")?;
        self.expect(b')').map(|()| [first, others].into_iter().collect())
    }

    /// A vector constant that names one content for all lanes.
    fn whole_vector(&mut self, ty: Type) -> Parsed<Lane> {
        match self.peek_word() {
            "splat" => {
                self.word();
                self.expect(b'(')?;
                let lane = self.typed_lane(ty.element())?;
                self.expect(b')').map(|()| lane)
            }
            "poison" | "undef" | "zeroinitializer" => self.lane(ty.element()),
            word if is_opcode(word) => {
                self.old_splat(ty).or_else(|_| unsupported("a constant expression"))
            }
            _ => self.expected(&format!("a value of type {ty}")),
        }
    }

    /// A scalable splat as releases before `splat (...)` spell it: a shuffle of an insertion.
    fn old_splat(&mut self, ty: Type) -> Parsed<Lane> {
        let outline = &Outline::default();
        for opcode in ["shufflevector", "insertelement"] {
            self.expect_word(opcode)?;
            self.expect(b'(')?;
            self.ty(outline)?;
        }
        self.word();
        self.expect(b',')?;
        let lane = self.typed_lane(ty.element())?;
        // The index, the other vector and the mask.
        for (wanted, end) in
            [(Some("0"), Some(b')')), (None, None), (Some("zeroinitializer"), Some(b')'))]
        {
            self.expect(b',')?;
            self.ty(outline)?;
            self.expect_word(wanted.unwrap_or({ *self }.peek_word()))?;
            end.map_or(Ok(()), |it| self.expect(it))?;
        }
        Ok(lane)
    }

    /// The mask operand of a shuffle, of type `ty`.
    pub(super) fn mask(&mut self, ty: Type, source_lanes: usize) -> Parsed<Mask> {
        let start = self.here();
        if !ty.is_vector() || ty.element() != Element::Int(32) {
            return malformed(start, format!("a mask is a vector of i32, not {ty}"));
        }
        let pick = |offset, lane: Lane| match lane.bits() {
            Some(index) if index >= 2 * source_lanes as u128 => {
                let (index, last) = (index as i32, 2 * source_lanes - 1);
                malformed(offset, format!("mask index {index} is out of range: the last is {last}"))
            }
            index => Ok(Pick::from(index.map(|index| index as usize))),
        };
        let picks = match self.peek() {
            Some(b'<') => self.lanes(ty, |cursor| match cursor.plain_index(2 * source_lanes) {
                Some(index) => Ok(Pick::lane(index)),
                None => pick(cursor.here(), cursor.typed_lane(ty.element())?),
            })?,
            Some(b'%') => return malformed(start, "a mask must be a constant"),
            _ => vec![pick(start, self.whole_vector(ty)?)?; ty.lanes()],
        };
        Mask::new(source_lanes, picks).or_else(|error| malformed(start, error.to_string()))
    }

    /// Takes `i32 7` as LLVM prints it. Masks are most of the bytes of a typical file, and this
    /// reads them several times faster than the general path.
    #[inline]
    fn plain_index(&mut self, limit: usize) -> Option<usize> {
        self.peek();
        let digit = |byte: &u8| usize::from(byte - b'0');
        let (length, index) = match self.rest().strip_prefix(b"i32 ")? {
            [ones @ b'0'..=b'9', b',' | b'>', ..] => (5, digit(ones)),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b',' | b'>', ..] => {
                (6, 10 * digit(tens) + digit(ones))
            }
            _ => return None,
        };
        (index < limit).then(|| {
            self.advance(length);
            index
        })
    }

    /// `<lane, lane, ...>`, with as many lanes as `ty` has.
    #[inline]
    fn lanes<T>(
        &mut self,
        ty: Type,
        mut lane: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let start = self.here();
        self.expect(b'<')?;
        let mut lanes = Vec::with_capacity(ty.lanes());
        loop {
            lanes.push(lane(self)?);
            let more = self.eat(b',');
            if !more {
                self.expect(b'>')?;
            }
            match (more, lanes.len() == ty.lanes()) {
                (true, false) => {}
                (false, true) => return Ok(lanes),
                _ => {
                    return malformed(start, format!("a {ty} constant needs {} lanes", ty.lanes()));
                }
            }
        }
    }

    pub(super) fn typed_lane(&mut self, element: Element) -> Parsed<Lane> {
        let start = self.here();
        match self.element()? {
            found if found == element => self.lane(element),
            found => malformed(start, format!("expected a lane of {element}, found {found}")),
        }
    }

    pub(super) fn lane(&mut self, element: Element) -> Parsed<Lane> {
        let word = self.peek_word();
        let lane = match word {
            "poison" => Some(Lane::Poison),
            "undef" => Some(Lane::Undef),
            "zeroinitializer" => Some(Lane::Bits(0)),
            "true" | "false" if element == Element::Int(1) => {
                Some(Lane::Bits((word == "true").into()))
            }
            "null" if element == Element::Pointer => Some(Lane::Bits(0)),
            _ if element == Element::Pointer => {
                return unsupported("a constant address of this kind");
            }
            _ if element.is_int() => {
                integer(word).map(|bits| Lane::Bits(bits & element.all_ones()))
            }
            _ => float_bits(word, element).map(Lane::Bits),
        };
        match lane {
            Some(lane) => {
                self.advance(word.len());
                Ok(lane)
            }
            None if is_opcode(word) => unsupported("a constant expression"),
            None => self.expected(&format!("a value of type {element}")),
        }
    }
}

/// An integer modulo 2^128: LLVM truncates one that is too large for its type.
fn integer(word: &str) -> Option<u128> {
    if let Some(digits) = word.strip_prefix("s0x") {
        // Its highest set bit is the sign.
        let bits = u128::from_str_radix(digits, 16).ok()?;
        let spare = bits.leading_zeros().min(127);
        return Some(((bits << spare) as i128 >> spare) as u128);
    }
    let (digits, radix) = match word.strip_prefix("u0x") {
        Some(digits) => (digits, 16),
        None => (word.strip_prefix('-').unwrap_or(word), 10),
    };
    let mut value = (!digits.is_empty()).then_some(0_u128)?;
    for digit in digits.chars() {
        value = value.wrapping_mul(radix.into()).wrapping_add(digit.to_digit(radix)?.into());
    }
    Some(if word.starts_with('-') { value.wrapping_neg() } else { value })
}

fn float_bits(word: &str, element: Element) -> Option<u128> {
    let own_bits = match element {
        Element::Half => word.strip_prefix("0xH"),
        Element::BFloat => word.strip_prefix("0xR"),
        _ => None,
    };
    if let Some(digits) = own_bits {
        return u16::from_str_radix(digits, 16).ok().map(u128::from);
    }
    let double = match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => word.parse::<f64>().ok().filter(|_| word.contains('.'))?.to_bits(),
    };
    float::narrow(double, element)
}
