//! The targets whose code can be run: one row of a table each.

mod abi;
mod floats;
mod instructions;
mod table;

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};

use laneproof_float::Rounding;
use laneproof_ir::Exceptions;

pub use self::abi::Abi;
use self::floats::FloatRegister;
pub(crate) use self::instructions::computes_in_x87;
use crate::KeptVectors;
use crate::link::Relocate;

/// Names an instruction of some kind in machine code.
type Naming = fn(&[u8]) -> Option<String>;

/// The bytes of the first instruction's one memory operand, and for each access whether it writes.
type Operand = fn(&[u8]) -> Option<(u32, &'static [bool])>;

/// A kind of instruction that qemu 10.0 rounds otherwise than a CPU does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misrounding {
    /// A 64-bit integer becomes a `float` by way of `double`.
    WideInteger,
    /// The result is negated before it is rounded, which swaps upward and downward.
    NegatedMultiplyAdd,
}

/// The status flags that qemu may get wrong for some code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FlagSlips {
    /// It may set these, though the CPU would not.
    pub spurious: Exceptions,
    /// It may leave these clear, though the CPU would set them.
    pub lost: Exceptions,
}

/// An instruction set with its byte order and calling convention.
#[non_exhaustive]
pub struct Target {
    /// Its name in messages, which also starts [`Self::triple`].
    pub name: &'static str,
    /// A triple with which llc compiles for it.
    pub triple: &'static str,
    /// llc's flags that turn on its vectors.
    pub vector_flags: &'static [&'static str],
    /// The format of its objects.
    pub format: Format,
    /// The width of a pointer.
    pub pointer_bits: u32,
    /// Whether data lies most significant byte first.
    pub is_big_endian: bool,
    /// Its vectors of no fixed length, if it has any.
    pub scalable: Option<Scalable>,
    /// llc's flags that turn on as much as its usual machine has, if that is more.
    pub widest_flags: &'static [&'static str],
    /// Ever longer `-mattr` lists that stand for what its CPUs have.
    pub feature_ladder: &'static [&'static str],
    /// How the names of its own intrinsics start.
    pub intrinsics: &'static str,
    /// Parts of the names of those that leave some lanes of their result undefined.
    pub undefined_lanes: &'static [&'static str],
    /// The width to which a `signext` or `zeroext` result is extended, at least.
    pub extended_bits: u32,
    /// Whether floats pass through x87 registers, which quiet NaNs and have extra precision.
    pub has_x87: bool,
    /// Whether its vector unit may take subnormals as zero.
    pub may_flush_subnormals: bool,
    /// Whether its back end keeps the rounding and the exceptions of constrained float operations.
    pub has_strict_floats: bool,
    /// Which types travel alike in a call.
    pub passing: Passing,
    /// The calling convention of the helpers that take floats as integers, with a space after it.
    pub soft_convention: &'static str,
    /// How a program ends on Linux.
    pub exit: Option<SystemCall>,
    /// The calling conventions whose callees keep more vector registers than C's.
    pub vector_conventions: &'static [(&'static str, KeptVectors)],
    /// Whether C's becomes such a one for a function with scalable vectors in its registers.
    pub implies_vector_convention: bool,
    /// Where its rounding mode and status flags are, if it has them.
    pub(crate) float_register: Option<FloatRegister>,
    /// How wide an access is, if its port sees each one.
    pub(crate) memory_operand: Option<Operand>,
    /// The extensions that give an instruction of a function another meaning than the stub's CPU does.
    pub(crate) rival_extensions: fn(&[u8]) -> Vec<&'static str>,
    /// How the first part of a triple for it may start, beside the name.
    aliases: &'static [&'static str],
    /// The name of another target whose machines may run its code too.
    pub(crate) also_native_on: Option<&'static str>,
    pub(crate) emulator: Emulator,
    /// The mask and value of the ELF flags under which float registers are callee-saved in full.
    pub(crate) double_abi: (u32, u32),
    /// Its relocations, if it is linked in this process and not by lld.
    pub(crate) relocate: Option<Relocate>,
    /// What lld must be told.
    pub linker_flags: &'static [&'static str],
    /// How far past a relocated field its displacement counts from, given the function and the field.
    pub(crate) displacement_base: fn(&[u8], usize) -> usize,
    /// The length of a function without the no-ops after it, for objects whose symbols have no sizes.
    pub(crate) unpadded_length: fn(&[u8]) -> usize,
    /// A byte that traps when a run of it is executed, where there is one.
    pub(crate) padding: u8,
    /// Names the first instruction, unless it is illegal on every CPU.
    pub(crate) real_instruction: Naming,
    /// The executable that `stub/` gives for it.
    pub(crate) stub: &'static [u8],
}

/// The format of a target's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// ELF, with this `e_machine`.
    Elf(u16),
    /// WebAssembly
    Wasm,
}

/// Vectors whose length is the machine's choice.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scalable {
    /// The length of a register is this many bits times `vscale`.
    pub bits_per_vscale: u32,
    /// The lengths that the emulator can have.
    pub lengths: &'static [u32],
    /// Whether code has an instruction for them.
    pub(crate) is_used: fn(&[u8]) -> bool,
}

/// Which integers and vectors of whole-byte lanes lie in the same registers, as the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passing {
    /// None is known to.
    Exact,
    /// Vectors of one size from 128 bits, and shorter ones as if they were padded to that.
    Padded,
    /// Vectors of one size from 64 bits.
    BySize,
}

/// A system call of one argument, in the words of LLVM's inline assembly.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SystemCall {
    /// The instruction.
    pub instruction: &'static str,
    /// The registers of the number and of the argument.
    pub registers: [&'static str; 2],
    /// The number.
    pub number: u32,
}

/// The program that runs a target's code on other machines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Emulator {
    pub(crate) program: &'static str,
    pub(crate) package: &'static str,
    /// The first major release that has the target's vectors.
    pub(crate) least_release: u32,
    /// qemu's `-cpu`, in which `BITS` or `BYTES` stands for the vector length.
    pub(crate) cpu: Option<&'static str>,
    /// Names the first instruction, if the emulator may read more memory for it than a CPU does.
    pub(crate) overreads: Naming,
    /// The major release from which it takes no instruction for another, and what names one such in
    /// a function.
    pub(crate) misreads: Option<(u32, Naming)>,
    /// What it rounds wrongly in a function of this byte order.
    pub(crate) misroundings: fn(&[u8], bool) -> BTreeSet<Misrounding>,
    /// The status flags that it may get wrong for a function.
    pub(crate) flag_slips: fn(&[u8]) -> FlagSlips,
    /// Whether it sets no underflow flag for a vector of which another lane overflows.
    pub(crate) overflow_hides_underflow: bool,
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] = table::ROWS;

    /// The status flags that its emulator may have left out, where it has set these.
    pub fn flags_hidden_by(&self, raised: Exceptions) -> Exceptions {
        let hides = self.emulator.overflow_hides_underflow && raised.contains(Exceptions::OVERFLOW);
        if hides { Exceptions::UNDERFLOW } else { Exceptions::empty() }
    }

    /// The target that a triple, or its first part, names.
    pub fn of_triple(triple: &str) -> Option<&'static Self> {
        let first = triple.split('-').next()?;
        let matched = |row: &Self| {
            let names = row.aliases.iter().chain([&row.name]);
            names.filter(|name| first.starts_with(**name)).map(|name| name.len()).max()
        };
        Self::ALL.iter().filter(|row| matched(row).is_some()).max_by_key(|row| matched(row))
    }

    /// The target that has an intrinsic, in this byte order if there is a choice.
    pub fn of_intrinsic(name: &str, is_big_endian: bool) -> Option<&'static Self> {
        let rows = Self::ALL.iter().rev().filter(|row| name.starts_with(row.intrinsics));
        rows.max_by_key(|row| (row.intrinsics.len(), row.is_big_endian == is_big_endian))
    }

    /// The target of this program, if there is a row for it.
    pub fn host() -> Option<&'static Self> {
        let is_host = |row: &&Self| {
            row.is_big_endian == cfg!(target_endian = "big")
                && row.pointer_bits == usize::BITS
                && row.name.starts_with(std::env::consts::ARCH)
        };
        Self::ALL.iter().find(is_host)
    }

    /// Whether its objects can be linked only with [lld](crate::find_linker).
    pub fn needs_linker(&self) -> bool {
        self.relocate.is_none()
    }

    /// Whether its code can be called in this mode.
    pub fn can_round(&self, mode: Rounding) -> bool {
        self.float_register.map_or(mode == Rounding::NearestEven, |it| it.set_to(mode).is_some())
    }

    pub(crate) fn protects_memory(&self) -> bool {
        self.format != Format::Wasm
    }

    /// The bytes of one of the protocol's words.
    pub(crate) fn word(&self, value: u32) -> [u8; 4] {
        if self.is_big_endian { value.to_be_bytes() } else { value.to_le_bytes() }
    }

    /// Appends words.
    pub(crate) fn push(&self, words: &[u64], bytes: &mut Vec<u8>) {
        words.iter().for_each(|&word| bytes.extend(self.word(word as u32)));
    }

    /// The word with this index, or zero past the end.
    pub(crate) fn read(&self, bytes: &[u8], index: usize) -> u32 {
        let word = bytes.get(4 * index..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; 4]);
        if self.is_big_endian { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) }
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Target {}

impl Hash for Target {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
