//! An object file, and what can be said of its functions before it is linked.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::contents::Contents;
use crate::{Abi, FlagSlips, Misrounding, Target};

/// A relocatable object of a [`Target`].
#[derive(Debug)]
pub struct Object {
    pub(super) target: &'static Target,
    pub(super) abi: Abi,
    pub(super) bytes: Vec<u8>,
    /// Nothing for WebAssembly.
    pub(super) contents: Contents,
    pub(super) functions: HashMap<String, Symbol>,
    pub(super) undefined: BTreeSet<String>,
    pub(super) keeps_floats: bool,
    /// The extensions that RISC-V's attributes name, without their versions.
    pub(super) extensions: Vec<String>,
}

/// A function of an [`Object`].
///
/// A call within a section leaves no trace, so what is said of a function's needs includes those of
/// every function of the object that is local or that something refers to.
#[derive(Clone, Debug, Default)]
pub struct Symbol {
    pub(super) digest: u64,
    pub(super) undefined: BTreeSet<String>,
    pub(super) uses_thread: bool,
    pub(super) uses_scalable_vectors: bool,
    pub(super) computes_in_x87: bool,
    pub(super) misroundings: BTreeSet<Misrounding>,
    pub(super) flag_slips: FlagSlips,
    pub(super) rival_extensions: Vec<&'static str>,
    /// An instruction that old releases of the usual emulator take for another.
    pub(super) misread: Option<String>,
    /// Whether another function may call it.
    pub(super) is_callee: bool,
}

impl Symbol {
    /// A hash of its instructions and constants, the same whatever else the object holds.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The names that it may use, and that the object does not define.
    pub fn undefined(&self) -> impl Iterator<Item = &str> {
        self.undefined.iter().map(String::as_str)
    }

    /// Whether it may use a thread's storage, as a stack protector does. The child has none.
    pub fn uses_thread_storage(&self) -> bool {
        self.uses_thread || self.undefined.contains("__stack_chk_fail")
    }

    /// Whether it may use instructions whose effect depends on the length of scalable vectors.
    pub fn uses_scalable_vectors(&self) -> bool {
        self.uses_scalable_vectors
    }

    /// Whether it may compute floats in x87's extra precision.
    pub fn computes_in_x87(&self) -> bool {
        self.computes_in_x87
    }

    /// What the usual emulator rounds wrongly in it.
    pub fn misroundings(&self) -> &BTreeSet<Misrounding> {
        &self.misroundings
    }

    /// The status flags that the usual emulator may get wrong for it.
    pub fn flag_slips(&self) -> FlagSlips {
        self.flag_slips
    }

    /// The extensions under which it would mean something else than it does where it is run.
    pub fn rival_extensions(&self) -> &[&'static str] {
        &self.rival_extensions
    }

    pub(super) fn add_to_digest(&mut self, value: impl Hash) {
        let mut hasher = DefaultHasher::new();
        (self.digest, value).hash(&mut hasher);
        self.digest = hasher.finish();
    }

    pub(super) fn add_undefined(&mut self, name: &str) {
        self.add_to_digest(name);
        self.undefined.insert(name.into());
    }

    pub(super) fn add_needs(&mut self, other: &Self) {
        self.undefined.extend(other.undefined.iter().cloned());
        self.computes_in_x87 |= other.computes_in_x87;
        self.misroundings.extend(&other.misroundings);
        self.misread = self.misread.take().or_else(|| other.misread.clone());
        self.rival_extensions.extend(&other.rival_extensions);
        self.rival_extensions.sort_unstable();
        self.rival_extensions.dedup();
        self.flag_slips.spurious |= other.flag_slips.spurious;
        self.flag_slips.lost |= other.flag_slips.lost;
        self.uses_thread |= other.uses_thread;
        self.uses_scalable_vectors |= other.uses_scalable_vectors;
    }
}

impl Object {
    pub(super) fn empty(target: &'static Target) -> Self {
        let (bytes, contents, functions, undefined, extensions) = Default::default();
        Self {
            target,
            abi: Abi::Usual,
            bytes,
            contents,
            functions,
            undefined,
            keeps_floats: true,
            extensions,
        }
    }

    /// The target of the code.
    pub fn target(&self) -> &'static Target {
        self.target
    }

    /// How its functions are called.
    pub fn abi(&self) -> Abi {
        self.abi
    }

    /// The function of this name.
    pub fn function(&self, name: &str) -> Option<&Symbol> {
        self.functions.get(name)
    }

    /// Each of its functions.
    pub fn functions(&self) -> impl Iterator<Item = &Symbol> {
        self.functions.values()
    }

    /// The names that it uses and does not define.
    pub fn undefined(&self) -> impl Iterator<Item = &str> {
        self.undefined.iter().map(String::as_str)
    }

    /// The length of scalable vectors that its attributes ask for at least, or zero.
    pub fn least_vector_bits(&self) -> u32 {
        let bits = |name: &String| name.strip_prefix("zvl")?.strip_suffix('b')?.parse().ok();
        self.extensions.iter().filter_map(bits).max().unwrap_or(0)
    }

    /// Whether its attributes name this extension of several letters.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|it| it == name)
    }
}
