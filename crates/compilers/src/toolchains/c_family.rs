//! What GCC and clang have in common.

use laneproof_emit::languages::C;

use super::llvm::is_harmless_in_llvm;
use crate::CompilerError;
use crate::flags::{Flags, name_of};
use crate::meaning::Meaning;
use crate::response::split_as_gnu;
use crate::toolchain::{Ask, Frontend, Identity, Said};

pub(super) const C_FAMILY: Frontend = Frontend {
    syntax: &C,
    recognises: |_| false,
    identify: |_, _| Ok(None),
    compiles_own_c: true,
    dropped_options: &["c", "x", "xc", "flto"],
    split_response: split_as_gnu,
    meaning: |_, _| Ok(Meaning::default()),
    pragmas: None,
    quiet_flags: &["-w", "-xc"],
    object_flag: "-c",
    assembly_flag: "-S",
    helper_flags: &["-O0", "-fno-builtin", "-fno-sanitize=all", "-ffunction-sections"],
    own_routine: bit_routine,
    report_flags: |has_main, is_cross| match (has_main, is_cross) {
        (true, true) => &["-static", "-lm", "-o", "repro"],
        (true, false) => &["-lm", "-o", "repro"],
        (false, _) => &["-S"],
    },
    names_target: false,
    crash_markers: &[],
    read_log: |_| Said::default(),
    optimisations: |_| Ok(Vec::new()),
};

/// A compiler's predefined macros.
pub(super) struct Macros(String);

impl Macros {
    pub(super) fn of(ask: Ask) -> Result<Self, CompilerError> {
        ask(&["-dM", "-E", "-xc", "-"]).map(Self)
    }

    /// Whether the name of one starts so.
    pub(super) fn has(&self, start: &str) -> bool {
        self.definitions().any(|it| it.starts_with(start))
    }

    pub(super) fn number(&self, name: &str) -> Option<i8> {
        self.definitions().find_map(|it| it.strip_prefix(name)?.strip_prefix(' '))?.parse().ok()
    }

    /// Whether C's floats are computed in a wider type, as on x87.
    pub(super) fn has_excess_precision(&self) -> bool {
        matches!(self.number("__FLT_EVAL_METHOD__"), Some(-1 | 1 | 2))
    }

    fn definitions(&self) -> impl Iterator<Item = &str> {
        self.0.lines().filter_map(|line| line.strip_prefix("#define "))
    }
}

/// The features whose intrinsics can be written, as `-mattr` spells them. Each comes with those before it.
const FEATURES: &[&str] = &["sse2", "ssse3", "sse4.1", "avx", "avx2"];

/// What its predefined macros say, of which `major` has its release.
pub(super) fn identify(
    ask: Ask,
    flags: &Flags,
    major: &str,
) -> Result<Option<Identity>, CompilerError> {
    let (mut identity, macros) =
        (Identity::new(&C, ask(&["-dumpmachine"])?.trim()), Macros::of(ask)?);
    let number = |name: &str| macros.number(name).map(i8::unsigned_abs);
    // Its canary lies in a thread's storage, which the executor has not.
    let has_canary = macros.has("__SSP") && !flags.has(|it| it.starts_with("fstack-protector"));
    identity.needed_flag = has_canary.then_some("-fno-stack-protector");
    let is_on = |it: &&str| macros.has(&format!("__{}__", it.to_uppercase().replace('.', "_")));
    identity.features = &FEATURES[..FEATURES.partition_point(is_on)];
    identity.dialect.pointer_bits = 8 * number("__SIZEOF_POINTER__").unwrap_or(8).min(16);
    Ok(number(major).map(|it| Identity { release: Some(it.into()), ..identity }))
}

/// How the options start that only choose a language, a machine or optimisations.
const HARMLESS: &str = "O D U I m f g w W std= target param ansi pedantic pipe";
/// Parts of the names of those that do more all the same.
const REACHING: &str = "plugin dump profile record coverage stack-usage -info report time- crash module use-ld \
                        diagnostics compare-debug split-dwarf gen- offload -file -path -dir output save- \
                        deps lto analyzer embed openmp Wa, Wl, Wp,";

pub(super) fn is_harmless(before: &str, flag: &str) -> bool {
    let option = flag.trim_start_matches('-');
    let is_preprocessing = |word: &str| ["-D", "-U", "-I"].iter().any(|it| word.starts_with(it));
    match before {
        _ if flag.starts_with('@') => false,
        "-mllvm" => is_harmless_in_llvm(flag),
        "-D" | "-U" | "-I" | "-target" | "--param" => true,
        _ if is_preprocessing(flag) || matches!(flag, "-c" | "-S") => true,
        _ if flag.starts_with("-mllvm") => flag == "-mllvm",
        _ => {
            flag.starts_with('-')
                && !flag.starts_with("-wr")
                && !flag.contains('/')
                && (!flag.starts_with("--") || ["target", "param"].contains(&name_of(flag)))
                && HARMLESS.split(' ').any(|it| option.starts_with(it))
                && !REACHING.split(' ').any(|it| option.contains(it))
        }
    }
}

/// The routines of libgcc that count or move the bits of `x`, each with its result and its work.
const BIT_ROUTINES: [(&str, &str, &str); 6] = [
    ("popcount", "int", "for (; x; x >>= 1) n += x & 1;"),
    ("parity", "int", "for (; x; x >>= 1) n ^= x & 1;"),
    ("clz", "int", "for (n = 8 * sizeof x; x; x >>= 1) n--;"),
    ("ctz", "int", "for (; x && !(x & 1); x >>= 1) n++;"),
    ("ffs", "int", "if (x) for (n = 1; !(x & 1); x >>= 1) n++;"),
    ("bswap", "", "for (unsigned i = 0; i < sizeof x; i++, x >>= 8) n = n << 8 | (x & 255);"),
];

/// The definition in C of such a routine.
fn bit_routine(name: &str) -> Option<String> {
    let (stem, mode) = name.strip_prefix("__")?.split_at_checked(name.len().checked_sub(5)?)?;
    let ty = [("si2", "u32"), ("di2", "u64")].into_iter().find(|it| it.0 == mode)?.1;
    let (_, result, work) = BIT_ROUTINES.into_iter().find(|it| it.0 == stem)?;
    let result = if result.is_empty() { ty } else { result };
    Some(format!(
        "__attribute__((weak)) {result} {name}({ty} x) {{ {result} n = 0; {work} return n; }}\n"
    ))
}
