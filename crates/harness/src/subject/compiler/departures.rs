//! The known ways in which machines depart from IEEE 754. Each is one finding, however many
//! functions show it, and a fault that it does not explain is found behind it.

use laneproof_ir::{Flags, FloatOp, Function, Node, Op};
use laneproof_llvm::Executable;
use laneproof_oracle::{Environment, Oracle};

use crate::finding::DEPARTURE;
use crate::subject::testbed::Testbed;
use crate::subject::trials::Trials;
use crate::{Coverage, Error, Failure, Verdict};

/// The verdict on code that was run on `trials`, once more with its machine's departure allowed.
pub(super) fn look_past(
    verdict: Verdict,
    trials: &Trials,
    executable: &Executable,
    (testbed, oracle): (&mut Testbed, &mut Oracle),
) -> Result<Verdict, Error> {
    let is_float = |node: &Node| node.ty.element().is_float();
    let has_floats =
        trials.function().nodes.iter().any(is_float) || trials.function().symbols.is_some();
    if !has_floats || verdict.failure().is_none() {
        return Ok(verdict);
    }
    let emulator = testbed.executor().and_then(|it| it.runner().version());
    if let Some((instruction, emulator)) = executable.rounded_twice().zip(emulator)
        && converts_wide_integer(trials.function())
    {
        return Ok(Verdict::Unsupported(format!(
            "it fails, but {emulator} rounds twice in {instruction}"
        )));
    }
    // Flushing makes no NaN another, though it may leave out the input that shows one.
    if !executable.computes_in_x87() && verdict.failure().is_some_and(Failure::changes_nan) {
        return Ok(verdict);
    }
    let strict = oracle.options_mut().floats;
    let Some((name, lenient)) = departure(executable, strict) else { return Ok(verdict) };
    oracle.options_mut().floats = lenient;
    let again =
        Trials::for_llc(oracle, (trials.case(), trials.function()), executable).map(|trials| {
            let job = executable.job(&trials.frames, &trials.memory);
            testbed.judge("llc", oracle, &[(&trials, job)], &mut Coverage::default())
        });
    oracle.options_mut().floats = strict;
    Ok(match again.ok().transpose()?.and_then(|mut verdicts| verdicts.pop()) {
        Some(behind @ Verdict::Failed(_)) => behind,
        _ => verdict.annotated(|failure| {
            failure.evidence += &format!("\n{DEPARTURE}{name}");
            (failure.signature, failure.is_departure) = (Some(name.into()), true);
        }),
    })
}

/// Whether it converts an integer that a `double` may not hold to a float.
fn converts_wide_integer(function: &Function) -> bool {
    function.instructions().any(|node| {
        matches!(node.op, Op::Float(FloatOp::FromSigned | FloatOp::FromUnsigned))
            && function[node.operands[0]].ty.lane_bits() > f64::MANTISSA_DIGITS
    })
}

/// The departure that some code may show, and the rules that allow it.
fn departure(
    executable: &Executable,
    mut floats: Environment,
) -> Option<(&'static str, Environment)> {
    if executable.computes_in_x87() {
        // Results are then compared only where they are exact.
        floats.flags |= Flags::REASSOC;
        return Some(("x87 computes in extra precision, and quiets NaNs", floats));
    }
    floats.flushes_subnormals = true;
    executable.target().may_flush_subnormals.then_some(("subnormals are flushed to zero", floats))
}
