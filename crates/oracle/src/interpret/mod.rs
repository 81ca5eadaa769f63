//! The interpreter, which is the definition: a node at a time, a lane at a time.
//!
//! Undef, freeze and NaNs make a function nondeterministic, and a finding must not depend on a
//! guess. So a source is run over [every choice](Choices::Every) at once, erring towards more
//! behaviours, and a target under [one choice](Choices::One), which gives a behaviour that it really has.
//!
//! A search runs at the [fast pace](Pace::Fast), and the definition confirms what it finds.

mod calls;
mod cell;
mod evaluate;
mod floats;
mod lanes;
mod memory;
mod pages;
mod plain;
mod refinement;
mod run;
pub mod threads;

use std::ops::Range;

use laneproof_ir::{Element, Function, Lane, Value};

use self::cell::ZERO;
pub(crate) use self::cell::{Cell, regroup};
pub use self::evaluate::{EvalError, Evaluation, evaluate};
pub(crate) use self::lanes::{Choices, Lanes};
pub(crate) use self::memory::{MOVED, Memory, Supply, initial_byte};
use self::plain::{Boxes, Plain};
pub use self::refinement::Flaw;
pub(crate) use self::refinement::flaw;
use self::run::Concrete;
use crate::input::Input;
use crate::program::{MAX_LIVE_LANES, Program, Uses};
use crate::vector::PlainLane;
use crate::walk::{Domain, Pause, Step, Stop, Storage, Walker};

/// The most steps of a source, beyond one pass over it. A step is one lane computed, or a byte copied.
pub(crate) const MAX_STEPS: usize = 1 << 22;

/// Where lanes are seen, other than in a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    /// An argument of a call of an unknown function, after so many others.
    Argument { call: usize, argument: usize },
    /// The grains of an object from an offset on, as that call or else the caller finds them.
    Memory { object: usize, offset: i64, call: Option<usize> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Section {
    pub(crate) site: Site,
    pub(crate) element: Element,
    /// Its place among the cells that follow the results.
    pub(crate) span: Range<usize>,
}

/// All that a run gave out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outputs {
    /// The lanes of the results, and then those of the sections.
    pub(crate) cells: Vec<Cell>,
    pub(crate) result_lanes: usize,
    pub(crate) sections: Vec<Section>,
    /// The unknown functions that it called, in order; those that write nothing with a hash of their
    /// arguments.
    pub(crate) callees: Vec<(Box<str>, u64)>,
}

impl Outputs {
    fn add(&mut self, site: Site, element: Element, span: Range<usize>) {
        self.sections.push(Section { site, element, span });
    }

    /// Adds the bytes of an object that the source writes.
    fn add_memory(
        &mut self,
        program: Program<'_>,
        memory: &mut Memory,
        object: usize,
        call: Option<usize>,
    ) -> Step {
        let grain = Element::Int(program.interface.grain as u8);
        for index in 0..if memory.objects[object].is_dead {
            0
        } else {
            memory.objects[object].writable.len()
        } {
            let (bytes, start) = (memory.objects[object].writable[index].clone(), self.cells.len());
            memory.inspect(program, object, bytes.clone(), &mut self.cells)?;
            if program.interface.grain < 8 {
                let bytes = self.cells[start..].chunks_mut(program.interface.grains_per_byte());
                bytes.for_each(poison_spare_bits);
            }
            self.add(
                Site::Memory { object, offset: bytes.start, call },
                grain,
                start - self.result_lanes..self.cells.len() - self.result_lanes,
            );
        }
        Ok(())
    }

    /// The section that holds a lane, and the lane's place in it; `None` for one of a result.
    pub(crate) fn section_at(&self, lane: usize) -> Option<(&Section, usize)> {
        let lane = lane.checked_sub(self.result_lanes)?;
        let section = &self.sections[self.sections.partition_point(|it| it.span.end <= lane)];
        Some((section, lane - section.span.start))
    }
}

/// A store may leave its spare bits as they were, which can be poison. So nothing is asked of a byte
/// that has only such bits beside poison.
fn poison_spare_bits(byte: &mut [Cell]) {
    if byte.iter().any(|it| it.poison) && byte.iter().all(|it| it.poison || it.undef) {
        byte.fill(Cell::POISON);
    }
}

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
    pub(crate) choices: Choices,
    /// The most steps that it may take.
    pub(crate) limit: usize,
    pub(crate) pace: Pace,
}

/// Runs functions, keeping its storage from run to run.
#[derive(Default)]
pub(crate) struct Interpreter {
    storage: Storage<Cell>,
    plain_storage: Storage<PlainLane>,
    boxes: Boxes,
    /// Whether the last run was in the plain domain.
    was_plain: bool,
    pub(crate) lanes: Lanes,
    pub(crate) memory: Memory,
    pub(crate) outputs: Outputs,
    /// How often the last run entered each block of the outermost function.
    pub(crate) visits: Vec<u32>,
    /// The steps that the last run took.
    pub(crate) steps: usize,
}

impl Interpreter {
    /// Runs a function on a closed input.
    #[inline]
    pub(crate) fn run(&mut self, program: Program<'_>, config: RunConfig<'_>) -> Step {
        self.run_with(program, config, None)
    }

    /// With a `supply` the run is open: objects grow as they are touched, and it draws their contents.
    pub(crate) fn run_with(
        &mut self,
        program: Program<'_>,
        config: RunConfig<'_>,
        supply: Option<&mut Supply<'_>>,
    ) -> Step {
        self.was_plain = config.pace == Pace::Fast
            && !program.uses(Uses::UNKNOWN_CALLS | Uses::TARGET_CALLS | Uses::MANY_LANES);
        let Self {
            storage,
            plain_storage,
            boxes,
            was_plain,
            lanes,
            memory,
            outputs,
            visits,
            steps,
        } = self;
        let (interface, input, has_memory) =
            (program.interface, config.input, program.uses(Uses::POINTERS));
        lanes.start(config.choices, interface.is_machine_code);
        outputs.cells.clear();
        outputs.sections.clear();
        outputs.callees.clear();
        outputs.result_lanes = 0;
        visits.clear();
        visits.resize(program.function.blocks.len(), 0);
        *steps = program.work();
        if has_memory {
            memory.start(program, input, supply.is_some(), *was_plain)?;
        } else {
            memory.objects.clear();
        }

        let is_open = supply.is_some();
        let mut run = Concrete { program, lanes, memory, visits, supply };
        let has_returned = if *was_plain {
            boxes.clear();
            Plain { definition: run, boxes }
                .walk(plain_storage, config, outputs, steps)
                .map(|()| true)?
        } else {
            run.walk(storage, config, outputs, steps)?
        };
        let seen = outputs.cells.len();
        for object in 0..if is_open { 0 } else { memory.objects.len() } {
            outputs.add_memory(program, memory, object, None)?;
        }
        if !has_returned {
            // The caller sees nothing, and poison allows anything.
            outputs.cells[seen..].fill(Cell::POISON);
        }

        if has_memory && !lanes.is_single() {
            if memory.may_break_alias_promise() {
                return Err(Stop::Undecided("pointers that overlap, against a promise"));
            }
            // The bits of a local's address say nothing about the function.
            let is_hidden = |cell: &&mut Cell| memory.hidden_alignment(program, cell).is_some();
            outputs
                .cells
                .iter_mut()
                .filter(is_hidden)
                .for_each(|cell| *cell = Cell { opaque: true, ..Cell::POISON });
        }
        Ok(())
    }

    /// Adds the memory that an open run has written to its outputs, as a closed run does.
    pub(crate) fn give_out_memory(&mut self, program: Program<'_>) -> Step {
        (0..self.memory.objects.len())
            .try_for_each(|object| self.outputs.add_memory(program, &mut self.memory, object, None))
    }

    /// What a lane of the outermost function last held, unless its storage has been reused.
    pub(crate) fn last_value(&self, program: Program<'_>, value: Value, lane: usize) -> Cell {
        let at = program.layout.slots.start(value) + lane;
        if self.was_plain {
            self.boxes.cell(self.plain_storage.lanes[at])
        } else {
            self.storage.lanes[at]
        }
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

    /// Gives out the results and what calls see, and says whether the function has returned.
    fn walk(
        &mut self,
        storage: &'a mut Storage<Cell>,
        config: RunConfig<'_>,
        outputs: &mut Outputs,
        steps: &mut usize,
    ) -> Step<bool> {
        let (program, input) = (self.program, config.input);
        let argument = |run: &mut Self, param: usize, cells: &mut [Cell]| {
            let given = &input.lanes[program.interface.params[param].span()];
            cells.iter_mut().zip(given).for_each(|(cell, &it)| *cell = run.argument(param, it))
        };
        let mut walker = Walker::start(program, storage, config.limit, self, argument)?;
        let has_returned = loop {
            let pause = walker.run(self);
            *steps = walker.steps;
            let Pause::Call(name, call) = pause? else { break true };
            if let Some(evaluator) = walker.frame.evaluator() {
                self.evaluate(&mut walker, call, evaluator)?;
            } else if self
                .answer(&mut walker, (name, call), (config.source, input), outputs)?
                .is_break()
            {
                break false;
            } else if outputs.cells.len() > MAX_LIVE_LANES {
                return Err(Stop::Undecided("calls that see over 2^20 lanes"));
            }
        };
        let seen = outputs.cells.len();
        if has_returned {
            walker.results(self, &mut outputs.cells)?;
        } else {
            let results: usize = program.function.result_types().map(|ty| ty.lanes()).sum();
            outputs.cells.resize(seen + results, Cell::POISON);
        }
        outputs.result_lanes = outputs.cells.len() - seen;
        outputs.cells.rotate_left(seen);
        Ok(has_returned)
    }
}

impl<'a> Plain<'a, '_> {
    /// Gives out the results of a function that calls nothing unknown.
    fn walk(
        &mut self,
        storage: &'a mut Storage<PlainLane>,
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
        let pause = walker.run(self);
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
