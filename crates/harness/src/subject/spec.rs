//! A subject before it is started, and the cases that suit it.

use std::ffi::{OsStr, OsString};
use std::time::Duration;

use arbitrary::Unstructured;
use laneproof_cases::{Aim, Generator, Profile};
use laneproof_ir::{Function, TargetIntrinsic};
use laneproof_llvm::{Compiler, CompilerError, Tool};
use laneproof_warp::Launch;

use super::compiler::{self, Compilers, Forms};
use super::warp::Kernels;
use super::{Builtin, Settings, Subject};
use crate::Error;

/// Names a subject. Each worker thread starts its own from this.
#[derive(Clone, Debug)]
pub struct Spec(Choice);

#[derive(Clone, Debug)]
enum Choice {
    Builtin(Builtin),
    Compiler(Compiler, Option<Compiler>),
    Kernels(Compiler, Launch),
}

/// Where a subject's generated cases come from.
#[derive(Clone)]
pub(crate) enum Supply {
    Generator(Generator),
    WarpShuffles,
    /// Kernels come in a module, which names their target.
    Kernels,
}

impl Supply {
    /// The function that these bytes stand for, if the cases are functions.
    pub(crate) fn function(&self, bytes: &[u8]) -> Option<Function> {
        let source = &mut Unstructured::new(bytes);
        match self {
            Self::Generator(generator) => Some(generator.function(source)),
            Self::WarpShuffles => Some(laneproof_warp::shuffle_case(source)),
            Self::Kernels => None,
        }
    }
}

impl From<Builtin> for Spec {
    fn from(subject: Builtin) -> Self {
        Self(Choice::Builtin(subject))
    }
}

impl Spec {
    /// opt, llc, a C compiler or rustc with its flags. `baseline` is a second build that gets the same cases and flags.
    pub fn compiler(
        command: &[OsString],
        baseline: Option<&OsStr>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let compiler = compiler::probe(command, settings)?;
        let baseline = baseline.map(|program| compiler.with_program(program)).transpose()?;
        if baseline.as_ref().is_some_and(|baseline| baseline.tool() != compiler.tool()) {
            return Err(Error::Usage("the baseline must be a build of the same tool".into()));
        }
        [&compiler].into_iter().chain(&baseline).try_for_each(compiler::require_calls)?;
        Ok(Self(Choice::Compiler(compiler, baseline)))
    }

    /// opt with its flags, judged on GPU kernels that run across a warp.
    pub fn kernels(
        command: &[OsString],
        launch: Launch,
        settings: &Settings,
    ) -> Result<Self, Error> {
        match compiler::probe(command, settings)? {
            opt if opt.tool() == Tool::Opt => Ok(Self(Choice::Kernels(opt, launch))),
            _ => Err(Error::Usage("kernels are compared before and after opt, not llc".into())),
        }
    }

    /// The same compiler with these flags before its own, unless it refuses them.
    pub(crate) fn with_flags(
        &self,
        flags: &[String],
        settings: &Settings,
    ) -> Result<Option<Self>, Error> {
        let Choice::Compiler(main, baseline) = &self.0 else { return Ok(None) };
        let mut command = main.command().to_vec();
        // Leading words belong to the program, as in `nice llc`.
        let own = command.iter().take_while(|it| !it.as_encoded_bytes().starts_with(b"-")).count();
        command.splice(own..own, flags.iter().map(OsString::from));
        match Self::compiler(&command, baseline.as_ref().map(|it| &*it.command()[0]), settings) {
            Err(Error::Compiler(CompilerError::Refused { .. } | CompilerError::Broken { .. })) => {
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// What LLVM's tests call it, if it is opt or llc.
    pub fn tool_in_tests(&self) -> Option<String> {
        let Choice::Compiler(compiler, _) = &self.0 else { return None };
        matches!(compiler.tool(), Tool::Opt | Tool::Llc).then(|| compiler.tool().to_string())
    }

    pub(crate) fn start(&self, settings: &Settings) -> Result<Box<dyn Subject>, Error> {
        Ok(match &self.0 {
            Choice::Builtin(subject) => (subject.start)(settings)?,
            Choice::Compiler(main, baseline) => match Forms::new(main, baseline.as_ref(), settings)
            {
                Some(forms) => Box::new(forms?),
                None => Box::new(Compilers::new(main, baseline.as_ref(), settings)?),
            },
            Choice::Kernels(opt, launch) => {
                Box::new(Kernels { opt: opt.clone(), launch: launch.clone() })
            }
        })
    }

    pub(crate) fn supply(&self, aim: &Aim) -> Result<Supply, Error> {
        let generator = match &self.0 {
            Choice::Builtin(Builtin { profile: Some(profile), .. }) => {
                // Our own rules take any target's lookups, which the oracle runs in its model.
                let mut aim = aim.clone();
                let short = TargetIntrinsic::ALL.iter().filter(|row| row.result.bits() <= 256);
                aim.features.extend(short.map(|row| row.feature.into()));
                Generator::new(*profile, &aim)
            }
            Choice::Builtin(_) => return Ok(Supply::WarpShuffles),
            Choice::Kernels(..) => return Ok(Supply::Kernels),
            Choice::Compiler(main, baseline) => {
                let profile = match main.tool() {
                    Tool::Opt => Profile::Optimizer,
                    Tool::Llc => Profile::Backend,
                    _ => Profile::Source,
                };
                Generator::new(profile, &compiler::within_reach(aim, main, baseline.as_ref())?)
            }
        };
        Ok(Supply::Generator(generator?))
    }

    pub(crate) fn is_compiler(&self) -> bool {
        !matches!(self.0, Choice::Builtin(_))
    }

    pub(crate) fn reads_c(&self) -> bool {
        matches!(&self.0, Choice::Compiler(compiler, _) if compiler.reads_c())
    }

    /// Whether its cases come from the generator, which alone keeps to an aim.
    pub(crate) fn takes_aim(&self) -> bool {
        !matches!(self.0, Choice::Kernels(..) | Choice::Builtin(Builtin { profile: None, .. }))
    }

    pub(crate) fn weight(&self) -> usize {
        if let Choice::Builtin(subject) = self.0 { subject.weight } else { 1 }
    }

    /// How long it should work between two chances to end a run. A compiler can be stopped at any
    /// time, and needs longer to hide its start.
    pub(crate) fn slice_time(&self) -> Duration {
        match &self.0 {
            Choice::Builtin(_) => Duration::from_millis(200),
            // Each slice also starts it for the callers or the other forms, and may start a linker.
            Choice::Compiler(compiler, _) if compiler.tool() != Tool::Opt => {
                Duration::from_secs(4).max(64 * compiler.start_time())
            }
            Choice::Compiler(compiler, _) | Choice::Kernels(compiler, _) => {
                Duration::from_secs(1).max(16 * compiler.start_time())
            }
        }
    }

    /// How many cases go through it at once: enough to hide the start of a process, and few enough
    /// to keep the workers evenly loaded.
    pub(crate) fn batch(&self) -> usize {
        match &self.0 {
            Choice::Builtin(_) => 2048,
            Choice::Compiler(compiler, _) if compiler.tool() == Tool::Opt => 1000,
            Choice::Compiler(compiler, _) if compiler.form().is_some() => 100,
            Choice::Compiler(..) | Choice::Kernels(..) => 500,
        }
    }
}
