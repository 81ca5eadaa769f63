//! Cross-lane shuffles on GPUs.
//!
//! [`Shuffle`] is the model, and [`Shuffle::run_on`] its lowerings to PTX and GCN. [`run_kernel`]
//! runs LLVM IR across a warp in lock step, and [`compare_kernels`] holds an optimised kernel against
//! its source.
//!
//! ```
//! use laneproof_ir::Module;
//! use laneproof_warp::{Launch, run_kernel};
//!
//! let module = Module::parse(
//!     "define noundef i32 @broadcast(i32 %x) convergent {
//!        %got = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 5, i32 31)
//!        ret i32 %got
//!      }",
//! )?;
//! let run = run_kernel(&module, &module.definitions()[0], &Launch::default())?;
//! assert!(run.faults.is_empty());
//! // By default, the first argument is 100 plus the lane.
//! assert!(run.outputs[0].lanes.iter().all(|lane| lane.bits == Some(105)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod generate;
mod instructions;
mod kernel;
mod lanes;
mod lowering;
mod model;
mod subject;

pub use check::check_model;
pub use generate::{generate_kernel, kernel_module};
pub use instructions::shfl_sync_source;
pub use kernel::{
    Argument, Comparison, Fault, FaultKind, LaneOutput, Launch, Output, Run, compare_kernels,
    run_kernel,
};
pub use lanes::{LaneSet, WarpSize};
pub use lowering::Platform;
pub use model::{Mode, Shuffle, Thread};
pub use subject::{run_on_warp, shuffle_case};

/// Why a shuffle or a kernel was not run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WarpError {
    /// No warp has this many lanes.
    #[error("a warp has 32 or 64 lanes, not {0}")]
    Size(usize),
    /// A shuffle's width does not divide the warp.
    #[error("the width of a shuffle is a power of two from 1 to {lanes}, not {width}")]
    Width {
        /// The width that was asked for.
        width: usize,
        /// The size of the warp.
        lanes: usize,
    },
    /// There is not one thread for each lane.
    #[error("a warp of {lanes} lanes cannot run {threads} threads")]
    Threads {
        /// The number that was given.
        threads: usize,
        /// The size of the warp.
        lanes: usize,
    },
    /// Undefined behaviour: these lanes execute a shuffle whose member mask leaves them out.
    #[error("a shuffle is executed from outside its member mask in {0}")]
    OutsideMembers(LaneSet),
    /// An [`Argument`] is malformed, or does not fit its parameter.
    #[error("{0}")]
    Argument(String),
    /// The construct or the limit that puts the code outside what can be run.
    #[error("{0}")]
    Unsupported(String),
}

fn unsupported<T>(reason: impl Into<String>) -> Result<T, WarpError> {
    Err(WarpError::Unsupported(reason.into()))
}
