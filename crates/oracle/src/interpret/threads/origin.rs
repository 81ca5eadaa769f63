//! Where values come from that are not defined.

use std::fmt;

use laneproof_ir::{BlockId, Function, Op, Value};
use rustc_hash::FxHashMap;

use super::{Cell, Concrete, Word};
use crate::walk::Frame;
use crate::walk::Walker;

pub(super) type ThreadWalker<'a> = Walker<'a, Concrete<'a, 'static>>;

/// A block. It prints as `at %label in @function`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockName<'a> {
    function: &'a str,
    /// None in a function of one block.
    label: Option<&'a str>,
}

impl<'a> BlockName<'a> {
    fn new(function: &'a Function, block: BlockId) -> Self {
        Self { function: &function.name, label: function.blocks.get(block.0).map(|it| &*it.label) }
    }

    pub(super) fn of(frame: Frame<'a>) -> Self {
        Self::new(frame.function, frame.block)
    }
}

impl fmt::Display for BlockName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label.iter().try_for_each(|label| write!(f, "at %{label} "))?;
        write!(f, "in @{}", self.function)
    }
}

/// Where a word comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin<'a> {
    /// The parameter with this index, since when it has only been moved.
    Argument(usize),
    /// This has left it undefined or open, at this place if there is one.
    Cause(&'static str, Option<BlockName<'a>>),
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(_) => f.write_str("an argument"),
            Self::Cause(cause, None) => f.write_str(cause),
            Self::Cause(cause, Some(place)) => write!(f, "{cause} {place}"),
        }
    }
}

/// The origins of a run, numbered from 1. Those past the 65,535th are not kept.
#[derive(Default)]
pub(super) struct Origins<'a> {
    list: Vec<Origin<'a>>,
    numbers: FxHashMap<Origin<'a>, u16>,
}

impl<'a> Origins<'a> {
    pub(super) fn of(&self, cell: &Cell) -> Option<Origin<'a>> {
        self.list.get(usize::from(cell.origin).checked_sub(1)?).copied()
    }

    pub(super) fn mark(&mut self, cell: Cell, origin: Origin<'a>) -> Cell {
        let number = self.numbers.entry(origin).or_insert_with(|| {
            self.list.push(origin);
            self.list.len().try_into().unwrap_or(0)
        });
        Cell { origin: *number, ..cell }
    }

    /// Gives an origin to the parameters and constants of the function that has just been entered.
    pub(super) fn note_entry(&mut self, walker: &mut ThreadWalker<'a>) {
        let function = walker.frame.function;
        for (value, node) in function.values() {
            match node.op {
                Op::Param(_) => self.note_result(walker, value),
                // Without blocks, a constant is a step of its own.
                Op::Const(_) if !function.blocks.is_empty() => self.note_result(walker, value),
                _ => {}
            }
        }
    }

    /// Gives an origin to the lanes of a value that are not defined and have none: that of an
    /// operand which is as bad, or else the node itself.
    pub(super) fn note_result(&mut self, walker: &mut ThreadWalker<'a>, value: Value) {
        let (frame, node) = (walker.frame, &walker.frame.function[value]);
        let is_freeze = node.op == Op::Freeze;
        let lacks_one = |cell: &Cell| !cell.is_defined() && (cell.origin == 0 || is_freeze);
        if !walker.lanes_of(frame, value).iter().any(lacks_one) {
            return;
        }
        let worst_of =
            |&it: &Value| Word::worst(walker.lanes_of(frame, it).iter().copied().map(Word));
        let worst = Word::worst(node.operands.iter().filter_map(worst_of)).filter(|_| !is_freeze);
        let cause = match node.op {
            Op::Param(_) => "a broken range or nofpclass",
            Op::Const(_) | Op::Shuffle(_) => "an undef or poison constant",
            Op::Freeze => "a freeze of undef or poison",
            Op::Load(_) => "memory that holds no value",
            _ if node.ty.element().is_float() => "a NaN, a subnormal or fast-math flags",
            _ => "a broken flag, or an amount or index out of range",
        };
        let own = Origin::Cause(
            cause,
            Some(BlockName::new(frame.function, frame.function.block_of(value))),
        );
        for cell in walker.lanes_of(frame, value).iter_mut().filter(|it| lacks_one(it)) {
            *cell = match worst.filter(|it| it.is_poison() || !cell.poison) {
                Some(worst) => Cell { origin: worst.0.origin, ..*cell },
                None => self.mark(*cell, own),
            };
        }
    }
}
