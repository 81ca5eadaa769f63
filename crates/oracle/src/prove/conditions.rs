//! The conditions under which a lane is poison or a run is undefined, as sets of causes.

use laneproof_ir::{BinaryOp, Element, Flags, FloatClasses, Predicate, Range};

use super::algebra::commutes;
use super::terms::{Base, Kind, Sym, Terms};
use crate::float;
use crate::scalar::{Operation, Scalar};
use rustc_hash::FxHashSet;

/// The flags that make an integer operation poison when they are broken.
const INTEGER_FLAGS: Flags = Flags::FAST.complement();

impl Terms {
    #[inline]
    pub(super) fn either(&mut self, a: Sym, b: Sym) -> Sym {
        // NEVER and ALWAYS sort before all other conditions.
        match (a.min(b), a.max(b)) {
            (Sym::NEVER, other) => other,
            (Sym::ALWAYS, _) => Sym::ALWAYS,
            (low, high) if low == high => low,
            (low, high) => self.intern(Kind::Either, 0, &[low, high]),
        }
    }

    /// The conditions, one of which holds when this does.
    pub(super) fn causes_of(&self, condition: Sym) -> Vec<Sym> {
        let (mut pending, mut causes, mut seen) =
            (vec![condition], Vec::new(), FxHashSet::default());
        while let Some(cause) = pending.pop() {
            match self.kind(cause) {
                _ if cause == Sym::NEVER || !seen.insert(cause) => {}
                Some(Kind::Either) => pending.extend(self.arguments(cause)),
                _ => causes.push(cause),
            }
        }
        causes
    }

    /// When `op` turns these operands into poison: one cause for each flag, so that dropping a flag
    /// gives a subset.
    pub(super) fn poisons(&mut self, op: Scalar, a: Sym, b: Sym) -> Sym {
        let width = op.width();
        let mut causes = match op.operation {
            _ if !op.is_partial() => Sym::NEVER,
            Operation::Unary(_) => self.cause(op.with_flags(Flags::empty()), a, b),
            _ => self.reaches(b, width),
        };
        for flag in op.flags.intersection(INTEGER_FLAGS) {
            let Some((op, a, b)) = self.simplest_spelling(op, a, b) else { break };
            let cause = match op.operation {
                Operation::Compare(_) => {
                    let any_comparison = Scalar::new(Operation::Compare(Predicate::Eq), width, 1);
                    self.cause(any_comparison.with_flags(flag), a.min(b), a.max(b))
                }
                Operation::Binary(binary) if commutes(binary) => {
                    self.cause(op.with_flags(flag), a.min(b), a.max(b))
                }
                _ => self.cause(op.with_flags(flag), a, b),
            };
            causes = self.either(causes, cause);
        }
        causes
    }

    /// An operation whose flags break for the same inputs; `None` if they never do.
    fn simplest_spelling(&self, op: Scalar, a: Sym, b: Sym) -> Option<(Scalar, Sym, Sym)> {
        use BinaryOp::*;
        let (Operation::Binary(binary), width @ 2..) = (op.operation, op.width()) else {
            return Some((op, a, b));
        };
        let (a, b) = if commutes(binary) && a.is_constant() { (b, a) } else { (a, b) };
        let shift = |op, amount| (Scalar::binary(op, width), a, Sym::small(amount, width));
        Some(match (binary, self.value(b)) {
            (Add | Sub | Mul | Or | Shl | LShr | AShr, Some(0)) | (Mul | UDiv | SDiv, Some(1)) => {
                return None;
            }
            (Add, None) if a == b && a.is_fixed() => shift(Shl, 1),
            (Mul | UDiv | SDiv, Some(value))
                if value.is_power_of_two() && value.ilog2() < width - 1 =>
            {
                shift(if binary == Mul { Shl } else { LShr }, value.ilog2())
            }
            (AShr, _) => (Scalar::binary(LShr, width), a, b),
            _ => (op, a, b),
        })
    }

    fn cause(&mut self, op: Scalar, a: Sym, b: Sym) -> Sym {
        if !op.may_be_poison([self.known(a), self.known(b), Default::default()]) {
            Sym::NEVER
        } else if a.is_constant() && b.is_constant() {
            Sym::ALWAYS
        } else {
            self.intern(Kind::Poisons(op), 0, &[a, b])
        }
    }

    /// When an amount or an index is `limit` or more.
    pub(super) fn reaches(&mut self, sym: Sym, limit: u32) -> Sym {
        if self.known(sym).max() < limit.into() {
            return Sym::NEVER;
        }
        self.outside(sym, &Range { start: 0, end: limit.into() })
    }

    pub(super) fn outside(&mut self, sym: Sym, range: &Range) -> Sym {
        if self.known(sym).is_within(range, sym.width()) {
            return Sym::NEVER;
        }
        if sym.is_constant() || sym.base() == Base::Undef {
            return Sym::ALWAYS;
        }
        let ends = [range.start, range.end].map(|end| self.constant(end, sym.width()));
        self.intern(Kind::Outside, 0, &[sym, ends[0], ends[1]])
    }

    /// When a float is in one of these classes.
    pub(super) fn in_classes(&mut self, sym: Sym, classes: FloatClasses, element: Element) -> Sym {
        match self.value(sym) {
            _ if !element.is_float() => Sym::NEVER,
            Some(bits) if classes.intersects(float::class(element, bits)) => Sym::ALWAYS,
            Some(_) => Sym::NEVER,
            None => classes.iter().fold(Sym::NEVER, |causes, class| {
                let cause = self.intern(Kind::InClass(class, element), 0, &[sym]);
                self.either(causes, cause)
            }),
        }
    }

    /// When the float operation that gave `sym` breaks one of these flags.
    pub(super) fn relaxed(&mut self, sym: Sym, flags: Flags) -> Sym {
        flags.iter().fold(Sym::NEVER, |causes, flag| {
            let cause = self.intern(Kind::Relaxed(flag), 0, &[sym]);
            self.either(causes, cause)
        })
    }

    /// When a division is undefined for operands that are not poison, or for a poison dividend.
    pub(super) fn traps(
        &mut self,
        op: Scalar,
        dividend: Sym,
        dividend_poison: Sym,
        divisor: Sym,
    ) -> Sym {
        let width = op.width();
        let mut when = |op: BinaryOp, a: Sym| {
            let op = Scalar::binary(op, width);
            if !op.may_trap([self.known(a), self.known(divisor), Default::default()]) {
                Sym::NEVER
            } else if divisor.base() == Base::Undef || (a.is_constant() && divisor.is_constant()) {
                Sym::ALWAYS
            } else {
                self.intern(Kind::Traps(op), 0, &[a, divisor])
            }
        };
        let by_zero = when(BinaryOp::UDiv, Sym::small(0, width));
        if !op.divides_signed() {
            return by_zero;
        }
        let overflows = when(BinaryOp::SDiv, dividend);
        let minus_one = self.constant(u128::MAX, width);
        let is_minus_one = self.compare(Predicate::Eq, divisor, minus_one);
        let may_overflow = self.select(is_minus_one, dividend_poison, Sym::NEVER);
        let signed = self.either(overflows, may_overflow);
        self.either(by_zero, signed)
    }
}

/// Decides whether one condition's causes are all among another's.
#[derive(Default)]
pub(super) struct Causes {
    /// For each input lane and each term by turns, the last query that covered it.
    marks: Vec<u32>,
    query: u32,
    pending: Vec<Sym>,
    /// The steps that are left. Past them nothing more is proved, which keeps proofs linear.
    budget: usize,
}

impl Causes {
    /// The mark of causes that every query covers.
    const ASSUMED_FALSE: u32 = u32::MAX;

    pub(super) fn reset(&mut self, work: usize) {
        self.marks.clear();
        (self.query, self.budget) = (0, 16 * work + (1 << 16));
    }

    /// Takes the causes of `condition` as covered from now on.
    pub(super) fn assume_false(&mut self, terms: &Terms, condition: Sym) {
        if !condition.is_constant() {
            self.mark(terms, condition, Self::ASSUMED_FALSE);
        }
    }

    pub(super) fn is_assumed_false(&self, cause: Sym) -> bool {
        place_of(cause).and_then(|it| self.marks.get(it)) == Some(&Self::ASSUMED_FALSE)
    }

    /// Checks that `cover` holds whenever `condition` does, or else gives a cause that it may miss.
    #[inline]
    pub(super) fn implies(&mut self, terms: &Terms, condition: Sym, cover: Sym) -> Result<(), Sym> {
        if condition == cover || condition == Sym::NEVER || cover == Sym::ALWAYS {
            return Ok(());
        }
        self.query += 1;
        self.mark(terms, cover, self.query);
        self.pending.clear();
        self.pending.push(condition);
        while let Some(cause) = self.pending.pop() {
            if cause == Sym::ALWAYS || self.budget == 0 {
                return Err(cause);
            }
            if !self.visit(cause, self.query) {
                continue;
            }
            // Whichever arm is chosen, it is covered if all are.
            match terms.kind(cause) {
                Some(Kind::Either | Kind::Table) => self.pending.extend(terms.arguments(cause)),
                Some(Kind::Select | Kind::Pick) => {
                    self.pending.extend(&terms.arguments(cause)[1..])
                }
                _ => return Err(cause),
            }
        }
        Ok(())
    }

    fn mark(&mut self, terms: &Terms, condition: Sym, mark: u32) {
        self.pending.clear();
        self.pending.push(condition);
        while let Some(cause) = self.pending.pop().filter(|_| self.budget > 0) {
            if self.visit(cause, mark) && terms.kind(cause) == Some(Kind::Either) {
                self.pending.extend(terms.arguments(cause));
            }
        }
    }

    /// Marks a cause, and says whether that is new.
    fn visit(&mut self, cause: Sym, mark: u32) -> bool {
        self.budget -= 1;
        let Some(at) = place_of(cause) else { return false };
        if at >= self.marks.len() {
            self.marks.resize((at + 1).next_power_of_two(), 0);
        }
        let is_new = self.marks[at] < mark;
        self.marks[at] = self.marks[at].max(mark);
        is_new
    }
}

/// Where a cause has its mark.
fn place_of(cause: Sym) -> Option<usize> {
    match cause.base() {
        Base::Input => Some(2 * cause.id()),
        Base::Term => Some(2 * cause.id() + 1),
        _ => None,
    }
}
