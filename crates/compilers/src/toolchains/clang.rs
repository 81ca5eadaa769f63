//! clang

use super::c_family::{self, C_FAMILY};
use crate::toolchain::{Frontend, Stage, Toolchain};

pub(super) static CLANG: Toolchain = Toolchain {
    name: "clang",
    installation: "apt-get install clang-22; it reads C",
    has_alias: |_| false,
    stage: Stage::Whole(&Frontend {
        recognises: |about| about.lines().next().is_some_and(|it| it.contains("clang version")),
        identify: |ask, flags| {
            let mut identity = c_family::identify(ask, flags, "__clang_major__ ")?;
            identity
                .iter_mut()
                .for_each(|it| (it.dialect.has_shufflevector, it.fuses) = (true, false));
            Ok(identity)
        },
        quiet_flags: &["-w", "-fno-crash-diagnostics", "-fno-color-diagnostics", "-xc"],
        crash_markers: &["command failed", "internal compiler error: "],
        ..C_FAMILY
    }),
    is_harmless: c_family::is_harmless,
    llvm_option: |option| Some(vec!["-mllvm".into(), option.into()]),
};
