//! Tests of the rewrite crate.

mod arithmetic;
mod byte_shuffles;
mod examples;
mod generated;
mod identities;
mod packed;
mod scale;

use laneproof_ir::Function;
use laneproof_oracle::{Effort, Judgement, Options, Oracle};

/// An oracle for which arguments may be undef as well as poison.
fn strict_oracle(effort: Effort) -> Oracle {
    let mut options = Options::default();
    (options.undef_inputs, options.effort) = (true, effort);
    Oracle::new(options)
}

fn assert_refines(oracle: &mut Oracle, before: &Function, after: &Function) {
    assert_eq!(after.verify_straight_line(), Ok(()), "{before}");
    match oracle.refines(before, after) {
        Judgement::Proved | Judgement::Tested(_) => {}
        Judgement::Refuted(found) => panic!("{before}\n{after}\n{found}"),
        Judgement::Unsupported(reason) => {
            panic!("{before}\n{after}\n{reason}")
        }
    }
}
