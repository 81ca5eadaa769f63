//! Files, types and durations as the command line gives them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use laneproof_harness::Source;
use laneproof_ir::Type;

use crate::output::complain;

/// Reads each file, and each `.ll` file below each folder. One that cannot be read is reported and
/// left out, unless that leaves none.
pub(crate) fn sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    read_all(paths, |file| Ok(vec![Source::read(file)?]))
}

/// The same, with what `read` makes of each file.
pub(crate) fn read_all(
    paths: &[PathBuf],
    mut read: impl FnMut(&Path) -> Result<Vec<Source>>,
) -> Result<Vec<Source>> {
    let (mut sources, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        for file in if path.is_dir() { files_below(path) } else { vec![Ok(path.clone())] } {
            match file.and_then(|file| read(&file)) {
                Ok(more) => sources.extend(more),
                Err(error) => errors.push(error),
            }
        }
    }
    let fatal = errors.pop_if(|_| sources.is_empty());
    errors.into_iter().for_each(complain);
    fatal.map_or(Ok(sources), Err)
}

fn files_below(folder: &Path) -> Vec<Result<PathBuf>> {
    let is_text = |path: &Path| path.extension().is_some_and(|it| it == "ll") && !path.is_dir();
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| Ok(entry?.into_path()));
    let mut files = Vec::from_iter(
        paths.filter(|path: &Result<PathBuf>| path.as_deref().map_or(true, is_text)),
    );
    if files.is_empty() {
        files.push(Err(anyhow!("{}: there is no .ll file in this folder", folder.display())));
    }
    files
}

pub(crate) fn vector_type(text: &str) -> Result<Type, String> {
    match laneproof_cases::type_named(text).map_or_else(|| text.parse(), Ok) {
        Ok(ty) if ty.is_vector() => Ok(ty),
        Ok(_) => Err("expected a vector type such as '<4 x i32>'".into()),
        Err(error) => Err(error.cause),
    }
}

/// `90s`, `10m`, `1h 30m`, or a number of seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    };
    duration
        .and_then(|it| if it.is_zero() { Err("it must be more than zero".into()) } else { Ok(it) })
}

/// A length that scalable vectors can have.
pub(crate) fn vector_bits(text: &str) -> Result<u32, &'static str> {
    let is_length = |bits: &u32| bits.is_power_of_two() && (128..=2048).contains(bits);
    text.trim().parse().ok().filter(is_length).ok_or("a length is 128, 256, 512, 1024 or 2048")
}
