//! What a compiler has made and found out about calls, for all its threads.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use laneproof_emit::ir::{Caller, Prototype};
use laneproof_exec::{Object, Symbol};

use super::signature::Preamble;
use crate::CompilerError;

/// A cache is emptied at this size.
const MOST_PIECES: usize = 20_000;

/// A function or a variable that has been compiled.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) object: Arc<Object>,
    pub(super) name: Arc<str>,
}

impl Piece {
    pub(super) fn symbol(&self) -> (&Object, &str) {
        (&self.object, &self.name)
    }

    /// The names that it uses, if it is a function.
    pub(super) fn undefined(&self) -> impl Iterator<Item = &str> {
        self.object.function(&self.name).into_iter().flat_map(Symbol::undefined)
    }

    pub(super) fn needs_nothing(&self) -> bool {
        self.undefined().next().is_none()
    }
}

/// The pieces that have been compiled, and the answers of those that were tried.
#[derive(Debug, Default)]
pub(crate) struct Support {
    pub(super) callers: Mutex<HashMap<Arc<Caller>, Option<Piece>>>,
    pub(super) callers_named: AtomicUsize,
    pub(super) helpers: Mutex<HashMap<(Preamble, String), Option<Piece>>>,
    pub(super) short_floats: Mutex<HashMap<Preamble, [bool; 2]>>,
    pub(super) layouts: Mutex<HashMap<Preamble, Option<String>>>,
    /// For each signature that has had a mismatch, whether a call carries its values intact.
    pub(super) sound_calls: Mutex<HashMap<Prototype, bool>>,
    /// The same for each helper, under a preamble and a function's attributes.
    pub(super) sound_helpers: Mutex<HashMap<(Preamble, String, &'static str), bool>>,
}

fn lock<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The value of a key, which is found out at most once unless two threads ask together. An error is
/// not remembered.
pub(crate) fn remembered<K: Hash + Eq, V: Clone>(
    cache: &Mutex<HashMap<K, V>>,
    key: K,
    find_out: impl FnOnce() -> Result<V, CompilerError>,
) -> Result<V, CompilerError> {
    if let Some(known) = lock(cache).get(&key) {
        return Ok(known.clone());
    }
    let value = find_out()?;
    lock(cache).insert(key, value.clone());
    Ok(value)
}

/// The piece for each key, of which those that are new are made together.
pub(super) fn pieces<K: Hash + Eq + Clone>(
    cache: &Mutex<HashMap<K, Option<Piece>>>,
    keys: impl Iterator<Item = K>,
    make: impl FnOnce(&[K]) -> Result<Vec<Option<Piece>>, CompilerError>,
) -> Result<HashMap<K, Option<Piece>>, CompilerError> {
    let (mut found, mut new) = (HashMap::new(), Vec::new());
    let known = lock(cache);
    for key in keys {
        found.entry(key).or_insert_with_key(|key| {
            new.extend((!known.contains_key(key)).then(|| key.clone()));
            known.get(key).cloned().flatten()
        });
    }
    drop(known);
    if !new.is_empty() {
        let made = make(&new)?;
        let mut known = lock(cache);
        if known.len() > MOST_PIECES {
            known.clear();
        }
        for (key, piece) in new.into_iter().zip(made) {
            known.insert(key.clone(), piece.clone());
            found.insert(key, piece);
        }
    }
    Ok(found)
}
