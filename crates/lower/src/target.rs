//! The instruction sets.

use std::fmt;

use crate::back::code::{Code, Step};
use crate::back::intrinsics::Dialect;
use crate::back::signature::Convention;
use crate::effect::Effect;
use crate::row::Row;
use crate::{avx2, neon};

/// An instruction set to lower to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    /// x86-64 with AVX2, in the System V calling convention.
    Avx2,
    /// Little-endian AArch64 with NEON, in the AAPCS64 calling convention.
    Neon,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 2] = [Self::Avx2, Self::Neon];

    /// `avx2` or `neon`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
        }
    }

    /// The name of every row of its instruction table: the mnemonic, then a dot and a suffix
    /// where several rows share one.
    pub fn instructions(self) -> impl ExactSizeIterator<Item = &'static str> {
        self.isa().rows.iter().map(|row| row.name)
    }

    pub(crate) fn isa(self) -> &'static Isa {
        match self {
            Self::Avx2 => &avx2::ISA,
            Self::Neon => &neon::ISA,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Everything that differs between targets.
pub(crate) struct Isa {
    pub(crate) target: Target,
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
        self.rows.iter().position(|row| row.effect == effect).map(|index| index as u8)
    }

    pub(crate) fn row(&self, index: u8) -> &'static Row {
        &self.rows[usize::from(index)]
    }

    /// The bytes of a wide or narrow register.
    pub(crate) fn bytes(&self, wide: bool) -> usize {
        if wide { self.width } else { self.width / 2 }
    }
}
