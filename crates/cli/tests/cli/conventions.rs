//! What machine code is held to beyond its results: modes, flags, ordered accesses, far offsets, and
//! the registers that it must keep.

use laneproof_exec::Target;
use serde_json::Value;

use crate::support::{Desk, Said, corpus};

const X86: &str = "-mtriple=x86_64-linux-gnu";
const SVE: &str = "-mtriple=aarch64-linux-gnu -mattr=+sve";
const RISCV: &str = "-mtriple=riscv64-linux-gnu -mattr=+m,+f,+d,+v";

fn flags(target: &Target) -> String {
    [&["-mtriple", target.triple], target.vector_flags].concat().join(" ")
}

fn text_of(file: &str) -> String {
    std::fs::read_to_string(corpus(&format!("conventions/{file}"))).unwrap()
}

/// Checks a module with an llc 22 whose input `sed` edits first.
struct Bench(Desk);

impl Bench {
    fn new() -> Self {
        let desk = Desk::new();
        desk.install_edited_llc("fault.sed");
        Self(desk)
    }

    #[track_caller]
    fn check(&self, status: i32, (module, fault): (&str, &str), flags: &str) -> Said {
        println!("{flags}: {fault}");
        self.0.write("case.ll", module);
        self.0.write("fault.sed", fault);
        let words =
            format!("check case.ll --no-reduce --json --min-judged 90% -- ./edited-llc {flags}");
        Said::by(self.0.command(&words).env("PATH", self.0.path("bin")), status)
    }

    /// The edit is a finding with these words, and the module passes without it.
    #[track_caller]
    fn catches(&self, (module, fault): (&str, &str), flags: &str, words: &str) {
        self.check(0, (module, ""), flags);
        self.check(1, (module, fault), flags).says(words);
    }
}

fn row(said: &Said, function: &str) -> Value {
    said.rows().into_iter().find(|it| it["function"] == function).unwrap()
}

/// It returns bits, since 32-bit x86 carries no `float` intact.
const DIVIDE: &str = r#"define i32 @f(float %a, float %b) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %bits = bitcast float %r to i32
  ret i32 %bits
}
"#;

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn right_code_passes_on_every_target() {
    let bench = Bench::new();
    let module = ["strict.ll", "ordered.ll", "routines.ll"].map(text_of).concat();
    for target in Target::ALL {
        let atomics = if target.intrinsics == "llvm.riscv." { ",+a" } else { "" };
        let said = bench.check(0, (&module, ""), &(flags(target) + atomics));
        let note = |function| row(&said, function).to_string();
        assert_eq!(note("narrow").contains("not compared"), target.intrinsics != "llvm.x86.");
        assert!(note("local").contains("own stack") && note("atomic").contains("among threads"));
        assert!(note("rem").contains("status flags"), "{target}");
        assert_eq!(note("faddf32").contains("rounding modes"), target.name == "wasm32");
    }
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_flag_too_many_and_a_wrong_mode_are_caught_on_every_target() {
    let bench = Bench::new();
    let spare = r"/%r = call/{p;s/%r =/%spare =/;s/%a, float %b/%b, float %a/}";
    // For LoongArch llc calls a routine, which raises nothing.
    for target in Target::ALL.iter().filter(|it| !["wasm32", "loongarch64"].contains(&it.name)) {
        bench.check(1, (DIVIDE, spare), &flags(target)).says("which the source does not");
    }
    let third = DIVIDE.replace("(float %a, float %b, meta", "(float 1.0, float 3.0, meta");
    let folded = "s/%r = call.*/%r = fdiv float 1.0, 3.0/";
    for target in Target::ALL.iter().filter(|it| it.name != "wasm32") {
        bench.check(1, (&third, folded), &flags(target)).says("the rounding is");
    }
    let unused = DIVIDE.replace("bitcast float %r", "bitcast float %a");
    bench.catches((&unused, "/%r = call/d"), X86, "does not raise");
}

#[test]
#[ignore = "needs llc-19 and llc-22"]
fn a_spare_lane_raises_no_flag() {
    let (desk, file) = (Desk::new(), corpus("conventions/x86_strict_min_reads_spare_lanes.ll"));
    desk.run(1, &format!("check {file} --no-reduce -- llc-22 {X86}")).says("raises invalid");
    desk.run(0, &format!("check {file} -- llc-19 {X86}"));
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn each_register_that_must_be_kept_is_watched() {
    let (bench, [sve, int]) = (Bench::new(), ["sve.ll", "int.ll"].map(text_of));
    let under = |convention| int.replace("define", &format!("define {convention}"));
    let vector_call = sve.replace("define", "define riscv_vector_cc");
    let with = |code| format!("/12345/a call void asm sideeffect \"{code}\", \"\"()");
    for (module, flags, code) in [
        (&sve, SVE, "mov z16.s, #0"),
        (&sve, SVE, "pfalse p4.b"),
        (&sve, SVE, "pfalse p15.b"),
        (&under("aarch64_vector_pcs"), SVE, "mov v8.d[1], xzr"),
        (&vector_call, RISCV, "vmv1r.v v31, v8"),
        (&int, "-mtriple=i686-linux-gnu", "fld1"),
        (&int, RISCV, "li tp, 1"),
        (&int, "-mtriple=powerpc64le-linux-gnu", "li 13, 1"),
    ] {
        let words = if code == "fld1" { "x87 stack" } else { "callee-saved" };
        bench.catches((module, &with(code)), flags, words);
    }
    // These are the caller's to save.
    bench.check(0, (&sve, &with("mov z24.s, #0; pfalse p3.b")), SVE);
    bench.check(0, (&int, &with("mov z16.s, #0; pfalse p4.b")), SVE);
    bench.check(0, (&sve, &with("vmv1r.v v31, v8")), RISCV);
}

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn a_narrow_argument_has_garbage_above_it() {
    let (bench, module) = (Bench::new(), text_of("widen.ll"));
    // On the others the edit need not change the code.
    let trusts =
        |it: &&Target| !["llvm.x86.", "llvm.aarch64.", "llvm.wasm."].contains(&it.intrinsics);
    for target in Target::ALL.iter().filter(trusts) {
        bench.catches((&module, "/^define/s/(i8 %/(i8 zeroext %/"), &flags(target), "wrong-value");
    }
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn code_for_other_encodings_or_registers_is_not_run() {
    let (bench, flags) = (Bench::new(), "-mtriple=riscv64-linux-gnu -mattr=+m,+zfinx,+zdinx");
    bench.check(2, (&text_of("fadd.ll"), ""), flags).says("takes over the encodings");
    bench.check(0, (&text_of("int.ll"), ""), flags);
    let embedded = "-mtriple=riscv32-linux-gnu -target-abi=ilp32e";
    bench.check(2, (&text_of("int.ll"), ""), embedded).says("need not keep s2");
}

#[test]
#[ignore = "needs llc-15, llc-16, llc-19, llc-22, lld and qemu-user"]
fn a_predicated_intrinsic_of_mve_is_judged() {
    let (desk, file) = (Desk::new(), corpus("conventions/mve_predicated_fma_keeps_wrong_lanes.ll"));
    for (release, status) in [(15, 1), (16, 1), (19, 1), (22, 0)] {
        let llc = format!("llc-{release} -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp");
        desk.run(status, &format!("check {file} --no-reduce -- {llc}"));
    }
}

const DEVICE: &str = "define i8 @f(ptr %p, ptr %q, i32 %a) {
  %x = load volatile i32, ptr %p
  store volatile i32 %a, ptr %q
  %r = trunc i32 %x to i8
  ret i8 %r
}
";

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn ordered_accesses_keep_their_number_width_and_order() {
    let bench = Bench::new();
    let split = "s/store volatile i32 %a, ptr %q/%high = lshr i32 %a, 16\\n%h = trunc i32 %high to i16\\n\
                 %l = trunc i32 %a to i16\\n%q2 = getelementptr i8, ptr %q, i32 2\\n\
                 store volatile i16 %l, ptr %q\\nstore volatile i16 %h, ptr %q2/";
    let apart = DEVICE.replace("ptr %p, ptr %q", "ptr noalias %p, ptr noalias %q");
    for flags in [X86, "-mtriple=i686-linux-gnu"] {
        bench.catches((DEVICE, "/%x = /s/volatile//"), flags, "0 times, and the source once");
        bench.check(1, (DEVICE, "/store volatile i32/p"), flags).says("2 times");
        bench.check(1, (DEVICE, split), flags).says("at another width");
        bench.check(1, (&apart, "/%x = /{h;d};/store volatile i32/G"), flags).says("another order");
    }
    let atomic = DEVICE.replace("volatile i32, ptr %p", "atomic i32, ptr %p monotonic, align 4");
    bench.catches((&atomic, "s/load atomic \\(.*\\) monotonic/load \\1/"), X86, "monotonic load");
    let unused = DEVICE.replace("trunc i32 %x", "trunc i32 %a");
    for target in Target::ALL.iter().filter(|it| it.name != "wasm32") {
        bench.check(1, (&unused, "/%x = /s/volatile//"), &flags(target)).says("a volatile load");
    }
}

#[test]
#[ignore = "needs llc-22"]
fn a_volatile_load_that_llc_makes_conditional_is_caught() {
    let (desk, file) = (Desk::new(), corpus("conventions/x86_cmov_skips_volatile_load.ll"));
    desk.run(1, &format!("check {file} --no-reduce -- llc-22 {X86}")).says("0 times");
    desk.run(0, &format!("check {file} -- llc-22 {X86} -x86-cmov-converter=false"));
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn an_offset_that_is_cut_to_32_bits_is_caught() {
    let bench = Bench::new();
    let function = |index: &str, access: &str| {
        format!(
            "define i32 @f(ptr %p, i64 %i, i32 %a) {{\n  \
             %q = getelementptr inbounds i32, ptr %p, i64 {index}\n  {access}\n}}\n"
        )
    };
    let (load, store) = ("%x = load i32, ptr %q\nret i32 %x", "store i32 %a, ptr %q\nret i32 0");
    let cut = "s/%q = \\(.*\\) i64 %i/%low = trunc i64 %i to i32\\n%q = \\1 i32 %low/";
    for target in Target::ALL.iter().filter(|it| it.pointer_bits == 64) {
        let far = function("1073741825", store);
        bench.catches((&far, "s/1073741825/1/"), &flags(target), "wrong-value");
    }
    bench.catches((&function("-1073741825", load), "s/1073741825/1/"), X86, "wrong-value");
    bench.catches((&function("%i", load), cut), X86, "wrong-value");
    bench.catches((&function("%i", store), cut), X86, "wrong-value");
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_pointer_that_is_cut_to_32_bits_is_caught() {
    let bench = Bench::new();
    let function = |ty: &str, uses: &str| {
        format!(
            "define {ty} @f(ptr %p, ptr %q, i1 %c, ptr %out) {{\n  %old = load i32, ptr %p\n  \
             %s = select i1 %c, ptr %p, ptr %q\n  {uses}\n}}\n"
        )
    };
    let cut =
        "s/%s = \\(.*\\)/%t = \\1\\n%i = ptrtoint ptr %t to i32\\n%s = inttoptr i32 %i to ptr/";
    let load = function("i32", "%x = load i32, ptr %s\nret i32 %x");
    for target in Target::ALL.iter().filter(|it| it.pointer_bits == 64) {
        bench.catches((&load, cut), &flags(target), "new-ub");
    }
    for (ty, uses) in [("ptr", "ret ptr %s"), ("void", "store ptr %s, ptr %out\nret void")] {
        bench.catches((&function(ty, uses), cut), X86, "wrong-value");
    }
}

#[test]
#[ignore = "needs llc-22"]
fn pointers_are_judged_on_a_machine_that_cannot_map_far() {
    let desk = Desk::new();
    desk.write("case.ll", "define i32 @f(ptr %p) {\n  %x = load i32, ptr %p\n  ret i32 %x\n}\n");
    desk.install("cramped", "#!/bin/sh\nulimit -v 4000000\nexec \"$@\"\n");
    desk.run(0, "check case.ll --runner ./cramped -- llc-22");
}

#[test]
#[ignore = "needs llc-22"]
fn a_callee_that_is_only_tuned_otherwise_excuses_no_fault() {
    let module = r#"define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b) "target-features"="+fast-hops" {
  %c = call <4 x i32> @g(<4 x i32> %a)
  %r = mul <4 x i32> %c, %b
  ret <4 x i32> %r
}
define internal <4 x i32> @g(<4 x i32> %a) {
  ret <4 x i32> %a
}
"#;
    Bench::new().catches((module, "s/%r = mul/%r = add/"), X86, "wrong-value");
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn what_qemu_rounds_wrongly_excuses_no_other_fault() {
    let negated = r#"define double @f(double %a, double %b, double %c) strictfp {
  %s = call double @llvm.experimental.constrained.fma.f64(double %a, double %b, double %c, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  %r = fneg double %s
  ret double %r
}
"#;
    let converted = "define float @f(i64 %a, i64 %b) {\n  %d = sub i64 %a, %b\n  \
                     %r = sitofp i64 %d to float\n  ret float %r\n}\n";
    let swap = "/%s = /s/%b, double %c/%c, double %b/";
    let power = "-mtriple=powerpc64le-linux-gnu -mcpu=pwr8";
    let bench = Bench::new();
    for (case, flags) in [
        ((negated, swap), "-mtriple=s390x-linux-gnu -mcpu=z15"),
        ((negated, swap), power),
        ((converted, "s/%d = sub/%d = add/"), power),
    ] {
        bench.check(1, case, flags).says("wrong-value");
    }
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_test_against_zero_that_only_qemu_leaves_quiet_is_no_finding() {
    let module = r#"define i1 @f(float %a) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp.f32(float %a, float 0.0, metadata !"ogt", metadata !"fpexcept.strict") strictfp
  ret i1 %r
}
"#;
    let z = "-mtriple=s390x-linux-gnu -mcpu=z16";
    Bench::new().catches((module, "/%r = /s/fcmp.f32/fcmps.f32/"), z, "raises invalid");
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_contracted_sum_of_halves_may_keep_the_precision_of_float() {
    let module = "define <2 x i1> @f(half %a, <2 x half> %b, half %c) {
  %sum = fadd contract half %c, %a
  %lanes = insertelement <2 x half> poison, half %sum, i32 0
  %r = fcmp nnan ninf contract oeq <2 x half> %b, %lanes
  ret <2 x i1> %r
}
";
    let loongarch = "-mtriple=loongarch64-linux-gnu -mattr=+d,+lsx";
    Bench::new().catches((module, "/%r = /s/oeq/one/"), loongarch, "wrong-value");
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_fault_beside_ldexp_or_frexp_is_not_laid_on_their_helpers() {
    let (bench, module) = (Bench::new(), text_of("routines.ll"));
    let fault =
        "s/%out = \\(call .*f64.i32\\)(double %x/%y = fneg double %x\\n%out = \\1(double %y/";
    for flags in [X86, "-mtriple=s390x-linux-gnu"] {
        let said = bench.check(1, (&module, fault), flags);
        assert_eq!(["ldd", "fr"].map(|it| row(&said, it)["verdict"].clone()), ["wrong-value"; 2]);
    }
}

#[test]
#[ignore = "needs llc-22"]
fn an_exponent_that_is_not_converted_is_caught_where_the_cpu_has_avx512() {
    let (desk, file) = (Desk::new(), corpus("conventions/x86_ldexp_exponent_not_converted.ll"));
    let has_avx512 = std::fs::read_to_string("/proc/cpuinfo").unwrap().contains("avx512f");
    let words = format!("check {file} --no-reduce -- llc-22 {X86} -mattr=+avx512f");
    match has_avx512 {
        true => desk.run(1, &words).says("wrong-value"),
        false => desk.run(2, &words).says("unsupported"),
    };
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn a_scalable_function_runs_at_its_longest_length() {
    let (bench, module) = (Bench::new(), text_of("sve.ll"));
    let wrong_at = |vscale| {
        format!(
            "s/ret \\(.*\\) %r$/%scale = call i32 @llvm.vscale.i32()\\n%is = icmp eq i32 %scale, {vscale}\\n\
             %wrong = select i1 %is, \\1 %a, \\1 %r\\nret \\1 %wrong/"
        )
    };
    bench.check(1, (&module, &wrong_at(16)), SVE).says("2048 bits");
    bench.check(1, (&module, &wrong_at(16)), RISCV).says("1024 bits");
    let bounded = module.replace(") {", ") vscale_range(1,8) {");
    bench.check(1, (&bounded, &wrong_at(8)), SVE).says("1024 bits");
}
