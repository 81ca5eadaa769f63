//! Gives all the float operations of a function one mode, as a compiler's options do.

use laneproof_ir::{
    Constraint, Element, ExceptionBehaviour, Flags, FloatOp, FunctionFlags, Intrinsic, Node, Op,
    RoundingMode, Traits,
};

use super::{Builder, flags_for};

/// What becomes of an operation in a function that heeds the rounding mode and the status flags.
#[derive(Clone, Copy, PartialEq)]
enum StrictForm {
    /// It neither rounds nor raises anything.
    Unchanged,
    /// It has a constrained form that is told the rounding mode.
    Rounded,
    /// It has one that is not.
    Exact,
    Missing,
}

impl StrictForm {
    fn of(node: &Node) -> Self {
        use {FloatOp::*, Intrinsic::*};
        match node.op {
            Op::Float(Neg | Abs | CopySign) | Op::Intrinsic(IsFpClass) => Self::Unchanged,
            Op::Float(True | False) | Op::Call(_) | Op::TargetCall(_) => Self::Missing,
            Op::Float(Rint | NearbyInt) | Op::Intrinsic(Ldexp) => Self::Rounded,
            Op::Float(ToSigned | ToUnsigned | Extend) => Self::Exact,
            Op::Float(op) if op.is_comparison() || op.is(Traits::ROUNDS | Traits::BOUNDS) => {
                Self::Exact
            }
            Op::Float(_) => Self::Rounded,
            // These have no constrained form for vectors.
            Op::Intrinsic(LRint | LLRint) if !node.ty.is_vector() => Self::Rounded,
            Op::Intrinsic(LRound | LLRound) if !node.ty.is_vector() => Self::Exact,
            _ if node.op.plain().is(Traits::FLOAT) => Self::Missing,
            _ => Self::Unchanged,
        }
    }
}

/// Whether `op` can take the place of a node's operation, and keep its constraint.
pub(crate) fn fits_constraint(node: &Node, op: &Op) -> bool {
    let form = |op: &Op| StrictForm::of(&Node::new(op.clone(), node.ty, &[]));
    node.constraint().is_none() || form(op) == form(&node.op)
}

impl Builder<'_, '_> {
    pub(super) fn choose_float_mode(&mut self) {
        if self.function.instructions().any(|it| it.op.is(Traits::FLOAT)) {
            match self.dice.below(32) {
                29.. => self.constrain(),
                26.. => {
                    let flags = self.fast_math();
                    self.relax(0, flags);
                }
                _ => {}
            }
        }
    }

    /// The flags that a compiler's options give.
    pub(crate) fn fast_math(&mut self) -> Flags {
        let regroups = Flags::REASSOC | Flags::CONTRACT | Flags::NSZ;
        self.dice.weighted(&[
            (Flags::FAST, 3),
            (Flags::CONTRACT, 1),
            (regroups, 1),
            (regroups | Flags::ARCP, 1),
        ])
    }

    /// Gives the float operations from a node on these flags.
    pub(crate) fn relax(&mut self, first: usize, flags: Flags) {
        for node in &mut self.function.nodes[first..] {
            node.flags |= flags & flags_for(node, &self.style.aim);
        }
    }

    fn constrain(&mut self) {
        use {ExceptionBehaviour::*, RoundingMode::*};
        // Back ends have no constrained operations on these yet.
        let is_lacking = |node: &Node| {
            StrictForm::of(node) == StrictForm::Missing || node.ty.element() == Element::BFloat
        };
        if self.function.nodes.iter().any(is_lacking) || !self.style.aim.strict_floats {
            return;
        }
        let mode = self.dice.pick(&[Dynamic, Dynamic, Dynamic, ToNearest, Downward, TowardZero]);
        let exceptions = self.dice.pick(&[Strict, Strict, Strict, MayTrap, Ignore]);
        for node in &mut self.function.nodes {
            let form = StrictForm::of(node);
            if form != StrictForm::Unchanged {
                let signals =
                    matches!(node.op, Op::Float(op) if op.is_comparison()) && self.dice.chance(40);
                let rounding = (form == StrictForm::Rounded).then_some(mode);
                node.flags = Flags::empty();
                node.attributes.get_or_insert_default().constraint =
                    Some(Constraint { rounding, exceptions, signals });
                self.function.header.get_or_insert_default().flags |= FunctionFlags::STRICTFP;
            }
        }
    }
}
