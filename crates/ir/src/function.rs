//! Functions and their nodes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::{Arc, LazyLock};

use crate::{
    Access, Aliasing, AtomicOrdering, Attributes, Block, ByteOrder, CallAttributes, Constant,
    Constraint, DataLayout, Element, ExceptionBehaviour, Flags, FunctionAttributes, Global, Mask,
    Op, Operands, PointerWidth, Shape, Traits, Type, Unmodelled, Value,
};

static NO_ATTRIBUTES: LazyLock<FunctionAttributes> = LazyLock::new(FunctionAttributes::default);

/// A parameter, a constant or an instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// What it computes.
    pub op: Op,
    /// The type of its result.
    pub ty: Type,
    /// Earlier nodes, in the order that [`Op`] lists. Only a `phi` may take later ones.
    pub operands: Operands,
    /// Its flags.
    pub flags: Flags,
    /// The attributes of a call, an intrinsic, a load or a store, where it has any.
    pub attributes: Option<Box<CallAttributes>>,
}

impl Node {
    /// A node without flags or attributes.
    #[inline]
    pub fn new(op: Op, ty: Type, operands: &[Value]) -> Self {
        let operands = Operands::from_slice(operands);
        Self { op, ty, operands, flags: Flags::empty(), attributes: None }
    }

    /// The same node with these flags.
    #[inline]
    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    /// Whether it is a volatile or an atomic access.
    #[inline]
    pub fn is_ordered(&self) -> bool {
        self.attributes.as_ref().is_some_and(|it| it.is_volatile || it.ordering.is_some())
    }

    /// That of a constrained float operation.
    #[inline]
    pub fn constraint(&self) -> Option<Constraint> {
        self.attributes.as_ref()?.constraint
    }

    /// Its alias metadata.
    #[inline]
    pub fn aliasing(&self) -> Option<&Arc<Aliasing>> {
        self.attributes.as_ref()?.aliasing.as_ref()
    }

    /// What a call says of its callee as a whole.
    pub fn site(&self) -> &FunctionAttributes {
        self.attributes.as_ref().and_then(|it| it.site.as_deref()).unwrap_or(&NO_ATTRIBUTES)
    }

    /// Whether it matters even when nothing uses its value.
    #[inline]
    pub fn has_effect(&self) -> bool {
        self.op.is(Traits::EFFECT)
            || self.attributes.as_ref().is_some_and(|it| {
                it.is_volatile
                    || it.ordering > Some(AtomicOrdering::Unordered)
                    || it.constraint.is_some_and(|it| it.exceptions == ExceptionBehaviour::Strict)
            })
    }
}

/// A function. Aggregates are taken apart: each member is a parameter or a result of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Function {
    /// Its name, without `@` or quotes.
    pub name: Cow<'static, str>,
    /// Parameters first, then constants and instructions, block after block. A constant can be used
    /// in any block, wherever it lies.
    pub nodes: Vec<Node>,
    /// What it returns: nothing, one value, or the members of an aggregate.
    pub results: Operands,
    /// The aggregate that holds the results. Without one, several results form a plain struct.
    pub result_shape: Option<Box<Shape>>,
    /// What each result promises.
    pub result_attributes: Attributes,
    /// The byte order of its module.
    pub byte_order: ByteOrder,
    /// The width of its module's pointers.
    pub pointer_width: PointerWidth,
    /// None for a function of one block. Otherwise the entry is first, and each block follows those
    /// that dominate it. The last, and no other, returns.
    pub blocks: Vec<Block>,
    /// What its header says of it as a whole, if anything: see [`Self::attributes`].
    pub header: Option<Box<FunctionAttributes>>,
    /// The global variables and functions that it can name. A callee that is not among them is
    /// only declared, and promises nothing.
    pub symbols: Option<Arc<Symbols>>,
    /// What its text has beyond all this. It is not printed.
    pub unmodelled: Vec<Unmodelled>,
    /// Whether it steps through an address space whose indices have another width than the usual one.
    pub has_odd_indices: bool,
}

/// What the functions of one module refer to, by name without `@`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Symbols {
    /// The global variables.
    pub globals: BTreeMap<Box<str>, Global>,
    /// The functions that are called.
    pub callees: BTreeMap<Box<str>, Callee>,
}

/// A function that is called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Callee {
    /// The module defines it. Its own symbols are not set: it names those of its caller.
    Defined(Function),
    /// It is only declared, with these attributes.
    Declared(FunctionAttributes),
    /// The module defines it, with this construct outside the subset.
    Unread(String),
}

impl Function {
    /// An empty function that returns nothing.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Appends a node. [`Self::verify`] checks the types.
    #[inline]
    pub fn push(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value::at(self.nodes.len() - 1)
    }

    /// Appends a node without flags or attributes.
    #[inline]
    pub fn add(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.push(Node::new(op, ty, operands))
    }

    /// Appends a parameter. Before any other node, or else call [`Self::tidy`] afterwards.
    #[inline]
    pub fn add_param(&mut self, ty: Type) -> Value {
        self.add(Op::Param(Attributes::default()), ty, &[])
    }

    /// Appends a constant.
    #[inline]
    pub fn add_const(&mut self, ty: Type, constant: Constant) -> Value {
        self.add(Op::Const(constant), ty, &[])
    }

    /// Appends a shuffle.
    #[inline]
    pub fn add_shuffle(&mut self, first: Value, second: Value, mask: Mask) -> Value {
        let ty = self[first].ty.with_lanes(mask.lanes());
        self.add(Op::Shuffle(mask), ty, &[first, second])
    }

    /// The parameters; parameter `i` is `Value::at(i)`.
    #[inline]
    pub fn params(&self) -> &[Node] {
        let count = self.nodes.iter().take_while(|node| matches!(node.op, Op::Param(_))).count();
        &self.nodes[..count]
    }

    /// Every node with its value.
    #[inline]
    pub fn values(&self) -> impl DoubleEndedIterator<Item = (Value, &Node)> + ExactSizeIterator {
        self.nodes.iter().enumerate().map(|(index, node)| (Value::at(index), node))
    }

    /// The nodes that are neither parameters nor constants.
    pub fn instructions(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.op.is_instruction())
    }

    /// The constant that `value` is, if it is one.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match &self[value].op {
            Op::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// What its header says of it as a whole.
    pub fn attributes(&self) -> &FunctionAttributes {
        self.header.as_deref().unwrap_or(&NO_ATTRIBUTES)
    }

    /// `ty`, with integers of the pointers' width in place of pointers.
    #[inline]
    pub fn sized(&self, ty: Type) -> Type {
        match ty.element() {
            Element::Pointer => ty.with_element(Element::Int(self.pointer_width.bits())),
            _ => ty,
        }
    }

    /// The later members of the aggregate that `call` returns.
    pub fn members(&self, call: Value) -> impl Iterator<Item = Value> + Clone {
        let later = self.nodes[call.index() + 1..].iter().take_while(|node| node.op.is_member());
        (call.index() + 1..).zip(later).map(|(index, _)| Value::at(index))
    }

    /// The types of the results.
    pub fn result_types(&self) -> impl ExactSizeIterator<Item = Type> {
        self.results.iter().map(|&value| self[value].ty)
    }

    /// The type that the function returns as LLVM sees it: void, one value or an aggregate.
    pub(crate) fn return_type(&self) -> Shape {
        match (&self.result_shape, &self.results[..]) {
            (Some(shape), _) => (**shape).clone(),
            (None, []) => Shape::Leaf(Type::VOID),
            (None, &[result]) => Shape::Leaf(self[result].ty),
            (None, _) => Shape::Struct(self.result_types().map(Shape::Leaf).collect()),
        }
    }

    /// The loads from and stores to a pointer parameter, each with the type that it moves.
    pub fn accesses(&self, pointer: Value) -> impl Iterator<Item = (Access, Type)> {
        self.nodes.iter().filter_map(move |node| match (&node.op, &node.operands[..]) {
            (Op::Load(access), &[from]) if from == pointer => Some((*access, node.ty)),
            (Op::Store(access), &[value, to]) if to == pointer => Some((*access, self[value].ty)),
            _ => None,
        })
    }

    /// The function as a target of this byte order reads it.
    pub fn in_order(&self, byte_order: ByteOrder) -> Cow<'_, Self> {
        match self.byte_order == byte_order {
            true => Cow::Borrowed(self),
            false => Cow::Owned(Self { byte_order, ..self.clone() }),
        }
    }

    /// The function as a target of this layout reads its printed text, in which every stride and
    /// alignment is spelled out.
    pub fn in_layout(&self, layout: &DataLayout) -> Cow<'_, Self> {
        let mut function = self.in_order(layout.byte_order());
        let width = layout.pointer_width().unwrap_or_default();
        if width != self.pointer_width {
            function.to_mut().pointer_width = width;
        }
        function
    }

    /// The size in bytes of the buffer behind a pointer parameter: what the function touches, or
    /// what the parameter promises if that is more.
    pub fn buffer_bytes(&self, pointer: Value) -> usize {
        let promised = self.param_attributes(pointer).map_or(0, |it| it.dereferenceable as usize);
        let ends = self.accesses(pointer).map(|(access, ty)| access.offset as usize + ty.bytes());
        ends.fold(promised, usize::max)
    }

    /// The alignment that the buffer behind a pointer parameter needs.
    pub fn buffer_align(&self, pointer: Value) -> usize {
        let promised = self.param_attributes(pointer).map_or(1, |it| it.align.max(1));
        self.accesses(pointer).map(|(access, _)| access.align).fold(promised, u32::max) as usize
    }

    /// What `value` promises, if it is a parameter.
    pub fn param_attributes(&self, value: Value) -> Option<&Attributes> {
        match &self[value].op {
            Op::Param(attributes) => Some(attributes),
            _ => None,
        }
    }
}

impl Index<Value> for Function {
    type Output = Node;

    #[inline]
    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.index()]
    }
}
