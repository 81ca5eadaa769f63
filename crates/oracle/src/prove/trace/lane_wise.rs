//! Traces the operations that work on each lane alone.

use std::ops::Range;

use laneproof_ir::{Element, Flags, FloatOp, Node, Op};

use super::{Side, SymLane, Tracer};
use crate::float;
use crate::prove::terms::{Base, Kind, Sym};
use crate::scalar::{Scalar, sign_bit};

impl Tracer<'_> {
    pub(super) fn lane_wise(&mut self, node: &Node, out: Range<usize>) -> Option<()> {
        let first = self.program.function[node.operands[0]].ty;
        let starts =
            [0, 1, 2].map(|index| node.operands.get(index).map(|&it| self.program.slots.start(it)));
        let has_one_condition = first.lanes() < out.len();
        let scalar = Scalar::of(node, first.lane_bits());
        let settled = match node.op {
            Op::Freeze => 0,
            Op::Select => 1,
            _ => 3,
        };
        for (lane, at) in out.enumerate() {
            let operand = |index: usize, lane: usize| {
                starts[index].map_or(SymLane::ABSENT, |start| self.lanes[start + lane])
            };
            let mut operands = [
                operand(0, if has_one_condition { 0 } else { lane }),
                operand(1, lane),
                operand(2, lane),
            ];
            for operand in
                operands[..settled].iter_mut().filter(|it| it.value.base() == Base::Undef)
            {
                self.trace.uses_undef = true;
                if let Side::Source(Some(bits)) = self.side {
                    operand.value = self.terms.constant(bits, operand.value.width());
                }
            }
            // One undef condition would tie the lanes together, which terms cannot say.
            if has_one_condition && !operands[0].value.is_fixed() {
                return None;
            }
            self.lanes[at] = match (scalar, &node.op, self.side) {
                (Some(op), _, _) => self.arithmetic(op, operands),
                (_, Op::Select, _) => self.select(operands, node.flags, node.ty.element()),
                (_, &Op::Float(op), _) => self.float(op, node, first.element(), operands),
                (_, Op::Freeze, Side::Source(_)) => {
                    SymLane::defined(self.freezes.in_source(self.terms, self.causes, operands[0]))
                }
                (_, Op::Freeze, Side::Target) => {
                    SymLane::defined(self.freezes.in_target(self.terms, operands[0]))
                }
                _ => return None,
            };
        }
        Some(())
    }

    pub(super) fn arithmetic(&mut self, op: Scalar, [a, b, c]: [SymLane; 3]) -> SymLane {
        let mut poison = self.any([a.poison, b.poison, c.poison]);
        if op.divides() {
            let traps = self.terms.traps(op, a.value, a.poison, b.value);
            self.trace.undefined = self.any([self.trace.undefined, b.poison, traps]);
            // Saying so in the lane too lets it be enumerated without the other lanes' divisors.
            poison = self.terms.either(poison, traps);
        }
        if poison != Sym::ALWAYS && (op.is_partial() || !op.flags.is_empty()) {
            let own = self.terms.poisons(op, a.value, b.value);
            poison = self.terms.either(poison, own);
        }
        if poison == Sym::ALWAYS {
            return SymLane::poison(op.result_width());
        }
        SymLane { value: self.terms.apply(op, [a.value, b.value, c.value]), poison }
    }

    pub(super) fn select(
        &mut self,
        [condition, if_true, if_false]: [SymLane; 3],
        flags: Flags,
        element: Element,
    ) -> SymLane {
        // The value of an arm that is always poison does not matter.
        let value = match (if_true.poison, if_false.poison) {
            (Sym::ALWAYS, _) => if_false.value,
            (_, Sym::ALWAYS) => if_true.value,
            _ => self.terms.select(condition.value, if_true.value, if_false.value),
        };
        let chosen = self.terms.select(condition.value, if_true.poison, if_false.poison);
        let mut poison = self.terms.either(condition.poison, chosen);
        if !flags.is_empty() {
            let excluded = self.terms.in_classes(value, float::forbidden_by(flags), element);
            let relaxed = self.terms.relaxed(value, flags.intersection(Flags::NSZ));
            poison = self.any([poison, excluded, relaxed]);
        }
        SymLane { value, poison }
    }

    fn float(
        &mut self,
        op: FloatOp,
        node: &Node,
        from: Element,
        [a, b, c]: [SymLane; 3],
    ) -> SymLane {
        use FloatOp::*;
        let to = node.ty.element();
        // Subtracting a constant is adding its opposite.
        let (op, mut values) = match self.terms.value(b.value) {
            Some(bits) if op == Sub => (
                Add,
                [a.value, self.terms.constant(bits ^ sign_bit(to.bits()), to.bits()), c.value],
            ),
            _ => (op, [a.value, b.value, c.value]),
        };
        if matches!(
            op,
            Add | Mul
                | Fma
                | MulAdd
                | Oeq
                | One
                | Ueq
                | Une
                | Ord
                | Uno
                | Minimum
                | Maximum
                | MinNum
                | MaxNum
        ) {
            values[..2].sort_unstable();
        }
        let value = self.terms.intern(Kind::Float(op, from, to), to.bits(), &values[..op.arity()]);
        let out_of_range = if float::is_partial(op) {
            self.terms.intern(Kind::Relaxed(Flags::empty()), 0, &[value])
        } else {
            Sym::NEVER
        };
        let relaxed = self.terms.relaxed(value, node.flags);
        SymLane { value, poison: self.any([a.poison, b.poison, c.poison, out_of_range, relaxed]) }
    }
}
