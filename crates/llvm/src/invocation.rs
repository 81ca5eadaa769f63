//! How a compiler is started.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io};

use crate::flags::Flags;
use crate::run::{Limits, Run};
use crate::source::Reader;
use crate::stamps::Stamps;
use crate::watch::Watch;
use crate::{CompilerError, Tool, health, tokens};

/// How a compiler is run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The CPU time after which one function is a hang.
    pub timeout: Duration,
    /// The bytes of memory that it may hold, with all that it starts.
    pub memory: u64,
    /// Once this is set, runs end at once with [`CompilerError::Stopped`]. The terminal's Ctrl-C
    /// does not reach the compiler itself.
    pub stop: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(5), memory: 4 << 30, stop: Arc::default() }
    }
}

/// A program and its flags.
#[derive(Clone, Debug)]
pub(crate) struct Invocation {
    pub(crate) program: OsString,
    pub(crate) flags: Flags,
    pub(crate) major_version: Option<u32>,
    pub(crate) options: Options,
    pub(crate) stamps: Stamps,
    /// What opt is given for a module that names no triple.
    pub(crate) implied_triple: Option<String>,
    pub(crate) deadline: Option<Instant>,
    /// What is known of it, if it reads source and not IR.
    pub(crate) reader: Option<Reader>,
}

impl Invocation {
    /// A program of which nothing is known yet.
    pub(crate) fn of(program: &OsStr, flags: Flags, options: Options) -> Self {
        let (major_version, stamps, implied_triple, deadline, reader) = Default::default();
        let program = program.into();
        Self { program, flags, major_version, options, stamps, implied_triple, deadline, reader }
    }

    /// The flags, with what `module` needs beyond them.
    pub(crate) fn flags_for(&self, module: &str) -> Vec<OsString> {
        let mut flags = self.flags.words().to_vec();
        if self.major_version == Some(14)
            && !self.flags.has(|name| name == "opaque-pointers")
            && tokens::has_word(module, "ptr")
        {
            flags.push("-opaque-pointers".into());
        }
        if let Some(triple) = &self.implied_triple
            && tokens::triple(module).is_none()
        {
            flags.push(format!("-mtriple={triple}").into());
        }
        flags
    }

    /// The program as a report names it. Where it lies on this machine is nobody else's business.
    pub(crate) fn shown_program(&self) -> OsString {
        let path = Path::new(&self.program);
        path.file_name().filter(|_| path.is_absolute()).unwrap_or(&self.program).into()
    }

    pub(crate) fn must_stop(&self) -> bool {
        self.options.stop.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    /// Compiles `module` to standard output. Symbolizing a backtrace takes ten times as long as a
    /// small run.
    pub(crate) fn run(
        &self,
        module: &str,
        extra: &[&str],
        limits: Limits,
        symbolize: bool,
    ) -> Result<Run, CompilerError> {
        if let Some(reader) = &self.reader {
            return self.run_on_source(reader.tool, module, extra, limits);
        }
        let mut command = Command::new(&self.program);
        command.args(self.flags_for(module)).args(extra).args(["-o", "-", "-"]);
        if !symbolize {
            command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        }
        self.execute(command, module, limits)
    }

    /// Compiles `text`, to assembly unless `extra` asks for an object. The output goes through a file,
    /// since GCC cannot write an object to a stream.
    pub(crate) fn run_on_source(
        &self,
        tool: Tool,
        text: &str,
        extra: &[&str],
        limits: Limits,
    ) -> Result<Run, CompilerError> {
        let failed = |cause: io::Error| self.broken(format!("its output has no place: {cause}"));
        let folder = tempfile::Builder::new().prefix("laneproof-").tempdir().map_err(failed)?;
        let (quiet, assembly): (&[_], _) = match tool {
            Tool::Rustc => (
                &["--crate-type=lib", "--cap-lints=allow", "-Ccodegen-units=1", "-Cpanic=abort"],
                "--emit=asm",
            ),
            Tool::Clang => {
                (&["-w", "-fno-crash-diagnostics", "-fno-color-diagnostics", "-xc"], "-S")
            }
            _ => (&["-w", "-xc"], "-S"),
        };
        let (mut command, output) = (Command::new(&self.program), folder.path().join("out"));
        command.args(self.flags.words()).args(quiet).args(extra);
        command.args((!extra.contains(&tool.object_flag())).then_some(assembly));
        command.arg("-o").arg(&output).arg("-");
        // What a killed compiler leaves behind goes with the folder.
        command.env("TMPDIR", folder.path()).env("RUSTC_ICE", "0");
        command.env("LC_ALL", "C").env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let mut run = self.execute(command, text, limits)?;
        if run.succeeded() {
            run.stdout = fs::read(output).unwrap_or_default();
        }
        Ok(run)
    }

    pub(crate) fn execute(
        &self,
        command: Command,
        input: impl AsRef<[u8]>,
        limits: Limits,
    ) -> Result<Run, CompilerError> {
        let program = || self.program.to_string_lossy().into_owned();
        let run = Watch::start(command, input.as_ref())
            .and_then(|it| it.finish(limits, &self.options, || self.must_stop()));
        if let Some(file) = self.stamps.changed() {
            return Err(self.broken(format!("{} changed during the run", file.display())));
        }
        let run = run.map_err(|cause| CompilerError::Run { program: program(), cause })?;
        let run = run.ok_or(CompilerError::Stopped)?;
        health::breakdown(&run).map_or(Ok(run), |cause| Err(self.broken(cause)))
    }

    pub(crate) fn broken(&self, cause: impl Into<String>) -> CompilerError {
        CompilerError::Broken {
            program: self.program.to_string_lossy().into(),
            cause: cause.into(),
        }
    }
}
