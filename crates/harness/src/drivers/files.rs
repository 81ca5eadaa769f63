//! The functions of files, through every subject.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::{Event, Harness, Row, Source, Summary};
use crate::case::Case;
use crate::subject::Phase;
use crate::{Error, Spec};

/// A batch of a file's functions may be this many times a campaign's, since there is no deadline
/// to keep.
const BATCHES_AT_ONCE: usize = 5;

impl Harness<'_> {
    /// Puts each function of these files through every subject.
    pub fn check(&self, sources: &[Source]) -> Result<Summary, Error> {
        let batch = self.specs.iter().map(Spec::batch).min().unwrap_or(1);
        let mut units: Vec<(&Source, Range<usize>)> = Vec::new();
        for source in sources {
            let functions = source.definitions().len();
            let size = functions.div_ceil(self.jobs).clamp(batch, batch * BATCHES_AT_ONCE);
            // A C compiler is given the whole file, whichever of its functions are wanted.
            let size =
                if source.is_c() && self.specs[0].reads_c() { functions.max(1) } else { size };
            let starts = (0..functions).step_by(size);
            units.extend(starts.map(|start| (source, start..functions.min(start + size))));
        }

        // The number of the next unit to report, and those after it that are done.
        let waiting = Mutex::new((0, BTreeMap::new()));
        self.work(units.len() as u64, None, |worker, index| {
            let (source, range) = &units[index as usize];
            let cases: Vec<_> = range.clone().map(|at| Case::Written(&source.module, at)).collect();
            let mut columns = Vec::new();
            let takes_flags = match &source.run_line {
                Some((_, flags)) => worker.restart_with(flags)?,
                None => true,
            };
            if !takes_flags {
                worker
                    .summary
                    .skipped_lines
                    .add("it needs another build", (range.start == 0).into());
                worker.summary.skipped_functions += range.len() as u64;
            }
            for subject in (0..self.specs.len()).filter(|_| takes_flags) {
                let verdicts =
                    worker.judge(subject, &cases, Phase::Confirm, &|| source.name.clone())?;
                columns.push((worker.subjects[subject].name().to_owned(), verdicts));
            }

            let (next, done) = &mut *waiting.lock().unwrap_or_else(PoisonError::into_inner);
            done.insert(index as usize, columns);
            while let Some(columns) = done.remove(next) {
                let (source, range) = &units[*next];
                // A run that was stopped has not put the last functions through every subject.
                let whole = columns.iter().map(|(_, verdicts)| verdicts.len()).min().unwrap_or(0);
                for (at, definition) in
                    source.definitions()[range.clone()][..whole].iter().enumerate()
                {
                    for (subject, verdicts) in &columns {
                        let (verdict, fingerprint) = &verdicts[at];
                        (self.tell)(Event::Row(Row {
                            file: &source.name,
                            line: source.line_of(definition),
                            run_line: source.run_line.as_ref().map(|(number, _)| *number),
                            function: definition.name(),
                            subject,
                            verdict,
                            fingerprint: *fingerprint,
                            is_helper: definition.is_internal() && source.is_called(definition),
                        }));
                    }
                }
                *next += 1;
            }
            Ok(())
        })
    }
}
