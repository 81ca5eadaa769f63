//! Runs a stored finding again.

use std::ffi::OsString;

use laneproof_llvm::{Compiler, Tool};

use super::trust;
use crate::subject::{Phase, means_no_output};
use crate::{Builtin, Error, Failure, Settings, Spec, Stored, Verdict};

/// How often a finding must pass, and how often an erratic one must.
const RUNS: usize = 3;
const ERRATIC_RUNS: usize = 20;

/// What became of a finding.
#[derive(Clone, Debug)]
pub enum Replayed {
    /// It still fails, perhaps in another way.
    Fails(Box<Failure>),
    /// It fails, but only after it has passed.
    FailsAtTimes(Box<Failure>),
    /// It passes.
    Passes,
    /// Its crash or hang is gone. The output was not judged, for this reason.
    Compiles(String),
    /// It cannot be told here, for this reason.
    Unjudged(String),
}

impl Replayed {
    /// How it fails, if it does.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Fails(failure) | Self::FailsAtTimes(failure) => Some(failure),
            _ => None,
        }
    }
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

    let probed = (!compiler.is_empty()).then(|| Compiler::new(compiler, Default::default()));
    let tool = probed.transpose()?.map(|it| it.tool());
    let is_of_compiler = Tool::ALL.iter().any(|tool| tool.name() == record.subject);
    if let Some(tool) = tool.filter(|tool| is_of_compiler && tool.name() != record.subject) {
        return Ok(Replayed::Unjudged(format!(
            "it is a finding in {}, not in {tool}",
            record.subject
        )));
    } else if let Some(own) = record.compiler.as_ref().filter(|_| compiler.len() < 2)
        && let Err(reason) = trust::vet(&own.command, &stored.folder, tool)
    {
        return Ok(Replayed::Unjudged(reason));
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
    let case = stored.finding.case().map_err(Error::at(&repro))?;
    let mut verdict = subject.judge_one(case.case(), Phase::Confirm)?;
    let runs = match verdict {
        Verdict::Failed(_) => 1,
        _ if record.erratic => ERRATIC_RUNS,
        _ => RUNS,
    };
    for _ in 1..runs {
        verdict = subject.judge_one(case.case(), Phase::Confirm)?;
        if let Verdict::Failed(failure) = verdict {
            return Ok(Replayed::FailsAtTimes(failure));
        }
    }
    Ok(match verdict {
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
