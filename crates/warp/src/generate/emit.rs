//! Appends the nodes and blocks of a generated function.

use laneproof_ir::{
    Access, BinaryOp, BlockId, Constant, Exit, Flags, Function, Lane, Node, Op, Predicate, Type,
    Value,
};

pub(super) const I1: Type = Type::int(1);
pub(super) const I32: Type = Type::int(32);
/// An aligned `i32` in memory.
pub(super) const WORD: Access = Access { offset: 0, align: 4 };

/// A value, or a constant `i32`.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Value),
    Number(u32),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<u32> for Operand {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

/// A function that is being built. Until it is finished, its exits lead to labels.
#[derive(Default)]
pub(super) struct Emitter {
    pub(super) function: Function,
    /// The block of each label.
    blocks: Vec<BlockId>,
}

impl Emitter {
    pub(super) fn constant(&mut self, ty: Type, lane: Lane) -> Value {
        self.function.add_const(ty, Constant::splat(lane))
    }

    pub(super) fn value(&mut self, operand: impl Into<Operand>) -> Value {
        match operand.into() {
            Operand::Value(value) => value,
            Operand::Number(number) => self.constant(I32, Lane::Bits(number.into())),
        }
    }

    pub(super) fn add(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        let operands: Vec<_> = operands.iter().map(|&it| self.value(it)).collect();
        self.function.add(op, ty, &operands)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: impl Into<Operand>) -> Value {
        self.add(Op::Binary(op), self.function[left].ty, &[left.into(), right.into()])
    }

    pub(super) fn compare(
        &mut self,
        how: Predicate,
        left: Value,
        right: impl Into<Operand>,
    ) -> Value {
        self.add(Op::Compare(how), I1, &[left.into(), right.into()])
    }

    pub(super) fn select(
        &mut self,
        condition: Value,
        if_true: Value,
        if_false: impl Into<Operand>,
    ) -> Value {
        self.add(Op::Select, I32, &[condition.into(), if_true.into(), if_false.into()])
    }

    /// A call of the target's intrinsic `llvm.` and `name`.
    pub(super) fn intrinsic(&mut self, name: &str, ty: Type, operands: &[Operand]) -> Value {
        self.add(Op::call(format!("llvm.{name}")), ty, operands)
    }

    /// The address of an `i32` of a buffer.
    pub(super) fn element(&mut self, buffer: Value, index: Value) -> Value {
        let address = Node::new(Op::Address { stride: 4 }, Type::POINTER, &[buffer, index]);
        self.function.push(address.with_flags(Flags::INBOUNDS))
    }

    pub(super) fn phi(&mut self, incoming: &[(BlockId, Value)]) -> Value {
        let (blocks, values): (Vec<_>, Vec<_>) = incoming.iter().copied().unzip();
        self.function.add(Op::Phi(blocks.into()), I32, &values)
    }

    /// A name for a block that is still to come.
    pub(super) fn label(&mut self) -> BlockId {
        self.blocks.push(BlockId(0));
        BlockId(self.blocks.len() - 1)
    }

    /// Gives a label to the block after the last that has ended.
    pub(super) fn enter(&mut self, label: BlockId) {
        self.blocks[label.0] = BlockId(self.function.blocks.len());
    }

    /// Ends the block with a branch, and gives the block and the labels that it leads to.
    pub(super) fn branch(&mut self, condition: Value) -> [BlockId; 3] {
        let (taken, otherwise) = (self.label(), self.label());
        [self.function.end_block(Exit::Branch { condition, taken, otherwise }), taken, otherwise]
    }

    /// Ends the block with a jump to a label, and gives the block.
    pub(super) fn jump(&mut self, label: BlockId) -> BlockId {
        self.function.end_block(Exit::Jump(label))
    }

    pub(super) fn finish(self, result: Option<Value>) -> Function {
        let Self { mut function, blocks } = self;
        function.results.extend(result);
        if !function.blocks.is_empty() {
            function.end_block(Exit::Return);
        }
        let resolve = |label: &mut BlockId| *label = blocks[label.0];
        for block in &mut function.blocks {
            match &mut block.exit {
                Exit::Jump(target) => resolve(target),
                Exit::Branch { taken, otherwise, .. } => {
                    [taken, otherwise].into_iter().for_each(resolve)
                }
                Exit::Switch { cases, otherwise, .. } => {
                    cases.iter_mut().map(|(_, it)| it).chain([otherwise]).for_each(resolve)
                }
                Exit::Return | Exit::Unreachable => {}
            }
        }
        function
    }
}
