//! One case at a time, from the bytes that a fuzzer or a property test supplies.

use std::path::Path;
use std::time::Instant;

use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::Function;

use crate::case::Case;
use crate::subject::{Care, Subject, Supply, UserCode};
use crate::triage::{Inquiry, REDUCTION_LIMIT, fingerprint, smallest_of};
use crate::{Builtin, Closure, Error, Finding, Settings, Spec, Stored, Verdict};

/// "This subject keeps every lane", for any bytes.
pub struct Property<'a> {
    subject: Box<dyn Subject + 'a>,
    supply: Supply,
    settings: Settings,
}

impl<'a> Property<'a> {
    /// The property of one of Laneproof's own subjects.
    pub fn builtin(subject: Builtin) -> Result<Self, Error> {
        let (spec, settings) = (Spec::from(subject), Settings::default());
        Ok(Self {
            subject: spec.start(&settings)?,
            supply: spec.supply(&Aim::default())?,
            settings,
        })
    }

    /// The property of a user's closure, over the functions of this profile and aim.
    pub fn closure(
        name: &str,
        closure: Closure<'a>,
        profile: Profile,
        aim: Aim,
    ) -> Result<Self, Error> {
        let settings = Settings { require_execution: true, ..Settings::default() };
        let generator = Generator::new(profile, &aim)?;
        let subject = Box::new(UserCode::new(name, closure, aim, &settings)?);
        Ok(Self { subject, supply: Supply::Generator(generator), settings })
    }

    /// The case that these bytes stand for.
    pub fn case(&self, bytes: &[u8]) -> Function {
        self.supply.function(bytes).unwrap_or_default()
    }

    /// Puts one function through the subject.
    pub fn judge(&mut self, function: &Function) -> Result<Verdict, Error> {
        self.subject.judge_one(Case::Built(function), Care::Confirm)
    }

    /// If the function fails: its finding, reduced and written up as a campaign's would be.
    pub fn investigate(
        &mut self,
        function: &Function,
        origin: &str,
    ) -> Result<Option<Finding>, Error> {
        let Some(failure) = self.judge(function)?.into_failure() else { return Ok(None) };
        let (subject, settings) = (&mut *self.subject, &self.settings);
        let mut inquiry = Inquiry { subject, settings, case: Case::Built(function), origin };
        let steps = inquiry.reduce(&failure, Instant::now() + REDUCTION_LIMIT);
        let reduced = inquiry.confirm(steps);
        let (smallest, its_failure) = smallest_of(inquiry.case, &failure, reduced.as_ref());
        let name = fingerprint(&inquiry.subject.scope(), smallest, its_failure);
        Ok(Some(inquiry.write_up(&name, &failure, reduced.as_ref())))
    }
}

impl Finding {
    /// Stores it in a folder of findings, or counts a hit if that has its fingerprint already.
    pub fn store(&self, out: &Path) -> Result<Stored, Error> {
        let has_it = |stored: &Stored| stored.finding.record.fingerprint == self.record.fingerprint;
        let earlier = Stored::open_all(out).unwrap_or_default().into_iter().flatten().find(has_it);
        let mut stored = earlier.map_or_else(|| Stored::add(out, self), Ok)?;
        stored.update(|record| (record.hits, record.fixed) = (record.hits + 1, None))?;
        Ok(stored)
    }
}
