//! Kernels in lock step.
//!
//! Blocks run in an order that puts each after its predecessors, once each, with all the lanes that
//! reach them. So lanes part at a branch and meet again as early as they can.

mod arithmetic;
mod cell;
mod compare;
mod float;
mod intrinsics;
mod launch;
mod machine;
mod memory;
mod nodes;
mod program;
mod report;

pub use compare::{Comparison, Difference, compare_kernels};
pub use launch::{Argument, Launch};
pub use report::{Fault, FaultKind, LaneOutput, Output, Run, run_kernel};
