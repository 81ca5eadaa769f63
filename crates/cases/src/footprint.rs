//! What a reduced function still needs in order to fail.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use laneproof_ir::{
    BinaryOp, Element, FloatOp, Function, Intrinsic, Lane, Node, Op, TargetOp, Traits, Value,
};

/// The rarest operations of a function, and what is unusual about its values. It leaves out names,
/// order, lane counts, the usual widths, masks and the values of constants.
///
/// The reducer takes away what it can, so what is left points at the part of a compiler that fails.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    operations: BTreeSet<String>,
    unusual_values: BTreeSet<&'static str>,
    /// The operation by which a loop carries the function's result from one iteration to the next.
    recurrence: Option<String>,
}

/// How much an operation says about a failure. The lesser ones mostly carry values to the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Control,
    Movement,
    Memory,
    Computation,
}

impl Footprint {
    /// Straight-line code has one footprint, whether its offsets are in its accesses or are addresses.
    pub fn of(function: &Function) -> Self {
        let function = &*straightened(function);
        let weighed =
            Vec::from_iter(function.instructions().map(|node| (weight(node), family(&node.op))));
        let heaviest = weighed.iter().map(|(weight, _)| *weight).max();
        let rarest = weighed.into_iter().filter(|(weight, _)| Some(*weight) == heaviest);
        let mut operations = BTreeSet::from_iter(rarest.map(|(_, family)| family.to_owned()));
        operations.extend(function.has_loop().then(|| "loop".into()));

        let mut unusual_values = BTreeSet::new();
        for node in &function.nodes {
            // Conditions and masks are bits as a matter of course.
            let is_data = node.ty.lane_bits() != 1
                || node.ty.is_vector()
                    && !matches!(
                        node.op,
                        Op::Param(_) | Op::Const(_) | Op::Compare(_) | Op::Float(_)
                    );
            unusual_values.extend(unusual(node.ty.element()).filter(|_| is_data));
            unusual_values.extend(node.ty.is_scalable().then_some("scalable"));
            let computes = weight(node) == Weight::Computation || matches!(node.op, Op::Cast(_));
            let is_single = node.ty.is_vector() && node.ty.lanes() == 1 && node.op.is_instruction();
            unusual_values.extend((is_single && computes).then_some("one lane"));
            let has_undef =
                matches!(&node.op, Op::Const(it) if it.stored_lanes().contains(&Lane::Undef));
            unusual_values.extend(has_undef.then_some("undef"));
        }
        let is_carried = |value: &&Value| {
            function.nodes[..value.index()]
                .iter()
                .any(|it| matches!(it.op, Op::Phi(_)) && it.operands.contains(value))
        };
        let recurrence =
            function.results.iter().find(is_carried).map(|&it| family(&function[it].op).into());
        Self { operations, unusual_values, recurrence }
    }

    /// Whether both may come of one fault: one has all that the other needs. Two unusual kinds of value that
    /// meet are so seldom tried that they name a fault by themselves.
    pub fn is_akin(&self, other: &Self) -> bool {
        let holds = |larger: &Self, smaller: &Self| {
            smaller.operations.is_subset(&larger.operations)
                && smaller.unusual_values.is_subset(&larger.unusual_values)
                && smaller.operations.is_empty() == larger.operations.is_empty()
        };
        holds(self, other)
            || holds(other, self)
            || self.unusual_values.len() > 1 && self.is_odd_like(other)
    }

    /// Whether both are loops that reduce to their result by one operation.
    pub fn reduces_like(&self, other: &Self) -> bool {
        self.recurrence.is_some() && self.recurrence == other.recurrence
    }

    /// Whether both have unusual values, and the same ones.
    pub fn is_odd_like(&self, other: &Self) -> bool {
        !self.unusual_values.is_empty() && self.unusual_values == other.unusual_values
    }
}

/// Such as `funnel shift; undef`.
impl fmt::Display for Footprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operations = Vec::from_iter(self.operations.iter().map(String::as_str)).join(", ");
        write!(
            f,
            "{operations}; {}",
            Vec::from_iter(self.unusual_values.iter().copied()).join(", ")
        )
    }
}

pub(crate) fn straightened(function: &Function) -> Cow<'_, Function> {
    function.straight_line().unwrap_or(Cow::Borrowed(function))
}

/// The class of an element that only a corner of a compiler handles.
pub(crate) fn unusual(element: Element) -> Option<&'static str> {
    match element {
        Element::Int(1) => Some("i1"),
        Element::Int(8 | 16 | 32 | 64) => None,
        Element::Int(128) => Some("i128"),
        Element::Int(_) => Some("odd width"),
        Element::Half => Some("half"),
        Element::BFloat => Some("bfloat"),
        _ => None,
    }
}

fn weight(node: &Node) -> Weight {
    match node.op {
        Op::Phi(_) | Op::Address { .. } | Op::Member => Weight::Control,
        Op::Shuffle(_) | Op::Insert | Op::Extract | Op::Bitcast | Op::Cast(_) => Weight::Movement,
        Op::Load(_) | Op::Store(_) => Weight::Memory,
        _ => Weight::Computation,
    }
}

/// One word for the operations that a compiler mostly handles in one place.
fn family(op: &Op) -> &str {
    use BinaryOp::*;
    use Intrinsic::{
        ExpandLoad, FpToSiSat, FpToUiSat, Gather, MaskedLoad, MemCpy, MemMove, MemSet, SCmp, UCmp,
    };
    match (op, op.intrinsic()) {
        (Op::Shuffle(_) | Op::Insert | Op::Extract, _) => "shuffle",
        (Op::Cast(_), _) => "resize",
        (Op::Funnel(_), _) => "funnel shift",
        (Op::Binary(Shl | LShr | AShr), _) => "shift",
        (Op::Binary(op), _) if op.divides() => "division",
        (Op::Binary(UMin | UMax | SMin | SMax), _) => "minimum or maximum",
        (Op::Float(op), _) if op.is_comparison() => "fcmp",
        (Op::Float(FloatOp::ToSigned | FloatOp::ToUnsigned), _) => "float to integer",
        (Op::Float(FloatOp::FromSigned | FloatOp::FromUnsigned), _) => "integer to float",
        (Op::Float(FloatOp::Fma | FloatOp::MulAdd), _) => "fma",
        (Op::Float(FloatOp::MinNum | FloatOp::MaxNum), _) => "minnum or maxnum",
        (Op::Float(FloatOp::Minimum | FloatOp::Maximum), _) => "float minimum or maximum",
        (Op::Target(row), _) if matches!(row.op, TargetOp::PackSigned | TargetOp::PackUnsigned) => {
            "pack"
        }
        (Op::Target(_), _) => "lookup",
        (_, Some(FpToSiSat | FpToUiSat)) => "saturating conversion",
        (_, Some(MemCpy | MemMove | MemSet)) => "memory intrinsic",
        (_, Some(SCmp | UCmp)) => "three-way comparison",
        (_, Some(MaskedLoad | Gather | ExpandLoad)) => "masked load",
        (_, Some(it)) if it.masked_pointer().is_some() && !it.is(Traits::LENGTH) => "masked store",
        (Op::TargetCall(target), _) => &target.name,
        _ => op.name(),
    }
}
