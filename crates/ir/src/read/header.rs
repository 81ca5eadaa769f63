//! The header of a `define` or a `declare`.

use super::cursor::Cursor;
use super::types::address_space;
use super::{Outline, Parsed, unsupported};
use crate::definition::Linkage;
use crate::{Attributes, Bearer, FunctionAttributes, Position, Shape, Treatment, Type, Unmodelled};

pub(super) struct Param<'a> {
    pub(super) offset: usize,
    pub(super) shape: Shape,
    pub(super) attributes: Attributes,
    pub(super) name: Option<&'a str>,
}

pub(super) struct Header<'a> {
    pub(super) linkage: Linkage,
    pub(super) result: Shape,
    pub(super) result_attributes: Attributes,
    pub(super) params: Vec<Param<'a>>,
    pub(super) attributes: FunctionAttributes,
    pub(super) unmodelled: Vec<Unmodelled>,
}

/// What stands before the result's type in a header or a call.
#[derive(Default)]
pub(super) struct Prefix<'a> {
    pub(super) linkage: Linkage,
    pub(super) convention: &'a str,
    pub(super) result: Attributes,
    pub(super) unmodelled: Vec<Unmodelled>,
}

impl<'a> Header<'a> {
    /// Reads from the keyword up to the body, if there is one.
    pub(super) fn read(cursor: &mut Cursor<'a>, outline: &Outline) -> Parsed<Self> {
        cursor.word();
        while cursor.peek() == Some(b'!') {
            cursor.name(b'!')?;
        }
        let Prefix { mut linkage, convention, result: result_attributes, mut unmodelled } =
            cursor.before_result_type(outline)?;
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
            let (first_word, space) = (unmodelled.len(), address_space(cursor.since(offset)));
            if space != 0 {
                unmodelled.push(Unmodelled::new("addrspace", &space.to_string(), Treatment::Noted));
            }
            let is_plain = match shape {
                Shape::Leaf(Type::POINTER) => space == 0,
                _ => matches!(shape, Shape::Leaf(_)),
            };
            let mut attributes = Attributes::default();
            linkage.special_convention |=
                cursor.value_attributes((outline, false), &mut attributes, &mut unmodelled)?
                    || !is_plain;
            unmodelled[first_word..]
                .iter_mut()
                .for_each(|it| it.bearer = Bearer::Param(params.len()));
            linkage.names_convention |= attributes.in_register;
            linkage.has_sret |= attributes.pointer.contains(crate::PointerFlags::SRET);

            let name = match cursor.peek() {
                Some(b'%') => Some(cursor.name(b'%')?),
                Some(b'(') => return unsupported("a pointer to a function"),
                _ => None,
            };
            params.push(Param { offset, shape, attributes, name });
        }

        let mut attributes = cursor.function_attributes(outline, &mut unmodelled)?;
        attributes.convention = convention.into();
        linkage.string_attributes = attributes.strings.clone();
        Ok(Self { linkage, result, result_attributes, params, attributes, unmodelled })
    }
}

impl<'a> Cursor<'a> {
    /// Takes the linkage, calling convention and result attributes of a header or a call.
    pub(super) fn before_result_type(&mut self, outline: &Outline) -> Parsed<Prefix<'a>> {
        let mut prefix = Prefix::default();
        let mut first_unknown = None;
        loop {
            prefix.linkage.special_convention |=
                self.value_attributes((outline, true), &mut prefix.result, &mut prefix.unmodelled)?
                    || prefix.result.in_register;
            if self.starts_type() {
                return Ok(prefix);
            }
            let mut before = *self;
            match self.word() {
                "" => return first_unknown.as_mut().unwrap_or(&mut before).expected("a type"),
                "internal" | "private" => prefix.linkage.internal = true,
                "weak" | "linkonce" => prefix.linkage.interposable = true,
                "addrspace" => self.skip_group()?,
                "ccc" => {}
                word if matches!(
                    Treatment::listed(Position::Marker, word),
                    Some(Treatment::Harmless(_))
                ) => {}
                _ => {
                    prefix.linkage.names_convention = true;
                    prefix.convention = self.since(first_unknown.get_or_insert(before).here());
                }
            }
        }
    }
}
