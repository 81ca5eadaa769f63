//! A file of LLVM's text: its definitions, and the text that they came from.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use crate::read::{self, ItemKind, Outline};
use crate::{Block, ByteOrder, Exit, Function, ParseError, Printer, Routine, Unsupported};

/// As much of a definition's body as the reader understood.
#[derive(Debug)]
pub(crate) enum Code {
    Straight(Function),
    /// With the reason why it is not a [`Function`].
    Routine(Box<Routine>, Unsupported),
    Unread(Unsupported),
}

/// What a definition's header says beyond its types.
#[derive(Debug, Default)]
pub(crate) struct Linkage {
    pub(crate) internal: bool,
    pub(crate) special_convention: bool,
    pub(crate) string_attributes: String,
}

/// One `define`.
#[derive(Debug)]
pub struct Definition {
    pub(crate) name: String,
    pub(crate) line: usize,
    /// Its position among the module's items.
    pub(crate) item: usize,
    pub(crate) linkage: Linkage,
    /// The parameters' names, separated by NUL.
    pub(crate) param_names: String,
    pub(crate) code: Code,
}

impl Definition {
    /// Its name, without `@` or quotes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line of its `define`, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The names of the parameters as written, without `%`. The members of an aggregate are
    /// `name.0`, `name.1` and so on.
    pub fn param_names(&self) -> Vec<&str> {
        self.param_names.split_terminator('\0').collect()
    }

    /// Whether its linkage is `internal` or `private`.
    pub fn is_internal(&self) -> bool {
        self.linkage.internal
    }

    /// Whether a call that knows only its [`Function`] would pass the arguments wrongly: it has a
    /// calling convention of its own, an aggregate parameter, a pointer with an address space, or an
    /// attribute such as `inreg`.
    pub fn has_special_convention(&self) -> bool {
        self.linkage.special_convention
    }

    /// Its quoted attributes as written, such as `"target-cpu"="haswell"`. They can change how
    /// vectors are passed.
    pub fn string_attributes(&self) -> &str {
        &self.linkage.string_attributes
    }

    /// The function, if it has one block and stays within the subset.
    pub fn function(&self) -> Result<&Function, &Unsupported> {
        match &self.code {
            Code::Straight(function) => Ok(function),
            Code::Routine(_, reason) | Code::Unread(reason) => Err(reason),
        }
    }

    /// The routine, which may also branch forward, compute addresses and call anything.
    pub fn routine(&self) -> Result<Cow<'_, Routine>, &Unsupported> {
        match &self.code {
            Code::Straight(function) => {
                let mut body = function.clone();
                let exit = Exit::Return(std::mem::take(&mut body.results));
                let entry = Block { label: "entry".into(), nodes: 0..body.nodes.len(), exit };
                Ok(Cow::Owned(Routine { body, blocks: vec![entry] }))
            }
            Code::Routine(routine, _) => Ok(Cow::Borrowed(routine)),
            Code::Unread(reason) => Err(reason),
        }
    }
}

/// A parsed `.ll` file.
#[derive(Debug)]
pub struct Module {
    text: String,
    outline: Outline,
    definitions: Vec<Definition>,
    by_name: FxHashMap<String, usize>,
}

impl Module {
    /// Reads a module. A definition outside the subset is kept, as text with the reason.
    pub fn parse(text: impl Into<String>) -> Result<Self, ParseError> {
        let text = text.into();
        let (outline, definitions) = read::module(&text)?;
        let names = definitions.iter().map(|definition| definition.name.clone());
        let by_name = names.zip(0..).collect();
        Ok(Self { text, outline, definitions, by_name })
    }

    /// The definitions, in the order of the file.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The definition of this name.
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.by_name.get(name).map(|&index| &self.definitions[index])
    }

    /// The text of one of this module's definitions, as written.
    pub fn text_of(&self, definition: &Definition) -> &str {
        self.item_text(definition.item)
    }

    /// Whether the file has a `target datalayout`. Without one, its byte order is a default.
    pub fn has_layout(&self) -> bool {
        self.outline.has_layout
    }

    /// The `target triple`, if the file names one.
    pub fn triple(&self) -> Option<&str> {
        self.outline.triple.as_deref()
    }

    /// The byte order of the `target datalayout`; little-endian without one.
    pub fn byte_order(&self) -> ByteOrder {
        self.outline.byte_order
    }

    /// A module that stands alone and holds the definitions at these positions as written, with
    /// all that they refer to. Intrinsics that the file leaves undeclared are declared, as older
    /// releases require.
    pub fn extract(&self, definitions: &[usize]) -> String {
        let wanted = definitions.iter().filter_map(|&index| self.definitions.get(index));
        let mut pending: Vec<_> = wanted.clone().map(|definition| definition.item).collect();
        pending.extend(&self.outline.shared_items);
        let (mut kept, mut undeclared) = (BTreeSet::new(), BTreeSet::new());
        while let Some(item) = pending.pop() {
            if kept.insert(item) {
                for name in read::globals_in(self.item_text(item)) {
                    match self.outline.globals.get(name.as_ref()) {
                        Some(&item) => pending.push(item),
                        None => _ = undeclared.insert(name),
                    }
                }
            }
        }

        let mut text = String::new();
        for item in kept {
            if self.outline.items[item].kind == ItemKind::Define && !text.is_empty() {
                text.push('\n');
            }
            text.extend([self.item_text(item), "\n"]);
        }
        if !undeclared.is_empty() {
            let mut printer = Printer::default();
            wanted.flat_map(Definition::function).for_each(|function| _ = printer.add(function));
            let declarations = printer.into_declarations();
            for line in undeclared.iter().filter_map(|name| declarations.get(name.as_ref())) {
                text.extend([line, "\n"]);
            }
        }
        text
    }

    fn item_text(&self, item: usize) -> &str {
        let span = self.outline.items.get(item).map(|item| Range::clone(&item.span));
        span.and_then(|span| self.text.get(span)).unwrap_or_default()
    }
}

/// Reads the first definition of a module.
impl FromStr for Function {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (_, definitions) = read::module(text)?;
        let first = definitions.into_iter().next();
        let first = first.ok_or_else(|| ParseError::new(1, "there is no function"))?;
        match first.code {
            Code::Straight(function) => Ok(function),
            Code::Routine(_, reason) | Code::Unread(reason) => {
                Err(ParseError::new(first.line, format!("unsupported: {reason}")))
            }
        }
    }
}
