//! The blocks of a function as a whole.

use crate::block::block_name;
use crate::{Block, BlockId, Exit, Function, Value};

impl Function {
    /// Makes a block of the nodes that are in none yet. The last block ends with an empty
    /// [`Exit::Return`].
    pub fn end_block(&mut self, exit: Exit) -> BlockId {
        let (index, start) = (self.blocks.len(), self.blocks.last().map_or(0, |it| it.nodes.end));
        self.blocks.push(Block {
            label: block_name(index),
            nodes: start..self.nodes.len(),
            exit,
            must_progress: false,
        });
        BlockId(index)
    }

    /// The block that `value` lies in.
    pub fn block_of(&self, value: Value) -> BlockId {
        BlockId(self.blocks.partition_point(|block| block.nodes.end <= value.index()))
    }

    /// For each block, the block at the start of each edge that leads to it, in ascending order.
    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            block.exit.successors().for_each(|next| predecessors[next.0].push(BlockId(index)));
        }
        predecessors
    }

    /// Whether an edge leads back to its own block or an earlier one, as one of each loop does.
    pub fn has_loop(&self) -> bool {
        let mut blocks = self.blocks.iter().enumerate();
        blocks.any(|(index, block)| block.exit.successors().any(|next| next.0 <= index))
    }
}
