//! rustc

use laneproof_emit::languages::RUST;

use super::llvm::is_harmless_in_llvm;
use crate::flags::{Flags, name_of};
use crate::meaning::{Doubt, Meaning, Reach, llvm};
use crate::toolchain::{Frontend, Identity, Said, Stage, Toolchain};

const OWN_CHECKS: [&str; 2] = ["internal compiler error: ", "panicked at "];
/// The options of `-C` that only choose a machine or optimisations.
const HARMLESS: &str = "opt-level target-cpu target-feature overflow-checks debug-assertions debuginfo codegen-units \
                        panic relocation-model code-model no-vectorize-loops no-vectorize-slp force-frame-pointers";
/// How the unstable options start that only choose a machine, passes or checks.
const KNOWN_UNSTABLE: &str = "codegen-backend cross-crate-inline inline- merge-functions mir- threads tune-cpu \
                              ub-checks unstable-options validate-mir verify-llvm-ir";

pub(super) static RUSTC: Toolchain = Toolchain {
    name: "rustc",
    installation: "rustup toolchain install stable",
    has_alias: |_| false,
    stage: Stage::Whole(&Frontend {
        syntax: &RUST,
        recognises: |about| about.starts_with("rustc "),
        identify: |ask, flags| {
            let about = ask(&["-vV"])?;
            let host = about.lines().find_map(|line| line.strip_prefix("host: "));
            Ok(Some(Identity::new(&RUST, flags.value("target").or(host).unwrap_or_default())))
        },
        compiles_own_c: false,
        dropped_options: &["emit", "crate-type"],
        split_response: |text| text.lines().map(Into::into).collect(),
        meaning: |_, flags| Ok(meaning(flags)),
        pragmas: None,
        quiet_flags: &[
            "--crate-type=lib",
            "--cap-lints=allow",
            "-Ccodegen-units=1",
            "-Cpanic=abort",
        ],
        object_flag: "--emit=obj",
        assembly_flag: "--emit=asm",
        // Unoptimised Rust calls its library for everything.
        helper_flags: &["-Copt-level=1", "-Cdebug-assertions=off"],
        own_routine: |_| None,
        report_flags: |has_main, _| {
            if has_main { &["-o", "repro"] } else { &["--crate-type=lib", "--emit=asm"] }
        },
        names_target: false,
        crash_markers: &[OWN_CHECKS[0], OWN_CHECKS[1], "interrupted by SIG"],
        read_log: |log| {
            let said = OWN_CHECKS.iter().find_map(|it| log.split_once(it)?.1.lines().next());
            let message = said
                .map(|it| it.trim_end_matches(|it: char| it == ':' || it.is_ascii_digit()).into());
            Said { message, ..Said::default() }
        },
        optimisations: |_| Ok(Vec::new()),
    }),
    is_harmless,
    llvm_option: |option| Some(vec![format!("-Cllvm-args={option}")]),
};

/// Rust has no option that changes what arithmetic means, but the LLVM within it has.
fn meaning(flags: &Flags) -> Meaning {
    let (mut meaning, mut for_llvm) = (Meaning::default(), Vec::new());
    for option @ (name, value) in flags.options() {
        let (group, rest) = match name {
            "codegen" => ("C", ""),
            _ => name.split_at_checked(1).unwrap_or_default(),
        };
        // As in `-C name=value` and `-Cname=value`.
        let (key, value) = match (rest, value.unwrap_or_default()) {
            ("", both) => both.split_once('=').unwrap_or((both, "")),
            joined => joined,
        };
        match (group, key.replace('_', "-").as_str()) {
            ("C", "llvm-args") => for_llvm.extend(value.split_whitespace().map(Into::into)),
            ("Z", key) if !KNOWN_UNSTABLE.split(' ').any(|it| key.starts_with(it)) => {
                meaning.doubts.push(Doubt::new(option, Reach::All));
            }
            _ => {}
        }
    }
    llvm::follow(&Flags::new(&for_llvm), &mut meaning);
    meaning
}

fn is_harmless(before: &str, flag: &str) -> bool {
    let is_name = |value: &str| !value.contains(['/', '@']) && !value.ends_with(".json");
    let codegen = if before == "-C" { Some(flag) } else { flag.strip_prefix("-C") };
    match (codegen.map(|it| it.split_once('=').unwrap_or((it, ""))), name_of(flag)) {
        (Some(("llvm-args", list)), _) => list.split_whitespace().all(is_harmless_in_llvm),
        (Some((name, _)), _) => flag == "-C" || HARMLESS.split(' ').any(|it| it == name),
        (None, "O" | "g" | "target" | "edition") => is_name(flag),
        (None, _) => matches!(before, "--target" | "--edition") && is_name(flag),
    }
}
