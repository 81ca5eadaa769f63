//! Functions to LLVM's text, in the oldest spelling that says the same.

mod body;
mod spelling;

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use crate::{ByteOrder, Function};

/// How pointer types are spelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pointers {
    /// `ptr`, which LLVM reads from release 15.
    #[default]
    Opaque,
    /// `<4 x i32>*`, which releases 13 to 22 all read.
    Typed,
}

/// The name that the printer gives parameter `index`, without `%`: `a`, `b`, and so on.
pub fn param_name(index: usize) -> String {
    match u8::try_from(index) {
        Ok(letter @ ..26) => char::from(b'a' + letter).into(),
        _ => format!("p{index}"),
    }
}

/// Prints functions into one module, with the declarations that they need.
#[derive(Debug, Default)]
pub struct Printer {
    pointers: Pointers,
    byte_order: ByteOrder,
    definitions: String,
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
        if !self.definitions.is_empty() {
            self.definitions.push('\n');
        }
        // Writing to a string cannot fail.
        let _ = body::write_definition(self, function, name);
        self
    }

    /// The `declare` line of each callee, by its name.
    pub(crate) fn into_declarations(self) -> BTreeMap<String, String> {
        self.declarations
    }
}

impl fmt::Display for Printer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.byte_order == ByteOrder::Big {
            f.write_str("target datalayout = \"E\"\n\n")?;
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
