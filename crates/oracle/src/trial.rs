//! Judging machine code, which the caller executes on inputs chosen here.

use laneproof_ir::{FloatClasses, Function, Lane, Observed};

use crate::counterexample::{Region, Scene};
use crate::input::{Input, Object};
use crate::interpret::{Cell, Choices, Outputs, Setting, Site, regroup};
use crate::program::{Program, Uses};
use crate::search::{Contents, MAX_STEPS, NOT_COMPARED, Sights, Tester, excuse, unexplained};
use crate::walk::{Step, Stop, Trap};
use crate::{Counterexample, Effort, Flaw, Judgement, Options, Oracle, Origin, float};

/// How often an input is drawn again because the function may be undefined on it.
const ATTEMPTS: u32 = 4;
/// How often an input is steered towards making the sides of a comparison meet.
const STEERED_ONE_IN: usize = 5;
/// How many rounds in a row may give no input before the search ends.
const MAX_BARREN_ROUNDS: usize = 24;
/// The steps that a search of frozen values may take, and the trials that get one.
const FREEZE_BUDGET: usize = 1 << 12;
const SEARCHED_TRIALS: usize = 2;
/// The most bytes of one object, and those after which a function gets no more trials.
const MAX_OBJECT_BYTES: i64 = 1 << 19;
const ENOUGH_BYTES: usize = 1 << 21;
/// The steps after which a loop gets no more trials from a brisk oracle, and the trials that it gets
/// anyway: the first trip counts, which include the edges of the longest vector loop.
const BRISK_LOOP: (usize, usize) = (1 << 15, 11);
/// The most lanes of outputs that a trial keeps.
const MOST_KEPT_LANES: usize = 1 << 9;

/// Where objects can lie while machine code runs: in slots with inaccessible memory on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arena {
    /// The address of the first slot that can be written.
    pub writable: u64,
    /// The address of the first slot that cannot.
    pub read_only: u64,
    /// The bytes from one slot to the next of its kind.
    pub stride: u64,
    /// The size of a slot, which is over 512 KiB.
    pub slot_bytes: u64,
    /// The number of slots of each kind.
    pub slots: usize,
}

/// The executor's.
impl Default for Arena {
    fn default() -> Self {
        Self {
            writable: 288 << 20,
            read_only: 320 << 20,
            stride: 2 << 20,
            slot_bytes: 1 << 20,
            slots: 16,
        }
    }
}

impl Arena {
    /// By turns an object lies against the end of its slot, against its start, and no better
    /// aligned than it has to be.
    fn place(&self, object: &mut Object, slot: usize, turn: usize) -> Step {
        if slot >= self.slots || object.extent.end - object.extent.start > MAX_OBJECT_BYTES {
            return Err(Stop::Undecided("memory of over 16 objects, or an object of over 512 KiB"));
        }
        let is_written = object.is_dead || !object.writable.is_empty();
        let start = (if is_written { self.writable } else { self.read_only }
            + slot as u64 * self.stride) as i64;
        let (align, end) = (i64::from(object.align), start + self.slot_bytes as i64);
        let at_or_below = |base: i64, align: i64| base - (base + object.anchor).rem_euclid(align);
        object.base = match turn % 3 {
            0 => at_or_below(end - object.extent.end, align),
            1 => at_or_below(start - object.extent.start + align - 1, align),
            _ => at_or_below(end - object.extent.end - 128, 2 * align) - align,
        } as u64;
        Ok(())
    }
}

/// A fully defined input on which a function has no undefined behaviour.
#[derive(Clone, Debug)]
pub struct Trial {
    scene: Scene,
    arguments: Vec<Vec<Lane>>,
    regions: Vec<Region>,
    /// How many trials came before it.
    ordinal: usize,
    /// What the source gave, if it had to be run to find the input.
    expected: Option<Outputs>,
}

impl PartialEq for Trial {
    fn eq(&self, other: &Self) -> bool {
        (&self.scene, self.ordinal) == (&other.scene, other.ordinal)
    }
}

impl Eq for Trial {}

impl Trial {
    /// The lanes of each argument. Those of a pointer are addresses.
    pub fn arguments(&self) -> &[Vec<Lane>] {
        &self.arguments
    }

    /// The same, but with the bytes from each pointer to the end of its object.
    pub fn arguments_with_buffers(&self) -> Vec<Vec<Lane>> {
        self.scene.arguments()
    }

    /// All the memory that the function may touch, beside its own stack and constants.
    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    /// One line for each argument, object and loop. Parameters past the end of `names` get the printer's.
    pub fn describe(&self, names: &[&str]) -> String {
        self.scene.describe(names)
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
        if has_one_input(source) { 1 } else { self.tester.sampler.rounds_needed(source.work()) }
    }

    /// Up to `count` inputs for machine code compiled from `function`, which is not scalable: the best
    /// first and always the same. The error says why there is none: the function is too large, calls
    /// an unknown one, gives a lane that cannot be compared, or may be undefined on every input tried.
    pub fn trials(&mut self, function: &Function, count: usize) -> Result<Vec<Trial>, String> {
        if function.is_scalable() {
            return Err("a scalable vector".into());
        }
        self.lay_out(function, None, true)?;
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        if source.uses(Uses::UNKNOWN_CALLS) {
            let callee = function.reachable().unknown.pop_first().unwrap_or_default();
            return Err(format!("a call of @{callee}, whose arguments a run does not show"));
        }
        let (options, mut trials, mut sights, mut bytes) =
            (self.options, Vec::new(), Sights::default(), 0);
        let is_brisk = options.effort == Effort::Brisk && source.uses(Uses::LOOPS);
        let may_be_opaque = source.uses(Uses::MAY_BE_OPAQUE);
        let count = if has_one_input(source) { count.min(1) } else { count };
        self.tester.each_defined_input(source, options, count, |tester| {
            if may_be_opaque {
                sights.note(
                    &tester.source.outputs,
                    &tester.source.outputs.cells,
                    source.interface.grains_per_byte(),
                );
            }
            let scene = Scene::new(source, &tester.input, &tester.source.visits);
            let regions = scene.regions(source);
            let outputs = &tester.source.outputs;
            let expected = (is_run_first(source) && outputs.cells.len() <= MOST_KEPT_LANES)
                .then(|| outputs.clone());
            bytes += regions.iter().map(|it| it.bytes.len()).sum::<usize>();
            trials.push(Trial {
                arguments: scene.values(),
                regions,
                scene,
                ordinal: trials.len(),
                expected,
            });
            let is_spent = is_brisk && tester.spent > BRISK_LOOP.0 && trials.len() >= BRISK_LOOP.1;
            bytes < ENOUGH_BYTES && !is_spent
        })?;
        if sights.is_blind(|_| false) { Err(NOT_COMPARED.into()) } else { Ok(trials) }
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
        if round.is_multiple_of(STEERED_ONE_IN)
            && function.nodes.iter().any(crate::search::is_comparison)
        {
            tester.steer_source(source);
        }
        Ok(tester.input.lanes.clone())
    }

    /// The trial whose parameters have these lanes, if `function` has no pointers and is defined there.
    pub fn trial_on(&mut self, function: &Function, lanes: &[Lane]) -> Option<Trial> {
        self.lay_out(function, None, true).ok()?;
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        if source.uses(Uses::POINTERS) || lanes.len() != source.interface.param_lanes {
            return None;
        }
        let tester = &mut self.tester;
        tester.prepare(source, None);
        tester.input = Input { lanes: lanes.into(), ..Input::default() };
        tester.extra_steps = MAX_STEPS;
        tester.run_source(source).ok()?;
        let scene = Scene::new(source, &tester.input, &tester.source.visits);
        Some(Trial {
            arguments: scene.values(),
            regions: Vec::new(),
            scene,
            ordinal: 0,
            expected: None,
        })
    }

    /// Fails if `function` may be undefined on every input tried.
    pub(crate) fn find_defined_input(&mut self, function: &Function) -> Result<(), String> {
        if self.lay_out(function, None, false).is_err()
            || !self.interface.uses.contains(Uses::TRAPS)
        {
            return Ok(());
        }
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        self.tester.each_defined_input(source, self.options, 1, |_| false)
    }

    /// Compares what machine code left behind after `trial` with what `function` allows. The buffers
    /// that were observed are the trial's regions, in order.
    pub fn check_run(
        &mut self,
        function: &Function,
        trial: &Trial,
        observed: &Observed,
    ) -> Judgement {
        match self.compare_run(function, trial, observed) {
            Ok(None) => Judgement::Tested,
            Ok(Some(example)) => Judgement::Refuted(example.into()),
            Err(reason) => Judgement::Unsupported(reason),
        }
    }

    fn compare_run(
        &mut self,
        function: &Function,
        trial: &Trial,
        observed: &Observed,
    ) -> Result<Option<Counterexample>, String> {
        self.lay_out(function, None, true)?;
        let (input, tester) = (&trial.scene.input, &mut self.tester);
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        let misfit = || "what the run left behind does not fit the function".to_owned();
        (input.param_lanes() == source.interface.param_lanes).then_some(()).ok_or_else(misfit)?;
        // Most runs give just what the source gave, which then need not be run again.
        if let Some(expected) = &trial.expected {
            let actual = &mut tester.target.outputs.cells;
            let agrees = |(ours, theirs): (&Cell, &Cell)| ours.poison || ours.known == theirs.known;
            if read_outputs(source, input, observed, expected, actual).is_some()
                && expected.cells.iter().zip(&*actual).all(agrees)
                && stray_store(trial, observed).is_none()
            {
                return Ok(None);
            }
        }
        let setting = Setting {
            input,
            source: function,
            choices: Choices::Every,
            limit: source.work() + MAX_STEPS,
        };
        tester.source.run(source, setting).map_err(excuse)?;

        let actual = &mut tester.target.outputs.cells;
        read_outputs(source, input, observed, &tester.source.outputs, actual).ok_or_else(misfit)?;
        if self.options.calls_quiet_nans {
            allow_quieting(source, &tester.source.outputs.cells, actual);
        }
        let mut budget = if trial.ordinal < SEARCHED_TRIALS { FREEZE_BUDGET } else { 0 };
        let Some(found) = unexplained(&mut tester.source, source, setting, actual, &mut budget)
        else {
            let stray = stray_store(trial, observed);
            return Ok(stray.map(|remark| {
                Counterexample::new(Flaw::WrongValue, source, input, &tester.source, Some(remark))
            }));
        };
        let origins = match found.lane < tester.source.outputs.result_lanes {
            true => {
                let [expected, _] = self.prover.origins(source, None, found.lane);
                [expected, only_lane_with(source, input, found.lane, actual[found.lane].known.bits)]
            }
            false => [None, None],
        };
        Ok(Some(Counterexample::wrong_lane(source, input, &tester.source, actual, found, origins)))
    }

    /// The lanes of the results that `function` gives on a trial. One with several values is undef.
    pub fn expected_results(&mut self, function: &Function, trial: &Trial) -> Option<Vec<Lane>> {
        self.lay_out(function, None, true).ok()?;
        let source = Program { function, layout: &self.source_layout, interface: &self.interface };
        let setting = Setting {
            input: &trial.scene.input,
            source: function,
            choices: Choices::Every,
            limit: source.work() + MAX_STEPS,
        };
        self.tester.source.run(source, setting).ok()?;
        let outputs = &self.tester.source.outputs;
        Some(outputs.cells[..outputs.result_lanes].iter().map(Cell::lane).collect())
    }
}

impl Tester {
    /// Shows `keep` up to `count` inputs on which the source is defined, until it returns false. The
    /// error says why there is none.
    fn each_defined_input(
        &mut self,
        source: Program<'_>,
        options: Options,
        count: usize,
        mut keep: impl FnMut(&Self) -> bool,
    ) -> Result<(), String> {
        self.prepare(source, None);
        let must_run = is_run_first(source);
        let compares = source.function.nodes.iter().any(crate::search::is_comparison);
        let (mut found, mut barren, mut reason) = (0, 0, Stop::Undefined(Trap::Unreachable));
        for round in 0.. {
            if found == count || barren == MAX_BARREN_ROUNDS || self.is_exhausted(source) {
                break;
            }
            let tagged = self.sampler.tagged_rounds();
            let mut attempt = |attempt: u32| {
                self.draw(source, round, attempt);
                if compares && round % STEERED_ONE_IN == 0 && round > tagged {
                    self.steer_source(source);
                }
                if options.calls_quiet_nans {
                    quiet_nans(source, &mut self.input.lanes);
                }
                let outcome = if must_run { self.settle(source, Contents::Drawn) } else { Ok(()) };
                let outcome = outcome.and_then(|()| self.move_to(source, options.arena, found));
                if let Err(stop @ (Stop::TooLong | Stop::Undecided(_))) = outcome {
                    reason = stop;
                }
                outcome.is_ok()
            };
            barren += 1;
            if (0..if round < tagged { 1 } else { ATTEMPTS }).any(&mut attempt) {
                (found, barren) = (found + 1, 0);
                self.keep_as_good();
                if !keep(self) {
                    break;
                }
            }
        }
        if found == 0 && count > 0 { Err(excuse(reason)) } else { Ok(()) }
    }

    /// Moves the objects of a closed input to where machine code can have them.
    fn move_to(&mut self, source: Program<'_>, arena: Arena, turn: usize) -> Step {
        if !source.interface.is_machine_code || self.input.objects.is_empty() {
            return Ok(());
        }
        let (globals, others): (Vec<_>, Vec<_>) =
            self.input.objects.iter_mut().partition(|it| it.is_global());
        if globals.iter().any(|it| it.extent.end > 8 * MAX_OBJECT_BYTES) {
            return Err(Stop::Undecided("a global variable of over 4 MiB"));
        }
        others
            .into_iter()
            .enumerate()
            .try_for_each(|(slot, object)| arena.place(object, slot, turn))?;
        if source.uses(Uses::ADDRESSES) { self.run_source(source) } else { Ok(()) }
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

/// Passes over each result that is a signalling NaN which the call has quieted on its way out.
fn allow_quieting(source: Program<'_>, expected: &[Cell], actual: &mut [Cell]) {
    let elements =
        source.function.result_types().flat_map(|ty| std::iter::repeat_n(ty.element(), ty.lanes()));
    for ((element, expected), cell) in
        elements.zip(expected).zip(actual).filter(|((element, _), _)| element.is_float())
    {
        let signalling = cell.known.bits & !float::quiet_bit(element);
        cell.opaque =
            float::class(element, signalling) == FloatClasses::SNAN && expected.may_be(signalling);
    }
}

/// Lays the observed values out as the source's outputs are; `None` if they do not fit.
fn read_outputs(
    source: Program<'_>,
    input: &Input,
    observed: &Observed,
    expected: &Outputs,
    actual: &mut Vec<Cell>,
) -> Option<()> {
    actual.clear();
    for (ty, lanes) in source.function.result_types().zip(&observed.results) {
        (ty.lanes() == lanes.len()).then_some(())?;
        actual.extend(
            lanes
                .iter()
                .map(|&bits| Cell::of(Lane::Bits(bits), source.interface.width(ty.element()))),
        );
    }
    let sizes = input.objects.iter().map(|it| (it.extent.end - it.extent.start) as usize);
    sizes.eq(observed.buffers.iter().map(Vec::len)).then_some(())?;
    for section in &expected.sections {
        let Site::Memory { object, offset, .. } = section.site else { return None };
        let (first, start) = ((offset - input.objects[object].extent.start) as usize, actual.len());
        let bytes = observed.buffers[object]
            .get(first..first + section.span.len() / source.interface.grains_per_byte())?;
        let bytes = bytes.iter().map(|&byte| Cell::defined(byte.into()));
        if source.interface.grain == 8 {
            actual.extend(bytes);
            continue;
        }
        let bytes = Vec::from_iter(bytes);
        actual.resize(start + section.span.len(), Cell::POISON);
        regroup(
            &bytes,
            8,
            &mut actual[start..],
            source.interface.grain,
            source.function.byte_order,
        );
    }
    (actual.len() == expected.cells.len()).then_some(())
}

/// Says which byte the code has changed that the source does not write, if there is one.
fn stray_store(trial: &Trial, observed: &Observed) -> Option<String> {
    let objects = trial.scene.input.objects.iter().zip(&trial.regions).zip(&observed.buffers);
    objects.filter(|((object, _), _)| !object.is_dead).find_map(|((object, region), after)| {
        let changed = object.extent.clone().zip(region.bytes.iter().zip(after)).filter(|(_, (old, new))| old != new);
        let is_written = |offset: &i64| object.writable.get(object.writable.partition_point(|it| it.end <= *offset)).is_some_and(|it| it.contains(offset));
        let (offset, (old, new)) = changed.into_iter().find(|(offset, _)| !is_written(offset))?;
        let owner = match &object.owner {
            crate::Owner::Param(param) => format!("the memory at argument {param}"),
            other => other.describe(&[]),
        };
        Some(format!("the code changes byte {offset} of {owner} from {old} to {new}, which the source does not write"))
    })
}

/// The input lane that a wrong lane of a result has the value of, if there is just one and the value
/// is too rare to be a coincidence.
fn only_lane_with(
    source: Program<'_>,
    input: &Input,
    result_lane: usize,
    value: u128,
) -> Option<Origin> {
    let mut widths = source
        .function
        .result_types()
        .flat_map(|ty| std::iter::repeat_n(ty.lane_bits(), ty.lanes()));
    let width = widths.nth(result_lane).filter(|&width| value != 0 && width >= 8)?;
    let alike =
        source.interface.params.iter().enumerate().filter(|(_, it)| it.ty.lane_bits() == width);
    let lanes = alike.flat_map(|(index, it)| it.span().map(move |position| (index, it, position)));
    let mut equal = lanes.filter(|&(_, _, position)| input.lanes[position] == Lane::Bits(value));
    let (index, found, position) = equal.next()?;
    let mut origin = Origin::default();
    origin.push_input(index, found.ty.is_vector().then_some(position - found.start));
    equal.next().is_none().then_some(origin)
}
