//! All that differs between compilers. The rest of the crate asks only which [`Stage`] one is.

use laneproof_emit::{Dialect, Syntax};

use crate::CompilerError;
use crate::flags::Flags;
use crate::meaning::Meaning;
use crate::response::Split;
use crate::runtime::Finder;

/// One kind of compiler, in any release.
#[derive(Debug)]
pub struct Toolchain {
    /// The usual name of its program, which is also its name as a subject.
    pub name: &'static str,
    /// How to get it.
    pub installation: &'static str,
    /// Whether a program of this other name, less its release, is usually it.
    pub(crate) has_alias: fn(name: &str) -> bool,
    pub(crate) stage: Stage,
    /// Whether a flag that follows another only chooses a language, a machine or optimisations.
    pub(crate) is_harmless: fn(before: &str, flag: &str) -> bool,
    /// The flags that hand an option to the LLVM within it, if it has one.
    pub(crate) llvm_option: fn(option: &str) -> Option<Vec<String>>,
}

/// What a compiler reads and writes.
#[derive(Debug)]
pub(crate) enum Stage {
    /// From IR to IR.
    Optimizer,
    /// From IR to machine code.
    BackEnd,
    /// From source to machine code.
    Whole(&'static Frontend),
    /// From source to code that it runs itself.
    Runtime(&'static Finder),
}

/// Runs a compiler with its flags and these, and gives what it prints.
pub(crate) type Ask<'a> = &'a dyn Fn(&[&str]) -> Result<String, CompilerError>;

/// How a compiler of source is run and read.
#[derive(Debug)]
pub(crate) struct Frontend {
    pub(crate) syntax: &'static Syntax,
    /// Whether it answers `--version` so.
    pub(crate) recognises: fn(about: &str) -> bool,
    /// What this build is, unless it is another program after all.
    pub(crate) identify: fn(Ask, &Flags) -> Result<Option<Identity>, CompilerError>,
    /// Whether it takes a C compiler's options, and is given somebody's own C as that was written.
    pub(crate) compiles_own_c: bool,
    /// The user's options that say where the input and the output are, and in which form.
    pub(crate) dropped_options: &'static [&'static str],
    /// How it reads a response file.
    pub(crate) split_response: Split,
    /// What the options that it is asked with let it do.
    pub(crate) meaning: fn(Ask, &Flags) -> Result<Meaning, CompilerError>,
    /// Whose pragmas and attributes change that within a file.
    pub(crate) pragmas: Option<Pragmas>,
    /// The flags of each run, which reads a library's source from standard input.
    pub(crate) quiet_flags: &'static [&'static str],
    pub(crate) object_flag: &'static str,
    pub(crate) assembly_flag: &'static str,
    /// The flags with which helpers are compiled so that they need no others.
    pub(crate) helper_flags: &'static [&'static str],
    /// The definition of a routine that only its code calls.
    pub(crate) own_routine: fn(name: &str) -> Option<String>,
    /// How a report's command ends: it makes `repro` of a program, and assembly of anything else.
    pub(crate) report_flags: fn(has_main: bool, is_cross: bool) -> &'static [&'static str],
    /// Whether its builds for other targets have names of their own.
    pub(crate) names_target: bool,
    /// What it says only when it is itself at fault.
    pub(crate) crash_markers: &'static [&'static str],
    /// What a log says of a failure, beyond what LLVM's would.
    pub(crate) read_log: fn(log: &str) -> Said<'_>,
    /// The options that each turn off one of the optimisations that are on.
    pub(crate) optimisations: fn(Ask) -> Result<Vec<String>, CompilerError>,
}

/// The two families of pragmas that change what C means. Each compiler ignores the other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pragmas {
    /// `GCC optimize` and `GCC target`, and their attributes, which add options for a function.
    Gnu,
    /// `clang fp`, `float_control` and `STDC FP_CONTRACT`, which show in clang's IR.
    Clang,
}

/// What a build of a compiler of source has turned out to be.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub(crate) triple: String,
    /// The number after the name of its packaged program.
    pub(crate) release: Option<u32>,
    pub(crate) dialect: Dialect,
    /// A flag without which its code could not be run.
    pub(crate) needed_flag: Option<&'static str>,
    /// The flag that gives clang its default language.
    pub(crate) standard: Option<&'static str>,
    /// The target features whose intrinsics it takes.
    pub(crate) features: &'static [&'static str],
}

/// What a compiler's own checks say of a failure.
#[derive(Default)]
pub(crate) struct Said<'a> {
    /// The message, without its line number.
    pub(crate) message: Option<String>,
    pub(crate) pass: Option<&'a str>,
    pub(crate) function: Option<&'a str>,
}

impl Identity {
    /// That of a build of which only the target is known.
    pub(crate) fn new(syntax: &'static Syntax, triple: &str) -> Self {
        let (release, needed_flag, standard, features) = Default::default();
        Self {
            triple: triple.into(),
            release,
            dialect: Dialect::new(syntax),
            features,
            needed_flag,
            standard,
        }
    }
}

impl Toolchain {
    /// Whether it turns IR into IR.
    pub fn is_optimizer(&self) -> bool {
        matches!(self.stage, Stage::Optimizer)
    }

    /// Whether it turns IR into machine code.
    pub fn is_back_end(&self) -> bool {
        matches!(self.stage, Stage::BackEnd)
    }

    pub(crate) fn finder(&self) -> Option<&'static Finder> {
        if let Stage::Runtime(finder) = self.stage { Some(finder) } else { None }
    }

    pub(crate) fn frontend(&self) -> Option<&'static Frontend> {
        if let Stage::Whole(frontend) = self.stage { Some(frontend) } else { None }
    }

    /// The first of `flags` that could make it load code, start a program or write a file. The others
    /// are safe to take from somebody else's test or finding.
    pub(crate) fn reaching_flag<'a>(&self, flags: &[&'a str]) -> Option<&'a str> {
        let mut before = "";
        flags.iter().copied().find(|&flag| {
            let before = std::mem::replace(&mut before, flag);
            // A word that is no option's value would be taken for a program or the input.
            let is_stray =
                !flag.starts_with('-') && (!before.starts_with('-') || before.contains('='));
            is_stray || !(self.is_harmless)(before, flag)
        })
    }
}
