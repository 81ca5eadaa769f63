//! Checks that a value is defined on every path to each of its uses.

use crate::{Block, Exit, Function, Op, Value};

/// The labels of a block that defines a value, and of one that can use it without passing there.
pub(super) fn stray_use<'a>(body: &Function, blocks: &'a [Block]) -> Option<[&'a str; 2]> {
    let tree = Tree::of(blocks);
    let home = |value: &Value| blocks.partition_point(|block| block.nodes.end <= value.index());
    blocks.iter().enumerate().find_map(|(user, block)| {
        // What a phi takes is used at the end of another block.
        let nodes =
            body.nodes[block.nodes.clone()].iter().filter(|it| !matches!(it.op, Op::Phi(_)));
        let used = nodes.flat_map(|node| &node.operands).chain(exit_operands(&block.exit));
        let stray = used.map(home).find(|&home| !tree.dominates(home, user))?;
        Some([&*blocks[stray].label, &*block.label])
    })
}

fn exit_operands(exit: &Exit) -> &[Value] {
    match exit {
        Exit::Return(values) => values,
        Exit::Branch { condition: value, .. } | Exit::Switch { selector: value, .. } => {
            std::slice::from_ref(value)
        }
        Exit::Jump(_) | Exit::Unreachable => &[],
    }
}

fn successors(exit: &Exit) -> Vec<usize> {
    match exit {
        Exit::Jump(target) => vec![target.0],
        Exit::Branch { taken, otherwise, .. } => vec![taken.0, otherwise.0],
        Exit::Switch { cases, otherwise, .. } => {
            cases.iter().map(|(_, target)| target.0).chain([otherwise.0]).collect()
        }
        Exit::Return(_) | Exit::Unreachable => Vec::new(),
    }
}

/// The dominator tree, as each block's place in a preorder walk and the size of its subtree.
struct Tree {
    places: Vec<usize>,
    sizes: Vec<usize>,
}

impl Tree {
    /// Each block comes after its predecessors.
    fn of(blocks: &[Block]) -> Self {
        let count = blocks.len();
        let (mut predecessors, mut parents) = (vec![Vec::new(); count], vec![0; count]);
        for (index, block) in blocks.iter().enumerate() {
            let meet = |mut a: usize, mut b: usize| {
                while a != b {
                    (a, b) = (a.min(b), parents[a.max(b)]);
                }
                a
            };
            // From the last, so that the walk up a chain of early exits is made once.
            parents[index] = predecessors[index].iter().copied().rev().reduce(meet).unwrap_or(0);
            successors(&block.exit).into_iter().for_each(|next| predecessors[next].push(index));
        }
        let mut sizes = vec![1; count];
        (1..count).rev().for_each(|index| sizes[parents[index]] += sizes[index]);
        let (mut places, mut free) = (vec![0; count], vec![1; count]);
        for index in 1..count {
            places[index] = free[parents[index]];
            free[parents[index]] += sizes[index];
            free[index] = places[index] + 1;
        }
        Self { places, sizes }
    }

    fn dominates(&self, above: usize, below: usize) -> bool {
        (self.places[above]..self.places[above] + self.sizes[above]).contains(&self.places[below])
    }
}
