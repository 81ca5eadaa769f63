//! One definition, an instruction a line.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use super::spelling::{self, attributes, flags, global, lazy, list, mangled};
use super::{Pointers, Printer, param_name};
use crate::{Access, Element, Function, Node, Op, Shape, Type, Value};

pub(super) fn write_definition(
    printer: &mut Printer,
    function: &Function,
    name: &str,
) -> fmt::Result {
    let mut instructions = 0..;
    let mut number = |node: &Node| {
        (node.op.is_instruction() && node.ty != Type::VOID).then(|| instructions.next())
    };
    let numbers = function.nodes.iter().map(|node| number(node).flatten().unwrap_or(0)).collect();
    let body = Body { function, pointers: printer.pointers, numbers };
    let out = &mut printer.definitions;

    let returned = function.return_type();
    let element = function.result_types().next().map_or(Element::Void, Type::element);
    let params = (0..function.params().len()).map(Value::at);
    writeln!(
        out,
        "define{} {returned} {}({}) {{",
        attributes(Some(&function.result_attributes), element),
        global(name),
        list(params.map(|param| body.argument(param, function.param_attributes(param)))),
    )?;
    for (value, node) in function.values().filter(|(_, node)| node.op.is_instruction()) {
        body.instruction(out, value, node, &mut printer.declarations)?;
    }
    body.ret(out, &returned)?;
    out.write_str("}\n")
}

struct Body<'a> {
    function: &'a Function,
    pointers: Pointers,
    /// For each instruction, the number in its name.
    numbers: Vec<u32>,
}

impl Body<'_> {
    fn operand(&self, value: Value) -> impl Display {
        let node = &self.function[value];
        lazy(move |f| match &node.op {
            Op::Param(_) => write!(f, "%{}", param_name(value.index())),
            Op::Const(constant) => spelling::constant(node.ty, constant).fmt(f),
            _ => write!(f, "%v{}", self.numbers[value.index()]),
        })
    }

    /// What a typed pointer points to: the type of its first access.
    fn pointee(&self, pointer: Value) -> Type {
        self.function.accesses(pointer).next().map_or(Type::int(8), |(_, ty)| ty)
    }

    fn pointer_to(&self, pointee: Type) -> impl Display {
        lazy(move |f| match self.pointers {
            Pointers::Opaque => f.write_str("ptr"),
            Pointers::Typed => write!(f, "{pointee}*"),
        })
    }

    fn argument(&self, value: Value, promised: Option<&crate::Attributes>) -> impl Display {
        lazy(move |f| {
            let ty = self.function[value].ty;
            match ty {
                Type::POINTER => self.pointer_to(self.pointee(value)).fmt(f)?,
                _ => ty.fmt(f)?,
            }
            write!(f, "{} {}", attributes(promised, ty.element()), self.operand(value))
        })
    }

    fn typed(&self, value: Value) -> impl Display {
        self.argument(value, None)
    }

    fn instruction(
        &self,
        out: &mut String,
        value: Value,
        node: &Node,
        declarations: &mut BTreeMap<String, String>,
    ) -> fmt::Result {
        let address = match (&node.op, &node.operands[..]) {
            (Op::Load(access), &[from]) => self.address(out, value, from, *access, node.ty)?,
            (Op::Store(access), &[stored, to]) => {
                self.address(out, value, to, *access, self.function[stored].ty)?
            }
            _ => String::new(),
        };
        out.write_str("  ")?;
        if node.ty != Type::VOID {
            write!(out, "{} = ", self.operand(value))?;
        }
        let (name, ty, flags) = (node.op.name(), node.ty, flags(node.flags));
        let all_typed = list(node.operands.iter().map(|&operand| self.typed(operand)));
        if let Some(callee) = self.callee(node) {
            return self.call(out, node, callee, declarations);
        }
        match (&node.op, &node.operands[..]) {
            (Op::Shuffle(mask), _) => writeln!(out, "{name} {all_typed}, {}", spelling::mask(mask)),
            (Op::Bitcast | Op::Cast(_), _) => writeln!(out, "{name}{flags} {all_typed} to {ty}"),
            (Op::Float(op), _) if op.is_cast() => {
                writeln!(out, "{name}{flags} {all_typed} to {ty}")
            }
            (Op::Compare(predicate), &[a, b]) => {
                let predicate = predicate.name();
                writeln!(out, "icmp{flags} {predicate} {}, {}", self.typed(a), self.operand(b))
            }
            (Op::Binary(_) | Op::Float(_), &[a, b]) => {
                // The flags of `fcmp` stand before its predicate.
                let (name, predicate) = name.split_at(name.find(' ').unwrap_or(name.len()));
                writeln!(out, "{name}{flags}{predicate} {}, {}", self.typed(a), self.operand(b))
            }
            (Op::Load(access), _) => {
                write!(out, "load {ty}, {address}, align {}", access.align)?;
                let promised = node.attributes.as_ref().map(|attributes| &attributes.result);
                if let Some(range) = promised.and_then(|promised| promised.range.as_ref()) {
                    let element = ty.element();
                    write!(
                        out,
                        ", !range !{{{element} {}, {element} {}}}",
                        range.start, range.end
                    )?;
                }
                let noundef = promised.is_some_and(|promised| promised.noundef);
                writeln!(out, "{}", if noundef { ", !noundef !{}" } else { "" })
            }
            (Op::Store(access), &[stored, _]) => {
                writeln!(out, "store {}, {address}, align {}", self.typed(stored), access.align)
            }
            _ => writeln!(out, "{name}{flags} {all_typed}"),
        }
    }

    /// Writes the lines that compute the address of an access, and returns it as a typed operand.
    fn address(
        &self,
        out: &mut String,
        user: Value,
        pointer: Value,
        access: Access,
        ty: Type,
    ) -> Result<String, fmt::Error> {
        let (mut address, mut pointee) = (self.typed(pointer).to_string(), self.pointee(pointer));
        let mut steps = 0..;
        let mut step = |instruction: String, to: Type| {
            let name = format!("%at{}.{}", user.index(), steps.next().unwrap_or(0));
            writeln!(out, "  {name} = {instruction}")?;
            Ok(format!("{} {name}", self.pointer_to(to)))
        };
        let needs_cast = |from: Type, to: Type| self.pointers == Pointers::Typed && from != to;
        if access.offset != 0 {
            let byte = Type::int(8);
            if needs_cast(pointee, byte) {
                address = step(format!("bitcast {address} to i8*"), byte)?;
            }
            address = step(format!("getelementptr i8, {address}, i64 {}", access.offset), byte)?;
            pointee = byte;
        }
        if needs_cast(pointee, ty) {
            address = step(format!("bitcast {address} to {ty}*"), ty)?;
        }
        Ok(address)
    }

    /// The function that the node calls, if LLVM writes it as a call.
    fn callee(&self, node: &Node) -> Option<String> {
        let overloaded = || Some(format!("llvm.{}.{}", node.op.name(), mangled(node.ty)));
        match &node.op {
            Op::Unary(_) | Op::Funnel(_) => overloaded(),
            Op::Binary(op) if op.is_intrinsic() => overloaded(),
            Op::Float(op) if op.is_intrinsic() => overloaded(),
            Op::Reduce(op) => {
                let vector = self.function[*node.operands.first()?].ty;
                Some(format!("llvm.vector.reduce.{}.{}", op.name(), mangled(vector)))
            }
            Op::Target(row) => Some(row.name.into()),
            Op::Call(name) => Some(name.as_ref().into()),
            _ => None,
        }
    }

    fn call(
        &self,
        out: &mut String,
        node: &Node,
        mut callee: String,
        declarations: &mut BTreeMap<String, String>,
    ) -> fmt::Result {
        let poison = if let Op::Unary(op) = node.op { op.poison_argument() } else { None };
        let types = node.operands.iter().map(|&operand| self.function[operand].ty);
        let types = list(types.chain(poison.map(|_| Type::int(1))));
        // Functions from different files may give one name different signatures.
        loop {
            let line = format!("declare {} {}({types})", node.ty, global(&callee));
            if *declarations.entry(callee.clone()).or_insert_with(|| line.clone()) == line {
                break;
            }
            write!(callee, ".{}", declarations.len())?;
        }

        let promised = node.attributes.as_deref();
        let arguments = node.operands.iter().enumerate().map(|(index, &operand)| {
            self.argument(operand, promised.and_then(|promised| promised.operands.get(index)))
        });
        let result = attributes(promised.map(|promised| &promised.result), node.ty.element());
        let (flags, callee) = (flags(node.flags), global(&callee));
        write!(out, "call{flags}{result} {} {callee}({}", node.ty, list(arguments))?;
        if let Some(poison) = poison {
            write!(out, ", i1 {poison}")?;
        }
        out.write_str(")\n")
    }

    fn ret(&self, out: &mut String, returned: &Shape) -> fmt::Result {
        let results = &self.function.results;
        match (returned, results.first()) {
            (Shape::Leaf(_), None) => return out.write_str("  ret void\n"),
            (Shape::Leaf(_), Some(&only)) => return writeln!(out, "  ret {}", self.typed(only)),
            _ => {}
        }
        let mut aggregate = "poison".to_string();
        for (index, (&result, path)) in results.iter().zip(leaf_paths(returned)).enumerate() {
            let member = self.typed(result);
            writeln!(out, "  %r{index} = insertvalue {returned} {aggregate}, {member}{path}")?;
            aggregate = format!("%r{index}");
        }
        writeln!(out, "  ret {returned} {aggregate}")
    }
}

/// The indices that lead to each leaf, such as `, 0, 1`.
fn leaf_paths(shape: &Shape) -> Vec<String> {
    let under = |(index, member): (usize, &Shape)| {
        leaf_paths(member).into_iter().map(move |path| format!(", {index}{path}"))
    };
    match shape {
        Shape::Leaf(_) => vec![String::new()],
        Shape::Struct(members) => members.iter().enumerate().flat_map(under).collect(),
        Shape::Array(length, member) => (0..*length).flat_map(|i| under((i, member))).collect(),
    }
}
