//! Functions to LLVM's text, in the oldest spelling that says the same.

mod body;
mod call;
mod callee;
mod metadata;
mod names;
mod spelling;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

pub use self::spelling::{Pointers, param_name};
use self::{body::Body, names::Names};
use crate::{ByteOrder, Function, PointerWidth, Value};

/// Prints functions into one module, with the global variables, callees and declarations that they
/// need. Of global variables or defined callees that share a name, the first stands for all.
#[derive(Debug, Default)]
pub struct Printer {
    pointers: Pointers,
    byte_order: ByteOrder,
    pointer_width: PointerWidth,
    /// The line of each global variable, by its name.
    globals: BTreeMap<String, String>,
    definitions: String,
    /// The names of the functions in `definitions` that may be called.
    defined: BTreeSet<String>,
    /// Each callee's name and its `declare` line.
    declarations: BTreeMap<String, String>,
}

impl Printer {
    /// An empty module.
    pub fn new(pointers: Pointers) -> Self {
        Self { pointers, ..Self::default() }
    }

    /// Adds a function under its own name.
    pub fn add(&mut self, function: &Function) -> &mut Self {
        self.add_named(function, &function.name)
    }

    /// Adds a function under another name. A big-endian function makes the module big-endian.
    pub fn add_named(&mut self, function: &Function, name: &str) -> &mut Self {
        if function.byte_order == ByteOrder::Big {
            self.byte_order = ByteOrder::Big;
        }
        if function.pointer_width != PointerWidth::default()
            && function.nodes.iter().any(|it| it.ty.holds_pointers())
        {
            self.pointer_width = function.pointer_width;
        }
        self.define(function, function, "", name);
        if function.symbols.is_some() {
            self.defined.insert(name.into());
            let reachable = function.reachable();
            for (name, global) in reachable.globals {
                self.globals
                    .entry(name.into())
                    .or_insert_with(|| spelling::global_variable(name, global));
            }
            for (name, callee) in reachable.functions {
                if self.defined.insert(name.into()) {
                    self.define(callee, function, " internal", name);
                }
            }
        }
        self
    }

    fn define(&mut self, function: &Function, root: &Function, linkage: &str, name: &str) {
        if !self.definitions.is_empty() {
            self.definitions.push('\n');
        }
        let names = &Names::new(function, root, self.pointers);
        let (out, declarations) = (&mut self.definitions, &mut self.declarations);
        // Writing to a string cannot fail.
        let _ = Body { names, root, out, declarations, temporaries: (Value::at(0), 0) }
            .definition(linkage, name);
    }
}

impl fmt::Display for Printer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (order, bits) =
            (if self.byte_order == ByteOrder::Big { 'E' } else { 'e' }, self.pointer_width.bits());
        if self.pointer_width != PointerWidth::default() {
            writeln!(f, "target datalayout = \"{order}-p:{bits}:{bits}\"\n")?;
        } else if self.byte_order == ByteOrder::Big {
            f.write_str("target datalayout = \"E\"\n\n")?;
        }
        self.globals.values().try_for_each(|line| writeln!(f, "{line}"))?;
        if !self.globals.is_empty() {
            f.write_char('\n')?;
        }
        f.write_str(&self.definitions)?;
        if !self.declarations.is_empty() {
            f.write_char('\n')?;
        }
        self.declarations.values().try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// Prints a module that holds this function alone.
impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printer::default().add(self).fmt(f)
    }
}
