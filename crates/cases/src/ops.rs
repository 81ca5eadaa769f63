//! Sets of operations, and the words that name them.

use laneproof_ir::{BinaryOp, CastOp, Direction, FloatOp, Intrinsic, Op, UnaryOp};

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
pub(crate) struct Ops {
    plain: u128,
    /// A bit for each [`Intrinsic`].
    intrinsics: u128,
}

impl Ops {
    pub(crate) const NONE: Self = Self::plain(0);
    pub(crate) const ALL: Self = Self { plain: u128::MAX, intrinsics: u128::MAX };
    pub(crate) const SHUFFLE: Self = Self::plain(1);
    pub(crate) const INSERT: Self = Self::plain(1 << 1);
    pub(crate) const EXTRACT: Self = Self::plain(1 << 2);
    pub(crate) const BITCAST: Self = Self::plain(1 << 3);
    pub(crate) const FREEZE: Self = Self::plain(1 << 4);
    pub(crate) const SELECT: Self = Self::plain(1 << 5);
    pub(crate) const COMPARE: Self = Self::plain(1 << 6);
    pub(crate) const REDUCE: Self = Self::plain(1 << 7);
    pub(crate) const TARGET: Self = Self::plain(1 << 8);
    pub(crate) const LOAD: Self = Self::plain(1 << 9);
    pub(crate) const STORE: Self = Self::plain(1 << 10);
    pub(crate) const CALL: Self = Self::plain(1 << 11);
    pub(crate) const FUNNEL: Self = Self::plain(0b11 << 12);
    const CAST: Self = Self::plain(0b111 << 14);
    pub(crate) const ADDRESS: Self = Self::plain(1 << 60);
    pub(crate) const BRANCH: Self = Self::plain(1 << 61);
    pub(crate) const LOOP: Self = Self::plain(1 << 62);
    /// The `vp` forms of plain operations.
    const PREDICATED: Self = Self::plain(1 << 63);
    /// All that takes or makes an explicit vector length.
    pub(crate) const VP: Self =
        Self::PREDICATED.with(Self::rows(Intrinsic::VpLoad, Intrinsic::VectorLength));
    pub(crate) const FLOAT: Self = Self::plain(u128::MAX << 64)
        .with(Self::rows(Intrinsic::FpToSiSat, Intrinsic::ReduceFMaximum));
    /// What only integers can do.
    pub(crate) const INTEGER: Self = Self::plain((1 << 60) - (1 << 12))
        .with(Self::COMPARE)
        .with(Self::REDUCE)
        .with(Self::rows(Intrinsic::SAddWithOverflow, Intrinsic::UShlSat));
    /// Interleavings of more than two vectors, and their inverses.
    pub(crate) const WIDE_INTERLEAVES: Self =
        Self::rows(Intrinsic::Interleave3, Intrinsic::Interleave8)
            .with(Self::rows(Intrinsic::Deinterleave3, Intrinsic::Deinterleave8));
    /// The intrinsics that number, move and count lanes.
    pub(crate) const LANE_STRUCTURE: Self = Self::rows(Intrinsic::StepVector, Intrinsic::Compress);
    /// What straight-line code lacks.
    pub(crate) const GENERAL: Self = Self { plain: 0b1111 << 60, intrinsics: u128::MAX };

    const fn plain(plain: u128) -> Self {
        Self { plain, intrinsics: 0 }
    }

    /// The intrinsics from `first` to `last`.
    const fn rows(first: Intrinsic, last: Intrinsic) -> Self {
        Self { plain: 0, intrinsics: (2 << last as u32) - (1 << first as u32) }
    }

    /// The intrinsics that came after a release of LLVM.
    pub(crate) fn later_than(release: u32) -> Self {
        let later = Intrinsic::ALL.iter().filter(|&&it| first_release(it) > release);
        let predicated =
            if release < first_release(Intrinsic::VpLoad) { Self::PREDICATED } else { Self::NONE };
        later.fold(predicated, |all, &it| all.with(Self::rows(it, it)))
    }

    /// The set that holds just `op`; empty for what is not an instruction of a function.
    #[inline]
    pub(crate) fn of(op: &Op) -> Self {
        let bit = |index: u32| Self::plain(1 << index);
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
            Op::Call(_) => match op.intrinsic() {
                Some(intrinsic) => Self::rows(intrinsic, intrinsic),
                None if op.unpredicated().is_some() => Self::PREDICATED,
                None if op.is_target_call() => Self::TARGET,
                None => Self::CALL,
            },
            Op::Address { .. } => Self::ADDRESS,
            Op::Phi(_) => Self::BRANCH.with(Self::LOOP),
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
            Op::Param(_) | Op::Const(_) => Self::NONE,
        }
    }

    /// The operations of either set.
    pub(crate) const fn with(self, other: Self) -> Self {
        Self { plain: self.plain | other.plain, intrinsics: self.intrinsics | other.intrinsics }
    }

    /// The operations that `other` lacks.
    pub(crate) const fn without(self, other: Self) -> Self {
        Self { plain: self.plain & !other.plain, intrinsics: self.intrinsics & !other.intrinsics }
    }

    /// Whether the sets share an operation.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.plain & other.plain != 0 || self.intrinsics & other.intrinsics != 0
    }

    /// Whether `op` is in the set.
    #[inline]
    pub(crate) fn has(self, op: &Op) -> bool {
        self.meets(Self::of(op))
    }

    pub(crate) fn has_intrinsic(self, intrinsic: Intrinsic) -> bool {
        self.meets(Self::rows(intrinsic, intrinsic))
    }

    /// Every word with the operations that it names: LLVM's own words, then short forms and groups.
    pub(crate) fn words() -> Vec<(&'static str, Self)> {
        use Intrinsic::*;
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
        let is_made =
            |it: &&Intrinsic| !matches!(it, PtrToInt | IntToPtr | LifetimeStart | LifetimeEnd);
        words.extend(
            Intrinsic::ALL.iter().filter(is_made).map(|&it| (it.name(), Self::rows(it, it))),
        );
        words.extend([
            ("ftrunc", Self::of(&Op::Float(FloatOp::Trunc))),
            ("icmp", Self::COMPARE),
            ("fcmp", fcmp),
            ("vector.reduce", Self::REDUCE),
            ("target", Self::TARGET),
            ("load", Self::LOAD),
            ("store", Self::STORE),
            ("call", Self::CALL),
            ("getelementptr", Self::ADDRESS),
            ("br", Self::BRANCH),
            ("loop", Self::LOOP),
            ("shuffle", Self::SHUFFLE),
            ("insert", Self::INSERT),
            ("extract", Self::EXTRACT),
            ("reduce", Self::REDUCE),
            ("funnel", Self::FUNNEL),
            ("cast", Self::CAST),
            ("float", Self::FLOAT),
            ("overflow", Self::rows(SAddWithOverflow, UMulWithOverflow)),
            ("masked", Self::rows(MaskedLoad, CompressStore)),
            ("vp", Self::VP),
            ("memory", Self::LOAD.with(Self::STORE)),
        ]);
        words
    }
}

/// The first release of LLVM, from 13 on, that has an intrinsic for scalars and vectors alike.
fn first_release(intrinsic: Intrinsic) -> u32 {
    use Intrinsic::*;
    match intrinsic {
        IsFpClass => 15,
        Interleave2 | Deinterleave2 | ReduceFMinimum | ReduceFMaximum => 17,
        LRint | LLRint | CttzElts => 18,
        SCmp | UCmp | Compress => 19,
        LRound | LLRound | MinimumNum | MaximumNum => 20,
        _ if (VpLoad..=VectorLength).contains(&intrinsic) => 19,
        _ if intrinsic.interleaves().or(intrinsic.deinterleaves()).is_some() => 21,
        _ => 13,
    }
}
