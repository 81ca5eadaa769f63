//! What a node computes: a row of the table, with its details.

use crate::{
    Attributes, Basic, BinaryOp, BlockId, CastOp, Constant, Direction, FloatOp, Intrinsic, Mask,
    Opcode, Predicate, Row, Takes, TargetIntrinsic, TargetName, Traits, is_target_intrinsic,
};

/// What a node computes. Each variant lists its operands in brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter. These are the first nodes of a function, in order.
    Param(Attributes),
    /// A constant. A scalable one that is no splat has two lanes: its first, and all the others.
    Const(Constant),
    /// `shufflevector` `[first, second]`
    Shuffle(Mask),
    /// `insertelement` `[vector, element, index]`
    Insert,
    /// `extractelement` `[vector, index]`
    Extract,
    /// `bitcast` `[value]`
    Bitcast,
    /// `freeze` `[value]`
    Freeze,
    /// `select` `[condition, if_true, if_false]`; the condition is a scalar or a vector.
    Select,
    /// `icmp` `[left, right]`
    Compare(Predicate),
    /// An integer cast `[value]`
    Cast(CastOp),
    /// An integer operation `[value]`
    Unary(UnaryOp),
    /// An integer operation `[left, right]`
    Binary(BinaryOp),
    /// `llvm.fshl` or `llvm.fshr` `[high, low, amount]`
    Funnel(Direction),
    /// `llvm.vector.reduce` `[vector]`, for an operation that [`BinaryOp::reduces`].
    Reduce(BinaryOp),
    /// A lane-wise floating-point operation, with the operands that LLVM gives it.
    Float(FloatOp),
    /// An instruction set's own shuffle, with the operands that its row lists.
    Target(&'static TargetIntrinsic),
    /// `load` `[pointer]`
    Load(Access),
    /// `store` `[value, pointer]`
    Store(Access),
    /// A call of the named function `[arguments...]`: see [`Self::call`].
    Call(Box<str>),
    /// The address `pointer + index * stride` `[pointer, index]`, with the index sign-extended. If
    /// one operand is a vector, a scalar other one serves every lane.
    Address {
        /// The bytes between two elements.
        stride: u32,
    },
    /// `phi` `[values...]`, one for each of these predecessors.
    Phi(Box<[BlockId]>),
    /// An operation beyond straight-line code, with the operands that its row lists.
    Intrinsic(Intrinsic),
    /// The `vp` form of an operation that has [`Traits::VP`]. A lane-wise one takes its operands and
    /// then `[mask, length]`. A reduction takes `[start, vector, mask, length]`.
    Predicated(Box<Op>),
    /// A call of a target's own intrinsic that is no [`Self::Target`] `[arguments...]`
    TargetCall(Box<TargetName>),
    /// A later member of an aggregate `[call]`. The call gives the first, and these follow it at once.
    Member,
}

impl From<Intrinsic> for Op {
    fn from(intrinsic: Intrinsic) -> Self {
        Self::Intrinsic(intrinsic)
    }
}

impl Op {
    /// A call of a function that the table lacks.
    pub fn call(name: impl Into<Box<str>>) -> Self {
        match name.into() {
            name if is_target_intrinsic(&name) => Self::TargetCall(TargetName::new(name).into()),
            name => Self::Call(name),
        }
    }

    /// The position of its row.
    #[inline]
    pub fn opcode(&self) -> Opcode {
        let basic = match self {
            Self::Cast(op) => return op.opcode(),
            Self::Binary(op) => return op.opcode(),
            Self::Funnel(op) => return op.opcode(),
            Self::Float(op) => return op.opcode(),
            Self::Intrinsic(op) => return op.opcode(),
            Self::Unary(op) => op.basic(),
            Self::Param(_) => Basic::Param,
            Self::Const(_) => Basic::Const,
            Self::Shuffle(_) => Basic::Shuffle,
            Self::Insert => Basic::Insert,
            Self::Extract => Basic::Extract,
            Self::Bitcast => Basic::Bitcast,
            Self::Freeze => Basic::Freeze,
            Self::Select => Basic::Select,
            Self::Compare(_) => Basic::Compare,
            Self::Reduce(_) => Basic::Reduce,
            Self::Target(_) => Basic::Target,
            Self::Load(_) => Basic::Load,
            Self::Store(_) => Basic::Store,
            Self::Call(_) | Self::TargetCall(_) => Basic::Call,
            Self::Address { .. } => Basic::Address,
            Self::Phi(_) => Basic::Phi,
            Self::Predicated(_) => Basic::Predicated,
            Self::Member => Basic::Member,
        };
        basic.opcode()
    }

    /// What it is.
    #[inline]
    pub fn row(&self) -> &'static Row {
        self.opcode().row()
    }

    /// Whether it has any of these traits.
    #[inline]
    pub fn is(&self, any: Traits) -> bool {
        self.row().is(any)
    }

    /// Whether this is [`Self::Member`].
    #[inline]
    pub fn is_member(&self) -> bool {
        matches!(self, Self::Member)
    }

    /// The [`Self::Intrinsic`] that this is, if it is one.
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        if let Self::Intrinsic(intrinsic) = self { Some(*intrinsic) } else { None }
    }

    /// The plain operation if this is a `vp` form, and else itself.
    #[inline]
    pub fn plain(&self) -> &Self {
        if let Self::Predicated(plain) = self { plain } else { self }
    }

    /// The function that a [`Self::Call`] or a [`Self::TargetCall`] calls.
    #[inline]
    pub fn callee(&self) -> Option<&str> {
        match self {
            Self::Call(name) => Some(name),
            Self::TargetCall(target) => Some(&target.name),
            _ => None,
        }
    }

    /// Whether it is a call, or one of the operations that have a call's form: each operand has a
    /// type of its own, and members may follow.
    #[inline]
    pub fn is_call_like(&self) -> bool {
        matches!(
            self,
            Self::Call(_) | Self::TargetCall(_) | Self::Intrinsic(_) | Self::Predicated(_)
        )
    }

    /// Whether the node is a line of the function's body, not a parameter or a constant.
    pub fn is_instruction(&self) -> bool {
        !matches!(self, Self::Param(_) | Self::Const(_))
    }
}

/// Where a load or store lies, relative to its pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// Bytes past the pointer.
    pub offset: u32,
    /// The promised alignment in bytes, a power of two.
    pub align: u32,
}

/// An integer intrinsic on one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UnaryOp {
    /// `bswap`
    ByteSwap,
    /// `bitreverse`
    BitReverse,
    /// `ctpop`
    CountOnes,
    /// `abs`
    Abs {
        /// The least signed value gives poison, not itself.
        minimum_is_poison: bool,
    },
    /// `ctlz`
    LeadingZeros {
        /// Zero gives poison, not the width.
        zero_is_poison: bool,
    },
    /// `cttz`
    TrailingZeros {
        /// Zero gives poison, not the width.
        zero_is_poison: bool,
    },
}

impl UnaryOp {
    /// Each, in the form that never gives poison.
    pub const ALL: [Self; 6] = [
        Self::Abs { minimum_is_poison: false },
        Self::ByteSwap,
        Self::BitReverse,
        Self::CountOnes,
        Self::LeadingZeros { zero_is_poison: false },
        Self::TrailingZeros { zero_is_poison: false },
    ];

    #[inline]
    const fn basic(self) -> Basic {
        match self {
            Self::ByteSwap => Basic::ByteSwap,
            Self::BitReverse => Basic::BitReverse,
            Self::CountOnes => Basic::CountOnes,
            Self::Abs { .. } => Basic::Abs,
            Self::LeadingZeros { .. } => Basic::LeadingZeros,
            Self::TrailingZeros { .. } => Basic::TrailingZeros,
        }
    }

    /// The intrinsic's name without `llvm.` and its type.
    pub const fn name(self) -> &'static str {
        self.basic().name()
    }

    /// The same operation with this [poison argument](Self::poison_argument), if it takes one.
    pub const fn with_poison(self, flag: bool) -> Self {
        match self {
            Self::Abs { .. } => Self::Abs { minimum_is_poison: flag },
            Self::LeadingZeros { .. } => Self::LeadingZeros { zero_is_poison: flag },
            Self::TrailingZeros { .. } => Self::TrailingZeros { zero_is_poison: flag },
            other => other,
        }
    }

    /// The trailing `i1` argument, for the intrinsics that have one.
    pub const fn poison_argument(self) -> Option<bool> {
        match self {
            Self::ByteSwap | Self::BitReverse | Self::CountOnes => None,
            Self::Abs { minimum_is_poison: flag }
            | Self::LeadingZeros { zero_is_poison: flag }
            | Self::TrailingZeros { zero_is_poison: flag } => Some(flag),
        }
    }
}

impl BinaryOp {
    /// Whether a bad divisor makes it undefined behaviour.
    #[inline]
    pub fn divides(self) -> bool {
        self.is(Traits::DIVIDES)
    }

    /// Whether `llvm.vector.reduce` exists for it.
    pub fn reduces(self) -> bool {
        self.is(Traits::REDUCIBLE)
    }
}

impl FloatOp {
    /// Whether it is an `fcmp`.
    #[inline]
    pub fn is_comparison(self) -> bool {
        self.row().takes == Takes::Compared
    }

    /// Whether it converts to another type.
    #[inline]
    pub fn is_cast(self) -> bool {
        self.row().takes == Takes::Converted
    }

    /// The number of operands.
    #[inline]
    pub fn arity(self) -> usize {
        self.row().arity().unwrap_or(1)
    }
}
