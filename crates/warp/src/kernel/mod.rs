//! Kernels in lock step.
//!
//! Each lane is one of the oracle's threads, which gives every instruction its meaning. This module
//! adds what threads mean to each other: which of them run together, the intrinsics that cross
//! lanes, and races.

mod compare;
mod convergence;
mod faults;
mod input;
mod intrinsics;
mod launch;
mod program;
mod races;
mod report;
mod warp;

pub use compare::{Comparison, compare_kernels};
pub use faults::{Fault, FaultKind};
pub use launch::{Argument, Launch};
pub use report::{LaneOutput, Output, Run, run_kernel};

/// The low `width` bits, of at most 64.
const fn ones(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}
