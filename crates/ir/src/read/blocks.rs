//! Blocks, their order and their exits.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::body::{BodyReader, Local};
use super::cursor::Cursor;
use super::{Parsed, malformed, unsupported};
use crate::{Block, BlockId, Exit, Node, Op, Operands, Shape, Type};

/// A block before its instructions are read.
struct Sketch<'a> {
    label: Cow<'a, str>,
    start: Cursor<'a>,
    /// Each `label %name` in it, with its offset.
    targets: Vec<(usize, &'a str)>,
}

impl<'a> BodyReader<'a, '_> {
    /// Reads the blocks that can be reached, each after its predecessors, so that every value is
    /// defined before it is used.
    pub(super) fn read_blocks(&mut self) -> Parsed<Vec<Block>> {
        let label = self.cursor.label();
        let entry = self.name_or_number(label);
        // Only a label or a metadata field has a colon, so most bodies need no second look.
        let mut ahead = self.cursor;
        if ahead.skip_to(b':').is_none() {
            let block = self.block(String::new(), 0)?;
            if self.cursor.peek() != Some(b'}') {
                return self.cursor.expected("`}` or a label");
            }
            return Ok(vec![block]);
        }

        let sketches = sketch(entry, self.cursor)?;
        let order = forward_order(&sketches)?;
        let labels = order.iter().map(|&index| sketches[index].label.clone());
        self.blocks = labels.zip((0..).map(BlockId)).collect();
        let mut blocks = Vec::new();
        for index in order {
            self.cursor = sketches[index].start;
            self.count_on_from(&sketches[index].label);
            let first = if index == 0 { 0 } else { self.function.nodes.len() };
            blocks.push(self.block(sketches[index].label.to_string(), first)?);
        }
        Ok(blocks)
    }

    fn block(&mut self, label: String, first: usize) -> Parsed<Block> {
        loop {
            self.start = self.cursor.here();
            if let Some(exit) = self.exit()? {
                self.metadata()?;
                return Ok(Block { label, nodes: first..self.function.nodes.len(), exit });
            }
            self.instruction()?;
        }
    }

    fn exit(&mut self) -> Parsed<Option<Exit>> {
        if self.cursor.peek() == Some(b'}') {
            return malformed(self.start, "the function ends without `ret`");
        }
        Ok(Some(if self.cursor.peek() == Some(b'%') {
            return Ok(None);
        } else if self.cursor.eat_word("ret") {
            Exit::Return(self.returned()?)
        } else if self.cursor.eat_word("unreachable") {
            Exit::Unreachable
        } else if self.cursor.eat_word("br") {
            self.branch()?
        } else if self.cursor.eat_word("switch") {
            self.switch()?
        } else {
            return Ok(None);
        }))
    }

    fn returned(&mut self) -> Parsed<Operands> {
        match self.cursor.shape(self.context.outline)? {
            shape if shape != self.result => {
                malformed(self.start, format!("the function returns {}, not {shape}", self.result))
            }
            Shape::Leaf(Type::VOID) => Ok(Operands::new()),
            shape => self.members_of(&shape),
        }
    }

    fn branch(&mut self) -> Parsed<Exit> {
        if self.cursor.peek_word() == "label" {
            return self.target().map(Exit::Jump);
        }
        self.cursor.expect_word("i1")?;
        let condition = self.operand(Type::int(1))?;
        let mut next = || self.cursor.expect(b',').and_then(|()| self.target());
        Ok(Exit::Branch { condition, taken: next()?, otherwise: next()? })
    }

    fn switch(&mut self) -> Parsed<Exit> {
        let selector = self.typed_operand()?;
        let ty = self.function[selector].ty;
        if ty.is_vector() || !ty.element().is_int() {
            return malformed(self.start, "switch takes an integer");
        }
        self.cursor.expect(b',')?;
        let (otherwise, mut cases) = (self.target()?, Vec::new());
        self.cursor.expect(b'[')?;
        while !self.cursor.eat(b']') {
            let Some(case) = self.cursor.typed_lane(ty.element())?.bits() else {
                return malformed(self.start, "a case of switch is an integer");
            };
            self.cursor.expect(b',')?;
            cases.push((case, self.target()?));
        }
        Ok(Exit::Switch { selector, cases, otherwise })
    }

    fn target(&mut self) -> Parsed<BlockId> {
        self.cursor.expect_word("label")?;
        let label = self.cursor.name(b'%')?;
        match self.blocks.get(label) {
            Some(&block) => Ok(block),
            None => malformed(self.start, format!("there is no block %{label}")),
        }
    }

    /// Reads what follows `phi`. Values from blocks that cannot be reached are left out.
    pub(super) fn phi(&mut self) -> Parsed<Local> {
        let (flags, shape) = (self.cursor.flags(), self.cursor.shape(self.context.outline)?);
        let (mut blocks, mut incoming) = (Vec::new(), Vec::new());
        loop {
            self.cursor.expect(b'[')?;
            let value_start = self.cursor;
            while !self.cursor.eat(b',') {
                self.cursor.skip_group()?;
            }
            let block = self.blocks.get(self.cursor.name(b'%')?).copied();
            self.cursor.expect(b']')?;
            let end = self.cursor;
            if let Some(block) = block {
                self.cursor = value_start;
                incoming.push(self.members_of(&shape)?);
                blocks.push(block);
            }
            self.cursor = end;
            if !(self.cursor.eat(b',') && self.cursor.peek() == Some(b'[')) {
                self.cursor = end;
                break;
            }
        }
        self.needs_routine(|| "phi".into());
        let types = match &shape {
            Shape::Leaf(ty) => vec![*ty],
            aggregate => Self::members(aggregate)?,
        };
        let mut members = Operands::new();
        for (member, ty) in types.into_iter().enumerate() {
            let values: Operands = incoming.iter().map(|values| values[member]).collect();
            let node = Node::new(Op::Phi(blocks.as_slice().into()), ty, &values);
            members.push(self.push(node.with_flags(flags))?);
        }
        Ok(match shape {
            Shape::Leaf(_) => Local::Value(members[0]),
            aggregate => Local::Aggregate((aggregate, members).into()),
        })
    }
}

fn sketch<'a>(entry: Cow<'a, str>, mut cursor: Cursor<'a>) -> Parsed<Vec<Sketch<'a>>> {
    let mut done = Vec::new();
    let mut current = Sketch { label: entry, start: cursor, targets: Vec::new() };
    while cursor.peek() != Some(b'}') {
        if let Some(label) = cursor.label() {
            let next = Sketch { label: label.into(), start: cursor, targets: Vec::new() };
            done.push(std::mem::replace(&mut current, next));
        } else if cursor.eat_word("label") {
            current.targets.push((cursor.offset(), cursor.name(b'%')?));
        } else if cursor.peek() == Some(b'%') {
            cursor.name(b'%')?;
        } else if cursor.peek() == Some(b'[') {
            // The cases of a switch stand in square brackets.
            cursor.advance(1);
        } else if !cursor.eat(b']') {
            cursor.skip_group()?;
        }
    }
    done.push(current);
    Ok(done)
}

/// The blocks that can be reached, in reverse postorder.
fn forward_order(sketches: &[Sketch<'_>]) -> Parsed<Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Unseen,
        Open,
        Closed,
    }
    let mut by_label = FxHashMap::default();
    for (index, sketch) in sketches.iter().enumerate() {
        if by_label.insert(sketch.label.as_ref(), index).is_some() {
            return malformed(sketch.start.offset(), format!("%{} is defined twice", sketch.label));
        }
    }
    let mut visits = vec![Visit::Unseen; sketches.len()];
    let (mut order, mut path) = (Vec::new(), vec![(0, sketches[0].targets.iter())]);
    visits[0] = Visit::Open;
    while let Some((block, targets)) = path.last_mut() {
        // The last target first, so that the order follows the text where it can.
        let Some(&(offset, label)) = targets.next_back() else {
            visits[*block] = Visit::Closed;
            order.push(*block);
            path.pop();
            continue;
        };
        let Some(&next) = by_label.get(label) else {
            return malformed(offset, format!("there is no block %{label}"));
        };
        match visits[next] {
            Visit::Open => return unsupported("a loop"),
            Visit::Closed => {}
            Visit::Unseen => {
                visits[next] = Visit::Open;
                path.push((next, sketches[next].targets.iter()));
            }
        }
    }
    order.reverse();
    Ok(order)
}
