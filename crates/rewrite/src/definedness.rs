//! How much undef and poison a value may hold, which decides where rules need a freeze.

use laneproof_ir::{Lane, Node, Op, Value};

/// The worst that a value can be. Each level includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Definedness {
    /// Neither undef nor poison.
    Defined,
    /// Lanes may be poison, but every use sees the same.
    MaybePoison,
    /// Bits may be undef, each on its own, as in an argument.
    UndefBits,
    /// Bits may be undef together: `sext i1 undef` is 0 or -1. A shuffle chooses afresh for each
    /// lane that it copies, so putting one in could add values that the source cannot have.
    TiedUndef,
}

impl Definedness {
    /// That of `node`, given that of its operands and the worst that memory holds.
    pub(crate) fn of(node: &Node, operand: impl Fn(Value) -> Self, memory: Self) -> Self {
        let worst = node.operands.iter().map(|&it| operand(it)).max().unwrap_or(Self::Defined);
        let has_firm_index =
            || node.operands.last().is_some_and(|&it| operand(it) < Self::UndefBits);
        match &node.op {
            Op::Param(attributes) if attributes.noundef => Self::Defined,
            Op::Param(_) => Self::UndefBits,
            Op::Const(constant) => {
                constant.stored_lanes().iter().map(Self::of_lane).fold(Self::Defined, Self::max)
            }
            Op::Freeze => Self::Defined,
            Op::Load(_) => memory,
            Op::Bitcast => worst,
            Op::Shuffle(_) => worst.max(Self::MaybePoison),
            Op::Insert | Op::Extract if has_firm_index() => worst.max(Self::MaybePoison),
            _ if worst >= Self::UndefBits => Self::TiedUndef,
            _ => Self::MaybePoison,
        }
    }

    fn of_lane(lane: &Lane) -> Self {
        match lane {
            Lane::Bits(_) => Self::Defined,
            Lane::Poison => Self::MaybePoison,
            Lane::Undef => Self::UndefBits,
        }
    }
}
