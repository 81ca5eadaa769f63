//! Calls, with their arguments and declarations.

use std::fmt::{self, Write};

use super::body::Body;
use super::callee::pointee;
use super::spelling::{attributes, flags, function_attributes, global, leaf_paths, list};
use crate::names::Form;
use crate::{Callee, Element, Intrinsic, Op, Shape, Traits, Type, Value};

impl Body<'_> {
    pub(super) fn call(&mut self, value: Value, mut callee: String) -> fmt::Result {
        let (function, names) = (self.names.function, self.names);
        let (node, intrinsic) = (&function[value], function[value].op.intrinsic());
        let promised = node.attributes.as_deref();

        // Each argument as its type, and what follows that.
        let mut arguments = Vec::new();
        for (index, &operand) in node.operands.iter().enumerate() {
            let (ty, pointee) = (function[operand].ty, pointee(function, node, index));
            let mut promises =
                promised.and_then(|it| it.operands.get(index)).cloned().unwrap_or_default();
            let access = intrinsic.filter(|it| it.masked_pointer() == Some(index));
            if access.is_some_and(|it| it.is(Traits::LENGTH)) {
                // Without the attribute, it would promise the alignment of its type.
                promises.align = promises.align.max(1);
            }
            let is_aligned_apart = access.is_some_and(|it| it.is(Traits::ALIGN_OPERAND));
            let align = is_aligned_apart.then(|| std::mem::take(&mut promises.align).max(1));
            let operand = self.pointing_to(operand, pointee)?;
            let promises = attributes(Some(&promises), ty.element(), names.spelled(pointee));
            arguments.push((
                names.pointer_type(ty, pointee).to_string(),
                format!("{promises} {operand}"),
            ));
            arguments.extend(align.map(|align| ("i32".into(), format!(" {align}"))));
        }
        match (&node.op, intrinsic) {
            (Op::Unary(op), _) => {
                arguments.extend(op.poison_argument().map(|it| ("i1".into(), format!(" {it}"))))
            }
            (_, Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet)) => {
                arguments.push(("i1".into(), " false".into()));
            }
            (_, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {
                arguments.insert(0, ("i64".into(), " -1".into()));
            }
            _ => {}
        }
        if let Some(detail) = Form::of(&node.op).and_then(|it| it.detail) {
            let argument = match node.op.plain() {
                Op::Unary(_) => ("i1".into(), format!(" {detail}")),
                _ => ("metadata".into(), format!(" !\"{detail}\"")),
            };
            arguments.insert(arguments.len() - 2, argument);
        }

        let members = [value].into_iter().chain(function.members(value));
        let (shape, convention) = match node.op.callee().and_then(|name| self.root.callee(name)) {
            Some(Callee::Defined(callee)) => {
                (callee.return_type(), &*callee.attributes().convention)
            }
            other => {
                let leaves: Vec<_> =
                    members.clone().map(|it| Shape::Leaf(function[it].ty)).collect();
                let shape =
                    if leaves.len() > 1 { Shape::Struct(leaves) } else { Shape::Leaf(node.ty) };
                let declared = if let Some(Callee::Declared(it)) = other { Some(it) } else { None };
                let types = list(arguments.iter().map(|(ty, _)| ty));
                let convention = declared.map_or("", |it| &it.convention);
                let space = if convention.is_empty() { "" } else { " " };
                // Functions from different files may give one name different signatures.
                loop {
                    let (result, name) = (names.shape(&shape), global(&callee));
                    let line = format!(
                        "declare{space}{convention} {result} {name}({types}){}",
                        function_attributes(declared)
                    );
                    drop(name);
                    if *self.declarations.entry(callee.clone()).or_insert_with(|| line.clone())
                        == line
                    {
                        break;
                    }
                    write!(callee, ".{}", self.declarations.len())?;
                }
                (shape, convention)
            }
        };

        match shape {
            Shape::Leaf(Type::VOID) => self.out.write_str("  ")?,
            Shape::Leaf(_) => write!(self.out, "  {} = ", names.operand(value))?,
            _ => write!(self.out, "  {}.all = ", names.operand(value))?,
        }
        let element = if let Shape::Leaf(ty) = shape { ty.element() } else { Element::Void };
        let result = attributes(promised.map(|it| &it.result), element, None);
        let space = if convention.is_empty() { "" } else { " " };
        let arguments = list(arguments.iter().map(|(ty, rest)| format!("{ty}{rest}")));
        let (flags, ty) = (flags(node.flags), names.shape(&shape));
        writeln!(
            self.out,
            "call{flags}{space}{convention}{result} {ty} {}({arguments})",
            global(&callee)
        )?;
        if !matches!(shape, Shape::Leaf(_)) {
            for (member, path) in members.zip(leaf_paths(&shape)) {
                writeln!(
                    self.out,
                    "  {} = extractvalue {ty} {}.all{path}",
                    names.operand(member),
                    names.operand(value)
                )?;
            }
        }
        Ok(())
    }
}
