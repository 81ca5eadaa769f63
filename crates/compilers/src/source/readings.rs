//! The IR that somebody's own C may mean, beyond that which it came with.

use laneproof_ir::Module;

use super::clang::Clang;
use super::items::Items;
use super::orders::{Orders, orders};
use super::own::{OwnC, unless_refused};
use crate::flags::Flags;
use crate::{Compiler, CompilerError};

/// One function in each way that C allows, with the overflow of signed vectors undefined.
pub(crate) struct Readings {
    clang: Clang,
    orders: Orders,
}

impl Readings {
    /// Each as a module, or nothing for one that could not be made.
    pub(crate) fn modules(&self) -> impl Iterator<Item = Result<Option<Module>, CompilerError>> {
        let written = self.orders.texts.iter().map(|text| module(&self.clang, text));
        written.chain((!self.orders.are_all).then_some(Ok(None)))
    }
}

fn module(clang: &Clang, text: &str) -> Result<Option<Module>, CompilerError> {
    Ok(unless_refused(clang.ir(text))?.and_then(|it| Module::parse(it).ok()))
}

impl Compiler {
    fn clang_for(&self, own: &OwnC) -> Result<Clang, CompilerError> {
        let flags = Flags::default().with_all(&own.flags).with_all(self.flags_for_clang());
        let flags = if own.is_preprocessed { flags.without_preprocessor() } else { flags };
        Clang::new(flags.words().to_vec())
    }

    /// The whole file as this compiler means it, unless it has been preprocessed for GCC alone.
    pub(crate) fn read_again(&self, own: &OwnC) -> Result<Option<Module>, CompilerError> {
        module(&self.clang_for(own)?, &own.text)
    }

    /// The ways to read a function. There are none if it has only the one that it came with.
    pub(crate) fn readings(&self, own: &OwnC, function: &str) -> Result<Readings, CompilerError> {
        let clang = self.clang_for(own)?;
        let mut found = Orders { texts: Vec::new(), are_all: true };
        // clang cannot read all that GCC's headers expand to. Such text is cut from a file that it could.
        if let Some(whole) = unless_refused(clang.preprocessed(&own.text))? {
            let items = Items::new(&whole);
            // The tree of a header of intrinsics takes hundreds of megabytes.
            for text in [items.text(&items.needed_by(function)), whole] {
                let tree = if text.is_empty() { None } else { unless_refused(clang.tree(&text))? };
                if let Some(tree) = tree {
                    let unknown = Orders { texts: Vec::new(), are_all: false };
                    found = orders(&text, &tree, clang.wraps).unwrap_or(unknown);
                    break;
                } else if own.is_preprocessed {
                    break;
                }
            }
        }
        Ok(Readings { clang, orders: found })
    }
}
