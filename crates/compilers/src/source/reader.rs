//! What is known of a compiler of source.

use laneproof_emit::Dialect;

use crate::toolchain::Frontend;

/// A compiler that reads source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader {
    pub(crate) frontend: &'static Frontend,
    pub(crate) dialect: Dialect,
    /// Whether it fuses a product and a sum of different statements without being asked.
    pub(crate) fuses: bool,
    /// The major version of a C compiler.
    pub(crate) release: Option<u32>,
    /// The flag that gives clang its default language.
    pub(crate) standard: Option<&'static str>,
}
