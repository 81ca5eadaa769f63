//! The rounds of one search: where each input comes from, and when there have been enough.

use laneproof_ir::Lane;

use super::examine::Attempt;
use super::steer::steer;
use super::vector_loops::{Variation, VectorInput};
use super::{
    Aim, Contents, Coverage, Fault, Finding, HardCase, LAST_STEP, LongRun, NOT_COMPARED, Tester,
    skip_reason,
};
use crate::gap::Gap;
use crate::input::Input;
use crate::interpret::{DIFFERENT_CALLS, End, MAX_STEPS};
use crate::options::{Effort, Options};
use crate::program::{Program, Uses};
use crate::prove::{Hint, Unproved};
use crate::walk::Stop;

/// The steps after which a thorough search of loops ends, and a brisk one. Either may take twice that
/// to reach a block that has not run.
const LOOP_BUDGET: usize = 1 << 19;
const BRISK_LOOP_BUDGET: usize = 5 << 14;

/// The longest run whose input is tried again with poison.
const MAX_SPOILED_STEPS: usize = 1 << 9;

const NOT_CONFIRMED: &str =
    "a difference that only the fast interpreter sees, which is a fault of Laneproof's";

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
    /// The last input, with poison in one lane of its memory.
    Spoiled,
    /// Drawn, and steered to this.
    Hard(HardCase),
    Long(LongRun),
    Varied(Variation),
}

/// The plans that follow the tags and the hints, over and over.
const CYCLE: [Plan<'_>; 6] =
    [Plan::Drawn, Plan::Poisoned, Plan::Drawn, Plan::Steered, Plan::Steered, Plan::Poisoned];

/// How far a search has come.
#[derive(Default)]
struct Progress {
    rounds: usize,
    drawn: usize,
    poisoned: usize,
    passed: usize,
    /// Whether the source has returned on some input that passed.
    has_returned: bool,
    /// Whether the last input passed with a record of the source, and of the replacement, so that it can be steered.
    recorded: [bool; 2],
    /// The most telling reason why an input showed nothing.
    skipped: Option<Stop>,
    coverage: Coverage,
    vector_input: VectorInput,
    /// A fault that needs poison in memory, with its input and seed, in case there is no other.
    last_resort: Option<(Input, u64)>,
}

impl Tester {
    pub(crate) fn search(
        &mut self,
        source: Program<'_>,
        replacement: Program<'_>,
        unproved: &Unproved,
        options: Options,
    ) -> Finding {
        if let Some(witness) = self.witness.clone().filter(|it| it.source == *source.function) {
            self.prepare(source, Some(replacement));
            self.extra_steps = MAX_STEPS;
            if let Some(fault) = self.replay(source, replacement, witness.input.clone(), 0) {
                return Finding::Fault(fault);
            }
        }
        self.prepare(source, Some(replacement));
        let pair = [source, replacement];
        let mut progress = Progress {
            vector_input: VectorInput::new(source, replacement.function),
            ..Progress::default()
        };
        let found = self
            .play_rounds(pair, &unproved.hints, options, &mut progress)
            .or_else(|| self.probe(pair, options, &mut progress));
        if let Some(finding) = found {
            return finding;
        }

        if let Some((input, seed)) = progress.last_resort
            && let Some(fault) = self.replay(source, replacement, input, seed)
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
                let mut gaps = progress
                    .coverage
                    .gaps(replacement.function, options.effort >= Effort::Thorough);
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
        pair @ [source, replacement]: [Program<'_>; 2],
        hints: &[Hint],
        options: Options,
        progress: &mut Progress,
    ) -> Option<Finding> {
        let (work, is_thorough) =
            (source.work() + replacement.work(), options.effort >= Effort::Thorough);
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
                && let Some(finding) = self.play_aside(
                    pair,
                    hints.iter().flat_map(|it| [Plan::Hinted(it); 2]),
                    options,
                    progress,
                )
            {
                return Some(finding);
            } else if round >= least && self.spent > budget {
                let has_gaps = progress.passed == 0
                    || !progress.coverage.gaps(replacement.function, is_thorough).is_empty();
                if !has_gaps || self.spent > coverage_budget {
                    break;
                }
            }
            let is_steered =
                matches!(plans.peek(), Some((_, Plan::Steered))) && self.sampler.sees_arithmetic();
            let records_source = self.sampler.rng.bool();
            self.source.record.is_on = is_steered && records_source;
            self.replacement.record.is_on = is_steered && !records_source;
            if let Some(finding) = self.play(pair, plan, options, progress) {
                return Some(finding);
            }
            // Drawn poison seldom meets a comparison that holds.
            let is_spoiled = is_thorough
                && matches!((plan, plans.peek()), (Plan::Steered, Some((_, Plan::Poisoned))))
                && !(options.defined_inputs
                    || self.input.data.is_empty()
                    || progress.last_resort.is_some())
                && self.source.steps < MAX_SPOILED_STEPS;
            if is_spoiled
                && let Some(finding) = self.play_aside(pair, [Plan::Spoiled], options, progress)
            {
                return Some(finding);
            }
        }
        None
    }

    /// Plays rounds that depend on the effort, and leaves the later ones as they would have been.
    fn play_aside<'a>(
        &mut self,
        pair: [Program<'_>; 2],
        plans: impl IntoIterator<Item = Plan<'a>>,
        options: Options,
        progress: &mut Progress,
    ) -> Option<Finding> {
        let before = (self.sampler.rng.get_seed(), self.spent, progress.rounds);
        plans.into_iter().find_map(|plan| self.play(pair, plan, options, progress)).or_else(|| {
            self.sampler.rng.seed(before.0);
            (self.spent, progress.rounds) = (before.1, before.2);
            None
        })
    }

    /// Tries the inputs that no draw is likely to give: hard operands, overlaps, sparse data and long loops.
    fn probe(
        &mut self,
        pair @ [source, replacement]: [Program<'_>; 2],
        options: Options,
        progress: &mut Progress,
    ) -> Option<Finding> {
        if options.effort == Effort::Quick || progress.passed == 0 {
            return None;
        }
        let hard = HardCase::all(source.function).into_iter().map(Plan::Hard).collect();
        let overlaps = progress.vector_input.overlaps(source, self).into_iter().map(Plan::Varied);
        let sparse = progress.vector_input.sparse_data(source, self).into_iter().map(Plan::Varied);
        let long =
            LongRun::all(source, Some(replacement.function), options).into_iter().map(Plan::Long);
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
        pair @ [source, replacement]: [Program<'_>; 2],
        plan: Plan<'_>,
        options: Options,
        progress: &mut Progress,
    ) -> Option<Finding> {
        let (round, usual_steps) = (progress.rounds, self.extra_steps);
        progress.rounds += 1;
        let seed = if round % 4 == 0 { 0 } else { round as u64 };
        let attempts = match plan {
            Plan::Long(_) | Plan::Varied(_) | Plan::Spoiled => 1,
            _ => 1 + u32::from(round >= self.sampler.tagged_rounds()),
        };
        if let Plan::Long(run) = plan {
            (self.sampler.long_run, self.extra_steps) = (Some(run), MAX_STEPS);
        }
        let fault = self.try_plan(pair, plan, (seed, attempts), options, progress);
        (self.source.record.is_on, self.replacement.record.is_on) = (false, false);
        if self.sampler.long_run.take().is_some() && fault.is_none() {
            self.extra_steps = usual_steps;
        }
        let Some(fault) = self.shrink(source, replacement, seed, fault?) else {
            return Some(Finding::Inconclusive(NOT_CONFIRMED.into()));
        };
        if !self.input.contents().any(|(_, lane)| lane == Lane::Poison) {
            return Some(Finding::Fault(fault));
        }
        progress.last_resort = Some((self.input.clone(), seed));
        None
    }

    /// Plays one round. An input that is skipped is worth another attempt.
    fn try_plan(
        &mut self,
        [source, replacement]: [Program<'_>; 2],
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
                    let is_replacement = progress.recorded[1];
                    let run = if is_replacement {
                        (replacement, &self.replacement)
                    } else {
                        (source, &self.source)
                    };
                    let one_sided = Vec::from_iter(progress.coverage.one_sided(is_replacement));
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
                Plan::Spoiled => {
                    let position =
                        self.sampler.rng.usize(self.input.param_lanes()..self.input.lanes.len());
                    self.input.lanes[position] = Lane::Poison;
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

            match self.examine(source, replacement, seed, Contents::Drawn) {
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
        progress.recorded =
            [&self.source, &self.replacement].map(|it| has_passed && it.record.is_on);
        for (side, (program, run)) in
            [(source, &self.source), (replacement, &self.replacement)].into_iter().enumerate()
        {
            if progress.recorded[side] {
                progress.coverage.note_sides(program.function, &run.record, side == 1);
            }
        }
        if has_passed {
            progress.coverage.note_visits(&self.replacement.visits);
            if source.uses(Uses::MAY_BE_OPAQUE) {
                progress.coverage.note(
                    &self.source.outputs,
                    &self.replacement.outputs.cells,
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
}
