//! The operations that have no variant of [`Op`], one table row each.
//!
//! `Op` is closed, so a node of one of these is a call of `llvm.` and the row's name. The three
//! instructions among them are printed as instructions.

use crate::{Element, Op, Type};

/// How an intrinsic treats lanes and memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    LaneWise,
    CrossLane,
    Reads,
    /// It writes memory, or promises something.
    Effect,
}

/// A type that is spelled after an intrinsic's name.
#[derive(Clone, Copy)]
pub(crate) enum Overload {
    Result,
    Operand(usize),
}

macro_rules! overload {
    (R) => {
        Overload::Result
    };
    ($index:literal) => {
        Overload::Operand($index)
    };
}

macro_rules! rows {
    ($($variant:ident = $name:literal $class:ident [$($overload:tt),*] $operands:literal;)*) => {
        /// An operation beyond [`Op`]'s variants. Each lists its operands in brackets.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Intrinsic {
            $(#[doc = concat!("`", $name, "` `[", $operands, "]`")] $variant,)*
        }

        impl Intrinsic {
            /// Every row.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name in the latest release, without `llvm.`, `experimental.` and types.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The row of this name.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            const fn class(self) -> Class {
                match self {
                    $(Self::$variant => Class::$class,)*
                }
            }

            pub(crate) const fn overloads(self) -> &'static [Overload] {
                match self {
                    $(Self::$variant => &[$(overload!($overload)),*],)*
                }
            }
        }
    };
}

rows! {
    SAddWithOverflow = "sadd.with.overflow" LaneWise [0] "left, right";
    UAddWithOverflow = "uadd.with.overflow" LaneWise [0] "left, right";
    SSubWithOverflow = "ssub.with.overflow" LaneWise [0] "left, right";
    USubWithOverflow = "usub.with.overflow" LaneWise [0] "left, right";
    SMulWithOverflow = "smul.with.overflow" LaneWise [0] "left, right";
    UMulWithOverflow = "umul.with.overflow" LaneWise [0] "left, right";
    SCmp = "scmp" LaneWise [R, 0] "left, right";
    UCmp = "ucmp" LaneWise [R, 0] "left, right";
    SShlSat = "sshl.sat" LaneWise [R] "value, amount";
    UShlSat = "ushl.sat" LaneWise [R] "value, amount";

    FpToSiSat = "fptosi.sat" LaneWise [R, 0] "value";
    FpToUiSat = "fptoui.sat" LaneWise [R, 0] "value";
    LRint = "lrint" LaneWise [R, 0] "value";
    LLRint = "llrint" LaneWise [R, 0] "value";
    LRound = "lround" LaneWise [R, 0] "value";
    LLRound = "llround" LaneWise [R, 0] "value";
    IsFpClass = "is.fpclass" LaneWise [0] "value, constant i32 of classes";
    MinimumNum = "minimumnum" LaneWise [R] "left, right";
    MaximumNum = "maximumnum" LaneWise [R] "left, right";
    ReduceFAdd = "vector.reduce.fadd" CrossLane [1] "start, vector";
    ReduceFMul = "vector.reduce.fmul" CrossLane [1] "start, vector";
    ReduceFMin = "vector.reduce.fmin" CrossLane [0] "vector";
    ReduceFMax = "vector.reduce.fmax" CrossLane [0] "vector";
    ReduceFMinimum = "vector.reduce.fminimum" CrossLane [0] "vector";
    ReduceFMaximum = "vector.reduce.fmaximum" CrossLane [0] "vector";

    VScale = "vscale" CrossLane [R] "";
    StepVector = "stepvector" CrossLane [R] "";
    VectorInsert = "vector.insert" CrossLane [R, 1] "vector, subvector, constant i64 index";
    VectorExtract = "vector.extract" CrossLane [R, 0] "vector, constant i64 index";
    Reverse = "vector.reverse" CrossLane [R] "vector";
    Splice = "vector.splice" CrossLane [R] "first, second, constant i32 offset";
    Interleave2 = "vector.interleave2" CrossLane [R] "vectors...";
    Interleave3 = "vector.interleave3" CrossLane [R] "vectors...";
    Interleave4 = "vector.interleave4" CrossLane [R] "vectors...";
    Interleave5 = "vector.interleave5" CrossLane [R] "vectors...";
    Interleave6 = "vector.interleave6" CrossLane [R] "vectors...";
    Interleave7 = "vector.interleave7" CrossLane [R] "vectors...";
    Interleave8 = "vector.interleave8" CrossLane [R] "vectors...";
    Deinterleave2 = "vector.deinterleave2" CrossLane [0] "vector";
    Deinterleave3 = "vector.deinterleave3" CrossLane [0] "vector";
    Deinterleave4 = "vector.deinterleave4" CrossLane [0] "vector";
    Deinterleave5 = "vector.deinterleave5" CrossLane [0] "vector";
    Deinterleave6 = "vector.deinterleave6" CrossLane [0] "vector";
    Deinterleave7 = "vector.deinterleave7" CrossLane [0] "vector";
    Deinterleave8 = "vector.deinterleave8" CrossLane [0] "vector";
    ActiveLaneMask = "get.active.lane.mask" CrossLane [R, 0] "base, limit";
    CttzElts = "cttz.elts" CrossLane [R, 0] "vector, constant i1: all zero is poison";
    Compress = "vector.compress" CrossLane [R] "vector, mask, passthrough";

    MaskedLoad = "masked.load" Reads [R, 0] "pointer, mask, passthrough";
    MaskedStore = "masked.store" Effect [0, 1] "vector, pointer, mask";
    Gather = "masked.gather" Reads [R, 0] "pointers, mask, passthrough";
    Scatter = "masked.scatter" Effect [0, 1] "vector, pointers, mask";
    ExpandLoad = "masked.expandload" Reads [R] "pointer, mask, passthrough";
    CompressStore = "masked.compressstore" Effect [0] "vector, pointer, mask";
    VpLoad = "vp.load" Reads [R, 0] "pointer, mask, length";
    VpStore = "vp.store" Effect [0, 1] "vector, pointer, mask, length";
    VpGather = "vp.gather" Reads [R, 0] "pointers, mask, length";
    VpScatter = "vp.scatter" Effect [0, 1] "vector, pointers, mask, length";
    StridedLoad = "vp.strided.load" Reads [R, 0, 1] "pointer, stride in bytes, mask, length";
    StridedStore = "vp.strided.store" Effect [0, 1, 2] "vector, pointer, stride in bytes, mask, length";

    VpReverse = "vp.reverse" CrossLane [R] "vector, mask, length";
    VpSplice = "vp.splice" CrossLane [R] "first, second, constant i32 offset, mask, length of each";
    VpSelect = "vp.select" CrossLane [R] "condition, if true, if false, length";
    VpMerge = "vp.merge" CrossLane [R] "condition, if true, if false and past the length, length";
    VpCttzElts = "vp.cttz.elts" CrossLane [R, 0] "vector, constant i1: all zero is poison, mask, length";
    VectorLength = "get.vector.length" CrossLane [0] "count, constant i32 lanes, constant i1: times vscale";

    Alloca = "alloca" Reads [] "count of elements, whose size and alignment the result promises";
    PtrToInt = "ptrtoint" LaneWise [] "pointer";
    IntToPtr = "inttoptr" LaneWise [] "integer";
    MemCpy = "memcpy" Effect [0, 1, 2] "to, from, bytes";
    MemMove = "memmove" Effect [0, 1, 2] "to, from, bytes";
    MemSet = "memset" Effect [0, 2] "to, byte, bytes";
    LifetimeStart = "lifetime.start" Effect [0] "pointer";
    LifetimeEnd = "lifetime.end" Effect [0] "pointer";
    Assume = "assume" Effect [] "condition";
}

impl From<Intrinsic> for Op {
    fn from(intrinsic: Intrinsic) -> Self {
        Self::Call(["llvm.", intrinsic.name()].concat().into())
    }
}

impl Intrinsic {
    /// Whether result lane `i` depends only on lane `i` of the operands, and on constants.
    pub fn is_lane_wise(self) -> bool {
        self.class() == Class::LaneWise
    }

    /// Whether it matters even when nothing uses its value.
    pub fn has_effect(self) -> bool {
        self.class() == Class::Effect
    }

    /// The positions of the operands that must be defined constants.
    pub fn immediates(self) -> &'static [usize] {
        use Intrinsic::*;
        match self {
            IsFpClass | VectorExtract | CttzElts | VpCttzElts => &[1],
            VectorInsert | Splice | VpSplice => &[2],
            VectorLength => &[1, 2],
            _ => &[],
        }
    }

    /// Whether its last operand is an explicit vector length.
    pub fn takes_length(self) -> bool {
        (Self::VpLoad..=Self::VpCttzElts).contains(&self)
    }

    /// Whether it accesses memory through a pointer for each lane.
    pub fn is_spread(self) -> bool {
        matches!(self, Self::Gather | Self::Scatter | Self::VpGather | Self::VpScatter)
    }

    /// Whether it gives a wrapped result, and then whether that overflowed.
    pub fn reports_overflow(self) -> bool {
        (Self::SAddWithOverflow..=Self::UMulWithOverflow).contains(&self)
    }

    /// The number of vectors that it interleaves.
    pub fn interleaves(self) -> Option<usize> {
        let is_one = (Self::Interleave2..=Self::Interleave8).contains(&self);
        is_one.then(|| self as usize - Self::Interleave2 as usize + 2)
    }

    /// The number of vectors that it deals its operand out to.
    pub fn deinterleaves(self) -> Option<usize> {
        let is_one = (Self::Deinterleave2..=Self::Deinterleave8).contains(&self);
        is_one.then(|| self as usize - Self::Deinterleave2 as usize + 2)
    }

    /// For a masked access, the position of its pointer. The `align` attribute of that operand is
    /// the access's alignment.
    pub fn masked_pointer(self) -> Option<usize> {
        (Self::MaskedLoad..=Self::StridedStore).contains(&self).then(|| self.has_effect().into())
    }

    /// The types of the [members](Op::member) that follow a node of type `first`.
    pub fn later_members(self, first: Type) -> Vec<Type> {
        match self.deinterleaves() {
            Some(factor) => vec![first; factor - 1],
            None if self.reports_overflow() => vec![first.with_element(Element::Int(1))],
            None => Vec::new(),
        }
    }

    /// Whether its oldest name, which every later release still reads, has `experimental.`.
    pub(crate) fn began_as_experimental(self) -> bool {
        use Intrinsic::*;
        (StepVector..=Interleave2).contains(&self)
            || (StridedLoad..=VpSplice).contains(&self)
            || matches!(self, Deinterleave2 | CttzElts | Compress | VectorLength)
    }

    /// Whether up to release 21 its alignment is an operand, after the pointer.
    pub(crate) fn had_alignment_operand(self) -> bool {
        (Self::MaskedLoad..=Self::Scatter).contains(&self)
    }

    pub(crate) fn types_fit(self, ty: Type, operands: &[Type]) -> bool {
        use Intrinsic::*;
        let (int, float) = (|it: Type| it.element().is_int(), |it: Type| it.element().is_float());
        let alike = |a: Type, b: Type| a.with_element(b.element()) == b;
        let scalar_int = |it: Type| int(it) && !it.is_vector();
        let booleans = |it: Type| it.with_element(Element::Int(1));
        let part_of = |part: Type, whole: Type| {
            part.is_vector()
                && whole.is_vector()
                && part.element() == whole.element()
                && (whole.is_scalable() || !part.is_scalable())
        };
        let is_masked = |vector: Type, pointer: Type, mask: Type| {
            let wanted = if self.is_spread() {
                vector.with_element(Element::Pointer)
            } else {
                Type::POINTER
            };
            vector.is_vector() && pointer == wanted && mask == booleans(vector)
        };
        let is_void = ty == Type::VOID;
        let operands = match operands.split_last() {
            Some((&length, others)) if self.takes_length() && length == Type::int(32) => others,
            _ if self.takes_length() => return false,
            _ => operands,
        };
        match (self, operands) {
            (_, &[a, b]) if self.reports_overflow() => int(ty) && [a, b] == [ty; 2],
            (SShlSat | UShlSat, &[a, b]) => int(ty) && [a, b] == [ty; 2],
            (SCmp | UCmp, &[a, b]) => {
                a == b && int(a) && int(ty) && alike(a, ty) && ty.lane_bits() > 1
            }
            (FpToSiSat | FpToUiSat | LRint | LLRint | LRound | LLRound, &[from]) => {
                float(from) && int(ty) && alike(from, ty)
            }
            (IsFpClass, &[from, classes]) => {
                float(from) && ty == booleans(from) && classes == Type::int(32)
            }
            (MinimumNum | MaximumNum, &[a, b]) => float(ty) && [a, b] == [ty; 2],
            (ReduceFAdd | ReduceFMul, &[start, _]) if start != ty => false,
            (ReduceFAdd | ReduceFMul, &[_, vector])
            | (ReduceFMin | ReduceFMax | ReduceFMinimum | ReduceFMaximum, &[vector]) => {
                float(ty) && vector.is_vector() && ty == vector.lane_type()
            }
            (VScale, []) => scalar_int(ty),
            (StepVector, []) => int(ty) && ty.is_vector() && ty.lane_bits() >= 8,
            (VectorInsert, &[whole, part, index]) => {
                whole == ty && part_of(part, ty) && index == Type::int(64)
            }
            (VectorExtract, &[whole, index]) => part_of(ty, whole) && index == Type::int(64),
            (Reverse, &[vector]) => ty.is_vector() && vector == ty,
            (Splice, &[a, b, offset]) => {
                ty.is_vector() && [a, b] == [ty; 2] && offset == Type::int(32)
            }
            (_, &[part, ..]) if self.interleaves() == Some(operands.len()) => {
                part.is_vector()
                    && operands.iter().all(|&it| it == part)
                    && ty == part.with_lanes(part.lanes() * operands.len())
            }
            (_, &[whole]) if self.deinterleaves().is_some() => {
                ty.is_vector()
                    && self
                        .deinterleaves()
                        .is_some_and(|it| whole == ty.with_lanes(ty.lanes() * it))
            }
            (ActiveLaneMask, &[a, b]) => {
                a == b && scalar_int(a) && ty.is_vector() && ty == booleans(ty)
            }
            (CttzElts, &[vector, flag]) => {
                scalar_int(ty) && int(vector) && vector.is_vector() && flag == Type::int(1)
            }
            (Compress, &[vector, mask, other]) => {
                ty.is_vector() && [vector, other] == [ty; 2] && mask == booleans(ty)
            }
            (MaskedLoad | Gather | ExpandLoad, &[pointer, mask, other]) => {
                other == ty && is_masked(ty, pointer, mask)
            }
            (
                MaskedStore | Scatter | CompressStore | VpStore | VpScatter,
                &[vector, pointer, mask],
            ) => is_void && is_masked(vector, pointer, mask),
            (VpLoad | VpGather, &[pointer, mask]) => is_masked(ty, pointer, mask),
            (StridedLoad, &[pointer, stride, mask]) => {
                scalar_int(stride) && is_masked(ty, pointer, mask)
            }
            (StridedStore, &[vector, pointer, stride, mask]) => {
                is_void && scalar_int(stride) && is_masked(vector, pointer, mask)
            }
            (VpReverse, &[vector, mask]) => {
                Reverse.types_fit(ty, &[vector]) && mask == booleans(ty)
            }
            (VpSplice, &[a, b, offset, mask, length]) => {
                Splice.types_fit(ty, &[a, b, offset]) && mask == booleans(ty) && length == offset
            }
            (VpSelect | VpMerge, &[condition, a, b]) => {
                ty.is_vector() && [a, b] == [ty; 2] && condition == booleans(ty)
            }
            (VpCttzElts, &[vector, flag, mask]) => {
                CttzElts.types_fit(ty, &[vector, flag]) && mask == booleans(vector)
            }
            (VectorLength, &[count, lanes, flag]) => {
                scalar_int(count) && [ty, lanes] == [Type::int(32); 2] && flag == Type::int(1)
            }
            (Alloca, &[count]) => ty == Type::POINTER && scalar_int(count),
            (PtrToInt, &[from]) => from.holds_pointers() && int(ty) && alike(from, ty),
            (IntToPtr, &[from]) => int(from) && ty.holds_pointers() && alike(from, ty),
            (MemCpy | MemMove, &[Type::POINTER, Type::POINTER, bytes]) => {
                is_void && scalar_int(bytes)
            }
            (MemSet, &[Type::POINTER, byte, bytes]) => {
                is_void && byte == Type::int(8) && scalar_int(bytes)
            }
            (LifetimeStart | LifetimeEnd, [Type::POINTER]) => is_void,
            (Assume, &[condition]) => is_void && condition == Type::int(1),
            _ => false,
        }
    }
}
