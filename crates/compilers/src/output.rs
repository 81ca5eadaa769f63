//! Turns the output of a run into outcomes.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;

use laneproof_exec::Object;
use laneproof_ir::Module;
use laneproof_pipeline::{Obstacle, Reason};

use crate::call::{self, Source};
use crate::{Compiled, Compiler, CompilerError, Executable, Optimized, Outcome, Unit, tokens};

pub(crate) fn parse(output: Vec<u8>) -> Result<Arc<Module>, Reason> {
    let text = String::from_utf8(output)
        .map_err(|_| Reason::Declined("opt's output is not text".into()))?;
    Module::parse(text)
        .map(Arc::new)
        .map_err(|error| Reason::Declined(format!("opt's output is unreadable: {error}")))
}

/// What opt made of each of these units of `source`.
pub(crate) fn optimized<'a>(
    units: impl Iterator<Item = &'a Unit<'a>>,
    source: &str,
    output: &Result<Arc<Module>, Reason>,
) -> Vec<Outcome> {
    let mentions = LazyCell::new(|| {
        let mut mentions = HashMap::<&str, usize>::new();
        tokens::globals(source).for_each(|name| *mentions.entry(name).or_default() += 1);
        mentions
    });
    let outcome = |unit: &Unit| {
        let module = match unit.definition {
            // An internal function has to be right only for its callers.
            Some(definition) if definition.is_internal() && mentions.get(unit.name) != Some(&1) => {
                Err(Reason::Outside("opt may fit an internal function to its callers".into()))
            }
            _ => output.clone(),
        };
        Outcome::Optimized(Optimized { name: unit.name.to_owned(), module })
    };
    units.map(outcome).collect()
}

/// What a compiler of machine code made of some units.
pub(crate) struct Output {
    pub(crate) subset: Vec<usize>,
    /// Or why it cannot be run.
    pub(crate) object: Result<Arc<Object>, Obstacle>,
    pub(crate) source: Source,
}

impl Output {
    pub(crate) fn new(compiler: &Compiler, subset: &[usize], text: &str, bytes: Vec<u8>) -> Self {
        let source = Source::read(text);
        let flag = compiler.invocation.flags.value("mtriple");
        let triple = flag.or(source.triple.as_deref()).or(compiler.triple()).unwrap_or("");
        let object = Object::read(bytes, triple)
            .map(Arc::new)
            .map_err(|error| Obstacle::Machine(error.to_string()));
        Self { subset: subset.to_vec(), object, source }
    }

    /// The outcome of the function that has this symbol.
    pub(crate) fn compiled(&self, name: &str, executable: Result<Executable, Obstacle>) -> Outcome {
        Outcome::Compiled(Compiled {
            name: name.into(),
            object: self.object.clone().ok(),
            executable,
        })
    }
}

/// Makes each function that can be run ready for that.
pub(crate) fn link(
    compiler: &Compiler,
    units: &[Unit],
    outputs: Vec<Output>,
) -> Result<Vec<(usize, Outcome)>, CompilerError> {
    let loaded = outputs.iter().filter_map(|Output { subset, object, source }| {
        Some((&**object.as_ref().ok()?, source, subset.iter().map(|&it| &units[it]).collect()))
    });
    let mut linked = call::link(compiler, compiler, &Vec::from_iter(loaded))?.into_iter();
    let mut outcomes = Vec::new();
    for output in outputs {
        let executables = match &output.object {
            Ok(_) => linked.next().unwrap_or_default(),
            Err(reason) => vec![Err(reason.clone()); output.subset.len()],
        };
        for (&index, executable) in output.subset.iter().zip(executables) {
            outcomes.push((index, output.compiled(units[index].name, executable)));
        }
    }
    Ok(outcomes)
}
