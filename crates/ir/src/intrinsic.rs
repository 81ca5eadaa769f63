//! What follows from the row of an [`Intrinsic`], and the rules for those with types of their own.

use crate::{Element, Intrinsic, Takes, Traits, Type};

impl Intrinsic {
    /// The positions of the operands that must be defined constants.
    pub fn immediates(self) -> &'static [usize] {
        use Intrinsic::*;
        match self {
            IsFpClass | VectorExtract | CttzElts | VpCttzElts => &[1],
            VectorInsert | Splice | VpSplice => &[2],
            VectorLength => &[1, 2],
            _ if self.is(Traits::FIXED) => &[2],
            _ => &[],
        }
    }

    /// The number of vectors that it interleaves.
    pub const fn interleaves(self) -> Option<usize> {
        if let Takes::Parts(factor) = self.row().takes { Some(factor) } else { None }
    }

    /// The number of vectors that it deals its operand out to.
    pub const fn deinterleaves(self) -> Option<usize> {
        if let Takes::Dealt(factor) = self.row().takes { Some(factor) } else { None }
    }

    /// For a masked access, the position of its pointer. The `align` attribute of that operand is
    /// the access's alignment.
    pub fn masked_pointer(self) -> Option<usize> {
        self.is(Traits::MASKED).then(|| self.is(Traits::EFFECT).into())
    }

    /// The types of the [members](crate::Op::Member) that follow a node of type `first`.
    pub fn later_members(self, first: Type) -> Vec<Type> {
        match self.deinterleaves() {
            Some(factor) => vec![first; factor - 1],
            None if self == Self::Frexp => vec![first.with_element(Element::Int(32))],
            None if self.is(Traits::OVERFLOW) => vec![first.with_element(Element::Int(1))],
            None => Vec::new(),
        }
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
            let wanted = if self.is(Traits::SPREAD) {
                vector.with_element(Element::Pointer)
            } else {
                Type::POINTER
            };
            vector.is_vector() && pointer == wanted && mask == booleans(vector)
        };
        let is_void = ty == Type::VOID;
        let operands = match operands.split_last() {
            Some((&length, others)) if self.is(Traits::LENGTH) && length == Type::int(32) => others,
            _ if self.is(Traits::LENGTH) => return false,
            _ => operands,
        };
        match (self, operands) {
            (PtrToInt, &[from]) => from.holds_pointers() && int(ty) && alike(from, ty),
            (IntToPtr, &[from]) => int(from) && ty.holds_pointers() && alike(from, ty),
            _ if self.row().takes == Takes::Same(operands.len()) => {
                let is_of_its_kind = if self.is(Traits::FLOAT) { float(ty) } else { int(ty) };
                is_of_its_kind && operands.iter().all(|&it| it == ty)
            }
            (_, &[a, b]) if self.row().takes == Takes::Compared => {
                a == b && int(a) && int(ty) && alike(a, ty) && ty.lane_bits() > 1
            }
            (_, &[from]) if self.row().takes == Takes::Converted => {
                float(from) && int(ty) && alike(from, ty)
            }
            (Ldexp, &[value, exponent]) => {
                float(ty) && value == ty && int(exponent) && alike(exponent, ty)
            }
            (Frexp, &[value]) => float(ty) && value == ty,
            (_, &[a, b, scale]) if self.is(Traits::FIXED) => {
                int(ty) && [a, b] == [ty; 2] && scale == Type::int(32)
            }
            (DeclareScope, []) => is_void,
            (IsFpClass, &[from, classes]) => {
                float(from) && ty == booleans(from) && classes == Type::int(32)
            }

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
