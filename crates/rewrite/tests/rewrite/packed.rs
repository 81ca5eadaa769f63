//! An interpreter of scalar shift-and-or code that is fast enough for all 2^24 inputs.
//!
//! Amounts are the same in a whole run, so each 128-bit word can hold many values of the data.

use laneproof_funnel::Width;
use laneproof_ir::{BinaryOp, Direction, Function, Op, Predicate};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Values {
    Poison,
    /// One value for all inputs.
    Same(u128),
    /// A value for each input, packed side by side.
    Each(Vec<u128>),
}

use Values::{Each, Poison, Same};

pub(crate) struct Packing {
    width: Width,
    /// The lowest bit of each place in a word.
    ones: u128,
}

impl Packing {
    pub(crate) fn new(width: Width) -> Self {
        Self { width, ones: (0..128 / width.bits()).map(|place| 1 << (place * width.bits())).sum() }
    }

    pub(crate) fn pack(&self, values: &[u128]) -> Values {
        let word = |values: &[u128]| {
            let place = |word: u128, &value| {
                word.unbounded_shl(self.width.bits()) | self.width.truncate(value)
            };
            values.iter().fold(0, place)
        };
        Each(values.chunks(128 / self.width.bits() as usize).map(word).collect())
    }

    pub(crate) fn run(&self, function: &Function, arguments: &[Values]) -> Values {
        let mut computed = Vec::<Values>::with_capacity(function.nodes.len());
        for node in &function.nodes[arguments.len()..] {
            let operand = |place: usize| {
                let index = node.operands[place].index();
                arguments.get(index).unwrap_or_else(|| &computed[index - arguments.len()])
            };
            computed.push(match &node.op {
                Op::Const(constant) => Same(constant.lane(0).bits().unwrap()),
                Op::Freeze => operand(0).clone(),
                Op::Compare(Predicate::Eq) => Same((operand(0) == operand(1)).into()),
                Op::Select => operand(if *operand(0) == Same(1) { 1 } else { 2 }).clone(),
                Op::Binary(op) => self.binary(*op, operand(0), operand(1)),
                Op::Funnel(direction) => {
                    self.funnel(*direction, operand(0), operand(1), operand(2))
                }
                other => panic!("{other:?} is not shift-and-or code"),
            });
        }
        let result = function.results[0].index();
        arguments
            .get(result)
            .cloned()
            .unwrap_or_else(|| computed.swap_remove(result - arguments.len()))
    }

    fn funnel(&self, direction: Direction, high: &Values, low: &Values, amount: &Values) -> Values {
        let &Same(amount) = amount else { return Poison };
        let bits = u128::from(self.width.bits());
        let left = match (direction, amount % bits) {
            (Direction::Left, 0) => return high.clone(),
            (Direction::Right, 0) => return low.clone(),
            (Direction::Left, distance) => distance,
            (Direction::Right, distance) => bits - distance,
        };
        let upper = self.binary(BinaryOp::Shl, high, &Same(left));
        self.binary(BinaryOp::Or, &upper, &self.binary(BinaryOp::LShr, low, &Same(bits - left)))
    }

    fn binary(&self, op: BinaryOp, left: &Values, right: &Values) -> Values {
        use BinaryOp::*;
        let all = self.width.truncate(u128::MAX);
        match (op, left, right) {
            (_, Poison, _) | (_, _, Poison) => Poison,
            (Shl | LShr, _, &Same(by)) if by >= self.width.bits().into() => Poison,
            (_, &Same(x), &Same(y)) => Same(
                all & match op {
                    Add => x.wrapping_add(y),
                    Sub => x.wrapping_sub(y),
                    URem => x % y,
                    And => x & y,
                    Xor => x ^ y,
                    Shl => x << y,
                    LShr => x >> y,
                    _ => panic!("{op:?} of two amounts"),
                },
            ),
            (Shl, Each(words), &Same(by)) => {
                let kept = self.ones * (all >> by);
                Each(words.iter().map(|word| (word & kept) << by).collect())
            }
            (LShr, Each(words), &Same(by)) => {
                let kept = self.ones * (all >> by);
                Each(words.iter().map(|word| word >> by & kept).collect())
            }
            (Or, data, Same(0)) | (Or, Same(0), data) => data.clone(),
            (Or, Each(x), Each(y)) => Each(x.iter().zip(y).map(|(x, y)| x | y).collect()),
            (Xor, Each(x), Each(y)) => Each(x.iter().zip(y).map(|(x, y)| x ^ y).collect()),
            (Add, Each(x), Each(y)) => {
                // Top bits are added apart, so that no carry leaves its place.
                let (tops, rest) = (self.ones * (all ^ all >> 1), self.ones * (all >> 1));
                Each(
                    x.iter()
                        .zip(y)
                        .map(|(x, y)| ((x & rest) + (y & rest)) ^ (x ^ y) & tops)
                        .collect(),
                )
            }
            _ => panic!("{op:?} of data and an amount"),
        }
    }
}
