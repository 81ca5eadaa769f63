//! Which bits and lanes go where, in bitcasts and in the instruction sets' own shuffles.

use laneproof_ir::{ByteOrder, TargetIntrinsic, TargetOp};

use crate::scalar::ones;

/// Lanes of one width, packed without padding.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    pub(crate) lanes: usize,
    pub(crate) width: u32,
}

impl From<laneproof_ir::Type> for Packing {
    fn from(ty: laneproof_ir::Type) -> Self {
        Self { lanes: ty.lanes(), width: ty.lane_bits() }
    }
}

/// The bits that one old lane gives to one new lane.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) from_lane: usize,
    pub(crate) from_bit: u32,
    pub(crate) to_lane: usize,
    pub(crate) to_bit: u32,
    pub(crate) width: u32,
}

impl Piece {
    /// This piece of a new lane's bits, in its place in the old lane.
    pub(crate) fn backwards(self, bits: u128) -> u128 {
        (bits >> self.to_bit & ones(self.width)) << self.from_bit
    }
}

/// The pieces of a bitcast from the least significant up, until either side runs out.
#[inline]
pub(crate) fn pieces(from: Packing, to: Packing, order: ByteOrder) -> impl Iterator<Item = Piece> {
    let lane = move |rank: usize, of: Packing| {
        if order == ByteOrder::Big { of.lanes - 1 - rank } else { rank }
    };
    let (mut from_rank, mut from_bit, mut to_rank, mut to_bit) = (0, 0, 0, 0);
    std::iter::from_fn(move || {
        if from_rank == from.lanes || to_rank == to.lanes {
            return None;
        }
        let width = (from.width - from_bit).min(to.width - to_bit);
        let piece = Piece {
            from_lane: lane(from_rank, from),
            from_bit,
            to_lane: lane(to_rank, to),
            to_bit,
            width,
        };
        (from_bit, to_bit) = (from_bit + width, to_bit + width);
        if from_bit == from.width {
            (from_rank, from_bit) = (from_rank + 1, 0);
        }
        if to_bit == to.width {
            (to_rank, to_bit) = (to_rank + 1, 0);
        }
        Some(piece)
    })
}

/// An intrinsic that looks each lane up in a table. Some bits of the index select an entry, and a
/// selector past the last entry gives zero or the fallback operand's lane.
#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    pub(crate) index_operand: usize,
    pub(crate) fallback_operand: Option<usize>,
    /// The selector is `index >> shift & mask`.
    pub(crate) shift: u32,
    pub(crate) mask: u128,
    pub(crate) entries: usize,
    /// Whether each block of `entries` lanes has a table of its own.
    pub(crate) in_blocks: bool,
    first_table: usize,
    table_stride: usize,
    table_lanes: usize,
}

impl Lookup {
    /// The lookup that `intrinsic` does; `None` for a pack.
    pub(crate) fn of(intrinsic: &TargetIntrinsic) -> Option<Self> {
        let lanes = intrinsic.result.lanes();
        let last = intrinsic.operands.len() - 1;
        let modulo = |entries: usize| Self {
            index_operand: 1,
            fallback_operand: None,
            shift: 0,
            mask: entries as u128 - 1,
            entries,
            in_blocks: false,
            first_table: 0,
            table_stride: 1,
            table_lanes: lanes,
        };
        let neon = |first_table: usize| Self {
            index_operand: last,
            fallback_operand: (first_table == 1).then_some(0),
            mask: 0xff,
            first_table,
            table_lanes: 16,
            ..modulo(16 * (last - first_table))
        };
        Some(match intrinsic.op {
            TargetOp::ShuffleBytes => Self { mask: 0x8f, in_blocks: true, ..modulo(16) },
            TargetOp::Permute => modulo(lanes),
            TargetOp::PermuteTwo => Self { table_stride: 2, ..modulo(2 * lanes) },
            TargetOp::PermuteInBlock if intrinsic.result.lane_bits() == 64 => {
                Self { shift: 1, in_blocks: true, ..modulo(2) }
            }
            TargetOp::PermuteInBlock => Self { in_blocks: true, ..modulo(4) },
            TargetOp::Table => neon(0),
            TargetOp::TableExtend => neon(1),
            TargetOp::PackSigned | TargetOp::PackUnsigned => return None,
        })
    }

    /// The operand and lane that hold `entry` of result lane `lane`'s table.
    pub(crate) fn entry(&self, lane: usize, entry: usize) -> (usize, usize) {
        let at = entry + if self.in_blocks { lane - lane % self.entries } else { 0 };
        (self.first_table + at / self.table_lanes * self.table_stride, at % self.table_lanes)
    }
}

/// The operand and lane that a pack saturates into result lane `lane`.
pub(crate) fn packed_lane(intrinsic: &TargetIntrinsic, lane: usize) -> (usize, usize) {
    let half_block = 64 / intrinsic.result.lane_bits() as usize;
    (lane / half_block % 2, lane / (2 * half_block) * half_block + lane % half_block)
}

/// The least and greatest signed value that a pack keeps, at the width of its operands.
pub(crate) fn pack_limits(intrinsic: &TargetIntrinsic) -> (u128, u128) {
    let width = intrinsic.result.lane_bits();
    match intrinsic.op {
        TargetOp::PackSigned => (ones(2 * width) & !ones(width - 1), ones(width - 1)),
        _ => (0, ones(width)),
    }
}
