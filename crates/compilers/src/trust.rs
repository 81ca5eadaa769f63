//! Whether the command in a stored finding may be run. A finding may be somebody else's, and is data.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use laneproof_findings::FileError;

use crate::{Toolchain, toolchains};

/// The commands with which this user has stored findings, as a line of JSON each.
fn register() -> Option<PathBuf> {
    Some(dirs::state_dir()?.join("laneproof/commands.jsonl"))
}

fn is_own(command: &[String]) -> bool {
    let lines = register().and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
    lines
        .lines()
        .any(|line| serde_json::from_str::<Vec<String>>(line).is_ok_and(|it| it == command))
}

/// Notes that the user has run this command, unless it would be run in any case.
pub(crate) fn remember(command: &[String]) -> Result<(), FileError> {
    let is_plain = command.split_first().is_some_and(|(program, flags)| {
        toolchains::of_program(program)
            .filter(|_| !program.contains('/'))
            .is_some_and(|it| vet_flags(it, flags).is_ok())
    });
    let Some(path) = register().filter(|_| !is_plain && !is_own(command)) else { return Ok(()) };
    let append = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        let line = serde_json::to_string(command)? + "\n";
        File::options().create(true).append(true).open(&path)?.write_all(line.as_bytes())
    };
    append()
        .map_err(|error| format!("{error}, so `replay` will need the compiler after --"))
        .map_err(FileError::at(&path))
}

/// Says why not, unless the stored command of the finding in `folder` may be run. With `tool`, the user
/// has named the program, and only the flags are taken.
pub fn vet(
    command: &[String],
    folder: &Path,
    tool: Option<&'static Toolchain>,
) -> Result<(), String> {
    let Some((program, flags)) = command.split_first().filter(|_| !is_own(command)) else {
        return Ok(());
    };
    let unknown =
        || format!("its program, {program:?}, is no compiler that you have run or installed");
    let tool = tool.or_else(|| installed_tool(Path::new(program), folder)).ok_or_else(unknown);
    tool.and_then(|tool| vet_flags(tool, flags)).map_err(|why| {
        format!("{why}. Read finding.json, and name the compiler and its flags after --")
    })
}

fn vet_flags(tool: &Toolchain, flags: &[String]) -> Result<(), String> {
    match tool.reaching_flag(&Vec::from_iter(flags.iter().map(String::as_str))) {
        Some(flag) => Err(format!("its flag {flag:?} could write a file or start a program")),
        None => Ok(()),
    }
}

/// The tool that a program is, if it is one on `PATH` or in a build's `bin`, which cannot have come
/// with the finding in `folder`.
fn installed_tool(program: &Path, folder: &Path) -> Option<&'static Toolchain> {
    let tool = toolchains::of_program(program.file_name()?.to_str()?)?;
    if program.components().count() == 1 {
        return Some(tool);
    }
    let (home, findings) = (program.parent()?, folder.canonicalize().ok()?);
    let mut magic = [0; 4];
    // A missing build is reported as such when it is started.
    let is_binary = File::open(program)
        .ok()
        .is_none_or(|mut it| it.read_exact(&mut magic).is_ok() && magic == *b"\x7fELF");
    let is_apart = home
        .canonicalize()
        .ok()
        .is_none_or(|it| !it.starts_with(findings.parent().unwrap_or(&findings)));
    let is_fixed = program.is_absolute()
        && !["/proc", "/dev"].iter().any(|it| program.starts_with(it))
        && !program.components().any(|it| it == std::path::Component::ParentDir);
    (is_fixed && home.ends_with("bin") && is_binary && is_apart).then_some(tool)
}
