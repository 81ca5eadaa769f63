//! What the flags of a C compiler say.

use std::ffi::OsString;
use std::ops::RangeInclusive;

use crate::Compiler;
use crate::flags::Flags;

/// How the options start that find headers and define macros.
const PREPROCESSING: &[&str] =
    &["D", "I", "U", "Wp,", "idirafter", "imacros", "include", "iquote", "isystem"];
/// How the other options start that decide what some C means, beside those for the machine.
const MEANINGFUL: &str = "ansi ffreestanding fgnu89-inline fhosted fms-extensions fno-pack-struct fno-short- \
                          fno-signed-char fno-unsigned-char fpack-struct fshort- fsigned-char funsigned-char \
                          std sysroot";

impl Flags {
    /// Without what only the preprocessor needs, and the folders that are renamed.
    pub(crate) fn without_preprocessor(&self) -> Self {
        self.without(|name| {
            name.ends_with("prefix-map") || PREPROCESSING.iter().any(|it| name.starts_with(it))
        })
    }

    /// The lengths of scalable vectors that the options allow, if `least` is what the object asks.
    pub(crate) fn source_vector_bits(&self, least: u32) -> RangeInclusive<u32> {
        match self.value("msve-vector-bits").or(self.value("mrvv-vector-bits")) {
            Some("zvl") => least..=least,
            fixed => fixed.and_then(|it| it.parse().ok()).map_or(least..=u32::MAX, |it| it..=it),
        }
    }
}

impl Compiler {
    /// Whether it is a C compiler.
    pub fn reads_c(&self) -> bool {
        self.invocation.reader.is_some_and(|it| it.frontend.compiles_own_c)
    }

    /// The flags with which clang gives some C the meaning that it has for this compiler. Of a
    /// compiler that reads no C, that is only its target.
    pub fn flags_for_clang(&self) -> Vec<OsString> {
        let target = self.triple().map(|triple| format!("--target={triple}").into());
        if !self.reads_c() {
            return target.into_iter().collect();
        }
        let is_kept = |name: &str| {
            name.starts_with('m') && !matches!(name, "mllvm" | "mtune" | "mfpmath")
                || MEANINGFUL
                    .split(' ')
                    .chain(PREPROCESSING.iter().copied())
                    .any(|it| name.starts_with(it))
        };
        let flags = self.invocation.flags.without(|name| !is_kept(name));
        // The words before the first option belong to the program, as in `nice gcc`.
        let words = flags.words().iter().skip_while(|it| !it.as_encoded_bytes().starts_with(b"-"));
        let standard = self.invocation.reader.and_then(|it| it.standard);
        let defaults = self.meaning.flags_for_clang().into_iter().chain(standard).map(Into::into);
        target.into_iter().chain(defaults).chain(words.cloned()).collect()
    }
}
