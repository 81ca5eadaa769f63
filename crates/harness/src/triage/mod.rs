//! From a failing case to a finding: confirm it, reduce it, and tell it from those seen before.

mod cause;
mod first_release;
mod ledger;
mod reduction;
mod succession;

use std::time::{Duration, Instant};

use laneproof_cases::Footprint;

pub(crate) use self::cause::Cause;
pub(crate) use self::first_release::{alias, unreduced_alias};
pub use self::ledger::{Bucket, TriageOptions};
pub(crate) use self::ledger::{Filed, Ledger, Likeness};
pub(crate) use self::reduction::Reduced;
pub(crate) use self::succession::names;
use crate::case::Case;
use crate::finding::Draft;
use crate::subject::{Phase, Settings, Subject};
use crate::{Error, Failure, Finding, Verdict};

/// The longest that one failure is reduced.
pub(crate) const REDUCTION_LIMIT: Duration = Duration::from_secs(75);

/// A failing case on its way to a finding.
pub(crate) struct Investigation<'a> {
    pub(crate) subject: &'a mut dyn Subject,
    pub(crate) settings: &'a Settings,
    pub(crate) case: Case<'a>,
    /// The file, or the seed and round, that it came from.
    pub(crate) origin: &'a str,
    /// Whether it is reduced and narrowed down, and not just written up as it is.
    pub(crate) reduces: bool,
}

impl Investigation<'_> {
    /// Ever smaller cases that fail alike, as many as are found by `deadline`.
    pub(crate) fn reduce(
        &mut self,
        failure: &Failure,
        deadline: Instant,
    ) -> Result<Vec<Reduced>, Error> {
        reduction::reduce(self.subject, self.case, failure, deadline, &self.settings.stop)
    }

    /// The smallest of these steps that fails when it is tried alone, with the whole timeout. The
    /// reducer takes a slow candidate for one that hangs.
    pub(crate) fn confirm(&mut self, steps: Vec<Reduced>) -> Result<Option<Reduced>, Error> {
        for mut step in steps.into_iter().rev() {
            match self.subject.judge_one(step.case(), Phase::Confirm) {
                Ok(Verdict::Failed(failure)) if step.failure.resembles(&failure) => {
                    step.failure = *failure;
                    return Ok(Some(step));
                }
                Err(error) if error.is_breakdown() => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Gives a stall its whole timeout; other failures are certain already.
    pub(crate) fn certain(&mut self, failure: &Failure) -> Result<Option<Failure>, Error> {
        match failure.suspected {
            true => Ok(self.subject.judge_one(self.case, Phase::Confirm)?.into_failure()),
            false => Ok(Some(failure.clone())),
        }
    }

    /// Writes the finding up, with `reduced` as its reproducer if there is one, and weighs the evidence.
    pub(crate) fn write_up(
        &mut self,
        fingerprint: &str,
        failure: &Failure,
        reduced: Option<&Reduced>,
    ) -> (Finding, Cause) {
        let (case, failure) = smallest_of(self.case, failure, reduced);
        let mut failure = failure.clone();
        let mut explanation = self.subject.explain(case, &mut failure);
        if self.reduces {
            self.subject.blame(case, &mut failure, &mut explanation);
        }
        let (cause, pointers) = (Cause::of(case, &failure, &explanation), self.subject.pointers());
        let draft = Draft {
            subject: self.subject.name(),
            fingerprint,
            origin: self.origin,
            name: case.name(),
            function: case.body().ok(),
            repro: case.text(pointers),
            original: self.case.text(pointers),
            failure,
            explanation,
            settings: self.settings,
        };
        (draft.finish(), cause)
    }
}

/// The reduced case with its failure, or else the original with its own.
pub(crate) fn smallest_of<'a>(
    case: Case<'a>,
    failure: &'a Failure,
    reduced: Option<&'a Reduced>,
) -> (Case<'a>, &'a Failure) {
    reduced.map_or((case, failure), |it| (it.case(), &it.failure))
}

/// Names a cause: by the rule or the crash's signature where there is one, or else by the footprint of
/// the reduced case.
pub(crate) fn fingerprint(scope: &str, case: Case, failure: &Failure) -> String {
    let kind = failure.kind.name();
    let cause = match (&failure.identity, case.body()) {
        (Some(identity), _) => identity.clone(),
        (None, Ok(function)) => format!("{kind}\n{}", Footprint::of(function)),
        (None, Err(_)) => format!("{kind}\n{}", case.text(Default::default())),
    };
    digest(scope, &cause)
}

fn digest(scope: &str, cause: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{scope}\n{cause}").as_bytes()))
}
