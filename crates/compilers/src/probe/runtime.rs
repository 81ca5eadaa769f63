//! Finds out what a runtime is.

use std::ffi::OsString;
use std::time::Duration;

use laneproof_ir::ByteOrder;

use super::answer::Probe;
use crate::invocation::Invocation;
use crate::runtime::{Launcher, split_words};
use crate::{CompilerError, Toolchain};

/// What `command` is, if the toolchain is a runtime's.
pub(super) fn probe(
    command: &[OsString],
    toolchain: &'static Toolchain,
    invocation: &mut Invocation,
) -> Result<Option<Probe>, CompilerError> {
    let Some(finder) = toolchain.finder() else { return Ok(None) };
    let (leading, variables, flags) = split_words(&command[1..]);
    let (leading, flags) = (leading.into(), flags.into());
    invocation.flags = crate::flags::Flags::default().with_all(&command[1..]);
    let installation = toolchain.installation;
    let launcher = Launcher {
        invocation: invocation.clone(),
        leading,
        variables,
        flags,
        finder,
        installation,
    };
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
