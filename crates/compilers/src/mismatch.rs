//! Makes opt's `-mcpu` and `-mattr` mean what they do to llc.
//!
//! Without a triple opt has no target, and ignores them in silence. It gets the host's, for each
//! module that names none of its own.

use std::sync::PoisonError;

use crate::run::Limits;
use crate::{Compiler, CompilerError, probe, tokens};

impl Compiler {
    /// opt's complaint, if the CPU or a feature is unknown to the triple that `module` names. For
    /// the host's triple that is an error. It is not raised at the start, since the files to come
    /// may all be for another target.
    pub(crate) fn mismatch(&self, module: &str) -> Result<Option<String>, CompilerError> {
        let Some(implied) = &self.invocation.implied_triple else { return Ok(None) };
        let own = tokens::triple(module);
        let triple = own.unwrap_or(implied);
        let known = || self.mismatches.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = known().get(triple).cloned();
        let complaint = match answer {
            Some(complaint) => complaint,
            None => {
                let module = format!("target triple = \"{triple}\"\n{}", probe::MODULE);
                let limits = Limits::total(self.alone_limit(&module));
                let run = self.invocation.run(&module, &[], limits, false)?;
                probe::judge(self.toolchain(), &run).err()
            }
        };
        known().insert(triple.into(), complaint.clone());
        match (complaint, own) {
            (Some(message), None) => Err(CompilerError::refused(self.command(), message)),
            (complaint, _) => Ok(complaint.and_then(|it| Some(it.lines().next()?.to_owned()))),
        }
    }
}
