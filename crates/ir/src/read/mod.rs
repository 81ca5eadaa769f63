//! LLVM's text to functions, in two passes: the outline of the file, then each definition.
//!
//! A construct that is valid LLVM but outside the subset ends the reading of its definition only.
//! The outline has already found where that ends, so the rest of the file is still read.

mod aggregates;
mod attributes;
mod blocks;
mod body;
mod call;
mod conduct;
mod constants;
mod cursor;
mod dominance;
mod header;
mod instructions;
mod memory;
mod outline;
mod types;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::module::{Code, Definition, Linkage};
use body::BodyReader;
use cursor::Cursor;
use header::Header;
pub(crate) use outline::{ItemKind, Outline};

/// Malformed text: where, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl ParseError {
    pub(crate) fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }
}

/// The construct or the limit that puts a definition outside the subset.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(String);

/// Why reading stopped. It is boxed so that results stay small on the fast path.
#[derive(Clone, Debug)]
enum Stop {
    Malformed { offset: usize, cause: String },
    Unsupported(String),
}

type Parsed<T> = Result<T, Box<Stop>>;

fn malformed<T>(offset: usize, cause: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Stop::Malformed { offset, cause: cause.into() }))
}

fn unsupported<T>(reason: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Stop::Unsupported(reason.into())))
}

/// What the definitions of one file share.
struct Context<'a> {
    text: &'a str,
    outline: &'a Outline,
    /// The header of each declared function, by its item.
    declarations: FxHashMap<usize, Result<Header<'a>, Unsupported>>,
}

impl<'a> Context<'a> {
    fn cursor_on(&self, item: usize) -> Cursor<'a> {
        let span = &self.outline.items[item].span;
        Cursor::new(&self.text[..span.end], span.start)
    }
}

pub(crate) fn module(text: &str) -> Result<(Outline, Vec<Definition>), ParseError> {
    if text.starts_with("BC\u{fffd}") {
        return Err(ParseError::new(1, "this is bitcode; llvm-dis turns it into text"));
    }
    let outline = settle(text, Outline::of(text))?.map_err(|why| ParseError::new(1, why.0))?;
    let mut context = Context { text, outline: &outline, declarations: FxHashMap::default() };
    let items = |kind| outline.items.iter().enumerate().filter(move |(_, item)| item.kind == kind);
    for (index, _) in items(ItemKind::Declare) {
        let header = Header::read(&mut context.cursor_on(index), &outline);
        context.declarations.insert(index, settle(text, header)?);
    }

    let mut definitions = Vec::new();
    let mut reader = BodyReader::new(&context);
    let (mut line, mut counted) = (1, 0);
    for (index, item) in items(ItemKind::Define) {
        line += count_lines(&text.as_bytes()[counted..item.span.start]);
        counted = item.span.start;
        let name = globals_in(&text[item.span.clone()]).next().unwrap_or_default().into_owned();
        let mut cursor = context.cursor_on(index);
        let (mut linkage, mut param_names) = (Linkage::default(), String::new());
        let code = Header::read(&mut cursor, &outline).and_then(|mut header| {
            linkage = std::mem::take(&mut header.linkage);
            reader.read(cursor, header, &name, &mut param_names)
        });
        let code = settle(text, code)?.unwrap_or_else(Code::Unread);
        definitions.push(Definition { name, line, item: index, linkage, param_names, code });
    }
    drop(reader);
    Ok((outline, definitions))
}

/// Reads a scalar or vector type, such as `<4 x i32>`.
impl std::str::FromStr for crate::Type {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut cursor = Cursor::new(text, 0);
        let ty = cursor.ty(&Outline::default()).and_then(|ty| match cursor.peek() {
            None => Ok(ty),
            Some(_) => cursor.expected("the end of the type"),
        });
        settle(text, ty)?.map_err(|reason| ParseError::new(1, format!("unsupported: {reason}")))
    }
}

/// Parts malformed text, which fails the file, from what is only unsupported.
fn settle<T>(text: &str, parsed: Parsed<T>) -> Result<Result<T, Unsupported>, ParseError> {
    match parsed.map_err(|stop| *stop) {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Unsupported(reason)) => Ok(Err(Unsupported(reason))),
        Err(Stop::Malformed { offset, cause }) => {
            let before = &text.as_bytes()[..offset.min(text.trim_end().len())];
            Err(ParseError::new(1 + count_lines(before), cause))
        }
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Each `@name` in the text, outside comments and strings.
pub(crate) fn globals_in(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut cursor = Cursor::new(text, 0);
    std::iter::from_fn(move || {
        loop {
            cursor.skip_to(b'@')?;
            match cursor.name(b'@') {
                Ok(name) => return Some(cursor::unescape(name)),
                Err(_) => cursor.skip_token().ok()?,
            }
        }
    })
}
