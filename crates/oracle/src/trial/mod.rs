//! Inputs for machine code, which the caller executes.

mod accesses;
mod check;
mod expected;

use std::sync::{Arc, OnceLock};

use laneproof_ir::{FloatClasses, Function, Lane};

use self::accesses::Ordered;
pub use self::accesses::{Kept, SeenAccess};
use self::expected::Expected;
use crate::arena::{Arena, MAX_OBJECT_BYTES};
use crate::counterexample::{InputView, Region};
use crate::input::{FAR_WINDOW, Input, Object};
use crate::interpret::MAX_STEPS;
use crate::program::{Program, Uses};
use crate::search::{
    Aim, Contents, Coverage, HardCase, LongRun, NOT_COMPARED, Tester, compares, skip_reason,
};
use crate::walk::{Step, Stop, Trap};
use crate::{Counterexample, Effort, Flaw, Options, Oracle, OrderedAccess, Raised, float};
use laneproof_float::Rounding;

/// How often an input is drawn again because the function may be undefined on it.
const ATTEMPTS: u32 = 4;
/// How often an input is steered towards making the sides of a comparison meet.
const STEERED_ONE_IN: usize = 5;
/// How many rounds in a row may give no input before the search ends.
const MAX_FAILED_ROUNDS: usize = 24;
/// The bytes of memory after which a function gets no more trials.
const ENOUGH_BYTES: usize = 1 << 21;
/// The steps after which a loop gets no more trials from a brisk oracle, and the trials that it gets
/// anyway: the first trip counts, which include the edges of the longest vector loop.
const BRISK_LOOP: (usize, usize) = (1 << 15, 11);
/// How many inputs with an object that reaches far are sought, and how many there are at most among
/// others. Each costs the executor some pages.
const FAR_TRIALS: (usize, usize) = (4, 8);
/// One trial in so many has its objects at addresses of over 32 bits, and which one. No inaccessible memory is
/// beside them there, so it is a turn in which they would not lie against any.
const HIGH_TURN: (usize, usize) = (6, 2);
/// The trials on which the frozen values of all lanes are searched together.
const SEARCHED_TRIALS: usize = 2;

/// A fully defined input on which a function has no undefined behaviour.
///
/// A campaign holds many thousands, so it keeps its lanes in little room.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The input, without the parameters that are no pointers. Trials that differ in nothing else
    /// share it.
    setting: Arc<InputView>,
    /// The lanes of all arguments, in one word each, or in two where they are wider.
    words: Vec<u64>,
    arguments: OnceLock<Vec<Vec<Lane>>>,
    regions: Vec<Region>,
    /// How many trials came before it.
    ordinal: usize,
    expected: Option<Expected>,
    raised: Option<Raised>,
    ordered: Option<Box<Ordered>>,
}

impl PartialEq for Trial {
    fn eq(&self, other: &Self) -> bool {
        (&self.setting, &self.words, self.ordinal) == (&other.setting, &other.words, other.ordinal)
    }
}

impl Eq for Trial {}

impl Trial {
    /// The tester's present input, which follows `earlier` trials. With `has_run`, the tester holds
    /// the source's run on it.
    fn new(source: Program<'_>, tester: &Tester, has_run: bool, earlier: &[Self]) -> Self {
        let (input, mut words) = (&tester.input, Vec::with_capacity(source.interface.param_lanes));
        let bits = |lane: Lane| lane.bits().unwrap_or(0);
        for param in &source.interface.params {
            let lanes = input.lanes[param.span()].iter().copied();
            match param.ty.lane_bits() {
                0 => words.extend(lanes.map(|it| bits(input.address(it)) as u64)),
                1..=64 => words.extend(lanes.map(|it| bits(it) as u64)),
                _ => words.extend(lanes.flat_map(|it| [bits(it) as u64, (bits(it) >> 64) as u64])),
            }
        }
        let setting = match earlier
            .last()
            .filter(|_| !source.uses(Uses::POINTERS | Uses::LOOPS | Uses::ROUNDING))
        {
            Some(last) => Arc::clone(&last.setting),
            None => Arc::new(InputView::without_numbers(source, input, &tester.source.visits)),
        };
        let (regions, ordinal) = (setting.regions(source), earlier.len());
        let expected = has_run
            .then(|| Expected::of(source, &regions, &tester.source, ordinal < SEARCHED_TRIALS))
            .flatten();
        let (outputs, uses) = (&tester.source.outputs, source.layout.uses);
        let raised = (has_run && uses.contains(Uses::EXCEPTIONS)).then(|| {
            match uses.contains(Uses::LOOSE_EXCEPTIONS) {
                true => outputs.raised.with(Raised::ANY),
                false => outputs.raised,
            }
        });
        let ordered =
            (has_run && !outputs.ordered.is_empty()).then(|| Ordered::of(source, outputs).into());
        Self {
            setting,
            words,
            arguments: OnceLock::new(),
            regions,
            ordinal,
            expected,
            raised,
            ordered,
        }
    }

    fn view(&self) -> InputView {
        self.setting.with_numbers(self.arguments())
    }

    /// The bits of each argument's lanes. Those of a pointer are addresses.
    #[inline]
    pub fn bits(&self) -> impl Iterator<Item = impl Iterator<Item = u128>> {
        let mut words = &self.words[..];
        self.setting.types.iter().map(move |ty| {
            let is_wide = ty.lane_bits() > 64;
            let own = words.split_off(..ty.lanes() << u8::from(is_wide)).unwrap_or_default();
            (0..ty.lanes()).map(move |lane| match is_wide {
                true => u128::from(own[2 * lane]) | u128::from(own[2 * lane + 1]) << 64,
                false => own[lane].into(),
            })
        })
    }

    /// The rounding mode that the function must be called in.
    pub fn rounding(&self) -> Rounding {
        self.setting.input.setting.rounding
    }

    /// The status flags that it raises, if they count.
    pub fn raised(&self) -> Option<Raised> {
        self.raised
    }

    /// Its volatile and atomic accesses, in order.
    pub fn ordered_accesses(&self) -> &[OrderedAccess] {
        self.ordered.as_ref().map_or(&[], |it| &it.accesses)
    }

    /// The same as lanes.
    pub fn arguments(&self) -> &[Vec<Lane>] {
        self.arguments.get_or_init(|| self.bits().map(|it| it.map(Lane::Bits).collect()).collect())
    }

    /// It as a counterexample to `function`, which `remark` explains.
    pub fn counterexample(
        &self,
        function: &Function,
        flaw: Flaw,
        remark: String,
    ) -> Counterexample {
        Counterexample::of_view(
            flaw,
            function,
            (self.view().clone(), self.regions.clone()),
            Some(remark),
        )
    }

    /// The arguments, with the bytes from each pointer to the end of its object.
    pub fn arguments_with_buffers(&self) -> Vec<Vec<Lane>> {
        self.view().arguments()
    }

    /// All the memory that the function may touch, beside its own stack and constants.
    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// One line for each argument, object and loop. Parameters past the end of `names` get the printer's.
    pub fn describe(&self, names: &[&str]) -> String {
        self.view().describe(names)
    }
}

impl Oracle {
    /// How many trials `function` deserves: few if it only moves data, more for arithmetic.
    pub fn trials_needed(&mut self, function: &Function) -> usize {
        if self.lay_out(function, None, true).is_err() {
            return 1;
        }
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        self.tester.prepare(source, None);
        self.tester.trials_needed(source, self.options.effort)
    }

    /// Up to `count` inputs for machine code compiled from `function`, which is not scalable: the best
    /// first and always the same. The error says why there is none: the function is too large, calls
    /// an unknown one, gives a lane that cannot be compared, or may be undefined on every input tried.
    pub fn trials(&mut self, function: &Function, count: usize) -> Result<Vec<Trial>, String> {
        self.draw_trials(function, Some(count))
    }

    /// As many [trials](Self::trials) as it [deserves](Self::trials_needed).
    pub fn all_trials(&mut self, function: &Function) -> Result<Vec<Trial>, String> {
        self.draw_trials(function, None)
    }

    fn draw_trials(
        &mut self,
        function: &Function,
        count: Option<usize>,
    ) -> Result<Vec<Trial>, String> {
        if function.is_scalable() {
            return Err("a scalable vector".into());
        }
        self.lay_out(function, None, true)?;
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        if source.uses(Uses::UNKNOWN_CALLS) {
            let callee = function.reachable().unknown.pop_first().unwrap_or_default();
            return Err(format!("a call of @{callee}, whose arguments a run does not show"));
        }
        self.tester.prepare(source, None);
        let probes =
            count.is_none() && self.options.effort > Effort::Quick && !has_one_input(source);
        let count = count.unwrap_or_else(|| self.tester.trials_needed(source, self.options.effort));
        let (options, mut trials, mut coverage, mut bytes) =
            (self.options, Vec::with_capacity(count.min(256)), Coverage::default(), 0);
        let is_brisk = options.effort == Effort::Brisk && source.uses(Uses::LOOPS);
        let may_be_opaque = source.uses(Uses::MAY_BE_OPAQUE);
        let count = if has_one_input(source) { count.min(1) } else { count };
        let mut keep = |tester: &mut Tester| {
            if may_be_opaque {
                coverage.note(
                    &tester.source.outputs,
                    &tester.source.outputs.cells,
                    source.interface.grains_per_byte(),
                );
            }
            let has_run = is_run_first(source) || tester.run_source(source).is_ok();
            let trial = Trial::new(source, tester, has_run, &trials);
            bytes += trial.regions.iter().map(|it| it.bytes.len()).sum::<usize>();
            trials.push(trial);
            let is_spent = is_brisk && tester.spent > BRISK_LOOP.0 && trials.len() >= BRISK_LOOP.1;
            bytes < ENOUGH_BYTES && !is_spent
        };
        self.tester.each_defined_input(source, options, count, &mut keep)?;
        if probes {
            self.tester.each_probe(source, options, |tester| _ = keep(tester));
        }
        if coverage.has_uncompared_lane(|_| false) { Err(NOT_COMPARED.into()) } else { Ok(trials) }
    }

    /// The lanes of the parameters in one input that `seed` chooses, from all the kinds that
    /// [`Self::trials`] goes through. `function` has no pointers, and may be undefined on it.
    pub fn sample(&mut self, function: &Function, seed: u64) -> Result<Vec<Lane>, String> {
        let rounds = 2 * self.trials_needed(function);
        self.lay_out(function, None, true)?;
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        let tester = &mut self.tester;
        tester.sampler.rng.seed(seed);
        let round = tester.sampler.rng.usize(..rounds);
        tester.draw(source, round, 0);
        if round.is_multiple_of(STEERED_ONE_IN) && compares(function) {
            tester.steer_source(source, Aim::Anything);
        }
        Ok(tester.input.lanes.clone())
    }

    /// The trial whose parameters have these defined lanes, if `function` has no pointers and is defined there.
    pub fn trial_on(&mut self, function: &Function, lanes: &[Lane]) -> Option<Trial> {
        self.lay_out(function, None, true).ok()?;
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        let are_defined = lanes.iter().all(|it| it.bits().is_some());
        if source.uses(Uses::POINTERS)
            || lanes.len() != source.interface.param_lanes
            || !are_defined
        {
            return None;
        }
        let tester = &mut self.tester;
        tester.prepare(source, None);
        tester.input = Input { lanes: lanes.into(), ..Input::default() };
        tester.extra_steps = MAX_STEPS;
        tester.run_source(source).ok()?;
        Some(Trial::new(source, tester, true, &[]))
    }

    /// Fails if `function` may be undefined on every input tried.
    pub(crate) fn find_defined_input(&mut self, function: &Function) -> Result<(), String> {
        if !self.source_layout.may_trap(function) || self.lay_out(function, None, false).is_err() {
            return Ok(());
        }
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        self.tester.prepare(source, None);
        self.tester.each_defined_input(source, self.options, 1, |_| false)
    }
}

impl Tester {
    fn trials_needed(&self, source: Program<'_>, effort: Effort) -> usize {
        if has_one_input(source) { 1 } else { self.sampler.rounds_needed(source.work(), effort) }
    }

    /// Once it is prepared, shows `keep` up to `count` inputs on which the source is defined, until it returns false. The
    /// error says why there is none.
    fn each_defined_input(
        &mut self,
        source: Program<'_>,
        options: Options,
        count: usize,
        mut keep: impl FnMut(&mut Self) -> bool,
    ) -> Result<(), String> {
        let must_run = is_run_first(source);
        let compares = compares(source.function);
        let (mut found, mut failed_rounds, mut reason) = (0, 0, Stop::Undefined(Trap::Unreachable));
        let mut far = 0;
        for round in 0_usize.. {
            if found == count || failed_rounds == MAX_FAILED_ROUNDS || self.is_exhausted(source) {
                break;
            }
            let tagged = self.sampler.tagged_rounds();
            let mut attempt = |attempt: u32| {
                let is_sought = round
                    .checked_sub(tagged)
                    .is_some_and(|it| it % 2 == 1 && it / 2 < FAR_TRIALS.0);
                self.sampler.reaches_far = is_sought
                    && attempt == 0
                    && source.interface.is_machine_code
                    && source.interface.window == FAR_WINDOW;
                self.draw(source, round, attempt);
                if compares
                    && round % STEERED_ONE_IN == 0
                    && round > tagged
                    && !self.sampler.is_sweeping()
                {
                    self.steer_source(source, Aim::Anything);
                }
                if options.calls_quiet_nans {
                    quiet_nans(source, &mut self.input.lanes);
                }
                let outcome =
                    if must_run { self.close_and_run(source, Contents::Drawn) } else { Ok(()) };
                self.sampler.reaches_far = false;
                if far >= FAR_TRIALS.1 && far < found && self.reaches_far() {
                    return false;
                }
                let outcome = outcome.and_then(|()| self.move_to(source, options.arena, found));
                if let Err(stop @ (Stop::TooLong | Stop::Undecided(_))) = outcome {
                    reason = stop;
                }
                outcome.is_ok()
            };
            failed_rounds += 1;
            if (0..if round < tagged { 1 } else { ATTEMPTS }).any(&mut attempt) {
                (found, failed_rounds) = (found + 1, 0);
                far += usize::from(self.reaches_far());
                self.keep_as_good();
                if !keep(self) {
                    break;
                }
            }
        }
        if found == 0 && count > 0 { Err(skip_reason(reason)) } else { Ok(()) }
    }

    /// Shows `keep` the inputs that no draw is likely to give: hard operands and long loops.
    fn each_probe(
        &mut self,
        source: Program<'_>,
        options: Options,
        mut keep: impl FnMut(&mut Self),
    ) {
        let hard = HardCase::all(source.function).into_iter().map(|it| (Some(it), None));
        let long = LongRun::all(source, None, options).into_iter().map(|it| (None, Some(it)));
        for ((case, long_run), round) in hard.chain(long).zip(self.sampler.tagged_rounds()..) {
            self.sampler.restart(source, round);
            self.sampler.long_run = long_run;
            self.extra_steps = long_run.map_or(self.extra_steps, |_| MAX_STEPS);
            let is_defined = |attempt: u32| {
                self.draw(source, round, attempt);
                case.into_iter().for_each(|it| self.steer_source(source, Aim::Hard(it)));
                if options.calls_quiet_nans {
                    quiet_nans(source, &mut self.input.lanes);
                }
                let outcome = self.close_and_run(source, Contents::Drawn);
                !self.reaches_far()
                    && outcome.and_then(|()| self.move_to(source, options.arena, round)).is_ok()
            };
            if (0..if case.is_some() { 2 } else { 1 }).any(is_defined) {
                keep(self);
            } else if long_run.is_some() && self.is_exhausted(source) {
                break;
            }
        }
        self.sampler.long_run = None;
    }

    fn reaches_far(&self) -> bool {
        self.input.objects.iter().any(Object::reaches_far)
    }

    /// Moves the objects of a closed input to where machine code can have them.
    fn move_to(&mut self, source: Program<'_>, arena: Arena, turn: usize) -> Step {
        if !source.interface.is_machine_code || self.input.objects.is_empty() {
            return Ok(());
        }
        for (index, _) in self.input.objects.iter().enumerate().filter(|(_, it)| it.is_sparse()) {
            let parts = self.input.parts(index);
            let bytes: i64 = parts.iter().map(|it| it.end - it.start).sum();
            if parts.len() > Region::MOST_PARTS || bytes > MAX_OBJECT_BYTES {
                return Err(Stop::Undecided("an object with over 512 KiB or 128 places in use"));
            }
        }
        // An atomic load that no register holds may be a compare and exchange.
        let is_exchanged = |index: usize| {
            self.source.outputs.ordered.iter().any(|it| {
                it.ordering.is_some()
                    && 8 * it.bytes > source.interface.pointer_bits
                    && it.place.is_some_and(|it| it.0 == index)
            })
        };
        let (globals, others): (Vec<_>, Vec<_>) =
            self.input.objects.iter_mut().enumerate().partition(|(_, it)| it.is_global());
        if globals.iter().any(|(_, it)| it.extent.end > 8 * MAX_OBJECT_BYTES) {
            return Err(Stop::Undecided("a global variable of over 4 MiB"));
        }
        // Ordered accesses are watched in the slots alone.
        let lies_high = turn % HIGH_TURN.0 == HIGH_TURN.1 && !source.uses(Uses::ORDERED);
        for (slot, (index, object)) in others.into_iter().enumerate() {
            let is_written = object.is_dead || !object.writable.is_empty() || is_exchanged(index);
            arena.place((object, is_written), slot, (turn, lies_high))?;
        }
        let shows_addresses = source.uses(Uses::ADDRESSES | Uses::PLACES);
        if shows_addresses { self.run_source(source) } else { Ok(()) }
    }
}

/// Whether an input must be tried on the source before machine code gets it.
fn is_run_first(source: Program<'_>) -> bool {
    source.uses(Uses::TRAPS | Uses::FLOAT_ARITHMETIC)
}

fn has_one_input(source: Program<'_>) -> bool {
    source.interface.param_lanes == 0 && !source.uses(Uses::POINTERS)
}

/// A call may quiet a signalling NaN on its way in, so none is passed.
fn quiet_nans(source: Program<'_>, lanes: &mut [Lane]) {
    for param in source.interface.params.iter().filter(|it| it.ty.element().is_float()) {
        let element = param.ty.element();
        for lane in &mut lanes[param.span()] {
            if let Some(bits) =
                lane.bits().filter(|&bits| float::class(element, bits) == FloatClasses::SNAN)
            {
                *lane = Lane::Bits(bits | float::quiet_bit(element));
            }
        }
    }
}
