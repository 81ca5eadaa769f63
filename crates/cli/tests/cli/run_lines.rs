//! `check --run-lines`.

use crate::support::Desk;

const TEST: &str = "\
; RUN: sed 's/iXLen/i32/g' %s | llc -mtriple=x86_64-linux-gnu \\
; RUN:   -mattr=+ssse3 | FileCheck %s
; RUN: sed 's/iXLen/i64/g' %s | llc -mtriple=x86_64-linux-gnu -o %t && touch ran
; RUN: sed 's/iXLen/i64/g' %s | llc -debug-only=isel
; RUN: not llc -mtriple=nonsense < %s
; RUN: opt -S < %s
define <2 x iXLen> @sum(<2 x iXLen> %a, <2 x iXLen> %b) {
  %r = add <2 x iXLen> %a, %b
  ret <2 x iXLen> %r
}
";

#[test]
#[ignore = "needs llc-22"]
fn each_line_gives_its_own_flags_and_input_and_starts_nothing() {
    let desk = Desk::new();
    desk.write("test.ll", TEST);
    let said = desk.run(2, "check --run-lines test.ll --json -- llc-22");
    said.says("2 functions: its RUN line was skipped");
    assert_eq!(Vec::from_iter(said.rows().iter().filter_map(|it| it["run_line"].as_u64())), [1, 3]);
    let skipped = serde_json::json!({ "it expects failure": 1, "it needs another build": 1 });
    assert_eq!(said.summary()["skipped_lines"], skipped);
    assert!(!desk.path("ran").exists());

    desk.write("fault.sed", "s/add <2 x i32>/sub <2 x i32>/");
    desk.install_edited_llc("fault.sed");
    let mut command = desk.command("check --run-lines test.ll --no-reduce -- ./edited-llc");
    crate::support::Said::by(command.env("PATH", desk.path("bin")), 1)
        .says("@sum: llc of line 1: wrong-value")
        .says("judged 2 of 4");
    let report = desk.read(format!("{}/report.md", desk.findings("findings")[0]));
    assert!(report.contains("-mattr=+ssse3") && !report.contains("iXLen>"), "{report}");
}

#[test]
#[ignore = "needs llc-22"]
fn a_file_with_no_line_to_follow_is_not_clean() {
    let desk = Desk::new();
    desk.write("test.ll", "; RUN: llc -load evil.so < %s\ndefine void @f() {\n  ret void\n}\n");
    desk.run(2, "check --run-lines test.ll -- llc-22").says("skipped 1 RUN line");
}

#[test]
#[ignore = "needs llc-22"]
fn an_edit_that_breaks_the_file_costs_its_own_line_alone() {
    let desk = Desk::new();
    desk.write("test.ll", TEST.replace("s/iXLen/i32/g", "s/iXLen/long/g"));
    desk.run(2, "check --run-lines test.ll -- llc-22")
        .says("after the edits of line 1")
        .says("1 tested");
}
