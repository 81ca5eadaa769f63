//! Merges the steps that are one polynomial, which no solver can tell of wide products.

use std::collections::BTreeMap;

use laneproof_ir::BinaryOp;
use rustc_hash::FxHashMap;

use super::obligation::{ABSENT, Id, Obligation, Step};
use super::quotient::as_quotient;
use crate::scalar::{Operation, Scalar, ones};

/// The most terms of a polynomial, the most factors of a term, and how deep steps are followed.
const MAX_TERMS: usize = 24;
const MAX_DEGREE: usize = 8;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Factor {
    Value(Id),
    /// One, shifted left by a value; zero from this width on.
    Power(Id, u32),
}

/// The coefficient of each product of factors, modulo some power of two.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Polynomial(BTreeMap<Vec<Factor>, u128>);

impl Polynomial {
    fn term(factors: Vec<Factor>, coefficient: u128, bits: u32) -> Self {
        let mut only = Self::default();
        only.add(factors, coefficient, bits);
        only
    }

    fn add(&mut self, factors: Vec<Factor>, coefficient: u128, bits: u32) {
        let sum = self.0.remove(&factors).unwrap_or(0).wrapping_add(coefficient) & ones(bits);
        self.0.extend((sum != 0).then_some((factors, sum)));
    }

    /// `self + scale * other`
    fn plus(mut self, scale: u128, other: Self, bits: u32) -> Self {
        other
            .0
            .into_iter()
            .for_each(|(factors, it)| self.add(factors, it.wrapping_mul(scale), bits));
        self
    }

    fn times(&self, other: &Self, bits: u32) -> Self {
        let mut product = Self::default();
        for ((ours, a), (theirs, b)) in
            self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)))
        {
            let mut factors = [&ours[..], theirs].concat();
            factors.sort_unstable();
            product.add(factors, a.wrapping_mul(*b), bits);
        }
        product
    }

    fn is_small(&self) -> bool {
        self.0.len() <= MAX_TERMS && self.0.keys().all(|it| it.len() <= MAX_DEGREE)
    }
}

#[derive(Default)]
struct Merger {
    merged: Obligation,
    known: FxHashMap<(Id, u32), Polynomial>,
    by_polynomial: FxHashMap<(Polynomial, u32), Id>,
    by_step: FxHashMap<(Step, u32), Id>,
}

impl Merger {
    /// The low `bits` bits of a step, which has at least so many.
    fn polynomial(&mut self, id: Id, bits: u32, depth: usize) -> Polynomial {
        if let Some(known) = self.known.get(&(id, bits)) {
            return known.clone();
        }
        let found = (depth < MAX_DEPTH).then(|| self.expanded(id, bits, depth + 1)).flatten();
        let found = found
            .filter(Polynomial::is_small)
            .unwrap_or_else(|| Polynomial::term(vec![Factor::Value(id)], 1, bits));
        self.known.insert((id, bits), found.clone());
        found
    }

    fn expanded(&mut self, id: Id, bits: u32, depth: usize) -> Option<Polynomial> {
        let constant = |value| Polynomial::term(Vec::new(), value, bits);
        Some(match self.merged.steps[id].0 {
            Step::Constant(value) => constant(value),
            Step::Run { of, offset: 0, is_inverted, is_repeated: false } => {
                match self.polynomial(of, bits, depth) {
                    whole if is_inverted => constant(u128::MAX).plus(u128::MAX, whole, bits),
                    whole => whole,
                }
            }
            Step::Join([low, _]) if bits <= self.merged.width(low) => {
                self.polynomial(low, bits, depth)
            }
            Step::Join([low, high]) => {
                let shift = self.merged.width(low);
                constant(self.merged.constant(low)?).plus(
                    1 << shift,
                    self.polynomial(high, bits - shift, depth),
                    bits,
                )
            }
            Step::Scalar(op, [a, b, _]) => {
                let Operation::Binary(
                    binary @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl),
                ) = op.operation
                else {
                    return None;
                };
                let first = self.polynomial(a, bits, depth);
                match binary {
                    BinaryOp::Shl => first.times(
                        &Polynomial::term(vec![Factor::Power(b, op.width())], 1, bits),
                        bits,
                    ),
                    BinaryOp::Mul => first.times(&self.polynomial(b, bits, depth), bits),
                    _ => first.plus(
                        if binary == BinaryOp::Add { 1 } else { u128::MAX },
                        self.polynomial(b, bits, depth),
                        bits,
                    ),
                }
            }
            _ => return None,
        })
    }

    /// The low bits of an unsigned quotient, or all of it with zeros above.
    fn add_quotient(&mut self, dividend: Id, divisor: u128, width: u32) -> Id {
        let own = self.merged.width(dividend);
        let operands = [dividend, self.add(Step::Constant(divisor), own), ABSENT];
        let of = self.add(Step::Scalar(Scalar::binary(BinaryOp::UDiv, own), operands), own);
        match width.checked_sub(own) {
            None => {
                self.add(Step::Run { of, offset: 0, is_inverted: false, is_repeated: false }, width)
            }
            Some(0) => of,
            Some(more) => {
                let zeros = self.add(Step::Constant(0), more);
                self.add(Step::Join([of, zeros]), width)
            }
        }
    }

    /// The first step with the value of this one.
    fn add(&mut self, step: Step, width: u32) -> Id {
        // Two copies of a float operation may give other NaNs.
        if matches!(step, Step::Float(..)) {
            return self.merged.push(step, width);
        } else if let Some(&id) = self.by_step.get(&(step.clone(), width)) {
            return id;
        }
        if let Step::Run { of, offset, is_inverted: false, is_repeated: false } = step
            && let Some((dividend, divisor)) = as_quotient(&self.merged, of, offset)
        {
            return self.add_quotient(dividend, divisor, width);
        }
        let own = self.merged.push(step.clone(), width);
        let polynomial = self.polynomial(own, width, 0);
        match Vec::from_iter(&polynomial.0)[..] {
            [] => self.merged.steps[own].0 = Step::Constant(0),
            [(factors, &value)] if factors.is_empty() => {
                self.merged.steps[own].0 = Step::Constant(value)
            }
            _ => {}
        }
        let id = *self.by_polynomial.entry((polynomial, width)).or_insert(own);
        self.by_step.insert((step, width), id);
        id
    }
}

impl Obligation {
    /// The same claim with equal steps merged, and without those that it does not need.
    pub(super) fn merged(&self) -> Self {
        let mut merger = Merger::default();
        let mut moved = Vec::with_capacity(self.steps.len());
        for (mut step, width) in self.steps.iter().cloned() {
            step.operands_mut().iter_mut().for_each(|it| *it = moved[*it]);
            moved.push(merger.add(step, width));
        }
        let [excused, poison, mut expected, mut actual] =
            [self.excused, self.poison, self.expected, self.actual].map(|it| moved[it]);
        if expected == actual {
            (expected, actual) = (0, 0);
        }
        let steps = merger.merged.steps;
        let mut is_needed = vec![false; steps.len()];
        [0, excused, poison, expected, actual].into_iter().for_each(|it| is_needed[it] = true);
        for id in (0..steps.len()).rev() {
            if is_needed[id] {
                steps[id].0.operands().iter().for_each(|&it| is_needed[it] = true);
            }
        }
        let (mut kept, mut moved) = (Vec::new(), vec![0; steps.len()]);
        for (id, (mut step, width)) in steps.into_iter().enumerate().filter(|it| is_needed[it.0]) {
            step.operands_mut().iter_mut().for_each(|it| *it = moved[*it]);
            moved[id] = kept.len();
            kept.push((step, width));
        }
        let [excused, poison, expected, actual] =
            [excused, poison, expected, actual].map(|it| moved[it]);
        Self {
            steps: kept,
            leaves: self.leaves.clone(),
            excused,
            poison,
            expected,
            actual,
            ..*self
        }
    }
}
