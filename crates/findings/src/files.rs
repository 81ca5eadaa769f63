//! Files as users save them.

use std::path::{Path, PathBuf};

/// A file or a folder cannot be read or written, or is damaged.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file or the folder.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: String,
}

impl FileError {
    /// Makes one of any cause.
    pub fn at<E: ToString>(path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| Self { path: path.into(), cause: cause.to_string() }
    }
}

/// The text of a file: UTF-8, or what a byte-order mark says. LLVM reads bytes, so a comment in
/// another encoding is no error.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) fn read(path: &Path) -> Result<String, FileError> {
    Ok(decode(&std::fs::read(path).map_err(FileError::at(path))?))
}
