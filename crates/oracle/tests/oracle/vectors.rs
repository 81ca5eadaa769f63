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
    check("i32 () vscale_range(1,16)", &[(twice, vscale, Tested)]);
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
