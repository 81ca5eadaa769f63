//! Blocks, their exits and their phis.

use rustc_hash::FxHashSet;

use super::body::{BodyReader, Incoming, Local};
use super::sketch::reachable_blocks;
use super::{Parsed, malformed};
use crate::{Block, BlockId, Constant, Exit, Node, Op, Operands, Shape, Type, Value};

/// The label of the block that is added where a function has several `ret`s, or none.
const COMMON_EXIT: &str = "return";

impl BodyReader<'_, '_> {
    /// Reads the blocks that can be reached, each after those that dominate it, so that only a phi
    /// can use a value that is not defined yet.
    pub(super) fn read_blocks(&mut self) -> Parsed<()> {
        let label = self.cursor.label();
        let entry = self.name_or_number(label);
        self.instructions()?;
        // Most bodies are one block, and need no second look.
        let at_exit = self.cursor;
        if self.cursor.eat_word("ret") {
            self.function.results = self.returned()?;
            self.metadata()?;
            if self.cursor.peek() != Some(b'}') {
                reachable_blocks(entry, at_exit, self.next_number)?;
            }
            return Ok(());
        }

        let mut sketches = reachable_blocks(entry, at_exit, self.next_number)?;
        let has_one_return = sketches.iter().filter(|it| it.returns).count() == 1;
        if has_one_return {
            sketches.sort_by_key(|it| it.returns);
        }
        self.blocks = sketches.iter().map(|it| it.label.clone()).zip((0..).map(BlockId)).collect();
        let (common_exit, mut returns) = (BlockId(sketches.len()), Vec::new());
        for sketch in sketches {
            (self.cursor, self.next_number) = (sketch.start, sketch.first_number);
            self.instructions()?;
            let exit = match self.cursor.word() {
                "ret" => {
                    returns.push((BlockId(self.function.blocks.len()), self.returned()?));
                    if has_one_return { Exit::Return } else { Exit::Jump(common_exit) }
                }
                "br" => self.branch()?,
                "switch" => self.switch()?,
                _ => Exit::Unreachable,
            };
            let must_progress = self.metadata()?.must_progress;
            self.end_block(&sketch.label, exit, must_progress);
        }
        for Incoming { start, shape, phis, position } in std::mem::take(&mut self.postponed) {
            (self.cursor, self.start) = (start, start.offset());
            for (phi, value) in phis.into_iter().zip(self.members_of(&shape)?) {
                self.function[phi].operands[position] = value;
            }
        }
        if has_one_return {
            self.function.results = returns.remove(0).1;
            return Ok(());
        }
        self.join_returns(&returns)
    }

    fn end_block(&mut self, label: &str, exit: Exit, must_progress: bool) {
        let start = self.function.blocks.last().map_or(0, |it| it.nodes.end);
        self.function.blocks.push(Block {
            label: label.into(),
            nodes: start..self.function.nodes.len(),
            exit,
            must_progress,
        });
    }

    /// Adds the one block that returns, with what each `ret` gave.
    fn join_returns(&mut self, returns: &[(BlockId, Operands)]) -> Parsed<()> {
        let types = if self.result == Shape::Leaf(Type::VOID) {
            Vec::new()
        } else {
            Self::members(&self.result)?
        };
        let mut results = Operands::new();
        for (member, ty) in types.into_iter().enumerate() {
            let (blocks, values): (Vec<_>, Operands) =
                returns.iter().map(|(block, values)| (*block, values[member])).unzip();
            let op = if returns.is_empty() {
                Op::Const(Constant::POISON)
            } else {
                Op::Phi(blocks.into())
            };
            results.push(self.function.add(op, ty, &values));
        }
        self.function.results = results;
        self.end_block(COMMON_EXIT, Exit::Return, false);
        Ok(())
    }

    /// Reads up to the exit of the block.
    fn instructions(&mut self) -> Parsed<()> {
        loop {
            self.start = self.cursor.here();
            match self.cursor.peek() {
                Some(b'}') => return malformed(self.start, "the function ends without `ret`"),
                Some(b'%') => {}
                _ if matches!(self.cursor.peek_word(), "ret" | "br" | "switch" | "unreachable") => {
                    return Ok(());
                }
                _ => {}
            }
            self.instruction()?;
        }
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
        let types = Self::members(&shape)?;
        let (mut blocks, mut incoming, mut postponed) = (Vec::new(), Vec::new(), Vec::new());
        let mut listed = FxHashSet::default();
        loop {
            self.cursor.expect(b'[')?;
            let start = self.cursor;
            while !self.cursor.eat(b',') {
                self.cursor.skip_group()?;
            }
            let block = self.blocks.get(self.cursor.name(b'%')?).copied();
            self.cursor.expect(b']')?;
            let end = self.cursor;
            // A predecessor is listed once for each of its edges.
            if let Some(block) = block.filter(|&block| listed.insert(block)) {
                self.cursor = start;
                if { start }.name(b'%').is_ok_and(|name| !self.locals.contains_key(name)) {
                    postponed.push((start, blocks.len()));
                    incoming.push(Operands::from_elem(Value::at(0), types.len()));
                } else {
                    incoming.push(self.members_of(&shape)?);
                }
                blocks.push(block);
            }
            self.cursor = end;
            if !(self.cursor.eat(b',') && self.cursor.peek() == Some(b'[')) {
                self.cursor = end;
                break;
            }
        }
        if blocks.is_empty() || types == [Type::VOID] {
            return malformed(self.start, "this phi has no value from a predecessor");
        }
        let mut phis = Operands::new();
        for (member, ty) in types.into_iter().enumerate() {
            let values: Operands = incoming.iter().map(|values| values[member]).collect();
            let op = Op::Phi(blocks.as_slice().into());
            let flags = flags & op.allowed_flags(ty);
            phis.push(self.function.push(Node::new(op, ty, &values).with_flags(flags)));
        }
        let later = |(start, position)| Incoming {
            start,
            shape: shape.clone(),
            phis: phis.clone(),
            position,
        };
        self.postponed.extend(postponed.into_iter().map(later));
        Ok(Local::of(shape, phis))
    }
}
