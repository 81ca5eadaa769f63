//! Decides whether one vector function keeps the lanes of another.
//!
//! [`Oracle::refines`] first tries a proof, by tracing every result bit to its origin. What that leaves
//! open is tested. A refutation always has a concrete input that the interpreter confirms, and on
//! which no choice of the source's undef and frozen values explains the target's result.
//!
//! ```
//! use laneproof_ir::Function;
//! use laneproof_oracle::{Judgement, Options, Oracle};
//!
//! let shuffle = |mask: &str| -> Function {
//!     let text = format!(
//!         "define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b) {{
//!            %r = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> {mask}
//!            ret <2 x i8> %r
//!          }}"
//!     );
//!     text.parse().unwrap()
//! };
//! let mut oracle = Oracle::new(Options::default());
//! let before = shuffle("<i32 3, i32 poison>");
//! assert_eq!(oracle.refines(&before, &shuffle("<i32 3, i32 0>")), Judgement::Proved);
//!
//! let Judgement::Refuted(found) = oracle.refines(&before, &shuffle("<i32 1, i32 0>")) else { panic!() };
//! assert!(found.to_string().ends_with("it should come from %b[1], but comes from %a[1]"));
//! ```
//!
//! Machine code is judged by [`Oracle::trials`] and [`Oracle::check_run`].

mod counterexample;
mod float;
mod interpret;
mod known;
mod layout;
mod movement;
mod pointers;
mod prove;
mod scalar;
mod search;
mod trial;

use laneproof_ir::{Function, Node, Type};

pub use crate::counterexample::{Counterexample, Flaw, Mismatch, Origin, Place};
pub use crate::interpret::{EvalError, Evaluation, evaluate, evaluate_lane};
use crate::layout::{Interface, Program, Slots, calls};
use crate::pointers::Excess;
use crate::prove::Prover;
use crate::search::{Fault, Finding, Tester};
pub use crate::trial::Trial;

/// The last release of LLVM in which an undef or poison mask lane gives undef.
const LAST_WITH_UNDEF_MASK_LANES: u32 = 16;

/// How hard the oracle looks at what it cannot prove at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Effort {
    /// A dozen inputs, for campaigns of very many cheap cases.
    Quick,
    /// Hundreds of inputs, and proof by exhaustion of larger lanes.
    #[default]
    Thorough,
}

/// The rules to judge by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Whether arguments may be undef, as well as poison.
    pub undef_inputs: bool,
    /// The major release whose rules apply to source and target alike; `None` for the current one.
    /// Up to 16, an undef or poison mask lane gives undef.
    pub llvm_version: Option<u32>,
    /// How hard to look.
    pub effort: Effort,
}

/// Whether a target refines its source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// It does, for every input.
    Proved,
    /// No input that was tried showed otherwise.
    Tested,
    /// The pair was not judged, for this reason.
    Unsupported(String),
    /// It does not.
    Refuted(Box<Counterexample>),
}

/// The judge. It keeps its memory from pair to pair, but no judgement depends on an earlier one.
///
/// All functions must be ones that `Function::validate` accepts.
#[derive(Default)]
pub struct Oracle {
    options: Options,
    interface: Interface,
    source_slots: Slots,
    target_slots: Slots,
    prover: Prover,
    tester: Tester,
}

impl std::fmt::Debug for Oracle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Oracle").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Oracle {
    /// An oracle that judges by these rules.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// Judges whether every behaviour of `after` is one that `before` allows.
    pub fn refines(&mut self, before: &Function, after: &Function) -> Judgement {
        if is_same(before, after) {
            return Judgement::Proved;
        }
        if let Err(reason) = check_comparable(before, after) {
            return Judgement::Unsupported(reason);
        }
        match (self.compare_lanes(before, after), pointers::excess(before, after)) {
            (Judgement::Proved | Judgement::Tested, Some(Excess::Alignment(cause))) => {
                match self.trials(before, 1) {
                    Ok(trials) => {
                        let input = trials[0].arguments().concat();
                        Judgement::Refuted(
                            Counterexample::undefined(&self.interface, &input, &cause).into(),
                        )
                    }
                    Err(_) => Judgement::Unsupported(cause),
                }
            }
            (Judgement::Proved, Some(Excess::Unproved)) => Judgement::Tested,
            (judgement, _) => judgement,
        }
    }

    fn compare_lanes(&mut self, before: &Function, after: &Function) -> Judgement {
        if let Err(reason) = self.lay_out(before, Some(after)) {
            return Judgement::Unsupported(reason);
        }
        let source =
            Program { function: before, slots: &self.source_slots, interface: &self.interface };
        let target =
            Program { function: after, slots: &self.target_slots, interface: &self.interface };
        let Err(doubts) = self.prover.prove(source, target, self.options) else {
            return Judgement::Proved;
        };

        let tester = &mut self.tester;
        Judgement::Refuted(Box::new(match tester.search(source, target, &doubts, self.options) {
            Finding::Nothing => return Judgement::Tested,
            Finding::Blind => {
                return Judgement::Unsupported("a change in floating-point arithmetic".into());
            }
            Finding::Fault(Fault::Trap(trap)) => {
                Counterexample::undefined(&self.interface, &tester.input, trap.describe())
            }
            Finding::Fault(Fault::Lane(found)) => {
                let origins = self.prover.origins(source, Some(target), found.lane);
                Counterexample::wrong_lane(
                    source,
                    &tester.input,
                    &tester.source,
                    &tester.target.outputs,
                    found,
                    origins,
                )
            }
        }))
    }

    fn lay_out(&mut self, source: &Function, target: Option<&Function>) -> Result<(), String> {
        self.interface.undef_mask_lanes =
            self.options.llvm_version.is_some_and(|it| it <= LAST_WITH_UNDEF_MASK_LANES);
        self.interface.describe(source, target)?;
        self.source_slots.assign(source, &self.interface)?;
        target.map_or(Ok(()), |target| self.target_slots.assign(target, &self.interface))
    }
}

fn is_same(before: &Function, after: &Function) -> bool {
    before.results == after.results
        && before.byte_order == after.byte_order
        && before.result_attributes == after.result_attributes
        && before.nodes == after.nodes
}

/// Checks that both functions take and give the same things.
fn check_comparable(before: &Function, after: &Function) -> Result<(), String> {
    fn param_types(function: &Function) -> impl Iterator<Item = Type> {
        function.params().iter().map(|node| node.ty)
    }
    fn call_types<'a>(function: &'a Function, call: &'a Node) -> impl Iterator<Item = Type> {
        call.operands.iter().map(|&argument| function[argument].ty)
    }
    if !param_types(before).eq(param_types(after))
        || !before.result_types().eq(after.result_types())
    {
        let list = |types: &mut dyn Iterator<Item = Type>| {
            types.map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
        };
        let signature = |it: &Function| {
            format!("({}) -> ({})", list(&mut param_types(it)), list(&mut it.result_types()))
        };
        return Err(format!(
            "the signatures differ: {} before, {} after",
            signature(before),
            signature(after)
        ));
    }
    if let [Some(old), Some(new)] = [before, after].map(|it| it.result_attributes.extension)
        && old != new
    {
        return Err("the signatures differ: one result is zeroext, the other signext".into());
    }
    if before.byte_order != after.byte_order {
        return Err("the byte orders differ".into());
    }
    let mut theirs = calls(after);
    let are_alike = calls(before).all(|(callee, call)| {
        theirs.next().is_some_and(|(other, other_call)| {
            callee == other && call_types(before, call).eq(call_types(after, other_call))
        })
    });
    if !are_alike || theirs.next().is_some() {
        return Err("the functions make different calls".into());
    }
    Ok(())
}
