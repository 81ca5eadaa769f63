//! The rules that an oracle judges by, and how hard it looks.

use crate::arena::Arena;
use crate::environment::Environment;

/// How hard the oracle looks at what it cannot prove at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effort {
    /// A dozen inputs, for campaigns of very many cheap cases.
    Quick,
    /// As [`Self::Thorough`], but with less for the solver and for loops: for campaigns through a compiler.
    Brisk,
    /// Hundreds of inputs, all values of a lane of up to 24 bits, and a solver.
    #[default]
    Thorough,
    /// All values of up to 32 bits, and a hundred times the work for the solver.
    Exhaustive,
}

/// Some values of `vscale`, which are powers of two. A function is judged at those that it allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vscales {
    /// Their sum.
    pub(crate) values: u32,
    /// How many of the least are taken, beside the largest.
    pub(crate) most: usize,
}

impl Vscales {
    /// All of these.
    pub fn all_of(values: impl IntoIterator<Item = u32>) -> Self {
        Self {
            values: values
                .into_iter()
                .filter(|it| it.is_power_of_two())
                .fold(0, |all, it| all | it),
            most: usize::MAX,
        }
    }

    /// The least three of these, and the largest.
    pub fn some_of(values: impl IntoIterator<Item = u32>) -> Self {
        Self { most: Self::default().most, ..Self::all_of(values) }
    }
}

/// The least three of all, and the largest.
impl Default for Vscales {
    fn default() -> Self {
        Self { values: u32::MAX, most: 3 }
    }
}

/// The rules to judge by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Whether arguments may be undef, as well as poison.
    pub undef_inputs: bool,
    /// Whether no argument and no memory that is tried holds poison or undef, as none does in C.
    pub defined_inputs: bool,
    /// The major release whose rules apply to source and replacement alike; `None` for the current one.
    /// Up to 16, an undef or poison mask lane gives undef.
    pub llvm_version: Option<u32>,
    /// Whether a compiler writes the processor that its flags name into each function, before any pass.
    pub sets_processor: bool,
    /// How hard to look.
    pub effort: Effort,
    /// Whether no proof is tried: of a pair that has none, or to put one to the test.
    pub only_tests: bool,
    /// Another than zero gives other inputs, and longer loops.
    pub seed: u64,
    /// What holds for all float arithmetic, by a compiler's options or a machine's nature.
    pub floats: Environment,
    /// The values of `vscale` at which scalable functions are judged.
    pub vscales: Vscales,
    /// Whether a call of machine code may quiet a signalling NaN, as one through x87 registers does.
    pub calls_quiet_nans: bool,
    /// Where the memory of machine code lies.
    pub arena: Arena,
}

/// The release of LLVM whose rules apply, where releases differ; `None` for the current one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Release(pub(crate) Option<u32>);

impl Release {
    fn is_up_to(self, last: u32) -> bool {
        self.0.is_some_and(|it| it <= last)
    }

    /// Whether an undef or poison mask lane gives undef.
    #[inline]
    pub(crate) fn has_undef_mask_lanes(self) -> bool {
        self.is_up_to(16)
    }

    /// Whether a load that breaks its `!range`, `!nonnull` or `!align` is undefined, and not poison.
    pub(crate) fn has_strict_metadata(self) -> bool {
        self.is_up_to(15)
    }

    /// Whether `minnum` orders the zeros, and may give a NaN for a signalling one.
    pub(crate) fn has_ieee_minnum(self) -> bool {
        !self.is_up_to(20)
    }
}
