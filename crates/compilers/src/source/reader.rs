//! What is known of a compiler of source.

use laneproof_emit::Dialect;

use crate::toolchain::Frontend;

/// A compiler that reads source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader {
    pub(crate) frontend: &'static Frontend,
    pub(crate) dialect: Dialect,
    /// The major version of a C compiler.
    pub(crate) release: Option<u32>,
    /// The flag that gives clang its default language.
    pub(crate) standard: Option<&'static str>,
    /// The target features whose intrinsics it takes.
    pub(crate) features: &'static [&'static str],
}
