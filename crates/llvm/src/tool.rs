//! The kinds of compiler, and their installed releases.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fmt, fs};

use laneproof_source::Language;

/// Which program a compiler is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    /// It turns IR into IR.
    Opt,
    /// It turns IR into machine code.
    Llc,
    /// It turns C into machine code.
    Gcc,
    /// So does this.
    Clang,
    /// It turns Rust into machine code.
    Rustc,
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Tool {
    /// Every tool.
    pub const ALL: [Self; 5] = [Self::Opt, Self::Llc, Self::Gcc, Self::Clang, Self::Rustc];

    /// The usual name of its program.
    pub fn name(self) -> &'static str {
        ["opt", "llc", "gcc", "clang", "rustc"][self as usize]
    }

    /// The language that it reads, unless that is LLVM's IR.
    pub fn language(self) -> Option<Language> {
        match self {
            Self::Opt | Self::Llc => None,
            Self::Gcc | Self::Clang => Some(Language::C),
            Self::Rustc => Some(Language::Rust),
        }
    }

    /// What makes it write an object file.
    pub(crate) fn object_flag(self) -> &'static str {
        if self == Self::Rustc { "--emit=obj" } else { "-c" }
    }
}

/// The programs on `PATH` that are named like `tool-19`, from the oldest.
pub fn releases_on_path(tool: &str) -> Vec<PathBuf> {
    numbered_on_path(tool, 13)
}

pub(crate) fn numbered_on_path(tool: &str, least: u32) -> Vec<PathBuf> {
    let mut releases = BTreeMap::new();
    let path = env::var_os("PATH").unwrap_or_default();
    for entry in env::split_paths(&path).flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name();
        let major =
            name.to_str().and_then(|it| it.strip_prefix(tool)?.strip_prefix('-')?.parse().ok());
        if let Some(major) = major.filter(|&it: &u32| it >= least && entry.path().is_file()) {
            releases.insert(major, PathBuf::from(name));
        }
    }
    releases.into_values().collect()
}
