//! Real releases of opt, llc and GCC.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Desk, Said, WRONG, corpus, on_path};

/// The rest of the line of a test's header that starts with this key.
fn header<'a>(text: &'a str, key: &str) -> &'a str {
    let mut comments = text.lines().map(|line| line.trim_start_matches([';', '/']));
    comments.find_map(|line| line.strip_prefix(&format!(" {key}:"))).unwrap().trim()
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(corpus(folder)).unwrap().map(|entry| entry.unwrap().path())
}

/// Of these releases, each file fails on those that its header calls bad and passes on the good ones.
fn check_releases(folder: &str, releases: &[&str]) -> usize {
    let desk = Desk::new();
    let check = |file: PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let (tool, flags) = header(&text, "run").split_once(' ').unwrap();
        // An earlier finding spares the report its tour of the other releases.
        for (key, status) in [("bad", 1), ("good", 0)] {
            for release in header(&text, key).split_whitespace().filter(|it| releases.contains(it))
            {
                let options = "--no-reduce --timeout 1s";
                desk.run(
                    status,
                    &format!("check '{}' {options} -- {tool}-{release} {flags}", file.display()),
                );
            }
        }
    };
    files(folder).map(check).count()
}

#[test]
#[ignore = "needs opt and llc 13 to 22, qemu-user and AVX2"]
fn known_bugs_fail_on_their_bad_releases_alone() {
    assert_eq!(check_releases("known-bugs", &["13", "14", "15", "16", "19", "22"]), 20);
}

#[test]
#[ignore = "needs gcc-11, gcc-12, gcc-16, clang-22, llc-22 and AVX2"]
fn known_bugs_of_gcc_fail_on_their_bad_releases_alone() {
    assert_eq!(check_releases("c", &["11", "12", "16"]), 3);
}

#[test]
#[ignore = "needs llc 13 to 22, lld and qemu-user"]
fn known_bugs_of_other_targets_fail_on_their_bad_releases_alone() {
    let checked = check_releases("targets", &["13", "14", "15", "16", "19", "22"]);
    assert_eq!(checked, 10);
}

#[test]
#[ignore = "needs opt and llc 13 to 22, lld and qemu-user"]
fn known_bugs_of_floats_and_vectorizers_fail_on_their_bad_releases_alone() {
    let releases = ["13", "14", "15", "16", "19", "22"];
    assert_eq!(["floats", "vectorizers"].map(|it| check_releases(it, &releases)), [3, 6]);
}

#[test]
#[ignore = "needs opt 15 to 22"]
fn known_bugs_of_far_and_atomic_accesses_fail_on_their_bad_releases() {
    assert_eq!(check_releases("accesses", &["15", "16", "19", "22"]), 3);
}

#[test]
#[ignore = "needs opt-22"]
fn known_bugs_that_are_not_modelled_carry_a_note() {
    let desk = Desk::new();
    for (file, pass, note) in [
        ("always_inline_changes_vector_abi", "always-inline", "may change its ABI"),
        ("vc_lane_store_keeps_invariant_group", "vector-combine", "`!invariant.group`"),
    ] {
        let file = corpus(&format!("noted/{file}.ll"));
        let flags = format!("-passes={pass} -mtriple=x86_64-linux-gnu");
        let said = desk.run(0, &format!("check '{file}' --json -- opt-22 {flags}"));
        assert!(said.out.contains(note), "{}", said.out);
    }
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_breach_of_ieee_is_one_finding_and_hides_no_other() {
    let desk = Desk::new();
    let function = |name: &str, op: &str| {
        format!(
            "define <4 x float> @{name}(<4 x float> %a, <4 x float> %b) {{\n  %r = {op} <4 x float> %a, %b\n  ret <4 x float> %r\n}}\n"
        )
    };
    desk.write(
        "f.ll",
        function("sum", "fadd") + &function("product", "fmul") + &function("difference", "fsub"),
    );
    let (sed, llc) = (on_path("sed"), on_path("llc-22"));
    desk.install("faulty", &format!("#!/bin/sh\n{sed} s/fsub/fadd/ | {llc} \"$@\""));
    let flags = "--json --no-reduce -- ./faulty -mtriple=armv7a-linux-gnueabihf -mattr=+neon";
    let rows = desk.run(1, &format!("check f.ll {flags}")).rows();
    let is_flush = |row: usize| rows[row]["evidence"].as_str().unwrap().contains("flushed to zero");
    assert_eq!([0, 1, 2].map(is_flush), [true, true, false]);
    assert_eq!(rows[3]["summary"]["findings"], 2);
}

#[test]
#[ignore = "needs llc-22 and AVX2"]
fn loops_globals_and_sret_run_through_llc() {
    let desk = Desk::new();
    desk.write(
        "f.ll",
        "@sum = global i32 0
         @table = private constant [2 x i32] [i32 5, i32 7]
         define void @f(ptr sret([2 x i32]) %out, i1 %c) {
           %at = getelementptr i32, ptr @table, i1 %c
           %first = getelementptr i32, ptr %at, i64 1
           %entry = load i32, ptr %first
           %old = load i32, ptr @sum
           %new = add i32 %old, %entry
           store i32 %new, ptr @sum
           store i32 %old, ptr %out
           ret void
         }",
    );
    let loops = corpus("loops/before.ll");
    let rows =
        desk.run(0, &format!("check --json f.ll '{loops}' -- llc-22 -O2 -mcpu=haswell")).rows();
    assert_eq!(rows[11]["summary"]["tested"], 11);
    let (sed, llc) = (on_path("sed"), on_path("llc-22"));
    desk.install(
        "faulty",
        &format!("#!/bin/sh\n{sed} 's/%new, ptr @sum/%old, ptr @sum/' | {llc} \"$@\""),
    );
    let rows = desk.run(1, "check --json --no-reduce f.ll -- ./faulty -O2").rows();
    assert!(
        rows[0]["evidence"].as_str().unwrap().contains("lane 0 of @sum has the wrong value"),
        "{}",
        rows[0]
    );
}

#[test]
#[ignore = "needs opt-22, llc-22, lld, qemu-user, Node.js and AVX2"]
fn the_faults_found_in_llvm_22_reproduce() {
    let desk = Desk::new();
    // A report would try each of the other releases.
    desk.link_all_but_compilers("bin");
    assert!(files("found").count() >= 80);
    let cpu = fs::read_to_string("/proc/cpuinfo").unwrap().replace('\n', " ");
    for file in files("found") {
        let text = fs::read_to_string(&file).unwrap();
        // No run is sure to show such a fault. `ci/confirm-faults` tries it many times.
        if text.contains("; erratic:") {
            continue;
        }
        let (tool, flags) = header(&text, "run").split_once(' ').unwrap();
        let tool = on_path(&format!("{tool}-22"));
        let options = "--json --no-reduce --timeout 1s";
        let words = format!("check '{}' {options} -- {tool} {flags}", file.display());
        let features = if text.contains("; cpu:") { header(&text, "cpu") } else { "" };
        let runs_here = features.split_whitespace().all(|it| cpu.contains(&format!(" {it} ")));
        let (status, verdict) =
            if runs_here { (1, header(&text, "kind")) } else { (2, "unsupported") };
        let said = Said::by(desk.command(&words).env("PATH", desk.path("bin")), status);
        assert_eq!(said.rows()[0]["verdict"], verdict, "{}", file.display());
    }
}

#[test]
#[ignore = "needs opt-19 and opt-22"]
fn a_regression_is_new_one_way_and_fixed_the_other() {
    let (desk, file) = (Desk::new(), corpus("known-bugs/vc_reduce_chain_duplicate_lane.ll"));
    let flags = "-passes=vector-combine -mtriple=x86_64-linux-gnu -mattr=+avx2";
    desk.run(1, &format!("check '{file}' --baseline opt-19 -- opt-22 {flags}")).says("(new)");
    let report = desk.read(format!("{}/report.md", desk.findings("findings")[0]));
    assert!(report.contains("First pass at fault: `vector-combine`"), "{report}");
    assert!(report.contains("`opt-19`: `passes`"), "{report}");
    desk.run(0, &format!("check '{file}' --baseline opt-22 -- opt-19 {flags}")).says("(fixed)");
}

#[test]
#[ignore = "needs llc-22"]
fn a_compiler_that_refuses_its_flags_speaks_for_itself() {
    let desk = Desk::new();
    desk.run(2, "fuzz -- llc-22 -bogus").says("Unknown command line argument");
    desk.run(2, "fuzz -- llc-22 -mcpu=bogus").says("not a recognized processor");
    desk.run(2, "fuzz -- llc-22 -mtriple=bogus").says("bogus");
    desk.run(2, "fuzz -- llc-99").says("llc-99");
}

#[test]
#[ignore = "needs opt-22 on x86-64"]
fn opt_takes_a_cpu_to_be_the_hosts() {
    let (desk, file) = (Desk::new(), corpus("found/vc_reduction_duplicate_lane.ll"));
    desk.run(1, &format!("check '{file}' -- opt-22 -passes=vector-combine -mcpu=haswell"));
    let repro = desk.read(format!("{}/repro.ll", desk.findings("findings")[0]));
    assert!(header(&repro, "RUN").contains(" -mtriple=x86_64-"), "{repro}");
    for flag in ["-mcpu=bogus", "-mcpu bogus", "-mattr=+bogus"] {
        desk.run(2, &format!("fuzz --cases 9 -- opt-22 -O2 {flag}")).says("is not a recognized");
    }

    desk.write("arm.ll", format!("target triple = \"aarch64-linux-gnu\"\n{WRONG}"));
    desk.run(0, "check arm.ll -- opt-22 -O2 -mcpu=neoverse-n1");
    desk.run(2, "check arm.ll -- opt-22 -O2 -mcpu=haswell").says("is not a recognized");
}

#[test]
#[ignore = "needs llc-22"]
fn a_flag_in_two_words_is_the_flag_in_one() {
    Desk::new().run(0, "sweep '<2 x i32>' --min-judged 100% -- llc-22 -regalloc basic");
}

#[test]
#[ignore = "needs llc-22"]
fn an_intrinsic_that_the_cpu_lacks_is_unsupported_however_it_is_spelled() {
    let desk = Desk::new();
    let calls = |name: &str, arguments: &str| {
        format!(
            "define <2 x i64> @\"{name}\"(<2 x i64> %a) {{\n  %r = tail call noundef <2 x i64> \
             @llvm.x86.{name}(<2 x i64> noundef %a, <2 x i64> %a{arguments})\n  ret <2 x i64> %r\n}}\n"
        )
    };
    let declared = "declare noundef <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64>, <2 x i64>)\n";
    desk.write("lacks.ll", calls("aesni.aesenc", "") + declared + &calls("pclmulqdq", ", i8 17"));
    desk.run(2, "check lacks.ll -- llc-22 -mtriple=x86_64-linux-gnu -mcpu=x86-64")
        .says("the target lacks llvm.x86.aesni.aesenc")
        .says("the target lacks llvm.x86.pclmulqdq");
}

#[test]
#[ignore = "needs llc-22"]
fn code_that_cannot_be_run_is_said_to_be_so() {
    let (desk, llc) = (Desk::new(), "llc-22 -mtriple=mips64 -mattr=+msa");
    desk.run(2, &format!("sweep '<2 x i32>' -- {llc}")).says("--min-judged 0 asks for crashes");
    desk.run(0, &format!("sweep '<2 x i32>' --min-judged 0 -- {llc}"))
        .says("NOT EXECUTED: 25 cases");
    desk.run(2, &format!("sweep '<2 x i32>' --min-judged 0 --require-execution -- {llc}"));
}

#[test]
#[ignore = "needs llc-22 and cc on x86-64"]
fn a_reduced_miscompile_reproduces_without_laneproof() {
    let (desk, file) = (Desk::new(), corpus("unreduced/funnel_of_constants.ll"));
    desk.run(1, &format!("check '{file}' -- llc-22 -O2 -mattr=+sse2"));
    let report = desk.read(format!("{}/report.md", desk.findings("findings")[0]));
    let blocks =
        Vec::from_iter(report.split("```llvm\n").skip(1).flat_map(|it| it.split("```").next()));
    assert!(blocks[0].matches(" = ").count() <= 2, "{report}");
    desk.write("both.ll", blocks[..2].concat());
    let steps =
        format!("{} > both.s && cc -no-pie both.s || exit 9; ./a.out", header(blocks[0], "RUN"));
    let mut shell = Command::new("sh");
    shell.args(["-c", &steps.replace("%s", "both.ll")]).current_dir(desk.path(""));
    assert_eq!(shell.status().unwrap().code(), Some(1));
}

#[test]
#[ignore = "needs llc-22"]
fn a_hang_is_reduced() {
    let (desk, file) = (Desk::new(), corpus("unreduced/widening_interleave.ll"));
    desk.run(1, &format!("check '{file}' --timeout 1s -- llc-22 -O2 -mcpu=skylake-avx512"));
    let repro = desk.read(format!("{}/repro.ll", desk.findings("findings")[0]));
    assert!(repro.matches(" = ").count() <= 5 && !repro.contains("load"), "{repro}");
}

#[test]
#[ignore = "needs llc-22 and llvm-mca-22"]
fn compare_puts_the_worst_first() {
    let said =
        Desk::new().run(0, "compare '<2 x i128>' '<2 x i64>' --json -- llc-22 -O2 -mcpu=haswell");
    let (rows, summary) = (said.rows(), said.summary());
    let waste = |row: &serde_json::Value| {
        Some(row["compiler"]["cost"].as_i64()? - row["laneproof"]["cost"].as_i64()?)
    };
    assert!(rows.iter().filter_map(waste).is_sorted_by(|a, b| a >= b));
    assert_eq!([&summary["functions"], &summary["dearer"]], [16, 0]);
    assert!(summary["laneproof"]["throughput"].as_f64() > Some(0.0));
    said.says("unsupported");
}
