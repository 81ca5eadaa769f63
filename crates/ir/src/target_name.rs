//! The names of the targets' own intrinsics.

/// What follows `llvm.` in the name of a target's own intrinsic.
const TARGETS: &str = "aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore";
/// These depend on `vscale` even where their types do not.
const SCALABLE_PREFIX: &str = "llvm.aarch64.sve.";

/// Whether a function of this name is a target's own intrinsic.
pub fn is_target_intrinsic(name: &str) -> bool {
    let target = name.strip_prefix("llvm.").and_then(|it| it.split_once('.'));
    target.is_some_and(|(target, _)| TARGETS.split(' ').any(|it| it == target))
}

/// The callee of an [`Op::TargetCall`](crate::Op::TargetCall).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetName {
    /// The intrinsic's full name, without `@`.
    pub name: Box<str>,
    /// The `vscale` that has been chosen, if the call depends on it.
    pub(crate) vscale: Option<u32>,
    /// Once it is chosen: which results, and then which operands, were scalable.
    pub(crate) was_scalable: Vec<bool>,
}

impl TargetName {
    pub(crate) fn new(name: Box<str>) -> Self {
        Self { name, vscale: None, was_scalable: Vec::new() }
    }

    /// Whether it still waits for a `vscale`, whatever its types.
    pub(crate) fn is_scalable(&self) -> bool {
        self.vscale.is_none() && self.name.starts_with(SCALABLE_PREFIX)
    }
}
