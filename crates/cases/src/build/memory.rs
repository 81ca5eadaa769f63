//! Pointers, the addresses near them, and the symbols of the module.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use laneproof_ir::{
    Access, BinaryOp, CallAttributes, CastOp, Element, Flags, Intrinsic, Node, Op, Symbols, Type,
    Value,
};

use super::Builder;
use crate::ops::Ops;

/// The type of indices, counters and lengths.
pub(crate) const INDEX: Type = Type::int(64);

/// A pointer, and the alignment that it keeps of the pointer that it is computed from.
#[derive(Clone, Copy)]
pub(crate) struct AlignedPointer {
    pub(crate) pointer: Value,
    pub(crate) align: u32,
}

/// The bytes of a lane, if it fills a power of two of them.
pub(crate) fn lane_bytes(ty: Type) -> Option<u32> {
    (ty.lane_bits() >= 8 && ty.lane_bits().is_power_of_two()).then_some(ty.lane_bits() / 8)
}

/// A name that only the same content has, since the functions of a batch share a module.
pub(crate) fn named_by(prefix: &str, content: &impl Hash) -> Box<str> {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(content);
    format!("{prefix}.{hash:016x}").into()
}

impl Builder<'_, '_> {
    pub(crate) fn symbols(&mut self) -> &mut Symbols {
        Arc::make_mut(self.function.symbols.get_or_insert_default())
    }

    /// A parameter that is a pointer.
    pub(crate) fn pointer(&mut self) -> Option<Value> {
        let is_pointer =
            |_, node: &Node| node.ty == Type::POINTER && matches!(node.op, Op::Param(_));
        match self.earlier(is_pointer) {
            Some(known) if self.closed || !self.dice.chance(35) => Some(known),
            _ => (!self.closed).then(|| self.function.add_param(Type::POINTER)),
        }
    }

    /// A value of `ty` that is mostly variable, and never over `most`, which is all ones.
    pub(crate) fn bounded(&mut self, ty: Type, most: u128) -> Value {
        let variable = self.laxly(|b| {
            let raw = b.dice.chance(80).then(|| b.leaf(ty))?;
            b.binary_by(BinaryOp::And, raw, most)
        });
        variable.unwrap_or_else(|| {
            self.lanes_with(ty, None, |dice, _| dice.below(most as usize + 1) as u128)
        })
    }

    /// The address of element `index`, with the flags that suit an index of either sign.
    pub(crate) fn address(&mut self, base: Value, index: Value, stride: u32) -> Value {
        let widest = if self.ty(base).is_vector() { base } else { index };
        let ty = self.ty(widest).with_element(Element::Pointer);
        let flags = match self.dice.below(8) {
            _ if !self.style.aim.poison => Flags::empty(),
            0..=5 => Flags::INBOUNDS,
            6 if self.style.aim.reads(19) => Flags::NUSW,
            _ => Flags::empty(),
        };
        let node = Node::new(Op::Address { stride }, ty, &[base, index]);
        self.function.push(node.with_flags(flags))
    }

    /// The address of an element at or after `base`.
    pub(crate) fn address_after(&mut self, base: Value, index: Value, stride: u32) -> Value {
        let address = self.address(base, index, stride);
        if self.style.aim.poison && self.style.aim.reads(19) && self.dice.chance(25) {
            self.function[address].flags |= Flags::NUW;
        }
        address
    }

    /// A place for `ty` a few lanes or vectors from `base`, so that two of them often overlap.
    pub(crate) fn place_near(&mut self, base: Value, ty: Type) -> Option<AlignedPointer> {
        let (lane, whole) = (lane_bytes(ty)?, ty.bytes().next_power_of_two() as u32);
        let stride = self.dice.pick(&[lane, lane, lane, whole, whole, 1]);
        let form = if self.style.ops.meets(Ops::ADDRESS) { self.dice.below(11) } else { 0 };
        let pointer = match form {
            0 | 1 => return Some(AlignedPointer { pointer: base, align: whole.min(64) }),
            2..=4 => {
                let index = self.dice.between(1, 4);
                let index = self.splat(INDEX, index as u128);
                self.address_after(base, index, stride)
            }
            5 => {
                let index = self.dice.between(1, 4);
                let index = self.splat(INDEX, (index as u128).wrapping_neg());
                self.address(base, index, stride)
            }
            6 | 7 => {
                let index = self.bounded(INDEX, 3);
                self.address_after(base, index, stride)
            }
            8 => {
                let narrow = self.bounded(Type::int(32), 7);
                let extension = self.dice.pick(&[CastOp::SExt, CastOp::ZExt]);
                let index = self.laxly(|b| b.resize(extension, narrow, INDEX)).unwrap_or(narrow);
                let element = self.address_after(base, index, stride);
                let step = self.dice.pick(&[1, u128::MAX]);
                let step = self.splat(INDEX, step);
                self.address(element, step, stride)
            }
            10 => {
                let offset = self.distant_offset(stride);
                let offset = self.splat(INDEX, offset);
                self.address(base, offset, 1)
            }
            _ => {
                // The oracle draws a parameter small if an address depends on it.
                let known = self.earlier(|_, it| it.ty == INDEX && matches!(it.op, Op::Param(_)));
                let index =
                    known.or_else(|| (!self.closed).then(|| self.function.add_param(INDEX)))?;
                self.address(base, index, stride)
            }
        };
        Some(AlignedPointer { pointer, align: stride.min(64) })
    }

    /// A multiple of `stride` that just fits the displacement of some instruction, or just does not.
    fn distant_offset(&mut self, stride: u32) -> u128 {
        let widths = [7, 8, 9, 10, 11, 12, 15, 16, 17, 19, 24, 31, 32, 33];
        let reach = if self.style.aim.far_offsets { widths.len() } else { 9 };
        let edge = 1_i128 << self.dice.pick(&widths[..reach]);
        let offset = self.dice.pick(&[edge, edge, -edge])
            + self.dice.pick(&[0, -1, -1, -2, 1]) * i128::from(stride);
        (offset - offset % i128::from(stride)) as u128
    }

    /// A place for `ty` near some parameter, or near one of two.
    pub(crate) fn place(&mut self, ty: Type) -> Option<AlignedPointer> {
        let mut base = self.pointer()?;
        if self.dice.chance(8) {
            let (other, condition) = (self.pointer()?, self.leaf(Type::int(1)));
            base = self.select(condition, base, other).unwrap_or(base);
        }
        self.place_near(base, ty)
    }

    /// What an access of `ty` promises: the alignment of the whole, of a lane, or none.
    fn alignment(&mut self, place: AlignedPointer, ty: Type) -> u32 {
        let (whole, lane) = (ty.bytes().next_power_of_two() as u32, lane_bytes(ty).unwrap_or(1));
        self.dice.pick(&[whole, lane, lane, 1]).min(place.align)
    }

    pub(crate) fn load(&mut self, place: AlignedPointer, ty: Type) -> Option<Value> {
        let align = self.alignment(place, ty);
        self.emit(Op::Load(Access { offset: 0, align }), ty, &[place.pointer])
    }

    pub(crate) fn store(&mut self, value: Value, place: AlignedPointer) -> Option<Value> {
        let align = self.alignment(place, self.ty(value));
        self.emit(Op::Store(Access { offset: 0, align }), Type::VOID, &[value, place.pointer])
    }

    /// A masked access, whose operands but the pointer are `others`.
    pub(crate) fn masked(
        &mut self,
        intrinsic: Intrinsic,
        place: AlignedPointer,
        data: Type,
        others: &[Value],
    ) -> Option<Value> {
        use Intrinsic::*;
        let (at, mut operands) = (intrinsic.masked_pointer()?, others.to_vec());
        operands.insert(at, place.pointer);
        let is_whole = matches!(intrinsic, MaskedLoad | MaskedStore | VpLoad | VpStore);
        let mut attributes = CallAttributes::default();
        attributes.operands.resize(operands.len(), Default::default());
        attributes.operands[at].align =
            self.alignment(place, if is_whole { data } else { data.lane_type() });
        let call = self.intrinsic(intrinsic, if at == 0 { data } else { Type::VOID }, &operands)?;
        self.function[call].attributes = Some(attributes.into());
        Some(call)
    }
}
