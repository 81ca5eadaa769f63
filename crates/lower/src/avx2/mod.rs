//! x86-64 with AVX2.

mod dialect;
mod encode;
mod print;
mod registers;
mod table;

use self::registers::{R11, RAX, RCX, RDI, RDX, RSI, memory_operand};
use crate::isa::{Convention, Isa};

pub(crate) static ISA: Isa = Isa {
    name: "avx2",
    width: 32,
    rows: table::ROWS,
    convention: Convention {
        scalar_arguments: &[RDI, RSI, RDX, RCX, 8, 9],
        scalar_result: RAX,
        result_registers: 4,
        result_pointer: RDI,
        frame_pointer: R11,
        return_address_bytes: 8,
        least_vector_slot: 16,
        registers: 0xffff,
    },
    overwrites: |_| false,
    memory_operand,
    encode: encode::encode,
    print: print::print,
    dialect: dialect::DIALECT,
};
