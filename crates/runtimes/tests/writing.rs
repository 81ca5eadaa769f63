//! What is written, as far as that can be told without a runtime.

use laneproof_ir::Function;
use laneproof_runtimes::{Dialect, Isa, Language};

const JAVA: Dialect = Dialect::JavaVectors { release: 25, widest: 512 };
const AVX: Dialect = Dialect::CSharp { release: 10, intrinsics: Some(Isa::Avx2) };

fn function(signature: &str, body: &str) -> Function {
    format!("define {signature} {{\n{}\n}}", body.replace("; ", "\n")).parse().unwrap()
}

#[track_caller]
fn assert_has(dialect: Dialect, function: &Function, wanted: &str) {
    let text = dialect.write(function, 0).unwrap().text();
    assert!(text.contains(wanted), "no {wanted:?} in\n{text}");
}

#[test]
fn masks_are_written_as_users_write_them() {
    let masked = function(
        "<4 x i32> @f(<4 x i32> %a, <4 x i32> %b, <4 x float> %x)",
        "%m = fcmp olt <4 x float> %x, zeroinitializer; %s = shl <4 x i32> %a, splat (i32 3); \
         %r = select <4 x i1> %m, <4 x i32> %s, <4 x i32> %a; ret <4 x i32> %r",
    );
    assert_has(JAVA, &masked, ".lanewise(LSHL, (int) 3, ");
    assert_has(JAVA, &masked, ".cast(IntVector.SPECIES_128))");
    assert_has(Dialect::Go(Isa::Avx512), &masked, "v0.ShiftAllLeft(3).Merge(v0, ");
    assert_has(AVX, &masked, "Avx2.BlendVariable(v0, Avx2.ShiftLeftLogical(v0, 3), Avx2.Compare(");
    let counted = function(
        "i4 @f(<4 x i16> %a, <4 x i16> %b)",
        "%m = icmp eq <4 x i16> %a, %b; %n = bitcast <4 x i1> %m to i4; \
         %r = call i4 @llvm.ctpop.i4(i4 %n); ret i4 %r",
    );
    assert_has(JAVA, &counted, "(ShortVector.SPECIES_64, a1, 0)).trueCount()");
}

#[test]
fn the_bits_of_a_mask_are_trusted_to_have_zeros_above_them() {
    let portable = Dialect::CSharp { release: 10, intrinsics: None };
    let bits = |lanes: usize| {
        let (ty, mask) = (format!("<{lanes} x i32>"), format!("<{lanes} x i1>"));
        function(
            &format!("i32 @f({ty} %a, {ty} %b)"),
            &format!(
                "%m = icmp eq {ty} %a, %b; %n = xor {mask} %m, splat (i1 true); \
                 %p = bitcast {mask} %n to i{lanes}; %r = zext i{lanes} %p to i32; ret i32 %r"
            ),
        )
    };
    assert_has(portable, &bits(4), "(~Vector128.Equals(");
    assert_has(portable, &bits(4), ".ExtractMostSignificantBits()));");
    // The register has two lanes more than this vector.
    assert_has(portable, &bits(2), ".ExtractMostSignificantBits())) & 3);");
}

#[test]
fn a_constant_that_rises_evenly_is_the_index_of_a_loop() {
    let rotated = function(
        "<4 x i64> @f(<4 x i64> %a)",
        "%r = call <4 x i64> @llvm.fshl.v4i64(<4 x i64> %a, <4 x i64> %a, <4 x i64> <i64 0, i64 1, i64 2, i64 3>); \
         ret <4 x i64> %r",
    );
    let wanted =
        "for (int i = 0; i < a1.length; i++) a1[i] = Long.rotateLeft(a0[i], (int) ((long) i));";
    assert_has(Dialect::JavaLoops, &rotated, wanted);
}

#[test]
fn an_older_release_gets_nothing_that_it_lacks() {
    let bound = function(
        "<4 x i32> @f(<4 x i32> %a, <4 x i32> %b)",
        "%r = call <4 x i32> @llvm.umax.v4i32(<4 x i32> %a, <4 x i32> %b); ret <4 x i32> %r",
    );
    assert_has(JAVA, &bound, "lanewise(UMAX, ");
    assert_has(Dialect::JavaVectors { release: 17, widest: 256 }, &bound, "compare(UNSIGNED_LT, ");
}

#[test]
fn only_webassembly_fixes_the_bits_of_a_negated_nan() {
    let negated = function("float @f(float %a)", "%r = fneg float %a; ret float %r");
    assert_eq!(*Language::WebAssembly.meaning(&negated), negated);
    assert!(Language::Java.meaning(&negated).to_string().contains("fmul float"));
}

#[test]
fn only_webassembly_keeps_a_signalling_constant_from_being_quieted() {
    let constant =
        |bits| function("<2 x float> @f()", &format!("ret <2 x float> <float 1.0, float {bits}>"));
    let [signalling, quiet] = ["0x7FF0000020000000", "0x7FF8000020000000"].map(constant);
    assert!(Language::CSharp.meaning(&signalling).to_string().contains("fmul"));
    assert_eq!(*Language::CSharp.meaning(&quiet), quiet);
    assert_eq!(*Language::WebAssembly.meaning(&signalling), signalling);
}

#[test]
fn java_has_one_nan() {
    let swapped = function(
        "<2 x float> @f(<2 x float> %a)",
        "%r = shufflevector <2 x float> %a, <2 x float> %a, <2 x i32> <i32 1, i32 0>; ret <2 x float> %r",
    );
    assert!(Language::Java.meaning(&swapped).to_string().contains("fmul"));
    assert_eq!(*Language::Go.meaning(&swapped), swapped);
}

#[test]
fn what_no_runtime_has_is_named() {
    for (signature, body, reason) in [
        ("i8 @f(ptr %p)", "%r = load i8, ptr %p; ret i8 %r", "a pointer"),
        ("<2 x i7> @f(<2 x i7> %a)", "ret <2 x i7> %a", "the type <2 x i7>"),
        ("float @f(float %a)", "%r = frem float %a, %a; ret float %r", "frem"),
    ] {
        let written = Dialect::WebAssembly.write(&function(signature, body), 0);
        assert_eq!(written.err().unwrap().to_string(), reason);
    }
}
