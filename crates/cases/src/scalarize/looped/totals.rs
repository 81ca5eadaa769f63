//! The values that a loop accumulates.

use laneproof_ir::{BinaryOp, Element, FloatOp, Op, Predicate, Type, Value};

use super::Iteration;
use crate::build::Builder;
use crate::scalarize::arrays::Array;
use crate::scalarize::{Reduction, converted, test};

impl Iteration {
    /// The next of each total. The first is of the kernel's `values`.
    pub(super) fn accumulate(
        &self,
        b: &mut Builder,
        totals: &[Value],
        values: &[Value],
    ) -> Vec<Value> {
        let ty = b.ty(totals[0]);
        if let &[best, place] = totals
            && ty.element().is_int()
            && b.dice.chance(20)
        {
            return self.best_and_its_place(b, [best, place], values[0]).into();
        }
        // Each may be stored as it goes, to an address that never changes.
        let mut home = b.dice.chance(20).then(|| Array::new(b, ty, self.is_alone));
        let (mut next, mut order) = (totals.to_vec(), Vec::from_iter(0..totals.len()));
        if b.dice.chance(50) {
            order.reverse();
        }
        for at in order {
            let terms = match if at == 0 { 0 } else { b.dice.below(4) } {
                0 => values.to_vec(),
                1 => vec![b.function.add_param(ty)],
                _ => vec![self.array(b, ty).load(b, 0)],
            };
            next[at] = self.update(b, totals[at], &terms);
            if let Some(array) = &mut home {
                array.store(b, 0, next[at]);
                if b.dice.chance(30) {
                    *array = Array::new(b, ty, self.is_alone);
                }
            }
        }
        next
    }

    /// The least or the greatest value so far, and the first or the last iteration that had it.
    fn best_and_its_place(
        &self,
        b: &mut Builder,
        [best, place]: [Value; 2],
        value: Value,
    ) -> [Value; 2] {
        use {BinaryOp::*, Predicate::*};
        let ty = b.ty(best);
        let (op, predicates) = b.dice.pick(&[
            (SMin, [Slt, Sle]),
            (SMax, [Sgt, Sge]),
            (UMin, [Ult, Ule]),
            (UMax, [Ugt, Uge]),
        ]);
        let (value, predicate) = (converted(b, value, ty), b.dice.pick(&predicates));
        let (is_better, here) = (test(b, predicate, value, best), converted(b, self.index, ty));
        let best = match b.dice.chance(40) {
            true => b.function.add(Op::Select, ty, &[is_better, value, best]),
            false => b.function.add(Op::Binary(op), ty, &[value, best]),
        };
        [best, b.function.add(Op::Select, ty, &[is_better, here, place])]
    }

    /// The next value of `total`: a sum or the like, of all terms or of some; whether any term has passed
    /// a test; or the last iteration in which one did.
    fn update(&self, b: &mut Builder, mut total: Value, terms: &[Value]) -> Value {
        let (ty, form) = (b.ty(total), b.dice.below(16));
        let updates = if b.dice.chance(18) { 2 } else { 1 };
        let mut reduction = Reduction::draw(b, ty);
        for turn in 0..updates {
            let second = (turn > 0).then(|| [self.array(b, ty).load(b, 0)]);
            let terms = second.as_ref().map_or(terms, |it| it);
            if form >= 13 && ty.element().is_int() {
                let found = passes(b, terms[0]);
                let mark = if form == 13 { b.constant(ty) } else { converted(b, self.index, ty) };
                total = b.function.add(Op::Select, ty, &[found, mark, total]);
                continue;
            }
            let stepped = |b: &mut Builder| {
                terms.iter().fold(total, |total, &term| {
                    let term = converted(b, term, ty);
                    reduction.step(b, total, term)
                })
            };
            total =
                match b.dice.chance(if updates > 1 { 75 } else { 18 }).then(|| self.condition(b)) {
                    None => stepped(b),
                    Some(condition) if b.dice.chance(35) => {
                        b.when(condition, Some(total), |b| Some(stepped(b))).unwrap_or(total)
                    }
                    Some(condition) => {
                        let next = stepped(b);
                        b.function.add(Op::Select, ty, &[condition, next, total])
                    }
                };
            if b.dice.chance(20) {
                reduction = Reduction::draw(b, ty);
            }
        }
        total
    }
}

/// One value that tells of all totals, and of which is which.
pub(super) fn combined(b: &mut Builder, totals: &[Value]) -> Option<Value> {
    totals.iter().copied().reduce(|left, right| {
        let ty = b.ty(left);
        let op = if ty.element().is_float() {
            Op::Float(FloatOp::Sub)
        } else {
            Op::Binary(BinaryOp::Sub)
        };
        b.function.add(op, ty, &[left, right])
    })
}

/// Whether `value` passes some test.
pub(super) fn passes(b: &mut Builder, value: Value) -> Value {
    let ty = b.ty(value);
    let op = match ty.element() {
        Element::Int(1) => return value,
        Element::Int(_) => Op::Compare(b.dice.pick(Predicate::ALL)),
        _ => Op::Float(b.dice.pick(&[FloatOp::Olt, FloatOp::Oeq, FloatOp::Ugt])),
    };
    let bound = b.function.add_param(ty);
    b.function.add(op, Type::int(1), &[value, bound])
}
