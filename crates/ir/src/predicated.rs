//! The `vp` forms of the lane-wise operations and the reductions: one rule over the plain operations.
//!
//! A lane-wise form takes the operands of its plain operation, and then a mask and a length. A
//! reduction takes a start, a vector, a mask and a length. The forms that move lanes or touch memory
//! have operands of their own, and so are [`Intrinsic`]s.

use std::sync::LazyLock;

use crate::{
    BinaryOp, CastOp, Direction, Element, FloatOp, Intrinsic, Op, Predicate, Type, UnaryOp,
};

/// The `vp` form of one operation.
pub(crate) struct Form {
    /// The callee of its nodes: LLVM's name, and after a space what tells it from its namesakes.
    callee: String,
    pub(crate) plain: Op,
}

/// Sorted by callee.
static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    use Intrinsic::*;
    let unaries = [false, true].into_iter().flat_map(|is_poison| {
        [
            UnaryOp::Abs { minimum_is_poison: is_poison },
            UnaryOp::LeadingZeros { zero_is_poison: is_poison },
            UnaryOp::TrailingZeros { zero_is_poison: is_poison },
        ]
    });
    let unaries = unaries.chain([UnaryOp::ByteSwap, UnaryOp::BitReverse, UnaryOp::CountOnes]);
    let floats =
        FloatOp::ALL.iter().copied().filter(|op| !matches!(op, FloatOp::True | FloatOp::False));
    let is_predicable = |it: &&Intrinsic| {
        matches!(it, LRint | LLRint | IsFpClass | PtrToInt | IntToPtr)
            || (ReduceFAdd..=ReduceFMaximum).contains(it)
    };
    let plain = (BinaryOp::ALL.iter().copied().map(Op::Binary))
        .chain(BinaryOp::ALL.iter().copied().filter(|op| op.reduces()).map(Op::Reduce))
        .chain(unaries.map(Op::Unary))
        .chain(Predicate::ALL.iter().copied().map(Op::Compare))
        .chain(CastOp::ALL.iter().copied().map(Op::Cast))
        .chain(Direction::ALL.iter().copied().map(Op::Funnel))
        .chain(floats.map(Op::Float))
        .chain(Intrinsic::ALL.iter().filter(is_predicable).map(|&it| it.into()));
    let mut forms = Vec::from_iter(plain.map(Form::new));
    forms.sort_by(|a, b| a.callee.cmp(&b.callee));
    forms
});

impl Form {
    fn new(plain: Op) -> Self {
        let words = match &plain {
            Op::Reduce(op) => format!("reduce.{}", op.name()),
            Op::Compare(predicate) => format!("icmp {}", predicate.name()),
            Op::Unary(op) if op.poison_argument().is_some() => {
                format!("{} {}", op.name(), op.poison_argument() == Some(true))
            }
            Op::Float(FloatOp::Trunc) => "roundtozero".into(),
            other => other.name().trim_start_matches("vector.").into(),
        };
        Self { callee: format!("llvm.vp.{words}"), plain }
    }

    #[inline]
    pub(crate) fn of(op: &Op) -> Option<&'static Self> {
        let Op::Call(callee) = op else { return None };
        callee.starts_with("llvm.vp.").then_some(())?;
        FORMS.binary_search_by(|it| it.callee.as_str().cmp(callee)).ok().map(|at| &FORMS[at])
    }

    /// The operation that LLVM calls `name`, with this predicate or flag if it takes one.
    pub(crate) fn named(name: &str, detail: Option<&str>) -> Option<Op> {
        let words = [name].into_iter().chain(detail);
        let op = Op::Call(format!("llvm.{}", Vec::from_iter(words).join(" ")).into());
        Self::of(&op).map(|_| op)
    }

    /// Its name without `llvm.`, and its predicate or flag.
    pub(crate) fn words(&self) -> (&str, Option<&str>) {
        let words = &self.callee["llvm.".len()..];
        words.split_once(' ').map_or((words, None), |(name, detail)| (name, Some(detail)))
    }

    /// Whether it combines the lanes that are on with a start.
    pub(crate) fn reduces(&self) -> bool {
        !self.plain.is_lane_wise()
    }

    pub(crate) fn types_fit(&self, ty: Type, operands: &[Type]) -> bool {
        let [data @ .., mask, length] = operands else { return false };
        let Some(vector) = data.get(usize::from(self.reduces())) else { return false };
        let has_start =
            matches!(self.plain.intrinsic(), Some(Intrinsic::ReduceFAdd | Intrinsic::ReduceFMul));
        let plain = if self.reduces() && !has_start { &data[1..] } else { data };
        vector.is_vector()
            && [*mask, *length] == [vector.with_element(Element::Int(1)), Type::int(32)]
            && (!self.reduces() || data[0] == ty)
            && self.plain.makes(ty, plain)
    }
}

impl Op {
    /// Every plain operation that has a `vp` form, with that form.
    pub fn all_predicated() -> impl ExactSizeIterator<Item = (&'static Self, Self)> + Clone {
        FORMS.iter().map(|it| (&it.plain, Self::Call(it.callee.as_str().into())))
    }

    /// The plain operation, if this is the `vp` form of a lane-wise one or of a reduction. Its last
    /// two operands are then a mask and an explicit vector length.
    #[inline]
    pub fn unpredicated(&self) -> Option<&'static Self> {
        Form::of(self).map(|it| &it.plain)
    }

    /// Whether its last operand is an explicit vector length.
    pub fn takes_length(&self) -> bool {
        self.unpredicated().is_some() || self.intrinsic().is_some_and(Intrinsic::takes_length)
    }
}
