//! Runs numbered units of work on several threads. What a unit holds depends on its number alone,
//! so the number of threads changes no case.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::Summary;
use super::failures::UNREDUCED;
use super::worker::Worker;
use crate::triage::Ledger;
use crate::{Bucket, Error, Fingerprint, Rank, Settings, Spec, TriageOptions, Verdict};

/// The verdict on one function of a file.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// The file's name.
    pub file: &'a str,
    /// The line of the function's `define`.
    pub line: usize,
    /// The `RUN` line whose flags were used, if any was.
    pub run_line: Option<usize>,
    /// The function's name.
    pub function: &'a str,
    /// The subject's name.
    pub subject: &'a str,
    /// The verdict.
    pub verdict: &'a Verdict,
    /// The finding that it counts toward, if it failed.
    pub fingerprint: Option<Fingerprint>,
    /// Whether it is a helper of other functions, which is judged with them.
    pub is_helper: bool,
}

/// What a run tells its user as it goes.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// This many more cases are done.
    Progress(u64),
    /// A function of a file has its verdict. Rows come in the order of the files.
    Row(Row<'a>),
    /// A distinct finding has its first hit.
    Finding(&'a Bucket),
    /// A finding is damaged, or could not be stored.
    Warning(Error),
}

/// Subjects, and a folder for what is found in them.
pub struct Harness<'a> {
    pub(super) specs: Vec<Spec>,
    pub(super) settings: Settings,
    pub(super) jobs: usize,
    pub(super) tell: &'a (dyn Fn(Event) + Sync),
    ledger: Mutex<Ledger>,
    /// The compiler with the flags of each `RUN` line so far, unless it refuses them.
    pub(super) variants: Mutex<HashMap<Vec<String>, Option<Spec>>>,
    /// Set when a worker meets an error, which ends the others too.
    pub(super) has_failed: AtomicBool,
    /// Set once a case is done. No deadline holds before, so that every run judges something.
    pub(super) has_begun: AtomicBool,
}

impl<'a> Harness<'a> {
    /// A harness with this many threads, which reports to `tell`.
    pub fn new(
        specs: Vec<Spec>,
        settings: Settings,
        triage: TriageOptions,
        jobs: NonZeroUsize,
        tell: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self, Error> {
        if specs.is_empty() {
            return Err(Error::Usage("there is no subject to test".into()));
        }
        let ledger = Ledger::open(triage, &|damage| tell(Event::Warning(damage)))?.into();
        let [has_failed, has_begun] = Default::default();
        Ok(Self {
            specs,
            settings,
            jobs: jobs.get(),
            tell,
            ledger,
            variants: Mutex::default(),
            has_failed,
            has_begun,
        })
    }

    /// Its subjects.
    pub fn specs(&self) -> &[Spec] {
        &self.specs
    }

    pub(super) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn save_hits(&self) {
        if let Err(error) = self.ledger().save_hits() {
            (self.tell)(Event::Warning(error));
        }
    }

    /// Does units `0..units`, until the deadline passes or the run is stopped.
    pub(super) fn work(
        &self,
        units: u64,
        deadline: Option<Instant>,
        unit: impl Fn(&mut Worker, u64) -> Result<(), Error> + Sync,
    ) -> Result<Summary, Error> {
        let next = AtomicU64::new(0);
        let work = || {
            let mut worker = Worker::new(self, deadline)?;
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= units || worker.ends_early() {
                    return Ok(worker.summary);
                }
                if let Err(error) = unit(&mut worker, index) {
                    self.has_failed.store(true, Ordering::Relaxed);
                    return Ok(Summary { breakdown: Some(error), ..worker.summary });
                }
            }
        };
        let work = || work().inspect_err(|_| self.has_failed.store(true, Ordering::Relaxed));
        let parts: Vec<Result<Summary, Error>> = std::thread::scope(|scope| {
            let threads =
                Vec::from_iter((0..units.clamp(1, self.jobs as u64)).map(|_| scope.spawn(work)));
            let joined = threads.into_iter().map(|thread| thread.join());
            joined
                .map(|part| part.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });

        self.save_hits();
        let mut summary = Summary { findings: self.ledger().buckets(), ..Summary::default() };
        summary.unreduced_in = self.ledger().out().join(UNREDUCED);
        for part in parts {
            summary.merge(
                part.unwrap_or_else(|it| Summary { breakdown: Some(it), ..Summary::default() }),
            );
        }
        let is_empty = summary.tally.cases() == 0 && summary.findings.is_empty();
        summary.breakdown.take_if(|_| is_empty).map_or(Ok(()), Err)?;
        let outdated = self.ledger().outdated_entries();
        outdated.into_iter().for_each(|entry| (self.tell)(Event::Warning(entry)));
        summary.findings.sort_by_cached_key(|it| (!it.fails_run(), Rank::of(&it.finding)));
        summary.changed.sort();
        summary.changed.truncate(self.settings.most_changed);
        Ok(summary)
    }
}
