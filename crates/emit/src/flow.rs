//! Blocks and the edges between them: labels, or nested loops and blocks where there is no `goto`.

use std::collections::BTreeSet;
use std::ops::Range;

use laneproof_ir::{BlockId, Exit, Op, Value};

use crate::body::{At, Body, indexed};
use crate::syntax::{Jumps, Written, unwritable};
use crate::terms::test;

/// The most loops within each other.
const DEEPEST_LOOP: usize = 64;

/// The variable that each edge sets for a `phi`. The `phi`'s own may still be read until then.
fn incoming(phi: Value) -> String {
    format!("next{}", phi.index())
}

impl Body<'_> {
    /// All statements, up to where the function returns.
    pub(crate) fn statements(&mut self) -> Written<()> {
        let blocks = 0..self.function.blocks.len();
        if blocks.is_empty() {
            self.function.values().try_for_each(|(value, _)| self.instruction(value))?;
            return self.leave();
        }
        for (value, node) in self.function.values().filter(|it| matches!(it.1.op, Op::Phi(_))) {
            self.line_at_top(&self.dialect.blank(&incoming(value), node.ty));
        }
        if let Jumps::Nested { sigil, endless } = self.dialect.syntax.jumps {
            return self.nest([sigil, endless], blocks, None, 0);
        }
        let targets = self.jump_targets(blocks.clone());
        blocks.into_iter().try_for_each(|block| {
            if targets.contains(&block) {
                self.depth -= 1;
                self.line(format!("b{block}:;"));
                self.depth += 1;
            }
            self.block(block)
        })
    }

    fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.function.blocks[block].exit.successors().map(|it| it.0)
    }

    /// Where these blocks lead, but for a jump to the next, which needs no statement.
    fn jump_targets(&self, blocks: Range<usize>) -> BTreeSet<usize> {
        let jumps = |&it: &usize| self.function.blocks[it].exit != Exit::Jump(BlockId(it + 1));
        blocks.filter(jumps).flat_map(|it| self.successors(it)).collect()
    }

    /// Writes a run of blocks: each loop in it as a `loop`, and before each block that is jumped to
    /// a labelled block that ends there. `header` is that of the loop that the run is the body of.
    fn nest(
        &mut self,
        [sigil, endless]: [&str; 2],
        run: Range<usize>,
        header: Option<usize>,
        loops: usize,
    ) -> Written<()> {
        let mut parts = Vec::<(Range<usize>, bool)>::new();
        for block in run.clone() {
            let back = self.successors(block).filter(|&it| (run.start..=block).contains(&it));
            let start = back.filter(|&it| Some(it) != header).min();
            parts.retain(|part| start.is_none_or(|start| part.0.start < start));
            match parts.last_mut().filter(|last| start.is_some_and(|it| it < last.0.end)) {
                Some(last) => last.0.end = block + 1,
                None => parts.push((start.unwrap_or(block)..block + 1, start.is_some())),
            }
        }
        let mut labelled = Vec::new();
        for (part, _) in &parts {
            let earlier = self.jump_targets(run.start..part.start);
            if earlier.range(part.start + 1..part.end).next().is_some() || loops > DEEPEST_LOOP {
                return unwritable("loops whose blocks are not nested in order");
            }
            labelled.extend(earlier.get(&part.start));
        }
        for block in labelled.iter().rev() {
            self.open(&format!("{sigil}b{block}: {{"));
        }
        for (part, is_loop) in parts {
            if labelled.contains(&part.start) {
                self.close();
            }
            if is_loop {
                self.open(&format!("{sigil}loop{}: {endless} {{", part.start));
                self.nest([sigil, endless], part.clone(), Some(part.start), loops + 1)?;
                self.line("break;");
                self.close();
            } else {
                self.block(part.start)?;
            }
        }
        Ok(())
    }

    fn open(&mut self, line: &str) {
        self.line(line);
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn block(&mut self, index: usize) -> Written<()> {
        let (function, syntax) = (self.function, self.dialect.syntax);
        let block = &function.blocks[index];
        block.nodes.clone().try_for_each(|it| self.instruction(Value::at(it)))?;
        for next in BTreeSet::from_iter(self.successors(index)) {
            for phi in function.blocks[next].nodes.clone().map(Value::at) {
                let Op::Phi(edges) = &function[phi].op else { continue };
                let own = edges.iter().zip(&function[phi].operands).find(|it| it.0.0 == index);
                let Some((_, &value)) = own else { continue };
                self.copy(&incoming(phi), function[phi].ty, |body, at| body.at(value, at))?;
            }
        }
        let jump = |BlockId(to)| match syntax.jumps {
            Jumps::Goto => format!("goto b{to};"),
            Jumps::Nested { sigil, .. } if to > index => format!("break {sigil}b{to};"),
            Jumps::Nested { sigil, .. } => format!("continue {sigil}loop{to};"),
        };
        let otherwise = match block.exit {
            Exit::Return => return self.leave(),
            Exit::Unreachable => {
                self.line(syntax.unreachable);
                return Ok(());
            }
            Exit::Jump(to) => to,
            Exit::Branch { condition, taken, otherwise } => {
                let holds = self.is_set(condition, At::Lane(0));
                self.line(self.when(&holds, &jump(taken)));
                otherwise
            }
            Exit::Switch { selector, ref cases, otherwise } => {
                let terms = self.dialect.lane_terms(self.ty(selector));
                let selector = self.at(selector, At::Lane(0));
                for &(case, to) in cases {
                    self.line(self.when(&test(&selector, "==", &terms.literal(case)), &jump(to)));
                }
                otherwise
            }
        };
        if otherwise.0 != index + 1 {
            self.line(jump(otherwise));
        }
        Ok(())
    }

    pub(crate) fn phi(&mut self, value: Value) -> Written<()> {
        let (name, ty) = (incoming(value), self.ty(value));
        if self.dialect.is_array(ty) {
            return self.define_lanes(value, |_, at| Ok(indexed(&name, ty, at)));
        }
        self.define(value, &name);
        Ok(())
    }
}
