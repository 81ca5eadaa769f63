//! One node, decoded: all that does not change from run to run.

use std::num::NonZeroU32;

use laneproof_ir::{
    Access, Attributes, Element, Flags, Function, Lane, Node, Op, PointerFlags, Type, Value,
};

use crate::environment::Environment;
use crate::float::FloatScalar;
use crate::places::Places;
use crate::scalar::Scalar;
use crate::vector::{Kernel, kernel};

/// Whether the attributes promise anything about a value's lanes.
#[inline]
pub(crate) fn restricts(promises: &Attributes) -> bool {
    promises.noundef
        || promises.range.is_some()
        || !promises.nofpclass.is_empty()
        || promises.align > 1
        || promises.dereferenceable > 0
        || promises.pointer.contains(PointerFlags::NONNULL)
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
    pub(crate) alias_tag: Option<NonZeroU32>,
}

impl Transfer {
    /// What `node` does to move a value of `ty`, where pointers are as wide as in `root`.
    pub(crate) fn new(root: &Function, node: &Node, access: Access, ty: Type) -> Self {
        let width = ty.lane_bits();
        Self {
            pointer: (),
            offset: access.offset,
            bytes: root.sized(ty).bytes() as u32,
            spare_bits: (ty.bits().next_multiple_of(8) - ty.bits()) as u8,
            lane_bytes: if matches!(width, 8 | 16 | 32 | 64) { width as u8 / 8 } else { 0 },
            align: access.align,
            element: ty.element(),
            alias_tag: node.attributes.as_ref().and_then(|it| it.result.alias_tag),
        }
    }
}

impl<P: Copy> Transfer<P> {
    #[inline]
    pub(crate) fn at<L>(&self, pointer: L) -> Transfer<L> {
        let Self { offset, bytes, spare_bits, lane_bytes, align, element, alias_tag, .. } = *self;
        Transfer { pointer, offset, bytes, spare_bits, lane_bytes, align, element, alias_tag }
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
    Float(FloatScalar),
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
    /// Where the lanes of each value start.
    pub(crate) starts: &'a [usize],
    pub(crate) floats: Environment,
}

impl Decoder<'_> {
    /// `node` gives `value` its lanes.
    #[inline]
    pub(crate) fn instruction(&self, value: Value, node: &Node) -> Instruction {
        let (out, count) = (self.starts[value.index()] as u32, node.ty.lanes() as u32);
        let mut places = Places { out, count, ..Places::default() };
        for (index, &operand) in node.operands.iter().take(3).enumerate() {
            places.starts[index] = self.starts[operand.index()] as u32;
            places.lengths[index] = self.function[operand].ty.lanes() as u16;
        }
        let promises = node.attributes.as_deref();
        let needs_care = node.op.callee().is_some()
            || promises.is_some_and(|it| it.operands.iter().chain([&it.result]).any(restricts));
        Instruction {
            action: self.action(node).unwrap_or(Action::Other),
            places,
            value,
            needs_care,
        }
    }

    #[inline]
    fn action(&self, node: &Node) -> Option<Action> {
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
            Op::Load(access) => Action::Load(Transfer::new(self.root, node, access, node.ty)),
            Op::Store(access) => Action::Store(Transfer::new(self.root, node, access, operand(0))),
            _ => {
                let from = self.function[*node.operands.first()?].ty.element();
                if let Some(op) = FloatScalar::of(node, from, self.floats) {
                    return Some(Action::Float(op));
                }
                let op =
                    Scalar::of(node, from.bits()).filter(|_| from.is_int() && element.is_int())?;
                let are_same = node.operands.get(1) == node.operands.first();
                Action::Integer(Integer { op, are_same, kernel: kernel(op) })
            }
        })
    }
}
