//! What a worker does about a failure: counts it toward a finding, or makes it a new one.

use std::time::{Duration, Instant};

use super::Event;
use super::worker::Worker;
use crate::case::Case;
use crate::subject::Phase;
use crate::triage::{
    Filed, Investigation, Ledger, Likeness, REDUCTION_LIMIT, Reduced, alias, fingerprint, names,
    smallest_of, unreduced_alias,
};
use crate::{Error, Failure, Harness};

/// A failure in hand at the deadline may still be reduced for this long.
const GRACE: Duration = Duration::from_secs(10);
/// A failure that looks like a known one is reduced anyway while triage has had less than this share
/// of the time, since a second bug can hide behind the likeness.
const SECOND_LOOK_SHARE: f64 = 0.15;
/// Stalls that are like nothing known are confirmed while triage has had less than this share, after
/// a head start.
const STALL_SHARE: f64 = 0.35;
const HEAD_START: Duration = Duration::from_secs(45);

impl Worker<'_> {
    /// Counts a failure toward a finding, which may be new, and returns its fingerprint. A stall
    /// that is not shown to be a hang has none.
    pub(super) fn triage(
        &mut self,
        subject: usize,
        case: Case,
        failure: &Failure,
        phase: Phase,
        origin: &str,
    ) -> Result<Option<String>, Error> {
        let (harness, scope) = (self.harness, &self.subjects[subject].scope());
        let hit = Likeness { scope, failure, function: case.body().ok() };
        let (elapsed, now) = (self.started.elapsed(), Instant::now());
        let is_late = self.deadline.is_some_and(|deadline| now > deadline);
        let trusts_likeness = phase == Phase::Campaign
            && (is_late || self.triage_time > elapsed.mul_f64(SECOND_LOOK_SHARE));
        let mut ledger = harness.ledger();
        let seen = ledger.find(&fingerprint(scope, case, failure), failure.change);
        let seen = seen.filter(|_| failure.identity.is_some() || !ledger.reduces());
        if let Some(seen) = seen.or_else(|| ledger.find_alike(&hit).filter(|_| trusts_likeness)) {
            return Ok(Some(ledger.hit(seen)));
        }
        let listed = unreduced_alias(scope, case, failure).filter(|it| ledger.knows(it));
        let reduces = ledger.reduces() && listed.is_none();
        drop(ledger);

        let can_wait = !is_late && self.triage_time < HEAD_START + elapsed.mul_f64(STALL_SHARE);
        if failure.suspected && !can_wait {
            return Ok(None);
        }
        let (subject, settings) = (&mut *self.subjects[subject], &harness.settings);
        let mut investigation = Investigation { subject, settings, case, origin, reduces };
        let Some(failure) = investigation.certain(failure)? else { return Ok(None) };
        let limit = Instant::now() + REDUCTION_LIMIT;
        let limit = self.deadline.map_or(limit, |deadline| limit.min(deadline + GRACE));
        let steps = if reduces { investigation.reduce(&failure, limit)? } else { Vec::new() };

        // Evidence costs seconds, so it is not gathered where it is sure or likely to be the same.
        if let Some(last) = steps.last() {
            let hit = Likeness { scope, failure: &last.failure, function: Some(&last.function) };
            let mut ledger = harness.ledger();
            let namesake =
                ledger.find(&fingerprint(scope, last.case(), &last.failure), failure.change);
            let likely =
                || namesake.or_else(|| ledger.find_alike(&hit)).filter(|_| trusts_likeness);
            let sure = if last.failure.identity.is_some() {
                namesake
            } else {
                ledger.find_identical(&hit)
            };
            if let Some(seen) = sure.or_else(likely) {
                return Ok(Some(ledger.hit(seen)));
            }
        }
        let reduced = investigation.confirm(steps)?;
        harness.file(&mut investigation, &failure, reduced.as_ref(), listed).map(Some)
    }
}

impl Harness<'_> {
    /// Gathers the evidence on a failure, and stores it unless a finding has the same. `listed` is
    /// the name under which a list of known findings has its unreduced case.
    fn file(
        &self,
        investigation: &mut Investigation,
        first: &Failure,
        reduced: Option<&Reduced>,
        listed: Option<String>,
    ) -> Result<String, Error> {
        let scope = &investigation.subject.scope();
        let (case, failure) = smallest_of(investigation.case, first, reduced);
        let own = listed.unwrap_or_else(|| fingerprint(scope, case, failure));
        let (mut written, cause) = investigation.write_up(&own, first, reduced);
        let weighs_evidence = (failure.identity.is_none() || cause.is_in_passing)
            && investigation.reduces
            && case.body().is_ok();
        let cause = Some(cause).filter(|_| weighs_evidence);
        let hit =
            Likeness { scope, failure, function: case.body().ok().filter(|_| weighs_evidence) };
        let count = |ledger: &mut Ledger| {
            let seen = match &cause {
                Some(cause) if failure.identity.is_none() => ledger.find_by_cause(&hit, cause),
                cause => ledger.find(&own, failure.change).or_else(|| {
                    let seen = ledger.find_by_cause(&hit, cause.as_ref()?)?;
                    ledger.add_signature(seen, &own);
                    Some(seen)
                }),
            };
            seen.map(|seen| ledger.hit(seen))
        };

        let ledger = self.ledger();
        let fingerprints = [Some(own.clone()), alias(scope, case, failure)].into_iter().flatten();
        let aliases = Vec::from_iter(fingerprints.map(|it| ledger.name_for(&it, failure.change)));
        written.record.alias = aliases.get(1).filter(|it| **it != aliases[0]).cloned();
        // What the first release stored under its own name is met again there.
        let stored_before = aliases[1..].iter().filter(|it| ledger.earlier(it).is_some());
        let mut names =
            Vec::from_iter(stored_before).into_iter().cloned().chain(names(&aliases[0])).peekable();
        drop(ledger);
        while let Some(name) = names.peek().cloned() {
            let mut ledger = self.ledger();
            if let Some(counted) = count(&mut ledger) {
                return Ok(counted);
            }
            let (earlier, is_taken) = (ledger.earlier(&name), ledger.has_given(&name));
            drop(ledger);
            let filed = match earlier {
                _ if is_taken => None,
                Some(earlier) => {
                    let again = match earlier.finding.failure_in(investigation.subject) {
                        // After a stop there is no telling, and a second reproducer loses nothing.
                        Err(error) if error.is_stop() => None,
                        again => again?,
                    };
                    again
                        .is_some_and(|again| failure.resembles(&again))
                        .then_some(Filed::Before(earlier))
                }
                None => Some(Filed::Now(written.renamed(&name))),
            };
            let Some(filed) = filed else {
                names.next();
                continue;
            };

            // Another worker may have taken the name meanwhile. So may another run, whose
            // reproducer is then tried as an earlier one is.
            let mut ledger = self.ledger();
            if let Some(counted) = count(&mut ledger) {
                return Ok(counted);
            } else if !ledger.has_given(&name)
                && let Some((bucket, stored)) =
                    ledger.add((&own, &aliases), filed, (&hit, cause.clone()))
            {
                (self.tell)(Event::Finding(bucket));
                if let Err(error) = stored {
                    (self.tell)(Event::Warning(error));
                }
                return Ok(name);
            }
        }
        Ok(own)
    }
}
