//! The general registers, and the instructions whose result must be in an operand's register.

use crate::back::code::Base;
use crate::effect::Effect;

pub(super) const RESULT_POINTER: u8 = 8;
pub(super) const FRAME_POINTER: u8 = 9;
pub(super) const SP: u8 = 31;

pub(super) fn overwrites(effect: Effect) -> bool {
    use Effect::*;
    matches!(effect, Insert(_) | InsertScalar(_) | ClearByte(_) | ShiftInsert(..))
        || matches!(effect, TableOr(_) | Select | KeepWhereSet)
}

/// The register that an address starts from, or `None` for a constant.
pub(super) fn base_register(base: Base) -> Option<u8> {
    match base {
        Base::Constants => None,
        Base::Stack => Some(SP),
        Base::Frame => Some(FRAME_POINTER),
        Base::Result => Some(RESULT_POINTER),
    }
}
