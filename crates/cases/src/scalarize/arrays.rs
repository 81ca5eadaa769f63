//! Arrays of scalars behind parameters.

use laneproof_ir::{Access, CastOp, Op, PointerFlags, Type, Value};

use crate::build::{Builder, INDEX};

/// Elements of one type, from some address on.
#[derive(Clone, Copy)]
pub(super) struct Array {
    pub(super) start: Value,
    pub(super) element: Type,
    is_aligned: bool,
}

/// One struct of an array of them.
pub(super) struct Struct {
    pub(super) start: Value,
    pub(super) bytes: u32,
    pub(super) members: Vec<Array>,
}

impl Array {
    /// An array behind a new parameter.
    pub(super) fn new(b: &mut Builder, element: Type, is_alone: bool) -> Self {
        let start = b.function.add_param(Type::POINTER);
        if let Op::Param(attributes) = &mut b.function[start].op {
            attributes.pointer.set(PointerFlags::NOALIAS, is_alone);
        }
        Self { start, element, is_aligned: !b.dice.chance(12) }
    }

    /// Struct `index` of an array behind a new parameter. A vector among its `types` stands for so many
    /// scalars, and now and then it has a member that nothing touches.
    pub(super) fn members(b: &mut Builder, types: &[Type], index: Value, is_alone: bool) -> Struct {
        let all = Self::new(b, Type::int(8), is_alone);
        let (mut end, mut align) = (0_u32, 1);
        let placed = Vec::from_iter(types.iter().map(|ty| {
            let member = Self { element: ty.lane_type(), ..all };
            let offset = end.next_multiple_of(member.stride());
            (end, align) =
                (offset + ty.lanes() as u32 * member.stride(), align.max(member.stride()));
            (member, offset)
        }));
        let bytes = end.next_multiple_of(align) + if b.dice.chance(15) { align } else { 0 };
        let start = b.address(all.start, index, bytes);
        let at = |(member, offset): (Self, u32)| {
            member.moved_to(all.moved_to(start).skipping(b, offset as isize).start)
        };
        Struct { start, bytes, members: placed.into_iter().map(at).collect() }
    }

    pub(super) fn moved_to(self, start: Value) -> Self {
        Self { start, ..self }
    }

    /// What lies in memory: a condition takes a byte.
    fn stored(self) -> Type {
        if self.element.bits() == 1 { Type::int(8) } else { self.element }
    }

    fn stride(self) -> u32 {
        self.stored().bytes().next_power_of_two() as u32
    }

    /// The array that starts `index` elements on.
    pub(super) fn at(self, b: &mut Builder, index: Value) -> Self {
        Self { start: b.address(self.start, index, self.stride()), ..self }
    }

    /// The array that starts a constant number of elements on.
    pub(super) fn skipping(self, b: &mut Builder, count: isize) -> Self {
        if count == 0 {
            return self;
        }
        let index = b.splat(INDEX, count as u128);
        self.at(b, index)
    }

    fn access(self) -> Access {
        Access { offset: 0, align: if self.is_aligned { self.stride() } else { 1 } }
    }

    pub(super) fn load(self, b: &mut Builder, index: usize) -> Value {
        let pointer = self.skipping(b, index as isize).start;
        let value = b.function.add(Op::Load(self.access()), self.stored(), &[pointer]);
        super::converted(b, value, self.element)
    }

    pub(super) fn store(self, b: &mut Builder, index: usize, mut value: Value) {
        if self.stored() != self.element {
            value = b.function.add(Op::Cast(CastOp::ZExt), self.stored(), &[value]);
        }
        let pointer = self.skipping(b, index as isize).start;
        b.function.add(Op::Store(self.access()), Type::VOID, &[value, pointer]);
    }
}
