//! AArch64 with NEON.

mod dialect;
mod encode;
mod print;
mod table;

use crate::back::code::Base;
use crate::back::signature::Convention;
use crate::effect::Effect;
use crate::target::{Isa, Target};

const RESULT_POINTER: u8 = 8;
const FRAME_POINTER: u8 = 9;
const SP: u8 = 31;

pub(crate) static ISA: Isa = Isa {
    target: Target::Neon,
    width: 16,
    rows: table::ROWS,
    convention: Convention {
        scalar_arguments: &[0, 1, 2, 3, 4, 5, 6, 7],
        scalar_result: 0,
        result_registers: 8,
        result_pointer: RESULT_POINTER,
        frame_pointer: FRAME_POINTER,
        return_address_bytes: 0,
        least_vector_slot: 8,
        // The callee would have to save v8 to v15, and v28 to v31 are kept for tables.
        registers: 0x0fff_00ff,
    },
    overwrites,
    memory_operand: |_| None,
    encode: encode::encode,
    print: print::print,
    dialect: dialect::DIALECT,
};

fn overwrites(effect: Effect) -> bool {
    use Effect::*;
    matches!(effect, Insert(_) | InsertScalar(_) | ClearByte(_) | ShiftInsert(..))
        || matches!(effect, TableOr(_) | Select | KeepWhereSet)
}

/// The register that an address starts from, or `None` for a constant.
fn base_register(base: Base) -> Option<u8> {
    match base {
        Base::Constants => None,
        Base::Stack => Some(SP),
        Base::Frame => Some(FRAME_POINTER),
        Base::Result => Some(RESULT_POINTER),
    }
}
