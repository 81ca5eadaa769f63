//! What the lowering needs to know of an instruction set.

use std::mem::discriminant;

use crate::back::code::{Code, Step};
use crate::dialect::Dialect;
use crate::effect::Effect;
use crate::row::Row;

/// Everything that differs between targets.
pub(crate) struct Isa {
    pub(crate) name: &'static str,
    /// The bytes of a wide register; a narrow one has half as many.
    pub(crate) width: usize,
    pub(crate) rows: &'static [Row],
    pub(crate) convention: Convention,
    /// Whether the result of an instruction overwrites its first operand.
    pub(crate) overwrites: fn(Effect) -> bool,
    /// The operand that an instruction can read from memory.
    pub(crate) memory_operand: fn(Effect) -> Option<usize>,
    /// Appends a step's machine code to an image that starts with the constants.
    pub(crate) encode: fn(&Step, &mut Vec<u8>),
    /// A step as a line of assembly.
    pub(crate) print: fn(&Step, &Code) -> String,
    pub(crate) dialect: Dialect,
}

impl Isa {
    /// The position of the row with this effect.
    pub(crate) fn find(&self, effect: Effect) -> Option<u8> {
        let is_it =
            |row: &Row| discriminant(&row.effect) == discriminant(&effect) && row.effect == effect;
        self.rows.iter().position(is_it).map(|index| index as u8)
    }

    pub(crate) fn row(&self, index: u8) -> &'static Row {
        &self.rows[usize::from(index)]
    }

    /// The bytes of a wide or narrow register.
    pub(crate) fn bytes(&self, wide: bool) -> usize {
        if wide { self.width } else { self.width / 2 }
    }
}

/// The facts of a calling convention.
pub(crate) struct Convention {
    pub(crate) scalar_arguments: &'static [u8],
    pub(crate) scalar_result: u8,
    /// A result of more vector registers goes through memory.
    pub(crate) result_registers: usize,
    /// The register that points at that memory.
    pub(crate) result_pointer: u8,
    /// A scratch register that the function leaves alone, to hold the address of the frame.
    pub(crate) frame_pointer: u8,
    /// What a call pushes below the arguments.
    pub(crate) return_address_bytes: u32,
    /// The least stack space of a vector argument; a scalar takes eight bytes.
    pub(crate) least_vector_slot: usize,
    /// One bit for each vector register that may be allocated.
    pub(crate) registers: u32,
}
