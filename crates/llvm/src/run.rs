//! One run of a compiler: its limits, and how it ended.

use std::process::ExitStatus;
use std::time::Duration;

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
