//! Why a function was not lowered.

use laneproof_ir::Type;

/// The reason that a function cannot be lowered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LowerError {
    /// An operation that is neither data movement nor a funnel shift, by its name.
    #[error("`{0}` is not lowered")]
    Operation(&'static str),
    /// An operation that is lowered, but not at this type.
    #[error("`{0}` is not lowered at type {1}")]
    OperandType(&'static str, Type),
    /// A `select` whose condition is not constant.
    #[error("`select` is lowered only with a constant condition")]
    VariableSelect,
    /// A parameter or result that has no place in the calling convention.
    #[error(
        "a parameter or result has type {0}; signatures are scalars of 8 to 64 bits, and vectors \
         of 2, 4, 8, ... such lanes with at least 64 bits"
    )]
    Signature(Type),
    /// The function returns nothing, or an aggregate.
    #[error("the function does not return one scalar or vector")]
    Results,
    /// The result is narrower than 32 bits and marked `signext`.
    #[error("a `signext` result is not lowered")]
    SignExtension,
    /// The function belongs to a big-endian module.
    #[error("big-endian functions are not lowered")]
    BigEndian,
    /// An assembler cannot spell the function's name.
    #[error("the function's name is empty or holds a control character")]
    Name,
    /// The function is past a limit of size.
    #[error("the function is too large: more than {limit} {what}")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
}

impl LowerError {
    pub(crate) fn check_size(what: &'static str, size: usize, limit: usize) -> Result<(), Self> {
        if size > limit { Err(Self::TooLarge { what, limit }) } else { Ok(()) }
    }
}
