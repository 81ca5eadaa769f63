//! A compiler, as its user names it.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use laneproof_emit::languages::C_WITH_LONG_CONSTANTS;
use laneproof_exec::Target;
use laneproof_ir::{ByteOrder, Pointers};
use laneproof_pipeline::Settings;

use crate::call::Support;
use crate::flags::Flags;
use crate::installed::{FIRST_LLVM, programs_on_path};
use crate::invocation::Invocation;
use crate::meaning::Meaning;
use crate::probe::{Probe, probe};
use crate::run::time_for;
use crate::{CompilerError, Toolchain};

/// A compiler with its flags, known to work. Clones are cheap, and share what it has learned.
#[derive(Clone, Debug)]
pub struct Compiler {
    command: Arc<[OsString]>,
    pub(crate) invocation: Arc<Invocation>,
    pub(crate) probe: Arc<Probe>,
    /// What its options let it do.
    pub(crate) meaning: Arc<Meaning>,
    pub(crate) support: Arc<Support>,
    /// For each triple, the llc that makes the callers of somebody's own C.
    pub(crate) llcs: Arc<Mutex<HashMap<String, Self>>>,
    /// The signatures of crashes that a function has caused alone.
    pub(crate) confirmed: Arc<Mutex<HashSet<String>>>,
    /// The samples of constructs that have been tried.
    pub(crate) samples: Arc<Mutex<HashMap<String, Sampled>>>,
    /// For each triple that has been tried, opt's complaint about the CPU or the features.
    pub(crate) mismatches: Arc<Mutex<HashMap<String, Option<String>>>>,
}

/// What llc makes of a module that holds one construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampled {
    Compiles,
    Crashes,
    Undecided,
}

impl Compiler {
    /// Finds out what `command` is, and that it takes its flags. It may be opt or llc from release
    /// 13 on, GCC, clang, rustc, a runtime, or a script around one that passes on its arguments and standard streams.
    pub fn new(command: &[OsString], settings: &Settings) -> Result<Self, CompilerError> {
        let (mut invocation, probe) = probe(command, settings)?;
        let meaning = match probe.runtime {
            Some(_) => Meaning::default(),
            None => invocation.meaning()?,
        };
        if let Some(reader) = invocation.reader.as_mut().filter(|_| meaning.has_single_constants) {
            reader.dialect.syntax = &C_WITH_LONG_CONSTANTS;
        }
        Ok(Self {
            command: command.into(),
            meaning: meaning.into(),
            invocation: invocation.into(),
            probe: probe.into(),
            support: Arc::default(),
            llcs: Arc::default(),
            confirmed: Arc::default(),
            samples: Arc::default(),
            mismatches: Arc::default(),
        })
    }

    /// Another build with the same flags and options.
    pub fn with_program(&self, program: impl AsRef<OsStr>) -> Result<Self, CompilerError> {
        self.with_program_and(program, None::<OsString>)
    }

    /// The same with more flags, which may choose the target.
    pub(crate) fn with_program_and(
        &self,
        program: impl AsRef<OsStr>,
        flags: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Self, CompilerError> {
        let mut command = self.command.to_vec();
        command[0] = program.as_ref().to_owned();
        command.extend(flags.into_iter().map(Into::into));
        let other = Self::new(&command, &self.invocation.settings)?;
        Ok(self.form().map_or_else(|| other.clone(), |form| other.in_form(form)))
    }

    /// The same compiler with another the `timeout` of its settings.
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        let mut invocation = Invocation::clone(&self.invocation);
        invocation.settings.timeout = timeout;
        Self { invocation: invocation.into(), ..self.clone() }
    }

    /// The same compiler, whose runs end with [`CompilerError::Stopped`] from `deadline` on.
    pub fn until(&self, deadline: Option<Instant>) -> Self {
        let invocation = Invocation { deadline, ..Invocation::clone(&self.invocation) };
        Self { invocation: invocation.into(), ..self.clone() }
    }

    /// The same compiler, which heeds neither a deadline nor the `stop` of its settings.
    pub fn unstoppable(&self) -> Self {
        let mut invocation = Invocation { deadline: None, ..Invocation::clone(&self.invocation) };
        invocation.settings.stop = Arc::default();
        Self { invocation: invocation.into(), ..self.clone() }
    }

    /// Fails as a run would, once the `stop` of its settings is set or the deadline has passed.
    pub fn may_go_on(&self) -> Result<(), CompilerError> {
        if self.invocation.must_stop() { Err(CompilerError::Stopped) } else { Ok(()) }
    }

    /// The CPU time of a run that has nothing to do.
    pub fn start_time(&self) -> Duration {
        self.probe.start_time
    }

    pub(crate) fn with_flags(&self, flags: Flags) -> Self {
        let invocation = Invocation { flags, ..Invocation::clone(&self.invocation) };
        Self { invocation: invocation.into(), confirmed: Arc::default(), ..self.clone() }
    }

    /// The same compiler, for a function whose pragmas change what its options mean.
    pub(crate) fn with_meaning(&self, meaning: Meaning) -> Self {
        Self { meaning: meaning.into(), ..self.clone() }
    }

    /// The CPU time after which a run on this text alone is a hang.
    pub(crate) fn alone_limit(&self, text: &str) -> Duration {
        time_for(text, self.invocation.settings.timeout).saturating_add(self.probe.start_time)
    }

    /// The command as it was typed.
    pub fn command(&self) -> &[OsString] {
        &self.command
    }

    /// The command that does to `module` what we do. It reads standard input, and prints IR or
    /// assembly.
    pub fn reproducing_command(&self, module: &str) -> Vec<OsString> {
        let mut words = vec![self.invocation.shown_program()];
        match self.reads_c() {
            true => words.extend_from_slice(self.invocation.flags.without_preprocessor().words()),
            false => words.extend(self.invocation.flags_for(module)),
        }
        words
    }

    /// Which program it is.
    pub fn toolchain(&self) -> &'static Toolchain {
        self.probe.toolchain
    }

    /// The major version of opt or llc, unless `--version` does not tell.
    pub fn major_version(&self) -> Option<u32> {
        self.invocation.major_version
    }

    /// The line of `--version` that names the release, such as `Debian LLVM version 22.1.8`.
    pub fn version(&self) -> &str {
        &self.probe.version
    }

    /// The triple that `module` is compiled for.
    pub(crate) fn triple_for<'a>(&'a self, module: &'a str) -> Option<&'a str> {
        let flagged = self.triple().filter(|_| self.has_target_flag());
        flagged.or(self.scripted_triple()).or(crate::tokens::triple(module)).or(self.triple())
    }

    /// The target that a script around llc chooses, which only its objects show.
    pub(crate) fn scripted_triple(&self) -> Option<&'static str> {
        let is_default = self.triple().and_then(Target::of_triple) == self.target();
        let is_scripted = self.toolchain().is_back_end() && !self.has_target_flag() && !is_default;
        self.target().filter(|_| is_scripted).map(|target| target.triple)
    }

    fn has_target_flag(&self) -> bool {
        self.toolchain().is_back_end()
            && self.invocation.flags.has(|name| matches!(name, "mtriple" | "march"))
    }

    /// The target of a module that names none. opt has one only if a flag asks for a target.
    pub fn triple(&self) -> Option<&str> {
        self.probe.triple.as_deref()
    }

    /// That target's row, if its code can be run.
    pub fn target(&self) -> Option<&'static Target> {
        self.probe.target
    }

    /// The lengths of scalable vectors that its options allow.
    pub fn vector_bits(&self) -> std::ops::RangeInclusive<u32> {
        self.invocation.flags.vector_bits()
    }

    /// The byte order that it gives a module that names none.
    pub fn byte_order(&self) -> ByteOrder {
        self.probe.byte_order
    }

    /// The spelling of pointers that it reads by default.
    pub fn pointers(&self) -> Pointers {
        if self.form().is_some() || self.major_version().is_some_and(|major| major >= 15) {
            Pointers::Opaque
        } else {
            Pointers::Typed
        }
    }

    /// The other releases of this tool on `PATH`, named like `llc-19`, from the oldest. A build of one's
    /// own is not the packaged release of the same number, and a cross compiler's have its prefix.
    pub(crate) fn siblings(&self) -> Vec<(u32, String)> {
        let own = Path::new(&self.command[0]).file_name().unwrap_or_default().to_string_lossy();
        let frontend = self.toolchain().frontend();
        let stem =
            match frontend.is_some_and(|it| it.names_target) && self.target() != Target::host() {
                true => own.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('-'),
                false => self.toolchain().name,
            };
        let all = programs_on_path(stem)
            .into_iter()
            .filter_map(|(it, name)| Some((it?, name.display().to_string())));
        all.filter(|(release, name)| *name != own && (frontend.is_some() || *release >= FIRST_LLVM))
            .collect()
    }
}
