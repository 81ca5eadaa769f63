//! Reads what a compiler of source prints on standard error.

use crate::run::{End, Run};
use crate::stop::Identified;
use crate::toolchain::{Frontend, Said};
use crate::{Hangs, Outcome, Stop, diagnosis};

/// What only the LLVM within a compiler says, when it is at fault.
const CRASHES: [&str; 3] = ["Stack dump", "LLVM ERROR", "error in backend"];

impl Frontend {
    /// The function in which the compiler stopped, if it says so.
    pub(crate) fn function_at_fault<'a>(&self, log: &'a str) -> Option<&'a str> {
        (self.read_log)(log).function.or(diagnosis::whereabouts(log).1)
    }

    /// What became of a run that did not succeed.
    pub(crate) fn failure(&self, run: &Run, hangs: Hangs) -> Outcome {
        let log = &run.stderr.replace("error in backend: ", "LLVM ERROR: ");
        let Said { message, pass, .. } = (self.read_log)(log);
        let End::Exited(status) = run.end else {
            let mut hang = diagnosis::hang(log);
            if let Some(pass) = pass {
                (hang.signature, hang.pass) = (format!("hang in {pass}"), Some(pass.into()));
            }
            return diagnosis::stopped(hang, run.end, hangs);
        };
        if status.code() == Some(1)
            && !CRASHES.iter().chain(self.crash_markers).any(|it| run.stderr.contains(it))
        {
            let is_error = |line: &&str| line.to_lowercase().contains("error");
            let line = log.lines().find(is_error).unwrap_or("it gives no reason");
            return Outcome::Rejected(line.rsplit("rror: ").next().unwrap_or(line).into());
        }
        let crash = diagnosis::crash(status, log);
        let Some(signature) = message else { return Outcome::Crash(crash) };
        // Without its frames, a bad access says no more than a bare signal does.
        let identified = if signature.contains("Segmentation fault") {
            Identified::Signal
        } else {
            Identified::Cause
        };
        let (essence, pass, stderr) =
            (signature.replace(".cc", ".c"), pass.map(Into::into), run.stderr.clone());
        let gist = Some(signature.clone());
        Outcome::Crash(Stop { signature, identified, gist, essence, pass, stderr, ..crash })
    }
}
