//! Tells a crash from a function that asks for what the target does not have.
//!
//! llc aborts on an AVX-512 intrinsic without AVX-512, or on a scalable vector on x86, just as it
//! does on its own bugs. So the construct is compiled by itself: if that fails too, it is missing.

use std::sync::PoisonError;

use crate::run::Limits;
use crate::{Compiler, CompilerError, Unit};

const TARGETS: &[&str] = &["x86", "aarch64", "arm", "amdgcn", "nvvm", "ppc", "riscv", "wasm"];

impl Compiler {
    /// A construct of `module` that llc cannot compile for this target in any function.
    pub(crate) fn missing_construct(
        &self,
        unit: &Unit,
        module: &str,
    ) -> Result<Option<String>, CompilerError> {
        let attributes = unit.definition.map_or("", |it| it.string_attributes());
        let target = module.lines().find(|line| line.starts_with("target triple")).unwrap_or("");
        let mut samples = Vec::from_iter(module.lines().filter_map(|it| call_of(it, attributes)));
        if module.contains("<vscale x ") {
            let ty = "<vscale x 4 x i32>";
            let body = format!("  %y = add {ty} %x, %x\n  ret {ty} %y\n");
            let sample = format!("define {ty} @sample({ty} %x) {attributes} {{\n{body}}}\n");
            samples.push(("scalable vectors", sample));
        }
        let known = || self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        for (construct, sample) in samples {
            let sample = format!("{target}\n{sample}");
            let answer = known().get(&sample).copied();
            let is_missing = match answer {
                Some(is_missing) => is_missing,
                None => {
                    let limits = Limits::total(self.alone_limit());
                    let run = self.invocation.run(&sample, &[], limits, false)?;
                    !run.succeeded() && run.stderr.contains("Stack dump")
                }
            };
            known().insert(sample, is_missing);
            if is_missing {
                return Ok(Some(construct.to_owned()));
            }
        }
        Ok(None)
    }
}

/// For the declaration of a target's intrinsic: its name, and a module that only calls it.
fn call_of<'a>(line: &'a str, attributes: &str) -> Option<(&'a str, String)> {
    let (result, rest) = line.strip_prefix("declare ")?.split_once(" @")?;
    let (name, rest) = rest.split_once('(')?;
    TARGETS.contains(&name.strip_prefix("llvm.")?.split('.').next()?).then_some(())?;
    let declared = rest.split_once(')')?.0;
    let (mut params, mut arguments) = (Vec::new(), Vec::new());
    for (index, param) in declared.split_terminator(',').map(str::trim).enumerate() {
        let after_lanes = param.find('>').unwrap_or(0);
        let ty = param[after_lanes..].find(' ').map_or(param, |end| &param[..after_lanes + end]);
        // A scalar may have to be an immediate, and 4 is also x86's "current rounding mode".
        if ["i8", "i16", "i32", "i64"].contains(&ty) {
            arguments.push(format!("{ty} 4"));
        } else {
            params.push(format!("{ty} %p{index}"));
            arguments.push(format!("{ty} %p{index}"));
        }
    }
    let (params, arguments) = (params.join(", "), arguments.join(", "));
    let (binding, value) = if result == "void" { ("", "") } else { ("%r = ", "%r") };
    let module = format!(
        "declare {result} @{name}({declared})\ndefine {result} @sample({params}) {attributes} {{\n  \
         {binding}call {result} @{name}({arguments})\n  ret {result} {value}\n}}\n"
    );
    Some((name, module))
}
