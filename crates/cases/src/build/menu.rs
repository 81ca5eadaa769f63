//! How often each recipe is drawn.

use super::{Menu, Recipe};
use crate::Profile;
use crate::class::{COMPUTES, PLAIN};
use crate::dice::Dice;
use crate::style::{Style, repeated};

impl Recipe {
    pub(crate) fn weight(&self, profile: Profile) -> u8 {
        self.weights[profile.column()]
    }

    pub(crate) fn makes(&self, class: usize) -> bool {
        self.kind >> class & 1 == 1
    }

    /// Whether it computes with floats, and does not just move them.
    pub(crate) fn computes_floats(&self) -> bool {
        self.kind & COMPUTES != 0
    }

    /// Whether it is the plain way to get some operation, not an idiom.
    pub(crate) fn is_plain(&self) -> bool {
        self.kind & PLAIN != 0
    }
}

impl Menu {
    /// Those of `recipes` that the style draws.
    pub(crate) fn new(style: Style, recipes: impl Iterator<Item = &'static Recipe>) -> Self {
        let (profile, aim) = (style.profile, &style.aim);
        let least = u8::from(aim.op_set().is_some() || !aim.types.is_empty());
        let weigh = |recipe: &'static Recipe| match recipe.weight(profile) {
            0 if profile == Profile::Lanewise => (recipe, 0),
            weight if recipe.computes_floats() && aim.general && aim.names_only_floats() => {
                (recipe, weight.saturating_mul(6))
            }
            0 if recipe.is_plain() || profile.is_broad() => (recipe, least),
            weight => (recipe, weight),
        };
        let recipes = recipes.map(weigh).filter(|row| row.1 > 0).collect();
        let mut menu = Self { style, recipes, by_class: Default::default() };
        menu.sort_by_class();
        menu
    }

    /// A [variant](Style::vary), which also leaves out many recipes.
    pub(crate) fn varied(&self, dice: &mut Dice) -> Self {
        let mut varied = self.clone();
        let left_out = dice.pick(&[20, 50, 50, 70]);
        for (recipe, weight) in &mut varied.recipes {
            let is_aimed = recipe.is_plain() && !self.style.aim.ops.is_empty();
            *weight = weight.saturating_mul(match dice.below(12) {
                _ if is_aimed => 1,
                // Plain recipes join the others, so they are left out half as often.
                _ if dice.chance(left_out >> u8::from(recipe.is_plain())) => 0,
                0 => 4,
                _ => 1,
            });
        }
        varied.sort_by_class();
        for (menu, whole) in varied.by_class.iter_mut().zip(&self.by_class) {
            if menu.is_empty() {
                menu.clone_from(whole);
            }
        }
        varied.recipes.clone_from(&self.recipes);
        varied.style.vary(dice);
        varied
    }

    pub(crate) fn sort_by_class(&mut self) {
        self.by_class = std::array::from_fn(|class| {
            repeated(self.recipes.iter().copied().filter(|(recipe, _)| recipe.makes(class)))
        });
    }
}
