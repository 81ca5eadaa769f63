//! Standard output, standard error and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

use laneproof_findings::markdown::printable;
use serde::Serialize;

/// The exit statuses that scripts rely on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Clean,
    Finding,
    Trouble,
    /// What `git bisect run` takes for a commit that cannot be tested.
    Skip,
    /// This signal left cases undone.
    Signal(u8),
}

impl Exit {
    pub(crate) fn status(self) -> u8 {
        match self {
            Self::Clean => 0,
            Self::Finding => 1,
            Self::Trouble => 2,
            Self::Skip => 125,
            Self::Signal(number) => 128 + number,
        }
    }
}

static HAS_COMPLAINED: AtomicBool = AtomicBool::new(false);

/// Prints an error after which the command goes on. It still ends with status 2.
pub(crate) fn complain(error: impl Display) {
    warn(format_args!("error: {error}"));
    HAS_COMPLAINED.store(true, Ordering::Relaxed);
}

/// The best status that is left after the complaints so far.
pub(crate) fn least_exit() -> Exit {
    if HAS_COMPLAINED.load(Ordering::Relaxed) { Exit::Trouble } else { Exit::Clean }
}

/// What a shell reports for a program that `SIGPIPE` ended.
const CLOSED_PIPE: i32 = 141;

fn write(action: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
    static OUT: LazyLock<Mutex<BufWriter<Stdout>>> =
        LazyLock::new(|| BufWriter::with_capacity(1 << 16, io::stdout()).into());
    match action(&mut OUT.lock().unwrap_or_else(PoisonError::into_inner)) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(CLOSED_PIPE),
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: cannot write the output: {error}");
            std::process::exit(Exit::Trouble.status().into())
        }
    }
}

/// Prints a line. Names and compiler output in it cannot steer the terminal.
pub(crate) fn say(line: impl Display) {
    write(|out| writeln!(out, "{}", printable(&line.to_string())));
}

/// Prints a line of JSON.
pub(crate) fn emit(row: &impl Serialize) {
    write(|out| {
        serde_json::to_writer(&mut *out, row)?;
        out.write_all(b"\n")
    });
}

pub(crate) fn flush() {
    write(Write::flush);
}

/// Prints a line on standard error, if that is open.
pub(crate) fn warn(line: impl Display) {
    flush();
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

pub(crate) fn indented(text: &str) -> String {
    Vec::from_iter(text.lines().map(|line| format!("    {line}").trim_end().to_owned())).join("\n")
}

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{} {noun}s", indicatif::HumanCount(count)),
    }
}
