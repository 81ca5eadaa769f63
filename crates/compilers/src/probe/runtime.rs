//! Finds out what a runtime is.

use std::ffi::OsString;
use std::time::Duration;

use laneproof_ir::ByteOrder;

use super::answer::Probe;
use crate::invocation::Invocation;
use crate::runtime::Launcher;
use crate::{CompilerError, Toolchain};

/// What `command` is, if the toolchain is a runtime's.
pub(super) fn probe(
    command: &[OsString],
    toolchain: &'static Toolchain,
    invocation: &mut Invocation,
) -> Result<Option<Probe>, CompilerError> {
    let Some(finder) = toolchain.finder() else { return Ok(None) };
    let own = command[1..].iter().take_while(|it| !it.as_encoded_bytes().starts_with(b"-")).count();
    let (leading, flags) = (command[1..=own].into(), Vec::from(&command[own + 1..]));
    invocation.flags = crate::flags::Flags::default().with_all(&command[1..]);
    let installation = toolchain.installation;
    let launcher = Launcher { invocation: invocation.clone(), leading, flags, installation };
    let runtime = (finder.identify)(&launcher).map_err(|error| match error {
        CompilerError::Run { program, cause } if cause.kind() == std::io::ErrorKind::NotFound => {
            launcher.lacking(format_args!("there is no such program as {program}"))
        }
        other => other,
    })?;
    Ok(Some(Probe {
        toolchain,
        version: runtime.release().version.clone(),
        triple: None,
        target: None,
        byte_order: ByteOrder::Little,
        batch_flags: Vec::new(),
        start_time: Duration::ZERO,
        runtime: Some(runtime),
    }))
}
