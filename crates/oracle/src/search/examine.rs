//! Runs both functions on one input, and compares all that can be seen of them.

use laneproof_ir::{AtomicOrdering, FunctionFlags};

use super::explain::{Unexplained, unexplained};
use super::{Contents, Tester};
use crate::exceptions::Raised;
use crate::gap::Gap;
use crate::interpret::{
    Choices, DIFFERENT_CALLS, End, Flaw, NOT_DETERMINED, OrderedAccess, Outputs, RunConfig,
};
use crate::program::{Program, Uses};
use crate::walk::{Stop, Trap};

/// A replacement runs on for ever if it takes this many times the steps of its source, and of one pass
/// over itself, and this many more.
pub(crate) const ENDLESS: (usize, usize) = (64, 1 << 20);

/// What is wrong with a run of the replacement.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Lane(Unexplained),
    Trap(Trap),
    Endless,
    /// It ends otherwise than the source.
    End,
    /// Its volatile or atomic accesses are others.
    Accesses,
    /// It raises other status flags than these.
    Exceptions(Raised),
}

impl Fault {
    pub(crate) fn flaw(self) -> Flaw {
        match self {
            Self::Lane(unexplained) => unexplained.flaw,
            Self::Trap(_) | Self::Endless => Flaw::NewUb,
            Self::End | Self::Accesses | Self::Exceptions(_) => Flaw::WrongValue,
        }
    }
}

pub(super) enum Attempt {
    /// The source may be undefined, or a run cannot be followed, so the input shows nothing.
    Skipped(Stop),
    Passed,
    Failed(Fault),
}

impl Tester {
    /// Where the source branches on a frozen value, the replacement must fail whichever way that goes.
    pub(super) fn examine(
        &mut self,
        source: Program<'_>,
        replacement: Program<'_>,
        seed: u64,
        contents: Contents,
    ) -> Attempt {
        self.source.lanes.turns = Some(Vec::new());
        let attempt = loop {
            let attempt = self.examine_path([source, replacement], seed, contents);
            let turns = self.source.lanes.turns.get_or_insert_default();
            // Each path has memory of its own, so a fault must not depend on which.
            let fault = match attempt {
                Attempt::Passed => break attempt,
                _ if turns.is_empty() => break attempt,
                Attempt::Failed(fault @ Fault::Trap(trap)) if !trap.is_of_memory() => fault,
                Attempt::Failed(Fault::Lane(found)) if !source.uses(Uses::POINTERS) => {
                    Fault::Lane(Unexplained { is_joint: true, ..found })
                }
                _ => break Attempt::Skipped(NOT_DETERMINED),
            };
            while turns.pop_if(|it| *it).is_some() {}
            match turns.last_mut() {
                Some(last) => *last = true,
                None => break Attempt::Failed(fault),
            }
        };
        self.source.lanes.turns = None;
        attempt
    }

    fn examine_path(
        &mut self,
        [source, replacement]: [Program<'_>; 2],
        seed: u64,
        contents: Contents,
    ) -> Attempt {
        let has = |it: Program<'_>, flag| it.function.attributes().flags.contains(flag);
        let adds = |flag| has(replacement, flag) && !has(source, flag);
        let ended = self.close_and_run(source, contents);
        let is_speculated = matches!(ended, Err(Stop::Undefined(_)))
            && adds(FunctionFlags::SPECULATABLE)
            && !source.uses(Uses::POINTERS);
        if let Some(stop) = ended.err().filter(|_| !is_speculated) {
            if stop == Stop::TooLong && promises_progress(replacement) && !promises_progress(source)
            {
                self.note(Gap::Progress);
            }
            return Attempt::Skipped(stop);
        }
        let spins = self.source.outputs.end == End::Spins;
        let limit = match spins {
            true => self.source.steps + replacement.work(),
            false => ENDLESS.0 * (self.source.steps + replacement.work()) + ENDLESS.1,
        };
        let config = RunConfig {
            input: &self.input,
            source: source.function,
            script: Some(&self.source.outputs),
            choices: Choices::One(seed),
            limit,
            pace: self.pace,
        };
        let outcome = self.replacement.run(replacement, config);
        self.spent += self.replacement.steps;
        if let Some(baseline) = &mut self.baseline
            && baseline.excuse((replacement, &mut self.replacement), config, outcome)
        {
            return Attempt::Passed;
        }
        let [ours, theirs] = [&self.source.outputs, &self.replacement.outputs];
        match outcome {
            Err(Stop::Undefined(_)) if is_speculated => {
                return Attempt::Failed(Fault::Trap(Trap::Speculated));
            }
            Ok(()) if is_speculated => return Attempt::Passed,
            Err(Stop::Undefined(trap)) => return Attempt::Failed(Fault::Trap(trap)),
            Err(Stop::TooLong) if !spins => return Attempt::Failed(Fault::Endless),
            Err(stop) => {
                if let Stop::Undecided(reason) = stop {
                    self.note(Gap::Unfollowed(reason));
                }
                return Attempt::Skipped(stop);
            }
            Ok(()) if theirs.end == End::Spins && !spins => return Attempt::Failed(Fault::Endless),
            Ok(()) if ours.calls.events.len() != theirs.calls.events.len() => {
                return Attempt::Skipped(DIFFERENT_CALLS);
            }
            Ok(()) => {}
        }
        let baseline = self.baseline.as_ref().map(|it| &it.interpreter.outputs);
        let is_old = |is_alike: fn(&Outputs, &Outputs) -> bool| {
            baseline.is_some_and(|it| is_alike(it, theirs))
        };
        let allowed = if source.layout.uses & (Uses::EXCEPTIONS | Uses::LOOSE_EXCEPTIONS)
            == Uses::EXCEPTIONS
        {
            ours.raised
        } else {
            ours.raised.with(Raised::ANY)
        };
        if ours.end != theirs.end {
            return if is_old(|a, b| a.end == b.end) {
                Attempt::Passed
            } else {
                Attempt::Failed(Fault::End)
            };
        } else if OrderedAccess::first_difference(&ours.ordered, &theirs.ordered).is_some() {
            return if is_old(|a, b| a.ordered == b.ordered) {
                Attempt::Passed
            } else {
                Attempt::Failed(Fault::Accesses)
            };
        } else if ours.sections != theirs.sections {
            return Attempt::Skipped(DIFFERENT_CALLS);
        }
        let raises_others = ours.end == End::Returns
            && allowed.broken_by(theirs.raised).is_some()
            && !is_old(|a, b| a.raised == b.raised);
        let unordered_loads = |it: &Outputs| {
            it.ordered
                .iter()
                .filter(|it| it.ordering == Some(AtomicOrdering::Unordered) && !it.is_store)
                .count()
        };
        let repeats_loads = (1..unordered_loads(theirs)).contains(&unordered_loads(ours));

        // One search gets a share only, so that other inputs get theirs. Pins would change the turns.
        let has_turned = self.source.lanes.turns.as_ref().is_some_and(|it| !it.is_empty());
        let share = if has_turned { 0 } else { self.freeze_budget / 4 };
        let mut left = share;
        let config = RunConfig::of_source(source, &self.input, self.extra_steps, self.pace);
        let found = unexplained(
            &mut self.source,
            source,
            config,
            &self.replacement.outputs.cells,
            &mut left,
        );
        self.freeze_budget -= share - left;
        if repeats_loads {
            self.note(Gap::RepeatedAtomicLoad);
        }
        match found {
            Some(found) => Attempt::Failed(Fault::Lane(found)),
            None if raises_others => Attempt::Failed(Fault::Exceptions(allowed)),
            None if self.replacement.outputs.calls.has_extra => Attempt::Skipped(DIFFERENT_CALLS),
            None => Attempt::Passed,
        }
    }

    fn note(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }
}

/// Whether a function promises that some of its loops end.
fn promises_progress(program: Program<'_>) -> bool {
    let function = program.function;
    function.attributes().flags.intersects(FunctionFlags::WILLRETURN | FunctionFlags::MUSTPROGRESS)
        || function.blocks.iter().any(|it| it.must_progress)
}
