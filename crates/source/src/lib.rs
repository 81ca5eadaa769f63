//! Writes functions of the IR as C or Rust.
//!
//! The source refines the function, and is defined on every input on which that is: where the IR
//! gives poison, the source gives some value. So integers are unsigned, amounts and indices are kept
//! in range, memory may alias anything, and an address is formed only where it is used. No name of
//! the function's reaches the source.
//!
//! ```
//! use laneproof_source::{Dialect, Form, Language};
//!
//! let function = "
//!     define <2 x i8> @double(<2 x i8> %x) {
//!       %r = add <2 x i8> %x, %x
//!       ret <2 x i8> %r
//!     }"
//! .parse()?;
//! let dialect = Dialect { form: Form::Loops, ..Dialect::new(Language::C) };
//! let text = dialect.function(&function, "f")?;
//! assert!(text.contains("for (int i = 0; i < 2; i++) v1[i] = (u8)(v0[i] + v0[i]);"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod call;
mod demonstration;
mod floats;
mod flow;
mod integers;
mod memory;
mod moves;
mod names;
mod operations;
mod prelude;
mod signature;
mod terms;

use std::fmt;

use laneproof_ir::{ByteOrder, Function};

pub use self::demonstration::{Buffer, Check, Demonstration, Watched};
pub use self::names::global_symbols;

/// A language that functions are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// C99 with GNU's extensions, as GCC 10 and clang 17 read it.
    C,
    /// Rust from 1.82 on, in any edition.
    Rust,
}

impl Language {
    /// The forms that it has.
    pub fn forms(self) -> &'static [Form] {
        match self {
            Self::C => &[Form::Lanes, Form::Vectors, Form::Loops],
            Self::Rust => &[Form::Lanes, Form::Loops],
        }
    }

    /// How its files' names end, without the dot.
    pub fn extension(self) -> &'static str {
        if self == Self::C { "c" } else { "rs" }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::C { "C" } else { "Rust" })
    }
}

/// How vectors are written. A function without any is the same in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Arrays, with a statement for each lane.
    Lanes,
    /// GNU's vector extensions, and a statement for each lane of what they lack.
    Vectors,
    /// Arrays, with a loop for each operation.
    Loops,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lanes => "a lane a statement",
            Self::Vectors => "vector extensions",
            Self::Loops => "loops",
        })
    }
}

/// What source is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// The language.
    pub language: Language,
    /// The form, which is one of the language's.
    pub form: Form,
    /// The target's byte order.
    pub byte_order: ByteOrder,
    /// The width of the target's pointers. C has integers of 128 bits if this is 64.
    pub pointer_bits: u8,
    /// Whether the compiler has GCC's `__builtin_shuffle`.
    pub has_shuffle: bool,
    /// Whether it has `__builtin_shufflevector`.
    pub has_shufflevector: bool,
}

/// What keeps a function from being written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unwritable(String);

type Written<T = String> = Result<T, Unwritable>;

fn unwritable<T>(construct: impl ToString) -> Written<T> {
    Err(Unwritable(construct.to_string()))
}

impl Dialect {
    /// A lane a statement, for a little-endian target of 64 bits.
    pub fn new(language: Language) -> Self {
        Self {
            language,
            form: Form::Lanes,
            byte_order: ByteOrder::Little,
            pointer_bits: 64,
            has_shuffle: false,
            has_shufflevector: false,
        }
    }

    /// The definition of `function` under `name`, which is an identifier, with its globals and
    /// callees. Their names start with that one.
    pub fn function(&self, function: &Function, name: &str) -> Result<String, Unwritable> {
        signature::definitions(self, function, name)
    }

    /// A whole file: these definitions, after the types and small functions that they use.
    pub fn file(&self, definitions: &str) -> String {
        prelude::for_text(self.language, definitions) + definitions
    }

    fn is_c(&self) -> bool {
        self.language == Language::C
    }
}
