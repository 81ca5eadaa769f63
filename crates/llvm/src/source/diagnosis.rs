//! Reads what a compiler of source prints on standard error.

use crate::run::{End, Run};
use crate::{Failure, Hangs, Outcome, Tool, diagnosis};

const INTERNAL_ERROR: &str = "internal compiler error: ";
/// What only a compiler says that is itself at fault.
const CRASHES: &[&str] = &[
    INTERNAL_ERROR,
    "signal terminated program",
    "Stack dump",
    "LLVM ERROR",
    "error in backend",
    "command failed",
    "panicked at",
    "interrupted by SIG",
];

/// The function in which the compiler stopped, if it says so.
pub(crate) fn function_at_fault(log: &str) -> Option<&str> {
    let named =
        log.lines().rev().find_map(|line| line.split_once(" function '")?.1.split('\'').next());
    let in_gcc = named.filter(|_| log.contains(INTERNAL_ERROR));
    // GCC's copies of a function have its name and a suffix.
    in_gcc.and_then(|name| name.split('.').next()).or(diagnosis::whereabouts(log).1)
}

/// What became of a run that did not succeed.
pub(crate) fn failure(tool: Tool, run: &Run, hangs: Hangs) -> Outcome {
    let log = &run.stderr.replace("error in backend: ", "LLVM ERROR: ");
    let End::Exited(status) = run.end else {
        let mut hang = diagnosis::hang(log);
        if let Some(pass) = gcc_pass(log) {
            (hang.signature, hang.pass) = (format!("hang in {pass}"), Some(pass.into()));
        }
        return diagnosis::stopped(hang, run.end, hangs);
    };
    if status.code() == Some(1) && !CRASHES.iter().any(|it| run.stderr.contains(it)) {
        let is_error = |line: &&str| line.to_lowercase().contains("error");
        let line = log.lines().find(is_error).unwrap_or("it gives no reason");
        return Outcome::Rejected(line.rsplit("rror: ").next().unwrap_or(line).into());
    }
    let crash = diagnosis::crash(status, log);
    Outcome::Crash(match internal_error(log) {
        Some(signature) if tool != Tool::Clang => {
            let (pass, stderr) = (gcc_pass(log).map(Into::into), run.stderr.clone());
            // Without its frames, a bad access says no more than a bare signal does.
            let names_cause = !signature.contains("Segmentation fault");
            let essence = signature.replace(".cc", ".c");
            Failure { signature, names_cause, essence, pass, stderr, ..crash }
        }
        _ => crash,
    })
}

fn gcc_pass(log: &str) -> Option<&str> {
    log.lines().find_map(|line| Some(line.strip_prefix("during ")?.split_once(" pass: ")?.1))
}

/// The message of GCC's or rustc's own checks, without its line number.
fn internal_error(log: &str) -> Option<String> {
    let said =
        log.split_once(INTERNAL_ERROR).or(log.split_once("panicked at "))?.1.lines().next()?;
    let said = said.trim_start_matches("in ");
    let mut signature =
        said.trim_end_matches(|it: char| it == ':' || it.is_ascii_digit()).to_owned();
    // All instructions that fit no pattern fail one check, so their operation tells bugs apart.
    let instruction = log.split_once("\n(insn").and_then(|it| it.1.lines().nth(1));
    if let Some(operation) =
        instruction.and_then(|it| it.trim_start().strip_prefix('(')?.split([':', ' ', '/']).next())
    {
        signature += &format!(", for {operation}");
    } else if let Some(pass) = gcc_pass(log) {
        signature += &format!(", during {pass}");
    }
    Some(signature)
}
