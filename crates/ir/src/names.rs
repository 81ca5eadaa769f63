//! What LLVM calls each operation. A `vp` form has no row of its own: it is named after its plain one.

use std::sync::LazyLock;

use crate::{BinaryOp, CastOp, Direction, FloatOp, Intrinsic, Op, Predicate, Traits, UnaryOp};

/// How the `vp` form of one operation is spelled.
pub(crate) struct Form {
    /// Its name without `llvm.`.
    name: String,
    /// The predicate or flag that tells it from its namesakes.
    pub(crate) detail: Option<&'static str>,
    op: Op,
}

/// Sorted by name and detail.
static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let unaries = UnaryOp::ALL.into_iter().flat_map(|op| [op, op.with_poison(true)]);
    let plain = (BinaryOp::ALL.iter().copied().map(Op::Binary))
        .chain(BinaryOp::ALL.iter().copied().filter(|op| op.reduces()).map(Op::Reduce))
        .chain(unaries.map(Op::Unary))
        .chain(Predicate::ALL.iter().copied().map(Op::Compare))
        .chain(CastOp::ALL.iter().copied().map(Op::Cast))
        .chain(Direction::ALL.iter().copied().map(Op::Funnel))
        .chain(FloatOp::ALL.iter().copied().map(Op::Float))
        .chain(Intrinsic::ALL.iter().copied().map(Op::Intrinsic));
    let mut forms = Vec::from_iter(plain.filter(|op| op.is(Traits::VP)).map(Form::new));
    forms.sort_by(|a, b| a.key().cmp(&b.key()));
    forms.dedup_by(|a, b| a.op == b.op);
    forms
});

impl Form {
    fn new(plain: Op) -> Self {
        let own = plain.row().name.trim_start_matches("vector.");
        let (name, detail) = match plain {
            Op::Reduce(op) => (format!("reduce.{}", op.name()), None),
            Op::Compare(predicate) => (own.into(), Some(predicate.name())),
            Op::Unary(op) => {
                (own.into(), op.poison_argument().map(|it| if it { "true" } else { "false" }))
            }
            Op::Float(op) if op.is_comparison() => ("fcmp".into(), own.strip_prefix("fcmp ")),
            Op::Float(FloatOp::Trunc) => ("roundtozero".into(), None),
            _ => (own.into(), None),
        };
        Self { name: format!("vp.{name}"), detail, op: Op::Predicated(plain.into()) }
    }

    fn key(&self) -> (&str, Option<&str>) {
        (&self.name, self.detail)
    }

    pub(crate) fn of(op: &Op) -> Option<&'static Self> {
        matches!(op, Op::Predicated(_)).then(|| FORMS.iter().find(|it| it.op == *op))?
    }

    /// The operation that LLVM calls `name`, with this predicate or flag if it takes one.
    pub(crate) fn named(name: &str, detail: Option<&str>) -> Option<Op> {
        let at = FORMS.binary_search_by(|it| it.key().cmp(&(name, detail))).ok()?;
        Some(FORMS[at].op.clone())
    }
}

impl Op {
    /// The instruction's keyword, or the intrinsic's name without `llvm.` and its types.
    pub fn name(&self) -> &'static str {
        match (self, Form::of(self)) {
            (_, Some(form)) => &form.name,
            (Self::Target(intrinsic), _) => intrinsic.name.trim_start_matches("llvm."),
            _ => self.row().name,
        }
    }

    /// Every [`Self::Predicated`].
    pub fn all_predicated() -> impl ExactSizeIterator<Item = &'static Self> + Clone {
        FORMS.iter().map(|it| &it.op)
    }
}
