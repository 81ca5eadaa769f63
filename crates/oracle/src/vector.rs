//! Integer arithmetic on whole vectors of plain lanes.
//!
//! A kernel is [`Scalar`]'s meaning compiled for one operation on lanes of at most 64 bits.

use laneproof_ir::{BinaryOp, CastOp, Direction, Flags, Predicate};

use crate::places::Places;
use crate::scalar::{Operation, Scalar};

/// One lane in 16 bytes: up to 64 defined bits, or poison, or the number of a boxed cell.
#[derive(Clone, Copy, Default)]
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

#[inline(always)]
fn compute(op: Scalar, places: &Places, lanes: &mut [PlainLane]) -> bool {
    let (op, arity) = (op.within_64_bits(), op.arity());
    let (starts, mut lane) = (places.starts, 0);
    loop {
        let operand = |index: usize| match index < arity {
            true => lanes[starts[index] as usize + lane],
            false => PlainLane::default(),
        };
        let (a, b, c) = (operand(0), operand(1), operand(2));
        let (tags, bits) = (a.tag | b.tag | c.tag, [a.bits.into(), b.bits.into(), c.bits.into()]);
        lanes[places.out as usize + lane] = if tags < POISON && !op.traps(bits) {
            match op.is_poison(bits) {
                true => PlainLane::POISON,
                false => PlainLane::defined(op.value(bits) as u64),
            }
        } else if tags < BOXED && !op.divides() {
            PlainLane::POISON
        } else {
            return false;
        };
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
                _ if op.width().max(op.result_width()) > 64 => |_, _, _| false,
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
