//! Tests of the mask crate.

mod families;
mod laws;
mod llvm_facts;
mod text;

use laneproof_mask::Mask;

fn mask(source_lanes: usize, text: &str) -> Mask {
    Mask::parse(text, Some(source_lanes)).unwrap()
}
