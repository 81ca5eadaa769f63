//! Selected instructions before registers are allocated. Equal nodes are shared.

use rustc_hash::FxHashMap;

use crate::effect::{Effect, MAX_OPERANDS};
use crate::isa::Isa;
use crate::model::{MAX_WIDTH, Register};
use crate::row::{Row, Widths};

/// The position of a node. Operands come before their users.
pub(crate) type Id = u32;

/// A constant of which only some bytes matter, so that one load can serve several users.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Literal {
    /// Zero where a byte does not matter.
    pub(crate) bytes: Register,
    /// One bit for each byte that matters.
    pub(crate) needed: u32,
}

impl Literal {
    pub(crate) fn from_fn(width: usize, mut byte: impl FnMut(usize) -> Option<u8>) -> Self {
        let mut literal = Self::default();
        for at in 0..width.min(MAX_WIDTH) {
            let value = byte(at);
            literal.bytes[at] = value.unwrap_or(0);
            literal.needed |= u32::from(value.is_some()) << at;
        }
        literal
    }

    pub(crate) fn get(&self, at: usize) -> Option<u8> {
        (self.needed >> at & 1 == 1).then_some(self.bytes[at])
    }

    pub(crate) fn agrees(&self, other: &Self) -> bool {
        positions(self.needed & other.needed).all(|at| self.bytes[at] == other.bytes[at])
    }

    /// Takes on the bytes of `other`, unless the two disagree.
    pub(crate) fn absorb(&mut self, other: &Self) -> bool {
        let agree = self.agrees(other);
        if agree {
            self.needed |= other.needed;
            self.bytes.iter_mut().zip(other.bytes).for_each(|(byte, more)| *byte |= more);
        }
        agree
    }
}

/// The positions of the set bits, from the lowest.
pub(crate) fn positions(set: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}

/// A row of the table applied to operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Instruction {
    pub(crate) row: u8,
    pub(crate) wide: bool,
    pub(crate) immediate: u8,
    arity: u8,
    operands: [Id; MAX_OPERANDS],
}

impl Instruction {
    pub(crate) fn new(row: u8, wide: bool, immediate: u8, given: &[Id]) -> Self {
        let operands = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
        Self { row, wide, immediate, arity: given.len() as u8, operands }
    }

    pub(crate) fn operands(&self) -> &[Id] {
        &self.operands[..usize::from(self.arity)]
    }

    pub(crate) fn operands_mut(&mut self) -> &mut [Id] {
        &mut self.operands[..usize::from(self.arity)]
    }
}

/// A value that fits one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// This part of the parameters. Input `i` is node `i` of a [`Graph`].
    Input(u32),
    Literal(Literal),
    Instruction(Instruction),
}

/// Every node that selection has considered; the results reach only some of them.
pub(crate) struct Graph {
    pub(crate) isa: &'static Isa,
    pub(crate) nodes: Vec<Node>,
    known: FxHashMap<Node, Id>,
}

impl Graph {
    pub(crate) fn new(isa: &'static Isa, inputs: usize) -> Self {
        let mut nodes = Vec::with_capacity(inputs + 28);
        nodes.extend((0..inputs as u32).map(Node::Input));
        Self { isa, nodes, known: FxHashMap::with_capacity_and_hasher(28, Default::default()) }
    }

    pub(crate) fn node(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }

    pub(crate) fn add(&mut self, node: Node) -> Id {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as Id - 1
        })
    }

    /// The widest form of the row with this effect, if the target has one.
    pub(crate) fn try_apply(&mut self, effect: Effect, immediate: u8, on: &[Id]) -> Option<Id> {
        let index = self.isa.find(effect)?;
        let Row { widths, .. } = self.isa.row(index);
        let wide = *widths != Widths::Narrow;
        Some(self.add(Node::Instruction(Instruction::new(index, wide, immediate, on))))
    }

    /// Like [`Self::try_apply`], for an effect that the target is known to have.
    pub(crate) fn apply_with(&mut self, effect: Effect, immediate: u8, operands: &[Id]) -> Id {
        self.try_apply(effect, immediate, operands)
            .unwrap_or_else(|| unreachable!("{} has no row for {effect:?}", self.isa.name))
    }

    pub(crate) fn apply(&mut self, effect: Effect, operands: &[Id]) -> Id {
        self.apply_with(effect, 0, operands)
    }

    /// A register that holds these bytes, and anything where they are `None`.
    pub(crate) fn constant(&mut self, byte: impl FnMut(usize) -> Option<u8>) -> Id {
        let literal = Literal::from_fn(self.isa.width, byte);
        let mut values = positions(literal.needed).map(|at| literal.bytes[at]);
        let first = values.next().unwrap_or(0);
        let without_memory = match values.all(|value| value == first) {
            true if first == 0 => self.try_apply(Effect::Zero, 0, &[]),
            true => self.try_apply(Effect::Fill, first, &[]),
            false => None,
        };
        without_memory.unwrap_or_else(|| self.add(Node::Literal(literal)))
    }
}
