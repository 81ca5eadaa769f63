//! The languages that functions are written in, one file each.

mod c;
mod rust;

pub use self::c::C;
pub use self::rust::RUST;
