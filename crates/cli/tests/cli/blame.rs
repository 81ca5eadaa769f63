//! What a report says of where a fault lies, and which failures are one finding.

use crate::support::{Desk, Said, corpus, on_path};

fn reports(desk: &Desk) -> Vec<String> {
    Vec::from_iter(desk.findings("findings").iter().map(|it| desk.read(format!("{it}/report.md"))))
}

#[test]
#[ignore = "needs llc 13 to 22 and AVX2"]
fn a_report_on_llc_names_the_phase_the_features_and_the_releases() {
    let desk = Desk::new();
    // Releases before 16 do not know this CPU.
    desk.run(
        1,
        &format!(
            "check '{}' -- llc-22 -O2 -mcpu=sierraforest",
            corpus("found/x86_i128_compare.ll")
        ),
    );
    let report = &reports(&desk)[0];
    for line in [
        "First pass at fault: `instruction selection (SelectionDAG)`",
        "Fewest CPU features: `those of the triple alone`",
        "First bad release: `19`",
        "Last good release: `16`",
        "`llc-13`: `passes, with the fewest features`",
    ] {
        assert!(report.contains(line), "{line} in {report}");
    }
}

#[test]
#[ignore = "needs opt-16"]
fn an_older_release_names_its_pass_too() {
    let desk = Desk::new();
    let case = corpus("known-bugs/ic_negate_select_poison_cond.ll");
    desk.run(1, &format!("check --no-reduce '{case}' -- opt-16 -passes=dce,instcombine"));
    assert!(reports(&desk)[0].contains("First pass at fault: `InstCombinePass`"));
}

#[test]
#[ignore = "needs llc 13 to 22, lld and qemu-user 10"]
fn a_lost_sign_and_a_stray_nan_are_two_findings() {
    let desk = Desk::new();
    let [nan, zero] = ["max_signalling_nan", "min_zero_sign"]
        .map(|it| corpus(&format!("found/dag_select_to_{it}.ll")));
    let llc = "llc-22 -O2 -mtriple=loongarch64-linux-gnu -mattr=+d,+lasx";
    desk.run(1, &format!("check '{nan}' '{zero}' -- {llc}")).says("2 findings");
}

#[test]
#[ignore = "needs opt-22"]
fn a_failure_of_the_verifier_names_the_pass_that_broke_the_code() {
    let desk = Desk::new();
    desk.write("case.ll", "define i8 @f(i8 %a) {\n  %r = udiv i8 %a, 3\n  ret i8 %r\n}\n");
    let script = format!(
        "#!/bin/sh\ninput=$(cat)\ncase \"$input\" in *udiv*)\n\
           echo 'Running pass: InstCombinePass on f' >&2\n\
           case \"$*\" in *verify-each*) ;; *) printf 'Running pass: %s on f\\n' DCEPass VerifierPass >&2 ;; esac\n\
           echo 'LLVM ERROR: Broken module found, compilation aborted!' >&2; exit 134 ;;\nesac\n\
         echo \"$input\" | {} \"$@\"",
        on_path("opt-22")
    );
    desk.install("breaking", &script);
    desk.run(1, "check case.ll -- ./breaking -passes=instcombine,dce");
    assert!(
        reports(&desk)[0].contains("First pass at fault: `InstCombinePass`"),
        "{:?}",
        reports(&desk)
    );
}

#[test]
#[ignore = "needs llc-22"]
fn what_global_isel_cannot_legalize_is_no_finding() {
    let desk = Desk::new();
    let function = |name, ty| {
        format!("define {ty} @{name}({ty} %a) {{\n  %r = mul {ty} %a, %a\n  ret {ty} %r\n}}\n")
    };
    desk.write(
        "case.ll",
        function("plain", "i32") + &function("gap", "<3 x i65>") + &function("more", "i64"),
    );
    desk.run(2, "check case.ll -- llc-22 -mtriple=x86_64-linux-gnu -global-isel")
        .says("@gap: llc: unsupported (the compiler does not take it: GlobalISel is unable to")
        .says("judged 2 of 3");
}

#[test]
#[ignore = "needs llc-22"]
fn failures_are_one_group_for_each_cause() {
    let desk = Desk::new();
    let function = |(index, (op, ty)): (usize, &(&str, &str))| {
        format!(
            "define {ty} @f{index}({ty} %a, {ty} %b) {{\n  %r = {op} {ty} %a, %b\n  ret {ty} %r\n}}\n"
        )
    };
    let cases =
        [("ashr", "i32"), ("lshr", "<4 x i16>"), ("urem", "i8"), ("urem", "i64"), ("mul", "i16")];
    desk.write("case.ll", String::from_iter(cases.iter().enumerate().map(function)));
    desk.write("fault.sed", "s/= [al]shr /= shl /; s/= urem /= udiv /; s/= mul /= add /");
    desk.install_edited_llc("fault.sed");
    Said::by(desk.command("check case.ll -- ./edited-llc").env("PATH", desk.path("bin")), 1)
        .says("4 findings")
        .says("like it: ");
}

#[test]
#[ignore = "needs opt-22"]
fn a_reduction_that_keeps_poison_is_one_group_whatever_brings_it() {
    let desk = Desk::new();
    let find_last = |name: &str, ty: &str, op: &str| {
        format!(
            "define i64 @{name}(i64 %a, ptr %b, i64 %c) {{
             entry:
               br label %loop
             loop:
               %i = phi i64 [ 4, %entry ], [ %next, %loop ]
               %last = phi i64 [ %a, %entry ], [ %found, %loop ]
               %next = add i64 %i, 1
               %at = getelementptr {ty}, ptr %b, i64 %i
               %v = load {ty}, ptr %at
               %x = {op}
               %is = icmp eq i64 %x, %c
               %found = select i1 %is, i64 %i, i64 %last
               %end = icmp eq i64 %next, 64
               br i1 %end, label %exit, label %loop
             exit:
               ret i64 %found
             }}\n"
        )
    };
    let converted = find_last("converted", "float", "fptoui float %v to i64");
    desk.write("case.ll", converted + &find_last("squared", "i64", "mul nsw i64 %v, %v"));
    let opt = "opt-22 -passes=loop-vectorize -mtriple=x86_64-linux-gnu -mcpu=haswell";
    let summary = desk.run(1, &format!("check --json case.ll -- {opt}")).summary();
    assert_eq!([&summary["failed"], &summary["groups"]], [2, 1]);
}

#[test]
#[ignore = "needs opt-22"]
fn a_pass_that_speculates_is_one_group_whatever_the_operation() {
    let desk = Desk::new();
    let function = |op: &str| {
        format!(
            "define <2 x i8> @{op}(<2 x i8> %a, <2 x i1> %mask, i32 %length, i1 %c) {{
             entry:
               br i1 %c, label %then, label %end
             then:
               %r = call <2 x i8> @llvm.vp.{op}.v2i8(<2 x i8> %a, <2 x i8> %a, <2 x i1> %mask, i32 %length)
               br label %end
             end:
               %either = phi <2 x i8> [ %r, %then ], [ %a, %entry ]
               ret <2 x i8> %either
             }}\n"
        )
    };
    desk.write("case.ll", function("mul") + &function("umax"));
    let summary = desk.run(1, "check --json case.ll -- opt-22 -passes=simplifycfg").summary();
    assert_eq!([&summary["failed"], &summary["groups"]], [2, 1]);
}

#[test]
#[ignore = "needs llc 13 to 22 and qemu-user"]
fn one_regression_is_one_group_whatever_uses_the_wrong_lanes() {
    let desk = Desk::new();
    let spare = "<16 x i32> %a, <16 x i32> %b, i64 %c, i64 %d";
    desk.write(
        "case.ll",
        format!(
            "define <8 x i1> @table_and_add(<8 x i64> %a, <8 x i1> %b) {{
               %t = trunc <8 x i64> %a to <8 x i1>
               %r = add <8 x i1> %b, %t
               ret <8 x i1> %r
             }}
             define <8 x i16> @table_of_conversions(<8 x double> %a) {{
               %r = fptosi <8 x double> %a to <8 x i16>
               ret <8 x i16> %r
             }}
             define <1 x i16> @one_lane(<1 x i8> %a) {{
               %r = zext <1 x i8> %a to <1 x i16>
               ret <1 x i16> %r
             }}
             define <1 x i8> @one_lane_as_a_mask(<1 x i16> %a, <1 x i32> %b, ptr %p, <1 x i8> %d) {{
               %wide = zext <1 x i16> %a to <1 x i32>
               %on = icmp ugt <1 x i32> %wide, %b
               %r = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr %p, i32 1, <1 x i1> %on, <1 x i8> %d)
               ret <1 x i8> %r
             }}
             define <32 x i1> @on_the_stack({spare}, <2 x i16> %e) {{
               %r = bitcast <2 x i16> %e to <32 x i1>
               ret <32 x i1> %r
             }}
             define i16 @frozen_on_the_stack({spare}, <2 x i8> %e) {{
               %both = bitcast <2 x i8> %e to i16
               %r = freeze i16 %both
               ret i16 %r
             }}"
        ),
    );
    let rows =
        desk.run(1, "check --json case.ll -- llc-22 -O2 -mtriple=aarch64_be-linux-gnu").rows();
    let listed = desk.run(0, "report --json").rows();
    for pair in rows[..6].chunks(2) {
        let [first, second] = [0, 1].map(|it| {
            listed.iter().find(|row| row["fingerprint"] == pair[it]["fingerprint"]).unwrap()
        });
        assert_eq!(first["group"], second["group"], "{}", pair[1]["function"]);
    }
    assert_eq!([&rows[6]["summary"]["failed"], &rows[6]["summary"]["groups"]], [6, 3]);
    let names_table = |report: &String| {
        report.lines().any(|it| it.contains("Instructions that came in") && it.contains("tbl"))
    };
    assert!(reports(&desk).iter().any(names_table));
}
