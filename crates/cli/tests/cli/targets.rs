//! Every target's code is run, at each of its vector lengths.

mod systems;

use std::process::Command;

use laneproof_exec::{Executor, Runner, Target};

use crate::support::{Desk, Said, corpus, on_path};

const SUBTRACT: &str = "\
define <8 x i16> @subtract(<8 x i16> %a, <8 x i16> %b) {
  %difference = sub <8 x i16> %a, %b
  ret <8 x i16> %difference
}
";

const RISCV: &str = "-mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v";

fn flags(target: &Target) -> String {
    [&["-mtriple", target.triple], target.vector_flags].concat().join(" ")
}

/// The fenced blocks of a report that are in this language.
fn blocks<'a>(report: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = report.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn generated_cases_run_on_every_target() {
    let desk = Desk::new();
    desk.link_all_but_compilers("bin");
    for target in Target::ALL {
        let options = "--cases 100 --seed 1 --json --no-reduce --timeout 1s";
        let words = format!("fuzz {options} -- {} {}", on_path("llc-22"), flags(target));
        let output = desk.command(&words).env("PATH", desk.path("bin")).output().unwrap();
        let status = i32::from(output.status.code() == Some(1));
        let summary = Said::of(output, status).summary();
        assert!(summary["tested"].as_u64() >= Some(93), "{target}: {summary}");
        assert_eq!(summary["not_executed"], serde_json::json!({}), "{target}");
    }
}

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn a_wrong_operation_is_caught_and_shown_without_laneproof_on_every_target() {
    let desk = Desk::new();
    desk.write("case.ll", SUBTRACT);
    desk.write("fault.sed", "s/%difference = sub/%difference = add/");
    desk.install_edited_llc("fault.sed");
    for target in Target::ALL.iter().filter(|&target| Some(target) != Target::host()) {
        let words =
            format!("check case.ll --no-reduce --out {target} -- ./edited-llc {}", flags(target));
        Said::by(desk.command(&words).env("PATH", desk.path("bin")), 1).says("wrong-value");
        let report = desk.read(format!("{}/report.md", desk.findings(target.name)[0]));
        let is_native = *Executor::new(target).unwrap().runner() == Runner::NATIVE;
        assert_eq!(report.contains("- Run under: "), !is_native, "{report}");
        desk.write("repro.ll", blocks(&report, "llvm")[0]);
        desk.write("main.ll", blocks(&report, "llvm")[1]);
        let steps = blocks(&report, "sh")[0];
        for (compiler, status) in [("./edited-llc", 1), ("llc-22", 0)] {
            let (build, run) = steps.trim_end().rsplit_once('\n').unwrap();
            desk.shell(&format!("set -e\n{}", build.replace("./edited-llc", compiler)));
            let ran = Command::new("sh").args(["-c", run]).current_dir(desk.path("")).status();
            assert_eq!(ran.unwrap().code(), Some(status), "{report}");
        }
    }
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn code_runs_at_the_lengths_that_it_allows() {
    let desk = Desk::new();
    let sve = "-mtriple=aarch64-linux-gnu -mattr=+sve";
    let runner = "--runner 'qemu-riscv64 -cpu max,vlen=256'";
    let wide = SUBTRACT.replace("<8 x", "<32 x");
    for (options, flags, attribute, lengths) in [
        ("", RISCV.into(), "", &[128, 256, 512][..]),
        ("--vector-bits 1024,128", RISCV.into(), "", &[128, 1024]),
        ("", format!("{RISCV},+zvl512b"), "", &[512, 1024]),
        ("", format!("{RISCV} -riscv-v-vector-bits-max=256"), "", &[128, 256]),
        ("", RISCV.into(), "\"target-features\"=\"+v,+zvl1024b\"", &[1024]),
        ("--vector-bits 128,256", RISCV.into(), "vscale_range(4,4)", &[256]),
        (runner, RISCV.into(), "", &[]),
        ("", sve.into(), "", &[]),
        ("", sve.into(), "vscale_range(4)", &[512]),
        ("", format!("{sve} -aarch64-sve-vector-bits-min=512"), "", &[512, 1024, 2048]),
    ] {
        desk.write("case.ll", wide.replace(") {", &format!(") {attribute} {{")));
        let summary =
            desk.run(0, &format!("check case.ll --json {options} -- llc-22 {flags}")).summary();
        let length =
            |runner: &String| runner.strip_suffix(" bits")?.rsplit(' ').next()?.parse().ok();
        let mut found: Vec<u32> =
            summary["executed"].as_object().unwrap().keys().filter_map(length).collect();
        found.sort_unstable();
        assert_eq!((&summary["tested"], &found[..]), (&1.into(), lengths), "{flags} {attribute}");
    }

    desk.write("case.ll", SUBTRACT);
    for (options, reason) in [
        ("--vector-bits 128", "allow none of the vector lengths"),
        ("--vector-bits 2048", "cannot have vectors of 2048 bits"),
        (runner, "cannot have vectors of 512 bits"),
        ("--vector-bits 384", "a length is 128, 256"),
    ] {
        let words =
            format!("check case.ll --require-execution {options} -- llc-22 {RISCV},+zvl512b");
        desk.run(2, &words).says(reason);
    }
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_fault_at_one_length_is_found_and_replayed_there() {
    let desk = Desk::new();
    desk.write("case.ll", SUBTRACT);
    let fault = "s/%difference = sub.*/%scale = call i16 @llvm.vscale.i16()\\n\
                 %is_long = icmp eq i16 %scale, 16\\n%right = sub <8 x i16> %a, %b\\n\
                 %difference = select i1 %is_long, <8 x i16> %a, <8 x i16> %right/";
    desk.write("fault.sed", fault);
    desk.install_edited_llc("fault.sed");
    let run =
        |status, words: &str| Said::by(desk.command(words).env("PATH", desk.path("bin")), status);
    run(0, &format!("check case.ll -- ./edited-llc {RISCV}"));
    run(1, &format!("check case.ll --no-reduce --vector-bits 256,1024 -- ./edited-llc {RISCV}"))
        .says("with scalable vectors of 1024 bits");
    let folder = &desk.findings("findings")[0];
    let report = desk.read(format!("{folder}/report.md"));
    assert!(report.contains("`qemu-riscv64 -cpu max,vlen=1024,rvv_ta_all_1s=true"), "{report}");
    assert!(report.contains("(`qemu-riscv64 1"), "{report}");
    run(1, &format!("replay {folder}"));
    desk.write("fault.sed", "");
    run(0, &format!("replay {folder}"));
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn lanes_past_the_end_are_filled_with_ones() {
    let desk = Desk::new();
    desk.write("case.ll", "define <4 x i32> @same(<4 x i32> %a) {\n  ret <4 x i32> %a\n}\n");
    let short = "vsetivli zero, 3, e32, m1, ta, ma; vor.vv v8, v8, v8";
    desk.write("fault.sed", format!("/@same/a call void asm sideeffect \"{short}\", \"\"()"));
    desk.install_edited_llc("fault.sed");
    let mut command = desk.command(&format!("check case.ll --no-reduce -- ./edited-llc {RISCV}"));
    Said::by(command.env("PATH", desk.path("bin")), 1).says("lane 3");
}

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn a_missing_or_old_tool_is_named_and_gives_no_finding() {
    let (desk, llc) = (Desk::new(), on_path("llc-22"));
    desk.write("case.ll", SUBTRACT);
    let check = |status, options: &str, flags: &str| {
        let mut command = desk.command(&format!("check case.ll {options} -- {llc} {flags}"));
        Said::by(command.env("PATH", desk.path("bin")), status)
    };
    let is_missing = |flags: &str, message: &str| {
        check(2, "", flags).says("NOT EXECUTED").says(message);
        check(2, "--min-judged 0 --require-execution", flags).says(message);
    };
    desk.shell(&format!("mkdir bin && ln -s {} bin", on_path("qemu-aarch64")));
    for triple in ["x86_64-linux-gnu", "aarch64-linux-gnu"] {
        check(0, "--min-judged 100%", &format!("-mtriple={triple}"));
    }
    check(0, "--min-judged 0", RISCV).says("apt-get install lld-22");
    desk.shell(&format!("ln -s {} {} bin", on_path("ld.lld-22"), on_path("wasm-ld-22")));
    is_missing(RISCV, "apt-get install qemu-user");
    is_missing("-mtriple=wasm32", "apt-get install nodejs");
    desk.install("bin/qemu-riscv64", "#!/bin/sh\necho 'qemu-riscv64 version 7.2.22 (Debian)'");
    is_missing(RISCV, "qemu-riscv64 7.2.22 is too old for riscv64 code");

    let old_cpu = "--runner 'qemu-ppc64le -cpu power8' -- llc-22 -mtriple=powerpc64le -mcpu=pwr10";
    desk.run(2, &format!("check case.ll {old_cpu}")).says("too old for these flags");
    assert_eq!(desk.findings("findings"), [""; 0]);
}

#[test]
#[ignore = "needs llc-22, qemu-user and AVX2"]
fn a_load_that_only_qemu_widens_is_no_finding() {
    let desk = Desk::new();
    let function = "define <3 x i64> @f(ptr %p) {\n  %v = load <2 x i64>, ptr %p\n  %r = shufflevector \
                    <2 x i64> %v, <2 x i64> poison, <3 x i32> <i32 poison, i32 poison, i32 0>\n  \
                    ret <3 x i64> %r\n}\n";
    desk.write("case.ll", function);
    let llc = "llc-22 -mtriple=x86_64-linux-gnu -mcpu=haswell";
    desk.run(0, &format!("check case.ll --min-judged 100% -- {llc}"));
    let output =
        desk.command(&format!("check case.ll --runner 'qemu-x86_64 -cpu max' -- {llc}")).output();
    // A later qemu may get it right.
    let output = output.unwrap();
    if !output.status.success() {
        Said::of(output, 2).says("vinsertf128 faults, but qemu may read too much");
    }
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_conversion_that_only_qemu_rounds_twice_is_no_finding() {
    let desk = Desk::new();
    let convert = |op| {
        format!("define float @{op}(i64 %a) {{\n  %r = {op} i64 %a to float\n  ret float %r\n}}\n")
    };
    desk.write("case.ll", convert("sitofp") + &convert("uitofp") + SUBTRACT);
    for triple in ["powerpc64le-linux-gnu", "powerpc64-linux-musl -target-abi=elfv2"] {
        desk.run(
            0,
            &format!("check case.ll --min-judged 33% -- llc-22 -mcpu=pwr8 -mtriple={triple}"),
        );
    }
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_multiply_add_that_only_qemu_negates_before_rounding_is_no_finding() {
    let desk = Desk::new();
    let negated = |(ty, suffix)| {
        format!(
            "define {ty} @{suffix}({ty} %a, {ty} %b, {ty} %c) strictfp {{
  %s = call {ty} @llvm.experimental.constrained.fma.{suffix}({ty} %a, {ty} %b, {ty} %c, \
             metadata !\"round.downward\", metadata !\"fpexcept.ignore\") strictfp
  %r = fneg {ty} %s
  ret {ty} %r
}}\n"
        )
    };
    let types = [("<2 x double>", "v2f64"), ("float", "f32")];
    desk.write("case.ll", types.map(negated).concat() + SUBTRACT);
    let power = "powerpc64le-linux-gnu -mcpu=pwr8";
    for target in ["s390x-linux-gnu -mcpu=z15", power, &format!("{power} -mattr=-vsx")] {
        desk.run(0, &format!("check case.ll --min-judged 33% -- llc-22 -mtriple={target}"));
    }
}

#[test]
#[ignore = "needs llc-22"]
fn a_path_that_depends_on_the_bytes_of_a_stored_pointer_is_that_of_its_real_address() {
    let desk = Desk::new();
    desk.write(
        "case.ll",
        "define i8 @f(ptr %a, ptr %b, ptr %c, i8 %d, i8 %e, ptr %f, ptr %g) {
bb0:
  br label %bb1
bb1:
  %v0 = phi i8 [ 0, %bb0 ], [ %v1, %bb1 ]
  %v1 = add i8 %v0, 1
  %v2 = load i16, ptr %a, align 2
  %v3 = icmp sgt i16 %v2, 0
  %v4 = select i1 %v3, ptr %b, ptr %c
  %v5 = getelementptr i8, ptr %v4, i8 %d
  %v6 = load i8, ptr %v5, align 1
  %v7 = add i8 %e, %v6
  store ptr %f, ptr %g, align 1
  %v8 = icmp eq i8 %v1, 2
  br i1 %v8, label %bb2, label %bb1
bb2:
  ret i8 %v7
}
",
    );
    desk.run(0, "check case.ll -- llc-22 -O0");
}

#[test]
#[ignore = "needs llc-22, lld and Node.js"]
fn another_engine_gives_a_second_opinion() {
    let (desk, file) = (Desk::new(), corpus("targets/la_xvshuf_cross_half.ll"));
    let llc = "llc-22 -mtriple=wasm32 -mattr=+simd128";
    desk.run(0, &format!("check '{file}' --min-judged 100% --runner 'node --no-liftoff' -- {llc}"))
        .says("ran llc under node --no-liftoff");
}

#[test]
#[ignore = "needs lld, qemu-user and Node.js"]
fn doctor_lists_every_target() {
    let desk = Desk::new();
    let (here, bare) = (desk.run(0, "doctor"), Said::by(desk.command("doctor").env("PATH", ""), 0));
    for target in Target::ALL {
        here.says(&format!("ok      {target} code"));
        if *Executor::new(target).unwrap().runner() != Runner::NATIVE {
            bare.says(&format!("missing {target} code"));
        }
    }
    bare.says("apt-get install nodejs");
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_callee_that_assumes_shorter_registers_than_its_caller_is_no_finding() {
    let (desk, ty) = (Desk::new(), "<8 x double>");
    let text = format!(
        "define {ty} @f({ty} %a, {ty} %b) vscale_range(4,4) {{\n\
         %r = call {ty} @sum({ty} %a, {ty} %b)\nret {ty} %r\n}}\n\
         define internal {ty} @sum({ty} %a, {ty} %b) {{\n%r = fadd {ty} %a, %b\nret {ty} %r\n}}\n"
    );
    desk.write("case.ll", text);
    let llc = "llc-22 -O2 -mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v";
    desk.run(2, &format!("check case.ll --no-reduce -- {llc}")).says("another `vscale_range`");
}
