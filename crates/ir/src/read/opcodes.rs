//! The words that start an instruction.

use crate::{BinaryOp, CastOp, FloatOp, Op};

/// Opcodes that LLVM has and the subset lacks.
pub(super) const OTHER_OPCODES: &[&str] = &[
    "fence",
    "cmpxchg",
    "atomicrmw",
    "ptrtoaddr",
    "va_arg",
    "landingpad",
    "catchpad",
    "cleanuppad",
    "uselistorder",
];

/// Those of them that end a block.
pub(super) const OTHER_TERMINATORS: &[&str] =
    &["invoke", "callbr", "indirectbr", "resume", "catchswitch", "catchret", "cleanupret"];

/// Opcodes of the subset that no enum spells.
const PLAIN_OPCODES: &[&str] = &[
    "shufflevector",
    "insertelement",
    "extractelement",
    "insertvalue",
    "extractvalue",
    "bitcast",
    "addrspacecast",
    "freeze",
    "select",
    "icmp",
    "fcmp",
    "alloca",
    "ptrtoint",
    "inttoptr",
    "load",
    "store",
    "getelementptr",
    "phi",
    "call",
    "tail",
    "musttail",
    "notail",
    "ret",
    "br",
    "switch",
    "unreachable",
];

pub(super) fn is_opcode(word: &str) -> bool {
    !word.is_empty()
        && (PLAIN_OPCODES.contains(&word)
            || OTHER_OPCODES.contains(&word)
            || OTHER_TERMINATORS.contains(&word)
            || simple_op(word).is_some())
}

/// The operation of a keyword that takes flags and then operands of one type.
pub(super) fn simple_op(word: &str) -> Option<Op> {
    (CastOp::named(word).map(Op::Cast))
        .or_else(|| BinaryOp::named(word).filter(|op| !op.row().is_intrinsic()).map(Op::Binary))
        .or_else(|| FloatOp::named(word).filter(|op| !op.row().is_intrinsic()).map(Op::Float))
}
