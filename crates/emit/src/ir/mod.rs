//! Callers and `main`s in LLVM's own text, for the code of llc.

mod body;
mod caller;
mod main_function;
mod prototype;

pub use self::body::Body;
pub use self::caller::Caller;
pub use self::main_function::main;
pub use self::prototype::{Passed, Prototype, keyword, leaves, spell, stored};
