//! The languages that functions are written in, one file each.

mod c;
mod rust;

pub use self::c::{C, C_WITH_LONG_CONSTANTS};
pub use self::rust::RUST;
