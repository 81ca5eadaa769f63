//! Calls that end a run, and what attributes, linkage and padding promise.

use laneproof_oracle::{Judgement, Oracle};

use crate::module;

const DECLARED: &str = "
    declare void @exit(i8) noreturn
    declare void @fail()
    declare void @take(i8)
    declare void @fill(ptr initializes((0, 1))) memory(argmem: readwrite) nounwind
    declare i8 @pure(i8) memory(none)
    @replaceable = weak constant i8 1
    define weak i8 @one() { ret i8 1 }
    define void @both(ptr %a, ptr %b) { store i8 1, ptr %a | store i8 2, ptr %b | ret void }
    !0 = distinct !{!0, !2}
    !1 = !{!0}
    !2 = distinct !{!2}
";

/// Each function is its result type, and then all that follows its name, with `|` for a new line.
#[track_caller]
fn check(before: &str, after: &str, expected: &str) {
    let modules = [before, after].map(|text| {
        let (result, rest) = text.split_once('(').unwrap();
        module(&format!("define {result} @f({rest}{DECLARED}").replace('|', "\n"))
    });
    let bodies = modules.each_ref().map(|it| it.definitions()[0].body());
    let verdict = match bodies {
        [Ok(before), Ok(after)] => match Oracle::default().refines(before, after) {
            Judgement::Proved => "proved",
            Judgement::Refuted(_) => "refuted",
            Judgement::Unsupported(_) => "unsupported",
            _ => "tested",
        },
        _ => "unsupported",
    };
    assert_eq!(verdict, expected, "{before}\n=> {after}");
}

#[test]
fn a_call_that_does_not_return_still_happens() {
    let guarded = |call: &str, limit: &str| {
        format!(
            "i8 (i8 noundef %x) {{ %c = icmp {limit} | br i1 %c, label %a, label %b
             a: | ret i8 %x | b: | call void {call} | unreachable }}"
        )
    };
    let (limit, unguarded) = ("ult i8 %x, 8", "i8 (i8 noundef %x) { ret i8 %x }");
    for call in ["@exit(i8 1)", "@fail()"] {
        check(&guarded(call, limit), &guarded(call, "ule i8 %x, 7"), "tested");
        check(&guarded(call, limit), unguarded, "unsupported");
    }
    check(&guarded("@exit(i8 1)", limit), &guarded("@exit(i8 0)", limit), "refuted");
}

#[test]
fn an_aggregate_has_its_padding() {
    let store =
        |what: &str| format!("void (ptr %p) {{ store {what}, ptr %p, align 4 | ret void }}");
    let members =
        "void (ptr %p) { store i8 0, ptr %p, align 4 | %q = getelementptr i8, ptr %p, i64 4
                   store i32 0, ptr %q | ret void }";
    check(members, &store("{i8, i32} zeroinitializer"), "refuted");
    check(&store("{i8, i32} zeroinitializer"), &store("i64 0"), "proved");
}

#[test]
fn what_the_linker_may_replace_is_not_known() {
    let one = "i8 () { ret i8 1 }";
    check("i8 () { %r = call i8 @one() | ret i8 %r }", one, "unsupported");
    check("i8 () { %r = load i8, ptr @replaceable | ret i8 %r }", one, "unsupported");
}

#[test]
fn an_alloca_is_dead_until_its_lifetime_starts() {
    let with = |marker: &str| {
        format!(
            "i8 () {{ %a = alloca i8 | store i8 1, ptr %a | %r = load i8, ptr %a | {marker} | ret i8 %r }}"
        )
    };
    check(&with(""), &with("call void @llvm.lifetime.start.p0(ptr %a)"), "refuted");
}

#[test]
fn a_promise_that_the_source_does_not_make_is_not_passed() {
    let call =
        |header: &str, call: &str| format!("void (ptr %p) {header} {{ call {call} | ret void }}");
    for (header, after) in [
        ("", "void @fail() noreturn"),
        ("", "void @fail() memory(none)"),
        ("", "fastcc void @fail()"),
        ("memory(none)", "void @fail()"),
        ("nounwind", "void @fail()"),
    ] {
        check(&call("", "void @fail()"), &call(header, after), "refuted");
    }
    check(
        &call("", "void @take(i8 signext 1)"),
        &call("", "void @take(i8 zeroext 1)"),
        "unsupported",
    );
    check(
        &call("", "void @both(ptr %p, ptr %p)"),
        &call("", "void @both(ptr noalias %p, ptr %p)"),
        "refuted",
    );
    check("ptr (ptr %p) { ret ptr %p }", "noalias ptr (ptr %p) { ret ptr %p }", "unsupported");
    check("signext i8 (i8 %x) { ret i8 %x }", "i8 (i8 %x) { ret i8 %x }", "unsupported");
    check("void (ptr byval(i8) %p) { ret void }", "void (ptr %p) { ret void }", "unsupported");
    let sum = |flag: &str| {
        format!("float (float %x) {{ %r = fadd {flag} float %x, 1.0 | ret float %r }}")
    };
    check(&sum(""), &sum("reassoc"), "unsupported");
}

#[test]
fn what_a_source_promises_of_a_call_raises_no_alarm() {
    let pure = |first: &str, second: &str| {
        format!("i8 (i8 %x) {{ {first} | {second} | %r = sub i8 %a, %b | ret i8 %r }}")
    };
    let (a, b) = ("%a = call i8 @pure(i8 %x)", "%b = call i8 @pure(i8 1)");
    check(&pure(a, b), &pure(b, a), "unsupported");
    let filled =
        |store: &str| format!("void (ptr %p) {{ {store} | call void @fill(ptr %p) | ret void }}");
    check(&filled("store i8 1, ptr %p"), &filled(""), "tested");
    check(
        "i8 (ptr %p) { store i8 1, ptr %p, !alias.scope !1 | call void @fail(), !noalias !1
         %r = load i8, ptr %p, !alias.scope !1 | ret i8 %r }",
        "i8 (ptr %p) { store i8 1, ptr %p | call void @fail() | ret i8 1 }",
        "tested",
    );
}

#[test]
fn pointers_meet_at_the_offsets_that_the_source_uses() {
    for index in [16, 100, -512] {
        let ordered = |first: &str, second: &str| {
            format!(
                "i32 (ptr %p, ptr %q) {{ %at = getelementptr i32, ptr %p, i64 {index} | {first} | {second} | ret i32 %r }}"
            )
        };
        let (load, store) = ("%r = load i32, ptr %q", "store i32 1, ptr %at");
        check(&ordered(load, store), &ordered(store, load), "refuted");
    }
}

#[test]
fn a_replacement_may_drop_what_its_source_promises_but_add_nothing_unchecked() {
    let identity = |result: &str, param: &str, rest: &str| {
        format!("{result} i8 (i8 {param} %x, ptr %p) {rest} {{ ret i8 %x }}")
    };
    for (before, after, expected) in [
        (["", "zeroext", ""], ["", "", ""], "proved"),
        (["", "", ""], ["", "zeroext", ""], "unsupported"),
        (["", "zeroext", ""], ["", "signext", ""], "unsupported"),
        (["", "inreg", ""], ["", "", ""], "unsupported"),
        (["", "", ""], ["signext", "", ""], "proved"),
        (["", "", "vscale_range(2,4)"], ["", "", "vscale_range(1,8)"], "proved"),
        (["", "", "vscale_range(2,4)"], ["", "", "vscale_range(4,8)"], "unsupported"),
        (["", "", "vscale_range(2,4)"], ["", "", "vscale_range(1,2)"], "unsupported"),
        (["", "", ""], ["", "", "vscale_range(1,2)"], "unsupported"),
        (["", "", "null_pointer_is_valid"], ["", "", "null_pointer_is_valid nounwind"], "tested"),
    ] {
        let [before, after] =
            [before, after].map(|[result, param, rest]| identity(result, param, rest));
        check(&before, &after, expected);
    }
    let taking =
        |attribute: &str| format!("void (ptr {attribute} %p) {{ store i8 1, ptr %p | ret void }}");
    for attribute in ["dead_on_unwind", "writable", "dead_on_return", "sret(i8)"] {
        check(&taking(""), &taking(attribute), "unsupported");
    }
    let calling = |attribute: &str| {
        format!(
            "void (ptr %p, ptr %q) {{ call void @both(ptr {attribute} %p, ptr %q) | ret void }}"
        )
    };
    check(&calling(""), &calling("writeonly"), "tested");
    check(&calling("writeonly"), &calling(""), "proved");
    let tagged = |tag: &str| format!("void (ptr %p) {{ store i8 1, ptr %p{tag} | ret void }}");
    check(&tagged(""), &tagged(", !alias.scope !1"), "proved");
    check(&tagged(", !alias.scope !1"), &tagged(""), "proved");
    let sum = |attribute: &str| {
        format!("float (float %x) {attribute} {{ %r = fadd float %x, 1.0 | ret float %r }}")
    };
    check(&sum(""), &sum(r#""no-nans-fp-math"="true""#), "refuted");
}

#[test]
fn the_same_text_means_something_else_in_another_module() {
    let judge = |before: &str, after: &str| {
        let body =
            "define i8 @f(ptr %p) { %v = load i8, ptr @k\n %r = call i8 @g(i8 %v)\n ret i8 %r }";
        let modules = [before, after].map(|it| module(&format!("{it}\n{body}").replace('|', "\n")));
        let [before, after] =
            modules.each_ref().map(|it| it.definition("f").unwrap().body().unwrap());
        Oracle::default().refines(before, after)
    };
    let plain = "@k = constant i8 1 | define i8 @g(i8 %x) { ret i8 %x }";
    assert_eq!(judge(plain, plain), Judgement::Proved);
    for changed in [plain.replace("i8 1", "i8 2"), plain.replace("ret i8 %x", "ret i8 0")] {
        assert!(matches!(judge(plain, &changed), Judgement::Refuted(_)), "{changed}");
    }
    for (layout, reason) in
        [("E", "the byte orders differ"), ("e-p:32:32", "the pointers' widths differ")]
    {
        let changed = format!("target datalayout = \"{layout}\" | {plain}");
        assert_eq!(judge(plain, &changed), Judgement::Unsupported(reason.into()));
    }
}

#[test]
fn a_routine_of_the_c_library_is_no_unknown_function() {
    let calling = |name: &str, argument: u8| {
        format!(
            "void () {{ call void @{name}(i8 {argument}) | ret void }} | declare void @{name}(i8)"
        )
    };
    for name in
        ["abs", "sin", "powl", "__exp_finite", "__memcpy_chk", "strlen", "_Znwm", "__rust_alloc"]
    {
        check(&calling(name, 0), &calling(name, 1), "unsupported");
    }
    for name in ["sine", "stride", "absorb", "member"] {
        check(&calling(name, 0), &calling(name, 1), "refuted");
    }
}

#[test]
fn what_a_compiler_knows_of_a_library_function_is_no_finding() {
    let [before, after] = ["", "nofree nounwind"].map(|known| {
        module(&format!(
            "define void @f() {{\ncall void @flush()\nret void\n}}\ndeclare void @flush() {known}"
        ))
    });
    let [before, after] = [&before, &after].map(|it| it.definitions()[0].body().unwrap());
    assert!(Oracle::default().refines(before, after).reason().unwrap().contains("@flush"));
}
