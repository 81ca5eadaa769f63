//! A scan of a function and its callees: which features they use, and whether they can be run.

use std::collections::BTreeMap;
use std::sync::Arc;

use laneproof_ir::{
    Callee, ExceptionBehaviour, Flags, FloatOp, Function, Intrinsic, Node, Op, RoundingMode,
    Traits, Type,
};

use super::classes::{Classes, OwnClasses};
use super::instruction::restricts;
use super::slots::Slots;
use super::uses::Uses;
use crate::environment::{Environment, REWRITE_FLAGS};
use crate::intrinsics::Intrinsics;
use crate::library::is_library_function;

/// The storage of a function and of each defined function that it can call.
#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) slots: Slots,
    pub(crate) callees: BTreeMap<Box<str>, Slots>,
    /// How many blocks all of them have.
    pub(crate) blocks: usize,
    pub(crate) uses: Uses,
    pub(crate) classes: Classes,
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
        self.blocks = function.blocks.len();
        self.classes.clear();
        self.scan(function, function)?;
        self.slots.classes = self.classify(function)?;
        let intrinsics = self.intrinsics.clone().filter(|_| self.uses.contains(Uses::TARGET_CALLS));
        self.slots.assign([function; 2], (floats, self.uses), intrinsics.as_deref())?;
        if function.symbols.is_some() {
            for ((name, callee), number) in function.reachable().functions.into_iter().zip(1..) {
                self.scan(callee, function).map_err(|reason| format!("{reason}, in @{name}"))?;
                let classes = self.classify(callee)?;
                let slots = self.callees.entry(name.into()).or_default();
                (slots.classes, slots.number, slots.first_block) = (classes, number, self.blocks);
                self.blocks += callee.blocks.len();
                slots.assign(
                    [callee, function],
                    (floats, self.uses),
                    self.intrinsics.as_deref(),
                )?;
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

    fn classify(&mut self, function: &Function) -> Result<OwnClasses, String> {
        if self.uses.contains(Uses::ALIAS_TAGS) {
            self.classes.add(function)
        } else {
            Ok(OwnClasses::default())
        }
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
        if function.has_odd_indices {
            self.uses |= Uses::ODD_INDICES;
        }
        if function.unmodelled.iter().any(|it| it.is_licence) {
            self.uses |= Uses::LICENCE | Uses::SHIELDS_FROM_CALLS;
        }
        if function.result_types().any(Type::holds_pointers) {
            self.uses |= Uses::PLACES;
        }
        for node in &function.nodes {
            let first = || function[node.operands[0]].ty;
            self.uses |= match &node.op {
                Op::Param(promises) if restricts(promises) || promises.returned => Uses::TRAPS,
                Op::Binary(op) if op.divides() => Uses::TRAPS,
                Op::Float(_) => Uses::FLOAT_ARITHMETIC | exception_uses(node),
                Op::Compare(_) if first().holds_pointers() => Uses::ADDRESSES,
                Op::Load(_) | Op::Store(_) => {
                    let moved =
                        function.sized(if node.ty == Type::VOID { first() } else { node.ty });
                    self.grain = self.grain.min(1 << moved.lane_bits().trailing_zeros());
                    let is_volatile = node.attributes.as_ref().is_some_and(|it| it.is_volatile);
                    if node.ty == Type::VOID || is_volatile {
                        Uses::empty()
                    } else {
                        Uses::PLAIN_LOADS
                    }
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
            if node.attributes.is_some() {
                self.uses |= Uses::TRAPS;
                self.uses |= if node.is_ordered() { Uses::ORDERED } else { Uses::empty() };
                self.uses |= match node.aliasing() {
                    Some(it) if it.is_constant() || node.op.callee().is_some() => {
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

/// What a float operation says of exceptions and of rounding.
fn exception_uses(node: &Node) -> Uses {
    let Some(constraint) = node.constraint() else {
        let is_bitwise = matches!(
            node.op,
            Op::Float(FloatOp::Neg | FloatOp::Abs | FloatOp::CopySign)
                | Op::Intrinsic(Intrinsic::IsFpClass)
        );
        return if is_bitwise { Uses::empty() } else { Uses::LOOSE_EXCEPTIONS };
    };
    let is_loose = constraint.exceptions == ExceptionBehaviour::Ignore;
    let is_nearest = constraint.rounding.is_none_or(|it| it == RoundingMode::ToNearest);
    (if is_loose { Uses::LOOSE_EXCEPTIONS } else { Uses::EXCEPTIONS })
        | if is_nearest { Uses::empty() } else { Uses::ROUNDING }
}

fn scan_call(function: &Function, call: &Node, root: &Function) -> Result<Uses, String> {
    let Some(name) = call.op.callee() else {
        let takes_floats =
            call.operands.last().is_some_and(|&it| function[it].ty.element().is_float());
        return Ok(match call.op.plain() {
            Op::Intrinsic(Intrinsic::PtrToInt | Intrinsic::IntToPtr) => Uses::ADDRESSES,
            plain if plain.is(Traits::FLOAT) => {
                Uses::FLOAT_ARITHMETIC | Uses::TRAPS | exception_uses(call)
            }
            _ if takes_floats => Uses::FLOAT_ARITHMETIC | Uses::TRAPS | Uses::PLAIN_LOADS,
            plain if plain.is(Traits::FIXED) && call.ty.lane_bits() > 64 => {
                return Err("a fixed-point number of over 64 bits".into());
            }
            plain if plain.is(Traits::MASKED | Traits::EFFECT) => Uses::TRAPS | Uses::PLAIN_LOADS,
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
