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
    /// `<{ a, b }>`. It lays out memory, but no function takes or gives one.
    Packed(Vec<Shape>),
    /// `[n x a]`
    Array(usize, Box<Shape>),
}

impl Shape {
    /// The types of its scalars and vectors, in order.
    pub fn leaves(&self) -> Vec<Type> {
        match self {
            Self::Leaf(ty) => vec![*ty],
            Self::Struct(members) | Self::Packed(members) => {
                members.iter().flat_map(Self::leaves).collect()
            }
            Self::Array(length, member) => member.leaves().repeat(*length),
        }
    }

    /// The number of its scalars and vectors.
    pub(crate) fn leaf_count(&self) -> usize {
        match self {
            Self::Leaf(_) => 1,
            Self::Struct(members) | Self::Packed(members) => {
                members.iter().map(Self::leaf_count).fold(0, usize::saturating_add)
            }
            Self::Array(length, member) => member.leaf_count().saturating_mul(*length),
        }
    }

    /// The members of a struct.
    pub(crate) fn fields(&self) -> &[Self] {
        if let Self::Struct(members) | Self::Packed(members) = self { members } else { &[] }
    }

    pub(crate) fn is_packed(&self) -> bool {
        matches!(self, Self::Packed(_))
    }

    /// Whether it, or any part of it, is so.
    pub(crate) fn any(&self, is_so: fn(&Self) -> bool) -> bool {
        is_so(self)
            || matches!(self, Self::Array(_, member) if member.any(is_so))
            || self.fields().iter().any(|it| it.any(is_so))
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
            Self::Packed(members) => write!(f, "<{}>", Self::Struct(members.clone())),
            Self::Array(length, member) => write!(f, "[{length} x {member}]"),
        }
    }
}
