//! The first pass: where each top-level item starts and ends, and what it is called.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::{Cursor, unescape};
use super::{Parsed, malformed};
use crate::DataLayout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemKind {
    Define,
    Declare,
    Other,
}

#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) kind: ItemKind,
    pub(crate) span: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub(crate) items: Vec<Item>,
    /// The item of each function and global variable.
    pub(crate) globals: FxHashMap<String, usize>,
    /// The items that every excerpt needs, since nothing refers to them: the target, named metadata
    /// and the like.
    pub(super) shared_items: Vec<usize>,
    /// The numbered metadata that refers, at any depth, to a node which the text lacks.
    pub(super) dangling: OnceLock<FxHashSet<usize>>,
    pub(crate) triple: Option<String>,
    pub(crate) layout: DataLayout,
    pub(crate) has_layout: bool,
    /// The item of each `%type`, `!metadata` and `#group`, and what follows its `=`, by
    /// sigil and name.
    pub(super) named: FxHashMap<(u8, String), (usize, String)>,
}

impl Outline {
    pub(super) fn of(text: &str) -> Parsed<Self> {
        let mut outline = Self::default();
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut cursor = Cursor::new(text, text.len() - body.len());
        while cursor.peek().is_some() {
            let start = cursor.offset();
            let (kind, global) = outline.item(&mut cursor)?;
            let index = outline.items.len();
            outline.items.push(Item { kind, span: start..cursor.offset() });
            match global.map(unescape) {
                None if is_shared(cursor.since(start)) => outline.shared_items.push(index),
                None => {}
                Some(name) if outline.globals.insert(name.to_string(), index).is_some() => {
                    return malformed(start, format!("@{} is defined twice", name.escape_debug()));
                }
                Some(_) => {}
            }
        }
        Ok(outline)
    }

    /// A cursor on the definition of a named type, a metadata node or an attribute group.
    pub(super) fn right_side(&self, sigil: u8, name: &str) -> Option<Cursor<'_>> {
        self.named.get(&(sigil, name.to_string())).map(|(_, text)| Cursor::new(text, 0))
    }

    /// Reads one item, and returns its kind and its `@name`.
    fn item<'a>(&mut self, cursor: &mut Cursor<'a>) -> Parsed<(ItemKind, Option<&'a str>)> {
        let start = cursor.here();
        if !starts_item(*cursor) {
            return cursor.expected("`define`, `declare` or another top-level item");
        }
        let sigil = match cursor.word() {
            "define" => {
                let name = skip_signature(cursor)?;
                while !cursor.eat(b'{') {
                    if starts_item(*cursor) || cursor.skip_group().is_err() {
                        return malformed(start, format!("@{name} has no body"));
                    }
                }
                if cursor.skip_braced().is_none() {
                    return malformed(start, format!("the body of @{name} has no closing `}}`"));
                }
                return Ok((ItemKind::Define, Some(name)));
            }
            "declare" => {
                let name = skip_signature(cursor)?;
                skip_rest_of_item(cursor)?;
                return Ok((ItemKind::Declare, Some(name)));
            }
            "target" => {
                self.target(cursor)?;
                return Ok((ItemKind::Other, None));
            }
            "attributes" => b'#',
            "" => cursor.peek().unwrap_or_default(),
            _ => return skip_rest_of_item(cursor).map(|()| (ItemKind::Other, None)),
        };
        let name = if sigil == b'$' { cursor.word() } else { cursor.name(sigil)? };
        cursor.expect(b'=')?;
        let right = cursor.here();
        cursor.skip_group()?;
        skip_rest_of_item(cursor)?;
        if sigil != b'@' {
            self.named.insert((sigil, name.into()), (self.items.len(), cursor.since(right).into()));
        }
        Ok((ItemKind::Other, (sigil == b'@').then_some(name)))
    }

    fn target(&mut self, cursor: &mut Cursor<'_>) -> Parsed<()> {
        let is_triple = cursor.eat_word("triple");
        if !is_triple {
            cursor.expect_word("datalayout")?;
            self.has_layout = true;
        }
        cursor.expect(b'=')?;
        let value = cursor.string()?;
        if is_triple {
            self.triple = Some(value.into());
        } else {
            self.layout = DataLayout::parse(value);
        }
        Ok(())
    }
}

/// Whether an item without an `@name` counts whatever refers to it. The file's own name does not.
fn is_shared(item: &str) -> bool {
    match item.as_bytes() {
        [b'!', first, ..] => !first.is_ascii_digit(),
        _ => {
            !item.starts_with("attributes")
                && !item.starts_with("source_filename")
                && !item.starts_with('%')
        }
    }
}

fn starts_item(mut cursor: Cursor<'_>) -> bool {
    match cursor.word() {
        "define" | "declare" | "target" | "attributes" | "source_filename" | "module" => true,
        "uselistorder" | "uselistorder_bb" => true,
        "" => match cursor.peek() {
            Some(sigil @ (b'@' | b'%' | b'!' | b'^')) => {
                cursor.name(sigil).is_ok() && cursor.eat(b'=')
            }
            _ => false,
        },
        comdat => comdat.starts_with('$'),
    }
}

/// Skips to the end of a function's parameters, and returns its name.
fn skip_signature<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a str> {
    while cursor.peek() != Some(b'@') {
        if matches!(cursor.peek_word(), "define" | "declare") || cursor.peek().is_none() {
            return cursor.expected("a function's `@name`");
        }
        cursor.skip_group()?;
    }
    let name = cursor.name(b'@')?;
    if cursor.peek() != Some(b'(') {
        return cursor.expected("`(`");
    }
    cursor.skip_group()?;
    Ok(name)
}

/// An item runs to the end of its line, and on over indented lines that start no item.
fn skip_rest_of_item(cursor: &mut Cursor<'_>) -> Parsed<()> {
    loop {
        let mut ahead = *cursor;
        let (end, next) = (ahead.offset(), ahead.here());
        let unindented = next > end && ahead.since(end).ends_with(['\n', '\r']);
        if ahead.peek().is_none() || unindented || starts_item(ahead) && !cursor.continues_line() {
            return Ok(());
        }
        cursor.skip_group()?;
    }
}
