//! Calls llc's output.
//!
//! The function stays as it was written. A caller for its signature loads the arguments from a
//! frame, calls through a pointer and stores the results. Callers are compiled apart and kept.

mod caller;
mod echo;
mod signature;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use laneproof_exec::{Arch, Image, Job};
use laneproof_ir::Frame;

use self::caller::Call;
use self::signature::Prototype;
pub(crate) use self::signature::{Machine, Signature};
use crate::{Compiler, CompilerError, Hangs, Outcome, Unit};

/// The cache of callers is emptied at this size.
const MOST_CALLERS: usize = 20_000;

/// Compiled code, ready for an [`Executor`](laneproof_exec::Executor).
///
/// Before blaming the function for a wrong result or a fault, ask [`Compiler::call_is_sound`].
#[derive(Clone, Debug)]
pub struct Executable {
    pub(crate) image: Arc<Image>,
    pub(crate) entry: usize,
    pub(crate) signature: Arc<Signature>,
}

impl Executable {
    /// The architecture of the code, whose byte order the source must be read in. A file's own
    /// `target triple` can make it differ from [`Compiler::arch`].
    pub fn arch(&self) -> Arch {
        self.image.arch()
    }

    /// The layout of its calls. Use this, not [`Frame::of`] the function: it takes and gives the
    /// same lanes, but stores odd widths in whole bytes.
    pub fn frame(&self) -> &Frame {
        &self.signature.frame
    }

    /// The job that calls it on each of these frames. Those of one batch share their code.
    pub fn job<'a>(&'a self, frames: &'a [u8]) -> Job<'a> {
        Job {
            code: self.image.code(),
            entry: self.entry,
            frames,
            frame_bytes: self.frame().bytes(),
        }
    }
}

/// A caller's image and name, or why there is none.
type Caller = Result<(Arc<Image>, Arc<str>), String>;

/// The callers that a compiler has made.
#[derive(Debug, Default)]
pub(crate) struct Callers {
    compiled: Mutex<HashMap<Arc<Call>, Caller>>,
    /// For each signature that has had a mismatch, whether a call carries its values intact.
    soundness: Mutex<HashMap<Prototype, bool>>,
}

/// The callers of one batch.
pub(crate) struct Selection(HashMap<Arc<Call>, Caller>);

/// Finds or compiles a caller for each signature.
pub(crate) fn callers<'a>(
    compiler: &Compiler,
    signatures: impl Iterator<Item = &'a Arc<Signature>>,
) -> Result<Selection, CompilerError> {
    let cache = || compiler.callers.compiled.lock().unwrap_or_else(PoisonError::into_inner);
    let mut selection = HashMap::new();
    let mut new = BTreeMap::<&str, Vec<_>>::new();
    let known = cache();
    for call in signatures.map(|signature| &signature.call) {
        if let Entry::Vacant(entry) = selection.entry(Arc::clone(call)) {
            entry.insert(known.get(call).cloned().unwrap_or_else(|| {
                new.entry(&call.prototype.target).or_default().push(call);
                Err(String::new())
            }));
        }
    }
    drop(known);
    for (target, calls) in new {
        let callers = compile(compiler, target, &calls)?;
        let mut known = cache();
        if known.len() > MOST_CALLERS {
            known.clear();
        }
        for (call, caller) in calls.into_iter().zip(callers) {
            known.insert(Arc::clone(call), caller.clone());
            selection.insert(Arc::clone(call), caller);
        }
    }
    Ok(Selection(selection))
}

fn compile(
    compiler: &Compiler,
    target: &str,
    calls: &[&Arc<Call>],
) -> Result<Vec<Caller>, CompilerError> {
    // The calling convention is the same at any level, and the plainest selector is the safest.
    let flags = compiler.invocation.flags.without(|name| {
        ["O", "global-isel", "fast-isel", "verify-", "opt-bisect", "regalloc", "optimize-regalloc"]
            .iter()
            .any(|prefix| name.starts_with(prefix))
    });
    let flags = flags.with("-O0").with("-global-isel=false").with("-fast-isel=false");
    let names = Vec::from_iter((0..calls.len()).map(|index| format!("caller{index}")));
    let units = Vec::from_iter(names.iter().map(|name| Unit::named(name)));
    let render = |subset: &[usize]| {
        let mut text = format!("{target}\n");
        text.extend(subset.iter().map(|&it| calls[it].text(&names[it], compiler.pointers())));
        text
    };
    let outcomes = compiler.with_flags(flags).compile(&units, &render, Hangs::Confirm)?;
    let caller = |outcome| {
        let Outcome::Compiled(compiled) = outcome else { return None };
        Some((compiled.image?, compiled.name.into()))
    };
    let failed = || "llc cannot compile a call of this signature".to_owned();
    Ok(outcomes.into_iter().map(|outcome| caller(outcome).ok_or_else(failed)).collect())
}

impl Selection {
    pub(crate) fn linker(&self) -> Linker<'_> {
        Linker { callers: self, imported: HashMap::new() }
    }
}

/// Adds callers to one image, each once.
pub(crate) struct Linker<'a> {
    callers: &'a Selection,
    imported: HashMap<*const Caller, usize>,
}

impl Linker<'_> {
    /// The offset at which the function `name` can be entered with a frame.
    pub(crate) fn entry(
        &mut self,
        image: &mut Image,
        name: &str,
        signature: &Arc<Signature>,
    ) -> Result<usize, String> {
        let caller = &self.callers.0[&signature.call];
        let start = match self.imported.entry(caller) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let (source, name) = caller.as_ref().map_err(String::clone)?;
                let symbol = source.symbol(name).ok_or("its caller has no symbol")?;
                if let Some(helper) = symbol.missing() {
                    return Err(format!("a call of this signature needs {helper}"));
                }
                *entry.insert(image.import(source, symbol).map_err(|error| error.to_string())?)
            }
        };
        let function = image.symbol(name).ok_or("the object has no symbol for it")?.range().start;
        image.bind(start, function).map_err(|error| error.to_string())
    }
}
