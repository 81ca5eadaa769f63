//! Exact IEEE 754 arithmetic in integers, for `half`, `bfloat`, `float` and `double`.
//!
//! Each operation works out its result as an integer times a power of two, and rounds that once,
//! with subnormals: to nearest even, or in any mode through its [`Unrounded`] form. Nothing depends
//! on the host's floats or their modes.
//!
//! A result has the format of the first operand, and a NaN result is always [`Float::nan`]: which
//! other NaNs are allowed is the caller's to say. Only negation keeps a NaN's payload.
//!
//! ```
//! use laneproof_float::{Float, Format};
//!
//! let half = |n| Float::from_integer(Format::HALF, false, n);
//! assert_eq!((half(1) / half(3)).bits(), 0x3555);
//! // 2049 lies halfway between two halves, so it goes to the even one.
//! assert_eq!((half(2048) + half(1)).bits(), half(2048).bits());
//! ```

#![no_std]

mod arithmetic;
mod conversions;
mod exact;
mod float;
mod format;
mod rounding;
mod unrounded;

pub use float::{Class, Float};
pub use format::Format;
pub use rounding::Rounding;
pub use unrounded::{Loss, Unrounded};
