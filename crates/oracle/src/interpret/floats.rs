//! The rules for one lane of float arithmetic, with all the freedom that LLVM grants it.

use laneproof_ir::{Element, ExceptionBehaviour, Exceptions, Flags, FloatClasses, FloatOp};
use smallvec::smallvec;

use super::lanes::Values;
use super::{Cell, Lanes, ZERO};
use crate::environment::{Flushing, REWRITE_FLAGS};
use crate::exceptions::{Raised, rounding_of};
use crate::float::{self, Allowed, FloatKind, FloatScalar};
use crate::known::Known;
use crate::scalar::{ones, sign_bit};

/// The most values of one operand that are tried one by one.
const MAX_CANDIDATES: usize = 6;

const NAN: FloatClasses = FloatClasses::SNAN.union(FloatClasses::QNAN);
const SUBNORMAL: FloatClasses = FloatClasses::NSUB.union(FloatClasses::PSUB);

fn is_in(classes: FloatClasses, element: Element, bits: u128) -> bool {
    !classes.is_empty() && element.is_float() && classes.intersects(float::class(element, bits))
}

fn is_zero(element: Element, bits: u128) -> bool {
    element.is_float() && bits & !sign_bit(element.bits()) == 0
}

/// Whether flushing could change a result. Some machines decide that before they round.
fn is_tiny(element: Element, bits: u128) -> bool {
    let least_normal = 1 << float::format(element).fraction_bits();
    element.is_float() && (1..=least_normal).contains(&(bits & !sign_bit(element.bits())))
}

impl Lanes {
    /// `are_same` says that the first two operands are one value.
    #[inline]
    pub(super) fn float(
        &mut self,
        mut op: FloatScalar,
        operands: [&Cell; 3],
        are_same: bool,
    ) -> Cell {
        if self.is_literal {
            (op.flags, op.flushing) = (op.flags - REWRITE_FLAGS - Flags::NSZ, Default::default());
        }
        if let Some(mode) = op.constraint.and_then(|it| it.rounding) {
            op.rounding = rounding_of(mode).unwrap_or(self.rounding);
        }
        if self.counts_exceptions {
            self.raise(op, operands);
        }
        if operands.iter().any(|it| it.poison) {
            return Cell::poison_from(operands);
        }
        let are_defined = operands.iter().all(|it| it.is_defined());
        if are_defined && let Some(bits) = op.only_outcome(operands.map(|it| it.known.bits)) {
            return Cell::defined(bits);
        }
        let operands = operands.map(|it| *it);
        match self.is_single() {
            true => self.one_float(op, operands),
            false => self.every_float(op, operands, are_same && !operands[0].undef),
        }
    }

    /// Adds the status flags of one lane.
    #[inline(never)]
    fn raise(&mut self, op: FloatScalar, operands: [&Cell; 3]) {
        let floats = &operands[..op.float_operands()];
        let is_one_value = |it: &&Cell| {
            it.is_defined()
                || it.is_nan() && !it.opaque && it.known.bits & float::quiet_bit(op.from) != 0
        };
        let raised = match operands.iter().all(is_one_value) {
            _ if op.is_bitwise() => return,
            true if !op.flushes() && op.flags.is_empty() => {
                op.raised(operands.map(|it| it.known.bits))
            }
            // A lane that holds nothing in particular may hold a signalling NaN.
            _ if self.is_single()
                && floats.iter().any(|it| (it.poison || it.undef) && !it.opaque) =>
            {
                Raised { surely: Exceptions::INVALID, ..Raised::ANY }
            }
            _ => Raised::ANY,
        };
        let raised = match op.constraint.map(|it| it.exceptions) {
            Some(ExceptionBehaviour::Strict) => raised,
            _ if !self.is_single() => Raised::at_most(raised.possibly),
            _ if self.coin_flip() => raised,
            _ => Raised::default(),
        };
        self.raised = self.raised.with(raised);
    }

    /// Values that stand for all that a cell can hold, if there are few: its own, or one of each
    /// class and sign where it is a NaN or an infinity.
    fn candidates(&self, cell: &Cell, element: Element) -> Option<Values> {
        if cell.opaque {
            return None;
        } else if self.count(cell) <= MAX_CANDIDATES {
            return self.values(cell);
        }
        let (infinity, sign) = (float::infinity(element), sign_bit(element.bits()));
        if !element.is_float() || cell.known.bits & infinity != infinity {
            return None;
        }
        let (quiet, open) = (float::quiet_bit(element), cell.known.unknown);
        let payloads = [0, open & (quiet - 1), open & quiet];
        let all = payloads
            .into_iter()
            .flat_map(|it| [it, it | open & sign])
            .map(|it| cell.known.bits | it);
        Some(all.filter(|&it| cell.may_be(it)).collect())
    }

    pub(super) fn may_be_in(&self, cell: &Cell, classes: FloatClasses, element: Element) -> bool {
        let is_finite = || self.span(cell, element).is_some();
        let classes = if !classes.is_empty() && is_finite() {
            classes - float::forbidden_by(Flags::FAST)
        } else {
            classes
        };
        !classes.is_empty()
            && self
                .candidates(cell, element)
                .is_none_or(|all| all.iter().any(|&it| is_in(classes, element, it)))
    }

    /// All that a source's operation can give.
    fn every_float(&mut self, op: FloatScalar, operands: [Cell; 3], are_same: bool) -> Cell {
        let (forbidden, width) = (float::forbidden_by(op.flags), op.to.bits());
        let unknown = |opaque: bool| {
            let may_be_poison =
                op.is_partial() || !forbidden.is_empty() || op.flags.contains(Flags::NNEG);
            let any = Cell { opaque, ..Cell::fixed(Known::any(width)) }.derived_from(&operands);
            if may_be_poison { Cell { opaque: any.opaque, ..Cell::POISON } } else { any }
        };
        if are_same
            && !operands[0].is_defined()
            && self.count(&operands[0]) <= MAX_CANDIDATES
            && !operands[0].opaque
        {
            let values =
                self.values(&operands[0]).unwrap_or_default().into_iter().map(Cell::defined);
            let results =
                Vec::from_iter(values.map(|it| self.every_float(op, [it, it, operands[2]], false)));
            return self.one_of(&ZERO, &results, width);
        }
        let signs = op.flags.contains(Flags::NSZ);
        let flushing = if op.is_bitwise() { Default::default() } else { op.flushing };
        let mut lists: [Values; 3] = [smallvec![0], smallvec![0], smallvec![0]];
        for (index, (list, cell)) in lists.iter_mut().zip(&operands).enumerate().take(op.arity()) {
            let element = if index < op.float_operands() { op.from } else { Element::Int(128) };
            let Some(mut values) = self.candidates(cell, element) else {
                let is_estimate = !cell.undef && self.span(cell, element).is_some()
                    || op.flags.intersects(REWRITE_FLAGS)
                    || cell.is_estimate();
                return self.estimate(op, &operands).unwrap_or_else(|| unknown(is_estimate));
            };
            if values.iter().any(|&it| is_in(forbidden, element, it)) {
                return Cell::POISON;
            }
            let sign = sign_bit(element.bits());
            let subnormals = values.iter().filter(|&&it| is_in(SUBNORMAL, element, it));
            values
                .extend(Values::from_iter(subnormals.flat_map(|it| flushing[0].zeros(it & sign))));
            // Arithmetic may be folded away with its flushing, but a comparison must heed a known mode.
            if flushing[0].is_one_mode()
                && !self.is_machine_code
                && matches!(op.kind, FloatKind::Plain(it) if it.is_comparison())
            {
                values.retain(|it| !is_in(SUBNORMAL, element, *it));
            }
            if signs && values.iter().any(|&it| is_zero(element, it)) {
                values.extend([0, sign]);
            }
            *list = values;
        }

        let (mut results, mut is_nan) = (Values::new(), false);
        let has_stand_ins = operands.iter().any(|it| self.count(it) > MAX_CANDIDATES);
        let [firsts, seconds, thirds] = &lists;
        for all in firsts.iter().flat_map(|&a| {
            seconds.iter().flat_map(move |&b| thirds.iter().map(move |&c| [a, b, c]))
        }) {
            let start = results.len();
            let product =
                || FloatScalar { kind: FloatKind::Plain(FloatOp::Mul), ..op }.outcome(all);
            if op.kind == FloatKind::Plain(FloatOp::MulAdd)
                && op.flushes()
                && matches!(product(), Allowed::Bits(bits) if is_tiny(op.to, bits))
            {
                // In two steps, the product may be flushed too.
                return unknown(true);
            }
            match op.outcome(all) {
                Allowed::Bits(bits) if has_stand_ins && is_in(NAN, op.to, bits) => is_nan = true,
                Allowed::Bits(bits) => results.push(bits),
                Allowed::Either(first, second) => results.extend([first, second]),
                Allowed::Nan
                    if op.survives_rewrites(all, float::infinity(op.to), self.is_machine_code) =>
                {
                    is_nan = true
                }
                Allowed::Arbitrary => {
                    return Cell::fixed(Known::any(width)).derived_from(&operands);
                }
                Allowed::Poison => return Cell::POISON,
                Allowed::Nan | Allowed::Disputed => return unknown(true),
            }
            if !results[start..]
                .iter()
                .all(|&it| op.survives_rewrites(all, it, self.is_machine_code))
            {
                return self.estimate(op, &operands).unwrap_or_else(|| unknown(true));
            }
        }
        if is_nan && forbidden.intersects(NAN)
            || results.iter().any(|&it| is_in(forbidden, op.to, it))
        {
            return Cell::POISON;
        }
        // Regrouping can change the sign of a zero too.
        let signs = signs || op.flags.contains(Flags::REASSOC) && !op.is_bitwise();
        let tiny = results.iter().filter(|&&it| is_tiny(op.to, it));
        results
            .extend(Values::from_iter(tiny.flat_map(|it| flushing[1].zeros(it & sign_bit(width)))));
        if signs && results.iter().any(|&it| is_zero(op.to, it)) {
            results.extend([0, sign_bit(width)]);
        }
        let cell = match (is_nan, results.is_empty()) {
            (false, _) => self.holding(results),
            (true, false) => return unknown(true),
            // A signalling NaN comes out only where one goes in.
            (true, true) => {
                let mut floats = lists[..op.float_operands()].iter().flatten();
                Cell::nan(op.to, floats.any(|&it| is_in(FloatClasses::SNAN, op.from, it)))
            }
        };
        cell.derived_from(&operands)
    }

    /// Something that a replacement's operation really gives, under the rules of the release.
    fn one_float(&mut self, op: FloatScalar, operands: [Cell; 3]) -> Cell {
        let (forbidden, width) = (float::forbidden_by(op.flags), op.to.bits());
        let operands = operands.map(|it| self.used(it, op.from.bits()));
        if !operands.iter().all(Cell::is_defined) {
            return Cell::opaque(width);
        }
        let (mut all, signs) = (operands.map(|it| it.known.bits), op.flags.contains(Flags::NSZ));
        let flushing = if op.is_bitwise() { Default::default() } else { op.flushing };
        for bits in &mut all[..op.float_operands()] {
            if is_in(forbidden, op.from, *bits) {
                return Cell::POISON;
            }
            *bits = self.flushed(*bits, op.from, flushing[0], flushing[0].is_one_mode());
        }
        let nan = |lanes: &mut Self| {
            let sign = if lanes.coin_flip() { sign_bit(width) } else { 0 };
            // Only a constrained operation has to quiet an operand.
            let is_kept = |it: &&u128| float::class(op.from, **it) == FloatClasses::SNAN;
            let may_keep = op.constraint.is_none() && op.from == op.to;
            match all[..op.float_operands()].iter().find(is_kept) {
                Some(&kept) if may_keep && lanes.coin_flip() => kept,
                _ => sign | float::infinity(op.to) | float::quiet_bit(op.to),
            }
        };
        let is_ieee_minnum = self.release.has_ieee_minnum();
        let is_minnum = matches!(op.kind, FloatKind::Plain(FloatOp::MinNum | FloatOp::MaxNum));
        let result = match op.outcome(all) {
            Allowed::Bits(bits) => bits,
            Allowed::Either(_, second) if !(is_minnum && is_ieee_minnum) && self.coin_flip() => {
                second
            }
            Allowed::Either(first, _) => first,
            Allowed::Nan => nan(self),
            Allowed::Arbitrary => return self.used(Cell::undef(width), width),
            // One operand is a signalling NaN, which may also be taken as a quiet one.
            Allowed::Disputed if is_minnum && is_ieee_minnum && self.coin_flip() => nan(self),
            Allowed::Disputed if is_minnum => all[usize::from(is_in(NAN, op.from, all[0]))],
            Allowed::Disputed => return Cell::opaque(width),
            Allowed::Poison => return Cell::POISON,
        };
        if is_in(forbidden, op.to, result) {
            return Cell::POISON;
        }
        let result = self.flushed(result, op.to, flushing[1], false);
        let flips = signs && is_zero(op.to, result) && self.coin_flip();
        Cell::defined(if flips { result ^ sign_bit(width) } else { result } & ones(width))
    }

    /// One of the values that these bits may be taken as, or must be if they are subnormal.
    fn flushed(&mut self, bits: u128, element: Element, flushing: Flushing, must: bool) -> u128 {
        if flushing.is_empty() || !is_in(SUBNORMAL, element, bits) || !must && !self.coin_flip() {
            return bits;
        }
        let mut zeros = flushing.zeros(bits & sign_bit(element.bits()));
        if self.coin_flip() { zeros.last() } else { zeros.next() }.unwrap_or(bits)
    }
}
