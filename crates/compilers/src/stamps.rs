//! Notices that a compiler was rebuilt or replaced during a run.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Makes the GNU C library's loader name each program and library that it starts, on standard error.
pub(crate) const LIST_LOADED: (&str, &str) = ("LD_DEBUG", "libs");

/// What the loader says in this line, if the line is its own.
pub(crate) fn loader_message(line: &str) -> Option<&str> {
    let (process, message) = line.split_once(":\t")?;
    process.trim().parse::<u32>().is_ok().then_some(message)
}

/// The files that a command runs, as they were when it was first tried.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stamps(Vec<(PathBuf, Option<Stamp>)>);

/// A file's inode, size and time of last change.
type Stamp = (u64, u64, i64, i64);

impl Stamps {
    /// Of those words that name a file, directly or on `PATH`.
    pub(crate) fn of<'a>(words: impl Iterator<Item = &'a OsStr>) -> Self {
        let file = |word: &OsStr| {
            Some(PathBuf::from(word)).filter(|it| it.is_file()).or_else(|| which::which(word).ok())
        };
        Self(words.filter_map(file).map(|file| (file.clone(), stamp(&file))).collect())
    }

    /// Adds what a run under [`LIST_LOADED`] started: the compiler behind a script, and its shared
    /// libraries.
    pub(crate) fn add_loaded(&mut self, log: &str) {
        let files = log.lines().filter_map(loader_message).filter_map(|message| {
            message.strip_prefix("calling init: ").or(message.strip_prefix("initialize program: "))
        });
        self.0.extend(Self::of(BTreeSet::from_iter(files).into_iter().map(OsStr::new)).0);
    }

    /// A file that has been rebuilt, replaced or removed since.
    pub(crate) fn changed(&self) -> Option<&Path> {
        self.0.iter().find(|(file, before)| stamp(file) != *before).map(|(file, _)| &**file)
    }
}

fn stamp(file: &Path) -> Option<Stamp> {
    fs::metadata(file).ok().map(|it| (it.ino(), it.size(), it.mtime(), it.mtime_nsec()))
}
