//! GCC

use super::c_family::{self, C_FAMILY};
use crate::CompilerError;
use crate::toolchain::{Ask, Frontend, Said, Stage, Toolchain};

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
        let mut identity = c_family::identify(ask, flags, "__GNUC__ ")?;
        if let Some(it) = &mut identity {
            (it.dialect.has_shuffle, it.dialect.has_shufflevector) =
                (true, it.release >= Some(WITH_SHUFFLEVECTOR));
            it.standard = (it.release >= Some(WITH_C23)).then_some("-std=gnu23");
        }
        Ok(identity)
    },
    names_target: true,
    crash_markers: &[INTERNAL_ERROR, "signal terminated program"],
    read_log,
    optimisations,
    ..C_FAMILY
};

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
    Ok(ask(&["-Q", "--help=optimizers"])?.lines().filter_map(turned_off).collect())
}
