//! Shuffle masks with poison lanes: predicates, algebra and families.

#![no_std]

extern crate alloc;

mod mask;

pub use mask::{Mask, MaskError, Pick};
