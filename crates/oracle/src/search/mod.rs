//! The tester: runs both functions on chosen inputs, and shrinks the first one that shows a flaw.

#[cfg(test)]
pub(crate) mod agreement;
mod coverage;
mod examine;
mod explain;
mod floats;
mod footprint;
mod hard_cases;
mod inputs;
mod long_runs;

mod placement;
mod roles;
mod rounds;
mod shrink;
mod steer;
mod values;
mod vector_loops;

use std::sync::Arc;

use laneproof_ir::{Element, Lane};

pub(crate) use self::coverage::Coverage;
use self::examine::Attempt;
pub(crate) use self::examine::{ENDLESS, Fault};
pub(crate) use self::explain::{Unexplained, unexplained};
pub(crate) use self::footprint::Contents;
pub(crate) use self::hard_cases::HardCase;
pub(crate) use self::inputs::Sampler;
pub(crate) use self::long_runs::LongRun;
use self::steer::steer;
pub(crate) use self::steer::{Aim, compares};
use crate::gap::Gap;
use crate::input::{Datum, Input, Reference, Witness};
use crate::interpret::{Interpreter, MAX_STEPS, Pace};
use crate::options::Options;
use crate::program::{Program, Uses};
use crate::prove::Hint;
use crate::walk::Stop;

/// The steps after which any search ends, once it has compared something, and after which it gives up.
const LAST_STEP: usize = 1 << 24;

pub(crate) const NOT_COMPARED: &str = "a lane that fast-math flags, a dispute between releases, a local's address or an undefined operand of a target's intrinsic leaves open on every input tried";

/// How a search ended.
pub(crate) enum Finding {
    /// The tester's input and interpreters show this.
    Fault(Fault),
    /// Nothing on so many inputs, though they left this out.
    Nothing(usize, Vec<Gap>),
    /// Something was never compared, for this reason.
    Inconclusive(String),
}

/// Why no input has shown anything.
pub(crate) fn skip_reason(stop: Stop) -> String {
    match stop {
        Stop::Undefined(_) => "the function may be undefined on every input tried".into(),
        Stop::TooLong | Stop::Spins => {
            format!("the function takes over {MAX_STEPS} steps on every input tried")
        }
        Stop::Undecided(reason) => reason.into(),
    }
}

#[derive(Default)]
pub(crate) struct Tester {
    pub(crate) sampler: Sampler,
    pub(crate) source: Interpreter,
    pub(crate) replacement: Interpreter,
    pub(crate) input: Input,
    /// What a search of its source tries first.
    pub(crate) witness: Option<Arc<Witness>>,
    /// What it gives alike is no fault.
    pub(crate) baseline: Option<Box<crate::baseline::Baseline>>,
    /// The last defined arguments on which the source was defined; empty before there are any.
    pub(crate) last_good: Vec<Lane>,
    /// The steps that searches of frozen values may still take.
    freeze_budget: usize,
    /// The steps that this search has taken.
    pub(crate) spent: usize,
    /// The steps that the source gets beyond one pass, and whether it has ever come to its end.
    pub(crate) extra_steps: usize,
    has_finished: bool,
    /// What the inputs so far have left out, beside blocks.
    gaps: Vec<Gap>,
    pace: Pace,
}

impl Tester {
    pub(crate) fn prepare(&mut self, source: Program<'_>, replacement: Option<Program<'_>>) {
        self.sampler.prepare(source, replacement.map(|it| it.function));
        self.last_good.clear();
        self.gaps.clear();
        (self.spent, self.extra_steps, self.has_finished) = (0, footprint::FIRST_STEPS, false);
    }

    /// Whether so much has been spent that no more inputs should be tried.
    pub(crate) fn is_exhausted(&self, source: Program<'_>) -> bool {
        self.spent > LAST_STEP && source.uses(Uses::LOOPS | Uses::POINTERS)
    }

    /// The fault that an earlier input shows.
    fn replay(
        &mut self,
        source: Program<'_>,
        replacement: Program<'_>,
        input: Input,
        seed: u64,
    ) -> Option<Fault> {
        (self.input, self.freeze_budget) = (input, 1 << 20);
        self.confirm(source, replacement, seed)
    }

    /// The fault that the definition finds on the present input. Every finding comes from here.
    fn confirm(
        &mut self,
        source: Program<'_>,
        replacement: Program<'_>,
        seed: u64,
    ) -> Option<Fault> {
        let pace = std::mem::replace(&mut self.pace, Pace::Definition);
        let attempt = self.examine(source, replacement, seed, Contents::Zero);
        self.pace = pace;
        if let Attempt::Failed(fault) = attempt { Some(fault) } else { None }
    }

    pub(crate) fn keep_as_good(&mut self) {
        self.last_good.clear();
        self.last_good.extend_from_slice(&self.input.lanes[..self.input.param_lanes()]);
    }

    /// Draws the input of a round. Later attempts, made because the source was undefined, stay ever
    /// closer to an input on which it was not.
    pub(crate) fn draw(&mut self, source: Program<'_>, round: usize, attempt: u32) {
        self.sampler.draw(source, round, attempt > 0, &mut self.input);
        if attempt > 0 && !self.last_good.is_empty() {
            let fresh_one_in = 1 << self.sampler.rng.u32(1..=2 * attempt + 1);
            for position in source
                .interface
                .params
                .iter()
                .filter(|it| !it.ty.holds_pointers())
                .flat_map(|it| it.span())
            {
                if self.sampler.rng.u32(..fresh_one_in) > 0 {
                    self.input.lanes[position] = self.last_good[position];
                }
            }
        }
    }

    fn follow(&mut self, source: Program<'_>, hint: &Hint) {
        let is_pointer = |position| {
            source.interface.params[source.interface.param_at(position).0].ty.holds_pointers()
        };
        hint.lanes
            .iter()
            .filter(|(position, lane)| *lane == Lane::Poison || !is_pointer(*position))
            .for_each(|&(position, lane)| self.input.lanes[position] = lane);
        // Memory is poisoned only where the source reads it, which a hint does not say.
        for &(pointer, offset, lane) in hint.bytes.iter().filter(|it| it.2 != Lane::Poison) {
            let Some(base) = Reference::of(self.input.lanes[pointer]) else { continue };
            let datum = Datum {
                object: base.object,
                offset: base.offset + offset,
                element: Element::Int(8),
            };
            if !self.input.data.contains(&datum) {
                self.input.data.push(datum);
                self.input.lanes.push(lane);
            }
        }
    }

    pub(crate) fn steer_source(&mut self, source: Program<'_>, aim: Aim) {
        let was_on = std::mem::replace(&mut self.source.record.is_on, true);
        if self.close_and_run(source, Contents::Drawn).is_ok() {
            steer((source, &self.source), aim, &mut self.sampler, &mut self.input);
            self.sampler.keep_promises(source, &mut self.input.lanes);
        }
        self.source.record.is_on = was_on;
    }

    /// Makes some lanes poison or undef: in turn one lane, a few, one argument, and many.
    fn poison_lanes(&mut self, source: Program<'_>, turn: usize, options: Options) {
        let (rng, interface) = (&mut self.sampler.rng, source.interface);
        if interface.param_lanes == 0 {
            return;
        }
        let undefined = if options.undef_inputs && rng.bool() { Lane::Undef } else { Lane::Poison };
        let (single, whole) =
            (turn / 2 % interface.param_lanes, rng.usize(..interface.params.len()));
        for (index, param) in
            interface.params.iter().enumerate().filter(|&(index, _)| source.may_be_undefined(index))
        {
            for position in param.span() {
                let is_poisoned = match turn % 6 {
                    // Those are the turns of memory, which a poison pointer would keep out of sight.
                    1 | 5 if param.ty.holds_pointers() => false,
                    1 => rng.u8(..8) == 0,
                    3 => index == whole,
                    5 => rng.bool(),
                    _ => position == single,
                };
                if is_poisoned {
                    self.input.lanes[position] = undefined;
                }
            }
        }
    }
}
