//! A compiler pass that swaps the operands of every shuffle, under quickcheck.

use laneproof::Check;
use laneproof::ir::{Function, Op};

/// The code under test.
fn swap_operands(function: &Function) -> Option<Function> {
    let mut swapped = function.clone();
    for node in &mut swapped.nodes {
        if let Op::Shuffle(mask) = &mut node.op {
            *mask = mask.commuted();
            node.operands.swap(0, 1);
        }
    }
    Some(swapped)
}

fn main() {
    Check::rewrite(swap_operands).ops("shufflevector, bitcast, add").quickcheck(1000);
}

#[test]
fn passes() {
    main();
}
