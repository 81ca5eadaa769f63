//! The releases of a tool that are installed.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// No later release of any tool is looked for.
const LAST_RELEASE: u32 = 48;
/// No earlier release of LLVM is used.
pub(crate) const FIRST_LLVM: u32 = 13;

/// The newest release of one of LLVM's programs on `PATH`, or else its bare name.
pub(crate) fn newest(tool: &str) -> PathBuf {
    let newest =
        programs_on_path(tool).pop_last().filter(|(release, _)| *release >= Some(FIRST_LLVM));
    newest.map_or(tool.into(), |(_, name)| name)
}

/// The programs on `PATH` that are named `tool` or like `tool-19`, by their releases.
pub fn programs_on_path(tool: &str) -> BTreeMap<Option<u32>, PathBuf> {
    let named = |release: Option<u32>| {
        let name = release.map_or(tool.into(), |release| format!("{tool}-{release}"));
        which::which(&name).ok().map(|_| (release, name.into()))
    };
    [None].into_iter().chain((1..=LAST_RELEASE).map(Some)).filter_map(named).collect()
}
