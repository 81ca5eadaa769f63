//! A function that is not lowered is refused with its reason.

use laneproof_ir::ByteOrder;
use laneproof_lower::{Budget, LowerError, Target, lower};

use crate::support::*;

#[test]
fn each_refusal_names_its_reason() {
    let many: Vec<_> = (0..600).map(|index| format!("<4 x i64> %a{index}")).collect();
    let many = format!("define <4 x i64> @f({}) {{ ret <4 x i64> %a0 }}", many.join(", "));
    let cases = [
        ("define i8 @f(i8 %a) { %r = add i8 %a, %a ret i8 %r }", "`add` is not lowered"),
        ("define <3 x i32> @f(<3 x i32> %a) { ret <3 x i32> %a }", "has type <3 x i32>"),
        ("define <4 x i8> @f(<4 x i8> %a) { ret <4 x i8> %a }", "has type <4 x i8>"),
        ("define i7 @f(i7 %a) { ret i7 %a }", "has type i7"),
        ("define void @f() { ret void }", "does not return one"),
        ("define signext i8 @f(i8 %a) { ret i8 %a }", "signext"),
        ("define <64 x i64> @f(<64 x i64> %a) { ret <64 x i64> %a }", "more than 2048 bits"),
        (
            "define i8 @f(i8 %a) { %v = bitcast i8 %a to <2 x i4> %r = bitcast <2 x i4> %v to i8 ret i8 %r }",
            "`bitcast` is not lowered at type <2 x i4>",
        ),
        (&many, "bytes of parameters"),
    ];
    for (text, reason) in cases {
        for target in Target::ALL {
            let message = lower(&parse(text), target, Budget::Quick).unwrap_err().to_string();
            assert!(message.contains(reason), "{message}");
        }
    }
}

#[test]
fn byte_order_and_name_must_suit_the_assembler() {
    let mut function = shuffle(vector(2, 64), &[1, 0], false);
    function.byte_order = ByteOrder::Big;
    assert_eq!(lower(&function, Target::Neon, Budget::Quick).err(), Some(LowerError::BigEndian));
    function.name = "two\nlines".into();
    assert_eq!(lower(&function, Target::Neon, Budget::Quick).err(), Some(LowerError::Name));
}
