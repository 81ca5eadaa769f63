//! The global variables and functions that a function can name.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Callee, Function, Global, Op};

/// The part of a module that one function can reach.
#[derive(Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reachable<'a> {
    /// The global variables whose address is taken.
    pub globals: BTreeMap<&'a str, &'a Global>,
    /// The defined functions that can be called, directly or not.
    pub functions: BTreeMap<&'a str, &'a Function>,
    /// The other callees.
    pub unknown: BTreeSet<&'a str>,
}

impl Function {
    /// The global variable of this name.
    pub fn global(&self, name: &str) -> Option<&Global> {
        self.symbols.as_ref()?.globals.get(name)
    }

    /// What the module says of a callee.
    pub fn callee(&self, name: &str) -> Option<&Callee> {
        self.symbols.as_ref()?.callees.get(name)
    }

    /// All that it names, and that its callees name.
    pub fn reachable(&self) -> Reachable<'_> {
        let (mut reachable, mut pending) = (Reachable::default(), Vec::new());
        let mut next = Some(self);
        while let Some(function) = next {
            for node in &function.nodes {
                if let Op::Const(constant) = &node.op
                    && let Some((name, _)) = constant.as_address()
                {
                    reachable.globals.extend(self.global(name).map(|global| (name, global)));
                } else if let Some(name) = node.op.callee() {
                    match self.callee(name) {
                        Some(Callee::Defined(callee)) => {
                            if reachable.functions.insert(name, callee).is_none() {
                                pending.push(callee);
                            }
                        }
                        _ => _ = reachable.unknown.insert(name),
                    }
                }
            }
            next = pending.pop();
        }
        reachable
    }
}
