//! Failures of the machinery.

use laneproof_findings::FileError;

/// Why a run could not go on. What a subject does wrong is a [`Judgement`](crate::Judgement).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The subject has stopped working, so that nothing more that it says can be trusted.
    #[error(transparent)]
    Breakdown(Box<dyn std::error::Error + Send + Sync>),
    /// The user asked to stop or the time is up, which is no fault.
    #[error("interrupted")]
    Stopped,
    /// Machine code cannot be run.
    #[error(transparent)]
    Executor(#[from] laneproof_exec::ExecError),
    /// The generator's options leave nothing to generate.
    #[error(transparent)]
    Aim(#[from] laneproof_cases::AimError),
    /// Execution was required, and is not possible for this reason.
    #[error("the code cannot be run: {0}")]
    NotExecuted(String),
    /// Options that do not go together.
    #[error("{0}")]
    Usage(String),
    /// A file or a folder cannot be read or written, or is damaged.
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    pub(crate) fn is_breakdown(&self) -> bool {
        matches!(self, Self::Breakdown(_))
    }

    pub(crate) fn is_stop(&self) -> bool {
        matches!(self, Self::Stopped)
    }
}
