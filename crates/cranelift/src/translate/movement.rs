//! Shuffles, inserts, extracts, selects and the targets' own shuffles.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, ConstantData, InstBuilder, types};
use laneproof_exec::Target;
use laneproof_ir::{Element, Mask, Node, Op, TargetIntrinsic, TargetOp, Value};

use super::held::{Held, register_type, width};
use super::{Result, Translator};
use crate::error::unsupported;

impl Translator<'_> {
    pub(super) fn shuffle_bytes(
        &mut self,
        first: clif::Value,
        second: clif::Value,
        picks: [u8; 16],
    ) -> clif::Value {
        let [first, second] = [first, second].map(|it| self.retype(it, types::I8X16));
        let picks = self.cursor.func.dfg.immediates.push(ConstantData::from(&picks[..]));
        self.cursor.ins().shuffle(first, second, picks)
    }

    pub(super) fn shuffle(
        &mut self,
        node: &Node,
        mask: &Mask,
        first: &Held,
        second: &Held,
    ) -> Held {
        let sources = [first.clone(), self.resize(second, first.width, true)];
        let (ty, width, length) = (node.ty, first.width, first.ty.lanes());
        let (register, step) = (register_type(ty, width), first.lanes_per_register());
        // A poison or padding lane continues its neighbour, which keeps the patterns that rules match.
        let mut picks = Vec::<usize>::new();
        for lane in 0..ty.lanes().next_multiple_of(step) {
            let next = picks.last().map_or(0, |last| (last + 1) % (2 * length));
            picks.push(pick(mask, lane).unwrap_or(next));
        }
        if !first.is_packed() {
            return self.gather(ty, width, |this, at| {
                this.lane(&sources[picks[at] / length], picks[at] % length)
            });
        }
        if self.function[node.operands[0]].op == Op::Insert
            && picks[..ty.lanes()].iter().all(|&it| it == 0)
        {
            let scalar = self.lane(first, 0);
            let splat = self.cursor.ins().splat(register, scalar);
            return Held { ty, width, registers: vec![splat; picks.len() / step] };
        }
        let size = width as usize / 8;
        let registers = picks.chunks(step).map(|picks| {
            let bytes = std::array::from_fn(|byte| {
                let (source, lane) = (picks[byte / size] / length, picks[byte / size] % length);
                (sources[source].registers[lane / step], (lane % step * size + byte % size) as u8)
            });
            let gathered = self.gather_bytes(bytes);
            self.retype(gathered, register)
        });
        Held { ty, width, registers: registers.collect() }
    }

    /// One shuffle for the first two registers that the bytes come from, and one for each other.
    fn gather_bytes(&mut self, mut bytes: [(clif::Value, u8); 16]) -> clif::Value {
        loop {
            let first = bytes[0].0;
            let second =
                bytes.iter().map(|(from, _)| *from).find(|&from| from != first).unwrap_or(first);
            let picks = bytes
                .map(|(from, byte)| if from != first && from == second { byte + 16 } else { byte });
            let merged = self.shuffle_bytes(first, second, picks);
            for (place, entry) in bytes.iter_mut().enumerate() {
                if entry.0 == first || entry.0 == second {
                    *entry = (merged, place as u8);
                }
            }
            if bytes.iter().all(|(from, _)| *from == merged) {
                return merged;
            }
        }
    }

    /// A constant index, brought into range: past the end any lane will do for poison.
    fn constant_index(&self, index: Value, vector: &Held) -> Option<usize> {
        let bits = self.function.constant(index)?.lane(0).bits().unwrap_or(0);
        Some((bits % vector.ty.lanes() as u128) as usize)
    }

    /// `yes` if the index is `lane`, and otherwise `no`.
    fn at_index(
        &mut self,
        index: Value,
        lane: usize,
        yes: clif::Value,
        no: clif::Value,
    ) -> clif::Value {
        let held = self.held[index.index()].clone();
        let mut index = self.resize_scalar(held.registers[0], 32, false);
        if held.is_mask() {
            let one = self.immediate(types::I32, 1);
            index = self.cursor.ins().band(index, one);
        }
        let lane = self.immediate(types::I32, lane as u128);
        let is_here = self.cursor.ins().icmp(IntCC::Equal, index, lane);
        self.cursor.ins().select(is_here, yes, no)
    }

    pub(super) fn insert(&mut self, vector: &Held, element: &Held, index: Value) -> Held {
        let element = self.resize_scalar(element.registers[0], vector.width, true);
        let Some(lane) = self.constant_index(index, vector) else {
            return self.gather(vector.ty, vector.width, |this, lane| {
                let old = this.lane(vector, lane);
                this.at_index(index, lane, element, old)
            });
        };
        let (mut result, step) = (vector.clone(), vector.lanes_per_register());
        let register = &mut result.registers[lane / step];
        *register = if vector.is_packed() {
            let (own, typed) = (self.type_of(*register), natural_type(vector));
            let (old, new) =
                (self.retype(*register, typed), self.retype(element, typed.lane_type()));
            let inserted = self.cursor.ins().insertlane(old, new, (lane % step) as u8);
            self.retype(inserted, own)
        } else {
            element
        };
        result
    }

    pub(super) fn extract(&mut self, vector: &Held, index: Value) -> Held {
        let (ty, own) = (vector.ty.lane_type(), register_type(vector.ty, vector.width));
        let scalar = if let Some(lane) = self.constant_index(index, vector) {
            let mut typed = vector.clone();
            let register = &mut typed.registers[lane / vector.lanes_per_register()];
            *register = self.retype(*register, natural_type(vector));
            let scalar = self.lane(&typed, lane);
            self.retype(scalar, own.lane_type())
        } else {
            let first = self.lane(vector, 0);
            (1..vector.ty.lanes()).fold(first, |other, lane| {
                let here = self.lane(vector, lane);
                self.at_index(index, lane, here, other)
            })
        };
        Held { ty, width: width(ty), registers: vec![self.resize_scalar(scalar, width(ty), true)] }
    }

    pub(super) fn select(&mut self, condition: &Held, yes: &Held, no: &Held) -> Held {
        let no = self.resize(no, yes.width, true);
        if !condition.ty.is_vector() {
            let condition = condition.registers[0];
            return self.map([yes, &no], true, |this, [yes, no]| {
                this.cursor.ins().select(condition, yes, no)
            });
        }
        let mask = self.resize(condition, yes.width, true);
        self.map([yes, &no, &mask], true, |this, [yes, no, mask]| {
            match this.type_of(mask).is_vector() {
                true => this.cursor.ins().bitselect(mask, yes, no),
                false => this.cursor.ins().select(mask, yes, no),
            }
        })
    }

    pub(super) fn intrinsic(
        &mut self,
        intrinsic: &TargetIntrinsic,
        operands: &[Held],
    ) -> Result<Held> {
        let result = match (intrinsic.op, operands) {
            (TargetOp::ShuffleBytes, [table, indices]) => {
                self.map([table, indices], true, |this, [table, indices]| {
                    if this.arch == Target::X86_64 {
                        return this.cursor.ins().x86_pshufb(table, indices);
                    }
                    let significant = this.immediate(types::I8X16, 0x8f);
                    let indices = this.cursor.ins().band(indices, significant);
                    this.cursor.ins().swizzle(table, indices)
                })
            }
            (TargetOp::PackSigned, [first, second]) => {
                self.map([first, second], true, |this, [first, second]| {
                    this.cursor.ins().snarrow(first, second)
                })
            }
            (TargetOp::PackUnsigned, [first, second]) => {
                self.map([first, second], true, |this, [first, second]| {
                    this.cursor.ins().unarrow(first, second)
                })
            }
            (TargetOp::Table, [tables @ .., indices]) => self.look_up(tables, indices),
            (TargetOp::TableExtend, [fallback, tables @ .., indices]) => {
                let found = self.look_up(tables, indices);
                self.map([&found, fallback, indices], true, |this, [found, fallback, indices]| {
                    let end = this.immediate(types::I8X16, 16 * tables.len() as u128);
                    let is_inside = this.cursor.ins().icmp(IntCC::UnsignedLessThan, indices, end);
                    this.cursor.ins().bitselect(is_inside, found, fallback)
                })
            }
            _ => return Err(unsupported(intrinsic.name)),
        };
        Ok(Held { ty: intrinsic.result, width: width(intrinsic.result), ..result })
    }

    /// `swizzle` gives zero outside its table, so the tables' answers can be merged with `or`.
    fn look_up(&mut self, tables: &[Held], indices: &Held) -> Held {
        self.map([indices], true, |this, [mut indices]| {
            let mut found = this.cursor.ins().swizzle(tables[0].registers[0], indices);
            for table in &tables[1..] {
                let sixteen = this.immediate(types::I8X16, 16);
                indices = this.cursor.ins().isub(indices, sixteen);
                let more = this.cursor.ins().swizzle(table.registers[0], indices);
                found = this.cursor.ins().bor(found, more);
            }
            found
        })
    }
}

/// The source lane of a result lane, counted through both operands.
pub(super) fn pick(mask: &Mask, lane: usize) -> Option<usize> {
    mask.picks().get(lane)?.index()
}

/// Floats are held as integers, but Cranelift inserts and extracts them by rules of their own.
fn natural_type(held: &Held) -> clif::Type {
    match held.ty.element() {
        Element::Float => types::F32X4,
        Element::Double => types::F64X2,
        _ => register_type(held.ty, held.width),
    }
}
