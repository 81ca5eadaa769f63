//! Why code could not be run at all.

use crate::Arch;

/// A failure of the machinery. What a job itself does wrong is an [`Outcome`](crate::Outcome).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExecError {
    /// The host is of another architecture, and qemu is not installed.
    #[error(
        "running {0} code needs qemu-{0} on PATH: install qemu-user (apt-get install qemu-user)"
    )]
    NoEmulator(Arch),
    /// The child did not come up.
    #[error("cannot run {arch} code with `{command}`: {cause}")]
    Start {
        /// What it should have run.
        arch: Arch,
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
    /// An object file is damaged, too large, or not a relocatable ELF file of an [`Arch`].
    #[error("cannot load the object file: {0}")]
    BadObject(String),
}
