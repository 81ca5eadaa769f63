//! Loads, stores and bitcasts.

use cranelift_codegen::ir::{
    self as clif, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, types,
};
use laneproof_ir::Type;

use super::Translator;
use super::held::{Held, int, register_type, width};

/// Where a value lies in memory.
#[derive(Clone, Copy)]
pub(super) struct MemoryOperand {
    pub(super) base: clif::Value,
    pub(super) offset: usize,
    /// Whether it is aligned, and the bytes up to the end of its last register are its own.
    pub(super) is_padded: bool,
}

impl MemoryOperand {
    fn flags(self) -> MemFlagsData {
        if self.is_padded { MemFlagsData::trusted() } else { MemFlagsData::new().with_notrap() }
    }

    fn at(self, byte: usize) -> i32 {
        (self.offset + byte) as i32
    }

    /// The type of each access, unless it must be a lane.
    fn whole_registers(self, ty: Type) -> Option<clif::Type> {
        let fits = self.is_padded || ty.bytes().is_multiple_of(16);
        (fits && ty.lane_bits() > 1).then(|| register_type(ty, width(ty)))
    }
}

impl Translator<'_> {
    pub(super) fn load(&mut self, ty: Type, place: MemoryOperand) -> Held {
        let (flags, width) = (place.flags(), width(ty));
        if let Some(register) = place.whole_registers(ty) {
            let bytes = (0..ty.bytes()).step_by(register.bytes() as usize);
            let load = |byte| self.cursor.ins().load(register, flags, place.base, place.at(byte));
            return Held { ty, width, registers: bytes.map(load).collect() };
        }
        let flags = MemoryOperand { is_padded: false, ..place }.flags();
        self.gather(ty, width, |this, index| {
            let byte = index * ty.lane_bits() as usize / 8;
            let loaded = this.cursor.ins().load(int(width), flags, place.base, place.at(byte));
            if ty.lane_bits() > 1 {
                return loaded;
            }
            let bit = this.immediate(types::I8, 1 << (index % 8));
            let bit = this.cursor.ins().band(loaded, bit);
            this.cursor.ins().bmask(types::I8, bit)
        })
    }

    pub(super) fn store(&mut self, held: &Held, place: MemoryOperand) {
        let (pieces, place) = if place.whole_registers(held.ty).is_some() {
            (held.registers.clone(), place)
        } else if held.is_mask() {
            let bytes = (0..held.ty.bytes()).map(|byte| self.byte_of_mask(held, byte));
            (bytes.collect(), MemoryOperand { is_padded: false, ..place })
        } else {
            ((0..held.ty.lanes()).map(|index| self.lane(held, index)).collect(), place)
        };
        for (index, piece) in pieces.into_iter().enumerate() {
            let offset = place.at(index * self.type_of(piece).bytes() as usize);
            self.cursor.ins().store(place.flags(), piece, place.base, offset);
        }
    }

    fn byte_of_mask(&mut self, mask: &Held, byte: usize) -> clif::Value {
        let (step, end) = (mask.lanes_per_register(), mask.ty.lanes().min(8 * byte + 8));
        let mut bits = self.immediate(types::I32, 0);
        for first in (8 * byte..end).step_by(step) {
            let register = mask.registers[first / step];
            let some = match mask.is_packed() {
                true => self.cursor.ins().vhigh_bits(types::I32, register),
                false => self.resize_scalar(register, 32, false),
            };
            let [down, wanted, up] = [first % step, (1 << step.min(end - first)) - 1, first % 8]
                .map(|number| self.immediate(types::I32, number as u128));
            let some = self.cursor.ins().ushr(some, down);
            let some = self.cursor.ins().band(some, wanted);
            let some = self.cursor.ins().ishl(some, up);
            bits = self.cursor.ins().bor(bits, some);
        }
        self.resize_scalar(bits, 8, false)
    }

    pub(super) fn bitcast(&mut self, from: &Held, ty: Type) -> Held {
        let (width, register) = (width(ty), register_type(ty, width(ty)));
        if from.is_mask() || ty.lane_bits() == 1 {
            let size = ty.bytes().next_multiple_of(16) as u32;
            let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size, 4);
            let slot = self.cursor.func.create_sized_stack_slot(slot);
            let base = self.cursor.ins().stack_addr(types::I64, slot, 0);
            let place = MemoryOperand { base, offset: 0, is_padded: true };
            self.store(from, place);
            return self.load(ty, place);
        }
        let convert = |&value: &clif::Value| match self.type_of(value) {
            own if own.bits() == register.bits() => self.retype(value, register),
            own if own.is_vector() => {
                let vector = self.retype(value, register_type(ty.with_lanes(1), width));
                self.cursor.ins().extractlane(vector, 0)
            }
            _ => {
                // Cranelift's own operation takes only 32- and 64-bit lanes on every target.
                let scalar = self.resize_scalar(value, from.width.max(32), false);
                let vector = register_type(ty, from.width.max(32));
                let vector = self.cursor.ins().scalar_to_vector(vector, scalar);
                self.retype(vector, register)
            }
        };
        Held { ty, width, registers: from.registers.iter().map(convert).collect() }
    }
}
