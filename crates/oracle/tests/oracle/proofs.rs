//! What the prover must prove, on lanes too wide to enumerate, and near misses that it must not.

use fastrand::Rng;

use crate::rules::Verdict::*;
use crate::rules::{check, check_with};

const WORDS: &str = "i32 (i32 %a, i32 %b, i32 %c)";

fn call(name: &str, arguments: &str) -> String {
    format!("%r = call i32 @llvm.{name}.i32({arguments})")
}

#[test]
fn arithmetic_on_conditions_is_logic() {
    let on_conditions = |op: &str| {
        format!(
            "%x = icmp ult i32 %a, %b | %y = icmp slt i32 %b, %c | %z = {op} i1 %x, %y | %r = select i1 %z, i32 %a, i32 %c"
        )
    };
    for (arithmetic, logic) in [("add", "xor"), ("sub", "xor"), ("mul", "and")] {
        check(WORDS, &[(&on_conditions(arithmetic), &on_conditions(logic), Proved)]);
    }
}

#[test]
fn a_choice_of_the_source_is_guessed_through_a_freeze_of_the_replacement() {
    let source = "%f = freeze i32 poison | %m = mul i32 %f, %a | %r = freeze i32 %m";
    let replacement = "%m = mul i32 %b, %a | %r = freeze i32 %m";
    check("i32 (i32 %a, i32 noundef %b)", &[(source, replacement, Proved)]);
}

#[test]
fn arithmetic_has_normal_forms() {
    check(
        WORDS,
        &[
            ("%r = sub i32 %a, %a", "ret i32 0", Proved),
            ("%r = sub i32 %a, 5", "%r = add i32 -5, %a", Proved),
            ("%r = sub i32 -1, %a", "%r = xor i32 %a, -1", Proved),
            ("%r = sub i32 -2, %a", "%r = xor i32 %a, -1", WrongValue),
            ("%r = add i32 %a, -2147483648", "%r = xor i32 %a, -2147483648", Proved),
            ("%r = add i32 %a, 1073741824", "%r = xor i32 %a, 1073741824", WrongValue),
            ("%r = mul i32 -1, %a", "%r = sub i32 0, %a", Proved),
            ("%r = mul i32 %a, 3", "%r = sub i32 0, %a", WrongValue),
            ("%r = mul i32 %a, 6", "%r = shl i32 %a, 1", WrongValue),
            ("%r = udiv i32 %a, 8", "%r = lshr i32 %a, 3", Proved),
            ("%r = udiv i32 %a, 24", "%r = lshr i32 %a, 3", WrongValue),
            ("%r = sdiv i32 %a, 8", "%r = ashr i32 %a, 3", WrongValue),
            ("%r = urem i32 %a, 8", "%r = and i32 %a, 7", Proved),
            ("%r = urem i32 %a, 7", "%r = and i32 %a, 6", WrongValue),
            ("%r = sdiv i32 %a, 1", "ret i32 %a", Proved),
            ("%r = srem i32 %a, 1", "ret i32 0", Proved),
            ("%r = ashr i32 0, %a", "ret i32 0", Proved),
            ("%r = ashr i32 1, %a", "ret i32 0", WrongValue),
            (&call("ssub.sat", "i32 %a, i32 0"), "ret i32 %a", Proved),
            (&call("uadd.sat", "i32 %a, i32 %b"), &call("uadd.sat", "i32 %b, i32 %a"), Proved),
            (&call("abs", "i32 %a, i1 true"), &call("abs", "i32 %a, i1 false"), Proved),
            (&call("ctlz", "i32 %a, i1 true"), &call("ctlz", "i32 %a, i1 false"), Proved),
            (&call("cttz", "i32 %a, i1 true"), &call("cttz", "i32 %a, i1 false"), Proved),
            (&call("abs", "i32 %a, i1 false"), &call("abs", "i32 %a, i1 true"), MorePoison),
            (&call("cttz", "i32 %a, i1 false"), &call("cttz", "i32 %a, i1 true"), MorePoison),
            ("%n = xor i32 %a, -1 | %r = and i32 %a, %n", "ret i32 0", Proved),
            ("%n = xor i32 %a, -1 | %r = or i32 %a, %n", "ret i32 -1", Proved),
            ("%r = and i32 %a, %a", "ret i32 %a", Proved),
            ("%r = xor i32 %a, %a", "ret i32 0", Proved),
        ],
    );
}

#[test]
fn associative_operations_are_regrouped_and_lose_their_identities() {
    let (min, max) = (i32::MIN, i32::MAX);
    for (name, identity, absorbing) in [
        ("add", 0, None),
        ("xor", 0, None),
        ("mul", 1, Some(0)),
        ("and", -1, Some(0)),
        ("or", 0, Some(-1)),
        ("umin", -1, Some(0)),
        ("umax", 0, Some(-1)),
        ("smin", max, Some(min)),
        ("smax", min, Some(max)),
    ] {
        let op = |to: &str, x: &str, y: &str| match name.len() {
            4 => format!("{to} = call i32 @llvm.{name}.i32(i32 {x}, i32 {y}) |"),
            _ => format!("{to} = {name} i32 {x}, {y} |"),
        };
        let chain = |x, y, z: &str| op("%t", x, y) + &op("%r", "%t", z);
        let pair = op("%r", "%a", "%b");
        let repeated = if matches!(name, "add" | "xor" | "mul") { WrongValue } else { Proved };
        check(
            WORDS,
            &[
                (&chain("%a", "%b", "%c"), &chain("%c", "%b", "%a"), Proved),
                (&chain("%a", "%b", &identity.to_string()), &pair, Proved),
                (&chain("%a", "%b", "%a"), &pair, repeated),
            ],
        );
        if let Some(value) = absorbing {
            let folded = format!("ret i32 {value}");
            check(WORDS, &[(&chain("%a", "%b", &value.to_string()), &folded, Proved)]);
        }
    }
}

#[test]
fn a_flag_may_move_to_another_spelling_of_its_operation() {
    check(
        WORDS,
        &[
            ("%r = add nuw i32 %a, %a", "%r = shl nuw i32 %a, 1", Proved),
            ("%r = add nuw i32 %a, %b", "%r = add nuw i32 %b, %a", Proved),
            ("%r = mul nsw i32 8, %a", "%r = shl nsw i32 %a, 3", Proved),
            ("%r = mul nsw i32 %a, 1073741824", "%r = shl nsw i32 %a, 30", Proved),
            ("%r = mul nsw i32 %a, -2147483648", "%r = shl nsw i32 %a, 31", MorePoison),
            ("%r = udiv exact i32 %a, 8", "%r = lshr exact i32 %a, 3", Proved),
            ("ret i32 %a", "%r = mul nsw nuw i32 %a, 1", Proved),
            ("ret i32 %a", "%r = sub nsw i32 %a, 0", Proved),
            (
                "%r = ashr exact i32 %a, %b | %l = lshr i32 %a, %b | %s = add i32 %r, %l | ret i32 %s",
                "%r = ashr i32 %a, %b | %l = lshr exact i32 %a, %b | %s = add i32 %r, %l | ret i32 %s",
                Proved,
            ),
            (
                "%t = sub nuw i32 %a, %b | %r = add i32 %t, %c",
                "%t = sub i32 %a, %b | %r = add nuw i32 %t, %c",
                MorePoison,
            ),
            (
                "%n = and i32 %b, 31 | %s = shl i32 %a, %n | %r = freeze i32 %s",
                "%n = and i32 %b, 31 | %s = shl i32 %a, %n | %f = freeze i32 %s | %r = or i32 %f, 0",
                Proved,
            ),
        ],
    );
}

#[test]
fn a_funnel_shift_sees_only_the_remainder_of_its_amount() {
    let funnel = |ty: &str, amount: &str| {
        format!("%n = {amount} | %r = call {ty} @llvm.fshr.{ty}({ty} %a, {ty} %b, {ty} %n)")
    };
    let plain = funnel("i32", "or i32 %c, 0");
    check(
        WORDS,
        &[
            (&plain, &funnel("i32", "and i32 %c, 31"), Proved),
            (&plain, &funnel("i32", "and i32 %c, 15"), WrongValue),
            (&funnel("i32", "shl i32 %c, 5"), "ret i32 %b", Proved),
        ],
    );
    let rows = [(&*funnel("i24", "or i24 %c, 0"), &*funnel("i24", "and i24 %c, 23"), WrongValue)];
    check("i24 (i24 %a, i24 %b, i24 %c)", &rows);
}

#[test]
fn comparisons_and_selects_have_normal_forms() {
    let not = |compare: &str| format!("%t = icmp {compare} | %r = xor i1 %t, true");
    check(
        "i1 (i32 %a, i32 %b)",
        &[
            ("%r = icmp ugt i32 %a, %b", &not("uge i32 %b, %a"), Proved),
            ("%r = icmp sle i32 %a, %b", &not("slt i32 %b, %a"), Proved),
            ("%r = icmp ne i32 %a, %b", &not("eq i32 %b, %a"), Proved),
            ("%r = icmp samesign ult i32 %a, %b", "%r = icmp samesign ugt i32 %b, %a", Proved),
            ("%r = icmp ugt i32 %a, 5", "%r = icmp uge i32 %a, 6", Proved),
            ("%r = icmp sgt i32 %a, 5", "%r = icmp sge i32 %a, 6", Proved),
            ("%r = icmp ult i32 %a, 1", "%r = icmp eq i32 %a, 0", Proved),
            ("%r = icmp slt i32 %a, 0", "%s = lshr i32 %a, 31 | %r = trunc i32 %s to i1", Proved),
            ("%r = icmp sge i32 %a, %a", "ret i1 true", Proved),
            ("%r = icmp eq i32 %a, %a", "ret i1 true", Proved),
            ("%s = lshr i32 %a, 4 | %r = icmp ult i32 %s, 268435456", "ret i1 true", Proved),
            ("%s = lshr i32 %a, 4 | %r = icmp ult i32 %s, 268435455", "ret i1 true", WrongValue),
            ("%s = or i32 %a, 4 | %r = icmp eq i32 %s, 3", "ret i1 false", Proved),
            (
                "%t = icmp ult i32 %a, %b | %r = icmp eq i1 %t, false",
                &not("ult i32 %a, %b"),
                Proved,
            ),
            ("%t = icmp ult i32 %a, %b | %r = add i1 %t, true", &not("ult i32 %a, %b"), Proved),
        ],
    );
    let given = |rest: &str| format!("%t = icmp ult i32 %a, %b | {rest}");
    let least = given("%r = select i1 %t, i32 %a, i32 %c");
    check(
        WORDS,
        &[
            (&least, "%t = icmp uge i32 %a, %b | %r = select i1 %t, i32 %c, i32 %a", Proved),
            (&given("%r = select i1 %t, i32 %c, i32 %c"), "ret i32 %c", Proved),
            (&given("%r = select i1 %t, i32 poison, i32 7"), "ret i32 7", Proved),
            (&given("%r = select i1 %t, i32 7, i32 poison"), "ret i32 7", Proved),
            (&given("%r = select i1 %t, i32 -1, i32 0"), &given("%r = sext i1 %t to i32"), Proved),
            (
                &given("%r = select i1 %t, i32 5, i32 4"),
                &given("%z = zext i1 %t to i32 | %r = or i32 %z, 4"),
                Proved,
            ),
        ],
    );
}

/// Random shifts, rotates and masks, against the same bits put together one by one.
#[test]
fn any_arrangement_of_bits_has_one_form() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        // For each bit: the bit of `%v0` that it copies, if any, and whether it is flipped.
        let mut bits: Vec<(Option<usize>, bool)> = (0..32).map(|it| (Some(it), false)).collect();
        let mut source = String::new();
        for step in 0..4 {
            let (by, mask, old) = (rng.usize(1..20), rng.u32(..) & rng.u32(..), bits.clone());
            let (x, zero, has) = (format!("i32 %v{step}"), (None, false), |at| mask >> at & 1 == 1);
            let (text, bit): (_, &dyn Fn(usize) -> _) = match rng.u8(..8) {
                0 => {
                    (format!("shl {x}, {by}"), &|at| at.checked_sub(by).map_or(zero, |it| old[it]))
                }
                1 => (format!("lshr {x}, {by}"), &|at| *old.get(at + by).unwrap_or(&zero)),
                2 | 3 => (format!("ashr {x}, {by}"), &|at| old[(at + by).min(31)]),
                4 => (format!("call i32 @llvm.fshr.i32({x}, {x}, i32 {by})"), &|at| {
                    old[(at + by) % 32]
                }),
                5 => (format!("call i32 @llvm.bswap.i32({x})"), &|at| old[at ^ 24]),
                6 => {
                    (format!("or {x}, {mask}"), &|at| if has(at) { (None, true) } else { old[at] })
                }
                _ => (format!("xor {x}, {mask}"), &|at| (old[at].0, old[at].1 != has(at))),
            };
            source += &format!("%v{} = {text} |", step + 1);
            bits = (0..32).map(bit).collect();
        }
        source += "ret i32 %v4";
        let assembled = |bits: &[(Option<usize>, bool)]| {
            let picks = Vec::from_iter(bits.iter().map(|it| format!("i32 {}", it.0.unwrap_or(32))));
            let flips = bits.iter().rfold(0, |high, it| high << 1 | u32::from(it.1));
            format!(
                "%b = bitcast i32 %v0 to <32 x i1>
                 %s = shufflevector <32 x i1> %b, <32 x i1> zeroinitializer, <32 x i32> <{}>
                 %w = bitcast <32 x i1> %s to i32 | %r = xor i32 %w, {flips}",
                picks.join(", ")
            )
        };
        let right = assembled(&bits);
        let wrong = &mut bits[rng.usize(..32)].0;
        *wrong = Some(wrong.map_or(0, |it| it ^ 1));
        check(
            "i32 (i32 %v0)",
            &[(&source, &right, Proved), (&source, &assembled(&bits), WrongValue)],
        );
    }
}

#[test]
fn a_freeze_is_matched_with_what_the_replacement_chose() {
    let frozen = |rest: &str| format!("%f = freeze i32 poison | {rest}");
    check(
        "i32 (i32 noundef %a, i32 %b)",
        &[
            (&frozen("%r = add i32 %f, %a"), "%r = add i32 %a, 77", Proved),
            (&frozen("%r = xor i32 %f, -1"), "ret i32 %a", Proved),
            (&frozen("%r = shl i32 %f, 8"), "%r = and i32 %a, -256", Proved),
            (&frozen("%r = lshr i32 %f, 8"), "%r = and i32 %a, 65535", Proved),
            (&frozen("%r = ashr i32 %f, 31"), "ret i32 -1", Proved),
            (&frozen("%r = call i32 @llvm.bswap.i32(i32 %f)"), "ret i32 %a", Proved),
            (&frozen("%r = shl i32 %f, 8"), "ret i32 %a", WrongValue),
            (
                &frozen("%r = mul i32 %f, %f"),
                &frozen("%r = mul i32 %f, %f | %u = add i32 1, 1"),
                Proved,
            ),
            (&frozen("%r = udiv i32 1, %f"), "ret i32 9", Proved),
            ("%u = and i32 undef, 65280 | %r = freeze i32 %u", "ret i32 4608", Proved),
            ("%u = and i32 undef, 65280 | %r = freeze i32 %u", "ret i32 4609", WrongValue),
            ("%f = freeze i32 %b | %r = freeze i32 %f", "%r = freeze i32 %b", Proved),
            ("%r = freeze i32 %a", "ret i32 %a", Proved),
            ("%f = freeze i32 %b | %g = freeze i32 %b | %r = sub i32 %f, %g", "ret i32 0", Proved),
            (
                "ret i32 0",
                "%f = freeze i32 %b | %g = freeze i32 %b | %r = sub i32 %f, %g",
                WrongValue,
            ),
            (
                "%s = add i32 %a, %b | %r = freeze i32 %s",
                "%s = add nsw i32 %a, %b | %r = freeze i32 %s",
                WrongValue,
            ),
        ],
    );
}

#[test]
fn undef_is_moved_but_never_copied() {
    let mut options = laneproof_oracle::Options::default();
    options.undef_inputs = true;
    check_with(
        options,
        WORDS,
        &[
            ("%r = add i32 %a, %b", "%r = add i32 %b, %a", Proved),
            ("%r = add i32 %a, undef", "ret i32 undef", Proved),
            ("%r = sub i32 undef, %a", "ret i32 undef", Proved),
            ("%r = xor i32 %a, undef", "ret i32 undef", Proved),
            ("%r = and i32 undef, undef", "ret i32 undef", Proved),
            ("%r = and i32 %a, undef", "ret i32 0", Proved),
            ("%r = or i32 %a, undef", "ret i32 -1", Proved),
            ("%r = and i32 %a, undef", "ret i32 undef", MorePoison),
            ("%s = shl i32 %a, 8 | %r = lshr i32 %s, 8", "%r = and i32 %a, 16777215", Proved),
            ("%r = shl i32 undef, 8", "%r = shl i32 undef, 9", Proved),
            ("%r = shl i32 undef, 9", "%r = shl i32 undef, 8", MorePoison),
        ],
    );
}

#[test]
fn variable_indices_pick_the_same_lanes() {
    let ty = "<4 x i32>";
    let extract = |from: &str| format!("%r = extractelement {ty} {from}, i2 %i");
    let insert = format!("%w = insertelement {ty} %v, i32 %x, i2 %i");
    let twice_reversed = format!(
        "%t = call {ty} @llvm.vector.reverse.v4i32({ty} %v) | %u = call {ty} @llvm.vector.reverse.v4i32({ty} %t)"
    );
    check(
        "i32 (<4 x i32> %v, i32 %x, i2 %i, i8 %j)",
        &[
            (&extract("splat (i32 7)"), "ret i32 7", Proved),
            (&extract("%v"), &format!("{twice_reversed} | {}", extract("%u")), Proved),
            (&extract("%v"), &format!("{twice_reversed} | {}", extract("%t")), WrongValue),
            (
                &extract("<i32 0, i32 2, i32 4, i32 6>"),
                "%z = zext i2 %i to i32 | %r = shl i32 %z, 1",
                Proved,
            ),
            (
                &extract("<i32 0, i32 2, i32 4, i32 7>"),
                "%z = zext i2 %i to i32 | %r = shl i32 %z, 1",
                WrongValue,
            ),
            (&format!("{insert} | {}", extract("%w")), "ret i32 %x", Proved),
            (
                &format!("{insert} | %r = extractelement {ty} %w, i32 3"),
                &format!(
                    "%o = extractelement {ty} %v, i32 3 | %c = icmp eq i2 %i, -1 | %r = select i1 %c, i32 %x, i32 %o"
                ),
                Proved,
            ),
            (
                &format!("%k = and i8 %j, 3 | %r = extractelement {ty} splat (i32 7), i8 %k"),
                &format!("%k = and i8 %j, 7 | %r = extractelement {ty} splat (i32 7), i8 %k"),
                MorePoison,
            ),
        ],
    );
}

#[test]
fn memory_is_followed_through_offsets_tables_and_other_pointers() {
    let at = |name: &str, base: &str, bytes: i32| {
        format!("{name} = getelementptr inbounds i8, ptr {base}, i64 {bytes} |")
    };
    let load = "%r = load i32, ptr %y, align 1";
    let clobbered = |value: &str| format!("store i32 {value}, ptr %q | %r = load i32, ptr %p");
    check(
        "i32 (ptr %p, ptr %q, i32 %a)",
        &[
            (
                &(at("%x", "%p", 12) + &at("%y", "%x", -4) + load),
                &(at("%y", "%p", 8) + load),
                Proved,
            ),
            (
                &(at("%y", "%p", 8) + load),
                &(at("%x", "%p", 16) + &at("%y", "%x", -8) + load),
                NewUb,
            ),
            (
                &(at("%y", "%p", -8) + load),
                &(at("%x", "%p", -4) + &at("%y", "%x", -4) + load),
                Proved,
            ),
            (&clobbered("%a"), &format!("%b = add i32 %a, 0 | {}", clobbered("%b")), Proved),
            (&clobbered("%a"), "%r = load i32, ptr %p | store i32 %a, ptr %q", WrongValue),
            (
                "store i32 %a, ptr %p | %r = load i32, ptr %p",
                "store i32 %a, ptr %p | ret i32 %a",
                Proved,
            ),
            ("%r = load i32, ptr %p | store i32 %r, ptr %p", "%r = load i32, ptr %p", Proved),
            (
                &format!("%s = alloca i64 | {} store i32 %a, ptr %y | {load}", at("%y", "%s", 4)),
                "ret i32 %a",
                Proved,
            ),
            (
                "ret i32 %a",
                &format!(
                    "%s = alloca i64 | {} store i32 %a, ptr %y, align 1 | ret i32 %a",
                    at("%y", "%s", 5)
                ),
                NewUb,
            ),
            (
                "ret i32 %a",
                &format!(
                    "%s = alloca i64 | {} store i32 %a, ptr %y, align 4 | ret i32 %a",
                    at("%y", "%s", 2)
                ),
                NewUb,
            ),
            (
                "ret i32 %a",
                "%s = alloca i64, align 2 | store i32 %a, ptr %s, align 4 | ret i32 %a",
                NewUb,
            ),
            (
                "ret i32 %a",
                "%s = alloca i32 | %y = getelementptr i8, ptr %s, i64 -1 | store i8 0, ptr %y | ret i32 %a",
                NewUb,
            ),
            ("ret i32 %a", "store i16 1, ptr @table | ret i32 %a", NewUb),
            ("ret i32 %a", "%s = call ptr @dangling() | store i8 1, ptr %s | ret i32 %a", NewUb),
        ],
    );
    let nibbles = "%r = load <4 x i4>, ptr getelementptr (i8, ptr @table, i64 2), align 1";
    check("<4 x i4> ()", &[(nibbles, "ret <4 x i4> <i4 2, i4 0, i4 0, i4 0>", Proved)]);
    check("big <4 x i4> ()", &[(nibbles, "ret <4 x i4> <i4 0, i4 0, i4 0, i4 2>", Proved)]);
}

#[test]
fn a_copy_may_become_a_memcpy_only_between_bytes_that_are_apart() {
    let copy = |name: &str, to: &str| {
        format!(
            "%n = getelementptr i8, ptr %p, i64 4 | %m = getelementptr i8, ptr %p, i64 3 | call void @llvm.{name}.p0.p0.i64(ptr {to}, ptr %p, i64 4, i1 false)"
        )
    };
    for (to, verdict) in
        [("%p", Proved), ("%n", Proved), ("%m", NewUb), ("%q", NewUb), ("%own", Proved)]
    {
        check(
            "void (ptr %p, ptr %q, ptr noalias %own)",
            &[(&copy("memmove", to), &copy("memcpy", to), verdict)],
        );
    }
}
