//! A value of the IR, in as many registers as it needs.

use laneproof_ir::{BinaryOp, CastOp, Element, Type};

use crate::meaning::stored;
use crate::steps::{Reg, Steps};
use crate::syntax::{Held, Operation, Syntax};

/// A value of the IR. A vector of one lane is held as a scalar.
#[derive(Clone, Debug)]
pub(crate) struct Whole {
    pub(crate) ty: Type,
    /// How many of its lanes each part has, a power of two.
    pub(crate) per_part: usize,
    pub(crate) parts: Vec<Reg>,
}

impl Whole {
    pub(crate) fn scalar(ty: Type, reg: Reg) -> Self {
        Self { ty, per_part: 1, parts: vec![reg] }
    }

    /// The part that has a lane, and the lane's number there.
    pub(crate) fn lane(&self, lane: usize) -> (Reg, usize) {
        (self.parts[lane / self.per_part], lane % self.per_part)
    }

    /// Its one register, if it fills that.
    pub(crate) fn filling(&self) -> Option<Reg> {
        Some(self.parts[0]).filter(|it| self.parts.len() == 1 && it.held.lanes == self.ty.lanes())
    }
}

impl<S: Syntax> Steps<'_, S> {
    /// What holds so many lanes of a type.
    pub(crate) fn holder(&self, ty: Type, lanes: usize) -> Held {
        if ty.lanes() == 1 {
            return Held::scalar(ty.element());
        }
        let register = self.register(stored(ty).element(), lanes);
        if ty.lane_bits() == 1 { register.mask() } else { register }
    }

    /// The most lanes of a type that go in one part.
    pub(crate) fn per_part(&self, ty: Type) -> usize {
        ty.lanes().next_power_of_two().min(self.most_lanes(stored(ty).lane_bits()))
    }

    /// A value, from each of its parts. `part` is given the number of its first lane.
    pub(crate) fn whole(
        &mut self,
        (ty, per_part): (Type, usize),
        mut part: impl FnMut(&mut Self, usize) -> Option<Reg>,
    ) -> Option<Whole> {
        let parts = (0..ty.lanes()).step_by(per_part).map(|start| part(self, start));
        Some(Whole { ty, per_part, parts: parts.collect::<Option<_>>()? })
    }

    /// A register with some consecutive lanes of a value.
    pub(crate) fn slice(&mut self, value: &Whole, start: usize, count: usize) -> Option<Reg> {
        if value.ty.lanes() == 1 || value.per_part == count {
            return Some(value.parts[start / count % value.parts.len()]);
        }
        let lane = |lane| (lane < value.ty.lanes()).then(|| value.lane(lane));
        self.collect(value.ty, &Vec::from_iter((start..start + count).map(lane)))
    }

    /// A register of these lanes, which are of vectors or masks of a type.
    pub(crate) fn collect(&mut self, ty: Type, picks: &[Option<(Reg, usize)>]) -> Option<Reg> {
        if ty.lane_bits() > 1 {
            return self.gather(self.register(ty.element(), picks.len()), picks);
        }
        let widths = picks.iter().flatten().map(|(mask, _)| mask.held.width());
        let width = widths.fold(stored(ty.with_lanes(picks.len().max(2))).lane_bits(), u32::min);
        let (element, mut converted) = (Element::Int(width as u8), Vec::<(Reg, Reg)>::new());
        for &(mask, _) in picks.iter().flatten() {
            if converted.iter().all(|it| it.0 != mask) {
                let held = self.register(element, mask.held.lanes);
                converted.push((mask, self.resize_lanes(CastOp::SExt, mask, held)?));
            }
        }
        let of_integers = |pick: &Option<(Reg, usize)>| {
            pick.and_then(|(mask, lane)| Some((converted.iter().find(|it| it.0 == mask)?.1, lane)))
        };
        let held = self.register(element, picks.len());
        let lanes = self.gather(held, &Vec::from_iter(picks.iter().map(of_integers)))?;
        self.make(Operation::ToMask, held.mask(), &[lanes])
    }

    /// A register with these bits in all but so many low lanes.
    pub(crate) fn padded(&mut self, vector: Reg, count: usize, bits: u128) -> Option<Reg> {
        if count >= vector.held.lanes {
            return Some(vector);
        }
        let is_own = self.constant(vector.held.mask(), |lane| (lane < count).into())?;
        let padding = self.splat(vector.held, bits)?;
        self.select(is_own, vector, padding)
    }

    /// A value of up to 64 bits as an integer.
    fn packed(&mut self, value: &Whole) -> Option<Reg> {
        let (ty, held) = (value.ty, Held::int(value.ty.bits() as u32));
        if ty.lanes() == 1 {
            return self.bitcast(value.parts[0], held);
        } else if ty.lane_bits() > 1 {
            let vector = self.slice(value, 0, ty.lanes().next_power_of_two())?;
            let words = self.recut(vector, self.register(held.container().element, 1))?;
            return Some(self.extract(words, 0)?.taken_as(held));
        }
        let mut all = None;
        for (at, &mask) in value.parts.iter().enumerate() {
            let mut bits = self.make(Operation::Bits, Held::I64, &[mask])?;
            if value.parts.len() > 1 {
                bits = self.low_bits(bits, value.per_part as u32)?;
                bits = self.shift_by(BinaryOp::Shl, bits, (at * value.per_part) as u32)?;
            }
            all = Some(all.map_or(Some(bits), |lower| self.binary(BinaryOp::Or, lower, bits))?);
        }
        self.resize_lanes(CastOp::ZExt, all?, held)
    }

    /// The same bits, in lanes of another width.
    pub(crate) fn regroup(&mut self, value: &Whole, ty: Type) -> Option<Whole> {
        let (from, per_part) = (value.ty, self.per_part(ty));
        let held = self.holder(ty, per_part);
        if [from, ty].iter().all(|it| it.lanes() > 1 && it.lane_bits() > 1) {
            let source_lanes =
                |lanes: usize| lanes * ty.lane_bits() as usize / from.lane_bits() as usize;
            return self.whole((ty, per_part), |this, start| {
                let part = this.slice(value, source_lanes(start), source_lanes(per_part))?;
                this.recut(part, held)
            });
        }
        (ty.bits() <= 64).then_some(())?;
        let bits = self.packed(value)?;
        self.whole((ty, per_part), |this, start| {
            if !held.is_vector() {
                return this.bitcast(bits, held);
            } else if !held.is_mask {
                let words = this.register(bits.held.container().element, 1);
                let words = this.make(Operation::Splat, words, &[bits.in_container()])?;
                return this.recut(words, held);
            }
            let mut bits = this.resize_lanes(CastOp::ZExt, bits, Held::I64)?;
            if start > 0 {
                bits = this.shift_by(BinaryOp::LShr, bits, start as u32)?;
            }
            this.make(Operation::FromBits, held, &[bits])
        })
    }
}
