//! Appends single instructions, if the aim and the profile allow them.

use laneproof_ir::{
    BinaryOp, CastOp, Constant, Direction, Element, Flags, FloatOp, Intrinsic, Node, Op, Pick,
    Predicate, Traits, Type, UnaryOp, Value,
};

use super::Builder;
use crate::masks::MaskPlan;
use crate::{Aim, MaskFamily};

/// Those that leave results exact come most often, since they can be judged on any input.
const FAST_MATH: &[(Flags, u8)] = &[
    (Flags::NSZ, 6),
    (Flags::NNAN, 5),
    (Flags::NINF, 2),
    (Flags::NNAN.union(Flags::NSZ), 5),
    (Flags::NNAN.union(Flags::NINF), 2),
    (Flags::NNAN.union(Flags::NINF).union(Flags::NSZ), 2),
    (Flags::REASSOC.union(Flags::NSZ), 3),
    (Flags::REASSOC, 1),
    (Flags::CONTRACT, 2),
    (Flags::ARCP, 1),
    (Flags::FAST, 2),
];

impl Builder<'_, '_> {
    /// Appends an instruction, now and then with flags, unless it is not allowed.
    pub(crate) fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let node = Node::new(op, ty, operands);
        if !self.allows(&node) {
            return None;
        }
        let value = self.function.push(node);
        self.maybe_flags(value, self.style.rates.flags);
        Some(value)
    }

    /// Gives an instruction other flags, `rate` times in a hundred.
    pub(crate) fn maybe_flags(&mut self, value: Value, rate: u8) {
        let possible = flags_for(&self.function[value], &self.style.aim);
        if !possible.is_empty() && self.dice.chance(rate) {
            self.function[value].flags = self.some_flags(possible);
        }
    }

    /// Appends a call of an intrinsic, and the later members of what it returns.
    pub(crate) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        ty: Type,
        operands: &[Value],
    ) -> Option<Value> {
        let call = self.emit(intrinsic.into(), ty, operands)?;
        for member in intrinsic.later_members(ty) {
            self.function.add(Op::Member, member, &[call]);
        }
        Some(call)
    }

    pub(crate) fn allows(&self, node: &Node) -> bool {
        let (style, function) = (self.style, &self.function);
        let takes = |ty: Type| ty.bits() == 0 || style.takes(ty);
        let takes_operand = |&it: &Value| function.constant(it).is_some() || takes(function[it].ty);
        let types = if style.aim.types.is_empty() {
            takes(node.ty) && node.operands.iter().all(takes_operand)
        } else if style.aim.names(node.ty) {
            takes(node.ty)
        } else {
            !node.ty.is_scalable() || node.ty.bits() == 0 || style.limits.takes(node.ty)
        };
        let mixes_lengths = || function[node.operands[0]].ty.is_scalable() != node.ty.is_scalable();
        types
            && !(matches!(node.op, Op::Bitcast) && mixes_lengths())
            && style.ops.has(&node.op)
            && style.limits.takes_form(function, node)
            && (self.is_lax || style.aim.admits(function, node))
    }

    /// One of the `possible` flags, or all.
    pub(crate) fn some_flags(&mut self, possible: Flags) -> Flags {
        if possible.contains(Flags::FAST) {
            return self.dice.weighted(FAST_MATH);
        }
        match self.dice.below(possible.iter().count() + 1) {
            index if possible.intersects(Flags::FAST) && index > 2 => Flags::NSZ,
            index => possible.iter().nth(index).unwrap_or(possible),
        }
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        self.emit(Op::Binary(op), self.ty(left), &[left, right])
    }

    /// `left op right`, where the constant is now and then a near miss.
    pub(crate) fn binary_near(&mut self, op: BinaryOp, left: Value, right: u128) -> Option<Value> {
        let ty = self.ty(left);
        let most = if is_shift(op) { u128::from(ty.lane_bits() - 1) } else { u128::MAX };
        let right = self.near(ty, right, most);
        self.binary(op, left, right)
    }

    /// `left op right`, with exactly this constant in every lane.
    pub(crate) fn binary_by(&mut self, op: BinaryOp, left: Value, right: u128) -> Option<Value> {
        let right = self.splat(self.ty(left), right);
        self.binary(op, left, right)
    }

    /// `left op right`, or the other way round.
    pub(crate) fn either_way(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        if self.dice.chance(50) {
            self.binary(op, right, left)
        } else {
            self.binary(op, left, right)
        }
    }

    pub(crate) fn compare(&mut self, by: Predicate, left: Value, right: Value) -> Option<Value> {
        self.emit(Op::Compare(by), self.ty(left).with_element(Element::Int(1)), &[left, right])
    }

    pub(crate) fn select(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        self.emit(Op::Select, self.ty(yes), &[condition, yes, no])
    }

    pub(crate) fn funnel(&mut self, direction: Direction, operands: [Value; 3]) -> Option<Value> {
        self.emit(Op::Funnel(direction), self.ty(operands[0]), &operands)
    }

    /// `value` as `ty`, which has the same size.
    pub(crate) fn bitcast(&mut self, value: Value, ty: Type) -> Option<Value> {
        if self.ty(value) == ty { Some(value) } else { self.emit(Op::Bitcast, ty, &[value]) }
    }

    /// `value` truncated or extended to `ty`.
    pub(crate) fn resize(&mut self, extension: CastOp, value: Value, ty: Type) -> Option<Value> {
        match ty.lane_bits().cmp(&self.ty(value).lane_bits()) {
            std::cmp::Ordering::Less => self.emit(Op::Cast(CastOp::Trunc), ty, &[value]),
            std::cmp::Ordering::Equal => Some(value),
            std::cmp::Ordering::Greater => self.emit(Op::Cast(extension), ty, &[value]),
        }
    }

    pub(crate) fn extract(&mut self, vector: Value, lane: usize) -> Option<Value> {
        let index = self.splat(Type::int(32), lane as u128);
        self.emit(Op::Extract, self.ty(vector).lane_type(), &[vector, index])
    }

    pub(crate) fn insert(&mut self, vector: Value, element: Value, lane: usize) -> Option<Value> {
        let index = self.splat(Type::int(32), lane as u128);
        self.emit(Op::Insert, self.ty(vector), &[vector, element, index])
    }

    /// `scalar` in every lane of `ty`.
    pub(crate) fn broadcast(&mut self, scalar: Value, ty: Type) -> Option<Value> {
        let lane =
            if !ty.is_scalable() && self.dice.chance(10) { self.dice.below(ty.lanes()) } else { 0 };
        let base = self.filler(ty);
        let one = self.insert(base, scalar, lane)?;
        match ty.is_scalable() {
            true => {
                let splat = self.plan(ty, ty.lanes()).finish(vec![Pick::lane(0); ty.lanes()]);
                self.emit(Op::Shuffle(splat), ty, &[one, base])
            }
            false => self.arrange(one, None, ty.lanes(), |_| lane),
        }
    }

    /// An aligned part of `value`, or `value` padded or repeated.
    pub(crate) fn relength(&mut self, value: Value, lanes: usize) -> Option<Value> {
        let source = self.ty(value).lanes();
        if source == lanes {
            return Some(value);
        }
        let start = self.dice.below(source / lanes) * lanes;
        let (ty, pads) = (self.ty(value), lanes <= source || self.dice.chance(40));
        let second = self.earlier(|_, node| !pads && node.ty == ty);
        let reach = source << usize::from(second.is_some());
        self.arrange(value, second, lanes, |lane| (start + lane) % reach)
    }

    /// The sizes of a shuffle from `source` to `lanes` lanes.
    pub(crate) fn plan(&self, source: Type, lanes: usize) -> MaskPlan {
        MaskPlan {
            source: source.lanes(),
            lanes,
            block: 128 / self.function.sized(source).lane_bits() as usize,
        }
    }

    /// The rate at which masks get poison lanes.
    pub(crate) fn mask_holes(&self) -> u8 {
        if self.style.aim.mask_holes() { self.style.rates.holes } else { 0 }
    }

    /// A mask of some family, often with a twist.
    pub(crate) fn draw_picks(&mut self, plan: MaskPlan) -> Option<(MaskFamily, Vec<Pick>)> {
        let (family, mut picks) = plan.draw(self.dice, &self.style.families)?;
        let holes = self.mask_holes();
        plan.disturb(self.dice, &mut picks, self.style.aim.families.is_empty(), holes);
        Some((family, picks))
    }

    /// A shuffle by `formula`, now and then with a near miss or poison lanes. Lanes for which the
    /// formula is past the operands do not matter.
    pub(crate) fn arrange(
        &mut self,
        first: Value,
        second: Option<Value>,
        lanes: usize,
        formula: impl FnMut(usize) -> usize,
    ) -> Option<Value> {
        let plan = self.plan(self.ty(first), lanes);
        if lanes > Type::MAX_LANES {
            return None;
        }
        let mut picks = plan.picks(formula);
        match self.dice.below(32) {
            28..=29 => plan.miss(self.dice, &mut picks),
            30.. if self.mask_holes() > 0 => plan.punch(self.dice, &mut picks),
            _ => {}
        }
        if !self.style.aim.mask_holes() {
            picks.iter_mut().filter(|pick| pick.is_poison()).for_each(|pick| *pick = Pick::lane(0));
        }
        self.shuffle(first, second, picks)
    }

    /// A shuffle. Without a second operand, every lane is taken from the first. A scalable vector
    /// has no masks, so an intrinsic moves its lanes instead.
    pub(crate) fn shuffle(
        &mut self,
        first: Value,
        second: Option<Value>,
        mut picks: Vec<Pick>,
    ) -> Option<Value> {
        let source = self.ty(first);
        if source.is_scalable() {
            return self.permute(first, second, picks.len());
        }
        let plan = self.plan(source, picks.len());
        let second = second.unwrap_or_else(|| {
            plan.fold(&mut picks);
            self.filler(source)
        });
        self.emit(Op::Shuffle(plan.finish(picks)), source.with_lanes(plan.lanes), &[first, second])
    }

    /// A constant for an operand whose lanes do not matter.
    pub(crate) fn filler(&mut self, ty: Type) -> Value {
        let constant = match (self.style.aim.poison, self.style.aim.undef) {
            (true, true) if self.dice.chance(self.style.rates.holes / 2) => Constant::UNDEF,
            (true, _) => Constant::POISON,
            (false, true) => Constant::UNDEF,
            (false, false) => Constant::ZERO,
        };
        self.function.add_const(ty, constant)
    }

    /// An operation that takes the same operands as `op` and is as safe on them.
    pub(crate) fn sibling(&mut self, op: &Op, ty: Type) -> Op {
        use BinaryOp::*;
        match op {
            Op::Binary(op) if is_shift(*op) => Op::Binary(self.dice.pick(&[Shl, LShr, AShr])),
            Op::Binary(op) if op.divides() => Op::Binary(self.dice.pick(&[UDiv, SDiv, URem, SRem])),
            Op::Binary(op) => Op::Binary(self.total_binary().unwrap_or(*op)),
            Op::Reduce(_) => Op::Reduce(self.reduction()),
            Op::Compare(_) => Op::Compare(self.dice.pick(Predicate::ALL)),
            Op::Funnel(_) => Op::Funnel(self.dice.pick(Direction::ALL)),
            Op::Cast(CastOp::ZExt) => Op::Cast(CastOp::SExt),
            Op::Cast(CastOp::SExt) => Op::Cast(CastOp::ZExt),
            Op::Unary(op) => Op::Unary(self.unary_op(ty).unwrap_or(*op)),
            Op::Float(op) if op.is_comparison() => {
                let comparisons = FloatOp::ALL.iter().copied().filter(|it| it.is_comparison());
                Op::Float(self.dice.find(comparisons).unwrap_or(*op))
            }
            Op::Float(FloatOp::Add | FloatOp::Sub | FloatOp::Mul) => {
                Op::Float(self.dice.pick(&[FloatOp::Add, FloatOp::Sub, FloatOp::Mul]))
            }
            Op::Shuffle(mask) if !ty.is_scalable() => {
                let plan = self.plan(ty.with_lanes(mask.source_lanes()), mask.lanes());
                let mut picks = mask.picks().to_vec();
                let was_single = picks.iter().all(|pick| pick.index() < Some(plan.source));
                match self.dice.below(4) {
                    0 => picks = self.draw_picks(plan).map_or(picks, |drawn| drawn.1),
                    1 if self.style.aim.mask_holes() => plan.punch(self.dice, &mut picks),
                    _ => plan.miss(self.dice, &mut picks),
                }
                // The second operand may be poison.
                if was_single {
                    plan.fold(&mut picks);
                }
                Op::Shuffle(plan.finish(picks))
            }
            other => other.clone(),
        }
    }

    /// An operation that is defined for all operands.
    pub(crate) fn total_binary(&mut self) -> Option<BinaryOp> {
        self.style.binaries.get(self.dice.below(self.style.binaries.len())).copied()
    }

    /// An operation that vectors can be reduced by.
    pub(crate) fn reduction(&mut self) -> BinaryOp {
        use BinaryOp::*;
        self.dice.pick(&[Add, Add, Add, Or, And, Xor, Mul, UMin, UMax, SMin, SMax])
    }

    /// An allowed integer intrinsic of one operand for `ty`.
    pub(crate) fn unary_op(&mut self, ty: Type) -> Option<UnaryOp> {
        let ops = self.style.ops;
        let fits = |&op: &UnaryOp| {
            ops.has(&Op::Unary(op))
                && (op != UnaryOp::ByteSwap || ty.lane_bits().is_multiple_of(16))
        };
        let op = self.dice.find(UnaryOp::ALL.into_iter().filter(fits))?;
        let poison = self.style.aim.poison && self.dice.chance(25);
        Some(op.with_poison(poison))
    }
}

pub(super) fn is_shift(op: BinaryOp) -> bool {
    op.is(Traits::SHIFTS)
}

/// The flags that an instruction may have, of those that the release reads.
pub(crate) fn flags_for(node: &Node, aim: &Aim) -> Flags {
    use BinaryOp::*;
    let since =
        |version: u32, flags: Flags| if aim.reads(version) { flags } else { Flags::empty() };
    let float = if aim.general { Flags::FAST } else { Flags::NNAN | Flags::NINF | Flags::NSZ };
    match node.op {
        _ if !aim.poison || node.constraint().is_some() => Flags::empty(),
        Op::Binary(Add | Sub | Mul | Shl) => Flags::NUW | Flags::NSW,
        Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
        Op::Binary(Or) => since(18, Flags::DISJOINT),
        Op::Cast(CastOp::ZExt) => since(18, Flags::NNEG),
        Op::Cast(CastOp::Trunc) => since(19, Flags::NUW | Flags::NSW),
        Op::Compare(_) => since(20, Flags::SAMESIGN),
        Op::Select if node.ty.element().is_float() => float,
        Op::Float(op) if !op.is_cast() => float,
        Op::Float(FloatOp::FromUnsigned) if aim.general => since(19, Flags::NNEG),
        Op::Intrinsic(_) | Op::Predicated(_) if node.op.plain().is(Traits::FLOAT) => {
            float & node.op.allowed_flags(node.ty)
        }
        _ => Flags::empty(),
    }
}
