//! Calls of a target's own intrinsics that no table describes. They mean what the machine does.

use crate::{ByteOrder, Constant, Function, Lane, Op, Type, Value};

/// What follows `llvm.` in the name of a target's own intrinsic.
const TARGETS: &str = "aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore";
/// These depend on `vscale` even where their types do not.
const SCALABLE_PREFIX: &str = "llvm.aarch64.sve.";

/// Whether a function of this name is a target's own intrinsic.
pub fn is_target_intrinsic(name: &str) -> bool {
    let target = name.strip_prefix("llvm.").and_then(|it| it.split_once('.'));
    target.is_some_and(|(target, _)| TARGETS.split(' ').any(|it| it == target))
}

/// All that a compiler needs to compile one such call by itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TargetCall {
    /// The intrinsic's full name, without `@`.
    pub name: Box<str>,
    /// The types of what it returns, as they are written.
    pub results: Vec<Type>,
    /// The type of each operand, with its value if that is a constant integer.
    pub operands: Vec<(Type, Option<u128>)>,
    /// The `vscale` that has been chosen, if the call depends on it.
    pub vscale: Option<u32>,
    /// The byte order of its module.
    pub byte_order: ByteOrder,
}

impl TargetCall {
    /// A function that only makes the call. Each operand that is not constant is a parameter.
    pub fn alone(&self) -> Function {
        let mut function = Function { byte_order: self.byte_order, ..Function::new("alone") };
        let operands = self.operands.iter().map(|&(ty, constant)| match constant {
            Some(bits) => function.add_const(ty, Constant::splat(Lane::Bits(bits))),
            None => function.add_param(ty),
        });
        let operands = Vec::from_iter(operands);
        let first = self.results.first().copied().unwrap_or(Type::VOID);
        let call = function.add(Op::Call(self.name.clone()), first, &operands);
        function.results.extend(self.results.first().map(|_| call));
        for &ty in self.results.iter().skip(1) {
            let member = function.add(Op::member(), ty, &[call]);
            function.results.push(member);
        }
        function.tidy();
        function
    }
}

impl Op {
    /// Whether it calls a target's own intrinsic that is no [`Op::Target`].
    pub fn is_target_call(&self) -> bool {
        matches!(self, Self::Call(name) if is_target_intrinsic(name))
    }

    pub(crate) fn is_scalable_call(&self) -> bool {
        matches!(self, Self::Call(name) if name.starts_with(SCALABLE_PREFIX) && !name.contains(' '))
    }
}

impl Function {
    /// What `call` asks of the machine, if it [is a target's](Op::is_target_call).
    pub fn target_call(&self, call: Value) -> Option<TargetCall> {
        let mut words = self[call].op.callee().filter(|it| is_target_intrinsic(it))?.split(' ');
        let (name, vscale) = (words.next()?.into(), words.next().and_then(|it| it.parse().ok()));
        let mut marks = words.next().unwrap_or("").chars();
        let mut written = |value: Value| match (self[value].ty, marks.next(), vscale) {
            (ty, Some('s'), Some(vscale)) => {
                Type::scalable(ty.element(), ty.lanes() / vscale as usize)
            }
            (ty, ..) => ty,
        };
        let constant = |value: Value| {
            let ty = self[value].ty;
            self.constant(value)
                .filter(|_| ty.element().is_int() && !ty.is_vector())?
                .lane(0)
                .bits()
        };
        let results = [call].into_iter().chain(self.members(call)).map(&mut written);
        let results = results.filter(|&ty| ty != Type::VOID).collect();
        let operands = self[call].operands.iter().map(|&it| (written(it), constant(it))).collect();
        Some(TargetCall { name, results, operands, vscale, byte_order: self.byte_order })
    }

    /// The operation of a target's `call` once `vscale` is chosen. Its types are then fixed, so its
    /// name keeps `vscale` and marks those that were scalable.
    pub(crate) fn target_call_at(&self, call: Value, vscale: u32) -> Op {
        let (node, results) = (&self[call], [call].into_iter().chain(self.members(call)));
        let mark = |value: Value| if self[value].ty.is_scalable() { 's' } else { '-' };
        let marks = String::from_iter(results.chain(node.operands.iter().copied()).map(mark));
        match &node.op {
            Op::Call(name) if marks.contains('s') || node.op.is_scalable_call() => {
                Op::Call(format!("{name} {vscale} {marks}").into())
            }
            other => other.clone(),
        }
    }
}
