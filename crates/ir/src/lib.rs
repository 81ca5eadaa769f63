//! Vector functions in LLVM's text: types, reader and printer.
//!
//! A [`Function`] is a list of [`Node`]s, which [`Block`]s divide if it branches. Parameters and
//! constants are nodes too, so every operand is a [`Value`].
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

mod aliasing;
mod attributes;
mod block;
mod constant;
mod constraint;
mod definition;
mod dominance;
mod error;
mod float;
mod flow;
mod frame;
mod function;
mod global;
mod intrinsic;
mod keywords;
mod layout;
mod module;
mod names;
mod op;
mod print;
mod read;
mod renumber;
mod scalable;
mod shape;
mod straight;
mod symbols;
mod table;
mod target;
mod target_call;
mod target_name;
mod types;
mod value;
mod verify;

pub use aliasing::{Aliasing, Scope, TypeTag};
pub use attributes::{
    AtomicOrdering, Attributes, CallAttributes, Captures, Extension, Flags, FloatClasses,
    FunctionAttributes, FunctionFlags, Initialized, Intervals, MemoryEffects, PointerFlags, Range,
};
pub use block::{Block, Exit};
pub use constant::{Constant, Lane};
pub use constraint::{Constraint, ExceptionBehaviour, Exceptions, RoundingMode};
pub use definition::Definition;
pub use error::{ParseError, Unsupported};
pub use frame::{Frame, Observed, Slot};
pub use function::{Callee, Function, Node, Symbols};
pub use global::Global;
pub use keywords::{Bearer, Keyword, Position, Treatment, Unmodelled};
pub use value::{BlockId, Operands, Value};

pub use laneproof_mask::{Mask, Pick};
pub use layout::{DataLayout, PointerWidth};
pub use module::Module;
pub use op::{Access, Op, UnaryOp};
pub use print::{Pointers, Printer, param_name};
pub use shape::Shape;
pub use table::{
    Basic, BinaryOp, CastOp, Direction, FloatOp, Intrinsic, Opcode, Predicate, Row, Takes, Traits,
};

pub use symbols::Reachable;
pub use target::{TargetIntrinsic, TargetOp};
pub use target_call::TargetCall;
pub use target_name::{TargetName, is_target_intrinsic};
pub use types::{ByteOrder, Element, Type};
pub use verify::Invalid;
