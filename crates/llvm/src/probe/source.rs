//! Finds out what a compiler of source is, and what it compiles for.

use std::ffi::OsString;
use std::process::Command;

use laneproof_exec::Object;
use laneproof_ir::{ByteOrder, Function};
use laneproof_source::Dialect;

use super::Probe;
use crate::invocation::Invocation;
use crate::run::{End, Limits};
use crate::source::Reader;
use crate::{CompilerError, Tool, health};

/// The first release of GCC that has `__builtin_shufflevector`.
const GCC_WITH_SHUFFLEVECTOR: u32 = 12;

/// The tool that answers `--version` so, and the line that names its release.
fn recognise(about: &str) -> Option<(Tool, &str)> {
    let first = about.lines().next()?;
    match () {
        () if first.starts_with("rustc ") => Some((Tool::Rustc, first)),
        () if first.contains("clang version") => Some((Tool::Clang, first)),
        () => about.contains("Free Software Foundation").then_some((Tool::Gcc, first)),
    }
}

/// What `command` is, if it compiles C or Rust. `about` is its answer to `--version`.
pub(super) fn probe(
    command: &[OsString],
    about: &str,
    invocation: &mut Invocation,
    limits: Limits,
) -> Result<Option<Probe>, CompilerError> {
    let recognised = recognise(about).filter(|_| invocation.flags.value("x") != Some("ir"));
    let Some((tool, version, language)) =
        recognised.and_then(|(tool, it)| Some((tool, it, tool.language()?)))
    else {
        return Ok(None);
    };
    invocation.major_version = None;
    invocation.flags = invocation.flags.for_source();
    let ask = |words: &[&str]| {
        let mut ask = Command::new(&invocation.program);
        ask.args(invocation.flags.words()).args(words).env("LC_ALL", "C");
        let run = invocation.execute(ask, "", limits)?;
        match run.succeeded() {
            true => Ok(String::from_utf8_lossy(&run.stdout).into_owned()),
            false => Err(CompilerError::refused(command, run.stderr.trim().into())),
        }
    };
    let (triple, macros) = if tool == Tool::Rustc {
        let about = ask(&["-vV"])?;
        let host = about.lines().find_map(|line| line.strip_prefix("host: "));
        (invocation.flags.value("target").or(host).unwrap_or_default().to_owned(), String::new())
    } else {
        (ask(&["-dumpmachine"])?.trim().to_owned(), ask(&["-dM", "-E", "-xc", "-"])?)
    };
    let value = |name: &str| {
        macros.lines().find_map(|line| line.strip_prefix("#define ")?.strip_prefix(name))
    };
    // Its canary lies in a thread's storage, which the executor has not.
    if value("__SSP").is_some() && !invocation.flags.has(|it| it.starts_with("fstack-protector")) {
        invocation.flags = invocation.flags.clone().with("-fno-stack-protector");
    }
    let release =
        value("__clang_major__ ").or(value("__GNUC__ ")).and_then(|it| it.parse::<u32>().ok());
    // Every GNU program answers `--version` as GCC does.
    if tool == Tool::Gcc && release.is_none() {
        return Err(CompilerError::refused(command, "it is no compiler that is known".into()));
    }
    let mut dialect = Dialect::new(language);
    dialect.has_shuffle = tool == Tool::Gcc;
    dialect.has_shufflevector = tool == Tool::Clang || release >= Some(GCC_WITH_SHUFFLEVECTOR);
    let fuses = tool == Tool::Gcc && value("__FP_FAST_FMA").is_some();
    let mut reader = Reader { tool, dialect, fuses, release };

    let text = dialect.file(&dialect.function(&Function::new(""), "probe").unwrap_or_default());
    let batch_flags = vec![tool.object_flag()];
    let run = invocation.run_on_source(tool, &text, &batch_flags, limits)?;
    match (run.end, run.stderr.trim()) {
        (End::Stalled { .. } | End::Swollen, _) => {
            return Err(CompilerError::refused(
                command,
                "it does not finish an empty function".into(),
            ));
        }
        (End::Exited(status), "") if !status.success() => {
            return Err(CompilerError::refused(command, status.to_string()));
        }
        // LLVM only warns of an unknown CPU or feature.
        (_, said) if !run.succeeded() || said.contains("is not a recognized") => {
            return Err(CompilerError::refused(command, said.into()));
        }
        _ => health::damage(&run.stdout, true).map_or(Ok(()), |it| Err(invocation.broken(it)))?,
    }
    let is_big_endian_elf = run.stdout.starts_with(b"\x7fELF") && run.stdout.get(5) == Some(&2);
    let byte_order = if is_big_endian_elf { ByteOrder::Big } else { ByteOrder::Little };
    let target = Object::read(run.stdout, &triple).ok().map(|object| object.target());
    let pointer_bytes = value("__SIZEOF_POINTER__ ").and_then(|it| it.parse::<u8>().ok());
    let pointer_bits = target.map(|it| it.pointer_bits as u8).or(pointer_bytes.map(|it| 8 * it));
    (reader.dialect.byte_order, reader.dialect.pointer_bits) =
        (byte_order, pointer_bits.unwrap_or(64));
    invocation.reader = Some(reader);
    let (version, triple, start_time) = (version.into(), Some(triple), run.cpu_time);
    Ok(Some(Probe { tool, version, triple, target, byte_order, batch_flags, start_time }))
}
