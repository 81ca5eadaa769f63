//! From selected instructions to code that can be printed and run.

pub(crate) mod allocate;
pub(crate) mod code;
pub(crate) mod intrinsics;
pub(crate) mod schedule;
pub(crate) mod signature;
pub(crate) mod simulator;
