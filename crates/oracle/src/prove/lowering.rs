//! Turns the terms of one lane into an obligation.
//!
//! A term that no step can express becomes a leaf. That leaves it more values than it has, which may cost a
//! proof and never gives one.

use laneproof_ir::{BinaryOp, Flags, FloatClasses, Predicate};
use rustc_hash::FxHashMap;

use super::conditions::Causes;
use super::terms::{Base, Kind, Sym, Terms};
use crate::decide::{ABSENT, Id, Obligation, Step};
use crate::float::{FloatScalar, forbidden_by};
use crate::scalar::{Operation, Scalar, ones, sign_bit};

/// How deep terms are followed.
const MAX_DEPTH: usize = 400;

/// Whose undef is being lowered: a source may choose it, and a replacement must be right for all.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Chooser {
    Source,
    Replacement,
}

pub(super) struct Lowering<'a> {
    terms: &'a Terms,
    causes: &'a Causes,
    most_steps: usize,
    depth: usize,
    pub(super) is_too_large: bool,
    pub(super) obligation: Obligation,
    /// What each leaf stands for: all bits of an input or a term, or a condition.
    pub(super) leaves: Vec<Sym>,
    lowered: FxHashMap<Sym, Id>,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(terms: &'a Terms, causes: &'a Causes, most_steps: usize) -> Self {
        let (obligation, leaves, lowered) = Default::default();
        Self {
            terms,
            causes,
            most_steps,
            depth: 0,
            is_too_large: false,
            obligation,
            leaves,
            lowered,
        }
    }

    /// Takes it that an input is not poison.
    pub(super) fn rule_out(&mut self, cause: Sym) {
        self.lowered.insert(cause, ABSENT);
    }

    /// Whether it has a leaf for this input or term.
    pub(super) fn has_leaf(&self, leaf: Sym) -> bool {
        self.lowered.contains_key(&leaf)
    }

    fn push(&mut self, step: Step, width: u32) -> Id {
        self.obligation.push(step, width)
    }

    fn constant(&mut self, bits: u128, width: u32) -> Id {
        if (bits, width) == (0, 1) { ABSENT } else { self.push(Step::Constant(bits), width) }
    }

    fn apply(&mut self, operation: Operation, [a, b]: [Id; 2], result_width: u32) -> Id {
        let op = Scalar::new(operation, self.obligation.width(a), result_width);
        self.push(Step::Scalar(op, [a, b, ABSENT]), result_width)
    }

    pub(super) fn either(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (ABSENT, other) | (other, ABSENT) => other,
            _ => self.apply(Operation::Binary(BinaryOp::Or), [a, b], 1),
        }
    }

    fn compare(&mut self, predicate: Predicate, a: Id, constant: u128) -> Id {
        let constant = self.constant(constant, self.obligation.width(a));
        self.apply(Operation::Compare(predicate), [a, constant], 1)
    }

    fn leaf(&mut self, sym: Sym, width: u32) -> Id {
        self.leaves.push(sym);
        self.obligation.leaves.push(0);
        self.push(Step::Leaf(self.leaves.len() - 1), width)
    }

    /// A leaf all of whose bits matter.
    fn any(&mut self, sym: Sym) -> Id {
        let width = sym.width().max(1);
        let leaf = self.leaf(sym, width);
        self.obligation.leaves[self.leaves.len() - 1] = ones(width);
        leaf
    }

    /// The step of a value or a condition; `None` if it is too large, or the source's choice is not known.
    pub(super) fn lower(&mut self, sym: Sym, chooser: Chooser) -> Option<Id> {
        self.is_too_large |=
            self.obligation.steps.len() >= self.most_steps || self.depth >= MAX_DEPTH;
        (!self.is_too_large).then_some(())?;
        if let Some(bits) = self.terms.value(sym) {
            return Some(self.constant(bits, sym.width().max(1)));
        } else if let Some(&known) =
            self.lowered.get(&sym).filter(|_| sym.base() != Base::Input || sym.width() == 0)
        {
            return Some(known);
        }
        self.depth += 1;
        let lowered = match sym.base() {
            Base::Undef if chooser == Chooser::Source => Some(self.constant(0, sym.width())),
            Base::Undef => Some(self.any(sym)),
            Base::Input if sym.width() == 0 && self.causes.is_assumed_false(sym) => Some(ABSENT),
            Base::Input if sym.width() == 0 => Some(self.any(sym)),
            Base::Input => sym.is_fixed().then(|| self.input(sym)),
            _ if sym == self.terms.whole(sym) => self.term(sym, chooser),
            _ => self.lower(self.terms.whole(sym), chooser).map(|whole| self.run(whole, sym)),
        };
        self.depth -= 1;
        // Each use of undef chooses again.
        self.lowered.extend(
            lowered
                .filter(|_| sym.is_fixed() && (sym.base() != Base::Input || sym.width() == 0))
                .map(|it| (sym, it)),
        );
        lowered
    }

    /// A run of an input, whose leaf grows to hold it.
    fn input(&mut self, run: Sym) -> Id {
        let whole = input_of(run);
        let leaf = self.lowered.get(&whole).copied().unwrap_or_else(|| self.leaf(whole, 1));
        self.lowered.insert(whole, leaf);
        let bits = if run.is_repeated() { 1 } else { run.width() };
        let (Step::Leaf(index), width) = &mut self.obligation.steps[leaf] else {
            unreachable!("an input is a leaf")
        };
        *width = (*width).max(run.offset() + bits);
        self.obligation.leaves[*index] |= ones(bits) << run.offset();
        self.run(leaf, run)
    }

    fn run(&mut self, of: Id, run: Sym) -> Id {
        let (offset, is_inverted, is_repeated) =
            (run.offset(), run.is_inverted(), run.is_repeated());
        self.push(Step::Run { of, offset, is_inverted, is_repeated }, run.width())
    }

    fn all(&mut self, syms: &[Sym], chooser: Chooser) -> Option<Vec<Id>> {
        syms.iter().map(|&it| self.lower(it, chooser)).collect()
    }

    fn term(&mut self, sym: Sym, chooser: Chooser) -> Option<Id> {
        let (terms, width) = (self.terms, sym.width().max(1));
        let (kind, arguments) = (terms.kind(sym)?, terms.arguments(sym));
        let three = |ids: &[Id]| [0, 1, 2].map(|it| ids.get(it).copied().unwrap_or(ABSENT));
        Some(match (kind, arguments) {
            (Kind::Join, _) => {
                self.all(arguments, chooser)?.into_iter().rev().reduce(|high, low| {
                    self.push(
                        Step::Join([low, high]),
                        self.obligation.width(low) + self.obligation.width(high),
                    )
                })?
            }
            (Kind::Scalar(op), _) if op.arity() == 2 => {
                self.all(arguments, chooser)?
                    .into_iter()
                    .reduce(|a, b| self.push(Step::Scalar(op, [a, b, ABSENT]), width))?
            }
            (Kind::Scalar(op), _) => {
                let operands = self.all(arguments, chooser)?;
                self.push(Step::Scalar(op, three(&operands)), width)
            }
            (Kind::Select, _) => {
                let operands = self.all(arguments, chooser)?;
                self.push(Step::Select(three(&operands)), width)
            }
            (Kind::Pick, &[selector, past_end, table]) => {
                let operands =
                    self.all(&[&[selector, past_end], terms.arguments(table)].concat(), chooser)?;
                self.push(Step::Pick(operands.into()), width)
            }
            (Kind::Either, &[a, b]) => {
                let (a, b) = (self.lower(a, chooser)?, self.lower(b, chooser)?);
                self.either(a, b)
            }
            (Kind::Poisons(op), &[a, b]) => {
                let operands = [self.lower(a, chooser)?, self.lower(b, chooser)?];
                self.push(Step::Poisons(op, operands), 1)
            }
            (Kind::Traps(op), &[a, b]) => {
                let divisor = self.lower(b, chooser)?;
                let by_zero = self.compare(Predicate::Eq, divisor, 0);
                if !op.divides_signed() {
                    return Some(by_zero);
                }
                let dividend = self.lower(a, chooser)?;
                let both = [
                    self.compare(Predicate::Eq, dividend, sign_bit(op.width())),
                    self.compare(Predicate::Eq, divisor, ones(op.width())),
                ];
                let overflows = self.apply(Operation::Binary(BinaryOp::And), both, 1);
                self.either(by_zero, overflows)
            }
            (Kind::Outside, &[value, start, end]) => {
                let length =
                    terms.value(end)?.wrapping_sub(terms.value(start)?) & ones(value.width());
                let mut operands = [self.lower(value, chooser)?, ABSENT];
                if terms.value(start) != Some(0) {
                    operands[1] = self.lower(start, chooser)?;
                    operands[0] =
                        self.apply(Operation::Binary(BinaryOp::Sub), operands, value.width());
                }
                self.compare(Predicate::Uge, operands[0], length)
            }
            (Kind::InClass(classes, element), &[value]) => {
                let value = self.lower(value, chooser)?;
                self.push(Step::InClasses(classes, element, value), 1)
            }
            (Kind::Float(op), _) if is_plain(op) => {
                let operands = self.all(arguments, chooser)?;
                self.push(Step::Float(op, three(&operands)), width)
            }
            // A step of its own, which is so another choice.
            (Kind::Copy, &[value, _]) if matches!(terms.kind(value), Some(Kind::Float(op)) if is_plain(op)) => {
                self.term(value, chooser)?
            }
            (Kind::Relaxed(flag), &[operation]) if matches!(terms.kind(operation), Some(Kind::Float(op)) if is_plain(op)) => {
                self.breaks(flag, operation, chooser)?
            }
            // It is the value, unless that is poison.
            (Kind::Frozen, &[value, _, poison]) => {
                let operands = [
                    self.lower(poison, Chooser::Replacement)?,
                    ABSENT,
                    self.lower(value, Chooser::Replacement)?,
                ];
                let any =
                    if operands[0] == ABSENT { return Some(operands[2]) } else { self.any(sym) };
                self.push(Step::Select([operands[0], any, operands[2]]), width)
            }
            _ if sym.width() == 0 && self.causes.is_assumed_false(sym) => ABSENT,
            _ if sym.is_fixed() || chooser == Chooser::Replacement => self.any(sym),
            // It excuses nothing that the source may not choose.
            _ => return (sym.width() == 0).then_some(ABSENT),
        })
    }

    /// When a float operation breaks a flag, or without one is out of range.
    fn breaks(&mut self, flag: Flags, operation: Sym, chooser: Chooser) -> Option<Id> {
        let Some(Kind::Float(op)) = self.terms.kind(operation) else { return None };
        let operands = self.all(self.terms.arguments(operation), chooser)?;
        if flag.is_empty() {
            return Some(self.push(Step::Overflows(op, operands[0]), 1));
        } else if flag == Flags::NNEG {
            return Some(self.compare(Predicate::Slt, operands[0], 0));
        }
        let classes: FloatClasses = forbidden_by(flag);
        let mut floats =
            Vec::from_iter(operands[..op.float_operands()].iter().map(|&it| (op.from, it)));
        if op.to.is_float() {
            floats.push((op.to, self.lower(operation, chooser)?));
        }
        Some(floats.into_iter().fold(ABSENT, |any, (element, value)| {
            let own = self.push(Step::InClasses(classes, element, value), 1);
            self.either(any, own)
        }))
    }
}

/// What stands for the whole input that this is a run of.
pub(super) fn input_of(run: Sym) -> Sym {
    Sym::new(Base::Input, run.id() as u32, 1, run.undefness())
}

fn is_plain(op: FloatScalar) -> bool {
    op.flags.is_empty() && !op.flushes()
}
