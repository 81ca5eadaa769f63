use std::process::Command;

use laneproof_compilers::{Compiler, TOOLCHAINS, programs_on_path};
use laneproof_exec::{ExecError, Executor, Target, find_linker};
use serde_json::json;

use crate::output::{Exit, emit, say};

pub(crate) fn run(json: bool) -> Exit {
    let show = |name: &str, state: Result<String, String>| {
        let (found, Ok(detail) | Err(detail)) = (state.is_ok(), state);
        match json {
            true => emit(&json!({ "name": name, "found": found, "detail": detail })),
            false => {
                say(format_args!("{:<7} {name:<17} {detail}", if found { "ok" } else { "missing" }))
            }
        }
    };
    for target in Target::ALL {
        show(&format!("{target} code"), way_to_run(target).map_err(|error| error.to_string()));
    }
    #[cfg(target_arch = "x86_64")]
    for (name, present, way) in [
        ("AVX2", is_x86_feature_detected!("avx2"), "--runner 'qemu-x86_64 -cpu max' runs it"),
        (
            "AVX-512",
            is_x86_feature_detected!("avx512f"),
            "--runner can name an emulator that has it",
        ),
    ] {
        show(
            name,
            present.then(|| "runs natively".into()).ok_or(format!("this CPU lacks it; {way}")),
        );
    }

    let helpers = [
        ("llvm-mca", "apt-get install llvm-22; `compare` takes throughputs from it"),
        ("llvm-dis", "apt-get install llvm-22; it reads bitcode"),
    ];
    for (tool, way) in TOOLCHAINS.iter().map(|it| (it.name, it.installation)).chain(helpers) {
        let programs =
            Vec::from_iter(programs_on_path(tool).values().map(|it| it.display().to_string()));
        if programs.is_empty() {
            show(tool, Err(way.into()));
        } else if tool.starts_with("llvm-") {
            show(tool, Ok(programs.join(", ")));
        } else {
            for program in programs {
                let compiler = Compiler::new(&[(&program).into()], &Default::default());
                show(
                    &program,
                    compiler.map(|it| it.version().into()).map_err(|error| error.to_string()),
                );
            }
        }
    }

    let fuzz = Command::new("cargo-fuzz").arg("--version").output().ok();
    let fuzz = fuzz.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned());
    show("cargo-fuzz", fuzz.ok_or("cargo install cargo-fuzz".into()));
    let cranelift = cfg!(feature = "cranelift").then(|| "built in".into());
    show("cranelift", cranelift.ok_or("build with --features cranelift".into()));
    Exit::Clean
}

/// How a target's code runs here, and the flags with which llc makes vector code for it.
fn way_to_run(target: &'static Target) -> Result<String, ExecError> {
    let executor = Executor::new(target)?;
    let runner = executor.runner();
    let mut way =
        runner.version().map_or(format!("runs {runner}"), |it| format!("runs under {it}"));
    if target.needs_linker() {
        way += &format!(" with {}", find_linker(target)?);
    }
    let flags = String::from_iter(target.vector_flags.iter().map(|flag| format!(" {flag}")));
    Ok(format!("{way}: llc -mtriple={}{flags}", target.triple))
}
