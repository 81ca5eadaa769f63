//! The metadata of an instruction. Each node is spelled out where it is used.

use std::fmt::{self, Display};

use super::spelling::{lazy, list};
use crate::{Aliasing, Attributes, Element, Node, Op, PointerFlags, Range, Scope, TypeTag};

/// Each attachment after a comma. A call says in its attributes what they can.
pub(super) fn attachments(node: &Node) -> impl Display {
    lazy(move |f| {
        let Some(attributes) = &node.attributes else { return Ok(()) };
        let (promised, is_load) = (&attributes.result, matches!(node.op, Op::Load(_)));
        match (&promised.intervals, &promised.range) {
            (Some(intervals), _) => ranges(f, &intervals.0, node.ty.element())?,
            (None, Some(range)) if is_load => ranges(f, &[**range], node.ty.element())?,
            _ => {}
        }
        if is_load {
            promises(f, promised)?;
        }
        attributes.aliasing.as_ref().map_or(Ok(()), |it| aliasing(f, it))
    })
}

fn ranges(f: &mut fmt::Formatter<'_>, ranges: &[Range], element: Element) -> fmt::Result {
    let ends = ranges.iter().map(|it| format!("{element} {}, {element} {}", it.start, it.end));
    write!(f, ", !range !{{{}}}", list(ends))
}

fn promises(f: &mut fmt::Formatter<'_>, promised: &Attributes) -> fmt::Result {
    let is_or_null = promised.pointer.contains(PointerFlags::DEREFERENCEABLE_OR_NULL);
    let bytes = if is_or_null { "dereferenceable_or_null !{i64" } else { "dereferenceable !{i64" };
    let numbers = [
        ("nofpclass !{i32", promised.nofpclass.bits().into()),
        ("align !{i64", promised.align),
        (bytes, promised.dereferenceable),
    ];
    for (start, number) in numbers.iter().filter(|(_, number)| *number != 0) {
        write!(f, ", !{start} {number}}}")?;
    }
    let marks = [
        ("nonnull", promised.pointer.contains(PointerFlags::NONNULL)),
        ("noundef", promised.noundef),
    ];
    marks
        .iter()
        .filter(|(_, is_set)| *is_set)
        .try_for_each(|(name, _)| write!(f, ", !{name} !{{}}"))
}

fn aliasing(f: &mut fmt::Formatter<'_>, aliasing: &Aliasing) -> fmt::Result {
    if let Some(own) = &aliasing.tag {
        write!(f, ", !tbaa {}", tag(own))?;
    }
    if !aliasing.fields.is_empty() {
        let fields = aliasing.fields.iter();
        let fields = fields
            .map(|(at, it)| format!("i64 {}, i64 {}, {}", at.start, at.end - at.start, tag(it)));
        write!(f, ", !tbaa.struct !{{{}}}", list(fields))?;
    }
    for (kind, all) in [("alias.scope", &aliasing.scopes), ("noalias", &aliasing.apart_from)] {
        if !all.is_empty() {
            write!(f, ", !{kind} {}", scopes(all))?;
        }
    }
    f.write_str(if aliasing.is_invariant { ", !invariant.load !{}" } else { "" })
}

pub(super) fn scopes(scopes: &[Scope]) -> impl Display {
    let each = scopes.iter().map(|it| format!("!{{!\"{}\", !{{!\"{}\"}}}}", it.name, it.domain));
    lazy(move |f| write!(f, "!{{{}}}", list(each.clone())))
}

fn tag(tag: &TypeTag) -> String {
    let [base, accessed] = [0, tag.accessed].map(|at| type_node(&tag.path[at..]));
    let constant = if tag.is_constant { ", i64 1" } else { "" };
    format!("!{{{base}, {accessed}, i64 {}{constant}}}", tag.path[0].1)
}

/// A struct is written with the one field on the path, which keeps what aliases what.
fn type_node(path: &[(Box<str>, u64)]) -> String {
    match path {
        [(name, offset), rest @ ..] if !rest.is_empty() => {
            format!("!{{!\"{name}\", {}, i64 {}}}", type_node(rest), offset - rest[0].1)
        }
        _ => format!("!{{!\"{}\"}}", path[0].0),
    }
}
