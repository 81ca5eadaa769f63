//! Functions that branch forward and call each other.

use std::ops::Range;

use crate::{Function, Operands, Value};

/// The position of a block in its routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub usize);

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    /// `ret`, with nothing, one value, or the members of an aggregate.
    Return(Operands),
    /// `br label`
    Jump(BlockId),
    /// `br i1`
    Branch {
        /// An `i1`.
        condition: Value,
        /// Where true goes.
        taken: BlockId,
        /// Where false goes.
        otherwise: BlockId,
    },
    /// `switch`
    Switch {
        /// An integer.
        selector: Value,
        /// Where each listed value goes.
        cases: Vec<(u128, BlockId)>,
        /// Where the others go.
        otherwise: BlockId,
    },
    /// `unreachable`
    Unreachable,
}

/// A run of nodes and its exit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its label, without `%`.
    pub label: String,
    /// The positions of its nodes. Constants lie in the block that uses them, so those of a `phi`
    /// come just before it.
    pub nodes: Range<usize>,
    /// How it ends.
    pub exit: Exit,
}

/// A function without loops.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Routine {
    /// The name, attributes and nodes of all blocks. What is returned is in each block's exit.
    pub body: Function,
    /// The blocks that can be reached, the entry first and each after all its predecessors.
    pub blocks: Vec<Block>,
}
