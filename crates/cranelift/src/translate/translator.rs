//! A translation under way.

use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir as clif;
use laneproof_exec::Target;
use laneproof_ir::{Frame, Function};

use super::held::Held;

pub(super) struct Translator<'a> {
    pub(super) cursor: FuncCursor<'a>,
    pub(super) function: &'a Function,
    pub(super) arch: &'static Target,
    pub(super) frame: &'a Frame,
    /// The address of the frame.
    pub(super) base: clif::Value,
    /// One for each node so far.
    pub(super) held: Vec<Held>,
}
