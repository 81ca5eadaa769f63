//! A compiler's flags and pragmas mean what its manual says, and C means all that it may.

#![cfg(target_arch = "x86_64")]

use crate::support::{Desk, Said, corpus};

const FLOATS: &str = "typedef float v4 __attribute__((vector_size(16)));\n";

/// A desk with the files of `corpus/flags`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.shell(&format!("cp '{}'/* .", corpus("flags")));
    desk
}

impl Desk {
    /// Every function is judged, and none fails.
    #[track_caller]
    fn passes(&self, file: &str, command: &str) {
        self.run(0, &format!("check {file} --no-reduce --min-judged 100% -- {command}"));
    }

    #[track_caller]
    fn fails(&self, file: &str, command: &str) {
        self.run(1, &format!("check {file} --no-reduce -- {command}")).says("wrong-value");
    }

    /// The only function fails, but that is no finding.
    #[track_caller]
    fn doubts(&self, file: &str, command: &str) -> Said {
        let said = self.run(2, &format!("check {file} --no-reduce -- {command}"));
        said.says("it fails, but");
        said
    }

    /// Installs `./bad`, which runs `compiler` on what `sed` makes of the input. The preprocessor's
    /// output is left alone, since it would be edited twice.
    fn plant(&self, compiler: &str, edit: &str) {
        let script = format!(
            "#!/bin/sh\ncase \"$*\" in *' -E '*) exec {compiler} \"$@\";; esac\nsed '{edit}' | {compiler} \"$@\"\n"
        );
        self.install("bad", &script);
    }

    /// Installs `./bad`, which gives `compiler` one more flag when it compiles, and not when it is asked.
    fn slip(&self, compiler: &str, flag: &str) {
        let script = format!(
            "#!/bin/sh\ncase \"$*\" in *' -o '*) exec {compiler} \"$@\" {flag};; esac\nexec {compiler} \"$@\"\n"
        );
        self.install("bad", &script);
    }
}

#[test]
#[ignore = "needs opt-22"]
fn opt_may_use_tbaa_through_one_pointer() {
    let desk = desk();
    desk.passes("tbaa_through_one_pointer.ll", "opt-22 -O2");
    desk.plant("opt-22", "s/i32 1, ptr/i32 2, ptr/");
    desk.fails("tbaa_through_one_pointer.ll", "./bad -O2");
}

#[test]
#[ignore = "needs gcc-12 and clang-22"]
fn a_licence_that_is_taken_back_is_gone() {
    let desk = desk();
    desk.fails("isnan.ll", "./bad-finite -O2 -ffast-math -fno-finite-math-only");
    desk.passes("isnan.ll", "./bad-finite -O2 -fno-finite-math-only -ffast-math");
    desk.fails("isnan.ll", "./bad-cfinite -O2 -ffp-model=fast");
    desk.passes("isnan.ll", "./bad-cfinite -O2 -ffp-model=aggressive");
    for compiler in ["gcc-12", "clang-22"] {
        desk.slip(compiler, "-freciprocal-math");
        desk.passes("third.ll", "./bad -O2 -Ofast");
        desk.fails("third.ll", "./bad -Ofast -O2");
        desk.fails("third.ll", "./bad -O2 -ffast-math -fno-fast-math");
    }
}

#[test]
#[ignore = "needs gcc-12"]
fn without_signed_zeros_a_constant_may_be_either_zero() {
    let desk = desk();
    let giving = |name, number| format!("define float @{name}() {{\n  ret float {number}\n}}\n");
    desk.write("zeros.ll", giving("negative", "-0.0") + &giving("positive", "0.0"));
    desk.passes("zeros.ll", "gcc-12 -O2 -ffast-math");
    desk.slip("gcc-12", "-ffast-math");
    desk.fails("zeros.ll", "./bad -O2");
}

#[test]
#[ignore = "needs gcc-12, clang-22, llc-22 and AVX2"]
fn contraction_is_off_by_flag_and_in_iso_mode() {
    let desk = desk();
    for file in ["muladd.ll", "contract_off_ignored.c"] {
        desk.passes(file, "gcc-12 -O2 -march=haswell");
        for flag in ["-std=c11", "-ffp-contract=off"] {
            desk.passes(file, &format!("gcc-12 -O2 -march=haswell {flag}"));
            desk.fails(file, &format!("./bad-fuse -O2 -march=haswell {flag}"));
        }
    }
    desk.passes("muladd.ll", "gcc-12 -O2 -march=haswell -std=c11 -ffp-contract=fast");
    desk.passes("contract_off_ignored.c", "clang-22 -O2 -march=haswell -std=c11");
}

#[test]
#[ignore = "needs gcc-11, gcc-12, gcc-16, clang-22, llc-22 and AVX2"]
fn gcc_12_fuses_against_its_flag() {
    let (desk, file) = (desk(), "gcc_addsub_fused_against_flag.c");
    let flags = "-O2 -ffp-contract=off -mavx2 -mfma";
    desk.fails(file, &format!("gcc-12 {flags}"));
    ["gcc-11", "gcc-16"].iter().for_each(|it| desk.passes(file, &format!("{it} {flags}")));
}

#[test]
#[ignore = "needs gcc-12, llc-22 and AVX2"]
fn response_files_are_read() {
    let desk = desk();
    desk.write("outer.rsp", "-O2 '@fast.rsp'\n-fno-finite-math-only");
    desk.passes("third.ll", "gcc-12 -O2 @fast.rsp");
    desk.passes("third.ll", "gcc-12 @outer.rsp");
    desk.fails("isnan.ll", "./bad-finite @outer.rsp");
    desk.write("llc.rsp", "-fp-contract=fast");
    desk.passes("muladd.ll", "llc-22 -mcpu=haswell @llc.rsp");
}

#[test]
#[ignore = "needs llc-22 and AVX2"]
fn llvm_options_count_within_any_compiler() {
    let desk = desk();
    let rustc = "rustc -O -Ctarget-cpu=haswell";
    desk.passes("muladd.ll", &format!("{rustc} -Cllvm-args=-fp-contract=fast"));
    desk.passes(
        "muladd.ll",
        &format!("{rustc} -C 'llvm-args=-slp-threshold=1 --fp-contract=fast'"),
    );
    desk.slip("rustc", "-Cllvm-args=-fp-contract=fast");
    desk.fails("muladd.ll", "./bad -O -Ctarget-cpu=haswell");
    desk.slip("llc-22", "-fp-contract=fast");
    desk.passes("muladd.ll", "./bad -mcpu=haswell -fp-contract=off -fp-contract=fast");
    desk.fails("muladd.ll", "./bad -mcpu=haswell -fp-contract=fast -fp-contract=off");
}

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn constants_may_be_single() {
    let desk = desk();
    desk.write("tenth.ll", desk.read("third.ll").replace("3.0", "0.1"));
    for file in ["tenth.c", "tenth.ll"] {
        desk.passes(file, "gcc-12 -O2 -fsingle-precision-constant");
    }
    desk.slip("gcc-12", "-fno-single-precision-constant");
    desk.fails("tenth.c", "./bad -O2 -fsingle-precision-constant");
}

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn the_convention_may_be_microsofts() {
    let desk = desk();
    desk.write("rem.ll", desk.read("third.ll").replace("fdiv", "frem"));
    ["sub.ll", "rem.ll"].iter().for_each(|it| desk.passes(it, "gcc-12 -O2 -mabi=ms"));
    desk.plant("gcc-12", "s/v0 - v1/v1 - v0/");
    desk.fails("sub.ll", "./bad -O2 -mabi=ms");
    desk.write("sub.c", "unsigned f(unsigned a, unsigned b) { return a - b; }");
    desk.doubts("sub.c", "gcc-12 -O2 -mabi=ms").says("`-mabi=ms`");
}

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn overflow_wraps_where_a_flag_says_so() {
    let desk = desk();
    desk.write("wrap.rsp", "-fwrapv");
    for (status, flags) in
        [(1, "-fwrapv"), (1, "-fno-strict-overflow"), (1, "@wrap.rsp"), (0, "-fwrapv -fno-wrapv")]
    {
        desk.run(status, &format!("verify wrap_a.c wrap_b.c '--cflags={flags}'"));
    }
    desk.slip("gcc-12", "-fno-wrapv");
    desk.write("halved.c", "int f(int x) { return x * 2 / 2; }");
    for file in ["halved.c", "signed_vector_overflow.c"] {
        desk.passes(file, "gcc-12 -O2 -fwrapv");
        desk.passes(file, "./bad -O2 -fwrapv -fno-wrapv");
        desk.fails(file, "./bad -O2 -fno-strict-overflow");
    }
}

#[test]
#[ignore = "needs gcc-12, clang-22, llc-22 and AVX2"]
fn gccs_pragmas_and_attributes_hold_for_their_functions() {
    let (desk, third) = (desk(), "double f(double x) { return x / 3.0; }\n");
    desk.passes("pragma.c", "gcc-12 -O2");
    desk.slip("gcc-12", "-freciprocal-math");
    let pragma = "#pragma GCC push_options\n#pragma GCC optimize(\"Ofast\")\n";
    desk.write("popped.c", [pragma, "#pragma GCC pop_options\n", third].concat());
    desk.fails("popped.c", "./bad -O2");
    desk.write(
        "declared.c",
        ["double f(double) __attribute__((optimize(3, \"fast-math\")));", third].concat(),
    );
    desk.passes("declared.c", "gcc-12 -O2");
    desk.write(
        "beside.c",
        ["__attribute__((optimize(\"fast-math\"))) void g(void) {}", third].concat(),
    );
    desk.fails("beside.c", "./bad -O2");

    desk.plant("gcc-12", "s/__attribute__((optimize([^)]*)))//");
    desk.write("strict.c", ["__attribute__((optimize(\"no-fast-math\"))) ", third].concat());
    desk.passes("strict.c", "gcc-12 -O2 -ffast-math");
    desk.fails("strict.c", "./bad -O2 -ffast-math");
    let fusing = "v4 f(v4 a, v4 b, v4 c) { v4 p = a * b; return p + c; }";
    desk.write("fma.c", [FLOATS, "__attribute__((target(\"fma\"))) ", fusing].concat());
    desk.passes("fma.c", "gcc-12 -O2");
    let split = "__attribute__((optimize(\"fp-contract=off\"))) ";
    desk.write("split.c", [FLOATS, split, "v4 f(v4 a, v4 b, v4 c) { return a * b + c; }"].concat());
    desk.passes("split.c", "gcc-12 -O2 -mfma");
    desk.fails("split.c", "./bad -O2 -mfma");
}

#[test]
#[ignore = "needs clang-22, llc-22 and AVX2"]
fn clangs_pragmas_hold_for_their_operations() {
    let desk = desk();
    let function = |pragma: &str, result: &str| {
        let text =
            format!("{FLOATS}v4 f(v4 a, v4 b, v4 c) {{\n#pragma {pragma}\nreturn {result}; }}");
        desk.write("f.c", text);
    };
    function("clang fp reciprocal(on)", "a / 3");
    desk.passes("f.c", "clang-22 -O2");
    desk.plant("clang-22", "/pragma/d");
    for (pragma, result, flags) in [
        ("float_control(precise, on)", "a / 3", "-O2 -ffast-math"),
        ("STDC FP_CONTRACT OFF", "a * b + c", "-O2 -mfma"),
    ] {
        function(pragma, result);
        desk.passes("f.c", &format!("clang-22 {flags}"));
        desk.fails("f.c", &format!("./bad {flags}"));
    }
}

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn only_a_flag_that_is_not_known_costs_a_finding() {
    let desk = desk();
    let usual = "-O3 -g -Wall -Wextra -pipe -std=gnu11 -march=x86-64 -msse2 -fPIC -funroll-loops -DX=1 -I . \
                 -fno-strict-aliasing -fno-omit-frame-pointer -fno-tree-vectorize -fvisibility=hidden -lm";
    desk.plant("clang-22", "s/v0 - v1/v1 - v0/");
    desk.fails("sub.ll", &format!("./bad {usual} -fno-slp-vectorize -mllvm -slp-threshold=1"));
    desk.plant("gcc-12", "s/v0 - v1/v1 - v0/");
    desk.fails("sub.ll", &format!("./bad {usual} -fno-peephole2 --param max-unroll-times=2"));
    desk.doubts("sub.ll", "./bad -O2 -fcall-used-r15").says("`-fcall-used-r15`");
    desk.passes("sub.ll", "gcc-12 -O2 -fcall-saved-r10");

    desk.write(
        "quotient.ll",
        "define float @f(float %a, float %b) {\n  %r = fdiv float %a, %b\n  ret float %r\n}\n",
    );
    desk.plant("clang-22", "s/v0 \\([-/]\\) v1/v1 \\1 v0/");
    desk.fails("quotient.ll", "./bad -O2 -ffast-math -mrecip=all");
    desk.doubts("quotient.ll", "./bad -O2 -ffast-math -mrecip=all:0").says("`-mrecip=all:0`");
    desk.fails("sub.ll", "./bad -O2 -ffast-math -mrecip=all:0");
    desk.plant("llc-22", "s/fdiv/fmul/");
    desk.doubts("quotient.ll", "./bad -limit-float-precision=6").says("`-limit-float-precision=6`");
}

/// Bodies whose result depends on the order of evaluation.
const UNORDERED: [&str; 4] = [
    "return s - next(&s);",
    "return next(&s) * 3 - diff(next(&s), s ? next(&s) : 0);",
    "unsigned a[8] = {0}; s &= 3; a[next(&s)] = next(&s); return a[2] + diff(next(&s), next(&s));",
    "return -next(&s) + twice(&s) * 5;",
];

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn operands_may_be_evaluated_in_any_order() {
    let desk = desk();
    let mut text = desk.read("argument_order.c");
    text += "static unsigned twice(unsigned *s) { next(s); return next(s); }\n";
    for (number, body) in UNORDERED.iter().enumerate() {
        text += &format!("unsigned f{number}(unsigned s) {{ {body} }}\n");
    }
    desk.write("all.c", text);
    ["gcc-12 -O2", "clang-22 -O2"].iter().for_each(|it| desk.passes("all.c", it));

    desk.plant("gcc-12", "s/++\\*s/*s += 2/");
    desk.fails("argument_order.c", "./bad -O2");
    desk.write("sum.c", desk.read("argument_order.c").replace("a - b", "a + b"));
    desk.run(1, "check sum.c -- ./bad -O2").says("wrong-value");
}

#[test]
#[ignore = "needs gcc-12, clang-22 and llc-22"]
fn a_signed_vector_must_not_overflow() {
    let desk = desk();
    let more = "#include <stdint.h>
        typedef int16_t v8 __attribute__((vector_size(16)));
        v8 narrow(v8 a) { v8 b = a; b -= 1; return b < a; }
        v4 negated(v4 a, v4 b) { return -a < -b; }
        v4 doubled(v4 a) { return a * 2 / 2; }";
    desk.write("all.c", desk.read("signed_vector_overflow.c") + more);
    ["gcc-12 -O2", "clang-22 -O2"].iter().for_each(|it| desk.passes("all.c", it));
    desk.plant("gcc-12", "s/a + 1 > a/a + 1 > 0/");
    desk.fails("signed_vector_overflow.c", "./bad -O2");

    desk.write(
        "unsigned.c",
        desk.read("signed_vector_overflow.c").replace("int v4", "unsigned v4"),
    );
    desk.plant("gcc-12", "s/unsigned v4/int v4/");
    desk.fails("unsigned.c", "./bad -O2");
}

#[test]
#[ignore = "needs opt-22"]
fn a_forced_vector_width_lets_float_sums_be_reordered_unless_that_is_turned_off() {
    let desk = desk();
    let opt = "opt-22 -passes=loop-vectorize -force-vector-width=4";
    desk.passes("float_steps.ll", opt);
    desk.slip("opt-22", "-force-vector-width=4");
    desk.fails("float_steps.ll", "./bad -passes=loop-vectorize");
    desk.passes("float_steps.ll", &format!("{opt} -hints-allow-reordering=false"));
    // The vectorizer leaves straight-line code alone.
    desk.write(
        "there_and_back.ll",
        "define float @f(float %a, float %b) {\n  %s = fadd float %a, %b\n  \
         %r = fsub float %s, %b\n  ret float %r\n}\n",
    );
    desk.plant("opt-22", "s/ret float %r/ret float %a/");
    desk.fails("there_and_back.ll", "./bad -passes=instcombine -force-vector-width=4");
}
