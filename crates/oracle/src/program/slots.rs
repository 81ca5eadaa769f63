//! Storage allocation: where the lanes of each value of one function lie.

use laneproof_ir::{Flags, Function, Intrinsic, Node, Op, Value};
use rustc_hash::FxHashMap;

use super::classes::OwnClasses;
use super::code::Code;
use super::instruction::{Decoder, guards};
use super::rewritable::idle_flags;
use super::uses::Uses;
use crate::environment::{Environment, REWRITE_FLAGS};
use crate::intrinsics::{Evaluator, Intrinsics};

/// The most lanes that all nodes of a function compute together, in one pass over them.
const MAX_WORK: usize = 1 << 26;
/// The most lanes that are alive at once, and the most that a function takes in or gives out.
pub(crate) const MAX_LIVE_LANES: usize = 1 << 20;
/// Up to this many lanes, finding storage to reuse costs more than it saves.
const REUSE_FROM: usize = 1 << 14;

/// Where each node of one function keeps its lanes.
#[derive(Default)]
pub(crate) struct Slots {
    /// Zero for the outermost function, and from one on for its callees, by name.
    pub(crate) number: usize,
    /// How many blocks those before it have.
    pub(crate) first_block: usize,
    starts: Vec<usize>,
    pub(crate) code: Code,
    /// The lanes of storage that a run needs.
    pub(crate) size: usize,
    /// The lanes that one pass over all nodes computes.
    pub(crate) work: usize,
    /// The same for each block, if there are several.
    pub(crate) block_work: Vec<usize>,
    pub(crate) floats: Environment,
    /// For each node the fast-math flags that free nothing, if the function has any.
    pub(super) idle_flags: Vec<Flags>,
    pub(crate) classes: OwnClasses,
    /// Whether its attributes limit what it does with memory or with a pointer.
    pub(crate) is_guarded: bool,
    /// The allocas that are dead until their `lifetime.start`, in order.
    pub(crate) start_dead: Vec<Value>,
    /// Those of the calls of targets' intrinsics, in order.
    evaluators: Vec<(Value, Evaluator)>,
}

impl Slots {
    /// `root` is the outermost function.
    pub(super) fn assign(
        &mut self,
        [function, root]: [&Function; 2],
        (floats, uses): (Environment, Uses),
        intrinsics: Option<&dyn Intrinsics>,
    ) -> Result<(), String> {
        let lanes = |value: Value| function[value].ty.lanes();
        let operand_lanes =
            |values: &[Value]| values.iter().map(|&value| lanes(value)).sum::<usize>();
        // The lanes that a node reads beyond those of its result.
        let consumed = |node: &Node| match node.op {
            _ if node.op.is_call_like() || node.op.is_member() => operand_lanes(&node.operands),
            Op::Store(_) | Op::Reduce(_) | Op::Bitcast => lanes(node.operands[0]),
            Op::Extract if function.constant(node.operands[1]).is_none() => lanes(node.operands[0]),
            _ => 0,
        };
        self.floats = function.header.as_ref().map_or(floats, |it| floats.within(it));
        let mut promises =
            (0..function.params().len()).filter_map(|it| function.param_attributes(Value::at(it)));
        let is_callee = !std::ptr::eq(function, root);
        self.is_guarded =
            promises.any(guards) || is_callee && !function.attributes().memory.is_all();
        self.idle_flags.clear();
        if uses.contains(Uses::FLOAT_ARITHMETIC)
            && (uses.contains(Uses::FAST_MATH) || self.floats.flags.intersects(REWRITE_FLAGS))
        {
            self.idle_flags = idle_flags(function, self.floats.flags, is_callee);
        }
        self.evaluators.clear();
        intrinsics.map_or(Ok(()), |it| self.find_evaluators(function, it))?;
        self.starts.clear();
        self.start_dead.clear();
        (self.size, self.work) = (0, 1);
        for node in &function.nodes {
            self.starts.push(self.size);
            self.size += node.ty.lanes();
            self.work += consumed(node);
            if node.op.intrinsic() == Some(Intrinsic::LifetimeStart) {
                self.start_dead.push(node.operands[0]);
            }
        }
        self.start_dead.sort_unstable();
        let given_out = operand_lanes(&function.results);
        self.work += self.size + given_out;
        if self.work > MAX_WORK {
            return Err(format!("a function that computes more than {MAX_WORK} lanes"));
        }
        self.block_work.clear();
        self.block_work.extend(function.blocks.iter().map(|block| {
            let instructions =
                function.nodes[block.nodes.clone()].iter().filter(|it| it.op.is_instruction());
            instructions.map(|node| node.ty.lanes() + consumed(node)).sum::<usize>() + 1
        }));
        if self.size > REUSE_FROM && function.blocks.is_empty() {
            self.reuse(function);
        }
        if self.size.max(given_out) > MAX_LIVE_LANES {
            return Err(format!("a function that holds more than {MAX_LIVE_LANES} lanes at once"));
        }
        let mut code = std::mem::take(&mut self.code);
        code.decode(self.decoder([function, root]));
        self.code = code;
        Ok(())
    }

    pub(crate) fn decoder<'a>(&'a self, [function, root]: [&'a Function; 2]) -> Decoder<'a> {
        Decoder { function, root, slots: self }
    }

    fn find_evaluators(
        &mut self,
        function: &Function,
        intrinsics: &dyn Intrinsics,
    ) -> Result<(), String> {
        for (value, node) in function.values() {
            let Some(call) = function.target_call(value) else { continue };
            let mut types = call.results.iter().chain(call.operands.iter().map(|(ty, _)| ty));
            let is_relaxed = !node.flags.is_empty()
                || self.floats != Environment::default()
                    && types.clone().any(|ty| ty.element().is_float());
            let evaluator = match types.any(|ty| ty.holds_pointers()) {
                true => Err("takes or gives a pointer".into()),
                false if is_relaxed => Err("fast math or flushing may change".into()),
                false => intrinsics.evaluator(&call),
            };
            let named = |reason| format!("a call of @{}, which {reason}", call.name);
            self.evaluators.push((value, evaluator.map_err(named)?));
        }
        Ok(())
    }

    pub(crate) fn evaluator(&self, call: Value) -> Option<&Evaluator> {
        let found = self.evaluators.binary_search_by_key(&call, |(value, _)| *value);
        found.ok().map(|at| &self.evaluators[at].1)
    }

    /// Hands the storage of each value, after its last use, to a later one of the same length.
    fn reuse(&mut self, function: &Function) {
        const KEPT: usize = usize::MAX;
        let lanes = |value: Value| function[value].ty.lanes();
        let mut last_use: Vec<usize> = (0..function.nodes.len()).collect();
        for (value, node) in function.values() {
            // All members of an aggregate are computed with its first.
            let end = value.index()
                + if node.op.is_member() { 0 } else { function.members(value).count() };
            node.operands
                .iter()
                .chain([&value])
                .for_each(|it| last_use[it.index()] = last_use[it.index()].max(end));
            last_use[value.index()..end].fill(end);
        }
        last_use[..function.params().len()].fill(KEPT);
        function.results.iter().for_each(|result| last_use[result.index()] = KEPT);
        let mut by_end: Vec<usize> = (0..last_use.len()).collect();
        by_end.sort_by_key(|&index| last_use[index]);
        let mut ending = by_end.into_iter().peekable();

        let mut free = FxHashMap::<usize, Vec<usize>>::default();
        self.size = 0;
        for (value, _) in function.values() {
            let recycled = free.get_mut(&lanes(value)).and_then(Vec::pop);
            self.starts[value.index()] = recycled.unwrap_or(self.size);
            self.size += if recycled.is_some() { 0 } else { lanes(value) };
            while let Some(dead) = ending.next_if(|&it| last_use[it] == value.index()) {
                free.entry(lanes(Value::at(dead))).or_default().push(self.starts[dead]);
            }
        }
    }

    #[inline]
    pub(crate) fn start(&self, value: Value) -> usize {
        self.starts[value.index()]
    }
}
