//! The state of a warp, and its way through blocks and calls.

use std::collections::BTreeSet;

use fastrand::Rng;
use laneproof_ir::{Attributes, BlockId, Exit, Function, Node, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::arithmetic::restricted;
use super::cell::{Cause, Cell, Doubt, Origin, Seen};
use super::memory::Memory;
use super::program::{Callable, Program};
use super::report::{Fault, FaultKind};
use crate::{LaneSet, WarpError, WarpSize, unsupported};

/// The most calls that may be open at once.
const MAX_DEPTH: usize = 64;
/// The most cells that a run may compute, over all its calls.
const MAX_CELLS: usize = 1 << 21;
/// The most faults that a run lists.
const MAX_FAULTS: usize = 8;

/// One value across the warp: all elements of lane 0, then those of lane 1, and so on.
pub(super) type Register = Vec<Cell>;

/// One open call.
pub(super) struct Frame<'p> {
    pub(super) callable: &'p Callable<'p>,
    pub(super) body: &'p Function,
    /// One for each node; empty where no lane has run it.
    pub(super) registers: Vec<Register>,
    /// The lanes that run the current block.
    pub(super) active: LaneSet,
    /// The block that each lane last left.
    pub(super) came_from: [BlockId; 64],
}

impl Frame<'_> {
    /// The elements that `lane` has in `value`.
    pub(super) fn elements(&self, value: Value, lane: usize) -> &[Cell] {
        let length = self.body[value].ty.lanes();
        &self.registers[value.index()][lane * length..][..length]
    }

    pub(super) fn scalar(&self, value: Value, lane: usize) -> Cell {
        self.elements(value, lane)[0]
    }
}

/// One `store` as the warp ran it.
pub(super) struct Store {
    pub(super) ty: Type,
    pub(super) values: Register,
    /// Each lane that stored, with its address.
    pub(super) addresses: Vec<(usize, u64)>,
}

pub(super) struct Machine<'p> {
    pub(super) program: &'p Program<'p>,
    pub(super) size: WarpSize,
    pub(super) thread_block: [u64; 3],
    pub(super) memory: Memory,
    /// Decides what `freeze` leaves open.
    pub(super) choices: Rng,
    /// The position in `places` of the current block.
    pub(super) place: u32,
    /// The function and label of each block that was entered.
    places: Vec<(&'p str, &'p str)>,
    cells: usize,
    depth: usize,

    /// The lanes that returned from the kernel, and what they returned.
    pub(super) returned: (LaneSet, Vec<Register>),
    pub(super) stores: Vec<Store>,
    pub(super) faults: Vec<Fault>,
    /// The first reason why another behaviour might differ in more than the doubts of its cells.
    pub(super) caveat: Option<String>,
    /// The kernel's parameters that served as member masks.
    pub(super) mask_arguments: BTreeSet<usize>,
}

impl<'p> Machine<'p> {
    pub(super) fn run(
        program: &'p Program<'p>,
        size: WarpSize,
        arguments: &[Register],
        input: u64,
    ) -> Result<Self, WarpError> {
        let mut machine = Self {
            program,
            size,
            thread_block: program.block(size)?,
            memory: Memory::new(input),
            choices: Rng::with_seed(input),
            place: 0,
            places: vec![(program.definition.name(), "")],
            cells: 0,
            depth: 0,
            returned: Default::default(),
            stores: Vec::new(),
            faults: Vec::new(),
            caveat: None,
            mask_arguments: BTreeSet::new(),
        };
        machine.returned = machine.call(&program.kernel, arguments.to_vec(), size.all())?;
        if machine.memory.has_raced {
            let race = "one lane loads what another stores, with no barrier between them";
            machine.caveat.get_or_insert(race.into());
        }
        Ok(machine)
    }

    pub(super) fn afford(cells: usize) -> Result<(), WarpError> {
        if cells > MAX_CELLS {
            return unsupported(format!("a run of over {MAX_CELLS} values, counting every lane"));
        }
        Ok(())
    }

    pub(super) fn spend(&mut self, cells: usize) -> Result<(), WarpError> {
        self.cells += cells;
        Self::afford(self.cells)
    }

    pub(super) fn register(&mut self, ty: Type) -> Result<Register, WarpError> {
        self.spend(ty.lanes() * self.size.lanes())?;
        Ok(vec![Cell::ZERO; ty.lanes() * self.size.lanes()])
    }

    /// Runs a function on the `active` lanes, and gives those that return and their results.
    pub(super) fn call(
        &mut self,
        callable: &'p Callable<'p>,
        mut registers: Vec<Register>,
        active: LaneSet,
    ) -> Result<(LaneSet, Vec<Register>), WarpError> {
        let (body, blocks) = (&callable.routine.body, &callable.routine.blocks);
        if self.depth == MAX_DEPTH {
            return unsupported(format!("calls nested over {MAX_DEPTH} deep"));
        }
        self.spend(
            body.nodes.len() + blocks.len() + registers.iter().map(Vec::len).sum::<usize>(),
        )?;
        self.depth += 1;
        for (index, (param, register)) in body.params().iter().zip(&mut registers).enumerate() {
            if let Op::Param(promises) = &param.op {
                let what = || format!("argument {} of @{}", index + 1, body.name);
                self.promise(register, param.ty, promises, active, what);
            }
        }
        let (params, caller) = (registers.len(), self.place);
        registers.resize(body.nodes.len(), Register::new());
        let mut frame = Frame { callable, body, registers, active, came_from: [BlockId(0); 64] };
        let mut waiting = vec![LaneSet::default(); blocks.len()];
        waiting[0] = active;
        let mut returned = (LaneSet::default(), Vec::new());

        for (index, block) in blocks.iter().enumerate() {
            frame.active = waiting[index];
            if frame.active.is_empty() {
                continue;
            }
            self.place = self.places.len() as u32;
            self.places.push((&body.name, &block.label));
            for value in block.nodes.clone().filter(|&node| node >= params).map(Value::at) {
                if !frame.active.is_empty() {
                    self.step(&mut frame, value)?;
                }
            }
            if !frame.active.is_empty() {
                self.leave(&frame, &block.exit, &mut waiting, &mut returned)?;
            }
            frame.active.iter().for_each(|lane| frame.came_from[lane] = BlockId(index));
        }
        (self.depth, self.place) = (self.depth - 1, caller);
        Ok(returned)
    }

    fn leave(
        &mut self,
        frame: &Frame<'p>,
        exit: &Exit,
        waiting: &mut [LaneSet],
        returned: &mut (LaneSet, Vec<Register>),
    ) -> Result<(), WarpError> {
        let mut branch = |machine: &mut Self, value: Value, target: &dyn Fn(u64) -> BlockId| {
            let register = &frame.registers[value.index()];
            for lane in machine.decided(register, frame.active, "a branch").iter() {
                waiting[target(register[lane].some_bits()).0].insert(lane);
            }
        };
        match exit {
            Exit::Jump(target) => waiting[target.0].0 |= frame.active.0,
            &Exit::Branch { condition, taken, otherwise } => {
                branch(self, condition, &|bit| if bit == 1 { taken } else { otherwise });
            }
            Exit::Switch { selector, cases, otherwise } => {
                self.spend(cases.len())?;
                let cases: FxHashMap<_, _> = cases.iter().copied().collect();
                branch(self, *selector, &|bits| *cases.get(&bits.into()).unwrap_or(otherwise));
            }
            Exit::Unreachable => self.undefined_behaviour(frame.active, "unreachable is reached"),
            Exit::Return(values) => {
                returned.0.0 |= frame.active.0;
                for (index, &value) in values.iter().enumerate() {
                    let (ty, promises) = (frame.body[value].ty, &frame.body.result_attributes);
                    if returned.1.len() == index {
                        returned.1.push(self.register(ty)?);
                    }
                    let result = &mut returned.1[index];
                    for lane in frame.active.iter() {
                        result[lane * ty.lanes()..][..ty.lanes()]
                            .copy_from_slice(frame.elements(value, lane));
                    }
                    let what = || format!("the result of @{}", frame.body.name);
                    self.promise(result, ty, promises, frame.active, what);
                }
            }
        }
        Ok(())
    }

    /// Refuses a value that no lane has computed. The reader checks dominance, but not for a phi.
    pub(super) fn defined(&self, frame: &Frame<'p>, value: Value) -> Result<(), WarpError> {
        if frame.registers[value.index()].is_empty() {
            return unsupported(format!(
                "a use that its definition does not dominate, {}",
                self.here()
            ));
        }
        Ok(())
    }

    /// The lanes in which `register` is fit to steer `what`. In the others that is undefined behaviour.
    pub(super) fn decided(&mut self, register: &[Cell], active: LaneSet, what: &str) -> LaneSet {
        let undefined = active.filter(|lane| register[lane].bits().is_none());
        if let Some(lane) = undefined.iter().next() {
            let (name, from) =
                (undefined_name(register[lane]), self.describe(register[lane].origin));
            let text = format!(
                "{what} depends on {name} in {undefined}, {}. It comes from {from}.",
                self.here()
            );
            self.fault(FaultKind::UndefinedBehaviour, undefined, text);
        }
        if active.iter().any(|lane| register[lane].doubt > Doubt::None) {
            self.doubt(|| format!("{what} depends on a value that is not fixed"));
        }
        LaneSet(active.0 & !undefined.0)
    }

    /// Applies the attributes of a parameter, an argument or a result, which `what` names.
    pub(super) fn promise(
        &mut self,
        register: &mut [Cell],
        ty: Type,
        promises: &Attributes,
        active: LaneSet,
        what: impl Fn() -> String,
    ) {
        let (mut broken, mut example, mut worst) = (LaneSet::default(), None, Doubt::None);
        for lane in active.iter() {
            for cell in &mut register[lane * ty.lanes()..][..ty.lanes()] {
                *cell = restricted(*cell, promises, ty.element(), self.place);
                worst = worst.max(cell.doubt);
                if cell.bits().is_none() {
                    broken.insert(lane);
                    example.get_or_insert(*cell);
                }
            }
        }
        match example {
            _ if !promises.noundef => {}
            Some(cell) => {
                let text = format!(
                    "{} is noundef, but it is {} in {broken}, {}. It comes from {}. Either drop the \
                     noundef attribute, or freeze the value first.",
                    what(),
                    undefined_name(cell),
                    self.here(),
                    self.describe(cell.origin),
                );
                self.fault(FaultKind::Noundef, broken, text);
            }
            None if worst >= Doubt::Undef => {
                self.doubt(|| format!("{} might be undefined", what()))
            }
            None => {}
        }
    }

    /// The operands of `node` after their attributes, where `callee` names it.
    pub(super) fn promised_operands(
        &mut self,
        frame: &Frame<'p>,
        node: &Node,
        callee: &str,
    ) -> Vec<Register> {
        let mut registers: Vec<_> =
            node.operands.iter().map(|operand| frame.registers[operand.index()].clone()).collect();
        let promised = node.attributes.iter().flat_map(|attributes| &attributes.operands);
        for (index, (register, promises)) in registers.iter_mut().zip(promised).enumerate() {
            let what = || format!("argument {} of @{callee}", index + 1);
            self.promise(
                register,
                frame.body[node.operands[index]].ty,
                promises,
                frame.active,
                what,
            );
        }
        registers
    }

    pub(super) fn undefined_behaviour(&mut self, lanes: LaneSet, what: &str) {
        let text = format!("{what} in {lanes}, {}.", self.here());
        self.fault(FaultKind::UndefinedBehaviour, lanes, text);
    }

    pub(super) fn fault(&mut self, kind: FaultKind, lanes: LaneSet, text: String) {
        let fault = Fault { kind, lanes, text };
        // A call and its callee's header often make the same promise.
        if !lanes.is_empty() && self.faults.len() < MAX_FAULTS && !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }

    pub(super) fn doubt(&mut self, reason: impl FnOnce() -> String) {
        if self.caveat.is_none() {
            self.caveat = Some(format!("{}, {}", reason(), self.here()));
        }
    }

    pub(super) fn origin(&self, cause: Cause) -> Origin {
        Origin { cause, place: self.place }
    }

    pub(super) fn here(&self) -> String {
        self.at(self.place)
    }

    fn at(&self, place: u32) -> String {
        match self.places[place as usize] {
            (function, "") => format!("in @{function}"),
            (function, label) => format!("at %{label} in @{function}"),
        }
    }

    pub(super) fn describe(&self, origin: Option<Origin>) -> String {
        match origin {
            None => "an undefined value".into(),
            Some(Origin { cause: cause @ (Cause::Argument | Cause::Race), .. }) => {
                cause.describe().into()
            }
            Some(Origin { cause, place }) => format!("{} {}", cause.describe(), self.at(place)),
        }
    }
}

fn undefined_name(cell: Cell) -> &'static str {
    if cell.seen == Seen::Poison { "poison" } else { "undef" }
}
