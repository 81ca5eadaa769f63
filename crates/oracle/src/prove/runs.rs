//! Values as runs of bits. However bits were moved, equal arrangements get one form.

use laneproof_ir::BinaryOp;
use smallvec::SmallVec;

use super::terms::{Base, Kind, Sym, Terms, Undefness};
use crate::known::Known;
use crate::scalar::ones;

/// A value under construction, from its lowest bits up. Each run is as long as it can be.
#[derive(Default)]
pub(super) struct Runs(SmallVec<[Sym; 16]>);

impl Runs {
    #[inline]
    pub(super) fn push(&mut self, terms: &mut Terms, sym: Sym) {
        if sym.base() == Base::Join {
            (0..terms.arguments(sym).len())
                .for_each(|index| self.push_run(terms, terms.arguments(sym)[index]));
        } else {
            self.push_run(terms, sym);
        }
    }

    /// Appends `width` bits of `sym`, from `offset` up.
    #[inline]
    pub(super) fn push_slice(&mut self, terms: &mut Terms, sym: Sym, offset: u32, width: u32) {
        if width == 0 {
            return;
        }
        if sym.base() != Base::Join {
            let run = terms.slice_run(sym, offset, width);
            return self.push_run(terms, run);
        }
        let mut start = 0;
        for index in 0..terms.arguments(sym).len() {
            let part = terms.arguments(sym)[index];
            let (from, to) = (offset.max(start), (offset + width).min(start + part.width()));
            if from < to {
                let run = terms.slice_run(part, from - start, to - from);
                self.push_run(terms, run);
            }
            start += part.width();
        }
    }

    pub(super) fn push_zeros(&mut self, terms: &mut Terms, width: u32) {
        if width > 0 {
            self.push_run(terms, Sym::small(0, width));
        }
    }

    /// Appends `width` copies of the top bit of `sym`, which must be fixed.
    pub(super) fn push_sign(&mut self, terms: &mut Terms, sym: Sym, width: u32) {
        if width > 0 {
            let sign = terms.slice(sym, sym.width() - 1, 1);
            let copies = match terms.value(sign) {
                Some(bit) => terms.constant(bit.wrapping_neg(), width),
                None => sign.run(sign.offset(), width, true),
            };
            self.push_run(terms, copies);
        }
    }

    fn push_run(&mut self, terms: &mut Terms, run: Sym) {
        let Some(last) = self.0.last_mut() else { return self.0.push(run) };
        let width = last.width() + run.width();
        if let (Some(low), Some(high)) = (terms.value(*last), terms.value(run)) {
            *last = terms.constant(low | high << last.width(), width);
            return;
        }
        if last.run(0, 0, false) != run.run(0, 0, false) || run.undefness() == Undefness::Correlated
        {
            return self.0.push(run);
        }
        if run.base() == Base::Undef {
            *last = Sym::undef(width);
            return;
        }
        let ascends = !last.is_repeated() && run.offset() == last.offset() + last.width();
        let repeats = (last.is_repeated() || last.width() == 1) && run.offset() == last.offset();
        if !ascends && !repeats {
            return self.0.push(run);
        }
        // A run that goes on in the other way gives up its first bit only.
        let taken = if run.is_repeated() == repeats { run.width() } else { 1 };
        *last = last.run(last.offset(), last.width() + taken, repeats);
        if taken < run.width() {
            self.0.push(terms.slice_run(run, taken, run.width() - taken));
        }
    }

    /// The value so far, leaving the list empty.
    #[inline]
    pub(super) fn finish(&mut self, terms: &mut Terms) -> Sym {
        let sym = match self.0[..] {
            [only] => only,
            ref runs => terms.intern(Kind::Join, runs.iter().map(|run| run.width()).sum(), runs),
        };
        self.0.clear();
        sym
    }
}

impl Terms {
    /// The runs of a value, from the lowest up.
    pub(super) fn runs(&self, sym: Sym) -> SmallVec<[Sym; 8]> {
        SmallVec::from_slice(if sym.base() == Base::Join {
            self.arguments(sym)
        } else {
            std::slice::from_ref(&sym)
        })
    }

    pub(super) fn slice(&mut self, sym: Sym, offset: u32, width: u32) -> Sym {
        if sym.base() != Base::Join {
            return self.slice_run(sym, offset, width);
        }
        self.joined(|runs, terms| runs.push_slice(terms, sym, offset, width))
    }

    /// The value whose runs `build` pushes.
    #[inline]
    pub(super) fn joined(&mut self, build: impl FnOnce(&mut Runs, &mut Self)) -> Sym {
        let mut runs = Runs::default();
        build(&mut runs, self);
        runs.finish(self)
    }

    #[inline]
    fn slice_run(&mut self, run: Sym, offset: u32, width: u32) -> Sym {
        if width == run.width() {
            return run;
        }
        match self.value(run) {
            Some(value) => self.constant(value >> offset, width),
            None if run.base() == Base::Undef => Sym::undef(width),
            None if run.undefness() == Undefness::Correlated => self.unknown(width),
            None if run.is_repeated() => run.run(run.offset(), width, true),
            None => run.run(run.offset() + offset, width, false),
        }
    }

    /// The bits of a value that are constant.
    #[inline]
    pub(super) fn known(&self, sym: Sym) -> Known {
        let of_run = |run: Sym| self.value(run).map_or(Known::any(run.width()), Known::exactly);
        if sym.base() != Base::Join {
            return of_run(sym);
        }
        self.arguments(sym).iter().rfold(Known::exactly(0), |high, &run| {
            let low = of_run(run);
            Known {
                bits: high.bits << run.width() | low.bits,
                unknown: high.unknown << run.width() | low.unknown,
            }
        })
    }

    /// The value with every bit flipped.
    pub(super) fn not(&mut self, sym: Sym) -> Sym {
        match (sym.base(), self.value(sym)) {
            (_, Some(value)) => self.constant(!value, sym.width()),
            (Base::Undef, _) => sym,
            (Base::Join, _) => self.joined(|runs, terms| {
                for run in terms.runs(sym) {
                    let flipped = terms.not(run);
                    runs.push(terms, flipped);
                }
            }),
            _ => sym.inverted(),
        }
    }

    /// `and`, `or` or `xor` of values that are not correlated, if each bit of the result is a bit of
    /// one operand, its opposite, or a constant.
    pub(super) fn bitwise(&mut self, op: BinaryOp, a: Sym, b: Sym) -> Option<Sym> {
        let (firsts, seconds) = (self.runs(a), self.runs(b));
        let (mut first, mut second, mut first_done, mut second_done) = (0, 0, 0, 0);
        let mut result = Runs::default();
        while first < firsts.len() {
            let width =
                (firsts[first].width() - first_done).min(seconds[second].width() - second_done);
            let x = self.slice_run(firsts[first], first_done, width);
            let y = self.slice_run(seconds[second], second_done, width);
            match (self.value(x), self.value(y)) {
                (_, Some(mask)) => self.push_masked(&mut result, op, x, mask),
                (Some(mask), _) => self.push_masked(&mut result, op, y, mask),
                _ => {
                    let run = self.related(op, x, y)?;
                    result.push(self, run);
                }
            }
            (first_done, second_done) = (first_done + width, second_done + width);
            if first_done == firsts[first].width() {
                (first, first_done) = (first + 1, 0);
            }
            if second_done == seconds[second].width() {
                (second, second_done) = (second + 1, 0);
            }
        }
        Some(result.finish(self))
    }

    /// A bitwise operation on two runs that are equal, opposite or undef.
    fn related(&mut self, op: BinaryOp, x: Sym, y: Sym) -> Option<Sym> {
        let undef = Sym::undef(x.width());
        match op {
            _ if x == undef && y == undef => Some(undef),
            BinaryOp::Xor if x == undef || y == undef => Some(undef),
            _ if !x.is_fixed() => None,
            BinaryOp::Xor if x == y => Some(Sym::small(0, x.width())),
            _ if x == y => Some(x),
            _ if x != y.inverted() => None,
            BinaryOp::And => Some(Sym::small(0, x.width())),
            _ => Some(self.constant(u128::MAX, x.width())),
        }
    }

    fn push_masked(&mut self, result: &mut Runs, op: BinaryOp, run: Sym, mask: u128) {
        let mut done = 0;
        while done < run.width() {
            let rest = mask >> done;
            let is_set = rest & 1 == 1;
            let width = (if is_set { rest.trailing_ones() } else { rest.trailing_zeros() })
                .min(run.width() - done);
            let part = match (op, is_set) {
                (BinaryOp::And, false) => Sym::small(0, width),
                (BinaryOp::Or, true) => self.constant(ones(width), width),
                _ => self.slice_run(run, done, width),
            };
            let part = if op == BinaryOp::Xor && is_set { self.not(part) } else { part };
            result.push_run(self, part);
            done += width;
        }
    }
}
