//! Changes a function a little, to explore around a test or a case that did something new.

use std::ops::Range;

use arbitrary::Unstructured;
use laneproof_ir::{
    Attributes, BlockId, Flags, FloatClasses, Function, Node, Op, PointerFlags, Type, Value,
};

use crate::Generator;
use crate::build::{Builder, fits_constraint, flags_for};
use crate::dice::Dice;
use crate::edit::{immediates, is_pinned, normalized, splice, targets_mut};
use crate::reshape::{Keep, with_lanes, with_types};

impl Generator {
    /// `function` after one to three changes: to a mask, a constant, an operation, its flags or its
    /// operands; a new expression around or in place of a value; other lane counts or elements; or other
    /// targets of a branch.
    ///
    /// A valid function gives a valid one, and straight-line code stays so unless the aim is
    /// [general](crate::Aim::general). What is added keeps to the aim, and flags and attributes
    /// that the aimed release cannot read are dropped. It is rare, but possible, that nothing changes.
    pub fn mutate(&self, function: &Function, source: &mut Unstructured) -> Function {
        Dice::over(source, |dice| {
            let mut function = function.clone();
            if function.verify().is_err() {
                return function;
            }
            let stays_straight =
                !self.menu.style.aim.general && function.verify_straight_line().is_ok();
            let check =
                if stays_straight { Function::verify_straight_line } else { Function::verify };
            self.fit_release(&mut function);
            let mut changes = dice.pick(&[1, 1, 1, 2, 2, 3]);
            for _ in 0..12 {
                let changed = self.change(&normalized(&function, true), dice);
                let changed =
                    changed.map(|it| normalized(&it, true)).filter(|it| check(it).is_ok());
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
        if !function.blocks.is_empty() && dice.chance(6) {
            return with_targets_swapped(function, dice);
        }
        let kind = dice.below(16);
        if kind >= 14 {
            return self.change_types(function, dice);
        }
        let immediates = immediates(function);
        let values = (0..function.nodes.len()).map(Value::at).filter(|it| !immediates[it.index()]);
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
            .find(|ty| ty.is_vector() && ty.bits() > 0);

        // The builder sees only what comes before, so whatever it reuses is defined in time.
        let block = function.block_of(value);
        let seen = if kind > 8 { first_place_after(function, value) } else { value.index() };
        let home = home.unwrap_or(self.menu.style.types[0]);
        let mut builder = Builder::new(&self.menu, dice, home, 1);
        builder.function = function.clone();
        builder.function.nodes.truncate(seen);
        (builder.closed, builder.may_branch) = (true, false);
        builder.hidden = bypassed_nodes(function, block);
        let mut node = function[value].clone();
        let stand_in = match kind {
            0..=8 => {
                let node = &mut node;
                let place = builder.dice.below(node.operands.len());
                match kind {
                    0..=2 => {
                        let sibling = builder.sibling(&node.op, node.ty);
                        node.op = fits_constraint(node, &sibling).then_some(sibling)?;
                    }
                    3 => node.flags ^= builder.some_flags(flags_for(node, &self.menu.style.aim)),
                    4 if node.operands.len() > 1 => {
                        let places = [place.max(1) - 1, place.max(1)];
                        let [first, second] = places.map(|it| function[node.operands[it]].ty);
                        let is_free = places.iter().all(|&it| !is_pinned(function, node, it));
                        (is_free && first == second)
                            .then(|| node.operands.swap(places[0], places[1]))?
                    }
                    _ => {
                        let old = node
                            .operands
                            .get(place)
                            .copied()
                            .filter(|&it| it.index() < seen && builder.ty(it).bits() > 0)
                            .filter(|_| !is_pinned(function, node, place))?;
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

        let Builder { function: mut built, dice, .. } = builder;
        let (mut changed, added) = (function.clone(), built.nodes.split_off(seen));
        let count = added.len();
        changed.symbols = built.symbols;
        // The new nodes are set apart at first, so that their own uses of the value stay.
        let blanks = vec![Node::new(Op::Freeze, Type::VOID, &[]); count];
        splice(&mut changed, block, seen, blanks);
        match stand_in {
            Some(stand_in) => changed
                .uses_mut(|user| !user.op.is_member())
                .filter(|it| **it == value && !dice.chance(20))
                .for_each(|it| *it = stand_in),
            None => {
                let later = node.operands.iter_mut().zip(&function[value].operands);
                // Only a phi has operands that the new nodes have moved.
                for (operand, _) in later.filter(|(_, old)| old.index() >= seen) {
                    *operand = Value::at(operand.index() + count);
                }
                changed.nodes[seen + count] = node;
            }
        }
        changed.nodes.splice(seen..seen + count, added);
        Some(changed)
    }

    fn change_types(&self, function: &Function, dice: &mut Dice) -> Option<Function> {
        let changed = if dice.chance(50) {
            let data = function.nodes.iter().map(|node| node.ty).filter(|ty| ty.lane_bits() > 1);
            let (from, to) = (dice.find(data)?.element(), self.menu.style.element(dice));
            with_types(function, |ty| if ty.element() == from { ty.with_element(to) } else { ty })
        } else {
            let keep =
                dice.pick(&[Keep::Twice, Keep::Twice, Keep::Part { of: 2 }, Keep::AllButOne]);
            with_lanes(function, keep, dice.below(keep.choices()), None)
        };
        let is_taken = |ty: Type| ty.bits() == 0 || self.menu.style.takes(ty);
        let mut nodes = changed.nodes.iter().zip(&function.nodes);
        nodes.all(|(new, old)| new.ty == old.ty || is_taken(new.ty)).then_some(changed)
    }

    /// Drops the flags and attributes that came after the aimed release.
    fn fit_release(&self, function: &mut Function) {
        let aim = &self.menu.style.aim;
        let fit = |attributes: &mut Attributes| {
            attributes.range.take_if(|_| !aim.reads(19));
            for (flag, since) in [
                (PointerFlags::WRITABLE, 18),
                (PointerFlags::DEAD_ON_UNWIND, 18),
                (PointerFlags::DEAD_ON_RETURN, 21),
            ] {
                if !aim.reads(since) {
                    attributes.pointer -= flag;
                }
            }
            if !aim.reads(21) && !attributes.captures.is_empty() {
                attributes.captures = Default::default();
            }
            attributes.initializes.take_if(|_| !aim.reads(19));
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
                Op::Address { .. } => (19, Flags::NUSW | Flags::NUW),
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

/// The first position at which an instruction can use `value`: past parameters, phis and members.
pub(crate) fn first_place_after(function: &Function, value: Value) -> usize {
    let block = function.blocks.get(function.block_of(value).0);
    let end = block.map_or(function.nodes.len(), |it| it.nodes.end);
    let is_phi = |&at: &usize| matches!(function.nodes[at].op, Op::Phi(_));
    let last = (value.index()..end).rfind(is_phi).map_or(value, Value::at);
    (function.members(last).last().unwrap_or(last).index() + 1).max(function.params().len())
}

/// The nodes of the earlier blocks that an edge on the way to `block` jumps over.
fn bypassed_nodes(function: &Function, block: BlockId) -> Vec<Range<usize>> {
    let (mut bypassed, mut furthest) = (Vec::new(), 0);
    for (index, earlier) in function.blocks.iter().enumerate().take(block.0) {
        bypassed.extend((furthest > index).then(|| earlier.nodes.clone()));
        let targets = earlier.exit.successors().filter(|&it| it <= block);
        furthest = targets.fold(furthest, |most, it| most.max(it.0));
    }
    bypassed
}

fn with_targets_swapped(function: &Function, dice: &mut Dice) -> Option<Function> {
    let mut changed = function.clone();
    let mut targets = targets_mut(&mut changed.blocks[dice.below(function.blocks.len())].exit);
    let (last, others) = targets.split_last_mut()?;
    let other = dice.below(others.len());
    std::mem::swap(*last, *others.get_mut(other)?);
    Some(changed)
}
