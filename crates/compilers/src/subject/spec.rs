//! A compiler before it is started.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;
use std::time::Duration;

use laneproof_cases::{Aim, Case, Generator, Profile};
use laneproof_ir::{Function, Type};
use laneproof_pipeline::{Appetite, Error, Obstacle, Phase, Settings, Spec, Subject, Supply};

use super::batch::compile;
use super::compilers::Compilers;
use super::features::within_reach;
use super::forms::Forms;
use crate::toolchain::Stage;
use crate::{Compiler, CompilerError, Outcome};

/// A compiler with its flags, and perhaps a second build that gets the same cases and flags.
#[derive(Debug)]
pub struct Builds {
    main: Compiler,
    baseline: Option<Compiler>,
}

impl Builds {
    /// Finds out what the command and the baseline are, and that they work.
    pub fn new(
        command: &[OsString],
        baseline: Option<&OsStr>,
        settings: &Settings,
    ) -> Result<Self, CompilerError> {
        let main = Compiler::new(command, settings)?;
        let baseline = baseline.map(|program| main.with_program(program)).transpose()?;
        if let Some(other) =
            baseline.as_ref().filter(|it| it.toolchain().name != main.toolchain().name)
        {
            let message = "the baseline must be a build of the same tool".into();
            return Err(CompilerError::refused(other.command(), message));
        }
        [&main].into_iter().chain(&baseline).try_for_each(require_calls)?;
        Ok(Self { main, baseline })
    }
}

/// Fails if llc's code could be run here, but not even the plainest function can be called.
fn require_calls(compiler: &Compiler) -> Result<(), CompilerError> {
    if !compiler.toolchain().is_back_end() || compiler.target().is_none() {
        return Ok(());
    }
    let mut plain = Function::new("plain");
    let value = plain.add_param(Type::int(32));
    plain.results.push(value);
    match &compile(compiler, &[Case::Built(&plain)], compiler.pointers(), Phase::Confirm)?[..] {
        [Outcome::Compiled(code)] if matches!(code.executable(), Err(Obstacle::NoCaller)) => {
            Err(compiler
                .invocation
                .broken("no function that it compiles can be called; does it take llc's flags?"))
        }
        _ => Ok(()),
    }
}

impl Spec for Builds {
    fn start(&self, settings: &Settings) -> Result<Box<dyn Subject>, Error> {
        Ok(match Forms::new(&self.main, self.baseline.as_ref(), settings) {
            Some(forms) => Box::new(forms?),
            None => Box::new(Compilers::new(&self.main, self.baseline.as_ref(), settings)?),
        })
    }

    fn supply(&self, aim: &Aim) -> Result<Supply, Error> {
        let profile = match self.main.toolchain().stage {
            Stage::Optimizer => Profile::Optimizer,
            Stage::BackEnd => Profile::Backend,
            Stage::Whole(_) => Profile::Source,
        };
        let aim = within_reach(aim, &self.main, self.baseline.as_ref())?;
        Ok(Supply::Generator(Generator::new(profile, &aim)?))
    }

    fn appetite(&self) -> Appetite {
        // For machine code, each slice also starts it for the callers or the other forms.
        let (batch, seconds) = match self.main.toolchain().stage {
            Stage::Optimizer => (1000, 1),
            Stage::BackEnd => (500, 4),
            Stage::Whole(_) => (100, 4),
        };
        let slice_time = seconds * Duration::from_secs(1).max(16 * self.main.start_time());
        Appetite { weight: 1, batch, slice_time, is_compiler: true }
    }

    fn with_flags(
        &self,
        flags: &[String],
        settings: &Settings,
    ) -> Result<Option<Arc<dyn Spec>>, Error> {
        let mut command = self.main.command().to_vec();
        // Leading words belong to the program, as in `nice llc`.
        let own = command.iter().take_while(|it| !it.as_encoded_bytes().starts_with(b"-")).count();
        command.splice(own..own, flags.iter().map(OsString::from));
        match Self::new(&command, self.baseline.as_ref().map(|it| &*it.command()[0]), settings) {
            Err(CompilerError::Refused { .. } | CompilerError::Broken { .. }) => Ok(None),
            other => Ok(Some(Arc::new(other?))),
        }
    }
}
