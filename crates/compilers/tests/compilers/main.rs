//! opt and llc, fake and real, as the harness uses them.

mod calls;
mod fake;
mod linking;
mod real;

use laneproof_compilers::{Compiler, Hangs, Outcome, Unit};
use laneproof_exec::Target;
use laneproof_ir::Module;
use laneproof_pipeline::Settings;

fn compiler(command: &str) -> Compiler {
    let words = Vec::from_iter(command.split(' ').map(Into::into));
    Compiler::new(&words, &Settings::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// The command that compiles for a target's vectors.
fn llc_for(program: &str, target: &Target) -> String {
    [&[program, "-mtriple", target.triple], target.vector_flags].concat().join(" ")
}

fn compile(compiler: &Compiler, module: &Module, hangs: Hangs) -> Vec<Outcome> {
    let units = Vec::from_iter(module.definitions().iter().map(Unit::written));
    compiler.compile(&units, &|subset| module.extract(subset), hangs).unwrap()
}

fn corpus(file: &str) -> String {
    std::fs::read_to_string(format!("{}/../../corpus/{file}.ll", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}
