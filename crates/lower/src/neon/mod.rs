//! AArch64 with NEON.

mod dialect;
mod encode;
mod print;
mod registers;
mod table;

use self::registers::{FRAME_POINTER, RESULT_POINTER, overwrites};
use crate::isa::{Convention, Isa};

pub(crate) static ISA: Isa = Isa {
    name: "neon",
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
