//! Constant folding against the oracle's own arithmetic.

use laneproof_ir::{BinaryOp, CastOp, Constant, Element, Flags, Function, Lane, Op, Predicate};
use laneproof_ir::{Type, UnaryOp};
use laneproof_oracle::{Effort, Oracle};
use laneproof_rewrite::Rule;

use crate::{assert_refines, strict_oracle};

const WIDTHS: [u8; 6] = [1, 3, 16, 64, 127, 128];

/// Every value of a narrow type, and the edges of a wide one.
fn samples(bits: u8) -> Vec<u128> {
    let (all, width) = (Element::Int(bits).all_ones(), u128::from(bits));
    let edges =
        [all >> 1, all ^ all >> 1, all - 1, all, all / 3, width - 1, width, 1 << (bits / 2)];
    let mut values: Vec<_> = (0..8).chain(edges).map(|value| value & all).collect();
    values.sort_unstable();
    values.dedup();
    values
}

/// Folds `op` and has the oracle judge both ways, so that poison is neither gained nor lost.
/// Says whether it was folded: `false` also where the operation cannot have these flags.
fn folds_exactly(
    oracle: &mut Oracle,
    op: &Op,
    flags: Flags,
    bits: [u8; 2],
    operands: &[u128],
) -> bool {
    let mut before = Function::new("f");
    let constant =
        |&value| before.add_const(Type::int(bits[0]), Constant::splat(Lane::Bits(value)));
    let operands: Vec<_> = operands.iter().map(constant).collect();
    let result = before.add(op.clone(), Type::int(bits[1]), &operands);
    before[result].flags = flags;
    before.results.push(result);
    if before.verify_straight_line().is_err() {
        return false;
    }
    let after = Rule::named("constant-arithmetic").unwrap().run(&before);
    assert_refines(oracle, &before, &after.function);
    assert_refines(oracle, &after.function, &before);
    !after.fired.is_empty()
}

fn flag_choices() -> impl Iterator<Item = Flags> {
    (Flags::all() - Flags::FAST).iter().chain([Flags::empty()])
}

#[test]
fn operations_on_two_constants() {
    let mut oracle = strict_oracle(Effort::Quick);
    let binary = BinaryOp::ALL.iter().map(|&op| Op::Binary(op));
    for op in binary.chain(Predicate::ALL.iter().map(|&predicate| Op::Compare(predicate))) {
        for bits in WIDTHS {
            let result_bits = if matches!(op, Op::Compare(_)) { 1 } else { bits };
            let (values, minus_one) = (samples(bits), Element::Int(bits).all_ones());
            for (&x, &y) in values.iter().flat_map(|x| values.iter().map(move |y| (x, y))) {
                let folds = |&flags: &Flags| {
                    folds_exactly(&mut oracle, &op, flags, [bits, result_bits], &[x, y])
                };
                let is_undefined = match op {
                    Op::Binary(BinaryOp::UDiv | BinaryOp::URem) => y == 0,
                    Op::Binary(BinaryOp::SDiv | BinaryOp::SRem) => {
                        y == 0 || (x, y) == (1 << (bits - 1), minus_one)
                    }
                    _ => false,
                };
                assert_eq!(
                    flag_choices().filter(folds).count() == 0,
                    is_undefined,
                    "{op:?} {x} {y}"
                );
            }
        }
    }
}

#[test]
fn operations_on_one_constant() {
    use UnaryOp::*;
    let mut oracle = strict_oracle(Effort::Quick);
    let with_poison = [false, true].into_iter().flat_map(|flag| {
        let (minimum_is_poison, zero_is_poison) = (flag, flag);
        [
            Abs { minimum_is_poison },
            LeadingZeros { zero_is_poison },
            TrailingZeros { zero_is_poison },
        ]
    });
    let unary = with_poison.chain([ByteSwap, BitReverse, CountOnes]).map(Op::Unary);
    for op in unary.chain(CastOp::ALL.iter().map(|&op| Op::Cast(op))) {
        let mut folded = 0;
        for bits in WIDTHS.into_iter().flat_map(|from| WIDTHS.map(|to| [from, to])) {
            for x in samples(bits[0]) {
                folded += flag_choices()
                    .filter(|&it| folds_exactly(&mut oracle, &op, it, bits, &[x]))
                    .count();
            }
        }
        assert!(folded > 40, "{op:?}");
    }
}
