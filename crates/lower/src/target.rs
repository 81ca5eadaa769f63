//! The instruction sets.

use std::fmt;

use crate::isa::Isa;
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
        self.isa().name
    }

    /// The name of every row of its instruction table: the mnemonic, then a dot and a suffix
    /// where several rows share one.
    pub fn instructions(self) -> impl ExactSizeIterator<Item = &'static str> {
        self.isa().rows.iter().map(|row| row.name)
    }

    /// What a Rust file needs once, before any [`Lowered::rust`](crate::Lowered::rust).
    pub fn rust_prelude(self) -> &'static str {
        self.isa().dialect.rust_prelude
    }

    /// What a C file needs once, before any [`Lowered::c`](crate::Lowered::c).
    pub fn c_prelude(self) -> &'static str {
        self.isa().dialect.c_prelude
    }

    pub(crate) fn of(isa: &Isa) -> Self {
        let is_it = |target: &Self| std::ptr::eq(target.isa(), isa);
        Self::ALL.into_iter().find(is_it).expect("every instruction set is a target's")
    }

    pub(crate) const fn isa(self) -> &'static Isa {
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
