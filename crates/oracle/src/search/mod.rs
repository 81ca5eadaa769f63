//! The tester: runs both functions on chosen inputs, and shrinks the first one that shows a flaw.

mod explain;
mod floats;
mod inputs;
mod placement;
mod roles;
mod settle;
mod shrink;
mod sights;
mod steer;
mod values;

use laneproof_ir::Lane;

pub(crate) use self::explain::{Unexplained, unexplained};
pub(crate) use self::inputs::Sampler;
pub(crate) use self::settle::Contents;
pub(crate) use self::sights::Sights;
pub(crate) use self::steer::is_comparison;
use self::steer::steer;
use crate::input::Input;
use crate::interpret::{Choices, Flaw, Interpreter, MAX_STEPS, Setting};
use crate::options::{Effort, Options};
use crate::program::{Program, Uses};
use crate::prove::{Doubts, Hint};
use crate::walk::{Stop, Trap};

/// A target runs on for ever if it takes this many times the steps of its source, and of one pass
/// over itself, and this many more.
pub(crate) const ENDLESS: (usize, usize) = (64, 1 << 20);
/// The steps after which a thorough search of loops ends, and a brisk one. Either may take twice that
/// to reach a block that has not run.
const LOOP_BUDGET: usize = 1 << 19;
const BRISK_LOOP_BUDGET: usize = 3 << 15;
/// The steps after which any search ends, once it has compared something, and after which it gives up.
const LAST_STEP: usize = 1 << 24;

pub(crate) const NOT_COMPARED: &str = "a lane that fast-math flags, a dispute between releases, a local's address or an undefined operand of a target's intrinsic leaves open on every input tried";
const DIFFERENT_CALLS: Stop = Stop::Undecided("the functions make different calls");

/// What is wrong with a run of the target.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Lane(Unexplained),
    Trap(Trap),
    Endless,
}

impl Fault {
    pub(crate) fn flaw(self) -> Flaw {
        match self {
            Self::Lane(unexplained) => unexplained.flaw,
            Self::Trap(_) | Self::Endless => Flaw::NewUb,
        }
    }
}

/// How a search ended.
pub(crate) enum Finding {
    /// The tester's input and interpreters show this.
    Fault(Fault),
    /// Nothing, though these blocks of the target never ran.
    Nothing { missed: Vec<String> },
    /// Something was never compared, for this reason.
    Blind(String),
}

/// Why no input has shown anything.
pub(crate) fn excuse(stop: Stop) -> String {
    match stop {
        Stop::Undefined(_) => "the function may be undefined on every input tried".into(),
        Stop::TooLong => format!("the function takes over {MAX_STEPS} steps on every input tried"),
        Stop::Undecided(reason) => reason.into(),
    }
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
    /// The source may be undefined, or a run cannot be followed, so the input shows nothing.
    Excused(Stop),
    Passed,
    Failed(Fault),
}

#[derive(Default)]
pub(crate) struct Tester {
    pub(crate) sampler: Sampler,
    pub(crate) source: Interpreter,
    pub(crate) target: Interpreter,
    pub(crate) input: Input,
    /// The last defined arguments on which the source was defined; empty before there are any.
    pub(crate) last_good: Vec<Lane>,
    /// The steps that searches of frozen values may still take.
    freeze_budget: usize,
    /// The steps that this search has taken.
    pub(crate) spent: usize,
    /// The steps that the source gets beyond one pass, and whether it has ever come to its end.
    pub(crate) extra_steps: usize,
    has_finished: bool,
}

/// How far a search has come.
#[derive(Default)]
struct Progress {
    drawn: usize,
    spoiled: usize,
    passed: usize,
    /// Whether the last input passed, so that it can be steered.
    can_steer: bool,
    /// The most telling reason why an input showed nothing.
    excuse: Option<Stop>,
    sights: Sights,
    /// A fault that needs poison in memory, with its input and seed, in case there is no other.
    last_resort: Option<(Input, u64)>,
}

impl Tester {
    pub(crate) fn prepare(&mut self, source: Program<'_>, target: Option<Program<'_>>) {
        self.sampler.prepare(source, target.map(|it| it.function));
        self.last_good.clear();
        (self.spent, self.extra_steps, self.has_finished) = (0, settle::FIRST_STEPS, false);
    }

    /// Whether so much has been spent that no more inputs should be tried.
    pub(crate) fn is_exhausted(&self, source: Program<'_>) -> bool {
        self.spent > LAST_STEP && source.uses(Uses::LOOPS | Uses::POINTERS)
    }

    pub(crate) fn search(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        doubts: &Doubts,
        options: Options,
    ) -> Finding {
        self.prepare(source, Some(target));
        let work = source.work() + target.work();
        let (budget, least, most) = match options.effort {
            Effort::Quick => {
                (1 << 9, if source.uses(Uses::POINTERS | Uses::BLOCKS) { 12 } else { 3 }, 12)
            }
            Effort::Thorough if source.uses(Uses::LOOPS) => (LOOP_BUDGET, 24, 512),
            Effort::Brisk if source.uses(Uses::LOOPS) => (BRISK_LOOP_BUDGET, 9, 512),
            _ => (1 << 15, if work < 1 << 14 { 48 } else { 6 }, 512),
        };
        let coverage_budget =
            2 * if options.effort == Effort::Brisk { BRISK_LOOP_BUDGET } else { LOOP_BUDGET };
        self.freeze_budget = budget.max(least * work);
        let tagged = self.sampler.tagged_rounds();
        let (least, most) = (tagged + 2 * doubts.hints.len() + least, tagged + most);

        let hints = doubts.hints.iter().flat_map(|hint| [Plan::Hinted(hint); 2]);
        let plans =
            std::iter::repeat_n(Plan::Drawn, tagged).chain(hints).chain(CYCLE.into_iter().cycle());
        let mut progress = Progress::default();
        let is_proved = |lane: usize| {
            doubts.lanes.as_ref().is_some_and(|open| open.binary_search(&lane).is_err())
        };
        for (round, plan) in plans.enumerate().take(most.max(least)) {
            if self.is_exhausted(source) {
                break;
            } else if round >= least && self.spent > budget {
                let has_gaps = progress.passed == 0
                    || !progress.sights.missed_blocks(target.function).is_empty();
                if !has_gaps || self.spent > coverage_budget {
                    break;
                }
            }
            let seed = if round % 4 == 0 { 0 } else { round as u64 };
            let attempts = if round < tagged { 1 } else { 2 };
            let Some(fault) =
                self.try_plan([source, target], plan, (seed, attempts), options, &mut progress)
            else {
                continue;
            };
            let fault = self.shrink(source, target, seed, fault);
            if !self.input.contents().any(|(_, lane)| lane == Lane::Poison) {
                return Finding::Fault(fault);
            }
            progress.last_resort = Some((self.input.clone(), seed));
        }

        if let Some((input, seed)) = progress.last_resort {
            (self.input, self.freeze_budget) = (input, 1 << 20);
            if let Examination::Failed(fault) = self.examine(source, target, seed, Contents::Zero) {
                return Finding::Fault(fault);
            }
        }
        match progress.excuse {
            Some(stop) if progress.passed == 0 || stop == DIFFERENT_CALLS => {
                Finding::Blind(excuse(stop))
            }
            _ if progress.sights.is_blind(is_proved) => Finding::Blind(NOT_COMPARED.into()),
            _ => Finding::Nothing {
                missed: progress
                    .sights
                    .missed_blocks(target.function)
                    .into_iter()
                    .map(String::from)
                    .collect(),
            },
        }
    }

    /// Plays one round. An input that excuses the target is worth another attempt.
    fn try_plan(
        &mut self,
        [source, target]: [Program<'_>; 2],
        mut plan: Plan<'_>,
        (seed, attempts): (u64, u32),
        options: Options,
        progress: &mut Progress,
    ) -> Option<Fault> {
        if matches!(plan, Plan::Steered) && !(progress.can_steer && self.sampler.sees_arithmetic())
        {
            plan = Plan::Drawn;
        }
        let is_spoiled = match plan {
            Plan::Hinted(hint) => hint.iter().any(|(_, lane)| lane.bits().is_none()),
            plan => matches!(plan, Plan::Spoiled),
        };
        if is_spoiled && options.defined_inputs {
            plan = Plan::Drawn;
        }
        // Loops have many edges to try, and poison mostly makes them undefined.
        let is_fresh = matches!(plan, Plan::Drawn)
            || source.uses(Uses::LOOPS) && matches!(plan, Plan::Spoiled);
        for attempt in 0..attempts {
            match plan {
                Plan::Steered if attempt == 0 => {
                    let (program, run) = if self.sampler.rng.bool() {
                        (source, &self.source)
                    } else {
                        (target, &self.target)
                    };
                    steer(program, run, &mut self.sampler, &mut self.input);
                    self.sampler.keep_promises(source, &mut self.input.lanes);
                }
                _ => self.draw(source, progress.drawn, attempt),
            }
            match plan {
                Plan::Hinted(hint) => self.follow(source, hint),
                Plan::Spoiled => {
                    self.spoil(source, progress.spoiled, options);
                    let spoils_memory = progress.last_resort.is_none() && progress.spoiled % 2 == 1;
                    self.sampler.poison_one_in =
                        if spoils_memory { [4, 16][progress.spoiled / 2 % 2] } else { 0 };
                }
                _ => {}
            }
            progress.can_steer = false;
            match self.examine(source, target, seed, Contents::Drawn) {
                Examination::Failed(fault) => return Some(fault),
                Examination::Passed => {
                    (progress.can_steer, progress.passed) = (true, progress.passed + 1);
                    break;
                }
                Examination::Excused(stop) => {
                    let rank =
                        |stop: Stop| (stop == DIFFERENT_CALLS, !matches!(stop, Stop::Undefined(_)));
                    progress.excuse =
                        progress.excuse.filter(|&it| rank(it) >= rank(stop)).or(Some(stop));
                }
            }
        }
        progress.drawn += usize::from(is_fresh);
        progress.spoiled += usize::from(matches!(plan, Plan::Spoiled));
        if progress.can_steer {
            progress.sights.note_visits(&self.target.visits);
            if source.uses(Uses::MAY_BE_OPAQUE) {
                progress.sights.note(
                    &self.source.outputs,
                    &self.target.outputs.cells,
                    source.interface.grains_per_byte(),
                );
            }
            if matches!(plan, Plan::Drawn) {
                self.keep_as_good();
            }
        }
        None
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
        hint.iter()
            .filter(|(position, lane)| *lane == Lane::Poison || !is_pointer(*position))
            .for_each(|&(position, lane)| self.input.lanes[position] = lane);
    }

    /// Steers the input by the source alone, if that is defined on it.
    pub(crate) fn steer_source(&mut self, source: Program<'_>) {
        if self.settle(source, Contents::Drawn).is_ok() {
            steer(source, &self.source, &mut self.sampler, &mut self.input);
            self.sampler.keep_promises(source, &mut self.input.lanes);
        }
    }

    /// Makes some lanes poison or undef: in turn one lane, a few, one argument, and many.
    fn spoil(&mut self, source: Program<'_>, turn: usize, options: Options) {
        let (rng, interface) = (&mut self.sampler.rng, source.interface);
        if interface.param_lanes == 0 {
            return;
        }
        let spoiler = if options.undef_inputs && rng.bool() { Lane::Undef } else { Lane::Poison };
        let (single, whole) =
            (turn / 2 % interface.param_lanes, rng.usize(..interface.params.len()));
        for (index, param) in
            interface.params.iter().enumerate().filter(|&(index, _)| source.may_be_undefined(index))
        {
            for position in param.span() {
                let is_spoiled = match turn % 6 {
                    // Those are the turns of memory, which a poison pointer would keep out of sight.
                    1 | 5 if param.ty.holds_pointers() => false,
                    1 => rng.u8(..8) == 0,
                    3 => index == whole,
                    5 => rng.bool(),
                    _ => position == single,
                };
                if is_spoiled {
                    self.input.lanes[position] = spoiler;
                }
            }
        }
    }

    fn examine(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        seed: u64,
        contents: Contents,
    ) -> Examination {
        if let Err(stop) = self.settle(source, contents) {
            return Examination::Excused(stop);
        }
        let limit = ENDLESS.0 * (self.source.steps + target.work()) + ENDLESS.1;
        let setting = Setting {
            input: &self.input,
            source: source.function,
            choices: Choices::One(seed),
            limit,
        };
        let outcome = self.target.run(target, setting);
        self.spent += self.target.steps;
        let [ours, theirs] = [&self.source.outputs, &self.target.outputs];
        match outcome {
            _ if !ours.callees.starts_with(&theirs.callees) => {
                return Examination::Excused(DIFFERENT_CALLS);
            }
            Err(Stop::Undefined(trap)) => return Examination::Failed(Fault::Trap(trap)),
            Err(Stop::TooLong) => return Examination::Failed(Fault::Endless),
            Err(stop) => return Examination::Excused(stop),
            Ok(()) if ours.callees != theirs.callees || ours.sections != theirs.sections => {
                return Examination::Excused(DIFFERENT_CALLS);
            }
            Ok(()) => {}
        }
        // One search gets a share only, so that other inputs get theirs.
        let share = self.freeze_budget / 4;
        let mut left = share;
        let setting =
            Setting { choices: Choices::Every, limit: source.work() + self.extra_steps, ..setting };
        let found =
            unexplained(&mut self.source, source, setting, &self.target.outputs.cells, &mut left);
        self.freeze_budget -= share - left;
        found.map_or(Examination::Passed, |it| Examination::Failed(Fault::Lane(it)))
    }
}
