//! A file of LLVM's text: its definitions, and the text that they came from.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::read::{self, Outline};
use crate::{ByteOrder, DataLayout, Definition, Function, ParseError, Unsupported};

/// A parsed `.ll` file.
#[derive(Debug)]
pub struct Module {
    text: String,
    outline: Outline,
    definitions: Vec<Definition>,
    by_name: FxHashMap<String, usize>,
    /// The definitions as other layouts read them.
    relaid: Mutex<FxHashMap<DataLayout, Arc<[Definition]>>>,
}

impl Module {
    /// Reads a module. A definition outside the subset is kept, as text with the reason.
    pub fn parse(text: impl Into<String>) -> Result<Self, ParseError> {
        let text = read::cleaned(text.into());
        let (outline, definitions) = read::module(&text, None)?;
        let names = definitions.iter().map(|definition| definition.name.clone());
        let by_name = names.zip(0..).collect();
        Ok(Self { text, outline, definitions, by_name, relaid: Mutex::default() })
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
        self.outline.layout.byte_order()
    }

    /// The `target datalayout`, or the default.
    pub fn layout(&self) -> &DataLayout {
        &self.outline.layout
    }

    /// The bytes of a type, such as `%struct.S`, that belong to none of its members. There is no
    /// answer for a type outside the subset, or one of very many members.
    pub fn padding_of(&self, ty: &str) -> Option<Vec<Range<u64>>> {
        let shape = read::shape(ty, &self.outline).filter(|it| it.leaf_count() <= 1 << 16)?;
        Some(self.layout().padding(&shape))
    }

    /// One of its definitions as a compiler reads it that puts `layout` in place of the file's.
    pub fn body_in<'a>(
        &self,
        definition: &'a Definition,
        layout: &DataLayout,
    ) -> Result<Cow<'a, Function>, Unsupported> {
        let body = definition.body().map_err(Clone::clone)?;
        let uses_memory =
            body.symbols.is_some() || body.nodes.iter().any(|it| it.ty.holds_pointers());
        if !uses_memory || layout == self.layout() {
            return Ok(body.in_layout(layout));
        }
        let mut relaid = self.relaid.lock().unwrap_or_else(PoisonError::into_inner);
        if !relaid.contains_key(layout) {
            let read = read::module(&self.text, Some(layout));
            relaid.insert(layout.clone(), read.map_err(|error| Unsupported(error.cause))?.1.into());
        }
        let index = self.definitions.partition_point(|it| it.item < definition.item);
        relaid[layout][index].body.clone().map(Cow::Owned)
    }

    /// A module that stands alone and holds the definitions at these positions as written, with
    /// all that they refer to. Intrinsics that the file leaves undeclared are declared, as older
    /// releases require, and metadata that it leaves undefined is left out.
    pub fn extract(&self, definitions: &[usize]) -> String {
        let wanted = definitions.iter().filter_map(|&index| self.definitions.get(index));
        read::excerpt(&self.text, &self.outline, wanted.map(|it| it.item).collect())
    }

    fn item_text(&self, item: usize) -> &str {
        let span = self.outline.items.get(item).map(|item| Range::clone(&item.span));
        span.and_then(|span| self.text.get(span)).unwrap_or_default()
    }
}

impl Function {
    /// Reads the first definition of a module.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        first_of(text, Definition::body)
    }
}

/// Reads the first definition of a module, which must be [straight-line code](Function::straight_line).
impl FromStr for Function {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        first_of(text, Definition::function)
    }
}

fn first_of(
    text: &str,
    view: fn(&Definition) -> Result<&Function, &Unsupported>,
) -> Result<Function, ParseError> {
    let module = Module::parse(text)?;
    let first = module.definitions.first();
    let first = first.ok_or_else(|| ParseError::new(1, "there is no function"))?;
    view(first)
        .cloned()
        .map_err(|reason| ParseError::new(first.line, format!("unsupported: {reason}")))
}
