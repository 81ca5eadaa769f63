//! Sets of operations, and the words that name them.

use laneproof_ir::{BinaryOp, CastOp, Direction, FloatOp, Op, UnaryOp};

/// Each integer intrinsic of one operand, in the form that never gives poison.
pub(crate) const UNARIES: [UnaryOp; 6] = [
    UnaryOp::Abs { minimum_is_poison: false },
    UnaryOp::ByteSwap,
    UnaryOp::BitReverse,
    UnaryOp::CountOnes,
    UnaryOp::LeadingZeros { zero_is_poison: false },
    UnaryOp::TrailingZeros { zero_is_poison: false },
];

/// A set of operations. Masks, predicates and other details do not tell operations apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ops(u128);

impl Ops {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u128::MAX);
    pub(crate) const SHUFFLE: Self = Self(1);
    pub(crate) const INSERT: Self = Self(1 << 1);
    pub(crate) const EXTRACT: Self = Self(1 << 2);
    pub(crate) const BITCAST: Self = Self(1 << 3);
    pub(crate) const FREEZE: Self = Self(1 << 4);
    pub(crate) const SELECT: Self = Self(1 << 5);
    pub(crate) const COMPARE: Self = Self(1 << 6);
    pub(crate) const REDUCE: Self = Self(1 << 7);
    pub(crate) const TARGET: Self = Self(1 << 8);
    pub(crate) const LOAD: Self = Self(1 << 9);
    pub(crate) const STORE: Self = Self(1 << 10);
    pub(crate) const CALL: Self = Self(1 << 11);
    pub(crate) const FUNNEL: Self = Self(0b11 << 12);
    const CAST: Self = Self(0b111 << 14);
    pub(crate) const FLOAT: Self = Self(u128::MAX << 64);

    /// The set that holds just `op`; empty for what is not an instruction of a function.
    #[inline]
    pub(crate) fn of(op: &Op) -> Self {
        let bit = |index: u32| Self(1 << index);
        match op {
            Op::Shuffle(_) => Self::SHUFFLE,
            Op::Insert => Self::INSERT,
            Op::Extract => Self::EXTRACT,
            Op::Bitcast => Self::BITCAST,
            Op::Freeze => Self::FREEZE,
            Op::Select => Self::SELECT,
            Op::Compare(_) => Self::COMPARE,
            Op::Reduce(_) => Self::REDUCE,
            Op::Target(_) => Self::TARGET,
            Op::Load(_) => Self::LOAD,
            Op::Store(_) => Self::STORE,
            Op::Call(_) => Self::CALL,
            Op::Funnel(direction) => bit(12 + *direction as u32),
            Op::Cast(op) => bit(14 + *op as u32),
            Op::Unary(UnaryOp::Abs { .. }) => bit(17),
            Op::Unary(UnaryOp::ByteSwap) => bit(18),
            Op::Unary(UnaryOp::BitReverse) => bit(19),
            Op::Unary(UnaryOp::CountOnes) => bit(20),
            Op::Unary(UnaryOp::LeadingZeros { .. }) => bit(21),
            Op::Unary(UnaryOp::TrailingZeros { .. }) => bit(22),
            Op::Binary(op) => bit(24 + *op as u32),
            Op::Float(op) => bit(64 + *op as u32),
            Op::Param(_) | Op::Const(_) | Op::Address { .. } | Op::Phi(_) => Self::NONE,
        }
    }

    /// The operations of either set.
    pub(crate) const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The operations that `other` lacks.
    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether the sets share an operation.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether `op` is in the set.
    #[inline]
    pub(crate) fn has(self, op: &Op) -> bool {
        self.meets(Self::of(op))
    }

    /// Every word with the operations that it names: LLVM's own words, then short forms and groups.
    pub(crate) fn words() -> Vec<(&'static str, Self)> {
        let floats = FloatOp::ALL.iter().copied();
        let comparisons = floats.clone().filter(|op| op.is_comparison());
        let fcmp = comparisons.fold(Self::NONE, |all, op| all.with(Self::of(&Op::Float(op))));
        let plain = [Op::Insert, Op::Extract, Op::Bitcast, Op::Freeze, Op::Select]
            .into_iter()
            .chain(Direction::ALL.iter().map(|&direction| Op::Funnel(direction)))
            .chain(CastOp::ALL.iter().map(|&op| Op::Cast(op)))
            .chain(BinaryOp::ALL.iter().map(|&op| Op::Binary(op)))
            .chain(UNARIES.map(Op::Unary))
            .chain(floats.filter(|&op| !op.is_comparison() && op != FloatOp::Trunc).map(Op::Float));
        let mut words = vec![("shufflevector", Self::SHUFFLE)];
        words.extend(plain.map(|op| (op.name(), Self::of(&op))));
        words.extend([
            ("ftrunc", Self::of(&Op::Float(FloatOp::Trunc))),
            ("icmp", Self::COMPARE),
            ("fcmp", fcmp),
            ("vector.reduce", Self::REDUCE),
            ("target", Self::TARGET),
            ("load", Self::LOAD),
            ("store", Self::STORE),
            ("call", Self::CALL),
            ("shuffle", Self::SHUFFLE),
            ("insert", Self::INSERT),
            ("extract", Self::EXTRACT),
            ("reduce", Self::REDUCE),
            ("funnel", Self::FUNNEL),
            ("cast", Self::CAST),
            ("float", Self::FLOAT),
            ("memory", Self::LOAD.with(Self::STORE)),
        ]);
        words
    }
}
