//! Files, types and durations as the command line gives them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use laneproof_harness::Source;
use laneproof_ir::Type;

/// Reads each file, and each `.ll` file below each folder.
pub(crate) fn sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        let files = if path.is_dir() { files_below(path)? } else { vec![path.clone()] };
        for file in files {
            sources.push(Source::read(&file)?);
        }
    }
    Ok(sources)
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "ll") && !path.is_dir() {
            files.push(path);
        }
    }
    ensure!(!files.is_empty(), "{}: there is no .ll file in this folder", folder.display());
    Ok(files)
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
