//! Evaluates an obligation on many inputs at once, a step at a time, in loops that the compiler vectorizes.

use std::sync::atomic::{AtomicBool, Ordering};

use fastrand::Rng;
use laneproof_ir::{BinaryOp, Element, Flags, FloatClasses, FloatOp, Predicate};

use super::Outcome;
use super::obligation::{Id, Obligation, Step};
use crate::float::{self, Allowed, FloatKind, FloatScalar};
use crate::scalar::{Operation, Scalar, ones, sign_bit};

/// The inputs of one batch, as a power of two.
const BATCH_BITS: u32 = 8;

/// The inputs of the batch that is drawn before a solver is asked.
const SAMPLES: usize = 48;

/// How far a float is known. The bits of a NaN that is not known are those of a quiet one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Openness {
    Exact,
    QuietNan,
    AnyNan,
    Unknown,
}

pub(super) struct Columns<'a> {
    obligation: &'a Obligation,
    rows: usize,
    /// The low and the high 64 bits of each step, row by row. The latter are kept only if some step is so wide.
    low: Vec<u64>,
    high: Vec<u64>,
    /// The same for its openness, if some step is a float.
    openness: Vec<Openness>,
    /// For each step, the types of the NaNs that it may pass on. A bitcast is no step.
    nan_types: Vec<Vec<Element>>,
}

/// What it costs to try one input, in about nanoseconds.
pub(super) fn cost(obligation: &Obligation) -> u64 {
    let each = |(step, width): &(Step, u32)| match step {
        Step::Constant(_) => 0,
        Step::Float(..) | Step::Overflows(..) => 40,
        Step::Scalar(op, _) if op.divides() || *width > 64 => 4,
        Step::Poisons(..) => 4,
        _ => 1,
    };
    obligation.steps.iter().map(each).sum::<u64>() * if obligation.has_floats() { 2 } else { 1 } + 1
}

/// Tries all values of the bits that matter.
pub(super) fn enumerate(obligation: &Obligation, stop: &AtomicBool) -> Outcome {
    let (bits, used) = (obligation.bits(), &obligation.leaves);
    let mut columns = Columns::new(obligation, 1 << bits.min(BATCH_BITS));
    let leaves_of = |number: u64| {
        let deposited = used.iter().scan(number, |rest, &used| {
            let positions = (0..128).filter(|it| used >> it & 1 == 1);
            Some(positions.fold(0, |value, position| {
                let bit = *rest & 1;
                *rest >>= 1;
                value | u128::from(bit) << position
            }))
        });
        Vec::from_iter(deposited)
    };
    // Counting through the bits that matter, like an odometer.
    let count_on = |leaves: &mut [u128], used: &[u128]| {
        let mut pairs = leaves.iter_mut().zip(used);
        pairs.any(|(leaf, &used)| {
            *leaf = leaf.wrapping_sub(used) & used;
            *leaf != 0
        })
    };
    let (mut leaves, mut first_rows) = (vec![0; used.len()], vec![0; used.len() * columns.rows]);
    for row in 0..columns.rows {
        leaves
            .iter()
            .enumerate()
            .for_each(|(leaf, &it)| first_rows[leaf * columns.rows + row] = it);
        count_on(&mut leaves, used);
    }
    let low_bits = leaves_of(columns.rows as u64 - 1);
    let high_bits = Vec::from_iter(used.iter().zip(low_bits).map(|(used, low)| used & !low));
    let (rows, mut batch) = (columns.rows, vec![0; used.len()]);
    loop {
        let outcome = columns.evaluate(|leaf, row| first_rows[leaf * rows + row] | batch[leaf]);
        if outcome != Outcome::Holds || !count_on(&mut batch, &high_bits) {
            return outcome;
        } else if stop.load(Ordering::Relaxed) {
            return Outcome::TooHard;
        }
    }
}

/// A few edges and random values, which show most flaws for less than a solver needs to start.
pub(super) fn sample(obligation: &Obligation) -> Option<Vec<u128>> {
    let mut rng = Rng::with_seed(1);
    let mut draw = |used: u128| {
        let (width, random) = ((128 - used.leading_zeros()).max(1), rng.u128(..));
        match (width, rng.u8(..8)) {
            // It is mostly a cause of poison.
            (1, ..6) => 0,
            (_, 0) => u128::MAX,
            (_, 1) => sign_bit(width) - (random & 1),
            (_, 2 | 3) => random % u128::from(width),
            _ => random,
        }
    };
    let values = Vec::from_iter(
        obligation.leaves.iter().flat_map(|&used| [(); SAMPLES].map(|()| draw(used) & used)),
    );
    match Columns::new(obligation, SAMPLES).evaluate(|leaf, row| values[leaf * SAMPLES + row]) {
        Outcome::Flaw(leaves) => Some(leaves),
        _ => None,
    }
}

impl<'a> Columns<'a> {
    pub(super) fn new(obligation: &'a Obligation, rows: usize) -> Self {
        let (all, is_wide) =
            (rows * obligation.steps.len(), obligation.steps.iter().any(|it| it.1 > 64));
        let (low, high) = (vec![0; all], vec![0; if is_wide { all } else { 0 }]);
        let openness = vec![Openness::Exact; if obligation.has_floats() { all } else { 0 }];
        let mut nan_types: Vec<Vec<Element>> = Vec::new();
        for (step, _) in obligation.steps.iter().filter(|_| !openness.is_empty()) {
            let mut own = Vec::new();
            for &element in step.operands().iter().skip(1).flat_map(|&it| &nan_types[it]) {
                own.extend((!own.contains(&element)).then_some(element));
            }
            nan_types.push(match step {
                Step::Float(op, _) => vec![op.to],
                _ => own,
            });
        }
        let mut columns = Self { obligation, rows, low, high, openness, nan_types };
        for id in 0..obligation.steps.len() {
            obligation.constant(id).into_iter().for_each(|bits| columns.fill(id, |_, _| bits));
        }
        columns
    }

    #[inline(always)]
    pub(super) fn get(&self, id: Id, row: usize) -> u128 {
        let at = id * self.rows + row;
        u128::from(self.low[at]) | self.high.get(at).map_or(0, |&it| u128::from(it) << 64)
    }

    #[inline(always)]
    fn fill(&mut self, id: Id, value: impl Fn(&Self, usize) -> u128) {
        for row in 0..self.rows {
            let (at, value) = (id * self.rows + row, value(self, row));
            self.low[at] = value as u64;
            if let Some(high) = self.high.get_mut(at) {
                *high = (value >> 64) as u64;
            }
        }
    }

    /// The same for a step whose value and operands have at most 64 bits.
    #[inline(always)]
    fn fill_narrow(&mut self, id: Id, operands: [Id; 3], value: impl Fn(u64, u64, u64) -> u64) {
        let (earlier, own) = self.low.split_at_mut(id * self.rows);
        let [a, b, c] = operands.map(|it| &earlier[it * self.rows..][..self.rows]);
        for (((own, &a), &b), &c) in own.iter_mut().zip(a).zip(b).zip(c) {
            *own = value(a, b, c);
        }
    }

    /// Evaluates each row, whose leaves `leaf` gives, and checks the claim on it.
    pub(super) fn evaluate(&mut self, leaf: impl Fn(usize, usize) -> u128) -> Outcome {
        let obligation = self.obligation;
        for (id, (step, width)) in obligation.steps.iter().enumerate() {
            let is_narrow =
                *width <= 64 && step.operands().iter().all(|&it| obligation.width(it) <= 64);
            match *step {
                Step::Constant(_) => continue,
                Step::Leaf(index) => self.fill(id, |_, row| leaf(index, row)),
                Step::Float(op, operands) => self.fill_float(id, op, operands),
                _ if is_narrow && self.fill_quickly(id, step, *width) => {}
                _ => self.fill_slowly(id, step, *width),
            }
            if !self.openness.is_empty() && !matches!(step, Step::Float(..)) {
                (0..self.rows).for_each(|row| {
                    self.openness[id * self.rows + row] = self.passed_on(step, row)
                });
            }
        }
        let Obligation { excused, poison, expected, actual, .. } = *obligation;
        let column = |id: Id| &self.low[id * self.rows..][..self.rows];
        let wrong = column(excused)
            .iter()
            .zip(column(poison))
            .zip(column(expected).iter().zip(column(actual)));
        let wrong = wrong.fold(0, |all, ((excused, poison), (a, b))| {
            all | (poison | (a ^ b)) & excused.wrapping_sub(1)
        });
        if wrong == 0 && self.openness.is_empty() && obligation.width(expected) <= 64 {
            return Outcome::Holds;
        }
        let mut rows = (0..self.rows).map(|row| (row, self.holds(row)));
        match rows.clone().find(|it| it.1 == Some(false)) {
            Some((row, _)) => {
                Outcome::Flaw((0..obligation.leaves.len()).map(|it| leaf(it, row)).collect())
            }
            None if rows.all(|it| it.1.is_some()) => Outcome::Holds,
            None => Outcome::Inexact,
        }
    }

    fn fill_quickly(&mut self, id: Id, step: &Step, width: u32) -> bool {
        let all = ones(width) as u64;
        match *step {
            Step::Run { of, offset, is_inverted, is_repeated } => {
                let (flip, operands) = (u64::from(is_inverted).wrapping_neg(), [of; 3]);
                match is_repeated {
                    true => self.fill_narrow(id, operands, |a, _, _| {
                        ((a ^ flip) >> offset & 1).wrapping_neg() & all
                    }),
                    false => self.fill_narrow(id, operands, |a, _, _| (a ^ flip) >> offset & all),
                }
            }
            Step::Join([low, high]) => {
                let shift = self.obligation.width(low);
                self.fill_narrow(id, [low, high, low], |low, high, _| low | high << shift)
            }
            Step::Select(operands) => {
                self.fill_narrow(id, operands, |bit, a, b| b ^ (a ^ b) & bit.wrapping_neg())
            }
            Step::Scalar(op, operands) => {
                macro_rules! among {
                    ($($kind:ident($of:ident: $($variant:ident)*))*) => {
                        match op.operation {
                            $($(Operation::$kind($of::$variant) => {
                                let op = op.within_64_bits().of_kind(Operation::$kind($of::$variant), Flags::empty());
                                self.fill_narrow(id, operands, |a, b, c| op.value([a.into(), b.into(), c.into()]) as u64)
                            })*)*
                            _ => return false,
                        }
                    };
                }
                among! {
                    Binary(BinaryOp: Add Sub Mul UDiv URem And Or Xor Shl LShr UMin UMax)
                    Compare(Predicate: Eq Ult Slt)
                }
            }
            _ => return false,
        }
        true
    }

    fn fill_slowly(&mut self, id: Id, step: &Step, width: u32) {
        let all = ones(width);
        match *step {
            Step::Run { of, offset, is_inverted, is_repeated } => self.fill(id, |it, row| {
                let bits = (if is_inverted { !it.get(of, row) } else { it.get(of, row) }) >> offset;
                (if is_repeated { (bits & 1).wrapping_neg() } else { bits }) & all
            }),
            Step::Join([low, high]) => self.fill(id, |it, row| {
                it.get(low, row) | it.get(high, row) << it.obligation.width(low)
            }),
            Step::Scalar(op, operands) => {
                self.fill(id, |it, row| value(op, operands.map(|id| it.get(id, row))))
            }
            Step::Poisons(op, [a, b]) => {
                self.fill(id, |it, row| op.is_poison([it.get(a, row), it.get(b, row), 0]).into())
            }
            Step::Overflows(op, a) => self
                .fill(id, |it, row| (op.outcome([it.get(a, row), 0, 0]) == Allowed::Poison).into()),
            Step::InClasses(classes, element, a) => self.fill(id, |it, row| {
                classes.intersects(float::class(element, it.get(a, row))).into()
            }),
            _ => self.fill(id, |it, row| it.get(it.chosen(step, row), row)),
        }
    }

    /// The operand that a selection or a pick takes.
    fn chosen(&self, step: &Step, row: usize) -> Id {
        let (operands, selector) = (step.operands(), self.get(step.operands()[0], row));
        match step {
            Step::Select(_) => operands[2 - selector as usize],
            _ => *operands[2..]
                .get(selector.try_into().unwrap_or(usize::MAX))
                .unwrap_or(&operands[1]),
        }
    }

    fn openness(&self, id: Id, row: usize) -> Openness {
        self.openness.get(id * self.rows + row).copied().unwrap_or(Openness::Exact)
    }

    /// The same for a step that is read as this type. Bits that are open as a NaN of another say nothing.
    fn openness_as(&self, id: Id, element: Option<Element>, row: usize) -> Openness {
        match self.openness(id, row) {
            Openness::Exact => Openness::Exact,
            open if self.nan_types[id].iter().all(|&it| Some(it) == element) => open,
            _ => Openness::Unknown,
        }
    }

    fn fill_float(&mut self, id: Id, op: FloatScalar, operands: [Id; 3]) {
        use Openness::*;
        // These tell a signalling NaN from a quiet one.
        let is_picky = op.is_bitwise()
            || matches!(op.kind, FloatKind::Plain(FloatOp::MinNum | FloatOp::MaxNum));
        let nan = float::infinity(op.to) | float::quiet_bit(op.to);
        for row in 0..self.rows {
            let bits = operands.map(|it| self.get(it, row));
            let of_operand = |at: usize| {
                self.openness_as(operands[at], (at < op.float_operands()).then_some(op.from), row)
            };
            let worst = (0..3).map(of_operand).max().unwrap_or(Exact);
            let signals = || {
                bits[..op.float_operands()]
                    .iter()
                    .any(|&it| float::class(op.from, it) == FloatClasses::SNAN)
            };
            let (value, openness) = match (op.outcome(bits), worst) {
                (Allowed::Bits(bits), _) if op.kind == FloatKind::Plain(FloatOp::Neg) => {
                    (bits, worst)
                }
                (_, Unknown) => (0, Unknown),
                (_, AnyNan) if is_picky => (0, Unknown),
                (_, QuietNan) if op.is_bitwise() && op.to.is_float() => (0, Unknown),
                (Allowed::Bits(bits), _) => (bits, Exact),
                (Allowed::Nan, _) => {
                    (nan, if worst == AnyNan || signals() { AnyNan } else { QuietNan })
                }
                (Allowed::Poison, _) => (0, Exact),
                _ => (0, Unknown),
            };
            let at = id * self.rows + row;
            (self.low[at], self.openness[at]) = (value as u64, openness);
            self.high.get_mut(at).into_iter().for_each(|it| *it = (value >> 64) as u64);
        }
    }

    /// The openness of a step that is no float operation.
    fn passed_on(&self, step: &Step, row: usize) -> Openness {
        let worst = step
            .operands()
            .iter()
            .map(|&it| self.openness(it, row))
            .max()
            .unwrap_or(Openness::Exact);
        let is_exact = |id: Id| self.openness(id, row) == Openness::Exact;
        let is_known = match *step {
            _ if worst == Openness::Exact => true,
            Step::Select(_) | Step::Pick(_) if is_exact(step.operands()[0]) => {
                return self.openness(self.chosen(step, row), row);
            }
            Step::Overflows(op, a) => self.openness_as(a, Some(op.from), row) < Openness::Unknown,
            Step::InClasses(classes, element, a) => {
                let worst = self.openness_as(a, Some(element), row);
                let is_alike =
                    classes.contains(FloatClasses::SNAN) == classes.contains(FloatClasses::QNAN);
                worst == Openness::QuietNan || worst == Openness::AnyNan && is_alike
            }
            Step::Scalar(op, [a, b, _]) if op == Scalar::binary(BinaryOp::Or, 1) => {
                [a, b].into_iter().any(|it| is_exact(it) && self.get(it, row) == 1)
            }
            _ => false,
        };
        if is_known { Openness::Exact } else { Openness::Unknown }
    }

    /// Whether the claim holds on a row, if that can be told.
    fn holds(&self, row: usize) -> Option<bool> {
        use Openness::*;
        let Obligation { excused, poison, expected, actual, chooses_nans, .. } = *self.obligation;
        let bit = |id: Id| (self.openness(id, row) == Exact).then(|| self.get(id, row) == 1);
        if bit(excused)? {
            return Some(true);
        } else if bit(poison)? {
            return Some(false);
        }
        let [ours, theirs] = [expected, actual].map(|it| self.get(it, row));
        match [expected, actual].map(|it| self.openness(it, row)) {
            _ if expected == actual => Some(true),
            [Exact, Exact] => Some(ours == theirs),
            [Unknown, _] | [_, Unknown] => None,
            [Exact, _] => Some(false),
            [allowed, given] => {
                // Without its sign, the source's is the least quiet NaN: an infinity and one more bit.
                let magnitude = |bits: u128| bits & ones(self.obligation.width(expected) - 1);
                let (quiet, theirs) = (magnitude(ours), magnitude(theirs));
                let least = if allowed == AnyNan { (quiet & (quiet - 1)) + 1 } else { quiet };
                if theirs < least || given > allowed {
                    Some(false)
                } else {
                    chooses_nans.then_some(true)
                }
            }
        }
    }
}

#[inline(never)]
fn value(op: Scalar, operands: [u128; 3]) -> u128 {
    op.value(operands)
}
