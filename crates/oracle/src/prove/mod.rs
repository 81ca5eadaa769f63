//! The prover: a symbolic run of both functions for each path, and a comparison of their lanes.
//!
//! A lane is a value and a condition under which it is poison. Values are normalised, so that moved
//! bits and reordered arithmetic come out as the same term. A replacement's lane is right if its value is
//! the source's and its causes of poison are among the source's. Any other lane is
//! [decided](crate::decide) by itself. The prover never refutes: it only proposes inputs.

mod algebra;
mod comparison;
mod conditions;
mod domain;
mod freeze;
mod lowering;
mod memory;
mod origin;
mod runs;
mod terms;
mod trace;

use self::comparison::Comparison;
pub(crate) use self::comparison::Hint;

use self::terms::{Sym, SymLane, Undefness};
use self::trace::{Side, Trace, Workspace};
use crate::decide::Decider;
use crate::extent::Obstacle;
use crate::options::{Effort, Options};
use crate::origin::Origin;
use crate::program::{Program, Uses};
use crate::walk::Storage;

/// The most times that one proof splits a path in two.
const MAX_FORKS: usize = 128;

/// What is left when a proof fails.
#[derive(Default)]
pub(crate) struct Unproved {
    /// The lanes of the results that are not proved; `None` if that is all of them.
    pub(crate) lanes: Option<Vec<usize>>,
    pub(crate) hints: Vec<Hint>,
    pub(crate) obstacle: Obstacle,
    /// How many lanes were compared, if the functions have one path.
    pub(crate) compared: usize,
}

#[derive(Default)]
pub(crate) struct Prover {
    space: Workspace,
    storage: Storage<SymLane>,
    pub(crate) decider: Decider,
    source: Trace,
    replacement: Trace,
}

impl Prover {
    pub(crate) fn prove(
        &mut self,
        source: Program<'_>,
        replacement: Program<'_>,
        options: Options,
    ) -> Result<(), Unproved> {
        if options.only_tests || source.uses(Uses::ORDERED | Uses::EXCEPTIONS | Uses::ROUNDING) {
            return Err(Unproved::default());
        }
        self.begin(source, options);
        self.decider.start(options.effort);
        // A loop is followed only if its length is constant, and modest.
        let most_forks = if source.uses(Uses::LOOPS) { 0 } else { MAX_FORKS };
        let (mut pending, mut forks) = (Vec::new(), 0);
        loop {
            match (self.prove_path(source, replacement), self.space.fork.take()) {
                (Ok(()), _) => {
                    let Some(other) = pending.pop() else { return Ok(()) };
                    self.space.assumptions = other;
                }
                (Err(_), Some(bit)) if forks < most_forks => {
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
        space.param_lanes = source.interface.param_lanes;
        space.extra_steps = match options.effort {
            Effort::Exhaustive => 1 << 20,
            _ if !source.uses(Uses::LOOPS) => 1 << 16,
            Effort::Thorough => 1 << 13,
            _ => 1 << 9,
        };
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
        replacement: Program<'_>,
    ) -> Result<(), Unproved> {
        self.source.uses_undef = false;
        let Err(unproved) = self.attempt(source, replacement, None) else { return Ok(()) };
        // Folding an operation on undef nearly always amounts to choosing zero or all ones for it.
        let is_proved = self.source.uses_undef
            && self.space.fork.is_none()
            && [0, u128::MAX]
                .into_iter()
                .any(|bits| self.attempt(source, replacement, Some(bits)).is_ok());
        if is_proved { Ok(()) } else { Err(unproved) }
    }

    /// Tries a proof in which the source's undef operands are settled to these bits, if any.
    fn attempt(
        &mut self,
        source: Program<'_>,
        replacement: Program<'_>,
        undef: Option<u128>,
    ) -> Result<(), Unproved> {
        self.trace(source, Some(replacement), undef).ok_or_else(Unproved::default)?;
        let has_memory = source.uses(Uses::POINTERS);
        if self.source.undefined == Sym::ALWAYS {
            return Ok(());
        } else if self.replacement.undefined == Sym::ALWAYS {
            // The source may be undefined too, or no input take this path.
            self.space.causes.assume_false(&self.space.terms, self.source.undefined);
            let mut comparison = Comparison::new(&mut self.space, &self.source, &mut self.decider);
            let is_excused = self.source.calls.is_empty() && comparison.is_defined(Sym::ALWAYS);
            return if is_excused {
                Ok(())
            } else {
                Err(Unproved { hints: comparison.hints, ..Unproved::default() })
            };
        } else if self.source.calls != self.replacement.calls {
            return Err(Unproved::default());
        } else if self.source.outputs == self.replacement.outputs
            && self.replacement.undefined == Sym::NEVER
            && !has_memory
        {
            return Ok(());
        }
        let space = &mut self.space;
        if space.freezes.guess(&mut space.terms, &self.source.outputs, &self.replacement.outputs) {
            space
                .trace(source, &mut self.storage, Side::Source(undef), &mut self.source)
                .ok_or_else(Unproved::default)?;
            if self.source.undefined == Sym::ALWAYS {
                return Ok(());
            } else if self.source.calls != self.replacement.calls {
                return Err(Unproved::default());
            }
        }
        space.causes.assume_false(&space.terms, self.source.undefined);
        if has_memory {
            let effects = [&self.source.effects, &self.replacement.effects];
            for [ours, theirs] in space
                .memory
                .compare(&space.terms, &mut space.causes, effects)
                .ok_or_else(Unproved::default)?
            {
                self.source.outputs.push(ours);
                self.replacement.outputs.push(theirs);
            }
        }

        let mut comparison = Comparison::new(space, &self.source, &mut self.decider);
        comparison.may_be_pointers = source.may_give_out_pointers();
        let is_defined = comparison.is_defined(self.replacement.undefined);
        let pairs = self.source.outputs.iter().zip(&self.replacement.outputs).enumerate();
        let open: Vec<usize> = pairs
            .filter(|(_, (ours, theirs))| !comparison.refines(**ours, **theirs))
            .map(|(at, _)| at)
            .collect();
        if is_defined && open.is_empty() {
            Ok(())
        } else {
            let (hints, obstacle) = (comparison.hints, comparison.obstacle.unwrap_or_default());
            Err(Unproved {
                lanes: Some(open),
                hints,
                obstacle,
                compared: self.source.outputs.len(),
            })
        }
    }

    /// Where a lane of the results comes from in the source and in the replacement.
    pub(crate) fn origins(
        &mut self,
        source: Program<'_>,
        replacement: Option<Program<'_>>,
        lane: usize,
    ) -> [Option<Origin>; 2] {
        self.begin(source, Options::default());
        let is_traced =
            !source.uses(Uses::LOOPS) && self.trace(source, replacement, None).is_some();
        if !is_traced
            || lane >= self.source.outputs.len()
            || replacement.is_some() && lane >= self.replacement.outputs.len()
        {
            return [None, None];
        }
        let describe = |trace: &Trace| {
            origin::describe(&self.space.terms, source.interface, trace.outputs[lane])
        };
        let origins =
            [Some(describe(&self.source)), replacement.map(|_| describe(&self.replacement))];
        // Descriptions are cut short, and must not make different values look alike.
        let [expected, actual] = origins.each_ref().map(|it| it.as_ref().map(Origin::to_string));
        let misleads = expected == actual
            && self.source.outputs[lane].value != self.replacement.outputs[lane].value;
        if misleads { [None, None] } else { origins }
    }

    fn trace(
        &mut self,
        source: Program<'_>,
        replacement: Option<Program<'_>>,
        undef: Option<u128>,
    ) -> Option<()> {
        let space = &mut self.space;
        space.terms.rewind();
        space.freezes.clear();
        space.copies.clear();
        space.copies.shrink_to(256);
        space.causes.reset(source.work() + replacement.map_or(0, |it| it.work()));
        if let Some(replacement) = replacement {
            space.trace(
                replacement,
                &mut self.storage,
                Side::Replacement,
                &mut self.replacement,
            )?;
        }
        space.trace(source, &mut self.storage, Side::Source(undef), &mut self.source)
    }
}
