//! What an unknown function does: it sees its arguments and the memory that it can reach, changes what
//! it may write, and returns anything, or halts, or unwinds.
//!
//! The source's attributes say what it may do. A replacement calls the same function, so it follows the
//! source's calls, and must promise no more of them.

use std::hash::{BuildHasher, Hash};

use laneproof_ir::{Element, FunctionFlags, Initialized, Lane, MemoryEffects, Node, PointerFlags};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::memory::{Pointee, Rights};
use super::outputs::{End, Outputs, Site};
use super::run::Concrete;
use super::{Cell, RunConfig};
use crate::input::{Owner, Reference};
use crate::walk::{Contract, Domain, Step, Stop, Trap, Walker};

pub(crate) const DIFFERENT_CALLS: Stop = Stop::Undecided("the functions make different calls");

pub(super) const OTHER: MemoryEffects =
    MemoryEffects::READS_OTHER.union(MemoryEffects::WRITES_OTHER);

/// Each promise about a callee, and what a replacement has that makes it without its source.
const PROMISES: [(FunctionFlags, Trap); 6] = [
    (FunctionFlags::WILLRETURN, Trap::Halts),
    (FunctionFlags::NOUNWIND, Trap::Unwinds),
    (FunctionFlags::NOFREE, Trap::Frees),
    (FunctionFlags::NOSYNC, Trap::Synchronizes),
    (FunctionFlags::NORECURSE, Trap::Recursion),
    (FunctionFlags::SPECULATABLE, Trap::Speculated),
];

/// What a callee may do at one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Leeway {
    pub(super) contract: Contract,
    /// For each lane of the pointers among its arguments.
    pub(super) pointers: Vec<(Rights, Option<Box<Initialized>>)>,
    pub(super) is_tail: bool,
}

impl Leeway {
    fn writes(&self) -> bool {
        self.contract.memory.intersects(MemoryEffects::WRITES)
    }

    /// How it may end other than by returning, if it may.
    fn other_end(&self, prefers_unwinding: bool) -> Option<End> {
        let halts =
            (!self.contract.flags.contains(FunctionFlags::WILLRETURN)).then_some(End::Halts);
        let unwinds =
            (!self.contract.flags.contains(FunctionFlags::NOUNWIND)).then_some(End::Unwinds);
        if prefers_unwinding { unwinds.or(halts) } else { halts.or(unwinds) }
    }

    /// Checks that a replacement leaves the callee all that this does.
    fn check(&self, replacement: &Self) -> Step {
        let added = replacement.contract.flags - self.contract.flags;
        if !replacement.contract.memory.contains(self.contract.memory - MemoryEffects::ARGUMENTS) {
            return Err(Trap::Attribute.into());
        }
        for ((rights, initialized), (theirs, promised)) in
            self.pointers.iter().zip(&replacement.pointers)
        {
            return Err(match *rights - *theirs {
                _ if promised.is_some() && promised != initialized => Trap::Uninitialized,
                lost if lost.is_empty() => continue,
                _ if replacement.is_tail && theirs.is_empty() => Trap::Tail,
                lost if lost.intersects(Rights::READ | Rights::WRITE) => Trap::Attribute,
                lost if lost.intersects(Rights::KEEP) => Trap::Captured,
                _ => Trap::Frees,
            }
            .into());
        }
        PROMISES.iter().find(|it| added.contains(it.0)).map_or(Ok(()), |it| Err(it.1.into()))
    }
}

/// One call of an unknown function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub(crate) callee: Box<str>,
    leeway: Leeway,
    /// A hash of the locals that it is given and can reach, which a replacement may lay out otherwise.
    locals: u64,
    /// A hash of all that its results depend on, and whether some of that is not defined.
    identity: u64,
    has_undefined: bool,
    /// The first lanes that it returns.
    pub(crate) results: Vec<(Lane, Element)>,
    pub(crate) end: End,
}

/// The calls of one run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Calls {
    pub(crate) all: Vec<Call>,
    /// The positions of those that a replacement must make too, and in this order. The others write nothing,
    /// and surely return or repeat an earlier one.
    pub(crate) events: Vec<usize>,
    /// Those that write nothing: by callee, by callee and locals, and by all that they depend on.
    readers: FxHashMap<u64, usize>,
    /// How many calls may have written other memory, and inaccessible memory.
    epochs: [usize; 2],
    /// Whether a replacement has made one that its source has not, and that need not be harmless.
    pub(crate) has_extra: bool,
}

impl Calls {
    /// The number of the last event that may also not return.
    pub(crate) fn last_that_may_end(&self) -> Option<usize> {
        self.events.iter().rposition(|&it| self.all[it].leeway.other_end(false).is_some())
    }

    fn reader(&self, key: impl Hash) -> Option<&Call> {
        self.readers.get(&hash(key)).map(|&it| &self.all[it])
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value).rotate_left(23)
}

impl<'a> Concrete<'a, '_> {
    /// Answers the call that `walker` has come to, and says how it has ended.
    pub(super) fn answer(
        &mut self,
        walker: &mut Walker<'a, Self>,
        (name, call): (&str, &Node),
        config: RunConfig<'_>,
        outputs: &mut Outputs,
    ) -> Step<End> {
        let mut arguments = Vec::new();
        walker.arguments(self, call, &mut arguments)?;
        let given = arguments.clone();
        let is_entered = walker.enter_site(self, call, &mut arguments)?;
        let pointers = pointers(walker, call, &arguments);
        let own = self.leeway(walker.contract(name, call)?, call, &pointers);
        let (ordinal, script) = (outputs.calls.events.len(), config.script.map(|it| &it.calls));
        let next = script
            .and_then(|it| Some(&it.all[*it.events.get(ordinal)?]))
            .filter(|it| *it.callee == *name);
        let is_speculatable = own.contract.flags.contains(FunctionFlags::SPECULATABLE);
        let leeway = match (script, next, script.and_then(|it| it.reader(name))) {
            (None, ..) => own.clone(),
            (_, Some(next), None) => next.leeway.clone(),
            (_, Some(next), Some(_)) if own.writes() || own.other_end(false).is_some() => {
                next.leeway.clone()
            }
            (_, _, Some(reader)) => reader.leeway.clone(),
            _ if is_speculatable && !own.writes() => own.clone(),
            _ => return Err(DIFFERENT_CALLS),
        };

        let (first_cell, first_section) = (outputs.cells.len(), outputs.sections.len());
        let mut lanes = &given[..];
        for (argument, &operand) in call.operands.iter().enumerate() {
            let (ty, start) = (walker.frame.function[operand].ty, outputs.cells.len());
            outputs.cells.extend(lanes.split_off(..ty.lanes()).unwrap_or_default());
            outputs.add(
                Site::Argument { call: ordinal, argument },
                ty.element(),
                start..outputs.cells.len(),
            );
        }
        let reach = self.reach(config.source, &leeway, &pointers)?;
        let locals = self.show(&reach, (ordinal, first_cell), outputs)?;

        // A function that writes nothing gives the same for the same.
        let seen = &outputs.cells[first_cell..];
        let epochs = [MemoryEffects::READS_OTHER, MemoryEffects::READS_INACCESSIBLE];
        let epochs = [0, 1].map(|it| {
            leeway.contract.memory.contains(epochs[it]).then_some(outputs.calls.epochs[it])
        });
        let bits = seen.iter().fold(0, |all, it| hash((all, it.known.bits, it.poison, it.undef)));
        let identity = if leeway.writes() {
            hash((name, ordinal))
        } else {
            hash((name, locals, epochs, bits))
        };
        let worst = seen
            .iter()
            .filter(|it| !it.is_defined() && !leeway.writes())
            .max_by_key(|it| it.opaque)
            .copied();
        let is_repeat = outputs.calls.reader(identity).is_some();
        let is_event = leeway.writes() || leeway.other_end(false).is_some() && !is_repeat;
        let mut end = End::Returns;
        match script {
            None if is_event => {
                let must_end = leeway.contract.flags.contains(FunctionFlags::NORETURN)
                    || walker.is_at_dead_end();
                let ends = must_end || config.input.setting.last_call == Some(ordinal);
                end =
                    leeway.other_end(config.input.setting.unwinds).filter(|_| ends).unwrap_or(end);
            }
            None => {}
            Some(script) if is_event => {
                let model = next.filter(|it| it.locals == locals).ok_or(DIFFERENT_CALLS)?;
                // Calls that write nothing may have changed places.
                let is_its_own = script.reader(identity).map(|it| it.identity == model.identity);
                if !is_its_own
                    .unwrap_or(leeway.writes() || model.end == End::Returns || model.has_undefined)
                {
                    return Err(DIFFERENT_CALLS);
                }
                model.leeway.check(&own)?;
                end = model.end;
            }
            Some(script) => match (script.reader(identity), script.reader((name, locals))) {
                (Some(model), _) => model.leeway.check(&own)?,
                (None, None) if !is_speculatable => return Err(DIFFERENT_CALLS),
                // What the source leaves undefined, a replacement may fill in.
                (None, Some(_)) if script.reader((name, "undefined")).is_some() => {}
                (None, _) => outputs.calls.has_extra |= !is_speculatable,
            },
        }
        if script.is_some() && reach.iter().any(|it| self.memory.is_barred(it.pointee)) {
            return Err(Trap::Tail.into());
        } else if end == End::Returns && own.contract.flags.contains(FunctionFlags::NORETURN) {
            return Err(Trap::Attribute.into());
        }

        let position = outputs.calls.all.len();
        if is_event {
            outputs.calls.events.push(position);
        } else {
            outputs.cells.truncate(first_cell);
            outputs.sections.truncate(first_section);
        }
        if !leeway.writes() {
            let keys = [hash(name), hash((name, locals)), hash(identity)].into_iter();
            let keys = keys.chain(worst.map(|_| hash((name, "undefined"))));
            outputs.calls.readers.extend(keys.map(|it| (it, position)));
        }
        for (epoch, place) in outputs
            .calls
            .epochs
            .iter_mut()
            .zip([MemoryEffects::WRITES_OTHER, MemoryEffects::WRITES_INACCESSIBLE])
        {
            *epoch += usize::from(leeway.contract.memory.contains(place));
        }
        self.change(&reach, config.input, identity)?;
        let lent = self::pointers(walker, call, &given);
        let with_right = |right| {
            let all = lent.iter().zip(&leeway.pointers);
            Vec::from_iter(all.filter(|(_, it)| it.0.contains(right)).map(|(it, _)| it.1))
        };
        if is_event && config.input.setting.freeing_call == Some(ordinal) {
            with_right(Rights::FREE).iter().for_each(|it| self.memory.free(it));
        }
        let results = match worst {
            _ if end != End::Returns => Vec::new(),
            // The same arguments may be better defined elsewhere, and a compiler may merge the calls.
            Some(worst) => {
                let opaque = script.is_none() || worst.opaque || !worst.poison;
                walker
                    .returned_types()
                    .flat_map(|ty| {
                        vec![(Cell { opaque, ..Cell::POISON }, ty.element()); ty.lanes()]
                    })
                    .collect()
            }
            None => self.results(
                walker,
                (call, &given, &with_right(Rights::KEEP)),
                (identity, is_event.then_some(ordinal)),
                config,
            )?,
        };
        let shown = results.iter().take(8).map(|(cell, element)| (cell.lane(), *element)).collect();
        outputs.calls.all.push(Call {
            callee: name.into(),
            leeway,
            locals,
            identity,
            has_undefined: worst.is_some(),
            results: shown,
            end,
        });
        if end == End::Returns {
            for (operand, pointer) in &pointers {
                let promises = call.attributes.as_ref().and_then(|it| it.operands.get(*operand));
                promises.into_iter().for_each(|it| self.memory.note_initialized(pointer, it));
            }
            if is_entered {
                self.leave(&[])?;
            }
            walker.resume(self, &Vec::from_iter(results.into_iter().map(|it| it.0)))?;
        }
        Ok(end)
    }

    /// What the attributes of this function let a callee do, with all that follows from them.
    fn leeway(&self, mut contract: Contract, call: &Node, pointers: &[(usize, Cell)]) -> Leeway {
        let mut limit = Rights::empty();
        limit.set(Rights::READ, contract.memory.contains(MemoryEffects::READS_ARGUMENTS));
        limit.set(Rights::WRITE, contract.memory.contains(MemoryEffects::WRITES_ARGUMENTS));
        limit.set(
            Rights::KEEP,
            contract.memory.intersects(MemoryEffects::WRITES - MemoryEffects::ARGUMENTS),
        );
        limit.set(
            Rights::FREE,
            limit.contains(Rights::WRITE) && !contract.flags.contains(FunctionFlags::NOFREE),
        );
        let of_pointer = |(operand, pointer): &(usize, Cell)| {
            let pointee = self.memory.pointee(pointer).filter(|_| pointer.is_defined());
            let promises = call.attributes.as_ref().and_then(|it| it.operands.get(*operand));
            let rights =
                pointee.map_or(Rights::empty(), |it| self.memory.rights(pointer, it) & limit);
            (rights, promises.and_then(|it| it.initializes.clone()).filter(|_| pointee.is_some()))
        };
        let pointers = Vec::from_iter(pointers.iter().map(of_pointer));
        let has = |right| pointers.iter().any(|it| it.0.contains(right));
        contract.memory.set(MemoryEffects::READS_ARGUMENTS, has(Rights::READ));
        contract.memory.set(MemoryEffects::WRITES_ARGUMENTS, has(Rights::WRITE));
        if contract.flags.contains(FunctionFlags::SPECULATABLE) {
            contract.flags |= FunctionFlags::WILLRETURN | FunctionFlags::NOUNWIND;
        }
        if !contract.memory.intersects(MemoryEffects::WRITES) {
            contract.flags |= FunctionFlags::NOFREE;
            for (premise, conclusion) in [
                (!contract.flags.contains(FunctionFlags::CONVERGENT), FunctionFlags::NOSYNC),
                (contract.flags.contains(FunctionFlags::MUSTPROGRESS), FunctionFlags::WILLRETURN),
            ] {
                contract.flags |= if premise { conclusion } else { FunctionFlags::empty() };
            }
        }
        Leeway {
            contract,
            pointers,
            is_tail: call.attributes.as_ref().is_some_and(|it| it.is_tail),
        }
    }

    /// The lanes that a callee returns, which `identity` decides. It may return the pointers that it has `kept`.
    fn results(
        &mut self,
        walker: &Walker<'a, Self>,
        (call, arguments, kept): (&Node, &[Cell], &[Cell]),
        (identity, ordinal): (u64, Option<usize>),
        config: RunConfig<'_>,
    ) -> Step<Vec<(Cell, Element)>> {
        let elements =
            walker.returned_types().flat_map(|ty| std::iter::repeat_n(ty.element(), ty.lanes()));
        let promises = call.attributes.as_deref();
        if let Some(returned) =
            promises.and_then(|it| it.operands.iter().position(|it| it.returned))
        {
            let before =
                call.operands[..returned].iter().map(|&it| walker.frame.function[it].ty.lanes());
            let given = arguments[before.sum()..].iter().copied();
            return Ok(given.zip(elements).collect());
        }
        let result = |(lane, element): (usize, Element)| {
            let cell = match element {
                Element::Pointer => {
                    let is_fresh = promises
                        .is_some_and(|it| it.result.pointer.contains(PointerFlags::NOALIAS));
                    self.returned_pointer(ordinal.filter(|_| !is_fresh && lane == 0), kept, config)?
                }
                _ => Cell::of(
                    super::answers::lane(config.input, hash((identity, lane)), element),
                    element.bits(),
                ),
            };
            Ok((cell, element))
        };
        elements.enumerate().map(result).collect()
    }

    /// Null, poison, an argument, a pointer to memory that others lead to as well, or one to new memory.
    fn returned_pointer(
        &mut self,
        ordinal: Option<usize>,
        kept: &[Cell],
        config: RunConfig<'_>,
    ) -> Step<Cell> {
        let unfollowed = Stop::Undecided(
            "an unknown function that returns a `noalias` pointer, several, or one without an effect",
        );
        let (input, owner) = (config.input, Owner::Returned(ordinal.ok_or(unfollowed)?));
        let to = |object| Reference { object, offset: 0 }.lane();
        let objects = &self.memory.objects;
        let key = hash((input.seed, &owner));
        if key % 8 == 3 && !kept.is_empty() && !input.setting.gives_poison {
            return Ok(kept[(key / 8) as usize % kept.len()]);
        }
        let mut shared = (0..objects.len()).filter(|&it| match objects[it].owner {
            Owner::Param(_) => key % 8 == 1 && self.exposure(config.source, Pointee::Object(it)).0,
            Owner::Returned(earlier) => key % 8 == 2 && Some(earlier) < ordinal,
            _ => false,
        });
        let own = objects.iter().position(|it| it.owner == owner);
        let lane = match (key % 8, shared.next(), own) {
            (0..4, ..) if input.setting.gives_poison => Lane::Poison,
            (0, ..) => Lane::Bits(0),
            (_, Some(object), _) | (_, _, Some(object)) => to(object),
            _ if self.supply.is_some() => self.memory.new_object(owner),
            _ => return Err(unfollowed),
        };
        Ok(self.memory.pointer(lane, None, self.program.interface.pointer_bits))
    }
}

/// Each lane of the pointers among the arguments, with the position of its operand.
fn pointers<D: Domain>(
    walker: &Walker<'_, D>,
    call: &Node,
    arguments: &[Cell],
) -> Vec<(usize, Cell)> {
    let types = call.operands.iter().map(|&it| walker.frame.function[it].ty).enumerate();
    let lanes = types
        .flat_map(|(operand, ty)| std::iter::repeat_n((operand, ty), ty.lanes()))
        .zip(arguments);
    lanes
        .filter(|((_, ty), _)| ty.holds_pointers())
        .map(|((operand, _), cell)| (operand, *cell))
        .collect()
}
