//! One node, decoded: all that does not change from run to run.

use laneproof_ir::{
    Access, AtomicOrdering, Attributes, Element, Flags, Function, Lane, Node, Op, PointerFlags,
    Type, Value,
};

use super::classes::Class;
use super::slots::Slots;
use crate::float::FloatScalar;
use crate::places::Places;
use crate::scalar::Scalar;
use crate::vector::{Kernel, kernel};

/// Whether the attributes promise anything about a value's lanes.
#[inline]
pub(crate) fn restricts(promises: &Attributes) -> bool {
    promises.noundef
        || promises.range.is_some()
        || promises.intervals.is_some()
        || !promises.nofpclass.is_empty()
        || promises.align > 1
        || promises.dereferenceable > 0
        || promises.pointer.contains(PointerFlags::NONNULL)
}

/// Whether the attributes of a pointer that is passed limit what the callee does with it.
#[inline]
pub(crate) fn guards(promises: &Attributes) -> bool {
    let limits = PointerFlags::NOALIAS
        | PointerFlags::READONLY
        | PointerFlags::WRITEONLY
        | PointerFlags::NOFREE;
    promises.pointer.intersects(limits)
        || !promises.captures.is_all()
        || promises.initializes.is_some()
}

/// A load or a store of whole bytes. A decoded one has no pointer yet.
#[derive(Clone, Copy)]
pub(crate) struct Transfer<L = ()> {
    pub(crate) pointer: L,
    /// Bytes past the pointer.
    pub(crate) offset: u32,
    pub(crate) bytes: u32,
    /// The bits that only round its lanes up to bytes.
    pub(crate) spare_bits: u8,
    /// The size of a lane that is a number of 1, 2, 4 or 8 bytes; zero for any other.
    pub(crate) lane_bytes: u8,
    pub(crate) align: u32,
    /// The type of the lanes that are moved.
    pub(crate) element: Element,
    pub(crate) class: Class,
    pub(crate) is_volatile: bool,
    pub(crate) ordering: Option<AtomicOrdering>,
}

impl Transfer {
    /// A plain access of so many bytes.
    pub(crate) fn of_bytes(bytes: u32) -> Self {
        Self {
            pointer: (),
            offset: 0,
            bytes,
            spare_bits: 0,
            lane_bytes: 1,
            align: 1,
            element: Element::Int(8),
            class: 0,
            is_volatile: false,
            ordering: None,
        }
    }

    /// What `node` does to move a value of `ty`, where pointers are as wide as in `root`.
    pub(crate) fn new(
        root: &Function,
        (node, class): (&Node, Class),
        access: Access,
        ty: Type,
    ) -> Self {
        let width = ty.lane_bits();
        Self {
            pointer: (),
            offset: access.offset,
            bytes: root.sized(ty).bytes() as u32,
            spare_bits: (ty.bits().next_multiple_of(8) - ty.bits()) as u8,
            lane_bytes: if matches!(width, 8 | 16 | 32 | 64) { width as u8 / 8 } else { 0 },
            align: access.align,
            element: ty.element(),
            class,
            is_volatile: node.attributes.as_ref().is_some_and(|it| it.is_volatile),
            ordering: node.attributes.as_ref().and_then(|it| it.ordering),
        }
    }
}

impl<P: Copy> Transfer<P> {
    #[inline]
    pub(crate) fn at<L>(&self, pointer: L) -> Transfer<L> {
        let Self {
            offset,
            bytes,
            spare_bits,
            lane_bytes,
            align,
            element,
            class,
            is_volatile,
            ordering,
            ..
        } = *self;
        Transfer {
            pointer,
            offset,
            bytes,
            spare_bits,
            lane_bytes,
            align,
            element,
            class,
            is_volatile,
            ordering,
        }
    }
}

/// A step from one address to another.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub(crate) bytes: u32,
    pub(crate) index_width: u32,
    pub(crate) flags: Flags,
}

/// Lane-wise integer arithmetic.
#[derive(Clone, Copy)]
pub(crate) struct Integer {
    pub(crate) op: Scalar,
    /// Whether the first two operands are one value.
    pub(crate) are_same: bool,
    pub(crate) kernel: Kernel,
}

/// What an instruction does. The rarer ones are read from their node at each step.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Action {
    /// A constant with these bits, of this width, in every lane.
    Splat(u64, u8),
    Integer(Integer),
    /// With whether its first two operands are one value.
    Float(FloatScalar, bool),
    /// A `select` between values of this element that no fast-math flag touches, by a condition
    /// for each lane.
    Select(Element),
    Address(Stride),
    Load(Transfer),
    Store(Transfer),
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    pub(crate) action: Action,
    pub(crate) places: Places,
    pub(crate) value: Value,
    /// Whether it calls a function, or an operand or its result promises something.
    pub(crate) needs_care: bool,
}

/// What the instructions of one function are decoded with.
#[derive(Clone, Copy)]
pub(crate) struct Decoder<'a> {
    pub(crate) function: &'a Function,
    /// The outermost function, which has the width of pointers.
    pub(crate) root: &'a Function,
    pub(crate) slots: &'a Slots,
}

impl Decoder<'_> {
    /// `node` gives `value` its lanes.
    #[inline]
    pub(crate) fn instruction(&self, value: Value, node: &Node) -> Instruction {
        let (out, count) = (self.slots.start(value) as u32, node.ty.lanes() as u32);
        let mut places = Places { out, count, ..Places::default() };
        for (index, &operand) in node.operands.iter().take(3).enumerate() {
            places.starts[index] = self.slots.start(operand) as u32;
            places.lengths[index] = self.function[operand].ty.lanes() as u16;
        }
        let promises = node.attributes.as_deref();
        let needs_care = node.op.callee().is_some()
            || promises.is_some_and(|it| {
                it.operands.iter().chain([&it.result]).any(restricts)
                    || it.operands.iter().any(guards)
                    || it.site.is_some()
                    || it.is_tail
                    || it.ordering.is_some()
            });
        Instruction {
            action: self.action(value, node).unwrap_or(Action::Other),
            places,
            value,
            needs_care,
        }
    }

    #[inline]
    fn action(&self, value: Value, node: &Node) -> Option<Action> {
        let classed = || (node, self.slots.classes.of(value));
        let (operand, element) =
            (|at: usize| self.function[node.operands[at]].ty, node.ty.element());
        Some(match node.op {
            Op::Const(ref constant) if !node.ty.holds_pointers() => match constant.stored_lanes() {
                &[Lane::Bits(bits)] => Action::Splat(bits.try_into().ok()?, element.bits() as u8),
                _ => return None,
            },
            Op::Select if !element.is_float() && operand(0).lanes() == node.ty.lanes() => {
                Action::Select(element)
            }
            Op::Address { stride: bytes } => Action::Address(Stride {
                bytes,
                index_width: operand(1).lane_bits(),
                flags: node.flags,
            }),
            Op::Load(access) => Action::Load(Transfer::new(self.root, classed(), access, node.ty)),
            Op::Store(access) => {
                Action::Store(Transfer::new(self.root, classed(), access, operand(0)))
            }
            _ => {
                let from = self.function[*node.operands.first()?].ty.element();
                let are_same = node.operands.get(1) == node.operands.first();
                if let Some(mut op) = FloatScalar::of(self.function, node, self.slots.floats) {
                    op.flags -=
                        self.slots.idle_flags.get(value.index()).copied().unwrap_or_default();
                    // One with two results is no action.
                    return (node.op.intrinsic() != Some(laneproof_ir::Intrinsic::Frexp))
                        .then_some(Action::Float(op, are_same));
                }
                let op =
                    Scalar::of(node, from.bits()).filter(|_| from.is_int() && element.is_int())?;
                Action::Integer(Integer { op, are_same, kernel: kernel(op) })
            }
        })
    }
}
