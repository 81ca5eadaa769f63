//! The function that a sweep is writing, with what is known of each value.

use std::ops::Index;

use laneproof_ir::{BinaryOp, ByteOrder, Constant, Function, Lane, Mask, Node, Op, Type, Value};
use smallvec::SmallVec;

use crate::definedness::Definedness;

/// The lanes of masks and constants that a sweep may write: so many at the start, and more for each
/// node and each lane that it reads. Past that, instructions are copied unchanged: otherwise a long
/// chain of inserts into a long vector would cost a whole vector each.
const SPARE_LANES: isize = 1 << 20;
const SPARE_LANES_PER_NODE: isize = 32;
const COPIES_PER_LANE: isize = 4;

/// Room for the nodes that rules add to a small function, so that it need not grow.
const SPARE_NODES: usize = 8;

pub(crate) struct Builder {
    function: Function,
    notes: SmallVec<[Note; 32]>,
    /// The worst that a load can read.
    memory: Definedness,
    spare_lanes: isize,
}

#[derive(Clone, Copy)]
struct Note {
    definedness: Definedness,
    unconverted: Value,
}

/// What the sweep needs.
impl Builder {
    pub(crate) fn with_signature_of(source: &Function) -> Self {
        let mut function = Function::new(source.name.clone());
        function.nodes.reserve_exact(source.nodes.len() + SPARE_NODES);
        function.result_shape.clone_from(&source.result_shape);
        function.result_attributes.clone_from(&source.result_attributes);
        function.byte_order = source.byte_order;
        let memory = Definedness::UndefBits;
        Self { function, notes: SmallVec::new(), memory, spare_lanes: SPARE_LANES }
    }

    pub(crate) fn finish(self) -> Function {
        self.function
    }

    pub(crate) fn next_value(&self) -> Value {
        Value::at(self.notes.len())
    }

    pub(crate) fn drop_from(&mut self, first: Value) {
        if first < self.next_value() {
            self.function.nodes.truncate(first.index());
            self.notes.truncate(first.index());
        }
    }

    pub(crate) fn take_if_last(&mut self, value: Value) -> Option<Node> {
        if value.index() + 1 != self.notes.len() {
            return None;
        }
        self.notes.pop();
        self.function.nodes.pop()
    }

    /// Keeps `node`, which became `converted`, for [`Self::unconverted`]. Unused, it is tidied away.
    pub(crate) fn remember_unconverted(&mut self, converted: Value, node: Node) {
        self.notes[converted.index()].unconverted = self.push(node);
    }

    /// Raises the budget for a node of the input.
    pub(crate) fn credit(&mut self, node: &Node) {
        self.spare_lanes += SPARE_LANES_PER_NODE + COPIES_PER_LANE * stored_lanes(node);
    }

    pub(crate) fn is_over_budget(&self) -> bool {
        self.spare_lanes < 0
    }
}

/// What rules ask.
impl Builder {
    pub(crate) fn byte_order(&self) -> ByteOrder {
        self.function.byte_order
    }

    pub(crate) fn constant(&self, value: Value) -> Option<&Constant> {
        self.function.constant(value)
    }

    pub(crate) fn definedness(&self, value: Value) -> Definedness {
        self.notes[value.index()].definedness
    }

    /// Whether a new shuffle may take the value apart; see [`Definedness::TiedUndef`].
    pub(crate) fn may_split(&self, value: Value) -> bool {
        self.definedness(value) < Definedness::TiedUndef
    }

    /// The instruction as it was before a converting rule changed its form. Patterns of several
    /// instructions match on this, or else converting the first would hide them all.
    pub(crate) fn unconverted(&self, value: Value) -> &Node {
        &self[self.notes[value.index()].unconverted]
    }
}

/// What rules add. New nodes have no attributes, which only ever makes them better defined.
impl Builder {
    pub(crate) fn push(&mut self, node: Node) -> Value {
        let definedness = Definedness::of(&node, |operand| self.definedness(operand), self.memory);
        if let Op::Store(_) = node.op {
            self.memory = self.memory.max(self.definedness(node.operands[0]));
        }
        self.spare_lanes -= stored_lanes(&node);
        self.notes.push(Note { definedness, unconverted: self.next_value() });
        self.function.push(node)
    }

    pub(crate) fn add(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.push(Node::new(op, ty, operands))
    }

    /// The operation, type and flags of `node`, on other operands.
    pub(crate) fn add_like(&mut self, node: &Node, operands: &[Value]) -> Value {
        self.push(Node::new(node.op.clone(), node.ty, operands).with_flags(node.flags))
    }

    pub(crate) fn add_const(&mut self, ty: Type, constant: Constant) -> Value {
        self.add(Op::Const(constant), ty, &[])
    }

    pub(crate) fn add_poison(&mut self, ty: Type) -> Value {
        self.add_const(ty, Constant::POISON)
    }

    pub(crate) fn add_splat(&mut self, ty: Type, bits: u128) -> Value {
        self.add_const(ty, Constant::splat(Lane::Bits(bits)))
    }

    pub(crate) fn add_index(&mut self, lane: usize) -> Value {
        self.add_splat(Type::int(64), lane as u128)
    }

    pub(crate) fn add_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.add(Op::Binary(op), self[left].ty, &[left, right])
    }

    /// `left op splat(right)`
    pub(crate) fn add_binary_with(&mut self, op: BinaryOp, left: Value, right: u128) -> Value {
        let right = self.add_splat(self[left].ty, right);
        self.add_binary(op, left, right)
    }

    /// A shuffle; a missing second operand is poison.
    pub(crate) fn add_shuffle(&mut self, first: Value, second: Option<Value>, mask: Mask) -> Value {
        let second = second.unwrap_or_else(|| self.add_poison(self[first].ty));
        let ty = self[first].ty.with_lanes(mask.lanes());
        self.add(Op::Shuffle(mask), ty, &[first, second])
    }

    /// The bits of `value` as a `ty`.
    pub(crate) fn cast_bits(&mut self, value: Value, ty: Type) -> Value {
        match self.constant(value).and_then(Constant::as_splat) {
            _ if self[value].ty == ty => value,
            Some(lane @ (Lane::Poison | Lane::Undef | Lane::Bits(0))) => {
                self.add_const(ty, Constant::splat(lane))
            }
            _ => self.add(Op::Bitcast, ty, &[value]),
        }
    }

    /// `value`, frozen if it could be worse than `allowed`.
    pub(crate) fn at_worst(&mut self, allowed: Definedness, value: Value) -> Value {
        if self.definedness(value) <= allowed {
            return value;
        }
        self.add(Op::Freeze, self[value].ty, &[value])
    }

    /// `value`, made safe to use twice: each use of an undef would choose afresh.
    pub(crate) fn for_reuse(&mut self, value: Value) -> Value {
        self.at_worst(Definedness::MaybePoison, value)
    }
}

impl Index<Value> for Builder {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.function[value]
    }
}

fn stored_lanes(node: &Node) -> isize {
    match &node.op {
        Op::Const(constant) => constant.stored_lanes().len() as isize,
        Op::Shuffle(mask) => mask.lanes() as isize,
        _ => 0,
    }
}
