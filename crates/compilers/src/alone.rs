//! Compiles one call of a target's intrinsic by itself, and asks LLVM what the intrinsic is.

use laneproof_ir::{Printer, TargetCall};

use crate::{Compiler, CompilerError, Executable, Hangs, Outcome, Unit};

/// What LLVM declares of an intrinsic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Declaration {
    /// Whether it neither touches memory nor has any other effect.
    pub(crate) is_pure: bool,
    /// For each operand, whether it must be a constant.
    pub(crate) immediates: Vec<bool>,
}

impl Compiler {
    /// What llc knows of the intrinsic that `call` calls. There is nothing if it rejects the call.
    pub(crate) fn declaration(
        &self,
        call: &TargetCall,
    ) -> Result<Option<Declaration>, CompilerError> {
        let module = self.as_read(&Printer::new(self.pointers()).add(&call.alone()).to_string())?;
        let mut lines = module.lines().map(str::trim_start);
        if !lines.clone().any(|line| line.starts_with("define ")) {
            return Ok(None);
        }
        let name = format!("@{}(", call.name);
        let declared = lines
            .clone()
            .filter(|it| it.starts_with("declare "))
            .find_map(|it| it.split_once(&name));
        let Some((params, group)) = declared.and_then(|(_, rest)| rest.rsplit_once(')')) else {
            // It is an older release's, and llc has put other code in its place.
            let is_pure = !module.contains("store ") && !module.contains("call void");
            let immediates = call.operands.iter().map(|(_, constant)| constant.is_some()).collect();
            return Ok(Some(Declaration { is_pure, immediates }));
        };
        let start = format!("attributes {} =", group.trim());
        // An intrinsic that LLVM does not know gets only the attributes of the target.
        Ok(lines.find(|line| line.starts_with(&start) && line.contains(" nounwind")).map(
            |attributes| Declaration {
                is_pure: attributes.contains(" memory(none)") || attributes.contains(" readnone"),
                immediates: params.split(", ").map(|param| param.contains("immarg")).collect(),
            },
        ))
    }

    /// [`TargetCall::alone`] as code, if llc can compile it.
    pub(crate) fn compile_alone(
        &self,
        call: &TargetCall,
    ) -> Result<Option<Executable>, CompilerError> {
        let function = call.alone();
        let render = |_: &[usize]| Printer::new(self.pointers()).add(&function).to_string();
        let unit = Unit::printed(&function.name, &function);
        Ok(match self.compile(&[unit], &render, Hangs::Confirm)?.pop() {
            Some(Outcome::Compiled(compiled)) => compiled.executable.ok(),
            _ => None,
        })
    }
}
