//! Runs allocated instructions on modelled registers and memory.

use super::code::{Address, Base, Operation, Step};
use crate::isa::Isa;
use crate::model::{self, BLOCK, MAX_WIDTH, Register};

const SCALAR_BYTES: u8 = 8;

pub(crate) struct Simulator<'a> {
    isa: &'static Isa,
    vectors: [Register; 32],
    scalars: [Register; 16],
    constants: &'a [u8],
    frame: &'a mut [u8],
    /// Where in the frame the result pointer points.
    result: usize,
    /// Starts at the stack pointer.
    stack: Vec<u8>,
}

impl<'a> Simulator<'a> {
    #[inline]
    pub(crate) fn new(isa: &'static Isa, constants: &'a [u8], frame: &'a mut [u8]) -> Self {
        let (vectors, scalars) = ([[0; MAX_WIDTH]; 32], [[0; MAX_WIDTH]; 16]);
        Self { isa, vectors, scalars, constants, frame, result: 0, stack: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn run(&mut self, step: &Step) {
        let at = usize::from;
        match *step {
            Step::Operation(ref operation) => self.operate(operation),
            Step::Load { register, bytes, from } => {
                self.vectors[at(register)] = self.load(from, bytes);
            }
            Step::Store { register, bytes, to } => {
                self.store(to, bytes, self.vectors[at(register)])
            }
            Step::LoadScalar { register, from } => {
                self.scalars[at(register)] = self.load(from, SCALAR_BYTES);
            }
            Step::StoreScalar { register, to } => {
                self.store(to, SCALAR_BYTES, self.scalars[at(register)]);
            }
            Step::MoveScalar { to, from } => self.scalars[at(to)] = self.scalars[at(from)],
            Step::PointAtResult(address) => self.result = address.offset as usize,
            Step::MoveStack(bytes @ 0..) => drop(self.stack.drain(..bytes as usize)),
            Step::MoveStack(bytes) => {
                self.stack.splice(..0, std::iter::repeat_n(0, bytes.unsigned_abs() as usize));
            }
            Step::ClearUpperHalves => {
                self.vectors[..16].iter_mut().for_each(|register| register[BLOCK..].fill(0));
            }
            Step::Return => {}
        }
    }

    #[inline(never)]
    fn operate(&mut self, operation: &Operation) {
        let (effect, wide) = (operation.row.effect, operation.wide);
        let mut operands =
            std::array::from_fn(|at| &self.vectors[usize::from(operation.operands[at])]);
        for index in (0..2).filter(|&index| effect.reads_scalar(index)) {
            operands[index] = &self.scalars[usize::from(operation.operands[index])];
        }
        let loaded;
        if let Some(address) = operation.memory
            && let Some(index) = (self.isa.memory_operand)(effect)
        {
            loaded = self.load(address, self.isa.bytes(effect.reads_wide(wide, index)) as u8);
            operands[index] = &loaded;
        }
        let value = model::apply(effect, self.isa.bytes(wide), operation.immediate, operands);
        let file = if effect.writes_scalar() { &mut self.scalars[..] } else { &mut self.vectors };
        file[usize::from(operation.result)] = value;
    }

    #[inline]
    fn load(&self, address: Address, bytes: u8) -> Register {
        let memory = match address.base {
            Base::Constants => self.constants,
            Base::Stack => &self.stack,
            Base::Frame => &*self.frame,
            Base::Result => &self.frame[self.result..],
        };
        let (mut value, bytes) = ([0; MAX_WIDTH], usize::from(bytes));
        copy(&mut value, &memory[address.offset as usize..], bytes);
        value
    }

    #[inline]
    fn store(&mut self, address: Address, bytes: u8, value: Register) {
        let memory = match address.base {
            Base::Constants => unreachable!("constants are never stored to"),
            Base::Stack => &mut self.stack[..],
            Base::Frame => &mut *self.frame,
            Base::Result => &mut self.frame[self.result..],
        };
        copy(&mut memory[address.offset as usize..], &value, bytes.into());
    }
}

/// Whole registers are copied without a call.
#[inline(always)]
fn copy(to: &mut [u8], from: &[u8], bytes: usize) {
    match bytes {
        BLOCK => to[..BLOCK].copy_from_slice(&from[..BLOCK]),
        MAX_WIDTH => to[..MAX_WIDTH].copy_from_slice(&from[..MAX_WIDTH]),
        _ => to[..bytes].copy_from_slice(&from[..bytes]),
    }
}
