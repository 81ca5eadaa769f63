//! The state of one definition's body: its nodes so far, and what each `%name` stands for.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cursor::Cursor;
use super::header::Header;
use super::{Context, Parsed, Stop, malformed, unsupported};
use crate::verify::{attributes_fit, check_node};
use crate::{
    Aliasing, Bearer, BlockId, Function, FunctionAttributes, Intrinsic, Node, Op, Operands, Shape,
    Symbols, Treatment, Type, Unmodelled, Value,
};

/// What a `%name` stands for.
#[derive(Clone)]
pub(super) enum Local {
    Value(Value),
    Aggregate(Box<(Shape, Operands)>),
}

impl Local {
    pub(super) fn of(shape: Shape, members: Operands) -> Self {
        match shape {
            Shape::Leaf(_) => Self::Value(members[0]),
            aggregate => Self::Aggregate((aggregate, members).into()),
        }
    }
}

/// An operand of a phi that is read once the whole body has been.
pub(super) struct Incoming<'a> {
    pub(super) start: Cursor<'a>,
    pub(super) shape: Shape,
    /// The phi of each member, and the position among its operands.
    pub(super) phis: Operands,
    pub(super) position: usize,
}

pub(super) struct BodyReader<'a, 'c> {
    pub(super) context: &'c Context<'a>,
    /// What the definitions so far have named, and the global variables that could not be read.
    pub(super) symbols: Symbols,
    pub(super) unread_globals: FxHashMap<usize, Box<Stop>>,
    /// What each combination of alias metadata has been read as, by its text.
    pub(super) aliasings: FxHashMap<[&'a str; 5], Option<Arc<Aliasing>>>,

    pub(super) cursor: Cursor<'a>,
    pub(super) function: Function,
    pub(super) result: Shape,
    /// Whether this definition needs the symbols.
    pub(super) names_symbols: bool,
    /// Whether it has had an `alloca` so far.
    pub(super) has_allocas: bool,
    /// The blocks that can be reached, by label.
    pub(super) blocks: FxHashMap<Cow<'a, str>, BlockId>,
    /// What phis take from values that come later.
    pub(super) postponed: Vec<Incoming<'a>>,
    pub(super) locals: FxHashMap<Cow<'a, str>, Local>,
    /// The number that the next unnamed value or block gets.
    pub(super) next_number: usize,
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
            symbols: Symbols::default(),
            unread_globals: FxHashMap::default(),
            aliasings: FxHashMap::default(),
            names_symbols: false,
            has_allocas: false,
            postponed: Vec::new(),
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
    ) -> Parsed<Function> {
        self.begin(cursor, header, name, param_names)?;
        self.read_blocks()?;
        let mut body = std::mem::take(&mut self.function);
        // The scratch list keeps its capacity, and the function gets one of the exact size.
        let nodes = body.nodes.drain(..).collect();
        self.function.nodes = std::mem::replace(&mut body.nodes, nodes);
        // A forced vectorizer may regroup the floats that a loop carries, and nothing else.
        if !body.nodes.iter().any(|it| matches!(it.op, Op::Phi(_)) && it.ty.element().is_float()) {
            body.unmodelled.retain(|it| &*it.word != super::metadata::FORCED_VECTORIZATION);
        }
        body.check_blocks().or_else(|cause| malformed(cursor.offset(), cause))?;

        if body.nodes.iter().any(|node| node.ty.holds_pointers()) {
            let is_data = |node: &Node| match node.op {
                Op::Load(_) => node.ty.holds_pointers(),
                Op::Store(_) => body[node.operands[0]].ty.holds_pointers(),
                _ => matches!(node.op.intrinsic(), Some(Intrinsic::PtrToInt | Intrinsic::IntToPtr)),
            };
            if self.context.outline.layout.pointer_width().is_none() {
                return unsupported("pointers of this data layout");
            } else if body.nodes.iter().any(is_data) && cursor.mentions("addrspace") {
                return unsupported("the bits of a pointer into another address space");
            }
        }
        Ok(body)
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
        self.postponed.clear();
        self.has_allocas = false;
        self.function.nodes.clear();
        self.function.blocks.clear();
        (self.cursor, self.next_number, self.names_symbols) = (cursor, 0, false);
        let layout = &self.context.outline.layout;
        self.function.name = name.to_owned().into();
        self.function.byte_order = layout.byte_order();
        self.function.pointer_width = layout.pointer_width().unwrap_or_default();
        self.function.result_attributes = header.result_attributes;
        (self.function.unmodelled, self.function.has_odd_indices) = (header.unmodelled, false);
        self.function.header =
            (header.attributes != FunctionAttributes::default()).then(|| header.attributes.into());
        self.function.result_shape = match &header.result {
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
                    Local::Value(self.push(Node::new(Op::Param(param.attributes), ty, &[]))?)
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

    /// The name as written, or the next number for a value or block without one.
    pub(super) fn name_or_number(&mut self, name: Option<&'a str>) -> Cow<'a, str> {
        let name = name.map_or_else(|| self.next_number.to_string().into(), Cow::Borrowed);
        if let Ok(number) = name.parse::<u32>() {
            self.next_number = number as usize + 1;
        }
        name
    }

    pub(super) fn define(&mut self, name: Cow<'a, str>, local: Local) -> Parsed<()> {
        match self.locals.insert(name.clone(), local) {
            Some(_) => malformed(self.start, format!("%{name} is defined twice")),
            None => Ok(()),
        }
    }

    /// Notes keywords of the instruction that is being read.
    pub(super) fn note_all(&mut self, words: impl IntoIterator<Item = Unmodelled>) {
        let bearer = Bearer::Instruction(self.function.nodes.len());
        let placed = words.into_iter().map(|it| Unmodelled { bearer: bearer.clone(), ..it });
        self.function.unmodelled.extend(placed);
    }

    pub(super) fn note(&mut self, word: &str, arguments: &str, treatment: Treatment) {
        self.note_all([Unmodelled::new(word, arguments, treatment)]);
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
            Local::Value(value) => &Shape::Leaf(self.function[*value].ty),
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
            let constant = if ty == Type::POINTER {
                self.constant_pointer(0)?
            } else {
                self.cursor.constant(ty)?
            };
            return self.push(Node::new(Op::Const(constant), ty, &[]));
        }
        match self.local(&Shape::Leaf(ty))? {
            Local::Value(value) => Ok(value),
            Local::Aggregate(_) => malformed(self.start, "expected a scalar or a vector"),
        }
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
