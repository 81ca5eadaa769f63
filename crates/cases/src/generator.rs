//! Turns bytes into functions.

use std::sync::Arc;

use arbitrary::Unstructured;
use laneproof_ir::{Element, Function, Op, Type};

use crate::build::{Builder, Memory, Signature};
use crate::dice::Dice;
use crate::ops::Ops;
use crate::recipes::{Class, Recipe};
use crate::style::Style;
use crate::{Aim, AimError, Profile};

/// The signatures in a batch for a back end, where each costs a compiled caller.
const SIGNATURES: usize = 24;

/// Makes functions for one kind of subject, within an [`Aim`].
#[derive(Clone, Debug)]
pub struct Generator {
    pub(crate) style: Arc<Style>,
    /// The style with nothing left out, from which every variant starts.
    whole: Arc<Style>,
    /// What the bytes give when they lead nowhere.
    plainest: Arc<Function>,
    /// The signatures to keep to, if any.
    signatures: Vec<Signature>,
}

impl Generator {
    /// More bytes than this are hardly ever read for one function. Most take under a quarter of it.
    pub const ENOUGH_BYTES: usize = 512;

    /// A generator, unless `aim` leaves nothing to generate. Where the aim names types or
    /// operations, it overrides the profile's.
    pub fn new(profile: Profile, aim: &Aim) -> Result<Self, AimError> {
        let mut style = Style::new(profile, aim);
        let conflict = |why: &str| AimError::Conflict(format!("{}: {why}", aim.describe()));
        if !aim.families.is_empty() && !style.ops.meets(Ops::SHUFFLE) {
            return Err(conflict("masks need shufflevector among the operations"));
        }
        if style.ops == Ops::TARGET && style.intrinsics.is_empty() {
            return Err(conflict("no target feature with intrinsics is on"));
        }

        let is_aimed = aim.has_limits();
        let recipes = std::mem::take(&mut style.recipes);
        let mut plainest = None;
        for (recipe, weight) in recipes {
            let needs_trial = is_aimed || plainest.is_none();
            let examples: Vec<_> = if needs_trial { examples(&style, recipe) } else { Vec::new() };
            if !is_aimed || !examples.is_empty() {
                style.recipes.push((recipe, weight));
            }
            plainest = plainest.or(examples.into_iter().find(|it| has_aimed_mask(aim, it)));
        }
        style.write_menus();
        let plainest = plainest.or_else(|| bare_store(&style));
        let plainest = plainest.ok_or_else(|| conflict("no instruction fits them all"))?;
        let style = Arc::new(style);
        Ok(Self { whole: style.clone(), style, plainest: plainest.into(), signatures: Vec::new() })
    }

    /// A variant for one batch, with its own subset of the features, types and mask families, and
    /// its own rates of poison, flags and constants. For [`Profile::Backend`], its functions keep to
    /// about two dozen signatures.
    pub fn varied(&self, seed: u64) -> Self {
        let dice = &mut Dice::seeded(seed);
        let style = Arc::new(self.whole.varied(dice));
        let mut varied = Self { style, signatures: Vec::new(), ..self.clone() };
        if self.style.profile == Profile::Backend {
            let signatures = (0..4 * SIGNATURES).filter_map(|_| varied.draw_signature(dice));
            varied.signatures = signatures.take(SIGNATURES).collect();
        }
        varied
    }

    /// The function that these bytes stand for. Any bytes, even none, give a valid function with at
    /// least one instruction and no dead one. Fewer and smaller bytes give a simpler function.
    pub fn function(&self, source: &mut Unstructured) -> Function {
        let attempts = |dice: &mut Dice| (0..8).find_map(|_| self.attempt(dice));
        Dice::over(source, attempts).unwrap_or_else(|| Function::clone(&self.plainest))
    }

    fn attempt(&self, dice: &mut Dice) -> Option<Function> {
        let style = &*self.style;
        let signature = self.signatures.get(dice.below(self.signatures.len()));
        let home = signature.map_or_else(|| dice.pick(&style.types), |it| it.home);
        let fuel = dice.between(1, style.rates.recipes);
        let mut builder = Builder::new(style, dice, home, fuel);
        let (ty, memory) = match signature {
            Some(signature) => {
                builder.closed = true;
                for &ty in &signature.params {
                    builder.function.add_param(ty);
                }
                (signature.result, signature.memory)
            }
            None => (builder.result_type(), Memory::draw(builder.dice, style.rates.memory)),
        };
        let result = match style.menus[Class::of(ty)][..] {
            [] if style.takes(ty) => builder.leaf(ty),
            _ => builder.produce(ty)?,
        };
        let function = builder.finish(result, memory);
        let has_work = function.instructions().next().is_some();
        (has_work && has_aimed_mask(&style.aim, &function)).then_some(function)
    }

    /// The signature of a function in this style, so that it has the inputs that the style needs.
    fn draw_signature(&self, dice: &mut Dice) -> Option<Signature> {
        let home = dice.pick(&self.style.types);
        let mut builder = Builder::new(&self.style, dice, home, 2);
        let result = builder.result_type();
        builder.produce(result)?;
        let mut params = smallvec::smallvec![home, home];
        for node in builder.function.nodes.iter().filter(|node| matches!(node.op, Op::Param(_))) {
            let copies = params.iter().filter(|&&ty| ty == node.ty).count();
            if copies < 2 + usize::from(node.ty == home) && params.len() < 5 {
                params.push(node.ty);
            }
        }
        let memory = Memory::draw(dice, self.style.rates.memory);
        Some(Signature { home, params, result, memory })
    }
}

fn has_aimed_mask(aim: &Aim, function: &Function) -> bool {
    aim.families.is_empty() || function.instructions().any(|node| matches!(node.op, Op::Shuffle(_)))
}

/// A few small functions by `recipe` alone; none if it does not fit the aim.
fn examples(style: &Style, recipe: &Recipe) -> Vec<Function> {
    let dice = &mut Dice::seeded(1);
    let mut homes = style.types.clone();
    homes.dedup();
    let homes = homes.iter().cycle().take(homes.len().max(96));
    let trials = homes.flat_map(|&home| {
        [home, home.lane_type(), home.with_element(Element::Int(1))].map(|ty| (home, ty))
    });
    let example = |(home, ty): (Type, Type)| {
        let mut builder = Builder::new(style, dice, home, 0);
        let result = builder.follow(recipe, ty)?;
        Some(builder.finish(result, Memory::default())).filter(|it| it.instructions().count() > 0)
    };
    trials.filter(|trial| recipe.makes(Class::of(trial.1))).filter_map(example).take(4).collect()
}

/// A store of a parameter, for an aim that allows nothing else.
fn bare_store(style: &Style) -> Option<Function> {
    let (dice, ty) = (&mut Dice::seeded(1), style.types[0]);
    let mut builder = Builder::new(style, dice, ty, 0);
    let value = builder.function.add_param(ty);
    let function = builder.finish(value, Memory::STORED);
    (function.results.is_empty() && has_aimed_mask(&style.aim, &function)).then_some(function)
}
