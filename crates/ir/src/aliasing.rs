//! What metadata promises of the memory that an instruction touches: TBAA, scopes and invariance.

use std::ops::Range;

/// A `!tbaa` tag.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeTag {
    /// The name of each type from the base up to the root, with the offset of the access in it.
    pub(crate) path: Vec<(Box<str>, u64)>,
    /// The position in that path of the type that is accessed.
    pub(crate) accessed: usize,
    pub(crate) is_constant: bool,
}

impl TypeTag {
    /// Whether accesses with these tags never overlap: they have one root, and neither lies on the
    /// other's path.
    pub fn excludes(&self, other: &Self) -> bool {
        self.path.last() == other.path.last()
            && !self.path.ends_with(&other.path)
            && !other.path.ends_with(&self.path)
    }

    /// Whether it promises all that `other` does.
    pub fn implies(&self, other: &Self) -> bool {
        self.path.ends_with(&other.path) && self.is_constant >= other.is_constant
    }

    /// Whether nothing changes the memory.
    pub fn is_constant(&self) -> bool {
        self.is_constant
    }
}

/// An alias scope.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub(crate) name: Box<str>,
    pub(crate) domain: Box<str>,
}

/// The alias metadata of one instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Aliasing {
    /// `!tbaa`
    pub tag: Option<TypeTag>,
    /// `!tbaa.struct`: the bytes of each field of a copy, with its tag.
    pub fields: Vec<(Range<u64>, TypeTag)>,
    /// `!alias.scope`, or the scope that is declared.
    pub scopes: Vec<Scope>,
    /// `!noalias`
    pub apart_from: Vec<Scope>,
    /// `!invariant.load`
    pub is_invariant: bool,
}

impl Aliasing {
    /// Its scopes in each domain by which `other` promises not to overlap it.
    pub fn scopes_excluded_by(&self, other: &Self) -> Vec<Vec<&Scope>> {
        let mut scopes = Vec::from_iter(&self.scopes);
        scopes.sort_by_key(|it| &it.domain);
        let domains = scopes.chunk_by(|a, b| a.domain == b.domain);
        domains
            .filter(|all| all.iter().all(|it| other.apart_from.contains(it)))
            .map(Vec::from)
            .collect()
    }

    /// Whether nothing changes the memory.
    pub fn is_constant(&self) -> bool {
        self.is_invariant || self.tag.as_ref().is_some_and(TypeTag::is_constant)
    }
}
