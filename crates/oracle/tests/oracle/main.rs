//! The oracle's tests, through its public interface.

mod corpus;
mod exhaustive;
mod reference;

use std::path::PathBuf;

use laneproof_ir::Module;

fn corpus_file(path: &str) -> String {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../corpus").join(path);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn module(text: &str) -> Module {
    Module::parse(text).unwrap_or_else(|error| panic!("{error}"))
}
