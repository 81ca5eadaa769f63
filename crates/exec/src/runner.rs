//! Finds the program that runs a target's code.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::{ExecError, Process, Target, memory_file};

/// Turn off qemu's optimisation across instructions, from release 8.1 and before it. They also reach
/// a qemu behind a script.
const UNOPTIMISED_QEMU: [&str; 2] = ["QEMU_ONE_INSN_PER_TB", "QEMU_SINGLESTEP"];

/// What runs an [`Executor`](crate::Executor)'s code: this CPU, an emulator, or the user's command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Runner {
    /// Nothing natively.
    command: Vec<OsString>,
    /// What the summary calls it.
    name: Option<String>,
    /// The target's usual emulator, if it is that.
    emulator: Option<(&'static str, Release)>,
    /// The variables that are set to 1 for it.
    pub(crate) switches: &'static [&'static str],
}

/// What a program's `--version` gives.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Release {
    major: u32,
    minor: u32,
    whole: String,
}

impl Runner {
    /// On this CPU.
    pub const NATIVE: Self =
        Self { command: Vec::new(), name: None, emulator: None, switches: &[] };

    /// The emulator's program and arguments, to which the path of a program is added. Natively there
    /// are none.
    pub fn command(&self) -> &[OsString] {
        &self.command
    }

    /// The emulator with its version, such as `qemu-arm 10.0.2`, if it is the target's usual one.
    pub fn version(&self) -> Option<String> {
        self.emulator.as_ref().map(|(program, release)| format!("{program} {}", release.whole))
    }

    /// Whether it is the target's usual emulator, from before this major release.
    pub(crate) fn is_older_than(&self, major: u32) -> bool {
        self.emulator.as_ref().is_some_and(|(_, release)| release.major < major)
    }

    /// The same with its optimiser off. Natively there is none.
    pub(crate) fn unoptimised(&self) -> Option<Self> {
        let flag = self.emulator.as_ref().map(|(program, release)| match *program {
            "node" => "--liftoff",
            _ if (release.major, release.minor) < (8, 1) => "-singlestep",
            _ => "-one-insn-per-tb",
        });
        let command = self.command.iter().cloned().chain(flag.map(Into::into)).collect();
        (*self != Self::NATIVE).then(|| Self {
            command,
            switches: &UNOPTIMISED_QEMU,
            ..self.clone()
        })
    }

    /// The target's usual emulator, with vectors of this length or else its shortest.
    pub(crate) fn emulator(target: &'static Target, bits: Option<u32>) -> Result<Self, ExecError> {
        let (program, package) = (target.emulator.program, target.emulator.package);
        let names = [program.to_owned(), format!("{program}-static")];
        let name = names.into_iter().find(|name| which::which(name).is_ok());
        let name = name.ok_or(ExecError::NotInstalled { target, program, package })?;
        let mut command = vec![OsString::from(name)];
        if let Some(cpu) = target.emulator.cpu {
            let bits = bits.or(target.scalable.map(|it| it.lengths[0])).unwrap_or(0);
            let cpu = cpu.replace("BITS", &bits.to_string());
            command.extend(["-cpu".into(), cpu.replace("BYTES", &(bits / 8).to_string()).into()]);
        }
        Self::under(target, command, family(program).into())
    }

    /// The user's own command, which is not empty.
    pub(crate) fn custom(target: &'static Target, words: &[OsString]) -> Result<Self, ExecError> {
        Self::under(target, words.to_vec(), words.join(OsStr::new(" ")).to_string_lossy().into())
    }

    fn under(
        target: &'static Target,
        command: Vec<OsString>,
        name: String,
    ) -> Result<Self, ExecError> {
        let (usual, least) = (target.emulator.program, target.emulator.least_release);
        let file = Path::new(&command[0]).file_name().and_then(OsStr::to_str).unwrap_or("");
        let release = file.contains(family(usual)).then(|| release_of(&command[0])).flatten();
        let emulator = release.map(|release| (usual, release));
        let runner = Self { command, name: Some(name), emulator, switches: &[] };
        match runner.version().filter(|_| runner.is_older_than(least)) {
            Some(emulator) => Err(ExecError::OldEmulator { target, emulator, least }),
            None => Ok(runner),
        }
    }
}

/// `qemu` for `qemu-arm`.
fn family(program: &str) -> &str {
    program.split('-').next().unwrap_or(program)
}

impl fmt::Display for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            None => f.write_str("natively"),
            Some(name) => write!(f, "under {name}"),
        }
    }
}

/// A program is asked once.
fn release_of(program: &OsStr) -> Option<Release> {
    static KNOWN: Mutex<BTreeMap<OsString, Option<Release>>> = Mutex::new(BTreeMap::new());
    let ask = || {
        let (mut output, mut text) = (memory_file().ok()?, String::new());
        let mut command = Command::new(program);
        command.arg("--version").stdin(Stdio::null()).stderr(Stdio::null());
        let mut process = Process::spawn(command.stdout(output.try_clone().ok()?)).ok()?;
        process.wait(Duration::from_secs(30)).ok()??;
        output.rewind().and_then(|()| output.take(4096).read_to_string(&mut text)).ok()?;
        let mut words = text.split_whitespace().map(|word| word.trim_start_matches('v'));
        words.find_map(|word| {
            let mut numbers = word.split('.').map(|it| it.parse().ok());
            Some(Release { major: numbers.next()??, minor: numbers.next()??, whole: word.into() })
        })
    };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(program.into()).or_insert_with(ask).clone()
}
