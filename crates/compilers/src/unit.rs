//! What a batch is made of.

use laneproof_ir::{Definition, Function};

/// Gives the module that holds the units at these positions, in that order.
pub(crate) type Render<'a> = &'a dyn Fn(&[usize]) -> String;

/// One function of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Unit<'a> {
    pub(crate) name: &'a str,
    pub(crate) function: Option<&'a Function>,
    pub(crate) definition: Option<&'a Definition>,
    /// The definitions of its module, if they are all to be compiled with it.
    pub(crate) company: &'a [Definition],
}

impl<'a> Unit<'a> {
    /// A function that a [`Printer`](laneproof_ir::Printer) adds under this name.
    pub fn printed(name: &'a str, function: &'a Function) -> Self {
        Self { name, function: Some(function), definition: None, company: &[] }
    }

    /// A definition as its file has it.
    pub fn written(definition: &'a Definition) -> Self {
        let function = definition.body().ok();
        Self { name: definition.name(), function, definition: Some(definition), company: &[] }
    }

    /// A definition that is compiled with the others of its file.
    pub fn among(definition: &'a Definition, company: &'a [Definition]) -> Self {
        Self { company, ..Self::written(definition) }
    }

    /// A function that is only compiled, which saves making a caller for it.
    pub fn named(name: &'a str) -> Self {
        Self { name, function: None, definition: None, company: &[] }
    }
}

/// What is done about a function on which the compiler makes no progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hangs {
    /// It gets the whole timeout alone, and is then an [`Outcome::Hang`](crate::Outcome::Hang).
    Confirm,
    /// It is an [`Outcome::SuspectedHang`](crate::Outcome::SuspectedHang) after a fifth of a CPU second, or a quarter of what its
    /// batch has taken so far if that is more.
    Suspect,
}
