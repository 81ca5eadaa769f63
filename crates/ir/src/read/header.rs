//! The header of a `define` or a `declare`.

use super::conduct::Conduct;
use super::cursor::Cursor;
use super::{Outline, Parsed, unsupported};
use crate::module::Linkage;
use crate::{Attributes, Shape, Type};

/// Words of linkage and visibility. Any other word before the type is a calling convention.
const LINKAGES: &[&str] = &[
    "internal",
    "private",
    "external",
    "extern_weak",
    "weak",
    "weak_odr",
    "linkonce",
    "linkonce_odr",
    "available_externally",
    "dso_local",
    "dso_preemptable",
    "default",
    "hidden",
    "protected",
    "dllimport",
    "dllexport",
    "ccc",
];

pub(super) struct Param<'a> {
    pub(super) offset: usize,
    pub(super) shape: Shape,
    pub(super) attributes: Attributes,
    pub(super) conduct: Conduct,
    pub(super) name: Option<&'a str>,
}

pub(super) struct Header<'a> {
    pub(super) linkage: Linkage,
    pub(super) result: Shape,
    pub(super) result_attributes: Attributes,
    pub(super) params: Vec<Param<'a>>,
    /// Its attributes let an optimiser drop or reorder calls of it.
    pub(super) frees_calls: bool,
    pub(super) conduct: Conduct,
}

impl<'a> Header<'a> {
    /// Reads from the keyword up to the body, if there is one.
    pub(super) fn read(cursor: &mut Cursor<'a>, outline: &Outline) -> Parsed<Self> {
        cursor.word();
        while cursor.peek() == Some(b'!') {
            cursor.name(b'!')?;
        }
        let (mut linkage, result_attributes) = cursor.before_result_type()?;
        let result = cursor.shape(outline)?;
        if cursor.peek() == Some(b'(') {
            return unsupported("a pointer to a function");
        }
        cursor.name(b'@')?;

        let mut params = Vec::new();
        cursor.expect(b'(')?;
        while !cursor.eat(b')') {
            if !params.is_empty() {
                cursor.expect(b',')?;
            }
            if cursor.peek_word() == "..." {
                return unsupported("variable arguments");
            }
            let (offset, shape) = (cursor.here(), cursor.shape(outline)?);
            // A pointer into another address space may be narrower, or relative to a segment.
            let is_plain = match shape {
                Shape::Leaf(Type::POINTER) => !cursor.since(offset).contains("addrspace"),
                _ => matches!(shape, Shape::Leaf(_)),
            };
            let (mut attributes, mut conduct) = Default::default();
            linkage.special_convention |=
                cursor.value_attributes(&mut attributes, &mut conduct)? || !is_plain;
            let name = match cursor.peek() {
                Some(b'%') => Some(cursor.name(b'%')?),
                Some(b'(') => return unsupported("a pointer to a function"),
                _ => None,
            };
            params.push(Param { offset, shape, attributes, conduct, name });
        }

        let attributes = cursor.function_attributes(outline)?;
        linkage.string_attributes = attributes.strings;
        let (frees_calls, conduct) = (attributes.frees_calls, attributes.conduct);
        Ok(Self { linkage, result, result_attributes, params, frees_calls, conduct })
    }
}

impl Cursor<'_> {
    /// Takes the linkage, calling convention and result attributes of a header or a call.
    pub(super) fn before_result_type(&mut self) -> Parsed<(Linkage, Attributes)> {
        let (mut linkage, mut attributes) = (Linkage::default(), Attributes::default());
        let mut first_unknown = None;
        loop {
            linkage.special_convention |=
                self.value_attributes(&mut attributes, &mut Conduct::default())?;
            if self.starts_type() {
                return Ok((linkage, attributes));
            }
            let mut before = *self;
            match self.word() {
                "" => return first_unknown.as_mut().unwrap_or(&mut before).expected("a type"),
                "internal" | "private" => linkage.internal = true,
                "addrspace" => self.skip_group()?,
                word if LINKAGES.contains(&word) => {}
                _ => {
                    linkage.special_convention = true;
                    first_unknown = Some(before);
                }
            }
        }
    }
}
