//! The operations, and how LLVM spells them.

use crate::predicated::Form;
use crate::{Attributes, BlockId, Constant, Intrinsic, Mask, TargetIntrinsic};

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
    /// A call of the named function `[arguments...]`, or an [`Intrinsic`]: see [`Self::intrinsic`].
    /// A call that returns an aggregate gives the first member, and each later one follows it at
    /// once as [`Self::member`].
    Call(Box<str>),
    /// The address `pointer + index * stride` `[pointer, index]`, with the index sign-extended. If
    /// one operand is a vector, a scalar other one serves every lane.
    Address {
        /// The bytes between two elements.
        stride: u32,
    },
    /// `phi` `[values...]`, one for each of these predecessors.
    Phi(Box<[BlockId]>),
}

impl Op {
    /// A later member of the aggregate that a call returns `[call]`.
    pub fn member() -> Self {
        Self::Call("".into())
    }

    /// Whether this is [`Self::member`].
    #[inline]
    pub fn is_member(&self) -> bool {
        matches!(self, Self::Call(name) if name.is_empty())
    }

    /// The row of the table that this is, if it is one.
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        match self {
            Self::Call(name) => Intrinsic::named(name.strip_prefix("llvm.")?),
            _ => None,
        }
    }

    /// The function that it calls, if that is no [`Intrinsic`] and no [`vp` form](Self::unpredicated).
    #[inline]
    pub fn callee(&self) -> Option<&str> {
        match self {
            Self::Call(name) if !name.is_empty() && self.intrinsic().is_none() => {
                Some(&**name).filter(|_| self.unpredicated().is_none())
            }
            _ => None,
        }
    }

    /// Whether result lane `i` depends only on lane `i` of the operands. A `select` may also have
    /// one condition for all lanes.
    pub fn is_lane_wise(&self) -> bool {
        matches!(
            self,
            Self::Freeze
                | Self::Select
                | Self::Compare(_)
                | Self::Cast(_)
                | Self::Unary(_)
                | Self::Binary(_)
                | Self::Funnel(_)
                | Self::Float(_)
        ) || self.intrinsic().is_some_and(Intrinsic::is_lane_wise)
    }

    /// Whether the node matters even when nothing uses its value.
    pub fn has_effect(&self) -> bool {
        match self {
            Self::Call(_) => {
                self.intrinsic().map_or(self.callee().is_some(), Intrinsic::has_effect)
            }
            _ => matches!(self, Self::Store(_)),
        }
    }

    /// Whether the node is a line of the function's body, not a parameter or a constant.
    pub fn is_instruction(&self) -> bool {
        !matches!(self, Self::Param(_) | Self::Const(_))
    }

    /// The instruction's keyword, or the intrinsic's name without `llvm.` and its types.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Param(_) => "parameter",
            Self::Const(_) => "constant",
            Self::Shuffle(_) => "shufflevector",
            Self::Insert => "insertelement",
            Self::Extract => "extractelement",
            Self::Bitcast => "bitcast",
            Self::Freeze => "freeze",
            Self::Select => "select",
            Self::Compare(_) => "icmp",
            Self::Cast(op) => op.name(),
            Self::Unary(op) => op.name(),
            Self::Binary(op) => op.name(),
            Self::Funnel(direction) => direction.name(),
            Self::Reduce(_) => "vector.reduce",
            Self::Float(op) => op.name(),
            Self::Target(intrinsic) => intrinsic.name.trim_start_matches("llvm."),
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::Call(_) => match Form::of(self) {
                Some(form) => form.words().0,
                None => self.intrinsic().map_or("call", Intrinsic::name),
            },
            Self::Address { .. } => "getelementptr",
            Self::Phi(_) => "phi",
        }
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

/// Defines an enum whose variants LLVM spells as words.
macro_rules! spelled {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// LLVM's word for it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The variant that LLVM spells so.
            pub fn named(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

spelled! {
    /// The direction of a funnel shift.
    Direction { Left = "fshl", Right = "fshr", }
}

spelled! {
    /// An integer comparison.
    Predicate {
        Eq = "eq", Ne = "ne",
        Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

spelled! {
    /// A change of integer width.
    CastOp { Trunc = "trunc", ZExt = "zext", SExt = "sext", }
}

spelled! {
    /// An integer operation on two lanes.
    BinaryOp {
        Add = "add", Sub = "sub", Mul = "mul",
        UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        And = "and", Or = "or", Xor = "xor",
        Shl = "shl", LShr = "lshr", AShr = "ashr",
        UMin = "umin", UMax = "umax", SMin = "smin", SMax = "smax",
        UAddSat = "uadd.sat", SAddSat = "sadd.sat", USubSat = "usub.sat", SSubSat = "ssub.sat",
    }
}

impl BinaryOp {
    /// Whether LLVM writes it as a call.
    pub fn is_intrinsic(self) -> bool {
        self >= Self::UMin
    }

    /// Whether a bad divisor makes it undefined behaviour.
    pub fn divides(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    /// Whether `llvm.vector.reduce` exists for it.
    pub fn reduces(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax)
    }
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
    /// The intrinsic's name without `llvm.` and its type.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ByteSwap => "bswap",
            Self::BitReverse => "bitreverse",
            Self::CountOnes => "ctpop",
            Self::Abs { .. } => "abs",
            Self::LeadingZeros { .. } => "ctlz",
            Self::TrailingZeros { .. } => "cttz",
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

spelled! {
    /// A floating-point operation on each lane: instructions, then comparisons, casts and
    /// intrinsics.
    FloatOp {
        Neg = "fneg", Add = "fadd", Sub = "fsub", Mul = "fmul", Div = "fdiv", Rem = "frem",
        False = "fcmp false", True = "fcmp true", Ord = "fcmp ord", Uno = "fcmp uno",
        Oeq = "fcmp oeq", One = "fcmp one", Ogt = "fcmp ogt", Oge = "fcmp oge",
        Olt = "fcmp olt", Ole = "fcmp ole", Ueq = "fcmp ueq", Une = "fcmp une",
        Ugt = "fcmp ugt", Uge = "fcmp uge", Ult = "fcmp ult", Ule = "fcmp ule",
        ToSigned = "fptosi", ToUnsigned = "fptoui", FromSigned = "sitofp", FromUnsigned = "uitofp",
        Extend = "fpext", Truncate = "fptrunc",
        Abs = "fabs", CopySign = "copysign", Sqrt = "sqrt", Fma = "fma", MulAdd = "fmuladd",
        Floor = "floor", Ceil = "ceil", Trunc = "trunc", Round = "round", RoundEven = "roundeven",
        Rint = "rint", NearbyInt = "nearbyint",
        MinNum = "minnum", MaxNum = "maxnum", Minimum = "minimum", Maximum = "maximum",
    }
}

impl FloatOp {
    /// Whether it is an `fcmp`.
    pub fn is_comparison(self) -> bool {
        (Self::False..=Self::Ule).contains(&self)
    }

    /// Whether it converts to another type.
    pub fn is_cast(self) -> bool {
        (Self::ToSigned..=Self::Truncate).contains(&self)
    }

    /// Whether LLVM writes it as a call.
    pub fn is_intrinsic(self) -> bool {
        self >= Self::Abs
    }

    /// The number of operands.
    pub fn arity(self) -> usize {
        use FloatOp::*;
        match self {
            Fma | MulAdd => 3,
            Add | Sub | Mul | Div | Rem | CopySign | MinNum | MaxNum | Minimum | Maximum => 2,
            _ if self.is_comparison() => 2,
            _ => 1,
        }
    }
}
