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
use self::vector_loops::{Variation, VectorInput};
use crate::gap::Gap;
use crate::input::{Datum, Input, Reference, Witness};
use crate::interpret::{DIFFERENT_CALLS, End, Interpreter, MAX_STEPS, Pace};
use crate::options::{Effort, Options};
use crate::program::{Program, Uses};
use crate::prove::{Hint, Unproved};
use crate::walk::Stop;

/// The steps after which a thorough search of loops ends, and a brisk one. Either may take twice that
/// to reach a block that has not run.
const LOOP_BUDGET: usize = 1 << 19;
const BRISK_LOOP_BUDGET: usize = 5 << 14;
/// The steps after which any search ends, once it has compared something, and after which it gives up.
const LAST_STEP: usize = 1 << 24;

pub(crate) const NOT_COMPARED: &str = "a lane that fast-math flags, a dispute between releases, a local's address or an undefined operand of a target's intrinsic leaves open on every input tried";
const NOT_CONFIRMED: &str =
    "a difference that only the fast interpreter sees, which is a fault of Laneproof's";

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

fn loop_budget(effort: Effort) -> usize {
    if effort == Effort::Brisk { BRISK_LOOP_BUDGET } else { LOOP_BUDGET }
}

/// Where the input of a round comes from.
#[derive(Clone, Copy)]
enum Plan<'a> {
    Drawn,
    /// Drawn, with the lanes that the prover suspects.
    Hinted(&'a Hint),
    /// Drawn, with some lanes poison or undef.
    Poisoned,
    /// The last input, steered.
    Steered,
    /// Drawn, and steered to this.
    Hard(HardCase),
    Long(LongRun),
    Varied(Variation),
}

/// The plans that follow the tags and the hints, over and over.
const CYCLE: [Plan<'_>; 6] =
    [Plan::Drawn, Plan::Poisoned, Plan::Drawn, Plan::Steered, Plan::Steered, Plan::Poisoned];

#[derive(Default)]
pub(crate) struct Tester {
    pub(crate) sampler: Sampler,
    pub(crate) source: Interpreter,
    pub(crate) target: Interpreter,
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

/// How far a search has come.
#[derive(Default)]
struct Progress {
    rounds: usize,
    drawn: usize,
    poisoned: usize,
    passed: usize,
    /// Whether the source has returned on some input that passed.
    has_returned: bool,
    /// Whether the last input passed with a record of the source, and of the target, so that it can be steered.
    recorded: [bool; 2],
    /// The most telling reason why an input showed nothing.
    skipped: Option<Stop>,
    coverage: Coverage,
    vector_input: VectorInput,
    /// A fault that needs poison in memory, with its input and seed, in case there is no other.
    last_resort: Option<(Input, u64)>,
}

impl Tester {
    pub(crate) fn prepare(&mut self, source: Program<'_>, target: Option<Program<'_>>) {
        self.sampler.prepare(source, target.map(|it| it.function));
        self.last_good.clear();
        self.gaps.clear();
        (self.spent, self.extra_steps, self.has_finished) = (0, footprint::FIRST_STEPS, false);
    }

    /// Whether so much has been spent that no more inputs should be tried.
    pub(crate) fn is_exhausted(&self, source: Program<'_>) -> bool {
        self.spent > LAST_STEP && source.uses(Uses::LOOPS | Uses::POINTERS)
    }

    pub(crate) fn search(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        unproved: &Unproved,
        options: Options,
    ) -> Finding {
        if let Some(witness) = self.witness.clone().filter(|it| it.source == *source.function) {
            self.prepare(source, Some(target));
            self.extra_steps = MAX_STEPS;
            if let Some(fault) = self.replay(source, target, witness.input.clone(), 0) {
                return Finding::Fault(fault);
            }
        }
        self.prepare(source, Some(target));
        let pair = [source, target];
        let mut progress = Progress {
            vector_input: VectorInput::new(source, target.function),
            ..Progress::default()
        };
        let found = self
            .play_rounds(pair, &unproved.hints, options, &mut progress)
            .or_else(|| self.probe(pair, options, &mut progress));
        if let Some(finding) = found {
            return finding;
        }

        if let Some((input, seed)) = progress.last_resort
            && let Some(fault) = self.replay(source, target, input, seed)
        {
            return Finding::Fault(fault);
        }
        let is_proved = |lane: usize| {
            unproved.lanes.as_ref().is_some_and(|open| open.binary_search(&lane).is_err())
        };
        match progress.skipped {
            Some(stop) if progress.passed == 0 || stop == DIFFERENT_CALLS => {
                Finding::Inconclusive(skip_reason(stop))
            }
            _ if progress.coverage.has_uncompared_lane(is_proved) => {
                Finding::Inconclusive(NOT_COMPARED.into())
            }
            skipped => {
                let mut gaps =
                    progress.coverage.gaps(target.function, options.effort >= Effort::Thorough);
                let stop = skipped.filter(|_| !progress.has_returned);
                gaps.extend(stop.map(|it| Gap::NoReturn(skip_reason(it))));
                gaps.append(&mut self.gaps);
                Finding::Nothing(progress.passed, gaps)
            }
        }
    }

    /// Plays the tags, the hints and the cycle, for as long as the effort allows. A greater effort only
    /// adds rounds, so that it confirms what a lesser one has found.
    fn play_rounds(
        &mut self,
        pair @ [source, target]: [Program<'_>; 2],
        hints: &[Hint],
        options: Options,
        progress: &mut Progress,
    ) -> Option<Finding> {
        let (work, is_thorough) =
            (source.work() + target.work(), options.effort >= Effort::Thorough);
        let (budget, least, most) = match options.effort {
            Effort::Quick => {
                (1 << 9, if source.uses(Uses::POINTERS | Uses::BLOCKS) { 12 } else { 3 }, 12)
            }
            Effort::Brisk if source.uses(Uses::LOOPS) => (BRISK_LOOP_BUDGET, 9, 512),
            _ if source.uses(Uses::LOOPS) => (LOOP_BUDGET, 24, 512),
            _ => (1 << 15, if work < 1 << 14 { 48 } else { 6 }, 512),
        };
        let coverage_budget = 2 * loop_budget(options.effort);
        self.freeze_budget = budget.max(least * work);
        let tagged = self.sampler.tagged_rounds();
        let (least, most) = (tagged + least, tagged + most);

        let plans = std::iter::repeat_n(Plan::Drawn, tagged).chain(CYCLE.into_iter().cycle());
        let mut plans = plans.enumerate().take(most.max(least)).peekable();
        while let Some((round, plan)) = plans.next().filter(|_| !self.is_exhausted(source)) {
            if round == tagged
                && let Some(finding) = self.play_hints(pair, hints, options, progress)
            {
                return Some(finding);
            } else if round >= least && self.spent > budget {
                let has_gaps = progress.passed == 0
                    || !progress.coverage.gaps(target.function, is_thorough).is_empty();
                if !has_gaps || self.spent > coverage_budget {
                    break;
                }
            }
            let is_steered =
                matches!(plans.peek(), Some((_, Plan::Steered))) && self.sampler.sees_arithmetic();
            let records_source = self.sampler.rng.bool();
            self.source.record.is_on = is_steered && records_source;
            self.target.record.is_on = is_steered && !records_source;
            if let Some(finding) = self.play(pair, plan, options, progress) {
                return Some(finding);
            }
        }
        None
    }

    /// Hints depend on the solver's budget, so they leave the later rounds as they would have been.
    fn play_hints(
        &mut self,
        pair: [Program<'_>; 2],
        hints: &[Hint],
        options: Options,
        progress: &mut Progress,
    ) -> Option<Finding> {
        let before = (self.sampler.rng.get_seed(), self.spent, progress.rounds);
        let mut plans = hints.iter().flat_map(|hint| [Plan::Hinted(hint); 2]);
        plans.find_map(|plan| self.play(pair, plan, options, progress)).or_else(|| {
            self.sampler.rng.seed(before.0);
            (self.spent, progress.rounds) = (before.1, before.2);
            None
        })
    }

    /// Tries the inputs that no draw is likely to give: hard operands, overlaps, sparse data and long loops.
    fn probe(
        &mut self,
        pair @ [source, target]: [Program<'_>; 2],
        options: Options,
        progress: &mut Progress,
    ) -> Option<Finding> {
        if options.effort == Effort::Quick || progress.passed == 0 {
            return None;
        }
        let hard = HardCase::all(source.function).into_iter().map(Plan::Hard).collect();
        let overlaps = progress.vector_input.overlaps(source, self).into_iter().map(Plan::Varied);
        let sparse = progress.vector_input.sparse_data(source, self).into_iter().map(Plan::Varied);
        let long = LongRun::all(source, Some(target.function), options).into_iter().map(Plan::Long);
        let share = loop_budget(options.effort) / 5;
        let kinds: [(Vec<_>, _); 4] = [
            (hard, share),
            (overlaps.collect(), share),
            (sparse.collect(), share / 4),
            (long.collect(), LAST_STEP),
        ];
        kinds.into_iter().find_map(|(plans, budget)| {
            let start = self.spent;
            plans.into_iter().zip(self.sampler.tagged_rounds()..).find_map(|(plan, round)| {
                (progress.rounds, progress.drawn) = (round, round);
                self.sampler.restart(source, round);
                (self.spent - start < budget).then(|| self.play(pair, plan, options, progress))?
            })
        })
    }

    /// Plays one round, and shrinks what it finds.
    fn play(
        &mut self,
        pair @ [source, target]: [Program<'_>; 2],
        plan: Plan<'_>,
        options: Options,
        progress: &mut Progress,
    ) -> Option<Finding> {
        let (round, usual_steps) = (progress.rounds, self.extra_steps);
        progress.rounds += 1;
        let seed = if round % 4 == 0 { 0 } else { round as u64 };
        let attempts = match plan {
            Plan::Long(_) | Plan::Varied(_) => 1,
            _ => 1 + u32::from(round >= self.sampler.tagged_rounds()),
        };
        if let Plan::Long(run) = plan {
            (self.sampler.long_run, self.extra_steps) = (Some(run), MAX_STEPS);
        }
        let fault = self.try_plan(pair, plan, (seed, attempts), options, progress);
        (self.source.record.is_on, self.target.record.is_on) = (false, false);
        if self.sampler.long_run.take().is_some() && fault.is_none() {
            self.extra_steps = usual_steps;
        }
        let Some(fault) = self.shrink(source, target, seed, fault?) else {
            return Some(Finding::Inconclusive(NOT_CONFIRMED.into()));
        };
        if !self.input.contents().any(|(_, lane)| lane == Lane::Poison) {
            return Some(Finding::Fault(fault));
        }
        progress.last_resort = Some((self.input.clone(), seed));
        None
    }

    /// The fault that an earlier input shows.
    fn replay(
        &mut self,
        source: Program<'_>,
        target: Program<'_>,
        input: Input,
        seed: u64,
    ) -> Option<Fault> {
        (self.input, self.freeze_budget) = (input, 1 << 20);
        self.confirm(source, target, seed)
    }

    /// The fault that the definition finds on the present input. Every finding comes from here.
    fn confirm(&mut self, source: Program<'_>, target: Program<'_>, seed: u64) -> Option<Fault> {
        let pace = std::mem::replace(&mut self.pace, Pace::Definition);
        let attempt = self.examine(source, target, seed, Contents::Zero);
        self.pace = pace;
        if let Attempt::Failed(fault) = attempt { Some(fault) } else { None }
    }

    /// Plays one round. An input that is skipped is worth another attempt.
    fn try_plan(
        &mut self,
        [source, target]: [Program<'_>; 2],
        mut plan: Plan<'_>,
        (seed, attempts): (u64, u32),
        options: Options,
        progress: &mut Progress,
    ) -> Option<Fault> {
        if matches!(plan, Plan::Steered) && !progress.recorded.contains(&true) {
            plan = Plan::Drawn;
        }
        let is_poisoned = match plan {
            Plan::Hinted(hint) => hint.lanes.iter().any(|it| it.1.bits().is_none()),
            plan => matches!(plan, Plan::Poisoned),
        };
        if is_poisoned && options.defined_inputs {
            plan = Plan::Drawn;
        }
        // Loops have many edges to try, and poison mostly makes them undefined.
        let is_fresh = matches!(plan, Plan::Drawn | Plan::Hard(_))
            || source.uses(Uses::LOOPS) && matches!(plan, Plan::Poisoned);
        let mut has_passed = false;
        for attempt in 0..attempts {
            match plan {
                Plan::Steered if attempt == 0 => {
                    let is_target = progress.recorded[1];
                    let run =
                        if is_target { (target, &self.target) } else { (source, &self.source) };
                    let one_sided = Vec::from_iter(progress.coverage.one_sided(is_target));
                    let place =
                        self.sampler.rng.choice(one_sided).filter(|_| self.sampler.rng.u8(..4) > 0);
                    steer(
                        run,
                        place.map_or(Aim::Anything, Aim::OtherSide),
                        &mut self.sampler,
                        &mut self.input,
                    );
                    self.sampler.keep_promises(source, &mut self.input.lanes);
                }
                Plan::Varied(variation) => progress.vector_input.apply(variation, self),
                _ => self.draw(source, progress.drawn, attempt),
            }
            match plan {
                Plan::Hinted(hint) => self.follow(source, hint),
                Plan::Hard(case) => self.steer_source(source, Aim::Hard(case)),
                Plan::Poisoned => {
                    self.poison_lanes(source, progress.poisoned, options);
                    self.input.setting.gives_poison = progress.poisoned.is_multiple_of(2);
                    let poisons_memory =
                        progress.last_resort.is_none() && progress.poisoned % 2 == 1;
                    self.sampler.poison_one_in =
                        if poisons_memory { [4, 16][progress.poisoned / 2 % 2] } else { 0 };
                }
                _ => {}
            }

            match self.examine(source, target, seed, Contents::Drawn) {
                Attempt::Failed(fault) => {
                    progress.recorded = [false; 2];
                    return Some(fault);
                }
                Attempt::Passed => {
                    (has_passed, progress.passed) = (true, progress.passed + 1);
                    progress.has_returned |= self.source.outputs.end == End::Returns;
                    break;
                }
                Attempt::Skipped(stop) => {
                    let rank =
                        |stop: Stop| (stop == DIFFERENT_CALLS, !matches!(stop, Stop::Undefined(_)));
                    progress.skipped =
                        progress.skipped.filter(|&it| rank(it) >= rank(stop)).or(Some(stop));
                }
            }
        }
        progress.drawn += usize::from(is_fresh);
        progress.poisoned += usize::from(matches!(plan, Plan::Poisoned));
        progress.recorded = [&self.source, &self.target].map(|it| has_passed && it.record.is_on);
        for (side, (program, run)) in
            [(source, &self.source), (target, &self.target)].into_iter().enumerate()
        {
            if progress.recorded[side] {
                progress.coverage.note_sides(program.function, &run.record, side == 1);
            }
        }
        if has_passed {
            progress.coverage.note_visits(&self.target.visits);
            if source.uses(Uses::MAY_BE_OPAQUE) {
                progress.coverage.note(
                    &self.source.outputs,
                    &self.target.outputs.cells,
                    source.interface.grains_per_byte(),
                );
            }
            if matches!(plan, Plan::Drawn) {
                self.keep_as_good();
            }
            if matches!(plan, Plan::Drawn | Plan::Poisoned | Plan::Steered) {
                progress.vector_input.consider(self);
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
