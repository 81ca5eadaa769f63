//! Global variables.

use crate::{Constant, Element};

/// A global variable, as an array. One that mixes types is an array of bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Global {
    /// The type of its elements, of 8, 16, 32 or 64 bits.
    pub element: Element,
    /// The number of its elements.
    pub length: usize,
    /// Its initial elements; `None` if another module defines it.
    pub content: Option<Constant>,
    /// Its stated alignment in bytes, or zero.
    pub align: u32,
    /// Whether it is never written.
    pub is_constant: bool,
    /// Whether its linkage is `internal` or `private`.
    pub is_internal: bool,
}

impl Global {
    /// An array that other modules can see and write.
    pub fn new(element: Element, length: usize, content: Option<Constant>) -> Self {
        Self { element, length, content, align: 0, is_constant: false, is_internal: false }
    }

    /// Its size.
    pub fn bytes(&self) -> usize {
        self.length * (self.element.bits() as usize / 8)
    }
}
