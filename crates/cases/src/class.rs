//! What a recipe can make.

use laneproof_ir::{Element, Type};

/// The classes of types: integers, floats and conditions, each as vector and as scalar.
pub(crate) struct Class;

impl Class {
    pub(crate) const COUNT: usize = 6;

    #[inline]
    pub(crate) fn of(ty: Type) -> usize {
        let kind = match ty.element() {
            Element::Int(1) => 4,
            Element::Int(_) => 0,
            _ => 2,
        };
        kind + usize::from(!ty.is_vector())
    }
}

pub(crate) const INT_VECTOR: u8 = 1;
pub(crate) const INT_SCALAR: u8 = 1 << 1;
pub(crate) const INT: u8 = INT_VECTOR | INT_SCALAR;
pub(crate) const FLOAT_VECTOR: u8 = 1 << 2;
pub(crate) const FLOAT_SCALAR: u8 = 1 << 3;
pub(crate) const FLOAT: u8 = FLOAT_VECTOR | FLOAT_SCALAR;
pub(crate) const BOOL_VECTOR: u8 = 1 << 4;
pub(crate) const BOOL_SCALAR: u8 = 1 << 5;
pub(crate) const BOOL: u8 = BOOL_VECTOR | BOOL_SCALAR;
pub(crate) const VECTOR: u8 = 0b01_01_01;
pub(crate) const SCALAR: u8 = VECTOR << 1;
pub(crate) const ANY: u8 = VECTOR | SCALAR;
/// It computes with floats, and does not just move them.
pub(crate) const COMPUTES: u8 = 1 << 6;
/// It is the plain way to get some operation, not an idiom.
pub(crate) const PLAIN: u8 = 1 << 7;
