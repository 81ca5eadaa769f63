//! GCC

use laneproof_ir::Flags as FastMath;

use super::c_family::{self, C_FAMILY, Macros};
use crate::CompilerError;
use crate::flags::Flags;
use crate::meaning::{Contraction, FINITE, Meaning, UNSAFE, c};
use crate::toolchain::{Ask, Frontend, Pragmas, Said, Stage, Toolchain};

/// The first releases that have `__builtin_shufflevector`, and whose default is C23.
const WITH_SHUFFLEVECTOR: u32 = 12;
const WITH_C23: u32 = 15;
const INTERNAL_ERROR: &str = "internal compiler error: ";
/// How the options start that change what a program means or how it is linked, not which passes run.
const NO_PASSES: &str = "asynchronous-unwind bit-tests exceptions fp-int-builtin math-errno plt short-enums \
                         signed-zeros stack- trapping-math unwind";

pub(super) static GCC: Toolchain = Toolchain {
    name: "gcc",
    installation: "apt-get install gcc, or name your own build after --",
    has_alias: |name| name == "cc" || name.ends_with("-gcc"),
    stage: Stage::Whole(&GNU),
    is_harmless: c_family::is_harmless,
    llvm_option: |_| None,
};

pub(super) const GNU: Frontend = Frontend {
    // So does every GNU program.
    recognises: |about| about.contains("Free Software Foundation"),
    identify: |ask, flags| {
        let mut identity = c_family::identify(ask, flags, "__GNUC__")?;
        if let Some(it) = &mut identity {
            (it.dialect.has_shuffle, it.dialect.has_shufflevector) =
                (true, it.release >= Some(WITH_SHUFFLEVECTOR));
            it.standard = (it.release >= Some(WITH_C23)).then_some("-std=gnu23");
        }
        Ok(identity)
    },
    meaning,
    pragmas: Some(Pragmas::Gnu),
    names_target: true,
    crash_markers: &[INTERNAL_ERROR, "signal terminated program"],
    read_log,
    optimisations,
    ..C_FAMILY
};

/// Lists the options for optimisation, each with its state. Without an input, a flag for the linker
/// would make the list empty.
const LIST_OPTIONS: &[&str] = &["-Q", "--help=optimizers", "-fsyntax-only", "-xc", "-"];
/// The licences of those that are enabled.
const LICENCES: [(&str, FastMath); 4] = [
    ("unsafe-math-optimizations", FastMath::AFN),
    ("finite-math-only", FINITE),
    ("associative-math", FastMath::REASSOC),
    ("reciprocal-math", FastMath::ARCP),
];

fn meaning(ask: Ask, flags: &Flags) -> Result<Meaning, CompilerError> {
    let (macros, list) = (Macros::of(ask)?, ask(LIST_OPTIONS)?);
    let state = |name: &str| {
        let mut rests =
            list.lines().filter_map(|it| it.trim().strip_prefix("-f")?.strip_prefix(name));
        let rest = rests.find(|it| it.is_empty() || it.starts_with([' ', '\t', '=']))?;
        Some(rest.split_whitespace().next_back().unwrap_or_default())
    };
    let is_on = |name: &str| state(name) == Some("[enabled]");
    let mut meaning = Meaning {
        fast_math: LICENCES.iter().filter(|it| is_on(it.0)).map(|it| it.1).collect(),
        contraction: state("fp-contract")
            .and_then(Contraction::named)
            .unwrap_or(Contraction::Anywhere),
        lacks_fma: !macros.has("__FP_FAST_FMA"),
        regroups: macros.has_excess_precision(),
        wraps: is_on("wrapv"),
        has_single_constants: is_on("single-precision-constant"),
        doubts: c::doubts(flags, |stem| state(stem).is_some()),
        ..Meaning::default()
    };
    meaning.fast_math.set(FastMath::NSZ, state("signed-zeros") == Some("[disabled]"));
    c::hold_to_manual(&mut meaning, flags, FastMath::empty());
    if meaning.fast_math.contains(FastMath::AFN) {
        // Many of its unsafe folds ask for none of the parts, so those cannot be taken back alone.
        meaning.fast_math |= UNSAFE;
        meaning.flushes_subnormals = true;
    } else if macros.has("__STRICT_ANSI__") && !flags.has(|it| it == "ffp-contract") {
        // The list is printed before ISO mode has this effect.
        meaning.contraction = Contraction::Nowhere;
    }
    Ok(meaning)
}

fn read_log(log: &str) -> Said<'_> {
    let pass =
        log.lines().find_map(|line| Some(line.strip_prefix("during ")?.split_once(" pass: ")?.1));
    let Some(said) = log.split_once(INTERNAL_ERROR).and_then(|it| it.1.lines().next()) else {
        return Said { pass, ..Said::default() };
    };
    let mut message = said
        .trim_start_matches("in ")
        .trim_end_matches(|it: char| it == ':' || it.is_ascii_digit())
        .to_owned();
    // All instructions that fit no pattern fail one check, so their operation tells bugs apart.
    let instruction = log.split_once("\n(insn").and_then(|it| it.1.lines().nth(1));
    match instruction
        .and_then(|it| it.trim_start().strip_prefix('(')?.split([':', ' ', '/']).next())
    {
        Some(operation) => message.extend([", for ", operation]),
        None => message.extend(pass.into_iter().flat_map(|pass| [", during ", pass])),
    }
    // Its copies of a function have that function's name and a suffix.
    let function = log
        .lines()
        .rev()
        .find_map(|line| line.split_once(" function '")?.1.split(['\'', '.']).next());
    Said { message: Some(message), pass, function }
}

fn optimisations(ask: Ask) -> Result<Vec<String>, CompilerError> {
    let turned_off = |line: &str| {
        let name = line.trim().strip_prefix("-f")?.strip_suffix("[enabled]")?.trim_end();
        let is_pass = !name.contains('=') && !NO_PASSES.split(' ').any(|it| name.starts_with(it));
        is_pass.then(|| format!("-fno-{name}"))
    };
    Ok(ask(LIST_OPTIONS)?.lines().filter_map(turned_off).collect())
}
