//! Vector functions in LLVM's text: types, reader and printer.
//!
//! A [`Function`] is a list of [`Node`]s in the order of execution. Parameters and constants are
//! nodes too, so every operand is a [`Value`].
//!
//! ```
//! let function: laneproof_ir::Function = "
//!     define <2 x i8> @swap(<2 x i8> %x) {
//!       %r = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
//!       ret <2 x i8> %r
//!     }"
//! .parse()?;
//! assert_eq!(function.instructions().count(), 1);
//! assert_eq!(function.to_string().parse(), Ok(function));
//! # Ok::<(), laneproof_ir::ParseError>(())
//! ```

mod attributes;
mod constant;
mod float;
mod frame;
mod function;
mod module;
mod op;
mod print;
mod read;
mod routine;
mod target;
mod types;
mod validate;

pub use attributes::{Attributes, CallAttributes, Extension, Flags, FloatClasses, Range};
pub use constant::{Constant, Lane};
pub use frame::{Frame, Observed, Slot};
pub use function::{Function, Node, Operands, Shape, Value};
pub use laneproof_mask::{Mask, Pick};
pub use module::{Definition, Module};
pub use op::{Access, BinaryOp, CastOp, Direction, FloatOp, Op, Predicate, UnaryOp};
pub use print::{Pointers, Printer, param_name};
pub use read::{ParseError, Unsupported};
pub use routine::{Block, BlockId, Exit, Routine};
pub use target::{TargetIntrinsic, TargetOp};
pub use types::{ByteOrder, Element, Type};
pub use validate::Invalid;
