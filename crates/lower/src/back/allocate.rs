//! Allocates vector registers in one pass, and spills the value whose next use is furthest away.
//!
//! General registers need no allocation: integer arguments stay where they arrive, and only the
//! last instruction writes one.

use std::borrow::Cow;

use smallvec::{SmallVec, smallvec};

use super::code::{Address, Base, Code, Operation, Step};
use super::schedule::Schedule;
use super::signature::{Location, MAX_AREA_BYTES, Signature};
use crate::effect::{Effect, MAX_OPERANDS};
use crate::error::LowerError;
use crate::graph::{Id, Instruction, Node, positions};
use crate::isa::Isa;
use crate::model::BLOCK;

/// An AArch64 literal load reaches a megabyte.
const MAX_CODE_BYTES: usize = 1_000_000;
/// The first of four registers into which a table is copied when its parts are not consecutive.
const TABLE_REGISTERS: u8 = 28;
const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy)]
enum Home {
    /// A constant or an argument.
    Given(Address),
    /// An offset into the spill area.
    Spilled(u32),
}

/// Where a value is at the moment.
#[derive(Clone, Copy)]
struct State {
    register: Option<u8>,
    home: Option<Home>,
    /// The bytes that a move, load or store must carry.
    bytes: u8,
    next_use: u32,
    /// The register that saves a move later.
    hint: Option<u8>,
}

struct Allocator<'a> {
    isa: &'static Isa,
    signature: &'a Signature,
    states: SmallVec<[State; 32]>,
    holders: [Id; 32],
    /// The registers that hold a live value.
    taken: u32,
    /// The registers that the current instruction reads.
    pinned: u32,
    /// Those of them that hold only a copy, made for a table.
    borrowed: u32,
    table: [Option<Id>; 4],
    spill_bytes: u32,
    free_slots: Vec<u32>,
    /// The steps that read an argument from the stack, whose offsets the spill area will change.
    argument_reads: SmallVec<[usize; 8]>,
    steps: Vec<Step>,
}

pub(crate) fn allocate(
    name: Cow<'static, str>,
    isa: &'static Isa,
    schedule: &Schedule,
    signature: &Signature,
) -> Result<Code, LowerError> {
    let count = schedule.values.len();
    let fresh = State { register: None, home: None, bytes: 0, next_use: NEVER, hint: None };
    let mut allocator = Allocator {
        isa,
        signature,
        states: smallvec![fresh; count],
        holders: [0; 32],
        taken: 0,
        pinned: 0,
        borrowed: 0,
        table: [None; 4],
        spill_bytes: 0,
        free_slots: Vec::new(),
        argument_reads: SmallVec::new(),
        steps: Vec::with_capacity(count + 4),
    };
    let later_uses = allocator.find_uses(schedule);
    let mut constants = Vec::new();
    for (id, value) in schedule.values.iter().enumerate() {
        let state = &mut allocator.states[id];
        state.bytes = isa.bytes(value.wide) as u8;
        match &value.node {
            Node::Input(input) => allocator.receive(id as Id, *input as usize),
            Node::Literal(literal) => {
                state.home = Some(Home::Given(Address::new(Base::Constants, constants.len())));
                constants.extend(&literal.bytes[..isa.width]);
            }
            Node::Instruction(instruction) => {
                allocator.place(id as Id, instruction, &later_uses[id])
            }
        }
    }
    allocator.deliver(schedule);
    let spilled = allocator.spill_bytes as usize;
    LowerError::check_size("bytes of spilled registers", spilled, MAX_AREA_BYTES)?;
    let steps = allocator.finish();
    LowerError::check_size("bytes of code", 4 * steps.len() + constants.len(), MAX_CODE_BYTES)?;
    Ok(Code { name, steps, constants })
}

impl Allocator<'_> {
    /// Sets each value's first use and hint, and gives the use that follows each operand.
    fn find_uses(&mut self, schedule: &Schedule) -> Vec<[u32; MAX_OPERANDS]> {
        let end = schedule.values.len();
        for (result, part) in schedule.results.iter().zip(&self.signature.outputs) {
            let Some(state) = result.map(|id| &mut self.states[id as usize]) else { continue };
            state.next_use = end as u32;
            if let Location::Vector(register) = part.place {
                state.hint = Some(register);
            }
        }
        let mut later = vec![[NEVER; MAX_OPERANDS]; end];
        for (id, value) in schedule.values.iter().enumerate().rev() {
            let Node::Instruction(instruction) = &value.node else { continue };
            let operands = instruction.operands();
            for (next, &operand) in later[id].iter_mut().zip(operands) {
                *next = self.states[operand as usize].next_use;
            }
            operands.iter().for_each(|&operand| self.states[operand as usize].next_use = id as u32);
            if (self.isa.overwrites)(self.isa.row(instruction.row).effect) && later[id][0] == NEVER
            {
                self.states[operands[0] as usize].hint = self.states[id].hint;
            }
        }
        later
    }

    fn receive(&mut self, id: Id, input: usize) {
        let (part, state) = (&self.signature.inputs[input], &mut self.states[id as usize]);
        match part.place {
            Location::Vector(register) => self.hold(id, register),
            Location::Scalar(register) => state.register = Some(register),
            Location::Memory(address) => {
                (state.home, state.bytes) = (Some(Home::Given(address)), part.bytes.max(8));
            }
        }
    }

    fn place(&mut self, id: Id, instruction: &Instruction, later: &[u32; MAX_OPERANDS]) {
        let Instruction { row, wide, immediate, .. } = *instruction;
        let (row, ids) = (self.isa.row(row), instruction.operands());
        let effect = row.effect;
        let (mut operands, mut memory) = ([0; MAX_OPERANDS], None);
        let table = effect.table_start().filter(|start| start + 1 < ids.len()).unwrap_or(ids.len());
        self.pinned = 0;
        for (index, &operand) in ids.iter().enumerate() {
            let register = self.states[operand as usize].register;
            self.pinned |= register.filter(|_| !effect.reads_scalar(index)).map_or(0, |r| 1 << r);
        }
        let foldable = (self.isa.memory_operand)(effect);
        for (index, &operand) in ids[..table].iter().enumerate() {
            let state = self.states[operand as usize];
            // A value that is used again is better loaded once.
            let folds = foldable == Some(index)
                && state.register.is_none()
                && later[index] == NEVER
                && usize::from(state.bytes) >= self.isa.bytes(effect.reads_wide(wide, index));
            if folds {
                memory = Some(operand);
            } else {
                operands[index] = self.fetch(operand);
            }
        }
        if table < ids.len() {
            let first = self.gather_table(&ids[table..]);
            (table..ids.len()).for_each(|index| operands[index] = first + (index - table) as u8);
        }

        let (overwrites, hint) = ((self.isa.overwrites)(effect), self.states[id as usize].hint);
        if overwrites && later[0] != NEVER {
            let copy = self.free_register(hint);
            self.copy(ids[0], copy);
            operands[0] = copy;
        }
        self.borrowed = 0;
        // A folded value keeps its spill slot until a register for the result has been found.
        for (index, &operand) in ids.iter().enumerate() {
            self.states[operand as usize].next_use = later[index];
            if later[index] == NEVER && !effect.reads_scalar(index) && memory != Some(operand) {
                self.release(operand);
            }
        }
        let result = match () {
            _ if effect.writes_scalar() => self.isa.convention.scalar_result,
            _ if overwrites => operands[0],
            _ => self.free_register(hint),
        };
        let address = memory.map(|operand| self.address(operand));
        memory.into_iter().for_each(|operand| self.release(operand));
        let operation = Operation { row, wide, immediate, result, operands, memory: address };
        self.steps.push(Step::Operation(operation));
        match effect.writes_scalar() {
            true => self.states[id as usize].register = Some(result),
            false => self.hold(id, result),
        }
    }

    /// The first of consecutive registers that hold these values, after as few moves as may be.
    fn gather_table(&mut self, ids: &[Id]) -> u8 {
        let free = self.isa.convention.registers & !self.taken;
        let register = |id: Id| self.states[id as usize].register;
        // A place is tried if it leaves some part where it is, and puts the others in free registers.
        let place = |(&id, index): (&Id, u8)| {
            let first = register(id)?.checked_sub(index)?;
            let moved = ids.iter().zip(first..).filter(|&(&id, to)| register(id) != Some(to));
            let targets = moved.fold(0_u32, |set, (_, to)| set | 1 << to);
            (targets & !free == 0).then_some((targets.count_ones() as usize, first, targets))
        };
        let stale = ids.iter().zip(self.table).filter(|&(&id, held)| held != Some(id)).count();
        if let Some((moves, first, targets)) = ids.iter().zip(0..).filter_map(place).min()
            && moves <= stale
        {
            positions(targets).for_each(|to| self.copy(ids[to - usize::from(first)], to as u8));
            (self.borrowed, self.pinned) = (targets, self.pinned | targets);
            return first;
        }
        for (index, &id) in ids.iter().enumerate() {
            if self.table[index].replace(id) != Some(id) {
                self.copy(id, TABLE_REGISTERS + index as u8);
            }
        }
        TABLE_REGISTERS
    }

    /// Puts each result where the caller expects it.
    fn deliver(&mut self, schedule: &Schedule) {
        let convention = &self.isa.convention;
        let mut pending = SmallVec::<[(u8, Id); 8]>::new();
        for (result, part) in schedule.results.iter().zip(&self.signature.outputs) {
            let Some(id) = *result else { continue };
            match (part.place, self.states[id as usize].register) {
                (Location::Vector(to), from) if from != Some(to) => pending.push((to, id)),
                (Location::Scalar(to), Some(from)) if from != to => {
                    self.steps.push(Step::MoveScalar { to, from });
                }
                (Location::Memory(to), _) => {
                    self.pinned = 0;
                    let register = self.fetch(id);
                    self.steps.push(Step::Store { register, bytes: part.bytes, to });
                }
                _ => {}
            }
        }
        while !pending.is_empty() {
            let is_read =
                |to| pending.iter().any(|&(_, id)| self.states[id as usize].register == Some(to));
            if let Some(ready) = pending.iter().position(|&(to, _)| !is_read(to)) {
                let (to, id) = pending.remove(ready);
                self.copy(id, to);
            } else {
                // Only cycles among the result registers remain, so every other register is free.
                let (id, spare) = (pending[0].1, convention.registers.ilog2() as u8);
                self.copy(id, spare);
                self.states[id as usize].register = Some(spare);
            }
        }
        // x86-64 passes the result pointer as an argument, and gives it back.
        let from = convention.result_pointer;
        if self.signature.returns_in_memory() && convention.scalar_arguments.contains(&from) {
            self.steps.push(Step::MoveScalar { to: convention.scalar_result, from });
        }
    }

    /// Adds what depends on the whole body: the spill area, and `vzeroupper`.
    fn finish(mut self) -> Vec<Step> {
        for &index in &self.argument_reads {
            if let Step::Load { from: address, .. }
            | Step::Operation(Operation { memory: Some(address), .. }) = &mut self.steps[index]
            {
                address.offset += self.spill_bytes;
            }
        }
        if self.spill_bytes > 0 {
            self.steps.splice(..0, Step::move_stack(-(self.spill_bytes as i32)));
            self.steps.extend(Step::move_stack(self.spill_bytes as i32));
        }
        let is_ymm = |bytes: u8| usize::from(bytes) > BLOCK;
        let touches_ymm = self.states.iter().any(|state| is_ymm(state.bytes))
            || self.signature.inputs.iter().any(|part| is_ymm(part.bytes));
        let returns_ymm =
            is_ymm(self.signature.outputs[0].bytes) && !self.signature.returns_in_memory();
        if touches_ymm && !returns_ymm {
            self.steps.push(Step::ClearUpperHalves);
        }
        self.steps
    }

    /// The register of a value, which is loaded if need be.
    fn fetch(&mut self, id: Id) -> u8 {
        let State { register, hint, .. } = self.states[id as usize];
        register.unwrap_or_else(|| {
            let register = self.free_register(hint);
            self.copy(id, register);
            self.hold(id, register);
            self.pinned |= 1 << register;
            register
        })
    }

    /// Moves or loads a value into a register.
    fn copy(&mut self, id: Id, to: u8) {
        let State { register, bytes, .. } = self.states[id as usize];
        let step = match (register, self.isa.find(Effect::Copy)) {
            (Some(from), Some(row)) => Step::Operation(Operation {
                row: self.isa.row(row),
                wide: usize::from(bytes) == self.isa.width,
                immediate: 0,
                result: to,
                operands: [from; MAX_OPERANDS],
                memory: None,
            }),
            _ => Step::Load { register: to, bytes, from: self.address(id) },
        };
        self.steps.push(step);
    }

    /// Where the next step finds a value that is in memory.
    fn address(&mut self, id: Id) -> Address {
        match self.states[id as usize].home {
            Some(Home::Spilled(offset)) => Address { base: Base::Stack, offset },
            Some(Home::Given(address)) => {
                self.argument_reads
                    .extend((address.base == Base::Stack).then_some(self.steps.len()));
                address
            }
            None => unreachable!("a live value is in a register or in memory"),
        }
    }

    fn free_register(&mut self, hint: Option<u8>) -> u8 {
        let all = self.isa.convention.registers;
        let free = all & !self.taken & !self.borrowed;
        let not_results = free & u32::MAX << self.signature.outputs.len();
        let choices = [hint.map_or(0, |hint| free & 1 << hint), not_results, free];
        if let Some(choice) = choices.into_iter().find(|&choice| choice != 0) {
            return choice.trailing_zeros() as u8;
        }
        let next_use = |&register: &usize| self.states[self.holders[register] as usize].next_use;
        let register = positions(all & !self.pinned).max_by_key(next_use).unwrap_or(0) as u8;
        let state = &mut self.states[self.holders[usize::from(register)] as usize];
        state.register = None;
        if state.home.is_none() {
            let offset = self.free_slots.pop().unwrap_or_else(|| {
                self.spill_bytes += self.isa.width as u32;
                self.spill_bytes - self.isa.width as u32
            });
            state.home = Some(Home::Spilled(offset));
            let to = Address { base: Base::Stack, offset };
            self.steps.push(Step::Store { register, bytes: state.bytes, to });
        }
        self.taken &= !(1 << register);
        register
    }

    fn hold(&mut self, id: Id, register: u8) {
        self.states[id as usize].register = Some(register);
        self.holders[usize::from(register)] = id;
        self.taken |= 1 << register;
    }

    fn release(&mut self, id: Id) {
        let state = &mut self.states[id as usize];
        self.taken &= !state.register.take().map_or(0, |register| 1 << register);
        if let Some(Home::Spilled(offset)) = state.home.take() {
            self.free_slots.push(offset);
        }
    }
}
