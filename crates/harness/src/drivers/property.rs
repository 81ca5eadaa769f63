//! One case at a time, from the bytes that a fuzzer or a property test supplies.

use std::path::{Path, PathBuf};
use std::time::Instant;

use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::Function;

use crate::case::Case;
use crate::subject::{OnValues, Phase, Subject, Supply, UserCode};
use crate::triage::{Investigation, REDUCTION_LIMIT};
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
        let (subject, case) = (self.cases.subject(), Case::Built(function));
        let deadline = (!is_smallest).then(|| Instant::now() + REDUCTION_LIMIT);
        let mut investigation =
            Investigation::new(subject, &self.settings, (case, failure), origin, deadline);
        investigation.reduce()?;
        investigation.confirm()?;
        investigation.write_up().map(Some)
    }

    /// Stores one of its findings as a campaign would, or counts a hit of an earlier one.
    pub fn store(&mut self, finding: &Finding, out: &Path) -> Result<Stored, Error> {
        let (fingerprint, subject) = (finding.record.fingerprint, self.cases.subject());
        let case = finding.case().map_err(Error::Usage)?;
        let failure = subject.judge_one(case.case(), Phase::Confirm)?.into_failure();
        let mut passed_over = Vec::new();
        for stored in finding.namesakes_in(out) {
            if let Some(failure) = &failure
                && !stored.finding.stands_for(fingerprint, failure, subject)?
            {
                passed_over.push(stored.folder);
            }
        }
        finding.store_beside(out, &passed_over)
    }
}

impl Finding {
    /// Stores it in a folder of findings, or counts a hit if that has its fingerprint already.
    pub fn store(&self, out: &Path) -> Result<Stored, Error> {
        self.store_beside(out, &[])
    }

    fn store_beside(&self, out: &Path, passed_over: &[PathBuf]) -> Result<Stored, Error> {
        let mut stored = match self.namesakes_in(out).find(|it| !passed_over.contains(&it.folder)) {
            Some(earlier) => earlier,
            None => Stored::add(out, self, passed_over)?.0,
        };
        stored.update(|record| {
            record.hits += 1;
            record.note_failure();
        })?;
        Ok(stored)
    }

    fn namesakes_in(&self, out: &Path) -> impl Iterator<Item = Stored> {
        let all = Stored::open_all(out).into_iter().flatten().flatten();
        all.filter(|it| it.finding.identities().contains(&self.record.fingerprint))
    }
}
