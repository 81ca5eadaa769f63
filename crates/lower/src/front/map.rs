//! Where each byte of a value comes from.

use smallvec::SmallVec;

use crate::graph::Id;
use crate::select::Byte;

/// The bytes of one value. A lane that is not whole bytes is padded to them.
pub(super) type Map = SmallVec<[Byte; 64]>;

/// The first bytes of a node.
pub(super) fn bytes_of(id: Id, count: usize) -> impl Iterator<Item = Byte> {
    (0..count as u8).map(move |at| Byte::Of(id, at))
}
