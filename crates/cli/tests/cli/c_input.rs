//! C and bitcode as input.

use crate::sources::{block, run_reproducer};
use crate::support::{Desk, Said, WRONG, corpus};

/// Pairs that differ only where the first is undefined, each with a word that makes it defined there.
const UNDEFINED: [[&str; 4]; 6] = [
    ["int f(int x) { return x + 1 > x; }", "int f(int x) { return 1; }", "x + 1", "(int)(x + 1u)"],
    [
        "int f(unsigned n) { return ((1u << n) & 0) + (n < 32); }",
        "int f(unsigned n) { return 1; }",
        "<< n",
        "<< (n & 31)",
    ],
    [
        "int f(int c) { int x; if (c) x = 1; return (x & 0) + !!c; }",
        "int f(int c) { return 1; }",
        "int x;",
        "int x = 0;",
    ],
    [
        "int f(int d) { return (7 / d & 0) + !!d; }",
        "int f(int d) { return 1; }",
        "/ d",
        "/ (d | 1)",
    ],
    [
        "int f(float x) { return ((int)x & 0) + (x == x); }",
        "int f(float x) { return 1; }",
        "(int)x",
        "1",
    ],
    [
        "int f(unsigned x) { return (__builtin_ctz(x) & 0) + !!x; }",
        "int f(unsigned x) { return 1; }",
        "ctz",
        "popcount",
    ],
];

const PLAIN: &str = "\
#include <lanes.h>
static int clamp(int x) { return x < -128 ? -128 : x > 127 ? 127 : x; }
void adds(signed char *restrict r, const signed char *a, const signed char *b) {
  for (int i = 0; i < LANES; i++) r[i] = clamp(a[i] + b[i]);
}
void mulhrs(short *restrict r, const short *a, const short *b) {
  for (int i = 0; i < LANES / 2; i++) r[i] = (a[i] * b[i] + ROUNDING) >> 15;
}
";

const SIMDE: &str = "\
#include <simde/x86/ssse3.h>
#define BINARY(name, how) void name(void *restrict r, const void *a, const void *b) { \\
  simde_mm_storeu_si128(r, how(simde_mm_loadu_si128(a), simde_mm_loadu_si128(b))); }
BINARY(adds, simde_mm_adds_epi8)
BINARY(mulhrs, simde_mm_mulhrs_epi16)
";

fn desk_with_kernels() -> Desk {
    let desk = Desk::new();
    desk.shell("mkdir include && echo '#define LANES 16' > include/lanes.h");
    desk.write("plain.c", ["\u{feff}", &PLAIN.replace('\n', "\r\n")].concat());
    desk.write("fast.c", SIMDE);
    desk
}

#[test]
#[ignore = "needs clang-22"]
fn inputs_on_which_the_c_is_undefined_are_not_used() {
    let desk = Desk::new();
    for [plain, fast, undefined, defined] in UNDEFINED {
        desk.write("plain.c", plain);
        desk.write("fast.c", fast);
        desk.run(0, "verify plain.c fast.c --min-judged 100%");
        desk.write("plain.c", plain.replace(undefined, defined));
        desk.run(1, "verify plain.c fast.c").says("wrong-value");
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "needs clang-22, llc-22 and SIMDe"]
fn intrinsics_are_held_against_scalar_code() {
    let desk = desk_with_kernels();
    let verify = "verify plain.c fast.c -I include --cflags -mssse3 --min-judged 100%";
    desk.run(0, &format!("{verify} -DROUNDING=0x4000")).says("2 cases");
    desk.run(1, &format!("{verify} -DROUNDING=0x3fff")).says("plain.c:6: @mulhrs: verify: wrong");
}

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn a_kernel_is_compiled_with_its_headers_and_macros() {
    let desk = desk_with_kernels();
    for words in ["-I include -DROUNDING=1 -- gcc-12 -O3", "-- gcc-12 -I include -DROUNDING=1"] {
        desk.run(0, &format!("check plain.c --min-judged 100% {words}")).says("2 cases");
    }
    desk.run(2, "check plain.c --cflags -funsigned-char -- gcc-12").says("own flags");
}

#[test]
#[ignore = "needs gcc-11, gcc-12, gcc-16, clang-22, llc-22 and AVX2"]
fn a_report_has_the_cure_the_releases_and_a_program_that_fails() {
    for (name, flags, cure, status) in [
        ("byte_rotate_wide_amount", "-O2", Some("`-fno-tree-forwprop`"), Some(1)),
        ("permuted_masked_loads", "-O3 -mavx2", None, None),
    ] {
        let (desk, file) = (Desk::new(), corpus(&format!("c/gcc_{name}.c")));
        let options = if cure.is_some() { "" } else { "--no-reduce" };
        desk.run(1, &format!("check '{file}' {options} -- gcc-12 {flags}"));
        let [folder] = desk.findings("findings").try_into().unwrap();
        let report = desk.read(format!("{folder}/report.md"));
        assert!(
            cure.is_none_or(|cure| report.contains(&format!("Cured by: {cure}\n"))),
            "{report}"
        );
        assert!(report.contains("`gcc-16`: `passes`"), "{report}");
        let (text, commands) = (block(&report, "c"), block(&report, "sh"));
        assert_eq!(run_reproducer(&desk, "repro.c", text, commands), status);
        let cured = commands.replace("gcc-12", "gcc-16");
        assert_eq!(run_reproducer(&desk, "repro.c", text, &cured), Some(0));
        desk.run(1, &format!("check {folder}/repro.ll --no-reduce -- gcc-12 {flags}"));
    }
}

#[test]
#[ignore = "needs gcc-12 and clang-22"]
fn c_that_does_not_compile_gives_the_message() {
    let desk = Desk::new();
    desk.write("bad.c", "\nint f(void) { return nothing; }\n");
    desk.run(2, "check bad.c -- gcc-12").says("bad.c:2:22: error: use of undeclared identifier");
    desk.write("clang.c", "#ifndef __clang__\n#error not for you\n#endif\nvoid f(void) {}\n");
    desk.run(2, "check clang.c -- gcc-12").says("clang.c:2:2: error: #error not for you");
    assert!(desk.findings("findings").is_empty());
}

#[test]
fn a_missing_reader_is_named_with_its_package() {
    let desk = Desk::new();
    desk.write("f.c", "void f(void) {}\n");
    desk.write("f.bc", b"BC\xc0\xde");
    for (file, tool, package) in [("f.c", "`clang`", "clang-22"), ("f.bc", "`llvm-dis`", "llvm-22")]
    {
        let mut command = desk.command(&format!("check {file}"));
        Said::by(command.env("PATH", desk.path("nothing")), 2).says(tool).says(package);
    }
}

#[test]
#[ignore = "needs llvm-as-22 and llvm-dis-22"]
fn bitcode_is_read_as_its_text_is() {
    let desk = Desk::new();
    desk.write("case.ll", WRONG);
    desk.shell("mkdir folder && llvm-as-22 case.ll -o folder/case.bc && head -c 99 folder/case.bc > cut.bc");
    desk.run(0, "verify case.ll folder/case.bc").says("1 proved");
    desk.run(1, "check folder -- ./faulty-opt").says("case.bc");
    desk.run(2, "check cut.bc").says("cut.bc");
}

#[test]
#[ignore = "needs clang-22, llc-22, gcc-12 and gcc-16"]
fn padding_may_hold_anything_but_a_member_may_not() {
    let desk = Desk::new();
    let text = "struct S { char c; int i; };
        void stored(struct S *p, int a) { struct S s = {1, a}; *p = s; }
        void literal(struct S *p, int a) { *p = (struct S){1, a}; }
        struct S returned(char c) { struct S s = {c, 2}; return s; }";
    desk.write("whole.c", text);
    desk.run(0, "check whole.c --min-judged 100% -- gcc-12 -O3 -mtune=intel");
    desk.write("members.c", text.replace("struct S s = {1, a}; *p = s;", "p->c = 1; p->i = a;"));
    desk.run(0, "verify whole.c members.c --min-judged 100%");
    desk.write("wrong.c", text.replace("(struct S){1, a}", "(struct S){2, a}"));
    desk.run(1, "verify whole.c wrong.c").says("whole.c:3: @literal");

    desk.write("c23.c", "int f(int a) { bool b = a; return b; }");
    desk.run(0, "check c23.c --min-judged 100% -- gcc-16 -O3");
}

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn a_folder_gives_all_its_kinds_of_file() {
    let desk = Desk::new();
    desk.shell(&format!("mkdir mixed && cp '{}' mixed", corpus("gate/private_source.c")));
    desk.write("mixed/fine.ll", WRONG);
    desk.run(1, "check mixed --no-reduce -- gcc-12 -O2")
        .says("@spin: gcc: wrong-value")
        .says("judged 3 of 3");
}

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn a_file_is_compiled_once_however_many_functions_it_has() {
    let desk = Desk::new();
    desk.install("gcc", "#!/bin/sh\ntee -a seen.c | gcc-12 \"$@\"");
    desk.write(
        "many.c",
        String::from_iter(
            (0..700).map(|it| format!("unsigned f{it}(unsigned x) {{ return x * {it}; }}\n")),
        ),
    );
    desk.run(0, "check many.c -- ./gcc -O2").says("judged 700 of 700");
    assert_eq!(desk.read("seen.c").matches("f699(").count(), 1);
}
