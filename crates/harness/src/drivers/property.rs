//! One case at a time, from the bytes that a fuzzer or a property test supplies.

use std::path::Path;
use std::time::Instant;

use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::Function;

use crate::case::Case;
use crate::subject::{OnValues, Phase, Subject, Supply, UserCode};
use crate::triage::{Investigation, REDUCTION_LIMIT, alias, fingerprint, names, smallest_of};
use crate::{
    Builtin, Closure, Error, Finding, Settings, Signature, Spec, Stored, ValuesFn, Verdict,
};

/// "This subject keeps every lane", for any bytes.
pub struct Property<'a> {
    cases: Cases<'a>,
    settings: Settings,
}

/// What the bytes choose.
enum Cases<'a> {
    Functions(Box<dyn Subject + 'a>, Supply),
    /// The inputs of one function.
    Inputs(Box<OnValues<'a>>),
}

impl Cases<'_> {
    fn subject(&mut self) -> &mut dyn Subject {
        match self {
            Self::Functions(subject, _) => &mut **subject,
            Self::Inputs(subject) => &mut **subject,
        }
    }
}

impl<'a> Property<'a> {
    /// The property of one of Laneproof's own subjects.
    pub fn builtin(subject: Builtin) -> Result<Self, Error> {
        let (spec, settings) = (Spec::from(subject), Settings::default());
        let cases = Cases::Functions(spec.start(&settings)?, spec.supply(&Aim::default())?);
        Ok(Self { cases, settings })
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
        Ok(Self { cases: Cases::Functions(subject, Supply::Generator(generator)), settings })
    }

    /// The property of a user's function on values. Its specification is an operation's name, a
    /// function in IR or the body of one.
    pub fn values(
        name: &str,
        specification: (&str, &Signature),
        run: Box<ValuesFn<'a>>,
    ) -> Result<Self, Error> {
        let settings = Settings::default();
        let subject = OnValues::new(name, specification, run, &settings)?;
        Ok(Self { cases: Cases::Inputs(subject.into()), settings })
    }

    /// The case that these bytes stand for. For a function on values that is the specification,
    /// which is judged on the input that they stand for until the next call.
    pub fn case(&mut self, bytes: &[u8]) -> Function {
        match &mut self.cases {
            Cases::Functions(_, supply) => supply.function(bytes).unwrap_or_default(),
            Cases::Inputs(subject) => {
                subject.choose_input(bytes);
                subject.specification.clone()
            }
        }
    }

    /// Puts one function through the subject.
    pub fn judge(&mut self, function: &Function) -> Result<Verdict, Error> {
        self.cases.subject().judge_one(Case::Built(function), Phase::Confirm)
    }

    /// If the function fails: its finding, reduced and written up as a campaign's would be.
    pub fn investigate(
        &mut self,
        function: &Function,
        origin: &str,
    ) -> Result<Option<Finding>, Error> {
        let Some(failure) = self.judge(function)?.into_failure() else { return Ok(None) };
        let (failure, is_smallest) = match &mut self.cases {
            Cases::Functions(..) => (failure, false),
            Cases::Inputs(subject) => (subject.shrink(failure), true),
        };
        let (subject, settings) = (self.cases.subject(), &self.settings);
        let mut investigation =
            Investigation { subject, settings, case: Case::Built(function), origin, reduces: true };
        let steps = match is_smallest {
            true => Vec::new(),
            false => investigation.reduce(&failure, Instant::now() + REDUCTION_LIMIT)?,
        };
        let reduced = investigation.confirm(steps)?;
        let (smallest, its_failure) = smallest_of(investigation.case, &failure, reduced.as_ref());
        // A user's program compares fingerprints itself, so they stay those of the first release.
        let scope = investigation.subject.scope();
        let name = alias(&scope, smallest, its_failure)
            .unwrap_or_else(|| fingerprint(&scope, smallest, its_failure));
        Ok(Some(investigation.write_up(&name, &failure, reduced.as_ref()).0))
    }

    /// Stores one of its findings as a campaign would: it counts toward an earlier one only if that
    /// one's reproducer still fails.
    pub fn store(&mut self, finding: &Finding, out: &Path) -> Result<Stored, Error> {
        let mut renamed = finding.clone();
        for name in names(&finding.record.fingerprint) {
            renamed = finding.renamed(&name);
            let Some(earlier) = renamed.stored_in(out) else { break };
            let again = earlier.finding.failure_in(self.cases.subject())?;
            if again.is_some_and(|again| again.kind == finding.record.verdict) {
                break;
            }
        }
        renamed.store(out)
    }
}

impl Finding {
    /// Stores it in a folder of findings, or counts a hit if that has its fingerprint already.
    pub fn store(&self, out: &Path) -> Result<Stored, Error> {
        let mut stored = match self.stored_in(out) {
            Some(earlier) => earlier,
            None => Stored::add(out, self)?.0,
        };
        stored.update(|record| (record.hits, record.fixed) = (record.hits + 1, None))?;
        Ok(stored)
    }

    fn stored_in(&self, out: &Path) -> Option<Stored> {
        let has_it = |stored: &Stored| stored.finding.record.fingerprint == self.record.fingerprint;
        Stored::open_all(out).ok()?.into_iter().flatten().find(has_it)
    }
}
