//! The kinds of instruction in compiled code, as feedback for a generator.

use std::fmt;

use iced_x86::{Code, Decoder, DecoderOptions};
use laneproof_exec::Arch;

/// An instruction without its registers and immediates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Opcode(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Kind {
    X86(Code),
    Aarch64(u32),
}

/// Prints the mnemonic on x86-64, and the bits that are left on AArch64.
impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::X86(code) => f.write_str(&format!("{:?}", code.mnemonic()).to_lowercase()),
            Kind::Aarch64(bits) => write!(f, "{bits:#010x}"),
        }
    }
}

pub(crate) fn of(arch: Arch, code: &[u8]) -> Vec<Opcode> {
    if arch == Arch::X86_64 {
        let instructions = Decoder::new(64, code, DecoderOptions::NONE).into_iter();
        return instructions.map(|instruction| Opcode(Kind::X86(instruction.code()))).collect();
    }
    let words = code.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    words.map(|word| Opcode(Kind::Aarch64(word & opcode_bits(word)))).collect()
}

/// The bits from `high` down to `low`.
const fn bits(high: u32, low: u32) -> u32 {
    (u32::MAX >> (31 - high)) & (u32::MAX << low)
}

/// Which bits of an A64 instruction are not operands, by its encoding group.
fn opcode_bits(word: u32) -> u32 {
    let field = |high, low| (word & bits(high, low)) >> low;
    let without_registers = bits(31, 21) | bits(15, 10);
    match field(28, 24) {
        // Advanced SIMD, vector and scalar, and floating point
        0b01110 | 0b11110 => match (field(21, 21), field(11, 10)) {
            // ext and ins have a lane number in 14..11
            (0, _) if field(29, 29) == 1 && field(15, 15) == 0 => bits(31, 21) | bits(10, 10),
            // Two-register and across-lanes operations have no third register
            (1, 0b10) if field(28, 28) == 0 || field(30, 30) == 1 => bits(31, 10),
            _ => without_registers,
        },
        // By element: the lane number lies among the registers
        0b01111 | 0b11111 if field(10, 10) == 0 => bits(31, 22) | bits(15, 12),
        // Modified immediates and shifts: the highest bit of 22..19 gives the lane's width
        0b01111 | 0b11111 => {
            let width = field(22, 19).checked_ilog2().map_or(0, |top| 1 << (19 + top));
            bits(31, 23) | width | bits(15, 10)
        }
        // adr and adrp
        0b10000 => bits(31, 31) | bits(28, 24),
        // Arithmetic and logic with an immediate, moves and bit fields
        0b10001..=0b10011 => bits(31, 23),
        // Branches and system instructions
        0b10100..=0b10111 if field(30, 29) == 0 => bits(31, 26),
        0b10100..=0b10111 => bits(31, 24),
        // Loads and stores of structures
        0b01100 | 0b01101 if field(29, 29) == 0 => bits(31, 21) | bits(15, 13),
        // Other loads and stores
        0b01000 | 0b01001 | 0b01100 | 0b01101 | 0b11000 | 0b11001 | 0b11100 | 0b11101 => {
            bits(31, 22)
        }
        // Arithmetic and logic on shifted registers, and multiplication
        0b01010 | 0b01011 | 0b11011 => bits(31, 21),
        _ => without_registers,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_do_not_matter_and_operations_do() {
        let same_operation: [[u32; 2]; 5] = [
            [0x4e813800, 0x4e8738a3], // zip1 .4s
            [0x4e817800, 0x4e8778a3], // zip2 .4s
            [0x6e011800, 0x6e0748a3], // ext #3, #9
            [0x4f235400, 0x4f3f54a3], // shl .4s #3, #31
            [0x3dc00000, 0x3dc004a3], // ldr q
        ];
        let mut kinds = Vec::new();
        for pair in same_operation {
            let opcodes = of(Arch::Aarch64, pair.map(u32::to_le_bytes).as_flattened());
            assert_eq!(opcodes[0], opcodes[1]);
            assert!(!kinds.contains(&opcodes[0]));
            kinds.push(opcodes[0]);
        }
        let x86 = of(Arch::X86_64, &[0x66, 0x0f, 0x70, 0xc1, 0x1b, 0xc3]);
        assert_eq!(Vec::from_iter(x86.iter().map(Opcode::to_string)), ["pshufd", "ret"]);
    }
}
