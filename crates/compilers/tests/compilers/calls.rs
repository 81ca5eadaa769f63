//! llc's output, run and held against the oracle.

use std::fs;

use laneproof_compilers::{Executable, Hangs, Outcome};
use laneproof_exec::{Executor, Outcome as Ran, Segment, Target};
use laneproof_ir::{ByteOrder, Function, Lane, Module};
use laneproof_oracle::{Oracle, Region};

use crate::{compile, compiler, corpus, llc_for};

/// Functions whose signatures are hard to call, and whose bodies are easy to compile.
const SIGNATURES: &str = r#"
define <3 x i1> @bits(<3 x i1> %a, <3 x i1> %b) {
  %r = xor <3 x i1> %a, %b
  ret <3 x i1> %r
}
define signext i7 @extended(i3 signext %a, i1 zeroext %b) {
  %x = sext i3 %a to i7
  %y = zext i1 %b to i7
  %r = add i7 %x, %y
  ret i7 %r
}
define i128 @wide(i8 %a, i128 %b, i65 %c) {
  %x = zext i65 %c to i128
  %r = sub i128 %b, %x
  ret i128 %r
}
define <4 x half> @halves(half %a, <4 x half> %b) {
  %r = insertelement <4 x half> %b, half %a, i32 2
  ret <4 x half> %r
}
define { <8 x i32>, [2 x i5] } @aggregate(<8 x i32> %a, i5 %b) {
  %c = add i5 %b, 3
  %x = insertvalue { <8 x i32>, [2 x i5] } undef, <8 x i32> %a, 0
  %y = insertvalue { <8 x i32>, [2 x i5] } %x, i5 %b, 1, 0
  %r = insertvalue { <8 x i32>, [2 x i5] } %y, i5 %c, 1, 1
  ret { <8 x i32>, [2 x i5] } %r
}
define <64 x i64> @on_the_stack(<64 x i64> %a, <5 x i9> %b, <64 x i64> %c) {
  %r = xor <64 x i64> %a, %c
  ret <64 x i64> %r
}
define void @buffers(<3 x i32>* %in, <3 x i32> %a, <3 x i32>* %out) {
  %x = load <3 x i32>, <3 x i32>* %in
  %r = add <3 x i32> %x, %a
  store <3 x i32> %r, <3 x i32>* %out
  ret void
}
"#;

/// Whether the code runs as the oracle expects.
fn agrees(function: &Function, executable: &Executable, executor: &mut Executor) -> bool {
    let mut function = function.clone();
    if executable.target().is_big_endian {
        function.byte_order = ByteOrder::Big;
    }
    let mut oracle = Oracle::default();
    let (trials, frame) = (oracle.trials(&function, 64).unwrap(), executable.frame());
    let (mut frames, mut memory) = (Vec::new(), Vec::new());
    for trial in &trials {
        frame.append(trial.arguments(), &mut frames);
        let segment = |it: &Region| Segment { address: it.address, bytes: it.bytes.clone() };
        memory.push(trial.regions().iter().map(segment).collect());
    }
    let outcome = executor.run(&[executable.job(&frames, &memory)]).unwrap().remove(0);
    let Ran::Returned { frames, memory, .. } = outcome else { return false };
    trials.iter().zip(frames.chunks(frame.bytes())).zip(memory).all(|((trial, bytes), segments)| {
        let mut observed = frame.observe(bytes).unwrap();
        observed.buffers = segments.into_iter().map(|segment| segment.bytes).collect();
        oracle.check_run(&function, trial, &observed).is_full_pass()
    })
}

/// For each function: whether it runs correctly and whether its call is sound, if it can be run.
fn verdicts(command: &str, text: &str) -> Vec<Option<(bool, bool)>> {
    let (llc, module) = (compiler(command), Module::parse(text).unwrap());
    let outcomes = compile(&llc, &module, Hangs::Confirm);
    let mut executor = None;
    let verdicts = module.definitions().iter().zip(outcomes).map(|(definition, outcome)| {
        let Outcome::Compiled(compiled) = outcome else { panic!("{command}: {outcome:?}") };
        let executable = compiled.executable().ok()?;
        let executor = executor.get_or_insert_with(|| Executor::new(executable.target()).unwrap());
        let is_right = agrees(definition.function().unwrap(), executable, executor);
        Some((is_right, llc.fault_in_call(executable, executor).unwrap().is_none()))
    });
    verdicts.collect()
}

const RIGHT: Option<(bool, bool)> = Some((true, true));

#[test]
#[ignore = "needs llc-14, llc-22, lld, qemu-user and Node.js"]
fn odd_signatures_are_called_correctly() {
    let older = "llc-14 -mtriple=x86_64-linux-gnu".to_owned();
    // llc cannot pass a vector of `i1` for MVE.
    let targets = Target::ALL.iter().filter(|target| target.name != "thumbv8.1m");
    for command in targets.map(|target| llc_for("llc-22", target)).chain([older]) {
        assert_eq!(verdicts(&command, SIGNATURES), [RIGHT; 7], "{command}");
    }
}

#[test]
#[ignore = "needs llc-22, qemu-user and AVX"]
fn a_file_s_own_target_and_conventions_raise_no_alarm() {
    let add = |prefix: &str, name: &str, suffix: &str| {
        format!(
            "define {prefix} <8 x i32> @{name}(<8 x i32> %a, <8 x i32> %b) {suffix} {{\n  \
             %r = add <8 x i32> %a, %b\n  ret <8 x i32> %r\n}}\n"
        )
    };
    let text = [
        "target triple = \"x86_64-unknown-linux-gnu\"\n",
        &add("", "plain", ""),
        &add("", "featured", "\"target-features\"=\"+avx\""),
        &add("x86_regcallcc", "special", ""),
        "define i128 @helped(i128 %a, i128 %b) {\n  %r = udiv i128 %a, %b\n  ret i128 %r\n}\n",
    ];
    assert_eq!(verdicts("llc-22", &text.concat()), [RIGHT, RIGHT, None, RIGHT]);
    let foreign = ["target triple = \"aarch64_be-linux-gnu\"\n", &add("", "plain", "")].concat();
    assert_eq!(verdicts("llc-22", &foreign), [RIGHT]);
}

#[test]
#[ignore = "needs llc-22"]
fn a_call_that_quiets_a_nan_is_not_sound() {
    let text = "define <3 x double> @same(<3 x double> %a) {\n  ret <3 x double> %a\n}\n";
    assert!(matches!(verdicts("llc-22 -mtriple=x86_64-linux-gnu", text)[..], [Some((_, false))]));
}

#[test]
#[ignore = "needs llc 13 to 22, qemu-user and AVX2"]
fn known_miscompiles_show_on_their_bad_releases_only() {
    let mut tried = 0;
    for entry in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus/known-bugs")).unwrap()
    {
        let name = entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        let text = corpus(&format!("known-bugs/{name}"));
        let header = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        let Some(flags) = header("; run: ").strip_prefix("llc ") else { continue };
        if header("; kind: ") != "wrong-code" {
            continue;
        }
        for (key, is_right) in [("; bad: ", false), ("; good: ", true)] {
            for release in header(key).split(' ') {
                let found = verdicts(&format!("llc-{release} {flags}"), &text);
                assert_eq!(found, [Some((is_right, true))], "{name} on {release}");
                tried += 1;
            }
        }
    }
    assert!(tried >= 42);
}

#[test]
#[ignore = "needs llc-22, lld and qemu-user"]
fn scalable_vectors_cross_a_call_at_each_length() {
    let ty = "<vscale x 4 x i32>";
    let text = format!(
        "define {ty} @f({ty} %a, <vscale x 4 x i1> %keeps, i8 %unused, {ty} %b) {{\n  \
         %r = select <vscale x 4 x i1> %keeps, {ty} %a, {ty} %b\n  ret {ty} %r\n}}\n"
    );
    for command in [
        "llc-22 -mtriple=aarch64-linux-gnu -mattr=+sve",
        "llc-22 -mtriple=riscv64-linux-gnu -mattr=+v",
    ] {
        for bits in [128, 1024] {
            let llc = compiler(command);
            let outcome = compile(&llc, &Module::parse(&text).unwrap(), Hangs::Confirm).remove(0);
            let Outcome::Compiled(compiled) = outcome else { panic!("{outcome:?}") };
            let executable = compiled.executable().unwrap();
            let mut executor = Executor::with_runner(executable.target(), &[], Some(bits)).unwrap();
            let lanes = 0..4 * u128::from(executor.vscale().unwrap());
            let of =
                |lane: fn(u128) -> u128| Vec::from_iter(lanes.clone().map(lane).map(Lane::Bits));
            let arguments =
                [of(|at| at), of(|at| (at % 3 == 0).into()), vec![], of(|at| 1000 + at)];
            let mut frame = Vec::new();
            executable.frame().append(&arguments, &mut frame);
            let outcome = executor.run(&[executable.job(&frame, &[])]).unwrap().remove(0);
            let found = executable.frame().observe(outcome.frames().unwrap()).unwrap().results;
            let expected = lanes.map(|at| if at % 3 == 0 { at } else { 1000 + at });
            assert!(found[0].starts_with(&Vec::from_iter(expected)), "{command} at {bits}");
            assert_eq!(llc.fault_in_call(executable, &mut executor).unwrap(), None);
        }
    }
}
