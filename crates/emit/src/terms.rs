//! Expressions of one type, in any language.
//!
//! Each is safe as an operand of any other. An integer lies in the next unsigned type that is wide
//! enough, its room, with zeros above it. The same words serve for a lane and for a whole GNU
//! vector, whose conditions are masks.

use laneproof_ir::{Element, Type};

use crate::syntax::{Syntax, bare};

/// Writes expressions of a scalar type, or of a GNU vector.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) syntax: &'static Syntax,
    pub(crate) ty: Type,
}

impl Terms {
    pub(crate) fn is_vector(self) -> bool {
        self.ty.is_vector()
    }

    pub(crate) fn bits(self) -> u32 {
        self.ty.lane_bits()
    }

    pub(crate) fn room(self) -> u32 {
        self.bits().next_power_of_two().max(8)
    }

    pub(crate) fn fills_room(self) -> bool {
        self.bits() == self.room()
    }

    /// The same shape with other lanes.
    pub(crate) fn of(self, element: Element) -> Self {
        Self { ty: self.ty.with_element(element), ..self }
    }

    /// The integers that fill its room.
    pub(crate) fn integer(self) -> Self {
        self.of(Element::Int(self.room() as u8))
    }

    fn named(self, letter: char) -> String {
        match self.is_vector() {
            true => format!("{letter}{}x{}", self.room(), self.ty.lanes()),
            false => format!("{letter}{}", self.room()),
        }
    }

    pub(crate) fn name(self) -> String {
        match self.ty.element() {
            Element::Pointer => "ptr".into(),
            element => self.named(if element.is_float() { 'f' } else { 'u' }),
        }
    }

    pub(crate) fn signed_name(self) -> String {
        self.named('i')
    }

    /// A cast, which keeps the bits of a vector and the value of a scalar.
    pub(crate) fn cast(self, value: &str, name: &str) -> String {
        (self.syntax.cast)(value, name)
    }

    /// A conversion of each lane's value.
    pub(crate) fn convert(self, value: &str, name: &str) -> String {
        match self.is_vector() {
            true => format!("__builtin_convertvector({}, {name})", bare(value)),
            false => self.cast(value, name),
        }
    }

    /// These bits in every lane, as far as they fit.
    pub(crate) fn literal(self, bits: u128) -> String {
        if self.is_vector() {
            let lane = Self { ty: self.ty.lane_type(), ..self }.literal(bits);
            return format!("({}){{{}}}", self.name(), vec![lane; self.ty.lanes()].join(", "));
        } else if self.ty.holds_pointers() {
            return self.cast(&self.cast(&format!("0x{bits:x}"), "usize"), "ptr");
        }
        let bits = bits & self.ty.element().all_ones();
        if self.ty.element().is_float() {
            return self.float_literal(bits);
        }
        (self.syntax.integer)(bits, self.room())
    }

    fn float_literal(self, bits: u128) -> String {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits as u64));
        let (is_finite, digits) = match self.bits() {
            32 => (single.is_finite(), format!("{single:?}")),
            _ => (double.is_finite(), format!("{double:?}")),
        };
        if !is_finite {
            return self.with_bits(&self.integer().literal(bits));
        }
        let number = (self.syntax.float)(&digits, self.bits());
        if number.starts_with('-') { format!("({number})") } else { number }
    }

    /// The value that an integer of its room's width is the bits of.
    pub(crate) fn with_bits(self, bits: &str) -> String {
        match () {
            () if !self.ty.element().is_float() => bits.into(),
            () if self.is_vector() => self.cast(bits, &self.name()),
            () => (self.syntax.from_bits)(&self.name(), bits),
        }
    }

    pub(crate) fn bits_of(self, value: &str) -> String {
        match () {
            () if !self.ty.element().is_float() => value.into(),
            () if self.is_vector() => self.cast(value, &self.integer().name()),
            () => (self.syntax.to_bits)(&self.name(), value),
        }
    }

    /// An operator on the whole room, which wraps around.
    pub(crate) fn apply(self, left: &str, operator: &str, right: &str) -> String {
        match self.ty.element().is_int() && !self.is_vector() {
            true => (self.syntax.operator)(left, operator, right, self.room()),
            false => test(left, operator, right),
        }
    }

    /// The same with a constant.
    pub(crate) fn apply_to(self, left: &str, operator: &str, right: u128) -> String {
        match operator {
            "<<" | ">>" if right == 0 => left.into(),
            "<<" | ">>" => self.apply(left, operator, &right.to_string()),
            _ => self.apply(left, operator, &self.integer().literal(right)),
        }
    }

    /// Clears the room above the integer.
    pub(crate) fn wrapped(self, value: &str) -> String {
        match self.fills_room() {
            true => value.into(),
            false => self.apply_to(value, "&", self.ty.element().all_ones()),
        }
    }

    /// The integer with its sign, in the signed type of its room.
    pub(crate) fn signed(self, value: &str) -> String {
        let spare = self.room() - self.bits();
        let top = self.cast(&self.apply_to(value, "<<", spare.into()), &self.signed_name());
        if spare == 0 { top } else { format!("({top} >> {spare})") }
    }

    /// The inverse of [`Self::signed`].
    pub(crate) fn unsigned(self, value: &str) -> String {
        self.wrapped(&self.cast(value, &self.name()))
    }

    pub(crate) fn not(self, condition: &str) -> String {
        format!("({}{condition})", if self.is_vector() { '~' } else { '!' })
    }

    /// One of two values. A scalar's other one is not evaluated.
    pub(crate) fn choose(self, condition: &str, if_true: &str, if_false: &str) -> String {
        if self.is_vector() {
            let mask = self.cast(condition, &self.integer().name());
            let [if_true, if_false] = [if_true, if_false].map(|it| self.bits_of(it));
            return self.with_bits(&format!("(({mask} & {if_true}) | (~{mask} & {if_false}))"));
        }
        (self.syntax.choice)(condition, if_true, if_false)
    }

    /// One where a condition holds, and else zero.
    pub(crate) fn one_if(self, condition: &str) -> String {
        let converted = self.convert(condition, &self.name());
        if self.is_vector() { format!("({converted} & 1)") } else { converted }
    }
}

/// A comparison, or the conjunction or disjunction of two conditions.
pub(crate) fn test(left: &str, operator: &str, right: &str) -> String {
    format!("({left} {operator} {right})")
}
