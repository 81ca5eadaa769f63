//! Basic blocks and the edges between them.

use std::ops::Range;

use crate::{BlockId, Value};

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    /// `ret`, of the function's results.
    Return,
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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    /// Its label, without `%`.
    pub label: String,
    /// The positions of its nodes. No other instruction comes before a `phi`.
    pub nodes: Range<usize>,
    /// How it ends.
    pub exit: Exit,
    /// Whether the loop that it closes is undefined if it runs for ever without an effect.
    pub must_progress: bool,
}

impl Exit {
    /// The value that decides where it goes.
    #[inline]
    pub fn condition(&self) -> Option<Value> {
        match *self {
            Self::Branch { condition, .. } | Self::Switch { selector: condition, .. } => {
                Some(condition)
            }
            _ => None,
        }
    }

    /// The value that decides where it goes, to be changed.
    pub fn condition_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::Branch { condition, .. } | Self::Switch { selector: condition, .. } => {
                Some(condition)
            }
            _ => None,
        }
    }

    /// The block at the end of each edge. Several edges may lead to one block.
    pub fn successors(&self) -> impl Iterator<Item = BlockId> {
        let (cases, others) = match self {
            Self::Jump(target) => (&[][..], [Some(*target), None]),
            Self::Branch { taken, otherwise, .. } => (&[][..], [Some(*taken), Some(*otherwise)]),
            Self::Switch { cases, otherwise, .. } => (&cases[..], [Some(*otherwise), None]),
            Self::Return | Self::Unreachable => (&[][..], [None, None]),
        };
        cases.iter().map(|&(_, target)| target).chain(others.into_iter().flatten())
    }
}

/// The label that the printer gives block `index`.
pub(crate) fn block_name(index: usize) -> String {
    format!("bb{index}")
}
