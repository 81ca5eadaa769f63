//! What is known of a compiler of source.

use laneproof_emit::Dialect;
use laneproof_ir::Flags as FastMath;

use crate::flags::Flags;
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

impl Reader {
    /// The fast-math flags that the options grant to every operation, and whether they let subnormals
    /// be flushed.
    pub(crate) fn float_licences(&self, flags: &Flags) -> (FastMath, bool) {
        let finite = FastMath::NNAN | FastMath::NINF;
        let mut licences = FastMath::empty();
        for option in flags.options() {
            licences |= match option {
                ("Ofast" | "ffast-math", _) | ("ffp-model", Some("fast" | "aggressive")) => {
                    FastMath::FAST
                }
                ("funsafe-math-optimizations", _) => FastMath::FAST - finite,
                ("ffinite-math-only", _) => finite,
                ("fno-honor-nans", _) => FastMath::NNAN,
                ("fno-honor-infinities", _) => FastMath::NINF,
                ("fno-signed-zeros", _) => FastMath::NSZ,
                ("fassociative-math", _) => FastMath::REASSOC,
                ("freciprocal-math" | "mrecip", _) => FastMath::ARCP,
                ("fapprox-func", _) => FastMath::AFN,
                _ => FastMath::empty(),
            };
        }
        let flushes = licences.contains(FastMath::REASSOC | FastMath::AFN)
            || flags.value("fdenormal-fp-math").is_some_and(|it| it != "ieee");
        if flags.value("ffp-contract").map_or(self.fuses, |it| it.starts_with("fast")) {
            licences |= FastMath::CONTRACT;
        }
        (licences, flushes)
    }
}
