//! The positions of nodes and blocks in their function.

use smallvec::SmallVec;

/// The result of a node: its position in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

impl Value {
    /// The value of the node at `index`.
    #[inline]
    pub const fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// The position of its node.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A short list of values.
pub type Operands = SmallVec<[Value; 4]>;

/// The position of a block in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub usize);
