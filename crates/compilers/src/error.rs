//! Why a compiler could not be used.

use std::ffi::{OsStr, OsString};
use std::io;

/// A failure of the machinery. What a function does to a compiler is an
/// [`Outcome`](crate::Outcome).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CompilerError {
    /// The command has no words.
    #[error("no compiler is named")]
    Empty,
    /// The program is missing, or the system could not run it.
    #[error("cannot run `{program}`: {cause}")]
    Run {
        /// The program, as typed.
        program: String,
        /// The system's message.
        cause: io::Error,
    },
    /// A program that is not the one under test is missing.
    #[error("`{program}` is needed {purpose}, and is not on PATH; Debian's package is {package}")]
    NotInstalled {
        /// Its name.
        program: String,
        /// What it is needed for.
        purpose: &'static str,
        /// The package that has it.
        package: &'static str,
    },
    /// It rejects a flag, the target or somebody's own C, or is no compiler that is known.
    #[error("`{command}` failed: {message}")]
    Refused {
        /// The command, as typed.
        command: String,
        /// The compiler's own message.
        message: String,
    },
    /// It failed in a way that no function is to blame for.
    #[error("`{program}` is broken: {cause}")]
    Broken {
        /// The program, as typed.
        program: String,
        /// What it did.
        cause: String,
    },
    /// The user asked to stop, or the time is up.
    #[error("interrupted")]
    Stopped,
}

impl From<CompilerError> for laneproof_pipeline::Error {
    fn from(error: CompilerError) -> Self {
        if let CompilerError::Stopped = error {
            Self::Stopped
        } else {
            Self::Breakdown(error.into())
        }
    }
}

impl CompilerError {
    pub(crate) fn refused(command: &[OsString], message: String) -> Self {
        let command = command.join(OsStr::new(" ")).to_string_lossy().into_owned();
        Self::Refused { command, message }
    }

    /// Says where to get the program, if the error is that it is missing.
    pub(crate) fn naming_package(self, purpose: &'static str, package: &'static str) -> Self {
        match self {
            Self::Run { program, cause } if cause.kind() == io::ErrorKind::NotFound => {
                Self::NotInstalled { program, purpose, package }
            }
            other => other,
        }
    }
}
