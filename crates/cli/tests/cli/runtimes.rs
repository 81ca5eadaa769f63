//! .NET, HotSpot, Go and V8. The real ones have faults, more of them with AVX-512, so no test takes a
//! campaign to find nothing.

use std::process::Command;

use crate::support::{Desk, Said, corpus, on_path};

/// Each planted fault makes `or` of this `xor`.
const XOR: &str = "\
define <4 x i32> @wrong(<4 x i32> %x, <4 x i32> %y) {
  %s = add <4 x i32> %x, %y
  %r = xor <4 x i32> %s, %y
  ret <4 x i32> %r
}
";

const ADD: &str = "\
define <4 x i32> @right(<4 x i32> %x, <4 x i32> %y) {
  %r = add <4 x i32> %x, %y
  ret <4 x i32> %r
}
";

/// Installs `bin/NAME`, which edits the sources that it is given and goes on as `program`.
fn install_editor(desk: &Desk, name: &str, program: &str, edit: &str) {
    desk.shell("mkdir -p bin");
    let script = format!(
        "#!/bin/sh\nfor word; do case $word in *unctions.*|*epro.cs|*epro.go|*epro.java) sed -i '{edit}' \"$word\" ;; esac; done\n\
         exec '{program}' \"$@\"\n"
    );
    desk.install(&format!("bin/{name}"), &script);
}

/// Installs a Node.js that does this with the `bytes` of each module that has `v128.xor` at `xor`.
fn install_node(desk: &Desk, name: &str, fault: &str) {
    let hook = format!(
        "const Module = WebAssembly.Module;\nWebAssembly.Module = function (given) {{\n\
         const bytes = Buffer.from(given);\n\
         for (let xor = 0; (xor = bytes.indexOf(Buffer.of(0xfd, 0x51), xor + 1)) > 0; ) {{ {fault} }}\n\
         return new Module(bytes);\n}};\n"
    );
    desk.write(format!("{name}.cjs"), hook);
    let hook = desk.path(format!("{name}.cjs"));
    desk.install(name, &format!("#!/bin/sh\nexec node-26 --require '{}' \"$@\"\n", hook.display()));
}

/// The status of the commands in a finding's report, on the file that it shows.
fn run_report(desk: &Desk, folder: &str, path: &str) -> Option<i32> {
    let report = desk.read(format!("{folder}/report.md"));
    let (_, reproducer) = report.split_once("Save this as `").unwrap();
    let blocks = Vec::from_iter(
        reproducer.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap().1),
    );
    desk.write(reproducer.split('`').next().unwrap(), blocks[0]);
    let path = format!("{}:{}", desk.path(path).display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-ec", blocks[1]]).current_dir(desk.path("")).env("PATH", path);
    shell.envs([
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ("GOTOOLCHAIN", "local"),
        ("CGO_ENABLED", "0"),
    ]);
    shell.output().unwrap().status.code()
}

/// Asserts that `bin/NAME` is caught, with a program that passes on the real one and fails on it.
fn assert_caught(desk: &Desk, name: &str, flags: &str) {
    desk.write("cases.ll", format!("{ADD}{XOR}"));
    // A report leaves out the folder of such a path, so `PATH` decides which it runs.
    let program = desk.path(format!("bin/{name}"));
    let said = desk.run(
        1,
        &format!("check cases.ll --no-reduce --json --jobs 1 -- '{}' {flags}", program.display()),
    );
    assert_eq!((&said.summary()["tested"], &said.summary()["failed"]), (&1.into(), &1.into()));
    let [finding] = desk.findings("findings").try_into().unwrap();
    assert_eq!(run_report(desk, &finding, "none"), Some(0));
    assert_eq!(run_report(desk, &finding, "bin"), Some(1));
}

/// Asserts that nine in ten cases are judged, and that none is written wrongly.
fn assert_mostly_judged(cases: u32, runtime: &str) -> serde_json::Value {
    let words = format!("fuzz --cases {cases} --seed 1 --no-reduce --json --jobs 1 -- {runtime}");
    let output = Desk::new().command(&words).output().unwrap();
    let status = output.status.code().filter(|&it| it == 1).unwrap_or(0);
    let summary = Said::of(output, status).summary();
    assert!(10 * summary["unsupported"].as_u64().unwrap() <= cases.into(), "{summary}");
    // Many failures would be Laneproof's own. With AVX-512 the runtimes' are not rare.
    let has_avx512 = std::fs::read_to_string("/proc/cpuinfo").unwrap().contains("avx512f");
    let most = cases / if has_avx512 { 3 } else { 20 };
    assert!(summary["failed"].as_u64().unwrap() <= most.into(), "{summary}");
    assert!(!summary["reasons"].to_string().contains("Laneproof wrote"), "{summary}");
    for (compiler, share) in summary["vectorized"].as_object().unwrap() {
        let [vectorized, compiled] =
            ["vectorized", "compiled"].map(|it| share[it].as_u64().unwrap());
        assert!(0 < vectorized && vectorized <= compiled, "{compiler}: {share}");
    }
    summary
}

#[test]
#[ignore = "needs java-25 and AVX"]
fn hotspot_is_judged_as_vectors_and_as_loops() {
    let summary = assert_mostly_judged(60, "java-25");
    assert_eq!(summary["vectorized"].as_object().unwrap().len(), 2, "{summary}");
}

#[test]
#[ignore = "needs dotnet-10 and AVX"]
fn dotnet_is_judged_at_both_tiers() {
    let summary = assert_mostly_judged(100, "dotnet-10");
    for mode in [
        "tier 0 with SSE4",
        "tier 0 with AVX2",
        "optimised code with SSE4",
        "optimised code with AVX2",
    ] {
        assert!(summary["executed"][format!("dotnet in {mode}")].as_u64() > Some(0), "{summary}");
    }
}

#[test]
#[ignore = "needs dotnet-10 and AVX"]
fn dotnet_gets_no_intrinsics_that_its_user_has_turned_off() {
    let summary = assert_mostly_judged(40, "dotnet-10 DOTNET_EnableAVX2=0");
    let written = summary["vectorized"].to_string();
    assert!(written.contains("SSE4 intrinsics") && !written.contains("AVX"), "{written}");
}

#[test]
#[ignore = "needs go-26 and AVX"]
fn go_is_judged() {
    assert_mostly_judged(100, "go-26");
}

#[test]
#[ignore = "needs node-26 and AVX"]
fn both_compilers_of_v8_are_judged() {
    let summary = assert_mostly_judged(3000, "node-26");
    for mode in
        ["Liftoff with SSE4", "Liftoff with AVX2", "TurboFan with SSE4", "TurboFan with AVX2"]
    {
        assert!(summary["executed"][format!("node in {mode}")].as_u64() > Some(2700), "{summary}");
    }
}

#[test]
#[ignore = "needs java-25 and AVX"]
fn a_fault_planted_in_java_is_caught() {
    let (desk, java) = (Desk::new(), std::fs::canonicalize(on_path("java-25")).unwrap());
    let edit = "s/(XOR,/(OR,/; s/ ^ / | /";
    install_editor(&desk, "java-25", java.to_str().unwrap(), edit);
    install_editor(&desk, "javac", java.with_file_name("javac").to_str().unwrap(), edit);
    assert_caught(&desk, "java-25", "-XX:UseAVX=2");
}

#[test]
#[ignore = "needs dotnet-10 and AVX"]
fn a_fault_planted_in_dotnet_is_caught() {
    let desk = Desk::new();
    install_editor(&desk, "dotnet-10", &on_path("dotnet-10"), "s/\\.Xor(/.Or(/; s/ ^ / | /");
    assert_caught(&desk, "dotnet-10", "");
}

#[test]
#[ignore = "needs go-26 and AVX"]
fn a_fault_planted_in_go_is_caught() {
    let desk = Desk::new();
    install_editor(&desk, "go-26", &on_path("go-26"), "s/\\.Xor(/.Or(/");
    assert_caught(&desk, "go-26", "");
}

#[test]
#[ignore = "needs node-26"]
fn a_fault_planted_in_v8_is_reduced_replayed_and_held_against_a_baseline() {
    let desk = Desk::new();
    desk.shell("mkdir bin");
    install_node(&desk, "bin/node-faulty", "bytes[xor + 1] = 0x50;");
    desk.write("cases.ll", format!("{ADD}{XOR}"));
    let check = |status, rest: &str| {
        desk.run(status, &format!("check cases.ll --jobs 1 {rest} --no-liftoff --no-enable-avx"))
    };
    check(1, "-- bin/node-faulty").says("1 tested");
    let [finding] = desk.findings("findings").try_into().unwrap();
    assert!(!desk.read(format!("{finding}/repro.ll")).contains("add"));
    assert!(desk.read(format!("{finding}/report.md")).contains("Fails in: `TurboFan`"));
    assert_eq!(run_report(&desk, &finding, "bin"), Some(1));
    desk.run(0, "replay findings -- node-26");
    check(1, "--no-reduce --out new --baseline node-26 -- bin/node-faulty")
        .says("1 new, 0 fixed, 0 old");
    check(0, "--no-reduce --out old --baseline bin/node-faulty -- bin/node-faulty")
        .says("0 new, 0 fixed, 1 old");
    check(0, "--no-reduce --out fixed --baseline bin/node-faulty -- node-26")
        .says("0 new, 1 fixed, 0 old");
}

#[test]
#[ignore = "needs node-26"]
fn a_crash_or_a_trap_costs_one_case() {
    let desk = Desk::new();
    desk.write("cases.ll", [ADD, XOR, &ADD.replace("right", "also")].concat());
    for (name, fault, said) in [
        ("dies", "process.kill(process.pid, 'SIGSEGV');", "SIGSEGV"),
        ("traps", "bytes[xor] = bytes[xor + 1] = 0;", "it throws RuntimeError: unreachable"),
    ] {
        install_node(&desk, name, fault);
        let words = format!(
            "check cases.ll --no-reduce --jobs 1 --out {name}.out -- ./{name} --no-liftoff --no-enable-avx"
        );
        desk.run(1, &words).says("2 tested").says(said);
    }
}

#[test]
#[ignore = "needs node-26"]
fn a_runtime_that_ends_well_without_results_or_in_another_tier_passes_nothing() {
    let desk = Desk::new();
    desk.write("cases.ll", XOR);
    install_node(&desk, "quits", "process.exit(0);");
    desk.run(2, "check cases.ll -- ./quits").says("without the results of its calls");
    let lazy = "#!/bin/sh\nfor word; do shift; [ \"$word\" = --no-liftoff ] || set -- \"$@\" \"$word\"; done\nexec node-26 \"$@\"\n";
    desk.install("lazy", lazy);
    desk.run(2, "check cases.ll -- ./lazy").says("in TurboFan").says("the JIT did not compile it");
}

#[test]
#[ignore = "needs java-25 and AVX"]
fn code_that_hotspot_never_compiled_is_not_judged() {
    let desk = Desk::new();
    desk.write("cases.ll", XOR);
    desk.run(2, "check cases.ll -- java-25 -XX:UseAVX=2 -XX:CompileThreshold=100000")
        .says("the JIT did not compile it");
    // This leaves the first function, with which it is tried out, and the loop is the second.
    desk.run(2, "check cases.ll -- java-25 -XX:UseAVX=2 '-XX:CompileCommand=exclude,L1::f'")
        .says("nothing could be judged");
}

#[test]
#[ignore = "needs java-25 and AVX"]
fn a_fused_multiply_add_in_software_is_no_hang() {
    let (desk, ty) = (Desk::new(), "<256 x double>");
    let call = format!("call {ty} @llvm.fma.v256f64({ty} %x, {ty} %y, {ty} %x)");
    desk.write(
        "fma.ll",
        format!("define {ty} @f({ty} %x, {ty} %y) {{\n%r = {call}\nret {ty} %r\n}}\n"),
    );
    for flag in ["-XX:UseAVX=0", "-XX:UseSSE=3"] {
        desk.run(2, &format!("check fma.ll -- java-25 {flag}")).says("rules out an instruction");
    }
}

#[test]
#[ignore = "needs go-26 and AVX"]
fn an_instruction_that_go_cannot_assemble_is_its_own_fault_on_any_cpu() {
    let desk = Desk::new();
    let words =
        format!("check {} --no-reduce --jobs 1 -- go-26", corpus("runtimes/go_mask_from_bits.ll"));
    desk.run(1, &words).says("invalid instruction VMOVDQU");
    // Remarks are no errors.
    desk.run(1, &format!("{words} -gcflags=-m")).says("invalid instruction VMOVDQU");
}

#[test]
fn a_missing_or_an_old_runtime_is_named_with_its_package() {
    let desk = Desk::new();
    let doctor = Said::by(desk.command("doctor").env("PATH", ""), 0);
    for (name, package, answer) in [
        ("dotnet", "dotnet-sdk", "Microsoft.NETCore.App 6.0.1 [/x]"),
        ("java", "openjdk", "    java.specification.version = 11"),
        ("go", "go-nocgo", "go version go1.22.1 linux/amd64"),
        ("node", "nodejs", "Node.js 16.1.0, V8 9"),
    ] {
        doctor.says(package);
        Said::by(desk.command(&format!("fuzz -- {name}")).env("PATH", ""), 2).says(package);
        desk.install(name, &format!("#!/bin/sh\necho '{answer}'\n"));
        desk.run(2, &format!("fuzz -- ./{name}")).says("or later is needed").says(package);
    }
}

/// Functions of one lane, which the languages hold as scalars.
const ONE_LANE: &str = "\
define <1 x i1> @condition(<1 x i8> %x) {
  %r = trunc <1 x i8> %x to <1 x i1>
  ret <1 x i1> %r
}
define <1 x float> @signalling() {
  %a = bitcast <4 x i32> splat (i32 2139095041) to <4 x float>
  %r = shufflevector <4 x float> %a, <4 x float> poison, <1 x i32> zeroinitializer
  ret <1 x float> %r
}
define i32 @scalar(<1 x i32> %x) {
  %r = bitcast <1 x i32> %x to i32
  ret i32 %r
}
";

#[test]
#[ignore = "needs dotnet-10, go-26, java-25, node-26 and AVX"]
fn vectors_of_one_lane_raise_no_false_alarm() {
    let desk = Desk::new();
    desk.write("cases.ll", ONE_LANE);
    for runtime in ["dotnet-10", "go-26", "java-25 -XX:UseAVX=2", "node-26"] {
        desk.run(0, &format!("check cases.ll --no-reduce --jobs 1 -- {runtime}")).says("3 tested");
    }
}

#[test]
#[ignore = "needs java-25 and AVX"]
fn code_of_c1_is_not_taken_for_that_of_c2() {
    let desk = Desk::new();
    desk.write("cases.ll", XOR);
    for flag in ["-XX:CompilationMode=quick-only", "-XX:+NeverActAsServerClassMachine"] {
        desk.run(2, &format!("check cases.ll -- java-25 {flag}")).says("in the place of C2");
    }
}

#[test]
#[ignore = "needs node-26"]
fn only_a_variable_in_the_command_steers_a_runtime_and_a_finding_keeps_it() {
    let desk = Desk::new();
    desk.write("cases.ll", XOR);
    install_node(&desk, "faulty", "bytes[xor + 1] = 0x50;");
    let (value, flags) = (
        format!("--require={}", desk.path("faulty.cjs").display()),
        "--no-liftoff --no-enable-avx",
    );
    let mut ambient = desk.command(&format!("check cases.ll -- node-26 {flags}"));
    Said::by(ambient.env("NODE_OPTIONS", &value), 0).says("NODE_OPTIONS was kept from node");
    desk.run(1, &format!("check cases.ll --no-reduce -- node-26 'NODE_OPTIONS={value}' {flags}"));
    let [finding] = desk.findings("findings").try_into().unwrap();
    assert_eq!(run_report(&desk, &finding, "none"), Some(1));
    desk.run(1, "replay findings");
}
