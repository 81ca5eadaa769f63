//! No verdict or exit status claims more than was checked.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{CRASHES, Desk, Said, WRONG};

const OUTSIDE: &str = "define fp128 @outside(fp128 %a) {\n  ret fp128 %a\n}\n";

fn verdict(desk: &Desk, status: i32, text: &str, subject: &str) -> serde_json::Value {
    desk.write("case.ll", text);
    desk.run(status, &format!("check case.ll --json --subject {subject}")).rows().remove(0)
}

#[test]
fn a_chain_whose_lowering_declines_is_unsupported() {
    let desk = Desk::new();
    let divides = CRASHES.replace("mul i8 %x, %x", "udiv i8 7, %x");
    assert_eq!(verdict(&desk, 0, &divides, "fold")["verdict"], "proved");
    let declined = verdict(&desk, 2, &divides, "lower-avx2");
    assert_eq!(verdict(&desk, 2, &divides, "chain")["reason"], declined["reason"]);
}

#[test]
fn a_source_without_a_defined_input_is_unsupported() {
    let desk = Desk::new();
    desk.write("case.ll", CRASHES.replace("mul i8 %x, %x", "udiv i8 %x, 0"));
    for words in ["check case.ll", "check case.ll -- ./sound-opt", "verify case.ll case.ll"] {
        desk.run(2, words).says("undefined on every input");
    }
}

#[test]
fn a_kernel_that_is_undefined_on_every_input_is_unsupported() {
    let desk = Desk::new();
    desk.write("case.ll", CRASHES.replace("mul i8 %x, %x", "udiv i8 %x, 0"));
    desk.run(2, "check case.ll --subject warp -- ./sound-opt").says("undefined on every input");
}

#[test]
fn both_widths_of_warp_are_judged() {
    let summary = Desk::new().run(0, "fuzz --subject warp --cases 50 --seed 1 --json").summary();
    assert_eq!(summary["tested"], 50);
}

#[test]
fn min_judged_asks_for_a_share_and_names_the_reasons() {
    let desk = Desk::new();
    desk.write("half.ll", [WRONG, OUTSIDE].concat());
    desk.run(0, "check half.ll --subject fold --min-judged 50%");
    desk.run(2, "check half.ll --subject fold --min-judged 50.1%")
        .says("judged 1 of 2 functions (50%)")
        .says("  1 function: ")
        .says("fp128");
    desk.run(1, "check half.ll --min-judged 100% -- ./faulty-opt");
    desk.run(2, "check half.ll --min-judged 0.95").says("such as 95%");
    desk.run(0, "sweep '<2 x i8>' --subject fold --min-judged 100%");
    desk.run(2, "sweep '<2 x i8>' --subject fold,warp --min-judged 95%").says("25 cases: not a");
    desk.run(0, "fuzz --cases 20 --subject warp --min-judged 100%");
}

#[test]
fn functions_that_are_missing_from_after_are_not_judged() {
    let desk = Desk::new();
    desk.write("before.ll", [WRONG, CRASHES, &CRASHES.replace("@crashes", "@too")].concat());
    desk.write("after.ll", WRONG);
    desk.run(0, "verify before.ll after.ll --min-judged 33%");
    desk.run(2, "verify before.ll after.ll --min-judged 95%")
        .says("2 functions: it has no counterpart");
}

#[test]
#[ignore = "needs qemu-user"]
fn an_emulator_without_avx2_is_no_fault_of_the_lowering() {
    let desk = Desk::new();
    let fuzz = "fuzz --cases 20 --subject lower-avx2 --runner 'qemu-x86_64 -cpu qemu64'";
    desk.run(0, fuzz).says("in the model only");
    desk.run(2, &format!("{fuzz} --require-execution")).says("no AVX2");
}

/// Runs the command, and sends the signal once `./stuck-opt` has a case that it will not finish.
fn interrupted(words: &str, signal: &str, status: i32) -> Said {
    let desk = Desk::new();
    desk.write("case.ll", WRONG);
    let wait =
        "case \"$module\" in *@probe*) ;; *) touch stuck; sleep 60 ;; esac\necho \"$module\"";
    let script = desk.read("sound-opt").replace("\ncat\n", &format!("\nmodule=$(cat)\n{wait}\n"));
    desk.install("stuck-opt", &script);
    let mut command = desk.command(&format!("{words} --timeout 50s -- ./stuck-opt"));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !desk.path("stuck").exists() {
        std::thread::sleep(Duration::from_millis(5));
    }
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    Said::of(child.wait_with_output().unwrap(), status)
}

#[test]
fn a_signal_that_leaves_given_cases_undone_is_the_status() {
    interrupted("check case.ll", "INT", 130).says("stopped before the last case");
    interrupted("sweep '<2 x i8>'", "HUP", 129);
    interrupted("fuzz --cases 100", "TERM", 143);
    interrupted("fuzz --time 1m", "INT", 2).says("nothing could be judged");
}

#[test]
fn the_time_ends_a_round_of_wide_cases() {
    let words = "fuzz --time 1ms --jobs 1 --seed 1 --types '<4096 x i8>' --json";
    let cases = Desk::new().run(0, words).summary()["cases"].as_u64().unwrap();
    assert!((1..10).contains(&cases), "{cases}");
}

#[test]
fn the_time_stops_a_compiler_that_is_at_work() {
    let desk = Desk::new();
    let wait =
        "case \"$module\" in *@probe*) ;; *) mkdir first || sleep 60 ;; esac\necho \"$module\"";
    let script = desk.read("sound-opt").replace("\ncat\n", &format!("\nmodule=$(cat)\n{wait}\n"));
    desk.install("slow-opt", &script);
    desk.run(0, "fuzz --time 1s --timeout 20s --jobs 1 -- ./slow-opt").says("0 findings");
}

#[test]
fn bisect_skips_a_commit_if_it_skipped_a_finding() {
    let desk = Desk::new();
    desk.find(WRONG, "out");
    desk.run(0, "replay out --bisect -- ./sound-opt");
    desk.shell("mkdir out/damaged && echo '{' > out/damaged/finding.json");
    desk.run(125, "replay out --bisect -- ./sound-opt");
    desk.run(1, "replay out --bisect");
    desk.run(125, "replay absent --bisect");
}

#[test]
fn by_default_every_given_function_and_most_generated_cases_must_be_judged() {
    let desk = Desk::new();
    desk.write("half.ll", [WRONG, OUTSIDE].concat());
    for words in ["check half.ll", "check half.ll -- ./sound-opt", "verify half.ll half.ll"] {
        desk.run(2, words)
            .says("judged 1 of 2 functions (50%)")
            .says("fp128")
            .says("--min-judged 50% accepts");
    }
    desk.run(2, "sweep '<2 x i8>' --subject fold,warp").says("80% must be");
    desk.write("none.ll", OUTSIDE);
    desk.run(2, "check none.ll --markdown job.md -- ./sound-opt")
        .says("--min-judged 0 asks for crashes");
    assert!(desk.read("job.md").starts_with("### Laneproof could not tell"));
    desk.run(0, "check none.ll --min-judged 0 -- ./sound-opt");
    desk.run(2, "check none.ll --min-judged 0").says("nothing could be judged");

    desk.find(WRONG, "out");
    desk.shell("mkdir out/damaged && echo '{' > out/damaged/finding.json");
    desk.run(2, "replay out -- ./sound-opt").says("judged 1 of 2 findings");
    desk.run(0, "replay out --min-judged 50% -- ./sound-opt");
}

#[test]
fn helpers_count_for_nothing() {
    let desk = Desk::new();
    let caller = |name: &str| {
        format!("define i8 @{name}(i8 %x) {{\n  %r = call i8 @crashes(i8 %x)\n  ret i8 %r\n}}\n")
    };
    desk.write("plain.ll", caller("plain") + CRASHES);
    desk.write("fast.ll", caller("fast") + CRASHES);
    desk.run(2, "verify plain.ll fast.ll --min-judged 10%").says("nothing could be judged");

    desk.write("static.ll", caller("plain") + &CRASHES.replace("define", "define internal"));
    desk.write("inlined.ll", CRASHES.replace("crashes", "plain"));
    desk.run(0, "verify static.ll inlined.ll").says("judged 1 of 1 function");
    desk.run(0, "check static.ll -- ./sound-opt").says("judged 1 of 1 function");
}

#[test]
fn a_skipped_run_line_is_not_judged() {
    let desk = Desk::new();
    desk.write("test.ll", format!("; RUN: opt < %s\n; RUN: opt -disable-output < %s\n{WRONG}"));
    desk.run(2, "check --run-lines test.ll -- ./sound-opt")
        .says("1 function: its RUN line was skipped");
    desk.run(0, "check --run-lines test.ll --min-judged 50% -- ./sound-opt");
}

#[test]
fn nothing_in_a_folder_is_passed_over_in_silence() {
    let desk = Desk::new();
    desk.shell("mkdir tests elsewhere && ln -s ../elsewhere tests/linked");
    desk.write("tests/a.ll", format!("; RUN: opt < %s\n{}", CRASHES.replace("mul", "and")));
    desk.write("elsewhere/b.ll", format!("; RUN: opt < %s\n{WRONG}"));
    desk.run(1, "check tests --no-reduce -- ./faulty-opt").says("tests/linked/b.ll");
    desk.write("tests/c.c", "int f(int x) { return x; }\n");
    desk.run(2, "check --run-lines tests -- ./sound-opt").says("judged 2 of 3");
}

#[test]
fn a_reason_is_data_beside_its_words() {
    let desk = Desk::new();
    desk.write("before.ll", [OUTSIDE, WRONG].concat());
    desk.write("after.ll", OUTSIDE);
    let rows = desk.run(2, "verify before.ll after.ll --json").rows();
    assert_eq!([&rows[0]["reason_kind"], &rows[1]["reason_kind"]], ["outside", "unpaired"]);
}

#[test]
fn only_what_a_case_calls_and_both_sides_share_is_a_helper() {
    let desk = Desk::new();
    let calls = |name: &str, callee: &str| {
        format!("define i8 @{name}(i8 %x) {{\n%r = call i8 @{callee}(i8 %x)\nret i8 %r\n}}\n")
    };
    let extended =
        |word: &str| CRASHES.replace("define", &format!("define {word}")) + &calls("g", "crashes");
    desk.write("before.ll", extended("signext"));
    desk.write("after.ll", extended("zeroext"));
    desk.run(2, "verify before.ll after.ll").says("judged 1 of 2");

    let named = |name: &str| CRASHES.replace("crashes", name);
    let private = [named("src2"), OUTSIDE.replace("outside(", "tgt2(")]
        .concat()
        .replace("define", "define internal");
    desk.write("one.ll", [named("src"), named("tgt"), private, calls("main", "src2")].concat());
    desk.run(2, "verify one.ll").says("judged 1 of 2");
}

#[test]
#[ignore = "needs clang-22"]
fn a_static_function_is_judged_where_its_counterpart_counts() {
    let desk = Desk::new();
    desk.write("before.c", "static int f(int x) { return x ^ 2; } int g(int x) { return f(x); }");
    desk.write("after.c", "int f(int x) { return x ^ 1; } int g(int x) { return x ^ 2; }");
    desk.run(1, "verify before.c after.c --markdown job.md").says("@f: verify: wrong-value");
    assert!(desk.read("job.md").contains("@f: verify: wrong-value"));
    desk.write(
        "one.c",
        "static int src(int x) { return x; } static int tgt(int x) { return ~x; }
        int src2(int x) { return src(x) * 0; } int tgt2(int x) { return tgt(x) * 0; }",
    );
    desk.run(1, "verify one.c").says("@src: verify: wrong-value");
}
