//! Runs machine code in a child process, natively or under an emulator.
//!
//! An [`Executor`] runs [`Job`]s for one [`Target`]; whatever a job does, it costs only that job. A
//! compiler's [`Object`]s are linked into an [`Image`], which is code for jobs. A [`Process`] is any
//! other program that must be timed and must not outlive this one. All of it needs Linux.

mod conditions;
mod confinement;
mod error;
mod executor;
mod fence;
mod helpers;
mod job;
mod link;
mod memory;
mod process;
mod protocol;
mod runner;
mod stub;
mod target;
mod trace;
mod window;
mod worker;

pub use conditions::{Access, Accesses, Conditions, Effects};
pub use error::ExecError;
pub use executor::Executor;
pub use fence::Fenced;
pub use helpers::{Number, Operation};
pub use job::{Code, Fault, Job, KeptVectors, Outcome};
pub use link::{Image, Object, Symbol, find_linker};
pub use memory::{Arena, Segment};
pub use process::{Exit, Process, Signal, cpu_time, memory_file};
pub use runner::Runner;
pub use target::{Abi, FlagSlips, Format, Misrounding, Passing, Scalable, SystemCall, Target};
pub use trace::{Frame, Mapping, Observer, Tracee, trace};
