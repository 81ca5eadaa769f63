//! Functions on values: a real crate's, the same with planted faults, and each kind of specification.

use std::array::from_fn;

use laneproof::{Check, Error, Verdict};
use wide::{f32x4, i16x8};

use crate::closures::{first_finding, panic_message};

#[path = "../../examples/simd_library.rs"]
mod example;

#[test]
fn the_example_passes() {
    example::main();
}

#[test]
fn a_fault_planted_in_each_function_of_the_example_is_caught_with_its_lane() {
    let rotate = |a: [u32; 4], counts: [u32; 4]| {
        let mut lanes = example::rotate_left(a, counts);
        lanes[2] = if counts[2] % 32 == 17 { a[2] << 17 } else { lanes[2] };
        lanes
    };
    let add = |a: [i16; 8], b: [i16; 8]| {
        let mut lanes = example::saturating_add(a, b);
        lanes[5] = (i16x8::new(a) + i16x8::new(b)).to_array()[5];
        lanes
    };
    let minimum = |a: [f32; 4], b: [f32; 4]| {
        let mut lanes = example::minimum(a, b);
        lanes[3] = f32x4::new(a).fast_min(f32x4::new(b)).to_array()[3];
        // `fast_min` may handle a NaN after all, as on Arm.
        lanes[3] = if b[3].is_nan() { b[3] } else { lanes[3] };
        lanes
    };
    for (check, lane, input) in [
        (Check::values("rotl", rotate), 2, "%b = <4 x i32> <0, 0, 17, 0>"),
        (Check::values("sadd.sat", add), 5, "%a = <8 x i16> <0, 0, 0, 0, 0, "),
        (Check::values("minnum", minimum), 3, "%b = <4 x float> <0.0, 0.0, 0.0, nan"),
    ] {
        let report = panic_message(|| check.proptest(1000));
        assert!(report.contains(&format!("lane {lane} of the result has the wrong")), "{report}");
        assert!(report.contains(input), "{report}");
    }
}

fn lookup(table: [u8; 16], indices: [u8; 16]) -> [u8; 16] {
    indices.map(|index| table.get(usize::from(index)).copied().unwrap_or(0))
}

#[test]
fn operations_are_named_as_llvm_names_them() {
    let funnel = |a: u16, b: u16, n: u16| ((u32::from(a) << 16 | u32::from(b)) >> (n % 16)) as u16;
    let checks = [
        Check::values("llvm.fshr", funnel),
        Check::values("rotr", |a: [u8; 8], n: u8| a.map(|lane| lane.rotate_right(n.into()))),
        Check::values("fptosi.sat", |a: [f32; 4]| a.map(|lane| lane as i32)),
        Check::values("uitofp", |a: [u64; 2]| a.map(|lane| lane as f32)),
        Check::values("trunc", |a: [u16; 4]| a.map(|lane| lane as u8)),
        Check::values("trunc", |a: [f64; 2]| a.map(f64::trunc)),
        Check::values("icmp slt", |a: i8, b: i8| a < b),
        Check::values("fcmp ole", |a: [f32; 1], b: [f32; 1]| [-i32::from(a[0] <= b[0])]),
        Check::values("vector.reduce.smax", |a: [i128; 3]| a.into_iter().max()),
        Check::values("uadd.with.overflow", u32::overflowing_add),
        Check::values("udiv", |a: u8, b: u8| a / b),
        Check::values("aarch64.neon.tbl1.v16i8", lookup),
    ];
    checks.into_iter().for_each(|check| check.min_judged(95.0).quickcheck(100));
    // x86 looks at the top bit and the low four.
    assert!(first_finding(Check::values("x86.ssse3.pshuf.b.128", lookup)).is_some());
    assert!(first_finding(Check::values("usub.with.overflow", i8::overflowing_sub)).is_some());
}

#[test]
fn a_specification_may_be_a_function_or_its_body() {
    let body = "%sum = call <2 x i8> @llvm.uadd.sat.v2i8(<2 x i8> %a, <2 x i8> %b)
                %half = lshr <2 x i8> %sum, splat (i8 1)
                ret <2 x i8> %half";
    let halved = |add: fn(u8, u8) -> u8| {
        move |a: [u8; 2], b: [u8; 2]| -> [u8; 2] { from_fn(|lane| add(a[lane], b[lane]) / 2) }
    };
    Check::values(body, halved(u8::saturating_add)).proptest(100);
    assert!(first_finding(Check::values(body, halved(u8::wrapping_add))).is_some());
    let negate = "define half @negate(half %x) {\r\n  %r = fneg half %x\r\n  ret half %r\r\n}";
    Check::values(negate, |bits: u16| bits ^ 0x8000).proptest(100);
    assert!(first_finding(Check::values(negate, |bits: u16| bits | 0x8000)).is_some());
}

#[test]
fn a_panic_is_a_finding_unless_the_specification_has_poison_there() {
    let shift = |a: [u8; 2], n: [u8; 2]| [0, 1].map(|it| a[it].checked_shl(n[it].into()).unwrap());
    let mut check = Check::values("shl", shift);
    (0..=255).for_each(|seed| check.fuzz(&[seed]));
    let summary = check.summary();
    assert!(summary.tested > 50 && summary.reasons[0].0.contains("panics"), "{summary}");

    let finding = first_finding(Check::values("abs", |a: i8| a.checked_abs().unwrap())).unwrap();
    assert_eq!(Verdict::from(&finding), Verdict::Crash);
    assert!(finding.record.evidence.ends_with("%a = i8 128"), "{}", finding.report);
}

#[test]
fn a_specification_that_does_not_fit_is_a_usage_error() {
    let with = |specification| Check::values(specification, |a: [f32; 2]| a);
    for (mut check, words) in [
        (with("saturate"), "\"saturate\" is not an operation"),
        (with("sadd.sat"), "sadd.sat cannot be (<2 x float>) -> <2 x float>"),
        (with("define i64 @f(i64 %a) {\nret i64 %a\n}"), "is (i64) -> i64, but the closure"),
        (with("%r = fneg <2 x float> %a\nret <2 x float> %s"), "line 2"),
        (with("%r = call <2 x float> @g()\nret <2 x float> %r"), "@g"),
        (with("fneg").types("i8"), "takes no types"),
    ] {
        let outcome = check.run(&[]);
        assert!(matches!(&outcome, Err(Error::Usage(why)) if why.contains(words)), "{outcome:?}");
    }
    assert!(panic_message(|| _ = with("fneg").sweep("v2f32")).contains("inputs, not functions"));
    let declining = Check::values("fneg", |_: f32| None::<f32>);
    assert!(panic_message(|| declining.proptest(5)).contains("nothing was checked"));
}
