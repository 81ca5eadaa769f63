//! Compilers as subjects, alone or against a baseline, and pairs of functions that one has left.

mod baseline;
mod batch;
mod blame;
mod build;
mod comparison;
mod compilers;
mod cures;
mod driver;
mod execution;
mod explain;
mod fast_math;
mod features;
mod forms;
mod history;
mod hosted;
mod intrinsics;
mod kernels;
mod meanings;
mod nonconformance;
mod pairs;
mod program;
mod regression_test;
mod shell;
mod spec;
mod step;
mod suspects;

pub(crate) use self::batch::own_failure;
pub use self::kernels::Kernels;
pub use self::pairs::Pairs;
pub(crate) use self::shell::shell_line;
pub use self::spec::Builds;
