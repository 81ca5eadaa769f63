//! What the oracle must say of integers, floats, loops and scalable vectors, where no subject of our own goes.
//!
//! It must raise no false alarm on a copy of a function, and the interpreter must contradict none
//! of its proofs.

use std::sync::OnceLock;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::Traits;
use laneproof_oracle::{Effort, EvalError, Evaluation, Judgement, Options, Oracle, evaluate};

use crate::ir::{Function, Lane, Op};

/// The inputs on which a proof is put to the test.
const TRIALS: usize = 8;

/// The kind of function that is generated.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Integers,
    Floats,
    Loops,
    Scalable,
}

impl Kind {
    fn generator(self) -> &'static Generator {
        static GENERATORS: [OnceLock<Generator>; 4] = [const { OnceLock::new() }; 4];
        GENERATORS[self as usize].get_or_init(|| {
            let mut aim = Aim::default();
            (aim.general, aim.explicit_lengths) = (true, true);
            let aim = match self {
                Self::Integers => {
                    aim.loop_share = 0;
                    aim.types("i1, i4, i8, i16, i32, i64")
                }
                Self::Floats => aim.types("half, bfloat, float, double"),
                Self::Loops => {
                    aim.loop_share = 100;
                    Ok(aim)
                }
                Self::Scalable => {
                    aim.least_vscale = Some(1);
                    aim.types("nxv4i1, nxv8i8, nxv4i16, nxv4i32, nxv2i64, nxv4f32, nxv2f64")
                }
            };
            aim.and_then(|aim| Generator::new(Profile::Optimizer, &aim)).expect("a valid aim")
        })
    }
}

pub(super) fn hold(kind: Kind, source: &mut Unstructured) {
    let mut options = Options::default();
    options.effort = if matches!(kind, Kind::Integers) { Effort::Brisk } else { Effort::Quick };
    let (oracle, generator) = (&mut Oracle::new(options), kind.generator());
    // The mutation's bytes come first, since a function may read all that it is given.
    let mutation: [u8; 32] = source.arbitrary().unwrap_or_default();
    let function = generator.function(source);
    if !matches!(kind, Kind::Integers) {
        copy_refines(oracle, &function);
    }
    let mutant = generator.mutate(&function, &mut Unstructured::new(&mutation));
    if oracle.refines(&function, &mutant) == Judgement::Proved {
        runs_agree(oracle, &function, &mutant);
        (oracle.options_mut().only_tests, oracle.options_mut().effort) = (true, Effort::Brisk);
        if let Judgement::Refuted(example) = oracle.refines(&function, &mutant) {
            panic!("proved, but refuted:\n{function}\n{mutant}\n{example}");
        }
    }
}

/// The copy goes through text, and gets a dead instruction: equal functions are proved unseen.
fn copy_refines(oracle: &mut Oracle, function: &Function) {
    let text = function.to_string();
    let read =
        |text: &str| Function::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    let copy = read(&text.replacen("\n  ret ", "\n  %dead = add i8 0, 0\n  ret ", 1));
    if let Judgement::Refuted(example) = oracle.refines(&read(&text), &copy) {
        panic!("a copy is said to differ:\n{function}\n{example}");
    }
}

/// Whatever is defined in a run of `source` must be the same in a run of `target`.
fn runs_agree(oracle: &mut Oracle, source: &Function, target: &Function) {
    let (Some(source), Some(target)) = (source.at_vscale(2), target.at_vscale(2)) else { return };
    // One run shows one choice of a frozen value, and the target may make another.
    if source.instructions().any(|node| node.op == Op::Freeze) {
        return;
    }
    // `evaluate` reads a function as a source, in which alone a fixed-point overflow is undefined.
    let may_overflow = target.instructions().any(|node| node.op.plain().is(Traits::FIXED));
    for trial in oracle.trials(&source, TRIALS).unwrap_or_default() {
        let arguments = trial.arguments_with_buffers();
        let Ok(expected) = evaluate(&source, &arguments) else { continue };
        let agrees = match evaluate(&target, &arguments) {
            Ok(actual) => lanes(&expected).zip(lanes(&actual)).all(|pair| match pair {
                (Lane::Bits(expected), Lane::Bits(actual)) => expected == actual,
                (Lane::Bits(_), Lane::Poison) => false,
                _ => true,
            }),
            Err(error) => may_overflow || !matches!(error, EvalError::UndefinedBehaviour(_)),
        };
        assert!(agrees, "proved, but differs on\n{}\n{source}\n{target}", trial.describe(&[]));
    }
}

fn lanes(run: &Evaluation) -> impl Iterator<Item = Lane> {
    run.results.iter().chain(&run.buffers).flatten().copied()
}
