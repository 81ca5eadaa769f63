//! Finds the program that runs a target's code.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{env, fmt};

use crate::{ExecError, Process, Target, memory_file};

/// What runs an [`Executor`](crate::Executor)'s code: this CPU, an emulator, or the user's command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Runner {
    /// Nothing natively.
    command: Vec<OsString>,
    /// What the summary calls it.
    name: Option<String>,
    version: Option<String>,
}

impl Runner {
    /// On this CPU.
    pub const NATIVE: Self = Self { command: Vec::new(), name: None, version: None };

    /// The emulator's program and arguments, to which the path of a program is added. Natively there
    /// are none.
    pub fn command(&self) -> &[OsString] {
        &self.command
    }

    /// The emulator with its version, such as `qemu-arm 10.0.2`, if it is the target's usual one.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The target's usual emulator, with vectors of this length or else its shortest.
    pub(crate) fn emulator(target: &'static Target, bits: Option<u32>) -> Result<Self, ExecError> {
        let (program, package) = (target.emulator.program, target.emulator.package);
        let names = [program.to_owned(), format!("{program}-static")];
        let name = names.into_iter().find(|name| on_path(name).is_some());
        let absent = ExecError::NotInstalled { target, program, package };
        let name = name.ok_or(target.arch().map_or(absent, ExecError::NoEmulator))?;
        let mut command = vec![OsString::from(name)];
        if let Some(cpu) = target.emulator.cpu {
            let bits = bits.or(target.scalable.map(|it| it.lengths[0])).unwrap_or(0);
            let cpu = cpu.replace("BITS", &bits.to_string());
            command.extend(["-cpu".into(), cpu.replace("BYTES", &(bits / 8).to_string()).into()]);
        }
        Self::under(target, command, program.split('-').next().unwrap_or(program).into())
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
        let release = file.starts_with(usual).then(|| release_of(&command[0])).flatten();
        let version = release.as_ref().map(|(_, number)| format!("{usual} {number}"));
        match (release, version) {
            (Some((major, _)), Some(emulator)) if major < least => {
                Err(ExecError::OldEmulator { target, emulator, least })
            }
            (_, version) => Ok(Self { command, name: Some(name), version }),
        }
    }
}

impl fmt::Display for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            None => f.write_str("natively"),
            Some(name) => write!(f, "under {name}"),
        }
    }
}

fn on_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// The major release and the whole number that a program's `--version` gives. It is asked once.
fn release_of(program: &OsStr) -> Option<(u32, String)> {
    static KNOWN: Mutex<BTreeMap<OsString, Option<(u32, String)>>> = Mutex::new(BTreeMap::new());
    let ask = || {
        let (mut output, mut text) = (memory_file().ok()?, String::new());
        let mut command = Command::new(program);
        command.arg("--version").stdin(Stdio::null()).stderr(Stdio::null());
        let mut process = Process::spawn(command.stdout(output.try_clone().ok()?)).ok()?;
        process.wait(Duration::from_secs(30)).ok()??;
        output.rewind().and_then(|()| output.take(4096).read_to_string(&mut text)).ok()?;
        let mut words = text.split_whitespace().map(|word| word.trim_start_matches('v'));
        words.find_map(|word| Some((word.split_once('.')?.0.parse().ok()?, word.to_owned())))
    };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(program.into()).or_insert_with(ask).clone()
}
