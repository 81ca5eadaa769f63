//! Structs and arrays, which the reader takes apart into their scalars and vectors.

use std::ops::Range;

use super::body::{BodyReader, Local};
use super::{Parsed, malformed, unsupported};
use crate::{Operands, Shape, Type};

/// How many scalars and vectors an aggregate value may hold.
const MAX_MEMBERS: usize = 64;

impl BodyReader<'_, '_> {
    /// The types of the scalars and vectors in a value of this shape.
    pub(super) fn members(shape: &Shape) -> Parsed<Vec<Type>> {
        let is_empty = |it: &Shape| it.leaf_count() == 0;
        if shape.any(is_empty) || shape.leaf_count() > MAX_MEMBERS {
            return unsupported(format!("an aggregate of no or over {MAX_MEMBERS} members"));
        }
        if shape.any(Shape::is_packed) {
            return unsupported("a packed struct as a value");
        }
        let members = shape.leaves();
        if members.contains(&Type::VOID) && !matches!(shape, Shape::Leaf(_)) {
            return unsupported("an aggregate that holds void");
        }
        Ok(members)
    }

    /// Reads an operand of this shape, and returns its scalars and vectors.
    pub(super) fn members_of(&mut self, shape: &Shape) -> Parsed<Operands> {
        let (open, close, parts) = match shape {
            Shape::Leaf(ty) => return Ok(Operands::from_slice(&[self.operand(*ty)?])),
            Shape::Struct(members) | Shape::Packed(members) => (b'{', b'}', members.len()),
            Shape::Array(length, _) => (b'[', b']', *length),
        };
        let (types, mut members) = (Self::members(shape)?, Operands::new());
        if self.cursor.eat(open) {
            for index in 0..parts {
                if index > 0 {
                    self.cursor.expect(b',')?;
                }
                let (part, _) = self.part(shape, index)?;
                members.extend(self.member_of_shape(part)?);
            }
            self.cursor.expect(close)?;
        } else if matches!(self.cursor.peek_word(), "poison" | "undef" | "zeroinitializer") {
            let word = self.cursor;
            for ty in types {
                self.cursor = word;
                members.push(self.operand(ty)?);
            }
        } else if self.cursor.peek_word() == "c" {
            return unsupported("a string constant");
        } else if let Local::Aggregate(aggregate) = self.local(shape)? {
            members = aggregate.1;
        }
        Ok(members)
    }

    /// A type, which must be `expected`, and an operand.
    pub(super) fn member_of_shape(&mut self, expected: &Shape) -> Parsed<Operands> {
        match self.cursor.shape(self.context.outline)? {
            found if found == *expected => self.members_of(expected),
            found => malformed(self.start, format!("expected {expected}, not {found}")),
        }
    }

    /// Part `index` of an aggregate, and the number of leaves before it.
    fn part<'s>(&self, shape: &'s Shape, index: usize) -> Parsed<(&'s Shape, usize)> {
        match shape {
            Shape::Struct(members) if index < members.len() => {
                Ok((&members[index], members[..index].iter().map(Shape::leaf_count).sum()))
            }
            Shape::Array(length, member) if index < *length => {
                Ok((member, index * member.leaf_count()))
            }
            _ => malformed(self.start, format!("{shape} has no member {index}")),
        }
    }

    /// Reads `, 0, 1`, and returns the part that it leads to and that part's leaves.
    fn path<'s>(&mut self, mut shape: &'s Shape) -> Parsed<(&'s Shape, Range<usize>)> {
        let mut first = 0;
        self.cursor.expect(b',')?;
        loop {
            let index = self.cursor.count()?;
            let (part, before) = self.part(shape, index)?;
            (shape, first) = (part, first + before);
            let mut ahead = self.cursor;
            if !ahead.eat(b',') || ahead.peek() == Some(b'!') {
                return Ok((shape, first..first + shape.leaf_count()));
            }
            self.cursor = ahead;
        }
    }

    pub(super) fn insert_member(&mut self) -> Parsed<Local> {
        let shape = self.cursor.shape(self.context.outline)?;
        let mut members = self.members_of(&shape)?;
        self.cursor.expect(b',')?;
        let inserted_shape = self.cursor.shape(self.context.outline)?;
        let inserted = self.members_of(&inserted_shape)?;
        let (part, leaves) = self.path(&shape)?;
        if *part != inserted_shape {
            return malformed(self.start, format!("this member is {part}, not {inserted_shape}"));
        }
        members[leaves].copy_from_slice(&inserted);
        Ok(Local::Aggregate((shape, members).into()))
    }

    pub(super) fn extract_member(&mut self) -> Parsed<Local> {
        let shape = self.cursor.shape(self.context.outline)?;
        let members = self.members_of(&shape)?;
        Ok(match self.path(&shape)? {
            (Shape::Leaf(_), leaves) => Local::Value(members[leaves.start]),
            (part, leaves) => Local::Aggregate((part.clone(), members[leaves].into()).into()),
        })
    }
}
