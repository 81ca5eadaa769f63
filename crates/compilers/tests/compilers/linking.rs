//! What llc's output is linked with: helpers and declared globals.

use laneproof_compilers::{Hangs, Outcome, Unit};
use laneproof_exec::{Arena, Executor, Outcome as Ran, Segment, Target};
use laneproof_ir::{Function, Lane, Module};

use crate::{compile, compiler, llc_for};

/// A function that needs a helper on some target: its instruction, types, arguments and result.
type Row = (String, &'static str, &'static str, Vec<u128>, u128);

fn rows() -> Vec<Row> {
    let (big, small) = (-0x1234_5678_9abc_def0_1357_9bdf_0246_8ace_i128, 0x1_0000_0007_i128);
    let mut rows = Vec::new();
    macro_rules! integers {
        ($($ty:literal $signed:ty, $unsigned:ty;)*) => {$(
            let (a, b) = (big as $signed | 1 << (<$signed>::BITS - 1), small as $signed);
            let (x, y) = (a as $unsigned, b as $unsigned);
            for (op, result) in [
                ("mul", x.wrapping_mul(y)), ("udiv", x / y), ("urem", x % y),
                ("sdiv", (a / b) as _), ("srem", (a % b) as _),
            ] {
                rows.push((format!("{op} {} %a, %b", $ty), $ty, $ty, vec![x.into(), y.into()], result.into()));
            }
            for (op, result) in [("shl", x << 29), ("lshr", x >> 29), ("ashr", (a >> 29) as _)] {
                rows.push((format!("{op} {} %a, %b", $ty), $ty, $ty, vec![x.into(), 29], result.into()));
            }
            for (op, from, to, operand, result) in [
                ("sitofp", $ty, "float", x.into(), (a as f32).to_bits().into()),
                ("uitofp", $ty, "double", x.into(), (x as f64).to_bits().into()),
                ("fptosi", "double", $ty, (-7e8_f64).to_bits().into(), (-7e8 as $signed as $unsigned).into()),
                ("fptoui", "float", $ty, 3e9_f32.to_bits().into(), 3_000_000_000_u128),
            ] {
                rows.push((format!("{op} {from} %a to {to}"), from, to, vec![operand], result));
            }
        )*};
    }
    integers!("i32" i32, u32; "i64" i64, u64; "i128" i128, u128;);
    macro_rules! floats {
        ($($ty:literal $float:ident;)*) => {$(
            let [a, b, c]: [$float; 3] = [-22.5, 3.3, 0.1];
            let bits = |value: $float| u128::from(value.to_bits());
            for (op, result) in [("frem", a % b), ("fadd", a + b), ("fdiv", a / b)] {
                rows.push((format!("{op} {} %a, %b", $ty), $ty, $ty, vec![bits(a), bits(b)], bits(result)));
            }
            for (name, to, result) in [("lrint", "i32", -22_i32 as u32 as u128), ("llrint", "i64", -22_i64 as u64 as u128)] {
                let call = format!("call {to} @llvm.{name}.{to}.{}({} %a)", stringify!($float), $ty);
                rows.push((call, $ty, to, vec![bits(a)], result));
            }
            rows.push((format!("fcmp olt {} %a, %b", $ty), $ty, "i1", vec![bits(a), bits(b)], 1));
            for (name, operands, result) in [
                ("fma", &[a, b, c][..], a.mul_add(b, c)), ("sqrt", &[b], b.sqrt()),
                ("floor", &[a], -23.0), ("ceil", &[a], -22.0), ("trunc", &[a], -22.0),
                ("round", &[a], -23.0), ("rint", &[a], -22.0), ("nearbyint", &[a], -22.0),
                ("roundeven", &[a], -22.0), ("minnum", &[a, b], a), ("maxnum", &[a, b], b),
            ] {
                let passed = ["%a", "%b", "%c"].map(|it| format!("{} {it}", $ty))[..operands.len()].join(", ");
                let call = format!("call {} @llvm.{name}.{}({passed})", $ty, stringify!($float));
                rows.push((call, $ty, $ty, operands.iter().map(|&it| bits(it)).collect(), bits(result)));
            }
        )*};
    }
    floats!("float" f32; "double" f64;);
    for (op, from, to, operand, result) in [
        ("fpext", "half", "float", 0xc248, (-3.140625_f32).to_bits().into()),
        ("fptrunc", "float", "half", (-3.1401_f32).to_bits().into(), 0xc248),
        // Rounding this to a float first would make a tie of it.
        ("fptrunc", "double", "half", (1.00048828125 + 1e-12_f64).to_bits().into(), 0x3c01),
    ] {
        rows.push((format!("{op} {from} %a to {to}"), from, to, vec![operand], result));
    }
    rows
}

/// Runs every row that this llc can compile and link, and gives the others' instructions.
fn not_run(command: &str, rows: &[Row]) -> Vec<String> {
    let function = |(index, (instruction, from, to, operands, _)): (usize, &Row)| {
        let params =
            ["%a", "%b", "%c"].map(|it| format!("{from} {it}"))[..operands.len()].join(", ");
        let declaration = instruction.strip_prefix("call").map(|it| format!("declare{it}\n"));
        let body = format!("  %r = {instruction}\n  ret {to} %r\n");
        format!("{}define {to} @f{index}({params}) {{\n{body}}}\n", declaration.unwrap_or_default())
    };
    let module = Module::parse(String::from_iter(rows.iter().enumerate().map(function))).unwrap();
    let llc = compiler(command);
    let mut executor = Executor::new(llc.target().unwrap()).unwrap();
    let (mut not_run, mut tried) = (Vec::new(), Vec::new());
    for ((instruction, _, _, operands, expected), outcome) in
        rows.iter().zip(compile(&llc, &module, Hangs::Confirm))
    {
        let Outcome::Compiled(compiled) = outcome else {
            not_run.push(instruction.clone());
            continue;
        };
        let executable = compiled.executable().unwrap_or_else(|why| panic!("{instruction}: {why}"));
        let (frame, mut bytes) = (executable.frame(), Vec::new());
        frame.append(&Vec::from_iter(operands.iter().map(|&it| vec![Lane::Bits(it)])), &mut bytes);
        let outcome = executor.run(&[executable.job(&bytes, &[])]).unwrap().remove(0);
        let found = outcome.frames().map(|bytes| frame.observe(bytes).unwrap().results[0][0]);
        assert_eq!(found, Some(*expected), "{command}: {instruction} gave {outcome:?}");
        // One helper for each pair of types shows that the check of adapters raises no alarm.
        let types = (frame.params()[0].ty, frame.results()[0].ty);
        if executable.helpers().next().is_some() && !tried.contains(&types) {
            tried.push(types);
            let fault = llc.fault_in_call(executable, &mut executor).unwrap();
            assert!(
                fault.as_ref().is_none_or(|it| it.contains("these types")),
                "{command}: {fault:?}"
            );
        }
    }
    not_run
}

#[test]
#[ignore = "needs llc 14, 19 and 22, lld, qemu-user and Node.js"]
fn helpers_are_supplied_on_every_target() {
    let without_hardware = [
        "llc-22 -mtriple=x86_64-linux-gnu",
        "llc-14 -mtriple=x86_64-linux-gnu",
        "llc-22 -mtriple=riscv64-linux-gnu",
        "llc-22 -mtriple=armv5te-linux-gnueabi",
        "llc-19 -mtriple=armv7a-linux-gnueabihf",
    ];
    let usual = Target::ALL.iter().map(|target| llc_for("llc-22", target));
    for command in usual.chain(without_hardware.map(String::from)) {
        assert_eq!(not_run(&command, &rows()), [""; 0], "{command}");
    }
}

#[test]
#[ignore = "needs llc 13 and 22"]
fn llc_tells_the_layout_that_it_uses() {
    let text = "target datalayout = \"e\"\ndefine i8 @f(i8 %a) {\n  ret i8 %a\n}\n";
    for (command, start) in
        [("llc-22 -mtriple=aarch64_be", "E-m:e-"), ("llc-13 -mtriple=x86_64", "e-m:e-p270")]
    {
        let llc = compiler(command);
        let outcome = compile(&llc, &Module::parse(text).unwrap(), Hangs::Confirm).remove(0);
        let Outcome::Compiled(compiled) = outcome else { panic!("{outcome:?}") };
        let layout = llc.data_layout(compiled.executable().unwrap()).unwrap().unwrap();
        assert!(layout.starts_with(start), "{layout}");
    }
}

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn a_global_that_is_only_declared_gets_room() {
    let text = "@outside = external global [0 x i32]\ndefine void @f() {\n  \
                store i32 -1, ptr getelementptr (i8, ptr @outside, i32 4000)\n  ret void\n}\n";
    let signature = Function::new("f");
    for target in Target::ALL {
        let llc = compiler(&llc_for("llc-22", target));
        let outcome = llc
            .compile(&[Unit::printed("f", &signature)], &|_| text.into(), Hangs::Confirm)
            .unwrap()
            .remove(0);
        let Outcome::Compiled(compiled) = outcome else { panic!("{outcome:?}") };
        let executable = compiled.executable().unwrap();
        let room = executable.global("outside").unwrap();
        assert_eq!(room.end - room.start, 1 << 20);
        let holding =
            |byte| vec![vec![Segment { address: room.start + 4000, bytes: vec![byte; 4] }]];
        let frames = vec![0; executable.frame().bytes()];
        let outcomes = Executor::new(target).unwrap().run(&[executable.job(&frames, &holding(1))]);
        assert_eq!(
            outcomes.unwrap(),
            [Ran::Returned { frames, memory: holding(0xff), effects: Vec::new() }],
            "{target}"
        );
    }
}

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn memory_is_moved_and_filled_on_every_target() {
    let text = "define void @f(ptr %p, ptr %q, i32 zeroext %n) {
  %r = getelementptr i8, ptr %p, i32 1
  call void @llvm.memmove.p0.p0.i32(ptr %r, ptr %p, i32 %n, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %q, ptr %p, i32 %n, i1 false)
  call void @llvm.memset.p0.i32(ptr %p, i8 9, i32 %n, i1 false)
  ret void
}";
    let [first, second] = [0, 1].map(|index| Arena::slot(index, true).start);
    let holding = |p: &[u8], q: &[u8]| {
        let segment = |address, bytes: &[u8]| Segment { address, bytes: bytes.into() };
        vec![vec![segment(first, p), segment(second, q)]]
    };
    for target in Target::ALL {
        let llc = compiler(&llc_for("llc-22", target));
        let outcome = compile(&llc, &Module::parse(text).unwrap(), Hangs::Confirm).remove(0);
        let Outcome::Compiled(compiled) = outcome else { panic!("{outcome:?}") };
        let (executable, mut frames) = (compiled.executable().unwrap(), Vec::new());
        let arguments = [first, second, 3].map(|bits| vec![Lane::Bits(bits.into())]);
        executable.frame().append(&arguments, &mut frames);
        let mut executor = Executor::new(target).unwrap();
        let outcomes = executor.run(&[executable.job(&frames, &holding(&[1, 2, 3, 4], &[0; 4]))]);
        let memory = holding(&[9, 9, 9, 3], &[1, 1, 2, 0]);
        assert_eq!(
            outcomes.unwrap(),
            [Ran::Returned { frames, memory, effects: Vec::new() }],
            "{target}"
        );
        assert_eq!(llc.fault_in_call(executable, &mut executor).unwrap(), None, "{target}");
    }
}

#[test]
#[ignore = "needs llc-22, lld, qemu-user and Node.js"]
fn newer_helpers_are_supplied_where_llc_takes_them() {
    let [one, two] = [1_f32, 2.0].map(|value| u128::from(value.to_bits()));
    let rows: [Row; 3] = [
        ("fptrunc float %a to bfloat".into(), "float", "bfloat", vec![0x3f81_8000], 0x3f82),
        // Rounding this to a float first would make a tie of it.
        (
            "fptrunc double %a to bfloat".into(),
            "double",
            "bfloat",
            vec![0x3ff0_1000_0000_0001],
            0x3f81,
        ),
        (
            "call float @llvm.minimumnum.f32(float %a, float %b)".into(),
            "float",
            "float",
            vec![two, one],
            one,
        ),
    ];
    let missed =
        Target::ALL.iter().map(|it| (it.name, not_run(&llc_for("llc-22", it), &rows).len()));
    // llc itself fails on bfloat for these.
    let expected = [("powerpc64le", 2), ("powerpc64", 2), ("s390x", 2), ("wasm32", 2)];
    assert_eq!(Vec::from_iter(missed.filter(|&(_, count)| count > 0)), expected);
}
