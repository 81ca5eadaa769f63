//! The interpreter on defined lanes, against Rust's own integers and the instruction sets' manuals.

use laneproof_ir::{BinaryOp, Element, Flags, Lane, Node, Op, Type, Value};
use laneproof_oracle::{EvalError, evaluate};

use crate::{evaluate_lane, function, lanes};

/// The lane, or `None` for undefined behaviour.
fn on_bytes(op: BinaryOp, flags: Flags, a: u8, b: u8) -> Option<Lane> {
    let node = Node::new(Op::Binary(op), Type::int(8), &[Value::at(0); 2]).with_flags(flags);
    evaluate_lane(&node, Element::Int(8), &[Lane::Bits(a.into()), Lane::Bits(b.into())]).ok()
}

#[test]
fn byte_arithmetic_is_rusts() {
    use BinaryOp::*;
    let lane = |value: Option<u8>| Some(value.map_or(Lane::Poison, |it| Lane::Bits(it.into())));
    let signed = |value: Option<i8>| lane(value.map(|it| it as u8));
    let none = Flags::empty();
    for (a, b) in (0..=255_u8).flat_map(|a| (0..=255_u8).map(move |b| (a, b))) {
        let (x, y, amount) = (a as i8, b as i8, u32::from(b));
        let rows = [
            (Add, none, lane(Some(a.wrapping_add(b)))),
            (Add, Flags::NUW, lane(a.checked_add(b))),
            (Add, Flags::NSW, signed(x.checked_add(y))),
            (Sub, Flags::NUW, lane(a.checked_sub(b))),
            (Sub, Flags::NSW, signed(x.checked_sub(y))),
            (Mul, Flags::NUW, lane(a.checked_mul(b))),
            (Mul, Flags::NSW, signed(x.checked_mul(y))),
            (UDiv, none, a.checked_div(b).and_then(|it| lane(Some(it)))),
            (URem, none, a.checked_rem(b).and_then(|it| lane(Some(it)))),
            (
                SDiv,
                Flags::EXACT,
                x.checked_div(y).and_then(|it| signed((it * y == x).then_some(it))),
            ),
            (SRem, none, x.checked_rem(y).and_then(|it| signed(Some(it)))),
            (Or, Flags::DISJOINT, lane((a & b == 0).then_some(a | b))),
            (Shl, none, lane(a.checked_shl(amount))),
            (Shl, Flags::NUW, lane(a.checked_shl(amount).filter(|_| a.leading_zeros() >= amount))),
            (
                Shl,
                Flags::NSW,
                signed((b < 8).then(|| i8::try_from(i32::from(x) << b).ok()).flatten()),
            ),
            (
                LShr,
                Flags::EXACT,
                lane(a.checked_shr(amount).filter(|_| a.trailing_zeros() >= amount)),
            ),
            (AShr, none, signed(x.checked_shr(amount))),
            (SMin, none, signed(Some(x.min(y)))),
            (UMax, none, lane(Some(a.max(b)))),
            (UAddSat, none, lane(Some(a.saturating_add(b)))),
            (SAddSat, none, signed(Some(x.saturating_add(y)))),
            (SSubSat, none, signed(Some(x.saturating_sub(y)))),
        ];
        for (op, flags, expected) in rows {
            assert_eq!(on_bytes(op, flags, a, b), expected, "{op:?} {flags:?} {a}, {b}");
        }
    }
}

fn result(signature: &str, body: &str, arguments: &[Vec<Lane>]) -> Vec<Lane> {
    evaluate(&function(signature, body), arguments).unwrap().results.remove(0)
}

#[test]
fn odd_and_full_widths() {
    let of = |ty: &str, body: &str| result(&format!("{ty} ()"), body, &[])[0];
    assert_eq!(of("i7", "%r = call i7 @llvm.fshl.i7(i7 1, i7 0, i7 9)"), Lane::Bits(4));
    assert_eq!(of("i7", "%r = call i7 @llvm.fshr.i7(i7 1, i7 2, i7 7)"), Lane::Bits(2));
    assert_eq!(
        of("i128", "%r = call i128 @llvm.fshr.i128(i128 1, i128 2, i128 129)"),
        Lane::Bits(1 << 127 | 1)
    );
    assert_eq!(of("i128", "%r = add nuw i128 -1, 1"), Lane::Poison);
    assert_eq!(of("i48", "%r = call i48 @llvm.bswap.i48(i48 258)"), Lane::Bits(0x0201 << 32));
    assert_eq!(of("i5", "%r = call i5 @llvm.ctlz.i5(i5 2, i1 true)"), Lane::Bits(3));
    assert_eq!(of("i5", "%r = call i5 @llvm.abs.i5(i5 -16, i1 true)"), Lane::Poison);
    assert_eq!(of("i4", "%r = trunc nsw i8 8 to i4"), Lane::Poison);
}

#[test]
fn bitcasts_and_stores_follow_the_byte_order() {
    let body = "%r = bitcast <4 x i4> <i4 1, i4 2, i4 3, i4 5> to i16";
    assert_eq!(result("i16 ()", body, &[]), lanes([0x5321]));
    assert_eq!(result("big i16 ()", body, &[]), lanes([0x1235]));
    for (order, expected) in [("", [2, 1, 9]), ("big ", [1, 2, 9])] {
        let store =
            function(&format!("{order}void (ptr dereferenceable(3) %p)"), "store i16 258, ptr %p");
        assert_eq!(evaluate(&store, &[lanes([9; 3])]).unwrap().buffers, [lanes(expected)]);
    }
}

#[test]
fn target_intrinsics() {
    let call = |ty: &str, name: &str, operands: &[(&str, Vec<u128>)]| {
        let params: Vec<_> =
            operands.iter().enumerate().map(|(index, (ty, _))| format!("{ty} %p{index}")).collect();
        let params = params.join(", ");
        let arguments: Vec<_> = operands.iter().map(|(_, values)| lanes(values.clone())).collect();
        result(
            &format!("{ty} ({params})"),
            &format!("%r = call {ty} @llvm.{name}({params})"),
            &arguments,
        )
    };
    let (d, q, y) = ("<8 x i8>", "<16 x i8>", "<32 x i8>");
    let indices = [0x13, 0x83].repeat(16);
    let expected = [[103, 0].repeat(8), [119, 0].repeat(8)].concat();
    assert_eq!(
        call(y, "x86.avx2.pshuf.b", &[(y, (100..132).collect()), (y, indices)]),
        lanes(expected)
    );

    let ty = "<8 x i32>";
    let indices = vec![7, 8, 9, 0, 4, 4, 15, 3];
    assert_eq!(
        call(ty, "x86.avx2.permd", &[(ty, (10..18).collect()), (ty, indices)]),
        lanes([17, 10, 11, 10, 14, 14, 17, 13])
    );
    let packed = call(
        "<16 x i16>",
        "x86.avx2.packusdw",
        &[(ty, vec![1, 0x10000, 0xffff_ffff, 4, 5, 6, 7, 8]), (ty, (11..19).collect())],
    );
    assert_eq!(packed, lanes([1, 0xffff, 0, 4, 11, 12, 13, 14, 5, 6, 7, 8, 15, 16, 17, 18]));

    let ty = "<4 x double>";
    let indices = ("<4 x i64>", vec![2, 1, 0, 3]);
    assert_eq!(
        call(ty, "x86.avx.vpermilvar.pd.256", &[(ty, vec![10, 11, 12, 13]), indices]),
        lanes([11, 10, 12, 13])
    );
    let ty = "<4 x i32>";
    let operands =
        [(ty, vec![10, 11, 12, 13]), (ty, vec![5, 0, 15, 8]), (ty, vec![20, 21, 22, 23])];
    assert_eq!(call(ty, "x86.avx512.vpermi2var.d.128", &operands), lanes([21, 10, 23, 10]));

    let operands = [
        (d, (1..9).collect()),
        (q, (100..116).collect()),
        (q, (200..216).collect()),
        (d, vec![0, 15, 16, 31, 32, 128, 255, 1]),
    ];
    assert_eq!(
        call(d, "aarch64.neon.tbx2.v8i8", &operands),
        lanes([100, 115, 200, 215, 5, 6, 7, 101])
    );
    assert_eq!(
        call(d, "aarch64.neon.tbl2.v8i8", &operands[1..]),
        lanes([100, 115, 200, 215, 0, 0, 0, 101])
    );
}

#[test]
fn what_cannot_be_evaluated_is_an_error() {
    let divide = function("i8 (i8 %a)", "%r = udiv i8 1, %a");
    assert!(matches!(
        evaluate(&divide, &[vec![Lane::Undef]]),
        Err(EvalError::UndefinedBehaviour(_))
    ));
    assert!(matches!(evaluate(&divide, &[]), Err(EvalError::Unsupported(_))));
    let add = function("float (float %a)", "%r = call float @llvm.minnum.f32(float %a, float 1.0)");
    assert!(matches!(evaluate(&add, &[lanes([0x7f80_0001])]), Err(EvalError::Unsupported(_))));
}

#[test]
fn comparisons_and_saturating_shifts_are_rusts() {
    let edges = [0_u8, 1, 2, 6, 7, 8, 63, 64, 127, 128, 129, 192, 255];
    let call = |name: &str| format!("%r = call i8 @llvm.{name}(i8 %a, i8 %b)");
    let compare = |name: &str| format!("%c = icmp {name} i8 %a, %b | %r = zext i1 %c to i8");
    type Rule = fn(u8, u8) -> Option<u8>;
    let rows: [(String, Rule); 9] = [
        (call("ucmp.i8.i8"), |a, b| Some(a.cmp(&b) as u8)),
        (call("scmp.i8.i8"), |a, b| Some((a as i8).cmp(&(b as i8)) as u8)),
        (call("ushl.sat.i8"), |a, b| (b < 8).then(|| (u32::from(a) << b).min(255) as u8)),
        (call("sshl.sat.i8"), |a, b| {
            (b < 8).then(|| (i32::from(a as i8) << b).clamp(-128, 127) as u8)
        }),
        (compare("ugt"), |a, b| Some((a > b).into())),
        (compare("uge"), |a, b| Some((a >= b).into())),
        (compare("sle"), |a, b| Some((a as i8 <= b as i8).into())),
        (compare("samesign slt"), |a, b| (a ^ b < 128).then_some((a < b).into())),
        ("%w = zext nneg i8 %a to i9 | %r = trunc i9 %w to i8".into(), |a, _| {
            (a < 128).then_some(a)
        }),
    ];
    for (body, rule) in rows {
        let function = function("i8 (i8 %a, i8 %b)", &body);
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
            let found = evaluate(&function, &[lanes([a.into()]), lanes([b.into()])]).unwrap();
            let expected = rule(a, b).map_or(Lane::Poison, |it| Lane::Bits(it.into()));
            assert_eq!(found.results[0][0], expected, "{body} on {a}, {b}");
        }
    }
}

#[test]
fn float_arithmetic_is_rusts() {
    let magnitudes = [
        0.0,
        1e-40,
        0.5,
        1.5,
        2.5,
        127.9,
        128.0,
        129.0,
        255.5,
        256.0,
        3e9,
        f32::INFINITY,
        f32::NAN,
    ];
    let values = Vec::from_iter(magnitudes.into_iter().flat_map(|it| [it, -it]));
    // A lane with several values, such as a computed NaN, is undef.
    fn float(value: f32) -> Lane {
        if value.is_nan() { Lane::Undef } else { Lane::Bits(value.to_bits().into()) }
    }
    fn byte(value: u8) -> Lane {
        Lane::Bits(value.into())
    }
    fn tied(a: f32, b: f32) -> bool {
        a == b && a.to_bits() != b.to_bits()
    }
    fn greater(a: f32, b: f32) -> f32 {
        if tied(a, b) { 0.0 } else { a.max(b) }
    }
    type Rule = fn(f32, f32) -> Lane;
    let rows: &[(&str, &str, Rule)] = &[
        ("float", "fsub float %a, %b", |a, b| float(a - b)),
        ("float", "fdiv float %a, %b", |a, b| float(a / b)),
        ("float", "frem float %a, %b", |a, b| float(a % b)),
        ("float", "@llvm.sqrt.f32(float %a)", |a, _| float(a.sqrt())),
        ("float", "@llvm.floor.f32(float %a)", |a, _| float(a.floor())),
        ("float", "@llvm.ceil.f32(float %a)", |a, _| float(a.ceil())),
        ("float", "@llvm.trunc.f32(float %a)", |a, _| float(a.trunc())),
        ("float", "@llvm.fabs.f32(float %a)", |a, _| Lane::Bits(a.abs().to_bits().into())),
        ("float", "@llvm.copysign.f32(float %a, float %b)", |a, b| {
            Lane::Bits(a.copysign(b).to_bits().into())
        }),
        ("float", "@llvm.maximumnum.f32(float %a, float %b)", |a, b| float(greater(a, b))),
        ("float", "@llvm.minimumnum.f32(float %a, float %b)", |a, b| float(-greater(-a, -b))),
        ("float", "@llvm.maximum.f32(float %a, float %b)", |a, b| {
            float(if a.is_nan() || b.is_nan() { f32::NAN } else { greater(a, b) })
        }),
        ("float", "@llvm.minnum.f32(float %a, float %b)", |a, b| {
            if tied(a, b) { Lane::Undef } else { float(a.min(b)) }
        }),
        ("float", "@llvm.maxnum.f32(float %a, float %b)", |a, b| {
            if tied(a, b) { Lane::Undef } else { float(a.max(b)) }
        }),
        ("i8", "@llvm.fptosi.sat.i8.f32(float %a)", |a, _| byte(a as i8 as u8)),
        ("i8", "@llvm.fptoui.sat.i8.f32(float %a)", |a, _| byte(a as u8)),
        ("i8", "fptosi float %a to i8", |a, _| {
            if a > -129.0 && a < 128.0 { byte(a as i8 as u8) } else { Lane::Poison }
        }),
        ("i8", "fptoui float %a to i8", |a, _| {
            if a > -1.0 && a < 256.0 { byte(a as u8) } else { Lane::Poison }
        }),
        ("i32", "@llvm.lround.i32.f32(float %a)", |a, _| {
            if a.abs() < 2e9 { Lane::Bits((a.round() as i32 as u32).into()) } else { Lane::Undef }
        }),
        ("i32", "@llvm.lrint.i32.f32(float %a)", |a, _| {
            if a.abs() < 2e9 {
                Lane::Bits((a.round_ties_even() as i32 as u32).into())
            } else {
                Lane::Undef
            }
        }),
        ("i1", "@llvm.is.fpclass.f32(float %a, i32 148)", |a, _| {
            byte((a == f32::NEG_INFINITY || a.is_subnormal()).into())
        }),
        ("i1", "fcmp oge float %a, %b", |a, b| byte((a >= b).into())),
        ("i1", "fcmp ugt float %a, %b", |a, b| byte((a > b || a.is_nan() || b.is_nan()).into())),
        ("i1", "fcmp une float %a, %b", |a, b| byte((a != b).into())),
        ("i1", "fcmp oeq float %a, %b", |a, b| byte((a == b).into())),
        ("i1", "fcmp ord float %a, %b", |a, b| byte(a.partial_cmp(&b).is_some().into())),
    ];
    for (ty, text, rule) in rows {
        let call = if text.starts_with('@') { format!("call {ty}") } else { String::new() };
        let function =
            function(&format!("{ty} (float %a, float %b)"), &format!("%r = {call} {text}"));
        for (&a, &b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let found = evaluate(&function, &[a, b].map(|it| lanes([it.to_bits().into()])));
            assert_eq!(found.unwrap().results[0][0], rule(a, b), "{text} on {a}, {b}");
        }
    }
    let converted = |text: &str| result("float ()", &format!("%r = {text} to float"), &[])[0];
    assert_eq!(converted("sitofp i8 -3"), float(-3.0));
    assert_eq!(converted("sitofp i8 0"), float(0.0));
    assert_eq!(converted("uitofp i8 -3"), float(253.0));
    assert_eq!(converted("uitofp nneg i8 3"), float(3.0));
    assert_eq!(converted("uitofp nneg i8 -3"), Lane::Poison);
    assert_eq!(converted("fpext bfloat 0xR4040"), float(3.0));
}

#[test]
fn a_signed_pack_saturates_both_ways() {
    let body = "%r = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> <i32 -32769, i32 -32768, i32 -1, i32 32768>, <4 x i32> <i32 32767, i32 1, i32 -32767, i32 0>)";
    assert_eq!(
        result("<8 x i16> ()", body, &[]),
        lanes([0x8000, 0x8000, 0xffff, 0x7fff, 0x7fff, 1, 0x8001, 0])
    );
}

#[test]
fn an_evaluation_has_the_arguments_of_calls_and_only_the_callers_buffers() {
    let body = "%v = load i8, ptr %q | store i32 1, ptr @variable | store i8 %x, ptr %p | call void @read(ptr null) | call void @use(i8 %v)";
    let arguments = [lanes([1, 2]), lanes([7]), lanes([3])];
    let found =
        evaluate(&function("void (ptr noalias %p, i8 %x, ptr noalias %q)", body), &arguments)
            .unwrap();
    assert_eq!(
        (found.buffers, found.call_arguments),
        (vec![lanes([7, 2]), lanes([3])], vec![lanes([0]), lanes([3])])
    );
    assert!(evaluate(&function("i8 (i8 %a)", "ret i8 %a"), &[lanes([1, 2])]).is_err());
}
