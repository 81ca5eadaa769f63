//! A scan of a function and its callees: which features they use, and whether they can be run.

use std::collections::BTreeMap;
use std::sync::Arc;

use laneproof_ir::{
    Attributes, Callee, Flags, Function, FunctionFlags, Intrinsic, Node, Op, Traits, Type,
};

use super::instruction::restricts;
use super::slots::Slots;
use crate::environment::{Environment, REWRITE_FLAGS};
use crate::intrinsics::Intrinsics;
use crate::library::is_library_function;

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
        /// One pass over it computes very many lanes.
        const MANY_LANES = 1 << 12;
        /// It loads, stores or returns pointers, or asks whether a step out of bounds wraps.
        const PLACES = 1 << 13;
    }
}

impl Uses {
    /// What can leave a lane out of the comparison.
    pub(crate) const MAY_BE_OPAQUE: Self =
        Self::FLOAT_ARITHMETIC.union(Self::POINTERS).union(Self::TARGET_CALLS);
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
    pub(super) grain: u32,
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
        self.scan(function, function)?;
        let intrinsics = self.intrinsics.clone().filter(|_| self.uses.contains(Uses::TARGET_CALLS));
        self.slots.assign([function; 2], floats, intrinsics.as_deref())?;
        if function.symbols.is_some() {
            for (name, callee) in function.reachable().functions {
                self.scan(callee, function).map_err(|reason| format!("{reason}, in @{name}"))?;
                let slots = self.callees.entry(name.into()).or_default();
                slots.assign([callee, function], floats, self.intrinsics.as_deref())?;
            }
        }
        let mut all = [&self.slots].into_iter().chain(self.callees.values());
        if all.clone().any(|it| it.work > 1 << 18) {
            self.uses |= Uses::MANY_LANES;
        }
        if self.uses.contains(Uses::FLOAT_ARITHMETIC)
            && all.any(|it| it.floats.flags.intersects(REWRITE_FLAGS))
        {
            self.uses |= Uses::FAST_MATH;
        }
        Ok(())
    }

    /// Whether it can be run, and some input may make it undefined. The layout is then of no use.
    pub(crate) fn may_trap(&mut self, function: &Function) -> bool {
        // A call of a defined function counts as a trap, so callees need no look.
        self.uses = Uses::empty();
        self.scan(function, function).is_ok() && self.uses.contains(Uses::TRAPS)
    }

    fn scan(&mut self, function: &Function, root: &Function) -> Result<(), String> {
        if !function.blocks.is_empty() {
            self.uses |= Uses::BLOCKS | Uses::TRAPS;
            self.uses |= if function.has_loop() { Uses::LOOPS } else { Uses::empty() };
        }
        if restricts(&function.result_attributes) || function.header.is_some() {
            self.uses |= Uses::TRAPS;
        }
        if function.result_types().any(Type::holds_pointers) {
            self.uses |= Uses::PLACES;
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
                op if self.has_own_intrinsics
                    && op.callee().is_some_and(|it| it.starts_with("llvm.")) =>
                {
                    Uses::UNKNOWN_CALLS
                }
                Op::TargetCall(_) if self.intrinsics.is_some() => Uses::TARGET_CALLS | Uses::TRAPS,
                op if op.is_call_like() => scan_call(function, node, root)?,
                _ => Uses::empty(),
            };
            if node.ty.holds_pointers() {
                self.uses |= Uses::POINTERS | Uses::TRAPS;
            }
            let shows_places = match node.op {
                Op::Load(_) => node.ty.holds_pointers(),
                Op::Address { .. } => {
                    !node.flags.is_empty() && !node.flags.contains(Flags::INBOUNDS)
                }
                _ if node.op.is(Traits::MASKED) && node.ty != Type::VOID => {
                    node.ty.holds_pointers()
                }
                _ => {
                    (matches!(node.op, Op::Store(_)) || node.op.is(Traits::MASKED))
                        && first().holds_pointers()
                }
            };
            if shows_places {
                self.uses |= Uses::PLACES;
            }
            if node.flags.intersects(REWRITE_FLAGS) {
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

fn scan_call(function: &Function, call: &Node, root: &Function) -> Result<Uses, String> {
    let Some(name) = call.op.callee() else {
        let takes_floats =
            call.operands.last().is_some_and(|&it| function[it].ty.element().is_float());
        return Ok(match call.op.plain() {
            Op::Intrinsic(Intrinsic::PtrToInt | Intrinsic::IntToPtr) => Uses::ADDRESSES,
            plain if plain.is(Traits::FLOAT) || takes_floats => {
                Uses::FLOAT_ARITHMETIC | Uses::TRAPS
            }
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
