//! The features, types and rates that one batch of functions draws from.

use laneproof_ir::{BinaryOp, Element, Op, TargetIntrinsic, Type};

use crate::dice::Dice;
use crate::exotic::is_odd;
use crate::ops::Ops;
use crate::profile::Rates;

use crate::{Aim, MaskFamily, Profile};

/// Lists to draw from. An entry that is to be drawn more often is listed more often.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub(crate) profile: Profile,
    /// Whose limits on types and forms apply: wider ones, if the aim asks for foreign operations.
    pub(crate) limits: Profile,
    pub(crate) aim: Aim,
    pub(crate) ops: Ops,
    pub(crate) rates: Rates,
    /// The types around which functions are built, the smallest first. Never empty.
    pub(crate) types: Vec<Type>,
    pub(crate) families: Vec<MaskFamily>,
    /// The operations that are defined for all operands.
    pub(crate) binaries: Vec<BinaryOp>,
    pub(crate) intrinsics: Vec<&'static TargetIntrinsic>,
    /// The bits in the widest register that the features tell of.
    register: usize,
}

impl Style {
    /// Everything that the profile and the aim allow.
    pub(crate) fn new(profile: Profile, aim: &Aim) -> Self {
        let unread = aim.llvm_version.map_or(Ops::NONE, Ops::later_than);
        let usual = profile.ops().without(if aim.explicit_lengths { Ops::NONE } else { Ops::VP });
        let ops = aim.op_set().unwrap_or(usual);
        let ops = ops.without(if aim.general { unread } else { Ops::GENERAL });
        let families = match &aim.families[..] {
            [] => repeated(MaskFamily::ALL.iter().map(|&family| (family, family.weight()))),
            aimed => aimed.to_vec(),
        };
        let binaries = BINARIES.iter().copied().filter(|&(op, _)| ops.has(&Op::Binary(op)));
        let has_feature = |row: &&TargetIntrinsic| aim.features.iter().any(|it| it == row.feature);
        let intrinsics: Vec<_> = TargetIntrinsic::ALL.iter().filter(has_feature).collect();
        let widest = intrinsics.iter().map(|row| row.result.bits()).max();
        let mut style = Self {
            profile,
            limits: if ops.without(profile.ops()) == Ops::NONE || profile == Profile::Lanewise {
                profile
            } else {
                Profile::Backend
            },
            aim: aim.clone(),
            ops,
            rates: profile.rates(),

            types: Vec::new(),
            families,
            binaries: repeated(binaries),
            register: widest.or(aim.register_bits).unwrap_or(256),
            intrinsics,
        };
        if aim.op_set().is_some_and(|ops| ops.meets(Ops::STORE)) {
            style.rates.memory = 60;
        }
        if !aim.general || aim.least_vscale.is_none() || !aim.families.is_empty() {
            style.rates.scalable = 0;
        }
        style.draw_types(&mut Dice::seeded(0), 512);

        style
    }

    /// Leaves out much and so does the rest more often. Features that crowd each
    /// other out of one function then all get their turn.
    pub(crate) fn vary(&mut self, dice: &mut Dice) {
        // A short campaign is one batch, and must still try all that it was asked for.
        if self.aim.families.is_empty() {
            self.families = thinned(dice, &self.families);
        }
        if self.aim.ops.is_empty() {
            self.binaries = thinned(dice, &self.binaries);
        }
        if self.rates.scalable > 0 {
            self.rates.scalable = (self.rates.scalable * dice.pick(&[0, 0, 1, 3])).min(100);
        }
        let count = dice.pick(&[4, 8, 16]);
        self.draw_types(dice, count);

        let usual = self.profile.rates();
        let mut scaled = |rate: u8| (rate * dice.pick(&[0, 1, 2, 2, 4]) / 2).min(70);
        self.rates.holes = scaled(usual.holes);
        self.rates.flags = scaled(usual.flags);
        self.rates.constants = scaled(usual.constants).max(4);
        self.rates.reuse = scaled(usual.reuse);
        // These compilers fold each vector operation by code of its own, which only constants reach.
        if matches!(self.profile, Profile::Runtime | Profile::Source) && dice.chance(20) {
            self.rates.constants = 70;
        }
        if self.profile.is_broad() {
            self.rates.recipes = usual.recipes * dice.pick(&[1, 2, 2, 3]) / 2;
        }
    }

    fn draw_types(&mut self, dice: &mut Dice, count: usize) {
        let draw = |_| {
            let ty = self.draw_type(dice);
            if !dice.chance(self.rates.scalable) || self.aim.types.contains(&ty) {
                return ty;
            }
            let bits = dice.pick(&[128, 128, 128, 64, 256, 512, 32]);
            let scalable = Type::scalable(ty.element(), bits / ty.lane_bits().max(8) as usize);
            if self.takes(scalable) { scalable } else { ty }
        };
        let mut types: Vec<Type> = (0..count).map(draw).collect();
        let unusual =
            |ty: &Type| !ty.is_vector() || ty.lanes() == 1 || !ty.lane_bits().is_multiple_of(8);
        types.sort_unstable_by_key(|ty| (unusual(ty), ty.is_scalable(), ty.bits(), *ty));
        self.types = types;
    }

    fn draw_type(&self, dice: &mut Dice) -> Type {
        match dice.find(self.aim.types.iter().copied()) {
            Some(aimed) if aimed.is_vector() => aimed,
            Some(aimed) => self.shape(dice, aimed.element()),
            None => loop {
                let element = self.home_element(dice);
                let ty = self.shape(dice, element);
                if self.takes(ty) {
                    break ty;
                }
            },
        }
    }

    /// Draws an element that the aimed operations work on: floats as often as they are about floats.
    fn home_element(&self, dice: &mut Dice) -> Element {
        let count = |kind: Ops| self.aim.ops.iter().filter(|row| row.1.meets(kind)).count();
        let (floats, integers) = (count(Ops::FLOAT), count(Ops::INTEGER));
        let wants_float = (floats + integers > 0).then(|| dice.below(floats + integers) < floats);
        let mut elements = (0..64).map(|_| self.limits.element(dice));
        let fits = |it: &Element| wants_float.is_none_or(|float| it.is_float() == float);
        elements.find(fits).unwrap_or(Element::Float)
    }

    /// Draws a scalar or a vector of `element`.
    pub(crate) fn shape(&self, dice: &mut Dice, element: Element) -> Type {
        self.limits.shape(dice, element, self.register)
    }

    /// Draws the type of a lane.
    pub(crate) fn element(&self, dice: &mut Dice) -> Element {
        match dice.find(self.aim.types.iter()) {
            Some(aimed) => aimed.element(),
            None => self.limits.element(dice),
        }
    }

    /// Whether instructions may work on `ty`.
    #[inline]
    pub(crate) fn takes(&self, ty: Type) -> bool {
        let exists = (1..=128).contains(&ty.lane_bits()) && ty.lanes() <= Type::MAX_LANES;
        match &self.aim.types[..] {
            _ if !self.aim.odd_widths && is_odd(ty.element()) => false,
            _ if ty.is_scalable() && self.aim.least_vscale.is_none() => false,
            // Before 17 the back ends have next to no support for bfloat.
            [] if ty.element() == Element::BFloat && !self.aim.reads(17) => false,
            [] => exists && self.limits.takes(ty),
            aimed if aimed.contains(&ty) => true,
            _ => {
                exists && self.aim.names(ty) && (self.limits.takes(ty) || self.types.contains(&ty))
            }
        }
    }
}

const BINARIES: &[(BinaryOp, u8)] = {
    use BinaryOp::*;
    &[
        (Add, 4),
        (And, 5),
        (Or, 4),
        (Xor, 4),
        (Sub, 3),
        (Mul, 3),
        (UMin, 1),
        (UMax, 1),
        (SMin, 1),
        (SMax, 1),
        (UAddSat, 1),
        (SAddSat, 1),
        (USubSat, 1),
        (SSubSat, 1),
    ]
};

pub(crate) fn repeated<T: Clone>(weighted: impl Iterator<Item = (T, u8)>) -> Vec<T> {
    weighted.flat_map(|(entry, weight)| std::iter::repeat_n(entry, weight.into())).collect()
}

/// Some of the distinct entries of `list`, as often as it has them, and all if that leaves none.
fn thinned<T: Copy + Eq>(dice: &mut Dice, list: &[T]) -> Vec<T> {
    let kept = dice.pick(&[100, 60, 35]);
    let some: Vec<T> =
        list.chunk_by(T::eq).filter(|_| dice.chance(kept)).flatten().copied().collect();
    if some.is_empty() { list.to_vec() } else { some }
}
