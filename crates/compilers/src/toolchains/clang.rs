//! clang

use std::ffi::OsString;

use laneproof_ir::Flags as FastMath;

use super::c_family::{self, C_FAMILY, Macros};
use crate::CompilerError;
use crate::flags::Flags;
use crate::meaning::{Contraction, FINITE, Meaning, UNSAFE, c, llvm};
use crate::response::split_as_gnu;
use crate::toolchain::{Ask, Frontend, Pragmas, Stage, Toolchain};

/// The first release whose `-ffp-model=fast` honours NaNs and infinities.
const WITH_AGGRESSIVE_MODEL: i8 = 20;
/// Makes the driver print the options that it would give the compiler proper.
pub(crate) const SHOW_JOBS: [&str; 4] = ["-###", "-S", "-xc", "-"];
/// Those of them that grant licences.
const LICENCES: [(&str, FastMath); 10] = [
    ("ffast-math", UNSAFE.union(FINITE)),
    ("funsafe-math-optimizations", UNSAFE),
    ("menable-unsafe-fp-math", UNSAFE),
    ("ffinite-math-only", FINITE),
    ("menable-no-nans", FastMath::NNAN),
    ("menable-no-infs", FastMath::NINF),
    ("fno-signed-zeros", FastMath::NSZ),
    ("mreassociate", FastMath::REASSOC),
    ("freciprocal-math", FastMath::ARCP),
    ("fapprox-func", FastMath::AFN),
];

pub(super) static CLANG: Toolchain = Toolchain {
    name: "clang",
    installation: "apt-get install clang-22; it reads C",
    has_alias: |_| false,
    stage: Stage::Whole(&Frontend {
        recognises: |about| about.lines().next().is_some_and(|it| it.contains("clang version")),
        identify: |ask, flags| {
            let mut identity = c_family::identify(ask, flags, "__clang_major__")?;
            identity.iter_mut().for_each(|it| it.dialect.has_shufflevector = true);
            Ok(identity)
        },
        meaning,
        pragmas: Some(Pragmas::Clang),
        quiet_flags: &["-w", "-fno-crash-diagnostics", "-fno-color-diagnostics", "-xc"],
        crash_markers: &["command failed", "internal compiler error: "],
        ..C_FAMILY
    }),
    is_harmless: c_family::is_harmless,
    llvm_option: |option| Some(vec!["-mllvm".into(), option.into()]),
};

fn meaning(ask: Ask, flags: &Flags) -> Result<Meaning, CompilerError> {
    let (macros, jobs) = (Macros::of(ask)?, ask(&SHOW_JOBS)?);
    let is_recent = macros.number("__clang_major__") >= Some(WITH_AGGRESSIVE_MODEL);
    let (mut meaning, for_llvm) = read_jobs(&jobs);
    c::hold_to_manual(&mut meaning, flags, if is_recent { UNSAFE } else { UNSAFE | FINITE });
    meaning.flushes_subnormals |= meaning.fast_math.contains(FastMath::REASSOC | FastMath::AFN);
    meaning.regroups = macros.has_excess_precision();
    meaning.doubts = c::doubts(flags, |_| false);
    llvm::follow(&for_llvm, &mut meaning);
    Ok(meaning)
}

/// What the answer to [`SHOW_JOBS`] says, and the options in it that are for LLVM.
pub(crate) fn read_jobs(jobs: &str) -> (Meaning, Flags) {
    let job = jobs.lines().find(|line| line.contains("\"-cc1\"")).unwrap_or_default();
    let mut words = split_as_gnu(job).into_iter().map(OsString::from);
    let (mut own, mut for_llvm) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        if word == "-mllvm" { for_llvm.extend(words.next()) } else { own.push(word) }
    }
    let own = Flags::new(&own);
    let has = |name: &str| own.has(|it| it == name);
    let meaning = Meaning {
        fast_math: LICENCES.iter().filter(|it| has(it.0)).map(|it| it.1).collect(),
        contraction: own.value("ffp-contract").and_then(Contraction::named).unwrap_or_default(),
        flushes_subnormals: ["fdenormal-fp-math", "fdenormal-fp-math-f32"]
            .iter()
            .any(|name| own.value(name).is_some_and(llvm::flushes)),
        wraps: has("fwrapv") && !has("ftrapv"),
        has_single_constants: has("cl-single-precision-constant"),
        ..Meaning::default()
    };
    (meaning, Flags::new(&for_llvm))
}
