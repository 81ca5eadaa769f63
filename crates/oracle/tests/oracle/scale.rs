//! Long vectors and long functions. Anything quadratic or recursive would hang or overflow here.

use laneproof_ir::{BinaryOp, Element, Function, Mask, Op, Pick, Type};
use laneproof_oracle::{Effort, Judgement, Options, Oracle};

/// Repeats `op(rotate(x), b)`, with the operands in this or the other order.
fn chain(lanes: usize, steps: usize, op: BinaryOp, is_swapped: bool) -> Function {
    let ty = Type::vector(Element::Int(16), lanes);
    let mut function = Function::new("f");
    let (mut value, other) = (function.add_param(ty), function.add_param(ty));
    let rotate =
        Mask::new(lanes, (0..lanes).map(|lane| Pick::lane((lane + 1) % lanes)).collect()).unwrap();
    for _ in 0..steps {
        value = function.add_shuffle(value, value, rotate.clone());
        value = function.add(
            Op::Binary(op),
            ty,
            &if is_swapped { [other, value] } else { [value, other] },
        );
    }
    function.results.push(value);
    function
}

#[test]
fn long_functions_and_long_vectors_are_proved_and_refuted() {
    let mut options = Options::default();
    options.effort = Effort::Quick;
    let mut oracle = Oracle::new(options);
    for (lanes, steps) in [(2, 50_000), (4096, 8)] {
        let mut judge =
            |op| oracle.refines(&chain(lanes, steps, op, false), &chain(lanes, steps, op, true));
        assert_eq!(judge(BinaryOp::Add), Judgement::Proved);
        assert!(matches!(judge(BinaryOp::USubSat), Judgement::Refuted(_)));
    }
}

#[test]
fn too_much_work_is_refused() {
    let mut huge = chain(4096, 1, BinaryOp::Add, false);
    let node = huge.nodes.last().unwrap().clone();
    huge.nodes.extend(std::iter::repeat_n(node, 20_000));
    let judgement = Oracle::default().refines(&huge, &chain(4096, 1, BinaryOp::Add, true));
    assert!(
        matches!(judgement, Judgement::Unsupported(reason) if reason.contains("computes more than"))
    );
}
