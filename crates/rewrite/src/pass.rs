//! The passes, and the themes that each is made of.

use laneproof_ir::Function;

use crate::{Rewritten, Rule, combine, commute, fold, funnel, sweep};

/// A list of rules that run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Pass {
    /// Merges shuffles with each other and moves them across their neighbours.
    Combine,
    /// Swaps operands and puts them in canonical order.
    Commute,
    /// Computes constants and removes what does nothing.
    Fold,
    /// Simplifies funnel shifts and rotates, and turns them into shifts and shuffles and back.
    Funnel,
}

/// The rules of these themes, in order, as one slice.
macro_rules! themes {
    ($pass:ident: $($theme:ident),*) => {
        const { &joined::<{ 0 $(+ $pass::$theme::RULES.len())* }>(&[$($pass::$theme::RULES),*]) }
    };
}

impl Pass {
    /// Every pass.
    pub const ALL: [Self; 4] = [Self::Combine, Self::Commute, Self::Fold, Self::Funnel];

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Combine => "combine",
            Self::Commute => "commute",
            Self::Fold => "fold",
            Self::Funnel => "funnel",
        }
    }

    /// Its rules, in the order in which they are tried.
    pub const fn rules(self) -> &'static [Rule] {
        match self {
            Self::Combine => themes!(combine: shuffles, elements, bitcasts, lane_wise, intrinsics),
            Self::Commute => themes!(commute: canonical, swaps),
            Self::Fold => themes!(fold: poison, constants, identities),
            Self::Funnel => themes!(funnel: amounts, rotates, idioms, bytes, directions, shifts),
        }
    }

    /// Rewrites a valid function in one sweep, in time linear in its size.
    pub fn run(self, function: &Function) -> Rewritten {
        sweep::run(self.rules(), function)
    }
}

const fn joined<const N: usize>(themes: &[&[Rule]]) -> [Rule; N] {
    let mut all = [themes[0][0]; N];
    let (mut theme, mut filled) = (0, 0);
    while theme < themes.len() {
        let rules = themes[theme];
        all.split_at_mut(filled).1.split_at_mut(rules.len()).0.copy_from_slice(rules);
        filled += rules.len();
        theme += 1;
    }
    all
}

impl Rule {
    /// The rule of any pass that has this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Pass::ALL.into_iter().flat_map(Pass::rules).find(|rule| rule.name() == name)
    }

    /// Rewrites a valid function with this rule alone.
    pub fn run(&'static self, function: &Function) -> Rewritten {
        sweep::run(std::slice::from_ref(self), function)
    }
}
