//! AArch64 machine code.

use laneproof_ir::Direction;

use super::registers::{FRAME_POINTER, RESULT_POINTER, SP, base_register, overwrites};
use crate::back::code::{Address, Operation, Step};
use crate::effect::{Effect, Side};

const STR_X: u32 = 0xf900_0000;
const STR_D: u32 = 0xfd00_0000;
const STR_Q: u32 = 0x3d80_0000;
/// Turns a store into a load.
const LOAD: u32 = 1 << 22;
const LDR_D_LITERAL: u32 = 0x5c00_0000;
const LDR_Q_LITERAL: u32 = 0x9c00_0000;
const ADD: u32 = 0x9100_0000;
const SUB: u32 = 0xd100_0000;
const MOV: u32 = 0xaa00_03e0;
const RET: u32 = 0xd65f_03c0;

pub(super) fn encode(step: &Step, image: &mut Vec<u8>) {
    let here = image.len();
    let vector_store = |bytes| if bytes == 8 { STR_D } else { STR_Q };
    let word = match *step {
        Step::Operation(ref operation) => encode_operation(operation),
        Step::Load { register, bytes, from } if base_register(from.base).is_none() => {
            let words = (from.offset as i32 - here as i32) / 4;
            let opcode = if bytes == 8 { LDR_D_LITERAL } else { LDR_Q_LITERAL };
            opcode | (words as u32 & 0x7_ffff) << 5 | u32::from(register)
        }
        Step::Load { register, bytes, from } => {
            access(vector_store(bytes) | LOAD, register, bytes, from)
        }
        Step::Store { register, bytes, to } => access(vector_store(bytes), register, bytes, to),
        Step::LoadScalar { register, from } => access(STR_X | LOAD, register, 8, from),
        Step::StoreScalar { register, to } => access(STR_X, register, 8, to),
        Step::MoveScalar { to, from } => MOV | u32::from(from) << 16 | u32::from(to),
        Step::PointAtResult(Address { offset, .. }) => {
            let pages = arithmetic(ADD, RESULT_POINTER, FRAME_POINTER, offset & !0xfff);
            image.extend(pages.to_le_bytes());
            arithmetic(ADD, RESULT_POINTER, RESULT_POINTER, offset & 0xfff)
        }
        Step::MoveStack(bytes) => {
            arithmetic(if bytes < 0 { SUB } else { ADD }, SP, SP, bytes.unsigned_abs())
        }
        Step::ClearUpperHalves => return,
        Step::Return => RET,
    };
    image.extend(word.to_le_bytes());
}

fn access(opcode: u32, register: u8, bytes: u8, address: Address) -> u32 {
    let base = base_register(address.base).unwrap_or(SP);
    opcode | (address.offset / u32::from(bytes)) << 10 | u32::from(base) << 5 | u32::from(register)
}

/// The amount is below 4,096 or a multiple of it.
fn arithmetic(opcode: u32, to: u8, from: u8, amount: u32) -> u32 {
    let field = if amount < 1 << 12 { amount } else { 1 << 12 | amount >> 12 };
    opcode | field << 10 | u32::from(from) << 5 | u32::from(to)
}

fn encode_operation(operation: &Operation) -> u32 {
    use Effect::*;
    let (effect, immediate) = (operation.row.effect, u32::from(operation.immediate));
    let size = effect.lane_bytes() as u32;
    // An overwritten operand has no field of its own.
    let inputs = &operation.operands[usize::from(overwrites(effect))..];
    let (first, second) = (u32::from(inputs[0]), u32::from(inputs[1]));
    let (n, m) = (first << 5, second << 16);
    let lane_size = size.trailing_zeros() << 22;
    let lane = |index: u32| ((2 * index + 1) * size) << 16;
    let byte = |value: u32| (value >> 5) << 16 | (value & 31) << 5;
    let fields = match effect {
        Zero => 0,
        Fill => byte(immediate),
        ClearByte(_) => byte(0xff) | immediate << 13,
        Copy => n | first << 16,
        FromScalar(_) | ToScalar(_) => n,
        Reverse { .. } | Negate | Raise(..) => lane_size | n,
        Slide => m | immediate << 11 | n,
        Broadcast(_) | BroadcastScalar(_) | InsertScalar(_) | ExtractScalar(_) => {
            lane(immediate) | n
        }
        Insert(_) => lane(immediate % 16) | (immediate / 16 * size) << 11 | n,
        Shift(Direction::Left, _) | ShiftInsert(Direction::Left, _) | Extend { .. } => {
            (8 * size + immediate) << 16 | n
        }
        Shift(..) | ShiftInsert(..) => (16 * size - immediate) << 16 | n,
        Table(_) | TableOr(_) => first << 16 | second << 5,
        _ => lane_size | m | n,
    };
    let q = match effect {
        Extend { side, .. } | Raise(_, side) => side == Side::High,
        ExtractScalar(size) => size == 8,
        _ => operation.wide,
    };
    operation.row.opcode | u32::from(q) << 30 | fields | u32::from(operation.result)
}
