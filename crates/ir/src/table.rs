//! The one table of operations: how LLVM spells each, what it takes, and what kind it is.
//!
//! A row reads `Variant = "name" [types] Takes {TRAITS} flags(..) since N "operands";`. Only what
//! LLVM writes as a call has the list of types that follow its name: `R` for the result's, `M` for
//! its second member's, and a number for an operand's. Each section is an enum, whose order says
//! nothing about its rows.

use crate::attributes::Flags;

bitflags::bitflags! {
    /// What kind of operation a [`Row`] is.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// Result lane `i` depends only on lane `i` of the operands, and on constants.
        const LANES = 1;
        /// It is arithmetic that only integers have.
        const INT = 1 << 1;
        /// It takes or makes floats by arithmetic.
        const FLOAT = 1 << 2;
        /// It matters even when nothing uses its value.
        const EFFECT = 1 << 3;
        /// It has a `vp` form that takes its operands, and then a mask and a length.
        const VP = 1 << 4;
        /// `llvm.vector.reduce` exists for it.
        const REDUCIBLE = 1 << 5;
        /// It combines all lanes of a vector into one.
        const REDUCES = 1 << 6;
        /// A bad divisor makes it undefined behaviour.
        const DIVIDES = 1 << 7;
        /// Its second operand is an amount, which gives poison from the width on.
        const SHIFTS = 1 << 8;
        /// It gives a wrapped result, and then whether that overflowed.
        const OVERFLOW = 1 << 9;
        /// It reads the top bit as a sign.
        const SIGNED = 1 << 10;
        /// It rounds a float to an integral one.
        const ROUNDS = 1 << 11;
        /// It gives the lesser or the greater of two floats.
        const BOUNDS = 1 << 12;
        /// It numbers, moves or counts the lanes of whole vectors.
        const ARRANGES = 1 << 13;
        /// It accesses memory in the lanes that a mask has on.
        const MASKED = 1 << 14;
        /// It has a pointer for each lane.
        const SPREAD = 1 << 15;
        /// Its last operand is an explicit vector length.
        const LENGTH = 1 << 16;
        /// Up to release 21 its alignment is an operand, after the pointer.
        const ALIGN_OPERAND = 1 << 17;
        /// Its oldest name, which every later release still reads, has `experimental.`.
        const EXPERIMENTAL = 1 << 18;
        /// It takes two fixed-point numbers, and then the constant i32 of their fraction bits.
        const FIXED = 1 << 19;
        /// It clamps a fixed-point result that does not fit.
        const SATURATES = 1 << 20;
    }
}

/// How the types of an operation's operands follow from that of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// This many of the result's type.
    Same(usize),
    /// Two of one type, for a lane of the result each.
    Compared,
    /// One with as many lanes of another element.
    Converted,
    /// This many vectors, which it interleaves.
    Parts(usize),
    /// One vector, which it deals out to this many results.
    Dealt(usize),
    /// By a rule of its own.
    Own,
}

/// A type that is spelled after an intrinsic's name.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Overload {
    Result,
    /// That of the result's second member.
    Member,
    Operand(usize),
}

/// What one operation is. Masks, predicates and other details do not tell rows apart.
#[derive(Debug)]
pub struct Row {
    /// Its keyword, or its name in the latest release without `llvm.`, `experimental.` and types.
    pub name: &'static str,
    /// The types of its operands.
    pub takes: Takes,
    /// The first release of LLVM, from 13 on, that has it for scalars and vectors alike.
    pub since: u32,
    traits: Traits,
    /// Those that it can carry whatever its type.
    pub(crate) flags: Flags,
    /// `None` for an instruction.
    pub(crate) overloads: Option<&'static [Overload]>,
}

impl Row {
    /// Whether it has any of these traits.
    #[inline]
    pub const fn is(&self, any: Traits) -> bool {
        self.traits.intersects(any)
    }

    /// Whether LLVM writes it as a call of an intrinsic.
    pub const fn is_intrinsic(&self) -> bool {
        self.overloads.is_some()
    }

    /// The number of its operands, unless it has a rule of its own.
    pub const fn arity(&self) -> Option<usize> {
        match self.takes {
            Takes::Same(count) | Takes::Parts(count) => Some(count),
            Takes::Compared => Some(2),
            Takes::Converted | Takes::Dealt(_) => Some(1),
            Takes::Own => None,
        }
    }
}

/// The position of a [`Row`] in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(u8);

impl Opcode {
    /// The number of rows.
    pub const COUNT: usize = ROWS.len();

    /// The opcode of a position, if the table is that long.
    pub const fn at(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    /// Its position.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// What it is.
    #[inline]
    pub const fn row(self) -> &'static Row {
        &ROWS[self.index()]
    }
}

const _: () = assert!(Opcode::COUNT <= 1 << u8::BITS);

macro_rules! overload {
    (R) => {
        Overload::Result
    };
    (M) => {
        Overload::Member
    };
    ($index:literal) => {
        Overload::Operand($index)
    };
}

/// The first of its arguments: a column that a row gives, or else the default.
macro_rules! first {
    ($first:expr $(, $other:expr)*) => {
        $first
    };
}

macro_rules! table {
    ($($(#[$doc:meta])* $section:ident {$(
        $variant:ident = $name:literal $([$($overload:tt),*])? $takes:ident $(($count:literal))?
        {$($trait:ident)*} $(flags($($flag:ident)*))? $(since $since:literal)? $($operands:literal)?;
    )*})*) => {
        const ROWS: &[Row] = &[$($(Row {
            name: $name,
            takes: Takes::$takes$(($count))?,
            since: first!($($since,)? 13),
            traits: Traits::empty()$(.union(Traits::$trait))*,
            flags: Flags::empty()$($(.union(Flags::$flag))*)?,
            overloads: first!($(Some(&[$(overload!($overload)),*]),)? None),
        },)*)*];

        enum Section {
            $($section,)*
        }

        impl Section {
            /// The position of its first row.
            const fn start(self) -> u8 {
                let (lengths, mut before, mut start) = ([$($section::ALL.len()),*], self as usize, 0);
                while before > 0 {
                    before -= 1;
                    start += lengths[before];
                }
                start as u8
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum $section {
                $(#[doc = concat!("`", $name, "`" $(, " `[", $operands, "]`")?)] $variant,)*
            }

            impl $section {
                /// Every variant.
                pub const ALL: &[Self] = &[$(Self::$variant,)*];

                /// The position of its row.
                #[inline]
                pub const fn opcode(self) -> Opcode {
                    Opcode(const { Section::$section.start() } + self as u8)
                }

                /// What it is.
                #[inline]
                pub const fn row(self) -> &'static Row {
                    self.opcode().row()
                }

                /// Whether it has any of these traits.
                #[inline]
                pub const fn is(self, any: Traits) -> bool {
                    self.row().is(any)
                }

                /// LLVM's word for it.
                pub const fn name(self) -> &'static str {
                    self.row().name
                }

                /// The variant that LLVM spells so.
                pub fn named(word: &str) -> Option<Self> {
                    match word {
                        $($name => Some(Self::$variant),)*
                        _ => None,
                    }
                }
            }
        )*
    };
}

table! {
    /// The operations whose details are in their variant of [`Op`](crate::Op).
    Basic {
        Param = "parameter" Own {};
        Const = "constant" Own {};
        Shuffle = "shufflevector" Own {};
        Insert = "insertelement" Own {};
        Extract = "extractelement" Own {};
        Bitcast = "bitcast" Own {};
        Freeze = "freeze" Same(1) {LANES};
        Select = "select" Own {LANES};
        Compare = "icmp" Compared {LANES INT VP} flags(SAMESIGN);
        Reduce = "vector.reduce" [0] Own {INT REDUCES VP};
        Target = "target" Own {};
        Load = "load" Own {};
        Store = "store" Own {EFFECT};
        Call = "call" Own {EFFECT};
        Member = "extractvalue" Own {};
        Address = "getelementptr" Own {} flags(INBOUNDS NUSW NUW);
        Phi = "phi" Own {};
        Predicated = "vp" Own {LENGTH} since 19;

        Abs = "abs" [R] Same(1) {LANES INT VP};
        ByteSwap = "bswap" [R] Same(1) {LANES INT VP};
        BitReverse = "bitreverse" [R] Same(1) {LANES INT VP};
        CountOnes = "ctpop" [R] Same(1) {LANES INT VP};
        LeadingZeros = "ctlz" [R] Same(1) {LANES INT VP};
        TrailingZeros = "cttz" [R] Same(1) {LANES INT VP};
    }

    /// The direction of a funnel shift.
    Direction {
        Left = "fshl" [R] Same(3) {LANES INT VP};
        Right = "fshr" [R] Same(3) {LANES INT VP};
    }

    /// An integer comparison. All are the operation [`Basic::Compare`].
    Predicate {
        Eq = "eq" Compared {};
        Ne = "ne" Compared {};
        Ugt = "ugt" Compared {};
        Uge = "uge" Compared {};
        Ult = "ult" Compared {};
        Ule = "ule" Compared {};
        Sgt = "sgt" Compared {SIGNED};
        Sge = "sge" Compared {SIGNED};
        Slt = "slt" Compared {SIGNED};
        Sle = "sle" Compared {SIGNED};
    }

    /// A change of integer width.
    CastOp {
        Trunc = "trunc" Converted {LANES INT VP} flags(NUW NSW);
        ZExt = "zext" Converted {LANES INT VP} flags(NNEG);
        SExt = "sext" Converted {LANES INT VP};
    }

    /// An integer operation on two lanes.
    BinaryOp {
        Add = "add" Same(2) {LANES INT VP REDUCIBLE} flags(NUW NSW);
        Sub = "sub" Same(2) {LANES INT VP} flags(NUW NSW);
        Mul = "mul" Same(2) {LANES INT VP REDUCIBLE} flags(NUW NSW);
        UDiv = "udiv" Same(2) {LANES INT VP DIVIDES} flags(EXACT);
        SDiv = "sdiv" Same(2) {LANES INT VP DIVIDES} flags(EXACT);
        URem = "urem" Same(2) {LANES INT VP DIVIDES};
        SRem = "srem" Same(2) {LANES INT VP DIVIDES};
        And = "and" Same(2) {LANES INT VP REDUCIBLE};
        Or = "or" Same(2) {LANES INT VP REDUCIBLE} flags(DISJOINT);
        Xor = "xor" Same(2) {LANES INT VP REDUCIBLE};
        Shl = "shl" Same(2) {LANES INT VP SHIFTS} flags(NUW NSW);
        LShr = "lshr" Same(2) {LANES INT VP SHIFTS} flags(EXACT);
        AShr = "ashr" Same(2) {LANES INT VP SHIFTS} flags(EXACT);
        UMin = "umin" [R] Same(2) {LANES INT VP REDUCIBLE};
        UMax = "umax" [R] Same(2) {LANES INT VP REDUCIBLE};
        SMin = "smin" [R] Same(2) {LANES INT VP REDUCIBLE};
        SMax = "smax" [R] Same(2) {LANES INT VP REDUCIBLE};
        UAddSat = "uadd.sat" [R] Same(2) {LANES INT VP};
        SAddSat = "sadd.sat" [R] Same(2) {LANES INT VP};
        USubSat = "usub.sat" [R] Same(2) {LANES INT VP};
        SSubSat = "ssub.sat" [R] Same(2) {LANES INT VP};
    }

    /// A floating-point operation on each lane.
    FloatOp {
        Neg = "fneg" Same(1) {LANES FLOAT VP} flags(FAST);
        Add = "fadd" Same(2) {LANES FLOAT VP} flags(FAST);
        Sub = "fsub" Same(2) {LANES FLOAT VP} flags(FAST);
        Mul = "fmul" Same(2) {LANES FLOAT VP} flags(FAST);
        Div = "fdiv" Same(2) {LANES FLOAT VP} flags(FAST);
        Rem = "frem" Same(2) {LANES FLOAT VP} flags(FAST);
        False = "fcmp false" Compared {LANES FLOAT} flags(FAST);
        True = "fcmp true" Compared {LANES FLOAT} flags(FAST);
        Ord = "fcmp ord" Compared {LANES FLOAT VP} flags(FAST);
        Uno = "fcmp uno" Compared {LANES FLOAT VP} flags(FAST);
        Oeq = "fcmp oeq" Compared {LANES FLOAT VP} flags(FAST);
        One = "fcmp one" Compared {LANES FLOAT VP} flags(FAST);
        Ogt = "fcmp ogt" Compared {LANES FLOAT VP} flags(FAST);
        Oge = "fcmp oge" Compared {LANES FLOAT VP} flags(FAST);
        Olt = "fcmp olt" Compared {LANES FLOAT VP} flags(FAST);
        Ole = "fcmp ole" Compared {LANES FLOAT VP} flags(FAST);
        Ueq = "fcmp ueq" Compared {LANES FLOAT VP} flags(FAST);
        Une = "fcmp une" Compared {LANES FLOAT VP} flags(FAST);
        Ugt = "fcmp ugt" Compared {LANES FLOAT VP} flags(FAST);
        Uge = "fcmp uge" Compared {LANES FLOAT VP} flags(FAST);
        Ult = "fcmp ult" Compared {LANES FLOAT VP} flags(FAST);
        Ule = "fcmp ule" Compared {LANES FLOAT VP} flags(FAST);
        ToSigned = "fptosi" Converted {LANES FLOAT VP};
        ToUnsigned = "fptoui" Converted {LANES FLOAT VP};
        FromSigned = "sitofp" Converted {LANES FLOAT VP};
        FromUnsigned = "uitofp" Converted {LANES FLOAT VP} flags(NNEG);
        Extend = "fpext" Converted {LANES FLOAT VP} flags(FAST);
        Truncate = "fptrunc" Converted {LANES FLOAT VP} flags(FAST);
        Abs = "fabs" [R] Same(1) {LANES FLOAT VP} flags(FAST);
        CopySign = "copysign" [R] Same(2) {LANES FLOAT VP} flags(FAST);
        Sqrt = "sqrt" [R] Same(1) {LANES FLOAT VP} flags(FAST);
        Fma = "fma" [R] Same(3) {LANES FLOAT VP} flags(FAST);
        MulAdd = "fmuladd" [R] Same(3) {LANES FLOAT VP} flags(FAST);
        Floor = "floor" [R] Same(1) {LANES FLOAT VP ROUNDS} flags(FAST);
        Ceil = "ceil" [R] Same(1) {LANES FLOAT VP ROUNDS} flags(FAST);
        Trunc = "trunc" [R] Same(1) {LANES FLOAT VP ROUNDS} flags(FAST);
        Round = "round" [R] Same(1) {LANES FLOAT VP ROUNDS} flags(FAST);
        RoundEven = "roundeven" [R] Same(1) {LANES FLOAT VP ROUNDS} flags(FAST);
        Rint = "rint" [R] Same(1) {LANES FLOAT VP ROUNDS} flags(FAST);
        NearbyInt = "nearbyint" [R] Same(1) {LANES FLOAT VP ROUNDS} flags(FAST);
        MinNum = "minnum" [R] Same(2) {LANES FLOAT VP BOUNDS} flags(FAST);
        MaxNum = "maxnum" [R] Same(2) {LANES FLOAT VP BOUNDS} flags(FAST);
        Minimum = "minimum" [R] Same(2) {LANES FLOAT VP BOUNDS} flags(FAST);
        Maximum = "maximum" [R] Same(2) {LANES FLOAT VP BOUNDS} flags(FAST);
    }

    /// The operations beyond straight-line code. One with a rule of its own lists its operands.
    #[non_exhaustive]
    Intrinsic {
        SAddWithOverflow = "sadd.with.overflow" [0] Same(2) {LANES INT OVERFLOW};
        UAddWithOverflow = "uadd.with.overflow" [0] Same(2) {LANES INT OVERFLOW};
        SSubWithOverflow = "ssub.with.overflow" [0] Same(2) {LANES INT OVERFLOW};
        USubWithOverflow = "usub.with.overflow" [0] Same(2) {LANES INT OVERFLOW};
        SMulWithOverflow = "smul.with.overflow" [0] Same(2) {LANES INT OVERFLOW};
        UMulWithOverflow = "umul.with.overflow" [0] Same(2) {LANES INT OVERFLOW};
        SCmp = "scmp" [R, 0] Compared {LANES INT} since 19;
        UCmp = "ucmp" [R, 0] Compared {LANES INT} since 19;
        SShlSat = "sshl.sat" [R] Same(2) {LANES INT SHIFTS} "value, amount";
        UShlSat = "ushl.sat" [R] Same(2) {LANES INT SHIFTS} "value, amount";

        FpToSiSat = "fptosi.sat" [R, 0] Converted {LANES FLOAT};
        FpToUiSat = "fptoui.sat" [R, 0] Converted {LANES FLOAT};
        LRint = "lrint" [R, 0] Converted {LANES FLOAT VP} since 18;
        LLRint = "llrint" [R, 0] Converted {LANES FLOAT VP} since 18;
        LRound = "lround" [R, 0] Converted {LANES FLOAT} since 20;
        LLRound = "llround" [R, 0] Converted {LANES FLOAT} since 20;
        IsFpClass = "is.fpclass" [0] Own {LANES FLOAT VP} since 15 "value, constant i32 of classes";
        Ldexp = "ldexp" [R, 1] Own {LANES FLOAT} since 17 "value, integer exponent";
        Frexp = "frexp" [R, M] Own {LANES FLOAT} since 17 "value";
        SMulFix = "smul.fix" [R] Own {LANES FIXED SIGNED};
        UMulFix = "umul.fix" [R] Own {LANES FIXED};
        SMulFixSat = "smul.fix.sat" [R] Own {LANES FIXED SIGNED SATURATES};
        UMulFixSat = "umul.fix.sat" [R] Own {LANES FIXED SATURATES};
        SDivFix = "sdiv.fix" [R] Own {LANES FIXED SIGNED DIVIDES};
        UDivFix = "udiv.fix" [R] Own {LANES FIXED DIVIDES};
        SDivFixSat = "sdiv.fix.sat" [R] Own {LANES FIXED SIGNED DIVIDES SATURATES};
        UDivFixSat = "udiv.fix.sat" [R] Own {LANES FIXED DIVIDES SATURATES};
        MinimumNum = "minimumnum" [R] Same(2) {LANES FLOAT BOUNDS} since 20;
        MaximumNum = "maximumnum" [R] Same(2) {LANES FLOAT BOUNDS} since 20;
        ReduceFAdd = "vector.reduce.fadd" [1] Own {FLOAT VP REDUCES} "start, vector";
        ReduceFMul = "vector.reduce.fmul" [1] Own {FLOAT VP REDUCES} "start, vector";
        ReduceFMin = "vector.reduce.fmin" [0] Own {FLOAT VP REDUCES} "vector";
        ReduceFMax = "vector.reduce.fmax" [0] Own {FLOAT VP REDUCES} "vector";
        ReduceFMinimum = "vector.reduce.fminimum" [0] Own {FLOAT VP REDUCES} since 17 "vector";
        ReduceFMaximum = "vector.reduce.fmaximum" [0] Own {FLOAT VP REDUCES} since 17 "vector";

        VScale = "vscale" [R] Own {};
        StepVector = "stepvector" [R] Own {ARRANGES EXPERIMENTAL};
        VectorInsert = "vector.insert" [R, 1] Own {ARRANGES EXPERIMENTAL}
            "vector, subvector, constant i64 index";
        VectorExtract = "vector.extract" [R, 0] Own {ARRANGES EXPERIMENTAL}
            "vector, constant i64 index";
        Reverse = "vector.reverse" [R] Own {ARRANGES EXPERIMENTAL} "vector";
        Splice = "vector.splice" [R] Own {ARRANGES EXPERIMENTAL}
            "first, second, constant i32 offset";
        Interleave2 = "vector.interleave2" [R] Parts(2) {ARRANGES EXPERIMENTAL} since 17;
        Interleave3 = "vector.interleave3" [R] Parts(3) {ARRANGES} since 21;
        Interleave4 = "vector.interleave4" [R] Parts(4) {ARRANGES} since 21;
        Interleave5 = "vector.interleave5" [R] Parts(5) {ARRANGES} since 21;
        Interleave6 = "vector.interleave6" [R] Parts(6) {ARRANGES} since 21;
        Interleave7 = "vector.interleave7" [R] Parts(7) {ARRANGES} since 21;
        Interleave8 = "vector.interleave8" [R] Parts(8) {ARRANGES} since 21;
        Deinterleave2 = "vector.deinterleave2" [0] Dealt(2) {ARRANGES EXPERIMENTAL} since 17;
        Deinterleave3 = "vector.deinterleave3" [0] Dealt(3) {ARRANGES} since 21;
        Deinterleave4 = "vector.deinterleave4" [0] Dealt(4) {ARRANGES} since 21;
        Deinterleave5 = "vector.deinterleave5" [0] Dealt(5) {ARRANGES} since 21;
        Deinterleave6 = "vector.deinterleave6" [0] Dealt(6) {ARRANGES} since 21;
        Deinterleave7 = "vector.deinterleave7" [0] Dealt(7) {ARRANGES} since 21;
        Deinterleave8 = "vector.deinterleave8" [0] Dealt(8) {ARRANGES} since 21;
        ActiveLaneMask = "get.active.lane.mask" [R, 0] Own {ARRANGES} "base, limit";
        CttzElts = "cttz.elts" [R, 0] Own {ARRANGES EXPERIMENTAL} since 18
            "vector, constant i1: all zero is poison";
        Compress = "vector.compress" [R] Own {ARRANGES EXPERIMENTAL} since 19
            "vector, mask, passthrough";

        MaskedLoad = "masked.load" [R, 0] Own {MASKED ALIGN_OPERAND} "pointer, mask, passthrough";
        MaskedStore = "masked.store" [0, 1] Own {EFFECT MASKED ALIGN_OPERAND}
            "vector, pointer, mask";
        Gather = "masked.gather" [R, 0] Own {MASKED SPREAD ALIGN_OPERAND}
            "pointers, mask, passthrough";
        Scatter = "masked.scatter" [0, 1] Own {EFFECT MASKED SPREAD ALIGN_OPERAND}
            "vector, pointers, mask";
        ExpandLoad = "masked.expandload" [R] Own {MASKED} "pointer, mask, passthrough";
        CompressStore = "masked.compressstore" [0] Own {EFFECT MASKED} "vector, pointer, mask";
        VpLoad = "vp.load" [R, 0] Own {MASKED LENGTH} since 19 "pointer, mask, length";
        VpStore = "vp.store" [0, 1] Own {EFFECT MASKED LENGTH} since 19
            "vector, pointer, mask, length";
        VpGather = "vp.gather" [R, 0] Own {MASKED SPREAD LENGTH} since 19 "pointers, mask, length";
        VpScatter = "vp.scatter" [0, 1] Own {EFFECT MASKED SPREAD LENGTH} since 19
            "vector, pointers, mask, length";
        StridedLoad = "vp.strided.load" [R, 0, 1] Own {MASKED LENGTH EXPERIMENTAL} since 19
            "pointer, stride in bytes, mask, length";
        StridedStore = "vp.strided.store" [0, 1, 2] Own {EFFECT MASKED LENGTH EXPERIMENTAL} since 19
            "vector, pointer, stride in bytes, mask, length";

        VpReverse = "vp.reverse" [R] Own {LENGTH EXPERIMENTAL} since 19 "vector, mask, length";
        VpSplice = "vp.splice" [R] Own {LENGTH EXPERIMENTAL} since 19
            "first, second, constant i32 offset, mask, length of each";
        VpSelect = "vp.select" [R] Own {LENGTH} since 19 "condition, if true, if false, length";
        VpMerge = "vp.merge" [R] Own {LENGTH} since 19
            "condition, if true, if false and past the length, length";
        VpCttzElts = "vp.cttz.elts" [R, 0] Own {LENGTH} since 19
            "vector, constant i1: all zero is poison, mask, length";
        VectorLength = "get.vector.length" [0] Own {EXPERIMENTAL} since 19
            "count, constant i32 lanes, constant i1: times vscale";

        Alloca = "alloca" Own {} "count of elements, whose size and alignment the result promises";
        PtrToInt = "ptrtoint" Converted {LANES VP} "pointer";
        IntToPtr = "inttoptr" Converted {LANES VP} "integer";
        MemCpy = "memcpy" [0, 1, 2] Own {EFFECT} "to, from, bytes";
        MemMove = "memmove" [0, 1, 2] Own {EFFECT} "to, from, bytes";
        MemSet = "memset" [0, 2] Own {EFFECT} "to, byte, bytes";
        LifetimeStart = "lifetime.start" [0] Own {EFFECT} "pointer";
        LifetimeEnd = "lifetime.end" [0] Own {EFFECT} "pointer";
        Assume = "assume" [] Own {EFFECT} "condition";
        DeclareScope = "noalias.scope.decl" [] Own {EFFECT EXPERIMENTAL};
    }
}
