//! The target that a finding is for.

use std::path::Path;

use laneproof_exec::Target;

use crate::{Finding, Record};

/// The architecture that a compiler's command or the reproducer names, if either does.
pub(crate) fn target_of(finding: &Finding) -> Option<&str> {
    let written = || {
        let line = finding.repro.lines().find_map(|line| line.strip_prefix("target triple"))?;
        line.split('"').nth(1)
    };
    let triple = triple_of(&finding.record).or_else(written)?;
    Target::of_triple(triple).map(|target| target.name).or(triple.split('-').next())
}

/// The triple that a compiler's flags or its name give.
pub(crate) fn triple_of(record: &Record) -> Option<&str> {
    let command = &record.compiler.as_ref()?.command;
    let flagged = command.iter().enumerate().rev().find_map(|(at, word)| {
        let flag = word.strip_prefix('-')?.trim_start_matches('-');
        let (name, value) =
            flag.split_once('=').map_or((flag, None), |(name, it)| (name, Some(it)));
        let value = value.or(command.get(at + 1).map(String::as_str));
        value.filter(|_| matches!(name, "mtriple" | "target"))
    });
    // As in `aarch64-linux-gnu-gcc`.
    let program = Path::new(command.first()?).file_name()?.to_str();
    flagged.or(program.filter(|it| it.contains('-') && Target::of_triple(it).is_some()))
}
