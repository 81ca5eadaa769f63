//! Malformed text is an error with its line; text outside the subset costs one function.

use laneproof_ir::Module;

fn with_line_two(line: &str) -> String {
    format!(
        "define i8 @f(<2 x i8> %v, i8 %x) {{\n  {line}\n  ret i8 %x\n}}\n\
         define i8 @next(i8 %x) {{\n  ret i8 %x\n}}\n"
    )
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (line, cause) in [
        (
            "%r = shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 4>",
            "index 4 is out of range",
        ),
        ("%r = shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 -1>", "index -1 is out"),
        ("%r = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 0>", "needs 2 lanes"),
        ("%r = add i8 %x, %missing", "%missing is not defined"),
        ("%r = add i16 %x, 1", "%x has type i8, not i16"),
        ("%x = add i8 1, 1", "%x is defined twice"),
        ("%r = shuffle i8 %x", "expected an instruction, found `shuffle`"),
        ("%r = zext i8 %x to i4", "zext cannot make i4"),
        ("%r = and nuw i8 %x, 1", "does not take these flags"),
        ("%r = bitcast <0 x i8> undef to i8", "holds nothing"),
        ("%r = call i8 @nowhere()", "@nowhere is not declared"),
        ("%r = call i8 @llvm.fshl.i8(i8 %x, i8 %x)", "fshl cannot make"),
    ] {
        let error = Module::parse(with_line_two(line)).unwrap_err();
        assert!(error.line == 2 && error.cause.contains(cause), "{line}: {error}");
    }
}

#[test]
fn broken_structure_is_an_error() {
    for (text, line) in [
        ("\nnot llvm", 2),
        ("define void @f() {\n  br label %b\nb:\n  call void @g(\n}", 5),
        ("declare void @g()\nnonsense", 2),
        ("define void @f() {\n  ret void\n", 1),
        ("define void @f() {\n}", 2),
        ("define void @f() { ret void }\ndefine void @f() { ret void }", 2),
        ("define void @f() {\n  br label %nowhere\n}", 2),
    ] {
        assert_eq!(Module::parse(text).unwrap_err().line, line, "{text}");
    }
}

#[test]
fn an_unsupported_function_has_a_reason_and_spares_the_next() {
    let deep = format!("%r = freeze {}i8{} undef", "[1 x ".repeat(100_000), "]".repeat(100_000));
    for (line, reason) in [
        ("%r = freeze <4097 x i8> zeroinitializer", "more than 4096 lanes"),
        ("%r = freeze <99999999999999999999999 x i8> undef", "more than 4096 lanes"),
        ("%r = freeze <vscale x 2 x i8> undef", "scalable"),
        ("%r = add i256 0, 0", "wider than 128 bits"),
        ("%r = alloca i8", "alloca"),
        ("call void @llvm.assume(i1 true)", "@llvm.assume"),
        ("br label %again\nagain:\n  br i1 undef, label %again, label %out\nout:", "a loop"),
        (&deep, "levels"),
    ] {
        let module = Module::parse(with_line_two(line)).unwrap();
        let [first, next] = module.definitions() else { panic!("two definitions") };
        assert!(first.function().unwrap_err().to_string().contains(reason), "{reason}");
        assert!(next.function().is_ok());
    }
}

#[test]
fn a_value_is_defined_on_every_path_to_its_use() {
    let arms = "br i1 undef, label %a, label %b\na:\n%y = add i8 %x, 1\nbr label %b\nb:\n";
    assert!(Module::parse(with_line_two(&format!("{arms}%z = phi i8 [%y, %a], [%x, %0]"))).is_ok());
    let error = Module::parse(with_line_two(&format!("{arms}%z = add i8 %y, 1"))).unwrap_err();
    assert!(error.cause.contains("%b uses a value of %a"), "{error}");
}

#[test]
fn no_truncation_of_a_file_panics_or_gives_an_invalid_function() {
    let text = include_str!("../../../../corpus/warp/broadcast_noundef.ll");
    let parsed: Vec<_> =
        (0..text.len()).filter_map(|end| Module::parse(&text[..end]).ok()).collect();
    assert!(!parsed.is_empty() && parsed.len() < text.len());
    for definition in parsed.iter().flat_map(Module::definitions) {
        assert!(
            definition
                .function()
                .ok()
                .is_none_or(|function| function.verify_straight_line().is_ok())
        );
    }
}
