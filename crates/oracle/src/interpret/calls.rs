//! What an unknown function does: it sees its arguments and the memory that it may read, changes
//! what it may write, and returns something. A target's intrinsic does what the machine does.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use laneproof_ir::{Callee, Element, Function, Lane, MemoryEffects, Node, PointerFlags, Type};
use rustc_hash::FxBuildHasher;

use super::run::Concrete;
use super::{Cell, Outputs, Site};
use crate::float::float;
use crate::input::{Datum, Input, Owner};
use crate::intrinsics::Evaluator;
use crate::program::{Uses, never_returns};
use crate::walk::{Step, Stop, Walker};

impl<'a> Concrete<'a, '_> {
    /// Answers the call that `walker` has come to. What the `source` declares holds for its target too.
    /// A call that does not return breaks.
    pub(super) fn answer(
        &mut self,
        walker: &mut Walker<'a, Self>,
        (name, call): (&str, &Node),
        (source, input): (&Function, &Input),
        outputs: &mut Outputs,
    ) -> Step<ControlFlow<()>> {
        let declared =
            if let Some(Callee::Declared(it)) = source.callee(name) { Some(it) } else { None };
        let promises =
            |index: usize| call.attributes.as_ref().and_then(|it| it.operands.get(index));
        let (ordinal, start) = (outputs.callees.len(), outputs.cells.len());
        outputs.callees.push((name.into(), 0));
        if walker.returned_types().any(|ty| ty.holds_pointers())
            || (0..call.operands.len()).any(|it| promises(it).is_some_and(|it| it.returned))
        {
            return Err(Stop::Undecided(
                "an unknown function that returns a pointer, or its argument",
            ));
        }

        walker.arguments(self, call, &mut outputs.cells)?;
        let (mut passed, mut end) = (Vec::new(), start);
        for (argument, &operand) in call.operands.iter().enumerate() {
            let ty = walker.frame.function[operand].ty;
            let span = end..end + ty.lanes();
            for pointer in outputs.cells[span.clone()].iter().filter(|_| ty.holds_pointers()) {
                if self.memory.hidden_alignment(self.program, pointer).is_some() {
                    return Err(Stop::Undecided("an unknown function that is given local memory"));
                }
                let flags = promises(argument).map_or(PointerFlags::empty(), |it| it.pointer);
                passed
                    .extend(self.memory.locate(self.program, pointer).map(|it| (it.object, flags)));
            }
            end = span.end;
            outputs.add(Site::Argument { call: ordinal, argument }, ty.element(), span);
        }

        // A callee does nothing that its caller has promised not to.
        let effects =
            declared.map_or(MemoryEffects::all(), |it| it.memory) & source.attributes().memory;
        // Calls that write nothing may change places, so their arguments are what tells them apart.
        let is_pure = !effects.intersects(MemoryEffects::WRITES);
        let lanes = outputs.cells[start..].iter().filter(|_| is_pure);
        let identity = lanes.fold(0, |hash, it| FxBuildHasher.hash_one((hash, it.known.bits)));
        outputs.callees[ordinal].1 = identity;
        let random = |salt: (usize, i64)| {
            FxBuildHasher.hash_one((input.seed, name, identity, salt)).rotate_left(23)
        };
        let is_shielded = self.program.interface.uses.contains(Uses::SHIELDS_FROM_CALLS);
        for object in 0..if is_shielded { 0 } else { self.memory.objects.len() } {
            let may = |access: MemoryEffects, denial: PointerFlags| {
                let is_passed =
                    passed.iter().any(|&(it, flags)| it == object && !flags.contains(denial));
                let (is_shared, allows) = match &self.memory.objects[object].owner {
                    &Owner::Param(param) => {
                        let flags = source
                            .param_attributes(laneproof_ir::Value::at(param))
                            .map(|it| it.pointer)
                            .unwrap_or_default();
                        let is_own = flags.intersects(PointerFlags::NOALIAS | PointerFlags::BYVAL);
                        (!is_own, !(is_own && flags.contains(denial)))
                    }
                    Owner::Global(name) => source
                        .global(name)
                        .map_or((false, false), |it| (!it.is_internal, !it.is_constant)),
                    Owner::Loaded(_) => (true, true),
                };
                let others = MemoryEffects::READS_OTHER | MemoryEffects::WRITES_OTHER;
                allows
                    && (is_passed && effects.intersects(access & MemoryEffects::ARGUMENTS)
                        || is_shared && effects.intersects(access & others))
            };
            let (reads, writes) = (
                may(MemoryEffects::READS, PointerFlags::WRITEONLY),
                may(MemoryEffects::WRITES, PointerFlags::READONLY),
            );
            if reads && self.supply.is_none() {
                outputs.add_memory(self.program, self.memory, object, Some(ordinal))?;
            }
            if writes && self.supply.is_none() && input.seed % 2 == 1 {
                self.scramble(input, object, |offset| random((ordinal, offset)))?;
            }
        }

        if walker.is_at_dead_end() || never_returns(source, name) {
            return Ok(ControlFlow::Break(()));
        }
        // A function that writes nothing may be taken to return the same again.
        let call = if is_pure { 0 } else { ordinal + 1 };
        let widths =
            walker.returned_types().flat_map(|ty| std::iter::repeat_n(ty.lane_bits(), ty.lanes()));
        let is_small = input.seed % 4 < 2;
        let result = |(width, lane)| {
            Cell::of(
                Lane::Bits(u128::from(random((call, lane))) % if is_small { 8 } else { u128::MAX }),
                width,
            )
        };
        let results: Vec<Cell> = widths.zip(0..).map(result).collect();
        walker.resume(self, &results).map(ControlFlow::Continue)
    }

    /// Answers the call of a target's intrinsic that `walker` has come to.
    ///
    /// Nothing says which result lanes an undefined operand lane spoils. So a source's result is then
    /// not compared, and a target gets some value for that lane, which is no worse than what it has.
    pub(super) fn evaluate(
        &mut self,
        walker: &mut Walker<'a, Self>,
        call: &Node,
        evaluator: &Evaluator,
    ) -> Step {
        let mut operands = Vec::new();
        walker.arguments(self, call, &mut operands)?;
        let is_target = self.lanes.is_single();
        let elements = |types: &mut dyn Iterator<Item = Type>| {
            Vec::from_iter(types.flat_map(|ty| std::iter::repeat_n(ty.element(), ty.lanes())))
        };
        let taken = elements(&mut call.operands.iter().map(|&it| walker.frame.function[it].ty));
        let given = elements(&mut walker.returned_types());
        let mut settled = |(cell, element): (Cell, &Element)| {
            let cell = if is_target { self.lanes.freeze(cell, element.bits()) } else { cell };
            cell.is_defined().then_some(cell.known.bits)
        };
        let results =
            match operands.into_iter().zip(&taken).map(&mut settled).collect::<Option<Vec<_>>>() {
                Some(operands) => {
                    let results = evaluator(&operands).filter(|it| it.len() == given.len());
                    let results = results.ok_or(Stop::Undecided(
                        "a target's intrinsic that fails when it is run alone",
                    ))?;
                    // A compiler may put its own arithmetic in its place, whose NaNs are any.
                    let cell = |(bits, &element): (u128, &Element)| {
                        let is_nan = element.is_float() && float(element, bits).is_nan();
                        if is_nan && !is_target {
                            Cell::nan(element, true)
                        } else {
                            Cell::defined(bits)
                        }
                    };
                    Vec::from_iter(results.into_iter().zip(&given).map(cell))
                }
                None if is_target => given.iter().map(|it| Cell::opaque(it.bits())).collect(),
                None => vec![Cell { opaque: true, ..Cell::POISON }; given.len()],
            };
        walker.resume(self, &results)
    }

    /// Gives new contents to all that the source reads or writes of an object, but for pointers.
    fn scramble(&mut self, input: &Input, object: usize, random: impl Fn(i64) -> u64) -> Step {
        let Input { objects, .. } = input;
        let written = objects[object].writable.iter().cloned().flatten();
        let bytes = written.map(|offset| Datum { object, offset, element: Element::Int(8) });
        let is_read = |it: &Datum| {
            it.object == object
                && objects[object].extent.contains(&it.offset)
                && it.element != Element::Pointer
        };
        let read = input.data.iter().copied().filter(is_read);
        bytes.chain(read).try_for_each(|datum| {
            self.memory.put(self.program, datum, Lane::Bits((random(datum.offset) % 16).into()))
        })
    }
}
