//! The general registers, and the operand that may be in memory instead of a register.

use crate::back::code::Base;
use crate::effect::Effect;

pub(super) const RAX: u8 = 0;
pub(super) const RCX: u8 = 1;
pub(super) const RDX: u8 = 2;
pub(super) const RSP: u8 = 4;
pub(super) const RSI: u8 = 6;
pub(super) const RDI: u8 = 7;
pub(super) const R11: u8 = 11;

/// The register that an address starts from, or `None` for a constant.
pub(super) fn base_register(base: Base) -> Option<u8> {
    match base {
        Base::Constants => None,
        Base::Stack => Some(RSP),
        Base::Frame => Some(R11),
        Base::Result => Some(RDI),
    }
}

/// The operand in the r/m field, where its memory form means the same and needs no alignment.
pub(super) fn memory_operand(effect: Effect) -> Option<usize> {
    use Effect::*;
    match effect {
        InsertAndClear | InsertScalar(_) => None,
        PickFour { .. } | BroadcastFirst(_) | Extend { .. } => Some(0),
        _ => (effect.arity() >= 2).then_some(1),
    }
}
