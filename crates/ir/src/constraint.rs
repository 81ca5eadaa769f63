//! What the constrained float operations say of rounding and of exceptions.

/// A rounding mode that an operation is told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoundingMode {
    /// Whichever the caller has set.
    Dynamic,
    /// To nearest, and in a tie to even.
    ToNearest,
    /// To nearest, and in a tie away from zero.
    ToNearestAway,
    /// Toward negative infinity.
    Downward,
    /// Toward positive infinity.
    Upward,
    /// Toward zero.
    TowardZero,
}

/// What becomes of the exceptions that an operation raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExceptionBehaviour {
    /// Any may be raised, or none.
    Ignore,
    /// They may be left out, but no other may be raised.
    MayTrap,
    /// Just these are raised.
    Strict,
}

/// The metadata arguments of an `llvm.experimental.constrained` operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constraint {
    /// `None` for an operation that takes no mode.
    pub rounding: Option<RoundingMode>,
    /// What becomes of its exceptions.
    pub exceptions: ExceptionBehaviour,
    /// Whether it is an `fcmps`, to which a quiet NaN is invalid too.
    pub signals: bool,
}

bitflags::bitflags! {
    /// The status flags of IEEE 754.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Exceptions: u8 {
        /// There is no useful result, or an operand is a signalling NaN.
        const INVALID = 1;
        /// Finite operands give an exact infinity.
        const DIVISION_BY_ZERO = 1 << 1;
        /// The result is too large.
        const OVERFLOW = 1 << 2;
        /// The result is tiny and inexact.
        const UNDERFLOW = 1 << 3;
        /// The result is rounded.
        const INEXACT = 1 << 4;
    }
}

pub(crate) const ROUNDING_MODES: [(&str, RoundingMode); 6] = [
    ("round.dynamic", RoundingMode::Dynamic),
    ("round.tonearest", RoundingMode::ToNearest),
    ("round.tonearestaway", RoundingMode::ToNearestAway),
    ("round.downward", RoundingMode::Downward),
    ("round.upward", RoundingMode::Upward),
    ("round.towardzero", RoundingMode::TowardZero),
];

pub(crate) const EXCEPTION_BEHAVIOURS: [(&str, ExceptionBehaviour); 3] = [
    ("fpexcept.ignore", ExceptionBehaviour::Ignore),
    ("fpexcept.maytrap", ExceptionBehaviour::MayTrap),
    ("fpexcept.strict", ExceptionBehaviour::Strict),
];
