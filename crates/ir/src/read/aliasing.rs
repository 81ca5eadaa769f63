//! Alias metadata: the trees of TBAA, and scopes.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::Outline;
use super::metadata::{MetadataNode, Operand};
use crate::{Scope, TypeTag};

/// The most types from the base of a tag to its root.
const MAX_PATH: usize = 256;

/// A tag; `None` for one in the format that has sizes, or a malformed one.
pub(super) fn type_tag(node: MetadataNode<'_>, outline: &Outline) -> Option<TypeTag> {
    let (base, accessed, mut offset, is_constant) = match node.operands(outline)?[..] {
        // The oldest form names the type alone.
        [Operand::Text(_), ref rest @ ..] => {
            (node, node, 0, matches!(rest, [_, Operand::Integer(1)]))
        }
        [Operand::Node(base), Operand::Node(accessed), Operand::Integer(offset), ref rest @ ..] => {
            (base, accessed, offset as u64, matches!(rest, [Operand::Integer(1)]))
        }
        _ => return None,
    };
    let (mut path, mut next, mut position) = (Vec::new(), Some(base), None);
    while let Some(ty) = next {
        (path.len() < MAX_PATH).then_some(())?;
        position = position.or((ty == accessed).then_some(path.len()));
        let operands = ty.operands(outline)?;
        let (name, fields) = match &operands[..] {
            [Operand::Text(name), fields @ ..] => (*name, fields),
            // A root without a name is told from others by its number.
            [] | [Operand::Node(_)] | [Operand::Node(_), Operand::Text(_)] => (ty.name(), &[][..]),
            _ => return None,
        };
        let field = |pair: &[Operand<'_>]| match *pair {
            [Operand::Node(_), Operand::Integer(at)] if fields.len() > 2 || ty != node => {
                Some(at as u64)
            }
            [Operand::Node(_), ..] => Some(0),
            _ => None,
        };
        let starts = fields.chunks(2).map(field).collect::<Option<Vec<_>>>()?;
        // Structs may share a name, and then have other fields.
        let name = match starts.len() {
            0 | 1 => name.into(),
            _ => {
                format!("{name}.{:x}", FxBuildHasher.hash_one(field_names(fields, outline)) as u32)
            }
        };
        path.push((name.into(), offset));
        next = None;
        if let Some(index) = starts.iter().rposition(|&it| it <= offset)
            && let Operand::Node(member) = fields[2 * index]
        {
            (next, offset) = (Some(member), offset - starts[index]);
        }
    }
    Some(TypeTag { path, accessed: position?, is_constant })
}

/// The names and offsets of a struct's fields, which stay the same when nodes are renumbered.
fn field_names(fields: &[Operand<'_>], outline: &Outline) -> Vec<String> {
    let name = |operand: &Operand<'_>| match operand {
        Operand::Node(ty) => match ty.operands(outline).as_deref() {
            Some([Operand::Text(name), ..]) => (*name).to_owned(),
            _ => String::new(),
        },
        Operand::Integer(offset) => offset.to_string(),
        _ => String::new(),
    };
    fields.iter().map(name).collect()
}

/// The fields of `!tbaa.struct`.
pub(super) fn fields(
    node: MetadataNode<'_>,
    outline: &Outline,
) -> Option<Vec<(Range<u64>, TypeTag)>> {
    let field = |operands: &[Operand<'_>]| match *operands {
        [Operand::Integer(start), Operand::Integer(size), Operand::Node(tag)] => {
            let start = start as u64;
            Some((start..start.checked_add(size as u64)?, type_tag(tag, outline)?))
        }
        _ => None,
    };
    node.operands(outline)?.chunks(3).map(field).collect()
}

/// A list of scopes.
pub(super) fn scopes(list: MetadataNode<'_>, outline: &Outline) -> Option<Vec<Scope>> {
    // One that does not start with its name starts with itself, and is told by its number.
    let name = |node: MetadataNode<'_>, operands: &[Operand<'_>]| match operands {
        [Operand::Text(name), ..] => Box::from(*name),
        _ => node.name().into(),
    };
    let scope = |operand: Operand<'_>| {
        let Operand::Node(node) = operand else { return None };
        let operands = node.operands(outline)?;
        let &Operand::Node(domain) = operands.get(1)? else { return None };
        Some(Scope {
            name: name(node, &operands),
            domain: name(domain, &domain.operands(outline)?),
        })
    };
    list.operands(outline)?.into_iter().map(scope).collect()
}
