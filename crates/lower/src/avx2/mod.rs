//! x86-64 with AVX2.

mod dialect;
mod encode;
mod print;
mod table;

use crate::back::code::Base;
use crate::back::signature::Convention;
use crate::effect::Effect;
use crate::target::{Isa, Target};

const RAX: u8 = 0;
const RCX: u8 = 1;
const RDX: u8 = 2;
const RSP: u8 = 4;
const RSI: u8 = 6;
const RDI: u8 = 7;
const R11: u8 = 11;

pub(crate) static ISA: Isa = Isa {
    target: Target::Avx2,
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

/// The operand in the r/m field, where its memory form means the same and needs no alignment.
fn memory_operand(effect: Effect) -> Option<usize> {
    use Effect::*;
    match effect {
        InsertAndClear | InsertScalar(_) => None,
        PickFour { .. } | BroadcastFirst(_) | Extend { .. } => Some(0),
        _ => (effect.arity() >= 2).then_some(1),
    }
}

/// The register that an address starts from, or `None` for a constant.
fn base_register(base: Base) -> Option<u8> {
    match base {
        Base::Constants => None,
        Base::Stack => Some(RSP),
        Base::Frame => Some(R11),
        Base::Result => Some(RDI),
    }
}
