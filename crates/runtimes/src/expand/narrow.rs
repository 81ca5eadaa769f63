//! Integer scalars that do not fill their container.

use laneproof_ir::{BinaryOp, CastOp, Predicate, Traits, UnaryOp};

use crate::steps::{Reg, Steps};
use crate::syntax::{Held, Operation, Syntax};

impl<S: Syntax> Steps<'_, S> {
    /// The operation on the containers, if that gives the same.
    pub(crate) fn promote(&mut self, op: &Operation, held: Held, operands: &[Reg]) -> Option<Reg> {
        use BinaryOp::*;
        use Operation::{Binary, Compare, Negate, Not, Select, Unary};
        let (zero, sign) = (Some(CastOp::ZExt), Some(CastOp::SExt));
        let extensions = match op {
            Binary(Add | Sub | Mul | And | Or | Xor) | Not | Negate | Select => [None; 3],
            Binary(Shl) => [None, zero, None],
            Binary(AShr) => [sign, zero, None],
            Binary(LShr | UDiv | URem | UMin | UMax) | Unary(UnaryOp::CountOnes) => [zero; 3],
            Binary(SDiv | SRem | SMin | SMax) | Unary(UnaryOp::Abs { .. }) => [sign; 3],
            Compare(Predicate::Eq | Predicate::Ne) => [sign; 3],
            Compare(by) => [if by.is(Traits::SIGNED) { sign } else { zero }; 3],
            _ => return None,
        };
        let widen = |(&operand, extension): (&Reg, Option<CastOp>)| match extension {
            Some(extension) => self.fill_container(extension, operand),
            None => Some(operand.in_container()),
        };
        let wide: Vec<_> = operands.iter().zip(extensions).map(widen).collect::<Option<_>>()?;
        Some(self.make(op.clone(), held.container(), &wide)?.taken_as(held))
    }

    /// A scalar's container, with the bits above it set by an extension.
    pub(super) fn fill_container(&mut self, extension: CastOp, value: Reg) -> Option<Reg> {
        let (held, wide) = (value.held, value.in_container());
        let spare = u128::from(wide.held.width() - held.width());
        match (extension, self.uniform(value)) {
            _ if spare == 0 => Some(value),
            (CastOp::SExt, Some(bits)) => self.splat(wide.held, held.signed(bits) as u128),
            (_, Some(bits)) => self.splat(wide.held, bits),
            (CastOp::SExt, None) => {
                self.native(&Operation::Cast(extension), wide.held, &[value]).or_else(|| {
                    let raised = self.binary_by(BinaryOp::Shl, wide, spare)?;
                    self.binary_by(BinaryOp::AShr, raised, spare)
                })
            }
            (_, None) => self.low_bits(wide, held.width()),
        }
    }

    /// A scalar with zeros above so many bits. Where the language promises those zeros, a user relies
    /// on that, and clearing them would hide a broken promise.
    pub(crate) fn low_bits(&mut self, value: Reg, count: u32) -> Option<Reg> {
        match self.lanes_packed_in(value) {
            Some(lanes) if lanes <= count as usize => Some(value),
            _ => self.binary_by(BinaryOp::And, value, (1 << count) - 1),
        }
    }

    /// The number of lanes of the mask whose bits a scalar is.
    fn lanes_packed_in(&self, value: Reg) -> Option<usize> {
        match self.origin(value)? {
            (Operation::Bits, &[mask]) => Some(mask.held.lanes),
            (Operation::Cast(CastOp::Trunc), &[wide]) => self.lanes_packed_in(wide),
            _ => None,
        }
    }
}
