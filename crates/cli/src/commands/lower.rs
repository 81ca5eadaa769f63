use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use laneproof_ir::{Definition, Function, Mask, Module, Type};
use laneproof_lower::{Budget, Target, lower};
use laneproof_pipeline::Source;
use serde_json::json;

use crate::inputs;
use crate::output::{Exit, emit, say, warn};

/// Print a short instruction sequence for each function, or for a mask
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  laneproof lower shuffles.ll --target neon > shuffles.s
  laneproof lower --target avx2 --mask 0,5,6,3 --type '<4 x i64>' --emit rust")]
pub(crate) struct Lower {
    /// .ll files; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "mask", conflicts_with = "mask")]
    files: Vec<PathBuf>,
    /// The instruction set
    #[arg(long, value_parser = PossibleValuesParser::new(Target::ALL.map(Target::name)).map(target_named))]
    target: Target,
    /// Lower one shuffle with this mask, such as 0,5,poison,3
    #[arg(long, requires = "ty", allow_hyphen_values = true)]
    mask: Option<String>,
    /// The type of that shuffle's operands
    #[arg(long = "type", value_name = "TYPE", requires = "mask", value_parser = inputs::vector_type)]
    ty: Option<Type>,
    /// The language to print
    #[arg(long, value_enum, default_value_t = Language::Asm)]
    emit: Language,
}

fn target_named(name: String) -> Target {
    Target::ALL.into_iter().find(|target| target.name() == name).unwrap_or(Target::Avx2)
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// For GNU as, in the calling convention that llc uses
    Asm,
    /// With core::arch intrinsics
    Rust,
    /// With immintrin.h or arm_neon.h
    C,
}

/// The function, if llc would pass its arguments as it does on Linux.
fn usually_called<'a>(module: &Module, definition: &'a Definition) -> Result<&'a Function, String> {
    let function = definition.function().map_err(ToString::to_string)?;
    let is_windows = module
        .triple()
        .is_some_and(|it| ["windows", "win32", "mingw"].iter().any(|os| it.contains(os)));
    match definition.has_special_convention() || is_windows {
        true => Err("a calling convention other than Linux's".into()),
        false => Ok(function),
    }
}

impl Lower {
    pub(crate) fn run(self, json: bool) -> Result<Exit> {
        let sources = inputs::sources(&self.files)?;
        let shuffle =
            self.mask.as_deref().zip(self.ty).map(|(mask, ty)| shuffle(mask, ty)).transpose()?;
        let written = sources.iter().flat_map(|Source { module, .. }| {
            module.definitions().iter().map(move |it| (it.name(), usually_called(module, it)))
        });
        let functions =
            shuffle.iter().map(|function| (&*function.name, Ok(function))).chain(written);

        let mut names = HashSet::new();
        for (name, function) in functions {
            let is_first = names.is_empty();
            let lowered = function.and_then(|function| {
                let lowered =
                    lower(function, self.target, Budget::Full).map_err(|it| it.to_string())?;
                let symbol = match self.emit {
                    Language::Asm => name.into(),
                    Language::Rust | Language::C => lowered.identifier(),
                };
                match names.insert(symbol.clone()) {
                    true => Ok(lowered),
                    false => Err(format!("an earlier function has the name {symbol}")),
                }
            });
            let lowered = match lowered {
                Ok(lowered) => lowered,
                Err(reason) if json => {
                    emit(&json!({ "function": name, "verdict": "unsupported", "reason": reason }));
                    continue;
                }
                Err(reason) => {
                    warn(format_args!("@{name}: unsupported: {reason}"));
                    continue;
                }
            };
            let (prelude, code) = match self.emit {
                Language::Asm => ("", lowered.assembly()),
                Language::Rust => (self.target.rust_prelude(), lowered.rust()),
                Language::C => (self.target.c_prelude(), lowered.c()),
            };
            let text =
                if is_first && !prelude.is_empty() { format!("{prelude}\n{code}") } else { code };
            match json {
                true => emit(&json!({ "function": name, "cost": lowered.cost(), "code": text })),
                false => say(text),
            }
        }
        ensure!(!names.is_empty(), "nothing could be lowered");
        Ok(Exit::Clean)
    }
}

fn shuffle(mask: &str, ty: Type) -> Result<Function> {
    let mut function = Function::new("shuffle");
    let [first, second] = [ty; 2].map(|ty| function.add_param(ty));
    let result = function.add_shuffle(first, second, Mask::parse(mask, Some(ty.lanes()))?);
    function.results.push(result);
    function.verify_straight_line()?;
    Ok(function)
}
