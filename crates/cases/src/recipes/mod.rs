//! The ways to make a value: single instructions, and the idioms that compilers match.
//!
//! To add one, write a function from the wanted type to a value, and give it a row in [`RECIPES`].

mod arithmetic;
mod chains;
mod conditions;
mod funnel;
mod lanewise;
mod movement;
mod redundant;

use laneproof_ir::{Element, Type, Value};

use crate::Profile;
use crate::build::Builder;

/// A way to make a value of a wanted type.
#[derive(Debug)]
pub(crate) struct Recipe {
    pub(crate) build: fn(&mut Builder, Type) -> Option<Value>,
    /// A bit for each [`Class`] that it can make, and [`PLAIN`].
    kind: u8,
    /// How often it is drawn, for each profile.
    weights: [u8; Profile::ALL.len()],
}

impl Recipe {
    pub(crate) fn weight(&self, profile: Profile) -> u8 {
        self.weights[profile as usize]
    }

    pub(crate) fn makes(&self, class: usize) -> bool {
        self.kind >> class & 1 == 1
    }

    /// Whether it is a single instruction, not an idiom.
    pub(crate) fn is_plain(&self) -> bool {
        self.kind & PLAIN != 0
    }
}

/// The classes of types: integers, floats and conditions, each as vector and as scalar.
pub(crate) struct Class;

impl Class {
    pub(crate) const COUNT: usize = 6;

    #[inline]
    pub(crate) fn of(ty: Type) -> usize {
        let kind = match ty.element() {
            Element::Int(1) => 4,
            Element::Int(_) => 0,
            _ => 2,
        };
        kind + usize::from(!ty.is_vector())
    }
}

const INT_VECTOR: u8 = 1;
const INT_SCALAR: u8 = 1 << 1;
const INT: u8 = INT_VECTOR | INT_SCALAR;
const FLOAT: u8 = 0b11 << 2;
const BOOL: u8 = 0b11 << 4;
const VECTOR: u8 = 0b01_01_01;
const SCALAR: u8 = VECTOR << 1;
const ANY: u8 = VECTOR | SCALAR;
const PLAIN: u8 = 1 << 7;

macro_rules! recipes {
    ($($build:path, $kind:expr, $weights:expr;)*) => {
        &[$(Recipe { build: $build, kind: $kind, weights: $weights }),*]
    };
}

pub(crate) const RECIPES: &[Recipe] = recipes! {
    // The weights are for:                     Combine, Commute, Fold, Funnel, Lower, Optimizer, Backend, Cranelift
    movement::shuffle,          PLAIN | VECTOR,       [ 6, 24, 14,  1, 30, 16, 24, 20];
    movement::bitcast,          PLAIN | ANY,          [ 2,  1,  3,  0,  4,  5,  6,  6];
    movement::insert,           PLAIN | VECTOR,       [ 1,  1,  6,  0,  4,  5,  4,  4];
    movement::extract,          PLAIN | SCALAR,       [12,  8, 16,  0, 20, 24, 24, 20];
    movement::freeze,           PLAIN | ANY,          [ 1,  1,  2,  1,  1,  2,  2,  0];
    movement::load,             PLAIN | ANY,          [ 0,  0,  0,  0,  0,  1,  1,  0];
    movement::intrinsic,        PLAIN | VECTOR,       [ 2,  0,  0,  0,  0,  3,  6,  0];
    lanewise::binary,           PLAIN | INT | BOOL,   [ 1,  5,  5,  1,  0, 10, 10, 10];
    lanewise::shift,            PLAIN | INT,          [ 1,  0,  2,  1,  0,  5,  6,  6];
    lanewise::divide,           PLAIN | INT,          [ 0,  0,  1,  0,  0,  3,  1,  0];
    lanewise::unary,            PLAIN | INT,          [ 0,  0,  1,  0,  0,  3,  2,  2];
    lanewise::cast,             PLAIN | INT | BOOL,   [ 1,  0,  2,  0,  0,  6,  7,  2];
    lanewise::compare,          PLAIN | BOOL,         [12, 20, 12,  0,  0, 40, 50, 60];
    lanewise::select,           PLAIN | ANY,          [ 1,  3,  3,  0,  0,  7,  5,  5];
    lanewise::funnel,           PLAIN | INT,          [ 1,  1,  2, 16,  9,  5,  5,  3];
    lanewise::reduce,           PLAIN | INT_SCALAR | 1 << 5, [ 0,  0,  2,  0,  0, 10, 10,  0];
    lanewise::float,            PLAIN | FLOAT,        [ 0,  0,  0,  0,  0, 12,  5,  0];
    lanewise::float_conversion, PLAIN | BOOL,         [ 0,  0,  0,  0,  0,  6,  4,  0];
    lanewise::float_conversion, PLAIN | FLOAT,        [ 0,  0,  0,  0,  0,  6,  3,  0];
    lanewise::float_conversion, PLAIN | INT,                    [ 0,  0,  0,  0,  0,  1,  1,  0];
    movement::blend,            VECTOR,               [ 4,  2,  2,  0,  3,  3,  2,  2];
    movement::splat,            VECTOR,               [ 1,  0,  1,  0,  2,  3,  3,  2];
    movement::degenerate,       VECTOR,               [ 1,  1,  8,  0,  1,  1,  1,  1];
    redundant::idle,            ANY,                  [ 1,  0,  5,  0,  0,  1,  1,  0];
    redundant::revisited_lane,  ANY,                  [ 4,  3,  2,  0,  1,  2,  1,  1];
    redundant::select_of_not,   ANY,                  [ 0,  2,  0,  0,  0,  1,  1,  0];
    redundant::equal_halves,    INT,                  [ 0,  0,  0,  2,  0,  1,  0,  0];
    chains::shuffle_of_shuffles, VECTOR,              [10,  2,  1,  0,  4,  4,  5,  4];
    chains::recut_shuffle,      VECTOR,               [ 8,  0,  0,  0,  4,  3,  6,  5];
    chains::inserts,            VECTOR,               [ 4,  0,  1,  0,  2,  4,  3,  2];
    chains::scalarized,         VECTOR,               [ 0,  0,  0,  0,  0,  3,  1,  1];
    chains::op_of_shuffles,     VECTOR,               [ 7,  1,  0,  0,  0,  5,  4,  2];
    chains::shuffle_of_twins,   VECTOR,               [ 2,  1,  0,  0,  1,  8,  7,  3];
    chains::op_of_twins,        INT | BOOL,           [ 0,  0,  0,  0,  0,  6,  3,  1];
    chains::concat,             VECTOR,               [ 1,  1,  0,  0,  2,  2,  5,  0];
    chains::halves,             VECTOR,               [ 0,  0,  0,  0,  0,  1,  3,  0];
    chains::diamond,            ANY,                  [ 0,  0,  0,  0,  1,  6,  8,  4];
    funnel::shift_or,           INT,                  [ 0,  0,  0, 16,  0,  4,  2,  3];
    funnel::wide_shift,         INT,                  [ 0,  0,  0,  1,  0,  1,  1,  0];
    funnel::rotate_of_rotate,   INT,                  [ 0,  0,  0,  5,  1,  1,  1,  1];
    funnel::rotate_mask,        INT_VECTOR,           [ 1,  0,  0,  5,  1,  1,  1,  1];
    funnel::byte_swap,          INT,                  [ 0,  0,  0,  0,  0,  2,  1,  1];
    arithmetic::saturate,       INT,                  [ 0,  0,  0,  0,  0,  2,  3,  1];
    arithmetic::widened,        INT,                  [ 0,  0,  0,  0,  0,  3,  3,  1];
    arithmetic::extended,       INT,                  [ 0,  0,  0,  0,  0,  2,  3,  1];
    arithmetic::known_bits,     INT,                  [ 0,  0,  0,  0,  0,  3,  4,  2];
    arithmetic::horizontal,     INT_VECTOR | 1 << 2,  [ 0,  0,  0,  0,  0,  1,  3,  2];
    arithmetic::shuffle_reduction, SCALAR,            [ 0,  0,  0,  0,  0, 14, 12,  3];
    conditions::compare_and_pick, INT,                [ 0,  1,  0,  0,  0,  5,  3,  3];
    conditions::lane_mask,      INT,                  [ 0,  0,  0,  0,  0,  2,  5,  4];
    conditions::bit_select,     INT,                  [ 0,  0,  0,  0,  0,  3,  3,  3];
    conditions::sign_bits,      INT_SCALAR | 1 << 5,  [ 0,  0,  0,  0,  0,  8, 12,  0];
    conditions::two_tests,      BOOL,                 [ 0,  0,  0,  0,  0, 10,  6,  0];
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Aim;
    use crate::dice::Dice;
    use crate::style::Style;

    /// A recipe that always gives up would go unnoticed, since another takes its place.
    #[test]
    fn every_recipe_works_under_every_profile_that_draws_it() {
        let aim = Aim { features: vec!["ssse3".into(), "avx2".into()], ..Aim::default() };
        for &profile in Profile::ALL {
            let (style, dice) = (Style::new(profile, &aim), &mut Dice::seeded(1));
            for (row, recipe) in RECIPES.iter().enumerate().filter(|it| it.1.weight(profile) > 0) {
                let works = style.types.iter().any(|&home| {
                    let types = [home, home.lane_type(), home.with_element(Element::Int(1))];
                    types
                        .into_iter()
                        .filter(|&ty| recipe.makes(Class::of(ty)))
                        .any(|ty| Builder::new(&style, dice, home, 0).follow(recipe, ty).is_some())
                });
                assert!(works, "row {row} under {profile:?}");
            }
        }
    }
}
