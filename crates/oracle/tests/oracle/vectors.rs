//! Scalable vectors, masks, and the intrinsics that move lanes.

use laneproof_oracle::{Judgement, Options, Oracle};

use crate::function;
use crate::rules::Verdict::*;
use crate::rules::{check, check_with};

#[test]
fn intrinsics_move_lanes_as_their_shuffles_do() {
    let shuffle = |[a, b, c, d]: [u32; 4]| {
        format!(
            "%r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 {a}, i32 {b}, i32 {c}, i32 {d}>"
        )
    };
    let splice = |offset: i32| {
        format!(
            "%r = call <4 x i8> @llvm.vector.splice.v4i8(<4 x i8> %a, <4 x i8> %b, i32 {offset})"
        )
    };
    let halves = "%h = call {<2 x i8>, <2 x i8>} @llvm.vector.deinterleave2.v4i8(<4 x i8> %a)
        | %e = extractvalue {<2 x i8>, <2 x i8>} %h, 0 | %o = extractvalue {<2 x i8>, <2 x i8>} %h, 1";
    let woven = format!(
        "{halves} | %r = call <4 x i8> @llvm.vector.interleave2.v4i8(<2 x i8> %o, <2 x i8> %e)"
    );
    let part = "%p = call <2 x i8> @llvm.vector.extract.v2i8.v4i8(<4 x i8> %b, i64 0)
        | %r = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> %a, <2 x i8> %p, i64 2)";
    let packed = "%r = call <4 x i8> @llvm.experimental.vector.compress.v4i8(<4 x i8> %a, <4 x i1> <i1 0, i1 1, i1 0, i1 1>, <4 x i8> %b)";
    check(
        "<4 x i8> (<4 x i8> %a, <4 x i8> %b)",
        &[
            (
                "%r = call <4 x i8> @llvm.vector.reverse.v4i8(<4 x i8> %a)",
                &shuffle([3, 2, 1, 0]),
                Proved,
            ),
            (&splice(1), &shuffle([1, 2, 3, 4]), Proved),
            (&splice(-1), &shuffle([3, 4, 5, 6]), Proved),
            (&splice(-1), &splice(1), WrongValue),
            (&woven, &shuffle([1, 0, 3, 2]), Proved),
            (part, &shuffle([0, 1, 4, 5]), Proved),
            (packed, &shuffle([1, 3, 6, 7]), Proved),
            (
                "%r = call <4 x i8> @llvm.stepvector.v4i8()",
                "ret <4 x i8> <i8 0, i8 1, i8 2, i8 3>",
                Proved,
            ),
        ],
    );
    let count = "%m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 254, i8 %n) | %o = xor <4 x i1> %m, splat (i1 true)
        | %r = call i8 @llvm.experimental.cttz.elts.i8.v4i1(<4 x i1> %o, i1 false)";
    let beyond = |base: u32| format!("%r = call i8 @llvm.usub.sat.i8(i8 %n, i8 {base})");
    check("i8 (i8 %n)", &[(count, &beyond(254), Proved), (count, &beyond(253), WrongValue)]);
}

#[test]
fn only_the_lengths_that_were_covered_are_proved() {
    let (twice, vscale) = (
        "%v = call i32 @llvm.vscale.i32() | %r = add i32 %v, %v",
        "%v = call i32 @llvm.vscale.i32() | %r = shl i32 %v, 1",
    );
    check("i32 ()", &[(twice, vscale, Tested), (twice, "ret i32 2", WrongValue)]);
    check("i32 () vscale_range(1,4)", &[(twice, vscale, Proved)]);
    check("i32 () vscale_range(1,16)", &[(twice, vscale, Proved)]);
    check("i32 () vscale_range(8,8)", &[(twice, "ret i32 16", Proved)]);
    let mut options = Options::default();
    options.vscales = laneproof_oracle::Vscales::all_of([1]);
    check_with(options, "i32 ()", &[(twice, "ret i32 2", Tested)]);

    let found =
        Oracle::default().refines(&function("i32 ()", twice), &function("i32 ()", "ret i32 2"));
    assert!(
        matches!(&found, Judgement::Refuted(it) if it.to_string().contains("vscale = 2")),
        "{found:?}"
    );
}

#[test]
fn a_scalable_constant_may_differ_in_its_first_lane() {
    let ty = "<vscale x 4 x i8>";
    let sum = format!(
        "%r = call i8 @llvm.vector.reduce.add({ty} insertelement ({ty} splat (i8 1), i8 7, i32 0))"
    );
    let counted =
        |more| format!("%v = call i8 @llvm.vscale() | %n = shl i8 %v, 2 | %r = add i8 %n, {more}");
    check("i8 ()", &[(&sum, &counted(6), Tested), (&sum, &counted(7), WrongValue)]);
    let read = function("i8 ()", &sum);
    assert_eq!(laneproof_ir::Function::parse(&read.to_string()).unwrap().nodes, read.nodes);
}

#[test]
fn a_lane_that_is_off_touches_no_memory() {
    let store = |mask: &str| {
        format!("call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, i32 1, <2 x i1> {mask})")
    };
    let blended = "%o = load <2 x i8>, ptr %p, align 1 | %s = select <2 x i1> %m, <2 x i8> %v, <2 x i8> %o | store <2 x i8> %s, ptr %p, align 1";
    let scatter = |steps: &str| {
        format!(
            "%a = getelementptr i8, ptr %p, <2 x i64> {steps} | call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> %v, <2 x ptr> %a, i32 1, <2 x i1> %m)"
        )
    };
    let packed = "call void @llvm.masked.compressstore.v2i8(<2 x i8> %v, ptr %p, <2 x i1> %m)";
    check(
        "void (ptr dereferenceable(2) %p, <2 x i8> %v, <2 x i1> noundef %m)",
        &[
            (&store("%m"), blended, NewUb),
            (
                &store("<i1 1, i1 0>"),
                "%e = extractelement <2 x i8> %v, i32 0 | store i8 %e, ptr %p",
                Proved,
            ),
            (&store("%m"), &scatter("<i64 0, i64 1>"), Proved),
            (&store("%m"), &scatter("<i64 1, i64 0>"), NewUb),
            (&store("%m"), packed, NewUb),
        ],
    );
}

#[test]
fn a_lane_past_the_explicit_length_is_poison_and_cannot_trap() {
    let divide = |mask: &str, length: &str| {
        format!(
            "%r = call <2 x i8> @llvm.vp.udiv.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i1> {mask}, i32 {length})"
        )
    };
    let (all, first) = ("<i1 1, i1 1>", "<i1 1, i1 0>");
    let sum = "%r = call <2 x i8> @llvm.vp.add.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m, i32 %n)";
    check(
        "<2 x i8> (<2 x i8> %a, <2 x i8> %b, <2 x i1> noundef %m, i32 noundef %n)",
        &[
            (&divide(all, "2"), "%r = udiv <2 x i8> %a, %b", Proved),
            (&divide(all, "1"), &divide(first, "2"), Proved),
            (&divide(all, "1"), &divide(all, "2"), NewUb),
            (&divide("%m", "%n"), &divide(all, "%n"), NewUb),
            (&divide(all, "2"), &divide(all, "3"), NewUb),
            (sum, "%r = add <2 x i8> %b, %a", Tested),
            (sum, "%r = sub <2 x i8> %a, %b", WrongValue),
            (sum, &sum.replace("%n", "1"), MorePoison),
        ],
    );
    let reduce = |length: &str| {
        format!(
            "%r = call i8 @llvm.vp.reduce.umax.v2i8(i8 %s, <2 x i8> %a, <2 x i1> <i1 0, i1 1>, i32 {length})"
        )
    };
    let second =
        "%e = extractelement <2 x i8> %a, i32 1 | %r = call i8 @llvm.umax.i8(i8 %s, i8 %e)";
    check(
        "i8 (i8 %s, <2 x i8> %a)",
        &[
            (&reduce("1"), "ret i8 %s", Proved),
            (&reduce("2"), second, Proved),
            (&reduce("2"), "ret i8 %s", WrongValue),
        ],
    );
}

#[test]
fn a_machine_may_take_fewer_lanes_than_it_has() {
    let length = "%r = call i32 @llvm.experimental.get.vector.length.i32(i32 %n, i32 4, i1 false)";
    let least = "%r = call i32 @llvm.umin.i32(i32 %n, i32 4)";
    check("i32 (i32 noundef %n)", &[(length, least, Tested), (least, length, WrongValue)]);
}

#[test]
fn a_load_by_length_has_the_alignment_of_its_type_unless_it_says_another() {
    let load = |align: &str| {
        format!(
            "%r = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr {align} %p, <4 x i1> splat (i1 true), i32 3)"
        )
    };
    check(
        "<4 x i32> (ptr %p)",
        &[(&load("align 4"), &load(""), NewUb), (&load(""), &load("align 4"), Proved)],
    );
}

#[test]
fn predicated_moves_see_only_the_lanes_before_the_length() {
    let (ty, on) = ("<4 x i8>", "<4 x i1> splat (i1 true)");
    let shuffle = |picks: &str| {
        let picks = Vec::from_iter(picks.split(' ').map(|it| format!("i32 {it}")));
        format!("%r = shufflevector {ty} %a, {ty} %b, <4 x i32> <{}>", picks.join(", "))
    };
    let call =
        |name: &str, arguments: String| format!("%r = call {ty} @llvm.{name}.v4i8({arguments})");
    let splice = |offset: i32| {
        call(
            "experimental.vp.splice",
            format!("{ty} %a, {ty} %b, i32 {offset}, {on}, i32 3, i32 3"),
        )
    };
    let choose =
        |name| call(name, format!("<4 x i1> <i1 1, i1 0, i1 1, i1 1>, {ty} %a, {ty} %b, i32 3"));
    let signature = "<4 x i8> (<4 x i8> %a, <4 x i8> %b)";
    for (predicated, picks) in [
        (
            call(
                "experimental.vp.reverse",
                format!("{ty} %a, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 3"),
            ),
            "2 poison 0 poison",
        ),
        (splice(0), "0 1 2 poison"),
        (splice(1), "1 2 4 poison"),
        (splice(-1), "2 4 5 poison"),
        (choose("vp.select"), "0 5 2 poison"),
        (choose("vp.merge"), "0 5 2 7"),
    ] {
        check(
            signature,
            &[(&predicated, &shuffle(picks), Proved), (&shuffle(picks), &predicated, Proved)],
        );
    }
    check(signature, &[("ret <4 x i8> poison", &splice(3), NewUb)]);
}

#[test]
fn masked_loads_take_their_lanes_from_the_right_bytes() {
    let (ty, mask) = ("<4 x i16>", "<4 x i1> <i1 0, i1 1, i1 0, i1 1>");
    for (call, expected) in [
        (
            format!("masked.load.v4i16.p0(ptr @table, i32 2, {mask}, {ty} splat (i16 9))"),
            "9, i16 2, i16 9, i16 4",
        ),
        (
            format!("masked.expandload.v4i16(ptr @table, {mask}, {ty} splat (i16 9))"),
            "9, i16 1, i16 9, i16 2",
        ),
        (
            format!("vp.load.v4i16.p0(ptr align 2 @table, {mask}, i32 3)"),
            "poison, i16 2, i16 poison, i16 poison",
        ),
        (
            format!(
                "experimental.vp.strided.load.v4i16.p0.i64(ptr align 2 getelementptr (i8, ptr @table, i64 6), i64 -2, {mask}, i32 4)"
            ),
            "poison, i16 3, i16 poison, i16 1",
        ),
    ] {
        let (load, folded) =
            (format!("%r = call {ty} @llvm.{call}"), format!("ret {ty} <i16 {expected}>"));
        check("<4 x i16> ()", &[(&load, &folded, Proved), (&folded, &load, Proved)]);
    }
    let odd = "%r = call <2 x i4> @llvm.masked.load.v2i4.p0(ptr %p, i32 1, <2 x i1> splat (i1 true), <2 x i4> poison)";
    check("<2 x i4> (ptr %p)", &[(odd, "ret <2 x i4> zeroinitializer", Unsupported)]);
}

#[test]
fn a_count_of_trailing_lanes_heeds_its_mask_and_length() {
    let count = |mask: &str, length: u32, is_poison: bool| {
        format!(
            "%r = call i8 @llvm.vp.cttz.elts.i8.v4i8(<4 x i8> <i8 0, i8 5, i8 0, i8 7>, i1 {is_poison}, <4 x i1> {mask}, i32 {length})"
        )
    };
    let (all, ends) = ("splat (i1 true)", "<i1 1, i1 0, i1 1, i1 1>");
    check(
        "i8 ()",
        &[
            (&count(all, 4, true), "ret i8 2", WrongValue),
            ("ret i8 1", &count(all, 4, true), Proved),
            ("ret i8 3", &count(ends, 4, true), Proved),
            ("ret i8 2", &count(ends, 2, false), Proved),
            ("ret i8 2", &count(ends, 2, true), MorePoison),
        ],
    );
}

#[test]
fn an_undef_index_reaches_only_the_lanes_that_it_can_name() {
    let table = "<8 x i8> <i8 10, i8 11, i8 12, i8 13, i8 14, i8 15, i8 16, i8 17>";
    let extract =
        |mask: u32| format!("%i = and i8 undef, {mask} | %r = extractelement {table}, i8 %i");
    let insert = |lane: u32| {
        format!(
            "%i = and i8 undef, 6 | %v = insertelement {table}, i8 7, i8 %i | %r = extractelement <8 x i8> %v, i8 {lane}"
        )
    };
    check(
        "i8 ()",
        &[
            (&extract(6), "ret i8 12", Tested),
            (&extract(6), "ret i8 11", WrongValue),
            (&extract(8), "ret i8 poison", Proved),
            (&insert(2), "ret i8 7", Tested),
            (&insert(1), "ret i8 7", WrongValue),
            ("ret i8 12", &insert(2), WrongValue),
        ],
    );
}
