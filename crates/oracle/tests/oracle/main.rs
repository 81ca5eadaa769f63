//! The oracle's tests, through its public interface.

mod arithmetic;
mod corpus;
mod exhaustive;
mod machine_code;
mod reference;
mod reports;
mod rules;
mod scale;

use std::path::PathBuf;

use laneproof_ir::{Function, Lane, Module};

fn corpus_path(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../corpus").join(path)
}

fn corpus_file(path: &str) -> String {
    std::fs::read_to_string(corpus_path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn module(text: &str) -> Module {
    Module::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// A function from its signature, such as `i8 (i8 %a)`, and its instructions between `|`. Unless the
/// last is a `ret`, it returns `%r`, or nothing. A signature that starts with `big` is big-endian.
fn function(signature: &str, body: &str) -> Function {
    let (layout, signature) = match signature.strip_prefix("big ") {
        Some(rest) => ("target datalayout = \"E\"", rest),
        None => ("", signature),
    };
    let (result, params) = signature.split_once(" (").unwrap();
    let ty = result.rsplit_once(") ").map_or(result, |it| it.1).trim_start_matches("noundef ");
    let ret = match ty {
        _ if body.contains("ret ") => String::new(),
        "void" => "ret void".into(),
        _ => format!("ret {ty} %r"),
    };
    let body = body.replace('|', "\n");
    let text = format!(
        "{layout}\ndeclare void @use(i8)\ndefine {result} @f({params} {{\n{body}\n{ret}\n}}"
    );
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn lanes(values: impl IntoIterator<Item = u128>) -> Vec<Lane> {
    values.into_iter().map(Lane::Bits).collect()
}
