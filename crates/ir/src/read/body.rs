//! The state of one definition's body: its nodes so far, and what each `%name` stands for.

use std::borrow::Cow;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::conduct::Conduct;
use super::cursor::Cursor;
use super::dominance::stray_use;
use super::header::Header;
use super::{Context, Parsed, Unsupported, malformed, unsupported};
use crate::module::Code;
use crate::validate::{attributes_fit, check_node};
use crate::{
    Block, BlockId, Constant, Exit, Function, Lane, Node, Op, Operands, Routine, Shape, Type, Value,
};

/// What a `%name` stands for.
#[derive(Clone)]
pub(super) enum Local {
    Value(Value),
    /// A constant number of bytes past a pointer. Loads and stores absorb it.
    Offset(Value, i64),
    Aggregate(Box<(Shape, Operands)>),
}

pub(super) struct BodyReader<'a, 'c> {
    pub(super) context: &'c Context<'a>,
    pub(super) cursor: Cursor<'a>,
    pub(super) function: Function,
    pub(super) result: Shape,
    /// The blocks that can be reached, by label. Empty while the body is taken for one block.
    pub(super) blocks: FxHashMap<Cow<'a, str>, BlockId>,
    /// The first reason why this is a routine and not a function.
    routine_only: Option<String>,
    /// The promises of the function, and of each parameter with its value.
    conduct: Vec<(Conduct, Option<Value>)>,
    locals: FxHashMap<Cow<'a, str>, Local>,
    /// The number that the next unnamed value or block gets.
    next_number: usize,
    /// Where the instruction being read starts.
    pub(super) start: usize,
}

impl<'a, 'c> BodyReader<'a, 'c> {
    pub(super) fn new(context: &'c Context<'a>) -> Self {
        Self {
            context,
            cursor: Cursor::new("", 0),
            function: Function::default(),
            result: Shape::Leaf(Type::VOID),
            blocks: FxHashMap::default(),
            routine_only: None,
            conduct: Vec::new(),
            locals: FxHashMap::default(),
            next_number: 0,
            start: 0,
        }
    }

    /// Reads the body that `cursor` stands before.
    pub(super) fn read(
        &mut self,
        cursor: Cursor<'a>,
        header: Header<'a>,
        name: &str,
        param_names: &mut String,
    ) -> Parsed<Code> {
        self.begin(cursor, header, name, param_names)?;
        let mut blocks = self.read_blocks()?;
        let mut body = std::mem::take(&mut self.function);
        // The scratch list keeps its capacity, and the function gets one of the exact size.
        let nodes = body.nodes.drain(..).collect();
        self.function.nodes = std::mem::replace(&mut body.nodes, nodes);

        let reason = match (&mut blocks[..], self.routine_only.take()) {
            ([Block { exit: Exit::Return(results), .. }], None) => {
                body.results = std::mem::take(results);
                let breach = self.conduct.iter().find_map(|(it, param)| it.breach(&body, *param));
                return breach.map_or(Ok(Code::Straight(body)), unsupported);
            }
            ([_], reason) => reason.unwrap_or_else(|| "unreachable".into()),
            _ => "more than one block".into(),
        };
        if let Some([home, user]) = stray_use(&body, &blocks) {
            let cause = format!("%{user} uses a value of %{home}, but can be reached without it");
            return malformed(cursor.offset(), cause);
        }
        Ok(Code::Routine(Routine { body, blocks }.into(), Unsupported(reason)))
    }

    fn begin(
        &mut self,
        cursor: Cursor<'a>,
        header: Header<'a>,
        name: &str,
        param_names: &mut String,
    ) -> Parsed<()> {
        // Clearing costs as much as the table is large, and one long function would make every
        // later one pay for it.
        if self.locals.capacity() > 256 {
            (self.locals, self.blocks) = Default::default();
        }
        self.locals.clear();
        self.blocks.clear();
        self.conduct.clear();
        self.conduct.push((header.conduct, None));
        self.function.nodes.clear();
        (self.cursor, self.next_number, self.routine_only) = (cursor, 0, None);
        self.function.name = name.to_owned().into();
        self.function.byte_order = self.context.outline.byte_order;
        self.function.result_attributes = header.result_attributes;
        self.function.result_shape = match &header.result {
            Shape::Leaf(Type::POINTER) => return unsupported("a pointer as the result"),
            Shape::Leaf(_) => None,
            aggregate => Self::members(aggregate).map(|_| Some(aggregate.clone().into()))?,
        };
        self.result = header.result;
        let fits = |ty| attributes_fit(&self.function.result_attributes, ty);
        if self.function.result_attributes.range.is_some()
            && !self.result.leaves().into_iter().all(fits)
        {
            return malformed(cursor.offset(), "the range of the result does not fit its type");
        }

        for param in header.params {
            self.start = param.offset;
            let name = self.name_or_number(param.name);
            let local = match param.shape {
                Shape::Leaf(ty) => {
                    param_names.extend([&name, "\0"]);
                    let value = self.push(Node::new(Op::Param(param.attributes), ty, &[]))?;
                    self.conduct.push((param.conduct, Some(value)));
                    Local::Value(value)
                }
                shape => {
                    let mut members = Operands::new();
                    for (index, ty) in Self::members(&shape)?.into_iter().enumerate() {
                        let _ = write!(param_names, "{name}.{index}\0");
                        let op = Op::Param(param.attributes.clone());
                        members.push(self.push(Node::new(op, ty, &[]))?);
                    }
                    Local::Aggregate((shape, members).into())
                }
            };
            self.define(name, local)?;
        }
        self.cursor.expect(b'{')
    }

    /// Notes a construct that only a routine may have.
    pub(super) fn needs_routine(&mut self, reason: impl FnOnce() -> String) {
        self.routine_only.get_or_insert_with(reason);
    }

    /// The name as written, or the next number for a value or block without one.
    pub(super) fn name_or_number(&mut self, name: Option<&'a str>) -> Cow<'a, str> {
        let name = name.map_or_else(|| self.next_number.to_string().into(), Cow::Borrowed);
        self.count_on_from(&name);
        name
    }

    /// If `name` is a number, unnamed values continue from it.
    pub(super) fn count_on_from(&mut self, name: &str) {
        if let Ok(number) = name.parse::<u32>() {
            self.next_number = number as usize + 1;
        }
    }

    pub(super) fn define(&mut self, name: Cow<'a, str>, local: Local) -> Parsed<()> {
        match self.locals.insert(name.clone(), local) {
            Some(_) => malformed(self.start, format!("%{name} is defined twice")),
            None => Ok(()),
        }
    }

    /// Appends a node, if its types fit.
    pub(super) fn push(&mut self, node: Node) -> Parsed<Value> {
        match check_node(&node, &self.function.nodes) {
            Ok(()) => Ok(self.function.push(node)),
            Err(cause) => malformed(self.start, cause),
        }
    }

    /// What the `%name` that comes next stands for, which must have this type.
    pub(super) fn local(&mut self, shape: &Shape) -> Parsed<Local> {
        let (start, name) = (self.cursor.here(), self.cursor.name(b'%')?);
        let Some(local) = self.locals.get(name) else {
            return malformed(start, format!("%{name} is not defined before this use"));
        };
        let found = match local {
            Local::Value(value) | Local::Offset(value, _) => &Shape::Leaf(self.function[*value].ty),
            Local::Aggregate(aggregate) => &aggregate.0,
        };
        if found != shape {
            return malformed(start, format!("%{name} has type {found}, not {shape}"));
        }
        Ok(local.clone())
    }

    /// A `%name` or a constant of this type.
    pub(super) fn operand(&mut self, ty: Type) -> Parsed<Value> {
        if self.cursor.peek() != Some(b'%') {
            let constant = self.cursor.constant(ty)?;
            return self.push(Node::new(Op::Const(constant), ty, &[]));
        }
        match self.local(&Shape::Leaf(ty))? {
            Local::Value(value) => Ok(value),
            Local::Offset(pointer, bytes) => self.address(pointer, bytes),
            Local::Aggregate(_) => malformed(self.start, "expected a scalar or a vector"),
        }
    }

    /// A node for the address `bytes` past `pointer`.
    pub(super) fn address(&mut self, pointer: Value, bytes: i64) -> Parsed<Value> {
        if bytes == 0 {
            return Ok(pointer);
        }
        self.needs_routine(|| "an address that is not a small offset into a buffer".into());
        let bytes = Constant::splat(Lane::Bits((bytes as u64).into()));
        let index = self.function.add_const(Type::int(64), bytes);
        self.push(Node::new(Op::Address { stride: 1 }, Type::POINTER, &[pointer, index]))
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.cursor.ty(self.context.outline)
    }

    /// A type and then an operand.
    pub(super) fn typed_operand(&mut self) -> Parsed<Value> {
        let ty = self.ty()?;
        self.operand(ty)
    }

    /// A comma, a type and an operand.
    pub(super) fn next_operand(&mut self) -> Parsed<Value> {
        self.cursor.expect(b',')?;
        self.typed_operand()
    }
}
