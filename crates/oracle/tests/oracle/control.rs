//! Branches, loops and calls.

use laneproof_oracle::{Judgement, Oracle};

use crate::function;
use crate::rules::Verdict::*;
use crate::rules::check;

/// Sums `%i` from zero up to `%n`, by this step.
fn sum(step: u32) -> String {
    format!(
        "e: | br label %l | l: | %i = phi i32 [0, %e], [%j, %l] | %s = phi i32 [0, %e], [%r, %l] | %r = add i32 %s, %i
         | %j = add i32 %i, {step} | %c = icmp ult i32 %j, %n | br i1 %c, label %l, label %x | x: | ret i32 %r"
    )
}

fn reason(signature: &str, before: &str, after: &str) -> String {
    let mut oracle = Oracle::default();
    oracle.options_mut().only_tests = true;
    match oracle.check_refinement(&function(signature, before), &function(signature, after)) {
        Judgement::Unsupported(reason) => reason,
        other => other.note().unwrap_or_else(|| panic!("{other:?}")),
    }
}

#[test]
fn code_without_a_loop_is_proved_path_by_path() {
    let branch = "br i1 %c, label %t, label %e | t: | ret i8 %a | e: | ret i8 %b";
    let switch = |second: &str| {
        format!(
            "switch i8 %a, label %d [ i8 1, label %o i8 77, label %t ] | o: | ret i8 5 | t: | ret i8 {second} | d: | ret i8 %b"
        )
    };
    let selects = "%o = icmp eq i8 %a, 1 | %t = icmp eq i8 %a, 77 | %s = select i1 %t, i8 6, i8 %b | %r = select i1 %o, i8 5, i8 %s";
    let guarded = "br i1 %c, label %t, label %e | t: | unreachable | e: | ret i8 %b";
    check(
        "i8 (i1 %c, i8 %a, i8 %b)",
        &[
            (branch, "%r = select i1 %c, i8 %a, i8 %b", Proved),
            (branch, "%r = select i1 %c, i8 %b, i8 %a", WrongValue),
            ("%r = select i1 %c, i8 %a, i8 %b", branch, NewUb),
            (&switch("6"), selects, Proved),
            (&switch("7"), selects, WrongValue),
            (guarded, "ret i8 %b", Proved),
            ("ret i8 %b", guarded, NewUb),
            (
                "call void @llvm.assume(i1 %c) | %r = select i1 %c, i8 %a, i8 %b",
                "ret i8 %a",
                Proved,
            ),
            (
                "ret i8 %a",
                "%n = icmp ne i8 %a, 9 | call void @llvm.assume(i1 %n) | ret i8 %a",
                NewUb,
            ),
        ],
    );
}

#[test]
fn all_phis_of_a_block_read_before_any_changes() {
    let swap =
        "e: | br label %l | l: | %x = phi i8 [%a, %e], [%y, %l] | %y = phi i8 [%b, %e], [%x, %l]
        | %c = phi i1 [true, %e], [false, %l] | br i1 %c, label %l, label %o | o: | ret i8 %y";
    check("i8 (i8 %a, i8 %b)", &[(swap, "ret i8 %a", Proved), (swap, "ret i8 %b", WrongValue)]);
}

#[test]
fn a_loop_is_tested_and_never_proved() {
    let closed = "%m = call i32 @llvm.umax.i32(i32 %n, i32 1) | %k = sub i32 %m, 1 | %p = mul i32 %m, %k | %r = lshr i32 %p, 1";
    check(
        "i32 (i32 range(i32 0, 1000) %n)",
        &[(&sum(1), closed, Tested), (&sum(1), &sum(2), WrongValue), (&sum(1), &sum(0), NewUb)],
    );
}

#[test]
fn a_block_that_no_input_reaches_is_named() {
    let hidden = "%m = mul i32 %n, %n | %c = icmp eq i32 %m, 2 | br i1 %c, label %never, label %x | never: | ret i32 1 | x: | ret i32 0";
    assert_eq!(
        reason("i32 (i32 noundef %n)", "ret i32 0", hidden),
        "no input reached %never of the replacement"
    );
}

#[test]
fn limits_are_met_and_named() {
    let endless = "e: | br label %l | l: | %i = phi i64 [0, %e], [%n, %l] | %n = add i64 %i, 1 | br label %l | x: | ret i8 0";
    assert!(reason("i8 (i8 %a)", endless, "ret i8 0").contains("steps on every input"));
    assert!(
        reason("i8 (i8 %a)", "%r = call i8 @forever(i8 %a)", "ret i8 0")
            .contains("nested over 256")
    );
    let huge = "%p = alloca i8, i64 1000000000000 | store i8 %a, ptr %p | %r = load i8, ptr %p";
    assert!(reason("i8 (i8 %a)", huge, "ret i8 %a").contains("32 MiB of allocas"));
    assert!(
        reason("float (float %a)", "%r = call float @sinf(float %a)", "ret float %a")
            .contains("@sinf")
    );
    assert!(
        reason("i8 (i8 %a)", "%r = udiv i8 %a, 0", "ret i8 1").contains("undefined on every input")
    );
}

#[test]
fn a_defined_callee_is_run() {
    let call = "%r = call i8 @twice(i8 %a)";
    check(
        "i8 (i8 %a)",
        &[(call, "%r = shl i8 %a, 1", Proved), (call, "%r = shl i8 %a, 2", WrongValue)],
    );
}

#[test]
fn overflow_is_reported_with_the_wrapped_result() {
    let member = |name: &str, index: u32| {
        format!(
            "%b = call {{i8, i1}} @llvm.{name}.with.overflow.i8(i8 %x, i8 %y) | %r = extractvalue {{i8, i1}} %b, {index}"
        )
    };
    check(
        "i8 (i8 %x, i8 %y)",
        &[
            (&member("smul", 0), "%r = mul i8 %y, %x", Proved),
            (&member("usub", 0), "%r = sub i8 %y, %x", WrongValue),
        ],
    );
    let borrow = "%r = icmp ult i8 %x, %y";
    check(
        "i1 (i8 %x, i8 %y)",
        &[(&member("usub", 1), borrow, Proved), (&member("ssub", 1), borrow, WrongValue)],
    );
}

#[test]
fn a_function_is_held_to_its_own_attributes() {
    let signatures = |replacement| ["i8 (i8 %a, i8 %b)", replacement];
    for (replacement, body) in
        [("i8 (i8 returned %a, i8 %b)", "ret i8 %b"), ("i8 (i8 %a, i8 %b) noreturn", "ret i8 %a")]
    {
        assert_eq!(
            crate::rules::verdict(Default::default(), signatures(replacement), body, body),
            NewUb
        );
    }
}

#[test]
fn a_loop_that_promises_independent_iterations_gives_no_finding() {
    let counted = |offset: u8, metadata: &str| {
        let text = format!(
            "define void @f(ptr %p) {{
               br label %loop
             loop:
               %i = phi i8 [0, %0], [%next, %loop]
               %next = add i8 %i, 1
               %value = add i8 %i, {offset}
               store i8 %value, ptr %p{metadata}
               %done = icmp eq i8 %next, 4
               br i1 %done, label %end, label %loop
             end:
               ret void
             }}
             !0 = distinct !{{}}"
        );
        laneproof_ir::Function::parse(&text).unwrap()
    };
    let judge = |metadata| {
        laneproof_oracle::Oracle::default().refines(&counted(1, metadata), &counted(0, ""))
    };
    assert!(matches!(judge(""), laneproof_oracle::Judgement::Refuted(_)));
    assert!(matches!(
        judge(", !llvm.access.group !0"),
        laneproof_oracle::Judgement::Unsupported(_)
    ));
}

#[test]
fn only_the_first_few_blocks_that_never_ran_are_named_and_no_dead_one() {
    let hidden = |blocks: usize| {
        let chain =
            String::from_iter((0..blocks).map(|it| format!("b{it}: | br label %b{} |", it + 1)));
        format!(
            "%m = mul i32 %n, %n | %c = icmp eq i32 %m, 2 | br i1 %c, label %b0, label %x | {chain} b{blocks}: | unreachable
             x: | br i1 true, label %y, label %dead | dead: | ret i32 1 | y: | ret i32 0"
        )
    };
    for (blocks, more) in [(4, ""), (6, " and 2 more")] {
        let expected = format!("no input reached %b0, %b1, %b2, %b3{more} of the replacement");
        assert_eq!(reason("i32 (i32 noundef %n)", "ret i32 0", &hidden(blocks)), expected);
    }
}

#[test]
fn a_promise_on_an_operand_holds_for_that_use_alone() {
    let twice = |attribute: &str, result: &str| {
        format!("%m = call i8 @llvm.umin.i8(i8 {attribute} %a, i8 9) | ret i8 {result}")
    };
    check(
        "i8 (i8 %a)",
        &[
            ("ret i8 %a", &twice("range(i8 0, 4)", "%a"), Proved),
            (&twice("", "%m"), &twice("range(i8 0, 4)", "%m"), MorePoison),
            ("%r = call i8 @twice(i8 %a)", "%r = call range(i8 0, 4) i8 @twice(i8 %a)", MorePoison),
            ("ret i8 0", "switch i8 %a, label %d [] | d: | ret i8 0", NewUb),
            ("ret i8 0", "br i1 undef, label %d, label %d | d: | ret i8 0", NewUb),
        ],
    );
}
