//! Hands cases to a compiler, and reads its crashes and hangs as failures.

use laneproof_cases::Case;
use laneproof_findings::{Cause, Evidence, Failure};
use laneproof_ir::{Pointers, Printer};
use laneproof_oracle::Verdict;
use laneproof_pipeline::{Alike, Error, Judgement, Phase, Reason};

use crate::stop::Identified;
use crate::{Compiler, CompilerError, Hangs, Outcome, Unit};

/// Gives `run` the cases as units, and the way to write a module of some of them.
pub(super) fn with_units<T>(
    cases: &[Case],
    pointers: Pointers,
    run: impl FnOnce(&[Unit], &dyn Fn(&[usize]) -> String) -> T,
) -> T {
    let names: Vec<_> = (0..cases.len()).map(|index| format!("f{index}")).collect();
    let units: Vec<_> = cases.iter().zip(&names).map(|(&case, name)| unit(case, name)).collect();
    let render = |subset: &[usize]| {
        let (mut printer, mut written) = (Printer::new(pointers), Vec::new());
        for &position in subset {
            match cases[position] {
                Case::Built(function) => _ = printer.add_named(function, &names[position]),
                Case::Written(_, index) => written.push(index),
                among @ Case::Among(..) => return among.text(pointers),
            }
        }
        match cases.first() {
            Some(Case::Written(module, _)) => module.extract(&written),
            _ => printer.to_string(),
        }
    };
    run(&units, &render)
}

/// Compiles the cases in one batch.
pub(super) fn compile(
    compiler: &Compiler,
    cases: &[Case],
    pointers: Pointers,
    phase: Phase,
) -> Result<Vec<Outcome>, CompilerError> {
    let hangs = if phase == Phase::Confirm { Hangs::Confirm } else { Hangs::Suspect };
    with_units(cases, pointers, |units, render| compiler.compile(units, render, hangs))
}

/// The first case on which the compiler crashes or stalls in a way that `is_wanted`.
pub(super) fn first_failure(
    compiler: &Compiler,
    cases: &[Case],
    pointers: Pointers,
    mut is_wanted: impl FnMut(Case, &Failure) -> bool,
) -> Result<Alike, Error> {
    let mut is_wanted = |index: usize, outcome: &Outcome| {
        own_failure(outcome).failure().is_some_and(|failure| is_wanted(cases[index], failure))
    };
    let first = with_units(cases, pointers, |units, render| {
        compiler.first_failure(units, render, &mut is_wanted)
    })?;
    Ok(first.and_then(|(index, outcome)| Some((index, own_failure(&outcome).into_failure()?))))
}

/// A case under the name that it has in the module, if it is built.
pub(super) fn unit<'a>(case: Case<'a>, name: &'a str) -> Unit<'a> {
    match case {
        Case::Built(function) => Unit::printed(name, function),
        Case::Written(module, index) => Unit::written(&module.definitions()[index]),
        Case::Among(module, at) => Unit::among(&module.definitions()[at], module.definitions()),
    }
}

/// The verdict on a case for which the compiler gave no output.
pub(crate) fn own_failure(outcome: &Outcome) -> Judgement {
    let (verdict, stop) = match outcome {
        Outcome::Crash(stop) => (Verdict::Crash, stop),
        Outcome::Hang(stop) | Outcome::SuspectedHang(stop) => (Verdict::Hang, stop),
        Outcome::Rejected(message) => {
            return Reason::Declined(format!("the compiler does not take it: {message}")).into();
        }
        Outcome::Optimized(_) | Outcome::Compiled(_) => {
            return Reason::Outside("the output is not of the kind expected".into()).into();
        }
    };
    let (signature, essence) = (stop.signature.clone(), stop.essence.clone());
    let cause = match &stop.identified {
        Identified::Cause => Some(Cause::of_crash(signature.clone())),
        Identified::CauseAt(site) => Some(Cause::Signature(format!("{signature} in {site}"))),
        Identified::Signal => Some(Cause::Suspect(signature.clone())),
        Identified::Nothing => None,
    };
    let is_suspected = matches!(outcome, Outcome::SuspectedHang(_));
    let gist = stop.gist.clone();
    let failure = Failure::new(verdict, Evidence::Stop { signature, essence, gist, is_suspected });
    Failure {
        cause,
        pass: stop.pass.clone(),
        output: Some(("text", stop.stderr.clone())),
        ..failure
    }
    .into()
}
