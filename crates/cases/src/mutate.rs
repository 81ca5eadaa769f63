//! Changes a function a little, to explore around a test or a case that did something new.

use arbitrary::Unstructured;
use laneproof_ir::{Attributes, Flags, FloatClasses, Function, Op, Type, Value};

use crate::Generator;
use crate::build::{Builder, flags_for};
use crate::dice::Dice;
use crate::edit::normalized;
use crate::reshape::{Keep, with_lanes, with_types};

impl Generator {
    /// `function` after one to three changes: to a mask, a constant, an operation, its flags or its
    /// operands; a new expression around or in place of a value; or other lane counts or elements.
    ///
    /// A valid function gives a valid one. What is added keeps to the aim, and flags and attributes
    /// that the aimed release cannot read are dropped. It is rare, but possible, that nothing changes.
    pub fn mutate(&self, function: &Function, source: &mut Unstructured) -> Function {
        Dice::over(source, |dice| {
            let mut function = function.clone();
            if function.validate().is_err() {
                return function;
            }
            self.fit_release(&mut function);
            let mut changes = dice.pick(&[1, 1, 1, 2, 2, 3]);
            for _ in 0..12 {
                let changed = self.change(&normalized(&function, true), dice);
                let changed =
                    changed.map(|it| normalized(&it, true)).filter(|it| it.validate().is_ok());
                if let Some(changed) = changed.filter(|it| *it != normalized(&function, true)) {
                    (function, changes) = (changed, changes - 1);
                }
                if changes == 0 {
                    break;
                }
            }
            function
        })
    }

    fn change(&self, function: &Function, dice: &mut Dice) -> Option<Function> {
        let kind = dice.below(16);
        if kind >= 14 {
            return self.change_types(function, dice);
        }
        let values = (0..function.nodes.len()).map(Value::at);
        let fits = |&value: &Value| match (kind, &function[value].op) {
            (0..=4, op) => op.is_instruction(),
            (5..=8, _) => !function[value].operands.is_empty(),
            _ => function[value].ty.bits() > 0,
        };
        let value = dice.find(values.filter(fits))?;
        let home = function.nodes[..=value.index()]
            .iter()
            .rev()
            .map(|node| node.ty)
            .find(|ty| ty.is_vector());

        // The builder sees only what comes before, so whatever it reuses is defined in time.
        let seen = (value.index() + usize::from(kind > 8)).max(function.params().len());
        let home = home.unwrap_or(self.style.types[0]);
        let mut builder = Builder::new(&self.style, dice, home, 1);
        builder.function = function.clone();
        builder.closed = true;
        let mut rest = builder.function.nodes.split_off(seen);
        let stand_in = match kind {
            0..=8 => {
                let node = &mut rest[0];
                let place = builder.dice.below(node.operands.len());
                match kind {
                    0..=2 => node.op = builder.sibling(&node.op, node.ty),
                    3 => node.flags ^= builder.some_flags(flags_for(node, &self.style.aim)),
                    4 if node.operands.len() > 1 => {
                        node.operands.swap(place.max(1) - 1, place.max(1))
                    }
                    _ => {
                        let old = node
                            .operands
                            .get(place)
                            .copied()
                            .filter(|&it| builder.ty(it).bits() > 0)?;
                        let was_constant = builder.function.constant(old).is_some();
                        node.operands[place] =
                            match builder.dice.chance(if was_constant { 85 } else { 35 }) {
                                true => builder.constant_for(&node.op, place, old),
                                false => builder.leaf(builder.ty(old)),
                            };
                    }
                }
                node.flags &= node.op.allowed_flags(node.ty);
                let is_new = node.op != function[value].op;
                (!is_new || builder.allows(node)).then_some(None)?
            }
            _ => {
                builder.focus = Some(value);
                Some(builder.produce(function[value].ty)?)
            }
        };

        let Builder { function: mut changed, dice, .. } = builder;
        let added = changed.nodes.len() - seen;
        let mut relocate = |it: &mut Value| match stand_in {
            Some(stand_in) if *it == value && !dice.chance(20) => *it = stand_in,
            _ if it.index() >= seen => *it = Value::at(it.index() + added),
            _ => {}
        };
        let settled = usize::from(stand_in.is_none());
        rest.iter_mut().skip(settled).flat_map(|node| &mut node.operands).for_each(&mut relocate);
        changed.results.iter_mut().for_each(relocate);
        changed.nodes.append(&mut rest);
        Some(changed)
    }

    fn change_types(&self, function: &Function, dice: &mut Dice) -> Option<Function> {
        let changed = if dice.chance(50) {
            let data = function.nodes.iter().map(|node| node.ty).filter(|ty| ty.lane_bits() > 1);
            let (from, to) = (dice.find(data)?.element(), self.style.element(dice));
            with_types(function, |ty| if ty.element() == from { ty.with_element(to) } else { ty })
        } else {
            let keep =
                dice.pick(&[Keep::Twice, Keep::Twice, Keep::Part { of: 2 }, Keep::AllButOne]);
            with_lanes(function, keep, dice.below(keep.choices()), None)
        };
        let is_taken = |ty: Type| ty.bits() == 0 || self.style.takes(ty);
        let mut nodes = changed.nodes.iter().zip(&function.nodes);
        nodes.all(|(new, old)| new.ty == old.ty || is_taken(new.ty)).then_some(changed)
    }

    /// Drops the flags and attributes that came after the aimed release.
    fn fit_release(&self, function: &mut Function) {
        let aim = &self.style.aim;
        let fit = |attributes: &mut Attributes| {
            attributes.range.take_if(|_| !aim.reads(19));
            if !aim.reads(17) {
                attributes.nofpclass = FloatClasses::empty();
            }
        };
        fit(&mut function.result_attributes);
        for node in &mut function.nodes {
            let (since, flags) = match &mut node.op {
                Op::Param(attributes) => {
                    fit(attributes);
                    continue;
                }
                Op::Binary(_) => (18, Flags::DISJOINT),
                Op::Cast(_) if !aim.reads(18) => (18, Flags::all()),
                Op::Cast(_) => (19, Flags::NUW | Flags::NSW),
                Op::Float(op) if op.is_cast() => {
                    (if node.flags == Flags::NNEG { 19 } else { 20 }, Flags::all())
                }
                _ => (20, Flags::SAMESIGN),
            };
            if !aim.reads(since) {
                node.flags -= flags;
            }
            if let Some(promised) = &mut node.attributes {
                promised.operands.iter_mut().chain([&mut promised.result]).for_each(fit);
            }
        }
    }
}
