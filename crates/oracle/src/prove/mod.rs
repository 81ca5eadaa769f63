//! The prover: a symbolic run of both functions for each path, and a comparison of their lanes.
//!
//! A lane is a value and a condition under which it is poison. Values are normalised, so that moved
//! bits and reordered arithmetic come out as the same term. A target's lane is right if its value is
//! the source's and its causes of poison are among the source's. The prover never refutes.

mod algebra;
mod conditions;
mod cone;
mod domain;
mod freeze;
mod memory;
mod origin;
mod runs;
mod terms;
mod trace;

use laneproof_ir::Lane;

use self::cone::Enumerator;
pub(crate) use self::cone::Hint;
use self::terms::{Base, Sym, SymLane, Undefness};
use self::trace::{Side, Trace, Workspace};
use crate::options::{Effort, Options};
use crate::origin::Origin;
use crate::program::{Program, Uses};
use crate::walk::Storage;

const MAX_HINTS: usize = 4;
/// The most times that one proof splits a path in two.
const MAX_FORKS: usize = 128;

/// What is left when a proof fails.
#[derive(Default)]
pub(crate) struct Unproved {
    /// The lanes of the results that are not proved; `None` if that is all of them.
    pub(crate) lanes: Option<Vec<usize>>,
    pub(crate) hints: Vec<Hint>,
}

#[derive(Default)]
pub(crate) struct Prover {
    space: Workspace,
    storage: Storage<SymLane>,
    source: Trace,
    target: Trace,
}

impl Prover {
    pub(crate) fn prove(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        options: Options,
    ) -> Result<(), Unproved> {
        if source.uses(Uses::LOOPS | Uses::ORDERED | Uses::EXCEPTIONS | Uses::ROUNDING) {
            return Err(Unproved::default());
        }
        self.begin(source, options);
        let (mut pending, mut forks) = (Vec::new(), 0);
        loop {
            match (self.prove_path(source, target, options), self.space.fork.take()) {
                (Ok(()), _) => {
                    let Some(other) = pending.pop() else { return Ok(()) };
                    self.space.assumptions = other;
                }
                (Err(_), Some(bit)) if forks < MAX_FORKS => {
                    forks += 1;
                    pending.push([&self.space.assumptions[..], &[bit.inverted()]].concat());
                    self.space.assumptions.push(bit);
                }
                // What holds on one path says nothing of the lanes on others.
                (Err(unproved), _) if forks > 0 => {
                    return Err(Unproved { lanes: None, ..unproved });
                }
                (Err(unproved), _) => return Err(unproved),
            }
        }
    }

    fn begin(&mut self, source: Program<'_>, options: Options) {
        let space = &mut self.space;
        space.terms.clear();
        space.assumptions.clear();
        space.fork = None;
        let undefness = if options.undef_inputs { Undefness::PerBit } else { Undefness::Fixed };
        space.params.clear();
        space.params.extend(
            (0..source.interface.params.len())
                .map(|param| source.may_be_undefined(param).then_some(undefness)),
        );
        if source.uses(Uses::POINTERS) {
            space.memory.begin_proof(source);
        }
    }

    fn prove_path(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        options: Options,
    ) -> Result<(), Unproved> {
        self.source.uses_undef = false;
        let Err(unproved) = self.attempt(source, target, options, None) else { return Ok(()) };
        // Folding an operation on undef nearly always amounts to choosing zero or all ones for it.
        let is_proved = self.source.uses_undef
            && self.space.fork.is_none()
            && [0, u128::MAX]
                .into_iter()
                .any(|bits| self.attempt(source, target, options, Some(bits)).is_ok());
        if is_proved { Ok(()) } else { Err(unproved) }
    }

    /// Tries a proof in which the source's undef operands are settled to these bits, if any.
    fn attempt(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        options: Options,
        undef: Option<u128>,
    ) -> Result<(), Unproved> {
        self.trace(source, Some(target), undef).ok_or_else(Unproved::default)?;
        let has_memory = source.uses(Uses::POINTERS);
        if self.source.undefined == Sym::ALWAYS {
            return Ok(());
        } else if self.target.undefined == Sym::ALWAYS || self.source.calls != self.target.calls {
            return Err(Unproved::default());
        } else if self.source.outputs == self.target.outputs
            && self.target.undefined == Sym::NEVER
            && !has_memory
        {
            return Ok(());
        }
        let space = &mut self.space;
        if space.freezes.guess(&mut space.terms, &self.source.outputs, &self.target.outputs) {
            space
                .trace(source, &mut self.storage, Side::Source(undef), &mut self.source)
                .ok_or_else(Unproved::default)?;
            if self.source.undefined == Sym::ALWAYS {
                return Ok(());
            } else if self.source.calls != self.target.calls {
                return Err(Unproved::default());
            }
        }
        space.causes.assume_false(&space.terms, self.source.undefined);
        if has_memory {
            let effects = [&self.source.effects, &self.target.effects];
            for [ours, theirs] in space
                .memory
                .compare(&space.terms, &mut space.causes, effects)
                .ok_or_else(Unproved::default)?
            {
                self.source.outputs.push(ours);
                self.target.outputs.push(theirs);
            }
        }

        let mut comparison = Comparison {
            space,
            enumerator: Some(Enumerator::new(if options.effort == Effort::Quick {
                1 << 9
            } else {
                1 << 15
            })),
            hints: Vec::new(),
        };
        let condition = |poison| SymLane { value: Sym::NEVER, poison };
        let is_defined =
            comparison.refines(condition(self.source.undefined), condition(self.target.undefined));
        let pairs = self.source.outputs.iter().zip(&self.target.outputs).enumerate();
        let open: Vec<usize> = pairs
            .filter(|(_, (ours, theirs))| !comparison.refines(**ours, **theirs))
            .map(|(at, _)| at)
            .collect();
        if is_defined && open.is_empty() {
            Ok(())
        } else {
            // The tester draws memory for itself.
            let mut hints = comparison.hints;
            hints.iter_mut().for_each(|hint| {
                hint.retain(|&(position, _)| position < source.interface.param_lanes)
            });
            Err(Unproved { lanes: Some(open), hints })
        }
    }

    /// Where a lane of the results comes from in the source and in the target.
    pub(crate) fn origins(
        &mut self,
        source: Program<'_>,
        target: Option<Program<'_>>,
        lane: usize,
    ) -> [Option<Origin>; 2] {
        self.begin(source, Options::default());
        let is_traced = !source.uses(Uses::LOOPS) && self.trace(source, target, None).is_some();
        if !is_traced
            || lane >= self.source.outputs.len()
            || target.is_some() && lane >= self.target.outputs.len()
        {
            return [None, None];
        }
        let describe = |trace: &Trace| {
            origin::describe(&self.space.terms, source.interface, trace.outputs[lane])
        };
        let origins = [Some(describe(&self.source)), target.map(|_| describe(&self.target))];
        // Descriptions are cut short, and must not make different values look alike.
        let misleads = origins[0] == origins[1]
            && self.source.outputs[lane].value != self.target.outputs[lane].value;
        if misleads { [None, None] } else { origins }
    }

    fn trace(
        &mut self,
        source: Program<'_>,
        target: Option<Program<'_>>,
        undef: Option<u128>,
    ) -> Option<()> {
        let space = &mut self.space;
        space.terms.rewind();
        space.freezes.clear();
        space.copies.clear();
        space.copies.shrink_to(256);
        space.causes.reset(source.work() + target.map_or(0, |it| it.work()));
        if let Some(target) = target {
            space.trace(target, &mut self.storage, Side::Target, &mut self.target)?;
        }
        space.trace(source, &mut self.storage, Side::Source(undef), &mut self.source)
    }
}

struct Comparison<'a> {
    space: &'a mut Workspace,
    /// Dropped at its first failure, since the verdict can then no longer be a proof.
    enumerator: Option<Enumerator>,
    hints: Vec<Hint>,
}

impl Comparison<'_> {
    #[inline]
    fn refines(&mut self, source: SymLane, target: SymLane) -> bool {
        source == target || source.poison == Sym::ALWAYS || self.refines_otherwise(source, target)
    }

    fn refines_otherwise(&mut self, mut source: SymLane, mut target: SymLane) -> bool {
        let is_covered = self.covers(source.value, target.value);
        let uncovered =
            self.space.causes.implies(&self.space.terms, target.poison, source.poison).err();
        if is_covered {
            (source.value, target.value) = (Sym::NEVER, Sym::NEVER);
        }
        match uncovered {
            None if is_covered => return true,
            None => target.poison = Sym::NEVER,
            Some(cause) if cause.base() == Base::Input && self.hints.len() < MAX_HINTS => {
                self.hints.push(vec![(cause.id(), Lane::Poison)]);
            }
            Some(_) => {}
        }
        let Some(enumerator) = &mut self.enumerator else { return false };
        let Err(hint) = enumerator.prove(&self.space.terms, source, target) else { return true };
        self.hints.extend(hint);
        self.enumerator = None;
        false
    }

    /// Whether the target has the source's bits wherever those are not undef.
    fn covers(&mut self, source: Sym, target: Sym) -> bool {
        if source == target || source.is_fixed() {
            return source == target;
        }
        let terms = &mut self.space.terms;
        let mut offset = 0;
        terms.runs(source).into_iter().all(|run| {
            offset += run.width();
            run.base() == Base::Undef
                || run == terms.slice(target, offset - run.width(), run.width())
        })
    }
}
