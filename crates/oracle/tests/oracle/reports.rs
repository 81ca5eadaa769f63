//! What a counterexample says.

use laneproof_oracle::{Counterexample, Judgement, Oracle, Place};

use crate::{function, lanes};

fn refute(signature: &str, before: &str, after: &str) -> Box<Counterexample> {
    match Oracle::default().refines(&function(signature, before), &function(signature, after)) {
        Judgement::Refuted(found) => found,
        judgement => panic!("{judgement:?}"),
    }
}

#[test]
fn names_the_lane_and_both_origins_on_a_least_input() {
    let shuffle = |last| {
        format!(
            "%r = shufflevector <4 x i32> %x, <4 x i32> %y, <4 x i32> <i32 0, i32 poison, i32 5, i32 {last}>"
        )
    };
    let found = refute("<4 x i32> (<4 x i32> %x, <4 x i32> %y)", &shuffle(7), &shuffle(3));
    let expected = "\
input:
  %x = <4 x i32> <0, 0, 0, 0>
  %y = <4 x i32> <0, 0, 0, 1>
lane 3 of the result has the wrong value:
  lane      0       1  2  3
  expected  0  poison  0  1
  actual    0  poison  0  0
                          ^
it should come from %y[3], but comes from %x[3]";
    assert_eq!(found.render(&["x", "%y"]), expected);
    assert_eq!(found.to_string(), expected.replace("%x", "%a").replace("%y", "%b"));
    assert_eq!(found.arguments, [lanes([0; 4]), lanes([0, 0, 0, 1])]);
    let mismatch = found.mismatch.unwrap();
    assert_eq!((mismatch.place, mismatch.lane), (Place::Result(0), 3));
    assert_eq!(mismatch.actual_origin.unwrap().input_lane(), Some((0, 3)));
}

#[test]
fn a_long_vector_is_shown_in_a_window() {
    let found = refute(
        "<4096 x i8> (<4096 x i8> %a)",
        "ret <4096 x i8> %a",
        "%r = insertelement <4096 x i8> %a, i8 0, i32 3000",
    );
    let text = found.to_string();
    assert!(text.contains("%a = <4096 x i8> all 0 but [3000] = 1"), "{text}");
    assert!(text.lines().all(|line| line.len() < 120), "{text}");
}

#[test]
fn a_wrong_lane_is_placed_in_its_memory() {
    let found = refute("void (i8 %a, ptr %p)", "store i16 258, ptr %p", "store i16 2, ptr %p");
    assert!(
        found.to_string().contains("lane 0 of the memory at %b has the wrong value"),
        "{found}"
    );
}

#[test]
fn a_byte_of_narrow_lanes_is_shown_bit_by_bit() {
    let store = |last| format!("store <3 x i2> <i2 1, i2 poison, i2 {last}>, ptr %p");
    let text = refute("void (ptr %p)", &store(0), &store(1)).to_string();
    assert!(text.contains("expected  0b??00pp01\n  actual    0b??01pp01"), "{text}");
}

/// Each row is a pair, and a part of its counterexample.
#[track_caller]
fn check_texts(signature: &str, rows: &[(&str, &str, &str)]) {
    let wrong = rows.iter().filter_map(|(before, after, part)| {
        let text = refute(signature, before, after).to_string();
        (!text.contains(part)).then(|| format!("{text}\nlacks\n{part}\n\n"))
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn an_origin_is_a_short_formula() {
    let deep =
        "%s = udiv i16 %a, 3 | %t = udiv i16 %s, 5 | %u = udiv i16 %t, 7 | %r = udiv i16 %u, 9";
    for (body, expected) in [
        ("ret i16 255", "255"),
        ("ret i16 256", "0x100"),
        ("ret i16 poison", "poison"),
        ("ret i16 undef", "undef"),
        ("%r = xor i16 %a, -1", "~%a"),
        ("%r = lshr i16 %a, 4", "low-to-high(%a bits 4-15, 0)"),
        ("%r = and i16 %a, 4", "low-to-high(0, %a bit 2, 0)"),
        ("%r = ashr i16 %a, 15", "%a bit 15 16 times"),
        ("%r = and i16 %a, 5", "low-to-high(%a bit 0, 0, %a bit 2, 0)"),
        ("%r = and i16 %a, 10", "low-to-high(0, %a bit 1, 0, %a bit 3, ...)"),
        (
            "%c = icmp ult i16 %a, 9 | %r = select i1 %c, i16 %a, i16 1",
            "select(icmp ult(%a, 9), %a, 1)",
        ),
        ("%r = extractelement <2 x i16> %b, i16 %a", "lane-chosen-by(%a)"),
        ("%r = freeze i16 poison", "a frozen value"),
        ("%r = load i16, ptr @variable", "low-to-high(..., ...)"),
        (deep, "udiv(udiv(udiv(udiv(...), 5), 7), 9)"),
    ] {
        let function = function("i16 (i16 %a, <2 x i16> %b)", body);
        let [origin, _] = Oracle::default().origins(&function, None, 0);
        assert_eq!(origin.unwrap().to_string(), expected);
    }
    let sum = function(
        "i8 (i8 %a, <2 x i8> %b)",
        "%e = extractelement <2 x i8> %b, i32 1 | %r = sub i8 %e, %a",
    );
    let [origin, _] = Oracle::default().origins(&sum, None, 0);
    assert_eq!(Vec::from_iter(origin.unwrap().inputs()), [(0, 0), (1, 1)]);
    assert_eq!(Oracle::default().origins(&sum, Some(&sum), 1), [None, None]);
}

#[test]
fn a_lane_with_several_values_says_which() {
    check_texts(
        "i16 (i16 %a)",
        &[
            ("%r = sext i1 undef to i16", "ret i16 2", "expected  part-undef"),
            ("%r = sext i1 undef to i16", "ret i16 2", "the source can give only 0, 0xffff"),
            ("%u = and i16 undef, 31 | %r = mul i16 %u, 3", "ret i16 2", "42, 45 and 16 more"),
            ("%r = or i16 undef, 258", "ret i16 0", "the bits 0x102 of it are always 0x102"),
            ("%r = freeze i16 poison", "ret i16 undef", "expected  frozen\n  actual     undef"),
            (
                "%r = add i16 %a, 1",
                "%r = add nuw i16 %a, 1",
                "in both functions its value comes from add(%a, 1)",
            ),
            (
                "ret i16 0",
                "%r = udiv i16 0, %a",
                "the source is defined here, but the replacement has a division by zero",
            ),
        ],
    );
    check_texts(
        "float ()",
        &[
            (
                "%r = fdiv float 0.0, 0.0",
                "ret float 0x3FB99999A0000000",
                "expected  nan\n  actual    0.1",
            ),
            (
                "%r = fmul nsz float 0.0, 1.0",
                "ret float 0x7FF8000000000000",
                "expected          either\n  actual    nan:0x7fc00000",
            ),
        ],
    );
    check_texts(
        "double ()",
        &[("ret double 0.1", "ret double 1.0e300", "expected    0.1\n  actual    1e300")],
    );
    let symptoms = |before: &str, after: &str| {
        let [before, after] = [before, after].map(|it| format!("ret float {it}"));
        let wrong = refute("float ()", &before, &after).mismatch.unwrap();
        [wrong.changes_nan(), wrong.makes_nan(), wrong.flips_zero()]
    };
    let nan = "0x7FF8000000000000";
    assert_eq!(symptoms(nan, "0xFFF8000000000000"), [true, false, false]);
    assert_eq!(symptoms("0.0", nan), [false, true, false]);
    assert_eq!(symptoms("0.0", "-0.0"), [false, false, true]);
    assert_eq!([symptoms(nan, "0.0"), symptoms("0.0", "1.0")], [[false; 3]; 2]);
}

#[test]
fn a_result_is_traced_beside_memory_and_a_frozen_float_is_no_nan() {
    let [first, second] = ["%a", "%b"].map(|it| format!("store i8 0, ptr %p | ret i8 {it}"));
    check_texts(
        "i8 (i8 %a, i8 %b, ptr %p)",
        &[(&first, &second, "should come from %a, but comes from %b")],
    );
    let positive =
        "%f = freeze i32 undef | %m = and i32 %f, 2147483647 | %r = bitcast i32 %m to float";
    check_texts("float ()", &[(positive, "ret float -1.0", "expected  either")]);
}

#[test]
fn a_bad_access_is_no_misuse() {
    let misuse = |after| refute("i8 (i8 noundef %a, ptr %p)", "ret i8 0", after).misuse;
    assert_eq!(misuse("%v = load i8, ptr %p | ret i8 0"), None);
    assert!(misuse("%v = udiv i8 1, %a | ret i8 0").unwrap().describe().starts_with("a division"));
}

#[test]
fn a_window_is_centred_on_the_wrong_lane() {
    let found = refute(
        "<32 x i64> (<32 x i64> %a)",
        "ret <32 x i64> %a",
        "%r = insertelement <32 x i64> %a, i64 300, i32 10",
    );
    let expected = "\
input:
  %a = <32 x i64> all 0
lane 10 of the result has the wrong value:
  lane     ...  8  9     10  11 ...
  expected ...  0  0      0   0 ...
  actual   ...  0  0  0x12c   0 ...
                      ^^^^^
it should come from %a[10], but comes from 0x12c";
    assert_eq!(found.to_string(), expected);
}

#[test]
fn memory_is_shown_as_the_source_reads_and_writes_it() {
    let at =
        |bytes: i32, rest: &str| format!("%x = getelementptr i8, ptr %a, i64 {bytes} | {rest}");
    let sparse = at(-4, "%u = load i16, ptr %x | %v = load i16, ptr %a | %r = trunc i16 %v to i8");
    let mixed = at(4, "%u = load i32, ptr %a | %r = load i8, ptr %x");
    let pair = |value: u32| {
        at(8, &format!("store <2 x i32> <i32 1, i32 {value}>, ptr %x, align 4 | ret i8 0"))
    };
    let odd = |value: u32| at(1, &format!("store i16 {value}, ptr %x, align 1 | ret i8 0"));
    let seen = |value: u32| {
        format!(
            "store i8 {value}, ptr %a | call void @read(ptr %a) | store i8 0, ptr %a | ret i8 0"
        )
    };
    let passed =
        |value: u32| format!("call void @use(i8 0) | call void @use(i8 {value}) | ret i8 0");
    check_texts(
        "i8 (ptr %a)",
        &[
            (&sparse, "ret i8 0", "%a points to i16 <0, _, 1>, from byte -4 on (aligned to 2)\n"),
            (
                &mixed,
                "ret i8 0",
                "%a points to 5 bytes (aligned to 4): i32 0 at byte 0, i8 1 at byte 4\n",
            ),
            (
                &pair(2),
                &pair(3),
                "%a points to 8 bytes that it does not read, from byte 8 on (aligned to 4)\n",
            ),
            (
                &pair(2),
                &pair(3),
                "lane 3 of the memory at %a has the wrong value:\n  lane      2  3\n  expected  1  2\n",
            ),
            (&odd(1), &odd(257), "byte 2 of the memory at %a has the wrong value"),
            (&seen(1), &seen(2), "byte 0 of the memory at %a, as call 0 finds it, has"),
            (&passed(1), &passed(2), "lane 0 of argument 0 of call 1, to @use, has"),
            ("%r = load i8, ptr @variable", "ret i8 0", "\n  @variable holds i8 <1, _, _, _>"),
            (
                "%q = load ptr, ptr %a | %r = load i8, ptr %q",
                "ret i8 0",
                "%a points to ptr <object 1> (aligned to 8)\n  object 1 holds i8 <1>",
            ),
            ("%c = icmp eq ptr %a, null | %r = zext i1 %c to i8", "ret i8 0", "%a = null\n"),
        ],
    );
    let (load, store) = ("%r = load i8, ptr %x", "store i8 1, ptr %b");
    for (bytes, line) in [(3, "%b = %a + 3 bytes\n"), (-3, "%b = %a - 3 bytes\n")] {
        let [early, late] =
            [format!("{load} | {store}"), format!("{store} | {load}")].map(|it| at(bytes, &it));
        check_texts("i8 (ptr %a, ptr %b)", &[(&early, &late, line)]);
    }
    let found = refute(
        "big i1 (ptr %a)",
        "%v = load i16, ptr %a | %r = icmp eq i16 %v, 258",
        "ret i1 false",
    );
    assert_eq!((&found.arguments[0], &found.memory.1[0].bytes[..]), (&lanes([1, 2]), &[1, 2][..]));
}

#[test]
fn an_input_is_shrunk_to_the_least_that_shows_the_flaw() {
    for (condition, least) in
        [("ugt i32 %a, 2", 3), ("uge i32 %a, 4096", 4096), ("slt i32 %a, 0", 1 << 31)]
    {
        let found =
            refute("i1 (i32 %a, i32 %b)", &format!("%r = icmp {condition}"), "ret i1 false");
        assert_eq!(found.arguments, [lanes([least]), lanes([0])], "{condition}");
    }
    let count = "e: | br label %l | l: | %i = phi i32 [0, %e], [%r, %l] | %r = add i32 %i, 1 | %c = icmp ult i32 %r, %a
        br i1 %c, label %l, label %x | x: | ret i32 %r";
    let clamped =
        "%m = call i32 @llvm.umax.i32(i32 %a, i32 1) | %r = call i32 @llvm.umin.i32(i32 %m, i32 8)";
    check_texts(
        "i32 (i32 %a)",
        &[(count, clamped, "%a = i32 9\n  the source's loop at %l has a trip count of 9\nlane")],
    );
}
