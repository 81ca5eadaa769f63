//! Normal forms of arithmetic. Each rule keeps the value wherever the operation is not poison, and
//! keeps the set of values where undef is involved.

use laneproof_ir::{BinaryOp, CastOp, Direction, Predicate, UnaryOp};
use smallvec::SmallVec;

use super::terms::{Base, Kind, Sym, Terms, Undefness};
use crate::scalar::{Operation, Scalar, ones, sign_bit};

/// The most operands that an associative term hands on to the next, which keeps chains linear.
const MAX_FLATTENED: usize = 16;

impl Terms {
    /// The value of `op`, whose flags do not matter here.
    pub(super) fn apply(&mut self, op: Scalar, operands @ [a, b, c]: [Sym; 3]) -> Sym {
        let op = op.with_flags(laneproof_ir::Flags::empty());
        if let (Some(a), Some(b), Some(c)) = (self.value(a), self.value(b), self.value(c)) {
            return self.constant(op.value([a, b, c]), op.result_width());
        }
        let undefness = a.undefness().max(b.undefness()).max(c.undefness());
        if let Some(moved) =
            (undefness < Undefness::Correlated).then(|| self.moved(op, operands)).flatten()
        {
            return moved;
        }
        match op.operation {
            Operation::Binary(binary) if undefness == Undefness::Fixed => self.binary(binary, a, b),
            Operation::Binary(binary) if commutes(binary) => self.term(op, &[a.min(b), a.max(b)]),
            Operation::Compare(predicate) => self.compare(predicate, a, b),
            Operation::Unary(unary) => {
                let total =
                    Scalar::new(Operation::Unary(unary.with_poison(false)), op.width(), op.width());
                self.term(total, &[a])
            }
            Operation::Funnel(_)
                if c.is_fixed() && !c.is_constant() && op.width().is_power_of_two() =>
            {
                let mask = Sym::small(op.width() - 1, op.width());
                let amount = self.bitwise(BinaryOp::And, c, mask).unwrap_or(c);
                if amount.is_constant() {
                    self.apply(op, [a, b, amount])
                } else {
                    self.term(op, &[a, b, amount])
                }
            }
            _ => self.term(op, &operands[..op.arity()]),
        }
    }

    pub(super) fn apply_binary(&mut self, op: BinaryOp, a: Sym, b: Sym) -> Sym {
        self.apply(Scalar::binary(op, a.width()), [a, b, Sym::NEVER])
    }

    fn term(&mut self, op: Scalar, operands: &[Sym]) -> Sym {
        self.intern(Kind::Scalar(op), op.result_width(), operands)
    }

    /// The result of an operation that, with these operands, only moves, flips or sets bits.
    fn moved(&mut self, op: Scalar, [a, b, c]: [Sym; 3]) -> Option<Sym> {
        use BinaryOp::*;
        let width = op.width();
        Some(match op.operation {
            Operation::Binary(binary @ (And | Or | Xor)) => self.bitwise(binary, a, b)?,
            Operation::Binary(Add | Sub) if a.base() == Base::Undef || b.base() == Base::Undef => {
                Sym::undef(width)
            }
            Operation::Binary(Add) if self.known(a).max() & self.known(b).max() == 0 => {
                self.bitwise(Or, a, b)?
            }
            Operation::Binary(shift @ (Shl | LShr | AShr)) if shift != AShr || a.is_fixed() => {
                let amount = self.value(b)?.min((width - 1).into()) as u32;
                self.joined(|runs, terms| {
                    if shift == Shl {
                        runs.push_zeros(terms, amount);
                    }
                    runs.push_slice(
                        terms,
                        a,
                        if shift == Shl { 0 } else { amount },
                        width - amount,
                    );
                    match shift {
                        LShr => runs.push_zeros(terms, amount),
                        AShr => runs.push_sign(terms, a, amount),
                        _ => {}
                    }
                })
            }
            Operation::Funnel(direction) => {
                let amount = (self.value(c)? % u128::from(width)) as u32;
                let from_low = if direction == Direction::Left { amount } else { width - amount };
                self.joined(|runs, terms| {
                    runs.push_slice(terms, b, width - from_low, from_low);
                    runs.push_slice(terms, a, 0, width - from_low);
                })
            }
            Operation::Cast(CastOp::Trunc) => self.slice(a, 0, op.result_width()),
            Operation::Cast(cast) if cast == CastOp::ZExt || a.is_fixed() => {
                self.joined(|runs, terms| {
                    runs.push(terms, a);
                    match cast {
                        CastOp::ZExt => runs.push_zeros(terms, op.result_width() - width),
                        _ => runs.push_sign(terms, a, op.result_width() - width),
                    }
                })
            }
            Operation::Unary(unary @ (UnaryOp::ByteSwap | UnaryOp::BitReverse)) => {
                let unit = if unary == UnaryOp::ByteSwap { 8 } else { 1 };
                self.joined(|runs, terms| {
                    (0..width / unit)
                        .rev()
                        .for_each(|at| runs.push_slice(terms, a, at * unit, unit))
                })
            }
            _ => return None,
        })
    }

    /// An operation on fixed values.
    fn binary(&mut self, op: BinaryOp, a: Sym, b: Sym) -> Sym {
        use BinaryOp::*;
        let width = a.width();
        let (a, b) = if commutes(op) && (a.is_constant(), a) > (b.is_constant(), b) {
            (b, a)
        } else {
            (a, b)
        };
        let zero = Sym::small(0, width);
        let log = |value: u128| Sym::small(value.trailing_zeros(), width);
        match (op, self.value(b)) {
            (Add | Sub | Mul, _) if width == 1 => {
                self.apply_binary(if op == Mul { And } else { Xor }, a, b)
            }
            (Sub | USubSat | SSubSat, _) if a == b => zero,
            (Sub, Some(value)) => {
                let negated = self.constant(value.wrapping_neg(), width);
                self.apply_binary(Add, a, negated)
            }
            (Sub, _) if self.value(a) == Some(ones(width)) => self.not(b),
            (Add, _) if a == b => self.apply_binary(Shl, a, Sym::small(1, width)),
            (Add, Some(value)) if value == sign_bit(width) => self.apply_binary(Xor, a, b),
            (Mul, Some(value)) if value == ones(width) => self.apply_binary(Sub, zero, a),
            (Mul, Some(value)) if value.is_power_of_two() => self.apply_binary(Shl, a, log(value)),
            (UDiv, Some(value)) if value.is_power_of_two() => {
                self.apply_binary(LShr, a, log(value))
            }
            (URem, Some(value)) if value.is_power_of_two() => {
                let mask = self.constant(value - 1, width);
                self.apply_binary(And, a, mask)
            }
            (SDiv, Some(1)) | (UAddSat | SAddSat | USubSat | SSubSat, Some(0)) => a,
            (SRem, Some(1)) => zero,
            (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, _) if a == zero => zero,
            _ if op.reduces() => self.associative(op, &[a, b]),
            _ => self.term(Scalar::binary(op, width), &[a, b]),
        }
    }

    /// An associative and commutative operation on any number of values.
    pub(super) fn associative(&mut self, op: BinaryOp, operands: &[Sym]) -> Sym {
        use BinaryOp::*;
        let width = operands[0].width();
        let scalar = Scalar::binary(op, width);
        if !operands.iter().all(|it| it.is_fixed()) {
            return if let [only] = operands { *only } else { self.term(scalar, operands) };
        }
        let (identity, absorbing) = match op {
            Mul => (1, Some(0)),
            And | UMin => (ones(width), Some(0)),
            Or | UMax => (0, Some(ones(width))),
            SMin => (ones(width - 1), Some(sign_bit(width))),
            SMax => (sign_bit(width), Some(ones(width - 1))),
            _ => (0, None),
        };
        let mut constant = identity;
        let mut flat = SmallVec::<[Sym; 8]>::new();
        for operand in operands {
            let is_nested = self.kind(*operand) == Some(Kind::Scalar(scalar))
                && self.whole(*operand) == *operand
                && self.arguments(*operand).len() <= MAX_FLATTENED;
            for &sym in
                if is_nested { self.arguments(*operand) } else { std::slice::from_ref(operand) }
            {
                match self.value(sym) {
                    Some(value) => constant = scalar.value([constant, value, 0]),
                    None => flat.push(sym),
                }
            }
        }
        flat.sort_unstable();
        if !matches!(op, Add | Mul | Xor) {
            flat.dedup();
        }
        if Some(constant) == absorbing {
            flat.clear();
        }
        if constant != identity || flat.is_empty() {
            flat.push(self.constant(constant, width));
        }
        if let [only] = flat[..] { only } else { self.term(scalar, &flat) }
    }

    /// Every comparison becomes `eq`, `ult` or `slt`, or its opposite.
    pub(super) fn compare(&mut self, predicate: Predicate, a: Sym, b: Sym) -> Sym {
        use Predicate::*;
        let (base, a, b, opposite) = match predicate {
            Eq | Ne => (Eq, a.min(b), a.max(b), predicate == Ne),
            Ult | Uge => (Ult, a, b, predicate == Uge),
            Ugt | Ule => (Ult, b, a, predicate == Ule),
            Slt | Sge => (Slt, a, b, predicate == Sge),
            Sgt | Sle => (Slt, b, a, predicate == Sle),
        };
        let width = a.width();
        let op = Scalar::new(Operation::Compare(base), width, 1);
        let settled = op.results([self.known(a), self.known(b), Default::default()]);
        let bit = match (base, self.value(a), self.value(b)) {
            _ if settled.unknown == 0 => Sym::small(settled.bits as u32, 1),
            _ if !a.is_fixed() || !b.is_fixed() => self.term(op, &[a, b]),
            _ if a == b => Sym::small((base == Eq).into(), 1),
            (Eq, Some(bit), _) if width == 1 => {
                self.apply_binary(BinaryOp::Xor, b, Sym::small((bit == 0).into(), 1))
            }
            // The constant is not the greatest value, or the comparison would be settled.
            (Ult | Slt, Some(limit), _) => {
                let next = self.constant(limit.wrapping_add(1), width);
                self.compare(if base == Ult { Uge } else { Sge }, b, next)
            }
            (Ult, _, Some(1)) => self.compare(Eq, a, Sym::small(0, width)),
            (Slt, _, Some(0)) => self.slice(a, width - 1, 1),
            _ => self.term(op, &[a, b]),
        };
        if opposite { self.not(bit) } else { bit }
    }

    /// One of two values, or of two conditions.
    pub(super) fn select(&mut self, bit: Sym, if_set: Sym, if_clear: Sym) -> Sym {
        match self.value(bit) {
            Some(0) => if_clear,
            Some(_) => if_set,
            None if if_set == if_clear => if_set,
            None if bit.is_inverted() => self.select(bit.inverted(), if_clear, if_set),
            None if bit.is_fixed()
                && if_set.width() > 0
                && if_set.is_constant()
                && if_clear.is_constant() =>
            {
                self.select_constant(bit, if_set, if_clear)
            }
            None => self.intern(Kind::Select, if_set.width(), &[bit, if_set, if_clear]),
        }
    }

    /// Each bit of a choice between constants is a constant, the condition or its opposite.
    fn select_constant(&mut self, bit: Sym, if_set: Sym, if_clear: Sym) -> Sym {
        let copies = self.joined(|runs, terms| runs.push_sign(terms, bit, if_set.width()));
        let difference = self.apply_binary(BinaryOp::Xor, if_set, if_clear);
        let flipped = self.apply_binary(BinaryOp::And, copies, difference);
        self.apply_binary(BinaryOp::Xor, flipped, if_clear)
    }

    /// The entry of `table` that `selector` picks, or `past_end`; of values or of conditions.
    pub(super) fn pick(&mut self, selector: Sym, table: &[Sym], past_end: Sym) -> Sym {
        let is_in_range = self.known(selector).max() < table.len() as u128;
        let past_end = if is_in_range { table[0] } else { past_end };
        if table.iter().all(|&entry| entry == past_end) {
            return past_end;
        }
        let table = self.intern(Kind::Table, 0, table);
        self.intern(Kind::Pick, past_end.width(), &[selector, past_end, table])
    }
}

pub(super) fn commutes(op: BinaryOp) -> bool {
    op.reduces() || matches!(op, BinaryOp::UAddSat | BinaryOp::SAddSat)
}
