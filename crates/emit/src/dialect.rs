//! A language, as one compiler for one target reads it.

use std::collections::BTreeSet;

use laneproof_ir::ByteOrder;

use crate::syntax::{Form, Syntax};

/// What source is written for.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// The language.
    pub syntax: &'static Syntax,
    /// The form, which is one of the language's.
    pub form: Form,
    /// The target's byte order.
    pub byte_order: ByteOrder,
    /// The width of the target's pointers.
    pub pointer_bits: u8,
    /// Whether the compiler has GCC's `__builtin_shuffle`.
    pub has_shuffle: bool,
    /// Whether it has `__builtin_shufflevector`.
    pub has_shufflevector: bool,
}

impl Dialect {
    /// A lane a statement, for a little-endian target of 64 bits.
    pub fn new(syntax: &'static Syntax) -> Self {
        Self {
            syntax,
            form: Form::Lanes,
            byte_order: ByteOrder::Little,
            pointer_bits: 64,
            has_shuffle: false,
            has_shufflevector: false,
        }
    }

    /// A whole file: these definitions, after the types and small functions that they use.
    pub fn file(&self, definitions: &str) -> String {
        let words = definitions.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        // It takes longer to read than most batches take to compile.
        let header =
            self.syntax.intrinsics_header.filter(|_| words.clone().any(|it| it.starts_with("_mm")));
        let (mut prelude, mut seen) = (String::from(header.unwrap_or_default()), BTreeSet::new());
        for word in
            BTreeSet::from_iter(words.filter(|it| it.starts_with(['u', 'i', 'f', 'p', 'A'])))
        {
            self.define(word, &mut prelude, &mut seen);
        }
        let gap = if prelude.is_empty() { "" } else { "\n" };
        prelude + gap + definitions
    }

    /// Defines a word after those that it needs, if the language lacks it.
    fn define(&self, word: &str, prelude: &mut String, seen: &mut BTreeSet<String>) {
        if seen.insert(word.into())
            && let Some((definition, needs)) = (self.syntax.define)(word)
        {
            needs.iter().for_each(|word| self.define(word, prelude, seen));
            prelude.extend([&definition, "\n"]);
        }
    }
}
