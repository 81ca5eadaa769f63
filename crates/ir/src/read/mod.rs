//! LLVM's text to functions, in two passes: the outline of the file, then each definition.
//!
//! A construct that is valid LLVM but outside the subset ends the reading of its definition only.
//! The outline has already found where that ends, so the rest of the file is still read.

mod aggregates;
mod aliasing;
mod attributes;
mod blocks;
mod body;
mod call;
mod constants;
mod context;
mod cursor;
mod excerpt;
mod function_attributes;
mod globals;
mod header;
mod instructions;
mod intrinsics;
mod memory;
mod metadata;
mod opcodes;
mod outline;
mod pasted;
mod sketch;
mod stop;
mod types;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::definition::Linkage;
use crate::{Callee, DataLayout, Definition, ParseError, Shape, Symbols, Unsupported, Value};
use body::BodyReader;
use context::Context;
use cursor::Cursor;
pub(crate) use excerpt::excerpt;
use header::Header;
use outline::ItemKind;
pub(crate) use outline::Outline;
pub(crate) use pasted::cleaned;
use stop::{Parsed, Stop, malformed, unsupported};

/// Reads a type, which may be one that the module names.
pub(crate) fn shape(text: &str, outline: &Outline) -> Option<Shape> {
    Cursor::new(text, 0).shape(outline).ok()
}

/// Reads a module, in this layout if one is given, and otherwise in its own.
pub(crate) fn module(
    text: &str,
    layout: Option<&DataLayout>,
) -> Result<(Outline, Vec<Definition>), ParseError> {
    if text.starts_with("BC\u{fffd}") {
        return Err(ParseError::new(1, "this is bitcode; llvm-dis turns it into text"));
    }
    let outline = settle(text, Outline::of(text)).map_err(|it| pasted::explained(text, it))?;
    let mut outline = outline.map_err(|why| ParseError::new(1, why.0))?;
    if let Some(layout) = layout {
        outline.layout = layout.clone();
    }
    let mut context = Context { text, outline: &outline, declarations: FxHashMap::default() };
    let items = |kind| outline.items.iter().enumerate().filter(move |(_, item)| item.kind == kind);
    for (index, _) in items(ItemKind::Declare) {
        let header = Header::read(&mut context.cursor_on(index), &outline);
        context.declarations.insert(index, settle(text, header)?);
    }

    let (mut definitions, mut naming) = (Vec::new(), Vec::new());
    let mut reader = BodyReader::new(&context);
    let (mut line, mut counted) = (1, 0);
    for (index, item) in items(ItemKind::Define) {
        line += count_lines(&text.as_bytes()[counted..item.span.start]);
        counted = item.span.start;
        let name = cursor::names_in(&text[item.span.clone()], b'@').next();
        let name = name.map(|(_, name)| cursor::unescape(name).into_owned()).unwrap_or_default();
        let mut cursor = context.cursor_on(index);
        let (mut linkage, mut param_names) = (Linkage::default(), String::new());
        let body = Header::read(&mut cursor, &outline).and_then(|mut header| {
            linkage = std::mem::take(&mut header.linkage);
            reader.read(cursor, header, &name, &mut param_names)
        });
        let body = settle(text, body)?;
        naming.extend((body.is_ok() && reader.names_symbols).then_some(definitions.len()));
        definitions.push(Definition {
            name,
            line,
            item: index,
            linkage,
            param_names,
            body,
            straight: Default::default(),
        });
    }
    if !naming.is_empty() {
        share_symbols(std::mem::take(&mut reader.symbols), &mut definitions, &naming);
    }
    drop(reader);
    Ok((outline, definitions))
}

/// Fills in the bodies of the callees, and hands the symbols to the definitions that name any.
fn share_symbols(mut symbols: Symbols, definitions: &mut [Definition], naming: &[usize]) {
    for definition in definitions.iter() {
        if let Some(callee) = symbols.callees.get_mut(definition.name()) {
            *callee = match &definition.body {
                _ if definition.linkage.interposable => {
                    Callee::Unread("a definition that the linker may replace".into())
                }
                Ok(body) => Callee::Defined(body.clone()),
                Err(reason) => Callee::Unread(reason.to_string()),
            };
        }
    }
    let mut symbols = Arc::new(symbols);
    // LLVM takes a call of another type than its callee's as valid text.
    let mut mismatched = Vec::new();
    for &index in naming {
        let Ok(body) = &mut definitions[index].body else { continue };
        body.symbols = Some(Arc::clone(&symbols));
        let calls = body.values().filter(|(_, node)| node.op.callee().is_some());
        let check = |(call, _): (Value, _)| body.check_call(call).err();
        mismatched.extend(calls.filter_map(check).next().map(|cause| (index, cause)));
    }
    if mismatched.is_empty() {
        return;
    }
    for (index, cause) in mismatched {
        if let Some(callee) = Arc::make_mut(&mut symbols).callees.get_mut(definitions[index].name())
        {
            *callee = Callee::Unread(cause.clone());
        }
        definitions[index].body = Err(Unsupported(cause));
    }
    for &index in naming {
        definitions[index]
            .body
            .iter_mut()
            .for_each(|body| body.symbols = Some(Arc::clone(&symbols)));
    }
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
