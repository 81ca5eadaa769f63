//! The instruction sets of a closure's machine code.

use laneproof_exec::Target;

/// An instruction set. Its code is little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arch {
    /// x86-64
    X86_64,
    /// AArch64
    Aarch64,
}

impl Arch {
    /// The architecture of this program, if it is one of these.
    pub fn host() -> Option<Self> {
        match (std::env::consts::ARCH, cfg!(target_endian = "little")) {
            ("x86_64", _) => Some(Self::X86_64),
            ("aarch64", true) => Some(Self::Aarch64),
            _ => None,
        }
    }

    pub(crate) fn target(self) -> &'static Target {
        match self {
            Self::X86_64 => Target::X86_64,
            Self::Aarch64 => Target::AARCH64,
        }
    }
}
