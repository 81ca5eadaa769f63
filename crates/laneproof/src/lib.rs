//! Checks that your SIMD functions, shuffles, rewrites and machine code keep every lane's meaning.
//!
//! Give a [`Check`] a closure. It then runs under proptest, quickcheck or cargo fuzz, reduces what
//! fails, and prints a report that names the wrong lane.
//!
//! ```
//! use laneproof::{Check, Mask};
//!
//! fn shuffle(mask: &Mask, a: &[u32], b: &[u32]) -> Option<Vec<u32>> {
//!     let both = [a, b].concat();
//!     Some(mask.picks().iter().map(|pick| pick.index().map_or(0, |at| both[at])).collect())
//! }
//!
//! # #[cfg(feature = "proptest")]
//! Check::shuffle(shuffle).types("<4 x i32>, <8 x i32>").proptest(200);
//! ```

mod any;
mod check;
mod drivers;
mod lanes;
pub mod own;
mod verdict;

pub use any::{AnyFunction, AnyMask};
#[cfg(feature = "proptest")]
pub use any::{functions, masks};
pub use check::{Check, LaneBits};
pub use laneproof_exec::Arch;

pub use laneproof_harness::{Error, Finding, Registers};
pub use laneproof_mask::{Mask, Pick};
pub use lanes::OnLanes;
pub use verdict::{Summary, Verdict};

/// The functions that a rewrite or a compiler is given, and what their nodes are made of.
pub mod ir {
    pub use laneproof_ir::{
        BinaryOp, CastOp, Constant, Direction, Element, Flags, FloatOp, Function, Lane, Node, Op,
        Predicate, Type, UnaryOp, Value,
    };
}
