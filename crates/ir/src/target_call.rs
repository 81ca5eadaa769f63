//! Calls of a target's own intrinsics that no table describes. They mean what the machine does.

use crate::{
    ByteOrder, CastOp, Constant, Element, Function, Lane, Op, Predicate, TargetName, Type, Value,
};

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
    /// A function that only makes the call. Each operand that is not constant is a parameter. A fixed
    /// vector of `i1` comes and goes as bytes, since llc can pass none for MVE.
    pub fn alone(&self) -> Function {
        let mut function = Function { byte_order: self.byte_order, ..Function::new("alone") };
        let passed = |ty: Type| match ty.element() {
            Element::Int(1) if ty.is_vector() && !ty.is_scalable() => {
                ty.with_element(Element::Int(8))
            }
            _ => ty,
        };
        let operands = self.operands.iter().map(|&(ty, constant)| match constant {
            Some(bits) => function.add_const(ty, Constant::splat(Lane::Bits(bits))),
            None => function.add_param(passed(ty)),
        });
        let mut operands = Vec::from_iter(operands);
        for (operand, &(ty, _)) in operands.iter_mut().zip(&self.operands) {
            if passed(ty) != ty {
                let zero = function.add_const(passed(ty), Constant::ZERO);
                *operand = function.add(Op::Compare(Predicate::Ne), ty, &[*operand, zero]);
            }
        }
        let first = self.results.first().copied().unwrap_or(Type::VOID);
        let call = function.add(Op::call(self.name.clone()), first, &operands);
        function.results.extend(self.results.first().map(|_| call));
        for &ty in self.results.iter().skip(1) {
            let member = function.add(Op::Member, ty, &[call]);
            function.results.push(member);
        }
        for (index, &ty) in self.results.iter().enumerate().filter(|(_, it)| passed(**it) != **it) {
            let result = function.results[index];
            function.results[index] = function.add(Op::Cast(CastOp::ZExt), passed(ty), &[result]);
        }
        function.tidy();
        function
    }
}

impl Function {
    /// What `call` asks of the machine, if it is an [`Op::TargetCall`].
    pub fn target_call(&self, call: Value) -> Option<TargetCall> {
        let Op::TargetCall(target) = &self[call].op else { return None };
        let (name, vscale) = (target.name.clone(), target.vscale);
        let mut marks = target.was_scalable.iter();
        let mut written = |value: Value| match (self[value].ty, marks.next(), vscale) {
            (ty, Some(true), Some(vscale)) => {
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

    /// The callee of a target's `call` once `vscale` is chosen, and its types are fixed.
    pub(crate) fn target_call_at(
        &self,
        call: Value,
        target: &TargetName,
        vscale: u32,
    ) -> TargetName {
        let values =
            [call].into_iter().chain(self.members(call)).chain(self[call].operands.clone());
        let was_scalable = Vec::from_iter(values.map(|it| self[it].ty.is_scalable()));
        match was_scalable.contains(&true) || target.is_scalable() {
            true => TargetName { name: target.name.clone(), vscale: Some(vscale), was_scalable },
            false => target.clone(),
        }
    }
}
