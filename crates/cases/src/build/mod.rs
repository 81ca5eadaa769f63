//! Builds a function from its result backwards, so that no instruction is dead.
//!
//! To make a value of some type, the builder draws a recipe, which asks in turn for operands. A
//! recipe gives `None` where it does not fit the type or the aim; its nodes are then taken back and
//! another is drawn. [`Builder::emit`] alone decides what the aim and the profile allow.

mod constants;
mod control;
mod emit;
mod finish;
mod float_modes;
mod memory;
mod menu;
mod permute;
mod promises;
mod subtargets;
mod types;

use std::ops::Range;

use laneproof_ir::{CastOp, Element, Function, Node, Op, Operands, Predicate, Type, Value};
use smallvec::SmallVec;

pub(crate) use constants::{fraction_bits, notable};
pub(crate) use emit::flags_for;
pub(crate) use finish::{Memory, Signature};
pub(crate) use float_modes::fits_constraint;
pub(crate) use memory::{AlignedPointer, INDEX, lane_bytes, named_by};
pub(crate) use permute::INTERLEAVES;
pub(crate) use subtargets::has_drawn_subtarget;

use crate::Profile;
use crate::class::Class;
use crate::dice::Dice;
use crate::style::Style;

/// A way to make a value of a wanted type.
#[derive(Debug)]
pub(crate) struct Recipe {
    pub(crate) build: fn(&mut Builder, Type) -> Option<Value>,
    /// The bits of [`crate::class`].
    pub(crate) kind: u8,
    /// How often it is drawn, for each profile.
    pub(crate) weights: [u8; Profile::Lanewise.column() + 1],
}

/// A style, and the recipes to build in it.
#[derive(Clone, Debug)]
pub(crate) struct Menu {
    pub(crate) style: Style,
    /// The recipes that can meet the aim, each with its weight.
    pub(crate) recipes: Vec<(&'static Recipe, u8)>,
    /// The recipes for each [`Class`] of type.
    pub(crate) by_class: [Vec<&'static Recipe>; Class::COUNT],
}

/// A function in the making.
pub(crate) struct Builder<'a, 'bytes> {
    pub(crate) menu: &'a Menu,
    /// The menu's.
    pub(crate) style: &'a Style,
    pub(crate) dice: &'a mut Dice<'bytes>,
    pub(crate) function: Function,
    /// The type that the function is mainly about, which guides the choice of others.
    pub(crate) home: Type,
    /// A value that new expressions should start from.
    pub(crate) focus: Option<Value>,
    /// Whether a missing input is converted from a parameter instead of becoming a new one.
    pub(crate) closed: bool,
    /// Whether new blocks and calls may be added.
    pub(crate) may_branch: bool,
    /// The nodes that are not on every path to here, whose instructions cannot be reused.
    pub(crate) hidden: Vec<Range<usize>>,
    /// Whether instructions may be of types that the aim does not name.
    is_lax: bool,
    /// The recipes that may still be used.
    fuel: usize,
    /// The recipes that may still be tried. Failures count too, so this bounds time and depth.
    tries: usize,
}

impl<'a, 'bytes> Builder<'a, 'bytes> {
    pub(crate) fn new(menu: &'a Menu, dice: &'a mut Dice<'bytes>, home: Type, fuel: usize) -> Self {
        let (style, mut function) = (&menu.style, Function::new("f"));
        function.byte_order = style.aim.byte_order;
        function.nodes.reserve(10);
        Self {
            menu,
            style,
            dice,
            function,
            home,
            focus: None,
            closed: false,
            may_branch: true,
            hidden: Vec::new(),
            is_lax: false,
            fuel,
            tries: 4 * fuel + 8,
        }
    }

    #[inline]
    pub(crate) fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    /// A value of `ty` by some recipe.
    pub(crate) fn produce(&mut self, ty: Type) -> Option<Value> {
        let menu = &self.menu.by_class[Class::of(ty)];
        self.fuel = self.fuel.saturating_sub(1);
        (0..4.min(menu.len() * 2)).find_map(|_| {
            self.tries = self.tries.checked_sub(1)?;
            let recipe = self.dice.pick(menu);
            self.follow(recipe, ty)
        })
    }

    /// A value of `ty` by `recipe`, or else no trace of the attempt.
    pub(crate) fn follow(&mut self, recipe: &Recipe, ty: Type) -> Option<Value> {
        let (mark, focus) = (self.function.nodes.len(), self.focus);
        let (blocks, hidden) = (self.function.blocks.len(), self.hidden.len());
        let value = (recipe.build)(self, ty);
        self.focus = focus;
        if value.is_none() {
            self.function.nodes.truncate(mark);
            self.function.blocks.truncate(blocks);
            self.hidden.truncate(hidden);
        }
        value
    }

    /// Builds what comes with an aimed type, such as an index, or the bits of a float.
    pub(crate) fn laxly<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let was_lax = std::mem::replace(&mut self.is_lax, true);
        let built = build(self);
        self.is_lax = was_lax;
        built
    }

    /// A value that is not a constant: a new expression while fuel lasts, or an old value.
    pub(crate) fn input(&mut self, ty: Type) -> Value {
        if self.fuel > 0
            && self.dice.chance(self.style.rates.growth)
            && let Some(value) = self.produce(ty)
        {
            return value;
        }
        self.leaf(ty)
    }

    /// An input or a constant.
    pub(crate) fn operand(&mut self, ty: Type) -> Value {
        if self.dice.chance(self.style.rates.constants) {
            self.constant(ty)
        } else {
            self.input(ty)
        }
    }

    /// Two operands. They are seldom the same, and the constant is usually the second.
    pub(crate) fn pair(&mut self, ty: Type) -> (Value, Value) {
        let foldable = self.style.rates.constants >= 40 || self.dice.chance(15);
        let first = if foldable { self.operand(ty) } else { self.input(ty) };
        let second = self.partner(first);
        if self.dice.chance(20) { (second, first) } else { (first, second) }
    }

    /// An operand of the type of `first`, and seldom `first` itself.
    pub(crate) fn partner(&mut self, first: Value) -> Value {
        let ty = self.ty(first);
        match self.operand(ty) {
            same if same == first && !self.dice.chance(15) => {
                let other = self.earlier(|value, node| value != first && is_input(node, ty));
                other.unwrap_or_else(|| self.fresh(ty))
            }
            other => other,
        }
    }

    /// A parameter or an earlier instruction, converted if need be.
    pub(crate) fn leaf(&mut self, ty: Type) -> Value {
        if let Some(focus) = self.focus
            && self.dice.chance(75)
            && let Some(value) = self.convert(focus, ty)
        {
            return value;
        }
        if self.dice.chance(self.style.rates.reuse) {
            let exact = !self.dice.chance(25);
            let fits = |other: Type| if exact { other == ty } else { other.bits() == ty.bits() };
            let old = self.earlier(|_, node| fits(node.ty) && node.op.is_instruction());
            if let Some(value) = old.and_then(|old| self.bitcast(old, ty)) {
                return value;
            }
        }
        match self.earlier(|_, node| is_input(node, ty)) {
            Some(param) if self.closed || !self.dice.chance(45) => param,
            _ => self.fresh(ty),
        }
    }

    /// A new parameter, or where the signature is closed, a conversion of one that is there.
    fn fresh(&mut self, ty: Type) -> Value {
        if self.closed {
            let tests: [&dyn Fn(Type) -> bool; 4] = [
                &|other| other != ty && other.bits() == ty.bits(),
                &|other| other != ty && other.element() == ty.element(),
                &|other| other != ty && other.lanes() == ty.lanes(),
                &|_| true,
            ];
            for near in tests {
                let is_near = |_, node: &Node| {
                    is_input(node, node.ty) && !node.ty.holds_pointers() && near(node.ty)
                };
                if let Some(value) = self.earlier(is_near).and_then(|it| self.convert(it, ty)) {
                    return value;
                }
            }
        }
        // Back ends disagree on how bits travel in registers, and seldom match what they make of it.
        if ty.element() == Element::Int(1)
            && !self.style.aim.names(ty)
            && (!self.style.aim.mask_parameters
                || !self.style.profile.is_broad() && !self.style.takes(ty)
                || self.dice.chance(60))
            && let Some(value) = self.comparison_of_leaves(ty)
        {
            return value;
        }
        self.function.add_param(ty)
    }

    fn comparison_of_leaves(&mut self, ty: Type) -> Option<Value> {
        let compared = self.same_shape(ty, |element| element.is_int() && element.bits() > 1)?;
        let (left, right) = (self.leaf(compared), self.constant(compared));
        let predicate = self.dice.pick(Predicate::ALL);
        self.compare(predicate, left, right)
    }

    /// One of the nodes so far that `fits`.
    pub(crate) fn earlier(&mut self, fits: impl Fn(Value, &Node) -> bool) -> Option<Value> {
        let (nodes, hidden) = (&self.function.nodes, &self.hidden);
        let is_seen = |at: &usize| {
            !hidden.iter().any(|it| it.contains(at)) || !nodes[*at].op.is_instruction()
        };
        let values = (0..nodes.len()).filter(is_seen).map(Value::at);
        self.dice.find(values.filter(|&value| fits(value, &nodes[value.index()])))
    }

    /// A value of `ty` that is made of the bits of `value`, by the shortest usual way.
    pub(crate) fn convert(&mut self, value: Value, ty: Type) -> Option<Value> {
        let from = self.ty(value);
        let bits = |ty: Type| ty.with_element(Element::Int(ty.lane_bits() as u8));
        if from.is_vector() && ty.is_vector() && from.is_scalable() != ty.is_scalable() {
            None
        } else if from.bits() == ty.bits() {
            self.bitcast(value, ty)
        } else if from.with_element(ty.element()) == ty {
            let value = self.bitcast(value, bits(from))?;
            if ty.lane_bits() == 1 && !self.dice.chance(20) {
                let (bound, predicate) =
                    (self.constant(bits(from)), self.dice.pick(Predicate::ALL));
                return self.compare(predicate, value, bound);
            }
            let extension = self.dice.pick(&[CastOp::ZExt, CastOp::SExt]);
            let value = self.resize(extension, value, bits(ty))?;
            self.bitcast(value, ty)
        } else if !ty.is_vector() {
            let lane = self.dice.below(from.lanes());
            let lane = self.extract(value, lane)?;
            self.convert(lane, ty)
        } else if !from.is_vector() {
            let lane = self.convert(value, ty.lane_type())?;
            self.broadcast(lane, ty)
        } else {
            let lane_bits = ty.lane_bits() as usize;
            let recut = ty.with_lanes(from.bits() / lane_bits);
            let cuts = lane_bits >= 8 && recut.bits() == from.bits() && self.style.takes(recut);
            let value = if cuts { self.bitcast(value, recut)? } else { value };
            let value = self.relength(value, ty.lanes())?;
            self.convert(value, ty)
        }
    }

    /// The same operations as `value` came by, on other inputs. Compilers merge such twins.
    pub(crate) fn twin(&mut self, value: Value, since: usize) -> Option<Value> {
        self.twin_within(value, since, &mut SmallVec::new())
    }

    fn twin_within(
        &mut self,
        value: Value,
        since: usize,
        made: &mut SmallVec<[(Value, Value); 8]>,
    ) -> Option<Value> {
        if let Some(known) = made.iter().find(|pair| pair.0 == value) {
            return Some(known.1);
        }
        let Node { op, ty, operands, .. } = self.function[value].clone();
        let twin = match op {
            Op::Const(_) => value,
            _ if ty.holds_pointers() => {
                let is_hidden = self.hidden.iter().any(|it| it.contains(&value.index()));
                (!op.is_instruction() || !is_hidden).then_some(value)?
            }
            Op::Member | Op::Phi(_) => self.leaf(ty),
            _ if op.is_call_like() => self.leaf(ty),
            _ if value.index() < since || !op.is_instruction() || made.len() > 12 => self.leaf(ty),
            mut op => {
                let mut twins = Operands::new();
                for (place, &operand) in operands.iter().enumerate() {
                    twins.push(match self.function.constant(operand) {
                        Some(_) if self.ty(operand).bits() > 0 && self.dice.chance(35) => {
                            self.constant_for(&op, place, operand)
                        }
                        _ => self.twin_within(operand, since, made)?,
                    });
                }
                if self.dice.chance(12) {
                    op = self.sibling(&op, ty);
                }
                self.emit(op, ty, &twins)?
            }
        };
        made.push((value, twin));
        Some(twin)
    }
}

fn is_input(node: &Node, ty: Type) -> bool {
    node.ty == ty && matches!(node.op, Op::Param(_) | Op::Load(_))
}
