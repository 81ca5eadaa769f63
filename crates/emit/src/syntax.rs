//! All that differs between languages. The rest of the crate is written once, in these terms.
//!
//! Every language names its types alike, and defines the names that it lacks: `u8` to `u128`, `i8` to
//! `i128`, `f32`, `f64`, `usize` and `isize` as in Rust, `ptr` for a pointer to bytes, and `u32x4` for a
//! GNU vector. Each expression that a syntax is given or gives is safe as an operand of any other.

use std::fmt;

use laneproof_ir::{Direction, FloatOp, Intrinsic, UnaryOp};

/// How one language spells things.
#[derive(Debug)]
#[expect(
    clippy::type_complexity,
    reason = "a field's type is its signature, with named parameters"
)]
pub struct Syntax {
    /// Its name in messages.
    pub name: &'static str,
    /// Its name after a Markdown fence.
    pub fence: &'static str,
    /// How its files' names end, without the dot.
    pub extension: &'static str,
    /// The forms that it has.
    pub forms: &'static [Form],
    /// The definition of a word that it lacks, and the words which that uses. Such words start with `u`,
    /// `i`, `f`, `p` or `A`.
    pub(crate) define: fn(word: &str) -> Option<(String, Vec<String>)>,
    pub(crate) widest_integer: fn(pointer_bits: u8) -> u32,
    /// The line that declares the intrinsics of x86, if it has them by Intel's names.
    pub(crate) intrinsics_header: Option<&'static str>,

    /// A conversion of a scalar's value, or of a GNU vector's bits.
    pub cast: fn(value: &str, ty: &str) -> String,
    pub(crate) integer: fn(value: u128, width: u32) -> String,
    pub(crate) float: fn(digits: &str, width: u32) -> String,
    /// The float of this type that has these bits.
    pub from_bits: fn(ty: &str, bits: &str) -> String,
    /// The bits of a float of this type.
    pub to_bits: fn(ty: &str, value: &str) -> String,
    /// An operator on unsigned integers, which wraps around.
    pub(crate) operator: fn(left: &str, operator: &str, right: &str, width: u32) -> String,
    pub(crate) choice: fn(condition: &str, if_true: &str, if_false: &str) -> String,
    /// The condition that an integer is not zero.
    pub(crate) is_set: fn(value: &str) -> String,
    /// A float operation that is no operator in C.
    pub(crate) routine: fn(op: FloatOp, width: u32, operands: &[&str]) -> String,
    /// An operation on integers of a type, of which `bits` count, if the language has it.
    pub(crate) builtin: fn(op: Builtin, ty: &str, bits: u32, operands: &[&str]) -> Option<String>,
    /// Whether a float that does not fit an integer is converted to the nearest limit.
    pub(crate) saturates: bool,

    /// A variable or a parameter with its type. With a length it is an array.
    pub declarator: fn(name: &str, ty: &str, length: Option<usize>) -> String,
    /// What a declaration starts with.
    pub(crate) keyword: fn(Storage) -> &'static str,
    /// The declaration of a variable that is assigned later.
    pub(crate) blank: fn(declarator: &str, zero: &str, length: Option<usize>) -> String,
    /// The brackets around the elements of an array.
    pub(crate) brackets: [char; 2],
    pub(crate) aligned_array: fn(&AlignedArray) -> String,

    /// A loop in which `i` counts up to a number.
    pub(crate) counted_loop: fn(count: usize, statement: &str) -> String,
    pub(crate) when: fn(condition: &str, statement: &str) -> String,
    pub(crate) jumps: Jumps,
    /// Whether a function that jumps declares its variables first, for their scope or the jumps' sake.
    pub(crate) hoists: bool,
    pub(crate) unreachable: &'static str,

    pub(crate) address_of: fn(variable: &str, is_written: bool) -> String,
    /// A pointer some bytes on, within its object.
    pub(crate) offset: fn(pointer: &str, bytes: &str) -> String,
    /// The same, which may lie anywhere.
    pub(crate) wrapping_offset: fn(pointer: &str, bytes: &str) -> String,
    /// A load that may alias anything, or with a value a store.
    pub(crate) access: fn(pointer: &str, ty: &str, Alignment, value: Option<&str>) -> String,
    /// `memcpy`, `memmove` or `memset`.
    pub(crate) bytes: fn(Intrinsic, to: &str, from: &str, length: &str) -> String,
    /// A statement that copies the bytes of a variable to one of another type, if that is usual.
    pub(crate) pun: Option<fn(to: &str, from: &str, is_array: bool, bytes: usize) -> String>,

    /// What stands before a function's prototype.
    pub linkage: fn(Linkage) -> &'static str,
    /// A function's name with its parameters and its result.
    pub prototype: fn(name: &str, params: &str, result: Option<&str>) -> String,
    /// The declarator of a pointer to such a function.
    pub(crate) function_pointer: fn(name: &str, params: &str, result: Option<&str>) -> String,
    /// Whether a function must be declared before it is called.
    pub(crate) declares_first: bool,
    /// The type of a parameter that refers to an array.
    pub(crate) array_parameter: fn(element: &str, length: usize, is_written: bool) -> String,
    /// What makes an array such an argument: one that is read, and one that is written.
    pub(crate) borrow: [&'static str; 2],
    /// Such an argument for the array at a pointer.
    pub(crate) array_at: fn(pointer: &str, borrow: &str) -> String,
    /// What follows the type of a pointer that aliases no other.
    pub(crate) restrict: &'static str,

    /// Statements that put words in an array `request`, and pass it to the function whose address lies
    /// at `stub`. They must need no library.
    pub request: fn(words: &[String], stub: u64) -> String,
    /// What starts a file that is such a library itself.
    pub freestanding: &'static str,

    pub(crate) main: fn(body: &str) -> String,
    pub(crate) mprotect_declaration: &'static str,
    /// A pointer to the bytes of a string with `\x` escapes.
    pub(crate) string: fn(escaped: &str) -> String,
    /// Defines `call` as a pointer to a function that the optimiser cannot see through.
    pub(crate) opaque: fn(function: &str, declarator: &str) -> String,
    /// Prints the integer `lane` in hex, between two texts.
    pub(crate) print_lane: fn(width: u32, before: &str, after: &str) -> String,
    /// Ends `main` with 1 if a condition holds.
    pub(crate) exit: fn(condition: &str) -> String,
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

/// An operation on integers that some languages have a word for.
#[derive(Clone, Copy)]
pub(crate) enum Builtin<'a> {
    /// `add` or `sub`
    Saturating(&'a str),
    /// Whether `add`, `sub` or `mul` overflows.
    Overflows(&'a str),
    Rotate(Direction),
    /// A count of zeros need not be defined for zero, and a reversal is of the whole type.
    Unary(UnaryOp),
}

/// How long a variable lives, and whether it changes.
#[derive(Clone, Copy)]
pub(crate) enum Storage {
    Value,
    Constant,
    Variable,
    /// A constant that outlives the call.
    Table,
    /// A variable that outlives it.
    Static,
    /// The same, which the linker sees.
    Exported,
}

/// An array of integers with an alignment of its own.
pub(crate) struct AlignedArray<'a> {
    pub(crate) storage: Storage,
    pub(crate) name: &'a str,
    pub(crate) element: &'a str,
    pub(crate) length: u64,
    pub(crate) align: u64,
    /// Its initialiser, unless it is all zeros.
    pub(crate) content: Option<&'a str>,
}

/// The bytes that an access is aligned to, and those that it has.
#[derive(Clone, Copy)]
pub(crate) struct Alignment {
    pub(crate) align: usize,
    pub(crate) size: usize,
}

/// How control goes from block to block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Jumps {
    Goto,
    /// By `break` and `continue`, in blocks and endless loops whose labels start with a sigil.
    Nested {
        sigil: &'static str,
        endless: &'static str,
    },
}

/// Who may call a function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Linkage {
    /// Any code.
    Exported,
    /// The executor, in the usual convention of its target.
    Caller,
    /// Its own file.
    Private,
    /// The same, with a real call.
    NeverInlined,
    /// Any code, in the place of a runtime library's routine.
    Helper,
    /// The same on Arm, with floats in integer registers.
    SoftHelper,
}

/// What keeps a function from being written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unwritable(String);

pub(crate) type Written<T = String> = Result<T, Unwritable>;

pub(crate) fn unwritable<T>(construct: impl ToString) -> Written<T> {
    Err(Unwritable(construct.to_string()))
}

/// An integer in decimal if it is small, and else in hex.
pub(crate) fn digits(value: u128) -> String {
    if value < 256 { value.to_string() } else { format!("0x{value:x}") }
}

/// Expressions as the arguments of a call.
pub(crate) fn arguments(operands: &[&str]) -> String {
    Vec::from_iter(operands.iter().map(|it| bare(it))).join(", ")
}

/// An expression without the parentheses that make it safe as an operand.
pub(crate) fn bare(expression: &str) -> &str {
    let inside = expression.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let is_balanced = |text: &&str| {
        let step = |depth: u32, byte| match byte {
            b'(' => Some(depth + 1),
            b')' => depth.checked_sub(1),
            _ => Some(depth),
        };
        text.bytes().try_fold(0, step).is_some()
    };
    inside.filter(is_balanced).unwrap_or(expression)
}
