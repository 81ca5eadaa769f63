//! Turns bytes into functions.

use std::sync::Arc;

use arbitrary::Unstructured;
use laneproof_ir::{Function, Op, Type};

use crate::build::{Builder, Memory, Menu, Recipe, Signature};
use crate::class::Class;
use crate::dice::Dice;
use crate::exotic::is_odd;
use crate::ops::Ops;
use crate::recipes::{self, conversion};
use crate::runtimes::is_loop;
use crate::scalarize;
use crate::{Aim, AimError, Profile};

/// The signatures in a batch for a back end, where each costs a compiled caller.
const SIGNATURES: usize = 24;
/// So many more parameters leave some on the stack, on any target.
const MANY_PARAMETERS: usize = 18;

/// Makes functions for one kind of subject, within an [`Aim`].
#[derive(Clone, Debug)]
pub struct Generator {
    pub(crate) menu: Arc<Menu>,
    /// The style with nothing left out, from which every variant starts.
    whole: Arc<Menu>,
    /// The style of the vector functions that are written as scalar code, if any are.
    kernels: Option<Arc<Menu>>,
    /// What the bytes give when they lead nowhere.
    plainest: Arc<Function>,
    /// The signatures to keep to, if any.
    signatures: Vec<Signature>,
    /// Another that makes so many of each hundred functions.
    partner: Option<(Box<Self>, u8)>,
}

impl Generator {
    /// More bytes than this are hardly ever read for one function. Most take under a quarter of it.
    pub const ENOUGH_BYTES: usize = 512;

    /// A generator, unless `aim` leaves nothing to generate. Where the aim names types or
    /// operations, it overrides the profile's.
    pub fn new(profile: Profile, aim: &Aim) -> Result<Self, AimError> {
        let mut menu = recipes::menu(profile, aim);
        let style = &menu.style;
        let conflict = |why: &str| AimError::Conflict(format!("{}: {why}", aim.describe()));
        if !aim.families.is_empty() && !style.ops.meets(Ops::SHUFFLE) {
            return Err(conflict("masks need shufflevector among the operations"));
        }
        if !aim.odd_widths && aim.types.iter().any(|ty| is_odd(ty.element())) {
            return Err(conflict("odd widths are left out"));
        }
        if style.ops == Ops::NONE {
            return Err(conflict("these need opt or llc, of a release that has them"));
        }
        if aim.names_scalable() && !(aim.general && aim.least_vscale.is_some()) {
            return Err(conflict("scalable vectors need opt, or llc for a target that has them"));
        }
        if style.ops == Ops::TARGET && style.intrinsics.is_empty() {
            return Err(conflict("no target feature with intrinsics is on"));
        }

        let plainest = keep_fitting_recipes(&mut menu);
        let plainest = plainest.or_else(|| bare_store(&menu));
        let plainest = plainest.ok_or_else(|| conflict("no instruction fits them all"))?;
        let menu = Arc::new(menu);
        let kernels = kernel_menu(aim).map(Arc::new);
        Ok(Self {
            whole: menu.clone(),
            menu,
            kernels,
            plainest: plainest.into(),
            signatures: Vec::new(),
            partner: None,
        })
    }

    /// The same, but so many of each hundred functions are the other's.
    pub fn mixed_with(self, other: Self, share: u8) -> Self {
        Self { partner: Some((other.into(), share)), ..self }
    }

    /// A variant for one batch, with its own subset of the features, types and mask families, and
    /// its own rates of poison, flags and constants. For [`Profile::Backend`], its functions keep to
    /// about two dozen signatures.
    pub fn varied(&self, seed: u64) -> Self {
        let dice = &mut Dice::seeded(seed);
        let menu = Arc::new(self.whole.varied(dice));
        let partner = self.partner.as_ref().map(|(it, share)| (it.varied(!seed).into(), *share));
        let mut varied = Self { menu, signatures: Vec::new(), partner, ..self.clone() };
        if self.menu.style.profile == Profile::Backend {
            let signatures = (0..4 * SIGNATURES).filter_map(|_| varied.draw_signature(dice));
            varied.signatures = signatures.take(SIGNATURES).collect();
        }
        varied
    }

    /// The function that these bytes stand for. Any bytes, even none, give a valid function with at
    /// least one instruction and no dead one. Fewer and smaller bytes give a simpler function.
    pub fn function(&self, source: &mut Unstructured) -> Function {
        if let Some((partner, share)) = &self.partner
            && Dice::over(source, |dice| dice.chance(*share))
        {
            return partner.function(source);
        }
        let attempts = |dice: &mut Dice| (0..8).find_map(|_| self.attempt(dice));
        let function = Dice::over(source, |dice| self.scalar_code(dice).or_else(|| attempts(dice)));
        function.unwrap_or_else(|| Function::clone(&self.plainest))
    }

    /// Input for a vectorizer, as often as the aim asks for it.
    fn scalar_code(&self, dice: &mut Dice) -> Option<Function> {
        let (menu, aim) = (self.kernels.as_ref()?, &self.menu.style.aim);
        let (slp, loops) = (aim.slp_share, aim.loop_share);
        dice.chance(slp.saturating_add(loops)).then_some(())?;
        let is_loop = dice.weighted(&[(false, slp), (true, loops)]);
        // Each lane makes choices of its own, which would soon use up the bytes.
        let dice = &mut Dice::seeded(dice.bits(64) as u64);
        (0..8).find_map(|_| scalarize::function(menu, dice, is_loop))
    }

    fn attempt(&self, dice: &mut Dice) -> Option<Function> {
        let (menu, style) = (&*self.menu, &self.menu.style);
        let signature = self.signatures.get(dice.below(self.signatures.len()));
        let home = signature.map_or_else(|| dice.pick(&style.types), |it| it.home);
        let fuel = dice.between(1, style.rates.recipes);
        let mut builder = Builder::new(menu, dice, home, fuel);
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
        let result = match menu.by_class[Class::of(ty)][..] {
            [] if style.takes(ty) => builder.leaf(ty),
            // Integers that the aim does not name come from its floats.
            _ if style.aim.names_only_floats() && ty.element().is_int() && ty.lane_bits() > 1 => {
                conversion(&mut builder, ty)?
            }
            _ => builder.produce(ty)?,
        };
        let function = builder.finish(result, memory);
        let has_work = function.instructions().next().is_some()
            && (style.limits != Profile::Loops || is_loop(&function));
        (has_work && has_aimed_mask(&style.aim, &function)).then_some(function)
    }

    /// The signature of a function in this style, so that it has the inputs that the style needs.
    fn draw_signature(&self, dice: &mut Dice) -> Option<Signature> {
        let home = dice.pick(&self.menu.style.types);
        let mut builder = Builder::new(&self.menu, dice, home, 2);
        let result = builder.result_type();
        if self.menu.style.takes(result) || !self.menu.style.aim.general {
            builder.produce(result)?;
        }
        let mut params = smallvec::smallvec![home, home];
        for node in builder.function.nodes.iter().filter(|node| matches!(node.op, Op::Param(_))) {
            let copies = params.iter().filter(|&&ty| ty == node.ty).count();
            if copies < 2 + usize::from(node.ty == home) && params.len() < 5 {
                params.push(node.ty);
            }
        }
        if self.menu.style.aim.general && dice.chance(30) {
            params.retain(|ty| *ty != Type::POINTER);
            params.extend([Type::POINTER; 2]);
        }
        let has_many = self.menu.style.aim.general && dice.chance(8);
        if has_many {
            let more = [home, home, home.lane_type(), Type::int(32), Type::int(64)];
            (0..MANY_PARAMETERS)
                .for_each(|_| params.insert(dice.below(params.len()), dice.pick(&more)));
        }
        params.retain(|ty: &mut Type| {
            self.menu.style.aim.mask_parameters || ty.lane_bits() != 1 || !ty.is_vector()
        });
        // In memory, each would be an object of its own.
        let memory = Memory::draw(dice, if has_many { 0 } else { self.menu.style.rates.memory });
        Some(Signature { home, params, result, memory })
    }
}

/// Leaves `menu` the recipes that can meet its aim, and gives the plainest function that does.
///
/// Where operations are aimed at, each gets about the same share. Idioms would otherwise crowd out
/// the rest with shuffles, which most of them are made of.
fn keep_fitting_recipes(menu: &mut Menu) -> Option<Function> {
    let (aim, mut plainest) = (menu.style.aim.clone(), None);
    for (recipe, weight) in std::mem::take(&mut menu.recipes) {
        let needs_trial = aim.has_limits() || plainest.is_none();
        let examples: Vec<_> = if needs_trial { examples(menu, recipe) } else { Vec::new() };
        let made = examples.iter().flat_map(Function::instructions);
        let made = made.fold(Ops::NONE, |all, node| all.with(Ops::of(&node.op)));
        let words = aim.ops.iter().filter(|row| row.1.meets(made)).count().min(4) as u8;
        let weight = match recipe.is_plain() {
            _ if aim.ops.is_empty() => weight,
            true => 30 * words,
            false => words,
        };
        if !aim.has_limits() || !examples.is_empty() {
            menu.recipes.push((recipe, weight.max(1)));
        }
        plainest = plainest.or(examples.into_iter().find(|it| has_aimed_mask(&aim, it)));
    }
    menu.sort_by_class();
    plainest
}

/// The style of kernels for `aim`, unless it asks for none or leaves none.
fn kernel_menu(aim: &Aim) -> Option<Menu> {
    let is_wanted = aim.general && (aim.slp_share > 0 || aim.loop_share > 0);
    // Scalar code has neither masks nor scalable vectors.
    if !is_wanted || !aim.families.is_empty() || aim.names_scalable() {
        return None;
    }
    let mut aim = Aim { undef: false, least_vscale: None, ..aim.clone() };
    aim.types.extend(aim.types.clone().into_iter().map(Type::lane_type));
    let mut menu = recipes::menu(Profile::Lanewise, &aim);
    keep_fitting_recipes(&mut menu).map(|_| menu)
}

fn has_aimed_mask(aim: &Aim, function: &Function) -> bool {
    aim.families.is_empty() || function.instructions().any(|node| matches!(node.op, Op::Shuffle(_)))
}

/// A few small functions by `recipe` alone; none if it does not fit the aim.
fn examples(menu: &Menu, recipe: &Recipe) -> Vec<Function> {
    let dice = &mut Dice::seeded(1);
    let mut homes = menu.style.types.clone();
    homes.dedup();
    let homes = homes.iter().cycle().take(homes.len().max(96));
    let trials = homes.flat_map(|&home| Builder::results_around(home).map(|ty| (home, ty)));
    let example = |(home, ty): (Type, Type)| {
        let mut builder = Builder::new(menu, dice, home, 0);
        let result = builder.follow(recipe, ty)?;
        Some(builder.finish(result, Memory::default())).filter(|it| it.instructions().count() > 0)
    };
    let count = if menu.style.aim.ops.is_empty() { 4 } else { 24 };
    trials
        .filter(|trial| recipe.makes(Class::of(trial.1)))
        .filter_map(example)
        .take(count)
        .collect()
}

/// A store of a parameter, for an aim that allows nothing else.
fn bare_store(menu: &Menu) -> Option<Function> {
    let (dice, ty) = (&mut Dice::seeded(1), menu.style.types[0]);
    let mut builder = Builder::new(menu, dice, ty, 0);
    let value = builder.function.add_param(ty);
    let function = builder.finish(value, Memory::STORED);
    (function.results.is_empty() && has_aimed_mask(&menu.style.aim, &function)).then_some(function)
}
