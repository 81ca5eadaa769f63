//! x86-64 machine code. A row's opcode holds its opcode byte and these fields of the VEX prefix.

use super::registers::{RDI, RSP, base_register};
use crate::back::code::{Address, Operation, Step};
use crate::effect::Effect;

pub(super) const PREFIX_66: u32 = 1 << 8;
pub(super) const PREFIX_F3: u32 = 2 << 8;
pub(super) const PREFIX_F2: u32 = 3 << 8;
pub(super) const MAP_0F: u32 = 1 << 12;
pub(super) const MAP_0F38: u32 = 2 << 12;
pub(super) const MAP_0F3A: u32 = 3 << 12;
pub(super) const W1: u32 = 1 << 16;

/// The opcode extension that Intel writes `/digit`.
pub(super) const fn digit(digit: u32) -> u32 {
    digit << 20
}

const VMOVDQU_LOAD: u32 = PREFIX_F3 | MAP_0F | 0x6f;
const VMOVDQU_STORE: u32 = PREFIX_F3 | MAP_0F | 0x7f;
const VMOVQ_LOAD: u32 = PREFIX_F3 | MAP_0F | 0x7e;
const VMOVQ_STORE: u32 = PREFIX_66 | MAP_0F | 0xd6;
const MOV_LOAD: u8 = 0x8b;
const MOV_STORE: u8 = 0x89;
const LEA: u8 = 0x8d;
/// `add` with digit 0 and `sub` with digit 5, each with a 32-bit immediate.
const ARITHMETIC: u8 = 0x81;
const VZEROUPPER: [u8; 3] = [0xc5, 0xf8, 0x77];
const RET: u8 = 0xc3;

/// What the r/m field names.
#[derive(Clone, Copy)]
enum Rm {
    Register(u8),
    Memory(Address),
}

impl Rm {
    /// The fourth bit of its register, which goes in a prefix.
    fn high_bit(self) -> u8 {
        match self {
            Self::Register(register) => register >> 3,
            Self::Memory(address) => base_register(address.base).map_or(0, |base| base >> 3),
        }
    }
}

pub(super) fn encode(step: &Step, image: &mut Vec<u8>) {
    match *step {
        Step::Operation(ref operation) => encode_operation(operation, image),
        Step::Load { register, bytes, from } => {
            let opcode = if bytes == 8 { VMOVQ_LOAD } else { VMOVDQU_LOAD };
            vex(image, opcode, bytes == 32, [register, 0], Rm::Memory(from), None);
        }
        Step::Store { register, bytes, to } => {
            let opcode = if bytes == 8 { VMOVQ_STORE } else { VMOVDQU_STORE };
            vex(image, opcode, bytes == 32, [register, 0], Rm::Memory(to), None);
        }
        Step::LoadScalar { register, from } => rex(image, MOV_LOAD, register, Rm::Memory(from)),
        Step::StoreScalar { register, to } => rex(image, MOV_STORE, register, Rm::Memory(to)),
        Step::MoveScalar { to, from } => rex(image, MOV_STORE, from, Rm::Register(to)),
        Step::PointAtResult(address) => rex(image, LEA, RDI, Rm::Memory(address)),
        Step::MoveStack(bytes) => {
            rex(image, ARITHMETIC, if bytes < 0 { 5 } else { 0 }, Rm::Register(RSP));
            image.extend(bytes.unsigned_abs().to_le_bytes());
        }
        Step::ClearUpperHalves => image.extend(VZEROUPPER),
        Step::Return => image.push(RET),
    }
}

fn encode_operation(operation: &Operation, image: &mut Vec<u8>) {
    use Effect::*;
    let Operation { row, wide, immediate, result, operands: [a, b, c, ..], memory } = *operation;
    let or_memory = |register| memory.map_or(Rm::Register(register), Rm::Memory);
    let (registers, rm) = match row.effect {
        Zero => ([result, result], Rm::Register(result)),
        Shift(..) | ShiftBytes(_) => ([(row.opcode >> 20) as u8, result], Rm::Register(a)),
        ExtractBlock | ToScalar(_) | ExtractScalar(_) => ([a, 0], Rm::Register(result)),
        effect if effect.arity() == 1 => ([result, 0], or_memory(a)),
        _ => ([result, a], or_memory(b)),
    };
    let last = match row.effect {
        BlendBytes => Some(c << 4),
        effect => effect.has_immediate().then_some(immediate),
    };
    vex(image, row.opcode, wide, registers, rm, last);
}

fn vex(image: &mut Vec<u8>, opcode: u32, wide: bool, fields: [u8; 2], rm: Rm, last: Option<u8>) {
    let [reg, vvvv] = fields;
    let (prefix, map, w) = ((opcode >> 8 & 3) as u8, (opcode >> 12 & 3) as u8, opcode & W1 != 0);
    // VEX stores the register bits inverted.
    let (not_r, not_x, not_b) = (!reg >> 3 & 1, 1, !rm.high_bit() & 1);
    let tail = (!vvvv & 15) << 3 | u8::from(wide) << 2 | prefix;
    if map == 1 && !w && not_b == 1 {
        image.extend([0xc5, not_r << 7 | tail, opcode as u8]);
    } else {
        let head = not_r << 7 | not_x << 6 | not_b << 5 | map;
        image.extend([0xc4, head, u8::from(w) << 7 | tail, opcode as u8]);
    }
    mod_rm(image, reg, rm, usize::from(last.is_some()));
    image.extend(last);
}

/// An instruction on 64-bit general registers.
fn rex(image: &mut Vec<u8>, opcode: u8, reg: u8, rm: Rm) {
    image.extend([0x48 | (reg >> 3) << 2 | rm.high_bit(), opcode]);
    mod_rm(image, reg, rm, 0);
}

/// The ModRM byte and its displacement, with `following` bytes of the instruction still to come.
fn mod_rm(image: &mut Vec<u8>, reg: u8, rm: Rm, following: usize) {
    let byte = |mode: u8, rm: u8| mode << 6 | (reg & 7) << 3 | rm & 7;
    let address = match rm {
        Rm::Register(register) => return image.push(byte(3, register)),
        Rm::Memory(address) => address,
    };
    let Some(base) = base_register(address.base) else {
        image.push(byte(0, 5));
        let next_instruction = image.len() + 4 + following;
        return image.extend((address.offset as i32 - next_instruction as i32).to_le_bytes());
    };
    let (mode, length) = match address.offset {
        0 => (0, 0),
        1..128 => (1, 1),
        _ => (2, 4),
    };
    image.push(byte(mode, base));
    if base == RSP {
        // The stack pointer can only be named by a SIB byte without an index.
        image.push(0x24);
    }
    image.extend(&address.offset.to_le_bytes()[..length]);
}
