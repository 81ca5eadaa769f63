//! A narrower view of a function: straight-line code over buffers, which is all that rewrites and
//! lowerings take.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::{
    Attributes, CallAttributes, Callee, Flags, Function, FunctionFlags, MemoryEffects, Node, Op,
    PointerFlags, Type, Unsupported, Value,
};

fn outside<T>(reason: impl Into<String>) -> Result<T, Unsupported> {
    Err(Unsupported(reason.into()))
}

impl Function {
    /// The function as one block over fixed vectors, in which each pointer is a parameter that is
    /// only loaded from and stored to at constant offsets, and each call only observes values.
    ///
    /// Promises about pointers and about the function as a whole are left out, which makes it no
    /// less defined.
    pub fn straight_line(&self) -> Result<Cow<'_, Self>, Unsupported> {
        if !self.blocks.is_empty() {
            return outside(if self.has_loop() { "a loop" } else { "more than one block" });
        }
        let mut is_plain =
            self.header.is_none() && self.symbols.is_none() && self.unmodelled.is_empty();
        for node in &self.nodes {
            self.check_straight(node)?;
            is_plain &= node.attributes.is_none()
                && match &node.op {
                    Op::Param(promises) => {
                        promises.pointer.is_empty()
                            && !promises.returned
                            && promises.captures.is_all()
                            && promises.initializes.is_none()
                    }
                    op => !matches!(op, Op::Address { .. }),
                };
        }
        if self.result_types().any(Type::holds_pointers) {
            return outside("a pointer as the result");
        }
        if is_plain {
            return Ok(Cow::Borrowed(self));
        }
        let function = self.with_offsets_folded();
        if function.nodes.iter().any(|node| matches!(node.op, Op::Address { .. })) {
            return outside("a computed address");
        }
        Ok(Cow::Owned(function))
    }

    fn check_straight(&self, node: &Node) -> Result<(), Unsupported> {
        let takes_pointer = || node.operands.iter().any(|&it| self[it].ty.holds_pointers());
        match &node.op {
            _ if node.ty.is_scalable() => outside("a scalable vector"),
            _ if node.is_ordered() => outside("a volatile or atomic access"),
            _ if node.constraint().is_some() => outside("a constrained float operation"),
            Op::Call(name)
                if self.is_observer(name)
                    && !node.site().flags.contains(FunctionFlags::NORETURN)
                    && node.site().memory.is_all()
                    && node.ty == Type::VOID
                    && !takes_pointer() =>
            {
                Ok(())
            }
            Op::TargetCall(target) => outside(format!("a call of @{}", target.name)),
            Op::Call(name) => outside(format!("a call of @{name}")),
            Op::Predicated(_) => outside(format!("a call of @llvm.{}", node.op.name())),
            Op::Intrinsic(it) if it.row().is_intrinsic() => {
                outside(format!("a call of @llvm.{}", it.name()))
            }
            Op::Intrinsic(_) | Op::Member => outside(node.op.name()),
            Op::Param(_) | Op::Address { .. } if node.ty == Type::POINTER => Ok(()),
            Op::Const(_) if node.ty.holds_pointers() => outside("a constant or global address"),
            _ if node.ty.holds_pointers() => outside("a pointer used as data"),
            Op::Compare(_) | Op::Store(_) if self[node.operands[0]].ty.holds_pointers() => {
                outside("a pointer used as data")
            }
            _ => Ok(()),
        }
    }

    /// Whether a callee may do anything, and returns.
    fn is_observer(&self, name: &str) -> bool {
        match self.callee(name) {
            Some(Callee::Declared(it)) => {
                it.memory == MemoryEffects::all() && !it.flags.contains(FunctionFlags::NORETURN)
            }
            other => other.is_none() && !name.starts_with("llvm."),
        }
    }

    /// A copy in which accesses absorb small constant offsets, without the promises that the view lacks.
    fn with_offsets_folded(&self) -> Self {
        let mut function =
            Self { header: None, symbols: None, unmodelled: Vec::new(), ..self.clone() };
        let mut offsets = FxHashMap::<Value, (Value, i64)>::default();
        for (value, node) in self.values() {
            let base = |pointer: Value| offsets.get(&pointer).copied().unwrap_or((pointer, 0));
            let folded = &mut function[value];
            match &mut folded.op {
                Op::Param(promises) => strip(promises),
                Op::Address { stride } => {
                    folded.flags = Flags::empty();
                    let (index, spare) =
                        (node.operands[1], 128 - self[node.operands[1]].ty.lane_bits());
                    if let Some(bits) = self.constant(index).and_then(|it| it.lane(0).bits()) {
                        let (pointer, offset) = base(node.operands[0]);
                        let step = (((bits << spare) as i128 >> spare) as i64)
                            .wrapping_mul((*stride).into());
                        offsets.insert(value, (pointer, offset.wrapping_add(step)));
                    }
                }
                Op::Load(access) | Op::Store(access) => {
                    let at = node.operands.len() - 1;
                    let (pointer, offset) = base(node.operands[at]);
                    let moved = if at == 0 { node.ty } else { self[node.operands[0]].ty };
                    if let Ok(offset) = u32::try_from(offset.wrapping_add(access.offset.into()))
                        && offset as usize + moved.bytes() <= Self::MAX_BUFFER_BYTES
                    {
                        (folded.operands[at], access.offset) = (pointer, offset);
                    }
                }
                _ => {}
            }
            if let Some(attributes) = &mut folded.attributes {
                attributes.operands.iter_mut().chain([&mut attributes.result]).for_each(strip);
                (attributes.site, attributes.is_tail, attributes.aliasing) = Default::default();
                while attributes.operands.pop_if(|it| *it == Attributes::default()).is_some() {}
            }
            folded.attributes.take_if(|it| **it == CallAttributes::default());
        }

        // An address goes if nothing uses it any more, and its constant index with it.
        let mut kept: Vec<bool> = self
            .nodes
            .iter()
            .map(|it| !matches!(it.op, Op::Address { .. } | Op::Const(_)))
            .collect();
        self.results.iter().for_each(|it| kept[it.index()] = true);
        for (value, node) in function.values().rev() {
            if kept[value.index()] {
                node.operands.iter().for_each(|operand| kept[operand.index()] = true);
            }
        }
        function.retain(&kept);
        function
    }
}

fn strip(promises: &mut Attributes) {
    if promises.pointer.contains(PointerFlags::DEREFERENCEABLE_OR_NULL) {
        promises.dereferenceable = 0;
    }
    promises.dereferenceable = promises.dereferenceable.min(Function::MAX_BUFFER_BYTES as u32);
    (promises.pointer, promises.returned, promises.captures, promises.initializes) =
        Default::default();
}
