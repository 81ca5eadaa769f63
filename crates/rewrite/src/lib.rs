//! Reference rewrites of shuffles and funnel shifts.
//!
//! A [`Pass`] is a list of named [`Rule`]s. Its result refines its input under the rules of LLVM 17
//! and later, which is what the fuzzers check.
//!
//! ```
//! use laneproof_ir::Function;
//! use laneproof_rewrite::Pass;
//!
//! let function: Function = "
//!     define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b) {
//!       %zip = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 0, i32 2>
//!       %swap = shufflevector <2 x i8> %zip, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
//!       ret <2 x i8> %swap
//!     }".parse().unwrap();
//!
//! let rewritten = Pass::Combine.run(&function);
//! assert_eq!(rewritten.function.instructions().count(), 1);
//! assert_eq!(rewritten.fired.to_string(), "shuffle-of-shuffles");
//! ```

mod builder;
mod combine;
mod commute;
mod definedness;
mod fold;
mod funnel;
mod pass;
mod patterns;
mod rule;
mod sweep;

pub use pass::Pass;
pub use rule::{Fired, Rewritten, Rule};
