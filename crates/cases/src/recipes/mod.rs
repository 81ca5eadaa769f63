//! The ways to make a value: single instructions, and the idioms that compilers match.
//!
//! To add one, write a function from the wanted type to a value, and give it a row in [`RECIPES`]
//! or, if it is more than straight-line code, in [`GENERAL_RECIPES`].

mod adjacent;
mod arithmetic;
mod chains;
mod complex;
mod conditions;
mod control;
mod conversions;
mod floats;
mod funnel;
mod identities;
mod lanewise;
mod lengths;
mod memory;
mod movement;
mod predicated;
mod products;
mod redundant;
mod runtimes;
mod scalable;
mod target_calls;

pub(crate) use conversions::{conversion, integers_like};

use crate::build::{Menu, Recipe};
use crate::class::*;
use crate::style::Style;
use crate::{Aim, Profile};

/// Everything that the profile and the aim allow.
pub(crate) fn menu(profile: Profile, aim: &Aim) -> Menu {
    let general = GENERAL_RECIPES.iter().filter(|_| aim.general);
    let is_for_runtime = matches!(profile, Profile::Runtime | Profile::Loops);
    let for_runtime = RUNTIME_RECIPES.iter().filter(|_| is_for_runtime);
    let all = RECIPES.iter().chain(general).chain(for_runtime);
    Menu::new(Style::new(profile, aim), all)
}

macro_rules! recipes {
    ($($build:path, $kind:expr, $weights:expr;)*) => {
        &[$(Recipe { build: $build, kind: $kind, weights: $weights }),*]
    };
}

const RECIPES: &[Recipe] = recipes! {
    // The weights are for: Combine, Commute, Fold, Funnel, Lower, Optimizer, Backend, Cranelift, Lanewise
    movement::shuffle,           PLAIN | VECTOR,                    [ 6, 24, 14,  1, 30, 16, 24, 20,  8];
    movement::bitcast,           PLAIN | ANY,                       [ 2,  1,  3,  0,  4,  5,  6,  6,  2];
    movement::insert,            PLAIN | VECTOR,                    [ 1,  1,  6,  0,  4,  5,  4,  4,  1];
    movement::extract,           PLAIN | SCALAR,                    [12,  8, 16,  0, 20, 24, 24, 20,  0];
    movement::freeze,            PLAIN | ANY,                       [ 1,  1,  2,  1,  1,  2,  2,  0,  1];
    movement::load,              PLAIN | ANY,                       [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    movement::intrinsic,         PLAIN | VECTOR,                    [ 2,  0,  0,  0,  0,  3,  6,  0,  0];
    lanewise::binary,            PLAIN | INT | BOOL,                [ 1,  5,  5,  1,  0, 10, 10, 10, 30];
    lanewise::shift,             PLAIN | INT,                       [ 1,  0,  2,  1,  0,  5,  6,  6,  8];
    lanewise::divide,            PLAIN | INT,                       [ 0,  0,  1,  0,  0,  3,  1,  0,  3];
    lanewise::unary,             PLAIN | INT,                       [ 0,  0,  1,  0,  0,  3,  2,  2,  3];
    lanewise::cast,              PLAIN | INT | BOOL,                [ 1,  0,  2,  0,  0,  6,  7,  2, 12];
    lanewise::compare,           PLAIN | BOOL,                      [12, 20, 12,  0,  0, 40, 50, 60, 40];
    lanewise::select,            PLAIN | ANY,                       [ 1,  3,  3,  0,  0,  7,  5,  5,  7];
    lanewise::funnel,            PLAIN | INT,                       [ 1,  1,  2, 16,  9,  5,  5,  3,  2];
    lanewise::reduce,            PLAIN | INT_SCALAR | BOOL_SCALAR,  [ 0,  0,  2,  0,  0, 10, 10,  0,  0];
    floats::arithmetic,          PLAIN | FLOAT | COMPUTES,          [ 0,  0,  0,  0,  0, 12,  5,  0, 40];
    conversions::conversion,     PLAIN | BOOL | COMPUTES,           [ 0,  0,  0,  0,  0,  6,  4,  0, 12];
    conversions::conversion,     PLAIN | FLOAT | COMPUTES,          [ 0,  0,  0,  0,  0,  6,  3,  0, 10];
    conversions::conversion,     PLAIN | INT | COMPUTES,            [ 0,  0,  0,  0,  0,  1,  1,  0,  2];
    movement::blend,             VECTOR,                            [ 4,  2,  2,  0,  3,  3,  2,  2,  2];
    movement::splat,             VECTOR,                            [ 1,  0,  1,  0,  2,  3,  3,  2,  2];
    movement::degenerate,        VECTOR,                            [ 1,  1,  8,  0,  1,  1,  1,  1,  0];
    redundant::idle,             ANY,                               [ 1,  0,  5,  0,  0,  1,  1,  0,  0];
    redundant::revisited_lane,   ANY,                               [ 4,  3,  2,  0,  1,  2,  1,  1,  0];
    redundant::select_of_not,    ANY,                               [ 0,  2,  0,  0,  0,  1,  1,  0,  0];
    redundant::equal_halves,     INT,                               [ 0,  0,  0,  2,  0,  1,  0,  0,  0];
    chains::shuffle_of_shuffles, VECTOR,                            [10,  2,  1,  0,  4,  4,  5,  4,  0];
    chains::recut_shuffle,       VECTOR,                            [ 8,  0,  0,  0,  4,  3,  6,  5,  0];
    chains::inserts,             VECTOR,                            [ 4,  0,  1,  0,  2,  4,  3,  2,  0];
    chains::scalarized,          VECTOR,                            [ 0,  0,  0,  0,  0,  3,  1,  1,  0];
    chains::op_of_shuffles,      VECTOR,                            [ 7,  1,  0,  0,  0,  5,  4,  2,  0];
    chains::shuffle_of_twins,    VECTOR,                            [ 2,  1,  0,  0,  1,  8,  7,  3,  2];
    chains::op_of_twins,         INT | BOOL,                        [ 0,  0,  0,  0,  0,  6,  3,  1,  4];
    chains::concat,              VECTOR,                            [ 1,  1,  0,  0,  2,  2,  5,  0,  0];
    chains::halves,              VECTOR,                            [ 0,  0,  0,  0,  0,  1,  3,  0,  0];
    chains::diamond,             ANY,                               [ 0,  0,  0,  0,  1,  6,  8,  4,  5];
    funnel::shift_or,            INT,                               [ 0,  0,  0, 16,  0,  4,  2,  3,  1];
    funnel::wide_shift,          INT,                               [ 0,  0,  0,  1,  0,  1,  1,  0,  0];
    funnel::rotate_of_rotate,    INT,                               [ 0,  0,  0,  5,  1,  1,  1,  1,  0];
    funnel::rotate_mask,         INT_VECTOR,                        [ 1,  0,  0,  5,  1,  1,  1,  1,  0];
    funnel::byte_swap,           INT,                               [ 0,  0,  0,  0,  0,  2,  1,  1,  0];
    arithmetic::saturate,        INT,                               [ 0,  0,  0,  0,  0,  2,  3,  1,  3];
    arithmetic::widened,         INT,                               [ 0,  0,  0,  0,  0,  3,  3,  1,  4];
    arithmetic::extended,        INT,                               [ 0,  0,  0,  0,  0,  2,  3,  1,  5];
    arithmetic::known_bits,      INT,                               [ 0,  0,  0,  0,  0,  3,  4,  2,  3];
    arithmetic::horizontal,      INT_VECTOR | FLOAT_VECTOR,         [ 0,  0,  0,  0,  0,  1,  3,  2,  1];
    arithmetic::shuffle_reduction, SCALAR,                            [ 0,  0,  0,  0,  0, 14, 12,  3,  0];
    conditions::compare_and_pick, INT,                               [ 0,  1,  0,  0,  0,  5,  3,  3,  4];
    conditions::lane_mask,       INT,                               [ 0,  0,  0,  0,  0,  2,  5,  4,  2];
    conditions::bit_select,      INT,                               [ 0,  0,  0,  0,  0,  3,  3,  3,  0];
    conditions::sign_bits,       INT_SCALAR | BOOL_SCALAR,          [ 0,  0,  0,  0,  0,  8, 12,  0,  0];
    conditions::two_tests,       BOOL,                              [ 0,  0,  0,  0,  0, 10,  6,  0,  6];
};

/// The recipes that only a [general](crate::Aim::general) aim gets.
const GENERAL_RECIPES: &[Recipe] = recipes! {
    floats::arithmetic,          PLAIN | FLOAT | COMPUTES,          [ 0,  0,  0,  0,  0,  8, 12,  0,  0];
    conversions::conversion,     PLAIN | FLOAT | COMPUTES,          [ 0,  0,  0,  0,  0,  4,  9,  0,  0];
    floats::rounding_or_bound,   PLAIN | FLOAT | COMPUTES,          [ 0,  0,  0,  0,  0,  6,  6,  0,  5];
    floats::classify,            PLAIN | BOOL | COMPUTES,           [ 0,  0,  0,  0,  0,  3,  3,  0,  1];
    floats::reduce,              PLAIN | FLOAT_SCALAR | COMPUTES,   [ 0,  0,  0,  0,  0, 12, 12,  0,  0];
    floats::round_trip,          FLOAT | COMPUTES,                  [ 0,  0,  0,  0,  0,  6,  4,  0,  2];
    floats::round_trip,          INT | COMPUTES,                    [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    floats::compare_and_pick,    FLOAT | COMPUTES,                  [ 0,  0,  0,  0,  0,  9,  9,  0,  6];
    floats::sign_trick,          FLOAT | COMPUTES,                  [ 0,  0,  0,  0,  0,  4,  4,  0,  1];
    floats::add_sub,             FLOAT | COMPUTES,                  [ 0,  0,  0,  0,  0,  3,  4,  0,  4];
    floats::multiply_add,        FLOAT | COMPUTES,                  [ 0,  0,  0,  0,  0,  4,  5,  0,  6];
    identities::value,           FLOAT | COMPUTES,                  [ 0,  0,  0,  0,  0, 12, 14,  0,  8];
    identities::value,           INT,                               [ 0,  0,  0,  0,  0, 12, 14,  0, 10];
    identities::test,            BOOL,                              [ 0,  0,  0,  0,  0, 16, 22,  0, 10];
    complex::sum,                FLOAT_VECTOR | COMPUTES,           [ 0,  0,  0,  0,  0,  2,  5,  0,  5];
    complex::sum,                INT_VECTOR,                        [ 0,  0,  0,  0,  0,  0,  1,  0,  1];
    products::neighbouring_products, INT_VECTOR,                        [ 0,  0,  0,  0,  0,  1,  3,  0,  1];
    products::wide_sum,          INT_SCALAR,                        [ 0,  0,  0,  0,  0,  4, 10,  0,  0];
    products::fixed_point,       PLAIN | INT,                       [ 0,  0,  0,  0,  0,  1,  2,  0,  0];
    products::scaled_float,      PLAIN | FLOAT | COMPUTES,          [ 0,  0,  0,  0,  0,  2,  3,  0,  0];
    products::fraction_or_exponent, PLAIN | FLOAT | COMPUTES,          [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    movement::variable_permute,  INT_VECTOR | FLOAT_VECTOR,         [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    lanewise::overflow,          PLAIN | INT | BOOL,                [ 0,  0,  0,  0,  0,  2,  2,  0,  0];
    lanewise::integer_row,       PLAIN | INT,                       [ 0,  0,  0,  0,  0,  1,  1,  0,  1];
    control::branch,             PLAIN | ANY,                       [ 0,  0,  0,  0,  0,  5,  3,  0,  0];
    control::switch,             PLAIN | ANY,                       [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    control::small_loop,         PLAIN | ANY,                       [ 0,  0,  0,  0,  0,  2,  1,  0,  0];
    control::call,               PLAIN | ANY,                       [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    control::assumed,            PLAIN | INT,                       [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    memory::computed_load,       PLAIN | INT | FLOAT,               [ 0,  0,  0,  0,  0,  2,  4,  0,  0];
    memory::overlapping,         INT | FLOAT,                       [ 0,  0,  0,  0,  0,  4,  7,  0,  0];
    memory::transferred,         PLAIN | INT | FLOAT,               [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    memory::stack_slot,          PLAIN | INT | FLOAT,               [ 0,  0,  0,  0,  0,  3,  1,  0,  0];
    memory::global,              INT | FLOAT,                       [ 0,  0,  0,  0,  0,  2,  1,  0,  0];
    adjacent::assembled,         INT_SCALAR,                        [ 0,  0,  0,  0,  0,  4,  8,  0,  0];
    adjacent::stored_in_parts,   INT | FLOAT,                       [ 0,  0,  0,  0,  0,  1,  4,  0,  0];
    adjacent::updated_in_place,  INT_SCALAR | FLOAT,                [ 0,  0,  0,  0,  0,  1,  4,  0,  0];
    adjacent::indexed_lane,      INT_SCALAR | FLOAT_SCALAR,         [ 0,  0,  0,  0,  0,  8,  4,  0,  0];
    predicated::load,            PLAIN | INT_VECTOR | FLOAT_VECTOR, [ 0,  0,  0,  0,  0,  3,  6,  0,  0];
    predicated::store,           PLAIN | INT_VECTOR | FLOAT_VECTOR, [ 0,  0,  0,  0,  0,  2,  4,  0,  0];
    predicated::compress,        PLAIN | INT_VECTOR | FLOAT_VECTOR, [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    predicated::active_lanes,    PLAIN | BOOL_VECTOR,               [ 0,  0,  0,  0,  0,  3,  3,  0,  0];
    predicated::first_set_lane,  PLAIN | INT_SCALAR,                [ 0,  0,  0,  0,  0,  3,  3,  0,  0];
    lengths::operation,          PLAIN | ANY,                       [ 0,  0,  0,  0,  0,  2,  9,  0,  0];
    lengths::movement,           PLAIN | VECTOR,                    [ 0,  0,  0,  0,  0,  1,  3,  0,  0];
    lengths::access,             PLAIN | INT_VECTOR | FLOAT_VECTOR, [ 0,  0,  0,  0,  0,  1,  4,  0,  0];
    lengths::count,              PLAIN | INT_SCALAR,                [ 0,  0,  0,  0,  0,  1,  1,  0,  0];
    target_calls::call,          PLAIN | INT_VECTOR | FLOAT_VECTOR, [ 0,  0,  0,  0,  0,  8,  7,  0,  0];
    target_calls::reduction,     PLAIN | SCALAR,                    [ 0,  0,  0,  0,  0, 10, 12,  0,  0];
    scalable::permute,           PLAIN | VECTOR,                    [ 0,  0,  0,  0,  0,  3,  3,  0,  0];
    scalable::fixed_part,        PLAIN | VECTOR,                    [ 0,  0,  0,  0,  0,  3,  3,  0,  0];
    scalable::steps,             PLAIN | INT_VECTOR,                [ 0,  0,  0,  0,  0,  4,  4,  0,  0];
    scalable::vscale,            PLAIN | INT_SCALAR,                [ 0,  0,  0,  0,  0,  5,  5,  0,  0];
};

/// The recipes that only [`Profile::Runtime`] and [`Profile::Loops`] get, in the columns of Backend and
/// of Lanewise.
const RUNTIME_RECIPES: &[Recipe] = recipes! {
    runtimes::masked,            INT_VECTOR | FLOAT_VECTOR,         [ 0,  0,  0,  0,  0,  0, 40,  0,  8];
    runtimes::mask_as_lanes,     INT_VECTOR | FLOAT_VECTOR,         [ 0,  0,  0,  0,  0,  0, 24,  0,  2];
    runtimes::mask_logic,        BOOL_VECTOR,                       [ 0,  0,  0,  0,  0,  0, 50,  0,  8];
    runtimes::retested,          BOOL_VECTOR,                       [ 0,  0,  0,  0,  0,  0, 30,  0,  0];
    runtimes::mask_of_bits,      BOOL_VECTOR,                       [ 0,  0,  0,  0,  0,  0, 14,  0,  0];
    runtimes::mask_query,        INT_SCALAR | BOOL_SCALAR,          [ 0,  0,  0,  0,  0,  0, 60,  0,  0];
    runtimes::ternary_logic,     INT_VECTOR,                        [ 0,  0,  0,  0,  0,  0,  8,  0,  2];
    runtimes::low_lane,          FLOAT_VECTOR | COMPUTES,           [ 0,  0,  0,  0,  0,  0, 12,  0,  0];
    runtimes::by_index,          INT_VECTOR | FLOAT_VECTOR,         [ 0,  0,  0,  0,  0,  0,  3,  0, 24];
    runtimes::invariant,         INT_VECTOR | FLOAT_VECTOR,         [ 0,  0,  0,  0,  0,  0,  3,  0,  6];
    lanewise::reduce,            PLAIN | INT_SCALAR,                [ 0,  0,  0,  0,  0,  0, 50,  0, 200];
    floats::reduce,              PLAIN | FLOAT_SCALAR | COMPUTES,   [ 0,  0,  0,  0,  0,  0, 10,  0, 120];
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Builder;
    use crate::dice::Dice;

    /// A recipe that always gives up would go unnoticed, since another takes its place.
    #[test]
    fn every_recipe_works_under_every_profile_that_draws_it() {
        let features = vec!["ssse3".into(), "avx2".into()];
        let aim = Aim {
            features,
            general: true,
            explicit_lengths: true,
            least_vscale: Some(1),
            ..Aim::default()
        };
        for &profile in Profile::ALL {
            // These have another's column, and are meant to give up on what their languages cannot say.
            let own: Vec<_> = match profile {
                Profile::Source => continue,
                Profile::Runtime | Profile::Loops => RUNTIME_RECIPES.iter().collect(),
                _ => RECIPES.iter().chain(GENERAL_RECIPES).collect(),
            };
            let (menu, dice) = (menu(profile, &aim), &mut Dice::seeded(1));
            for (row, recipe) in own.into_iter().enumerate().filter(|it| it.1.weight(profile) > 0) {
                let works = menu.style.types.iter().any(|&home| {
                    Builder::results_around(home)
                        .into_iter()
                        .filter(|&ty| recipe.makes(Class::of(ty)))
                        .any(|ty| Builder::new(&menu, dice, home, 0).follow(recipe, ty).is_some())
                });
                assert!(works, "row {row} under {profile:?}");
            }
        }
    }
}
