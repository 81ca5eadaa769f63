//! Runs machine code in a child process, natively or under qemu.
//!
//! An [`Executor`] runs [`Job`]s; whatever a job does, it costs only that job. An [`Image`] turns a
//! compiler's object file into code for jobs. A [`Process`] is any other program that must be
//! timed and must not outlive this one. All of it needs Linux.

mod arch;
mod error;
mod executor;
mod image;
mod job;
mod process;
mod protocol;
mod stub;
mod worker;

pub use arch::Arch;
pub use error::ExecError;
pub use executor::{Executor, Venue};
pub use image::{Image, Symbol};
pub use job::{Fault, Job, Outcome};
pub use process::{Exit, Process, Signal, cpu_time, memory_file};
