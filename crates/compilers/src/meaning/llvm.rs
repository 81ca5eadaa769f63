//! What LLVM's own options say, to opt and llc or within another compiler.

use laneproof_ir::Flags as FastMath;

use super::{Contraction, Doubt, Meaning, Reach, UNSAFE};
use crate::flags::Flags;

const LICENCES: [(&str, FastMath); 5] = [
    ("enable-unsafe-fp-math", UNSAFE),
    ("enable-no-nans-fp-math", FastMath::NNAN),
    ("enable-no-infs-fp-math", FastMath::NINF),
    ("enable-no-signed-zeros-fp-math", FastMath::NSZ),
    ("enable-approx-func-fp-math", FastMath::AFN),
];

/// Parts of the names of the options that allow more than LangRef, in ways that are not followed.
/// The thousands of others choose passes and their limits.
const DOUBTFUL: [(&str, Reach); 3] = [
    (
        "unsafe assume-no- assume-default-is force-attribute forceattrs-csv polly-ignore-",
        Reach::All,
    ),
    (
        "limit-float-precision double-float-shrink allow-contract ffast-math fp-fast-convert \
         nvptx-fma-level vector-library gen-scalar-mass",
        Reach::Floats,
    ),
    ("nvptx-prec- rsqrt-approx", Reach::Estimates),
];

/// Adds to `meaning` what these options allow. Of several with one name, the last counts.
pub(crate) fn follow(flags: &Flags, meaning: &mut Meaning) {
    let is_on = |name: &str| {
        flags.has(|it| it == name)
            && !matches!(flags.value(name), Some("false" | "False" | "FALSE" | "0"))
    };
    meaning.fast_math.extend(LICENCES.iter().filter(|it| is_on(it.0)).map(|it| it.1));
    if flags.value("fp-contract") == Some("fast") || is_on("enable-unsafe-fp-math") {
        (meaning.contraction, meaning.lacks_fma) = (Contraction::Anywhere, false);
    }
    // The loop vectorizer takes a width that is forced for leave to reorder float sums.
    let is_forced = flags.value("force-vector-width").is_some_and(|it| !matches!(it, "0" | "1"));
    let reorders =
        !flags.has(|it| it == "hints-allow-reordering") || is_on("hints-allow-reordering");
    meaning.regroups_loops |= is_forced && reorders;
    meaning.flushes_subnormals |= ["denormal-fp-math", "denormal-fp-math-f32"]
        .iter()
        .any(|name| flags.value(name).is_some_and(flushes));
    for option @ (name, _) in flags.options() {
        let row = DOUBTFUL.iter().find(|row| row.0.split(' ').any(|it| name.contains(it)));
        let is_followed = LICENCES.iter().any(|it| it.0 == name);
        // Some of those that take a number are the roughest at zero.
        let is_off = matches!(flags.value(name), Some("false" | "none"));
        meaning
            .doubts
            .extend(row.filter(|_| !is_followed && !is_off).map(|it| Doubt::new(option, it.1)));
    }
}

/// Whether a denormal mode, such as `preserve-sign,ieee`, lets subnormals be flushed.
pub(crate) fn flushes(mode: &str) -> bool {
    mode.split(',').any(|it| it != "ieee")
}
