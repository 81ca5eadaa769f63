//! Operands swapped. What has a canonical order gets it; the rest is swapped to see that it can be.

pub(crate) mod canonical;
pub(crate) mod swaps;
