//! Why code could not be run at all.

use std::io;

use crate::Target;

/// A failure of the machinery. What a job itself does wrong is an [`Outcome`](crate::Outcome).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExecError {
    /// An emulator or a linker is not installed.
    #[error(
        "running {target} code needs {program} on PATH: install {package} (apt-get install {package})"
    )]
    NotInstalled {
        /// What should have run.
        target: &'static Target,
        /// The emulator or the linker.
        program: &'static str,
        /// Debian's package of it.
        package: &'static str,
    },
    /// The emulator lacks this target's vectors.
    #[error("{emulator} is too old for {target} code, which needs release {least} or later")]
    OldEmulator {
        /// What should have run.
        target: &'static Target,
        /// Its name and version.
        emulator: String,
        /// The first release that will do.
        least: u32,
    },
    /// The child did not come up.
    #[error("cannot run {target} code with `{command}`: {cause}")]
    Start {
        /// What it should have run.
        target: &'static Target,
        /// The runner, or the stub itself.
        command: String,
        /// The system's or the runner's own message.
        cause: String,
    },
    /// A job breaks a rule that [`Job`](crate::Job) states.
    #[error("job {index} cannot be run: {cause}")]
    BadJob {
        /// Its position among the jobs.
        index: usize,
        /// The rule.
        cause: &'static str,
    },
    /// An object file is of no [`Target`].
    #[error("the target is not one whose code can be run{0}")]
    UnknownTarget(&'static str),
    /// An object file is damaged or too large, or the linker refuses it.
    #[error("cannot load the object file: {0}")]
    BadObject(String),
    /// The linker's files could not be written, or it could not be started.
    #[error("cannot run the linker: {0}")]
    Linker(#[from] io::Error),
}

impl ExecError {
    /// Whether it only says that this machine lacks a program that will do.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::NotInstalled { .. } | Self::OldEmulator { .. })
    }
}
