//! What a subject is given.

use std::borrow::Cow;
use std::hash::BuildHasher;

use laneproof_ir::{DataLayout, Definition, Function, Module, Pointers, Printer};
use rustc_hash::FxBuildHasher;

/// One function: made by the generator or the reducer, or as a file has it.
#[derive(Clone, Copy)]
pub enum Case<'a> {
    /// One that is in no file.
    Built(&'a Function),
    /// A module and the position of the definition in it.
    Written(&'a Module, usize),
    /// The same, compiled with the whole module. It is alone in its batch.
    Among(&'a Module, usize),
}

/// A case that is in no file and no round.
pub enum OwnedCase {
    /// As [`Case::Built`].
    Built(Function),
    /// As [`Case::Written`].
    Written(Module, usize),
    /// As [`Case::Among`].
    Among(Module, usize),
}

impl OwnedCase {
    /// The definition of this name in some text, which is compiled with the others if there are any.
    pub fn parse(text: &str, name: &str) -> Result<Self, String> {
        let module = Module::parse(text).map_err(|error| error.to_string())?;
        let position = module.definitions().iter().position(|it| it.name() == name).unwrap_or(0);
        match module.definitions().len() {
            0 => Err("there is no function".into()),
            1 => Ok(Self::Written(module, position)),
            _ => Ok(Self::Among(module, position)),
        }
    }

    /// It as a subject takes it.
    pub fn case(&self) -> Case<'_> {
        match self {
            Self::Built(function) => Case::Built(function),
            Self::Written(module, index) => Case::Written(module, *index),
            Self::Among(module, index) => Case::Among(module, *index),
        }
    }
}

impl<'a> Case<'a> {
    /// Each definition of a module.
    pub fn all_of(module: &'a Module) -> Vec<Self> {
        (0..module.definitions().len()).map(|index| Self::Written(module, index)).collect()
    }

    /// Its definition, if it is from a file.
    pub fn definition(self) -> Option<&'a Definition> {
        match self {
            Self::Built(_) => None,
            Self::Written(module, index) | Self::Among(module, index) => {
                Some(&module.definitions()[index])
            }
        }
    }

    /// The function, or why it is outside the subset.
    pub fn body(self) -> Result<&'a Function, String> {
        match self {
            Self::Built(function) => Ok(function),
            Self::Written(module, index) | Self::Among(module, index) => {
                module.definitions()[index].body().map_err(ToString::to_string)
            }
        }
    }

    /// The function as a compiler reads it that works in this layout.
    pub fn body_in(self, layout: &DataLayout) -> Result<Cow<'a, Function>, String> {
        match self {
            Self::Built(function) => Ok(function.in_layout(layout)),
            Self::Written(module, index) | Self::Among(module, index) => module
                .body_in(&module.definitions()[index], layout)
                .map_err(|reason| reason.to_string()),
        }
    }

    /// The function as straight-line code, or why it is none. Nothing else is built for a subject
    /// that asks for this.
    pub fn function(self) -> Result<&'a Function, String> {
        match self {
            Self::Built(function) => Ok(function),
            Self::Written(module, index) | Self::Among(module, index) => {
                module.definitions()[index].function().map_err(ToString::to_string)
            }
        }
    }

    /// The function's name.
    pub fn name(self) -> &'a str {
        match self {
            Self::Built(function) => &function.name,
            Self::Written(module, index) | Self::Among(module, index) => {
                module.definitions()[index].name()
            }
        }
    }

    /// A rough measure of the work that it makes: its lanes, and a few more for each value.
    pub fn size(self) -> usize {
        match (self.body(), self) {
            (Ok(function), _) => function.nodes.iter().map(|node| node.ty.lanes() + 8).sum(),
            (_, Self::Written(module, at)) => module.text_of(&module.definitions()[at]).len() / 4,
            _ => 0,
        }
    }

    /// A number below `choices` that depends on the function alone, and not on its batch.
    pub fn lot(self, choices: usize) -> usize {
        let hash = self.function().map_or(0, |it| FxBuildHasher.hash_one(&it.nodes));
        (hash >> 32) as usize % choices
    }

    /// The parameters' names, unless they are the printer's.
    pub fn param_names(self) -> Vec<&'a str> {
        self.definition().map(Definition::param_names).unwrap_or_default()
    }

    /// A module that holds this function and what it needs.
    pub fn text(self, pointers: Pointers) -> String {
        match self {
            Self::Built(function) => Printer::new(pointers).add(function).to_string(),
            Self::Written(module, index) => module.extract(&[index]),
            Self::Among(module, _) => {
                module.extract(&Vec::from_iter(0..module.definitions().len()))
            }
        }
    }
}
