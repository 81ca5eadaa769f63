//! How the values and types of one function are written.

use std::fmt::Display;

use super::spelling::{self, global, lazy, list};
use super::{Pointers, param_name};
use crate::{Function, Node, Op, Shape, Type, Value};

const BYTE: Type = Type::int(8);

pub(super) struct Names<'a> {
    pub(super) function: &'a Function,
    /// The function whose symbols it names.
    root: &'a Function,
    pub(super) pointers: Pointers,
    /// For each instruction, the number in its name.
    numbers: Vec<u32>,
    /// What each parameter points to, where pointers are typed. All other pointers are to bytes.
    pointees: Vec<Type>,
}

impl<'a> Names<'a> {
    pub(super) fn new(function: &'a Function, root: &'a Function, pointers: Pointers) -> Self {
        let mut instructions = 0..;
        let mut number = |node: &Node| {
            (node.op.is_instruction() && node.ty != Type::VOID).then(|| instructions.next())
        };
        let numbers =
            function.nodes.iter().map(|node| number(node).flatten().unwrap_or(0)).collect();
        // A parameter that is only accessed points to what its first access moves.
        let pointee = |param: Value| {
            let uses =
                function.nodes.iter().flat_map(|node| &node.operands).chain(&function.results);
            let is_only_accessed =
                || uses.filter(|&&it| it == param).count() == function.accesses(param).count();
            let first = function.accesses(param).next().filter(|_| is_only_accessed());
            first.map_or(BYTE, |(_, ty)| ty)
        };
        // Callees are called with pointers to bytes.
        let has_own_types = pointers == Pointers::Typed && root.symbols.is_none();
        let params = 0..if has_own_types { function.params().len() } else { 0 };
        Self {
            function,
            root,
            pointers,
            numbers,
            pointees: params.map(Value::at).map(pointee).collect(),
        }
    }

    pub(super) fn pointee(&self, pointer: Value) -> Type {
        self.pointees.get(pointer.index()).copied().unwrap_or(BYTE)
    }

    /// `pointee`, if pointers are typed.
    pub(super) fn spelled(&self, pointee: Type) -> Option<Type> {
        (self.pointers == Pointers::Typed).then_some(pointee)
    }

    pub(super) fn operand(&self, value: Value) -> impl Display {
        let node = &self.function[value];
        lazy(move |f| match &node.op {
            Op::Param(_) => write!(f, "%{}", param_name(value.index())),
            Op::Const(constant) => match constant.as_address() {
                Some((name, 0)) => self.global(name).fmt(f),
                Some((name, offset)) => {
                    write!(
                        f,
                        "getelementptr (i8, {} {}, i64 {offset})",
                        self.ty(Type::POINTER),
                        self.global(name)
                    )
                }
                None => spelling::constant(node.ty, self.ty(node.ty.lane_type()), constant).fmt(f),
            },
            _ => write!(f, "%v{}", self.numbers[value.index()]),
        })
    }

    fn global(&self, name: &str) -> impl Display {
        lazy(move |f| match self.root.global(name).filter(|_| self.pointers == Pointers::Typed) {
            Some(it) => {
                write!(f, "bitcast ([{} x {}]* {} to i8*)", it.length, it.element, global(name))
            }
            None => global(name).fmt(f),
        })
    }

    pub(super) fn ty(&self, ty: Type) -> impl Display + Clone {
        self.pointer_type(ty, BYTE)
    }

    /// `ty`, whose lanes point to `pointee` if they are typed pointers.
    pub(super) fn pointer_type(&self, ty: Type, pointee: Type) -> impl Display + Clone {
        let is_typed = self.pointers == Pointers::Typed;
        lazy(move |f| {
            if !(is_typed && ty.holds_pointers()) {
                return ty.fmt(f);
            }
            let pointee = pointee.to_string().replace("ptr", "i8*");
            f.write_str(&ty.to_string().replace("ptr", &format!("{pointee}*")))
        })
    }

    pub(super) fn shape(&self, shape: &Shape) -> String {
        match shape {
            Shape::Leaf(ty) => self.ty(*ty).to_string(),
            Shape::Struct(members) => {
                format!("{{ {} }}", list(members.iter().map(|it| self.shape(it))))
            }
            Shape::Packed(_) => shape.to_string(),
            Shape::Array(length, member) => format!("[{length} x {}]", self.shape(member)),
        }
    }

    /// A value after its type.
    pub(super) fn typed(&self, value: Value) -> impl Display {
        let ty = self.pointer_type(self.function[value].ty, self.pointee(value));
        lazy(move |f| write!(f, "{ty} {}", self.operand(value)))
    }
}
