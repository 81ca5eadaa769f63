//! An emulator's fault is no finding.

use crate::support::{Desk, Said, corpus, on_path};

/// Runs a command with a `qemu-aarch64` on `PATH` that gets `bsl` wrong.
fn under_wrong_qemu(desk: &Desk, words: &str, is_always_wrong: bool, status: i32) -> Said {
    desk.shell(&format!(
        "mkdir -p bin && ln -sf '{}' bin/qemu-aarch64",
        corpus("gate/qemu-wrong-bsl")
    ));
    let mut command = desk.command(words);
    let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
    command.env("REAL_QEMU", on_path("qemu-aarch64")).env("PATH", path);
    Said::by(command.envs(is_always_wrong.then_some(("ALWAYS_WRONG", "1"))), status)
}

#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "needs qemu-user, python3 and llc-22"]
fn a_fault_that_goes_with_the_optimiser_is_the_emulators() {
    let case = corpus("gate/emulator_bsl.ll");
    let choice = "define <2 x i64> @f(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c) {
      %m = icmp sgt <2 x i64> %a, %b
      %r = select <2 x i1> %m, <2 x i64> %b, <2 x i64> %c
      ret <2 x i64> %r
    }";
    for words in [
        format!("check '{case}' --subject lower-neon"),
        "check choice.ll -- llc-22 -O2 -mtriple=aarch64-linux-gnu".into(),
        "check choice.ll --runner 'env qemu-aarch64' -- llc-22 -O2 -mtriple=aarch64-linux-gnu"
            .into(),
    ] {
        let desk = Desk::new();
        desk.write("choice.ll", choice);
        under_wrong_qemu(&desk, &words, false, 0).says("the emulator is at fault").says("1 tested");
        assert!(desk.findings("findings").is_empty());
        let [kept] = desk.findings("findings/.emulator").try_into().unwrap();
        assert!(
            desk.read(&kept).contains("has the wrong value") && desk.read(&kept).contains("define")
        );

        // Nothing tells such a runner from wrong code.
        under_wrong_qemu(&desk, &words.replacen(' ', " --no-reduce ", 1), true, 1)
            .says("wrong-value");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "needs qemu-user and python3"]
fn the_default_campaign_passes_under_a_faulty_emulator() {
    let words = "fuzz --cases 6000 --seed 1 --json";
    let summary = under_wrong_qemu(&Desk::new(), words, false, 0).summary();
    let (_, cases) = summary["emulator_faults"].as_object().unwrap().iter().next().unwrap();
    assert!(cases.as_u64() > Some(0) && summary["findings"] == 0, "{summary}");
}

#[test]
#[ignore = "needs qemu-user and llc-22"]
fn xop_is_refused_under_an_emulator_that_misreads_it() {
    let desk = Desk::new();
    let rotate = "define <4 x i32> @f(<4 x i32> %a) {
      %r = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %a, <4 x i32> %a, <4 x i32> splat (i32 3))
      ret <4 x i32> %r
    }
    define i32 @plain(i32 %a) { ret i32 %a }";
    desk.write("case.ll", rotate);
    let script = "#!/bin/sh\n[ \"$1\" != --version ] || exec echo 'qemu-x86_64 version 7.2.19'\nexec qemu-x86_64 \"$@\"";
    desk.install("qemu-x86_64", script);
    let llc = "llc-22 -mtriple=x86_64-linux-gnu -mattr=+xop";
    desk.run(2, &format!("check case.ll --runner ./qemu-x86_64 --require-execution -- {llc}"))
        .says("qemu-x86_64 7.2.19 lacks vprotd");
    desk.run(2, &format!("check case.ll --runner ./qemu-x86_64 -- {llc}")).says("judged 1 of 2");
}
