//! Long chains and long vectors: no recursion, and output that grows no faster than the input.

use laneproof_ir::{Constant, Direction, Element, Function, Lane, Mask, Op, Type, Value};
use laneproof_rewrite::Pass;

const LINKS: usize = 100_000;

/// A function of a vector and a scalar, in which `link` makes each value from the one before.
fn chain(ty: Type, link: impl Fn(&mut Function, Value, usize) -> Value) -> Function {
    let mut function = Function::new("chain");
    let first = function.add_param(ty);
    function.add_param(ty.lane_type());
    let last = (0..LINKS).fold(first, |value, step| link(&mut function, value, step));
    function.results.push(last);
    function
}

fn splat(function: &mut Function, ty: Type, bits: usize) -> Value {
    function.add_const(ty, Constant::splat(Lane::Bits(bits as u128)))
}

#[test]
fn a_chain_of_shuffles_becomes_one() {
    let ty = Type::vector(Element::Int(8), 7);
    let function =
        chain(ty, |f, value, _| f.add_shuffle(value, value, Mask::splice(7, 1).unwrap()));
    let combined = Pass::Combine.run(&function).function;
    let merged = Mask::splice(7, LINKS % 7).unwrap().on_first_operand();
    assert_eq!(
        combined.instructions().map(|node| &node.op).collect::<Vec<_>>(),
        [&Op::Shuffle(merged)]
    );
    assert_eq!(Pass::Commute.run(&function).function.instructions().count(), LINKS);
}

#[test]
fn a_chain_of_rotates_becomes_one() {
    let ty = Type::int(7);
    let function = chain(ty, |f, value, _| {
        let amount = splat(f, ty, 1);
        f.add(Op::Funnel(Direction::Left), ty, &[value, value, amount])
    });
    let rewritten = Pass::Funnel.run(&function).function;
    let [rotate] = rewritten.instructions().collect::<Vec<_>>()[..] else { panic!("{rewritten}") };
    assert_eq!(rotate.op, Op::Funnel(Direction::Right));
    let amount = rewritten.constant(rotate.operands[2]).unwrap();
    assert_eq!(amount.lane(0), Lane::Bits(7 - LINKS as u128 % 7));
}

#[test]
fn inserts_into_the_longest_vector_do_not_cost_a_vector_each() {
    let ty = Type::vector(Element::Int(32), Type::MAX_LANES);
    let function = chain(ty, |f, value, step| {
        let base = if step == 0 { splat(f, ty, 0) } else { value };
        let element = splat(f, ty.lane_type(), step);
        let index = splat(f, Type::int(32), step % Type::MAX_LANES);
        f.add(Op::Insert, ty, &[base, element, index])
    });
    let folded = Pass::Fold.run(&function);
    let firings: u32 = folded.fired.iter().map(|(_, count)| count).sum();
    assert!((100..4000).contains(&firings), "{firings}");
    assert_eq!(folded.function.verify_straight_line(), Ok(()));
}
