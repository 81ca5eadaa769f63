//! The tester: runs both functions on chosen inputs, and shrinks the first one that shows a flaw.

mod explain;
mod inputs;
mod shrink;
mod steer;
mod values;

use laneproof_ir::Lane;

pub(crate) use self::explain::{Unexplained, unexplained};
pub(crate) use self::inputs::Sampler;
use self::steer::steer;
use crate::interpret::{Choices, Machine, Trap};
use crate::layout::Program;
use crate::prove::{Doubts, Hint};
use crate::{Effort, Flaw, Options};

/// What is wrong with a run of the target.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Lane(Unexplained),
    Trap(Trap),
}

impl Fault {
    pub(crate) fn flaw(self) -> Flaw {
        match self {
            Self::Lane(unexplained) => unexplained.flaw,
            Self::Trap(_) => Flaw::NewUb,
        }
    }
}

/// How a search ended.
pub(crate) enum Finding {
    /// The tester's input and machines show this.
    Fault(Fault),
    Nothing,
    /// Nothing, but some lane in doubt was only ever seen through floating-point arithmetic.
    Blind,
}

/// Where the input of a round comes from.
#[derive(Clone, Copy)]
enum Plan<'a> {
    Drawn,
    /// Drawn, with the lanes that the prover suspects.
    Hinted(&'a Hint),
    /// Drawn, with some lanes poison or undef.
    Spoiled,
    /// The last input, steered.
    Steered,
}

/// The plans that follow the tags and the hints, over and over.
const CYCLE: [Plan<'_>; 6] =
    [Plan::Drawn, Plan::Spoiled, Plan::Drawn, Plan::Steered, Plan::Steered, Plan::Spoiled];

enum Examination {
    /// The source may be undefined, so the input shows nothing.
    Excused,
    Passed,
    Failed(Fault),
}

/// Whether a lane's value has ever been compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    Unseen,
    Opaque,
    Compared,
}

#[derive(Default)]
pub(crate) struct Tester {
    pub(crate) sampler: Sampler,
    pub(crate) source: Machine,
    pub(crate) target: Machine,
    pub(crate) input: Vec<Lane>,
    /// The last defined input on which the source was defined; empty before there is one.
    pub(crate) last_good: Vec<Lane>,
    /// The lanes that searches of frozen values may still compute.
    freeze_budget: usize,
    /// The lanes that this search has computed.
    spent: usize,
}

impl Tester {
    pub(crate) fn search(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        doubts: &Doubts,
        options: Options,
    ) -> Finding {
        self.sampler.prepare(source, Some(target.function));
        self.last_good.clear();
        let work = source.slots.work + target.slots.work;
        let (budget, least, most) = match options.effort {
            Effort::Quick => (1 << 9, 3, 12),
            Effort::Thorough => (1 << 15, if work < 1 << 14 { 48 } else { 6 }, 512),
        };
        self.freeze_budget = budget.max(least * work);
        let tagged = self.sampler.tagged_rounds();
        let (least, most) = (tagged + 2 * doubts.hints.len() + least, tagged + most);

        self.spent = 0;

        let hints = doubts.hints.iter().flat_map(|hint| [Plan::Hinted(hint); 2]);
        let plans =
            std::iter::repeat_n(Plan::Drawn, tagged).chain(hints).chain(CYCLE.into_iter().cycle());
        let (mut sights, mut drawn, mut spoiled, mut has_run) = (Vec::new(), 0, 0, false);
        for (round, mut plan) in plans.enumerate().take(most.max(least)) {
            if round >= least && self.spent > budget {
                break;
            }
            if matches!(plan, Plan::Steered) && !(has_run && self.sampler.sees_arithmetic()) {
                plan = Plan::Drawn;
            }
            let seed = if round % 4 == 0 { 0 } else { round as u64 };
            // An input that excuses the target is worth one more attempt.
            for attempt in 0..if round < tagged { 1 } else { 2 } {
                match plan {
                    Plan::Steered if attempt == 0 => {
                        let (program, machine) = if self.sampler.rng.bool() {
                            (source, &self.source)
                        } else {
                            (target, &self.target)
                        };
                        steer(program, machine, &mut self.sampler, &mut self.input);
                        self.sampler.keep_promises(source, &mut self.input);
                    }
                    _ => self.draw(source, drawn, attempt),
                }
                match plan {
                    Plan::Hinted(hint) => {
                        hint.iter().for_each(|&(position, lane)| self.input[position] = lane)
                    }
                    Plan::Spoiled => self.spoil(source, spoiled, options),
                    _ => {}
                }
                match self.examine(source, target, seed) {
                    Examination::Failed(fault) => {
                        return Finding::Fault(self.shrink(source, target, seed, fault));
                    }
                    examination => has_run = matches!(examination, Examination::Passed),
                }
                if has_run {
                    break;
                }
            }
            drawn += usize::from(matches!(plan, Plan::Drawn));
            spoiled += usize::from(matches!(plan, Plan::Spoiled));
            if has_run && matches!(plan, Plan::Drawn) {
                self.last_good.clone_from(&self.input);
                if drawn < tagged + 8 {
                    self.note_sights(&mut sights);
                }
            }
        }
        let is_blind = match &doubts.lanes {
            Some(lanes) => lanes.iter().any(|&lane| sights.get(lane) == Some(&Sight::Opaque)),
            None => sights.contains(&Sight::Opaque),
        };
        if is_blind { Finding::Blind } else { Finding::Nothing }
    }

    /// Draws the input of a round. Later attempts, made because the source was undefined, stay ever
    /// closer to an input on which it was not.
    pub(crate) fn draw(&mut self, source: Program<'_>, round: usize, attempt: u32) {
        self.sampler.draw(source, round, &mut self.input);
        if attempt > 0 {
            let fresh_one_in = 1 << self.sampler.rng.u32(1..=2 * attempt + 1);
            for (lane, &good) in self.input.iter_mut().zip(&self.last_good) {
                if self.sampler.rng.u32(..fresh_one_in) > 0 {
                    *lane = good;
                }
            }
        }
    }

    /// Steers the input by the source alone, if that is defined on it.
    pub(crate) fn steer_source(&mut self, source: Program<'_>) {
        if self.source.run(source, &self.input, Choices::Every).is_ok() {
            steer(source, &self.source, &mut self.sampler, &mut self.input);
            self.sampler.keep_promises(source, &mut self.input);
        }
    }

    /// Makes some lanes poison or undef: in turn one lane, a few, one argument, and many.
    fn spoil(&mut self, source: Program<'_>, turn: usize, options: Options) {
        let (rng, interface) = (&mut self.sampler.rng, source.interface);
        if interface.input_lanes == 0 {
            return;
        }
        let spoiler = if options.undef_inputs && rng.bool() { Lane::Undef } else { Lane::Poison };
        let (single, whole) =
            (turn / 2 % interface.input_lanes, rng.usize(..interface.inputs.len()));
        for (param, input) in
            interface.inputs.iter().enumerate().filter(|&(param, _)| source.may_be_undefined(param))
        {
            for position in input.span() {
                let is_spoiled = match turn % 6 {
                    1 => rng.u8(..8) == 0,
                    3 => param == whole,
                    5 => rng.bool(),
                    _ => position == single,
                };
                if is_spoiled {
                    self.input[position] = spoiler;
                }
            }
        }
    }

    fn examine(&mut self, source: Program<'_>, target: Program<'_>, seed: u64) -> Examination {
        let outcome = self.source.run(source, &self.input, Choices::Every);
        self.spent += source.slots.work + self.source.lanes.extra_work + target.slots.work;
        if outcome.is_err() {
            return Examination::Excused;
        }
        if let Err(trap) = self.target.run(target, &self.input, Choices::One(seed)) {
            return Examination::Failed(Fault::Trap(trap));
        }
        // One search gets a share only, so that other inputs get theirs.
        let share = self.freeze_budget / 4;
        let mut left = share;
        let found =
            unexplained(&mut self.source, source, &self.input, &self.target.outputs, &mut left);
        self.freeze_budget -= share - left;
        found.map_or(Examination::Passed, |it| Examination::Failed(Fault::Lane(it)))
    }

    fn note_sights(&self, sights: &mut Vec<Sight>) {
        sights.resize(self.target.outputs.len(), Sight::Unseen);
        for ((sight, expected), actual) in
            sights.iter_mut().zip(&self.source.outputs).zip(&self.target.outputs)
        {
            let now = match expected.poison {
                _ if expected.opaque || actual.opaque => Sight::Opaque,
                true => Sight::Unseen,
                false => Sight::Compared,
            };
            *sight = now.max(*sight);
        }
    }
}
