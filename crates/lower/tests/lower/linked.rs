//! The printed forms go through real tools, and are called by code that those tools compiled.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::{File, write};
use std::path::Path;
use std::process::Command;

use laneproof_ir::{Element, Function, Slot, Type};
use laneproof_lower::{Budget, Lowered, Target};
use laneproof_oracle::Oracle;

use crate::costs::llc;
use crate::lanes::covering;
use crate::support::*;

fn arch(target: Target) -> &'static str {
    if target == Target::Avx2 { "x86_64" } else { "aarch64" }
}

fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{errors:.4000}", output.status);
    output.stdout
}

/// Builds `call0`, `call1`, ..., each of which takes a frame, and judges what they leave in it.
/// `build` writes files into a folder and names those that gcc is to compile or link.
fn check_program(
    target: Target,
    functions: Vec<(Function, Budget)>,
    build: impl FnOnce(&Path, &[(Case, Lowered)]) -> Vec<&'static str>,
) {
    let (folder, oracle) = (tempfile::tempdir().unwrap(), &mut Oracle::default());
    let cases: Vec<_> = (functions.iter())
        .map(|(function, budget)| (Case::new(function, oracle), lowered(function, target, *budget)))
        .collect();
    let files = build(folder.path(), &cases);
    let (mut declarations, mut calls, mut input) = (String::new(), String::new(), Vec::<u8>::new());
    for (index, (case, _)) in cases.iter().enumerate() {
        let bytes = case.frame.bytes();
        writeln!(declarations, "void call{index}(char *);").unwrap();
        writeln!(calls, "{{call{index}, {bytes}, {}}},", case.frames.len() / bytes).unwrap();
        input.extend(&case.frames);
    }
    let main = format!(
        "#include <stdio.h>\n{declarations}
         static struct {{ void (*call)(char *); int bytes, count; }} calls[] = {{ {calls} {{0}} }};
         static _Alignas(256) char frame[1 << 14];
         int main(void) {{
           for (int i = 0; calls[i].call; i++)
             for (int j = 0; j < calls[i].count && fread(frame, calls[i].bytes, 1, stdin); j++)
               calls[i].call(frame), fwrite(frame, calls[i].bytes, 1, stdout);
         }}"
    );
    write(folder.path().join("main.c"), main).unwrap();
    write(folder.path().join("input"), input).unwrap();
    let mut gcc = Command::new(format!("{}-linux-gnu-gcc", arch(target)));
    succeed(
        gcc.current_dir(&folder)
            .args(["-static", "-Wall", "-Werror", "-Wl,--fatal-warnings", "main.c"])
            .args(files),
    );
    let mut program = Command::new(folder.path().join("a.out"));
    if arch(target) != std::env::consts::ARCH || target == Target::Neon {
        program = Command::new(format!("qemu-{}", arch(target)));
        // The optimiser of qemu 10.0 gets `bsl` wrong on a CPU with AVX-512.
        program.envs([("QEMU_ONE_INSN_PER_TB", "1"), ("QEMU_SINGLESTEP", "1")]);
        program.arg(folder.path().join("a.out"));
    }
    let output = succeed(program.stdin(File::open(folder.path().join("input")).unwrap()));
    let mut rest = &output[..];
    for (case, lowered) in &cases {
        if let Some(objection) =
            case.objection(rest.split_off(..case.frames.len()).unwrap(), oracle)
        {
            panic!("{objection}\n{}\n{}", lowered.assembly(), lowered.c());
        }
    }
}

fn named(
    functions: impl Iterator<Item = (Function, Budget)>,
    name: fn(usize) -> String,
) -> Vec<(Function, Budget)> {
    let rename = |(index, (mut function, budget)): (usize, (Function, Budget))| {
        function.name = name(index).into();
        (function, budget)
    };
    functions.enumerate().map(rename).collect()
}

#[test]
#[ignore = "needs llc-22, gcc for both targets and qemu-user"]
fn assembly_links_with_a_caller_from_llc() {
    for target in Target::ALL {
        let budgets = [Budget::Quick, Budget::Full].into_iter().cycle();
        let functions = [generated(20, 1000), demanding(21, 100)].concat().into_iter().zip(budgets);
        let name = |index| {
            if index % 7 == 0 { format!("{index} odd-name#é") } else { format!("f{index}") }
        };
        check_program(target, named(functions, name), |folder, cases| {
            let callers: String = cases
                .iter()
                .enumerate()
                .map(|(index, (case, _))| llvm_caller(index, case))
                .collect();
            write(folder.join("callers.ll"), callers).unwrap();
            succeed(llc(target).current_dir(folder).args([
                "-relocation-model=pic",
                "-filetype=obj",
                "callers.ll",
            ]));
            write(
                folder.join("lowered.s"),
                String::from_iter(cases.iter().map(|it| it.1.assembly())),
            )
            .unwrap();
            vec!["callers.o", "lowered.s"]
        });
    }
}

fn llvm_caller(index: usize, case: &Case) -> String {
    let (mut body, mut types, mut arguments) = (String::new(), Vec::new(), Vec::new());
    for Slot { offset, ty, .. } in case.frame.params() {
        writeln!(body, "%p{offset} = getelementptr i8, ptr %frame, i64 {offset}").unwrap();
        writeln!(body, "%a{offset} = load {ty}, ptr %p{offset}").unwrap();
        types.push(ty.to_string());
        arguments.push(format!("{ty} %a{offset}"));
    }
    let (Slot { offset, ty, .. }, name) = (case.frame.results()[0], &case.function.name);
    format!(
        "declare {ty} @\"{name}\"({})
         define void @call{index}(ptr %frame) nounwind {{
           {body} %r = call {ty} @\"{name}\"({})
           %to = getelementptr i8, ptr %frame, i64 {offset}
           store {ty} %r, ptr %to
           ret void
         }}\n",
        types.join(", "),
        arguments.join(", ")
    )
}

/// Functions that between them use every row, and others for the sake of their signatures.
fn for_intrinsics(target: Target) -> Vec<(Function, Budget)> {
    let mut seen = BTreeSet::new();
    let adds_a_row = |(function, budget): &(Function, Budget)| {
        let before = seen.len();
        seen.extend(lowered(function, target, *budget).mnemonics());
        seen.len() > before
    };
    let others =
        [generated(22, 150), demanding(23, 10)].concat().into_iter().map(|it| (it, Budget::Full));
    named(covering().filter(adds_a_row).chain(others), |index| format!("f{index}"))
}

/// The C type of one register of a value, and whether it takes several.
fn c_type(ty: Type, target: Target) -> (String, bool) {
    let (bits, width) = (ty.lane_bits() as usize, if target == Target::Avx2 { 256 } else { 128 });
    let is_float = matches!(ty.element(), Element::Float | Element::Double);
    let name = match (ty.is_vector(), target, is_float) {
        (false, _, true) => ty.to_string(),
        (false, _, false) => format!("uint{bits}_t"),
        (true, Target::Avx2, _) => {
            let letter = if !is_float {
                "i"
            } else if bits == 64 {
                "d"
            } else {
                ""
            };
            format!("__m{}{letter}", ty.bits().clamp(128, 256))
        }
        (true, Target::Neon, _) => {
            format!(
                "{}{bits}x{}_t",
                if is_float { "float" } else { "uint" },
                ty.bits().min(128) / bits
            )
        }
    };
    (name, ty.bits() > width)
}

#[test]
#[ignore = "needs gcc for both targets and qemu-user"]
fn emitted_c_gives_the_oracles_lanes() {
    for target in Target::ALL {
        check_program(target, for_intrinsics(target), |folder, cases| {
            let mut source = target.c_prelude().to_owned();
            for (index, (case, lowered)) in cases.iter().enumerate() {
                let place = |slot: &Slot| match c_type(slot.ty, target) {
                    (name, true) => format!("({name} *)(frame + {})", slot.offset),
                    (name, false) => format!("*({name} *)(frame + {})", slot.offset),
                };
                let mut arguments: Vec<_> = case.frame.params().iter().map(place).collect();
                let mut result = place(&case.frame.results()[0]);
                if result.starts_with('*') {
                    result += " = "
                } else {
                    arguments.push(std::mem::take(&mut result))
                }
                let feature =
                    if target == Target::Avx2 { "__attribute__((target(\"avx2\")))" } else { "" };
                let call = format!("{result}f{index}({})", arguments.join(", "));
                writeln!(
                    source,
                    "{}{feature} void call{index}(char *frame) {{ {call}; }}",
                    lowered.c()
                )
                .unwrap();
            }
            write(folder.join("lowered.c"), source).unwrap();
            vec!["lowered.c"]
        });
    }
}

/// `LANEPROOF_TEST_RUSTC` may name a compiler that has the target's standard library.
fn check_rust(target: Target) {
    check_program(target, for_intrinsics(target), |folder, cases| {
        let mut source = format!("#![no_std]\n{}", target.rust_prelude());
        source += "#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
            #[unsafe(no_mangle)] extern \"C\" fn rust_eh_personality() {}
            unsafe fn get<T>(at: *mut u8) -> T { unsafe { at.cast::<T>().read() } }
            unsafe fn put<T>(at: *mut u8, value: T) { unsafe { at.cast::<T>().write(value) } }\n";
        for (index, (case, lowered)) in cases.iter().enumerate() {
            let arguments: Vec<_> = case
                .frame
                .params()
                .iter()
                .map(|slot| format!("get(frame.add({}))", slot.offset))
                .collect();
            let call = format!(
                "put(frame.add({}), f{index}({}))",
                case.frame.results()[0].offset,
                arguments.join(", ")
            );
            let head = format!("#[unsafe(no_mangle)] extern \"C\" fn call{index}(frame: *mut u8)");
            writeln!(source, "{}{head} {{ unsafe {{ {call} }} }}", lowered.rust()).unwrap();
        }
        write(folder.join("lowered.rs"), source).unwrap();
        let mut rustc =
            Command::new(std::env::var_os("LANEPROOF_TEST_RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--edition=2024", "--crate-type=staticlib", "-Cpanic=abort", "-Dwarnings"]);
        rustc.arg(format!("--target={}-unknown-linux-gnu", arch(target)));
        succeed(rustc.arg(folder.join("lowered.rs")).arg("--out-dir").arg(folder));
        vec!["liblowered.a"]
    });
}

#[test]
#[ignore = "needs gcc and Rust's standard library for x86-64"]
fn emitted_rust_gives_the_oracles_lanes_on_avx2() {
    check_rust(Target::Avx2);
}

#[test]
#[ignore = "needs gcc and Rust's standard library for AArch64, and qemu-aarch64"]
fn emitted_rust_gives_the_oracles_lanes_on_neon() {
    check_rust(Target::Neon);
}
