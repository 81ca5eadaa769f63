//! How a miscompile is shown with nothing but llc and a linker.

use laneproof_exec::{Format, Runner, Target, find_linker};
use laneproof_findings::{Driver, Evidence, Failure};
use laneproof_ir::{Function, Pointers, Type};

use super::shell::shell_line;
use crate::Executable;

/// A program that shows the failure of `executable` where it was seen.
pub(super) fn for_failure(
    (function, executable): (&Function, &Executable),
    failure: &Failure,
    pointers: Pointers,
) -> Option<Driver> {
    let Evidence::Example { example, needs_harness: false, .. } = &failure.evidence else {
        return None;
    };
    let runner = failure.machine.runner.as_ref()?;
    let mut text = laneproof_emit::ir::main(function, executable.attributes(), example, pointers)?;
    if *runner == Runner::NATIVE && Target::host() == Some(executable.target()) {
        return Some(Driver { text, commands: None });
    }
    let target = executable.target();
    let run = |file: &str| shell_line(&[runner.command(), &[file.into()]].concat());
    let linker = find_linker(target).unwrap_or("ld.lld".into());
    let mut commands = String::new();
    if let helpers @ [_, ..] = &Vec::from_iter(executable.helpers())[..] {
        commands = format!("# Add a library for the target that has {}.\n", helpers.join(", "));
    }
    if target.format == Format::Wasm {
        let module = "new WebAssembly.Module(require('fs').readFileSync('repro.wasm'))";
        commands += &format!(
            "{linker} --no-entry --export=start repro.o -o repro.wasm\n\
             echo \"process.exit(new WebAssembly.Instance({module}).exports.start())\" > repro.cjs\n\
             {}",
            run("repro.cjs")
        );
    } else {
        let flags = String::from_iter(target.linker_flags.iter().map(|flag| format!(" {flag}")));
        commands +=
            &format!("{linker} -static -e start{flags} repro.o -o repro\n{}", run("./repro"));
    }
    text += &start(target);
    Some(Driver { text, commands: Some(commands) })
}

/// An entry that needs no C library, and ends with the status of `main`.
fn start(target: &Target) -> String {
    let Some(exit) = target.exit else {
        return "define i32 @start() {\n  %status = call i32 @main()\n  ret i32 %status\n}\n"
            .into();
    };
    let ([number, argument], word) = (exit.registers, Type::int(target.pointer_bits as u8));
    format!(
        "define void @start() \"stackrealign\" {{\n  %status = call i32 @main()\n  \
         %wrong = icmp ne i32 %status, 0\n  %word = zext i1 %wrong to {word}\n  \
         call void asm sideeffect \"{}\", \"{{{number}}},{{{argument}}}\"({word} {}, {word} %word)\n  \
         unreachable\n}}\n",
        exit.instruction, exit.number
    )
}
