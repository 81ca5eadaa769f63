//! The known ways in which machines depart from IEEE 754. Each is one finding, however many
//! functions show it, and a fault that it does not explain is found behind it.

use laneproof_exec::Misrounding;
use laneproof_findings::{Cause, Failure};
use laneproof_ir::{Flags, Node};
use laneproof_oracle::{Environment, Mismatch, Oracle, Refutation, RoundingSlips, Verdict};
use laneproof_pipeline::{Coverage, Engine, Error, Judgement, Reason, Stub, Trials};

use crate::Executable;

/// The verdict on code that was run on `trials`, once more with its machine's breach of IEEE 754 allowed.
pub(super) fn look_past(
    judgement: Judgement,
    trials: &Trials,
    executable: &Executable,
    (stub, oracle): (&mut Stub, &mut Oracle),
) -> Result<Judgement, Error> {
    let is_float = |node: &Node| node.ty.element().is_float();
    let has_floats =
        trials.function().nodes.iter().any(is_float) || trials.function().symbols.is_some();
    // A wrong flag or access comes with right values, which a breach would have changed.
    let is_of_effects =
        |it: &Failure| it.verdict() == Verdict::WrongValue && it.mismatch().is_none();
    if !has_floats || judgement.failure().is_none_or(is_of_effects) {
        return Ok(judgement);
    }
    let emulator = stub.executor().ok().and_then(|it| it.runner().version());
    let strict = oracle.options_mut().floats;
    let mut allowing = |lenient: Environment| {
        oracle.options_mut().floats = lenient;
        let again = executable.trials(oracle, (trials.case(), trials.function())).map(|trials| {
            stub.judge("", oracle, &[(executable.code(), &trials)], &mut Coverage::default())
        });
        oracle.options_mut().floats = strict;
        Ok::<_, Error>(again.ok().transpose()?.and_then(|mut judgements| judgements.pop()))
    };
    let slips = Vec::from_iter(executable.misroundings().iter().map(|&it| slip(it)));
    if let Some((emulator, (_, excuse))) = emulator.zip(slips.first()) {
        let mut lenient = strict;
        lenient.slips = slips.iter().map(|it| it.0).collect();
        return Ok(match allowing(lenient)? {
            // The flags follow the wrong rounding.
            Some(behind) if behind.failure().is_some_and(|it| !is_of_effects(it)) => behind,
            _ => Reason::Doubtful(format!("it fails, but {emulator} {excuse}")).into(),
        });
    }
    // Flushing makes no NaN another, though it may leave out the input that shows one.
    if !executable.computes_in_x87()
        && judgement.failure().and_then(Failure::mismatch).is_some_and(Mismatch::changes_nan)
    {
        return Ok(judgement);
    }
    let Some((name, lenient)) = breach(executable, strict) else { return Ok(judgement) };
    Ok(match allowing(lenient)? {
        Some(behind @ Judgement::Refuted(_)) => behind,
        _ => judgement.annotated(|failure| failure.cause = Some(Cause::IeeeBreach(name))),
    })
}

/// What the oracle must allow for a fault of qemu's, and what qemu does.
fn slip(misrounding: Misrounding) -> (RoundingSlips, &'static str) {
    match misrounding {
        Misrounding::WideInteger => {
            (RoundingSlips::BY_WAY_OF_DOUBLE, "rounds twice in its conversion of a wide integer")
        }
        Misrounding::NegatedMultiplyAdd => {
            (RoundingSlips::MIRRORED_MULTIPLY_ADD, "rounds its negated multiply-add the other way")
        }
    }
}

/// The breach that some code may show, and the rules that allow it.
fn breach(executable: &Executable, mut floats: Environment) -> Option<(&'static str, Environment)> {
    if executable.computes_in_x87() {
        // Results are then compared only where they are exact.
        floats.flags |= Flags::REASSOC;
        return Some(("x87 computes in extra precision, and quiets NaNs", floats));
    }
    floats.flushes_subnormals = true;
    executable.target().may_flush_subnormals.then_some(("subnormals are flushed to zero", floats))
}
