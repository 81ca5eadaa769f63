//! One thread of a run: its subjects, its counts, and what it does about a failure.

use std::time::{Duration, Instant};

use super::{Event, Harness, Summary};
use crate::case::Case;
use crate::subject::{Care, Subject};
use crate::triage::{Inquiry, Likeness, REDUCTION_LIMIT, fingerprint, smallest_of};
use crate::{Error, Failure, Kind, Verdict};

/// A failure in hand at the deadline may still be reduced for this long.
const GRACE: Duration = Duration::from_secs(10);
/// Hits are written to the findings' folders this often.
const SAVE_EVERY: Duration = Duration::from_secs(30);
/// A failure that looks like a known one is reduced anyway while triage has had less than this share
/// of the time, since a second bug can hide behind the likeness.
const SECOND_LOOK_SHARE: f64 = 0.15;
/// Stalls that are like nothing known are confirmed while triage has had less than this share, after
/// a head start.
const STALL_SHARE: f64 = 0.35;
const HEAD_START: Duration = Duration::from_secs(45);
/// About what a stall costs, with the restart of the compiler.
const STALL_COST: Duration = Duration::from_millis(400);
/// The same for output that fails the verifier, which names no function.
const BISECTION_COST: Duration = Duration::from_millis(1500);

pub(super) struct Worker<'a> {
    harness: &'a Harness<'a>,
    pub(super) subjects: Vec<Box<dyn Subject>>,
    pub(super) summary: Summary,
    deadline: Option<Instant>,
    pub(super) started: Instant,
    saved: Instant,
    triage_time: Duration,
    /// About how long the compiler has spent on batches that one case spoilt.
    pub(super) lost: Duration,
}

impl<'a> Worker<'a> {
    pub(super) fn new(harness: &'a Harness<'a>, deadline: Option<Instant>) -> Result<Self, Error> {
        let subjects = harness.specs.iter().map(|spec| spec.start(&harness.settings));
        Ok(Self {
            harness,
            subjects: subjects.collect::<Result<_, _>>()?,
            summary: Summary::default(),
            deadline,
            started: Instant::now(),
            saved: Instant::now(),
            triage_time: Duration::ZERO,
            lost: Duration::ZERO,
        })
    }

    /// Puts the cases through one subject. Each gets its verdict, and a failure its fingerprint.
    pub(super) fn judge(
        &mut self,
        subject: usize,
        cases: &[Case],
        care: Care,
        origin: &dyn Fn() -> String,
    ) -> Result<Vec<(Verdict, Option<String>)>, Error> {
        let verdicts = self.subjects[subject].judge(cases, care, &mut self.summary.reach)?;
        let mut rows = Vec::with_capacity(cases.len());
        for (&case, mut verdict) in cases.iter().zip(verdicts) {
            let mut finding = None;
            if let Verdict::Failed(failure) = &verdict {
                self.lost += match failure.kind {
                    Kind::Hang => STALL_COST,
                    Kind::Crash if failure.identity.is_none() => BISECTION_COST,
                    _ => Duration::ZERO,
                };
                let began = Instant::now();
                finding = self.triage(subject, case, failure, care, &origin())?;
                self.triage_time += began.elapsed();
                if finding.is_none() {
                    verdict = Verdict::Unsupported("slow to compile, but not shown to hang".into());
                }
            }
            self.summary.tally.add(&verdict);
            rows.push((verdict, finding));
        }
        (self.harness.tell)(Event::Progress(cases.len() as u64));
        if self.saved.elapsed() > SAVE_EVERY {
            self.harness.save_hits();
            self.saved = Instant::now();
        }
        Ok(rows)
    }

    /// Counts a failure toward a finding, which may be new, and returns its fingerprint. A stall
    /// that is not shown to be a hang has none.
    fn triage(
        &mut self,
        subject: usize,
        case: Case,
        failure: &Failure,
        care: Care,
        origin: &str,
    ) -> Result<Option<String>, Error> {
        let (harness, scope) = (self.harness, &self.subjects[subject].scope());
        let hit = Likeness { scope, failure, function: case.function().ok() };
        let (elapsed, now) = (self.started.elapsed(), Instant::now());
        let is_late = self.deadline.is_some_and(|deadline| now > deadline);
        let is_campaign = care == Care::Campaign;
        let trusts_likeness =
            is_campaign && (is_late || self.triage_time > elapsed.mul_f64(SECOND_LOOK_SHARE));
        let mut ledger = harness.ledger();
        let seen = ledger.find(&fingerprint(scope, case, failure), failure.change);
        let seen = seen.filter(|_| failure.identity.is_some() || !ledger.reduces());
        let seen = seen.or_else(|| ledger.find_alike(&hit).filter(|_| trusts_likeness));
        if let Some(seen) = seen.or_else(|| ledger.find_crowded(&hit).filter(|_| is_campaign)) {
            return Ok(Some(ledger.hit(seen)));
        }
        let reduces = ledger.reduces();
        drop(ledger);

        let can_wait = !is_late && self.triage_time < HEAD_START + elapsed.mul_f64(STALL_SHARE);
        if failure.suspected && !can_wait {
            return Ok(None);
        }
        let (subject, settings) = (&mut *self.subjects[subject], &harness.settings);
        let mut inquiry = Inquiry { subject, settings, case, origin };
        let Some(failure) = inquiry.certain(failure)? else { return Ok(None) };
        let limit = Instant::now() + REDUCTION_LIMIT;
        let limit = self.deadline.map_or(limit, |deadline| limit.min(deadline + GRACE));
        let steps = if reduces { inquiry.reduce(&failure, limit) } else { Vec::new() };

        // A reduced case that contains a known one is taken for a less reduced form of it.
        let seen = |case: Case, failure: &Failure, is_reduced: bool| {
            let mut ledger = harness.ledger();
            let hit =
                Likeness { scope, failure, function: case.function().ok().filter(|_| is_reduced) };
            let seen = ledger.find(&fingerprint(scope, case, failure), failure.change);
            seen.or_else(|| ledger.find_alike(&hit)).map(|seen| ledger.hit(seen))
        };
        if let Some(seen) = steps.last().and_then(|it| seen(it.case(), &it.failure, true)) {
            return Ok(Some(seen));
        }
        let reduced = inquiry.confirm(steps);
        let (smallest, its_failure) = smallest_of(case, &failure, reduced.as_ref());
        if let Some(seen) = seen(smallest, its_failure, reduced.is_some()) {
            return Ok(Some(seen));
        }
        let cause = fingerprint(scope, smallest, its_failure);
        let name = harness.ledger().name_for(&cause, its_failure.change);
        let earlier = harness.ledger().earlier(&name);
        let finding =
            earlier.unwrap_or_else(|| inquiry.write_up(&name, &failure, reduced.as_ref()));

        let mut ledger = harness.ledger();
        // Another worker may have added it while this one wrote it up.
        if let Some(seen) = ledger.find(&cause, its_failure.change) {
            return Ok(Some(ledger.hit(seen)));
        }
        let pattern = reduced.as_ref().map(|reduced| &reduced.function);
        let (sighting, stored) = ledger.add(
            cause,
            finding,
            &Likeness { scope, failure: its_failure, function: pattern },
        );
        (harness.tell)(Event::Finding(sighting));
        if let Err(error) = stored {
            (harness.tell)(Event::Warning(error));
        }
        Ok(Some(name))
    }
}
