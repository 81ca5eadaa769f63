//! Integer operations as gates. A word is its wires, from the lowest bit up.

use laneproof_ir::{BinaryOp, CastOp, Direction, Flags, Intrinsic, Predicate, Traits, UnaryOp};

use super::circuit::{Circuit, Wire};
use crate::scalar::{Operation, Scalar, checked_by};

pub(super) type Word = Vec<Wire>;

pub(super) fn constant(bits: u128, width: usize) -> Word {
    (0..width).map(|it| Wire::constant(bits.unbounded_shr(it as u32) & 1 == 1)).collect()
}

pub(super) fn value(word: &[Wire]) -> Option<u128> {
    word.iter().try_rfold(0, |high, it| Some(high << 1 | u128::from(it.value()?)))
}

fn inverted(word: &[Wire]) -> Word {
    word.iter().map(|&it| !it).collect()
}

fn sign(word: &[Wire]) -> Wire {
    word[word.len() - 1]
}

pub(super) fn resized(word: &[Wire], width: usize, is_signed: bool) -> Word {
    let mut resized = word.to_vec();
    resized.resize(width, if is_signed { sign(word) } else { Wire::OFF });
    resized
}

/// The bits that hold any product of two words, by the wires at their tops that only repeat a sign.
pub(super) fn product_bits(a: &[Wire], b: &[Wire], is_signed: bool) -> usize {
    let bits = |word: &[Wire]| {
        let fill = if is_signed { sign(word) } else { Wire::OFF };
        word.iter().rposition(|&it| it != fill).map_or(0, |it| it + 1) + usize::from(is_signed)
    };
    let has_natural = is_signed && (sign(a) == Wire::OFF || sign(b) == Wire::OFF);
    (bits(a) + bits(b) - usize::from(has_natural)).max(1)
}

impl Circuit {
    pub(super) fn any(&mut self, wires: impl IntoIterator<Item = Wire>) -> Wire {
        wires.into_iter().fold(Wire::OFF, |any, it| self.or(any, it))
    }

    fn each(&mut self, a: &[Wire], b: &[Wire], gate: fn(&mut Self, Wire, Wire) -> Wire) -> Word {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub(super) fn differ(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        let bits = self.each(a, b, Self::xor);
        self.any(bits)
    }

    pub(super) fn choose(&mut self, condition: Wire, if_on: &[Wire], if_off: &[Wire]) -> Word {
        if_on.iter().zip(if_off).map(|(&a, &b)| self.mux(condition, a, b)).collect()
    }

    /// The sum, and its carry.
    fn add(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> (Word, Wire) {
        let bit = |(&a, &b): (&Wire, &Wire)| {
            let half = self.xor(a, b);
            let sum = self.xor(half, carry);
            carry = self.majority([a, b, carry]);
            sum
        };
        (a.iter().zip(b).map(bit).collect(), carry)
    }

    /// The difference, and whether it is not negative.
    fn subtract(&mut self, a: &[Wire], b: &[Wire]) -> (Word, Wire) {
        self.add(a, &inverted(b), Wire::ON)
    }

    fn negated_if(&mut self, condition: Wire, word: &[Wire]) -> Word {
        let flipped = self.each(word, &vec![condition; word.len()], Self::xor);
        self.add(&flipped, &constant(0, word.len()), condition).0
    }

    pub(super) fn less(&mut self, a: &[Wire], b: &[Wire], is_signed: bool) -> Wire {
        a.iter().zip(b).enumerate().fold(Wire::OFF, |less, (bit, (&x, &y))| {
            self.majority(if is_signed && bit + 1 == a.len() {
                [x, !y, less]
            } else {
                [!x, y, less]
            })
        })
    }

    fn multiply(&mut self, a: &[Wire], b: &[Wire]) -> Word {
        // One order for both products of two words, with the one that has more constants as the multiplier.
        let rank = |it: &[Wire]| (it.iter().filter(|it| it.value().is_some()).count(), it.to_vec());
        let (a, b) = if rank(a) <= rank(b) { (a, b) } else { (b, a) };
        let (mut product, mut b) = (constant(0, a.len()), b.to_vec());
        let is_constant = b.iter().all(|it| it.value().is_some());
        for shift in 0..b.len() {
            let (addend, carry) = match b[shift] {
                Wire::OFF => continue,
                // A run of ones is one subtraction and one addition.
                _ if is_constant && b[shift..].starts_with(&[Wire::ON; 3]) => {
                    let rest = self.add(&b[shift..], &constant(0, b.len()), Wire::ON).0;
                    b.splice(shift.., rest);
                    (inverted(a), Wire::ON)
                }
                bit => {
                    (self.each(&a[..a.len() - shift], &vec![bit; a.len()], Self::and), Wire::OFF)
                }
            };
            let (sum, _) = self.add(&product[shift..], &addend, carry);
            product.splice(shift.., sum);
        }
        product
    }

    /// The quotient and the remainder, by a divisor that is not zero.
    fn divide(&mut self, a: &[Wire], b: &[Wire]) -> [Word; 2] {
        let width = b.iter().rposition(|&it| it != Wire::OFF).map_or(1, |it| it + 1);
        let (mut quotient, mut rest) = (constant(0, a.len()), Word::new());
        for (bit, &next) in a.iter().enumerate().rev() {
            rest.insert(0, next);
            let divisor = resized(&b[..width.min(rest.len())], rest.len(), false);
            let (difference, fits) = self.subtract(&rest, &divisor);
            let is_larger = self.any(b[rest.len().min(width)..width].iter().copied());
            quotient[bit] = self.and(fits, !is_larger);
            rest = self.choose(quotient[bit], &difference, &rest);
            rest.truncate(width);
        }
        [quotient, resized(&rest, a.len(), false)]
    }

    fn quotient_or_remainder(&mut self, op: BinaryOp, a: &[Wire], b: &[Wire]) -> Word {
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let signs = [a, b].map(|it| if is_signed { sign(it) } else { Wire::OFF });
        let (dividend, divisor) = (self.negated_if(signs[0], a), self.negated_if(signs[1], b));
        let [quotient, remainder] = self.divide(&dividend, &divisor);
        let result = match op {
            BinaryOp::UDiv | BinaryOp::SDiv => {
                let is_negative = self.xor(signs[0], signs[1]);
                self.negated_if(is_negative, &quotient)
            }
            _ => self.negated_if(signs[0], &remainder),
        };
        let is_defined = self.any(b.iter().copied());
        self.choose(is_defined, &result, &constant(0, a.len()))
    }

    /// A shift to the right by the low bits of an amount, as many as tell the positions of `width` bits.
    fn shift_down(&mut self, word: &[Wire], amount: &[Wire], (width, fill): (usize, Wire)) -> Word {
        let stages = amount.iter().enumerate().take_while(|&(stage, _)| 1 << stage < width);
        stages.fold(word.to_vec(), |word, (stage, &bit)| {
            let moved = Vec::from_iter(
                (0..word.len()).map(|it| *word.get(it + (1 << stage)).unwrap_or(&fill)),
            );
            self.choose(bit, &moved, &word)
        })
    }

    fn is_in_range(&mut self, amount: &[Wire]) -> Wire {
        self.less(amount, &constant(amount.len() as u128, amount.len()), false)
    }

    fn shift(&mut self, op: BinaryOp, a: &[Wire], amount: &[Wire]) -> Word {
        let turned = |word: &[Wire]| {
            if op == BinaryOp::Shl { word.iter().rev().copied().collect() } else { word.to_vec() }
        };
        let fill = if op == BinaryOp::AShr { sign(a) } else { Wire::OFF };
        let (shifted, is_in_range) =
            (self.shift_down(&turned(a), amount, (a.len(), fill)), self.is_in_range(amount));
        self.choose(is_in_range, &turned(&shifted), &constant(0, a.len()))
    }

    fn funnel(&mut self, direction: Direction, [high, low, amount]: [&[Wire]; 3]) -> Word {
        let width = high.len();
        let amount = if width.is_power_of_two() {
            amount.to_vec()
        } else {
            self.divide(amount, &constant(width as u128, width))[1].clone()
        };
        let turned = |word: Word| {
            if direction == Direction::Left { word.into_iter().rev().collect() } else { word }
        };
        let shifted = self.shift_down(&turned([low, high].concat()), &amount, (width, Wire::OFF));
        turned(shifted[..width].to_vec())
    }

    fn count_ones(&mut self, wires: &[Wire]) -> Word {
        if wires.len() == 1 {
            return wires.to_vec();
        }
        let [a, b] = <[_; 2]>::from(wires.split_at(wires.len() / 2)).map(|it| self.count_ones(it));
        let (mut sum, carry) = self.add(&resized(&a, b.len(), false), &b, Wire::OFF);
        sum.push(carry);
        sum
    }

    fn unary(&mut self, op: UnaryOp, a: &[Wire]) -> Word {
        let (width, reversed) = (a.len(), Vec::from_iter(a.iter().rev().copied()));
        let mut first_set = |wires: &[Wire]| {
            let none = constant(width as u128, width);
            wires.iter().enumerate().rfold(none, |later, (at, &bit)| {
                self.choose(bit, &constant(at as u128, width), &later)
            })
        };
        match op {
            UnaryOp::ByteSwap => a.rchunks(8).flatten().copied().collect(),
            UnaryOp::BitReverse => reversed,
            UnaryOp::LeadingZeros { .. } => first_set(&reversed),
            UnaryOp::TrailingZeros { .. } => first_set(a),
            UnaryOp::CountOnes => resized(&self.count_ones(a), width, false),
            UnaryOp::Abs { .. } => self.negated_if(sign(a), a),
        }
    }

    fn compare(&mut self, predicate: Predicate, a: &[Wire], b: &[Wire]) -> Wire {
        use Predicate::*;
        let is_signed = predicate.is(Traits::SIGNED);
        match predicate {
            Eq => !self.differ(a, b),
            Ne => self.differ(a, b),
            Ult | Slt => self.less(a, b, is_signed),
            Ugt | Sgt => self.less(b, a, is_signed),
            Uge | Sge => !self.less(a, b, is_signed),
            Ule | Sle => !self.less(b, a, is_signed),
        }
    }

    /// The result of an operation that saturates where it would break a flag.
    fn saturated(&mut self, (op, flag): (BinaryOp, Flags), a: &[Wire], b: &[Wire]) -> Word {
        let (wrapped, wraps) = (self.binary(op, a, b), self.wraps(op, flag == Flags::NSW, a, b));
        let mut limit = vec![Wire::constant(op != BinaryOp::Sub); a.len()];
        if flag == Flags::NSW {
            limit.fill(!sign(a));
            limit[a.len() - 1] = sign(a);
        }
        self.choose(wraps, &limit, &wrapped)
    }

    fn binary(&mut self, op: BinaryOp, a: &[Wire], b: &[Wire]) -> Word {
        use BinaryOp::*;
        match op {
            Add => self.add(a, b, Wire::OFF).0,
            Sub => self.subtract(a, b).0,
            Mul => self.multiply(a, b),
            UDiv | SDiv | URem | SRem => self.quotient_or_remainder(op, a, b),
            And => self.each(a, b, Self::and),
            Or => self.each(a, b, Self::or),
            Xor => self.each(a, b, Self::xor),
            Shl | LShr | AShr => self.shift(op, a, b),
            UMin | UMax | SMin | SMax => {
                let is_less = self.less(a, b, matches!(op, SMin | SMax));
                self.choose(if matches!(op, UMin | SMin) { is_less } else { !is_less }, a, b)
            }
            UAddSat => self.saturated((Add, Flags::NUW), a, b),
            SAddSat => self.saturated((Add, Flags::NSW), a, b),
            USubSat => self.saturated((Sub, Flags::NUW), a, b),
            SSubSat => self.saturated((Sub, Flags::NSW), a, b),
        }
    }

    /// Whether the true result of a sum, a difference, a product or a shift does not fit.
    fn wraps(&mut self, op: BinaryOp, is_signed: bool, a: &[Wire], b: &[Wire]) -> Wire {
        let width = a.len();
        if op == BinaryOp::Shl {
            let shifted = self.shift(op, a, b);
            let back =
                self.shift(if is_signed { BinaryOp::AShr } else { BinaryOp::LShr }, &shifted, b);
            return self.differ(a, &back);
        }
        let wide = if op == BinaryOp::Mul { product_bits(a, b, is_signed) } else { width + 1 };
        if wide <= width {
            return Wire::OFF;
        }
        let exact = self.binary(op, &resized(a, wide, is_signed), &resized(b, wide, is_signed));
        self.differ(&exact, &resized(&exact[..width], wide, is_signed))
    }

    /// What [`Scalar::value`] gives, unless the operation has no gates yet.
    pub(super) fn scalar(&mut self, op: Scalar, [a, b, c]: [&[Wire]; 3]) -> Option<Word> {
        let width = op.result_width() as usize;
        Some(match op.operation {
            Operation::Binary(op) => self.binary(op, a, b),
            Operation::Unary(op) => self.unary(op, a),
            Operation::Compare(predicate) => vec![self.compare(predicate, a, b)],
            Operation::Cast(cast) => resized(a, width, cast == CastOp::SExt),
            Operation::Funnel(direction) => self.funnel(direction, [a, b, c]),
            Operation::Intrinsic(it @ (Intrinsic::UCmp | Intrinsic::SCmp)) => {
                let mut order = vec![self.less(a, b, it == Intrinsic::SCmp); width];
                order[0] = self.differ(a, b);
                order
            }
            Operation::Intrinsic(Intrinsic::UShlSat) => {
                self.saturated((BinaryOp::Shl, Flags::NUW), a, b)
            }
            Operation::Intrinsic(Intrinsic::SShlSat) => {
                self.saturated((BinaryOp::Shl, Flags::NSW), a, b)
            }
            Operation::Intrinsic(it) => {
                let (op, flag) = checked_by(it)?;
                vec![self.wraps(op, flag == Flags::NSW, a, b)]
            }
        })
    }

    /// What [`Scalar::is_poison`] gives.
    pub(super) fn poisons(&mut self, op: Scalar, a: &[Wire], b: &[Wire]) -> Wire {
        use BinaryOp::*;
        let mut causes = vec![match op.operation {
            _ if !op.is_partial() => Wire::OFF,
            Operation::Unary(UnaryOp::Abs { .. }) => {
                !self.differ(a, &constant(1 << (a.len() - 1), a.len()))
            }
            Operation::Unary(_) => !self.any(a.iter().copied()),
            _ => !self.is_in_range(b),
        }];
        for flag in op.flags {
            let is_signed = flag == Flags::NSW;
            causes.push(match op.operation {
                Operation::Binary(op @ (Add | Sub | Mul | Shl)) => self.wraps(op, is_signed, a, b),
                Operation::Binary(LShr | AShr) => {
                    let shifted = self.shift(LShr, a, b);
                    let back = self.shift(Shl, &shifted, b);
                    self.differ(a, &back)
                }
                Operation::Binary(op @ (UDiv | SDiv)) => {
                    let remainder = self.binary(if op == UDiv { URem } else { SRem }, a, b);
                    self.any(remainder)
                }
                Operation::Binary(Or) => {
                    let shared = self.binary(And, a, b);
                    self.any(shared)
                }
                Operation::Cast(CastOp::Trunc) => {
                    self.differ(a, &resized(&a[..op.result_width() as usize], a.len(), is_signed))
                }
                Operation::Cast(CastOp::ZExt) => sign(a),
                Operation::Compare(_) => self.xor(sign(a), sign(b)),
                _ => Wire::OFF,
            });
        }
        self.any(causes)
    }
}

#[cfg(test)]
mod tests {
    use laneproof_ir::{Element, Node, Op, Type};

    use super::*;
    use crate::scalar::{ones, signed};

    /// Every lane-wise integer operation, with each flag that it takes.
    fn operations(width: u32) -> Vec<Scalar> {
        let unaries = UnaryOp::ALL.into_iter().flat_map(|it| [it, it.with_poison(true)]);
        let ops = (BinaryOp::ALL.iter().map(|&it| (Op::Binary(it), width)))
            .chain(
                unaries
                    .filter(|it| *it != UnaryOp::ByteSwap || width.is_multiple_of(16))
                    .map(|it| (Op::Unary(it), width)),
            )
            .chain(Predicate::ALL.iter().map(|&it| (Op::Compare(it), 1)))
            .chain(Direction::ALL.iter().map(|&it| (Op::Funnel(it), width)))
            .chain(
                [(CastOp::Trunc, width - 1), (CastOp::ZExt, width + 2), (CastOp::SExt, width + 2)]
                    .map(|(it, to)| (Op::Cast(it), to)),
            );
        let mut all = Vec::new();
        for (op, to) in ops.filter(|it| (1..=128).contains(&it.1)) {
            let ty = Type::scalar(Element::Int(to as u8));
            let plain = Scalar::of(&Node::new(op.clone(), ty, &[]), width).unwrap();
            all.extend(
                op.allowed_flags(ty).iter().chain([Flags::empty()]).map(|it| plain.with_flags(it)),
            );
        }
        for &it in Intrinsic::ALL.iter().filter(|it| it.is(Traits::INT)) {
            let to = if it.is(Traits::OVERFLOW) {
                1
            } else if it.is(Traits::SHIFTS) {
                width
            } else {
                3
            };
            all.push(Scalar::new(Operation::Intrinsic(it), width, to));
        }
        all
    }

    /// Holds the gates of `op` against its meaning. With `second`, that operand is a constant.
    fn check(op: Scalar, second: Option<u128>, inputs: impl Iterator<Item = [u128; 3]>) {
        let (mut circuit, width) = (Circuit::default(), op.width() as usize);
        let [a, mut b, c] = [(); 3].map(|()| Word::from_iter((0..width).map(|_| circuit.input())));
        b = second.map_or(b, |it| constant(it, width));
        let Some(result) = circuit.scalar(op, [&a, &b, &c]) else { return };
        let poisons = circuit.poisons(op, &a, &b);
        for mut operands in inputs {
            operands[1] = second.unwrap_or(operands[1]);
            let model = circuit.simulate(
                operands.iter().flat_map(|it| (0..width).map(move |bit| it >> bit & 1 == 1)),
            );
            operands[op.arity()..].fill(0);
            assert_eq!(
                model.number(&[poisons]) == 1,
                op.is_poison(operands),
                "{op:?} {operands:?}"
            );
            // Terms are merged by their values, which for shifts and quotients count where they are poison too.
            let is_open = op.is_poison(operands) && matches!(op.operation, Operation::Intrinsic(_));
            assert!(is_open || model.number(&result) == op.value(operands), "{op:?} {operands:?}");
        }
    }

    #[test]
    fn each_operation_has_its_meaning_at_all_small_widths() {
        for width in 1..=6 {
            for op in operations(width) {
                let all = || {
                    (0..1 << (width * op.arity() as u32).min(15)).map(|it: u128| {
                        [0, 1, 2]
                            .map(|at| it >> ((at + 1) % op.arity() as u32 * width) & ones(width))
                    })
                };
                check(op, None, all());
                for second in (0..1 << width).filter(|_| op.arity() == 2) {
                    check(op, Some(second), (0..1 << width).map(|it| [it, 0, 0]));
                }
            }
        }
    }

    #[test]
    fn no_product_of_extended_words_has_more_bits_than_is_said() {
        let kinds = || (1..=4).flat_map(|bits| [false, true].map(|is_signed| (bits, is_signed)));
        for (first, second) in kinds().flat_map(|a| kinds().map(move |b| (a, b))) {
            let mut circuit = Circuit::default();
            let [a, b] = [first, second].map(|(bits, is_signed)| {
                resized(&Word::from_iter((0..bits).map(|_| circuit.input())), 16, is_signed)
            });
            for inputs in 0..1 << (first.0 + second.0) {
                let model = circuit.simulate((0..).map(|bit| inputs >> bit & 1 == 1));
                let [x, y] = [&a, &b].map(|it| model.number(it));
                assert!((x * y) >> product_bits(&a, &b, false) == 0);
                let product = signed(x, 16) * signed(y, 16);
                assert_eq!(signed(product as u128, product_bits(&a, &b, true) as u32), product);
            }
        }
    }

    #[test]
    fn each_operation_has_its_meaning_on_samples_of_large_widths() {
        let mut rng = fastrand::Rng::with_seed(1);
        for width in [7, 8, 16, 24, 32, 33, 64, 128] {
            let mut draw = || {
                (rng.u128(..) >> rng.u32(..128)).wrapping_mul(if rng.bool() {
                    1
                } else {
                    u128::MAX
                }) & ones(width)
            };
            for op in operations(width) {
                let second = (op.arity() == 2).then(&mut draw);
                for second in [None, second] {
                    check(op, second, (0..24).map(|_| [draw(), draw(), draw()]));
                }
            }
        }
    }
}
