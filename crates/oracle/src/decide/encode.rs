//! An obligation as a circuit, whose output is on for the inputs that break it.

use laneproof_ir::{BinaryOp, Element, Flags, FloatClasses, FloatOp, Intrinsic};

use super::circuit::{Circuit, Model, Wire};
use super::obligation::{Obligation, Step};
use super::words::{Word, constant, product_bits, resized, value};
use crate::float::{self, FloatKind, FloatScalar};
use crate::scalar::{Operation, Scalar, checked_by};

/// The most pairs of products and quotients that are told to agree where their operands do.
const MAX_CONGRUENCES: usize = 64;

/// A wide product or quotient, or whether one wraps or is exact.
struct Costly {
    op: Scalar,
    operands: [Word; 2],
    result: Word,
}

/// That the low bits of a leaf have one value.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub(super) leaf: usize,
    pub(super) bits: u32,
    pub(super) value: u128,
}

pub(super) struct Encoding {
    pin: Option<Pin>,
    pub(super) circuit: Circuit,
    pub(super) breach: Wire,
    leaves: Vec<Word>,
    /// Whether some step may have any value, so that a breach may be none.
    pub(super) is_abstract: bool,
    costly: Vec<Costly>,
}

/// Whether a step takes many gates, and is hard for a solver to reason about.
pub(super) fn is_costly(obligation: &Obligation, step: &Step) -> bool {
    let (Step::Scalar(op, _) | Step::Poisons(op, _)) = step else { return false };
    let binary = match op.operation {
        Operation::Binary(binary) => Some(binary),
        Operation::Intrinsic(intrinsic) => checked_by(intrinsic).map(|it| it.0),
        _ => None,
    };
    let is_simple = || {
        step.operands()[..2]
            .iter()
            .any(|&it| obligation.constant(it).is_some_and(|it| (it ^ it << 1).count_ones() <= 4))
    };
    op.width() > 8 && (op.divides() || binary == Some(BinaryOp::Mul) && !is_simple())
}

impl Encoding {
    /// `None` past `most` gates. With `abstracts`, a costly step is any function of its operands.
    pub(super) fn of(
        obligation: &Obligation,
        abstracts: bool,
        pin: Option<Pin>,
        most: usize,
    ) -> Option<Self> {
        let leaves = vec![Word::new(); obligation.leaves.len()];
        let mut encoding = Self {
            pin,
            circuit: Circuit::default(),
            breach: Wire::OFF,
            leaves,
            is_abstract: false,
            costly: Vec::new(),
        };
        let mut words: Vec<Word> = Vec::with_capacity(obligation.steps.len());
        for (step, width) in &obligation.steps {
            let (width, is_costly) = (*width as usize, is_costly(obligation, step));
            let word = if is_costly && abstracts {
                encoding.product(step, &words)
            } else {
                encoding.step(step, width, &words)
            };
            encoding.is_abstract |= word.is_none();
            let word = word.unwrap_or_else(|| encoding.inputs(width));
            if let (Step::Scalar(op, _) | Step::Poisons(op, _), &[a, b, ..], true) =
                (step, step.operands(), is_costly)
            {
                encoding.costly.push(Costly {
                    op: *op,
                    operands: [words[a].clone(), words[b].clone()],
                    result: word.clone(),
                });
            }
            words.push(word);
            (encoding.circuit.size() <= most).then_some(())?;
        }
        let (agrees, circuit) = (encoding.congruences(), &mut encoding.circuit);
        let differs = circuit.differ(&words[obligation.expected], &words[obligation.actual]);
        let is_wrong = circuit.or(differs, words[obligation.poison][0]);
        let breach = circuit.and(is_wrong, !words[obligation.excused][0]);
        encoding.breach = circuit.and(breach, agrees);
        Some(encoding)
    }

    pub(super) fn leaves(&self, model: &Model) -> Vec<u128> {
        self.leaves.iter().map(|it| model.number(it)).collect()
    }

    fn inputs(&mut self, width: usize) -> Word {
        (0..width).map(|_| self.circuit.input()).collect()
    }

    /// What the widths of its factors say of a product, or of whether it wraps.
    fn product(&mut self, step: &Step, words: &[Word]) -> Option<Word> {
        let (&Step::Scalar(op, [a, b, _]) | &Step::Poisons(op, [a, b])) = step else { return None };
        (op.operation == Operation::Binary(BinaryOp::Mul)).then_some(())?;
        let width = op.width() as usize;
        let bits = |is_signed| {
            Some(product_bits(&words[a], &words[b], is_signed)).filter(|&it| it <= width)
        };
        if matches!(step, Step::Poisons(..)) {
            return op
                .flags
                .iter()
                .all(|it| bits(it == Flags::NSW).is_some())
                .then(|| vec![Wire::OFF]);
        }
        let (bits, is_signed) =
            [false, true].into_iter().filter_map(|it| Some((bits(it)?, it))).min()?;
        self.is_abstract = true;
        Some(resized(&self.inputs(bits), width, is_signed))
    }

    /// `None` for a step that has no gates.
    fn step(&mut self, step: &Step, width: usize, words: &[Word]) -> Option<Word> {
        let circuit = &mut self.circuit;
        Some(match *step {
            Step::Leaf(index) => {
                self.leaves[index] = self.inputs(width);
                if let Some(Pin { bits, value, .. }) = self.pin.filter(|it| it.leaf == index) {
                    self.leaves[index].splice(..bits as usize, constant(value, bits as usize));
                }
                self.leaves[index].clone()
            }
            Step::Constant(bits) => constant(bits, width),
            Step::Run { of, offset, is_inverted, is_repeated } => {
                let bits = (0..width)
                    .map(|it| words[of][offset as usize + if is_repeated { 0 } else { it }]);
                bits.map(|it| if is_inverted { !it } else { it }).collect()
            }
            Step::Join([low, high]) => [&words[low][..], &words[high]].concat(),
            Step::Scalar(op, operands) => circuit.scalar(op, operands.map(|it| &words[it][..]))?,
            Step::Poisons(op, [a, b]) => vec![circuit.poisons(op, &words[a], &words[b])],
            Step::Select([bit, a, b]) => circuit.choose(words[bit][0], &words[a], &words[b]),
            Step::Pick(ref operands) => {
                let selector = &words[operands[0]];
                let entries = operands[2..]
                    .iter()
                    .zip(0..)
                    .take_while(|it| u128::unbounded_shr(it.1, selector.len() as u32) == 0);
                entries.fold(words[operands[1]].clone(), |other, (&entry, index)| {
                    let is_other = circuit.differ(selector, &constant(index, selector.len()));
                    circuit.choose(is_other, &other, &words[entry])
                })
            }
            Step::InClasses(classes, element, a) => {
                vec![circuit.is_in(classes, element, &words[a])]
            }
            Step::Float(op, [a, b, _]) => circuit.float(op, &words[a], &words[b])?,
            Step::Overflows(..) => return None,
        })
    }

    /// That costly steps of one kind agree where their operands do, which is always so.
    fn congruences(&mut self) -> Wire {
        let (circuit, mut broken) = (&mut self.circuit, Vec::new());
        let pairs = self
            .costly
            .iter()
            .enumerate()
            .flat_map(|(at, a)| self.costly[..at].iter().map(move |b| (a, b)));
        let is_product = |it: &Costly| {
            it.op == Scalar::binary(BinaryOp::Mul, it.op.width()) && it.result.len() > 1
        };
        let alike = pairs.filter(|(a, b)| {
            a.op == b.op && a.result.len() == b.result.len() || is_product(a) && is_product(b)
        });
        for (a, b) in alike.take(MAX_CONGRUENCES) {
            for [first, second] in
                [[0, 1], [1, 0]].into_iter().take(if a.op.divides() { 1 } else { 2 })
            {
                // A bit of a product depends on none above it.
                let (width, mut differs) = (a.op.width().min(b.op.width()) as usize, Wire::OFF);
                let parts = if is_product(a) {
                    Vec::from_iter((0..width).map(|it| (it..it + 1, it..it + 1)))
                } else {
                    vec![(0..width, 0..a.result.len())]
                };
                for (taken, given) in parts {
                    for (ours, theirs) in
                        a.operands.iter().zip([first, second].map(|it| &b.operands[it]))
                    {
                        let here = circuit.differ(&ours[taken.clone()], &theirs[taken.clone()]);
                        differs = circuit.or(differs, here);
                    }
                    let disagrees = circuit.differ(&a.result[given.clone()], &b.result[given]);
                    broken.push(circuit.and(disagrees, !differs));
                }
            }
        }
        !circuit.any(broken)
    }
}

/// The float operations that only look at bits, or compare them.
impl Circuit {
    fn is_in(&mut self, classes: FloatClasses, element: Element, word: &[Wire]) -> Wire {
        let (sign, magnitude) = (word[word.len() - 1], &word[..word.len() - 1]);
        let (infinity, quiet) = (float::infinity(element), float::quiet_bit(element));
        // Magnitudes ascend through the classes, each of which starts at one of these.
        let starts = [0, 1, 2 * quiet, infinity, infinity + 1, infinity | quiet];
        starts.into_iter().fold(Wire::OFF, |lower, start| {
            let is_in =
                |bits: u128| Wire::constant(classes.intersects(float::class(element, bits)));
            let own = self.mux(sign, is_in(start | 1 << magnitude.len()), is_in(start));
            let is_below = self.less(magnitude, &constant(start, magnitude.len()), false);
            self.mux(is_below, lower, own)
        })
    }

    fn float(&mut self, op: FloatScalar, a: &[Wire], b: &[Wire]) -> Option<Word> {
        let top = a.len() - 1;
        let with_sign = |sign: Wire| [&a[..top], &[sign]].concat();
        Some(match op.kind {
            FloatKind::Plain(FloatOp::Neg) => with_sign(!a[top]),
            FloatKind::Plain(FloatOp::Abs) => with_sign(Wire::OFF),
            FloatKind::Plain(FloatOp::CopySign) => with_sign(b[top]),
            FloatKind::Intrinsic(Intrinsic::IsFpClass) => {
                vec![self.is_in(FloatClasses::from_bits_truncate(value(b)? as u16), op.from, a)]
            }
            FloatKind::Plain(predicate) if predicate.is_comparison() => {
                let [nans, zeros] = [
                    FloatClasses::SNAN | FloatClasses::QNAN,
                    FloatClasses::NZERO | FloatClasses::PZERO,
                ];
                let [nans, zeros] =
                    [nans, zeros].map(|classes| [a, b].map(|it| self.is_in(classes, op.from, it)));
                // With its magnitude inverted, a negative float is ordered as a signed integer.
                let [a, b] = [a, b].map(|it| {
                    Word::from_iter(
                        it[..top].iter().map(|&bit| self.xor(bit, it[top])).chain([it[top]]),
                    )
                });
                let holds = |order| Wire::constant(float::compare(predicate, order));
                let (is_less, differs) = (self.less(&a, &b, true), self.differ(&a, &b));
                let apart = self.mux(
                    is_less,
                    holds(Some(std::cmp::Ordering::Less)),
                    holds(Some(std::cmp::Ordering::Greater)),
                );
                let are_zeros = self.and(zeros[0], zeros[1]);
                let is_equal = self.or(!differs, are_zeros);
                let ordered = self.mux(is_equal, holds(Some(std::cmp::Ordering::Equal)), apart);
                let has_nan = self.any(nans);
                vec![self.mux(has_nan, holds(None), ordered)]
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::float::Allowed;

    #[test]
    fn each_float_operation_with_gates_has_its_meaning() {
        let magnitudes =
            [0, 1, 0x3ff, 0x400, 0x3c00, 0x3c01, 0x7bff, 0x7c00, 0x7c01, 0x7dff, 0x7e00, 0x7fff];
        let values = Vec::from_iter(magnitudes.into_iter().flat_map(|it: u128| [it, it | 0x8000]));
        for &kind in FloatOp::ALL {
            let op = FloatScalar::new(
                FloatKind::Plain(kind),
                [Element::Half; 2],
                Default::default(),
                Default::default(),
            );
            for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                let Some(word) = Circuit::default().float(op, &constant(a, 16), &constant(b, 16))
                else {
                    break;
                };
                assert_eq!(
                    Allowed::Bits(value(&word).unwrap()),
                    op.outcome([a, b, 0]),
                    "{kind:?} {a:x} {b:x}"
                );
            }
        }
        for (class, &a) in
            FloatClasses::all().iter().flat_map(|class| values.iter().map(move |it| (class, it)))
        {
            let is_in = Circuit::default().is_in(class, Element::Half, &constant(a, 16));
            assert_eq!(is_in.value(), Some(float::class(Element::Half, a) == class));
        }
    }
}
