//! Keeps a live bug from being counted toward a finding that is fixed.
//!
//! Two bugs can share a fingerprint. If the stored reproducer no longer fails, the failure in hand
//! needs one of its own, and takes the next name in a line that the fingerprint decides.

use laneproof_ir::Module;

use crate::case::Case;
use crate::subject::{Phase, Subject};
use crate::{Error, Failure, Finding};

/// The names for findings with this fingerprint, starting with itself.
pub(crate) fn names(fingerprint: &str) -> impl Iterator<Item = String> {
    std::iter::successors(Some(fingerprint.to_owned()), |name| Some(super::digest(name, "next")))
}

impl Finding {
    /// Gives `judge` the function of the reproducer.
    pub(crate) fn with_case<T>(&self, judge: impl FnOnce(Case) -> T) -> Result<T, String> {
        let module = Module::parse(self.repro.as_str()).map_err(|error| error.to_string())?;
        let cases = Case::all_of(&module);
        let case = cases.iter().find(|case| case.name() == self.record.function).or(cases.first());
        Ok(judge(*case.ok_or("there is no function")?))
    }

    /// How the reproducer fails in `subject`, if it does.
    pub(crate) fn failure_in(&self, subject: &mut dyn Subject) -> Result<Option<Failure>, Error> {
        match self.with_case(|case| subject.judge_one(case, Phase::Confirm)) {
            Ok(Ok(verdict)) => Ok(verdict.into_failure()),
            Ok(Err(Error::NotExecuted(_))) | Err(_) => Ok(None),
            Ok(Err(error)) => Err(error),
        }
    }

    /// The same finding under another fingerprint.
    pub(crate) fn renamed(&self, name: &str) -> Self {
        let mut renamed = self.clone();
        renamed.report = self.report.replace(&self.record.fingerprint, name);
        renamed.record.fingerprint = name.into();
        renamed
    }
}
