//! Runs the source on an input, and on the way finds out what memory the input has.

use laneproof_ir::{Element, Lane};

use super::Tester;
use crate::input::{Hull, Object, Owner};
use crate::interpret::{MAX_STEPS, MOVED, NEW_OBJECT, Pace, RunConfig};
use crate::program::{Program, Uses};
use crate::walk::{Step, Stop};

/// The steps that a source gets beyond one pass over it, until that proves too few.
pub(super) const FIRST_STEPS: usize = 1 << 16;
/// How often an open run starts again because it has moved an object.
const MAX_MOVES: usize = 16;

/// What lanes of memory hold that an input does not have yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Drawn,
    Zero,
}

impl Tester {
    /// Runs the source over every choice, on a closed input.
    #[inline]
    pub(crate) fn run_source(&mut self, source: Program<'_>) -> Step {
        let config = RunConfig::of_source(source, &self.input, self.extra_steps, self.pace);
        let outcome = self.source.run(source, config);
        self.spent += self.source.steps + self.source.lanes.extra_work;
        outcome
    }

    /// Closes the input, and runs the source on it.
    #[inline]
    pub(crate) fn close_and_run(&mut self, source: Program<'_>, contents: Contents) -> Step {
        let run = |tester: &mut Self| match source.uses(Uses::POINTERS) {
            true => tester.close_memory(source, contents),
            false => tester.run_source(source),
        };
        let mut outcome = run(self);
        // What is undefined after a call does not happen if the callee does not return.
        if matches!(outcome, Err(Stop::Undefined(_)))
            && source.uses(Uses::UNKNOWN_CALLS)
            && self.input.seed % 3 == 1
            && let Some(call) = self.source.outputs.calls.last_that_may_end()
        {
            self.input.setting.last_call = Some(call);
            outcome = run(self);
        }
        match outcome {
            Ok(()) => self.has_finished = true,
            // A loop of a fixed length is worth waiting for, and one whose length was drawn is not.
            Err(Stop::TooLong) if !self.has_finished && self.sampler.round.is_cautious => {
                self.extra_steps = MAX_STEPS
            }
            Err(_) => {}
        }
        outcome
    }

    fn close_memory(&mut self, source: Program<'_>, contents: Contents) -> Step {
        self.explore(source, contents)?;
        self.source.memory.note_writes();
        let (objects, footprints) = (
            self.source.memory.objects.clone(),
            std::mem::take(&mut self.source.memory.footprints),
        );

        // The smallest and worst aligned objects that the source accepts show the most. It may need
        // them to hold addresses that it never uses, or to lie as they did when it was explored.
        let looks_at_addresses = source.uses(Uses::ADDRESSES);
        let is_loose = footprints.iter().any(|it| {
            it.ends.0.as_ref().is_some_and(|ends| !it.touched.with(&it.starts).holds(ends))
        });
        let is_well_aligned = looks_at_addresses && self.input.seed % 4 == 3;
        let attempts = [
            // A step that leaves its object is poison, which would hide all that the pointer is used for.
            (!(is_loose
                && self.input.seed % 2 == 1
                && source.uses(Uses::PLACES | Uses::ADDRESSES | Uses::UNKNOWN_CALLS)))
            .then_some((false, is_well_aligned)),
            is_loose.then_some((true, is_well_aligned)),
            looks_at_addresses.then_some((true, true)),
        ];
        // Unless the source can tell where its objects lie, a closed run would repeat the open one.
        let repeats = self.pace == Pace::Fast
            && !is_loose
            && !source
                .layout
                .uses
                .intersects(Uses::ADDRESSES | Uses::PLACES | Uses::UNKNOWN_CALLS | Uses::ORDERED)
            && !self.source.memory.has_looked_at_places.get();
        let mut outcome = Ok(());
        for (holds_ends, is_well_aligned) in attempts.into_iter().flatten() {
            self.input.objects.clone_from(&objects);
            for (index, (object, footprint)) in self
                .input
                .objects
                .iter_mut()
                .zip(&footprints)
                .enumerate()
                .filter(|(_, (it, _))| !it.is_global())
            {
                let ends = if holds_ends { &footprint.ends } else { &Hull(None) };
                object.extent =
                    footprint.touched.with(&footprint.starts).with(ends).0.unwrap_or(0..0);
                object.place(index, is_well_aligned, source.interface.window);
            }
            if repeats {
                self.spent += self.source.steps + self.source.lanes.extra_work;
                return self.source.give_out_memory(source);
            }
            outcome = self.run_source(source);
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    /// Runs the source on open objects, and adds what it reads to the input.
    fn explore(&mut self, source: Program<'_>, contents: Contents) -> Step {
        for object in self.input.objects.iter_mut().filter(|it| !it.is_global()) {
            *object = Object { is_at_null: object.is_at_null, ..Object::new(object.owner.clone()) };
        }
        for _ in 0..MAX_MOVES {
            let mut supply = |owner: &Owner, element: Element| match contents {
                Contents::Drawn => self.sampler.supply(owner, element),
                Contents::Zero if element == Element::Pointer => NEW_OBJECT,
                Contents::Zero => Lane::Bits(0),
            };
            let config = RunConfig::of_source(source, &self.input, self.extra_steps, self.pace);
            let outcome = self.source.run_with(source, config, Some(&mut supply));
            self.spent += self.source.steps;
            let memory = &mut self.source.memory;
            self.input.objects.clone_from(&memory.objects);
            for (datum, lane) in memory.drawn.drain(..) {
                self.input.data.push(datum);
                self.input.lanes.push(lane);
            }
            if outcome != Err(MOVED) {
                return outcome;
            }
        }
        Err(MOVED)
    }
}
