//! Which flags are safe to take from somebody else's file: a test's `RUN` line, or a stored finding.

use crate::Tool;

/// Parts of the names of LLVM's options and passes that load code, start a program or write a file.
const REACHING_IN_LLVM: &[&str] = &[
    "plugin",
    "exec-on",
    "print-changed",
    "view-",
    "dot-",
    "output",
    "file",
    "-path",
    "-dir",
    "dump",
    "time-trace",
    "gcov",
    "save-",
    "-log",
];
/// Options that do none of that, whatever their names and values hold.
const HARMLESS_IN_LLVM: &[&str] = &["filetype", "mattr", "mcpu", "mtriple", "output-asm-variant"];
/// How the options of a C compiler start that only choose a language, a machine or optimisations.
const HARMLESS_IN_C: &[&str] = &[
    "O", "D", "U", "I", "m", "f", "g", "w", "W", "std=", "target", "param", "ansi", "pedantic",
    "pipe",
];
/// Parts of the names of those that do more all the same.
const REACHING_IN_C: &[&str] = &[
    "plugin",
    "dump",
    "profile",
    "record",
    "coverage",
    "stack-usage",
    "-info",
    "report",
    "time-",
    "crash",
    "module",
    "use-ld",
    "diagnostics",
    "compare-debug",
    "split-dwarf",
    "gen-",
    "offload",
    "-file",
    "-path",
    "-dir",
    "output",
    "save-",
    "deps",
    "lto",
    "analyzer",
    "embed",
    "openmp",
    "Wa,",
    "Wl,",
    "Wp,",
];
/// The options of rustc's `-C` that only choose a machine or optimisations.
const HARMLESS_IN_RUST: &[&str] = &[
    "opt-level",
    "target-cpu",
    "target-feature",
    "overflow-checks",
    "debug-assertions",
    "debuginfo",
    "codegen-units",
    "panic",
    "relocation-model",
    "code-model",
    "no-vectorize-loops",
    "no-vectorize-slp",
    "force-frame-pointers",
];

/// The first of `flags` that could make `tool` load code, start a program or write a file.
pub fn reaching_flag<'a>(tool: Tool, flags: &[&'a str]) -> Option<&'a str> {
    let mut before = "";
    flags.iter().copied().find(|&flag| {
        let before = std::mem::replace(&mut before, flag);
        // A word that is no option's value would be taken for a program or the input.
        let is_stray = !flag.starts_with('-') && (!before.starts_with('-') || before.contains('='));
        is_stray
            || !match tool {
                Tool::Opt | Tool::Llc => is_harmless_in_llvm(flag),
                Tool::Gcc | Tool::Clang => is_harmless_in_c(before, flag),
                Tool::Rustc => is_harmless_in_rust(before, flag),
            }
    })
}

/// The name of an option; empty for any other word.
fn name_of(word: &str) -> &str {
    let option = word.strip_prefix('-').map_or("", |it| it.trim_start_matches('-'));
    option.split('=').next().unwrap_or(option)
}

fn is_harmless_in_llvm(flag: &str) -> bool {
    !matches!(name_of(flag), "load" | "o")
        && !flag.contains(['/', '%', '@'])
        && (HARMLESS_IN_LLVM.contains(&name_of(flag))
            || !REACHING_IN_LLVM.iter().any(|it| flag.contains(it)))
}

fn is_harmless_in_c(before: &str, flag: &str) -> bool {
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
                && HARMLESS_IN_C.iter().any(|it| option.starts_with(it))
                && !REACHING_IN_C.iter().any(|it| option.contains(it))
        }
    }
}

fn is_harmless_in_rust(before: &str, flag: &str) -> bool {
    let is_name = |value: &str| !value.contains(['/', '@']) && !value.ends_with(".json");
    let codegen = if before == "-C" { Some(flag) } else { flag.strip_prefix("-C") };
    match (codegen.map(|it| it.split_once('=').unwrap_or((it, ""))), name_of(flag)) {
        (Some(("llvm-args", list)), _) => list.split_whitespace().all(is_harmless_in_llvm),
        (Some((name, _)), _) => flag == "-C" || HARMLESS_IN_RUST.contains(&name),
        (None, "O" | "g" | "target" | "edition") => is_name(flag),
        (None, _) => matches!(before, "--target" | "--edition") && is_name(flag),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_flags_that_choose_a_machine_or_optimisations_pass() {
        for (tool, harmless, reaching) in [
            (Tool::Llc, "-O2 -regalloc basic -mattr=+sse2", "-pass-remarks-output=x -load @x -o=x"),
            (Tool::Opt, "-passes=sroa", "-passes=dot-cfg --load-pass-plugin=x stray"),
            (
                Tool::Gcc,
                "-O3 -march=native -fno-tree-vrp -DFILE=/x -I /y --param max-unroll-times=2 -Wall",
                "-B. -specs=x -wrapper -fplugin=x -Wa,-a=x -MD -fdump-tree-all -save-temps -o @x",
            ),
            (
                Tool::Clang,
                "--target=riscv64 -mllvm -slp-threshold=1",
                "-Xclang -fpass-plugin=x --config=x",
            ),
            (
                Tool::Rustc,
                "-O -C target-cpu=haswell --target x-y",
                "-Clinker=x -Zx -Cllvm-args=-load",
            ),
        ] {
            let harmless = Vec::from_iter(harmless.split(' '));
            assert_eq!(reaching_flag(tool, &harmless), None);
            for flag in reaching.split(' ') {
                assert_eq!(reaching_flag(tool, &[&harmless[..], &[flag]].concat()), Some(flag));
            }
        }
    }
}
