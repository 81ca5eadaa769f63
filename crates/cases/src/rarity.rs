//! The constructs that name a finding by themselves.

use laneproof_ir::{Function, Lane, Node, Op, Type};

/// What few programs do, and so one corner of a compiler handles. The likelier cause comes first.
/// The variants' names are part of fingerprints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rarity {
    /// A bitcast between lanes of which neither width divides the other.
    UnevenConstant,
    UnevenBitcast,
    /// A vector in memory whose lanes straddle bytes.
    PackedLoad,
    PackedStore,
    /// Arithmetic on a vector of one lane of a width that no register has.
    OneOddLane,
    UndefIndex,
    UndefAmount,
    /// A lane that is not shifted, where an expansion is apt to shift by the whole width.
    ZeroAmount,
    PoisonAmount,
    /// A funnel shift whose amount cannot be reduced by masking.
    OddFunnel,
    /// A shuffle or an insert that keeps undef lanes, where poison would not do.
    UndefFiller,
    UndefComparison,
}

impl Rarity {
    fn of(function: &Function, node: &Node) -> Option<Self> {
        let (first, last) = (*node.operands.first()?, *node.operands.last()?);
        let has = |value, lane| {
            function.constant(value).is_some_and(|it| it.stored_lanes().contains(&lane))
        };
        let is_packed =
            |ty: Type| ty.is_vector() && ty.lane_bits() > 1 && !ty.lane_bits().is_multiple_of(8);
        let [from, to] = [function[first].ty, node.ty].map(Type::lane_bits);
        let is_uneven = !from.is_multiple_of(to) && !to.is_multiple_of(from);
        let is_one_odd_lane =
            node.ty.is_vector() && node.ty.lanes() == 1 && (to < 8 || !to.is_power_of_two());
        Some(match node.op {
            Op::Bitcast if is_uneven && function.constant(first).is_some() => Self::UnevenConstant,
            Op::Bitcast if is_uneven => Self::UnevenBitcast,
            Op::Load(_) if is_packed(node.ty) => Self::PackedLoad,
            Op::Store(_) if is_packed(function[first].ty) => Self::PackedStore,
            Op::Binary(_) | Op::Funnel(_) | Op::Unary(_) if is_one_odd_lane => Self::OneOddLane,
            Op::Target(_) if node.operands.iter().any(|&it| has(it, Lane::Undef)) => {
                Self::UndefIndex
            }
            Op::Funnel(_) if has(last, Lane::Undef) => Self::UndefAmount,
            Op::Funnel(_) if has(last, Lane::Bits(0)) => Self::ZeroAmount,
            Op::Funnel(_) if has(last, Lane::Poison) => Self::PoisonAmount,
            Op::Funnel(_) if !to.is_power_of_two() => Self::OddFunnel,
            Op::Shuffle(_) if has(first, Lane::Undef) || has(last, Lane::Undef) => {
                Self::UndefFiller
            }
            Op::Compare(_) if has(first, Lane::Undef) || has(last, Lane::Undef) => {
                Self::UndefComparison
            }
            Op::Insert if has(first, Lane::Undef) => Self::UndefFiller,
            _ => return None,
        })
    }
}

pub(crate) fn rarities(function: &Function) -> impl Iterator<Item = Rarity> {
    function.instructions().filter_map(|node| Rarity::of(function, node))
}
