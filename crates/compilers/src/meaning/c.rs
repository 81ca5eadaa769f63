//! What the manuals of GCC and clang say of their options.
//!
//! A compiler is asked what its options come to, since that depends on its release and its target.
//! But it is under test: a licence that the command line plainly takes back stays taken.

use laneproof_ir::Flags as FastMath;

use super::{Contraction, Doubt, FINITE, Meaning, Reach, UNSAFE};
use crate::flags::Flags;

const FAST: FastMath = UNSAFE.union(FINITE);

/// Each option that grants licences, and the one that takes them back.
const SWITCHES: [(&str, &str, FastMath); 9] = [
    ("ffast-math", "fno-fast-math", FAST),
    ("funsafe-math-optimizations", "fno-unsafe-math-optimizations", UNSAFE),
    ("ffinite-math-only", "fno-finite-math-only", FINITE),
    ("fno-honor-nans", "fhonor-nans", FastMath::NNAN),
    ("fno-honor-infinities", "fhonor-infinities", FastMath::NINF),
    ("fno-signed-zeros", "fsigned-zeros", FastMath::NSZ),
    ("fassociative-math", "fno-associative-math", FastMath::REASSOC),
    ("freciprocal-math", "fno-reciprocal-math", FastMath::ARCP),
    ("fapprox-func", "fno-approx-func", FastMath::AFN),
];

/// Holds what a compiler has answered to what its options plainly say. `fast_model` is what its
/// `-ffp-model=fast` grants.
pub(crate) fn hold_to_manual(meaning: &mut Meaning, flags: &Flags, fast_model: FastMath) {
    let (mut allowed, mut contraction, mut wraps) = (FAST, None, false);
    for (name, value) in flags.options() {
        for (granting, taking, licences) in SWITCHES {
            if name == granting || name == taking {
                allowed.set(licences, name == granting);
                // In clang, those for a group also set contraction.
                contraction = contraction.filter(|_| !licences.contains(UNSAFE));
            }
        }
        match (name, value.unwrap_or_default()) {
            ("Ofast", _) | ("ffp-model", "aggressive") => (allowed, contraction) = (FAST, None),
            ("ffp-model", "fast") => (allowed, contraction) = (fast_model, None),
            ("ffp-model", "precise") => (allowed, contraction) = (FastMath::empty(), None),
            ("ffp-model", "strict") => {
                (allowed, contraction) = (FastMath::empty(), Some(Contraction::Nowhere));
            }
            ("ffp-contract", value) => contraction = Contraction::named(value),
            ("fwrapv", _) => wraps = true,
            ("fno-wrapv" | "fstrict-overflow", _) => wraps = false,
            _ => {}
        }
    }
    meaning.fast_math &= allowed;
    meaning.contraction = meaning.contraction.min(contraction.unwrap_or(Contraction::Anywhere));
    meaning.wraps |= wraps && !flags.has(|it| it == "ftrapv");
}

/// How the options start that are followed, or change no result; those with `-f` and `-m` are below.
const KNOWN: &str = "O W w D U I g l L M B Q v H std ansi pedantic pipe param target include imacros \
                     idirafter iquote isystem isysroot sysroot nostd no-canonical no-pie pie pthread \
                     rdynamic shared static save-temps gcc- Xclang Xpreprocessor Rpass";
/// The options whose next word is for another program.
const PASSING_ON: [&str; 3] = ["mllvm", "Xassembler", "Xlinker"];
/// How the `-f` options start, less any `no-`, that are followed here or by the clang that reads C.
const FOLLOWED: &str = "fast-math unsafe-math finite-math honor- signed-zeros associative-math reciprocal-math \
                        approx-func fp-model fp-contract denormal-fp-math single-precision-constant wrapv \
                        strict-overflow signed-char unsigned-char short-enums short-wchar pack-struct \
                        freestanding hosted ms-extensions gnu89-inline openmp";
/// The same for those that choose passes, checks, messages or the form of the object.
const HARMLESS: &str = "PIC PIE pic pie plt addrsig align- analyzer asm asynchronous-unwind builtin caret- \
                        cf-protection checking code-hoisting color- common crash-diag cx- data-sections dbg-cnt \
                        debug- delete-null diagnostics- direct-access disable- discard-value dump- dwarf \
                        eliminate-unused enable- error-limit exceptions excess-precision expensive-opt \
                        experimental-new-pass fat-lto file-prefix-map finite-loops fixed- float-store \
                        fp-exception-behavior function-sections gcse global-isel graphite ident inline \
                        integrated- ipa- ivopts jump-tables keep- lax-vector loop- lto macro- math-errno \
                        max-errors merge- message-length modulo-sched omit-frame opt-info optimize-sibling \
                        peel-loops permissive prefetch- protect-parens random-seed record- rename-reg reroll- \
                        rounding-math sanitize save-optimization schedule- semantic-interposition show- \
                        signaling-nans signed-bitfields slp-vectorize split-loops split-machine stack- \
                        strict-aliasing strict-enums strict-flex time- tls-model tracer trapping-math trapv tree- \
                        trivial-auto-var unique- unit-at unroll- unswitch- unwind-tables use-ld var-tracking \
                        vect verbose-asm verify- visibility web whole-program zero-";
/// The calling conventions that callers are made for.
const ABIS: &str = "sysv lp64 ilp32 aapcs altivec no-altivec elfv ibmlongdouble ieeelongdouble";

/// The options whose meaning is not known. `is_pass` is given what follows `-f` or `-fno-`.
pub(crate) fn doubts(flags: &Flags, is_pass: impl Fn(&str) -> bool) -> Vec<Doubt> {
    let starts = |name: &str, list: &str| list.split(' ').any(|it| name.starts_with(it));
    let reach = |name: &str, value: &str| match (name, name.strip_prefix('f')) {
        // Estimates with few steps of refinement, or none.
        ("mrecip", _) if value.contains(':') => Some(Reach::Estimates),
        _ if name.starts_with("mlow-precision") => Some(Reach::Estimates),
        ("mno-ieee-fp" | "ffp-eval-method" | "fveclib", _) => Some(Reach::Floats),
        // x87 quiets the NaNs that it only moves.
        ("mfpmath", _) if value != "sse" => Some(Reach::Floats),
        // clang cannot read C with this convention.
        ("mabi", _) if value == "ms" => Some(Reach::OwnC),
        ("mabi", _) => (!starts(value, ABIS)).then_some(Reach::All),
        ("mregparm" | "mrtd" | "msseregparm" | "mno-fp-ret-in-387", _) => Some(Reach::All),
        ("freg-struct-return" | "fpcc-struct-return" | "fsso-struct", _)
        | ("funsigned-bitfields" | "fno-signed-bitfields", _)
        | ("mstructure-size-boundary" | "mfp16-format", _) => Some(Reach::OwnC),
        (_, Some(stem)) => {
            let stem = stem.strip_prefix("no-").unwrap_or(stem);
            let is_known = starts(stem, FOLLOWED) || starts(stem, HARMLESS) || is_pass(stem);
            (!is_known).then_some(Reach::All)
        }
        _ => (!name.starts_with('m') && !starts(name, KNOWN)).then_some(Reach::All),
    };
    let mut is_passed_on = false;
    let doubt = |option @ (name, value): (&str, Option<&str>)| {
        let passes_on = PASSING_ON.contains(&name);
        let is_own = !std::mem::replace(&mut is_passed_on, passes_on && value.is_none());
        let reach = reach(name, value.unwrap_or_default()).filter(|_| is_own && !passes_on);
        Some(Doubt::new(option, reach?))
    };
    flags.options().filter_map(doubt).collect()
}
