//! Joins the functions of an object to their callers, helpers and globals.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use laneproof_exec::{Abi, ExecError, Image, Object, Symbol, find_linker};
use laneproof_pipeline::Obstacle;

use super::cache::Piece;
use super::helpers::Helper;
use super::kept::kept_vectors;
use super::signature::Signature;
use super::signature::{Preamble, Subtarget};
use super::{Executable, Source, lengths};
use crate::{Compiler, CompilerError, Unit};

/// An executable, or why there is none.
pub(crate) type Linked = Result<Executable, Obstacle>;

/// One object of a batch, with the units that it holds.
pub(crate) type Output<'a> = (&'a Object, &'a Source, Vec<&'a Unit<'a>>);

/// Gives a result for each unit of each object. The callers that are new are compiled together, by
/// `llc`, which is `compiler` unless that reads source.
pub(crate) fn link(
    compiler: &Compiler,
    llc: &Compiler,
    outputs: &[Output],
) -> Result<Vec<Vec<Linked>>, CompilerError> {
    let signatures = Vec::from_iter(outputs.iter().map(|(object, source, units)| {
        let is_linked_apart = object.target().needs_linker()
            && object.abi() == Abi::Usual
            && units.iter().any(|unit| unit.function.is_some());
        let linker = is_linked_apart
            .then(|| find_linker(object.target()).map_err(|it| Obstacle::Machine(it.to_string())));
        let of = |unit: &&Unit| {
            let signature = signature(llc, object, source, unit)?;
            linker.clone().transpose().map(|_| signature)
        };
        Vec::from_iter(units.iter().map(of))
    }));
    let all = || signatures.iter().flatten().flatten();
    let mut callers = HashMap::new();
    for preamble in BTreeSet::from_iter(all().map(|it| &it.prototype.preamble)) {
        let calls = all().filter(|it| it.prototype.preamble == *preamble).map(|it| &it.call);
        callers.extend(llc.callers(preamble, calls)?);
    }
    let with_caller = |signature: Result<Arc<Signature>, Obstacle>| {
        let signature = signature?;
        let caller = callers[&signature.call].clone();
        Ok((signature, caller.ok_or(Obstacle::NoCaller)?))
    };
    let link_one = |((object, source, units), signatures): (&Output, Vec<_>)| {
        let calls: Vec<Result<_, Obstacle>> = signatures.into_iter().map(with_caller).collect();
        let pieces = Vec::from_iter(calls.iter().flatten().map(|(_, caller)| caller.clone()));
        let image = match pieces.is_empty() {
            true => Err(Obstacle::NoCaller),
            false => {
                let globals = llc.declared_globals(&source.preamble, object, &source.declared)?;
                compiler.link_with(object, &source.preamble, [pieces, globals].concat())?
            }
        };
        let executable = |(unit, call): (&&Unit, Result<(Arc<Signature>, Piece), Obstacle>)| {
            let (signature, caller) = call?;
            let function = unit.function.ok_or(ONLY_COMPILED)?;
            let vector_bits = lengths::allowed(function, object, &compiler.invocation.flags);
            let executable =
                Executable::new(image.clone()?, (object, unit.name), signature, caller.symbol())?;
            Ok(Executable { vector_bits, ..executable })
        };
        Ok(units.iter().zip(calls).map(executable).collect())
    };
    outputs.iter().zip(signatures).map(link_one).collect()
}

/// How to call a unit, or why that cannot be done.
fn signature(
    compiler: &Compiler,
    object: &Object,
    source: &Source,
    unit: &Unit,
) -> Result<Arc<Signature>, Obstacle> {
    let function = unit.function.ok_or(ONLY_COMPILED)?;
    if object.function(unit.name).ok_or(NO_SYMBOL)?.uses_thread_storage() {
        return Err(Obstacle::Function("the code needs a thread's storage"));
    }
    if unit.definition.is_some_and(|it| !it.is_called_as_its_body_says())
        || !ORDINARY_CONVENTIONS.contains(&&*function.attributes().convention)
    {
        return Err(Obstacle::Function("it has a calling convention of its own"));
    }
    let mut attributes = match unit.definition {
        Some(definition) => definition.string_attributes().to_owned(),
        None => function.attributes().strings.to_string(),
    };
    let flags = &compiler.invocation.flags;
    if attributes.contains("\"aarch64_") || flags.has(|name| name == "force-streaming") {
        return Err(Obstacle::Machine("the code assumes a mode of SME".into()));
    }
    let has_vectors = attributes.is_empty()
        && function.attributes().convention.is_empty()
        && !flags.disables_features();
    let subtarget = Subtarget { target: object.target(), abi: object.abi(), has_vectors };
    // It decides how fixed vectors are passed.
    if let Some(range) = &function.attributes().vscale_range {
        let most = if *range.end() == u32::MAX { 0 } else { *range.end() };
        attributes += &format!(" vscale_range({},{most})", range.start());
    }
    Ok(Signature::of(function, subtarget, attributes, &source.preamble).into())
}

/// The calling conventions of functions that C's may call, and that return to it.
const ORDINARY_CONVENTIONS: &[&str] = &[
    "",
    "fastcc",
    "coldcc",
    "arm_aapcscc",
    "arm_aapcs_vfpcc",
    "aarch64_vector_pcs",
    "aarch64_sve_vector_pcs",
    "riscv_vector_cc",
];
const ONLY_COMPILED: Obstacle = Obstacle::Function("it was only compiled");
const NO_SYMBOL: Obstacle = Obstacle::Function("the object has no symbol for it");

impl Compiler {
    /// Links an object with these pieces, and the helpers that any of them calls.
    pub(super) fn link_with(
        &self,
        object: &Object,
        preamble: &Preamble,
        mut pieces: Vec<Piece>,
    ) -> Result<Result<Arc<Image>, Obstacle>, CompilerError> {
        if self.form().is_some() && object.abi() != Abi::Usual {
            return Ok(Err(Obstacle::Machine("only llc's code is run for this system".into())));
        }
        let needed = object.undefined().chain(pieces.iter().flat_map(Piece::undefined));
        pieces.extend(self.helpers((object.target(), object.abi(), preamble), needed)?);
        pieces.sort_by(|a, b| a.name.cmp(&b.name));
        pieces.dedup_by(|a, b| a.name == b.name);
        let others = Vec::from_iter(pieces.iter().map(|piece| (&*piece.object, &*piece.name)));
        match Image::link(object, &others) {
            Err(ExecError::Linker(cause)) => {
                Err(CompilerError::Run { program: "lld".into(), cause })
            }
            linked => {
                Ok(linked.map(Arc::new).map_err(|error| Obstacle::Machine(error.to_string())))
            }
        }
    }
}

impl Executable {
    /// A function of the object that `image` was linked from, for any vector length.
    pub(super) fn new(
        image: Arc<Image>,
        (object, name): (&Object, &str),
        signature: Arc<Signature>,
        caller: (&Object, &str),
    ) -> Linked {
        let symbol = object.function(name).ok_or(NO_SYMBOL)?;
        let symbols = || caller.0.function(caller.1).into_iter().chain([symbol]);
        let used = BTreeSet::from_iter(symbols().flat_map(Symbol::undefined));
        let features = &signature.prototype.attributes;
        let is_on =
            |name: &&&str| object.has_extension(name) || features.contains(&format!("+{name}"));
        if let Some(name) = symbols().flat_map(Symbol::rival_extensions).find(is_on) {
            return Err(Obstacle::Machine(format!(
                "{name} takes over the encodings of F or D, which the executor needs"
            )));
        }
        let uses_scalable_vectors = symbols().any(Symbol::uses_scalable_vectors);
        Ok(Self {
            kept: kept_vectors(
                (object.target(), object.abi()),
                &signature.prototype,
                uses_scalable_vectors,
            ),
            keeps_accesses: true,
            flag_slips: symbol.flag_slips(),
            caller: image.entry(caller.1).ok_or(Obstacle::NoCaller)?,
            callee: image.function(name).ok_or(NO_SYMBOL)?,
            helpers: used.into_iter().filter_map(Helper::named).collect(),
            vector_bits: 0..=u32::MAX,
            computes_in_x87: symbols().any(Symbol::computes_in_x87),
            misroundings: symbol.misroundings().clone(),
            uses_scalable_vectors,
            globals: Vec::new(),
            image,
            signature,
        })
    }
}
