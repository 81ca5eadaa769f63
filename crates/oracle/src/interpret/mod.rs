//! The interpreter, which is the definition: a node at a time, a lane at a time.
//!
//! Undef, freeze and NaNs make a function nondeterministic, and a finding must not depend on a
//! guess. So a source is run over [every choice](Choices::Every) at once, erring towards more
//! behaviours, and a replacement under [one choice](Choices::One), which gives a behaviour that it really has.
//!
//! A search runs at the [fast pace](Pace::Fast), and the definition confirms what it finds.

mod answers;
mod calls;
mod cell;
mod estimates;
mod evaluate;
mod floats;
mod lanes;
mod memory;
mod outputs;
mod pages;
mod plain;
mod reach;
mod refinement;
mod run;
mod target_calls;
pub mod threads;

use laneproof_ir::{Element, Function, Lane};

pub(crate) use self::calls::{Call, DIFFERENT_CALLS};
use self::cell::ZERO;
pub(crate) use self::cell::{Cell, regroup};
pub use self::evaluate::{EvalError, Evaluation, evaluate};
pub(crate) use self::lanes::{Choices, Lanes};
pub use self::memory::OrderedAccess;
pub(crate) use self::memory::{LAST_OBJECT, MOVED, Memory, NEW_OBJECT, Supply, initial_byte};
pub(crate) use self::outputs::{End, Outputs, Section, Site};
use self::plain::{Boxes, Plain};
pub use self::refinement::Flaw;
pub(crate) use self::refinement::flaw;
use self::run::Concrete;
pub(crate) use self::run::NOT_DETERMINED;
use crate::input::{Input, WINDOW};
use crate::program::{MAX_LIVE_LANES, Program, Uses};
use crate::vector::PlainLane;
use crate::walk::{Domain, Pause, Record, Step, Stop, Storage, Walker};

/// The most steps of a source, beyond one pass over it. A step is one lane computed, or a byte copied.
pub(crate) const MAX_STEPS: usize = 1 << 22;

/// Which domain a run uses. Both give the same.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Pace {
    /// The plain one, unless the function calls what the module lacks or is very large.
    #[default]
    Fast,
    /// A cell for each lane, and for each grain of memory.
    Definition,
}

/// What a run is given besides its function.
#[derive(Clone, Copy)]
pub(crate) struct RunConfig<'a> {
    pub(crate) input: &'a Input,
    /// Whose declarations say what unknown functions do.
    pub(crate) source: &'a Function,
    /// For a replacement, what the source has done on this input.
    pub(crate) script: Option<&'a Outputs>,
    pub(crate) choices: Choices,
    /// The most steps that it may take.
    pub(crate) limit: usize,
    pub(crate) pace: Pace,
}

impl<'a> RunConfig<'a> {
    /// That of a source over every choice, with so many steps beyond one pass over it.
    #[inline]
    pub(crate) fn of_source(
        source: Program<'a>,
        input: &'a Input,
        extra_steps: usize,
        pace: Pace,
    ) -> Self {
        let limit = source.work() + extra_steps;
        Self { input, source: source.function, script: None, choices: Choices::Every, limit, pace }
    }
}

/// Runs functions, keeping its storage from run to run.
#[derive(Default)]
pub(crate) struct Interpreter {
    storage: Storage<Cell>,
    plain_storage: Storage<PlainLane>,
    boxes: Boxes,
    pub(crate) record: Record,
    pub(crate) lanes: Lanes,
    pub(crate) memory: Memory,
    pub(crate) outputs: Outputs,
    /// How often the last run entered each block: those of the outermost function, and then its callees'.
    pub(crate) visits: Vec<u32>,
    /// The steps that the last run took.
    pub(crate) steps: usize,
}

impl Interpreter {
    /// Runs a function on a closed input.
    #[inline]
    pub(crate) fn run(&mut self, program: Program<'_>, config: RunConfig<'_>) -> Step {
        let outcome = self.run_with(program, config, None);
        if !(self.lanes.is_single()
            && program.uses(Uses::ALIAS_TAGS)
            && outcome.is_ok()
            && self.memory.overlaps.spoil_found())
        {
            return outcome;
        }
        let outcome = self.run_with(program, config, None);
        self.memory.overlaps.forget_spoiled();
        outcome
    }

    /// With a `supply` the run is open: objects grow as they are touched, and it draws their contents.
    pub(crate) fn run_with(
        &mut self,
        program: Program<'_>,
        config: RunConfig<'_>,
        supply: Option<&mut Supply<'_>>,
    ) -> Step {
        let is_plain = config.pace == Pace::Fast
            && !program
                .uses(Uses::UNKNOWN_CALLS | Uses::TARGET_CALLS | Uses::MANY_LANES | Uses::ORDERED);
        let Self { storage, plain_storage, boxes, record, lanes, memory, outputs, visits, steps } =
            self;
        let (interface, input, has_memory) =
            (program.interface, config.input, program.uses(Uses::POINTERS));
        lanes.start(config.choices, interface);
        lanes.rounding = input.setting.rounding;
        outputs.clear();
        visits.clear();
        visits.resize(program.layout.blocks, 0);
        if record.is_on {
            record.clear();
        }
        *steps = program.work();
        if has_memory {
            memory.start(program, input, supply.is_some(), is_plain)?;
            memory.is_replacement = lanes.is_single();
            if program.uses(Uses::ORDERED) || !memory.journal.is_empty() {
                memory.journal.start(config.script.map_or(&[], |it| &it.racing));
            }
        } else {
            memory.objects.clear();
            memory.spoilage = None;
        }

        let is_open = supply.is_some();
        let mut run = Concrete { program, lanes, memory, visits, supply };
        let walked = if is_plain {
            boxes.clear();
            Plain { definition: run, boxes }
                .walk((plain_storage, record), config, outputs, steps)
                .map(|()| End::Returns)
        } else {
            run.walk((storage, record), config, outputs, steps)
        };
        outputs.end = match walked {
            Err(Stop::Spins) if interface.is_machine_code => return Err(Stop::TooLong),
            Err(Stop::Spins) => End::Spins,
            Err(Stop::Undefined(_)) if has_memory && memory.has_overreached => {
                return Err(out_of_window(interface.window));
            }
            other => other?,
        };
        if outputs.end != End::Returns {
            // There are no results, and poison allows anything.
            outputs.result_lanes = program.function.result_types().map(|ty| ty.lanes()).sum();
            outputs.cells.splice(..0, std::iter::repeat_n(Cell::POISON, outputs.result_lanes));
        }
        outputs.raised = lanes.raised;
        if has_memory {
            memory.finish(program)?;
            give_out_accesses(program, memory, outputs);
            if !is_open {
                self.give_out_memory(program)?;
            }
        }
        Ok(())
    }

    /// Adds the memory that the source writes to the outputs, as far as the caller sees it.
    pub(crate) fn give_out_memory(&mut self, program: Program<'_>) -> Step {
        let Self { memory, outputs, lanes, .. } = self;
        for object in 0..memory.objects.len() {
            let start = outputs.cells.len();
            outputs.add_memory(program, memory, object, None)?;
            let is_seen = outputs.end == End::Returns
                || outputs.end == End::Unwinds && !memory.objects[object].is_dead_on_unwind;
            if !is_seen {
                outputs.cells[start..].fill(Cell::POISON);
            }
        }
        // The bits of a local's address say nothing about the function.
        let is_hidden = |cell: &&mut Cell| memory.hidden_alignment(program, cell).is_some();
        let cells = outputs.cells.iter_mut().filter(|_| !lanes.is_single());
        cells.filter(is_hidden).for_each(|cell| *cell = Cell { opaque: true, ..Cell::POISON });
        Ok(())
    }
}

fn out_of_window(window: i64) -> Stop {
    Stop::Undecided(match window {
        WINDOW => {
            "an offset of over 8 MiB, with narrow pointers or on a machine with no room for it"
        }
        _ => "an offset of over 2^45 bytes",
    })
}

/// Adds the volatile and atomic accesses to the outputs.
fn give_out_accesses(program: Program<'_>, memory: &mut Memory, outputs: &mut Outputs) {
    if !program.uses(Uses::ORDERED) {
        return;
    }
    outputs.ordered.append(&mut memory.journal.accesses);
    outputs.mixed.append(&mut memory.journal.mixed);
    outputs.racing = memory.journal.only_atomic();
    if !memory.journal.stored.is_empty() && !program.interface.is_machine_code {
        let start = outputs.cells.len() - outputs.result_lanes;
        let span = start..start + memory.journal.stored.len();
        outputs.cells.append(&mut memory.journal.stored);
        outputs.add(Site::Volatile, Element::Int(program.interface.grain as u8), span);
    }
}

impl<'a> Concrete<'a, '_> {
    /// A lane that the input gives to a parameter.
    fn argument(&mut self, param: usize, given: Lane) -> Cell {
        let program = self.program;
        let element = program.interface.params[param].ty.element();
        if element != Element::Pointer {
            return Cell::of(given, element.bits());
        }
        let promises = program.promises(param);
        self.memory.hand_over(given, promises.pointer, promises.dereferenceable);
        self.memory.pointer(given, Some(param), program.interface.pointer_bits)
    }

    /// Gives out the results and what calls see, and says how the function has ended.
    fn walk(
        &mut self,
        (storage, record): (&'a mut Storage<Cell>, &mut Record),
        config: RunConfig<'_>,
        outputs: &mut Outputs,
        steps: &mut usize,
    ) -> Step<End> {
        let (program, input) = (self.program, config.input);
        let argument = |run: &mut Self, param: usize, cells: &mut [Cell]| {
            let given = &input.lanes[program.interface.params[param].span()];
            cells.iter_mut().zip(given).for_each(|(cell, &it)| *cell = run.argument(param, it))
        };
        let mut walker = Walker::start(program, storage, config.limit, self, argument)?;
        loop {
            let pause = walker.run_onto(self, record);
            *steps = walker.steps;
            let Pause::Call(name, call) = pause? else { break };
            if let Some(evaluator) = walker.frame.evaluator() {
                self.evaluate(&mut walker, call, evaluator)?;
            } else if let end @ (End::Halts | End::Unwinds) =
                self.answer(&mut walker, (name, call), config, outputs)?
            {
                return Ok(end);
            } else if outputs.cells.len() > MAX_LIVE_LANES {
                return Err(Stop::Undecided("calls that see over 2^20 lanes"));
            }
        }
        let seen = outputs.cells.len();
        walker.results(self, &mut outputs.cells)?;
        outputs.result_lanes = outputs.cells.len() - seen;
        outputs.cells.rotate_left(seen);
        Ok(End::Returns)
    }
}

impl<'a> Plain<'a, '_> {
    /// Gives out the results of a function that calls nothing unknown.
    fn walk(
        &mut self,
        (storage, record): (&'a mut Storage<PlainLane>, &mut Record),
        config: RunConfig<'_>,
        outputs: &mut Outputs,
        steps: &mut usize,
    ) -> Step {
        let (program, input) = (self.definition.program, config.input);
        let argument = |run: &mut Self, index: usize, lanes: &mut [PlainLane]| {
            let param = program.interface.params[index];
            let pairs = lanes.iter_mut().zip(&input.lanes[param.span()]);
            match param.ty.lane_bits() {
                0 => pairs.for_each(|(lane, &it)| {
                    *lane = run.boxes.lane(run.definition.argument(index, it))
                }),
                width => pairs.for_each(|(lane, &it)| *lane = run.constant(it, width)),
            }
        };
        let mut walker = Walker::start(program, storage, config.limit, self, argument)?;
        let pause = walker.run_onto(self, record);
        *steps = walker.steps;
        pause?;
        let results = walker.result_lanes(self)?;
        outputs.cells.extend(results.iter().map(|&it| Cell::of_plain(it)));
        // Apart, so that the usual cell is built in its place.
        let boxed =
            outputs.cells.iter_mut().zip(results).filter(|(_, it)| it.box_number().is_some());
        boxed.for_each(|(cell, &it)| *cell = self.boxes.cell(it));
        outputs.result_lanes = outputs.cells.len();
        Ok(())
    }
}
