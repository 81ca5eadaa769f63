//! Shuffle masks with poison lanes: predicates, algebra and families.
//!
//! A [`Mask`] says, for each result lane, which lane of two operands it takes, as LLVM's
//! `shufflevector` does. The crate needs only `alloc`.
//!
//! ```
//! use laneproof_mask::Mask;
//!
//! let blend: Mask = "0,5,6,3".parse()?;
//! assert!(blend.is_select());
//! assert_eq!(blend.commuted().to_string(), "4,1,2,7");
//! assert_eq!(blend.apply(b"abcd", b"ABCD")?, [b'a', b'B', b'C', b'd'].map(Some));
//!
//! // Two shuffles become one.
//! let reversed_blend = Mask::reverse(4)?.compose(&blend, &blend)?;
//! assert_eq!(reversed_blend.to_string(), "3,6,5,0");
//!
//! // A shuffle of 32-bit lanes that 64-bit lanes can do too.
//! let pairs: Mask = "2,poison,4,5".parse()?;
//! assert_eq!(pairs.widened(2), Some(Mask::splice(2, 1)?));
//! # Ok::<(), laneproof_mask::MaskError>(())
//! ```

#![no_std]

extern crate alloc;

mod algebra;
mod facts;
mod families;
mod mask;
mod queries;
mod text;

pub use facts::{Fact, FactValue};
pub use mask::{Mask, MaskError, Pick};
pub use queries::{BitRotate, Subvector};
