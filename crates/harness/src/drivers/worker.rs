//! One thread of a run: its subjects and its counts.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::pace::Pace;
use super::{Changed, Event, Harness, Summary};
use crate::case::Case;
use crate::subject::{Phase, Subject};
use crate::{Error, Kind, Verdict};

/// A compiler that is at work at the deadline has this long to finish.
const OVERTIME: Duration = Duration::from_millis(700);
/// Hits are written to the findings' folders this often.
const SAVE_EVERY: Duration = Duration::from_secs(30);
/// About what a stall costs, with the restart of the compiler.
const STALL_COST: Duration = Duration::from_millis(400);
/// The same for output that fails the verifier, which names no function.
const BISECTION_COST: Duration = Duration::from_millis(1500);

/// A case's verdict, and the fingerprint of the finding that it counts toward.
type Judged = (Verdict, Option<String>);

pub(super) struct Worker<'a> {
    pub(super) harness: &'a Harness<'a>,
    pub(super) subjects: Vec<Box<dyn Subject>>,
    /// One for each subject.
    paces: Vec<Pace>,
    pub(super) summary: Summary,
    pub(super) deadline: Option<Instant>,
    pub(super) started: Instant,
    saved: Instant,
    pub(super) triage_time: Duration,
    /// About how long the compiler has spent on batches that one case spoilt.
    pub(super) lost: Duration,
}

impl<'a> Worker<'a> {
    pub(super) fn new(harness: &'a Harness<'a>, deadline: Option<Instant>) -> Result<Self, Error> {
        let subjects = harness.specs.iter().map(|spec| spec.start(&harness.settings));
        Ok(Self {
            harness,
            subjects: subjects.collect::<Result<_, _>>()?,
            paces: harness.specs.iter().map(|spec| Pace::new(spec.slice_time())).collect(),
            summary: Summary::default(),
            deadline,
            started: Instant::now(),
            saved: Instant::now(),
            triage_time: Duration::ZERO,
            lost: Duration::ZERO,
        })
    }

    /// Gives its compiler these flags before its own, and says whether it takes them.
    pub(super) fn restart_with(&mut self, flags: &[String]) -> Result<bool, Error> {
        let Harness { specs, settings, variants, .. } = self.harness;
        let variants = || variants.lock().unwrap_or_else(PoisonError::into_inner);
        let known = variants().get(flags).cloned();
        let spec = known.map_or_else(|| specs[0].with_flags(flags, settings), Ok)?;
        variants().insert(flags.into(), spec.clone());
        let Some(spec) = spec else { return Ok(false) };
        self.subjects[0] = spec.start(settings)?;
        Ok(true)
    }

    /// Whether the work in hand is to be left undone, which the summary then says.
    pub(super) fn ends_early(&mut self) -> bool {
        self.summary.is_cut_short |= self.harness.settings.stop.load(Ordering::Relaxed)
            || self.harness.has_failed.load(Ordering::Relaxed)
            || self.binding_deadline().is_some_and(|deadline| Instant::now() > deadline);
        self.summary.is_cut_short
    }

    fn binding_deadline(&self) -> Option<Instant> {
        self.deadline.filter(|_| self.harness.has_begun.load(Ordering::Relaxed))
    }

    /// Puts the cases through one subject. Each gets its verdict, and a failure its fingerprint,
    /// unless the run ends before it.
    pub(super) fn judge(
        &mut self,
        subject: usize,
        cases: &[Case],
        phase: Phase,
        origin: &dyn Fn() -> String,
    ) -> Result<Vec<Judged>, Error> {
        let mut rows = Vec::with_capacity(cases.len());
        while rows.len() < cases.len() && !self.ends_early() {
            let slice = self.paces[subject].slice(&cases[rows.len()..]);
            match self.judge_slice(subject, slice, phase, origin, &mut rows) {
                Err(error) if error.is_stop() => self.summary.is_cut_short = true,
                result => result?,
            }
        }
        if self.saved.elapsed() > SAVE_EVERY {
            self.harness.save_hits();
            self.saved = Instant::now();
        }
        Ok(rows)
    }

    fn judge_slice(
        &mut self,
        subject: usize,
        cases: &[Case],
        phase: Phase,
        origin: &dyn Fn() -> String,
        rows: &mut Vec<Judged>,
    ) -> Result<(), Error> {
        let (began, limit) = (Instant::now(), self.binding_deadline().map(|it| it + OVERTIME));
        self.subjects[subject].stop_at(limit);
        let verdicts = self.subjects[subject].judge(cases, phase, &mut self.summary.coverage);
        self.subjects[subject].stop_at(None);
        self.paces[subject].learn(cases, began.elapsed());
        self.summary.coverage.changed += self.summary.coverage.changed_cases.len() as u64;
        let room = self.harness.settings.most_changed - self.summary.changed.len();
        let changed = self.summary.coverage.changed_cases.drain(..).take(room);
        let describe = |at: usize| Changed::of(&*self.subjects[subject], cases[at], origin());
        self.summary.changed.extend(changed.filter_map(describe));
        for (&case, mut verdict) in cases.iter().zip(verdicts?) {
            let mut finding = None;
            if let Verdict::Failed(failure) = &verdict {
                self.lost += match failure.kind {
                    Kind::Hang => STALL_COST,
                    Kind::Crash if failure.identity.is_none() => BISECTION_COST,
                    _ => Duration::ZERO,
                };
                let began = Instant::now();
                finding = self.triage(subject, case, failure, phase, &origin())?;
                self.triage_time += began.elapsed();
                if finding.is_none() {
                    verdict = Verdict::Unsupported("slow to compile, but not shown to hang".into());
                }
            }
            self.summary.tally.add(&verdict);
            if let Verdict::Unsupported(reason) = &verdict {
                self.summary.reasons.add(reason, 1);
            }
            rows.push((verdict, finding));
        }
        self.harness.has_begun.store(true, Ordering::Relaxed);
        (self.harness.tell)(Event::Progress(cases.len() as u64));
        Ok(())
    }
}
