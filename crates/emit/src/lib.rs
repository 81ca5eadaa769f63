//! Writes functions of the IR in other languages, and the callers and `main`s that run them.
//!
//! The source refines the function, and is defined on every input on which that is: where the IR
//! gives poison, the source gives some value. So integers are unsigned, amounts and indices are kept
//! in range, memory may alias anything, and an address is formed only where it is used. No name of
//! the function's reaches the source.
//!
//! ```
//! use laneproof_emit::{Dialect, Form, languages};
//!
//! let function = "
//!     define <2 x i8> @double(<2 x i8> %x) {
//!       %r = add <2 x i8> %x, %x
//!       ret <2 x i8> %r
//!     }"
//! .parse()?;
//! let dialect = Dialect { form: Form::Loops, ..Dialect::new(&languages::C) };
//! let text = dialect.function(&function, "f")?;
//! assert!(text.contains("for (int i = 0; i < 2; i++) v1[i] = (u8)(v0[i] + v0[i]);"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod call;
mod demonstration;
mod dialect;
mod floats;
mod flow;
mod integers;
mod intrinsics;
pub mod ir;
pub mod languages;
mod main_function;
mod memory;
mod moves;
mod names;
mod operations;
mod signature;
mod syntax;
mod terms;

pub use self::call::Caller;
pub use self::dialect::Dialect;
pub use self::names::global_symbols;
pub use self::syntax::{Form, Linkage, Syntax, Unwritable};
