//! Promises attached to instructions, parameters and results.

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
    /// A lane in one of these classes becomes poison.
    pub nofpclass: FloatClasses,
    /// The calling convention's widening, which does not change the value.
    pub extension: Option<Extension>,
    /// For a pointer: this many bytes can be read.
    pub dereferenceable: u32,
    /// For a pointer: its promised alignment in bytes, or zero.
    pub align: u32,
}

/// The attributes of a call and its callee, or the `!range` and `!noundef` of a load.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallAttributes {
    /// Those of the result.
    pub result: Attributes,
    /// Those of the operands, in order. Operands past its end have none.
    pub operands: Vec<Attributes>,
}
