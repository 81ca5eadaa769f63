//! Whether one lane of a replacement refines that of its source.

use super::{Cell, Lanes};

/// How a replacement fails to refine its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Flaw {
    /// A defined lane changed.
    WrongValue,
    /// A lane became poison or undef that was better defined.
    MorePoison,
    /// The replacement is undefined where the source is not.
    NewUb,
}

/// What is wrong with `actual`, given all that the source can give.
#[inline]
pub(crate) fn flaw(lanes: &Lanes, expected: &Cell, actual: &Cell) -> Option<Flaw> {
    if expected.poison || actual.opaque {
        return None;
    }
    if actual.poison {
        return Some(Flaw::MorePoison);
    }
    if actual.known.unknown == 0 {
        return (!lanes.admits(expected, actual.known.bits)).then_some(Flaw::WrongValue);
    }
    let is_listed = |list: &[u128]| actual.known.members().all(|value| list.contains(&value));
    if !expected.undef
        || actual.known.unknown & !expected.known.unknown != 0
        || !lanes.listed(expected).is_none_or(is_listed)
    {
        return Some(Flaw::MorePoison);
    }
    (!expected.known.contains(actual.known.bits)).then_some(Flaw::WrongValue)
}
