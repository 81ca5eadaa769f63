//! Runs a stored finding again.

use std::ffi::OsString;

use laneproof_llvm::{Compiler, Tool};

use crate::subject::{Phase, means_no_output};
use crate::{Builtin, Error, Failure, Settings, Spec, Stored, Verdict};

/// What became of a finding.
#[derive(Clone, Debug)]
pub enum Replayed {
    /// It still fails, perhaps in another way.
    Fails(Box<Failure>),
    /// It passes.
    Passes,
    /// Its crash or hang is gone. The output was not judged, for this reason.
    Compiles(String),
    /// It cannot be told here, for this reason.
    Unjudged(String),
}

/// Runs a finding with its own subject, or with `compiler` if that is not empty; a program alone gets
/// the finding's flags. `timeout` replaces the finding's own.
pub fn replay(
    stored: &Stored,
    compiler: &[OsString],
    settings: &Settings,
    timeout: Option<std::time::Duration>,
) -> Result<Replayed, Error> {
    let (record, repro) = (&stored.finding.record, stored.folder.join("repro.ll"));
    let mut settings = settings.clone();
    settings.undef_inputs |= record.undef_inputs;
    settings.timeout = timeout.unwrap_or(record.timeout);
    // A pass at other lengths alone would not show that it is fixed.
    settings.vector_bits.extend(record.vector_bits);

    if !compiler.is_empty() && Tool::ALL.iter().any(|tool| tool.name() == record.subject) {
        let tool = Compiler::new(compiler, Default::default())?.tool().to_string();
        if tool != record.subject {
            return Ok(Replayed::Unjudged(format!(
                "it is a finding in {}, not in {tool}",
                record.subject
            )));
        }
    }
    let own = record.compiler.iter().flat_map(|own| &own.command).map(OsString::from);
    let command: Vec<_> = match compiler {
        [] => own.collect(),
        [program] => [program.clone()].into_iter().chain(own.skip(1)).collect(),
        _ => compiler.to_vec(),
    };
    let spec = match record.subject.parse::<Builtin>() {
        Ok(builtin) if command.is_empty() => builtin.into(),
        Err(_) if command.is_empty() => {
            return Ok(Replayed::Unjudged("its subject is a closure in another program".into()));
        }
        _ if record.subject == "warp" && record.compiler.is_some() => {
            Spec::kernels(&command, Default::default(), &settings)?
        }
        _ => Spec::compiler(&command, None, &settings)?,
    };

    let mut subject = spec.start(&settings)?;
    let verdict = stored.finding.with_case(|case| subject.judge_one(case, Phase::Confirm));
    Ok(match verdict.map_err(Error::at(&repro))?? {
        Verdict::Failed(failure) => Replayed::Fails(failure),
        Verdict::Proved | Verdict::Tested | Verdict::PartlyTested(_) => Replayed::Passes,
        Verdict::Unsupported(reason)
            if record.verdict.is_miscompile() || means_no_output(&reason) =>
        {
            Replayed::Unjudged(reason)
        }
        Verdict::Unsupported(reason) => Replayed::Compiles(reason),
    })
}
