//! Cranelift's code, run and held against the oracle.
#![cfg(feature = "codegen")]

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_cranelift::{
    Code, CompileError, Options, X86Level, clif, compile, compile_with, disassembly,
};
use laneproof_exec::{Executor, Outcome, Target};
use laneproof_exec::{Job, Segment};
use laneproof_ir::{Function, Observed};
use laneproof_oracle::{Oracle, Region};

/// What is wrong with the code, if anything.
fn complaint(function: &Function, code: &Code, executor: &mut Executor) -> Option<String> {
    let mut oracle = Oracle::default();
    let (trials, frame) = (oracle.trials(function, 12).ok()?, code.frame());
    let mut frames = Vec::new();
    trials.iter().for_each(|trial| frame.append(trial.arguments(), &mut frames));
    let segment = |it: &Region| Segment { address: it.address, bytes: it.bytes.clone() };
    let memory =
        Vec::from_iter(trials.iter().map(|it| Vec::from_iter(it.regions().iter().map(segment))));
    match executor.run(&[Job { memory: &memory, ..code.job(&frames) }]).unwrap().remove(0) {
        Outcome::Returned { frames, memory, .. } => {
            let mut runs = trials.iter().zip(frames.chunks(frame.bytes())).zip(memory);
            runs.find_map(|((trial, bytes), segments)| {
                let buffers = segments.into_iter().map(|it| it.bytes).collect();
                let judgement = oracle.check_run(
                    function,
                    trial,
                    &Observed { buffers, ..frame.observe(bytes).unwrap() },
                );
                (!judgement.is_full_pass()).then(|| format!("{judgement:?}"))
            })
        }
        Outcome::MissingInstruction { .. } => None,
        outcome => Some(format!("{outcome:?}")),
    }
}

fn generated_functions_keep_their_lanes(arch: &'static Target) {
    let mut executor = Executor::new(arch).unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    let mut aim = Aim::default();
    aim.features = ["sse2", "ssse3", "sse4.1", "neon"].map(String::from).into();
    for (profile, count, least) in [(Profile::Cranelift, 150, 135), (Profile::Backend, 40, 15)] {
        let generator = Generator::new(profile, &aim).unwrap();
        let mut compiled = 0;
        for index in 0..count {
            let bytes = Vec::from_iter((0..Generator::ENOUGH_BYTES).map(|_| random.u8(..)));
            let function = generator.function(&mut Unstructured::new(&bytes));
            let mut options = Options::default();
            options.optimize = index % 2 == 0;
            options.x86 = if index % 3 == 0 { X86Level::Sse42 } else { X86Level::Avx2 };
            match compile_with(&function, arch, options) {
                Ok(code) => {
                    assert_eq!(complaint(&function, &code, &mut executor), None, "{function}");
                    compiled += 1;
                }
                Err(CompileError::Unsupported(reason)) if !reason.contains("invalid CLIF") => {}
                // Its AArch64 lowering panics on some valid code over `i128`, which is a finding.
                Err(CompileError::Crash(message))
                    if arch == Target::AARCH64
                        && message.contains("Option::unwrap()")
                        && function.to_string().contains("i128") => {}
                Err(error) => panic!("{error}\n{function}"),
            }
        }
        assert!(compiled >= least, "{compiled} of {profile:?}");
    }
}

#[test]
fn natively() {
    generated_functions_keep_their_lanes(Target::host().unwrap());
}

#[test]
#[ignore = "needs qemu-user"]
fn under_qemu() {
    let is_x86 = Target::host() == Some(Target::X86_64);
    generated_functions_keep_their_lanes(if is_x86 { Target::AARCH64 } else { Target::X86_64 });
}

fn shuffle(ty: &str, mask: &str) -> Function {
    let text = format!(
        "define {ty} @f({ty} %a, {ty} %b) {{
           %r = shufflevector {ty} %a, {ty} %b, <4 x i32> {mask}
           ret {ty} %r
         }}"
    );
    text.parse().unwrap()
}

const ZIP: &str = "<i32 0, i32 4, i32 1, i32 5>";

#[test]
fn code_for_another_mask_is_caught() {
    let arch = Target::host().unwrap();
    let code = compile(&shuffle("<4 x i32>", "<i32 0, i32 4, i32 1, i32 6>"), arch).unwrap();
    assert!(
        complaint(&shuffle("<4 x i32>", ZIP), &code, &mut Executor::new(arch).unwrap()).is_some()
    );
}

#[test]
fn a_shuffle_reaches_cranelift_s_own_rules() {
    let (zip, options) = (shuffle("<4 x i32>", ZIP), Options::default());
    assert!(clif(&zip, Target::X86_64, options).unwrap().contains("shuffle v"));
    assert!(disassembly(&zip, Target::X86_64, options).unwrap().contains("punpckldq"));
    assert!(disassembly(&zip, Target::AARCH64, options).unwrap().contains("zip1"));
}

#[test]
fn what_cranelift_cannot_express_is_unsupported() {
    for (ty, arch) in
        [("<4 x i7>", Target::X86_64), ("<4 x i32>", Target::of_triple("aarch64_be").unwrap())]
    {
        assert!(matches!(compile(&shuffle(ty, ZIP), arch), Err(CompileError::Unsupported(_))));
    }
}
