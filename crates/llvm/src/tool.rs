//! The kinds of compiler, and their installed releases.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use laneproof_source::Language;

/// No later release of any tool is looked for.
const LAST_RELEASE: u32 = 48;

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

    /// The tool that a program of this name usually is, such as `llc-22` or `aarch64-linux-gnu-gcc`.
    pub fn of_program(name: &str) -> Option<Self> {
        let numbered = name.rsplit_once('-').filter(|(_, release)| release.parse::<u32>().is_ok());
        match numbered.map_or(name, |(stem, _)| stem) {
            "cc" => Some(Self::Gcc),
            stem if stem.ends_with("-gcc") => Some(Self::Gcc),
            stem => Self::ALL.into_iter().find(|tool| tool.name() == stem),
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
    let numbered =
        programs_on_path(tool).into_iter().filter(|(release, _)| *release >= Some(least));
    numbered.map(|(_, name)| name).collect()
}

/// The programs on `PATH` that are named `tool` or like `tool-19`, by their releases.
pub fn programs_on_path(tool: &str) -> BTreeMap<Option<u32>, PathBuf> {
    let named = |release: Option<u32>| {
        let name = release.map_or(tool.into(), |release| format!("{tool}-{release}"));
        which::which(&name).ok().map(|_| (release, name.into()))
    };
    [None].into_iter().chain((1..=LAST_RELEASE).map(Some)).filter_map(named).collect()
}
