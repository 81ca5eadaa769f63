//! Float arithmetic, and the freedom that LLVM leaves it.

use crate::rules::Verdict::*;
use crate::rules::check;

fn call(name: &str, arguments: &[&str]) -> String {
    let typed = Vec::from_iter(arguments.iter().map(|it| format!("float {it}")));
    format!("%r = call float @llvm.{name}.f32({})", typed.join(", "))
}

const SIGNATURE: &str = "float (float %a, float %b, float %c)";

#[test]
fn near_twins_are_told_apart() {
    let split = "%m = fmul float %a, %b | %r = fadd float %m, %c";
    let all = ["%a", "%b", "%c"];
    check(
        SIGNATURE,
        &[
            ("%r = fsub nnan float %a, 2.0", "%r = fadd float -2.0, %a", Proved),
            ("%r = fadd float 1.0, 1.0", "ret float 2.0", Proved),
            ("%r = fadd float %a, %b", "%r = fmul float %a, %b", WrongValue),
            ("%r = fsub float 0.0, %a", "%r = fneg float %a", WrongValue),
            (&call("maximum", &all[..2]), &call("maxnum", &all[..2]), WrongValue),
            (&call("round", &all[..1]), &call("roundeven", &all[..1]), WrongValue),
            (&call("rint", &all[..1]), &call("roundeven", &all[..1]), Tested),
            (&call("fma", &all), split, WrongValue),
            (&call("fmuladd", &all), split, Tested),
            (&call("fmuladd", &all), &call("fma", &all), Tested),
            (split, &call("fmuladd", &all), WrongValue),
        ],
    );
    let compare = |predicate: &str| format!("%r = fcmp {predicate} float %a, %b");
    check(
        "i1 (float %a, float %b)",
        &[
            (&compare("olt"), &compare("ole"), WrongValue),
            (&compare("olt"), &compare("ult"), WrongValue),
        ],
    );
}

#[test]
fn each_conversion_rounds_once() {
    let twice = "%d = uitofp i64 %a to double | %r = fptrunc double %d to float";
    check(
        "float (i64 %a)",
        &[
            ("%r = uitofp i64 %a to float", twice, WrongValue),
            ("%r = uitofp i64 %a to float", "%r = sitofp i64 %a to float", WrongValue),
        ],
    );
    let twice = twice.replace("uitofp", "sitofp");
    check("float (i64 %a)", &[("%r = sitofp i64 %a to float", &twice, WrongValue)]);
    let widened = "%x = fpext float %a to double | %y = fpext float %b to double | \
                   %z = fpext float %c to double | \
                   %d = call double @llvm.fma.f64(double %x, double %y, double %z) | \
                   %r = fptrunc double %d to float";
    check(SIGNATURE, &[(&call("fma", &["%a", "%b", "%c"]), widened, WrongValue)]);
    let twice = "%f = fptrunc double %a to float | %r = fptrunc float %f to half";
    check("half (double %a)", &[("%r = fptrunc double %a to half", twice, WrongValue)]);
    let (plain, saturating) =
        ("%r = fptosi float %a to i8", "%r = call i8 @llvm.fptosi.sat.i8.f32(float %a)");
    check("i8 (float %a)", &[(plain, saturating, Tested), (saturating, plain, MorePoison)]);
}

#[test]
fn arithmetic_may_give_any_nan_and_moves_keep_theirs() {
    check(
        SIGNATURE,
        &[
            ("%r = fmul float %a, 1.0", "ret float %a", Tested),
            ("ret float %a", "%r = fmul float %a, 1.0", WrongValue),
            ("%r = fmul float %a, -1.0", "%r = fneg float %a", Tested),
            ("%r = fneg float %a", "%r = fsub float -0.0, %a", WrongValue),
            ("%r = fdiv float 0.0, 0.0", "ret float 0xFFF8000020000000", Proved),
            ("%r = fdiv float 0.0, 0.0", "ret float 0x7FF0000020000000", WrongValue),
            ("%r = fdiv float 0.0, 0.0", "ret float 0x7FF0000000000000", WrongValue),
        ],
    );
}

#[test]
fn flags_allow_what_they_say_and_no_more() {
    let sum = |flags: &str, [x, y, z]: [&str; 3]| {
        format!("%s = fadd {flags} float {x}, {y} | %r = fadd {flags} float %s, {z}")
    };
    let [left, right, lost] = [["%a", "%b", "%c"], ["%b", "%c", "%a"], ["%a", "%b", "%b"]];
    check(
        "float (float noundef %a, float noundef %b, float noundef %c)",
        &[
            (&sum("fast", left), &sum("fast", right), Tested),
            (&sum("reassoc", left), &sum("", right), Tested),
            (&sum("fast", left), &sum("fast", lost), WrongValue),
            (&sum("nnan ninf nsz", left), &sum("", right), WrongValue),
            ("%r = fadd nsz float %a, 0.0", "ret float %a", Tested),
            ("%r = fadd float %a, %b", "%r = fadd nsz float %a, %b", WrongValue),
            ("%r = fadd float %a, %b", "%r = fadd ninf float %a, %b", MorePoison),
            ("%r = fsub nnan float %a, %a", "ret float 0.0", Tested),
            ("%r = fdiv arcp float %a, 3.0", "%r = fmul float %a, 0x3FD5555560000000", Tested),
            ("%r = fdiv arcp float %a, 3.0", "%r = fmul float %a, 0x3FD5600000000000", WrongValue),
            ("%r = select nsz i1 true, float 0.0, float %a", "ret float -0.0", Tested),
            ("ret float %a", "%r = select nsz i1 true, float %a, float %b", WrongValue),
        ],
    );
}

#[test]
fn a_zero_factor_does_not_hide_that_a_regrouped_product_overflows() {
    let product = |[x, y, z, w]: [&str; 4]| {
        format!(
            "%s = fmul reassoc half {x}, {y} | %t = fmul reassoc half %s, {z} | %r = fmul reassoc half %t, {w}"
        )
    };
    let plain = product(["100.0", "100.0", "100.0", "%a"]).replace("reassoc", "");
    check(
        "half (half noundef nofpclass(inf nan norm sub) %a)",
        &[(&product(["%a", "100.0", "100.0", "100.0"]), &plain, Unsupported)],
    );
}

#[test]
fn a_doubling_that_overflows_may_be_fused() {
    let twice_less_once = "%d = fadd contract half %a, %a | %r = fsub contract half %d, %a";
    let fused = "%n = fneg half %a | %r = call half @llvm.fma.f16(half %a, half 2.0, half %n)";
    let strict = twice_less_once.replace("contract", "");
    check(
        "half (half noundef %a)",
        &[(twice_less_once, fused, Tested), (&strict, fused, WrongValue)],
    );
}

#[test]
fn subnormals_are_flushed_only_where_an_attribute_says_so() {
    let (tiny, zero) = ("%r = fmul float 0x3810000000000000, 0.5", "ret float 0.0");
    check("float ()", &[(tiny, zero, WrongValue)]);
    let negative = "%r = fmul float 0xB810000000000000, 0.5";
    let enlarged = "%r = fmul float 0x3800000000000000, 4.0";
    let double = "%d = fmul double 0x0010000000000000, 0.5 | %i = bitcast double %d to i64 | \
                  %r = uitofp i64 %i to float";
    for (attribute, source, verdict) in [
        (r#""denormal-fp-math"="preserve-sign,preserve-sign""#, tiny, Tested),
        (r#""denormal-fp-math"="preserve-sign""#, negative, WrongValue),
        (r#""denormal-fp-math"="positive-zero""#, negative, Tested),
        (r#""denormal-fp-math"="dynamic""#, negative, Tested),
        (r#""denormal-fp-math"="ieee,preserve-sign""#, tiny, WrongValue),
        (r#""denormal-fp-math"="ieee,preserve-sign""#, enlarged, Tested),
        (r#""denormal-fp-math"="preserve-sign,ieee""#, enlarged, WrongValue),
        (r#""denormal-fp-math"="preserve-sign" "denormal-fp-math-f32"="ieee""#, tiny, WrongValue),
        (r#""denormal-fp-math-f32"="preserve-sign""#, tiny, Tested),
        (r#""denormal-fp-math-f32"="preserve-sign""#, double, WrongValue),
    ] {
        check(&format!("float () {attribute}"), &[(source, zero, verdict)]);
    }
}

#[test]
fn a_reduction_heeds_the_attributes_on_subnormals() {
    let sum = "%r = call float @llvm.vector.reduce.fadd.v2f32(float -0.0, <2 x float> %a)";
    let plain = "float (<2 x float> %a)";
    let flushing = format!(r#"{plain} "denormal-fp-math"="preserve-sign""#);
    assert_eq!(crate::rules::verdict(Default::default(), [plain, &flushing], sum, sum), WrongValue);
}

#[test]
fn a_lane_that_is_proved_on_one_path_must_still_be_compared_on_the_other() {
    let root = "call afn float @llvm.sqrt.f32(float 0x4700000000000000)";
    let function = |path: usize, is_replacement: bool| {
        let (same, other) = (root, if is_replacement { "fadd float 77.0, 0.0" } else { root });
        let [first, second] = if path == 0 { [same, other] } else { [other, same] };
        let square = if is_replacement {
            "%t = add i32 %a, 1 | %u = mul i32 %t, %a"
        } else {
            "%t = mul i32 %a, %a | %u = add i32 %t, %a"
        };
        format!(
            "br i1 %c, label %l, label %m | l: | %x = {first} | br label %j | m: | %y = {second} | br label %j
             j: | %f = phi float [%x, %l], [%y, %m] | %i = bitcast float %f to i32 | {square}
             %v = insertelement <2 x i32> poison, i32 %i, i32 0 | %r = insertelement <2 x i32> %v, i32 %u, i32 1"
        )
    };
    for path in 0..2 {
        check(
            "<2 x i32> (i1 %c, i32 %a)",
            &[(&function(path, false), &function(path, true), Unsupported)],
        );
    }
}

#[test]
fn a_constrained_operation_heeds_its_mode_and_keeps_its_exceptions() {
    let strict = r#"%r = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")"#;
    check(
        SIGNATURE,
        &[
            (strict, &strict.replace("%a, float %b", "%b, float %a"), Tested),
            (strict, &strict.replace("dynamic", "tonearest"), WrongValue),
            (strict, &strict.replace("strict\"", "maytrap\""), WrongValue),
            (&strict.replace("strict\"", "maytrap\""), strict, Tested),
            (
                &strict.replace("dynamic", "tonearest").replace("strict\"", "ignore\""),
                "%r = fadd float %b, %a",
                Tested,
            ),
            (strict, "%r = fsub float %a, %b", WrongValue),
        ],
    );
}

#[test]
fn fast_math_is_exact_where_every_form_agrees_and_bounded_elsewhere() {
    let only = |operation: &str| format!("%r = {operation}");
    let sqrt = |operand: &str| format!("%r = call afn float @llvm.sqrt.f32(float {operand})");
    let twice =
        |sum: &str| format!("%s = fadd reassoc float {sum} | %r = fadd reassoc float %s, 1.0");
    let other = "ret float 77.0";
    check(
        "float ()",
        &[
            (&twice("1.25, 16000.0"), "ret float 16002.5", WrongValue),
            (&twice("1.125, 2.0"), other, WrongValue),
            (&twice("1.125, 2.0"), "ret float 0x4010800020000000", Tested),
            (&twice("0x4700000000000000, 2.0"), other, Unsupported),
            (&twice("-1.0, 0.0"), "ret float -0.0", Tested),
            // A flag frees nothing on one operation alone.
            (&only("fadd reassoc float 1.125, 2.0"), "ret float 0x4009000020000000", WrongValue),
            (&only("fmul contract float 1.125, 2.0"), "ret float 0x4002000020000000", WrongValue),
            (&only("fdiv arcp float 6.0, 4.0"), "ret float 0x3FF8000020000000", WrongValue),
            (&only("fdiv arcp float 6.0, 3.0"), "ret float 0x4000000020000000", Tested),
            (&only("fdiv arcp float 6.0, 3.0"), other, WrongValue),
            (&sqrt("9.0"), "ret float 0x4008000020000000", WrongValue),
            (&sqrt("2.0"), "ret float 1.5", WrongValue),
            (&only("fneg reassoc float -0.0"), "ret float -0.0", WrongValue),
            (&call("minnum", &["0x7FF0000020000000", "1.0"]), other, Unsupported),
            ("ret float 1.0", &call("minnum", &["0x7FF0000020000000", "1.0"]), WrongValue),
        ],
    );
    let halves =
        |sum: &str| format!("%s = fadd reassoc half {sum} | %r = fadd reassoc half %s, 0.0");
    let rows = [
        (&*halves("100.0, 27.0"), "ret half 0.0", WrongValue),
        (&*halves("1.5, 1.0"), "ret half 0.0", Unsupported),
    ];
    check("half ()", &rows);
}

#[test]
fn a_computed_nan_stays_one_through_later_operations() {
    let nan = |rest: &str| format!("%n = fdiv float 0.0, 0.0 | {rest}");
    let (quiet, signalling) = ("ret float 0xFFF8000020000000", "ret float 0x7FF0000020000000");
    check(
        "float ()",
        &[
            (&nan("%r = fadd float %n, 1.0"), quiet, Proved),
            (&nan("%r = fadd float %n, 1.0"), signalling, WrongValue),
            (&nan("%r = fneg float %n"), quiet, Proved),
            (&nan("%r = fneg float %n"), "ret float 1.0", WrongValue),
            (&nan(&call("maxnum", &["%n", "1.0"])), "ret float 2.0", WrongValue),
            (&nan("%r = fadd nnan float %n, 1.0"), "ret float poison", Proved),
            (&nan("%r = fadd ninf float %n, 1.0"), "ret float poison", MorePoison),
            (
                &nan("%s = call float @llvm.copysign.f32(float 1.0, float %n) | ret float %s"),
                "ret float -1.0",
                Tested,
            ),
            (
                &nan("%s = call float @llvm.copysign.f32(float 1.0, float %n) | ret float %s"),
                "ret float 2.0",
                WrongValue,
            ),
            (
                "%n = fadd float 0x7FF0000020000000, 1.0 | %r = fadd float %n, 1.0",
                signalling,
                Proved,
            ),
            ("%r = fdiv ninf float 1.0, 0.0", "ret float poison", Proved),
            ("%r = fdiv nnan float 0.0, 0.0", "ret float poison", Proved),
            ("%r = fdiv nnan float 1.0, 0.0", "ret float poison", MorePoison),
            ("%r = fdiv nsz float 1.0, 0.0", "ret float 0xFFF0000000000000", Tested),
            ("%r = fadd nnan float undef, 1.0", "ret float poison", Proved),
            ("%r = fadd float undef, 1.0", "ret float poison", MorePoison),
        ],
    );
}

#[test]
fn flags_count_on_selects_phis_and_whole_functions() {
    let select = |flags: &str| format!("%r = select {flags} i1 %c, float %a, float 1.0");
    let phi = |flags: &str| {
        format!("e: | br label %x | x: | %r = phi {flags} float [%a, %e] | ret float %r")
    };
    let signature = "float (i1 %c, float %a)";
    check(
        signature,
        &[
            (&select("nnan"), &select(""), Proved),
            (&select(""), &select("nnan"), MorePoison),
            (&select("nnan"), &select("ninf"), MorePoison),
            (&phi(""), &phi("ninf"), MorePoison),
            ("%r = select nsz i1 true, float 1.0, float %a", "ret float -1.0", WrongValue),
            ("ret float 1.0", "%r = select nsz i1 true, float 1.0, float %a", Tested),
        ],
    );
    let (difference, sum) = ("%r = fsub float %a, %a", "%r = fadd float %a, 0.0");
    for (attribute, source, replacement, verdict) in [
        (r#""no-nans-fp-math"="true""#, difference, "ret float 0.0", Tested),
        (r#""no-nans-fp-math"="false""#, difference, "ret float 0.0", WrongValue),
        (r#""no-signed-zeros-fp-math"="true""#, sum, "ret float %a", Tested),
        (r#""no-infs-fp-math"="true""#, sum, "ret float %a", WrongValue),
    ] {
        check(&format!("{signature} {attribute}"), &[(source, replacement, verdict)]);
    }
}

#[test]
fn a_reduction_goes_in_the_order_of_its_lanes() {
    let each =
        "%x = extractelement <2 x float> %v, i32 0 | %y = extractelement <2 x float> %v, i32 1";
    for (name, op) in [("fadd", "fadd float"), ("fmul", "fmul float")] {
        let reduce =
            format!("%r = call float @llvm.vector.reduce.{name}.v2f32(float %s, <2 x float> %v)");
        let chain =
            |first, second| format!("{each} | %t = {op} %s, {first} | %r = {op} %t, {second}");
        let predicated = format!(
            "%r = call float @llvm.vp.reduce.{name}.v2f32(float %s, <2 x float> %v, <2 x i1> <i1 0, i1 1>, i32 2)"
        );
        check(
            "float (float %s, <2 x float> %v)",
            &[
                (&reduce, &chain("%x", "%y"), Proved),
                (&reduce, &chain("%y", "%x"), WrongValue),
                (&predicated, &format!("{each} | %r = {op} %s, %y"), Tested),
                (&predicated, &reduce, WrongValue),
            ],
        );
    }
    for (name, op) in
        [("fmin", "minnum"), ("fmax", "maxnum"), ("fminimum", "minimum"), ("fmaximum", "maximum")]
    {
        let reduce = format!("%r = call float @llvm.vector.reduce.{name}.v2f32(<2 x float> %v)");
        let pair = format!("{each} | {}", call(op, &["%x", "%y"]));
        check("float (<2 x float> %v)", &[(&reduce, &pair, Tested)]);
    }
}
