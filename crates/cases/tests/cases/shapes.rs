//! The kinds of shape that public bugs have needed.

use laneproof_cases::{Aim, Profile, reduce};
use laneproof_ir::{
    BinaryOp, BlockId, FloatOp, Function, FunctionFlags, Node, Op, Traits, Type, Value,
};

use crate::{general, sample};

type Shape = (&'static str, fn(&Function) -> bool);

fn assert_made(functions: &[Function], shapes: &[Shape]) {
    for (name, has) in shapes {
        let count = functions.iter().filter(|it| has(it)).count();
        assert!(count >= 5, "{count} of {} functions have {name}", functions.len());
    }
}

fn any(function: &Function, is: impl Fn(&Node) -> bool) -> bool {
    function.instructions().any(is)
}

fn is_phi(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Phi(_))
}

/// The stores of a value that goes round a loop, each by its address.
fn stored_totals(function: &Function) -> Vec<Value> {
    let is_carried =
        |value| any(function, |it| matches!(it.op, Op::Phi(_)) && it.operands.contains(&value));
    let stores = function.instructions().filter(|it| matches!(it.op, Op::Store(_)));
    stores.filter(|it| is_carried(it.operands[0])).map(|it| it.operands[1]).collect()
}

#[test]
fn loops_have_each_shape() {
    let mut aim = general();
    (aim.slp_share, aim.loop_share) = (0, 100);
    let shapes: &[Shape] = &[
        ("two totals stored to one address", |f| {
            stored_totals(f).windows(2).any(|it| it[0] == it[1])
        }),
        ("two conditional updates", |f| {
            let is_update = |it: &Node| it.op == Op::Select && is_phi(f, it.operands[2]);
            any(f, |it| it.op == Op::Select && is_update(&f[it.operands[2]]))
        }),
        ("a difference", |f| {
            any(f, |it| it.op == Op::Binary(BinaryOp::Sub) && is_phi(f, it.operands[0]))
        }),
        ("a minimum of floats by select", |f| {
            let is_less = |it: &Node| it.op == Op::Float(FloatOp::Olt) && is_phi(f, it.operands[0]);
            f.attributes().string("no-nans-fp-math").is_some()
                && any(f, |it| it.op == Op::Select && is_less(&f[it.operands[0]]))
        }),
        ("a nest", |f| {
            let goes_back =
                |(at, from): (usize, &Vec<_>)| from.iter().any(|it: &BlockId| it.0 >= at);
            f.predecessors().iter().enumerate().filter(|&it| goes_back(it)).count() == 2
        }),
        ("a struct that holds its own address", |f| {
            any(f, |it| matches!(it.op, Op::Store(_)) && it.operands[0] == it.operands[1])
        }),
        ("a pointer that steps", |f| {
            any(f, |it| matches!(it.op, Op::Phi(_)) && it.ty == Type::POINTER)
        }),
        ("a select of pointers", |f| any(f, |it| it.op == Op::Select && it.ty == Type::POINTER)),
    ];
    assert_made(&sample(Profile::Optimizer, &aim, 5000), shapes);
}

#[test]
fn other_code_has_each_shape() {
    let shapes: &[Shape] = &[
        ("a narrow index into a load", |f| {
            any(f, |it| {
                it.op == Op::Extract
                    && matches!(f[it.operands[0]].op, Op::Load(_))
                    && f[it.operands[1]].op.is_instruction()
                    && f[it.operands[1]].ty.bits() < 8
            })
        }),
        ("a far offset", |f| {
            let is_far = |it: Value| {
                f.constant(it).and_then(|it| it.lane(0).bits()).is_some_and(|it| it >> 31 == 1)
            };
            any(f, |it| matches!(it.op, Op::Address { .. }) && is_far(it.operands[1]))
        }),
        ("arguments on the stack", |f| f.params().len() > 16),
        ("a range on the result", |f| f.result_attributes.range.is_some()),
        ("metadata", |f| f.to_string().contains("!range")),
        ("features of its own", |f| f.attributes().string("target-features").is_some()),
        ("a reduction of SVE", |f| {
            any(f, |it| {
                it.op.callee().is_some_and(|it| it.contains("sve.") && it.contains("v.nxv"))
            })
        }),
        ("an atomic access", |f| {
            any(f, |it| it.attributes.as_ref().is_some_and(|it| it.ordering.is_some()))
        }),
    ];
    assert_made(&sample(Profile::Backend, &general(), 30_000), shapes);
}

#[test]
fn in_a_strict_function_every_operation_that_rounds_is_constrained() {
    let functions = sample(Profile::Backend, &general(), 10_000);
    let strict = Vec::from_iter(
        functions.iter().filter(|it| it.attributes().flags.contains(FunctionFlags::STRICTFP)),
    );
    assert!(strict.len() > 50, "{}", strict.len());
    let is_bitwise =
        |it: &Node| matches!(it.op.name(), "fneg" | "fabs" | "copysign" | "is.fpclass");
    for function in strict {
        let is_plain = |it: &Node| {
            it.op.plain().is(Traits::FLOAT) && !is_bitwise(it) && it.constraint().is_none()
        };
        assert!(!any(function, is_plain), "{function}");
    }
    let mut lax = general();
    lax.strict_floats = false;
    assert!(
        !sample(Profile::Backend, &lax, 2000)
            .iter()
            .any(|f| any(f, |it| it.constraint().is_some()))
    );
}

#[test]
fn the_reducer_drops_features_that_were_drawn_and_keeps_others() {
    for (features, is_kept) in [("-avx2", false), ("+avx512f", true)] {
        let text = format!(
            "define i8 @f(i8 %a) \"target-features\"=\"{features}\" {{\n%r = add i8 %a, %a\nret i8 %r\n}}"
        );
        let adds = |it: &Function| any(it, |it| it.op == Op::Binary(BinaryOp::Add));
        let reduced = reduce(&Function::parse(&text).unwrap(), &Aim::default(), &mut |all| {
            all.iter().position(adds)
        });
        assert_eq!(reduced.attributes().string("target-features").is_some(), is_kept, "{reduced}");
    }
}

#[test]
fn an_intrinsic_of_sve_keeps_its_scalable_types_through_reduction() {
    let text = "define i8 @f(<vscale x 16 x i1> %on, <vscale x 16 x i8> %v) {
        %r = call i8 @llvm.aarch64.sve.eorv.nxv16i8(<vscale x 16 x i1> %on, <vscale x 16 x i8> %v)
        ret i8 %r
    }";
    let calls = |it: &Function| any(it, |it| matches!(it.op, Op::TargetCall(_)));
    let reduced = reduce(&Function::parse(text).unwrap(), &Aim::default(), &mut |all| {
        all.iter().position(calls)
    });
    assert!(reduced.to_string().contains("nxv16i8(<vscale x 16 x i1>"), "{reduced}");
}
