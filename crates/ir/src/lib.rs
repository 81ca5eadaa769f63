//! Vector functions in LLVM's text: types, reader and printer.
//!
//! A [`Function`] is a list of [`Node`]s in the order of execution. Parameters and constants are
//! nodes too, so every operand is a [`Value`].

mod attributes;
mod constant;
mod frame;
mod function;
mod op;
mod routine;
mod target;
mod types;

pub use attributes::{Attributes, CallAttributes, Extension, Flags, FloatClasses, Range};
pub use constant::{Constant, Lane};
pub use frame::{Frame, Observed, Slot};
pub use function::{Function, Node, Operands, Shape, Value};
pub use laneproof_mask::{Mask, Pick};
pub use op::{Access, BinaryOp, CastOp, Direction, FloatOp, Op, Predicate, UnaryOp};
pub use routine::{Block, BlockId, Exit, Routine};
pub use target::{TargetIntrinsic, TargetOp};
pub use types::{ByteOrder, Element, Type};
