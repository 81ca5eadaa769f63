//! Holds a compiler against its baseline: which output changed, and which failures are new.

use laneproof_cases::Case;
use laneproof_findings::{Change, Failure};
use laneproof_pipeline::{Coverage, Error, Judgement, Phase, Subject};

use super::batch::{compile, with_units};
use super::compilers::Compilers;
use crate::Outcome;

impl Compilers {
    /// Marks the compiler's verdicts, if there is a baseline.
    pub(super) fn against_baseline(
        &mut self,
        cases: &[Case],
        (outcomes, mut judgements): (&[Outcome], Vec<Judgement>),
        phase: Phase,
        coverage: &mut Coverage,
    ) -> Result<Vec<Judgement>, Error> {
        let pointers = self.pointers();
        let Some(baseline) = &mut self.baseline else { return Ok(judgements) };
        let mut earlier = compile(&baseline.compiler, cases, pointers, phase)?;
        // A baseline that is only slow on a case may have the same fault in it.
        for (at, outcome) in earlier.iter_mut().enumerate() {
            let has_failed = judgements[at].failure().is_some_and(|it| !it.is_suspected());
            if has_failed && matches!(outcome, Outcome::SuspectedHang(_)) {
                *outcome = compile(&baseline.compiler, &cases[at..=at], pointers, Phase::Confirm)?
                    .remove(0);
            }
        }
        // Where the same output has not failed, the baseline has nothing to add.
        let open = Vec::from_iter((0..cases.len()).filter(|&at| {
            judgements[at].failure().is_some()
                || !is_same_code(cases[at], [&outcomes[at], &earlier[at]])
        }));
        let (open_cases, open_outcomes): (Vec<_>, Vec<_>) =
            open.iter().map(|&at| (cases[at], earlier[at].clone())).unzip();
        let verdicts =
            baseline.judge(&open_cases, &open_outcomes, phase, &mut Coverage::default())?;
        coverage.changed_cases = self.changed(cases, [&earlier, outcomes])?;
        let is_lone = |&at: &usize| {
            has_output(&earlier[at])
                .zip(has_output(&outcomes[at]))
                .is_some_and(|(old, new)| old != new)
        };
        coverage.lone_outputs = (0..cases.len()).filter(is_lone).collect();
        for (at, old) in open.into_iter().zip(verdicts) {
            let new = std::mem::replace(&mut judgements[at], Judgement::Proved);
            let outputs = [&outcomes[at], &earlier[at]];
            let beyond = |now: &Failure| self.main.fault_beyond(cases[at], now, outputs);
            judgements[at] = marked((new, old), is_same_code(cases[at], outputs), beyond)?;
        }
        Ok(judgements)
    }

    /// The positions of the cases that both builds compiled, to different output.
    fn changed(&self, cases: &[Case], [old, new]: [&[Outcome]; 2]) -> Result<Vec<usize>, Error> {
        let differ = |old: Option<u64>, new: Option<u64>| Some(old? != new?);
        let mut answers =
            Vec::from_iter(old.iter().zip(new).map(|(a, b)| differ(a.digest(), b.digest())));
        let is_code = |&at: &usize| {
            matches!([&old[at], &new[at]], [Outcome::Compiled(_), Outcome::Compiled(_)])
        };
        let unread =
            Vec::from_iter((0..cases.len()).filter(|&at| answers[at].is_none()).filter(is_code));
        if let Some(baseline) = self.baseline.as_ref().filter(|_| !unread.is_empty()) {
            let [old, new] = with_units(cases, self.pointers(), |units, render| {
                [baseline, &self.main].map(|it| it.compiler.listing_digests(units, render, &unread))
            });
            for (&at, (old, new)) in unread.iter().zip(old?.into_iter().zip(new?)) {
                let alone = || self.both_outputs(cases[at]).map(|[old, new]| old != new);
                answers[at] = differ(old, new).or_else(alone);
            }
        }
        Ok((0..cases.len()).filter(|&at| answers[at] == Some(true)).collect())
    }
}

/// The verdict on a case, given the baseline's. Where both are wrong, `beyond` looks for a fault that
/// only the new build has, unless their output `is_same`.
pub(super) fn marked(
    (new, old): (Judgement, Judgement),
    is_same: bool,
    beyond: impl FnOnce(&Failure) -> Result<Option<Failure>, Error>,
) -> Result<Judgement, Error> {
    let (change, judgement) = match (&new, &old) {
        (Judgement::Refuted(now), Judgement::Refuted(before)) if now.recurs_as(before) => {
            (Change::Old, new)
        }
        (Judgement::Refuted(now), Judgement::Refuted(before))
            if now.verdict.is_miscompile() && before.verdict.is_miscompile() =>
        {
            let is_same = is_same || now.is_ieee_breach() && now.cause == before.cause;
            match if is_same { None } else { beyond(now)? } {
                Some(fault) => (Change::New, fault.into()),
                None => (Change::Old, new),
            }
        }
        // The baseline's caller may be what kept the same code from a verdict.
        (Judgement::Refuted(_), Judgement::Unsupported(_)) if is_same => (Change::Old, new),
        (Judgement::Refuted(_), _) => (Change::New, new),
        // A miscompile is fixed once the new output is judged, and a crash once there is output.
        (Judgement::Unsupported(reason), Judgement::Refuted(before))
            if before.verdict.is_miscompile() || !reason.has_output() =>
        {
            return Ok(new);
        }
        (_, Judgement::Refuted(_)) => (Change::Fixed, old),
        _ => return Ok(new),
    };
    Ok(judgement.annotated(|failure| failure.change = Some(change)))
}

fn is_same_code(case: Case, [output, earlier]: [&Outcome; 2]) -> bool {
    // A digest leaves out callees.
    case.body().is_ok_and(|it| it.symbols.is_none())
        && output.digest().is_some_and(|it| Some(it) == earlier.digest())
}

/// There is no telling after a stall, which a busy machine may have caused.
fn has_output(outcome: &Outcome) -> Option<bool> {
    match outcome {
        Outcome::Optimized(_) | Outcome::Compiled(_) => Some(true),
        Outcome::Crash(_) | Outcome::Hang(_) | Outcome::Rejected(_) => Some(false),
        Outcome::SuspectedHang(_) => None,
    }
}
