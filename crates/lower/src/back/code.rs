//! Instructions with their registers allocated.

use std::borrow::Cow;
use std::fmt::Write;

use crate::effect::MAX_OPERANDS;
use crate::row::Row;

/// What an address is relative to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Base {
    /// The start of the function's constants.
    Constants,
    /// The stack pointer.
    Stack,
    /// The frame that holds arguments and result; only the code around the function uses it.
    Frame,
    /// The memory that the caller provides for a long result.
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub(crate) base: Base,
    pub(crate) offset: u32,
}

impl Address {
    pub(crate) fn new(base: Base, offset: usize) -> Self {
        Self { base, offset: offset as u32 }
    }
}

/// A row of the table on real registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operation {
    pub(crate) row: &'static Row,
    pub(crate) wide: bool,
    pub(crate) immediate: u8,
    pub(crate) result: u8,
    pub(crate) operands: [u8; MAX_OPERANDS],
    /// Takes the place of the operand that the instruction can read from memory.
    pub(crate) memory: Option<Address>,
}

/// One machine instruction. Loads and stores of vector registers move 8, 16 or 32 bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Operation(Operation),
    Load {
        register: u8,
        bytes: u8,
        from: Address,
    },
    Store {
        register: u8,
        bytes: u8,
        to: Address,
    },
    LoadScalar {
        register: u8,
        from: Address,
    },
    StoreScalar {
        register: u8,
        to: Address,
    },
    MoveScalar {
        to: u8,
        from: u8,
    },
    /// Sets [`Base::Result`] to a place in the frame.
    PointAtResult(Address),
    /// Adds to the stack pointer.
    MoveStack(i32),
    /// `vzeroupper`, which spares later SSE code a stall; nothing on AArch64.
    ClearUpperHalves,
    Return,
}

impl Step {
    /// Adds to the stack pointer, in amounts that an AArch64 immediate holds.
    pub(crate) fn move_stack(bytes: i32) -> impl Iterator<Item = Self> {
        let rest = bytes % 4096;
        [bytes - rest, rest].into_iter().filter(|&part| part != 0).map(Self::MoveStack)
    }

    pub(crate) fn cost(&self) -> u32 {
        match self {
            Self::Operation(Operation { row, memory, .. }) => {
                row.cost() + u32::from(memory.is_some_and(|at| at.base == Base::Constants))
            }
            Self::MoveScalar { .. } | Self::ClearUpperHalves | Self::Return => 0,
            _ => 1,
        }
    }
}

/// The body of a function.
#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    pub(crate) name: Cow<'static, str>,
    /// Everything but the final return.
    pub(crate) steps: Vec<Step>,
    /// One wide register's worth of bytes for each constant.
    pub(crate) constants: Vec<u8>,
}

impl Code {
    /// The local label of a constant. No two functions' labels are alike.
    pub(crate) fn label(&self, offset: u32) -> String {
        let mut label = String::from(".LC.");
        for byte in self.name.bytes() {
            let _ = match byte {
                b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => label.write_char(byte.into()),
                _ => write!(label, ".x{byte:02x}"),
            };
        }
        format!("{label}.{offset}")
    }
}
