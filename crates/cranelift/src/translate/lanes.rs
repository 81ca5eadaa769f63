//! The ways from one layout of registers to another.

use cranelift_codegen::ir::{
    self as clif, ConstantData, Endianness, InstBuilder, MemFlagsData, types,
};
use laneproof_ir::{Element, Type};

use super::Translator;
use super::held::{Held, int, register_type};

impl Translator<'_> {
    pub(super) fn type_of(&self, value: clif::Value) -> clif::Type {
        self.cursor.func.dfg.value_type(value)
    }

    /// The same bits under another type.
    pub(super) fn retype(&mut self, value: clif::Value, ty: clif::Type) -> clif::Value {
        if self.type_of(value) == ty {
            return value;
        }
        let flags = MemFlagsData::new().with_endianness(Endianness::Little);
        self.cursor.ins().bitcast(ty, flags, value)
    }

    /// A scalar, or a vector with `bits` in each lane.
    pub(super) fn immediate(&mut self, ty: clif::Type, bits: u128) -> clif::Value {
        if ty.is_vector() {
            let lane = &bits.to_le_bytes()[..ty.lane_type().bytes() as usize];
            return self.vector(ty, lane.repeat(ty.lane_count() as usize));
        }
        if ty == types::I128 {
            let [low, high] = [bits, bits >> 64].map(|half| self.immediate(types::I64, half));
            return self.cursor.ins().iconcat(low, high);
        }
        self.cursor.ins().iconst(ty, (bits & Element::Int(ty.bits() as u8).all_ones()) as i64)
    }

    fn vector(&mut self, ty: clif::Type, bytes: Vec<u8>) -> clif::Value {
        let constant = self.cursor.func.dfg.constants.insert(ConstantData::from(bytes));
        self.cursor.ins().vconst(ty, constant)
    }

    pub(super) fn constant(&mut self, ty: Type, width: u32, lane: impl Fn(usize) -> u128) -> Held {
        let lane =
            |index| if ty.lane_bits() == 1 { lane(index).wrapping_neg() } else { lane(index) };
        let register = register_type(ty, width);
        let step = register.lane_count() as usize;
        let registers = (0..ty.lanes()).step_by(step).map(|first| {
            if !register.is_vector() {
                return self.immediate(register, lane(first));
            }
            let bytes = |index| lane(index).to_le_bytes().into_iter().take(width as usize / 8);
            self.vector(register, (first..first + step).flat_map(bytes).collect())
        });
        Held { ty, width, registers: registers.collect() }
    }

    pub(super) fn lane(&mut self, held: &Held, index: usize) -> clif::Value {
        let step = held.lanes_per_register();
        let register = held.registers[index / step];
        if held.is_packed() {
            self.cursor.ins().extractlane(register, (index % step) as u8)
        } else {
            register
        }
    }

    /// Puts a value together from scalars of this width.
    pub(super) fn gather(
        &mut self,
        ty: Type,
        width: u32,
        mut lane: impl FnMut(&mut Self, usize) -> clif::Value,
    ) -> Held {
        let register = register_type(ty, width);
        let mut registers = Vec::new();
        for index in 0..ty.lanes() {
            let (scalar, place) = (lane(self, index), index % register.lane_count() as usize);
            match registers.last_mut() {
                Some(last) if place > 0 => {
                    *last = self.cursor.ins().insertlane(*last, scalar, place as u8)
                }
                _ if register.is_vector() => {
                    registers.push(self.cursor.ins().splat(register, scalar))
                }
                _ => registers.push(scalar),
            }
        }
        Held { ty, width, registers }
    }

    /// Applies `operation` to whole registers if `is_native`, and otherwise a lane at a time. The
    /// operands have one width.
    pub(super) fn map<const N: usize>(
        &mut self,
        operands: [&Held; N],
        is_native: bool,
        operation: impl Fn(&mut Self, [clif::Value; N]) -> clif::Value,
    ) -> Held {
        let Held { ty, width, ref registers } = *operands[0];
        if !is_native {
            return self.gather(ty, width, |this, index| {
                let lanes = operands.map(|operand| this.lane(operand, index));
                operation(this, lanes)
            });
        }
        let each = |index| operation(self, operands.map(|operand| operand.registers[index]));
        Held { ty, width, registers: (0..registers.len()).map(each).collect() }
    }

    pub(super) fn resize_scalar(
        &mut self,
        scalar: clif::Value,
        width: u32,
        signed: bool,
    ) -> clif::Value {
        match self.type_of(scalar).bits() {
            from if from == width => scalar,
            from if from > width => self.cursor.ins().ireduce(int(width), scalar),
            _ if signed => self.cursor.ins().sextend(int(width), scalar),
            _ => self.cursor.ins().uextend(int(width), scalar),
        }
    }

    /// Extends or truncates each lane to `width`.
    pub(super) fn resize(&mut self, held: &Held, width: u32, signed: bool) -> Held {
        let mut held = held.clone();
        if held.width != width && (!held.is_packed() || width == 128) || held.width == 128 {
            return self.gather(held.ty, width, |this, index| {
                let lane = this.lane(&held, index);
                this.resize_scalar(lane, width, signed)
            });
        }
        while held.width < width {
            held.width *= 2;
            let count = held.ty.lanes().div_ceil(held.lanes_per_register());
            let widen = |index: usize| {
                let (narrow, ins) = (held.registers[index / 2], self.cursor.ins());
                match (index.is_multiple_of(2), signed) {
                    (true, true) => ins.swiden_low(narrow),
                    (true, false) => ins.uwiden_low(narrow),
                    (false, true) => ins.swiden_high(narrow),
                    (false, false) => ins.uwiden_high(narrow),
                }
            };
            held.registers = (0..count).map(widen).collect();
        }
        while held.width > width {
            let halve =
                |pair: &[clif::Value]| self.halve(pair[0], pair[pair.len() - 1], held.is_mask());
            (held.registers, held.width) =
                (held.registers.chunks(2).map(halve).collect(), held.width / 2);
        }
        held
    }

    /// The low half of each lane of two registers.
    fn halve(&mut self, first: clif::Value, second: clif::Value, is_mask: bool) -> clif::Value {
        let ty = self.type_of(first);
        if ty == types::I64X2 {
            let even_words = std::array::from_fn(|byte| (byte / 4 * 8 + byte % 4) as u8);
            let bytes = self.shuffle_bytes(first, second, even_words);
            return self.retype(bytes, types::I32X4);
        }
        if is_mask {
            return self.cursor.ins().snarrow(first, second);
        }
        let low_half = self.immediate(ty, (1 << (ty.lane_bits() / 2)) - 1);
        let [first, second] = [first, second].map(|wide| self.cursor.ins().band(wide, low_half));
        self.cursor.ins().unarrow(first, second)
    }
}
