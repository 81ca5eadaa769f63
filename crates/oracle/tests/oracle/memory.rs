//! Pointers, objects, and who may touch them.

use laneproof_ir::Lane;
use laneproof_oracle::{Judgement, Oracle, evaluate};

use crate::rules::Verdict::*;
use crate::rules::{check, verdict};
use crate::{function, lanes};

fn evidence(signature: &str, before: &str, after: &str) -> String {
    match Oracle::default().refines(&function(signature, before), &function(signature, after)) {
        Judgement::Refuted(found) => found.render(&["p", "q"]),
        other => panic!("{other:?}"),
    }
}

#[test]
fn pointers_overlap_unless_something_rules_it_out() {
    let (first, second) = ("store i32 1, ptr %p", "store i32 2, ptr %q");
    let [ordered, swapped] = [format!("{first} | {second}"), format!("{second} | {first}")];
    check(
        "void (ptr %p, ptr %q)",
        &[
            (&ordered, &swapped, WrongValue),
            (&format!("store i32 0, ptr %p | {ordered}"), &ordered, Proved),
        ],
    );
    check("void (ptr noalias %p, ptr %q)", &[(&ordered, &swapped, Proved)]);
    let typed = format!("{first}, !tbaa !{{i32 1}} | {second}, !tbaa !{{i32 2}}");
    check("void (ptr %p, ptr %q)", &[(&typed, &swapped, Tested)]);
    assert!(evidence("void (ptr %p, ptr %q)", &ordered, &swapped).contains("\n  %q = %p\n"));

    let global = "store i32 1, ptr @variable | store i32 2, ptr %p | %r = load i32, ptr @variable";
    let forwarded = "store i32 1, ptr @variable | store i32 2, ptr %p | ret i32 1";
    check("i32 (ptr %p)", &[(global, forwarded, WrongValue)]);
    check("i32 (ptr noalias %p)", &[(global, forwarded, Proved)]);
}

#[test]
fn a_store_of_poison_need_not_touch_its_spare_bits() {
    let over_poison = |store: &str| format!("store i8 poison, ptr %p | {store}, ptr %p");
    let [of_poison, of_true] = ["store i1 poison", "store i1 true"].map(over_poison);
    let dropped = "store i8 poison, ptr %p";
    check("void (ptr %p)", &[(&of_poison, dropped, Tested), (&of_true, dropped, MorePoison)]);
}

#[test]
fn only_what_the_source_touches_or_promises_exists() {
    let (narrow, wide) = (
        "%r = load i8, ptr %p",
        "%w = load <2 x i8>, ptr %p, align 1 | %r = extractelement <2 x i8> %w, i32 0",
    );
    check("i8 (ptr %p)", &[(narrow, wide, NewUb), (wide, narrow, Proved)]);
    check("i8 (ptr dereferenceable(2) %p)", &[(narrow, wide, Proved)]);
    let rewritten = "%r = load i8, ptr %p | store i8 %r, ptr %p";
    check("i8 (ptr dereferenceable(1) %p)", &[(narrow, rewritten, NewUb)]);
    check("i8 (ptr noalias writable dereferenceable(1) %p)", &[(narrow, rewritten, Tested)]);
    check("void (ptr noalias dead_on_return %p)", &[("store i8 1, ptr %p", "", Tested)]);
}

#[test]
fn a_replacement_is_held_to_the_attributes_that_it_adds() {
    let store = "store i8 1, ptr %p";
    for (replacement, expected) in [
        ("void (ptr readonly %p)", NewUb),
        ("void (ptr %p) memory(read)", NewUb),
        ("void (ptr dereferenceable(2) %p)", NewUb),
        ("void (ptr align 2 %p)", NewUb),
        ("void (ptr noalias %p)", Tested),
        ("void (ptr nonnull writeonly dereferenceable(1) %p) memory(argmem: write)", Proved),
    ] {
        assert_eq!(
            verdict(Default::default(), ["void (ptr %p)", replacement], store, store),
            expected,
            "{replacement}"
        );
    }
}

#[test]
fn flags_of_an_address_must_follow_from_the_source() {
    let load = |flags: &str, index: &str| {
        format!("%a = getelementptr {flags} i16, ptr %p, i64 {index} | %r = load i16, ptr %a")
    };
    let with_first = |flags: &str| format!("%f = load i16, ptr %p | {}", load(flags, "3"));
    check(
        "i16 (ptr %p, i64 %i)",
        &[
            (&load("inbounds", "%i"), &load("nusw", "%i"), Proved),
            (&load("inbounds", "%i"), &load("inbounds nuw", "%i"), NewUb),
            (&load("", "3"), &load("inbounds", "3"), NewUb),
            (&with_first(""), &with_first("inbounds nuw"), Proved),
        ],
    );
}

#[test]
fn tables_allocas_and_copies() {
    let table = "%a = getelementptr inbounds i16, ptr @table, i8 %i | %r = load i16, ptr %a";
    let plus = |n: u32| format!("%w = zext i8 %i to i16 | %r = add i16 %w, {n}");
    let dead = "%s = alloca i16 | store i16 1, ptr %s | call void @llvm.lifetime.end.p0(ptr %s) | %r = load i16, ptr %s";
    check(
        "i16 (i8 %i)",
        &[
            (table, &plus(1), Tested),
            (table, &plus(2), WrongValue),
            ("%r = load i16, ptr getelementptr (i8, ptr @table, i64 4)", "ret i16 3", Proved),
            ("ret i16 1", "%s = alloca i16 | %r = load i16, ptr %s", MorePoison),
            ("ret i16 1", dead, MorePoison),
            ("%s = alloca i16 | %r = ptrtoint ptr %s to i16", "ret i16 2", Unsupported),
        ],
    );
    let copy = |name: &str, bytes: &str| {
        format!("call void @llvm.{name}.p0.p0.i64(ptr %p, ptr %q, i64 {bytes}, i1 false)")
    };
    let fill = "call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)";
    check(
        "void (ptr %p, ptr %q, i64 %n)",
        &[
            (&copy("memcpy", "4"), &copy("memmove", "4"), Proved),
            (&copy("memmove", "%n"), &copy("memcpy", "%n"), NewUb),
            (&copy("memcpy", "4"), &copy("memcpy", "3"), WrongValue),
            (fill, "store i16 257, ptr %p, align 1", Proved),
        ],
    );
}

#[test]
fn pointers_are_values() {
    let through = |offset: u32| {
        format!(
            "%q = load ptr, ptr %p | %a = getelementptr i8, ptr %q, i64 {offset} | %r = load i8, ptr %a"
        )
    };
    let spilled =
        "%s = alloca ptr | store ptr %p, ptr %s | %q = load ptr, ptr %s | %r = load i8, ptr %q";
    check(
        "i8 (ptr %p)",
        &[(&through(0), &through(1), NewUb), (spilled, "%r = load i8, ptr %p", Proved)],
    );
    let equal = "%r = icmp eq ptr %p, %q";
    let by_bits =
        "%a = ptrtoint ptr %p to i64 | %b = ptrtoint ptr %q to i64 | %r = icmp eq i64 %a, %b";
    check(
        "i1 (ptr %p, ptr %q)",
        &[
            (equal, by_bits, Tested),
            (equal, "ret i1 false", WrongValue),
            ("%r = icmp eq ptr %p, null", "ret i1 false", WrongValue),
        ],
    );
}

#[test]
fn a_callee_sees_what_it_may_read() {
    let (store, read) = ("store i8 1, ptr %p", "call void @read(ptr %q)");
    let [early, late] = [format!("{store} | {read}"), format!("{read} | {store}")];
    check("void (ptr %p, ptr %q)", &[(&early, &late, WrongValue)]);
    check("void (ptr noalias %p, ptr %q) nounwind", &[(&early, &late, Tested)]);
    // The caller sees the store if the callee unwinds.
    check("void (ptr noalias %p, ptr %q)", &[(&early, &late, WrongValue)]);
}

#[test]
fn a_counterexample_shows_lanes_and_says_when_it_needs_poison() {
    let copy = "%v = load <2 x i16>, ptr %p | store <2 x i16> %v, ptr %q";
    let needs_poison =
        evidence("void (ptr %p, ptr %q)", copy, "%v = load i32, ptr %p | store i32 %v, ptr %q");
    assert!(needs_poison.contains("no input without poison in memory"), "{needs_poison}");
    let swapped = "%v = load <2 x i16>, ptr %p | %w = shufflevector <2 x i16> %v, <2 x i16> poison, <2 x i32> <i32 1, i32 0> | store <2 x i16> %w, ptr %q";
    let plain = evidence("void (ptr %p, ptr %q)", copy, swapped);
    assert!(plain.contains("%p points to i16 <0, 1>") && !plain.contains("poison"), "{plain}");
    assert!(plain.contains("lane 0 of the memory at %q has the wrong value"), "{plain}");
}

#[test]
fn machine_code_gets_the_bytes_that_the_source_is_judged_on() {
    // Steering moves the load by less than a lane, across what it read before.
    let moved = function(
        "i16 (ptr %a, i16 %b, i16 %c)",
        "%at = getelementptr i8, ptr %a, i16 %b | %read = load i16, ptr %at, align 1
         %differs = icmp ne i16 %b, 1 | %r = select i1 %differs, i16 %c, i16 %read",
    );
    let (mut oracle, mut loads) = (Oracle::default(), 0);
    for trial in oracle.trials(&moved, 300).unwrap() {
        if trial.arguments()[1][0].bits() == Some(1) {
            let region = &trial.regions()[0];
            let bytes = &region.bytes[(region.origin + 1) as usize..];
            let expected = oracle.expected_results(&moved, &trial).unwrap()[0];
            assert_eq!(expected.bits(), Some(u16::from_le_bytes([bytes[0], bytes[1]]).into()));
            loads += 1;
        }
    }
    assert!(loads > 0);
}

#[test]
fn an_address_is_poison_just_where_it_breaks_a_flag() {
    for (signature, step, is_poison) in [
        ("", "inbounds i8, ptr %p, i64 4", false),
        ("", "inbounds i8, ptr %p, i64 5", true),
        ("", "inbounds i8, ptr %p, i64 -1", true),
        ("", "inbounds i8, ptr null, i64 0", false),
        ("", "inbounds i8, ptr null, i64 1", true),
        ("", "nusw i8, ptr %p, i64 -1", false),
        ("", "nusw i8, ptr null, i64 -1", true),
        ("", "nusw i16, ptr %p, i64 u0x4000000000000000", true),
        ("", "nuw i16, ptr %p, i64 u0x4000000000000000", false),
        ("", "nuw i32, ptr %p, i64 u0x4000000000000001", true),
        ("", "nuw i8, ptr %p, i8 -1", true),
        ("", "nuw i8, ptr null, i8 -1", false),
        ("ilp32 ", "i8, ptr %p, i64 4294967296", false),
        ("ilp32 ", "nusw i8, ptr %p, i64 4294967296", true),
        ("ilp32 ", "nuw i8, ptr %p, i64 4294967296", true),
        ("ilp32 ", "nuw i8, ptr null, i64 4294967295", false),
    ] {
        let function =
            function(&format!("{signature}ptr (ptr %p)"), &format!("%r = getelementptr {step}"));
        let result = evaluate(&function, &[lanes([0; 4])]).unwrap().results[0][0];
        assert_eq!(result == Lane::Poison, is_poison, "{signature}{step}");
    }
}

#[test]
fn a_pointer_that_breaks_an_attribute_is_poison_or_undefined() {
    for (before, after, expected) in [
        ("ptr %p", "ptr nonnull %p", MorePoison),
        ("ptr %p", "ptr align 2 %p", MorePoison),
        ("ptr %p", "ptr noundef %p", NewUb),
        ("ptr noundef %p", "ptr noundef nonnull %p", NewUb),
        ("ptr dereferenceable(4) %p", "ptr nonnull %p", Proved),
        ("ptr dereferenceable(4) %p", "ptr dereferenceable_or_null(4) %p", Proved),
        ("ptr dereferenceable_or_null(4) %p", "ptr dereferenceable(4) %p", NewUb),
        ("ptr align 8 %p", "ptr align 4 %p", Tested),
    ] {
        let signatures = [before, after].map(|it| format!("i1 ({it})"));
        let body = "%r = icmp eq ptr %p, null";
        let found = verdict(Default::default(), [&signatures[0], &signatures[1]], body, body);
        assert_eq!(found, expected, "{before} => {after}");
    }
    let load = "%r = load i8, ptr %p";
    assert_eq!(
        verdict(Default::default(), ["i8 (ptr %p)", "i8 (ptr writeonly %p)"], load, load),
        MorePoison
    );
    let own = "store i8 1, ptr %p | %r = load i8, ptr %p";
    assert_eq!(
        verdict(Default::default(), ["i8 (ptr %p)", "i8 (ptr writeonly %p)"], own, own),
        Tested
    );
}

#[test]
fn an_unknown_function_changes_only_what_it_can_reach() {
    let around = |at: &str, call: &str| {
        let first = format!("store i16 1, ptr {at} | call void {call}");
        [format!("{first} | %r = load i16, ptr {at}"), format!("{first} | ret i16 1")]
    };
    for (at, call, expected) in [
        ("%p", "@use(i8 0)", WrongValue),
        ("%own", "@use(i8 0)", Tested),
        ("%own", "@write(ptr %own)", WrongValue),
        ("%own", "@write(ptr %p)", Tested),
        ("%own", "@read(ptr %own)", Tested),
        ("@variable", "@use(i8 0)", WrongValue),
        ("@private", "@use(i8 0)", Tested),
    ] {
        let [reloaded, forwarded] = around(at, call);
        check("i16 (ptr %p, ptr noalias %own)", &[(&reloaded, &forwarded, expected)]);
    }
    let (load, call) = ("%r = load i8, ptr %p", "call void @use(i8 0)");
    let two = "%x = call i8 @get() | %y = call i8 @get()";
    check(
        "i8 (ptr %p)",
        &[
            (&format!("{load} | {call}"), &format!("{call} | {load}"), WrongValue),
            (&format!("{two} | ret i8 %x"), &format!("{two} | ret i8 %y"), WrongValue),
            (&format!("{two} | ret i8 %x"), &format!("{two} | %r = and i8 %x, 127"), WrongValue),
            (&format!("{two} | ret i8 %x"), &format!("{two} | %r = add i8 %x, 0"), Tested),
            (
                "%s = alloca i8 | call void @read(ptr %s) | ret i8 0",
                "%s = alloca i8 | call void @read(ptr %s) | ret i8 1",
                WrongValue,
            ),
        ],
    );
}

#[test]
fn a_variable_has_its_initializer_only_if_no_other_module_sees_it() {
    let keep = |value: &str| format!("%l = load i32, ptr @private, align 2 | ret i32 {value}");
    check(
        "i32 ()",
        &[
            (&keep("%l"), &keep("50594050"), Tested),
            (&keep("%l"), &keep("50594051"), WrongValue),
            (&keep("%l"), "ret i32 50594050", Unsupported),
            ("%r = load i32, ptr @variable", "ret i32 0", WrongValue),
        ],
    );
    check("big i32 ()", &[(&keep("%l"), &keep("16909060"), Tested)]);
}

#[test]
fn only_the_alignment_of_a_local_address_is_known() {
    let low = |mask: u32| {
        format!("%s = alloca i8, align 8 | %a = ptrtoint ptr %s to i8 | %r = and i8 %a, {mask}")
    };
    check(
        "i8 ()",
        &[
            (&low(7), "ret i8 0", Tested),
            (&low(7), "ret i8 1", WrongValue),
            (&low(15), "ret i8 8", Unsupported),
        ],
    );
    let compare = |how: &str| {
        format!(
            "%s = alloca i16 | %t = alloca i16 | %n = getelementptr i8, ptr %s, i64 1 | %r = icmp {how}"
        )
    };
    check(
        "i1 ()",
        &[
            (&compare("ult ptr %s, %n"), "ret i1 false", WrongValue),
            (&compare("eq ptr %s, %t"), "ret i1 true", WrongValue),
            (&compare("ult ptr %s, %t"), "ret i1 false", Unsupported),
        ],
    );
    let via_integer = |bytes: u32| {
        format!(
            "%v = load i8, ptr %p | %a = ptrtoint ptr %p to i64 | %b = add i64 %a, {bytes} | %q = inttoptr i64 %b to ptr | %r = load i8, ptr %q"
        )
    };
    let load = "%r = load i8, ptr %p";
    check(
        "i8 (ptr %p)",
        &[
            (load, &via_integer(0), Tested),
            (&via_integer(1), load, WrongValue),
            (load, &via_integer(1), NewUb),
        ],
    );
}

#[test]
fn lanes_are_read_across_pages_and_around_earlier_stores() {
    for order in ["", "big "] {
        let patched = "%q = getelementptr i8, ptr %p, i64 61 | %b = getelementptr i8, ptr %p, i64 63 | store i8 0, ptr %b | %v = load i64, ptr %q, align 1";
        let byte = |index: u32| {
            format!(
                "{patched} | %w = bitcast i64 %v to <8 x i8> | %r = extractelement <8 x i8> %w, i32 {index}"
            )
        };
        for index in 0..8 {
            let direct = format!(
                "{patched} | %at = getelementptr i8, ptr %q, i64 {index} | %r = load i8, ptr %at"
            );
            let constant = if index == 2 { Proved } else { WrongValue };
            let rows = [
                (&*byte(index), &*direct, Proved),
                (&*byte(index), &*format!("{patched} | ret i8 0"), constant),
            ];
            check(&format!("{order}i8 (ptr %p)"), &rows);
        }
    }
    let narrow =
        |store: &str| format!("%s = alloca i8 | store {store}, ptr %s | %r = load i3, ptr %s");
    check(
        "i3 ()",
        &[(&narrow("i3 1"), "ret i3 2", WrongValue), (&narrow("i8 9"), "ret i3 2", Tested)],
    );
}
