//! Removes, inserts and replaces nodes, and renumbers the others.

use smallvec::SmallVec;

use crate::{Constant, Function, Node, Op, Type, Value};

fn is_param(node: &Node) -> bool {
    matches!(node.op, Op::Param(_))
}

impl Function {
    /// Drops the constants and instructions that no result, effect or branch needs, and moves the
    /// parameters to the front. The signature and the blocks stay as they are.
    pub fn tidy(&mut self) {
        let mut live: SmallVec<[bool; 64]> =
            self.nodes.iter().map(|node| is_param(node) || node.has_effect()).collect();
        let conditions = self.blocks.iter().filter_map(|block| block.exit.condition());
        self.results.iter().copied().chain(conditions).for_each(|it| live[it.index()] = true);
        // One pass from the end does it, but for the later values that a phi takes.
        let mut behind = Vec::new();
        for (value, node) in self.values().rev() {
            if live[value.index()] {
                for &operand in &node.operands {
                    if operand < value {
                        live[operand.index()] = true
                    } else {
                        behind.push(operand)
                    }
                }
            }
        }
        while let Some(value) = behind.pop() {
            if !std::mem::replace(&mut live[value.index()], true) {
                behind.extend(&self[value].operands);
            }
        }
        for (value, _) in self.values().filter(|(_, node)| node.op.is_member()) {
            live[value.index()] = live[value.index().saturating_sub(1)];
        }
        self.retain(&live);
    }

    /// Puts constants straight after the parameters, where every node can use them. All other
    /// values but the parameters move up by their number.
    pub fn insert_constants(
        &mut self,
        constants: impl IntoIterator<Item = (Type, Constant)>,
    ) -> Vec<Value> {
        let nodes = constants.into_iter().map(|(ty, it)| Node::new(Op::Const(it), ty, &[]));
        let (at, before) = (self.params().len(), self.nodes.len());
        self.nodes.splice(at..at, nodes);
        let count = self.nodes.len() - before;
        for value in self.uses_mut(|_| true) {
            *value = Value::at(value.index() + if value.index() < at { 0 } else { count });
        }
        for (index, block) in self.blocks.iter_mut().enumerate() {
            block.nodes =
                block.nodes.start + if index == 0 { 0 } else { count }..block.nodes.end + count;
        }
        (at..at + count).map(Value::at).collect()
    }

    /// Makes every use of `old` a use of `new`. The members of an aggregate stay with their call.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        let uses = self.uses_mut(|node| !node.op.is_member());
        uses.filter(|it| **it == old).for_each(|it| *it = new);
    }

    /// The results, the conditions of branches, and the operands of the `chosen` nodes.
    pub fn uses_mut(&mut self, chosen: impl Fn(&Node) -> bool) -> impl Iterator<Item = &mut Value> {
        let users = self.nodes.iter_mut().filter(move |node| chosen(node));
        let conditions = self.blocks.iter_mut().filter_map(|block| block.exit.condition_mut());
        users.flat_map(|node| &mut node.operands).chain(conditions).chain(&mut self.results)
    }

    /// Keeps the marked nodes, which use no others, with the parameters first.
    pub(crate) fn retain(&mut self, kept: &[bool]) {
        let params = self.nodes.iter().filter(|node| is_param(node)).count();
        if self.blocks.is_empty() && !kept.contains(&false) && self.params().len() == params {
            return;
        }
        let (mut next_param, mut next_other) = (0, params);
        let moved: SmallVec<[Value; 64]> = (self.nodes.iter().zip(kept))
            .map(|(node, &is_kept)| {
                let next = if is_param(node) { &mut next_param } else { &mut next_other };
                *next += usize::from(is_kept);
                Value::at(*next - usize::from(is_kept))
            })
            .collect();
        let mut start = 0;
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let stays = |&at: &usize| kept[at] && !is_param(&self.nodes[at]);
            let length = block.nodes.clone().filter(stays).count();
            block.nodes = start..start + length + if index == 0 { params } else { 0 };
            start = block.nodes.end;
            block.exit.condition_mut().into_iter().for_each(|it| *it = moved[it.index()]);
        }
        let mut marks = kept.iter();
        self.nodes.retain_mut(|node| {
            node.operands.iter_mut().for_each(|operand| *operand = moved[operand.index()]);
            marks.next() == Some(&true)
        });
        self.results.iter_mut().for_each(|result| *result = moved[result.index()]);
        if self.params().len() < params {
            self.nodes.sort_by_key(|node| !is_param(node));
        }
    }
}
