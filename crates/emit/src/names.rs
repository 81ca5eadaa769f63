//! The source's own names for what a function uses.

use laneproof_ir::Function;

/// The symbol of each global that `function` uses, where it is written under `name`.
pub fn global_symbols(function: &Function, name: &str) -> Vec<(Box<str>, String)> {
    let globals = function.reachable().globals.into_keys().zip(0..);
    globals.map(|(global, index)| (global.into(), format!("{name}_global{index}"))).collect()
}

/// What the source calls the globals and the callees of a function.
pub(crate) struct Names<'a> {
    pub(crate) globals: Vec<(Box<str>, String)>,
    pub(crate) callees: Vec<(&'a str, &'a Function, String)>,
}

impl Names<'_> {
    pub(crate) fn global(&self, name: &str) -> &str {
        self.globals.iter().find(|it| *it.0 == *name).map_or("", |it| &it.1)
    }
}
