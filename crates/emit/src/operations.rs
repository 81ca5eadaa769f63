//! Writes one instruction. Those that work lane by lane, and reductions, are here.

use laneproof_ir::{BinaryOp, CastOp, FloatClasses, FloatOp, Intrinsic, Node, Op, Traits, Value};

use crate::body::{At, Body, variable};
use crate::integers::Amount;
use crate::syntax::{Written, bare, unwritable};
use crate::terms::{Terms, test};

impl Body<'_> {
    pub(crate) fn instruction(&mut self, value: Value) -> Written<()> {
        use Intrinsic::*;
        let node = &self.function[value];
        let maker = if node.op.is_member() { &self.function[node.operands[0]] } else { node };
        match (&node.op, maker.op.intrinsic()) {
            _ if node.is_ordered() => unwritable("a volatile or atomic access"),
            _ if node.constraint().is_some() => unwritable("a constrained float operation"),
            (Op::Param(_) | Op::Const(_) | Op::Address { .. }, _) => Ok(()),
            (Op::Phi(_), _) => self.phi(value),
            (Op::Load(_) | Op::Store(_), _) => self.access(value),
            (Op::Shuffle(_) | Op::Insert | Op::Extract | Op::Bitcast, _) => self.movement(value),
            (Op::Reduce(_), _) => self.reduction(value),
            (Op::Target(_) | Op::TargetCall(_), _) => self.target_call(value),
            (op, Some(intrinsic)) if op.is_member() && intrinsic.is(Traits::OVERFLOW) => {
                self.lane_wise(value)
            }
            (op, _) if op.is(Traits::LANES) => self.lane_wise(value),
            (_, Some(it)) if it.is(Traits::REDUCES) => self.reduction(value),
            (_, Some(it)) if it.is(Traits::ARRANGES) => self.rearrangement(value, it),
            (_, Some(it)) if it.is(Traits::MASKED) && !it.is(Traits::LENGTH) => {
                self.masked(value, it)
            }
            (_, Some(it @ (Alloca | MemCpy | MemMove | MemSet))) => self.bytes(value, it),
            (_, Some(LifetimeStart | LifetimeEnd | DeclareScope)) => Ok(()),
            (_, Some(Assume)) => {
                let holds = self.is_set(node.operands[0], At::Lane(0));
                self.line(self.when(&format!("!{holds}"), self.dialect.syntax.unreachable));
                Ok(())
            }
            (op, _) => match op.callee() {
                Some(callee) => self.call(value, callee),
                None => unwritable(op.name()),
            },
        }
    }

    fn lane_wise(&mut self, value: Value) -> Written<()> {
        let node = &self.function[value];
        // A scalar condition picks whole vectors too.
        let data = &node.operands[usize::from(node.op == Op::Select)..];
        if data.iter().chain([&value]).all(|&it| self.dialect.is_whole(self.ty(it)))
            && let Ok(whole) = self.lane(node, At::Whole)
        {
            self.define(value, &whole);
            return Ok(());
        }
        self.define_lanes(value, |body, at| body.lane(node, at))
    }

    fn amount<'a>(&self, value: Value, text: &'a str) -> Amount<'a> {
        let width = self.ty(value).lane_bits().into();
        let lanes = self.function.constant(value).map(|it| it.stored_lanes());
        let fits = |lanes: &[laneproof_ir::Lane]| {
            lanes.iter().all(|lane| lane.bits().unwrap_or(0) < width)
        };
        Amount { text, is_in_range: lanes.is_some_and(fits) }
    }

    /// The condition that a comparison gives, if `node` is one.
    fn comparison(&mut self, node: &Node, at: At) -> Option<String> {
        let &[left, right] = &node.operands[..] else { return None };
        let (ty, addresses) = (self.ty(left), self.dialect.addresses());
        let mut operands = || [left, right].map(|it| self.at(it, at));
        Some(match node.op {
            Op::Compare(predicate) if ty.holds_pointers() => {
                let [a, b] = operands().map(|it| addresses.cast(&it, &addresses.name()));
                addresses.compare(predicate, &a, &b)
            }
            Op::Compare(predicate) => {
                let [a, b] = operands();
                self.dialect.terms(ty, at).compare(predicate, &a, &b)
            }
            Op::Float(op) if op.is_comparison() => {
                let [a, b] = operands();
                self.dialect.terms(ty, at).float_compare(op, &a, &b)
            }
            _ => return None,
        })
    }

    /// A vector of `i1` as a mask for `user`'s lanes. That of a comparison is taken as it comes.
    fn mask(&mut self, condition: Value, user: Terms) -> String {
        let node = &self.function[condition];
        let compared = node.operands.first().map(|&it| self.ty(it));
        let compared = compared.filter(|&ty| self.dialect.is_whole(ty));
        let comparison = compared.and_then(|ty| Some((self.comparison(node, At::Whole)?, ty)));
        let (mask, ty) =
            comparison.unwrap_or_else(|| (test(&self.held(condition), "!=", "0"), node.ty));
        let own = self.dialect.terms(ty, At::Whole);
        if own.room() == user.room() {
            return mask;
        }
        // With AltiVec, the lanes that clang's comparisons give are unsigned.
        user.convert(&own.cast(&mask, &own.signed_name()), &user.signed_name())
    }

    /// Lanes of the result of a lane-wise operation.
    fn lane(&mut self, node: &Node, at: At) -> Written {
        let to = self.dialect.terms(node.ty, at);
        if let Some(condition) = self.comparison(node, at) {
            return Ok(to.one_if(&condition));
        }
        let is_member = node.op.is_member();
        let node = if is_member { &self.function[node.operands[0]] } else { node };
        let texts = Vec::from_iter(node.operands.iter().map(|&it| self.at(it, at)));
        let operands = Vec::from_iter(texts.iter().map(String::as_str));
        let (first, a) = (node.operands[0], operands[0]);
        let from = self.dialect.terms(self.ty(first), at);
        let last = self.amount(node.operands[operands.len() - 1], operands[operands.len() - 1]);
        Ok(match node.op {
            Op::Freeze => a.into(),
            Op::Select if from.is_vector() => {
                to.choose(&self.mask(first, to), operands[1], operands[2])
            }
            Op::Select => {
                let one = self.dialect.lane_terms(node.ty);
                one.choose(&self.is_set(first, at), operands[1], operands[2])
            }
            Op::Cast(CastOp::SExt) if from.is_vector() && from.bits() == 1 => {
                to.unsigned(&self.mask(first, to))
            }
            Op::Cast(op) => from.resize(op, a, to),
            Op::Unary(op) => to.unary(op, a)?,
            Op::Binary(op) => to.binary(op, a, last),
            Op::Funnel(direction) => to.funnel(direction, a, operands[1], last),
            Op::Float(FloatOp::ToSigned) => from.truncated(a, to, true),
            Op::Float(FloatOp::ToUnsigned) => from.truncated(a, to, false),
            Op::Float(FloatOp::FromSigned) => from.convert(&from.signed(a), &to.name()),
            Op::Float(op) if op.is_cast() => from.convert(a, &to.name()),
            Op::Float(op) => to.arithmetic(op, &operands)?,
            _ => match node.op.intrinsic() {
                Some(intrinsic) if is_member => {
                    to.one_if(&from.overflows(intrinsic, a, last.text)?)
                }
                Some(intrinsic) => self.intrinsic_lane(node, intrinsic, [from, to], a, last)?,
                None => return unwritable(node.op.name()),
            },
        })
    }

    fn intrinsic_lane(
        &self,
        node: &Node,
        intrinsic: Intrinsic,
        [from, to]: [Terms; 2],
        a: &str,
        last: Amount,
    ) -> Written {
        use Intrinsic::*;
        use laneproof_ir::Predicate::{Sgt, Slt, Ugt, Ult};
        let (b, addresses) = (last.text, self.dialect.addresses());
        let rounded = |op| Ok(from.truncated(&from.arithmetic(op, &[a])?, to, true));
        Ok(match intrinsic {
            _ if intrinsic.is(Traits::OVERFLOW) => {
                to.wrapped(&to.apply(a, Terms::checked_operator(intrinsic), b))
            }
            SCmp | UCmp => {
                let predicates = if intrinsic == SCmp { [Sgt, Slt] } else { [Ugt, Ult] };
                let [above, below] = predicates.map(|it| to.one_if(&from.compare(it, a, b)));
                to.wrapped(&to.apply(&above, "-", &below))
            }
            SShlSat | UShlSat => to.saturating_shift(intrinsic == SShlSat, a, last),
            FpToSiSat | FpToUiSat => from.saturated(a, to, intrinsic == FpToSiSat)?,
            LRint | LLRint => return rounded(FloatOp::Rint),
            LRound | LLRound => return rounded(FloatOp::Round),
            IsFpClass => {
                let classes = FloatClasses::from_bits_truncate(self.immediate(node, 1) as u16);
                to.one_if(&from.is_in(a, classes))
            }
            MinimumNum | MaximumNum => to.number_bound(intrinsic == MinimumNum, a, b),
            PtrToInt => to.wrapped(&to.cast(&addresses.cast(a, "usize"), &to.name())),
            IntToPtr => to.cast(&addresses.cast(a, "usize"), "ptr"),
            _ => return unwritable(intrinsic.name()),
        })
    }

    /// An operand that is a constant.
    pub(crate) fn immediate(&self, node: &Node, place: usize) -> u128 {
        let constant = self.function.constant(node.operands[place]);
        constant.and_then(|it| it.lane(0).bits()).unwrap_or(0)
    }

    /// Folds the lanes in order. Where it has no start, that is one which changes nothing.
    fn reduction(&mut self, value: Value) -> Written<()> {
        use BinaryOp::*;
        let node = &self.function[value];
        let (name, terms) = (variable(value), self.dialect.lane_terms(node.ty));
        let vector = node.operands[node.operands.len() - 1];
        let start = match node.op {
            Op::Reduce(Add | Xor) => terms.literal(0),
            Op::Reduce(Mul) => terms.literal(1),
            _ => self.at(node.operands[0], At::Lane(0)),
        };
        self.declare(&name, node.ty);
        self.line(format!("{name} = {};", bare(&start)));
        self.each_lane(self.ty(vector), |body, at| {
            let lane = body.at(vector, at);
            let float = |op| terms.arithmetic(op, &[&name, &lane]);
            let next = match (&node.op, node.op.intrinsic()) {
                (&Op::Reduce(op), _) => {
                    terms.binary(op, &name, Amount { text: &lane, is_in_range: false })
                }
                (_, Some(Intrinsic::ReduceFAdd)) => float(FloatOp::Add)?,
                (_, Some(Intrinsic::ReduceFMul)) => float(FloatOp::Mul)?,
                (_, Some(Intrinsic::ReduceFMin)) => float(FloatOp::MinNum)?,
                (_, Some(Intrinsic::ReduceFMax)) => float(FloatOp::MaxNum)?,
                (_, Some(Intrinsic::ReduceFMinimum)) => float(FloatOp::Minimum)?,
                _ => float(FloatOp::Maximum)?,
            };
            Ok(format!("{name} = {};", bare(&next)))
        })
    }
}
