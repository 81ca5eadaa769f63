//! One definition, an instruction a line.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::Pointers;
use super::callee::callee_name;
use super::metadata::attachments;
use super::names::Names;
use super::spelling::{
    self, attributes, flags, function_attributes, global, lazy, leaf_paths, list,
};
use crate::block::block_name;
use crate::{
    Access, AtomicOrdering, BlockId, Element, Exit, Function, Intrinsic, Node, Op, Shape, Type,
    Value,
};

/// Far above the numbers of any text that a printed module is joined with.
const FIRST_LOOP_NODE: usize = 900_000;

/// A definition as it is being written.
pub(super) struct Body<'a> {
    pub(super) names: &'a Names<'a>,
    /// The function whose symbols it names.
    pub(super) root: &'a Function,
    pub(super) out: &'a mut String,
    pub(super) declarations: &'a mut BTreeMap<String, String>,
    /// The node being written, and how many values it has needed that are no node: casts of typed
    /// pointers, and offsets of accesses.
    pub(super) temporaries: (Value, usize),
}

impl Body<'_> {
    /// `linkage` is empty, or starts with a space.
    pub(super) fn definition(&mut self, linkage: &str, name: &str) -> fmt::Result {
        let (names, function) = (self.names, self.names.function);
        let returned = function.return_type();
        let element = function.result_types().next().map_or(Element::Void, Type::element);
        let param = |value: Value| {
            let ty = function[value].ty;
            let promises = attributes(
                function.param_attributes(value),
                ty.element(),
                names.spelled(names.pointee(value)),
            );
            lazy(move |f| {
                write!(
                    f,
                    "{}{promises} {}",
                    names.pointer_type(ty, names.pointee(value)),
                    names.operand(value)
                )
            })
        };
        let convention = &function.attributes().convention;
        writeln!(
            self.out,
            "define{linkage}{}{convention}{} {} {}({}){} {{",
            if convention.is_empty() { "" } else { " " },
            attributes(Some(&function.result_attributes), element, None),
            names.shape(&returned),
            global(name),
            list((0..function.params().len()).map(Value::at).map(param)),
            function_attributes(function.header.as_deref()),
        )?;
        if function.blocks.is_empty() {
            self.instructions(0..function.nodes.len(), &[])?;
        }
        for ((index, block), predecessors) in
            function.blocks.iter().enumerate().zip(function.predecessors())
        {
            writeln!(self.out, "{}:", block_name(index))?;
            self.instructions(block.nodes.clone(), &predecessors)?;
            self.exit(&block.exit)?;
            if block.must_progress && block.exit != Exit::Return {
                self.mark_loop()?;
            }
        }
        self.ret(&returned)?;
        self.out.write_str("}\n")
    }

    fn instructions(
        &mut self,
        nodes: std::ops::Range<usize>,
        predecessors: &[BlockId],
    ) -> fmt::Result {
        let (names, function) = (self.names, self.names.function);
        for value in nodes.map(Value::at) {
            let node = &function[value];
            self.temporaries = (value, 0);
            match (&node.op, callee_name(function, value, names.pointers)) {
                (_, Some(callee)) => self.call(value, callee)?,
                (Op::Phi(blocks), _) => {
                    // LLVM wants an entry for each edge.
                    let edges = |block: BlockId| {
                        predecessors.partition_point(|&it| it <= block)
                            - predecessors.partition_point(|&it| it < block)
                    };
                    let entry = |(&block, &operand): (&BlockId, &Value)| {
                        std::iter::repeat_n(
                            format!("[ {}, %{} ]", names.operand(operand), block_name(block.0)),
                            edges(block),
                        )
                    };
                    let entries = list(blocks.iter().zip(&node.operands).flat_map(entry));
                    writeln!(
                        self.out,
                        "  {} = phi{} {} {entries}",
                        names.operand(value),
                        flags(node.flags),
                        names.ty(node.ty)
                    )?;
                }
                (Op::Load(access) | Op::Store(access), _) => self.access(value, node, *access)?,
                (Op::Address { stride }, _) => self.address(value, node, *stride)?,
                (op, _) if op.is_instruction() && !op.is_member() => {
                    self.instruction(value, node)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn instruction(&mut self, value: Value, node: &Node) -> fmt::Result {
        let (names, out) = (self.names, &mut *self.out);
        let (name, ty, flags) = (node.op.name(), names.ty(node.ty), flags(node.flags));
        let all_typed = list(node.operands.iter().map(|&operand| names.typed(operand)));
        if node.op.intrinsic() == Some(Intrinsic::Alloca) {
            return self.alloca(value, node);
        }
        write!(out, "  {} = ", names.operand(value))?;
        match (&node.op, &node.operands[..]) {
            (Op::Shuffle(mask), _) => {
                writeln!(out, "{name} {all_typed}, {}", spelling::mask(mask, node.ty))
            }
            (Op::Bitcast | Op::Cast(_) | Op::Intrinsic(_), _) => {
                writeln!(out, "{name}{flags} {all_typed} to {ty}")
            }
            (Op::Float(op), _) if op.is_cast() => {
                writeln!(out, "{name}{flags} {all_typed} to {ty}")
            }
            (Op::Compare(predicate), &[a, b]) => {
                let predicate = predicate.name();
                writeln!(out, "icmp{flags} {predicate} {}, {}", names.typed(a), names.operand(b))
            }
            (Op::Binary(_) | Op::Float(_), &[a, b]) => {
                // The flags of `fcmp` stand before its predicate.
                let (name, predicate) = name.split_at(name.find(' ').unwrap_or(name.len()));
                writeln!(out, "{name}{flags}{predicate} {}, {}", names.typed(a), names.operand(b))
            }
            _ => writeln!(out, "{name}{flags} {all_typed}"),
        }
    }

    /// Writes an instruction that is no node, and returns its name.
    fn temporary(&mut self, instruction: fmt::Arguments<'_>) -> Result<String, fmt::Error> {
        let (user, count) = &mut self.temporaries;
        let name = format!("%at{}.{count}", user.index());
        *count += 1;
        writeln!(self.out, "  {name} = {instruction}").map(|()| name)
    }

    /// The name of `value`, after a cast if it is a typed pointer to something else than `pointee`.
    pub(super) fn pointing_to(
        &mut self,
        value: Value,
        pointee: Type,
    ) -> Result<String, fmt::Error> {
        let (names, ty) = (self.names, self.names.function[value].ty);
        if names.pointers == Pointers::Opaque
            || !ty.holds_pointers()
            || names.pointee(value) == pointee
        {
            return Ok(names.operand(value).to_string());
        }
        self.temporary(format_args!(
            "bitcast {} to {}",
            names.typed(value),
            names.pointer_type(ty, pointee)
        ))
    }

    /// Defines a pointer by an instruction that gives the type `spelled`, if pointers are typed.
    fn define_pointer(
        &mut self,
        value: Value,
        spelled: &str,
        instruction: fmt::Arguments<'_>,
    ) -> fmt::Result {
        let (names, ty) = (self.names, self.names.ty(self.names.function[value].ty));
        if names.pointers == Pointers::Opaque || spelled == ty.to_string() {
            return writeln!(self.out, "  {} = {instruction}", names.operand(value));
        }
        let name = self.temporary(instruction)?;
        writeln!(self.out, "  {} = bitcast {spelled} {name} to {ty}", names.operand(value))
    }

    fn alloca(&mut self, value: Value, node: &Node) -> fmt::Result {
        let promised = node.attributes.as_ref().map(|it| &it.result);
        let (bytes, align) = promised.map_or((0, 1), |it| (it.dereferenceable, it.align));
        let (element, count) = (of_size(bytes), node.operands[0]);
        let is_one =
            self.names.function.constant(count).is_some_and(|it| it.lane(0).bits() == Some(1));
        let count = if is_one { String::new() } else { format!(", {}", self.names.typed(count)) };
        self.define_pointer(
            value,
            &format!("{element}*"),
            format_args!("alloca {element}{count}, align {align}"),
        )
    }

    fn address(&mut self, value: Value, node: &Node, stride: u32) -> fmt::Result {
        let (names, element, pointer) = (self.names, of_size(stride), node.operands[0]);
        let spelled = |ty: Type| match names.pointers {
            Pointers::Opaque => ty.to_string(),
            Pointers::Typed => ty.to_string().replace("ptr", &format!("{element}*")),
        };
        let base_type = spelled(names.function[pointer].ty);
        let base = match names.pointers == Pointers::Typed && stride != 1 {
            true => {
                self.temporary(format_args!("bitcast {} to {base_type}", names.typed(pointer)))?
            }
            false => names.operand(pointer).to_string(),
        };
        let (flags, index) = (flags(node.flags), names.typed(node.operands[1]));
        self.define_pointer(
            value,
            &spelled(node.ty),
            format_args!("getelementptr{flags} {element}, {base_type} {base}, {index}"),
        )
    }

    fn access(
        &mut self,
        value: Value,
        node: &Node,
        Access { offset, align }: Access,
    ) -> fmt::Result {
        let (names, pointer) = (self.names, node.operands[node.operands.len() - 1]);
        let ty = if node.ty == Type::VOID { names.function[node.operands[0]].ty } else { node.ty };
        let (byte_pointer, wanted) =
            (names.ty(Type::POINTER), names.pointer_type(Type::POINTER, ty));
        let mut address = self.pointing_to(pointer, if offset == 0 { ty } else { Type::int(8) })?;
        if offset != 0 {
            address = self.temporary(format_args!(
                "getelementptr i8, {byte_pointer} {address}, i64 {offset}"
            ))?;
            if names.pointers == Pointers::Typed && ty != Type::int(8) {
                address = self.temporary(format_args!("bitcast i8* {address} to {wanted}"))?;
            }
        }
        let (ordering, is_volatile) =
            node.attributes.as_ref().map_or((None, false), |it| (it.ordering, it.is_volatile));
        let kind = [ordering.map_or("", |_| " atomic"), if is_volatile { " volatile" } else { "" }]
            .concat();
        let ordering = match ordering {
            None => "",
            Some(AtomicOrdering::Unordered) => " unordered",
            Some(AtomicOrdering::Monotonic) => " monotonic",
            Some(AtomicOrdering::Synchronizing) if node.ty == Type::VOID => " release",
            Some(AtomicOrdering::Synchronizing) => " acquire",
            Some(AtomicOrdering::Sequential) => " seq_cst",
        };
        match node.ty {
            Type::VOID => write!(self.out, "  store{kind} {}", names.typed(node.operands[0]))?,
            _ => write!(self.out, "  {} = load{kind} {}", names.operand(value), names.ty(ty))?,
        }
        writeln!(self.out, ", {wanted} {address}{ordering}, align {align}{}", attachments(node))
    }

    fn exit(&mut self, exit: &Exit) -> fmt::Result {
        let (names, out) = (self.names, &mut *self.out);
        let label = |block: &BlockId| format!("label %{}", block_name(block.0));
        match exit {
            Exit::Return => Ok(()),
            Exit::Unreachable => out.write_str("  unreachable\n"),
            Exit::Jump(target) => writeln!(out, "  br {}", label(target)),
            Exit::Branch { condition, taken, otherwise } => {
                writeln!(
                    out,
                    "  br {}, {}, {}",
                    names.typed(*condition),
                    label(taken),
                    label(otherwise)
                )
            }
            Exit::Switch { selector, cases, otherwise } => {
                let ty = names.function[*selector].ty;
                writeln!(out, "  switch {}, {} [", names.typed(*selector), label(otherwise))?;
                cases.iter().try_for_each(|(case, target)| {
                    writeln!(out, "    {ty} {case}, {}", label(target))
                })?;
                out.write_str("  ]\n")
            }
        }
    }

    /// Says of the exit just written that its loop must make progress. That takes a numbered node.
    fn mark_loop(&mut self) -> fmt::Result {
        let number = FIRST_LOOP_NODE + self.declarations.len();
        let node = format!("!{number} = distinct !{{!{number}, !{{!\"llvm.loop.mustprogress\"}}}}");
        self.declarations.insert(format!("!{number}"), node);
        self.out.pop();
        writeln!(self.out, ", !llvm.loop !{number}")
    }

    fn ret(&mut self, returned: &Shape) -> fmt::Result {
        let (names, out) = (self.names, &mut *self.out);
        let results = &names.function.results;
        match (returned, results.first()) {
            (Shape::Leaf(_), None) => return out.write_str("  ret void\n"),
            (Shape::Leaf(_), Some(&only)) => return writeln!(out, "  ret {}", names.typed(only)),
            _ => {}
        }
        let (ty, mut aggregate) = (names.shape(returned), "poison".to_string());
        for (index, (&result, path)) in results.iter().zip(leaf_paths(returned)).enumerate() {
            writeln!(
                out,
                "  %r{index} = insertvalue {ty} {aggregate}, {}{path}",
                names.typed(result)
            )?;
            aggregate = format!("%r{index}");
        }
        writeln!(out, "  ret {ty} {aggregate}")
    }
}

/// A type that takes this many bytes in every data layout.
fn of_size(bytes: u32) -> String {
    match bytes {
        1 | 2 | 4 | 8 => format!("i{}", 8 * bytes),
        _ => format!("[{bytes} x i8]"),
    }
}
