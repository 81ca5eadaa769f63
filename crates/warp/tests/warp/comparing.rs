//! Kernels before and after a transformation.

use laneproof_ir::Module;
use laneproof_oracle::Flaw::{self, MorePoison, NewUb, WrongValue};
use laneproof_warp::{Comparison, LaneSet, Launch, compare_kernels};

use crate::{amdgcn, nvvm};

fn compare(before: &str, after: &str) -> Comparison {
    let [before, after] = [before, after].map(|text| Module::parse(text).unwrap());
    let [old, new] = [&before, &after].map(|it| (it, it.definition("k").unwrap()));
    compare_kernels(old, new, &Launch::default())
}

#[track_caller]
fn verdict(before: &str, after: &str) -> Option<(Flaw, LaneSet)> {
    match compare(before, after) {
        Comparison::Same { .. } => None,
        Comparison::Differs { kind, lanes, text } => {
            assert!(text.contains(&lanes.to_string()), "{text}");
            Some((kind, lanes))
        }
        Comparison::Unsupported(reason) => panic!("{reason}"),
    }
}

#[track_caller]
fn kind(before: &str, after: &str) -> Option<Flaw> {
    verdict(&nvvm(before), &nvvm(after)).map(|(kind, _)| kind)
}

/// Lanes 0 to 15 store the result of `call`, which stands before their branch and then inside it.
fn outside_and_inside(call: &str) -> [String; 2] {
    let call = format!("%got = call i32 @llvm.{call}");
    [(&call[..], ""), ("", &call[..])].map(|(outside, inside)| {
        format!(
            "%far = add i32 %lane, 8
             %address = shl i32 %far, 2
             {outside}
             br i1 %low, label %arm, label %end
             arm:
             {inside}
             %at = getelementptr i32, ptr %out, i32 %lane
             store i32 %got, ptr %at
             br label %end
             end:
             ret i32 0"
        )
    })
}

#[test]
fn a_shuffle_sunk_into_a_branch_is_caught() {
    let [outside, inside] =
        outside_and_inside("nvvm.shfl.sync.down.i32(i32 -1, i32 %x, i32 8, i32 31)");
    assert_eq!(verdict(&nvvm(&outside), &nvvm(&inside)), Some((MorePoison, LaneSet(0xff00))));
    assert_eq!(kind(&inside, &outside), None);
    let [outside, inside] = outside_and_inside("amdgcn.ds.bpermute(i32 %address, i32 %x)");
    assert_eq!(verdict(&amdgcn(&outside), &amdgcn(&inside)), Some((WrongValue, LaneSet(0xff00))));
    assert_eq!(verdict(&amdgcn(&inside), &amdgcn(&outside)), Some((WrongValue, LaneSet(0xff00))));
}

#[test]
fn a_call_hoisted_out_of_a_branch_is_caught() {
    let [outside, inside] =
        outside_and_inside("nvvm.shfl.sync.bfly.i32(i32 65535, i32 %x, i32 1, i32 31)");
    assert_eq!(verdict(&nvvm(&inside), &nvvm(&outside)), Some((NewUb, LaneSet(0xffff_0000))));
    let [outside, inside] = outside_and_inside("nvvm.activemask()");
    assert_eq!(verdict(&nvvm(&inside), &nvvm(&outside)), Some((WrongValue, LaneSet(0xffff))));
}

#[test]
fn llvms_folds_of_a_uniform_bpermute_are_allowed() {
    let [_, uniform_address] = outside_and_inside("amdgcn.ds.bpermute(i32 80, i32 %x)");
    let [_, readlane] = outside_and_inside("amdgcn.readlane.i32(i32 %x, i32 20)");
    assert_eq!(verdict(&amdgcn(&uniform_address), &amdgcn(&readlane)), None);
}

#[test]
fn the_sources_choices_explain_what_they_can() {
    let frozen = "%r = freeze i32 undef\nret i32 %r";
    assert_eq!(kind(frozen, "ret i32 12345"), None);
    assert_eq!(kind("ret i32 undef", frozen), None);
    assert_eq!(kind("ret i32 poison", "ret i32 undef"), None);
    assert_eq!(kind("%r = add nuw i32 undef, 1\nret i32 %r", "ret i32 poison"), None);
    assert_eq!(kind("%r = udiv i32 1, %lane\nret i32 %r", "unreachable"), None);
    assert_eq!(kind(frozen, "ret i32 undef"), Some(MorePoison));
    assert_eq!(kind("ret i32 undef", "ret i32 poison"), Some(MorePoison));
    assert_eq!(kind("ret i32 0", frozen), Some(WrongValue));
    assert_eq!(kind("%r = and i32 undef, 0\nret i32 %r", "ret i32 1"), Some(WrongValue));
}

#[test]
fn inputs_beyond_the_default_are_tried() {
    assert_eq!(kind("ret i32 %x", "%r = and i32 %x, 255\nret i32 %r"), Some(WrongValue));
    assert_eq!(kind("store i32 %x, ptr %out\nret i32 0", "ret i32 0"), Some(WrongValue));
    assert_eq!(kind("ret i32 0", "store i32 0, ptr %out\nret i32 0"), Some(WrongValue));
}

#[test]
fn a_source_that_can_go_several_ways_is_not_judged() {
    let branch = "%c = freeze i1 undef\nbr i1 %c, label %a, label %b\na:\nret i32 0\nb:\nret i32 1";
    let exchange = |barrier: &str| {
        format!(
            "%own = getelementptr i32, ptr %out, i32 %lane
             store i32 %x, ptr %own
             {barrier}
             %r = load i32, ptr %out
             ret i32 %r"
        )
    };
    for source in [branch, &exchange("")] {
        assert!(matches!(compare(&nvvm(source), &nvvm("ret i32 1")), Comparison::Unsupported(_)));
    }
    let ordered = exchange("call void @llvm.nvvm.bar.warp.sync(i32 -1)");
    assert_eq!(kind(&ordered, "ret i32 1"), Some(WrongValue));
    let restricted = nvvm(&ordered).replace("(ptr %out", "(ptr noalias %out");
    assert!(matches!(compare(&restricted, &restricted), Comparison::Unsupported(_)));
    // Any lane's store may be the one that stays.
    assert_eq!(
        kind("store i32 %lane, ptr %out\nret i32 0", "store i32 3, ptr %out\nret i32 0"),
        None
    );
}

#[test]
fn float_arithmetic_is_judged_only_where_ieee_fixes_it() {
    let with = |operation: &str| {
        format!(
            "%f = sitofp i32 %x to float\n%g = {operation}\n%r = bitcast float %g to i32\nret i32 %r"
        )
    };
    assert_eq!(kind(&with("fsub float %f, 2.0"), &with("fadd float %f, -2.0")), None);
    assert_eq!(kind(&with("fsub float %f, 2.0"), &with("fadd float %f, 2.0")), Some(WrongValue));
    assert_eq!(
        kind(&with("fdiv arcp float %f, 3.0"), &with("fmul float %f, 0x3FD5555560000000")),
        None
    );
    assert_eq!(kind(&with("frem float %f, 0.0"), "ret i32 -1"), None);
}
