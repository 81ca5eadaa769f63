//! A target's own intrinsics, which the oracle's user evaluates.

use std::sync::Arc;

use laneproof_ir::TargetCall;
use laneproof_oracle::{Evaluator, Intrinsics, Judgement, Oracle};

use crate::function;

/// Knows `pdep`, and a `min.ps` that gives its second operand.
struct Machine;

impl Intrinsics for Machine {
    fn evaluator(&self, call: &TargetCall) -> Result<Evaluator, String> {
        match &*call.name {
            "llvm.x86.bmi.pdep.32" => {
                Ok(Arc::new(|it| Some(vec![(it[0] << it[1].trailing_zeros().min(32)) & it[1]])))
            }
            "llvm.x86.sse.min.ps" => Ok(Arc::new(|it| Some(it[4..].to_vec()))),
            "llvm.x86.bmi.pext.32" => Ok(Arc::new(|_| None)),
            _ => Err("cannot run here".into()),
        }
    }
}

fn judge(signature: &str, before: &str, after: &str) -> String {
    let mut oracle = Oracle::default().with_intrinsics(Arc::new(Machine));
    match oracle.refines(&function(signature, before), &function(signature, after)) {
        Judgement::Refuted(found) => format!("{:?}", found.flaw),
        Judgement::Unsupported(reason) => reason,
        other => format!("{:?}", other.verdict()),
    }
}

#[test]
fn an_intrinsic_gives_what_its_evaluator_says() {
    let call = |name: &str, operand: &str| {
        format!("%r = call i32 @llvm.x86.bmi.{name}.32(i32 {operand}, i32 -16)")
    };
    let deposit = call("pdep", "%a");
    for (before, after, expected) in [
        (&*deposit, "%r = shl i32 %a, 4", "Tested"),
        ("%r = shl i32 %a, 4", &deposit, "Tested"),
        (&deposit, "%r = shl i32 %a, 3", "WrongValue"),
        ("ret i32 1", &call("pdep", "poison"), "WrongValue"),
        (&call("pdep", "undef"), "ret i32 1", "leaves open on every input tried"),
        (&call("pext", "1"), "ret i32 1", "fails when it is run alone"),
        (
            &call("bzhi", "%a"),
            "ret i32 1",
            "a call of @llvm.x86.bmi.bzhi.32, which cannot run here",
        ),
    ] {
        let found = judge("i32 (i32 %a)", before, after);
        assert!(found.ends_with(expected), "{before} => {after}: {found}");
    }
}

#[test]
fn a_nan_from_the_source_may_be_any_and_fast_math_is_refused() {
    let min = |flags: &str, operand: &str| {
        format!(
            "%r = call {flags} <4 x float> @llvm.x86.sse.min.ps(<4 x float> zeroinitializer, <4 x float> {operand})"
        )
    };
    let (nan, other) = ("splat (float 0x7FF8000000000000)", "splat (float 0xFFF0000020000000)");
    let (plain, ret) = ("<4 x float> ()", |value: &str| format!("ret <4 x float> {value}"));
    assert_eq!(judge(plain, &min("", nan), &ret(other)), "Tested");
    assert_eq!(judge(plain, &min("", nan), &ret("zeroinitializer")), "WrongValue");
    assert_eq!(judge(plain, &min("", "zeroinitializer"), &ret(nan)), "WrongValue");
    assert_eq!(judge(plain, &ret(other), &min("", nan)), "WrongValue");
    let flushing = r#"<4 x float> () "denormal-fp-math"="preserve-sign""#;
    for (signature, flags) in [(plain, "nsz"), (flushing, "")] {
        assert!(
            judge(signature, &min(flags, nan), &ret(nan))
                .ends_with("fast math or flushing may change")
        );
    }
}
