//! Why Cranelift gives no code.

/// Why there is no code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// Cranelift cannot express the function, or says that it has no lowering for it.
    #[error("{0}")]
    Unsupported(String),
    /// Cranelift panicked or failed its own verifier. The panic hook has run, as for any panic.
    #[error("{0}")]
    Crash(String),
}

pub(crate) fn unsupported(reason: impl ToString) -> CompileError {
    CompileError::Unsupported(reason.to_string())
}

pub(crate) type Result<T> = std::result::Result<T, CompileError>;
