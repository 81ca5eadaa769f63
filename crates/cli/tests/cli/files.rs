//! `check` and `verify` on files, good and bad.

use std::collections::HashMap;
use std::process::Stdio;

use crate::support::{Desk, Said, WRONG, corpus};

#[test]
fn an_unsupported_function_leaves_the_rest_of_its_file_checked() {
    let desk = Desk::new();
    let scalable =
        "define <vscale x 4 x i32> @s(<vscale x 4 x i32> %a) {\n  ret <vscale x 4 x i32> %a\n}\n";
    let long = "define <5000 x i8> @l(<5000 x i8> %a) {\n  ret <5000 x i8> %a\n}\n";
    desk.write("mixed.ll", [scalable, long, WRONG].concat());
    let said = desk.run(2, "check mixed.ll --subject combine --json");
    let verdicts = Vec::from_iter(said.rows().iter().map(|row| row["verdict"].clone()));
    assert_eq!(verdicts[..3], ["unsupported", "unsupported", "proved"]);
    assert!(said.rows()[0]["reason"].as_str().unwrap().contains("scalable"));
    desk.write("none.ll", scalable);
    desk.run(2, "check none.ll").says("nothing could be judged");
}

#[test]
fn the_regression_cases_and_llvms_faults_pass_through_our_own_subjects() {
    let folders = ["regressions", "found", "known-bugs"].map(|it| format!("'{}'", corpus(it)));
    let summary = Desk::new()
        .run(0, &format!("check --json --min-judged 50% {}", folders.join(" ")))
        .summary();
    assert!(summary["proved"].as_u64() > Some(100) && summary["tested"].as_u64() > Some(10));
}

#[test]
fn bad_input_is_named_with_its_file_line_and_cause() {
    let desk = Desk::new();
    desk.write("range.ll", WRONG.replace("i32 11", "i32 16"));
    desk.write("name.ll", WRONG.replace("%r, %y", "%r, %z"));
    for command in ["check", "verify", "lower --target neon", "warp"] {
        desk.run(2, &format!("{command} range.ll")).says("range.ll:2: ").says("16");
        desk.run(2, &format!("{command} name.ll")).says("name.ll:3: ").says("%z");
        desk.run(2, &format!("{command} absent.ll")).says("absent.ll: No such file");
    }
    std::fs::File::create(desk.path("huge.ll")).unwrap().set_len(1 << 30).unwrap();
    desk.run(2, "check huge.ll").says("the limit is 256 MiB");
}

#[test]
fn a_file_as_people_save_it_gives_the_same_rows() {
    let desk = Desk::new();
    let rows = |text: &[u8]| {
        desk.write("saved.ll", text);
        let mut rows = desk.run(0, "check saved.ll --json").rows();
        rows.pop();
        rows
    };
    let saved = WRONG.replace("  ", "\t").replace('\n', " ; note\r\n");
    let saved = ["\u{feff}".as_bytes(), saved.as_bytes(), b"; caf\xe9"].concat();
    assert_eq!(rows(&saved), rows(WRONG.as_bytes()));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(rows(&utf16(WRONG, order)), rows(WRONG.as_bytes()));
    }
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

#[test]
fn lists_findings_and_masks_may_be_utf16() {
    let desk = Desk::new();
    let save = |name: &str, text: &str| desk.write(name, utf16(text, u16::to_le_bytes));
    let folder = desk.find(WRONG, "out");
    save("known.txt", &desk.run(0, "report out --fingerprints").out);
    desk.run(0, "check case.ll --known known.txt -- ./faulty-opt");
    for file in ["repro.ll", "finding.json"].map(|name| format!("{folder}/{name}")) {
        save(&file, &desk.read(&file));
    }
    desk.run(1, "replay out").says("still fails");
    save("rows", "{\"mask\": [1, 0]}\r\n");
    let rows = std::fs::File::open(desk.path("rows")).unwrap();
    Said::by(desk.command("mask -").stdin(rows), 0).says("reverse");
}

#[test]
fn a_malformed_file_leaves_the_rest_of_its_folder_checked() {
    let desk = Desk::new();
    desk.shell("mkdir tests");
    desk.write("tests/a.ll", WRONG.replace("%r, %y", "%r, %z"));
    desk.write("tests/b.ll", WRONG);
    desk.run(2, "check tests").says("tests/a.ll:3: ").says("judged 1 of 1 function");
    desk.run(2, "check tests -- ./faulty-opt").says("tests/a.ll:3: ").says("1 finding");
}

#[test]
fn an_internal_function_is_not_taken_for_a_longer_name() {
    let words = format!("check '{}' -- ./sound-opt", corpus("regressions/internal_prefix.ll"));
    Desk::new().run(0, &words).says("2 proved");
}

#[test]
fn verify_agrees_with_alive2_on_the_refinement_corpus() {
    let [before, after, verdicts] =
        ["before.ll", "after.ll", "verdicts.tsv"].map(|it| corpus(&format!("refinement/{it}")));
    let mut rows = Desk::new().run(1, &format!("verify '{before}' '{after}' --json")).rows();
    rows.pop();
    let verdicts = std::fs::read_to_string(verdicts).unwrap();
    let differs: HashMap<_, _> = (verdicts.lines())
        .map(|line| (line.split('\t').next().unwrap(), line.contains("\tdiffers")))
        .collect();
    assert_eq!(rows.len(), 1489);
    for row in rows {
        let name = row["function"].as_str().unwrap();
        assert_eq!(row.get("evidence").is_some(), differs[name], "{row}");
    }
}

#[test]
fn verify_pairs_src_with_tgt_and_marks_the_lane() {
    let desk = Desk::new();
    let (source, target) = (WRONG.replace("@wrong", "@src1"), WRONG.replace("@wrong", "@tgt1"));
    desk.write("same.ll", [&*source, &target].concat());
    desk.run(0, "verify same.ll").says("1 proved");
    desk.write("other.ll", [&*source, &target.replace("i32 5", "i32 4")].concat());
    desk.run(1, "verify other.ll").says("lane 2 of the result").says(" ^\n");
    desk.write("lonely.ll", &source);
    desk.run(2, "verify lonely.ll").says("does not define @tgt1");
    desk.write("unlike.ll", source + "define i8 @tgt1(i8 %x) {\n  ret i8 %x\n}");
    desk.run(2, "verify unlike.ll").says("signature");
}

#[test]
fn verify_takes_the_byte_order_from_a_layout_or_else_the_triple() {
    let desk = Desk::new();
    let verify = |status, [before, after]: [&str; 2]| {
        let cast = "%r = bitcast <2 x i8> <i8 1, i8 0> to i16\nret i16 %r";
        desk.write("a.ll", format!("{before}\ndefine i16 @f() {{\n{cast}\n}}"));
        desk.write("b.ll", format!("{after}\ndefine i16 @f() {{\nret i16 256\n}}"));
        desk.run(status, "verify a.ll b.ll")
    };
    verify(1, ["", ""]);
    verify(0, ["", "target datalayout = \"E\""]);
    verify(0, ["target triple = \"powerpc64-linux-gnu\""; 2]);
    verify(1, ["target triple = \"powerpc64le-linux-gnu\""; 2]);
    verify(2, ["target datalayout = \"E\"", "target datalayout = \"e\""]).says("byte order");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let desk = Desk::new();
    let mut command = desk.command(&format!("check --json '{}'", corpus("refinement/before.ll")));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(141), &b""[..]));
}

#[test]
#[ignore = "needs opt-22 and llc-22"]
fn pasted_text_is_judged_like_a_clean_file() {
    let desk = Desk::new();
    let read =
        |name: &str| std::fs::read_to_string(corpus(&format!("gate/pasted_{name}.ll"))).unwrap();
    let dumped = read("from_print_after");
    let issue = format!(
        "It fails, see `@g`:\n\n```sh\n$ opt -O2 x.ll\n```\n\n~~~llvm\n{dumped}~~~\nThanks!"
    );
    let partial = dumped.replace("; ***", "***")
        + "!30 = distinct !DISubprogram(name: \"g\", unit: !0)\n!llvm.dbg.cu = !{!0}\n";
    for text in [
        read("with_fence"),
        read("without_metadata"),
        read("without_metadata") + "```",
        issue,
        partial,
        dumped,
    ] {
        desk.write("pasted.ll", text);
        for compiler in ["", "-- opt-22 -O2", "-- llc-22 -O2"] {
            desk.run(0, &format!("check pasted.ll {compiler}"));
        }
        desk.write("fault.sed", "s/llvm.fshl/llvm.fshr/");
        desk.install("wrong-opt", "#!/bin/sh\nsed -f fault.sed | opt-22 \"$@\"");
        desk.run(1, "check pasted.ll --no-reduce -- ./wrong-opt -O2");
    }
}

#[test]
fn a_whole_dump_is_named_as_such() {
    let desk = Desk::new();
    for comment in ["", "; "] {
        let part = |pass: &str| format!("{comment}*** IR Dump After {pass} on wrong ***\n{WRONG}");
        desk.write("dump.ll", part("SROAPass") + &part("InstCombinePass"));
        desk.run(2, "check dump.ll").says("dump.ll:8: this is a dump of several passes");
    }
}
