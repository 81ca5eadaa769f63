//! Calls, with their arguments and declarations.

use std::fmt::{self, Write};

use super::body::Body;
use super::callee::pointee;
use super::metadata::{attachments, scopes};
use super::spelling::{attributes, flags, function_attributes, global, leaf_paths, list};
use crate::constraint::{EXCEPTION_BEHAVIOURS, ROUNDING_MODES};
use crate::names::Form;
use crate::{Callee, Element, Intrinsic, Node, Op, Shape, Traits, Type, Value};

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
            (_, Some(Intrinsic::DeclareScope)) => arguments.extend(
                node.aliasing().map(|it| ("metadata".into(), format!(" {}", scopes(&it.scopes)))),
            ),
            _ => {}
        }
        if let Some(detail) = Form::of(&node.op).and_then(|it| it.detail) {
            let argument = match node.op.plain() {
                Op::Unary(_) => ("i1".into(), format!(" {detail}")),
                _ => ("metadata".into(), format!(" !\"{detail}\"")),
            };
            arguments.insert(arguments.len() - 2, argument);
        }

        arguments
            .extend(constraint_words(node).map(|it| ("metadata".into(), format!(" !\"{it}\""))));
        let members = [value].into_iter().chain(function.members(value));
        let shape = match node.op.callee().and_then(|name| self.root.callee(name)) {
            Some(Callee::Defined(callee)) => callee.return_type(),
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
                shape
            }
        };

        match shape {
            Shape::Leaf(Type::VOID) => self.out.write_str("  ")?,
            Shape::Leaf(_) => write!(self.out, "  {} = ", names.operand(value))?,
            _ => write!(self.out, "  {}.all = ", names.operand(value))?,
        }
        let element = if let Shape::Leaf(ty) = shape { ty.element() } else { Element::Void };
        let result = attributes(promised.map(|it| &it.result), element, None);
        let (convention, is_tail) =
            (&node.site().convention, promised.is_some_and(|it| it.is_tail));
        let space = if convention.is_empty() { "" } else { " " };
        let arguments = list(arguments.iter().map(|(ty, rest)| format!("{ty}{rest}")));
        let (flags, ty) = (flags(node.flags), names.shape(&shape));
        let (marker, site) =
            (if is_tail { "tail " } else { "" }, function_attributes(Some(node.site())));
        write!(
            self.out,
            "{marker}call{flags}{space}{convention}{result} {ty} {}({arguments}){site}",
            global(&callee)
        )?;
        match (node.constraint(), intrinsic) {
            (Some(_), _) => writeln!(self.out, " strictfp{}", attachments(node))?,
            (_, Some(Intrinsic::DeclareScope)) => writeln!(self.out)?,
            _ => writeln!(self.out, "{}", attachments(node))?,
        }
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

/// The metadata arguments of a constrained operation.
fn constraint_words(node: &Node) -> impl Iterator<Item = &'static str> {
    let words = node.constraint().map(|own| {
        let rounding = ROUNDING_MODES.iter().find(|it| Some(it.1) == own.rounding).map(|it| it.0);
        let exceptions =
            EXCEPTION_BEHAVIOURS.iter().find(|it| it.1 == own.exceptions).map(|it| it.0);
        [node.op.name().strip_prefix("fcmp "), rounding, exceptions]
    });
    words.into_iter().flatten().flatten()
}
