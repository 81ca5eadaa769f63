//! Tests of the reader, the printer and the frame layout.

mod frames;
mod malformed;
mod modules;
mod spellings;

use laneproof_ir::Function;

fn function(text: &str) -> Function {
    let function: Function = text.parse().unwrap_or_else(|error| panic!("{error} in\n{text}"));
    function.verify_straight_line().unwrap();
    function
}
