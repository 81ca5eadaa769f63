//! Sets of operations, and the words that name them.

use laneproof_ir::{
    Basic, BinaryOp, CastOp, Direction, FloatOp, Intrinsic, Op, Opcode, Traits, UnaryOp,
};

/// The set of the rows that meet a condition, for constants, which can call no closure.
macro_rules! rows_where {
    ($all:expr, |$it:ident| $condition:expr) => {{
        let (mut set, mut rest) = (Ops::NONE, $all);
        while let [$it, later @ ..] = rest {
            if $condition {
                set = set.with(Ops::only($it.opcode()));
            }
            rest = later;
        }
        set
    }};
}

/// A set of operations. Masks, predicates and other details do not tell operations apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ops {
    /// A bit for each [`Opcode`].
    rows: [u128; 2],
    /// A phi is of use to either.
    branches: bool,
    loops: bool,
}

impl Ops {
    pub(crate) const NONE: Self = Self { rows: [0; 2], branches: false, loops: false };
    pub(crate) const ALL: Self = Self { rows: [u128::MAX; 2], branches: true, loops: true };
    pub(crate) const BRANCH: Self = Self { branches: true, ..Self::NONE };
    pub(crate) const LOOP: Self = Self { loops: true, ..Self::NONE };
    pub(crate) const SHUFFLE: Self = Self::basic(Basic::Shuffle);
    pub(crate) const INSERT: Self = Self::basic(Basic::Insert);
    pub(crate) const EXTRACT: Self = Self::basic(Basic::Extract);
    pub(crate) const BITCAST: Self = Self::basic(Basic::Bitcast);
    pub(crate) const FREEZE: Self = Self::basic(Basic::Freeze);
    pub(crate) const SELECT: Self = Self::basic(Basic::Select);
    pub(crate) const TARGET: Self = Self::basic(Basic::Target);
    pub(crate) const LOAD: Self = Self::basic(Basic::Load);
    pub(crate) const STORE: Self = Self::basic(Basic::Store);
    pub(crate) const CALL: Self = Self::basic(Basic::Call);
    pub(crate) const ADDRESS: Self = Self::basic(Basic::Address);
    pub(crate) const FUNNEL: Self =
        Self::only(Direction::Left.opcode()).with(Self::only(Direction::Right.opcode()));
    /// All that takes or makes an explicit vector length.
    pub(crate) const VP: Self =
        Self::having(Traits::LENGTH).with(Self::only(Intrinsic::VectorLength.opcode()));
    pub(crate) const FLOAT: Self = Self::having(Traits::FLOAT);
    pub(crate) const INTEGER: Self = Self::having(Traits::INT);
    /// Interleavings of more than two vectors, and their inverses.
    pub(crate) const WIDE_INTERLEAVES: Self = rows_where!(Intrinsic::ALL, |it| {
        matches!((it.interleaves(), it.deinterleaves()), (Some(3..), _) | (_, Some(3..)))
    });
    /// Fixed-point arithmetic, and what scales a float by a power of two.
    pub(crate) const SCALING: Self = Self::having(Traits::FIXED)
        .with(rows_where!(Intrinsic::ALL, |it| matches!(it, Intrinsic::Ldexp | Intrinsic::Frexp)));
    const NEWER: Self = rows_where!(Intrinsic::ALL, |_it| true).with(Self::VP);
    /// What straight-line code lacks.
    pub(crate) const GENERAL: Self =
        Self::NEWER.with(Self::ADDRESS).with(Self::BRANCH).with(Self::LOOP);

    #[inline]
    const fn only(opcode: Opcode) -> Self {
        let mut set = Self::NONE;
        set.rows[opcode.index() / 128] = 1 << (opcode.index() % 128);
        set
    }

    const fn basic(basic: Basic) -> Self {
        Self::only(basic.opcode())
    }

    fn all_of(opcodes: impl Iterator<Item = Opcode>) -> Self {
        opcodes.map(Self::only).fold(Self::NONE, Self::with)
    }

    const fn having(traits: Traits) -> Self {
        let (mut set, mut index) = (Self::NONE, 0);
        while let Some(opcode) = Opcode::at(index) {
            if opcode.row().is(traits) {
                set = set.with(Self::only(opcode));
            }
            index += 1;
        }
        set
    }

    /// The intrinsics that came after a release of LLVM.
    pub(crate) fn later_than(release: u32) -> Self {
        let all = (0..).map_while(Opcode::at).filter(|&it| Self::NEWER.meets(Self::only(it)));
        Self::all_of(all.filter(|it| it.row().since > release))
    }

    /// The set that holds just `op`; empty for what is not an instruction of a function.
    #[inline]
    pub(crate) fn of(op: &Op) -> Self {
        match op {
            Op::Param(_) | Op::Const(_) => Self::NONE,
            Op::Phi(_) => Self::BRANCH.with(Self::LOOP),
            Op::TargetCall(_) => Self::TARGET,
            Op::Member => Self::CALL,
            _ => Self::only(op.opcode()),
        }
    }

    /// The operations of either set.
    pub(crate) const fn with(self, other: Self) -> Self {
        Self {
            rows: [self.rows[0] | other.rows[0], self.rows[1] | other.rows[1]],
            branches: self.branches || other.branches,
            loops: self.loops || other.loops,
        }
    }

    /// The operations that `other` lacks.
    #[inline]
    pub(crate) const fn without(self, other: Self) -> Self {
        Self {
            rows: [self.rows[0] & !other.rows[0], self.rows[1] & !other.rows[1]],
            branches: self.branches && !other.branches,
            loops: self.loops && !other.loops,
        }
    }

    /// Whether the sets share an operation.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        other.without(self) != other
    }

    /// Whether `op` is in the set.
    #[inline]
    pub(crate) fn has(self, op: &Op) -> bool {
        self.meets(Self::of(op))
    }

    pub(crate) fn has_intrinsic(self, intrinsic: Intrinsic) -> bool {
        self.meets(Self::only(intrinsic.opcode()))
    }

    /// Every word with the operations that it names: LLVM's own words, then short forms and groups.
    pub(crate) fn words() -> Vec<(&'static str, Self)> {
        use Intrinsic::*;
        let floats = FloatOp::ALL.iter().copied();
        let comparisons = floats.clone().filter(|op| op.is_comparison());
        let is_made = |it: &&Intrinsic| {
            !matches!(it, PtrToInt | IntToPtr | LifetimeStart | LifetimeEnd | DeclareScope)
        };
        let named = [Op::Insert, Op::Extract, Op::Bitcast, Op::Freeze, Op::Select]
            .into_iter()
            .chain(Direction::ALL.iter().map(|&direction| Op::Funnel(direction)))
            .chain(CastOp::ALL.iter().map(|&op| Op::Cast(op)))
            .chain(BinaryOp::ALL.iter().map(|&op| Op::Binary(op)))
            .chain(UnaryOp::ALL.map(Op::Unary))
            .chain(floats.filter(|&op| !op.is_comparison() && op != FloatOp::Trunc).map(Op::Float))
            .chain(Intrinsic::ALL.iter().filter(is_made).map(|&it| it.into()));
        let mut words = vec![("shufflevector", Self::SHUFFLE)];
        words.extend(named.map(|op| (op.name(), Self::of(&op))));
        words.extend([
            ("ftrunc", Self::only(FloatOp::Trunc.opcode())),
            ("icmp", Self::basic(Basic::Compare)),
            ("fcmp", Self::all_of(comparisons.map(|it| it.opcode()))),
            ("vector.reduce", Self::basic(Basic::Reduce)),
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
            ("reduce", Self::basic(Basic::Reduce)),
            ("funnel", Self::FUNNEL),
            ("cast", Self::all_of(CastOp::ALL.iter().map(|it| it.opcode()))),
            ("float", Self::FLOAT),
            ("overflow", Self::having(Traits::OVERFLOW)),
            ("masked", Self::having(Traits::MASKED).without(Self::VP)),
            ("vp", Self::VP),
            ("memory", Self::LOAD.with(Self::STORE)),
        ]);
        words
    }
}
