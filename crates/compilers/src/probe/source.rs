//! Finds out what a compiler of source is, and what it compiles for.

use std::ffi::OsString;

use laneproof_exec::Object;
use laneproof_ir::{ByteOrder, Function};

use super::answer::Probe;
use crate::flags::Flags;
use crate::invocation::Invocation;
use crate::response::expanded;
use crate::run::{End, Limits};
use crate::source::Reader;
use crate::toolchain::Identity;
use crate::{CompilerError, TOOLCHAINS, health};

/// What `command` is, if it compiles source. `about` is its answer to `--version`.
pub(super) fn probe(
    command: &[OsString],
    about: &str,
    invocation: &mut Invocation,
    limits: Limits,
) -> Result<Option<Probe>, CompilerError> {
    let mut frontends = TOOLCHAINS.iter().filter_map(|&it| Some((it, it.frontend()?)));
    let recognised = frontends.find(|(_, it)| (it.recognises)(about));
    let Some((toolchain, frontend)) = recognised else { return Ok(None) };
    let flags = Flags::new(&expanded(&command[1..], frontend.split_response));
    if flags.value("x") == Some("ir") {
        return Ok(None);
    }
    invocation.flags = flags.without(|name| frontend.dropped_options.contains(&name));
    let identity =
        (frontend.identify)(&|words| invocation.ask(words, "", limits), &invocation.flags)?;
    let unknown = || CompilerError::refused(command, "it is no compiler that is known".into());
    let Identity { triple, release, mut dialect, needed_flag, standard, features } =
        identity.ok_or_else(unknown)?;
    dialect.syntax = frontend.syntax;
    invocation.flags = invocation.flags.clone().with_all(needed_flag);

    let text = dialect.file(&dialect.function(&Function::new(""), "probe").unwrap_or_default());
    let batch_flags = vec![frontend.object_flag];
    let run = invocation.run_on_source(frontend, &text, &batch_flags, limits)?;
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
    dialect.pointer_bits = target.map_or(dialect.pointer_bits, |it| it.pointer_bits as u8);
    dialect.byte_order = byte_order;
    invocation.reader = Some(Reader { frontend, dialect, release, standard, features });
    let (version, triple) = (about.lines().next().unwrap_or_default().into(), Some(triple));
    Ok(Some(Probe {
        toolchain,
        version,
        triple,
        target,
        byte_order,
        batch_flags,
        start_time: run.cpu_time,
        runtime: None,
    }))
}
