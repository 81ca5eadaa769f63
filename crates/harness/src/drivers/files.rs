//! The functions of files, through every subject.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use laneproof_ir::Module;

use super::run_lines::run_lines;
use super::{Event, Harness, Reasons, Row, Summary};
use crate::case::Case;
use crate::subject::Care;
use crate::{Error, Spec, decode};

/// A batch of a file's functions may be this many times a campaign's, since there is no deadline
/// to keep.
const BATCHES_AT_ONCE: usize = 5;

/// A parsed `.ll` file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Source {
    /// Its path, as it was given.
    pub name: String,
    /// Its content.
    pub module: Module,
    /// The number of the `RUN` line that it is checked under, and the flags which that adds.
    run_line: Option<(usize, Vec<String>)>,
}

impl Source {
    /// The largest file that is read.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, Self::text(path)?)
    }

    /// Reads a file once for each of its `RUN` lines that calls `tool`. Those that cannot be followed
    /// are counted in `skipped`.
    pub fn read_by_run_lines(
        path: &Path,
        tool: &str,
        skipped: &mut Reasons,
    ) -> Result<Vec<Self>, Error> {
        let (text, mut sources) = (Self::text(path)?, Vec::new());
        for (number, line) in run_lines(&text, tool) {
            let Ok(line) = line.inspect_err(|reason| skipped.add(reason, 1)) else { continue };
            let input =
                line.input(&text, Self::MAX_BYTES as usize).ok_or_else(|| Self::too_large(path))?;
            sources
                .push(Self { run_line: Some((number, line.flags)), ..Self::parse(path, input)? });
        }
        Ok(sources)
    }

    fn too_large(path: &Path) -> Error {
        Error::at(path)(format!("the limit is {} MiB", Self::MAX_BYTES >> 20))
    }

    fn text(path: &Path) -> Result<String, Error> {
        let (input, size): (Box<dyn Read>, _) = if path == Path::new("-") {
            (Box::new(std::io::stdin()), 0)
        } else {
            let file = std::fs::File::open(path).map_err(Error::at(path))?;
            let size = file.metadata().map_err(Error::at(path))?.len();
            (Box::new(file), size)
        };
        if size > Self::MAX_BYTES {
            return Err(Self::too_large(path));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        input.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::at(path))?;
        if bytes.len() as u64 > Self::MAX_BYTES {
            return Err(Self::too_large(path));
        }
        Ok(decode(&bytes).into())
    }

    fn parse(path: &Path, text: String) -> Result<Self, Error> {
        let module = Module::parse(text).map_err(|error| Error::File {
            path: format!("{}:{}", path.display(), error.line).into(),
            cause: error.cause,
        })?;
        Ok(Self { name: path.display().to_string(), module, run_line: None })
    }
}

impl Harness<'_> {
    /// Puts each function of these files through every subject.
    pub fn check(&self, sources: &[Source]) -> Result<Summary, Error> {
        let batch = self.specs.iter().map(Spec::batch).min().unwrap_or(1);
        let mut units: Vec<(&Source, Range<usize>)> = Vec::new();
        for source in sources {
            let functions = source.module.definitions().len();
            let size = functions.div_ceil(self.jobs).clamp(batch, batch * BATCHES_AT_ONCE);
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
            if !takes_flags && range.start == 0 {
                worker.summary.skipped_lines.add("it needs another build", 1);
            }
            for subject in (0..self.specs.len()).filter(|_| takes_flags) {
                let verdicts =
                    worker.judge(subject, &cases, Care::Confirm, &|| source.name.clone())?;
                columns.push((worker.subjects[subject].name().to_owned(), verdicts));
            }

            let (next, done) = &mut *waiting.lock().unwrap_or_else(PoisonError::into_inner);
            done.insert(index as usize, columns);
            while let Some(columns) = done.remove(next) {
                let (source, range) = &units[*next];
                // A run that was stopped has not put the last functions through every subject.
                let whole = columns.iter().map(|(_, verdicts)| verdicts.len()).min().unwrap_or(0);
                for (at, definition) in
                    source.module.definitions()[range.clone()][..whole].iter().enumerate()
                {
                    for (subject, verdicts) in &columns {
                        let (verdict, fingerprint) = &verdicts[at];
                        (self.tell)(Event::Row(Row {
                            file: &source.name,
                            line: definition.line(),
                            run_line: source.run_line.as_ref().map(|(number, _)| *number),
                            function: definition.name(),
                            subject,
                            verdict,
                            fingerprint: fingerprint.as_deref(),
                        }));
                    }
                }
                *next += 1;
            }
            Ok(())
        })
    }
}
