//! The instruction sets' own shuffles, when their indices are constant.

use laneproof_ir::{Lane, Mask, Node, Op, TargetOp, Value};

use crate::Rule;
use crate::builder::Builder;

pub(crate) const RULES: &[Rule] = &[Rule::simplify("lookup-to-shuffle", lookup_to_shuffle)];

/// `pshufb(a, C) = shuffle(a, 0, m)`, and likewise `vpermd`, `vpermi2d`, `vpermilps` and `tbl1`
fn lookup_to_shuffle(b: &mut Builder, node: &Node) -> Option<Value> {
    let Op::Target(intrinsic) = node.op else { return None };
    let (first, indices, second) = match (intrinsic.op, &node.operands[..]) {
        (TargetOp::PermuteTwo, &[first, indices, second]) => (first, indices, Some(second)),
        (
            TargetOp::ShuffleBytes | TargetOp::Permute | TargetOp::PermuteInBlock | TargetOp::Table,
            &[table, indices],
        ) => (table, indices, None),
        _ => return None,
    };
    let indices =
        b.constant(indices).filter(|_| node.operands.iter().all(|&it| b.may_split(it)))?;
    let ty = b[first].ty;
    let (n, block) = (ty.lanes(), 128 / ty.lane_bits() as usize);
    // A missing second table is all zeros, so index `n` gives a zero.
    let source_of = |lane: usize, index: usize| match intrinsic.op {
        TargetOp::ShuffleBytes if index & 0x80 != 0 => n,
        TargetOp::PermuteInBlock if block == 2 => lane - lane % block + (index >> 1) % block,
        TargetOp::ShuffleBytes | TargetOp::PermuteInBlock => lane - lane % block + index % block,
        TargetOp::Permute => index % n,
        TargetOp::PermuteTwo => index % (2 * n),
        _ => index.min(n),
    };
    let mask = Mask::from_fn(n, node.ty.lanes(), |lane| match indices.lane(lane) {
        Lane::Poison => None,
        // An undef index gives some element, never poison.
        Lane::Undef => Some(source_of(lane, 0)),
        Lane::Bits(index) => Some(source_of(lane, index as usize)),
    });
    let second = second.unwrap_or_else(|| b.add_splat(ty, 0));
    Some(b.add_shuffle(first, Some(second), mask.ok()?))
}
