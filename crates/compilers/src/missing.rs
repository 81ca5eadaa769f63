//! Tells a crash from a function that asks for what the target does not have.
//!
//! llc aborts on an AVX-512 intrinsic without AVX-512, or on a scalable vector on x86, just as it
//! does on its own bugs. So the construct is compiled by itself: if that fails too, it is missing.

use std::sync::PoisonError;

use crate::compiler::Sampled;
use crate::run::{End, Limits};
use crate::{Compiler, CompilerError, Unit, diagnosis, tokens};

/// An immediate that most intrinsics take; it is also x86's "current rounding mode".
const USUAL_IMMEDIATE: &str = "4";

impl Compiler {
    /// A construct of `module` that llc cannot compile for this target in any function.
    pub(crate) fn missing_construct(
        &self,
        unit: &Unit,
        module: &str,
    ) -> Result<Option<String>, CompilerError> {
        let attributes = unit.definition.map_or("", |it| it.string_attributes());
        let target = tokens::triple(module).map(|it| format!("target triple = \"{it}\"\n"));
        let sample = |text: String| self.sample(target.clone().unwrap_or_default() + &text);
        for call in module.lines().filter_map(Call::of_target_intrinsic) {
            // A crash on one immediate alone is a bug.
            if sample(call.alone(attributes, None))? == Sampled::Crashes
                && sample(call.alone(attributes, Some(USUAL_IMMEDIATE)))? != Sampled::Compiles
            {
                return Ok(Some(call.name.into()));
            }
        }
        let ty = "<vscale x 4 x i32>";
        let body = format!("  %y = add {ty} %x, %x\n  ret {ty} %y\n");
        let is_missing = tokens::has_word(module, "vscale")
            && sample(format!("define {ty} @sample({ty} %x) {attributes} {{\n{body}}}\n"))?
                == Sampled::Crashes;
        Ok(is_missing.then(|| "scalable vectors".into()))
    }

    fn sample(&self, module: String) -> Result<Sampled, CompilerError> {
        let known = || self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&sampled) = known().get(&module) {
            return Ok(sampled);
        }
        let limits = Limits::total(self.alone_limit(&module));
        let run = self.invocation.run(&module, &self.probe.batch_flags, limits, false)?;
        let sampled = match run.end {
            _ if run.succeeded() => Sampled::Compiles,
            End::Exited(status) if diagnosis::rejection(status, &run.stderr).is_none() => {
                Sampled::Crashes
            }
            _ => Sampled::Undecided,
        };
        known().insert(module, sampled);
        Ok(sampled)
    }
}

/// A call as its line spells it. Newer releases need no declaration to go with it.
struct Call<'a> {
    name: &'a str,
    result: String,
    /// Each type, with the value if that is a number, which may have to be an immediate.
    arguments: Vec<(String, Option<&'a str>)>,
}

impl<'a> Call<'a> {
    fn of_target_intrinsic(line: &'a str) -> Option<Self> {
        let name = tokens::globals(line).next().filter(|_| tokens::has_word(line, "call"))?;
        laneproof_ir::is_target_intrinsic(name).then_some(())?;
        let (before, after) = line.split_once('@')?;
        let before = pieces(before, char::is_whitespace);
        let is_suffix = |word: &&str| word.starts_with("addrspace(");
        let result = before[before.iter().rposition(|it| !is_suffix(it))?..].join(" ");
        let list = *pieces(after.split_once('(')?.1, |it| it == ')').first()?;
        let argument = |text| {
            let words = pieces(text, char::is_whitespace);
            let ty = words.get(..1 + usize::from(words.get(1).is_some_and(is_suffix)))?.join(" ");
            let is_number = |it: &&str| it.parse::<i128>().is_ok() || it.parse::<bool>().is_ok();
            Some((ty, words.last().copied().filter(is_number)))
        };
        let has_arguments = !after.split_once('(')?.1.trim_start().starts_with(')');
        let list = pieces(if has_arguments { list } else { "" }, |it| it == ',');
        Some(Self {
            name,
            result,
            arguments: list.into_iter().map(argument).collect::<Option<_>>()?,
        })
    }

    /// A module that only makes this call, on parameters and on its own numbers or else `number`.
    fn alone(&self, attributes: &str, number: Option<&str>) -> String {
        let Self { name, result, .. } = self;
        let (mut types, mut params, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (ty, own)) in self.arguments.iter().enumerate() {
            types.push(ty.as_str());
            arguments.push(match own {
                Some(own) => format!("{ty} {}", number.filter(|_| ty != "i1").unwrap_or(own)),
                None => format!("{ty} %p{index}"),
            });
            params.extend(arguments.last().filter(|_| own.is_none()).cloned());
        }
        let (types, params, arguments) =
            (types.join(", "), params.join(", "), arguments.join(", "));
        let (binding, value) = if result == "void" { ("", "") } else { ("%r = ", "%r") };
        format!(
            "declare {result} @{name}({types})\ndefine {result} @sample({params}) {attributes} {{\n  \
             {binding}call {result} @{name}({arguments})\n  ret {result} {value}\n}}\n"
        )
    }
}

/// The parts of `text` between those separators that no bracket encloses.
fn pieces(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|it| {
        let separates = depth == 0 && is_separator(it);
        depth += i32::from("<([{".contains(it)) - i32::from(">)]}".contains(it));
        separates
    });
    parts.filter(|part| !part.trim().is_empty()).collect()
}
