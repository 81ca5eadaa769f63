//! Integer arithmetic and bitcasts on whole vectors of plain lanes.
//!
//! A kernel is [`Scalar`]'s meaning compiled for one operation on lanes of at most 64 bits.

use laneproof_ir::{BinaryOp, ByteOrder, CastOp, Direction, Flags, Predicate};

use crate::movement::{Packing, pieces};
use crate::places::Places;
use crate::scalar::{Operation, Scalar};

/// One lane in 16 bytes: up to 64 defined bits, or poison, or the number of a boxed cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PlainLane {
    pub(crate) bits: u64,
    /// [`POISON`], [`BOXED`], or else the provenance of defined bits.
    tag: u64,
}

const POISON: u64 = 1 << 32;
const BOXED: u64 = 1 << 33;

impl PlainLane {
    pub(crate) const POISON: Self = Self { bits: 0, tag: POISON };

    #[inline]
    pub(crate) const fn defined(bits: u64) -> Self {
        Self { bits, tag: 0 }
    }

    #[inline]
    pub(crate) const fn based_on(provenance: u32, bits: u64) -> Self {
        Self { bits, tag: provenance as u64 }
    }

    pub(crate) const fn boxed(number: usize) -> Self {
        Self { bits: number as u64, tag: BOXED }
    }

    #[inline]
    pub(crate) fn is_defined(self) -> bool {
        self.tag < POISON
    }

    #[inline]
    pub(crate) fn is_poison(self) -> bool {
        self.tag == POISON
    }

    /// Whether it is defined, and based on no pointer.
    #[inline]
    pub(crate) fn is_number(self) -> bool {
        self.tag == 0
    }

    #[inline]
    pub(crate) fn box_number(self) -> Option<usize> {
        (self.tag == BOXED).then_some(self.bits as usize)
    }

    #[inline]
    pub(crate) fn provenance(self) -> u32 {
        self.tag as u32
    }
}

/// Computes all lanes of an instruction, or gives false where one is boxed or may trap.
pub(crate) type Kernel = fn(Scalar, &Places, &mut [PlainLane]) -> bool;

/// One lane of an operation within 64 bits, unless an operand is boxed or it may trap.
#[inline(always)]
pub(crate) fn compute_lane(op: Scalar, [a, b, c]: [PlainLane; 3]) -> Option<PlainLane> {
    let (op, tags) = (op.within_64_bits(), a.tag | b.tag | c.tag);
    let bits = [a.bits.into(), b.bits.into(), c.bits.into()];
    if tags >= POISON || op.traps(bits) {
        return (tags < BOXED && !op.divides()).then_some(PlainLane::POISON);
    }
    Some(if op.is_poison(bits) {
        PlainLane::POISON
    } else {
        PlainLane::defined(op.value(bits) as u64)
    })
}

#[inline(always)]
fn compute(op: Scalar, places: &Places, lanes: &mut [PlainLane]) -> bool {
    let (arity, starts, mut lane) = (op.arity(), places.starts, 0);
    loop {
        let operand = |index: usize| match index < arity {
            true => lanes[starts[index] as usize + lane],
            false => PlainLane::default(),
        };
        let Some(result) = compute_lane(op, [operand(0), operand(1), operand(2)]) else {
            return false;
        };
        lanes[places.out as usize + lane] = result;
        lane += 1;
        if lane >= places.count as usize {
            return true;
        }
    }
}

/// The kernel for `op`. The commonest operations have their own, with flags and without.
pub(crate) fn kernel(op: Scalar) -> Kernel {
    macro_rules! among {
        ($($kind:ident($of:ident: $($variant:ident)*))*) => {
            match op.operation {
                _ if !op.is_within_64_bits() => |_, _, _| false,
                $($(Operation::$kind($of::$variant) => {
                    const OWN: Operation = Operation::$kind($of::$variant);
                    match op.flags.is_empty() {
                        true => |op, at, lanes| compute(op.of_kind(OWN, Flags::empty()), at, lanes),
                        false => |op, at, lanes| compute(op.of_kind(OWN, op.flags), at, lanes),
                    }
                })*)*
                _ => |op, at, lanes| compute(op, at, lanes),
            }
        };
    }
    among! {
        Binary(BinaryOp: Add Sub Mul And Or Xor Shl LShr AShr UMin UMax SMin SMax)
        Compare(Predicate: Eq Ne Ugt Uge Ult Ule Sgt Sge Slt Sle)
        Cast(CastOp: Trunc ZExt SExt)
        Funnel(Direction: Left Right)
    }
}

/// A bitcast, or false if a lane is wider than 64 bits, or is no number and not poison.
pub(crate) fn regroup(
    from: &[PlainLane],
    from_width: u32,
    to: &mut [PlainLane],
    to_width: u32,
    order: ByteOrder,
) -> bool {
    if from_width.max(to_width) > 64 || from.iter().any(|it| it.tag & !POISON != 0) {
        return false;
    }
    let (old, new) = (
        Packing { lanes: from.len(), width: from_width },
        Packing { lanes: to.len(), width: to_width },
    );
    let (mut lane, all) = (PlainLane::default(), u64::MAX >> (64 - to_width));
    for piece in pieces(old, new, order) {
        let part = from[piece.from_lane];
        lane.bits |= part.bits >> piece.from_bit << piece.to_bit;
        lane.tag |= part.tag;
        if piece.to_bit + piece.width == to_width {
            let PlainLane { bits, tag } = std::mem::take(&mut lane);
            to[piece.to_lane] =
                if tag == 0 { PlainLane::defined(bits & all) } else { PlainLane::POISON };
        }
    }
    true
}
