//! Different spellings of one function read alike, and printing loses nothing.

use laneproof_ir::{Function, Lane, Module, Pointers, Printer};

use crate::function;

const CLEAN: &str = "\
define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b) {
  %v0 = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 3, i32 poison>
  %v1 = add nuw <2 x i8> %v0, <i8 -1, i8 -1>
  ret <2 x i8> %v1
}
";

/// One of each form that the printer has.
const EVERYTHING: &str = r#"target datalayout = "E"

define noundef { <2 x i1>, [2 x i8] } @"a \22b"(ptr align 16 dereferenceable(32) %a, i8 zeroext range(i8 1, 200) %b, <2 x float> nofpclass(snan qnan) %c) {
  %at3.0 = getelementptr i8, ptr %a, i64 4
  %v0 = load <2 x i8>, ptr %at3.0, align 2, !range !{i8 0, i8 9}, !noundef !{}
  %v1 = insertelement <2 x i8> %v0, i8 %b, i32 1
  %v2 = call range(i8 0, 129) <2 x i8> @llvm.abs.v2i8(<2 x i8> noundef %v1, i1 true)
  %v3 = call i8 @llvm.vector.reduce.umax.v2i8(<2 x i8> %v2)
  %v4 = call i8 @llvm.fshr.i8(i8 %v3, i8 undef, i8 3)
  %v5 = fcmp nnan olt <2 x float> %c, <float 0x7FF4000000000000, float 0xBFF0000000000000>
  %v6 = zext nneg i8 %v4 to i16
  %v7 = bitcast i16 %v6 to half
  store half %v7, ptr %a, align 2
  call void @use(half 0xH3C00)
  %r0 = insertvalue { <2 x i1>, [2 x i8] } poison, <2 x i1> %v5, 0
  %r1 = insertvalue { <2 x i1>, [2 x i8] } %r0, i8 %v3, 1, 0
  %r2 = insertvalue { <2 x i1>, [2 x i8] } %r1, i8 %v4, 1, 1
  ret { <2 x i1>, [2 x i8] } %r2
}

declare <2 x i8> @llvm.abs.v2i8(<2 x i8>, i1)
declare i8 @llvm.fshr.i8(i8, i8, i8)
declare i8 @llvm.vector.reduce.umax.v2i8(<2 x i8>)
declare void @use(half)
"#;

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let variants = [
        CLEAN.to_string(),
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace('\n', " ; a } \"comment: {\n"),
        CLEAN.replace('\n', " /* } */ "),
        CLEAN.replace(", ", ",\n    "),
        CLEAN.replace("2 x i", "2xi").replace(", ", ","),
        CLEAN.replace("i32 poison", "i32 undef"),
        CLEAN.replace("<i8 -1, i8 -1>", "splat (i8 255)"),
        CLEAN.replace("%v0", "%\"a name\"").replace(") {", ") local_unnamed_addr #0\n{\nentry:"),
        CLEAN.replace("%a,", "%0,").replace("%b", "%1").replace("%v0 = ", "").replace("%v0", "%3"),
        CLEAN.replace("  ret", "  #dbg_value(i8 0, !1, !DIExpression(a: 1), !2)\n  ret"),
        CLEAN.replace("%v1\n", "%v1, !dbg !7\ndead:\n  br label %dead\n"),
    ];
    for variant in variants {
        assert_eq!(function(&variant).to_string(), CLEAN, "{variant}");
    }
}

#[test]
fn printing_gives_back_what_was_read() {
    assert_eq!(function(EVERYTHING).to_string(), EVERYTHING);
}

#[test]
fn typed_and_opaque_pointers_mean_the_same() {
    let original = function(EVERYTHING);
    let typed = Printer::new(Pointers::Typed).add(&original).to_string();
    assert!(typed.contains("<2 x i8>* ") && !typed.contains("ptr %"), "{typed}");
    assert_eq!(function(&typed), original);
}

#[test]
fn element_addresses_become_byte_offsets() {
    let read = function(
        "define i16 @f(ptr %p) {
           %q = getelementptr inbounds [2 x <4 x i16>], ptr %p, i64 1, i32 1, i8 -1
           %r = load i16, ptr %q
           ret i16 %r
         }",
    );
    assert!(read.to_string().contains("getelementptr i8, ptr %a, i64 22"), "{read}");
}

#[test]
fn floats_keep_their_bits() {
    let bits = |ty: &str, literal: &str| {
        let read = function(&format!("define {ty} @f() {{ ret {ty} {literal} }}"));
        read.constant(read.results[0]).map(|constant| constant.lane(0))
    };
    for (ty, literal, expected) in [
        ("float", "1.5", 0x3fc0_0000),
        ("float", "0x7FF4000000000000", 0x7fa0_0000),
        ("float", "0x36A0000000000000", 1),
        ("half", "-2.000000e+00", 0xc000),
        ("half", "0x3E70000000000000", 1),
        ("bfloat", "1.0", 0x3f80),
        ("double", "-0.0", 1 << 63),
    ] {
        assert_eq!(bits(ty, literal), Some(Lane::Bits(expected)), "{ty} {literal}");
    }
    assert!(Module::parse("define float @f() { ret float 0.1 }").is_err());
}

fn printed(text: &str) -> String {
    Function::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}")).to_string()
}

#[test]
fn a_block_without_a_label_takes_the_next_number() {
    let text = |labels: [&str; 2]| {
        let [first, second] = labels;
        format!(
            "define i8 @f(i1 %0) {{\n br i1 %0, label %2, label %3\n{first} br label %3\n\
             {second} %4 = phi i8 [1, %1], [2, %2]\n ret i8 %4\n}}"
        )
    };
    assert_eq!(printed(&text(["", ""])), printed(&text(["2:\n", "3:\n"])));
}

#[test]
fn hexadecimal_integers_have_the_sign_of_their_first_significant_bit() {
    for (hexadecimal, decimal) in [("s0x8000", -32768), ("s0x0001", -1), ("u0x00FF", 255)] {
        let text = |literal: &str| format!("define i32 @f() {{ ret i32 {literal} }}");
        assert_eq!(printed(&text(hexadecimal)), printed(&text(&decimal.to_string())));
    }
}

#[test]
fn harmless_attributes_and_pasted_spaces_change_nothing() {
    let clean = "define i8 @f(i8 %a) { %r = call i8 @llvm.ctpop.i8(i8 %a)\n ret i8 %r }";
    for variant in [
        clean.replace("call", "notail call"),
        clean.replace(") {", ") cold uwtable(sync) {"),
        clean.replace(' ', "\u{a0}"),
    ] {
        assert_eq!(printed(&variant), printed(clean), "{variant}");
    }
    printed("define void @f(ptr dead_on_return %p) { store i8 0, ptr %p\n ret void }");
}

#[test]
fn memory_effects_are_read_as_tokens() {
    let with = |effects: &str| {
        printed(&format!("define i8 @f(ptr %p) {effects} {{ %r = load i8, ptr %p\n ret i8 %r }}"))
    };
    assert_eq!(with("memory( argmem : read )"), with("memory(argmem: read)"));
    assert_eq!(with("memory(read)"), with("readonly"));
    assert_ne!(with("memory(argmem: readwrite)"), with("memory(argmem: read)"));
}

#[test]
fn splices_of_release_22_are_the_older_one() {
    let splice = |name: &str, operands: &str| {
        printed(&format!(
            "define <4 x i8> @f(<4 x i8> %a, <4 x i8> %b) {{
               %r = call <4 x i8> @llvm.vector.{name}.v4i8({operands})
               ret <4 x i8> %r
             }}"
        ))
    };
    let by = |offset: i32| format!("<4 x i8> %a, <4 x i8> %b, i32 {offset}");
    assert_eq!(splice("splice.left", &by(1)), splice("splice", &by(1)));
    assert_eq!(splice("splice.right", &by(4)), splice("splice", &by(-4)));
    assert_eq!(splice("splice.right", &by(0)), splice("splice", "<4 x i8> %b, <4 x i8> %a, i32 0"));
}
