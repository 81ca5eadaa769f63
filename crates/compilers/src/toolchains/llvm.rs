//! opt and llc.

use crate::flags::name_of;
use crate::toolchain::{Stage, Toolchain};

pub(crate) static OPT: Toolchain = Toolchain { name: "opt", stage: Stage::Optimizer, ..LLVM };
pub(crate) static LLC: Toolchain = Toolchain { name: "llc", stage: Stage::BackEnd, ..LLVM };

const LLVM: Toolchain = Toolchain {
    name: "",
    installation: "apt-get install llvm-22 (Debian has 13 to 22), or name your own build after --",
    has_alias: |_| false,
    stage: Stage::Optimizer,
    is_harmless: |_, flag| is_harmless_in_llvm(flag),
    llvm_option: |option| Some(vec![option.into()]),
};

/// Parts of the names of LLVM's options and passes that load code, start a program or write a file.
const REACHING: &str = "plugin exec-on print-changed view- dot- output file -path -dir dump time-trace gcov save- -log";
/// Options that do none of that, whatever their names and values hold.
const HARMLESS: &[&str] = &["filetype", "mattr", "mcpu", "mtriple", "output-asm-variant"];

pub(super) fn is_harmless_in_llvm(flag: &str) -> bool {
    !matches!(name_of(flag), "load" | "o")
        && !flag.contains(['/', '%', '@'])
        && (HARMLESS.contains(&name_of(flag)) || !REACHING.split(' ').any(|it| flag.contains(it)))
}
