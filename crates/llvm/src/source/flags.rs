//! What the flags of a C compiler or of rustc say.

use std::ffi::OsString;
use std::ops::RangeInclusive;

use laneproof_ir::Flags as FastMath;

use super::Reader;
use crate::flags::Flags;
use crate::{Compiler, Tool};

/// How the options start that decide what some C means, beside those for the machine.
const MEANINGFUL: &[&str] = &[
    "D",
    "I",
    "U",
    "ansi",
    "ffreestanding",
    "fno-signed-char",
    "fno-strict-overflow",
    "fno-unsigned-char",
    "fpack-struct",
    "fshort-enums",
    "fsigned-char",
    "funsigned-char",
    "fwrapv",
    "idirafter",
    "imacros",
    "include",
    "iquote",
    "isystem",
    "std",
    "sysroot",
];

impl Flags {
    /// Without what says where the input and output are, and in which form.
    pub(super) fn for_source(&self) -> Self {
        self.without(|name| matches!(name, "c" | "x" | "xc" | "emit" | "crate-type" | "flto"))
    }

    /// With an option for the LLVM within a compiler.
    pub(crate) fn with_option_of_llvm(self, tool: Tool, option: &str) -> Self {
        match tool {
            Tool::Clang => self.with("-mllvm").with(option),
            Tool::Rustc => self.with(&format!("-Cllvm-args={option}")),
            _ => self.with(option),
        }
    }

    /// The lengths of scalable vectors that the options allow, if `least` is what the object asks.
    pub(crate) fn source_vector_bits(&self, least: u32) -> RangeInclusive<u32> {
        match self.value("msve-vector-bits").or(self.value("mrvv-vector-bits")) {
            Some("zvl") => least..=least,
            fixed => fixed.and_then(|it| it.parse().ok()).map_or(least..=u32::MAX, |it| it..=it),
        }
    }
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

impl Compiler {
    /// Whether it is a C compiler.
    pub fn reads_c(&self) -> bool {
        matches!(self.tool(), Tool::Gcc | Tool::Clang)
    }

    /// The flags with which clang gives some C the meaning that it has for this compiler. Of a
    /// compiler that reads no C, that is only its target.
    pub fn flags_for_clang(&self) -> Vec<OsString> {
        let target = self.triple().map(|triple| format!("--target={triple}").into());
        if !self.reads_c() {
            return target.into_iter().collect();
        }
        let is_kept = |name: &str| {
            name.starts_with('m') && name != "mllvm"
                || MEANINGFUL.iter().any(|it| name.starts_with(it))
        };
        let flags = self.invocation.flags.without(|name| !is_kept(name));
        // The words before the first option belong to the program, as in `nice gcc`.
        let words = flags.words().iter().skip_while(|it| !it.as_encoded_bytes().starts_with(b"-"));
        // Any compiler may fuse within an expression.
        target.into_iter().chain(["-ffp-contract=on".into()]).chain(words.cloned()).collect()
    }
}
