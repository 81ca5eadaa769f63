//! Edits that remove blocks and callees.

use std::collections::BTreeSet;

use laneproof_ir::{BlockId, Callee, Exit, Function};

use crate::Aim;
use crate::edit::{Edits, edited, inline, merged, redirect};

pub(super) fn edits<'a>(function: &'a Function, _: &'a Aim) -> Edits<'a> {
    let blocks = || (0..function.blocks.len()).map(BlockId);
    let successors =
        |block: BlockId| BTreeSet::from_iter(function.blocks[block.0].exit.successors());
    let with_exit = |block: BlockId, exit| edited(function, |it| it.blocks[block.0].exit = exit);

    // Folding the exit of a latch leaves the body of its loop.
    let folded = blocks().flat_map(move |block| {
        let branches = function.blocks[block.0].exit.condition().is_some();
        let targets = successors(block).into_iter().filter(move |_| branches);
        targets.map(move |target| with_exit(block, Exit::Jump(target)))
    });
    let fewer_cases = blocks().flat_map(move |block| {
        without_a_case(&function.blocks[block.0].exit).map(move |exit| with_exit(block, exit))
    });
    // Skipping a header on the way back leaves the body of a loop that tests first.
    let bypassed = blocks().zip(function.predecessors()).skip(1).flat_map(move |(block, from)| {
        let back: Vec<_> = from.iter().copied().filter(|&it| it >= block).collect();
        let edges = if back.is_empty() { from } else { back };
        successors(block).into_iter().filter(move |&to| to != block).map(move |to| {
            edited(function, |it| edges.iter().for_each(|&from| redirect(it, from, block, to)))
        })
    });
    let inlined = function.values().filter_map(|(call, node)| {
        let Callee::Defined(callee) = function.callee(node.op.callee()?)? else { return None };
        Some(edited(function, |it| inline(it, call, callee)))
    });
    let changed = folded.chain(fewer_cases).chain(bypassed).chain(inlined);
    let changed = changed.flat_map(|it| [merged(&it, |_| true), it]);
    let joined = blocks().map(|block| merged(function, |it| block.0 == 0 || it == block));
    Box::new(changed.chain(joined))
}

fn without_a_case(exit: &Exit) -> impl Iterator<Item = Exit> {
    (0..).map_while(move |index| {
        let mut exit = exit.clone();
        match &mut exit {
            Exit::Switch { cases, .. } if index < cases.len() => _ = cases.remove(index),
            _ => return None,
        }
        Some(exit)
    })
}
