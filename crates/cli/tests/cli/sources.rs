//! C compilers and rustc as subjects.

use std::process::Command;

use crate::support::{CRASHES, Desk, WRONG, on_path};

const COMPILERS: [&str; 4] = ["gcc-12 -O3", "gcc-16 -O3", "clang-22 -O2", "rustc -O"];

/// Compiles to assembly, turns its subtractions of 32 bits into additions, and assembles that.
const PLANTED: &str = r#"
for word; do
  shift
  case $word in -c) word=-S planted=1 ;; --emit=obj) word=--emit=asm planted=1 ;; esac
  [ "$last" != -o ] || out=$word
  set -- "$@" "$word"
  last=$word
done
COMPILER "$@" || exit
[ -n "$planted" ] || exit 0
sed 's/psubd/paddd/; s/subl/addl/' "$out" > "$out.s" && clang-22 -c "$out.s" -o "$out"
"#;

/// A gcc that does something else with source that has a product of bytes.
fn install_gcc(desk: &Desk, instead: &str) {
    let script = format!(
        "#!/bin/sh\ntext=$(cat)\ncase $text in *'v0 * v0'*) {instead} ;; esac\n\
         printf '%s\\n' \"$text\" | gcc-12 \"$@\""
    );
    desk.install("gcc", &script);
}

/// The first block of a report in this language.
pub(crate) fn block<'a>(report: &'a str, language: &str) -> &'a str {
    report.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

/// The exit status of a report's commands on this text, or nothing after a signal.
pub(crate) fn run_reproducer(desk: &Desk, file: &str, text: &str, commands: &str) -> Option<i32> {
    desk.write(file, text);
    let (compile, run) = commands.trim().split_once('\n').unwrap();
    desk.shell(&format!("{compile} 2>/dev/null"));
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec {run}")]).current_dir(desk.path(""));
    shell.output().unwrap().status.code()
}

#[test]
#[ignore = "needs gcc-12, gcc-16, clang-22 and rustc"]
fn generated_cases_are_judged_and_raise_no_alarm() {
    // These compilers have faults of their own, which other seeds meet.
    for (seed, compiler) in (1..).zip(COMPILERS) {
        let options = format!("--cases 30 --seed {seed} --min-judged 90% --require-execution");
        let summary = Desk::new().run(0, &format!("fuzz --json {options} -- {compiler}")).summary();
        assert!(!summary["reasons"].to_string().contains("faulty source"), "{summary}");
    }
}

#[test]
#[ignore = "needs gcc-12"]
fn generated_c_has_no_undefined_behaviour() {
    let gcc = "gcc-12 -fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error";
    for aim in ["--cases 60", "--cases 30 --types i1,i7,i24,i63,i128"] {
        Desk::new().run(0, &format!("fuzz {aim} --seed 5 --min-judged 90% -- {gcc}"));
    }
}

#[test]
#[ignore = "needs clang-22"]
fn finite_math_is_not_judged_on_a_nan_but_on_other_floats() {
    let desk = Desk::new();
    desk.install("clang", "#!/bin/sh\nsed 's/v0 - v1/v1 - v0/' | clang-22 \"$@\"");
    let text = "define float @nan(i32 %x) {\n  %n = or i32 %x, 2147483647\n  \
                %r = bitcast i32 %n to float\n  ret float %r\n}\n\
                define float @wrong(float %a, float %b) {\n  %r = fsub float %a, %b\n  ret float %r\n}\n";
    desk.write("case.ll", text);
    let rows = desk.run(1, "check case.ll --json --no-reduce -- ./clang -O2 -ffast-math").rows();
    assert_eq!([0, 1].map(|it| rows[it]["verdict"].clone()), ["unsupported", "wrong-value"]);
}

#[test]
#[ignore = "needs gcc for AArch64 and qemu-user"]
fn a_cross_compiler_runs_under_its_emulator() {
    let words = "fuzz --cases 15 --seed 1 --min-judged 90% -- aarch64-linux-gnu-gcc -O2";
    Desk::new().run(0, words).says("ran gcc under qemu");
}

#[test]
#[ignore = "needs clang-22, lld and qemu-user"]
fn a_mask_is_widened_with_its_sign_on_power() {
    let desk = Desk::new();
    desk.write(
        "case.ll",
        "define <2 x i16> @f(<2 x i1> %a, <2 x i16> %b) {\n  \
         %r = select <2 x i1> %a, <2 x i16> %b, <2 x i16> zeroinitializer\n  ret <2 x i16> %r\n}\n",
    );
    desk.run(0, "check case.ll -- clang-22 --target=powerpc64-linux-musl -mcpu=pwr9");
}

#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "needs gcc-12, gcc-16, clang-22 and rustc"]
fn a_planted_instruction_is_caught_and_its_reproducer_shows_the_lane() {
    for compiler in COMPILERS {
        let (desk, (program, flag)) = (Desk::new(), compiler.split_once(' ').unwrap());
        let script = PLANTED.replace("COMPILER", &on_path(program));
        desk.install("planted", &format!("#!/bin/sh{script}"));
        desk.write("case.ll", WRONG);
        desk.run(1, &format!("check case.ll --no-reduce -- ./planted {flag}")).says("wrong-value");
        desk.run(1, "replay findings").says("still fails");
        desk.run(0, &format!("replay findings -- {program}")).says("passes");

        let [folder] = desk.findings("findings").try_into().unwrap();
        let report = desk.read(format!("{folder}/report.md"));
        let (language, file, [right, wrong]) = match program {
            "rustc" => ("rust", "repro.rs", ["wrapping_sub", "wrapping_add"]),
            _ => ("c", "repro.c", ["] - ", "] + "]),
        };
        // The script plants nothing in a program, so here the fault goes into the source.
        let (text, commands) = (block(&report, language), block(&report, "sh"));
        assert_eq!(run_reproducer(&desk, file, text, commands), Some(0), "{report}");
        let faulty = text.replace(right, wrong);
        assert_eq!(run_reproducer(&desk, file, &faulty, commands), Some(1), "{report}");
    }
}

#[test]
#[ignore = "needs gcc-12"]
fn a_fault_of_one_form_is_found_and_reduced_in_it() {
    let desk = Desk::new();
    desk.install("gcc", "#!/bin/sh\nsed '/for (int i/s/\\] - v/] + v/' | gcc-12 \"$@\"");
    desk.write("case.ll", WRONG);
    desk.run(1, "check case.ll -- ./gcc");
    let [folder] = desk.findings("findings").try_into().unwrap();
    assert!(desk.read(format!("{folder}/report.md")).contains("Written as: loops"));
    assert_eq!(desk.read(format!("{folder}/repro.ll")).matches(" = ").count(), 1);
}

#[test]
#[ignore = "needs gcc-12"]
fn a_crash_a_hang_and_a_rejection_each_cost_one_function() {
    let crash = "echo 'x.c:1:1: internal compiler error: in f, at f.cc:7' >&2; exit 1";
    let rejection = "echo 'x.c:1:1: error: no products' >&2; exit 1";
    for (instead, status, verdict) in
        [(crash, 1, "crash"), ("while :; do :; done", 1, "hang"), (rejection, 2, "unsupported")]
    {
        let desk = Desk::new();
        install_gcc(&desk, instead);
        desk.write("case.ll", [WRONG, CRASHES].concat());
        let said = desk.run(status, "check case.ll --json --no-reduce --timeout 0.3 -- ./gcc");
        assert_eq!([0, 1].map(|it| said.rows()[it]["verdict"].clone()), ["tested", verdict]);
        assert_eq!(said.out.contains("Laneproof wrote faulty source: no products"), status == 2);
    }
}

#[test]
#[ignore = "needs gcc-12 and rustc"]
fn no_name_of_a_file_reaches_the_source() {
    let desk = Desk::new();
    let name = r#""*/ int main; \0A#error ""#;
    let text = format!(
        "@{name} = global i8 7\n\
         define internal i8 @f32(i8 %{name}) {{\n  ret i8 %{name}\n}}\n\
         define i8 @\"a b\"(i8 %return) {{\n  %u8 = load i8, ptr @{name}\n  \
         %r = call i8 @f32(i8 %u8)\n  store i8 %return, ptr @{name}\n  ret i8 %r\n}}\n"
    );
    desk.write("case.ll", text);
    for compiler in ["gcc-12", "rustc"] {
        desk.run(0, &format!("check case.ll --min-judged 100% -- {compiler}"));
    }
}

#[test]
#[ignore = "needs gcc-12, clang-22, llc-22 and AVX2"]
fn generated_c_calls_intrinsics_and_a_wrong_one_is_caught() {
    let desk = Desk::new();
    for compiler in ["gcc-12", "clang-22"] {
        let options = "--ops target --cases 40 --seed 1 --no-reduce --json --min-judged 70%";
        let words = format!("fuzz {options} -- {compiler} -O2 -march=haswell -ffp-contract=off");
        let summary = desk.run(0, &words).summary();
        assert!(!summary["reasons"].to_string().contains("faulty source"), "{summary}");
    }
    let text = "define <4 x i32> @f(<8 x i16> %a, <8 x i16> %b) {\n\
                %r = call <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16> %a, <8 x i16> %b)\nret <4 x i32> %r\n}\n";
    desk.write("case.ll", text);
    desk.install("gcc", "#!/bin/sh\nsed 's/_mm_madd_epi16/_mm_mullo_epi16/' | gcc-12 \"$@\"");
    desk.run(0, "check case.ll -- gcc-12 -O2");
    desk.run(1, "check case.ll --no-reduce -- ./gcc -O2").says("wrong-value");
}
