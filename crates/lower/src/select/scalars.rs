//! Bytes that come from, or go to, general registers.

use smallvec::SmallVec;

use super::{Byte, Selector, Wanted, sources_of};
use crate::effect::Effect;
use crate::graph::Id;
use crate::model::{BLOCK, MAX_WIDTH};

impl Selector {
    /// The size of the integer that a node is, if it is an argument in a general register.
    pub(super) fn scalar_bytes(&self, id: Id) -> Option<u8> {
        self.scalars.iter().find(|(scalar, _)| *scalar == id).map(|&(_, bytes)| bytes)
    }

    /// Meets a register of which some bytes are in general registers.
    pub(super) fn place_scalars(&mut self, wanted: &Wanted) -> Id {
        let sources = sources_of(wanted);
        let scalars: SmallVec<[(Id, u8); 8]> =
            sources.iter().filter_map(|&id| Some((id, self.scalar_bytes(id)?))).collect();
        let is_defined = |byte: &Byte| *byte != Byte::Any;
        let spans_blocks = wanted[BLOCK..].iter().any(is_defined);
        if spans_blocks && scalars.len() > 2 {
            return self.block_by_block(wanted);
        }
        let mut rest = *wanted;
        let mut inserts = SmallVec::<[(Id, u8, u8); 8]>::new();
        for &(id, size) in scalars.iter().rev() {
            let lane = usize::from(size);
            let fits = |at: usize, byte: &Byte| {
                !is_defined(byte) || *byte == Byte::Of(id, (at % lane) as u8)
            };
            let is_own = |byte: &Byte| matches!(byte, Byte::Of(source, _) if *source == id);
            let (first, last) = (rest.iter().position(is_own), rest.iter().rposition(is_own));
            let index = first.unwrap_or(0) / lane;
            let is_one_lane = last.unwrap_or(0) / lane == index
                && rest[index * lane..][..lane].iter().enumerate().all(|(at, byte)| fits(at, byte));
            let is_spare =
                |byte: &Byte| !is_defined(byte) || (size >= 4 && *byte == Byte::Constant(0));
            let whole = if is_one_lane && index == 0 && rest[lane..].iter().all(is_spare) {
                Some(self.graph.apply(Effect::FromScalar(size.max(4)), &[id]))
            } else if rest.iter().enumerate().all(|(at, byte)| fits(at, byte)) {
                self.graph.try_apply(Effect::BroadcastScalar(size), 0, &[id])
            } else {
                None
            };
            let has_base = rest.iter().any(|byte| is_defined(byte) && !is_own(byte));
            if let Some(whole) = whole {
                let defined = rest.iter_mut().enumerate().filter(|(_, byte)| is_defined(byte));
                defined.for_each(|(at, byte)| *byte = Byte::Of(whole, at as u8));
            } else if is_one_lane && has_base && !spans_blocks {
                inserts.push((id, size, index as u8));
                rest[index * lane..][..lane].fill(Byte::Any);
            } else {
                let moved = self.graph.apply(Effect::FromScalar(size.max(4)), &[id]);
                for byte in &mut rest {
                    if let Byte::Of(source, _) = byte
                        && *source == id
                    {
                        *source = moved;
                    }
                }
            }
        }
        let base = self.place(&rest);
        inserts.into_iter().rev().fold(base, |base, (id, size, index)| {
            self.graph.apply_with(Effect::InsertScalar(size), index, &[base, id])
        })
    }

    /// x86 inserts a scalar only into the low block, so each block is built there.
    fn block_by_block(&mut self, wanted: &Wanted) -> Id {
        let mut joined = *wanted;
        for block in joined.chunks_mut(BLOCK) {
            let mut low = [Byte::Any; MAX_WIDTH];
            low[..BLOCK].copy_from_slice(block);
            let id = self.place(&low);
            let defined = block.iter_mut().enumerate().filter(|(_, byte)| **byte != Byte::Any);
            defined.for_each(|(at, byte)| *byte = Byte::Of(id, at as u8));
        }
        self.place(&joined)
    }

    /// A general register that starts with these bytes, and then has zeros if `zero_extends`.
    pub(crate) fn scalar(&mut self, bytes: &[Byte], zero_extends: bool) -> Id {
        let size = bytes.len();
        let whole_lane = |id: Id, first: u8| {
            let fits = |(byte, at): (&Byte, u8)| *byte == Byte::Any || *byte == Byte::Of(id, at);
            usize::from(first) % size == 0 && bytes.iter().zip(first..).all(fits)
        };
        let (mut vector, mut first) = match bytes[0] {
            Byte::Of(id, at) if whole_lane(id, at) && self.scalar_bytes(id).is_none() => (id, at),
            Byte::Of(id, 0) if whole_lane(id, 0) && !zero_extends => return id,
            _ => (self.register(bytes), 0),
        };
        if usize::from(first) >= BLOCK {
            vector = self.graph.apply_with(Effect::ExtractBlock, 1, &[vector]);
            first -= BLOCK as u8;
        }
        let size = size as u8;
        match first == 0 && !zero_extends {
            true => self.graph.apply(Effect::ToScalar(size.max(4)), &[vector]),
            false => self.graph.apply_with(Effect::ExtractScalar(size), first / size, &[vector]),
        }
    }
}
