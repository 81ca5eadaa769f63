//! Promises attached to instructions, parameters, results and functions.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{Aliasing, Constraint};

bitflags::bitflags! {
    /// The flags of an instruction. Each is spelled as its name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// No unsigned wrap.
        const NUW = 1;
        /// No signed wrap.
        const NSW = 1 << 1;
        /// No set bit is shifted or divided away.
        const EXACT = 1 << 2;
        /// The operands of `or` share no set bit.
        const DISJOINT = 1 << 3;
        /// The operand is not negative.
        const NNEG = 1 << 4;
        /// The operands of `icmp` have the same sign.
        const SAMESIGN = 1 << 5;
        /// No operand or result is a NaN.
        const NNAN = 1 << 6;
        /// No operand or result is infinite.
        const NINF = 1 << 7;
        /// The sign of a zero does not matter.
        const NSZ = 1 << 8;
        /// Division may use a reciprocal.
        const ARCP = 1 << 9;
        /// Operations may be fused.
        const CONTRACT = 1 << 10;
        /// Functions may be approximated.
        const AFN = 1 << 11;
        /// Operations may be reassociated.
        const REASSOC = 1 << 12;
        /// All the fast-math flags.
        const FAST = 0x7f << 6;
        /// An address and the one that it is computed from lie within one object. It implies `nusw`.
        const INBOUNDS = 1 << 13;
        /// A signed offset does not wrap an unsigned address.
        const NUSW = 1 << 14;
    }
}

bitflags::bitflags! {
    /// Classes of floating-point values, with the bits that `nofpclass` gives them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FloatClasses: u16 {
        /// Signalling NaNs.
        const SNAN = 1;
        /// Quiet NaNs.
        const QNAN = 1 << 1;
        /// Negative infinity.
        const NINF = 1 << 2;
        /// Negative normal numbers.
        const NNORM = 1 << 3;
        /// Negative subnormal numbers.
        const NSUB = 1 << 4;
        /// Negative zero.
        const NZERO = 1 << 5;
        /// Positive zero.
        const PZERO = 1 << 6;
        /// Positive subnormal numbers.
        const PSUB = 1 << 7;
        /// Positive normal numbers.
        const PNORM = 1 << 8;
        /// Positive infinity.
        const PINF = 1 << 9;
    }
}

/// The values from `start` up to but not including `end`, wrapping around. Equal ends hold nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    /// The first value inside.
    pub start: u128,
    /// The first value outside.
    pub end: u128,
}

/// Ranges, one of which a value lies in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Intervals(pub Vec<Range>);

/// The offsets from a pointer of the bytes that a function writes before it reads them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Initialized(pub Vec<std::ops::Range<i64>>);

bitflags::bitflags! {
    /// What of a pointer may outlive a call, as `captures(...)` says it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Captures: u8 {
        /// Whether it is null.
        const ADDRESS_IS_NULL = 1;
        /// Its address.
        const ADDRESS = 0b11;
        /// The right to read through it.
        const READ_PROVENANCE = 1 << 2;
        /// The right to read and write through it.
        const PROVENANCE = 0b11 << 2;
        /// All of these, in the result. Each has its bits four places higher.
        const RETURNED = 0xf0;
    }
}

impl Captures {
    /// What may be kept other than in the result.
    pub fn kept(self) -> Self {
        self - Self::RETURNED
    }

    /// What the result may hold, in the bits of [`Self::kept`].
    pub fn returned(self) -> Self {
        Self::from_bits_retain(self.bits() >> 4)
    }
}

impl Default for Captures {
    fn default() -> Self {
        Self::all()
    }
}

/// How a call widens a narrow integer to a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extension {
    /// `zeroext`
    Zero,
    /// `signext`
    Sign,
}

/// What a parameter, an argument or a result promises.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attributes {
    /// An undef or poison bit is undefined behaviour.
    pub noundef: bool,
    /// A lane outside this range becomes poison.
    pub range: Option<Box<Range>>,
    /// So does one outside all of these, which only metadata can say.
    pub intervals: Option<Box<Intervals>>,
    /// A lane in one of these classes becomes poison.
    pub nofpclass: FloatClasses,
    /// The calling convention's widening, which does not change the value.
    pub extension: Option<Extension>,
    /// `inreg`: it is passed in a register that it otherwise would not be.
    pub in_register: bool,
    /// For a pointer: this many bytes can be read.
    pub dereferenceable: u32,
    /// For a pointer: its promised alignment in bytes, or zero.
    pub align: u32,
    /// For a pointer: what else it promises.
    pub pointer: PointerFlags,
    /// For a parameter: the function returns it.
    pub returned: bool,
    /// For a pointer that is passed: what of it may outlive the call.
    pub captures: Captures,
    /// For a pointer that is passed: the bytes that are written before they are read.
    pub initializes: Option<Box<Initialized>>,
}

bitflags::bitflags! {
    /// The attributes of a pointer that have no number. Each is spelled as its name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PointerFlags: u16 {
        /// A null pointer becomes poison.
        const NONNULL = 1;
        /// What is written through it, or read through it and written at all, is reached no other way.
        const NOALIAS = 1 << 1;
        /// Nothing is written through it.
        const READONLY = 1 << 2;
        /// What its memory held on entry is not read through it.
        const WRITEONLY = 1 << 3;
        /// Its dereferenceable bytes may be written, whether or not the function does so.
        const WRITABLE = 1 << 4;
        /// The caller does not look at its memory afterwards.
        const DEAD_ON_RETURN = 1 << 5;
        /// The dereferenceable bytes are promised only if it is not null.
        const DEREFERENCEABLE_OR_NULL = 1 << 6;
        /// Its dereferenceable bytes receive the result.
        const SRET = 1 << 7;
        /// Its dereferenceable bytes are the function's own copy.
        const BYVAL = 1 << 8;
        /// The caller does not look at its memory if the function unwinds.
        const DEAD_ON_UNWIND = 1 << 9;
        /// Its memory is not freed through it.
        const NOFREE = 1 << 10;
    }
}

bitflags::bitflags! {
    /// What a function may do to memory, as `memory(...)` says it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct MemoryEffects: u8 {
        /// It may read through its pointer arguments.
        const READS_ARGUMENTS = 1;
        /// It may write through its pointer arguments.
        const WRITES_ARGUMENTS = 1 << 1;
        /// It may read other memory that the module can reach.
        const READS_OTHER = 1 << 2;
        /// It may write other memory that the module can reach.
        const WRITES_OTHER = 1 << 3;
        /// It may read memory that the module cannot reach.
        const READS_INACCESSIBLE = 1 << 4;
        /// It may write memory that the module cannot reach.
        const WRITES_INACCESSIBLE = 1 << 5;
    }
}

impl MemoryEffects {
    /// Reading, of any memory.
    pub const READS: Self =
        Self::READS_ARGUMENTS.union(Self::READS_OTHER).union(Self::READS_INACCESSIBLE);
    /// Writing, of any memory.
    pub const WRITES: Self = Self::READS.complement();
    /// Reading and writing through arguments.
    pub const ARGUMENTS: Self = Self::READS_ARGUMENTS.union(Self::WRITES_ARGUMENTS);
    /// Reading and writing of memory that the module cannot reach.
    pub const INACCESSIBLE: Self = Self::READS_INACCESSIBLE.union(Self::WRITES_INACCESSIBLE);
}

impl Default for MemoryEffects {
    fn default() -> Self {
        Self::all()
    }
}

bitflags::bitflags! {
    /// The attributes of a function that are one word, which is their name in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FunctionFlags: u32 {
        /// Returning is undefined behaviour.
        const NORETURN = 1;
        /// It does not unwind.
        const NOUNWIND = 1 << 1;
        /// It comes back to its caller.
        const WILLRETURN = 1 << 2;
        /// It does not loop for ever without effect.
        const MUSTPROGRESS = 1 << 3;
        /// It communicates with other threads, which must call it together.
        const CONVERGENT = 1 << 4;
        /// It is not inlined.
        const NOINLINE = 1 << 5;
        /// It is inlined even without optimisation.
        const ALWAYSINLINE = 1 << 6;
        /// It is not optimised.
        const OPTNONE = 1 << 7;
        /// It is optimised for size.
        const OPTSIZE = 1 << 8;
        /// It is optimised for size at any cost.
        const MINSIZE = 1 << 9;
        /// Memory may lie at address zero.
        const NULL_POINTER_IS_VALID = 1 << 10;
        /// It frees no memory.
        const NOFREE = 1 << 11;
        /// It does not synchronize with other threads.
        const NOSYNC = 1 << 12;
        /// It is not called again before it has returned.
        const NORECURSE = 1 << 13;
        /// It calls nothing in its caller's module.
        const NOCALLBACK = 1 << 14;
        /// It has no effect and no undefined behaviour, whatever its arguments.
        const SPECULATABLE = 1 << 15;
        /// It has constrained float operations.
        const STRICTFP = 1 << 16;
    }
}

/// What the header of a function says beyond its parameters and its result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FunctionAttributes {
    /// The attributes of one word that bear on its meaning or on how it is compiled.
    pub flags: FunctionFlags,
    /// What it may do to memory.
    pub memory: MemoryEffects,
    /// The values that `vscale` can have in it.
    pub vscale_range: Option<RangeInclusive<u32>>,
    /// Its calling convention, such as `ptx_kernel`; empty for C's.
    pub convention: Box<str>,
    /// Its quoted attributes that have a value, as written: `"target-cpu"="haswell"`.
    pub strings: Box<str>,
}

impl FunctionAttributes {
    /// The value of a quoted attribute, still escaped.
    pub fn string(&self, key: &str) -> Option<&str> {
        let mut quoted = self.strings.split('"').skip(1).step_by(2);
        std::iter::from_fn(|| quoted.next().zip(quoted.next()))
            .find_map(|(name, value)| (name == key).then_some(value))
    }
}

/// How an atomic access is ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AtomicOrdering {
    /// `unordered`
    Unordered,
    /// `monotonic`
    Monotonic,
    /// `acquire` on a load, and `release` on a store.
    Synchronizing,
    /// `seq_cst`
    Sequential,
}

/// The attributes of a call and its callee, or the metadata of a load or a store.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallAttributes {
    /// Those of the result.
    pub result: Attributes,
    /// Those of the operands, in order. Operands past its end have none.
    pub operands: Vec<Attributes>,
    /// What a call says of its callee as a whole, with the convention that it calls by.
    pub site: Option<Box<FunctionAttributes>>,
    /// `tail`: the callee touches none of the caller's allocas.
    pub is_tail: bool,
    /// Its alias metadata.
    pub aliasing: Option<Arc<Aliasing>>,
    /// Whether an access is `volatile`.
    pub is_volatile: bool,
    /// That of an atomic access.
    pub ordering: Option<AtomicOrdering>,
    /// That of a constrained float operation.
    pub constraint: Option<Constraint>,
}
