//! One run of a compiler, watched for progress.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::FileExt;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use laneproof_exec::{Exit, Process, Signal, memory_file};

use crate::flags::Flags;
use crate::source::Reader;
use crate::stamps::Stamps;
use crate::{CompilerError, diagnosis, health, tokens};

/// The wall time between two looks at a running compiler.
const LOOK: Duration = Duration::from_millis(20);
/// The most of standard error that is kept, from its end.
const LOG_BYTES: u64 = 256 << 10;
/// A compiler that has written this much is not going to stop.
const RUNAWAY_BYTES: u64 = 1 << 30;

/// How a compiler is run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The CPU time after which one function is a hang.
    pub timeout: Duration,
    /// Once this is set, runs end at once with [`CompilerError::Stopped`]. The terminal's Ctrl-C
    /// does not reach the compiler itself.
    pub stop: Arc<AtomicBool>,
}

impl Default for Options {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(5), stop: Arc::default() }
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

/// The CPU time that a run may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) total: Duration,
    /// After a progress line, until the next.
    pub(crate) stall: Duration,
    /// The same while it works on the whole module, and prints nothing.
    pub(crate) silence: Duration,
    /// The number of functions, after whose lines llc is silent again.
    pub(crate) functions: usize,
}

impl Limits {
    pub(crate) fn total(total: Duration) -> Self {
        Self { total, stall: total, silence: total, functions: 0 }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum End {
    Exited(ExitStatus),
    /// We stopped it. If `on_one_function`, it had been moving from function to function.
    Stalled {
        on_one_function: bool,
    },
}

/// A finished run.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) end: End,
    pub(crate) cpu_time: Duration,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn succeeded(&self) -> bool {
        matches!(self.end, End::Exited(status) if status.success())
    }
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
            return reader.run(self, module, extra, limits);
        }
        let mut command = Command::new(&self.program);
        command.args(self.flags_for(module)).args(extra).args(["-o", "-", "-"]);
        if !symbolize {
            command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        }
        self.execute(command, module, limits)
    }

    pub(crate) fn execute(
        &self,
        command: Command,
        input: impl AsRef<[u8]>,
        limits: Limits,
    ) -> Result<Run, CompilerError> {
        let program = || self.program.to_string_lossy().into_owned();
        let run = Watch::start(command, input.as_ref()).and_then(|it| it.finish(limits, self));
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

/// A running compiler and its streams.
struct Watch {
    process: Process,
    stdout: File,
    stderr: File,
}

impl Watch {
    fn start(mut command: Command, input: &[u8]) -> io::Result<Self> {
        let (mut stdin, stdout, stderr) = (memory_file()?, memory_file()?, memory_file()?);
        stdin.write_all(input)?;
        stdin.rewind()?;
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        Ok(Self { process: Process::spawn(&mut command)?, stdout, stderr })
    }

    /// Waits for the end, or gives `None` when told to stop.
    fn finish(mut self, limits: Limits, invocation: &Invocation) -> io::Result<Option<Run>> {
        let options = &invocation.options;
        let (mut logged, mut progressed_at) = (0, Duration::ZERO);
        let (mut slept, mut last_time) = (Duration::ZERO, Duration::ZERO);
        let (end, cpu_time) = loop {
            if invocation.must_stop() {
                return Ok(None);
            }
            if let Some(Exit { status, cpu_time }) = self.process.wait(LOOK)? {
                break (End::Exited(status), cpu_time);
            }
            let (now, length) = (self.process.cpu_time(), self.stderr.metadata()?.len());
            if length > logged {
                (logged, progressed_at) = (length, now);
            }
            // A deadlock takes no CPU time, but unlike a busy machine it leaves nothing runnable.
            let is_blocked = now == last_time && self.process.is_asleep();
            slept = if is_blocked { slept + LOOK } else { Duration::ZERO };
            last_time = now;
            let idle = now.saturating_sub(progressed_at);
            // Stopping loses the work so far, so the more there is, the longer it pays to wait.
            let grace = (progressed_at / 4).min(options.timeout);
            let on_one_function = idle > limits.stall.max(grace)
                && diagnosis::is_amid_functions(&tail(&self.stderr, 16 << 20)?, limits.functions);
            if on_one_function
                || idle > limits.silence.max(grace)
                || now > limits.total
                || slept > options.timeout.saturating_add(Duration::from_secs(1))
                || length + self.stdout.metadata()?.len() > RUNAWAY_BYTES
            {
                break (End::Stalled { on_one_function }, now);
            }
        };
        let mut run =
            Run { end, cpu_time, stdout: Vec::new(), stderr: tail(&self.stderr, LOG_BYTES)? };
        if let End::Stalled { .. } = end {
            // Progress after the signal would put the blame on a later function.
            run.stderr += &diagnosis::without_progress(&self.stack_dump()?);
        } else if run.succeeded() {
            run.stdout.resize(self.stdout.metadata()?.len() as usize, 0);
            self.stdout.read_exact_at(&mut run.stdout, 0)?;
        }
        Ok(Some(run))
    }

    /// LLVM answers `SIGABRT` with the running pass and function, and may then carry on.
    fn stack_dump(&mut self) -> io::Result<String> {
        let before = self.stderr.metadata()?.len();
        self.process.signal(Signal::ABORT);
        let start = self.process.cpu_time();
        for _ in 0..400 {
            if self.process.wait(LOOK / 5)?.is_some()
                || tail(&self.stderr, 512)?.contains("__libc_start_main")
                || self.process.cpu_time().saturating_sub(start) > Duration::from_millis(500)
            {
                break;
            }
        }
        tail(&self.stderr, self.stderr.metadata()?.len().saturating_sub(before).min(LOG_BYTES))
    }
}

fn tail(file: &File, most: u64) -> io::Result<String> {
    let length = file.metadata()?.len();
    let mut bytes = vec![0; length.min(most) as usize];
    file.read_exact_at(&mut bytes, length.saturating_sub(most))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
