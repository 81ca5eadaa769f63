//! Addresses, loads and stores.
//!
//! C and Rust forbid a pointer to leave its object, even for a moment. So an address has no variable:
//! its offsets are summed as integers, and added to its base where it is used.

use laneproof_ir::{Element, Intrinsic, Node, Op, Traits, Type, Value};

use crate::body::{At, Body, indexed, lane_number, variable};
use crate::syntax::{AlignedArray, Alignment, Storage, Written, bare, unwritable};
use crate::terms::{Terms, test};

/// The longest chain of addresses, each of which is computed from the one before.
pub(crate) const LONGEST_CHAIN: usize = 64;
/// The largest `alloca`.
const MOST_STACK_BYTES: u128 = 1 << 20;

/// A pointer and the bytes past it.
struct Address {
    base: String,
    /// Terms that are as wide as a pointer.
    offsets: Vec<String>,
    constant: u128,
}

impl Address {
    fn offset(&self, sums: Terms) -> Option<String> {
        let constant = self.constant & sums.ty.element().all_ones();
        let constant = (constant != 0).then(|| sums.literal(constant));
        self.offsets.iter().cloned().chain(constant).reduce(|sum, it| sums.apply(&sum, "+", &it))
    }

    /// The pointer, which is about to be used and so lies within its object.
    fn within(&self, sums: Terms) -> String {
        self.offset(sums).map_or(self.base.clone(), |it| (sums.syntax.offset)(&self.base, &it))
    }

    /// The address of one lane of what lies here.
    fn lane(mut self, at: At, bytes: usize, sums: Terms) -> Self {
        if let At::Lane(lane) = at {
            self.constant = self.constant.wrapping_add((lane * bytes) as u128);
        } else if at != At::Whole {
            let index = sums.cast(&lane_number(at), &sums.name());
            self.offsets.push(sums.apply_to(&index, "*", bytes as u128));
        }
        self
    }
}

impl Body<'_> {
    pub(crate) fn is_computed_address(&self, value: Value) -> bool {
        match &self.function[value].op {
            Op::Const(constant) => constant.as_address().is_some(),
            op => matches!(op, Op::Address { .. }),
        }
    }

    fn address(&mut self, value: Value, at: At) -> Address {
        let (node, sums) = (&self.function[value], self.dialect.addresses());
        let global = self.function.constant(value).and_then(|it| it.as_address());
        let Op::Address { stride } = node.op else {
            let base = match global.map(|(name, _)| self.names.global(name)) {
                Some(name) => (sums.syntax.address_of)(name, false),
                None => self.at(value, at),
            };
            return Address {
                base,
                offsets: Vec::new(),
                constant: global.map_or(0, |it| it.1) as u128,
            };
        };
        let (mut address, index) = (self.address(node.operands[0], at), node.operands[1]);
        let terms = self.dialect.lane_terms(self.ty(index));
        let known = self.function.constant(index).and_then(|constant| match at {
            At::Lane(lane) => Some(constant.lane(lane)),
            _ => constant.as_splat(),
        });
        if let Some(lane) = known {
            let spare = 128 - terms.bits();
            let index = (lane.bits().unwrap_or(0) << spare) as i128 >> spare;
            address.constant =
                address.constant.wrapping_add((index as u128).wrapping_mul(stride.into()));
            return address;
        }
        let index = self.at(index, at);
        let index = match terms.bits() == sums.bits() {
            true => index,
            false => sums.cast(&terms.signed(&index), &sums.name()),
        };
        address.offsets.push(if stride == 1 {
            index
        } else {
            sums.apply_to(&index, "*", stride.into())
        });
        address
    }

    /// A computed address as a value, which may lie anywhere.
    pub(crate) fn pointer(&mut self, value: Value, at: At) -> String {
        let (address, sums) = (self.address(value, at), self.dialect.addresses());
        match address.offset(sums) {
            None => address.base,
            Some(offset) => (sums.syntax.wrapping_offset)(&address.base, &offset),
        }
    }

    fn lane_bytes(&self, ty: Type) -> Written<usize> {
        match self.dialect.lane_terms(ty) {
            _ if ty.holds_pointers() => Ok(usize::from(self.dialect.pointer_bits) / 8),
            terms if terms.fills_room() => Ok(terms.room() as usize / 8),
            _ => unwritable("a masked access whose lanes are no power of two of bytes"),
        }
    }

    /// Reads lanes of type `ty` at an address, or writes `value` there.
    fn transfer(
        &self,
        address: &Address,
        (ty, at): (Type, At),
        align: u32,
        value: Option<&str>,
    ) -> Written {
        let (terms, pointer) =
            (self.dialect.terms(ty, at), address.within(self.dialect.addresses()));
        let size = self.lane_bytes(ty)? * terms.ty.lanes();
        let alignment = Alignment { align: size.min(align.max(1) as usize), size };
        Ok((terms.syntax.access)(&pointer, &terms.name(), alignment, value))
    }

    pub(crate) fn access(&mut self, value: Value) -> Written<()> {
        let node = &self.function[value];
        let (Op::Load(access) | Op::Store(access)) = node.op else { return Ok(()) };
        let stored = matches!(node.op, Op::Store(_)).then(|| node.operands[0]);
        let (ty, pointer) =
            (self.ty(stored.unwrap_or(value)), node.operands[node.operands.len() - 1]);
        let (Ok(bytes), sums) = (self.lane_bytes(ty), self.dialect.addresses()) else {
            return self.packed_access(value, stored, (pointer, access.offset));
        };
        let transfer = |body: &mut Self, at: At| {
            let mut address = body.address(pointer, At::Lane(0)).lane(at, bytes, sums);
            address.constant = address.constant.wrapping_add(access.offset.into());
            let stored = stored.map(|it| body.at(it, at));
            body.transfer(&address, (ty, at), access.align, stored.as_deref())
        };
        match (stored, self.dialect.is_whole(ty)) {
            (None, true) => transfer(self, At::Whole).map(|it| self.define(value, &it)),
            (None, false) => self.define_lanes(value, transfer),
            (Some(_), true) => transfer(self, At::Whole).map(|it| self.line(it)),
            (Some(_), false) => self.each_lane(ty, transfer),
        }
    }

    /// Loads `value` or stores another a byte at a time, since its lanes lie packed in memory.
    fn packed_access(
        &mut self,
        value: Value,
        stored: Option<Value>,
        (pointer, offset): (Value, u32),
    ) -> Written<()> {
        let (ty, sums) = (self.ty(stored.unwrap_or(value)), self.dialect.addresses());
        if ty.bytes() > Type::MAX_LANES {
            return unwritable(format_args!("{ty} in memory"));
        }
        let bytes = Type::vector(Element::Int(8), ty.bytes());
        let transfer = |body: &mut Self, byte: usize, stored: Option<&str>| {
            let at = At::Lane(offset as usize + byte);
            let address = body.address(pointer, At::Lane(0)).lane(at, 1, sums);
            body.transfer(&address, (bytes, at), 1, stored)
        };
        let Some(stored) = stored else {
            self.declare(&variable(value), ty);
            return (0..ty.lanes()).try_for_each(|lane| {
                let bits =
                    self.recut((ty, lane), bytes, |body, byte| transfer(body, byte, None))?;
                let place = indexed(&variable(value), ty, At::Lane(lane));
                self.line(format!("{place} = {};", bare(&bits)));
                Ok(())
            });
        };
        (0..bytes.lanes()).try_for_each(|byte| {
            let bits =
                self.recut((bytes, byte), ty, |body, lane| Ok(body.at(stored, At::Lane(lane))))?;
            transfer(self, byte, Some(&bits)).map(|statement| self.line(statement))
        })
    }

    /// A masked access, of neighbours, of a pointer for each lane, or of packed lanes.
    pub(crate) fn masked(&mut self, value: Value, intrinsic: Intrinsic) -> Written<()> {
        let node = &self.function[value];
        let (place, name) = (intrinsic.masked_pointer().unwrap_or(0), variable(value));
        let stored = intrinsic.is(Traits::EFFECT).then(|| node.operands[0]);
        let (pointer, mask) = (node.operands[place], node.operands[place + 1]);
        let ty = self.ty(stored.unwrap_or(value));
        let promises = node.attributes.as_ref().and_then(|it| it.operands.get(place));
        let (bytes, sums) = (self.lane_bytes(ty)?, self.dialect.addresses());
        if stored.is_none() {
            self.define_lanes(value, |body, at| Ok(body.at(node.operands[2], at)))?;
        }
        let is_packed = matches!(intrinsic, Intrinsic::ExpandLoad | Intrinsic::CompressStore);
        let count = is_packed.then(|| self.counter(value));
        self.each_lane(ty, |body, at| {
            let address = match body.address(pointer, at) {
                address if intrinsic.is(Traits::SPREAD) => address,
                address => address.lane(count.as_deref().map_or(at, At::Index), bytes, sums),
            };
            let (lane, align) =
                (stored.map(|it| body.at(it, at)), promises.map_or(1, |it| it.align));
            let mut statement = body.transfer(&address, (ty, at), align, lane.as_deref())?;
            if stored.is_none() {
                statement = format!("{} = {};", indexed(&name, ty, at), bare(&statement));
            }
            statement.extend(count.iter().map(|count| format!(" {count} += 1;")));
            let is_on = body.is_set(mask, at);
            Ok(body.when(&is_on, &statement))
        })
    }

    /// An `alloca`, or a copy or a filling of bytes.
    pub(crate) fn bytes(&mut self, value: Value, intrinsic: Intrinsic) -> Written<()> {
        let (node, sums) = (&self.function[value], self.dialect.addresses());
        if intrinsic == Intrinsic::Alloca {
            return self.stack_slot(value, node);
        }
        let to = self.address(node.operands[0], At::Lane(0)).within(sums);
        let from = match intrinsic {
            Intrinsic::MemSet => self.at(node.operands[1], At::Lane(0)),
            _ => self.address(node.operands[1], At::Lane(0)).within(sums),
        };
        let length = sums.cast(&self.at(node.operands[2], At::Lane(0)), "usize");
        let call = (sums.syntax.bytes)(intrinsic, &to, &from, &length);
        // LLVM allows any pointer for no bytes, and a copy of bytes onto themselves.
        let mut has_work = test(&length, "!=", "0");
        if intrinsic == Intrinsic::MemCpy {
            has_work = test(&has_work, "&&", &test(&to, "!=", &from));
        }
        self.line(self.when(&has_work, &call));
        Ok(())
    }

    /// It starts as zeros, since reading what was never written is undefined.
    fn stack_slot(&mut self, value: Value, node: &Node) -> Written<()> {
        let promised = node.attributes.as_ref().map(|it| &it.result);
        let (size, align) = promised.map_or((0, 1), |it| (it.dereferenceable, it.align.max(1)));
        let bytes = self.immediate(node, 0).saturating_mul(size.into()).max(1);
        let repeats = self.function.has_loop() && self.function.block_of(value).0 > 0;
        if self.function.constant(node.operands[0]).is_none() || bytes > MOST_STACK_BYTES || repeats
        {
            return unwritable("an alloca that varies, repeats or is over 1 MiB");
        }
        let (name, syntax) = (&format!("slot{}", value.index()), self.dialect.syntax);
        let (storage, length, align) = (Storage::Variable, bytes as u64, align.into());
        let slot = AlignedArray { storage, name, element: "u8", length, align, content: None };
        self.line_at_top(&(syntax.aligned_array)(&slot));
        self.define(value, &(syntax.address_of)(name, true));
        Ok(())
    }
}
