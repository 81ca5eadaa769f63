//! Constants computed, and operations that do nothing removed.

mod arithmetic;
pub(crate) mod constants;
pub(crate) mod identities;
pub(crate) mod poison;
