//! The algebra of masks, against the oracle.

use arbitrary::Unstructured;
use laneproof_cases::{Aim, arbitrary_mask};
use laneproof_oracle::{Judgement, Options, Oracle};

use crate::Mask;
use crate::ir::{Element, Function, Op, Type, Value};

/// Each operation on masks is written as a pair of functions, which the oracle judges.
pub(super) fn algebra(source: &mut Unstructured) {
    let aim = Aim::default();
    let first = arbitrary_mask(source, None, None, &aim);
    let (source_lanes, lanes) = (first.source_lanes(), first.lanes());
    let second = arbitrary_mask(source, Some(source_lanes), Some(lanes), &aim);
    let outer = arbitrary_mask(source, Some(lanes), None, &aim);
    let plain = |mask: &Mask| shuffle_of(source_lanes, mask, 16, false);

    holds("commute", &plain(&first), &shuffle_of(source_lanes, &first.commuted(), 16, true));
    if let Some(wide) = first.widened(2) {
        // A wide lane is poison if either half is, so the wide form is the one that may be refined.
        let narrow = wide.narrowed(2).expect("it was this long before");
        holds("widen", &plain(&first), &plain(&narrow));
        holds("narrow", &shuffle_of(source_lanes, &wide, 32, false), &plain(&narrow));
    }

    let mut nested = plain(&first);
    let other = nested.add_shuffle(Value::at(0), Value::at(1), second.clone());
    nested.results[0] = nested.add_shuffle(nested.results[0], other, outer.clone());
    holds("compose", &nested, &plain(&outer.compose(&first, &second).expect("the lengths fit")));
    assert_eq!(Mask::parse(&first.to_string(), Some(source_lanes)).as_ref(), Ok(&first));
    first.facts();
}

/// A function of two vectors of `i16` that shuffles them as lanes of `bits` bits.
fn shuffle_of(source_lanes: usize, mask: &Mask, bits: u8, swapped: bool) -> Function {
    let halves = |lanes| Type::vector(Element::Int(16), lanes);
    let mut function = Function::new("f");
    let mut operands = [(); 2].map(|()| function.add_param(halves(source_lanes)));
    if swapped {
        operands.reverse();
    }
    let lanes = Type::vector(Element::Int(bits), mask.source_lanes());
    let [first, second] = operands.map(|operand| function.add(Op::Bitcast, lanes, &[operand]));
    let shuffled = function.add_shuffle(first, second, mask.clone());
    let result =
        function.add(Op::Bitcast, halves(mask.lanes() * usize::from(bits / 16)), &[shuffled]);
    function.results.push(result);
    function
}

fn holds(law: &str, before: &Function, after: &Function) {
    match Oracle::new(Options::default()).refines(before, after) {
        Judgement::Proved => {}
        Judgement::Tested(extent) if extent.gaps.is_empty() => {}
        Judgement::Tested(extent) => panic!("{law}: {extent}\n{before}\n{after}"),
        Judgement::Unsupported(reason) => panic!("{law}: {reason}\n{before}\n{after}"),
        Judgement::Refuted(example) => panic!("{law} is wrong:\n{before}\n{after}\n{example}"),
    }
}
