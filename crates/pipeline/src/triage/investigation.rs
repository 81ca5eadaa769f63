//! A failing case on its way to a finding.

use std::time::{Duration, Instant};

use laneproof_cases::{Case, OwnedCase};
use laneproof_findings::{CaseSet, Change, Draft, Failure, Finding, Fingerprint};
use laneproof_ir::Pointers;
use laneproof_oracle::Verdict;

use super::subset;
use crate::{Error, Excerpt, Judgement, Phase, Settings, Subject};

/// The longest that one failure is reduced.
pub(crate) const REDUCTION_LIMIT: Duration = Duration::from_secs(75);
/// How often a case is tried alone before its batch is suspected.
const TRIES_ALONE: usize = 4;
/// How often a new reproducer is run, to see whether it fails every time.
const REPEATS: usize = 6;

/// A smaller case, and how it fails.
pub(crate) struct Reduced {
    pub(crate) case: OwnedCase,
    pub(crate) failure: Failure,
}

/// What is known of a failing case so far.
pub(crate) struct Investigation<'a> {
    pub(super) subject: &'a mut dyn Subject,
    pub(super) settings: &'a Settings,
    pub(super) case: Case<'a>,
    /// How that case fails.
    pub(super) failure: Failure,
    /// The file, or the seed and round, that it came from.
    pub(super) origin: &'a str,
    /// Until when it is reduced and narrowed down. Without this it is written up as it is.
    pub(super) deadline: Option<Instant>,
    /// Ever smaller cases that fail alike.
    pub(super) steps: Vec<Reduced>,
    pub(super) is_erratic: bool,
    pub(super) needs_company: bool,
    /// Whether the deadline or a stop has ended the reduction.
    pub(super) is_cut_short: bool,
}

impl<'a> Investigation<'a> {
    pub(crate) fn new(
        subject: &'a mut dyn Subject,
        settings: &'a Settings,
        (case, failure): (Case<'a>, Failure),
        origin: &'a str,
        deadline: Option<Instant>,
    ) -> Self {
        let (steps, [is_erratic, needs_company, is_cut_short]) = Default::default();
        Self {
            subject,
            settings,
            case,
            failure,
            origin,
            deadline,
            steps,
            is_erratic,
            needs_company,
            is_cut_short,
        }
    }

    pub(crate) fn subject(&mut self) -> &mut dyn Subject {
        self.subject
    }

    /// The smallest case so far, and how it fails.
    pub(crate) fn smallest(&self) -> (Case<'_>, &Failure) {
        self.steps.last().map_or((self.case, &self.failure), |it| (it.case.case(), &it.failure))
    }

    /// The fingerprint of the smallest case. A reduction that another run would not repeat leaves it
    /// that of the first.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let (case, failure) = self.smallest();
        self.name_for(case, failure)
    }

    fn name_for(&self, smallest: Case, failure: &Failure) -> Fingerprint {
        let is_repeatable = !self.is_erratic && !self.is_cut_short;
        fingerprint(
            &self.subject.scope(),
            if is_repeatable { smallest } else { self.case },
            failure,
        )
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.settings.is_stopped() || self.deadline.is_some_and(|it| Instant::now() > it)
    }

    /// How `case` fails by itself, if that may be as the case in hand does.
    pub(super) fn failure_of(
        &mut self,
        case: Case,
        phase: Phase,
    ) -> Result<Option<Failure>, Error> {
        let like = &self.failure;
        let is_wanted = |it: &Failure| {
            like.resembles(it)
                || like.change == it.change
                    && like.verdict.is_miscompile()
                    && it.verdict.is_miscompile()
        };
        Ok(self
            .subject
            .judge_one(case, phase)?
            .into_failure()
            .and_then(|it| it.pick(like, is_wanted)))
    }

    /// Finds out what it takes to see the failure again: the case alone, others of its `batch` with it,
    /// or luck. `position` is its place there.
    pub(crate) fn reproduce(&mut self, batch: &[Case], position: usize) -> Result<(), Error> {
        // A hang has had its whole timeout.
        let phase =
            if self.failure.verdict == Verdict::Hang { Phase::Reduce } else { Phase::Confirm };
        let outcome = (|| {
            for earlier_tries in 0..TRIES_ALONE {
                if self.failure_of(self.case, phase)?.is_some() {
                    self.is_erratic = earlier_tries > 0;
                    return Ok(());
                }
            }
            self.find_company(batch, position, phase)
        })();
        outcome.or_else(|error: Error| if error.is_stop() { Ok(()) } else { Err(error) })
    }

    /// Looks for ever smaller cases that fail alike.
    pub(crate) fn reduce(&mut self) -> Result<(), Error> {
        if self.deadline.is_some() {
            match self.needs_company {
                true => self.reduce_company()?,
                false => self.reduce_alone()?,
            }
            self.is_cut_short = self.is_out_of_time();
        }
        Ok(())
    }

    /// Goes back to the smallest step that fails when it is tried alone, with the whole timeout. The
    /// reducer takes a slow candidate for one that hangs.
    pub(crate) fn confirm(&mut self) -> Result<(), Error> {
        let (mut steps, tries) =
            (std::mem::take(&mut self.steps), if self.is_erratic { TRIES_ALONE } else { 1 });
        // The first step of a failure that needs company is all that shows it.
        while steps.len() > usize::from(self.needs_company)
            && let Some(step) = steps.pop()
        {
            for _ in 0..tries {
                let judgement = match self.subject.judge_one(step.case.case(), Phase::Confirm) {
                    Err(error) if error.is_breakdown() => return Err(error),
                    judgement => judgement.unwrap_or(Judgement::tested(0)),
                };
                if let Some(failure) = judgement
                    .into_failure()
                    .and_then(|it| it.pick(&step.failure, |it| step.failure.resembles(it)))
                {
                    steps.push(Reduced { failure, ..step });
                    self.steps = steps;
                    return Ok(());
                }
            }
        }
        self.steps = steps;
        Ok(())
    }

    /// Writes the finding up, with all that can be learnt of it. Nobody waits for the suspects of one
    /// that `is_known`.
    pub(crate) fn write_up(&mut self, is_known: bool) -> Result<Finding, Error> {
        let (pointers, passed) = (self.subject.pointers(), self.passing_neighbours()?);
        self.excerpt()?;
        let last = self.steps.pop();
        let (case, mut failure) = match &last {
            Some(step) => (step.case.case(), step.failure.clone()),
            None => (self.case, self.failure.clone()),
        };
        let repeats = if failure.verdict == Verdict::Hang || self.is_erratic { 0 } else { REPEATS };
        for _ in 0..repeats {
            match self.subject.judge_one(case, Phase::Confirm) {
                Err(error) if error.is_breakdown() => return Err(error),
                judgement => self.is_erratic |= judgement.is_ok_and(|it| it.failure().is_none()),
            }
        }
        let (tier, plainer) = self.plainest(case, &failure)?;
        let mut explanation = self.subject.explain(case, &mut failure);
        if self.deadline.is_some() && !self.is_erratic {
            self.subject.blame(case, &mut failure, &mut explanation);
            let is_news = failure.change.map_or(!is_known, |change| change == Change::New);
            // A hang cannot be traced to its end, and a machine's breach of IEEE 754 is no fault of one function.
            if is_news
                && failure.verdict != Verdict::Hang
                && !failure.is_ieee_breach()
                && !self.needs_company
            {
                self.subject.seek_suspects(case, &failure, &mut explanation);
            }
        }
        // A later run of the compiler may have been a good one.
        failure.output.take_if(|_| {
            self.is_erratic && explanation.compiler.is_some() && failure.verdict.is_miscompile()
        });
        let first = self
            .steps
            .first()
            .filter(|_| self.needs_company)
            .map_or(self.case, |it| it.case.case());
        let draft = Draft {
            subject: self.subject.name(),
            scope: self.subject.scope(),
            fingerprint: self.name_for(case, &failure),
            passed: if self.is_erratic { CaseSet::default() } else { passed },
            erratic: self.is_erratic,
            needs_company: self.needs_company && !self.is_erratic,
            origin: self.origin,
            case,
            texts: [case, first].map(|it| it.text(pointers)),
            tier,
            plainer,
            failure,
            explanation,
            undef_inputs: self.settings.undef_inputs,
            seed: self.settings.seed,
            timeout: self.settings.timeout,
        };
        let finding = draft.finish();
        self.steps.extend(last);
        Ok(finding)
    }

    /// Cuts somebody's own C down to what the failure needs.
    fn excerpt(&mut self) -> Result<(), Error> {
        let last = self.steps.pop();
        let (case, failure) =
            last.as_ref().map_or((self.case, &self.failure), |it| (it.case.case(), &it.failure));
        let (name, mut failure) = (case.name().to_owned(), failure.clone());
        let excerpt = self.subject.excerpt(case)?;
        self.steps.extend(last);
        let Some(Excerpt { parts, referred, module }) = excerpt else { return Ok(()) };
        let case_of = |kept: &[usize]| OwnedCase::parse(&module(kept), &name).map_err(Error::Usage);
        let phase = if failure.verdict == Verdict::Hang { Phase::Reduce } else { Phase::Confirm };
        let mut still_fails = |this: &mut Self, kept: &[usize]| {
            let again = match this.failure_of(case_of(kept)?.case(), phase) {
                Err(error) if error.is_stop() => None,
                again => again?,
            };
            Ok::<_, Error>(again.map(|again| failure = again).is_some())
        };
        // What the function does not refer to is kept only if the failure is shown to need it.
        let mut kept = Vec::from_iter(0..referred);
        for start in [kept.clone(), (0..parts).collect()] {
            if still_fails(self, &start)? {
                kept = subset::minimise(start, |parts| still_fails(self, parts))?;
                break;
            }
        }
        self.steps.push(Reduced { case: case_of(&kept)?, failure });
        Ok(())
    }
}

/// That of the failure's signature where it has one, or else of the case.
pub(crate) fn fingerprint(scope: &str, case: Case, failure: &Failure) -> Fingerprint {
    match failure.signature() {
        Some(signature) => Fingerprint::of_signature(scope, signature),
        None => {
            Fingerprint::of_case(scope, failure.verdict, &case.text(Pointers::Opaque), case.name())
        }
    }
}

/// Whether the reproducer of `finding` shows a failure that has its fingerprint. A crash's signature may
/// outlive the case that it was first seen on, and the crash then needs a new one.
pub(crate) fn stands_for(
    finding: &Finding,
    fingerprint: Fingerprint,
    failure: &Failure,
    subject: &mut dyn Subject,
) -> Result<bool, Error> {
    if fingerprint.is_of_case() || finding.record.erratic {
        return Ok(true);
    }
    let Ok(case) = finding.case() else { return Ok(false) };
    match subject.judge_one(case.case(), Phase::Confirm).map(Judgement::into_failure) {
        Ok(again) => Ok(again.is_some_and(|it| it.each().iter().any(|it| failure.resembles(it)))),
        // After a stop there is no telling, and a second reproducer loses nothing.
        Err(error) if error.is_breakdown() => Err(error),
        Err(_) => Ok(false),
    }
}
