//! The shapes of aggregates.

use std::fmt;

use crate::Type;

/// How an aggregate nests its scalars and vectors.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One scalar or vector.
    Leaf(Type),
    /// `{ a, b }`
    Struct(Vec<Shape>),
    /// `[n x a]`
    Array(usize, Box<Shape>),
}

impl Shape {
    /// The types of its scalars and vectors, in order.
    pub fn leaves(&self) -> Vec<Type> {
        match self {
            Self::Leaf(ty) => vec![*ty],
            Self::Struct(members) => members.iter().flat_map(Self::leaves).collect(),
            Self::Array(length, member) => member.leaves().repeat(*length),
        }
    }

    /// The number of its scalars and vectors.
    pub(crate) fn leaf_count(&self) -> usize {
        match self {
            Self::Leaf(_) => 1,
            Self::Struct(members) => {
                members.iter().map(Self::leaf_count).fold(0, usize::saturating_add)
            }
            Self::Array(length, member) => member.leaf_count().saturating_mul(*length),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaf(ty) => ty.fmt(f),
            Self::Struct(members) => {
                let members: Vec<_> = members.iter().map(Self::to_string).collect();
                write!(f, "{{ {} }}", members.join(", "))
            }
            Self::Array(length, member) => write!(f, "[{length} x {member}]"),
        }
    }
}

/// [`Shape`] is closed and has no packed structs. Within the reader one is a struct whose first
/// member is `void`, which no real struct can have; no function is given such a shape.
impl Shape {
    pub(crate) fn packed(mut members: Vec<Self>) -> Self {
        members.insert(0, Self::Leaf(Type::VOID));
        Self::Struct(members)
    }

    pub(crate) fn is_packed(&self) -> bool {
        matches!(self, Self::Struct(members) if members.first() == Some(&Self::Leaf(Type::VOID)))
    }

    /// The members of a struct.
    pub(crate) fn fields(&self) -> &[Self] {
        match self {
            Self::Struct(members) => &members[usize::from(self.is_packed())..],
            _ => &[],
        }
    }
}
