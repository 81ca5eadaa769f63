//! Runs numbered units of work on several threads. What a unit holds depends on its number alone,
//! so the number of threads changes no case.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use laneproof_findings::Rank;

use super::failures::UNREDUCED;
use super::worker::Worker;
use crate::{Error, Event, Harness, Summary};

impl Harness<'_> {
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
        outdated.into_iter().for_each(|entry| (self.tell)(Event::Warning(entry.into())));
        summary.findings.sort_by_cached_key(|it| (!it.fails_run(), Rank::of(&it.finding)));
        summary.changed.sort();
        summary.changed.truncate(self.settings.most_changed);
        Ok(summary)
    }
}
