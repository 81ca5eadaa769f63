//! The instruction sets whose code can be run.

use std::fmt;

/// An instruction set with its byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Arch {
    /// x86-64
    X86_64,
    /// Little-endian AArch64
    Aarch64,
    /// Big-endian AArch64
    Aarch64Be,
}

impl Arch {
    /// Every architecture.
    pub const ALL: &[Self] = &[Self::X86_64, Self::Aarch64, Self::Aarch64Be];

    /// The architecture of this program, if it is one of these.
    pub fn host() -> Option<Self> {
        match (std::env::consts::ARCH, cfg!(target_endian = "big")) {
            ("x86_64", _) => Some(Self::X86_64),
            ("aarch64", false) => Some(Self::Aarch64),
            ("aarch64", true) => Some(Self::Aarch64Be),
            _ => None,
        }
    }

    /// Its name in a target triple, and after `qemu-`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Aarch64 => "aarch64",
            Self::Aarch64Be => "aarch64_be",
        }
    }

    /// Whether data lies most significant byte first. Instructions never do.
    pub const fn is_big_endian(self) -> bool {
        matches!(self, Self::Aarch64Be)
    }

    /// A byte that traps when a run of it is executed: `int3` or `udf`.
    pub(crate) const fn padding(self) -> u8 {
        if matches!(self, Self::X86_64) { 0xcc } else { 0 }
    }

    /// Writes the low bytes of `value` over `place`, which holds at most eight.
    pub(crate) fn write(self, value: u64, place: &mut [u8]) {
        place.copy_from_slice(&value.to_le_bytes()[..place.len()]);
        if self.is_big_endian() {
            place.reverse();
        }
    }

    /// Appends a 64-bit word.
    pub(crate) fn push(self, value: u64, bytes: &mut Vec<u8>) {
        bytes.extend(if self.is_big_endian() { value.to_be_bytes() } else { value.to_le_bytes() });
    }

    /// Reads a 64-bit word.
    pub(crate) fn read(self, bytes: [u8; 8]) -> u64 {
        if self.is_big_endian() { u64::from_be_bytes(bytes) } else { u64::from_le_bytes(bytes) }
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
