//! Chooses the types that an operation may come from.

use laneproof_ir::{Element, Type};

use super::Builder;
use crate::Profile;
use crate::class::Class;
use crate::recipes::integers_like;

impl Builder<'_, '_> {
    /// A type that `fits` and is allowed: one that `suggest` gives, or else an aimed one.
    pub(crate) fn choose_type(
        &mut self,
        suggest: impl Fn(&mut Self) -> Type,
        fits: impl Fn(Type) -> bool,
    ) -> Option<Type> {
        let style = self.style;
        let suggested = (0..3).map(|_| suggest(self)).find(|&ty| style.takes(ty) && fits(ty));
        suggested.or_else(|| self.dice.find(style.aim.types.iter().copied().filter(|&ty| fits(ty))))
    }

    /// The element of the home type, or another.
    fn element(&mut self) -> Element {
        if self.dice.chance(60) { self.style.element(self.dice) } else { self.home.element() }
    }

    /// A type with as many lanes as `ty`, of an element that `fits`.
    pub(crate) fn same_shape(&mut self, ty: Type, fits: impl Fn(Element) -> bool) -> Option<Type> {
        let suggest = |builder: &mut Self| {
            let filling = Element::Int((builder.home.bits() / ty.lanes()).clamp(1, 128) as u8);
            let usual = filling.bits().is_power_of_two() && builder.dice.chance(25);
            ty.with_element(if usual { filling } else { builder.element() })
        };
        self.choose_type(suggest, |it| it == ty.with_element(it.element()) && fits(it.element()))
    }

    /// The integer type `ty` with wider lanes, mostly twice as wide.
    pub(crate) fn wider(&mut self, ty: Type) -> Option<Type> {
        let bits = ty.lane_bits();
        let suggest = |builder: &mut Self| match builder.dice.below(8) {
            0..=4 if bits > 1 => ty.with_element(Element::Int((bits * 2).min(128) as u8)),
            5 if (2..=16).contains(&bits) => ty.with_element(Element::Int(bits as u8 * 4)),
            _ => ty.with_element(builder.element()),
        };
        self.choose_type(suggest, |it| is_resized(it, ty) && it.lane_bits() > bits)
    }

    /// The integer type `ty` with narrower lanes, mostly half as wide.
    pub(crate) fn narrower(&mut self, ty: Type) -> Option<Type> {
        let bits = ty.lane_bits();
        let suggest = |builder: &mut Self| match builder.dice.below(8) {
            0..=4 if bits > 8 => ty.with_element(Element::Int(bits as u8 / 2)),
            5 if bits >= 32 => ty.with_element(Element::Int(bits as u8 / 4)),
            _ => ty.with_element(builder.element()),
        };
        self.choose_type(suggest, |it| is_resized(it, ty) && it.lane_bits() < bits)
    }

    /// A vector of `element`, about as large as the home type.
    pub(crate) fn vector_of(&mut self, element: Element) -> Option<Type> {
        let suggest = |builder: &mut Self| match builder.dice.below(4) {
            0 | 1 if builder.home.is_vector() => builder.home.with_element(element),
            2 if element.bits() >= 8 => {
                Type::vector(element, (builder.home.bits() / element.bits() as usize).max(2))
            }
            _ => builder.style.shape(builder.dice, element),
        };
        self.choose_type(suggest, |it| it.is_vector() && it.element() == element)
    }

    /// Another type of the same size.
    pub(crate) fn same_size(&mut self, ty: Type) -> Option<Type> {
        let bits = ty.bits();
        let suggest = |builder: &mut Self| {
            let element = match builder.dice.below(12) {
                0..=2 if ty.lane_bits() <= 32 => Element::Int(ty.lane_bits() as u8 * 2),
                3..=4 if ty.lane_bits() > 8 => Element::Int(ty.lane_bits() as u8 / 2),
                11 if bits <= 128 => return Type::int(bits as u8),
                _ => builder.element(),
            };
            match bits / element.bits() as usize {
                lanes if ty.is_scalable() => Type::scalable(element, lanes),
                1 if !builder.dice.chance(15) => Type::scalar(element),
                lanes => Type::vector(element, lanes),
            }
        };
        self.choose_type(suggest, |it| {
            it != ty && it.bits() == bits && it.is_scalable() == ty.is_scalable()
        })
    }

    /// The type of the operands of a shuffle that gives `ty`.
    pub(crate) fn shuffle_source(&mut self, ty: Type) -> Type {
        let lanes = ty.lanes();
        let suggest = |builder: &mut Self| {
            ty.with_lanes(match builder.dice.below(32) {
                0..=19 => lanes,
                20..=23 => lanes * 2,
                24..=27 => lanes.div_ceil(2),
                28 => lanes * 4,
                29 => lanes.div_ceil(4),
                30 => builder.home.lanes(),
                _ => builder.dice.between(1, 9),
            })
        };
        let fits = |it: Type| it == ty.with_lanes(it.lanes());
        self.choose_type(suggest, fits).unwrap_or(ty)
    }

    /// The types of what is made from the home type: itself, a lane, conditions, and integers.
    pub(crate) fn results_around(home: Type) -> [Type; 6] {
        let with = |bits| home.with_element(Element::Int(bits));
        [home, home.lane_type(), with(1), with(32), with(64), Type::int(32)]
    }

    /// The type of a whole function's result: the home type, or its conditions, lane or sign bits.
    pub(crate) fn result_type(&mut self) -> Type {
        let home = self.home;
        let conditions = home.with_element(Element::Int(1));
        if !self.style.aim.ops.is_empty() && !self.menu.recipes.is_empty() {
            // Some operations never make the home type: comparisons, reductions and conversions.
            let recipe = self.dice.weighted(&self.menu.recipes);
            if recipe.makes(Class::of(home)) && !self.dice.chance(25) {
                return home;
            }
            let types = Self::results_around(home).into_iter();
            return self.dice.find(types.filter(|&ty| recipe.makes(Class::of(ty)))).unwrap_or(home);
        }
        let word = Type::int(32);
        match self.dice.below(32) {
            // What a vector library says of a mask is mostly a word: its bits, or a count.
            17..=19 if self.style.profile == Profile::Runtime && self.style.takes(word) => word,
            20..=24 if self.style.aim.general && home.element().is_float() => {
                integers_like(self, home).unwrap_or(home)
            }
            25..=28 => home.lane_type(),
            29..=30 if self.style.takes(conditions) || self.style.aim.names(home) => conditions,
            31 if self.style.profile.is_broad() && home.is_vector() && home.lanes() <= 64 => {
                Type::int(self.dice.pick(&[home.lanes() as u8, 1]))
            }
            _ => home,
        }
    }
}

fn is_resized(ty: Type, original: Type) -> bool {
    ty.element().is_int() && ty == original.with_element(ty.element())
}
