//! The oracle's tests, through its public interface.

mod arithmetic;
mod control;
mod corpus;
mod exhaustive;
mod floats;
mod inputs;
mod intrinsics;
mod keywords;
mod known_bits;
mod machine_code;
mod memory;
mod promises;
mod proofs;
mod reach;
mod reference;
mod reports;
mod rules;
mod scale;
mod threads;
mod vectors;
mod verdicts;

use std::path::PathBuf;

use laneproof_ir::{Element, Function, Lane, Module, Node, Op, Type};
use laneproof_oracle::{EvalError, evaluate};

fn corpus_path(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../corpus").join(path)
}

fn corpus_file(path: &str) -> String {
    std::fs::read_to_string(corpus_path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn module(text: &str) -> Module {
    Module::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// What every function of a test can name.
const SYMBOLS: &str = "
    @table = internal constant [4 x i16] [i16 1, i16 2, i16 3, i16 4]
    @variable = global i32 0, align 4
    @private = internal global [2 x i16] [i16 258, i16 772], align 2
    declare void @use(i8)
    declare i8 @get()
    declare void @write(ptr) memory(argmem: write)
    define internal i32 @shift(i32 %x, i32 %n) {
      %r = shl i32 %x, %n
      ret i32 %r
    }
    define internal ptr @dangling() {
      %r = alloca i8
      store i8 1, ptr %r
      ret ptr %r
    }
    declare void @read(ptr) memory(argmem: read)
    declare float @sinf(float)
    define internal i8 @twice(i8 %x) {
      %r = add i8 %x, %x
      ret i8 %r
    }
    define internal i8 @forever(i8 %x) {
      %r = call i8 @forever(i8 %x)
      ret i8 %r
    }";

/// A function from its signature, such as `i8 (i8 %a)`, and its instructions between `|`. Unless the
/// last is a `ret`, it returns `%r`, or nothing. A signature that starts with `big` is big-endian,
/// and one that starts with `ilp32` has pointers of 32 bits.
fn function(signature: &str, body: &str) -> Function {
    let (layout, signature) = match signature.split_once(' ') {
        Some(("big", rest)) => ("target datalayout = \"E\"", rest),
        Some(("ilp32", rest)) => ("target datalayout = \"e-p:32:32\"", rest),
        _ => ("", signature),
    };
    let (result, params) = signature.split_once(" (").unwrap();
    let ty = result.rsplit_once(") ").map_or(result, |it| it.1).trim_start_matches("noundef ");
    let ret = match ty {
        _ if body.contains("ret ") => String::new(),
        "void" => "ret void".into(),
        _ => format!("ret {ty} %r"),
    };
    let body = body.replace('|', "\n");
    let text = format!("{layout}\n{SYMBOLS}\ndefine {result} @f({params} {{\n{body}\n{ret}\n}}");
    let module = Module::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module
        .definition("f")
        .unwrap()
        .body()
        .unwrap_or_else(|reason| panic!("{reason}\n{text}"))
        .clone()
}

fn lanes(values: impl IntoIterator<Item = u128>) -> Vec<Lane> {
    values.into_iter().map(Lane::Bits).collect()
}

/// Runs one lane of a lane-wise `node` whose first operand has lanes of type `from`.
fn evaluate_lane(node: &Node, from: Element, operands: &[Lane]) -> Result<Lane, EvalError> {
    let mut function = Function::new("f");
    let type_of = |index: usize| match node.op {
        Op::Select if index == 0 => Type::int(1),
        Op::Select => node.ty.lane_type(),
        _ => Type::scalar(from),
    };
    let params = (0..operands.len()).map(|index| function.add_param(type_of(index))).collect();
    let result = function.push(Node { ty: node.ty.lane_type(), operands: params, ..node.clone() });
    function.results.push(result);
    let arguments: Vec<_> = operands.iter().map(|&lane| vec![lane]).collect();
    Ok(evaluate(&function, &arguments)?.results[0][0])
}
