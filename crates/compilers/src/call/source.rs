//! What a module's text says about running its code.

use std::collections::HashSet;

use super::signature::Preamble;
use crate::tokens;

/// The facts of one module that its functions' own attributes do not hold.
#[derive(Debug, Default)]
pub(crate) struct Source {
    /// Its `target triple`, and its choice of a calling convention.
    pub(super) preamble: Preamble,
    pub(crate) triple: Option<String>,
    /// The variables that it declares.
    pub(super) declared: HashSet<String>,
}

impl Source {
    pub(crate) fn read(text: &str) -> Self {
        let (mut source, mut preamble) = (Self::default(), String::new());
        for line in text.lines().map(str::trim_start) {
            if line.starts_with("target triple") {
                source.triple = line.split('"').nth(1).map(Into::into);
                preamble.extend([line, "\n"]);
            } else if line.starts_with('!')
                && let Some((_, rest)) = line.split_once("!\"target-abi\"")
                && let Some(abi) = rest.split('"').nth(1)
            {
                preamble += "!llvm.module.flags = !{!0}\n";
                preamble += &format!("!0 = !{{i32 1, !\"target-abi\", !\"{abi}\"}}\n");
            } else if line.starts_with('@')
                && matches!(tokens::words(line).nth(1), Some("external" | "extern_weak"))
            {
                source.declared.extend(tokens::globals(line).next().map(Into::into));
            }
        }
        Self { preamble: preamble.into(), ..source }
    }
}
