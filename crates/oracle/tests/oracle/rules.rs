//! One pair of functions for each rule of refinement.

use laneproof_oracle::{Flaw, Judgement, Options, Oracle};

use self::Verdict::*;
use crate::function;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Proved,
    Tested,
    Unsupported,
    WrongValue,
    MorePoison,
    NewUb,
}

pub(crate) fn verdict(
    options: Options,
    signatures: [&str; 2],
    before: &str,
    after: &str,
) -> Verdict {
    match Oracle::new(options)
        .refines(&function(signatures[0], before), &function(signatures[1], after))
    {
        Judgement::Proved => Proved,
        Judgement::Tested(_) => Tested,
        Judgement::Unsupported(_) => Unsupported,
        Judgement::Refuted(found) if found.flaw == Flaw::WrongValue => WrongValue,
        Judgement::Refuted(found) if found.flaw == Flaw::MorePoison => MorePoison,
        Judgement::Refuted(_) => NewUb,
    }
}

#[track_caller]
pub(crate) fn check_with(options: Options, signature: &str, rows: &[(&str, &str, Verdict)]) {
    let wrong = rows.iter().filter_map(|&(before, after, expected)| {
        let found = verdict(options, [signature; 2], before, after);
        (found != expected)
            .then(|| format!("{before}\n=> {after}\nis {found:?}, not {expected:?}\n"))
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{signature}\n{wrong}");
}

#[track_caller]
pub(crate) fn check(signature: &str, rows: &[(&str, &str, Verdict)]) {
    check_with(Options::default(), signature, rows);
}

#[test]
fn a_replacement_asks_no_more_of_a_pointer_than_its_source() {
    let load = |align: u32| format!("%r = load <4 x i32>, ptr %p, align {align}");
    let both = format!("%w = load i8, ptr %p, align 16 | {}", load(4));
    check(
        "<4 x i32> (ptr %p)",
        &[(&load(4), &load(16), NewUb), (&load(16), &load(4), Proved), (&both, &load(16), Proved)],
    );
    check("<4 x i32> (ptr align 16 %p)", &[(&load(4), &load(16), Proved)]);
    check("i8 (ptr %p)", &[("ret i8 0", "%w = load i8, ptr %p | ret i8 0", NewUb)]);
    let (first, rest) = ("store i8 1, ptr %p", "call void @use(i8 0) | store i8 2, ptr %p");
    check("void (ptr %p)", &[(&format!("{first} | {rest}"), rest, WrongValue)]);
}

#[test]
fn a_replacement_may_not_take_a_pointer_to_be_nonnull() {
    let signatures = ["ptr (ptr %p)", "ptr (ptr nonnull %p)"];
    assert_eq!(verdict(Options::default(), signatures, "ret ptr %p", "ret ptr %p"), MorePoison);
}

#[test]
fn a_local_may_lie_anywhere_in_the_source_but_lies_somewhere_in_the_replacement() {
    let address = "%s = alloca i8 | %i = ptrtoint ptr %s to i64";
    let (plain, shifted) =
        (format!("{address} | ret i64 %i"), format!("{address} | %r = shl i64 1, %i"));
    check(
        "i64 ()",
        &[("ret i64 0", &plain, WrongValue), (&shifted, "%r = mul i64 3, undef", Unsupported)],
    );
}

#[test]
fn frozen_bits_are_chosen_together() {
    let parity = "%x = freeze i1 undef | %y = freeze i1 undef | %p = xor i1 %x, %y
        %v = insertelement <2 x i1> poison, i1 %p, i32 0 | %r = insertelement <2 x i1> %v, i1 %p, i32 1";
    check("<2 x i1> ()", &[(parity, "ret <2 x i1> <i1 0, i1 1>", WrongValue)]);
}

#[test]
fn poison_and_undef_go_one_way() {
    check(
        "i32 (i32 %a, i32 %b)",
        &[
            ("ret i32 poison", "ret i32 undef", Proved),
            ("ret i32 undef", "ret i32 7", Proved),
            ("ret i32 undef", "ret i32 poison", MorePoison),
            ("ret i32 undef", "ret i32 %a", MorePoison),
            ("ret i32 7", "ret i32 undef", MorePoison),
            ("ret i32 0", "%r = and i32 %a, 0", MorePoison),
            ("ret i32 %a", "%r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 0)", MorePoison),
            ("%r = add nsw i32 %a, %b", "%r = add i32 %b, %a", Proved),
            ("%r = add i32 %a, %b", "%r = add nuw i32 %a, %b", MorePoison),
        ],
    );
}

#[test]
fn undef_is_a_set_of_values() {
    let rotate = "%r = call i32 @llvm.fshl.i32(i32 5, i32 5, i32 undef)";
    check(
        "i32 (i32 %a)",
        &[
            ("%r = sext i1 undef to i32", "ret i32 -1", Proved),
            ("%r = sext i1 undef to i32", "ret i32 2", WrongValue),
            (rotate, "ret i32 40", Tested),
            (rotate, "ret i32 3", WrongValue),
            ("%r = or i32 undef, 1", "ret i32 undef", MorePoison),
            ("%r = add nuw i32 undef, 1", "ret i32 poison", Proved),
            ("%r = shl i32 %a, undef", "ret i32 poison", Proved),
            ("%u = and i32 undef, 1 | %r = sub i32 %u, %u", "ret i32 1", Tested),
            ("ret i32 0", "%u = and i32 undef, 1 | %r = sub i32 %u, %u", WrongValue),
        ],
    );
}

#[test]
fn a_freeze_is_one_choice() {
    let twice = "%f = freeze <2 x i32> %a | %r = shufflevector <2 x i32> %f, <2 x i32> poison, <2 x i32> zeroinitializer";
    let apart = "%s = shufflevector <2 x i32> %a, <2 x i32> poison, <2 x i32> zeroinitializer | %r = freeze <2 x i32> %s";
    let splat = twice.replace("%a", "poison");
    check(
        "<2 x i32> (<2 x i32> %a)",
        &[
            (apart, twice, Proved),
            (twice, apart, WrongValue),
            (&splat, "ret <2 x i32> <i32 7, i32 7>", Proved),
            (&splat, "ret <2 x i32> <i32 7, i32 65543>", WrongValue),
            ("%r = freeze <2 x i32> <i32 1, i32 poison>", "ret <2 x i32> <i32 1, i32 1>", Proved),
            ("%r = freeze <2 x i32> poison", "ret <2 x i32> undef", MorePoison),
            ("%r = freeze <2 x i32> %a", "ret <2 x i32> %a", MorePoison),
            (
                "%s = add nsw <2 x i32> %a, splat (i32 1) | %r = freeze <2 x i32> %s",
                "%f = freeze <2 x i32> %a | %r = add <2 x i32> %f, splat (i32 1)",
                Proved,
            ),
        ],
    );
}

#[test]
fn mask_lanes_follow_the_release() {
    let before = "%r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 0, i32 undef>";
    let mut options = Options::default();
    for (release, expected) in [(16, MorePoison), (17, Proved)] {
        options.llvm_version = Some(release);
        check_with(options, "<2 x i8> (<2 x i8> %a)", &[(before, "ret <2 x i8> %a", expected)]);
    }
}

#[test]
fn undef_inputs_are_an_option() {
    let (shift, add) = ("%r = shl i32 %a, 1", "%r = add i32 %a, %a");
    check("i32 (i32 %a)", &[(shift, add, Proved)]);
    let mut options = Options::default();
    options.undef_inputs = true;
    check_with(options, "i32 (i32 %a)", &[(shift, add, MorePoison)]);
    check_with(
        options,
        "i32 (i32 %a)",
        &[("%r = and i32 %a, 0", "%r = xor i32 %a, %a", MorePoison)],
    );
    check_with(options, "i32 (i32 noundef %a)", &[(shift, add, Proved)]);
}

#[test]
fn undefined_behaviour_allows_anything_and_may_not_be_new() {
    check(
        "i32 (i32 %a, i32 %b)",
        &[
            ("%r = udiv i32 %a, undef", "ret i32 5", Proved),
            ("%d = or i32 undef, 1 | %r = udiv i32 0, %d", "ret i32 5", WrongValue),
            ("ret i32 %a", "%d = udiv i32 1, %b | ret i32 %a", NewUb),
            ("%d = udiv i32 1, %b | ret i32 %a", "%d = sdiv i32 %a, %b | ret i32 %a", NewUb),
            ("%d = sdiv i32 %a, %b | ret i32 %a", "%d = urem i32 1, %b | ret i32 %a", Proved),
        ],
    );
}

#[test]
fn attributes_are_promises() {
    let judge = |before, after, body| verdict(Options::default(), [before, after], body, body);
    let (plain, widen) = ("i32 (i8 %a)", "%r = zext i8 %a to i32");
    assert_eq!(judge(plain, "range(i32 0, 256) i32 (i8 %a)", widen), Proved);
    assert_eq!(judge(plain, "range(i32 0, 255) i32 (i8 %a)", widen), MorePoison);
    assert_eq!(judge("i32 (i8 range(i8 0, 9) %a)", "range(i32 0, 9) i32 (i8 %a)", widen), Proved);
    assert_eq!(judge(plain, "noundef i32 (i8 %a)", widen), NewUb);
    assert_eq!(judge("i32 (i8 noundef %a)", "noundef i32 (i8 noundef %a)", widen), Proved);
    assert_eq!(
        judge("float (float %a)", "nofpclass(inf) float (float %a)", "ret float %a"),
        MorePoison
    );
}

#[test]
fn moved_bits_are_proved_however_they_are_spelled() {
    let rotate = "%r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 40)";
    let bytes = "%v = bitcast i32 %a to <4 x i8> | %s = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 3, i32 0, i32 1, i32 2> | %r = bitcast <4 x i8> %s to i32";
    check(
        "i32 (i32 %a)",
        &[
            (rotate, bytes, Proved),
            (rotate, "%h = mul i32 %a, 256 | %l = lshr i32 %a, 24 | %r = add i32 %h, %l", Proved),
            (
                "%t = trunc i32 %a to i9 | %r = sext i9 %t to i32",
                "%s = shl i32 %a, 23 | %r = ashr i32 %s, 23",
                Proved,
            ),
        ],
    );
    check("big i32 (i32 %a)", &[(rotate, bytes, WrongValue)]);
    let round_trip = "%w = bitcast <2 x i8> %a to i16 | %r = bitcast i16 %w to <2 x i8>";
    check(
        "<2 x i8> (<2 x i8> %a)",
        &[(round_trip, "ret <2 x i8> %a", Proved), ("ret <2 x i8> %a", round_trip, MorePoison)],
    );
}

#[test]
fn lookups_are_shuffles() {
    let table = |index| {
        format!(
            "%r = call <16 x i8> @llvm.aarch64.neon.tbl1.v16i8(<16 x i8> %a, <16 x i8> splat (i8 {index}))"
        )
    };
    check(
        "<16 x i8> (<16 x i8> %a)",
        &[
            (
                &table("3"),
                "%r = shufflevector <16 x i8> %a, <16 x i8> poison, <16 x i32> splat (i32 3)",
                Proved,
            ),
            (&table("16"), "ret <16 x i8> zeroinitializer", Proved),
            (&table("undef"), "ret <16 x i8> %a", Tested),
            (&table("undef"), "ret <16 x i8> poison", MorePoison),
        ],
    );
}

#[test]
fn flaws_on_rare_inputs_are_found() {
    check(
        "i1 (i64 %a, i64 %b)",
        &[
            (
                "%r = icmp ult i64 %a, 123456789012",
                "%r = icmp ule i64 %a, 123456789012",
                WrongValue,
            ),
            (
                "%s = add i64 %a, 987654321 | %r = icmp eq i64 %s, 55555555555",
                "ret i1 false",
                WrongValue,
            ),
            (
                "%m = mul i64 %a, 6700417 | %s = call i64 @llvm.bswap.i64(i64 %m) | %x = xor i64 %s, %b | %r = icmp eq i64 %x, 77777",
                "ret i1 false",
                WrongValue,
            ),
            ("%r = icmp sge i64 %a, %b", "%r = icmp sgt i64 %a, %b", WrongValue),
        ],
    );
}

#[test]
fn memory_and_calls_are_observed() {
    let copy = "%v = load <2 x i16>, ptr %p | store <2 x i16> %v, ptr %q";
    check(
        "void (ptr %p, ptr %q, <8 x i1> %m, i8 %a)",
        &[
            (copy, "%v = load i32, ptr %p | store i32 %v, ptr %q", MorePoison),
            (
                "%v = load i32, ptr %p | store i32 %v, ptr %q",
                "%v = load <2 x i16>, ptr %p | store <2 x i16> %v, ptr %q",
                Proved,
            ),
            (
                copy,
                "%v = load <8 x i32>, ptr %p, align 4 | %e = extractelement <8 x i32> %v, i32 0 | store i32 %e, ptr %q",
                NewUb,
            ),
            (copy, "%v = load i16, ptr %p | store i16 %v, ptr %q", WrongValue),
            // Memory that the source does not read is never made poison.
            ("store i32 undef, ptr %p", "", Tested),
            ("%v = load i3, ptr %p | store i3 %v, ptr %p", "", Tested),
            (
                "store <8 x i1> %m, ptr %p",
                "%w = bitcast <8 x i1> %m to i8 | store i8 %w, ptr %p",
                MorePoison,
            ),
            ("call void @use(i8 %a)", "call void @use(i8 1)", WrongValue),
            ("call void @use(i8 %a)", "call void @use(i8 noundef %a)", NewUb),
            ("call void @use(i8 %a)", "", Unsupported),
        ],
    );
}

#[test]
fn differing_signatures_are_named() {
    let judgement = Oracle::default()
        .refines(&function("i8 (i8 %a)", "ret i8 0"), &function("i8 (i16 %a)", "ret i8 0"));
    assert_eq!(
        judgement,
        Judgement::Unsupported(
            "the signatures differ: (i8) -> (i8) before, (i16) -> (i8) after".into()
        )
    );
}
