//! A function made ready for runs: what it uses, and where the lanes of its values lie.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use laneproof_ir::{
    Attributes, Callee, Element, Function, FunctionFlags, Intrinsic, MemoryEffects, Node, Op,
    PointerFlags, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::environment::Environment;
use crate::float;
use crate::intrinsics::{Evaluator, Intrinsics};
use crate::library::is_library_function;

/// The most lanes that all nodes of a function compute together, in one pass over them.
const MAX_WORK: usize = 1 << 26;
/// The most lanes that are alive at once, and the most that a function takes in or gives out.
pub(crate) const MAX_LIVE_LANES: usize = 1 << 20;
/// Up to this many lanes, finding storage to reuse costs more than it saves.
const REUSE_FROM: usize = 1 << 14;

bitflags::bitflags! {
    /// What a function and its callees do beyond integer arithmetic in one block.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Uses: u16 {
        const POINTERS = 1;
        /// It compares pointers, or takes their bits.
        const ADDRESSES = 1 << 1;
        const BLOCKS = 1 << 2;
        const LOOPS = 1 << 3;
        const FLOAT_ARITHMETIC = 1 << 4;
        /// It lets a compiler regroup, fuse or approximate float arithmetic.
        const FAST_MATH = 1 << 5;
        const UNKNOWN_CALLS = 1 << 6;
        /// It has `!tbaa` or alias scopes.
        const ALIAS_TAGS = 1 << 7;
        /// Some input may make it undefined.
        const TRAPS = 1 << 8;
        /// Its metadata promises that calls leave some memory alone.
        const SHIELDS_FROM_CALLS = 1 << 9;
        /// It calls a target's intrinsic that is evaluated by running it.
        const TARGET_CALLS = 1 << 10;
        /// It promises of some store that no other iteration of a loop depends on it.
        const PARALLEL_STORES = 1 << 11;
    }
}

impl Uses {
    /// What can leave a lane out of the comparison.
    pub(crate) const MAY_BE_OPAQUE: Self =
        Self::FLOAT_ARITHMETIC.union(Self::POINTERS).union(Self::TARGET_CALLS);
}

/// One parameter.
#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub(crate) ty: Type,
    /// The position of its first lane among all input lanes.
    pub(crate) start: usize,
}

impl Param {
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.start + self.ty.lanes()
    }
}

/// What a source and its target have in common: their parameters and the rules of their runs.
#[derive(Default)]
pub(crate) struct Interface {
    pub(crate) params: Vec<Param>,
    /// The lanes of all parameters.
    pub(crate) param_lanes: usize,
    /// Memory is kept in units of this many bits: 8, or fewer where lanes split a byte, because
    /// poison survives lane by lane.
    pub(crate) grain: u32,
    pub(crate) pointer_bits: u32,
    /// Whether a poison mask lane gives undef.
    pub(crate) undef_mask_lanes: bool,
    /// Whether the target is machine code.
    pub(crate) is_machine_code: bool,
    /// What either function does.
    pub(crate) uses: Uses,
}

impl Interface {
    /// Describes a source, and a target with the same parameters.
    pub(crate) fn describe(
        &mut self,
        source: &Function,
        layouts: [Option<&Layout>; 2],
    ) -> Result<(), String> {
        self.params.clear();
        self.param_lanes = 0;
        for node in source.params() {
            self.params.push(Param { ty: node.ty, start: self.param_lanes });
            self.param_lanes += node.ty.lanes();
        }
        let layouts = layouts.into_iter().flatten();
        self.grain = layouts.clone().map(|it| it.grain).fold(8, u32::min);
        self.uses = layouts.map(|it| it.uses).collect();
        self.pointer_bits = source.pointer_width.bits().into();
        if self.uses.contains(Uses::POINTERS) && self.pointer_bits < 32 {
            return Err(format!("pointers of {} bits", self.pointer_bits));
        }
        Ok(())
    }

    /// The bits of one lane.
    #[inline]
    pub(crate) fn width(&self, element: Element) -> u32 {
        if element == Element::Pointer { self.pointer_bits } else { element.bits() }
    }

    /// The bytes that a store of `ty` writes.
    #[inline]
    pub(crate) fn bytes(&self, ty: Type) -> usize {
        (ty.lanes() * self.width(ty.element()) as usize).div_ceil(8)
    }

    #[inline]
    pub(crate) fn grains_per_byte(&self) -> usize {
        8 >> self.grain.trailing_zeros()
    }

    /// The parameter and lane at a position among the parameters' lanes.
    pub(crate) fn param_at(&self, position: usize) -> (usize, usize) {
        let param = self.params.partition_point(|it| it.span().end <= position);
        (param, position - self.params[param].start)
    }
}

/// Whether the attributes promise anything about a value's lanes.
#[inline]
pub(crate) fn restricts(promises: &Attributes) -> bool {
    promises.noundef
        || promises.range.is_some()
        || !promises.nofpclass.is_empty()
        || promises.align > 1
        || promises.dereferenceable > 0
        || promises.pointer.contains(PointerFlags::NONNULL)
}

/// The storage of a function and of each defined function that it can call.
#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) slots: Slots,
    pub(crate) callees: BTreeMap<Box<str>, Slots>,
    pub(crate) uses: Uses,
    /// Whether whoever runs it answers the calls of intrinsics that the oracle does not know.
    pub(crate) has_own_intrinsics: bool,
    pub(crate) intrinsics: Option<Arc<dyn Intrinsics>>,
    /// The largest unit of memory that none of its lanes splits.
    grain: u32,
}

impl Layout {
    /// `floats` holds for all functions, beside what their own attributes say. The error names what
    /// cannot be run.
    pub(crate) fn assign(
        &mut self,
        function: &Function,
        floats: Environment,
    ) -> Result<(), String> {
        (self.uses, self.grain) = (Uses::empty(), 8);
        self.callees.clear();
        self.survey(function, function)?;
        let intrinsics = self.intrinsics.clone().filter(|_| self.uses.contains(Uses::TARGET_CALLS));
        self.slots.assign(function, floats, intrinsics.as_deref())?;
        if function.symbols.is_some() {
            for (name, callee) in function.reachable().functions {
                self.survey(callee, function).map_err(|reason| format!("{reason}, in @{name}"))?;
                let slots = self.callees.entry(name.into()).or_default();
                slots.assign(callee, floats, self.intrinsics.as_deref())?;
            }
        }
        let mut all = [&self.slots].into_iter().chain(self.callees.values());
        if self.uses.contains(Uses::FLOAT_ARITHMETIC)
            && all.any(|it| it.floats.flags.intersects(float::REWRITE_FLAGS))
        {
            self.uses |= Uses::FAST_MATH;
        }
        Ok(())
    }

    fn survey(&mut self, function: &Function, root: &Function) -> Result<(), String> {
        if !function.blocks.is_empty() {
            self.uses |= Uses::BLOCKS | Uses::TRAPS;
            self.uses |= if function.has_loop() { Uses::LOOPS } else { Uses::empty() };
        }
        if restricts(&function.result_attributes) || function.header.is_some() {
            self.uses |= Uses::TRAPS;
        }
        for node in &function.nodes {
            let first = || function[node.operands[0]].ty;
            self.uses |= match &node.op {
                Op::Param(promises) if restricts(promises) || promises.returned => Uses::TRAPS,
                Op::Binary(op) if op.divides() => Uses::TRAPS,
                Op::Float(_) => Uses::FLOAT_ARITHMETIC,
                Op::Compare(_) if first().holds_pointers() => Uses::ADDRESSES,
                Op::Load(_) | Op::Store(_) => {
                    let moved =
                        function.sized(if node.ty == Type::VOID { first() } else { node.ty });
                    self.grain = self.grain.min(1 << moved.lane_bits().trailing_zeros());
                    Uses::empty()
                }
                Op::Target(_) if !node.flags.is_empty() => {
                    return Err(format!("fast-math flags on {}", node.op.name()));
                }
                Op::Call(name)
                    if self.has_own_intrinsics
                        && name.starts_with("llvm.")
                        && node.op.callee().is_some() =>
                {
                    Uses::UNKNOWN_CALLS
                }
                op if self.intrinsics.is_some() && op.is_target_call() => {
                    Uses::TARGET_CALLS | Uses::TRAPS
                }
                Op::Call(_) => survey_call(function, node, root)?,
                _ => Uses::empty(),
            };
            if node.ty.holds_pointers() {
                self.uses |= Uses::POINTERS | Uses::TRAPS;
            }
            if node.flags.intersects(float::REWRITE_FLAGS) {
                self.uses |= Uses::FAST_MATH;
            }
            if let Some(attributes) = &node.attributes {
                self.uses |= Uses::TRAPS;
                self.uses |= match attributes.result.alias_tag {
                    Some(Attributes::OVERLAPS_NOTHING) if matches!(node.op, Op::Store(_)) => {
                        Uses::ALIAS_TAGS | Uses::SHIELDS_FROM_CALLS | Uses::PARALLEL_STORES
                    }
                    Some(tag)
                        if tag == Attributes::OVERLAPS_NOTHING || node.op.callee().is_some() =>
                    {
                        Uses::ALIAS_TAGS | Uses::SHIELDS_FROM_CALLS
                    }
                    Some(_) => Uses::ALIAS_TAGS,
                    None => Uses::empty(),
                };
            }
        }
        Ok(())
    }
}

/// Whether the module of `function` declares an unknown function `noreturn`.
pub(crate) fn never_returns(function: &Function, callee: &str) -> bool {
    matches!(function.callee(callee), Some(Callee::Declared(it)) if it.flags.contains(FunctionFlags::NORETURN))
}

fn survey_call(function: &Function, call: &Node, root: &Function) -> Result<Uses, String> {
    let Some(name) = call.op.callee() else {
        let (plain, is_float) =
            (call.op.unpredicated(), |it: &Value| function[*it].ty.element().is_float());
        let takes_floats = call.operands.last().is_some_and(is_float)
            || plain.is_some()
                && (call.operands.iter().any(is_float) || call.ty.element().is_float())
            || call.op.intrinsic() == Some(Intrinsic::IsFpClass);
        return Ok(match plain.unwrap_or(&call.op).intrinsic() {
            Some(Intrinsic::PtrToInt | Intrinsic::IntToPtr) => Uses::ADDRESSES,
            _ if takes_floats => Uses::FLOAT_ARITHMETIC | Uses::TRAPS,
            _ => Uses::TRAPS,
        });
    };
    match root.callee(name) {
        Some(Callee::Defined(_)) => Ok(Uses::TRAPS),
        Some(Callee::Unread(reason)) => Err(format!("{reason}, in @{name}")),
        _ if name.starts_with("llvm.") || is_library_function(name) => {
            Err(format!("a call of @{name}"))
        }
        _ => Ok(Uses::UNKNOWN_CALLS),
    }
}

/// Where each node of one function keeps its lanes.
#[derive(Default)]
pub(crate) struct Slots {
    starts: Vec<usize>,
    /// The lanes of storage that a run needs.
    pub(crate) size: usize,
    /// The lanes that one pass over all nodes computes.
    pub(crate) work: usize,
    /// The same for each block, if there are several.
    pub(crate) block_work: Vec<usize>,
    pub(crate) floats: Environment,
    /// The allocas that are dead until their `lifetime.start`, in order.
    pub(crate) start_dead: Vec<Value>,
    /// Those of the calls of targets' intrinsics, in order.
    evaluators: Vec<(Value, Evaluator)>,
}

impl Slots {
    fn assign(
        &mut self,
        function: &Function,
        floats: Environment,
        intrinsics: Option<&dyn Intrinsics>,
    ) -> Result<(), String> {
        let lanes = |value: Value| function[value].ty.lanes();
        let operand_lanes =
            |values: &[Value]| values.iter().map(|&value| lanes(value)).sum::<usize>();
        // The lanes that a node reads beyond those of its result.
        let consumed = |node: &Node| match node.op {
            Op::Call(_) => operand_lanes(&node.operands),
            Op::Store(_) | Op::Reduce(_) | Op::Bitcast => lanes(node.operands[0]),
            Op::Extract if function.constant(node.operands[1]).is_none() => lanes(node.operands[0]),
            _ => 0,
        };
        self.floats = function.header.as_ref().map_or(floats, |it| floats.within(it));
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
        Ok(())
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

/// A function that is ready to be run.
#[derive(Clone, Copy)]
pub(crate) struct Program<'a> {
    pub(crate) function: &'a Function,
    pub(crate) layout: &'a Layout,
    pub(crate) interface: &'a Interface,
}

impl<'a> Program<'a> {
    /// The lanes that one pass over its nodes computes.
    pub(crate) fn work(&self) -> usize {
        self.layout.slots.work
    }

    /// Whether it, or the function that it is compared with, does any of this.
    pub(crate) fn uses(&self, any: Uses) -> bool {
        self.interface.uses.intersects(any)
    }

    /// What a parameter promises.
    pub(crate) fn promises(&self, param: usize) -> &'a Attributes {
        self.function.param_attributes(Value::at(param)).expect("parameters come first")
    }

    /// Whether its attributes let it read, and write, through a parameter or else any other pointer
    /// to its caller's memory.
    #[inline]
    pub(crate) fn permissions(&self, param: Option<usize>) -> [bool; 2] {
        let flags = param.map_or(PointerFlags::empty(), |it| self.promises(it).pointer);
        let place = match param {
            _ if flags.contains(PointerFlags::BYVAL) => return [true; 2],
            Some(_) => MemoryEffects::ARGUMENTS,
            None => MemoryEffects::READS_OTHER | MemoryEffects::WRITES_OTHER,
        };
        let effects = self.function.header.as_ref().map_or(place, |it| it.memory & place);
        [
            (MemoryEffects::READS, PointerFlags::WRITEONLY),
            (MemoryEffects::WRITES, PointerFlags::READONLY),
        ]
        .map(|(access, denial)| effects.intersects(access) && !flags.contains(denial))
    }

    /// Whether a caller may pass undef or poison for this parameter.
    pub(crate) fn may_be_undefined(&self, param: usize) -> bool {
        !self.promises(param).noundef && self.promises(param).dereferenceable == 0
    }
}
