//! The command by which a user has named a runtime.

use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::time::Duration;
use std::{env, fmt, io};

use super::{Finder, Release};
use crate::flags::Flags;
use crate::invocation::Invocation;
use crate::run::Limits;
use crate::{CompilerError, TOOLCHAINS};

/// The program that a user has named, and the flags that came with it.
#[derive(Clone, Debug)]
pub(crate) struct Launcher {
    pub(crate) invocation: Invocation,
    /// The words that belong to the program, as in `nice java`.
    pub(crate) leading: Vec<OsString>,
    /// Those that are given as `NAME=value` after it. A finding stores them with the command.
    pub(crate) variables: Vec<(String, String)>,
    pub(crate) flags: Vec<OsString>,
    pub(crate) finder: &'static Finder,
    /// How to get the runtime.
    pub(crate) installation: &'static str,
}

/// Keeps every runtime from reporting home, fetching anything or leaving files behind.
pub(crate) const QUIET: [(&str, &str); 10] = [
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ("DOTNET_LTTng", "0"),
    ("GOTOOLCHAIN", "local"),
    ("GOPROXY", "off"),
    ("GOENV", "off"),
    ("CGO_ENABLED", "0"),
    ("LC_ALL", "C"),
];

impl Launcher {
    /// The program, without the flags.
    pub(crate) fn command(&self) -> Command {
        let mut command = self.steered(&self.invocation.program);
        command.args(&self.leading);
        command
    }

    /// A program that only the given variables steer. One that is merely in the environment would make
    /// findings that nobody can repeat.
    pub(crate) fn steered(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        self.finder.ambient_variables().for_each(|name| _ = command.env_remove(name));
        command.envs(QUIET).envs(self.variables.iter().cloned());
        command
    }

    /// The same without flags and variables, for the compiler of source.
    pub(crate) fn bare(&self) -> Self {
        Self { variables: Vec::new(), flags: Vec::new(), ..self.clone() }
    }

    pub(crate) fn has_variable(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.variables.iter().any(|it| is_wanted(&it.0))
    }

    pub(crate) fn has_flag(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.flags.iter().any(|it| is_wanted(&it.to_string_lossy()))
    }

    /// What a command prints, on both streams, within this CPU time.
    pub(crate) fn answer(&self, command: Command, time: Duration) -> Result<String, CompilerError> {
        let run = self.invocation.execute(command, "", Limits::total(time))?;
        match run.succeeded() {
            true => Ok(String::from_utf8_lossy(&run.stdout).into_owned() + &run.stderr),
            false => Err(self.refused(run.stderr.trim())),
        }
    }

    /// What the program prints when it is given these words.
    pub(crate) fn ask(&self, words: &[&str]) -> Result<String, CompilerError> {
        let mut command = self.command();
        command.args(words);
        self.answer(command, self.invocation.patience().total)
    }

    pub(crate) fn refused(&self, message: impl Into<String>) -> CompilerError {
        let program = std::slice::from_ref(&self.invocation.program);
        CompilerError::refused(&[program, &self.leading, &self.flags].concat(), message.into())
    }

    /// The error for a runtime that lacks something, or is too old.
    pub(crate) fn lacking(&self, what: impl fmt::Display) -> CompilerError {
        self.refused(format!("{what}. To get it: {}", self.installation))
    }

    /// The release, unless it is older than `oldest`.
    pub(crate) fn require(
        &self,
        version: String,
        number: Option<u32>,
        (oldest, name): (u32, &str),
    ) -> Result<Release, CompilerError> {
        match number.filter(|&it| it >= oldest) {
            Some(number) => Ok(Release { version, number }),
            None => Err(self.lacking(format!("it is {version}, and {name} or later is needed"))),
        }
    }

    /// The line for a shell that starts it with its flags between these.
    pub(crate) fn shown(&self, before: &[&str], after: &[&str]) -> String {
        let variables = self.variables.iter().map(|(name, value)| format!("{name}={value}"));
        let flags = Flags::default()
            .with_all((!self.variables.is_empty()).then_some("env"))
            .with_all(variables);
        let flags = flags.with_all([self.invocation.shown_program()]).with_all(&self.leading);
        crate::subject::shell_line(
            flags.with_all(before).with_all(&self.flags).with_all(after).words(),
        )
    }

    pub(crate) fn no_place(&self, cause: io::Error) -> CompilerError {
        self.invocation.broken(format!("its files have no place: {cause}"))
    }
}

/// The words after a program that belong to it, as in `nice java`; then any variables for a runtime; and
/// then its flags.
pub(crate) fn split_words(words: &[OsString]) -> (&[OsString], Vec<(String, String)>, &[OsString]) {
    let (mut leading, flags) = words
        .split_at(words.iter().take_while(|it| !it.as_encoded_bytes().starts_with(b"-")).count());
    let is_steering = |name: &str| {
        TOOLCHAINS.iter().filter_map(|it| it.finder()).any(|it| (it.is_steering)(name))
    };
    let mut variables = Vec::new();
    while let [rest @ .., last] = leading
        && let Some((name, value)) =
            last.to_str().and_then(|it| it.split_once('=')).filter(|it| is_steering(it.0))
    {
        variables.insert(0, (name.into(), value.into()));
        leading = rest;
    }
    (leading, variables, flags)
}

impl Finder {
    /// The variables of this process that would steer the runtime.
    pub(crate) fn ambient_variables(&self) -> impl Iterator<Item = String> {
        let names = env::vars_os().filter_map(|it| it.0.into_string().ok());
        names.filter(|name| (self.is_steering)(name) && !QUIET.iter().any(|it| it.0 == name))
    }
}
