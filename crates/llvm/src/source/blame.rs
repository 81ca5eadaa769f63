//! The options that make GCC's fault go away.

use std::process::Command;

use crate::run::Limits;
use crate::{Compiler, CompilerError, Tool};

/// How the options start that change what a program means or how it is linked, not which passes run.
const NO_PASSES: &[&str] = &[
    "asynchronous-unwind",
    "bit-tests",
    "exceptions",
    "fp-int-builtin",
    "math-errno",
    "plt",
    "short-enums",
    "signed-zeros",
    "stack-",
    "trapping-math",
    "unwind",
];
/// The most runs that the search takes.
const MOST_TRIES: usize = 60;

impl Compiler {
    /// The `-fno-` options of GCC, each of which alone makes `is_cured` hold for the compiler with it.
    /// They are searched in halves, so one is missed if another beside it brings the fault back.
    pub fn curing_options(
        &self,
        is_cured: &mut dyn FnMut(&Self) -> bool,
    ) -> Result<Vec<String>, CompilerError> {
        if self.tool() != Tool::Gcc {
            return Ok(Vec::new());
        }
        let mut ask = Command::new(&self.invocation.program);
        ask.args(self.invocation.flags.words())
            .args(["-Q", "--help=optimizers"])
            .env("LC_ALL", "C");
        let answer = self.invocation.execute(ask, "", Limits::total(self.alone_limit("")))?.stdout;
        let answer = String::from_utf8_lossy(&answer);
        let enabled = answer.lines().filter_map(|line| {
            let name = line.trim().strip_prefix("-f")?.strip_suffix("[enabled]")?.trim_end();
            let is_pass = !name.contains('=') && !NO_PASSES.iter().any(|it| name.starts_with(it));
            is_pass.then(|| format!("-fno-{name}"))
        });
        let options = Vec::from_iter(enabled);

        let (mut cures, mut pending) = (Vec::new(), Vec::from_iter(options.chunks(16).rev()));
        for _ in 0..MOST_TRIES {
            let Some(group) = pending.pop() else { break };
            self.may_go_on()?;
            let flags = group.iter().fold(self.invocation.flags.clone(), |all, it| all.with(it));
            match group.split_at(group.len() / 2) {
                _ if !is_cured(&self.with_flags(flags)) => {}
                ([], only) => cures.extend_from_slice(only),
                (first, second) => pending.extend([second, first]),
            }
        }
        Ok(cures)
    }
}
